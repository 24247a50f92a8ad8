#!/usr/bin/env bash
# The libraries, the headers and the record in abi/ all say the same.
source c_tests/common.sh
declare -x LC_ALL=C
have "all" binutils || exit 0

listed() { sort abi/*.symbols; }
exported() { nm -Dg --defined-only -j "$LIB/libtrireme.so" | sort; }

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

blocks_are_aligned() { (($(nm -D "$LIB/libtrireme.so" | grep -c '[02468ace]0 D tdcom') == 4)); }

archive_globals() { nm -g --defined-only -j "$LIB/libtrireme.a" | grep -v '^__trireme_\|:$\|^$' | sort; }

module_names_are_exported() {
    gfortran -fsyntax-only -fc-prototypes "-J$OUT" include/trireme.f90 | grep -oP '\w+(?= \(.*\);)' | sort >"$OUT/bound"
    diff <(exported | grep '^c_td\|^trireme_triangulat') <(grep '^c_td\|^trireme_triangulat' "$OUT/bound")
    diff /dev/null <(exported | comm -13 - "$OUT/bound")
}

# gfortran writes the module's types as C, where they can be laid beside the header's.
module_types_are_the_headers() {
    {
        echo '#include <trireme.h>'
        gfortran -fsyntax-only -fc-prototypes "-J$OUT" include/trireme.f90 | awk '
            /^typedef struct/ { type = $3; checks = ""; print "struct module_" type " {"; next }
            type && /^}/ {
                print "};" checks "_Static_assert(sizeof(" type ") == sizeof(struct module_" type "), \"\");"
                type = ""
            }
            type {
                print
                field = $NF; sub(/^\*/, "", field); sub(/[[;].*/, "", field)
                checks = checks "_Static_assert(offsetof(" type ", " field ") == offsetof(struct module_" type ", " field "), \"\");\n"
            }'
        grep -oP 'TRIREME_\w+ = \d+' include/trireme.f90 | sed 's/\(.*\)=\(.*\)/_Static_assert(\1 == \2, "");/'
        awk '/type, bind/ { type = $NF } /:: size = / { print "_Static_assert(sizeof(" type ") == " $NF ", \"\");" }' include/trireme.f90
    } >"$OUT/module.c"
    grep -q offsetof "$OUT/module.c"
    cc -fsyntax-only -Iinclude "$OUT/module.c"
}

check "the shared library exports what abi/ lists" diff <(listed) <(exported)
check "the archive defines nothing else" diff <(listed) <(archive_globals)
check "the shared library reaches only the COMMON blocks by name" never_calls_its_exports
check "the COMMON blocks are aligned for gfortran" blocks_are_aligned
if have "headers against the ABI" clang; then
    check "the headers declare exactly what is exported" headers_match_exports
    check "struct layouts are those of abi/layouts.txt (make abi rewrites it)" \
        diff abi/layouts.txt <(bash "$HERE/layouts.sh")
fi
if have "the module against the ABI" gfortran; then
    check "the Fortran module binds all of TDPACK and triangulation, and only exported names" module_names_are_exported
    check "its types and constants are those of trireme.h" module_types_are_the_headers
fi
