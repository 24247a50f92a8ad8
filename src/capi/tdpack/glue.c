/* Weak references to NCAR Graphics, which stable Rust cannot express. ELF only. */
#include <stdbool.h>

__attribute__((weak)) void set_(float *, float *, float *, float *, float *, float *, float *,
                                float *, int *);
__attribute__((weak)) void tddtri_(void), tdline_(void), tdlnpa_(void), tdplch_(void), tdcurv_(void);

/* Hands the viewport and the window to NCAR's SET. Returns false if NCAR's drawing routines are in
   the program and SET is not. */
bool trireme_ncar_set(float *viewport, float *window) {
    int linear = 1;
    if (!set_) return !(tddtri_ || tdline_ || tdlnpa_ || tdplch_ || tdcurv_);
    set_(viewport, viewport + 1, viewport + 2, viewport + 3, window, window + 1, window + 2,
         window + 3, &linear);
    return true;
}
