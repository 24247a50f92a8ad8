#!/usr/bin/env bash
# archive.sh OUTPUT RUST_ARCHIVE SYMBOL_LIST...: makes the static library that is installed.
#
# The code becomes one object, in which only the listed symbols are global, so it cannot clash with
# another Rust library. The vendors' names move to a small member for each list, as jumps into that
# object: the linker takes a member only if no library listed earlier has supplied those names.
set -euo pipefail
declare -r OUTPUT=$1 RUST_ARCHIVE=$2 WORK=$1.members
declare -ra LISTS=("${@:3}")
rm -rf "$WORK" "$OUTPUT"
mkdir "$WORK"

cat "${LISTS[@]}" >"$WORK/exports"
"${LD:-ld}" -r --gc-sections --force-group-allocation $(sed 's/^/-u /' "$WORK/exports") "$RUST_ARCHIVE" -o "$WORK/core.o"
"${OBJCOPY:-objcopy}" -R .llvmbc -R .llvmcmd --keep-global-symbols "$WORK/exports" "$WORK/core.o"
"${NM:-nm}" "$WORK/core.o" | awk '$2 == "T" && $3 !~ /^trireme_/ { print $3, "__trireme_" $3 }' >"$WORK/renamed"
# Stripping also drops the names that only discarded code used, which would draw in parts of libc.
"${OBJCOPY:-objcopy}" --strip-unneeded --redefine-syms "$WORK/renamed" "$WORK/core.o"
# A static libgfortran calls these through weak references once any code has brought threads in.
"${LD:-ld}" -r $(printf -- '-u pthread_%s ' mutex_{init,destroy} cond_{init,destroy,wait,broadcast}) \
    "$WORK/core.o" -o "$WORK/trireme.o"
rm "$WORK/core.o"

declare list names
for list in "${LISTS[@]}"; do
    names=$(cut -d' ' -f1 "$WORK/renamed" | grep -Fxf "$list" | paste -sd,) || continue
    ${CC:-cc} -c "-DNAMES=$names" "$(dirname "$0")/jumps.S" -o "$WORK/$(basename "$list" .symbols)-names.o"
done
"${AR:-ar}" rcsD "$OUTPUT" "$WORK"/*.o
rm -r "$WORK"
