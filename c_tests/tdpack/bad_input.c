/* With no NCAR library and every floating-point trap on, bad input is refused and changes nothing. */
#define _GNU_SOURCE
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <ncarg/ncargC.h>

#include "check.h"
#include "fortran.h"

enum { MTRI = 200 };
static float axis[2] = {0, 1}, cell[8] = {0, 1, 1, 1, 1, 1, 1, 1}, rtri[MTRI][10];
static int ntri;

/* Makes a call that must fail for `cause`, and not merely leave an earlier message in place. */
#define REFUSED(call, cause)                                                                  \
    do {                                                                                      \
        struct ViewBlock view = tdcom1_;                                                      \
        int count = ntri;                                                                     \
        trireme_set_threads(-1);                                                              \
        call;                                                                                 \
        CHECK_REFUSED(ntri == count && memcmp(&view, &tdcom1_, sizeof view) == 0, cause);     \
        CHECK(!strstr(trireme_last_error(), "trireme_set_threads"));                          \
    } while (0)

static void parameters(void) {
    float value = 30;
    int whole = 0;
    REFUSED(c_tdsetr("XYZ", 1), "\"XYZ\"");
    REFUSED(c_tdseti("FO", 1), "\"FO\"");
    REFUSED(c_tdsetr(NULL, 1), "pnam is NULL");
    REFUSED(c_tdsetr("FOV", NAN), "not a number");
    REFUSED(c_tdgetr("", &value), "no parameter");
    REFUSED(c_tdgeti("FOV", NULL), "NULL");
    REFUSED(tdsetr_("FOV", &value, 2), "\"FO\"");
    REFUSED(tdsetr_("FOV", NULL, 3), "rval is NULL");
    tdsetr_("fOv", &value, (size_t)0xdeadbeef << 32 | 3);
    c_tdgeti("Fov", &whole);
    CHECK(whole == 30);
    c_tdsetr("LSU", FLT_MAX);
    c_tdgeti("LSU", &whole);
    CHECK(whole == INT_MAX);
}

static void views(void) {
    float x = 7, y = 7;
    REFUSED(c_tdinit(NAN, 0, 0, 1, 1, 1, 0, 0, 1, 0), "not finite");
    REFUSED(c_tdinit(5, 0, 0, 1, 1, 1, 0, 0, 1, INFINITY), "not finite");
    REFUSED(c_tdprpt(0, 0, 0, &x, NULL), "y is NULL");
    REFUSED(c_tdprpa(0, 0, NULL, &y), "x is NULL");
    REFUSED(c_tdprpi(0, 0, &x, NULL), "t is NULL");
    CHECK(x == 7 && y == 7);

    /* Looking straight down the vertical, and at the eye itself. */
    c_tdinit(0, 0, 4, 0, 0, 0, 0, 0, 1, 0.5f);
    for (int k = 0; k < 28; k++) CHECK(isfinite(tdcom1_.pose[k]));
    c_tdinit(1, 2, 3, 1, 2, 3, 0, 0, 1, 0);
    CHECK_REFUSED(tdcom1_.pose[10] == 1 && tdcom1_.pose[12] == 3, "window is empty");

    for (int n = 0; n < 2; n++) {
        float scale = n ? 0x1p40f : 0x1p-40f;
        c_tdinit(4 * scale, 0, 0, 0, 0, 0, 0, 0, scale, 0);
        c_tdprpt(2 * scale, scale, -scale, &x, &y);
        CHECK(x == 2 * scale && y == -2 * scale);
    }
    c_tdinit(4, 0, 0, 0, 0, 0, 0, 0, 1, 0);
    c_tdprpt(4, 1, 1, &x, &y);
    CHECK(!isfinite(x));
    c_tdpara(0, 0, 0, 1, 0, 0, 0, 1, 0);
    c_tdprpi(0, 0, &x, &y);
    CHECK(!isfinite(x));
}

