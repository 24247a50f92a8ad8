/* Times TDPACK's generators and cuts. Built once on trireme and once on NCAR's
   shared libraries. With no argument it prints the number of cases; with one, it times that case. */
#include <math.h>
#include <ncarg/ncargC.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

void tdttri_(float *u, float *v, float *w, int *n, int *imrk, float *radius, float *gap, float *rtri,
             int *mtri, int *ntri, int *irst, float *umin, float *vmin, float *wmin, float *umax,
             float *vmax, float *wmax);

enum { MTRI = 6000000, CALLS = 10000 };
static float *rtri, *axis, *values;
static int ntri, size, option, repeats;

static float sphere(float u, float v, float w) { return u * u + v * v + w * w - 0.64f; }
static float gyroid(float u, float v, float w) {
    return sinf(12 * u) * cosf(12 * v) + sinf(12 * v) * cosf(12 * w) + sinf(12 * w) * cosf(12 * u);
}
static float noise(float u, float v, float w) { return (void)u, (void)v, (void)w, (float)drand48() - 0.5f; }

static void tdstri(int call) { (void)call, c_tdstri(axis, size, axis, size, values, size, rtri, MTRI, &ntri, 1); }
static void tditri(int call) {
    (void)call, c_tditri(axis, size, axis, size, axis, size, values, size, size, 0, rtri, MTRI, &ntri, 1);
}
static void tdctri(int call) { (void)call, c_tdctri(rtri, MTRI, &ntri, 3, 0.01f); }
static void tdmtri(int call) {
    c_tdmtri(option, values[call], values[call + 1], values[call + 2], 0.1f, rtri, MTRI, &ntri, 1,
             -0.4f, -0.4f, -0.4f, 0.4f, 0.4f, 0.4f);
}
static void tdttri(int call) {
    int mtri = MTRI, count = size * size / 3;
    float radius = 0.05f, gap = 0.01f, low = -0.4f, high = 0.4f;
    tdttri_(values, values + count, values + 2 * count, &count, &option, &radius, &gap, rtri, &mtri,
            &ntri, &call, &low, &low, &low, &high, &high, &high);
}

static const struct Case {
    const char *feature, *input;
    void (*call)(int);
    float (*field)(float, float, float);
    int size, repeats, option;
} cases[] = {
    {"TDITRI", "sphere, 8^3 nodes, 100 calls", tditri, sphere, 8, 100, 0},
    {"TDITRI", "sphere, 40^3", tditri, sphere, 40, 1, 0},
    {"TDITRI", "sphere, 86^3", tditri, sphere, 86, 1, 0},
    {"TDITRI", "sphere, 256^3", tditri, sphere, 256, 1, 0},
    {"TDITRI", "gyroid, 150^3", tditri, gyroid, 150, 1, 0},
    {"TDITRI", "noise, 100^3", tditri, noise, 100, 1, 0},
    {"TDSTRI", "10^2 nodes, 100 calls", tdstri, gyroid, 10, 100, 0},
    {"TDSTRI", "100^2", tdstri, gyroid, 100, 1, 0},
    {"TDSTRI", "316^2", tdstri, gyroid, 316, 1, 0},
    {"TDSTRI", "1000^2", tdstri, gyroid, 1000, 1, 0},
    {"TDCTRI", "smooth, 20k triangles", tdctri, gyroid, 100, 1, 0},
    {"TDCTRI", "smooth, 200k", tdctri, gyroid, 316, 1, 0},
    {"TDCTRI", "smooth, 2M", tdctri, gyroid, 1000, 1, 0},
    {"TDCTRI", "noise, 500k", tdctri, noise, 500, 1, 0},
    {"TDMTRI, TDTTRI", "10k tetrahedra", tdmtri, noise, 101, CALLS, -1},
    {"TDMTRI, TDTTRI", "1k spheres", tdmtri, noise, 101, CALLS / 10, -5},
    {"TDMTRI, TDTTRI", "10k spheres", tdmtri, noise, 101, CALLS, -5},
    {"TDMTRI, TDTTRI", "10k cubes, clipped", tdmtri, noise, 101, CALLS, 3},
    {"TDMTRI, TDTTRI", "octahedra on a path of 3k points", tdttri, noise, 101, 1, -2},
    {"TDMTRI, TDTTRI", "spheres on it, clipped", tdttri, noise, 101, 1, 5},
};

/* Each repeat samples the field at a new seeded offset. */
static void prepare(void *context) {
    const struct Case *chosen = context;
    const float offset = 0.1f * (float)drand48();
    float *value = values;
    for (int k = 0; k < (chosen->call == tditri ? size : 1); k++)
        for (int j = 0; j < size; j++)
            for (int i = 0; i < size; i++) *value++ = chosen->field(axis[i] + offset, axis[j] - offset, axis[k]);
    ntri = 0;
    if (chosen->call == tdctri) tdstri(0);
}

static void work(void *chosen) {
    for (int call = 0; call < repeats; call++) ((struct Case *)chosen)->call(call);
}

int main(int argc, char **argv) {
    if (argc < 2) return printf("%zu\n", sizeof cases / sizeof *cases) < 0;
    struct Case chosen = cases[atoi(argv[1]) - 1];
    size = chosen.size, option = chosen.option, repeats = chosen.repeats;
    int nodes = size * size * (chosen.call == tditri ? size : 1);
    rtri = malloc(10 * sizeof(float) * MTRI);
    axis = malloc(sizeof(float) * size);
    values = malloc(sizeof(float) * nodes);
    for (int i = 0; i < size; i++) axis[i] = -1 + 2.0f * i / (size - 1);
    double seconds = best_seconds(prepare, work, &chosen);
    printf("%s\t%s\t%.9g\t%.1f\n", chosen.feature, chosen.input, seconds, peak_megabytes());
    return ntri == MTRI;
}
