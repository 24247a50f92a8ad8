#!/usr/bin/env bash
# The libraries, the headers and the record in abi/ all say the same.
source c_tests/common.sh
declare -x LC_ALL=C

listed() { sort abi/*.symbols; }
exported() { nm -D --defined-only -j "$LIB/libtrireme.so" | sort; }

# The functions that the headers declare and do not define, NCAR's own header aside.
declared() {
    find include -name '*.h' -printf '#include <%P>\n' |
        clang++ -xc++ -Iinclude -D_ncargC_h -fsyntax-only -fno-color-diagnostics -Xclang -ast-dump - |
        sed -nE "/' (static|inline)/d; s/.*-FunctionDecl .* ((trireme_|Li|pf|c_td)\w*) '.*/\1/p" | sort -u
}

# Fortran's names are in no header: there is one for each c_ routine, and the COMMON blocks.
headers_match_exports() {
    diff <(exported) <({ declared | sed 'p; s/^c_\(td.*\)/\1_/'; printf 'tdcom%s_\n' 1 2 4 6; } | sort -u)
}

# A vendor's library that is listed first must not receive our own calls.
never_calls_its_exports() {
    readelf -rW "$LIB/libtrireme.so" | awk '{ print $5 }' | sort -u >"$OUT/relocated"
    diff <(exported | comm -12 - "$OUT/relocated") <(printf 'tdcom%s_\n' 1 2 4 6)
}

archive_globals() { nm -g --defined-only -j "$LIB/libtrireme.a" | grep -v '^__trireme_\|:$\|^$' | sort; }

module_names_are_exported() {
    gfortran -fsyntax-only -fc-prototypes "-J$OUT" include/trireme.f90 | grep -oP '\w+(?= \(.*\);)' | sort >"$OUT/bound"
    diff <(exported | grep ^c_td) <(grep ^c_td "$OUT/bound")
    diff /dev/null <(exported | comm -13 - "$OUT/bound")
}

check "the shared library exports what abi/ lists" diff <(listed) <(exported)
check "the archive defines nothing else" diff <(listed) <(archive_globals)
check "the shared library reaches only the COMMON blocks by name" never_calls_its_exports
if have "headers against the ABI" clang; then
    check "the headers declare exactly what is exported" headers_match_exports
    check "struct layouts are those of abi/layouts.txt (make abi rewrites it)" \
        diff abi/layouts.txt <(bash "$HERE/layouts.sh")
fi
if have "the module against the ABI" gfortran; then
    check "the Fortran module binds all of TDPACK, and only exported names" module_names_are_exported
fi
