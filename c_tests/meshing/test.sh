#!/usr/bin/env bash
source c_tests/common.sh

terrain() {
    build ../../examples_c/terrain.c
    run terrain "$OUT/terrain.svg" | grep -E '^[0-9]{4} triangles, smallest angle 28\.[0-9]'
    (($(grep -c '^<polygon' "$OUT/terrain.svg") > 2000))
    ! grep -qiE '\b(nan|inf)\b' "$OUT/terrain.svg"
}

check "meshes, source edges and refusals" build_and_run calls.c
check "the terrain example" terrain
