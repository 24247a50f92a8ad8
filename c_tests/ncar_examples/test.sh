#!/usr/bin/env bash
# NCAR's own examples, changed only to write PNG, draw the same pictures with trireme as without.
source c_tests/common.sh
source c_tests/tdpack/ncar.sh

declare -r EXAMPLES=/usr/share/doc/libncarg-dev/examples PRELOAD=LD_PRELOAD=$LIB/libtrireme.so.0

# draw FOLDER COMMAND...: runs the command in a new folder, and keeps there what it writes.
draw() {
    mkdir "$1"
    (cd "$1" && env TRIREME_TRACE=1 "${@:2}" >output 2>errors)
}

# draws_alike FOLDER COMMAND...: it uses trireme's TDOTRI, and gives the pictures and the stderr in original/.
draws_alike() {
    local picture
    draw "$@"
    diff <(echo "TDOTRI is trireme $VERSION") <(grep trireme "$1/errors")
    diff original/errors <(grep -v trireme "$1/errors")
    diff <(cd original && ls ./*.png) <(cd "$1" && ls ./*.png)
    for picture in original/*.png; do "$OUT/same_picture" "$picture" "$PWD/$1/${picture##*/}" | tee -a "$OUT/differences"; done
}

start_in() {
    rm -rf "${OUT:?}/$1"
    mkdir "$OUT/$1"
    cd "$OUT/$1"
}

example() {
    start_in "${1%.*}"
    sed -E 's/IWTYPE=1, /IWTYPE=41,/; s/(define IWTYPE) 1$/\1 41/' "$EXAMPLES/$1" >"$1"
    case $1 in
        *.c) cc -w -DNeedFuncProto -c "$1" -o main.o ;;
        *) gfortran -w -fallow-argument-mismatch -c "$1" -o main.o ;;
    esac
    cc main.o "${NCAR_SHARED[@]}" -o alone
    cc main.o "${NCAR_STATIC[@]}" "${AHEAD[@]}" -o with_archives
    cc main.o "${AHEAD[@]}" "${NCAR_SHARED[@]}" -o with_shared
    draw original ../alone
    draws_alike archives ../with_archives
    draws_alike shared ../with_shared
    draws_alike preloaded "$PRELOAD" ../alone
}

ncl_script() {
    start_in ncl
    sed 's/^wks_type = .*/wks_type = "png"/' /usr/share/ncarg/ngmath/ngmath/nm04n.ncl >script.ncl
    draw original ncl ../script.ncl
    draws_alike preloaded "$PRELOAD" ncl ../script.ncl
}

: >"$OUT/differences"
have "all" "${NCAR_PACKAGES[@]}" || exit 0
cc "${STRICT[@]}" "$HERE/same_picture.c" -l:libcairo.so.2 -o "$OUT/same_picture"
declare name
for name in tdex0{1..7}.f {shex01,csex04,dsex01,ftex06}.f c_{tdex01,tdex03,shex01,csex04,dsex01,ftex06}.c; do
    check "$name behind NCAR's archives, ahead of its shared libraries, and preloaded" example "$name"
done
if have "nm04n.ncl" ncl-ncarg; then check "nm04n.ncl, preloaded into ncl" ncl_script; fi
