#!/usr/bin/env bash
# Triangulation against the crates earcut, i_triangle, lyon_tessellation and spade.
# The public polygons are timed too if TRIREME_POLYGONS names their folder.
# MATCH keeps only the rows whose feature and input contain that text. SEED gives other generated inputs.
set -euo pipefail

cc $BENCH_FLAGS -pthread benches/suites/triangulation/runner.c $BENCH_LINK -o "$OUT/triangulation"
cargo run --quiet --release --locked --manifest-path benches/Cargo.toml --bin triangulation -- \
    "$OUT/triangulation" "$OUT/triangulation.input"
