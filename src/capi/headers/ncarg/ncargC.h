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

@declarations tdpack/parameters.rs

/* ---- The view ---- */

@declarations tdpack/view.rs

@declarations tdpack/projection.rs

/* ---- Making and cutting triangles ---- */

@declarations tdpack/grids.rs tdpack/markers.rs tdpack/list.rs

/* ---- Ordering ---- */

@declarations tdpack/order.rs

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
