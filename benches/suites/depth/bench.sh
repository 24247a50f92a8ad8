#!/usr/bin/env bash
# TDOTRI and TDSORT beside NCAR's own: one program, built against each library. All rows are on one
# thread, as NCAR is, unless their group says otherwise.
set -euo pipefail
source c_tests/depth/original.sh
declare -x TRIREME_THREADS=1

declare -r SOURCE=benches/suites/depth/measure.c
"${CC:-cc}" $BENCH_FLAGS "$SOURCE" $BENCH_LINK -o "$OUT/depth"
build_original "$SOURCE" "$OUT/depth_original"
"${CC:-cc}" $BENCH_FLAGS benches/suites/depth/painting.c $BENCH_LINK -o "$OUT/painting"

# row FEATURE MODE LABEL SCENE...: PEER_MODE, if set, is the original's mode instead.
row() {
    local seconds megabytes given returned peer_seconds peer_returned cuts=
    read -r seconds megabytes given returned < <("$OUT/depth" "$2" "${@:4}")
    read -r peer_seconds _ _ peer_returned < <("$OUT/depth_original" "${PEER_MODE:-$2}" "${@:4}")
    ((returned == given && peer_returned == given)) || cuts=" to $returned (NCAR: $peer_returned)"
    printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$1" "$3, $given$cuts" "$seconds" "$megabytes" \
        "NCAR${PEER_MODE:+, inexact IORD $PEER_MODE}" "$peer_seconds"
}

# painting_row FEATURE PEER KIND LABEL SCENE...: the peer is TDOTRI +1 on the scene's triangles alone.
painting_row() {
    local seconds megabytes given returned peer_seconds program=depth
    [[ $2 == NCAR ]] && program=depth_original
    read -r seconds megabytes given returned < <("$OUT/painting" "$3" "${@:5}")
    read -r peer_seconds _ < <("$OUT/$program" 1 "${@:5}")
    printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$1" "$4, $given to $returned" "$seconds" "$megabytes" "$2" "$peer_seconds"
}

# A surface is "reversed" so that it does not take the shortcut for TDSTRI's lists.
declare feature="TDOTRI +1"
row "$feature" 1 "smooth surface" smooth 10000 reversed
row "$feature" 1 "smooth surface" smooth 100000 reversed
row "$feature" 1 "rough surface" rough 50000 reversed
row "$feature" 1 "interlocked tori" tori 100000
row "$feature" 1 "isosurface" isosurface 100000
row "$feature" 1 "terrain and a water level" flooded 10000
row "$feature" 1 "random soup" soup 10000

bash benches/suites/depth/whole_programs.sh

feature=trireme_paint_order
painting_row "$feature" NCAR faces "smooth surface" smooth 100000 reversed
painting_row "$feature" NCAR faces "interlocked tori" tori 100000

# These show what doubles, indices and lines cost beside our own TDOTRI.
feature="trireme_paint_order, beside our TDOTRI"
painting_row "$feature" c_tdotri faces "smooth surface" smooth 100000 reversed
painting_row "$feature" c_tdotri parallel "the same in a parallel view" smooth 100000 reversed
painting_row "$feature" c_tdotri faces "rough surface" rough 100000 reversed
painting_row "$feature" c_tdotri faces "interlocked tori" tori 100000
painting_row "$feature" c_tdotri faces "isosurface" isosurface 100000
painting_row "$feature" c_tdotri faces "smooth surface" smooth 1000000 reversed
painting_row "$feature" c_tdotri wireframe "a surface and its wireframe" smooth 100000 reversed
painting_row "$feature" c_tdotri wireframe "a surface and its wireframe" smooth 1000000 reversed
painting_row "$feature" c_tdotri lines "long lines through a few faces" stack 100000

# The original's exact mode is too slow to run at this size.
PEER_MODE=-1 row "TDOTRI +1, a million" 1 "smooth surface" smooth 1000000 reversed
PEER_MODE=-1 row "TDOTRI +1, a million" 1 "rough surface" rough 1000000 reversed
TRIREME_THREADS=2 PEER_MODE=-1 row "TDOTRI +1, a million, on two threads" 1 "smooth surface" smooth 1000000 reversed

feature="TDOTRI +1, one TDSTRI surface"
row "$feature" 1 "smooth" smooth 10000
row "$feature" 1 "smooth" smooth 100000
row "$feature" 1 "rough" rough 10000

feature="TDOTRI +1, awkward scenes"
row "$feature" 1 "big crossing triangles" crossing 50
row "$feature" 1 "boxes that share walls" shared-walls 12000
row "$feature" 1 "boxes that cross" boxes 12000
row "$feature" 1 "one fan" fan 10000
row "$feature" 1 "long slivers" slivers 10000
row "$feature" 1 "overlapping in one plane" coplanar 10000
row "$feature" 1 "a stack of big triangles" stack 10000
row "$feature" 1 "half in a tiny cluster" crowd 20000
row "$feature" 1 "a forest of spikes" spikes 10000 reversed
row "$feature" 1 "50 close sheets" sheets 10000
row "$feature" 1 "25 close shells" onion 20000
row "$feature" 1 "a surface among 200 huge sheets" floors 10000

feature="TDOTRI +1, small scenes"
row "$feature" 1 "random soup" soup 100
row "$feature" 1 "interlocked tori" tori 1000

for mode in 0 -1 sort; do
    if [[ $mode == sort ]]; then feature=TDSORT; else feature="TDOTRI $mode"; fi
    for size in 1000 100000 1000000; do
        row "$feature" "$mode" "smooth surface" smooth "$size"
        row "$feature" "$mode" "random soup" soup "$size"
    done
done
