/* Named scenes for TDOTRI, shared by its tests and benchmarks. They build with either library. */
#ifndef SCENES_H
#define SCENES_H

#include <inttypes.h>
#include <math.h>
#include <ncarg/ncargC.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TAU 6.283185307179586

typedef struct { double u, v, w; } Point;

/* Each triangle's style is its index, so that pieces name their parents. */
typedef struct {
    float (*records)[10];
    int count, capacity;
    Point eye, target;
    double field_of_view;
} Scene;

static uint64_t seed = 1;

static inline double uniform(double low, double high) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(seed >> 11) / 9007199254740992.0;
}

static inline Point point(double u, double v, double w) { return (Point){u, v, w}; }
static inline Point plus(Point a, Point b) { return point(a.u + b.u, a.v + b.v, a.w + b.w); }
static inline Point times(Point a, double k) { return point(a.u * k, a.v * k, a.w * k); }

static inline Point around(Point centre, double reach) {
    double u = uniform(-reach, reach), v = uniform(-reach, reach), w = uniform(-reach, reach);
    return plus(centre, point(u, v, w));
}

static inline void set_corner(float *record, int corner, Point p) {
    record[3 * corner] = (float)p.u, record[3 * corner + 1] = (float)p.v, record[3 * corner + 2] = (float)p.w;
}

static inline Point corner_of(const float *record, int corner) {
    return point(record[3 * corner], record[3 * corner + 1], record[3 * corner + 2]);
}

static inline void add(Scene *scene, Point a, Point b, Point c) {
    float *record = scene->records[scene->count];
    set_corner(record, 0, a), set_corner(record, 1, b), set_corner(record, 2, c);
    record[9] = (float)scene->count++;
}

/* The two triangles that TDSTRI makes of a cell. */
static inline void add_cell(Scene *scene, Point p00, Point p10, Point p01, Point p11) {
    add(scene, p01, p00, p10);
    add(scene, p10, p11, p01);
}

typedef Point Surface(double s, double t, double shape);

/* About `count` triangles over s and t from 0 to 1. */
static inline void add_surface(Scene *scene, int count, Surface *at, double shape) {
    int cells = (int)(sqrt(count / 2.0) + 0.5), nodes = cells + 1;
    Point *grid = malloc((size_t)nodes * nodes * sizeof *grid), *node = grid;
    for (int i = 0; i < nodes; i++)
        for (int j = 0; j < nodes; j++) *node++ = at((double)i / cells, (double)j / cells, shape);
    for (int i = 0; i < cells; i++)
        for (node = grid + i * nodes; node < grid + i * nodes + cells; node++)
            add_cell(scene, node[0], node[nodes], node[1], node[nodes + 1]);
    free(grid);
}

static inline Point hills(double s, double t, double roughness) {
    double u = 2 * s - 1, v = 2 * t - 1;
    return point(u, v, 0.3 * sin(5 * u) * cos(4 * v) + uniform(-roughness, roughness));
}

static inline Point torus(double s, double t, double second) {
    double ring = 0.6 + 0.33 * cos(TAU * t), across = ring * sin(TAU * s), up = 0.33 * sin(TAU * t);
    return second ? point(ring * cos(TAU * s) + 0.3, up, across) : point(ring * cos(TAU * s) - 0.3, across, up);
}

static inline Point wall(double s, double t, double u) { return point(u, 2 * s - 1, 2 * t - 1); }

static inline Point wave(double s, double t, double lift) { return plus(hills(s, t, 0), point(0, 0, lift)); }

static inline Point ball(double s, double t, double radius) {
    double ring = radius * sin(TAU / 2 * (0.02 + 0.96 * t));
    return point(ring * cos(TAU * 0.99 * s), ring * sin(TAU * 0.99 * s), radius * cos(TAU / 2 * (0.02 + 0.96 * t)));
}

static inline Point urchin(double s, double t, double roughness) { return ball(s, t, 1 + uniform(-roughness, roughness)); }

static inline void add_box(Scene *scene, Point low, double side) {
    Point axes[] = {{side, 0, 0}, {0, side, 0}, {0, 0, side}};
    for (int face = 0; face < 6; face++) {
        Point s = axes[(face + 1) % 3], t = axes[(face + 2) % 3], p = plus(low, times(axes[face % 3], face / 3));
        add_cell(scene, p, plus(p, s), plus(p, t), plus(plus(p, s), t));
    }
}

static inline void add_soup(Scene *scene, int count, double spread, double reach) {
    while (count--) {
        Point centre = around(point(0, 0, 0), spread), a = around(centre, reach), b = around(centre, reach);
        add(scene, a, b, around(centre, reach));
    }
}

