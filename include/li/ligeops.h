/* Generated from src/capi by `make headers`. */
/* LightWorks' meshing operations. */
#ifndef TRIREME_LIGEOPS_H
#define TRIREME_LIGEOPS_H

#include "li.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Replaces the polygons of a polygon or mesh by triangles.
 *
 * Each criterion comes from the attached refinement if it is set there, else from the global one,
 * else from its default. On failure the primitive is unchanged.
 */
LtStatus LiPrimitiveTriangulate(LtPrim prim, LtTriangulate method);

/**
 * Triangulates with LI_TRIANGULATE_DEFAULT under each refinement of a list in turn.
 *
 * Each takes the place of the attached refinement, and a NULL item means the global values. If any
 * level fails, the primitive is unchanged.
 */
LtStatus LiPrimitiveHierarchicalTriangulate(LtPrim prim, LtGref refinements);

/**
 * With LI_EXECUTE_TRIANGULATE, triangulates each active primitive with LI_TRIANGULATE_DEFAULT.
 *
 * Goes on past a primitive that fails, and then returns LI_STATUS_ERROR for the first that did.
 */
LtStatus LiExecute(LtEnum what);

#ifdef __cplusplus
}
#endif

#endif
