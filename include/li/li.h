/* Generated from src/capi by `make headers`. */
/* LightWorks' types, data, controls and primitives: a source-compatible subset. */
#ifndef TRIREME_LI_H
#define TRIREME_LI_H

#include <stddef.h>
#include <stdint.h>

#include "../trireme.h"

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A point in space, in single and in double precision. */
typedef float LtPoint[3];
typedef double LtDoublePoint[3];

/* True for LI_STATUS_ERROR and LI_STATUS_INTERRUPT. */
#define LiStatusFail(status) (((status) & 1) != 0)

/* The parts of the value of LI_CONTROL_VERSION_NUMBER. */
#define LiVersionGetMajor(version) ((LtNat32)(version) >> 24)
#define LiVersionGetMinor(version) ((LtNat32)(version) >> 16 & 0xff)
#define LiVersionGetBuild(version) ((LtNat32)(version) & 0xffff)

/**
 * An opaque type, which only makes LtMeshingRefinement distinct from other pointers.
 */
typedef struct LtMeshingRefinementStruct LtMeshingRefinementStruct;

/**
 * An opaque type, which only makes LtPrim distinct from other pointers.
 */
typedef struct LtPrimStruct LtPrimStruct;

/**
 * An LI_STATUS_ value.
 */
typedef int LtStatus;

/**
 * Any of the constants.
 */
typedef int LtEnum;

/**
 * A value with a type tag. Use the LiDataSet and LiDataGet calls, not the members.
 */
typedef struct LtData {
  /**
   * Private: which member holds the value, and as what type.
   */
  int tag;
  /**
   * Private: an Enum, Boolean or Nat32.
   */
  uint32_t integer;
  /**
   * Private: a Float or Double.
   */
  double number;
  /**
   * Private: a GenericPtr, FloatPtr or DoublePtr.
   */
  void *pointer;
} LtData;

/**
 * TRUE or FALSE.
 */
typedef int LtBoolean;

/**
 * An unsigned 32-bit integer.
 */
typedef uint32_t LtNat32;

/**
 * A single-precision number.
 */
typedef float LtFloat;

/**
 * A double-precision number.
 */
typedef double LtDouble;

/**
 * Any pointer.
 */
typedef void *LtGenericPtr;

/**
 * A handle to a primitive. It is checked on each use, and is not an address.
 */
typedef struct LtPrimStruct *LtPrim;

/**
 * An LI_PROP_ value.
 */
typedef int LtProp;

/**
 * A handle to a set of meshing criteria. It is checked on each use, and is not an address.
 */
typedef struct LtMeshingRefinementStruct *LtMeshingRefinement;

/**
 * An LI_MESH_CRIT_ value.
 */
typedef int LtMeshingCriterion;

/**
 * An LI_TRIANGULATE_ value.
 */
typedef int LtTriangulate;

/**
 * A node of a list that the caller owns.
 */
typedef struct LtGrefNode {
  /**
   * The item: an LtMeshingRefinement, in a list of refinements.
   */
  void *item;
  /**
   * The next node, or NULL.
   */
  struct LtGrefNode *next;
} LtGrefNode;

/**
 * A linked list.
 */
typedef struct LtGrefNode *LtGref;

/**
 * The call did what was asked.
 */
#define LI_STATUS_OK 0

/**
 * The call changed nothing, and trireme_last_error() says why.
 */
#define LI_STATUS_ERROR 1

/**
 * Never returned.
 */
#define LI_STATUS_WARNING 2

/**
 * Never returned.
 */
#define LI_STATUS_INTERRUPT 3

/**
 * The method that the LI_MESH_CRIT_METHOD criterion gives.
 */
#define LI_TRIANGULATE_DEFAULT 100

/**
 * Adds vertices only where edges cross, or where LI_MESH_CRIT_MAX_EDGE_VERTS asks for them.
 */
#define LI_TRIANGULATE_SIMPLE 101

/**
 * Halves the longest edge until there are LI_MESH_CRIT_POLY_COUNT triangles.
 */
#define LI_TRIANGULATE_POLY_COUNT 102

/**
 * Halves edges until none is longer than LI_MESH_CRIT_MAX_EDGE_LENGTH.
 */
#define LI_TRIANGULATE_MAX_EDGE_LENGTH 103

/**
 * Enum: an LI_TRIANGULATE_ value; SIMPLE by default.
 */
#define LI_MESH_CRIT_METHOD 200

/**
 * Enum: an LI_EDGE_SWAP_ value; NONE by default.
 */
#define LI_MESH_CRIT_EDGE_SWAPPING 201

