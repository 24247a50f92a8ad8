#!/usr/bin/env bash
# glu_calls.sh [LIBFUZZER OPTION...]: fuzzes libtrireme-glu.so through its C interface, beside libGLU.
# Debian: clang, libclang-rt-dev, libglu1-mesa-dev.
set -euo pipefail
cd "$(dirname "$0")/.."
declare -r HOST=$(rustc --print host-tuple) OUT=fuzz/target/glu CORPUS=fuzz/corpus/glu_calls

# Naming the target keeps the coverage counters out of the build script.
RUSTFLAGS="-Cpasses=sancov-module $(printf -- '-Cllvm-args=-sanitizer-coverage-%s ' level=4 inline-8bit-counters pc-table)" \
    cargo build --locked --target "$HOST" --target-dir "$OUT"
bash packaging/elf.sh "$OUT/$HOST/debug" "$OUT/lib"
clang++ -std=c++17 -O1 -Wall -Wextra -Werror -fsanitize=fuzzer -rdynamic fuzz/glu_calls.cpp -o "$OUT/glu_calls"
mkdir -p "$CORPUS" fuzz/artifacts
TRIREME_GLU=$OUT/lib/libtrireme-glu.so "$OUT/glu_calls" -artifact_prefix=fuzz/artifacts/ -timeout=10 "$@" "$CORPUS"
