/* The Fortran symbols that the C tests use, which no header declares. */
#ifndef FORTRAN_H
#define FORTRAN_H

#include <stddef.h>

/* `pose` runs from M to the end of the third plane; `frame` is FOV, the viewport and the window. */
extern struct ViewBlock { int hnd, ste; float pose[28]; int set; float frame[9]; } tdcom1_;
extern float tdcom2_[9], tdcom4_[2];
extern struct LightBlock { int shd; float light[3]; } tdcom6_;

void gopks_(int *errors, int *unused);
void tdsetr_(const char *pnam, float *rval, size_t length);
void tdttri_(float *u, float *v, float *w, int *n, int *imrk, float *radius, float *gap, float *rtri,
             int *mtri, int *ntri, int *irst, float *umin, float *vmin, float *wmin, float *umax,
             float *vmax, float *wmax);

#endif
