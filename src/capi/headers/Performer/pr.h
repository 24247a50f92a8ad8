/* The part of OpenGL Performer's libpr that programs need in order to fill a pfMesh. */
#ifndef TRIREME_PERFORMER_PR_H
#define TRIREME_PERFORMER_PR_H

#include <stddef.h>
#include <stdio.h>

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

/* Before C11 a typedef cannot be repeated, so these are left to <sys/types.h> where it has them. */
#ifndef _WIN32
#include <sys/types.h>
#endif
#if !defined(__USE_MISC) && !(defined(__APPLE__) && !defined(_POSIX_C_SOURCE))
typedef unsigned short ushort;
typedef unsigned int uint;
#endif

#define PFSET_VEC3(v, x, y, z) ((v)[0] = (x), (v)[1] = (y), (v)[2] = (z))

/* Selects the classes. C++ that first defines it as 0 sees just what C sees. */
#ifndef PF_CPLUSPLUS_API
#ifdef __cplusplus
#define PF_CPLUSPLUS_API 1
#else
#define PF_CPLUSPLUS_API 0
#endif
#endif

/* The C functions are declared whatever this is, because the classes call them. */
#ifndef PF_C_API
#if PF_CPLUSPLUS_API
#define PF_C_API 0
#else
#define PF_C_API 1
#endif
#endif

@declarations performer/tokens.rs

#if PF_CPLUSPLUS_API

#include "pr/pfLinMath.h"

class pfGeoSet;
class pfGeoState;

typedef pfVec2 &PFVEC2;
typedef pfVec3 &PFVEC3;
typedef const pfVec3 &PFCONSTVEC3;
typedef pfMatrix &PFMATRIX;

#else

typedef float pfVec2[2];
typedef float pfVec3[3];
typedef float pfVec4[4];
/* Points are rows: p' = p * M, and M[3] is the translation. */
typedef float pfMatrix[4][4];

typedef struct pfGeoSet pfGeoSet;
typedef struct pfGeoState pfGeoState;

typedef pfVec2 PFVEC2;
typedef pfVec3 PFVEC3;
typedef const pfVec3 PFCONSTVEC3;
typedef pfMatrix PFMATRIX;

#endif

typedef struct pfBox {
    pfVec3 min, max; /* the least and the greatest of each coordinate */
} pfBox;

typedef struct pfSphere {
    pfVec3 center; /* where it is */
    float radius;  /* how far it reaches from there */
} pfSphere;

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Notices ----
 *
 * Bad input to any call changes nothing, sets trireme_last_error() and raises a notice of
 * PFNFY_WARN and PFNFY_USAGE. The call then returns NULL, -1 for an index, or else 0.
 */

typedef struct pfNotifyData {
    int severity; /* from PFNFY_FATAL to PFNFY_DEBUG */
    int pferrno;  /* the kind of notice, such as PFNFY_USAGE */
    char *emsg;   /* the text, which lasts until the handler returns */
} pfNotifyData;

typedef void (*pfNotifyFuncType)(pfNotifyData *data);

/**
 * Raises a notice, whose text is formatted as by printf, and cut short after 32767 bytes.
 */
void pfNotify(int severity, int error, const char *format, ...);

@declarations performer/notify.rs

/* ---- Memory and reference counts ---- */

@declarations performer/objects.rs

/* ---- Geosets ---- */

@declarations performer/geoset.rs

/* ---- Vectors and matrices ---- */

@declarations performer/linmath.rs

/* ---- trireme's own, called only by the C++ classes ---- */

typedef void (*trireme_pf_deleter)(void *object);

@declarations performer/classes.rs

#ifdef __cplusplus
}

inline void *pfMalloc(size_t size) { return pfMalloc(size, NULL); }
inline void *pfCalloc(size_t count, size_t size) { return pfCalloc(count, size, NULL); }
#endif

#endif
