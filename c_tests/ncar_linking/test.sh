#!/usr/bin/env bash
# -ltrireme-ncarg gives trireme's TDOTRI and NCAR's picture, wherever it stands and whoever links.
source c_tests/common.sh
source c_tests/tdpack/ncar.sh

# draw LINK_COMMAND...: links and runs a program in a new folder, with the check that the docs give.
draw() {
    rm -rf "$OUT/run"
    mkdir "$OUT/run"
    cd "$OUT/run"
    "$@" -o program
    TRIREME_TRACE=1 ./program 2>errors
    cat errors
}

is_ours() {
    draw "$@"
    [[ $(<errors) == "TDOTRI is trireme $VERSION" ]]
    "$OUT/same_picture" "$OUT/original.png" ./*.png
    ./program 2>&1 | diff /dev/null -
}

is_ncars() {
    draw "$@"
    diff /dev/null errors
    cp ./*.png "$OUT/original.png"
}

# in_any_place LINKER NCAR_LIBRARY...
in_any_place() {
    local object
    for object in "$OUT"/surface.{c,f}.o; do
        is_ours cc "-fuse-ld=$1" "$object" "${AHEAD[@]}" "${@:2}"
        is_ours cc "-fuse-ld=$1" "$object" "${@:2}" "${AHEAD[@]}"
    done
}

have "all" "${NCAR_PACKAGES[@]}" || exit 0
cc "${STRICT[@]}" c_tests/ncar_examples/same_picture.c -l:libcairo.so.2 -o "$OUT/same_picture"
cc "${STRICT[@]}" "${INCLUDES[@]}" -c "$HERE/surface.c" -o "$OUT/surface.c.o"
gfortran "${STRICT[@]}" -c "$HERE/surface.f" -o "$OUT/surface.f.o"

check "the check is silent for NCAR's TDOTRI, though trireme is linked" \
    is_ncars cc "$OUT/surface.f.o" "${NCAR_STATIC[@]}" -Wl,--no-as-needed "${LINK[@]}"
declare linker
for linker in bfd:binutils gold:binutils lld:lld mold:mold; do
    have "${linker%:*}" "${linker#*:}" || continue
    check "${linker%:*}: first or last, with NCAR's archives" in_any_place "${linker%:*}" "${NCAR_STATIC[@]}"
    # They do not all name each other, so only bfd links them without these options.
    check "${linker%:*}: first or last, with its shared libraries" \
        in_any_place "${linker%:*}" -Wl,--no-as-needed,--allow-shlib-undefined "${NCAR_SHARED[@]}"
done
check "stripped, with unused sections dropped" is_ours cc -s -Wl,--gc-sections "$OUT/surface.f.o" "${NCAR_STATIC[@]}" "${AHEAD[@]}"
if have "NCAR's compiler scripts" libncarg-bin csh libbz2-dev libcairo2-dev; then
    check ncargf77 is_ours ncargf77 "$HERE/surface.f" "${AHEAD[@]}"
    check ncargf90 is_ours ncargf90 "$HERE/surface.f" "${AHEAD[@]}"
    # Debian's ncargcc leaves out the libraries that NCAR's Fortran needs.
    check ncargcc is_ours ncargcc "$HERE/surface.c" "${AHEAD[@]}" -Wl,--no-as-needed -lgfortran -lm
fi
