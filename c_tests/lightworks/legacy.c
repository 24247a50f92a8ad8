/* A program in the original's style, which is compiled as each dialect of C and C++: no call needs a cast. */
#include <li/li.h>
#include <li/ligeops.h>
#include <trireme.h>

static int authenticate(void) { return 0; }

static int initialises_points_of_either_type(void) {
    LtPoint floats[2] = {{0, 0, 0}, {0, 0, 0}};
    LtDoublePoint doubles;
    int count = 0;
    LiPointInitialise(floats[count++], 1, 2.0, 3.f);
    LiPointInitialise(floats[0], floats[0][2], floats[0][1], floats[0][0]);
    LiPointInitialise(doubles, 16777217.0, 2, 3.f);
    return count == 1 && floats[0][0] == 3 && floats[0][1] == 2 && floats[0][2] == 1 && floats[1][0] == 0 &&
           doubles[0] == 16777217.0 && doubles[1] == 2 && doubles[2] == 3;
}

int main(void) {
    LtPoint ell[6] = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
    LtProp prop = LI_PROP_VERT_WORLD;
    LtData value, *data;
    LtPrim prim;
    LtMeshingRefinement refinement;
    size_t triangles;

    if (LiInitialise() || LiInitialise(authenticate) || LiInitialise(NULL)) return 1;
    if (!initialises_points_of_either_type()) return 1;
    LiDataSetFloatPtr(&value, ell);
    prim = LiPrimitiveCreatePolygon(6, 1, &prop, &value);

    refinement = LiMeshingRefinementCreate();
    data = LiDataCreate();
    LiDataSetEnum(data, LI_EDGE_SWAP_ALL);
    LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_EDGE_SWAPPING, data);
    LiDataSetGenericPtr(data, refinement);
    LiControlSet(LI_CONTROL_MESHING_REFINEMENT, data);

    if (LiStatusFail(LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE))) return 1;
    triangles = trireme_prim_polygon_count(prim);
    LiTerminate();
    return triangles == 4 ? 0 : 1;
}
