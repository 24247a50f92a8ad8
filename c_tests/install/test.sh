#!/usr/bin/env bash
# Programs built against an installed copy, as its users build them.
source c_tests/common.sh

declare -r PREFIX=$OUT/prefix PROGRAM=$OUT/program
declare -ra WARNINGS=(-Wall -Wextra -Werror -pedantic-errors)
declare -x PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig LD_LIBRARY_PATH=$PREFIX/lib:$OUT

# make, with the library taken as built.
make_only() { MAKEFLAGS= make -s -o lib "$@"; }
flags() { pkg-config "$@" trireme; }
archive_flags() { flags --cflags --libs --static | sed 's/-ltrireme/-l:libtrireme.a/'; }

# links COMPILER ARGUMENT...: builds a program and runs it.
links() {
    "$@" -o "$PROGRAM"
    "$PROGRAM"
}

stages_and_uninstalls() {
    local -r stage="$OUT/a stage"
    local -ra where=("DESTDIR=$stage" PREFIX=/opt/t LIBDIR=/opt/t/lib64)
    rm -rf "$stage"
    make_only install "${where[@]}"
    make_only install "${where[@]}"
    diff -r include "$stage/opt/t/include/trireme"
    diff <(cd "$stage/opt/t/lib64" && find -L . -type f -printf '%P\n' | LC_ALL=C sort) <(printf '%s\n' \
        cmake/trireme/triremeConfig{,Version}.cmake libpf.so libtrireme-glu.so{,.0} libtrireme-ncarg{-anchor.o,.a,.so} libtrireme.{a,so,so.0} \
        pkgconfig/trireme{-glu,-ncarg,}.pc)
    readelf -d "$stage/opt/t/lib64/libtrireme.so" | grep 'SONAME.*libtrireme.so.0'
    [[ $(PKG_CONFIG_PATH=$stage/opt/t/lib64/pkgconfig flags --cflags --libs | xargs) == \
        "-I/opt/t/include/trireme -L/opt/t/lib64 -ltrireme" ]]
    make_only uninstall "${where[@]}"
    diff /dev/null <(find "$stage" ! -type d -o -name 'trireme*')

    echo "the vendor's" >"$stage/opt/t/lib64/libpf.so"
    make_only install "${where[@]}"
    make_only uninstall "${where[@]}"
    grep vendor "$stage/opt/t/lib64/libpf.so"
}

# strictly COMPILER LANGUAGE STANDARD: each header alone, all in either order, and the main job.
strictly() {
    local -ra compile=("$1" "-x$2" "-std=$3" "${WARNINGS[@]}" $(flags --cflags))
    local header headers
    headers=$(find include -name '*.h' -printf '%P\n' | sort)
    # Performer's classes, in the folders below its C headers, are for C++ alone.
    [[ $2 == c++ ]] || headers=$(grep -v '^Performer/.*/' <<<"$headers")
    for header in $headers "$headers" "$(tac <<<"$headers")"; do
        { printf '#include <%s>\n' $header $header; echo 'extern int not_empty;'; } | "${compile[@]}" -fsyntax-only -
    done
    links "${compile[@]}" "$HERE/job.c" $(flags --libs)
}

fully_static() {
    links cc -static -Wl,--fatal-warnings "$HERE/job.c" $(flags --cflags --libs --static)
    if readelf -d "$PROGRAM" | grep NEEDED; then false; fi
}

in_a_plugin() {
    cc -shared -fPIC -DJOB=job -Wl,-z,defs "$HERE/job.c" "$@" -o "$OUT/plugin.so"
    cc "$HERE/plugin_host.c" -pthread -ldl -o "$PROGRAM"
    "$PROGRAM" "$OUT/plugin.so"
}

beside_other_rust() {
    echo '#[unsafe(no_mangle)] pub extern "C" fn other() -> bool { std::panic::catch_unwind(|| panic!()).is_err() }' |
        rustc --edition 2021 --crate-type staticlib -o "$OUT/libother.a" -
    echo 'int job(void); _Bool other(void); int main(void) { return job() || !other(); }' >"$OUT/both.c"
    links cc -DJOB=job "$OUT/both.c" "$HERE/job.c" $(archive_flags) "$OUT/libother.a"
    links cc -DJOB=job "$OUT/both.c" "$HERE/job.c" "$OUT/libother.a" $(archive_flags)
}

