#!/usr/bin/env bash
# GLU's tessellator beside Mesa's (Debian: libglu1-mesa-dev, libftgl-dev, fonts-dejavu-core).
set -euo pipefail
declare -r OURS=$PWD/target/lib/libtrireme-glu.so FONT=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf

"${CXX:-c++}" $BENCH_FLAGS benches/suites/glu/measure.cpp -ldl -o "$OUT/glu"
"$OUT/glu" "$OURS"

# With no context, OpenGL's calls do nothing, so this times FreeType, FTGL and the tessellator.
"${CXX:-c++}" $BENCH_FLAGS benches/suites/glu/fonts.cpp $(pkg-config --cflags --libs ftgl) -o "$OUT/fonts"
printf 'GLU, whole program\tFTGL loads 1247 glyphs\t%s\tlibGLU\t%s\n' \
    "$(LD_PRELOAD=$OURS "$OUT/fonts" "$FONT")" "$("$OUT/fonts" "$FONT" | cut -f1)"
