#!/usr/bin/env bash
# The wall time of complete NCAR Graphics programs. One object file is linked with and without trireme.
set -euo pipefail

declare -r HERE=$PWD/benches/suites/depth LIB=$PWD/target/lib EXAMPLES=/usr/share/doc/libncarg-dev/examples
declare -r FEATURE="NCAR, whole program"
source c_tests/tdpack/ncar.sh
mkdir -p "$OUT/whole_programs"
cd "$OUT/whole_programs"
"${CC:-cc}" $BENCH_FLAGS "$HERE/wall_time.c" -o wall_time

link_both() {
    "${CC:-cc}" main.o "${NCAR_STATIC[@]}" -o alone
    "${CC:-cc}" main.o "${NCAR_STATIC[@]}" "${AHEAD[@]}" -o with_trireme
}

# time_both [ARGUMENT...]: prints our seconds and megabytes, and NCAR's seconds.
time_both() {
    local seconds megabytes peer_seconds
    read -r peer_seconds _ < <(./wall_time ./alone "$@")
    read -r seconds megabytes < <(./wall_time ./with_trireme "$@")
    printf '%s\t%s\tNCAR\t%s\n' "${seconds:?}" "$megabytes" "${peer_seconds:?}"
}

declare nodes times source
"${CC:-cc}" -O2 -DNeedFuncProto -c "$HERE/whole_program.c" -o main.o
link_both
for nodes in 128 255; do
    times=$(time_both "$nodes")
    printf '%s\t%s\t%s\n' "$FEATURE" "an isosurface of $(<output) triangles, made, ordered and drawn" "$times"
done

# The examples that c_tests/ncar_examples checks, which all call TDOTRI.
for source in "$EXAMPLES"/{tdex0{1..7},shex01,csex04,dsex01,ftex06}.f \
    "$EXAMPLES"/c_{tdex01,tdex03,shex01,csex04,dsex01,ftex06}.c; do
    case $source in
        *.c) "${CC:-cc}" -O2 -w -DNeedFuncProto -c "$source" -o main.o ;;
        *) gfortran -O2 -w -fallow-argument-mismatch -c "$source" -o main.o ;;
    esac
    link_both
    times=$(time_both)
    printf '%s\t%s\n' "${source##*/}" "$times"
done >examples.tsv
awk -F'\t' '{ print $5 / $2 "\t" $0 }' examples.tsv | sort -g | awk -F'\t' -v OFS='\t' -v feature="$FEATURE" '
    { rows[NR] = $2 ")" OFS $3 OFS $4 OFS $5 OFS $6 }
    END { print feature, "the median of " NR " of its own examples (" rows[int((NR + 1) / 2)] }'
