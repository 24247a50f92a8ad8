#!/usr/bin/env bash
# elf.sh BUILT LIB: makes the libraries that are installed on ELF, in the folder LIB, from those that
# Cargo left in BUILT. CC is the target's C compiler.
set -euo pipefail
declare -r BUILT=$1 LIB=$2 PACKAGING=$(dirname "$0")
declare -r SONAME=$(awk '$1 == "elf" && $2 == "shared" { print $3 }' "$PACKAGING/files.txt")
mkdir -p "$LIB"

install "$BUILT/libtrireme.so" "$LIB/$SONAME"
ln -sf "$SONAME" "$LIB/libtrireme.so"
ln -sf "$SONAME" "$LIB/libpf.so"
bash "$PACKAGING/archive.sh" "$LIB/libtrireme.a" "$BUILT/libtrireme.a" "$PACKAGING"/../abi/*.symbols

# GLU's names are a library of their own, which takes from Cargo's archive only the code that they reach.
declare -r GLU_NAMES=$PACKAGING/../abi/glu/glu.symbols GLU_SONAME=${SONAME/trireme/trireme-glu}
echo "{ global: $(sed 's/$/;/' "$GLU_NAMES") local: *; };" >"$LIB/glu.map"
${CC:-cc} -shared "-DNAMES=$(paste -sd, "$GLU_NAMES")" "$PACKAGING/jumps.S" "$BUILT/libtrireme.a" -lpthread -ldl -lm \
    "-Wl,-soname,$GLU_SONAME,--version-script,$LIB/glu.map,--gc-sections,--strip-debug,-z,nodelete,-z,relro,-z,now" -o "$LIB/$GLU_SONAME"
rm "$LIB/glu.map"
ln -sf "$GLU_SONAME" "$LIB/libtrireme-glu.so"

# -ltrireme-ncarg is a linker script, since an assignment wins even over a definition that is linked
# already. Its anchor refers to what must be drawn out of archives: our code, NCAR's SET, which we
# name only weakly, and NCAR's BLOCK DATA. (mold cannot parse EXTERN.)
echo 'extern char __trireme_tdotri_, set_, tdblda_; __attribute__((used)) static void *anchor[] = {&__trireme_tdotri_, &set_, &tdblda_};' |
    ${CC:-cc} -xc -c -fPIC - -o "$LIB/libtrireme-ncarg-anchor.o"
{
    echo 'INPUT(libtrireme-ncarg-anchor.o libtrireme.a -lpthread -ldl -lm)'
    awk '/^(c_)?td/ && !/^tdcom/ { print $1 " = __trireme_" $1 ";" }' "$PACKAGING/../abi/tdpack.symbols"
} >"$LIB/libtrireme-ncarg.so"
ln -sf libtrireme-ncarg.so "$LIB/libtrireme-ncarg.a"
