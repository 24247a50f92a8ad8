#!/usr/bin/env bash
source c_tests/common.sh
declare -r MODELS=/usr/share/assimp/models
declare -r ENGINE=$MODELS/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb

real_scenes() {
    build scenes.cpp -Iexamples_c -lassimp
    run scenes "$ENGINE" "$MODELS"/{glTF/CesiumMilkTruck/CesiumMilkTruck.gltf,IFC/AC14-FZK-Haus.ifc} \
        "$MODELS"/{Collada/teapots.DAE,Collada/duck.dae,FBX/spider.fbx,OBJ/spider.obj} \
        "$MODELS"/{OBJ/testmixed.obj,3DS/fels.3ds,BLEND/4Cubes4Mats_248.blend,ASE/RotatingCube.ASE}
}

example() {
    build ../../examples_c/simplify_scene.cpp -lassimp
    run simplify_scene "$ENGINE" | tee "$OUT/engine.txt"
    grep -Eq '^loaded +[0-9]+ +34 +34 +115 +121496$' "$OUT/engine.txt"
    grep -Eq '^flattened +1 +7 +7 +7 +121496$' "$OUT/engine.txt"
}

check "building, reading back and using models" build_and_run use.c
check "bad input is refused and changes nothing" build_and_run refusals.c
check "threads, a small stack and floating-point traps" build_and_run hosts.c
# Memory checkers bring their own malloc, and cannot work under a limit on the address space.
if [[ -z ${TEST_FLAGS:-}${TEST_RUNNER:-} ]]; then
    check "a lack of memory is reported and changes nothing" build_and_run memory.c
fi
if have "real scenes" g++ libassimp-dev assimp-testmodels; then
    check "real scenes draw the same, in no more draws than assimp leaves" real_scenes
    check "the example reports on a real scene" example
fi
