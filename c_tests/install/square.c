/* The least that a program can ask for, to see how much of the archive that takes. */
#include <trireme.h>

int main(void) {
    static const double square[] = {0, 0, 1, 0, 1, 1, 0, 1};
    static const uint32_t four = 4;
    trireme_polygons input = {square, 4, TRIREME_POINTS_DOUBLE2, 0, NULL, &four, NULL, 1};
    trireme_triangulation *result = trireme_triangulation_create();
    return trireme_triangulate(&input, NULL, result) || trireme_triangulation_triangle_count(result) != 2;
}
