/* Generated from src/capi by `make headers`. */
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

/**
 * The version of Performer whose calls these are.
 */
#define PF_MAJOR_VERSION 3

/**
 * Switches, and the axes of a vector.
 */
#define PF_OFF 0

#define PF_ON 1

#define PF_X 0

#define PF_Y 1

#define PF_Z 2

/**
 * Severities of notices, gravest first.
 */
#define PFNFY_ALWAYS 0

#define PFNFY_FATAL 1

#define PFNFY_WARN 2

#define PFNFY_NOTICE 3

#define PFNFY_INFO 4

#define PFNFY_DEBUG 5

/**
 * Kinds of notice.
 */
#define PFNFY_USAGE 1

#define PFNFY_RESOURCE 2

#define PFNFY_SYSERR 3

#define PFNFY_ASSERT 4

#define PFNFY_PRINT 5

#define PFNFY_INTERNAL 6

#define PFNFY_MORE -1

/**
 * Primitives of a geoset.
 */
#define PFGS_POINTS 0

#define PFGS_LINES 1

#define PFGS_LINESTRIPS 2

#define PFGS_TRIS 3

#define PFGS_QUADS 4

#define PFGS_TRISTRIPS 5

#define PFGS_FLAT_LINESTRIPS 6

#define PFGS_FLAT_TRISTRIPS 7

#define PFGS_POLYS 8

#define PFGS_TRIFANS 9

#define PFGS_FLAT_TRIFANS 10

/**
 * Attributes of a geoset.
 */
#define PFGS_COLOR4 0

#define PFGS_NORMAL3 1

#define PFGS_TEXCOORD2 2

#define PFGS_COORD3 3

/**
 * Bindings of an attribute.
 */
#define PFGS_OFF 0

#define PFGS_OVERALL 1

#define PFGS_PER_PRIM 2

#define PFGS_PER_VERTEX 3

/**
 * Edge types. A boundary is negative if its face is on the right. SPLIT is never produced.
 */
#define PFM_EDGE_CREASE 3

#define PFM_EDGE_BOUNDARY 4

#define PFM_EDGE_SPLIT 5

#define PFM_EDGE_NORMAL 6

#define PFM_EDGE_MAX 7

/**
 * Flags of a vertex.
 */
#define PFMV_FLAG_VERTEX_CHANGED 1

#define PFMV_FLAG_VERTEX_NEIGHBOR_CHANGED 2

#define PFMV_FLAG_VERTEX_FACE_CHANGED 4

#define PFMV_FLAG_VERTEX_SPLIT 8

/**
 * The flag of a face.
 */
#define PFMF_FLAG_FACE_CHANGED 1

/**
 * Flags of a mesh. The two for creases start on.
 */
#define PFM_FLAG_TRIANGULATE 1

#define PFM_FLAG_TEST_ORIENTATION 2

#define PFM_FLAG_CREASES_BETWEEN_PARTS 4

#define PFM_FLAG_CREASES_BETWEEN_GEOSTATES 8

#define PFM_FLAG_QUAD_TSTRIPS 16

#define PFM_FLAG_SORT_BY_GEOSTATE 32

#define PFM_FLAG_USE_VERTEX_GRID 64

#define PFM_FLAG_REVERSE_ORDER 128

/**
 * Values of a mesh.
 */
#define PFM_EPSILON 0

#define PFM_VERTEX_GRID_SIZE_X 1

#define PFM_VERTEX_GRID_SIZE_Y 2

#define PFM_VERTEX_GRID_SIZE_Z 3

#define PFM_VERTEX_GRID_SIZE 4

/**
 * Vertex types, which no call here takes or gives.
 */
#define PFM_VERTEX_NORMAL 0

#define PFM_VERTEX_DART 1

#define PFM_VERTEX_CREASE 2

#define PFM_VERTEX_IRREGULAR_CREASE 3

#define PFM_VERTEX_CORNER 4

#define PFM_VERTEX_CONICAL 5

#define PFM_VERTEX_SPLIT 6

#define PFM_VERTEX_MAX 7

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

/**
 * Sends every later notice, whatever the level, to `handler`; NULL restores the default one.
 *
 * A handler may throw or longjmp. If it returns from a PFNFY_FATAL notice, the program exits.
 */
void pfNotifyHandler(pfNotifyFuncType handler);

/**
 * The handler that gets notices, which at first does what pfDefaultNotifyHandler does.
 */
pfNotifyFuncType pfGetNotifyHandler(void);

/**
 * Prints a notice to stderr, unless it is less severe than the level.
 */
void pfDefaultNotifyHandler(pfNotifyData *data);

/**
 * Sets the least severe notice that the default handler prints. At first that is the number in the
 * environment variable PFNFYLEVEL, or else PFNFY_NOTICE.
 */
void pfNotifyLevel(int severity);

/**
 * The least severe notice that the default handler prints.
 */
int pfGetNotifyLevel(void);

/* ---- Memory and reference counts ---- */

/**
 * Does nothing, and need not be called. Returns 1.
 */
int pfInit(void);

/**
 * Does nothing, and need not be called. Returns 1.
 */
int pfConfig(void);

/**
 * Does nothing. Unlike Performer's, it does not end the program.
 */
void pfExit(void);

/**
 * Returns NULL, which means the heap. Every call ignores its arena.
 */
void *pfGetSharedArena(void);

/**
 * Allocates `size` bytes that have a reference count, at first 0. Returns NULL if it cannot.
 */