/**
 * Boolean: first cut polygon edges into equal pieces within the length limit; FALSE by default.
 */
#define LI_MESH_CRIT_MAX_EDGE_VERTS 202

/**
 * Float or Double above 0: the length limit; none by default.
 */
#define LI_MESH_CRIT_MAX_EDGE_LENGTH 203

/**
 * Nat32: the number of triangles to reach; 0 by default.
 */
#define LI_MESH_CRIT_POLY_COUNT 204

/**
 * No edges are swapped. This is the default unless the method refines.
 */
#define LI_EDGE_SWAP_NONE 300

/**
 * Edges inside each polygon are swapped until its triangles are Delaunay. This is the default under a
 * method that refines.
 */
#define LI_EDGE_SWAP_NEW 301

/**
 * As LI_EDGE_SWAP_NEW, and edges between coplanar polygons may be swapped too, which moves the
 * borders between them.
 */
#define LI_EDGE_SWAP_ALL 302

/**
 * The criterion is set in this refinement.
 */
#define LI_STATE_SET 400

/**
 * The criterion is not set in this refinement.
 */
#define LI_STATE_NOT_SET 401

/**
 * The refinement or the criterion is not valid.
 */
#define LI_STATE_UNKNOWN 402

/**
 * GenericPtr: the global refinement; NULL by default.
 */
#define LI_CONTROL_MESHING_REFINEMENT 500

/**
 * Float: the angle in degrees up to which two polygons count as coplanar; 0.1 by default.
 */
#define LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE 501

/**
 * Nat32, read-only: trireme's version.
 */
#define LI_CONTROL_VERSION_NUMBER 502

/**
 * Nat32: the most triangles that one primitive may get; 200 million by default.
 */
#define TRIREME_CONTROL_TRIANGLE_LIMIT 503

/**
 * One polygon of one loop.
 */
#define LI_PRIM_TYPE_POLY 600

/**
 * Polygons that may share vertices and have holes. Any triangulated primitive is one.
 */
#define LI_PRIM_TYPE_MESH 601

/**
 * A curved surface, which trireme cannot triangulate.
 */
#define LI_PRIM_TYPE_SURFACE 602

/**
 * Positions: 3 numbers a vertex.
 */
#define LI_PROP_VERT_WORLD 700

/**
 * Normals: 3 numbers a vertex.
 */
#define LI_PROP_VERT_NORMAL 701

/**
 * Texture coordinates: 2 numbers a vertex.
 */
#define LI_PROP_VERT_UV 702

/**
 * Colours: 3 numbers a vertex.
 */
#define LI_PROP_VERT_COLOUR 703

/**
 * Has LiExecute triangulate the active primitives.
 */
#define LI_EXECUTE_TRIANGULATE 800

/**
 * Does nothing: the library needs no setting up. Returns LI_STATUS_OK.
 */
LtStatus LiInitialise(void);

/**
 * Destroys all primitives, refinements and created LtData, and resets the controls.
 *
 * It also frees the calling thread's scratch memory. The library can still be used afterwards.
 */
LtStatus LiTerminate(void);

/**
 * Sets an LI_CONTROL_ value, or TRIREME_CONTROL_TRIANGLE_LIMIT.
 */
LtStatus LiControlSet(LtEnum control, const struct LtData *value);

/**
 * Reads a control into `value`.
 */
LtStatus LiControlGet(LtEnum control, struct LtData *value);

/**
 * Makes an LtData with no value, which lasts until LiDataDestroy or LiTerminate.
 *
 * An LtData that the caller declares will do as well. When a value is read, Enum, Boolean and Nat32
 * count as one type, and so do Float and Double.
 */
struct LtData *LiDataCreate(void);

/**
 * Frees what LiDataCreate made. Fails on any other pointer.
 */
LtStatus LiDataDestroy(struct LtData *data);

/**
 * Stores an Enum.
 */
void LiDataSetEnum(struct LtData *data, LtEnum value);

/**
 * Reads the value as an Enum; 0 if it has another type.
 */
LtEnum LiDataGetEnum(const struct LtData *data);

/**
 * Stores a Boolean.
 */
void LiDataSetBoolean(struct LtData *data, LtBoolean value);

/**
 * Reads the value as a Boolean; 0 if it has another type.
 */
LtBoolean LiDataGetBoolean(const struct LtData *data);

/**
 * Stores a Nat32.
 */
void LiDataSetNat32(struct LtData *data, LtNat32 value);

/**
 * Reads the value as a Nat32; 0 if it has another type.
 */
LtNat32 LiDataGetNat32(const struct LtData *data);

/**
 * Stores a Float.
 */
void LiDataSetFloat(struct LtData *data, LtFloat value);

