#!/usr/bin/env bash
source c_tests/common.sh

# The example draws the same planet each time, and its land is a good part of the world.
planet() {
    build ../../examples_c/planet.c
    run planet 5 "$OUT/first.svg" | grep -E '^10[0-9]{3} triangles, 3[0-9]{3} of them land'
    run planet 5 "$OUT/second.svg"
    cmp "$OUT/first.svg" "$OUT/second.svg"
    (($(grep -c '^<polygon' "$OUT/first.svg") > 14000))
    grep -q '^<path' "$OUT/first.svg"
    ! grep -qiE '\b(nan|inf)\b' "$OUT/first.svg"
}

short_of_memory() {
    build memory.c
    ulimit -v 250000
    run memory
}

check "meshes, measures, location and outlines" build_and_run meshes.c
check "the mesh as a primitive" build_and_run prim.c
check "bad arguments" build_and_run refusals.c
check "floating-point traps and threads" build_and_run guest.c
check "the planet example" planet
# Sanitizers and valgrind need more address space than the limit leaves.
[[ ${TEST_FLAGS:-}${TEST_RUNNER:-} ]] || check "too little memory" short_of_memory
