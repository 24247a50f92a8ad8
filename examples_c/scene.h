/* Triangulates primitives, and collects their triangles in a TDPACK list that grows as needed. */
#ifndef SCENE_H
#define SCENE_H

#include <li/li.h>
#include <li/ligeops.h>
#include <stdio.h>
#include <stdlib.h>
#include <trireme.h>

typedef struct {
    float *rtri;
    int mtri, ntri;
    size_t polygons;
} Scene;

static inline void scene_require(int holds) {
    if (holds) return;
    fprintf(stderr, "%s\n", *trireme_last_error() ? trireme_last_error() : "out of memory");
    exit(1);
}

/* Makes constrained Delaunay triangulation the default, with no edge over `longest`. */
static inline void scene_use_delaunay(double longest) {
    LtMeshingRefinement refinement = LiMeshingRefinementCreate();
    LtData data;
    LiDataSetEnum(&data, LI_EDGE_SWAP_NEW);
    scene_require(!LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_EDGE_SWAPPING, &data));
    LiDataSetDouble(&data, longest);
    scene_require(!LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_MAX_EDGE_LENGTH, &data));
    LiDataSetGenericPtr(&data, refinement);
    scene_require(!LiControlSet(LI_CONTROL_MESHING_REFINEMENT, &data));
}

/* Triangulates `prim`, adds its triangles in `style`, and destroys it. */
static inline void scene_add(Scene *scene, LtPrim prim, int style) {
    scene_require(prim != NULL);
    scene->polygons += trireme_prim_polygon_count(prim);
    scene_require(!LiPrimitiveTriangulate(prim, LI_TRIANGULATE_MAX_EDGE_LENGTH));
    size_t needed = scene->ntri + trireme_prim_polygon_count(prim);
    if (needed >= (size_t)scene->mtri) {
        scene->mtri = (int)(2 * needed + 1);
        scene->rtri = (float *)realloc(scene->rtri, 10 * sizeof(float) * scene->mtri);
        scene_require(scene->rtri != NULL);
    }
    scene_require(!trireme_prim_append_tdpack(prim, scene->rtri, scene->mtri, &scene->ntri, style));
    LiPrimitiveDestroy(prim);
}

#endif
