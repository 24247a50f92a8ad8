/* same_picture A.png B.png: succeeds if A has something drawn on it, and B differs from it in under
   0.5% of pixels. */
#include <stdint.h>
#include <stdio.h>

/* From libcairo, which NCAR Graphics needs anyway; its headers would be one more package. */
void *cairo_image_surface_create_from_png(const char *path);
unsigned char *cairo_image_surface_get_data(void *surface);
int cairo_image_surface_get_width(void *surface), cairo_image_surface_get_height(void *surface);

int main(int argc, char **argv) {
    const uint32_t *pixels[2];
    long count[2], drawn = 0, different = 0;
    if (argc != 3) return 2;
    for (int n = 0; n < 2; n++) {
        void *image = cairo_image_surface_create_from_png(argv[n + 1]);
        pixels[n] = (const uint32_t *)cairo_image_surface_get_data(image);
        count[n] = (long)cairo_image_surface_get_width(image) * cairo_image_surface_get_height(image);
    }
    if (count[0] == 0 || count[0] != count[1]) return fprintf(stderr, "%s cannot be compared\n", argv[2]), 1;
    for (long n = 0; n < count[0]; n++) {
        drawn += pixels[0][n] != pixels[0][0];
        different += pixels[0][n] != pixels[1][n];
    }
    printf("%s: %.3f%% of pixels differ\n", argv[2], 100.0 * different / count[0]);
    return !(drawn > count[0] / 100 && different < count[0] / 200);
}
