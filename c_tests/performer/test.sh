#!/usr/bin/env bash
source c_tests/common.sh

declare -r MODELS=/usr/share/assimp/models

c_sources_as_cplusplus() {
    "${CXX:-c++}" "${STRICT[@]}" "${INCLUDES[@]}" -DPF_CPLUSPLUS_API=0 -x c++ "$HERE/mesh.c" \
        "-L$LIB" "-Wl,-rpath,$LIB" -lpf -o "$OUT/mesh++"
    run mesh++
}

notices() {
    local -i status=0
    build notices.c
    PFNFYLEVEL=4 run notices 2>"$OUT/stderr" || status=$?
    ((status == 1))
    diff <(grep '^PF' "$OUT/stderr") - <<'TEXT'
PF Warning: pfGetMeshNumFaces: mesh is NULL
PF Debug: 100% shown
PF Fatal: the end
TEXT
}

under_address_sanitizer() {
    build "$1.c" -fsanitize=address
    "$OUT/$1"
}

# Memory checkers need the address space that this takes away.
no_memory() {
    build no_memory.c
    "$OUT/no_memory"
}

real_models() {
    build models.cpp -std=c++17 -lassimp
    run models "$MODELS"/{OBJ/{spider,regr01,WusonOBJ,concave_polygon}.obj,3DS/fels.3ds,Collada/duck.dae} \
        "$MODELS"/{STL/{sphereWithHole.stl,3DSMaxExport.STL},MD2/sydney.md2,IFC/AC14-FZK-Haus.ifc} \
        "$MODELS"/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb
}

# Each step has the vertices and edges of the one before as its vertices, and halves each sharp edge.
loop_subdivision() {
    build ../../examples_c/loop_subdivision.c
    run loop_subdivision "$OUT/loop.svg" | diff - <(printf '%d vertices, %d triangles, %d creases, %d boundary edges\n' \
        43 78 18 6  163 312 36 12  637 1248 72 24  2521 4992 144 48)
    (($(grep -c '<polygon' "$OUT/loop.svg") >= 78 + 312 + 4992))
}

check "meshes, vertices and faces" build_and_run mesh.c
check "geosets and reference counts" build_and_run geosets.c
check "triangulated faces and LightWorks primitives" build_and_run triangulating.c
if have "C++ and the classes" g++; then
    is_windows || check "the same as C++, linked with -lpf" c_sources_as_cplusplus
    check "the classes" build_and_run classes.cpp -std=c++98
    check "subclasses, local objects and exceptions" build_and_run subclasses.cpp -std=c++11
fi
check "bad input" build_and_run bad_input.c
check "notices" notices
[[ ${TEST_TARGET:-} ]] || check "held pointers, under AddressSanitizer" under_address_sanitizer pointers
[[ ${TEST_TARGET:-} ]] || check "long notices, under AddressSanitizer" under_address_sanitizer long_notices
check "threads and traps" build_and_run hosts.c
check "the Loop subdivision example" loop_subdivision
[[ ${TEST_FLAGS:-} == *sanitize* || ${TEST_TARGET:-} ]] || check "running out of memory" no_memory
if have "real models" g++ libassimp-dev assimp-testmodels; then check "real models" real_models; fi