/* Marching tetrahedra on a gyroid, so that both libraries get the same triangles. */
static inline void add_isosurface(Scene *scene, int count) {
    static const int paths[6][2] = {{1, 3}, {1, 5}, {2, 3}, {2, 6}, {4, 5}, {4, 6}};
    int cells = (int)sqrt(count / 50.0);
    for (int tetrahedron = 0; tetrahedron < 6 * cells * cells * cells; tetrahedron++) {
        int cell = tetrahedron / 6, steps[] = {0, paths[tetrahedron % 6][0], paths[tetrahedron % 6][1], 7};
        int lows = 0, highs = 0, cuts = 0;
        Point low[4], high[4], cut[4];
        double below[4], above[4];
        for (int k = 0; k < 4; k++) {
            Point node = point(cell / cells / cells + steps[k] % 2, cell / cells % cells + steps[k] / 2 % 2, cell % cells + steps[k] / 4);
            Point p = plus(times(node, 2.0 / cells), point(-1, -1, -1)), q = times(p, 5);
            double f = sin(q.u) * cos(q.v) + sin(q.v) * cos(q.w) + sin(q.w) * cos(q.u) - 0.1;
            if (f <= 0) low[lows] = p, below[lows++] = f;
            else high[highs] = p, above[highs++] = f;
        }
        for (int l = 0; l < lows; l++)
            for (int h = 0; h < highs; h++) {
                double share = below[l] / (below[l] - above[h]);
                cut[cuts++] = plus(times(low[l], 1 - share), times(high[h], share));
            }
        if (cuts == 3) add(scene, cut[0], cut[1], cut[2]);
        if (cuts == 4) add_cell(scene, cut[0], cut[1], cut[2], cut[3]);
    }
}

static inline Point on_slope(double u, double v, double lift) { return point(u, v, 0.3 * u - 0.2 * v + lift); }

static inline void add_on_slope(Scene *scene, double lift) {
    Point a = around(point(0, 0, 0), 1), b = around(point(0, 0, 0), 1), c = around(point(0, 0, 0), 1);
    add(scene, on_slope(a.u, a.v, lift), on_slope(b.u, b.v, lift), on_slope(c.u, c.v, lift));
}

static inline Point on_circle(double turns, double radius, double w) {
    return point(radius * cos(TAU * turns), radius * sin(TAU * turns), w);
}

