#!/usr/bin/env bash
# Runs benches/suites/*/bench.sh, or only the suites named, and prints their rows as one table,
# and then a summary.
# A suite prints tab-separated rows: feature, input, our seconds, our peak MB, peer, its seconds.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -a suites=("$@")
((${#suites[@]})) || mapfile -t suites < <(ls benches/suites)

# For the suites: where to build, and the flags to compile and link a program against the library.
declare -x OUT=$PWD/target/bench
declare -x BENCH_FLAGS="-O2 -Wall -Wextra -Werror -I$PWD/include -I$PWD/benches"
declare -x BENCH_LINK="-L$PWD/target/lib -Wl,-rpath,$PWD/target/lib -ltrireme -lm -pthread"
mkdir -p "$OUT"
cc $BENCH_FLAGS benches/small_pages.c -o "$OUT/small_pages"

for suite in "${suites[@]}"; do
    "$OUT/small_pages" bash "benches/suites/$suite/bench.sh"
done | tee "$OUT/rows.tsv" | awk -F'\t' '
    function summary() {
        if (count > 1) printf "| **%s** | **geometric mean** | | | | | **%.2f** |\n", feature, exp(logs / count)
        count = logs = 0
    }
    BEGIN {
        print "| Feature | Input | trireme, ms | Peak MB | Peer | Peer, ms | Ratio |"
        print "|---|---|--:|--:|---|--:|--:|"
    }
    $1 != feature { summary(); feature = $1 }
    {
        printf "| %s | %s | %.4g | %.0f | %s | %.4g | %.2f |\n", $1, $2, $3 * 1e3, $4, $5, $6 * 1e3, $6 / $3
        logs += log($6 / $3); count++
        fflush()
    }
    END { summary() }'
echo
awk -f benches/summary.awk "$OUT/rows.tsv"
awk -f benches/chart.awk "$OUT/rows.tsv" >"$OUT/chart.svg"
