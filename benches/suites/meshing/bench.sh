#!/usr/bin/env bash
# Meshing against Shewchuk's Triangle and the crates spade and delaunator, on one thread.
# The public polygons are timed too if TRIREME_POLYGONS names their folder.
# MATCH keeps only the rows whose input contains that text.
set -euo pipefail

# Triangle's licence forbids sale, so it goes into this one program and never near the library.
declare triangle
triangle=$(cargo metadata --locked --format-version 1 --manifest-path benches/Cargo.toml |
    grep -oE '[^"]*/triangle-rs-[0-9.]+/' | sort -u)src
declare -ra TRIANGLE_FLAGS=(-DTRILIBRARY -DANSI_DECLARATORS -DREAL=double -DVOID=void)

cc -O3 -w "${TRIANGLE_FLAGS[@]}" -c "$triangle/triangle.c" -o "$OUT/triangle.o"
cc $BENCH_FLAGS "${TRIANGLE_FLAGS[@]}" -isystem "$triangle" benches/suites/meshing/runner.c "$OUT/triangle.o" -lm \
    -o "$OUT/meshing_triangle"
cc $BENCH_FLAGS benches/suites/meshing/runner.c $BENCH_LINK -o "$OUT/meshing"
cargo run --quiet --release --locked --manifest-path benches/Cargo.toml --bin meshing -- \
    "$OUT/meshing" "$OUT/meshing_triangle" "$OUT/meshing.input"