static inline void add_shape(Scene *scene, const char *shape, int n) {
#define IS(name) (strcmp(shape, name) == 0)
    if (IS("smooth")) add_surface(scene, n, hills, 0);
    else if (IS("rough")) add_surface(scene, n, hills, 0.1);
    else if (IS("tori")) add_surface(scene, n / 2, torus, 0), add_surface(scene, n / 2, torus, 1);
    else if (IS("resampled")) add_surface(scene, n * 9 / 20, hills, 0), add_surface(scene, n * 11 / 20, hills, 0);
    else if (IS("remeasured")) add_surface(scene, n / 2, hills, 2e-4), add_surface(scene, n / 2, hills, 2e-4);
    else if (IS("two-globes")) add_surface(scene, n * 2 / 5, ball, 1), add_surface(scene, n * 3 / 5, ball, 1);
    else if (IS("isosurface")) add_isosurface(scene, n);
    else if (IS("soup")) add_soup(scene, n, 1, 2.1 / cbrt(n));
    else if (IS("crossing")) add_soup(scene, n, 0, 1);
    else if (IS("crowd")) add_soup(scene, n / 2, 1, 1 / cbrt(n)), add_soup(scene, n / 2, 1e-5, 1e-5 / cbrt(n));
    else if (IS("flooded")) {
        add_surface(scene, n, hills, 0);
        add_cell(scene, point(-1, -1, .1), point(1, -1, .1), point(-1, 1, .1), point(1, 1, .1));
    } else if (IS("pierced-wall")) {
        add_surface(scene, n, wall, 0.1);
        add(scene, point(-1, -.9, -.3), point(1, -.6, .2), point(.6, .9, .4));
    } else if (IS("cycle")) {
        for (int k = 0; k < 3; k++)
            add(scene, on_circle(k / 3.0 - .06, 1, 0), on_circle(k / 3.0 + .38, 1, .3), on_circle(k / 3.0 + .38, .7, .3));
        scene->eye = point(.5, -1, 9);
    } else if (IS("weave")) {
        int side = (int)sqrt(n / 4.0);
        for (int k = 0; k < 4 * side * side; k++) {
            Point hub = point(k / 4 / side - side / 2, k / 4 % side - side / 2, 0);
            Point tip = plus(hub, on_circle(k / 4.0 - .06, .62, 0)), outer = plus(hub, on_circle(k / 4.0 + .3, .62, .1));
            add(scene, times(tip, 2.0 / side), times(outer, 2.0 / side), times(plus(hub, on_circle(k / 4.0 + .3, .4, .1)), 2.0 / side));
        }
        scene->eye = point(.5, .2, 7);
    } else if (IS("just-behind")) {
        add(scene, point(-2, -2, 0), point(2, -2, 0), point(0, 2, 0));
        add(scene, point(-.3, -.3, -.01), point(.3, -.3, -.01), point(0, .3, -.01));
        scene->eye = point(.1, -.2, 5);
    } else if (IS("coplanar")) while (n--) add_on_slope(scene, 0);
    else if (IS("stack")) for (int k = 0; k < n; k++) add_on_slope(scene, (double)k / n - 0.5);
    else if (IS("terraces")) {
        /* The lower a sheet, the nearer it reaches: depth alone gives just the wrong order. */
        for (int k = 0; k < n; k++) add(scene, point(-1, -.5, .1 * k / n), point(1 - .9 * k / n, -1 + .9 * k / n, .1 * k / n), point(.5, 1, .1 * k / n));
    } else if (IS("copies")) while (n--) add(scene, point(-1, -.7, .1), point(.9, -.3, .3), point(.2, 1, -.2));
    else if (IS("pages")) {
        for (int k = 0; k < n; k++) add(scene, point(0, 0, -1), point(0, 0, 1), on_circle((double)k / n, 1, 0));
    } else if (IS("sheets")) {
        for (int k = 0; k < n / 200; k++) add_surface(scene, 200, wall, k * 20.0 / n);
    } else if (IS("strata")) {
        for (int k = 0; k < n / 800; k++) add_surface(scene, 800, wave, k * 80.0 / n);
    } else if (IS("onion")) {
        for (int k = 0; k < n / 800; k++) add_surface(scene, 800, ball, 1 + k * 80.0 / n);
    } else if (IS("spikes")) add_surface(scene, n, hills, 0.7);
    else if (IS("urchin")) add_surface(scene, n, urchin, 0.3);
    else if (IS("grass")) {
        /* Blades that lean every way, and now and then cross. */
        for (int k = 0; k < n; k++) {
            Point root = around(point(0, 0, 0), 1), side = around(point(0, 0, 0), 0.1 / sqrt(n)), tip = around(point(0, 0, 0.5), 2 / sqrt(n));
            root.w = side.w = 0;
            add(scene, root, plus(root, side), plus(root, tip));
        }
    } else if (IS("panes")) {
        /* Each fills the screen, and no two are parallel. */
        for (int k = 0; k < n; k++) {
            double u = 2.0 * k / n - 1;
            add(scene, point(u + uniform(0, 1.0 / n), -9, -9), point(1.2 * u, 9, -9), point(0.7 * u + uniform(0, 1.0 / n), 0, 12));
        }
    } else if (IS("floors")) {
        /* A fine surface, with huge sheets above and below it. */
        add_surface(scene, n - n / 50, hills, 0);
        for (int k = 0; k < n / 50; k++) {
            double w = (k % 2 ? 1 : -1) * (0.5 + 50.0 * k / n), play = 10.0 / n;
            add(scene, point(-9, -9, w + uniform(0, play)), point(9, -4, w + uniform(0, play)), point(0, 9, 1.3 * w));
        }
    } else if (IS("rafts")) {
        /* A fine surface, with large sheets in and around it. */
        add_surface(scene, n, hills, 0);
        for (int k = 0; k < n / 20; k++) add_on_slope(scene, k % 50 ? 1 + uniform(0, 1) : uniform(-0.3, 0.3));
    } else if (IS("forests")) {
        /* Spikes that point two ways. */
        add_surface(scene, n / 2, hills, 0.7);
        for (int k = 0, count = scene->count; k < count; k++) {
            Point corners[3];
            for (int at = 0; at < 3; at++) {
                Point p = corner_of(scene->records[k], at);
                corners[at] = point(p.w - 2.1, p.u, p.v);
            }
            add(scene, corners[0], corners[1], corners[2]);
        }
    } else if (IS("specks")) add_soup(scene, n, 1e-3, 0);
    else if (IS("fan")) {
        for (int k = 0; k < n; k++) add(scene, point(0, 0, .5), on_circle((double)k / n, 1, 0), on_circle((k + 1.0) / n, 1, 0));
    } else if (IS("slivers")) {
        for (int k = 0; k < n; k += 2) {
            double from = (double)k / n, to = (k + 2.0) / n;
            Point lean = point(.6, -.6, 1.5), a = on_circle(from, .7, -.7), b = on_circle(to, .7, -.7);
            add_cell(scene, a, b, plus(a, lean), plus(b, lean));
        }
    } else if (IS("shared-walls")) {
        int side = (int)(cbrt(n / 12.0) + 0.5);
        for (int k = 0; k < side * side * side; k++)
            add_box(scene, plus(times(point(k % side, k / side % side, k / side / side), 2.0 / side), point(-1, -1, -1)), 2.0 / side);
    } else if (IS("boxes")) for (int k = 0; k < n; k += 12) add_box(scene, around(point(0, 0, 0), 1), 2.5 / cbrt(n));
    else fprintf(stderr, "no shape is called %s\n", shape), exit(2);
#undef IS
}

