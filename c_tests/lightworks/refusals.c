/* Bad handles, constants, counts and numbers give a clear error and change nothing. */
#include "support.h"

/* Each failure must leave its own message, not an earlier call's. */
#define FAILS(value, call, arguments, cause) \
    CHECK_REFUSED(call arguments == (value) && strstr(trireme_last_error(), #call ": "), cause)
#define ERROR(call, arguments, cause) FAILS(LI_STATUS_ERROR, call, arguments, cause)

static void is_not_a_polygon(LtPrim bad, const char *cause) {
    struct LtGrefNode node = {NULL, NULL};
    float list[10];
    ERROR(LiPrimitiveTriangulate, (bad, LI_TRIANGULATE_SIMPLE), cause);
    ERROR(LiPrimitiveHierarchicalTriangulate, (bad, &node), cause);
    ERROR(LiPrimitiveSetMeshingRefinement, (bad, NULL), cause);
    ERROR(LiPrimitiveReverse, (bad), cause);
    ERROR(trireme_prim_set_attribute, (bad, LI_PROP_VERT_UV, (double[]){0, 0}), cause);
    ERROR(trireme_prim_append_tdpack, (bad, list, 1, &(int){0}, 1), cause);
}

static void is_not_a_primitive(LtPrim bad, const char *cause) {
    is_not_a_polygon(bad, cause);
    ERROR(LiPrimitiveDestroy, (bad), cause);
    ERROR(trireme_prim_set_active, (bad, TRUE), cause);
    FAILS(0, trireme_prim_type, (bad), cause);
    FAILS(0, trireme_prim_vertex_count, (bad), cause);
    FAILS(0, trireme_prim_polygon_count, (bad), cause);
    FAILS(NULL, trireme_prim_positions, (bad), cause);
    FAILS(NULL, trireme_prim_indices, (bad), cause);
    FAILS(NULL, trireme_prim_source_polygons, (bad), cause);
    FAILS(NULL, trireme_prim_attribute, (bad, LI_PROP_VERT_UV), cause);
}

static void is_not_a_refinement(LtMeshingRefinement bad, const char *cause) {
    LtData data;
    ERROR(LiMeshingRefinementSetCriterion, (bad, LI_MESH_CRIT_POLY_COUNT, integer(1)), cause);
    ERROR(LiMeshingRefinementGetCriterion, (bad, LI_MESH_CRIT_POLY_COUNT, &data), cause);
    ERROR(LiMeshingRefinementUnSetCriterion, (bad, LI_MESH_CRIT_POLY_COUNT), cause);
    ERROR(LiMeshingRefinementDestroy, (bad), cause);
    FAILS(LI_STATE_UNKNOWN, LiMeshingRefinementCriterionState, (bad, LI_MESH_CRIT_POLY_COUNT), cause);
    if (!bad) return;
    LtPrim prim = attach(ell(), REFINEMENT(.pre_split = TRUE, .length = 1));
    struct LtGrefNode node = {bad, NULL};
    ERROR(LiPrimitiveSetMeshingRefinement, (prim, bad), cause);
    ERROR(LiPrimitiveHierarchicalTriangulate, (prim, &node), cause);
    ERROR(LiControlSet, (LI_CONTROL_MESHING_REFINEMENT, pointer(bad)), cause);
    CHECK(same(prim, ell()) && triangulated(prim, LI_TRIANGULATE_SIMPLE).triangles == 6);
}

static void bad_handles(void) {
    LtPrim destroyed = ell();
    LtMeshingRefinement ended = LiMeshingRefinementCreate();
    OK(LiPrimitiveDestroy(destroyed));
    OK(LiMeshingRefinementDestroy(ended));
    LtPrim successor = ell();
    void *strangers[] = {LiDataCreate(), &ended, (void *)1, (void *)-1};
    is_not_a_polygon(trireme_prim_create_surface(), "not a polygon or mesh");
    is_not_a_primitive(NULL, "NULL");
    is_not_a_primitive(destroyed, "destroyed");
    is_not_a_primitive((LtPrim)LiMeshingRefinementCreate(), "not that of a primitive");
    is_not_a_refinement(NULL, "NULL");
    is_not_a_refinement(ended, "destroyed");
    is_not_a_refinement((LtMeshingRefinement)successor, "not that of a refinement");
    for (size_t at = 0; at < COUNT(strangers); at++) {
        is_not_a_primitive(strangers[at], "not that of a primitive");
        is_not_a_refinement(strangers[at], "not that of a refinement");
    }
    ERROR(LiDataDestroy, ((LtData *)successor), "not from LiDataCreate");
    CHECK(same(successor, ell()));
}

/* `stray` belongs to none of the families that these calls take. */
static void unknown_constant(LtEnum stray) {
    LtPrim prim = ell();
    LtMeshingRefinement refinement = LiMeshingRefinementCreate();
    LtData data = *integer(1), values[2];
    double xyz[18] = {0};
    LiDataSetDoublePtr(&values[0], xyz);
    values[1] = values[0];
    ERROR(LiPrimitiveTriangulate, (prim, stray), "LI_TRIANGULATE_");
    ERROR(LiExecute, (stray), "LI_EXECUTE_TRIANGULATE");
    ERROR(LiControlSet, (stray, &data), "not a control");
    ERROR(LiControlGet, (stray, &data), "not a control");
    ERROR(LiMeshingRefinementSetCriterion, (refinement, stray, &data), "LI_MESH_CRIT_");
    ERROR(LiMeshingRefinementGetCriterion, (refinement, stray, &data), "LI_MESH_CRIT_");
    ERROR(LiMeshingRefinementUnSetCriterion, (refinement, stray), "LI_MESH_CRIT_");
    FAILS(LI_STATE_UNKNOWN, LiMeshingRefinementCriterionState, (refinement, stray), "LI_MESH_CRIT_");
    ERROR(LiMeshingRefinementSetCriterion, (refinement, LI_MESH_CRIT_METHOD, integer(stray)), "LI_TRIANGULATE_");
    ERROR(LiMeshingRefinementSetCriterion, (refinement, LI_MESH_CRIT_EDGE_SWAPPING, integer(stray)), "LI_EDGE_SWAP_");
    ERROR(trireme_prim_set_attribute, (prim, stray, xyz), "LI_PROP_");
    FAILS(NULL, trireme_prim_attribute, (prim, stray), "LI_PROP_");
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, 2, (LtProp[]){LI_PROP_VERT_WORLD, stray}, values), "LI_PROP_");
    CHECK(same(prim, ell()) && LiDataGetNat32(&data) == 1);
    CHECK(LiMeshingRefinementCriterionState(refinement, LI_MESH_CRIT_METHOD) == LI_STATE_NOT_SET);
}

