#!/usr/bin/env bash
# Simplify plus flatten beside assimp's post-processing (Debian: libassimp-dev, assimp-testmodels).
set -euo pipefail
export TRIREME_THREADS=1
declare -r RUNNER=$OUT/model MODELS=/usr/share/assimp/models

"${CXX:-c++}" $BENCH_FLAGS -Iexamples_c benches/suites/model/measure.cpp $BENCH_LINK -lassimp -o "$RUNNER"

declare -ra GENERATED=("boxes 1000" "boxes 10000" "boxes 100000" "panels 100000" "copies 100000" "instances 100000"
    "list 100000" "chain 300" "chain 3000")
declare -ra REAL=(
    glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb glTF/CesiumMilkTruck/CesiumMilkTruck.gltf
    IFC/AC14-FZK-Haus.ifc Collada/teapots.DAE Collada/duck.dae FBX/spider.fbx OBJ/spider.obj
    BLEND/4Cubes4Mats_248.blend
)

for input in "${GENERATED[@]}"; do "$RUNNER" optimise $input; done
for file in "${REAL[@]}"; do "$RUNNER" optimise "$MODELS/$file"; done
for input in "boxes 10000" "boxes 100000" "materials 60000" "parts 10000"; do "$RUNNER" build $input; done
