#!/usr/bin/env bash
# Runs c_tests/*/test.sh, or only the folders named, against target/lib, and counts the results.
set -uo pipefail
cd "$(dirname "$0")/.."

declare -a suites=("$@")
((${#suites[@]})) || suites=($(ls c_tests/*/test.sh | cut -d/ -f2))

mkdir -p target/c_tests
declare -x TALLY=$PWD/target/c_tests/tally.$$
: >"$TALLY"
for suite in "${suites[@]}"; do
    bash "c_tests/$suite/test.sh" || echo "FAILED $suite/test.sh stopped early" | tee -a "$TALLY"
done

declare -i passed failed skipped
passed=$(grep -c '^ok' "$TALLY")
failed=$(grep -c '^FAILED' "$TALLY")
skipped=$(grep -c '^skipped' "$TALLY")
rm "$TALLY"
echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
