/* Generated from src/capi by `make headers`. */
/* The geometric routines of TDPACK, NCAR Graphics' 3-D package, as trireme provides them. Where
 * NCAR's own <ncarg/ncargC.h> is installed, this header brings in all of that as well.
 *
 * A triangle list is `float rtri[mtri][10]`, of which `*ntri` records are in use: U, V and W of
 * three vertices, then a style number. Zero `*ntri` first; the generators append, and drop what does
 * not fit. A full list shows only as `*ntri == mtri`. Indices start at 1.
 *
 * A call with a bad argument changes nothing, writes one line to stderr, and leaves the same text in
 * trireme_last_error(). Fortran calls each routine c_name as NAME, with the same arguments.
 */
#ifndef TRIREME_NCARGC_H
#define TRIREME_NCARGC_H

#ifdef __has_include_next
#pragma GCC system_header
#if __has_include_next(<ncarg/ncargC.h>)
/* Without this, NCAR's header has no prototypes, and floats are passed as doubles. */
#ifndef NeedFuncProto
#define NeedFuncProto 1
#endif
#include_next <ncarg/ncargC.h>
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Parameters ---- */

/**
 * Sets a parameter. Only the first three letters of `pnam` count, in either case.
 *
 *   FOV                 the field of view, in degrees (20)
 *   VPL, VPR, VPB, VPT  the viewport, each 0 to 1 (.05, .95, .05, .95)
 *   SET                 1: c_tdinit works out the window and calls SET (1)
 *   HND                 1: U, V, W is left-handed (0)
 *   STE                 1: each eye of a stereo pair has its own image plane (0)
 *   CS1, CS2            size factors of NCAR's labels (1)
 *   SHD, LSU, LSV, LSW  NCAR's shading model and the position of its light (0)
 *
 * Those of the view take effect at the next c_tdinit.
 */
void c_tdsetr(char *pnam, float rval);

/**
 * As c_tdsetr, from an integer.
 */
void c_tdseti(char *pnam, int ival);

/**
 * Reads a parameter; c_tdsetr lists them.
 */
void c_tdgetr(char *pnam, float *rval);

/**
 * As c_tdgetr, truncated to an integer.
 */
void c_tdgeti(char *pnam, int *ival);

/* ---- The view ---- */

/**
 * Sets the view: the eye is at (umid, vmid, wmid) and looks at (uori, vori, wori), and
 * (uthi, vthi, wthi) appears above that point. `otep` is 0, or for a stereo pair moves the eye
 * that far to the right.
 *
 * If the parameter SET is 1, it also works out the window and, in a program linked with NCAR
 * Graphics, calls SET. If an argument is not finite, the view stays as it was.
 */
void c_tdinit(float umid,
              float vmid,
              float wmid,
              float uori,
              float vori,
              float wori,
              float uthi,
              float vthi,
              float wthi,
              float otep);

/**
 * Projects (u, v, w) onto the image plane, in the window's units.
 *
 * Nothing is clipped: a point behind the eye comes out mirrored.
 */
void c_tdprpt(float u, float v, float w, float *x, float *y);

/**
 * Sets the parallelogram of c_tdprpa and c_tdprpi: the corner A, and the edge vectors X and Y.
 */
void c_tdpara(float ua,
              float va,
              float wa,
              float ux,
              float vx,
              float wx,
              float uy,
              float vy,
              float wy);

/**
 * Projects the point A + s X + t Y of the parallelogram's plane.
 */
void c_tdprpa(float s, float t, float *x, float *y);

/**
 * The inverse of c_tdprpa. If the plane is seen edge-on, the results are not finite.
 */
void c_tdprpi(float x, float y, float *s, float *t);

/* ---- Making and cutting triangles ---- */

/**
 * Appends the surface whose height at (u[i], v[j]) is w[j * lw1d + i], in the style `irst`: two
 * triangles for each cell, counterclockwise from above if `u` and `v` increase.
 */
void c_tdstri(float *u,
              int nu,
              float *v,
              int nv,
              float *w,
              int lw1d,
              float *rtri,
              int mtri,
              int *ntri,
              int irst);

