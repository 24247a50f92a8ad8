#!/usr/bin/env bash
# The module's procedures for ordinary arrays, under each compiler.
source c_tests/common.sh

# arrays COMPILER FLAG...: each compiler's .mod file goes in the folder that it runs in.
arrays() {
    local -r module=$PWD/include/trireme.f90
    cd "$OUT"
    "$@" "$module" "$HERE/arrays.f90" "${LINK[@]}" -o arrays
    run arrays
}

stops_without_stat() {
    if run arrays fail 2>"$OUT/stderr"; then false; fi
    grep '^trireme: indices(3) is 0' "$OUT/stderr"
}

has_no_warnings() {
    local level
    for level in 0 2 3; do
        gfortran "-O$level" -std=f2003 -pedantic -Wall -Wextra -Werror "-J$OUT" -c include/trireme.f90 -o "$OUT/trireme.o"
    done
}

if have "gfortran" gfortran; then
    check "gfortran, with checks and traps" arrays gfortran "${STRICT[@]}" -std=f2008 -fcheck=bounds,pointer,mem \
        -ffpe-trap=invalid,zero,overflow
    check "a failure with no stat stops the program" stops_without_stat
    check "-fdefault-integer-8 and -fdefault-real-8" arrays gfortran "${STRICT[@]}" -fdefault-integer-8 -fdefault-real-8
    check "the module is Fortran 2003, with no warning at any -O" has_no_warnings
fi
if [[ -z ${TEST_FLAGS:-}${TEST_RUNNER:-} ]] && have "flang" flang-19; then check "flang" arrays flang-new-19 -O1 -Werror; fi
