/* Triangulates a plate with a hole, with no edge longer than 1, and prints it as a Wavefront OBJ file. */
#include <li/ligeops.h>
#include <stdio.h>

int main(void) {
    LtPoint points[] = {{0, 0, 0}, {6, 0, 0}, {6, 6, 0}, {0, 6, 0}, {2, 2, 0}, {4, 2, 0}, {4, 4, 0}, {2, 4, 0}};
    const LtNat32 loops_per_polygon[] = {2}, vertices_per_loop[] = {4, 4};
    const LtProp prop = LI_PROP_VERT_WORLD;
    LtData data;
    LiDataSetFloatPtr(&data, points);
    LtPrim plate = LiPrimitiveCreateMesh(1, loops_per_polygon, vertices_per_loop, NULL, 8, 1, &prop, &data);

    LtMeshingRefinement refinement = LiMeshingRefinementCreate();
    LiDataSetEnum(&data, LI_EDGE_SWAP_NEW);
    LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_EDGE_SWAPPING, &data);
    LiDataSetFloat(&data, 1);
    LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_MAX_EDGE_LENGTH, &data);

    if (!plate || LiStatusFail(LiPrimitiveSetMeshingRefinement(plate, refinement)) ||
        LiStatusFail(LiPrimitiveTriangulate(plate, LI_TRIANGULATE_MAX_EDGE_LENGTH))) {
        fprintf(stderr, "%s\n", trireme_last_error());
        return 1;
    }

    const double *xyz = trireme_prim_positions(plate);
    for (size_t left = trireme_prim_vertex_count(plate); left > 0; left--, xyz += 3)
        printf("v %.17g %.17g %.17g\n", xyz[0], xyz[1], xyz[2]);
    const uint32_t *corners = trireme_prim_indices(plate);
    for (size_t left = trireme_prim_polygon_count(plate); left > 0; left--, corners += 3)
        printf("f %u %u %u\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    return LiTerminate();
}
