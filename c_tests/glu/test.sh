#!/usr/bin/env bash
# libtrireme-glu.so beside Mesa's libGLU, and under its clients. TRIREME_POLYGONS adds the public polygons.
source c_tests/common.sh
declare -r OURS=$LIB/libtrireme-glu.so FONT=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf

# These programs open the libraries themselves, and link neither.
compile() { "${CXX:-c++}" -pedantic "${STRICT[@]}" "$HERE/$1.cpp" "${@:2}" -ldl -pthread -o "$OUT/$1"; }
against_ours() { compile "$1" && run "$1" "$OURS" "${@:2}"; }

exports_only_its_names() {
    diff <(LC_ALL=C sort abi/glu/glu.symbols) <(nm -D --defined-only -j "$OURS" | LC_ALL=C sort)
    diff /dev/null <(readelf -rW "$OURS" | grep ' glu')
    diff /dev/null <(readelf -d "$OURS" | grep 'NEEDED.*\(GL\|trireme\)')
}

by_handle() { compile by_handle && LD_PRELOAD=$OURS run by_handle; }

# draw NAME PROGRAM CLIENT [VARIABLE=VALUE...]: the picture, and the dynamic linker's account of its bindings.
draw() {
    xvfb-run -a -s '-screen 0 640x640x24 -nolisten tcp' sh -c 'exec "$@" >"$0.pgm" 2>"$0.bindings"' "$OUT/$1" \
        env LD_DEBUG=bindings "${@:4}" "$OUT/$2" "$3" "$FONT"
}

# same_picture CLIENT PROGRAM [VARIABLE=VALUE...]: a pixel whose centre is on an edge may go either way.
same_picture() {
    draw original clients "$1"
    draw ours "$2" "$1" "${@:3}"
    grep -q "lib$1.* to .*libGLU.*gluTessVertex" "$OUT/original.bindings"
    grep -q "lib$1.* to .*libtrireme-glu.*gluTessVertex" "$OUT/ours.bindings"
    (($(tr -d '\0' <"$OUT/original.pgm" | wc -c) > 10000))
    (($({ cmp -l "$OUT/original.pgm" "$OUT/ours.pgm" || :; } | wc -l) <= 10))
}

build_clients() {
    local -ra flags=($(pkg-config --cflags --libs ftgl) -lgle -lGL -lX11)
    compile clients -Wl,--push-state,--no-as-needed "-L$LIB" "-Wl,-rpath,$LIB" -ltrireme-glu -Wl,--pop-state "${flags[@]}"
    mv "$OUT/clients" "$OUT/relinked"
    compile clients "${flags[@]}"
}

if have "GLU's tessellator" g++ libglu1-mesa-dev; then
    check "regions, flags, outlines and weights, beside libGLU" against_ours regions
    check "calls in any order give libGLU's errors" against_ours sequences
    check "callbacks may throw, jump and call back; bad values" against_ours callbacks
fi
# Memory checkers have nothing of ours to see in the rest, and must be preloaded first themselves.
[[ -z ${TEST_FLAGS:-}${TEST_RUNNER:-} ]] || exit 0

check "it exports the 14 functions alone, and needs no OpenGL" exports_only_its_names
if have "preloading" g++ libglu1-mesa-dev; then
    check "preloading spares a program that opens libGLU itself" by_handle
    [[ -z ${TRIREME_POLYGONS:-} ]] || check "the public polygons, beside libGLU" run regions "$OURS" "$TRIREME_POLYGONS"/*/*.json
fi
if have "FTGL and GLE" g++ libftgl-dev libgle3-dev xvfb xauth libgl1-mesa-dri fonts-dejavu-core; then
    check "FTGL and GLE link with it" build_clients
    check "FTGL draws the same fonts with it preloaded" same_picture ftgl clients "LD_PRELOAD=$OURS"
    check "GLE draws the same extrusion with it preloaded" same_picture gle clients "LD_PRELOAD=$OURS"
    check "FTGL draws the same fonts with it linked first" same_picture ftgl relinked
fi
