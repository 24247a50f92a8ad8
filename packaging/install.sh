#!/usr/bin/env bash
# install.sh install|uninstall|relocatable: the Makefile's steps for include/ and the files in files.txt.
# `relocatable` installs a copy whose pkg-config files find it wherever it is moved.
#
# The Makefile sets PLATFORM, VERSION, CC, LIB (the built libraries), DESTDIR, PREFIX, LIBDIR and INCLUDEDIR.
set -euo pipefail
declare -r ACTION=$1

absolute() { if [[ $1 == /* ]]; then echo "$1"; else echo "$PWD/$1"; fi; }
declare -r PREFIX=$(absolute "$PREFIX") LIBDIR=$(absolute "$LIBDIR") INCLUDEDIR=$(absolute "$INCLUDEDIR")
declare -r TO_LIB=$DESTDIR$LIBDIR TO_INCLUDE=$DESTDIR$INCLUDEDIR/trireme

# named ROLE...: the names in files.txt that have one of these roles on this platform.
named() {
    awk -v "platform=$PLATFORM" -v "roles= $* " '
        ($1 == platform || $1 == "all") && index(roles, " " $2 " ") { for (i = 3; i <= NF; i++) print $i }' packaging/files.txt
}

# place NAME: where a library's file goes, relative to LIBDIR.
place() { if [[ $1 == *.dll ]]; then echo "../bin/$1"; else echo "$1"; fi; }

# relative FROM TO: the way from one folder to another, once links are resolved.
relative() {
    local from to up=
    from=$(cd "$1" && pwd -P)/ to=$(cd "$2" && pwd -P)
    while [[ $to != "$from"* ]]; do from=${from%/*/}/ up+=../; done
    echo "$up${to#"$from"}"
}

# copy SOURCE DESTINATION: as a new file, since a running program may have the old one mapped.
copy() {
    mkdir -p "$(dirname "$2")"
    rm -f "$2"
    cp -RP "$1" "$2"
    [[ -L $2 ]] || chmod a+rX "$2"
}

# fill NAME: a template, with its @VARIABLES@ replaced. pkg-config needs the spaces in a path escaped.
fill() {
    local prefix=$PREFIX lib=$LIBDIR include=$INCLUDEDIR
    [[ $ACTION != relocatable ]] || prefix='${pcfiledir}/../..' lib='${prefix}/lib' include='${prefix}/include'
    sed -e "s|@PREFIX@|$prefix|; s|@LIBDIR@|$lib|; s|@INCLUDEDIR@|$include|; s|@VERSION@|$VERSION|" \
        -e "s|@LIB_TO_INCLUDE@|$(relative "$TO_LIB" "$TO_INCLUDE")|; s|@LIB_TO_SHARED@|$(place "$(named shared)")|" \
        -e "s|@IMPORT@|$(named import)|; s|@STATIC@|$(named static)|; s|@NEEDS@|$(named needs | xargs)|" \
        -e "s|@POINTER_SIZE@|$(echo __SIZEOF_POINTER__ | $CC -E -P -xc - | xargs)|" \
        -e '/^[a-z]*=/s/ /\\ /g' "packaging/${1##*/}.in"
}

headers() { (cd include && find . -type f); }

declare name folder
if [[ $ACTION == uninstall ]]; then
    for name in $(named spare); do [[ $(readlink "$TO_LIB/$name") != "$(named shared)" ]] || rm "$TO_LIB/$name"; done
    for name in $(named shared import static file template); do rm -f "$TO_LIB/$(place "$name")"; done
    for name in $(headers); do rm -f "$TO_INCLUDE/$name"; done
    for folder in "$TO_LIB/cmake/trireme" "$TO_INCLUDE"; do
        [[ ! -d $folder ]] || find "$folder" -type d -empty -delete
    done
else
    umask 022
    for name in $(headers); do copy "include/$name" "$TO_INCLUDE/$name"; done
    for name in $(named shared import static file); do copy "$LIB/$name" "$TO_LIB/$(place "$name")"; done
    for name in $(named spare); do [[ -e $TO_LIB/$name ]] || copy "$LIB/$name" "$TO_LIB/$name"; done
    for name in $(named template); do
        mkdir -p "$TO_LIB/${name%/*}"
        fill "$name" >"$TO_LIB/$name"
    done
fi
