/* A program in the original's style, which is also compiled as C++: no call needs a cast. */
#include <li/li.h>
#include <li/ligeops.h>
#include <trireme.h>

int main(void) {
    LtPoint ell[6] = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
    LtProp prop = LI_PROP_VERT_WORLD;
    LtData value;
    LiDataSetFloatPtr(&value, ell);
    LtPrim prim = LiPrimitiveCreatePolygon(6, 1, &prop, &value);

    LtMeshingRefinement refinement = LiMeshingRefinementCreate();
    LtData *data = LiDataCreate();
    LiDataSetEnum(data, LI_EDGE_SWAP_ALL);
    LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_EDGE_SWAPPING, data);
    LiDataSetGenericPtr(data, refinement);
    LiControlSet(LI_CONTROL_MESHING_REFINEMENT, data);

    if (LiStatusFail(LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE))) return 1;
    size_t triangles = trireme_prim_polygon_count(prim);
    LiTerminate();
    return triangles == 4 ? 0 : 1;
}
