// fonts FONT: the time that FTGL takes to load a font's first glyphs as polygons, and its peak memory.
#include <FTGL/ftgl.h>

#include <cstdlib>

#include "bench.h"

static void load(void *path) {
    FTPolygonFont font(static_cast<const char *>(path));
    if (!font.FaceSize(72)) std::abort();
    for (wchar_t letter = 0x21; letter < 0x500; letter++) font.Advance(&letter, 1);
}

int main(int, char **arguments) {
    const double seconds = best_seconds(nullptr, load, arguments[1]);
    printf("%.9g\t%.1f\n", seconds, peak_megabytes());
}