/**
 * Reads the value as a Float; 0 if it has another type.
 */
LtFloat LiDataGetFloat(const struct LtData *data);

/**
 * Stores a Double.
 */
void LiDataSetDouble(struct LtData *data, LtDouble value);

/**
 * Reads the value as a Double; 0 if it has another type.
 */
LtDouble LiDataGetDouble(const struct LtData *data);

/**
 * Stores a pointer of any type.
 */
void LiDataSetGenericPtr(struct LtData *data, void *value);

/**
 * Reads the value as a GenericPtr; NULL if it has another type.
 */
LtGenericPtr LiDataGetGenericPtr(const struct LtData *data);

/**
 * Stores a pointer to floats, which are not copied.
 */
void LiDataSetFloatPtr(struct LtData *data, void *value);

/**
 * Reads the value as a FloatPtr; NULL if it has another type.
 */
LtFloat *LiDataGetFloatPtr(const struct LtData *data);

/**
 * Stores a pointer to doubles, which are not copied.
 */
void LiDataSetDoublePtr(struct LtData *data, void *value);

/**
 * Reads the value as a DoublePtr; NULL if it has another type.
 */
LtDouble *LiDataGetDoublePtr(const struct LtData *data);

/**
 * Makes an LI_PRIM_TYPE_POLY of one loop, or returns NULL.
 *
 * `values[i]` is a FloatPtr or DoublePtr to the per-vertex array of `props[i]`.
 * LI_PROP_VERT_WORLD is required. NaN and infinity are refused.
 */
LtPrim LiPrimitiveCreatePolygon(LtNat32 nverts,
                                LtNat32 nprops,
                                const LtProp *props,
                                const struct LtData *values);

/**
 * Makes an LI_PRIM_TYPE_MESH, or returns NULL.
 *
 * NULL `loops_per_polygon` means one loop each, and NULL `indices` means 0, 1, 2, ...
 * The properties are as for LiPrimitiveCreatePolygon.
 */
LtPrim LiPrimitiveCreateMesh(LtNat32 polygon_count,
                             const LtNat32 *loops_per_polygon,
                             const LtNat32 *vertices_per_loop,
                             const LtNat32 *indices,
                             LtNat32 vertex_count,
                             LtNat32 nprops,
                             const LtProp *props,
                             const struct LtData *values);

/**
 * Makes an LI_PRIM_TYPE_MESH from three doubles a vertex, or returns NULL.
 *
 * NULL `indices` means 0, 1, 2, ..., and NULL `loops_per_polygon` means one loop each.
 */
LtPrim trireme_prim_create(const double *xyz,
                           size_t vertex_count,
                           const uint32_t *indices,
                           const uint32_t *vertices_per_loop,
                           const uint32_t *loops_per_polygon,
                           size_t polygon_count);

/**
 * Copies in normals, UVs or colours for all the vertices that a polygon or mesh now has.
 */
LtStatus trireme_prim_set_attribute(LtPrim prim, LtProp prop, const double *per_vertex);

/**
 * Sets the three coordinates of an LtPoint.
 */
void LiPointInitialise(LtFloat *point, LtFloat x, LtFloat y, LtFloat z);

/**
 * What LiPointInitialise calls for an LtDoublePoint.
 */
void trireme_double_point_initialise(LtDouble *point, LtDouble x, LtDouble y, LtDouble z);

/**
 * Makes an empty LI_PRIM_TYPE_SURFACE, which cannot be triangulated.
 */
LtPrim trireme_prim_create_surface(void);

/**
 * Destroys a primitive, and takes it off the active list.
 */
LtStatus LiPrimitiveDestroy(LtPrim prim);

/**
 * Reverses the winding of every polygon of a polygon or mesh, and negates its normals.
 */
LtStatus LiPrimitiveReverse(LtPrim prim);

/**
 * Puts a primitive at the end of the list that LiExecute works on, or with FALSE takes it off.
 *
 * One that is on the list already keeps its place.
 */
LtStatus trireme_prim_set_active(LtPrim prim, LtBoolean active);

/**
 * Returns an LI_PRIM_TYPE_ value, or 0 for a bad handle. A triangulated primitive is a MESH.
 */
LtEnum trireme_prim_type(LtPrim prim);

/**
 * The number of vertices, or 0 for a bad handle. Triangulating only ever appends to them.
 */
size_t trireme_prim_vertex_count(LtPrim prim);

/**
 * The number of polygons (triangles, once triangulated), or 0 for a bad handle.
 */
size_t trireme_prim_polygon_count(LtPrim prim);