# behind_a_vendor shared|static FLAG...
behind_a_vendor() {
    rm -f "$OUT"/libvendor.*
    cc -c -fPIC "-I$HERE/vendor" "$HERE/vendor/library.c" -o "$OUT/vendor.o"
    if [[ $1 == shared ]]; then cc -shared "$OUT/vendor.o" -o "$OUT/libvendor.so"; else ar rcs "$OUT/libvendor.a" "$OUT/vendor.o"; fi
    links cc "${WARNINGS[@]}" "-I$HERE/vendor" "$HERE/vendor/program.c" "-L$OUT" -lvendor "${@:2}"
}

with_cmake() {
    rm -rf "$OUT/cmake"
    cmake -S "$HERE/cmake" -B "$OUT/cmake" "-DCMAKE_PREFIX_PATH=$PREFIX" "$@"
    cmake --build "$OUT/cmake"
    LD_LIBRARY_PATH= "$OUT/cmake/shared"
    LD_LIBRARY_PATH= "$OUT/cmake/static"
    LD_LIBRARY_PATH= "$OUT/cmake/glu"
}

# draws_with_ours PROGRAM
draws_with_ours() { cd "$OUT" && TRIREME_TRACE=1 "$1" 2>&1 | grep 'TDOTRI is trireme'; }

with_ncar() {
    source c_tests/tdpack/ncar.sh
    local -r ours=$(pkg-config --cflags --libs trireme-ncarg)
    # The flag brings the rest of the library too. After -ltrireme, one copy must hold all the primitives.
    links cc "$HERE/job.c" $ours "${NCAR_STATIC[@]}"
    links cc "$HERE/job.c" $(flags --libs) $ours "${NCAR_STATIC[@]}"
    cc c_tests/ncar_linking/surface.c "${NCAR_STATIC[@]}" $ours -o "$PROGRAM"
    with_cmake "-DNCAR_LIBRARIES=$(IFS=';' && echo "${NCAR_STATIC[*]}")"
    draws_with_ours "$PROGRAM"
    draws_with_ours "$OUT/cmake/ncarg"
}

# The program does not call the tessellator itself, as one that draws with FTGL would not.
keeps_glu() {
    links cc -Wl,--as-needed "$HERE/glu.c" $(pkg-config --libs trireme-glu) -ldl
}

takes_only_what_it_calls() {
    links cc -s "$HERE/square.c" $(archive_flags)
    wc -c "$PROGRAM"
    (($(wc -c <"$PROGRAM") < 1500000))
}

have "all" pkg-config || exit 0
rm -rf "$PREFIX"
make_only install "PREFIX=$PREFIX"

check "install and uninstall, with DESTDIR and LIBDIR" stages_and_uninstalls
declare compiler standard
for compiler in gcc:c g++:c++ clang:c clang++:c++; do
    for standard in $([[ $compiler == *++ ]] && echo c++98 c++20 || echo c89 c17); do
        have "$standard" "$(sed 's/:.*//; s/clang++/clang/' <<<"$compiler")" || continue
        check "headers and the main job as $standard, by ${compiler%:*}" strictly "${compiler%:*}" "${compiler#*:}" "$standard"
    done
done
check "-static" fully_static
check "a program that triangulates a square takes under 1.5 MB of the archive" takes_only_what_it_calls
check "trireme-glu.pc keeps its library in the link" keeps_glu
check "-lpf" links cc "$HERE/job.c" $(flags --cflags --libs-only-L) -lpf
check "a caller's shared library on ours" in_a_plugin $(flags --cflags --libs)
check "a caller's shared library holding our archive" in_a_plugin $(archive_flags)
check "our archive beside another Rust library" beside_other_rust
declare kind
for kind in shared static; do
    check "our shared library behind a vendor's $kind one" behind_a_vendor "$kind" $(flags --cflags --libs)
    check "our archive behind a vendor's $kind library" behind_a_vendor "$kind" $(archive_flags)
done
if have "find_package" cmake; then check "find_package(trireme)" with_cmake; fi
if have "Fortran" gfortran; then
    check "FORTRAN 77" links gfortran c_tests/tdpack/legacy.f $(flags --libs)
    check "FORTRAN 77, -static" links gfortran -static c_tests/tdpack/legacy.f $(flags --libs --static)
    check "the Fortran module" links gfortran -std=f2008 "${WARNINGS[@]}" "-J$OUT" \
        "$(flags --variable fortran_module)" examples_c/triangulate.f90 $(flags --libs)
fi
if have "trireme-ncarg.pc" libncarg-dev gfortran libx11-dev libfreetype-dev cmake; then check "trireme-ncarg.pc and trireme::ncarg" with_ncar; fi
