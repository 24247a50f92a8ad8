#!/usr/bin/env bash
source c_tests/common.sh
source c_tests/tdpack/ncar.sh

declare -r TRAPS=-ffpe-trap=invalid,zero,overflow

through_the_module() {
    gfortran "${STRICT[@]}" -std=f2003 "-J$OUT" -c include/trireme.f90 -o "$OUT/trireme.o"
    build_and_run module.f90 "$OUT/trireme.o" "$TRAPS"
}

# transcribe NAME LINK_FLAG...: runs transcript.c, linked so, into $OUT/NAME.txt.
transcribe() {
    "${CC:-cc}" "${STRICT[@]}" "${INCLUDES[@]}" "$HERE/transcript.c" "${@:2}" -o "$OUT/$1"
    "$OUT/$1" >"$OUT/$1.txt"
}

agrees() {
    transcribe ours "$@"
    awk -v "other=$OUT/ours.txt" -f "$HERE/compare.awk" "$OUT/original.txt"
    # The last digits of a view differ, which shows that two libraries were compared.
    if cmp -s "$OUT/ours.txt" "$OUT/original.txt"; then false; fi
}

names_the_remedy() {
    build without_set.c "${NCAR_STATIC[@]}"
    run without_set 2>&1 | grep -e -ltrireme-ncarg
}

check "bad input, full lists and traps, with no NCAR library" build_and_run bad_input.c
# valgrind does not keep to the rounding mode.
if [[ -z ${TEST_RUNNER:-} ]]; then check "projections in every floating-point mode" build_and_run modes.c; fi
if have "Fortran callers" gfortran; then
    check "FORTRAN 77 calls, with traps and no NCAR library" build_and_run legacy.f "$TRAPS"
    check "the Fortran module" through_the_module
fi
if have "comparison with NCAR's TDPACK" "${NCAR_PACKAGES[@]}"; then
    transcribe original "${NCAR_STATIC[@]}"
    check "results are NCAR's, ahead of its archives" agrees "${AHEAD[@]}" "${NCAR_STATIC[@]}"
    check "results are NCAR's, ahead of its shared libraries" agrees "${AHEAD[@]}" "${NCAR_SHARED[@]}"
    check "results are NCAR's, behind its archives" agrees "${NCAR_STATIC[@]}" "${AHEAD[@]}"
    check "a program linked without SET is told how to link" names_the_remedy
fi
