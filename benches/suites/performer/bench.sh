#!/usr/bin/env bash
# Welding triangles, linking their rings and walking each once, beside meshoptimizer and OpenMesh.
# The peers have no tolerance, so they weld equal points in every row.
set -euo pipefail
export TRIREME_THREADS=1

declare -r HERE=${0%/*} BUILD=$OUT/performer MODELS=/usr/share/assimp/models
mkdir -p "$BUILD"

# compile PROGRAM SOURCE ARGUMENT...
compile() { "${CXX:-c++}" -std=c++17 $BENCH_FLAGS "$HERE/$2" "${@:3}" -o "$BUILD/$1"; }
compile inputs inputs.cpp -lassimp
# OpenMesh leaves new points uninitialised on purpose.
compile peer peer.cpp -O3 -DNDEBUG -Wno-maybe-uninitialized -lOpenMeshCore -lmeshoptimizer
compile c ours.cpp -DPF_CPLUSPLUS_API=0 $BENCH_LINK
compile classes ours.cpp $BENCH_LINK
"$BUILD/inputs" shuffled 20000 >"$BUILD/other"

# row FEATURE INPUT PROGRAM MODE SOURCE...: the SOURCE words are those that `inputs` takes.
row() {
    local -r soup=$BUILD/soup
    local ours peer welder=meshoptimizer
    [[ $4 != alternating ]] || welder=unordered_map
    "$BUILD/inputs" "${@:5}" >"$soup"
    ours=$("$BUILD/$3" "$soup" "$4" "$BUILD/other")
    peer=$("$BUILD/peer" "$soup" "$4" "$BUILD/other" | cut -f1)
    printf '%s\t%s, %d triangles\t%s\t%s + OpenMesh\t%s\n' \
        "$1" "$2" $(($(stat -c %s "$soup") / 36)) "$ours" "$welder" "$peer"
}

row "pfMesh, large" "shuffled grid, C" c triangles shuffled 100000
row "pfMesh, large" "shuffled grid, C" c triangles shuffled 1000000
row "pfMesh, large" "shuffled grid, C++" classes triangles shuffled 1000000
row "pfMesh, large" "shuffled grid, one geoset" c geoset shuffled 1000000
row "pfMesh, large" "grid in order" c triangles grid 100000
row "pfMesh, large" "grid in order" c triangles grid 1000000

declare model
for model in STL/sphereWithHole.stl 3DS/fels.3ds OBJ/spider.obj STL/3DSMaxExport.STL \
    OBJ/regr01.obj OBJ/WusonOBJ.obj X/Testwuson.X Collada/duck.dae MD2/sydney.md2 IFC/AC14-FZK-Haus.ifc \
    glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb; do
    row "pfMesh, real models" "${model##*/}" c triangles "$MODELS/$model"
done
row "pfMesh, real models" "duck.dae, C++" classes triangles "$MODELS/Collada/duck.dae"

row "pfMesh, other uses" "shuffled grid, with a tolerance" c tolerance shuffled 1000000
row "pfMesh, other uses" "shuffled grid, a tolerance for each part" c parts shuffled 1000000
row "pfMesh, other uses" "shuffled grid, a query after each add" c alternating shuffled 1000000
row "pfMesh, other uses" "duck.dae, a query after each add" c alternating "$MODELS/Collada/duck.dae"
row "pfMesh, other uses" "one fan" c triangles fan 3000
row "pfMesh, other uses" "one fan" c triangles fan 30000
row "pfMesh, other uses" "one fan, a query after each add" c alternating fan 30000
