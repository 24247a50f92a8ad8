/* Meshes a surveyed valley to 28 degrees, and draws it from above and from the side.
 *
 *     terrain [OUT.svg]
 *
 * The region is a plot with a lake as its hole. A ridge and a stream are breaklines.
 */
#include <trireme.h>

#include "picture.h"

enum { CORNERS = 4, SHORE = 48, RIDGE = 40, STREAM = 60, SPOTS = 420 };
enum { FIRST_RIDGE = CORNERS + SHORE, FIRST_STREAM = FIRST_RIDGE + RIDGE, FIRST_SPOT = FIRST_STREAM + STREAM };
enum { WATER = 0x4a90d9, MEADOW = 0x8fbf6a, HILL = 0xb9b06e, ROCK = 0xd8cfc0 };
static const double PI = 3.14159265358979323846, WIDTH = 1000, DEPTH = 800, LAKE[2] = {720, 270};

static double ridge_y(double x) { return 610 + 50 * sin(x / 130); }
static double stream_y(double x) { return 270 + 45 * sin((LAKE[0] - x) / 55) * fmin(1, fmax(0, (540 - x) / 90)); }
static double shore_radius(double angle) { return 135 + 22 * sin(3 * angle) + 12 * cos(5 * angle); }

/* How far a place is from the shore, outwards. */
static double from_shore(double x, double y) {
    return hypot(x - LAKE[0], y - LAKE[1]) - shore_radius(atan2(y - LAKE[1], x - LAKE[0]));
}

/* The ground: a sharp crest along the ridge, and a notch along the stream that falls to the lake. */
static void survey(double *point, double x, double y) {
    double crest = (170 + 35 * sin(x / 90)) * exp(-fabs(y - ridge_y(x)) / 110);
    double banks = 55 * (1 - exp(-fabs(y - stream_y(x)) / 70));
    point[0] = x, point[1] = y;
    point[2] = (crest + banks + 12) * (1 - exp(-fmax(0, from_shore(x, y)) / 110));
}

static double random_share(void) {
    static uint32_t state = 7;
    state = state * 1664525 + 1013904223;
    return state / 4294967296.0;
}

static void survey_all(double (*points)[3]) {
    for (int k = 0; k < CORNERS; k++) survey(points[k], k == 1 || k == 2 ? WIDTH : 0, k >= 2 ? DEPTH : 0);
    for (int k = 0; k < SHORE; k++) {
        double angle = 2 * PI * k / SHORE, radius = shore_radius(angle);
        survey(points[CORNERS + k], LAKE[0] + radius * cos(angle), LAKE[1] + radius * sin(angle));
    }
    /* Both lines start outside the plot, and the stream ends in the lake. Those parts are dropped. */
    for (int k = 0; k < RIDGE; k++) survey(points[FIRST_RIDGE + k], 27 * k - 20, ridge_y(27 * k - 20));
    for (int k = 0; k < STREAM; k++) survey(points[FIRST_STREAM + k], 11 * k - 5, stream_y(11 * k - 5));
    for (int k = 0; k < SPOTS; k++) {
        double x = WIDTH * random_share(), y = DEPTH * random_share();
        /* The first few are along the plot's edges, to give those their heights. */
        if (k < 80) x = k % 4 < 2 ? WIDTH * (k / 4 + 1) / 21 : k % 2 * WIDTH;
        if (k < 80) y = k % 4 < 2 ? k % 2 * DEPTH : DEPTH * (k / 4 + 1) / 21;
        survey(points[FIRST_SPOT + k], x, y);
    }
}

static double angle_at(const double *a, const double *b, const double *c) {
    double u[] = {b[0] - a[0], b[1] - a[1]}, v[] = {c[0] - a[0], c[1] - a[1]};
    return atan2(u[0] * v[1] - u[1] * v[0], u[0] * v[0] + u[1] * v[1]) * 180 / PI;
}

static void plan_point(FILE *svg, const char *before, const double *point) {
    fprintf(svg, "%s%.1f,%.1f", before, 25 + 0.62 * point[0], 528 - 0.62 * point[1]);
}

