/* demo OUTPUT.svg: a trireme, cut out of plates with concave, holed faces that pass through each
   other. One call of trireme_paint_order, in scene.h, makes the triangles and orders them. */
#include "picture.h"

enum { HULL = 0xb5602f, TIMBER = 0xf0c88a, SAIL = 0xfff6e4, GOLD = 0xffc83d, RED = 0xe8483a };
enum { DEEP = 0x2f74c9, WAVE = 0x2ea6d6, FOAM = 0x62d6dc };

typedef struct { double u, v, w; } Vector;
static const Vector U = {1, 0, 0}, V = {0, 1, 0}, W = {0, 0, 1};

/* The outline being drawn: a counterclockwise loop, then a clockwise one for each hole. */
enum { MOST = 2000 };
static double outline[MOST][2];
static uint32_t loop_sizes[MOST], point_count, loop_count;
static Scene scene;

static void line_to(double x, double y) {
    outline[point_count][0] = x, outline[point_count++][1] = y;
    loop_sizes[loop_count - 1]++;
}

static void move_to(double x, double y) {
    loop_sizes[loop_count++] = 0;
    line_to(x, y);
}

/* A parabola to (x, y), drawn toward (cx, cy). */
static void curve_to(double cx, double cy, double x, double y) {
    double x0 = outline[point_count - 1][0], y0 = outline[point_count - 1][1];
    for (int step = 1; step <= 5; step++) {
        double t = step / 5.0, s = 1 - t;
        line_to(s * s * x0 + 2 * s * t * cx + t * t * x, s * s * y0 + 2 * s * t * cy + t * t * y);
    }
}

/* A star, or with equal radii a circle. It is a hole unless it is the first loop. */
static void star(double x, double y, double outer, double inner, int corners) {
    double turn = (loop_count ? -2 : 2) * acos(-1) / corners;
    move_to(x, y + outer);
    for (int n = 1; n < corners; n++) {
        double radius = n % 2 ? inner : outer;
        line_to(x - radius * sin(n * turn), y + radius * cos(n * turn));
    }
}

/* Makes a solid of the outline, laid out from `at` along `x` and `y`, and starts a new outline. */
static void extrude(Vector at, Vector x, Vector y, double thickness, unsigned colour) {
    Vector z = {x.v * y.w - x.w * y.v, x.w * y.u - x.u * y.w, x.u * y.v - x.v * y.u};
    const uint32_t front = scene.point_count, back = front + point_count;
    /* The front, the back, and a quad for each edge. */
    for (double c = thickness / 2; c > -thickness; c -= thickness) {
        scene_polygon(&scene, colour);
        for (uint32_t loop = 0, n = 0; loop < loop_count; loop++) {
            if (loop > 0) scene_loop(&scene);
            for (uint32_t end = n + loop_sizes[loop]; n < end; n++) {
                double a = outline[n][0], b = outline[n][1];
                scene_corner(&scene, scene_point(&scene, at.u + a * x.u + b * y.u + c * z.u, at.v + a * x.v + b * y.v + c * z.v,
                                                 at.w + a * x.w + b * y.w + c * z.w));
            }
        }
    }
    for (uint32_t loop = 0, first = 0; loop < loop_count; first += loop_sizes[loop++])
        for (uint32_t n = first; n < first + loop_sizes[loop]; n++) {
            uint32_t next = first + (n + 1 - first) % loop_sizes[loop];
            scene_polygon(&scene, colour);
            scene_corner(&scene, front + next), scene_corner(&scene, front + n);
            scene_corner(&scene, back + n), scene_corner(&scene, back + next);
        }
    point_count = loop_count = 0;
}

static void hull(void) {
    move_to(-4, -1);
    line_to(6, -1), line_to(7.9, -0.3), line_to(7.9, 0.15); /* the ram */
    curve_to(6.1, 0.1, 6.3, 1.4), curve_to(7, 2.5, 6.8, 3.5), line_to(6.3, 3.4);
    curve_to(6.2, 1.9, 4.6, 1.8), line_to(-4.4, 1.8);
    curve_to(-6.6, 1.9, -6.5, 3.6), curve_to(-6.4, 4.7, -5.2, 4.6), /* the stern curls forward */
    curve_to(-6, 5.5, -6.9, 4.7), curve_to(-7.8, 3.6, -7.1, 1.8), curve_to(-6.3, -0.7, -4.6, -1);
    for (int bank = 0; bank < 3; bank++)
        for (int port = 0; port < 9; port++) star(port - 4.3 + 0.33 * bank, 1.35 - 0.38 * bank, 0.13, 0.13, 8);
    star(5.5, 1.05, 0.3, 0.3, 12);
    extrude((Vector){0, 0, 0}, U, W, 1.3, HULL);

    star(0, 0, 0.42, 0.42, 12), star(0, 0, 0.19, 0.19, 10);
    extrude((Vector){5.5, 0, 1.05}, U, W, 1.42, SAIL); /* the eye */
    for (int shield = 0; shield < 18; shield++) {
        star(0, 0, 0.38, 0.38, 12), star(0, 0, 0.12, 0.12, 6);
        extrude((Vector){shield / 2 - 4, shield % 2 ? 0.66 : -0.66, 1.98}, U, W, 0.14, shield / 2 % 2 ? RED : GOLD);
    }
}