void *pfMalloc(size_t size, void *arena);

/**
 * As pfMalloc, for `count` items of `size` bytes, all zero.
 */
void *pfCalloc(size_t count, size_t size, void *arena);

/**
 * Resizes a block, which keeps its contents and reference count but may move. A geoset or mesh that
 * points to it must be given the new address. Returns NULL, with the block unchanged, if it cannot.
 */
void *pfRealloc(void *block, size_t size);

/**
 * Frees a block from pfMalloc or pfCalloc, whatever its reference count.
 */
void pfFree(void *block);

/**
 * Frees an object or a block and returns 1. Returns 0, and frees nothing, if its reference count is
 * above 0 or it is a C++ object that `new` did not make. Returns -1 for any other pointer.
 */
int pfDelete(void *object);

/**
 * pfUnref, and then pfDelete.
 */
int pfUnrefDelete(void *object);

/**
 * Adds 1 to the reference count of an object or a block, and returns the new count.
 */
int pfRef(void *object);

/**
 * Takes 1 from a reference count that is above 0, and returns the new count. It frees nothing.
 */
int pfUnref(void *object);

/**
 * The same as pfUnref.
 */
int pfUnrefGetRef(void *object);

/**
 * The reference count of an object or a block.
 */
int pfGetRef(const void *object);

/**
 * A new geostate. It has no settings, and serves only to tell groups of faces apart.
 */
pfGeoState *pfNewGState(void *arena);

/* ---- Geosets ---- */

/**
 * A new geoset with no primitives. When it is deleted, it calls pfUnrefDelete on its geostate and
 * on those of its arrays that came from pfMalloc.
 */
pfGeoSet *pfNewGSet(void *arena);

/**
 * Sets the kind of primitive, such as PFGS_TRIS.
 */
void pfGSetPrimType(pfGeoSet *gset, int prim);

/**
 * The kind of primitive.
 */
int pfGetGSetPrimType(const pfGeoSet *gset);

/**
 * Sets the number of primitives.
 */
void pfGSetNumPrims(pfGeoSet *gset, int n);

/**
 * The number of primitives.
 */
int pfGetGSetNumPrims(const pfGeoSet *gset);

/**
 * Sets the array, which is not copied, of the number of vertices in each strip, fan or polygon.
 * The sign of a length is ignored.
 */
void pfGSetPrimLengths(pfGeoSet *gset, int *lengths);

/**
 * The array that pfGSetPrimLengths set.
 */
int *pfGetGSetPrimLengths(const pfGeoSet *gset);

/**
 * The number of vertices in primitive `i`: its entry in the array of lengths, if its kind has one.
 */
int pfGetGSetPrimLength(const pfGeoSet *gset, int i);

/**
 * Sets the geostate, which may be NULL.
 */
void pfGSetGState(pfGeoSet *gset, pfGeoState *gstate);

/**
 * The geostate.
 */
pfGeoState *pfGetGSetGState(const pfGeoSet *gset);

/**
 * Sets an attribute's binding and arrays, which are not copied. `ilist` is NULL or indexes `alist`.
 *
 * Index lists are used only if every bound attribute has one.
 */
void pfGSetAttr(pfGeoSet *gset, int attr, int bind, void *alist, unsigned short *ilist);

/**
 * An attribute's binding.
 */
int pfGetGSetAttrBind(const pfGeoSet *gset, int attr);

/**
 * Stores an attribute's arrays in `alist` and `ilist`.
 */
void pfGetGSetAttrLists(const pfGeoSet *gset, int attr, void **alist, unsigned short **ilist);

/* ---- Vectors and matrices ---- */

/**
 * Sets `dst` to (x, y).
 */
void pfSetVec2(PFVEC2 dst, float x, float y);

/**
 * Sets `dst` to (x, y, z).
 */
void pfSetVec3(PFVEC3 dst, float x, float y, float z);

/**
 * Sets `dst` to `v`.
 */
void pfCopyVec3(PFVEC3 dst, PFCONSTVEC3 v);

/**
 * Sets `dst` to the identity.
 */
void pfMakeIdentMat(PFMATRIX dst);

/**
 * Sets `dst` to the matrix that moves points by (x, y, z).
 */
void pfMakeTransMat(PFMATRIX dst, float x, float y, float z);

/**
 * Sets `dst` to the matrix that scales the axes by x, y and z.
 */
void pfMakeScaleMat(PFMATRIX dst, float x, float y, float z);

/* ---- trireme's own, called only by the C++ classes ---- */

typedef void (*trireme_pf_deleter)(void *object);

/**
 * The classes that trireme_pf_construct makes.
 */
#define TRIREME_PF_GEOSTATE 0

#define TRIREME_PF_GEOSET 1

#define TRIREME_PF_MESH 2

/**
 * Gives a pfObject the state of the class `kind`. pfDelete will pass the object to `deleter`.
 */
void trireme_pf_construct(void *object, int kind, trireme_pf_deleter deleter);

/**
 * Frees what trireme_pf_construct gave to a pfObject.
 */
void trireme_pf_destruct(void *object);

/**
 * Frees `block` and returns 1 if it is from pfMalloc. Otherwise returns 0, with no notice.
 */
int trireme_pf_try_free(void *block);

#ifdef __cplusplus
}

inline void *pfMalloc(size_t size) { return pfMalloc(size, NULL); }
inline void *pfCalloc(size_t count, size_t size) { return pfCalloc(count, size, NULL); }
#endif

#endif
