/* Generated from src/capi by `make headers`. */
/* OpenGL Performer's pfMesh: polygons welded into vertices that know their neighbours.
 *
 * Any number of threads may read a mesh that none is changing.
 */
#ifndef TRIREME_PERFORMER_PF_H
#define TRIREME_PERFORMER_PF_H

#include "../trireme.h"
#include "pr.h"

#if PF_CPLUSPLUS_API
class pfMesh;
class pfMeshFace;
class pfMeshVertex;
#else
typedef struct pfMesh pfMesh;
typedef struct pfMeshFace pfMeshFace;
typedef struct pfMeshVertex pfMeshVertex;
#endif

/* One slot of a vertex: an edge that leaves it, seen from where faces run counter-clockwise. */
typedef struct pfMeshVertexNeighbor {
    int vertex;     /* the mesh vertex at the far end */
    int face;       /* the face on the left; on the right for -PFM_EDGE_BOUNDARY */
    short edgeType; /* PFM_EDGE_NORMAL, PFM_EDGE_CREASE, or PFM_EDGE_BOUNDARY with either sign */
    short next;     /* the slot one turn counter-clockwise; an open fan closes into a loop */
    short prev;     /* the slot whose next is this one */
} pfMeshVertexNeighbor;

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Meshes ---- */

/**
 * A new, empty mesh, to be freed by pfDelete.
 */
pfMesh *pfNewMesh(void *arena);

/**
 * Sets the PFM_FLAG_ bits of `which` if `value` is not 0, and else clears them, for later adds.
 */
void pfMeshFlags(pfMesh *mesh, int which, int value);

/**
 * Returns those bits of `which` that are set in the mesh's flags.
 */
int pfGetMeshFlags(pfMesh *mesh, int which);

/**
 * Sets PFM_EPSILON or a grid size.
 *
 * A later point joins the lowest-numbered vertex that is within the epsilon, at first 0, on every
 * axis. The grid sizes are kept, but change nothing.
 */
void pfMeshVal(pfMesh *mesh, int which, float val);

/**
 * Stores PFM_EPSILON or a grid size in `val`. PFM_VERTEX_GRID_SIZE gives that along X.
 */
void pfGetMeshVal(pfMesh *mesh, int which, float *val);

/**
 * A mesh has no attributes, so this always raises a warning.
 */
void pfMeshAttr(pfMesh *mesh, int which, void *attr);

/**
 * A mesh has no attributes, so this always raises a warning.
 */
void pfGetMeshAttr(pfMesh *mesh, int which, void **attr);

/**
 * Gives the mesh `num` vertices. New ones are at the origin, with no neighbours.
 */
void pfMeshNumVertices(pfMesh *mesh, int num);

/**
 * How many vertices the mesh has.
 */
int pfGetMeshNumVertices(pfMesh *mesh);

/**
 * Gives the mesh `num` faces. New ones have no corners.
 */
void pfMeshNumFaces(pfMesh *mesh, int num);

/**
 * How many faces the mesh has.
 */
int pfGetMeshNumFaces(pfMesh *mesh);

/**
 * Vertex `i`. The pointer stays valid as the mesh grows.
 */
pfMeshVertex *pfGetMeshVertex(pfMesh *mesh, int i);

/**
 * The coordinates of vertex `i`, as from pfGetMeshVertexCoord.
 */
pfVec3 *pfGetMeshVertexCoords(pfMesh *mesh, int i);

/**
 * The type of the edge from vertex `v` to vertex `v1`, or 0 if there is none.
 */
int pfGetMeshEdgeType(pfMesh *mesh, int v, int v1);

/**
 * Face `t`. The pointer stays valid as the mesh grows.
 */
pfMeshFace *pfGetMeshFace(pfMesh *mesh, int t);

/**
 * Stores the first three vertices of face `t`, with a PFNFY_PRINT warning if it is no triangle.
 */
void pfGetMeshTriangle(pfMesh *mesh, int t, int *v1, int *v2, int *v3);

/**
 * Copies `b` into the mesh's box.
 */
void pfMeshBBox(pfMesh *mesh, pfBox *b);

/**
 * The mesh's box. It starts empty, with min above max, and grows with each added vertex.
 */
pfBox *pfGetMeshBBox(pfMesh *mesh);

