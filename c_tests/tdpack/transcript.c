/* Calls the routines on seeded input and prints what they give. It is built twice, on the original
   and on trireme, and compare.awk compares the two. Each line is: label, tolerance, numbers. */
#include <math.h>
#include <ncarg/ncargC.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fortran.h"

enum { MOST = 40000 };
static float rtri[MOST][10];
static int ntri;

static float uniform(float low, float high) { return low + (high - low) * (float)drand48(); }

static void say(const char *label, double tolerance, const float *numbers, int count) {
    printf("%s %g", label, tolerance);
    for (int n = 0; n < count; n++) printf(" %.9g", numbers[n]);
    putchar('\n');
}

static void say_count(const char *label, int count) { printf("%s 0 %d\n", label, count); }

static void say_list(const char *label) {
    say_count(label, ntri);
    for (int t = 0; t < ntri; t++) say(label, 0, rtri[t], 10);
}

/* What does not depend on the order of the triangles or on the diagonals of flat faces. */
static void say_shape(const char *label, double tolerance, int faces_are_flat) {
    float vector_area[3] = {0}, moments[4] = {0}, reach[12];
    for (int n = 0; n < 12; n++) reach[n] = -99;
    for (int t = 0; t < ntri; t++) {
        const float *p = rtri[t];
        float normal[3];
        for (int k = 0; k < 3; k++) {
            int a = (k + 1) % 3, b = (k + 2) % 3;
            normal[k] = (p[3 + a] - p[a]) * (p[6 + b] - p[b]) - (p[3 + b] - p[b]) * (p[6 + a] - p[a]);
            vector_area[k] += normal[k];
        }
        float area = hypotf(normal[0], hypotf(normal[1], normal[2]));
        for (int k = 0; k < 3; k++) moments[k] += area * (p[k] + p[3 + k] + p[6 + k]) / 3;
        moments[3] += normal[0] * p[0] + normal[1] * p[1] + normal[2] * p[2];
        for (int n = 0; n < 12; n++)
            for (int k = 0; k < 9; k += 3)
                reach[n] = fmaxf(reach[n], p[k] * sinf(n) + p[k + 1] * cosf(2 * n) + p[k + 2] * sinf(5 * n + 1));
    }
    say(label, tolerance, vector_area, 3);
    say(label, tolerance, reach, 12);
    if (faces_are_flat) say(label, tolerance, moments, 4);
    if (ntri) say(label, 0, &rtri[ntri - 1][9], 1);
}

static void say_blocks(const char *label, double tolerance) {
    say(label, tolerance, tdcom1_.pose, 28);
    say(label, tolerance, tdcom1_.frame, 9);
    printf("%s 0 %d %d %d %d\n", label, tdcom1_.hnd, tdcom1_.ste, tdcom1_.set, tdcom6_.shd);
    say(label, 0, tdcom2_, 9);
    say(label, 0, tdcom4_, 2);
    say(label, 0, tdcom6_.light, 3);
}

static void parameters(void) {
    static char *names[] = {"CS1", "cs2", "FOV - FIELD OF VIEW", "HND", "LSU", "LSV", "lsw", "SET", "SHD",
                            "STE", "VPL", "VPR", "VPB", "VPT"};
    static const float values[] = {-2.7f, 0, 0.6f, 1, 1.9f, 45.5f};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        float before, real;
        int whole;
        c_tdgetr(names[n], &before);
        for (size_t k = 0; k < sizeof values / sizeof *values; k++) {
            c_tdsetr(names[n], values[k]);
            c_tdgetr(names[n], &real);
            c_tdgeti(names[n], &whole);
            printf("parameter 0 %.9g %d\n", real, whole);
            say_blocks("TDSETR", 1e-6);
            c_tdseti(names[n], (int)values[k]);
            say_blocks("TDSETI", 1e-6);
        }
        c_tdsetr(names[n], before);
    }
}

static void projections(void) {
    float p[9], image[2], plane[2];
    /* The two libraries round a view differently. These are to be exact given the view. */
    for (int k = 10; k < 28; k++) tdcom1_.pose[k] = uniform(-2, 2);
    for (int k = 0; k < 9; k++) p[k] = uniform(-3, 3);
    c_tdpara(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8]);
    say("TDPARA", 0, tdcom2_, 9);
    c_tdprpt(p[2], p[4], p[6], &image[0], &image[1]);
    say("TDPRPT", 0, image, 2);
    c_tdprpa(p[1], p[3], &image[0], &image[1]);
    say("TDPRPA", 0, image, 2);
    c_tdinit(9, 8, 7, 0, 1, 0, 0, 0, 5, p[0] / 9);
    c_tdpara(p[0], p[1], p[2], 2, p[4] / 9, 0, p[6] / 9, 3, p[8] / 9);
    c_tdprpi(p[3], p[5], &plane[0], &plane[1]);
    say("TDPRPI", 1e-4, plane, 2);
}

static void views(void) {
    for (int n = 0; n < 200; n++) {
        float p[10], set[8];
        int linear;
        c_tdseti("HND", n & 1);
        c_tdseti("STE", n >> 1 & 1);
        c_tdseti("SET", n % 5 != 4);
        c_tdsetr("FOV", uniform(5, 90));
        c_tdsetr("VPR", uniform(0.3f, 1));
        c_tdsetr("VPT", uniform(0.3f, 1));
        for (int k = 0; k < 10; k++) p[k] = uniform(-9, 9);
        c_tdinit(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], n & 4 ? p[9] / 9 : 0);
        say_blocks("TDINIT", 1e-4);
        c_getset(set, set + 1, set + 2, set + 3, set + 4, set + 5, set + 6, set + 7, &linear);
        say("SET", 1e-4, set, 8);
        projections();
    }
}