/**
 * Appends the surface on which a field equals `fiso`, in the style `irst`. The field's value at
 * (u[i], v[j], w[k]) is f[(k * lf2d + j) * lf1d + i]; NaN counts as higher than `fiso`.
 *
 * The surface has no cracks, and runs counterclockwise from the higher side if the axes increase.
 */
void c_tditri(float *u,
              int nu,
              float *v,
              int nv,
              float *w,
              int nw,
              float *f,
              int lf1d,
              int lf2d,
              float fiso,
              float *rtri,
              int mtri,
              int *ntri,
              int irst);

/**
 * Appends a solid centred on (u, v, w), with its vertices at `radius`, in the style `irst`.
 *
 * The magnitude of `imrk` picks it: 1 tetrahedron (4 triangles), 2 octahedron (8), 3 cube (12),
 * 4 icosahedron (20), 5 sphere (80). If `imrk` is positive, it is clipped to the box.
 */
void c_tdmtri(int imrk,
              float u,
              float v,
              float w,
              float radius,
              float *rtri,
              int mtri,
              int *ntri,
              int irst,
              float umin,
              float vmin,
              float wmin,
              float umax,
              float vmax,
              float wmax);

/**
 * Appends the markers of c_tdmtri, evenly spaced along the path through `n` points, with at least
 * `gap` between them; a negative gap makes them overlap. NCAR has this routine only for Fortran.
 */
void c_tdttri(float *u,
              float *v,
              float *w,
              int n,
              int imrk,
              float radius,
              float gap,
              float *rtri,
              int mtri,
              int *ntri,
              int irst,
              float umin,
              float vmin,
              float wmin,
              float umax,
              float vmax,
              float wmax);

/**
 * Cuts the triangles that cross the plane where coordinate `iaxs` (1 U, 2 V, 3 W) is `rcut`, and
 * keeps the pieces on both sides. It stops when the list is full, with no area lost.
 */
void c_tdctri(float *rtri, int mtri, int *ntri, int iaxs, float rcut);

/* ---- Ordering ---- */

/**
 * Fills `iwrk` with the indices, from 1, that put the `nwrk` values of `rwrk` in ascending order if
 * `iord` is 0, else in descending order. Ties stay in index order, and NaNs come last.
 */
void c_tdsort(float *rwrk, int nwrk, int iord, int *iwrk);

/**
 * Fills `itwk` with the indices, from 1, of the list's triangles in the order to paint them in.
 * `itwk` holds `mtri` integers, and `rtwk` twice as many floats.
 *
 * If `iord` is 0, the order is by the squared distance from the eye to each centroid, which is left
 * in `rtwk`. If it is negative, the order is by that to the farthest corner, and that to the nearest
 * is left from `rtwk[mtri]` on.
 *
 * If `iord` is positive, the order is exact: along every ray from the eye, the nearer triangle comes
 * later. Triangles that cross, or hide one another in a cycle, are cut, and `*ntri` grows. If those
 * cuts would fill the list, crossings shallower than 0.0002 of the window's width are left uncut, as
 * NCAR leaves them. If `*ntri` still reaches `mtri`, no area is lost but the order may be wrong.
 * Styles become whole and not negative.
 */
void c_tdotri(float *rtri,
              int mtri,
              int *ntri,
              float *rtwk,
              int *itwk,
              int iord);

#ifdef __cplusplus
}

/* NCAR declares a parameter's name as `char *`, to which C++ cannot pass "SET". No routine writes to
   it. These are templates so that they never compete with the C routines for a `char *` or NULL. */
extern "C++" {
template <class Char> void c_tdseti(const Char *pnam, int ival) { c_tdseti(const_cast<char *>(pnam), ival); }
template <class Char> void c_tdsetr(const Char *pnam, float rval) { c_tdsetr(const_cast<char *>(pnam), rval); }
template <class Char> void c_tdgeti(const Char *pnam, int *ival) { c_tdgeti(const_cast<char *>(pnam), ival); }
template <class Char> void c_tdgetr(const Char *pnam, float *rval) { c_tdgetr(const_cast<char *>(pnam), rval); }
}
#endif

#endif
