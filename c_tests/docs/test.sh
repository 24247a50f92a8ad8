#!/usr/bin/env bash
# Every C, C++ and Fortran sample in the docs is a program that compiles cleanly and succeeds.
source c_tests/common.sh

sample() {
    case $1 in
        *.c) "${CC:-cc}" -pedantic "${STRICT[@]}" "${INCLUDES[@]}" "$1" "${LINK[@]}" -o "$1.out" ;;
        *.cpp) "${CXX:-c++}" -pedantic "${STRICT[@]}" "${INCLUDES[@]}" "$1" "${LINK[@]}" -o "$1.out" ;;
        *) "${FC:-gfortran}" "${STRICT[@]}" "-J$OUT" include/trireme.f90 "$1" "${LINK[@]}" -o "$1.out" ;;
    esac
    cd "$OUT"
    "${RUNNER[@]}" "$1.out"
}

rm -f "$OUT"/*
# Each sample goes to a file named for its page and line.
awk -v "out=$OUT" '
    /^ *```$/ { file = "" }
    file { print >file }
    /^ *```(c|cpp|fortran)$/ {
        page = FILENAME; sub(/.*\//, "", page)
        ending = $1; sub(/```/, "", ending); sub(/fortran/, "f90", ending)
        file = out "/" page "-" FNR "." ending
    }' README.md docs/*.md

declare source
for source in "$OUT"/*.md-*; do
    case $source in
        *.cpp) have "${source##*/}" g++ || continue ;;
        *.f90) have "${source##*/}" gfortran || continue ;;
    esac
    check "${source##*/}" sample "$source"
done