static void oars(void) {
    for (int oar = 0; oar < 9; oar++) {
        move_to(0, -0.05);
        line_to(2.2, -0.05), line_to(2.5, -0.17), line_to(4, -0.22);
        line_to(4, 0.22), line_to(2.5, 0.17), line_to(2.2, 0.05), line_to(0, 0.05);
        extrude((Vector){oar - 4.25, -0.55, 1.42}, (Vector){-0.36, -0.66, -0.66}, (Vector){0.878, -0.479, 0}, 0.09, TIMBER);
    }
}

/* A mast `height` tall at `u`, and a sail that leans through it. */
static void rig(double u, double height) {
    const Vector across = {0.8, 0.6, 0}, up = {-0.084, 0.112, 0.99};
    double half = 0.43 * height, drop = 0.58 * height;
    Vector head = {u - 0.05, 0.08, 0.92 * height + 1};
    star(0, 0, 0.016 * height, 0.016 * height, 8);
    extrude((Vector){u, 0, 1 + height / 2}, U, V, 1.04 * height, TIMBER);

    move_to(half, 0);
    line_to(-half, 0), curve_to(-0.8 * half, -drop / 2, -half, -drop);
    for (int bay = 0; bay < 4; bay++)
        curve_to((bay - 1.5) * half / 2, -0.86 * drop, (bay - 1) * half / 2, -drop);
    curve_to(0.8 * half, -drop / 2, half, -0.02);
    star(0, -0.44 * drop, 0.34 * drop, 0.17 * drop, 24);
    extrude(head, across, up, 0.08, SAIL);

    star(0, -0.44 * drop, 0.22 * drop, 0.22 * drop, 24), star(0, -0.44 * drop, 0.1 * drop, 0.1 * drop, 12);
    extrude(head, across, up, 0.3, RED);
    star(0, 0, 0.1, 0.1, 6);
    extrude(head, (Vector){-0.6, 0.8, 0}, W, 2.25 * half, HULL);
}

static void waves(double v, double w, double shift, unsigned colour) {
    move_to(shift - 9, -1);
    line_to(shift + 9, -1), line_to(shift + 9, 0);
    for (double x = shift + 9; x > shift - 8; x -= 2) {
        curve_to(x - 0.9, -0.05, x - 0.75, 0.35), curve_to(x - 0.65, 0.55, x - 0.35, 0.45);
        curve_to(x - 0.7, 1, x - 1.15, 0.55), curve_to(x - 1.5, 0.05, x - 2, 0);
    }
    extrude((Vector){0, v, w}, U, W, 0.3, colour);
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: demo OUTPUT.svg\n", stderr), 2;
    hull(), oars(), rig(-0.9, 8), rig(4.3, 4.6);
    waves(1.9, -0.3, -0.5, DEEP), waves(-0.62, -0.8, -0.2, DEEP);
    waves(-2, -1, 0.6, WAVE), waves(-3.3, -1.25, 0.1, FOAM);

    const trireme_triangulate_options options = {
        .size = sizeof options, .method = TRIREME_METHOD_MAX_EDGE_LENGTH, .max_edge_length = 1.3, .swapping = TRIREME_SWAP_NEW};
    PictureView view = {.from = {0.45, -1, 0.27}, .width = 1200, .height = 800, .edges = 0.16};
    FILE *svg = picture_open(argv[1], 1200, 800, "A trireme");
    size_t pieces = picture_draw(svg, &scene, &options, &view);
    picture_close(svg);
    printf("%u polygons, %lu pieces: %s\n", (unsigned)scene.polygon_count, (unsigned long)pieces, argv[1]);
    scene_free(&scene);
    return 0;
}
