#!/usr/bin/env bash
# World meshes against the crate delaunator, on one thread.
# MATCH keeps only those of its rows whose input contains that text.
set -euo pipefail

cc $BENCH_FLAGS benches/suites/world/runner.c $BENCH_LINK -o "$OUT/world"
TRIREME_THREADS=1 cargo run --quiet --release --locked --manifest-path benches/Cargo.toml --bin world -- \
    "$OUT/world" "$OUT/world.points"

cc $BENCH_FLAGS benches/suites/world/queries.c $BENCH_LINK -o "$OUT/world_queries"
TRIREME_THREADS=1 "$OUT/world_queries"
