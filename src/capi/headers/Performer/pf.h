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

@declarations performer/mesh.rs

/* ---- Adding faces ---- */

@declarations performer/adding.rs

/* ---- Vertices ---- */

@declarations performer/vertex.rs

/* ---- Faces ---- */

@declarations performer/face.rs

/* ---- trireme's own ---- */

/* The LtPrim of trireme's <li/li.h>, under a name that leaves LightWorks' free. */
typedef struct LtPrimStruct *trireme_prim;

@declarations performer/own.rs

#ifdef __cplusplus
}
#endif

#endif