/**
 * Copies `b` into the grid's sphere, which is kept, but changes nothing.
 */
void pfMeshGridBsphere(pfMesh *mesh, pfSphere *b);

/**
 * The grid's sphere.
 */
pfSphere *pfGetMeshGridBsphere(pfMesh *mesh);

/**
 * As pfMeshSplitVertices, for the vertices from `vbegin` up to but not including `vend`.
 */
void pfMeshSplitVertex(pfMesh *mesh, int vbegin, int vend);

/**
 * Turns each vertex with several loops of neighbours into one vertex for each loop.
 *
 * The loop with the earliest corner keeps the index, and the others are appended. All get
 * PFMV_FLAG_VERTEX_SPLIT, and their next vertices form a circle.
 */
void pfMeshSplitVertices(pfMesh *mesh);

/**
 * Copies in the coordinates behind each vertex's pointer, and recomputes the box.
 *
 * The CHANGED flags of vertices and faces then tell what this call moved. Nothing is welded.
 */
void pfMeshUpdateMesh(pfMesh *mesh);

/* ---- Adding faces ---- */

/**
 * Adds a triangle, as pfMeshAddFace does.
 */
int pfMeshAddTriangle(pfMesh *mesh,
                      pfVec3 *v1,
                      pfVec3 *v2,
                      pfVec3 *v3,
                      pfMatrix *xform,
                      int part,
                      pfGeoState *gstate);

/**
 * Adds the face through the `num` points of `verts`, moved by `xform` unless that is NULL.
 *
 * Returns its index, or the first one's if it was triangulated. Consecutive points that weld
 * together count once; if under three are left, it returns -1 with no warning.
 */
int pfMeshAddFace(pfMesh *mesh,
                  pfVec3 **verts,
                  int num,
                  pfMatrix *xform,
                  int part,
                  pfGeoState *gstate);

/**
 * Adds every polygon of `gset`, with its geostate and any texture coordinates at its vertices.
 *
 * Points and lines are skipped. On bad input anywhere in the geoset, none of it is added. If
 * the coordinates are from pfMalloc, the mesh holds a reference to them until it is deleted.
 */
void pfMeshAddGeoSet(pfMesh *mesh, pfGeoSet *gset, int part, pfMatrix *xform);

/* ---- Vertices ---- */

/**
 * Moves the vertex to `v`. It is not welded to any other.
 */
void pfMeshVertexCoord(pfMeshVertex *vertex, pfVec3 *v);

/**
 * The vertex's own coordinates. The pointer stays valid as the mesh grows.
 *
 * Welding does not see a write through it until it is passed to pfMeshVertexCoord.
 */
pfVec3 *pfGetMeshVertexCoord(pfMeshVertex *vertex);

/**
 * Sets where pfMeshUpdateMesh reads the vertex's coordinates; NULL for nowhere.
 */
void pfMeshVertexCoordPtr(pfMeshVertex *vertex, pfVec3 *v);

/**
 * Where pfMeshUpdateMesh reads the vertex's coordinates: at first the point that made the vertex,
 * or NULL if that was transformed.
 */
pfVec3 *pfGetMeshVertexCoordPtr(pfMeshVertex *vertex);

/**
 * Sets the next vertex in the circular list of those split from the same one; -1 for none.
 */
void pfMeshVertexNextVertex(pfMeshVertex *vertex, int v);

/**
 * The next vertex in the circular list of those split from the same one, or -1 if it is not split.
 */
int pfGetMeshVertexNextVertex(pfMeshVertex *vertex);

/**
 * Gives the vertex `n` neighbour slots, at most 32767. New ones are zero.
 */
void pfMeshVertexNumNeighbors(pfMeshVertex *vertex, int n);

/**
 * How many slots the vertex has: one for each edge that leaves it.
 */
int pfGetMeshVertexNumNeighbors(pfMeshVertex *vertex);

/**
 * Copies `n` into slot `i`.
 */
void pfMeshVertexSetNeighbor(pfMeshVertex *vertex, int i, pfMeshVertexNeighbor *n);

/**
 * Slot `i`. The pointer is valid until this vertex's ring changes.
 */
pfMeshVertexNeighbor *pfGetMeshVertexNeighbor(pfMeshVertex *vertex, int i);

/**
 * The slot one turn clockwise from the edge to mesh vertex `v1`; NULL if there is no such edge.
 */
