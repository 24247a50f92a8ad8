#!/usr/bin/env bash
source c_tests/common.sh
declare -r MODELS=/usr/share/assimp/models

# legacy_in COMPILER LANGUAGE STANDARD...
legacy_in() {
    local standard
    for standard in "${@:3}"; do
        "$1" "-std=$standard" -pedantic "${STRICT[@]}" "${INCLUDES[@]}" -x "$2" "$HERE/legacy.c" "${LINK[@]}" -o "$OUT/legacy"
        run legacy
    done
}

# The example's triangles cover its plate, of area 32, counter-clockwise.
example() {
    build ../../examples_c/triangulate.c
    run triangulate | awk '
        $1 == "v" { x[++count] = $2; y[count] = $3 }
        $1 == "f" { twice += (x[$3] - x[$2]) * (y[$4] - y[$2]) - (y[$3] - y[$2]) * (x[$4] - x[$2]) }
        END { exit (twice - 64) ^ 2 > 1e-18 }'
}

real_models() {
    build models.c -lassimp
    run models "$MODELS"/{Collada/duck.dae,OBJ/spider.obj,OBJ/concave_polygon.obj,BLEND/Suzanne_248.blend} \
        "$MODELS"/LWO/{LXOB_Modo/CrazyEngine.lxo,LWO2/shader_test/CellShader.lwo}
}

check "a program in the original's style" legacy_in "${CC:-cc}" c c89 c99 c2x
if have "the same program as C++" g++; then check "the same program as C++" legacy_in "${CXX:-c++}" c++ c++98 c++20; fi
check "the checker rejects wrong triangles" build_and_run checker.c
check "the example" example
check "methods, swapping and pre-splitting" build_and_run methods.c
check "looking up criteria, the active list and hierarchies" build_and_run refinements.c
check "LtData, controls, LiTerminate and exit handlers" build_and_run controls.c "-DVERSION=\"$VERSION\""
check "loops, attributes, sources, reversal and TDPACK lists" build_and_run primitives.c
check "bad input is refused and changes nothing" build_and_run refusals.c
check "trireme_triangulate" build_and_run without_handles.c
check "twins and outlines" build_and_run neighbours.c
check "threads" build_and_run threads.c
# Memory checkers bring their own malloc.
[[ ${TEST_FLAGS:-}${TEST_RUNNER:-} ]] || check "reusing memory, and running out of it" build_and_run allocations.c
if have "real models" libassimp-dev assimp-testmodels; then check "real models stay closed" real_models; fi
