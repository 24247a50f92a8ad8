#!/usr/bin/env bash
# TDPACK's generators and cuts beside NCAR's own (Debian: libncarg-dev, libncarg0, gfortran).
set -euo pipefail
export TRIREME_THREADS=1
declare -r SOURCE=benches/suites/tdpack/routines.c OURS=$OUT/tdpack-ours THEIRS=$OUT/tdpack-ncar

"${CC:-cc}" $BENCH_FLAGS "$SOURCE" $BENCH_LINK -o "$OURS"
"${CC:-cc}" $BENCH_FLAGS "$SOURCE" -lNGmisc -lNGllu -lNGlluC -lNGgks -lNGc -lNGmath -lgfortran -lm -o "$THEIRS"

for number in $(seq "$("$OURS")"); do
    ours=$("$OURS" "$number")
    theirs=$("$THEIRS" "$number" | cut -f3)
    printf '%s\tNCAR TDPACK\t%s\n' "$ours" "$theirs"
done
