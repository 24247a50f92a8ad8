#!/usr/bin/env bash
# archive.sh OUTPUT RUST_ARCHIVE SYMBOL_LIST...: makes the static library that is installed on ELF.
#
# The code becomes one object, which cannot clash with another Rust library: its only global symbols
# are the listed functions, renamed to __trireme_NAME, and the COMMON blocks, made weak so that they
# yield to NCAR's. The real names are jumps into that object, from a small member for each vendor and
# one for our own calls. The linker takes a member only if no earlier library has supplied its names.
set -euo pipefail
declare -r OUTPUT=$1 RUST_ARCHIVE=$2 WORK=$1.members
declare -ra LISTS=("${@:3}")
rm -rf "$WORK" "$OUTPUT"
mkdir "$WORK"

# binutil NAME ARGUMENT...: runs the target's ld, objcopy or ar.
binutil() { "$(${CC:-cc} "-print-prog-name=$1")" "${@:2}"; }

# jumps MEMBER: a member with the names on standard input, if there are any.
jumps() {
    local -r names=$(paste -sd, -)
    [[ -z $names ]] || ${CC:-cc} -c "-DNAMES=$names" "$(dirname "$0")/jumps.S" -o "$WORK/$1-names.o"
}

cat "${LISTS[@]}" >"$WORK/exports"
awk '!/^tdcom/ { print $1, "__trireme_" $1 }' "$WORK/exports" >"$WORK/renamed"
binutil ld -r --gc-sections --force-group-allocation $(sed 's/^/-u /' "$WORK/exports") "$RUST_ARCHIVE" -o "$WORK/core.o"
binutil objcopy -R .llvmbc -R .llvmcmd --keep-global-symbols "$WORK/exports" "$WORK/core.o"
# Stripping also drops the names that only discarded code used, which would draw in parts of libc.
binutil objcopy --strip-unneeded --redefine-syms "$WORK/renamed" --wildcard --weaken-symbol 'tdcom?_' "$WORK/core.o"
# A static libgfortran calls these through weak references once any code has brought threads in.
binutil ld -r $(printf -- '-u pthread_%s ' mutex_{init,destroy} cond_{init,destroy,wait,broadcast}) \
    "$WORK/core.o" -o "$WORK/trireme.o"
rm "$WORK/core.o"

awk '/^trireme_/' "$WORK/exports" | jumps own
declare list
for list in "${LISTS[@]}"; do
    awk '!/^(trireme_|tdcom)/' "$list" | jumps "$(basename "$list" .symbols)"
done
binutil ar rcsD "$OUTPUT" "$WORK"/*.o
rm -r "$WORK"