static void generators(void) {
    REFUSED(c_tdstri(NULL, 2, axis, 2, cell, 2, *rtri, MTRI, &ntri, 1), "u is NULL");
    REFUSED(c_tdstri(axis, 2, axis, 2, cell, 1, *rtri, MTRI, &ntri, 1), "lw1d (1)");
    REFUSED(c_tdstri(axis, 2, axis, 2, cell, 2, NULL, MTRI, &ntri, 1), "rtri is NULL");
    REFUSED(c_tdstri(axis, 2, axis, 2, cell, 2, *rtri, MTRI, NULL, 1), "ntri is NULL");
    REFUSED(c_tditri(axis, 2, axis, 2, axis, 2, NULL, 2, 2, 0, *rtri, MTRI, &ntri, 1), "f is NULL");
    REFUSED(c_tditri(axis, 2, axis, 2, axis, 2, cell, 2, -2, 0, *rtri, MTRI, &ntri, 1), "lf2d");
    REFUSED(c_tditri(axis, 2, axis, 2, axis, INT_MAX, cell, INT_MAX, INT_MAX, 0, *rtri, MTRI, &ntri, 1), "cannot have");
    REFUSED(c_tdmtri(-1, 0, NAN, 0, 1, *rtri, MTRI, &ntri, 1, 0, 0, 0, 0, 0, 0), "centre");
    REFUSED(c_tdmtri(-1, 0, 0, 0, INFINITY, *rtri, MTRI, &ntri, 1, 0, 0, 0, 0, 0, 0), "radius");
    REFUSED(c_tdmtri(1, 0, 0, 0, 1, *rtri, MTRI, &ntri, 1, NAN, 0, 0, 1, 1, 1), "box");
    REFUSED(c_tdttri(axis, axis, NULL, 2, -1, 1, 0, *rtri, MTRI, &ntri, 1, 0, 0, 0, 0, 0, 0), "w is NULL");
    REFUSED(c_tdttri(axis, axis, axis, 2, -1, 1, NAN, *rtri, MTRI, &ntri, 1, 0, 0, 0, 0, 0, 0), "gap");
    REFUSED(c_tdctri(NULL, MTRI, &ntri, 1, 0), "rtri is NULL");
    ntri = -1;
    REFUSED(c_tdstri(axis, 2, axis, 2, cell, 2, *rtri, MTRI, &ntri, 1), "negative");

    /* Nothing to do. */
    ntri = 0;
    c_tdstri(NULL, -1, NULL, 0, NULL, 0, *rtri, MTRI, &ntri, 1);
    c_tdstri(axis, 2, axis, 2, cell, 2, NULL, INT_MIN, &ntri, 1);
    c_tditri(axis, 2, axis, 2, axis, 1, cell, 2, 2, 0.5f, *rtri, MTRI, &ntri, 1);
    c_tditri(axis, 2, axis, 2, axis, 2, cell, 2, 2, NAN, *rtri, MTRI, &ntri, 1);
    c_tdmtri(INT_MIN, 0, 0, 0, 1, *rtri, MTRI, &ntri, 1, 0, 0, 0, 0, 0, 0);
    c_tdttri(NULL, NULL, NULL, -5, -1, 1, 0, *rtri, MTRI, &ntri, 1, 0, 0, 0, 0, 0, 0);
    CHECK(ntri == 0);
}

/* Each list is exactly as long as it is said to be, so a memory checker sees a write past it. */
static void full_lists(void) {
    for (int mtri = 1; mtri < 40; mtri++) {
        float *list = malloc(10 * sizeof(float) * mtri);
        for (int first = 0; first < 3; first++) {
            ntri = 0;
            if (first < 1) c_tdstri(axis, 2, axis, 2, cell, 2, list, mtri, &ntri, 1);
            if (first < 2) c_tditri(axis, 2, axis, 2, axis, 2, cell, 2, 2, 0.5f, list, mtri, &ntri, 1);
            c_tdmtri(4, 0, 0, 0, 1, list, mtri, &ntri, 1, -0.5f, -2, -2, 2, 2, 2);
            c_tdctri(list, mtri, &ntri, 2, 0.1f);
            c_tdttri(axis, axis, axis, 2, -3, 1e-30f, 0, list, mtri, &ntri, 1, 0, 0, 0, 0, 0, 0);
            c_tdctri(list, mtri, &ntri, 3, 0.1f);
            CHECK(ntri == mtri);
        }
        free(list);
    }
}

int main(void) {
    /* A processor, or valgrind, may not have traps. */
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    int traps = fegetexcept();
    parameters();
    views();
    generators();
    full_lists();
    CHECK(fegetexcept() == traps);
    return 0;
}