static void height_fields_and_cuts(void) {
    float u[9], v[7], w[7][11];
    for (int n = 0; n < 30; n++) {
        for (int i = 0; i < 9; i++) u[i] = i + uniform(0, 0.5f);
        for (int j = 0; j < 7; j++) v[j] = j + uniform(0, 0.5f);
        /* Whole heights put corners on the cutting plane. */
        for (int k = 0; k < 77; k++) w[k / 11][k % 11] = n % 2 ? uniform(-2, 2) : roundf(uniform(-2, 2));
        ntri = 0;
        c_tdstri(u, 9, v, 7, w[0], 11, rtri[0], 1 + 3 * n, &ntri, n);
        say_list("TDSTRI");
        c_tdstri(u, 2 + n % 8, v, 7 - n % 7, w[0], 11, rtri[0], MOST, &ntri, -3);
        say_list("TDSTRI");
        for (int axis = 4; axis >= 0; axis--) c_tdctri(rtri[0], MOST, &ntri, axis, axis == 3 ? 1 : uniform(0, 6));
        say_list("TDCTRI");
    }
}

/* Whether a face of the cell has just its two low corners diagonally opposite. */
static int is_ambiguous(int low) {
    for (int corner = 0; corner < 8; corner++)
        for (int a = 1; a < 8; a *= 2) {
            int b = a == 4 ? 1 : 2 * a;
            if (low >> corner & low >> (corner ^ a ^ b) & ~low >> (corner ^ a) & ~low >> (corner ^ b) & 1) return 1;
        }
    return 0;
}

static void isosurfaces(void) {
    static float axis[40], f[40][41][43];
    for (int low = 0; low < 256; low++) {
        float u[2] = {0, 1}, v[2] = {-1, 0.5f}, w[2] = {0.2f, 0.9f}, cell[8];
        if (is_ambiguous(low)) continue;
        for (int corner = 0; corner < 8; corner++) cell[corner] = uniform(0.1f, 1) * (low >> corner & 1 ? -1 : 1);
        ntri = 0;
        c_tditri(u, 2, v, 2, w, 2, cell, 2, 2, 0, rtri[0], MOST, &ntri, low);
        say_count("TDITRI-case", ntri);
        say_shape("TDITRI-case", 1e-5, 0);
    }
    for (int i = 0; i < 40; i++) axis[i] = -1 + i / 19.5f;
    for (int n = 0; n < 64000; n++) {
        int i = n % 40, j = n / 40 % 40, k = n / 1600;
        f[k][j][i] = axis[i] * axis[i] + axis[j] * axis[j] + axis[k] * axis[k];
    }
    for (int mtri = 1001; mtri < MOST; mtri *= 20) {
        ntri = 0;
        c_tditri(axis, 40, axis, 40, axis, 40, f[0][0], 43, 41, 0.64f, rtri[0], mtri, &ntri, 1);
        say_count("TDITRI-sphere", ntri);
        /* Triangles of the same cell are less than a cell apart. */
        for (int t = 0; t < ntri; t++) say("TDITRI-order", 0.052, rtri[t], 3);
    }
}

static void markers(void) {
    for (int n = 0; n < 600; n++) {
        int imrk = n % 13 - 6;
        float u = uniform(-1, 1), v = uniform(-1, 1), w = uniform(-1, 1);
        ntri = 0;
        c_tdmtri(imrk, u, v, w, uniform(0.1f, 1), rtri[0], MOST, &ntri, n, -0.9f, -0.8f, -0.7f, 0.6f, 0.7f, 0.8f);
        if (imrk <= 0) say_count("TDMTRI", ntri);
        say_shape("TDMTRI", 1e-4, 1);
    }
}

static void trails(void) {
    for (int n = 0; n < 200; n++) {
        float path[3][6], radius = uniform(0.05f, 0.3f), gap = uniform(-0.05f, 0.4f), low = -0.7f, high = 0.6f;
        int count = n % 7, imrk = n % 11 - 5, mtri = MOST;
        for (int k = 0; k < 18; k++) path[k / 6][k % 6] = uniform(-1, 1);
        /* A length that the pitch divides, but for the rounding of 0.1. */
        if (n == 2) memcpy(path, (float[3][6]){{0, 10}}, sizeof path), radius = 0.05f, gap = 0;
        ntri = 0;
        tdttri_(path[0], path[1], path[2], &count, &imrk, &radius, &gap, rtri[0], &mtri, &ntri, &n,
                &low, &low, &low, &high, &high, &high);
        if (imrk <= 0) say_count("TDTTRI", ntri);
        say_shape("TDTTRI", 1e-3, 1);
    }
}

int main(void) {
    int errors = 6, unused = 0;
    gopks_(&errors, &unused);
    srand48(1);
    say_blocks("defaults", 1e-6);
    parameters();
    views();
    height_fields_and_cuts();
    isosurfaces();
    markers();
    trails();
    return 0;
}
