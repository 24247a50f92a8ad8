/* picture SHAPE SIZE [CHANGE...]: orders a scene with IORD +1, and paints it in that order.
   Prints the triangles in and out, the pixels that differ from an f64 z-buffer of the input, the
   pixels judged, and the triangles whose pieces have the wrong area. */
#include <float.h>

#include "scenes.h"

#define SIDE 500

typedef struct {
    double depth;
    /* How far along the ray rounding can move the surface. */
    double play;
    int parent;
} Hit;

static Hit nearest[SIDE][SIDE], painted[SIDE][SIDE];
/* Pixels within rounding of an edge. */
static char doubtful[SIDE][SIDE];
static Point eye, right, up, sight;
static double pixel;
/* How far each surface may be off besides: 0 unless the list is too short for the exact cuts. */
static double tolerance;

static Point minus(Point a, Point b) { return plus(a, times(b, -1)); }
static double dot(Point a, Point b) { return a.u * b.u + a.v * b.v + a.w * b.w; }
static double length(Point a) { return sqrt(dot(a, a)); }
static Point unit(Point a) { return times(a, 1 / length(a)); }
static Point cross(Point a, Point b) { return point(a.v * b.w - a.w * b.v, a.w * b.u - a.u * b.w, a.u * b.v - a.v * b.u); }
static double magnitude(Point a) { return fmax(fmax(fabs(a.u), fabs(a.v)), fabs(a.w)); }

/* Twice the vector area, from the corner of least magnitude, since another may be a missing value. */
static Point area_of(const float *record, Point *anchor) {
    int at = 0;
    for (int k = 1; k < 3; k++)
        if (magnitude(corner_of(record, k)) < magnitude(corner_of(record, at))) at = k;
    *anchor = corner_of(record, at);
    return cross(minus(corner_of(record, (at + 1) % 3), *anchor), minus(corner_of(record, (at + 2) % 3), *anchor));
}

/* Calls a corner that is far beyond the scene a missing value, which earns no allowance. */
static double allowance(const float *record) {
    double most = 0;
    for (int k = 0; k < 3; k++)
        if (magnitude(corner_of(record, k)) < 100 * magnitude(eye)) most = fmax(most, magnitude(corner_of(record, k)));
    return fmax(4 * FLT_EPSILON * most, 2 * tolerance);
}

static void draw(const float *record, Hit (*picture)[SIDE]) {
    Point anchor, normal = area_of(record, &anchor), edges[3];
    double height = dot(normal, minus(anchor, eye)), delta = allowance(record);
    double low[] = {SIDE, SIDE}, high[] = {0, 0};
    int ahead = 0;
    if (height == 0) return;
    normal = unit(normal);
    for (int k = 0; k < 3; k++) {
        Point from = minus(corner_of(record, k), eye), to = minus(corner_of(record, (k + 1) % 3), eye);
        edges[k] = times(unit(cross(from, to)), height > 0 ? 1 : -1);
        ahead += dot(from, sight) > 0;
        for (int axis = 0; axis < 2; axis++) {
            double at = dot(from, axis ? up : right) / dot(from, sight) / pixel + SIDE / 2;
            low[axis] = fmin(low[axis], fmax(at - 2, 0)), high[axis] = fmax(high[axis], fmin(at + 2, SIDE));
        }
    }
    if (ahead == 0) return;
    if (ahead < 3) low[0] = low[1] = 0, high[0] = high[1] = SIDE;
    for (int y = (int)low[1]; y < high[1]; y++)
        for (int x = (int)low[0]; x < high[0]; x++) {
            Point ray = plus(sight, plus(times(right, (x - SIDE / 2 + .31) * pixel), times(up, (y - SIDE / 2 + .47) * pixel)));
            double depth = dot(normal, minus(anchor, eye)) / dot(normal, ray);
            double inside = depth * fmin(fmin(dot(edges[0], ray), dot(edges[1], ray)), dot(edges[2], ray));
            if (!(depth > 0) || inside < -delta / 2) continue;
            if (inside < delta / 2) doubtful[y][x] = 1;
            else if (picture == painted || picture[y][x].depth == 0 || depth < picture[y][x].depth)
                picture[y][x] = (Hit){depth, delta / 2 / fabs(dot(normal, ray)), (int)record[9]};
        }
}

int main(int argc, char **argv) {
    start_library();
    Scene scene = make_scene(argc - 1, argv + 1);
    int given = scene.count, wrong = 0, judged = 0, badly_tiled = 0;
    int *order = malloc((size_t)scene.capacity * sizeof *order);
    float *workspace = malloc(2 * (size_t)scene.capacity * sizeof *workspace);
    struct { double area, play; } *parents = malloc((size_t)given * sizeof *parents);
    Point anchor;
    eye = point((float)scene.eye.u, (float)scene.eye.v, (float)scene.eye.w);
    sight = unit(minus(scene.target, eye)), right = unit(cross(sight, point(0, 0, 1))), up = cross(right, sight);
    pixel = 2 * tan(scene.field_of_view * TAU / 720) / SIDE;
    if (strncmp(argv[argc - 1], "capacity=", 9) == 0) tolerance = 0.0002 * SIDE * pixel * length(minus(scene.target, eye));

    for (int k = 0; k < given; k++) {
        const float *record = scene.records[k];
        double perimeter = 0;
        draw(record, nearest);
        for (int c = 0; c < 3; c++) perimeter += length(minus(corner_of(record, c), corner_of(record, (c + 1) % 3)));
        parents[k].area = length(area_of(record, &anchor));
        parents[k].play = 4 * allowance(record) * perimeter + 1e-6 * parents[k].area;
    }
    c_tdotri(*scene.records, scene.capacity, &scene.count, workspace, order, 1);
    for (int k = 0; k < scene.count; k++) {
        const float *record = scene.records[order[k] - 1];
        draw(record, painted);
        parents[(int)record[9]].area -= length(area_of(record, &anchor));
    }

    for (int k = 0; k < given; k++) badly_tiled += fabs(parents[k].area) > parents[k].play;
    for (int k = 0; k < SIDE * SIDE; k++) {
        Hit want = nearest[k / SIDE][k % SIDE], got = painted[k / SIDE][k % SIDE];
        if (doubtful[k / SIDE][k % SIDE] || (want.depth == 0 && got.depth == 0)) continue;
        judged++;
        wrong += !want.depth != !got.depth || (want.parent != got.parent && fabs(want.depth - got.depth) > want.play + got.play);
    }
    printf("%d %d %d %d %d\n", given, scene.count, wrong, judged, badly_tiled);
    free(order), free(workspace), free(parents), free(scene.records);
    return 0;
}