int main(int argc, char **argv) {
    static double given[FIRST_SPOT + SPOTS][3];
    const size_t given_count = FIRST_SPOT + SPOTS;
    uint32_t line_indices[RIDGE + STREAM];
    survey_all(given);
    for (uint32_t k = 0; k < RIDGE + STREAM; k++) line_indices[k] = FIRST_RIDGE + k;

    const uint32_t vertices_per_loop[] = {CORNERS, SHORE}, loops = 2, vertices_per_line[] = {RIDGE, STREAM};
    const trireme_polygons input = {.points = given, .point_count = given_count, .format = TRIREME_POINTS_DOUBLE3,
                                    .vertices_per_loop = vertices_per_loop, .loops_per_polygon = &loops,
                                    .polygon_count = 1};
    const trireme_mesh_options options = {.size = sizeof options, .line_indices = line_indices,
                                          .vertices_per_line = vertices_per_line, .line_count = 2,
                                          .min_angle = 28, .max_area = 700};
    trireme_triangulation *result = trireme_triangulation_create();
    if (trireme_mesh(&input, &options, result)) return fprintf(stderr, "%s\n", trireme_last_error()), 1;

    const size_t count = trireme_triangulation_triangle_count(result);
    const uint32_t *corners = trireme_triangulation_triangles(result);
    const uint32_t *sources = trireme_triangulation_source_edges(result);
    const double **at = picture_allocate(3 * count, sizeof *at), *added = trireme_triangulation_new_points(result);
    for (size_t k = 0; k < 3 * count; k++)
        at[k] = corners[k] < given_count ? given[corners[k]] : added + 3 * (corners[k] - given_count);

    /* The plan, and the same triangles as a scene in space, with the lake as one more polygon. */
    FILE *svg = picture_open(argc > 1 ? argv[1] : "terrain.svg", 1400, 560, "A valley, meshed to 28 degrees");
    Scene scene = {0};
    double smallest = 60;
    for (size_t t = 0; t < count; t++) {
        const double **p = at + 3 * t, height = (p[0][2] + p[1][2] + p[2][2]) / 3;
        const unsigned colour = height > 165 ? ROCK : height > 100 ? HILL : MEADOW;
        scene_polygon(&scene, colour);
        for (int k = 0; k < 3; k++) {
            smallest = fmin(smallest, angle_at(p[k], p[(k + 1) % 3], p[(k + 2) % 3]));
            plan_point(svg, k ? " " : "<polygon points='", p[k]);
            scene_corner(&scene, scene_point(&scene, p[k][0], p[k][1], p[k][2]));
        }
        fprintf(svg, "' fill='#%06x' stroke='#26364d' stroke-width='0.5'/>\n", colour);
    }
    scene_polygon(&scene, WATER);
    for (int k = CORNERS; k < FIRST_RIDGE; k++) scene_corner(&scene, scene_point(&scene, given[k][0], given[k][1], 0));

    /* Input edges are numbered through the loops and then the lines, here just as their points are. */
    for (size_t edge = 0; edge < 3 * count; edge++) {
        if (sources[edge] == TRIREME_NO_EDGE || sources[edge] < CORNERS) continue;
        const int is_ridge = sources[edge] >= FIRST_RIDGE && sources[edge] < FIRST_STREAM;
        plan_point(svg, "<path d='M", at[edge]);
        plan_point(svg, "L", at[edge % 3 == 2 ? edge - 2 : edge + 1]);
        fprintf(svg, "' stroke='#%06x' stroke-width='2.5' stroke-linecap='round'/>\n", is_ridge ? 0xc8402e : 0x2f7fe0);
    }
    const PictureView view = {.from = {0.45, -1, 0.7}, .x = 650, .width = 750, .height = 560, .edges = 0.22};
    picture_draw(svg, &scene, NULL, &view);
    picture_close(svg);

    printf("%zu triangles, smallest angle %.2f degrees\n", count, smallest);
    scene_free(&scene);
    free(at);
    trireme_triangulation_destroy(result);
    return 0;
}