static void bad_values(void) {
    LtMeshingRefinement refinement = REFINEMENT(.length = 2);
    const LtEnum length = LI_MESH_CRIT_MAX_EDGE_LENGTH, angle = LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE;
    const double lengths[] = {0, -1, NAN, -INFINITY}, angles[] = {-1, 181, NAN, INFINITY};
    for (size_t at = 0; at < COUNT(lengths); at++) {
        ERROR(LiMeshingRefinementSetCriterion, (refinement, length, number(lengths[at])), "above 0");
        ERROR(LiControlSet, (angle, number(angles[at])), "0 to 180");
    }
    ERROR(LiMeshingRefinementSetCriterion, (refinement, length, integer(1)), "not a Float or Double");
    ERROR(LiMeshingRefinementSetCriterion, (refinement, LI_MESH_CRIT_POLY_COUNT, number(1)), "Nat32");
    ERROR(LiMeshingRefinementSetCriterion, (refinement, LI_MESH_CRIT_METHOD, integer(LI_EDGE_SWAP_ALL)), "LI_TRIANGULATE_");
    ERROR(LiMeshingRefinementSetCriterion, (refinement, length, NULL), "NULL");
    ERROR(LiMeshingRefinementGetCriterion, (refinement, length, NULL), "NULL");
    ERROR(LiControlSet, (angle, NULL), "NULL");
    ERROR(LiControlGet, (angle, NULL), "NULL");
    ERROR(LiControlSet, (LI_CONTROL_MESHING_REFINEMENT, integer(0)), "not a GenericPtr");
    ERROR(LiControlSet, (TRIREME_CONTROL_TRIANGLE_LIMIT, number(9)), "Nat32");
    ERROR(LiControlSet, (LI_CONTROL_VERSION_NUMBER, integer(1)), "read-only");
    LtData data;
    CHECK(!LiMeshingRefinementGetCriterion(refinement, length, &data) && LiDataGetDouble(&data) == 2);
    CHECK(!LiControlGet(angle, &data) && LiDataGetDouble(&data) == 0.1);
}