pfMeshVertexNeighbor *pfPreviousNeighborMeshVertex(pfMeshVertex *vertex, int v1);

/**
 * The number of the slot that pfPreviousNeighborMeshVertex gives, or -1.
 */
int pfPreviousNeighborIndexMeshVertex(pfMeshVertex *vertex, int v1);

/**
 * The slot one turn counter-clockwise from the edge to mesh vertex `v1`; NULL if there is no such edge.
 */
pfMeshVertexNeighbor *pfNextNeighborMeshVertex(pfMeshVertex *vertex,
                                               int v1);

/**
 * The number of the slot that pfNextNeighborMeshVertex gives, or -1.
 */
int pfNextNeighborIndexMeshVertex(pfMeshVertex *vertex, int v1);

/**
 * Sets the PFMV_FLAG_ bits of `which` if `value` is not 0, and else clears them.
 */
void pfFlagsMeshVertex(pfMeshVertex *vertex, int which, int value);

/**
 * Returns those bits of `which` that are set in the vertex's flags.
 */
int pfGetMeshVertexFlags(pfMeshVertex *vertex, int which);

/* ---- Faces ---- */

/**
 * Sets the face's part. Edges that already have two faces keep their type.
 */
void pfMeshFacePart(pfMeshFace *face, int p);

/**
 * The face's part.
 */
int pfGetMeshFacePart(pfMeshFace *face);

/**
 * Sets the face's geostate, which may be NULL. The mesh takes no reference to it.
 */
void pfMeshFaceGState(pfMeshFace *face, pfGeoState *g);

/**
 * The face's geostate.
 */
pfGeoState *pfGetMeshFaceGState(pfMeshFace *face);

/**
 * Gives the face `n` corners. New ones are vertex 0, with texture coordinates (0, 0).
 */
void pfMeshFaceNumVerts(pfMeshFace *face, int n);

/**
 * How many corners the face has.
 */
int pfGetMeshFaceNumVerts(pfMeshFace *face);

/**
 * Makes corner `i` mesh vertex `v`. The face grows if it has no such corner. No ring changes.
 */
void pfMeshFaceVertex(pfMeshFace *face, int i, int v);

/**
 * The mesh vertex at corner `i`.
 */
int pfGetMeshFaceVertex(pfMeshFace *face, int i);

/**
 * Sets the texture coordinates at corner `i`. The face grows if it has no such corner.
 */
void pfMeshFaceTexCoord(pfMeshFace *face, int i, pfVec2 *v);

/**
 * The texture coordinates at corner `i`. The pointer is valid until the face gains corners.
 */
pfVec2 *pfGetMeshFaceTexCoord(pfMeshFace *face, int i);

/**
 * Makes the face's corners the `n` mesh vertices of `v`. No ring changes.
 */
void pfMeshFaceVerts(pfMeshFace *face, int *v, int n);

/**
 * Copies the face's mesh vertices into `v`, and returns how many it has.
 *
 * If that is more than `size`, it copies only `size` and raises a warning.
 */
int pfGetMeshFaceVerts(pfMeshFace *face, int *v, int size);

/**
 * Sets the PFMF_FLAG_ bits of `which` if `value` is not 0, and else clears them.
 */
void pfMeshFaceFlags(pfMeshFace *face, int which, int value);

/**
 * Returns those bits of `which` that are set in the face's flags.
 */
int pfGetMeshFaceFlags(pfMeshFace *face, int which);

/* ---- trireme's own ---- */

/* The LtPrim of trireme's <li/li.h>, under a name that leaves LightWorks' free. */
typedef struct LtPrimStruct *trireme_prim;

/**
 * Adds the polygons of a LightWorks polygon or mesh, which is not changed, as pfMeshAddFace would.
 *
 * A polygon with several loops is added as its triangles. Coordinates are rounded to floats, and
 * UVs become texture coordinates. The new vertices have no coordinate pointer. On an error it
 * raises a notice, adds nothing and returns TRIREME_ERROR.
 */
trireme_status trireme_pfmesh_add_prim(pfMesh *mesh,
                                       trireme_prim prim,
                                       pfMatrix *xform,
                                       int part,
                                       pfGeoState *gstate);

#ifdef __cplusplus
}
#endif

#endif