static inline void move_scene(Scene *scene, double scale, double offset) {
    Point shift = point(offset, offset, offset);
    for (int k = 0; k < 3 * scene->count; k++)
        set_corner(scene->records[k / 3], k % 3, plus(times(corner_of(scene->records[k / 3], k % 3), scale), shift));
    scene->eye = plus(times(scene->eye, scale), shift);
    scene->target = plus(times(scene->target, scale), shift);
}

static inline void change_scene(Scene *scene, const char *change) {
    double value;
    if (sscanf(change, "scale=%lf", &value) == 1) move_scene(scene, value, 0);
    else if (sscanf(change, "offset=%lf", &value) == 1) move_scene(scene, 1, value);
    else if (sscanf(change, "capacity=%lf", &value) == 1) scene->capacity = (int)value;
    else if (sscanf(change, "fov=%lf", &value) == 1) scene->field_of_view = value;
    else if (sscanf(change, "view=%lf", &value) == 1) scene->eye = on_circle(value, 7, 9 * value - 2);
    else if (sscanf(change, "missing=%lf", &value) == 1) {
        Point node = corner_of(scene->records[scene->count * 5 / 9], 0);
        for (int k = 0; k < 3 * scene->count; k++) {
            float *corner = scene->records[k / 3] + k % 3 * 3;
            if (corner[0] == node.u && corner[1] == node.v) corner[2] = (float)value;
        }
    } else if (strcmp(change, "inside") == 0) {
        scene->eye = point(.11, -.23, .31), scene->target = point(.9, .5, 0), scene->field_of_view = 130;
    } else if (strcmp(change, "reversed") == 0) {
        /* The same surface, but not as TDSTRI lists it. */
        for (int k = 0; k < scene->count; k++) {
            Point first = corner_of(scene->records[k], 0);
            set_corner(scene->records[k], 0, corner_of(scene->records[k], 2));
            set_corner(scene->records[k], 2, first);
        }
    } else if (strncmp(change, "seed=", 5) != 0) fprintf(stderr, "no change is called %s\n", change), exit(2);
}

/* A random point beside the scene's eye, up to a degree off. */
static inline Point nearby_eye(const Scene *scene) { return around(scene->eye, 0.08); }

static inline void look_from(const Scene *scene, Point e) {
    Point t = scene->target;
    c_tdinit(e.u, e.v, e.w, t.u, t.v, t.w, t.u, t.v, t.w + fabs(e.w - t.w), 0);
}

/* Makes the scene that `words` describe, a shape, a size and any changes, and sets the view. */
static inline Scene make_scene(int word_count, char **words) {
    int size = atoi(words[1]), capacity = 6 * size + 400000;
    Scene scene = {malloc((size_t)capacity * sizeof *scene.records), 0, capacity, {5.2, -4.1, 3.6}, {0, 0, 0}, 26};
    for (int word = 2; word < word_count; word++) sscanf(words[word], "seed=%" SCNu64, &seed);
    add_shape(&scene, words[0], size);
    for (int word = 2; word < word_count; word++) change_scene(&scene, words[word]);
    c_tdsetr("FOV", (float)scene.field_of_view);
    look_from(&scene, scene.eye);
    return scene;
}

/* The original's TDINIT needs GKS to be open. */
static inline void start_library(void) {
#ifdef ORIGINAL
    void gopks_(int *error_unit, int *memory);
    gopks_(&(int){6}, &(int){0});
#endif
}

#endif
