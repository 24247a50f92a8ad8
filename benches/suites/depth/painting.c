/* painting faces|parallel|wireframe|lines SHAPE SIZE [CHANGE...]: prints the seconds and peak megabytes of
   trireme_paint_order on a scene as an indexed mesh of doubles, and the polygons in and the pieces out.
   "wireframe" adds an edge of each triangle as a line. "lines" makes all but twelve triangles lines. */
#include <trireme.h>

#include "../../../c_tests/depth/scenes.h"
#include "series.h"

static Scene scene;
static Point eye;
static trireme_polygons input = {.format = TRIREME_POINTS_DOUBLE3};
static trireme_triangulation *result;
static int is_parallel;

/* The vertex at each corner. Equal corners share one, and vertices are numbered by first use. */
static uint32_t *weld(void) {
    size_t corners = 3 * (size_t)scene.count, slots = 2 * corners + 1;
    uint32_t *table = calloc(slots, sizeof *table), *vertices = malloc(corners * sizeof *vertices);
    Point *points = malloc(corners * sizeof *points);
    for (size_t corner = 0; corner < corners; corner++) {
        Point p = corner_of(scene.records[corner / 3], corner % 3);
        size_t slot = (size_t)(fabs(p.u + 3.14159 * p.v + 7.38906 * p.w) * 1e15) % slots;
        while (table[slot] && memcmp(&points[table[slot] - 1], &p, sizeof p) != 0) slot = (slot + 1) % slots;
        if (!table[slot]) points[input.point_count++] = p, table[slot] = (uint32_t)input.point_count;
        vertices[corner] = table[slot] - 1;
    }
    free(table);
    input.points = points;
    return vertices;
}

/* Makes the input the first `faces` triangles, and an edge of each from `first_line` on. */
static void add_lines(size_t faces, size_t first_line) {
    size_t count = (size_t)scene.count;
    uint32_t *indices = malloc(5 * count * sizeof *indices), *next = indices + 3 * faces;
    uint32_t *sizes = malloc(2 * count * sizeof *sizes);
    memcpy(indices, input.indices, 3 * faces * sizeof *indices);
    input.polygon_count = faces + count - first_line;
    for (size_t k = 0; k < input.polygon_count; k++) sizes[k] = k < faces ? 3 : 2;
    for (size_t k = first_line; k < count; k++, next += 2) memcpy(next, input.indices + 3 * k + k % 2, 2 * sizeof *next);
    input.indices = indices, input.vertices_per_loop = sizes;
}

/* The same views as in measure.c. */
static void choose_view(int view) { seed = (uint64_t)view + 1, eye = nearby_eye(&scene); }

static void paint(void) {
    const Point forward = plus(scene.target, times(eye, -1));
    if (trireme_paint_order(&input, NULL, is_parallel ? NULL : &eye.u, &forward.u, result) != TRIREME_OK)
        puts(trireme_last_error()), exit(1);
}

int main(int argc, char **argv) {
    scene = make_scene(argc - 2, argv + 2);
    input.indices = weld(), input.polygon_count = (size_t)scene.count;
    is_parallel = strcmp(argv[1], "parallel") == 0;
    if (strcmp(argv[1], "wireframe") == 0) add_lines((size_t)scene.count, 0);
    if (strcmp(argv[1], "lines") == 0) add_lines(12, 12);
    free(scene.records);
    result = trireme_triangulation_create();
    double seconds = series_seconds(scene.count, choose_view, paint);
    printf("%.9g %.1f %zu %zu\n", seconds, peak_megabytes(), input.polygon_count, trireme_triangulation_triangle_count(result));
    return 0;
}