/**
 * The positions, as three doubles a vertex. NULL on error.
 *
 * Like the other arrays, it lasts until the primitive is changed or destroyed.
 */
const double *trireme_prim_positions(LtPrim prim);

/**
 * The vertex indices of all the loops, end to end: three a triangle, once triangulated. NULL on error.
 */
const uint32_t *trireme_prim_indices(LtPrim prim);

/**
 * For each triangle, the index of the polygon that it came from when the primitive was created.
 * NULL on error.
 */
const uint32_t *trireme_prim_source_polygons(LtPrim prim);

/**
 * The values of a property, vertex after vertex; NULL if the primitive has none, or on error.
 */
const double *trireme_prim_attribute(LtPrim prim, LtProp prop);

/**
 * Appends the triangles to a TDPACK list, ten floats each with `style` last, and advances `*ntri`.
 *
 * Fails, writing nothing, unless all polygons are triangles that fit in `mtri` records and in
 * float. Floats may not move a corner by over 1/1000 of the extent of them all: subtract the centre
 * from map coordinates. With `rtri` NULL it only adds their number to `*ntri`.
 */
LtStatus trireme_prim_append_tdpack(LtPrim prim, float *rtri, int mtri, int *ntri, int style);

/**
 * Makes a refinement with nothing set, or returns NULL.
 */
LtMeshingRefinement LiMeshingRefinementCreate(void);

/**
 * Destroys the handle. Its criteria stay in force wherever it is attached or global.
 */
LtStatus LiMeshingRefinementDestroy(LtMeshingRefinement refinement);

/**
 * Sets an LI_MESH_CRIT_ criterion to a copy of `value`. Fails if its type or range is wrong.
 */
LtStatus LiMeshingRefinementSetCriterion(LtMeshingRefinement refinement,
                                         LtMeshingCriterion criterion,
                                         const struct LtData *value);

/**
 * Unsets a criterion, so that it comes from the global refinement, or else from its default.
 */
LtStatus LiMeshingRefinementUnSetCriterion(LtMeshingRefinement refinement,
                                           LtMeshingCriterion criterion);

/**
 * Reads a criterion into `value`. Fails if it is not set.
 */
LtStatus LiMeshingRefinementGetCriterion(LtMeshingRefinement refinement,
                                         LtMeshingCriterion criterion,
                                         struct LtData *value);

/**
 * Returns LI_STATE_SET, LI_STATE_NOT_SET or, for a bad refinement or criterion, LI_STATE_UNKNOWN.
 */
LtEnum LiMeshingRefinementCriterionState(LtMeshingRefinement refinement,
                                         LtMeshingCriterion criterion);

/**
 * Attaches `refinement` to a polygon or mesh, so that later edits to it count too.
 *
 * NULL returns the primitive to the global values.
 */
LtStatus LiPrimitiveSetMeshingRefinement(LtPrim prim, LtMeshingRefinement refinement);

/**
 * Makes a closed LI_PRIM_TYPE_MESH of `world` on the unit sphere, with normals, or returns NULL.
 *
 * Corners are welded, and run counter-clockwise from outside. North is +z and longitude 0 is +x.
 * The primitive does not depend on the world.
 *
 * Vertices keep their indices, and so do the triangles of a world made on the sphere. A world made on
 * the map has edges flipped where a triangle would face inward, or is meshed afresh if that is not
 * enough: take its triangles and counts from the primitive.
 */
LtPrim trireme_world_to_prim(const trireme_world *world);

#ifdef __cplusplus
}
#endif

/* LiPointInitialise also takes an LtDoublePoint, and evaluates each argument once.
   LiInitialise also takes one argument, such as a licence callback, and ignores it. */
#ifdef __cplusplus
extern "C++" {
inline void LiPointInitialise(LtDouble *point, LtDouble x, LtDouble y, LtDouble z) {
    trireme_double_point_initialise(point, x, y, z);
}
template <class Ignored> inline LtStatus LiInitialise(Ignored) { return LiInitialise(); }
}
#else
#define LiPointInitialise(point, x, y, z)                                        \
    (sizeof *(point) == sizeof(LtDouble)                                         \
         ? trireme_double_point_initialise((LtDouble *)(void *)(point), x, y, z) \
         : LiPointInitialise((LtFloat *)(void *)(point), (LtFloat)(x), (LtFloat)(y), (LtFloat)(z)))
#if defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L
/* The argument is mentioned, so that a static callback does not count as unused. */
#define LiInitialise(...) ((void)((uintptr_t)__VA_ARGS__ + 0), LiInitialise())
#else
#define LiInitialise (*(LtStatus (*)())LiInitialise)
#endif
#endif

#endif
