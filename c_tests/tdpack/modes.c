/* Projections give the same bits in every floating-point mode, and leave the mode alone. */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <ncarg/ncargC.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "check.h"

enum { COUNT = 7 };
static const float values[COUNT] = {0, 0.1f, -3.7f, 1e-40f, 3e38f, 4, INFINITY};

typedef float Results[2][COUNT * COUNT][6];

static void project(Results results) {
    /* The second view is so small that its results are denormal. */
    static const float views[2][3] = {{4, 1, 2}, {4e-39f, 1e-39f, 2e-39f}};
    for (int view = 0; view < 2; view++) {
        const float *eye = views[view];
        c_tdinit(eye[0], eye[1], eye[2], 0, 0, 0, 0, 0, eye[2], 0);
        c_tdpara(0, 0, 0, eye[1], eye[2], 0, 0, eye[1], eye[0]);
        for (int k = 0; k < COUNT * COUNT; k++) {
            float a = values[k / COUNT], b = values[k % COUNT], *to = results[view][k];
            c_tdprpt(a, b, eye[1], to, to + 1);
            c_tdprpa(a, b, to + 2, to + 3);
            c_tdprpi(a, b, to + 4, to + 5);
        }
    }
}

int main(void) {
    static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static const unsigned flushings[] = {0, 0x8000, 0x40, 0x8040};
    static Results expected, results;
    c_tdseti("SET", 0);
    project(expected);
    CHECK(fpclassify(expected[1][0][1]) == FP_SUBNORMAL);
    for (int mode = 0; mode < 32; mode++) {
        fesetround(roundings[mode % 4]);
        feclearexcept(FE_ALL_EXCEPT);
        if (mode >= 16) feenableexcept(FE_ALL_EXCEPT);
#ifdef __x86_64__
        _mm_setcsr(_mm_getcsr() | flushings[mode / 4 % 4]);
#else
        (void)flushings;
#endif
        int traps = fegetexcept();
        project(results);
        CHECK(fegetround() == roundings[mode % 4] && fegetexcept() == traps);
        fesetenv(FE_DFL_ENV);
        for (int k = 0; k < 2 * COUNT * COUNT * 6; k++) {
            int view = k % 2, point = k / 2 / 6, at = k / 2 % 6;
            float ours = results[view][point][at], right = expected[view][point][at];
            CHECK(isnan(right) ? isnan(ours) : memcmp(&ours, &right, sizeof ours) == 0);
        }
    }
    return 0;
}