#define NULL_DATA(Type)                                          \
    LiDataSet##Type(NULL, 0);                                    \
    CHECK(strstr(trireme_last_error(), "LiDataSet" #Type ": ")); \
    FAILS(0, LiDataGet##Type, (NULL), "NULL")

static void null_data(void) {
    NULL_DATA(Enum);
    NULL_DATA(Boolean);
    NULL_DATA(Nat32);
    NULL_DATA(Float);
    NULL_DATA(Double);
    NULL_DATA(GenericPtr);
    NULL_DATA(FloatPtr);
    NULL_DATA(DoublePtr);
    ERROR(LiDataDestroy, (NULL), "NULL");
    trireme_double_point_initialise(NULL, 0, 0, 0);
    LiPointInitialise((LtFloat *)NULL, 0, 0, 0);
    CHECK(strstr(trireme_last_error(), "point is NULL"));
}

static void bad_arrays(void) {
    double xyz[15] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, uv[10] = {0};
    const uint32_t faces[] = {0, 1, 2, 0, 2, 3}, sizes[] = {3, 3}, huge[] = {UINT32_MAX, 4};
    const LtProp props[] = {LI_PROP_VERT_WORLD, LI_PROP_VERT_UV};
    LtData values[2], nothing;
    LiDataSetDoublePtr(&values[0], xyz);
    LiDataSetDoublePtr(&values[1], uv);
    LiDataSetFloatPtr(&nothing, NULL);
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, 1, NULL, values), "props is NULL");
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, 1, props, NULL), "values is NULL");
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, 1, props, &nothing), "positions is NULL");
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, 2, props, (LtData[]){values[0], nothing}), "attribute is NULL");
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, 1, props, pointer(xyz)), "not a FloatPtr or DoublePtr");
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, 1, props + 1, values + 1), "LI_PROP_VERT_WORLD is missing");
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, 2, (LtProp[]){props[0], props[0]}, values), "twice");
    FAILS(NULL, LiPrimitiveCreateMesh, (2, NULL, NULL, faces, 4, 1, props, values), "vertices_per_loop is NULL");
    FAILS(NULL, trireme_prim_create, (NULL, 4, faces, sizes, NULL, 2), "positions is NULL");
    FAILS(NULL, trireme_prim_create, (xyz, 3, faces, sizes, NULL, 2), "polygon 1 uses index 3");
    FAILS(NULL, trireme_prim_create, (xyz, 4, NULL, sizes, NULL, 2), "polygon 1 uses index 4");

    /* None of these may read past the small arrays, nor may a sum wrap round. */
    FAILS(NULL, LiPrimitiveCreatePolygon, (UINT32_MAX, 1, props, values), "more than");
    FAILS(NULL, LiPrimitiveCreatePolygon, (3, UINT32_MAX, props, values), "nprops");
    FAILS(NULL, LiPrimitiveCreateMesh, (UINT32_MAX, NULL, sizes, faces, 4, 1, props, values), "more than");
    FAILS(NULL, LiPrimitiveCreateMesh, (2, NULL, sizes, faces, UINT32_MAX, 1, props, values), "more than");
    FAILS(NULL, trireme_prim_create, (xyz, SIZE_MAX, faces, sizes, NULL, 2), "more than");
    FAILS(NULL, trireme_prim_create, (xyz, 4, faces, sizes, NULL, SIZE_MAX), "more than");
    FAILS(NULL, trireme_prim_create, (xyz, 4, faces, huge, NULL, 2), "more than");
    FAILS(NULL, trireme_prim_create, (xyz, 4, faces, sizes, huge, 2), "more than");

    LtPrim prim = LiPrimitiveCreateMesh(2, NULL, sizes, faces, 5, 2, props, values);
    ERROR(trireme_prim_set_attribute, (prim, LI_PROP_VERT_UV, NULL), "NULL");
    ERROR(trireme_prim_set_attribute, (prim, LI_PROP_VERT_WORLD, xyz), "positions");
    const double bad[] = {NAN, INFINITY, -INFINITY};
    for (size_t at = 0; at < COUNT(bad); at++) {
        uv[6] = bad[at];
        ERROR(trireme_prim_set_attribute, (prim, LI_PROP_VERT_UV, uv), "polygon 1 uses vertex 3");
        FAILS(NULL, LiPrimitiveCreateMesh, (2, NULL, sizes, faces, 5, 2, props, values), "polygon 1 uses vertex 3");
        xyz[12 + at] = bad[at];
        FAILS(NULL, trireme_prim_create, (xyz, 5, faces, sizes, NULL, 2), ": vertex 4 has a NaN or infinite");
        FAILS(NULL, LiPrimitiveCreatePolygon, (5, 1, props, values), "polygon 0 uses vertex 4");
        xyz[12 + at] = 0;
    }
    CHECK(trireme_prim_attribute(prim, LI_PROP_VERT_UV)[6] == 0);
}

