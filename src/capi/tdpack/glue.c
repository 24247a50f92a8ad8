/* What stable Rust cannot express. Built for libtrireme.a, and with TRIREME_SHARED for the .so. */
#include <string.h>

/* The COMMON blocks, whose fields common.rs names. */
typedef struct { int flags[2]; float pose[10], eye[3], planes[3][5]; int set; float frame[9]; } View;
typedef struct { float values[9]; } Parallelogram;
typedef struct { float values[2]; } LabelSizes;
typedef struct { int model; float position[3]; } Light;

#define DEFAULT_VIEW                                                                          \
    {{0, 0}, {3, 5, 9, 0, 0, 0, 0, 0, 10, 0}, {3, 5, 9},                                      \
     {{-.2797514f, -.4662524f, -.8392543f, 0, -10.72381f}, {.8574929f, -.5144957f, 0, 0, 0},  \
      {-.4317928f, -.7196546f, .5437390f, 0, 0}},                                             \
     1, {20, .05f, .95f, .05f, .95f, -1.890896f, 1.890896f, -1.890896f, 1.890896f}}
#define DEFAULT_LABEL_SIZES {{1, 1}}

/* Aligned as gfortran aligns a COMMON block. In an archive, a definition would clash with NCAR's
   BLOCK DATA, and a common symbol gives way to it. */
#ifdef TRIREME_SHARED
#define BLOCK(type, name, alignment, ...) __attribute__((aligned(alignment))) type name = __VA_ARGS__
#else
#define BLOCK(type, name, alignment, ...) __attribute__((aligned(alignment), common)) type name
#endif

BLOCK(View, tdcom1_, 32, DEFAULT_VIEW);
BLOCK(Parallelogram, tdcom2_, 32, {{0}});
BLOCK(LabelSizes, tdcom4_, 16, DEFAULT_LABEL_SIZES);
BLOCK(Light, tdcom6_, 16, {0, {0}});

/* A block that the linker made from common symbols alone starts as zeros. */
__attribute__((constructor(101))) static void give_defaults(void) {
    static const View blank, view = DEFAULT_VIEW;
    static const LabelSizes sizes = DEFAULT_LABEL_SIZES;
    if (memcmp(&tdcom1_, &blank, sizeof tdcom1_) == 0) tdcom1_ = view;
    if (memcmp(&tdcom4_, &blank, sizeof tdcom4_) == 0) tdcom4_ = sizes;
}

/* Weak, so that programs link without NCAR. */
__attribute__((weak)) void set_(float *, float *, float *, float *, float *, float *, float *,
                                float *, int *);
__attribute__((weak)) void tddtri_(void), tdline_(void), tdlnpa_(void), tdplch_(void), tdcurv_(void);

/* Hands the viewport and the window to NCAR's SET. Returns 0 if NCAR's drawing routines are in the
   program and SET is not. */
__attribute__((visibility("hidden"))) int trireme_ncar_set(float *viewport, float *window) {
    int linear = 1;
    if (!set_) return !(tddtri_ || tdline_ || tdlnpa_ || tdplch_ || tdcurv_);
    set_(viewport, viewport + 1, viewport + 2, viewport + 3, window, window + 1, window + 2,
         window + 3, &linear);
    return 1;
}
