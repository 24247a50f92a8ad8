#!/usr/bin/env bash
source c_tests/common.sh
source c_tests/depth/original.sh

# Scenes that have a right order as they are.
declare -ra UNCUT=(
    "smooth 10000" "smooth 10000 reversed" "rough 10000" "rough 10000 reversed" "rough 2000 inside"
    "rough 2000 reversed inside" "isosurface 10000" "just-behind 2" "coplanar 200" "shared-walls 2600"
    "stack 200" "terraces 300" "fan 3000" "slivers 3000" "pages 300" "sheets 6000" "rough 3000 reversed missing=-9999"
    "rough 3000 reversed missing=1e20" "rough 3000 reversed missing=9.97e36" "rough 3000 missing=9.97e36"
    "spikes 20000 reversed" "spikes 5000 reversed inside" "spikes 5000 reversed missing=9.97e36" "urchin 20000"
    "spikes 5000 reversed scale=1e30" "urchin 5000 scale=1e-30" "panes 1100" "strata 16000" "onion 16000"
    "floors 20000" "forests 20000"
)
# Scenes in which the original makes every cut that is needed.
declare -ra CUT=("tori 3000" "soup 2000" "crossing 30" "cycle 3" "weave 400" "boxes 1200" "pierced-wall 2000")
# Scenes in which it misses shallow ones.
declare -ra FINELY_CUT=("tori 20000" "flooded 4000")
# Scenes in which those are most of the cuts.
declare -ra NEARLY_COINCIDENT=(
    "resampled 20000" "resampled 6000 fov=60" "remeasured 8000" "two-globes 12000"
)
# Scenes that it gets wrong.
declare -ra EXTREME=(
    "tori 3000 offset=1e4" "soup 500 offset=1e4" "tori 3000 scale=1e10" "tori 3000 scale=1e-12"
    "flooded 3000 missing=-9999" "flooded 3000 missing=1e20" "flooded 3000 missing=9.97e36"
    "soup 500 inside" "crossing 12 inside" "crowd 4000" "grass 20000" "crossing 100" "rafts 20000"
)

# paints_right KIND SCENE...: KIND says whether the scene should come back "cut" or "uncut".
paints_right() {
    local -i given returned wrong judged badly_tiled
    read -r given returned wrong judged badly_tiled < <(run picture "${@:2}")
    echo "$given in, $returned out, $wrong of $judged pixels wrong, $badly_tiled badly tiled"
    ((wrong == 0 && judged > 2000 && badly_tiled == 0))
    if [[ $1 == cut ]]; then ((returned > given)); else ((returned == given)); fi
}

# cuts_no_more PERCENT SCENE...: we return at most that many triangles for each 100 of the original's.
cuts_no_more() {
    local -i ours theirs
    read -r _ ours _ < <(run picture "${@:2}")
    read -r _ theirs _ < <("$OUT/original_picture" "${@:2}")
    echo "$ours triangles against $theirs"
    ((100 * ours <= $1 * theirs))
}

# fits_where_the_original_does SCENE...: with one record to spare, and no pixel wrong beyond its tolerance.
fits_where_the_original_does() {
    local -i ours theirs wrong judged badly_tiled
    read -r _ theirs _ < <("$OUT/original_picture" "$@")
    read -r _ ours wrong judged badly_tiled < <(run picture "$@" "capacity=$((theirs + 1))")
    echo "$ours triangles against $theirs, $wrong of $judged pixels wrong, $badly_tiled badly tiled"
    ((ours <= theirs && wrong == 0 && judged > 2000 && badly_tiled == 0))
}

sees_a_wrong_picture() {
    local -i wrong
    read -r _ _ wrong _ < <("$OUT/original_picture" just-behind 2)
    ((wrong > 1000))
}

has_the_same_keys() {
    run keys "$@" >"$OUT/our_keys"
    "$OUT/original_keys" "$@" >"$OUT/original.keys"
    [[ -s $OUT/our_keys ]]
    cmp "$OUT/our_keys" "$OUT/original.keys"
}

check "arguments, ties, styles and a full list" build_and_run calls.c
check "trireme_paint_order and trireme_tdpack_view" build_and_run painting.c
if have "FORTRAN 77 calls" gfortran; then check "FORTRAN 77 calls" build_and_run f77_calls.f; fi
# Memory checkers need address space of their own.
if [[ -z ${TEST_FLAGS:-}${TEST_RUNNER:-} ]]; then check "short of memory" build_and_run short_of_memory.c; fi

build picture.c -O2
if [[ ${TEST_RUNNER:-} ]]; then
    # Painting is slow under a memory checker, and this scene reaches most of the code.
    check "no wrong pixel: soup 2000" paints_right cut soup 2000
    exit
fi
for scene in "${UNCUT[@]}"; do check "no wrong pixel and no cut: $scene" paints_right uncut $scene; done
for scene in "${CUT[@]}" "${FINELY_CUT[@]}" "${EXTREME[@]}"; do
    check "no wrong pixel: $scene" paints_right cut $scene
done

if have "comparisons with the original" libncarg-dev gfortran; then
    build keys.c -O2
    for program in picture keys; do build_original "$HERE/$program.c" "$OUT/original_$program"; done
    check "the z-buffer finds the original's wrong pixels" sees_a_wrong_picture
    for scene in "${CUT[@]}"; do check "no more pieces than the original: $scene" cuts_no_more 100 $scene; done
    for scene in "${FINELY_CUT[@]}"; do check "at most 2% more pieces: $scene" cuts_no_more 102 $scene; done
    for scene in "${FINELY_CUT[@]}" "${NEARLY_COINCIDENT[@]}" "crowd 4000"; do
        check "fits the original's list: $scene" fits_where_the_original_does $scene
    done
    for scene in "soup 7" "smooth 3000" "soup 300000" "tori 3000 offset=1e4" "rough 3000 missing=1e20"; do
        check "the original's keys and order: $scene" has_the_same_keys $scene
    done
fi