static void is_past_the_limit(LtPrim (*shape)(void), Criteria criteria) {
    LtPrim prim = attach(shape(), refinement_of(criteria));
    const double *positions = trireme_prim_positions(prim);
    ERROR(LiPrimitiveTriangulate, (prim, LI_TRIANGULATE_DEFAULT), "pass the limit");
    CHECK(same(prim, shape()) && trireme_prim_positions(prim) == positions);
}

static void limits(void) {
    LtPrim (*shapes[])(void) = {ell, cube};
    for (size_t at = 0; at < COUNT(shapes); at++) {
        OK(LiTerminate());
        is_past_the_limit(shapes[at], (Criteria){LI_TRIANGULATE_POLY_COUNT, .count = 200000001});
        is_past_the_limit(shapes[at], (Criteria){LI_TRIANGULATE_MAX_EDGE_LENGTH, .length = 1e-4});
        is_past_the_limit(shapes[at], (Criteria){LI_TRIANGULATE_MAX_EDGE_LENGTH, .length = 5e-324});
        is_past_the_limit(shapes[at], (Criteria){.pre_split = TRUE, .length = 1e-8});

        /* A result that just fits is made, and one triangle less of room refuses it. */
        const Criteria cases[] = {{.method = LI_TRIANGULATE_SIMPLE}, {.pre_split = TRUE, .length = 0.1},
                                  {LI_TRIANGULATE_POLY_COUNT, .count = 99}, {LI_TRIANGULATE_MAX_EDGE_LENGTH, .length = 0.2}};
        for (size_t k = 0; k < COUNT(cases); k++) {
            OK(LiTerminate());
            LtMeshingRefinement refinement = refinement_of(cases[k]);
            const LtNat32 needed = (LtNat32)triangulated(attach(shapes[at](), refinement), LI_TRIANGULATE_DEFAULT).triangles;
            OK(LiControlSet(TRIREME_CONTROL_TRIANGLE_LIMIT, integer(needed)));
            CHECK(triangulated(attach(shapes[at](), refinement), LI_TRIANGULATE_DEFAULT).triangles == needed);
            OK(LiControlSet(TRIREME_CONTROL_TRIANGLE_LIMIT, integer(needed - 1)));
            is_past_the_limit(shapes[at], cases[k]);
        }
    }
    OK(LiTerminate());
    LtPrim distant = polygon(3, (double[]){1e15, 1e15, 0, 1e15 + 2, 1e15, 0, 1e15, 1e15 + 2, 0});
    ERROR(LiPrimitiveTriangulate, (attach(distant, REFINEMENT(.length = 0.05)), LI_TRIANGULATE_MAX_EDGE_LENGTH), "spacing");
    CHECK(trireme_prim_vertex_count(distant) == 3);
}

int main(void) {
    const LtEnum strays[] = {0, -1, INT32_MAX, INT32_MIN, LI_STATE_SET, LI_PRIM_TYPE_MESH};
    bad_handles();
    for (size_t at = 0; at < COUNT(strays); at++) unknown_constant(strays[at]);
    bad_values();
    null_data();
    bad_arrays();
    limits();
    return LiTerminate();
}
