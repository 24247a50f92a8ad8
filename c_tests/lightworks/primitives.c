/* Making primitives and reading them back: loops, attributes, sources, reversal and TDPACK lists. */
#include "support.h"

static const double *attribute_at(LtPrim prim, LtProp prop, size_t vertex) {
    return trireme_prim_attribute(prim, prop) + (prop == LI_PROP_VERT_UV ? 2 : 3) * vertex;
}

static void creation_copies_loops_and_vertices(void) {
    /* An unused vertex, a hole, the plate round it, and a spot height; then a polygon of no loops. */
    float xyz[] = {9, 9, 9, 1, 1, 0, 2, 1, 0, 2, 2, 0, 1, 2, 0, 0, 0, 0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 3, 3, 0};
    LtNat32 indices[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, sizes[] = {4, 4, 1}, loops[] = {3, 0};
    LtProp prop = LI_PROP_VERT_WORLD;
    LtData value;
    LiDataSetFloatPtr(&value, xyz);
    LtPrim prim = LiPrimitiveCreateMesh(2, loops, sizes, indices, 10, 1, &prop, &value);
    CHECK(trireme_prim_type(prim) == LI_PRIM_TYPE_MESH && trireme_prim_polygon_count(prim) == 2);
    CHECK(!memcmp(trireme_prim_indices(prim), indices, sizeof indices) && !trireme_prim_attribute(prim, LI_PROP_VERT_UV));
    indices[0] = sizes[0] = loops[0] = 0;
    xyz[3] = 50;
    const Survey found = triangulated(prim, LI_TRIANGULATE_SIMPLE);
    CHECK(tiles(found, -15, 20, 1) && found.vertices == 9 && trireme_prim_vertex_count(prim) == 10);
    xyz[3] = 1;
    for (size_t at = 0; at < COUNT(xyz); at++) CHECK(trireme_prim_positions(prim)[at] == xyz[at]);

    LiDataSetFloatPtr(&value, xyz + 3);
    prim = LiPrimitiveCreateMesh(2, NULL, (LtNat32[]){4, 4}, NULL, 8, 1, &prop, &value);
    for (uint32_t at = 0; at < 8; at++) CHECK(trireme_prim_indices(prim)[at] == at);
    CHECK(near(triangulated(prim, LI_TRIANGULATE_SIMPLE).facing[2], 1 - 16));
    CHECK(trireme_prim_type(ell()) == LI_PRIM_TYPE_POLY && trireme_prim_polygon_count(ell()) == 1);
    CHECK(trireme_prim_type(trireme_prim_create_surface()) == LI_PRIM_TYPE_SURFACE);
    CHECK(triangulated(trireme_prim_create(NULL, 0, NULL, NULL, NULL, 0), LI_TRIANGULATE_SIMPLE).triangles == 0);
    CHECK(triangulated(polygon(0, NULL), LI_TRIANGULATE_SIMPLE).triangles == 0);
}

/* Attributes that are linear in position stay so, however the vertices came to be. */
static void attributes_are_interpolated(Criteria criteria) {
    double xyz[] = {0, 0, 0, 4, 3, 0, 5, 0, 0, 0, 6, 0}, colours[12], normals[12];
    float uv[8];
    for (int at = 0; at < 4; at++) {
        const double x = xyz[3 * at], y = xyz[3 * at + 1];
        uv[2 * at] = (float)(x + y), uv[2 * at + 1] = (float)(2 * y);
        memcpy(colours + 3 * at, (double[]){x, 1, x - y}, 3 * sizeof(double));
        memcpy(normals + 3 * at, (double[]){sin(x / 5), 0, cos(x / 5)}, 3 * sizeof(double));
    }
    const LtProp props[] = {LI_PROP_VERT_UV, LI_PROP_VERT_NORMAL, LI_PROP_VERT_WORLD};
    LtData values[3];
    LiDataSetFloatPtr(&values[0], uv);
    LiDataSetDoublePtr(&values[1], normals);
    LiDataSetDoublePtr(&values[2], xyz);
    LtPrim prim = attach(LiPrimitiveCreatePolygon(4, 3, props, values), refinement_of(criteria));
    OK(trireme_prim_set_attribute(prim, LI_PROP_VERT_COLOUR, colours));
    for (int call = 0; call < 2; call++) CHECK(triangulated(prim, LI_TRIANGULATE_DEFAULT).vertices > 4);
    for (size_t at = 0; at < trireme_prim_vertex_count(prim); at++) {
        const double *place = attribute_at(prim, LI_PROP_VERT_WORLD, at), x = place[0], y = place[1];
        const double *texture = attribute_at(prim, LI_PROP_VERT_UV, at), *normal = attribute_at(prim, LI_PROP_VERT_NORMAL, at);
        CHECK(near(texture[0], x + y) && near(texture[1], 2 * y));
        CHECK(near(distance(attribute_at(prim, LI_PROP_VERT_COLOUR, at), (double[]){x, 1, x - y}), 0));
        CHECK(near(dot(normal, normal), 1) && fabs(atan2(normal[0], normal[2]) - x / 5) < 0.03);
    }
}

static void a_crossing_takes_the_mean_of_both_edges(void) {
    /* The edges cross a quarter of the way along one and half way along the other. */
    LtPrim prim = polygon(4, (double[]){0, 0, 0, 4, 4, 0, 2, 0, 0, 0, 2, 0});
    OK(trireme_prim_set_attribute(prim, LI_PROP_VERT_UV, (double[]){0, 0, 8, 0, 0, 2, 0, 4}));
    CHECK(triangulated(prim, LI_TRIANGULATE_SIMPLE).triangles == 2 && trireme_prim_vertex_count(prim) == 5);
    CHECK(near(attribute_at(prim, LI_PROP_VERT_UV, 4)[0], 1) && near(attribute_at(prim, LI_PROP_VERT_UV, 4)[1], 1.5));
}

static void sources_last_through_many_calls(void) {
    LtPrim prim = cube();
    MESHED(prim, .method = LI_TRIANGULATE_SIMPLE);
    MESHED(prim, LI_TRIANGULATE_POLY_COUNT, LI_EDGE_SWAP_ALL, .count = 70);
    OK(LiPrimitiveReverse(prim));
    const Survey found = MESHED(prim, LI_TRIANGULATE_MAX_EDGE_LENGTH, LI_EDGE_SWAP_NEW, TRUE, .length = 0.3);
    CHECK(near(found.volume, -1) && !found.open_edges);
    for (size_t at = 0; at < 3 * found.triangles; at++) {
        const uint32_t face = trireme_prim_source_polygons(prim)[at / 3];
        CHECK(face < 6 && trireme_prim_positions(prim)[3 * trireme_prim_indices(prim)[at] + face / 2] == face % 2);
    }

    /* Polygon 0 has no area, and a swap between 1 and 2 leaves the lower number. */
    prim = trireme_prim_create(trireme_prim_positions(rhombus(0)), 4, (uint32_t[]){2, 2, 2, 0, 1, 2, 1, 0, 3}, (uint32_t[]){3, 3, 3}, NULL, 3);
    CHECK(MESHED(prim, .swapping = LI_EDGE_SWAP_NEW).triangles == 2);
    CHECK(trireme_prim_source_polygons(prim)[0] == 1 && trireme_prim_source_polygons(prim)[1] == 2);
    MESHED(prim, .swapping = LI_EDGE_SWAP_ALL);
    CHECK(trireme_prim_source_polygons(prim)[0] == 1 && trireme_prim_source_polygons(prim)[1] == 1);
}

static void reversing_turns_windings_and_normals(void) {
    LtPrim prim = rectangle(2, 1);
    OK(trireme_prim_set_attribute(prim, LI_PROP_VERT_NORMAL, (double[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0.6, 0, 0.8}));
    OK(LiPrimitiveReverse(prim));
    CHECK(trireme_prim_type(prim) == LI_PRIM_TYPE_POLY);
    CHECK(distance(attribute_at(prim, LI_PROP_VERT_NORMAL, 3), (double[]){-0.6, 0, -0.8}) == 0);
    CHECK(tiles(triangulated(prim, LI_TRIANGULATE_SIMPLE), -2, 6, 0));
    OK(LiPrimitiveReverse(prim));
    CHECK(tiles(survey(prim), 2, 6, 0) && attribute_at(prim, LI_PROP_VERT_NORMAL, 3)[0] == 0.6);

    prim = cube();
    OK(LiPrimitiveReverse(prim));
    OK(LiPrimitiveReverse(prim));
    CHECK(same(prim, cube()));
}

static void reversing_turns_over_loops_whose_areas_cancel(void) {
    /* A bow tie, with a point on one side. It is tried from each corner, with and without a repeat. */
    const double xyz[] = {0, 0, 0, 2, 2, 0, 2, 1, 0, 2, 0, 0, 0, 2, 0};
    for (uint32_t first = 0; first < 5; first++)
        for (uint32_t count = 5; count <= 6; count++) {
            uint32_t indices[6];
            double facing[3];
            for (uint32_t k = 0; k < count; k++) indices[count - 1 - k] = (first + 5 - k % 5) % 5;
            for (int reversals = 0; reversals < 3; reversals++) {
                LtPrim prim = trireme_prim_create(xyz, 5, indices, &count, NULL, 1);
                for (int k = 0; k < reversals; k++) OK(LiPrimitiveReverse(prim));
                facing[reversals] = triangulated(prim, LI_TRIANGULATE_SIMPLE).facing[2];
            }
            CHECK(fabs(facing[0]) == 2 && facing[1] == -facing[0] && facing[2] == facing[0]);
        }
}

static void triangles_are_appended_to_a_tdpack_list(void) {
    float list[6][10] = {{0}}, untouched[6][10] = {{0}};
    int used = 1;
    LtPrim prim = ell(), vast = rectangle(1e39, 1);
    REFUSED(trireme_prim_append_tdpack(prim, *list, 6, &used, 7), "not a triangle");
    triangulated(prim, LI_TRIANGULATE_SIMPLE);
    triangulated(vast, LI_TRIANGULATE_SIMPLE);
    REFUSED(trireme_prim_append_tdpack(vast, *list, 6, &used, 7), "overflows float");
    REFUSED(trireme_prim_append_tdpack(prim, *list, 4, &used, 7), "do not fit");
    REFUSED(trireme_prim_append_tdpack(prim, *list, -1, &used, 7), "do not fit");
    REFUSED(trireme_prim_append_tdpack(prim, *list, 6, NULL, 7), "ntri is NULL");
    REFUSED(trireme_prim_append_tdpack(prim, *list, 6, &(int){-1}, 7), "negative");
    REFUSED(trireme_prim_append_tdpack(prim, *list, INT32_MAX, &(int){INT32_MAX - 1}, 7), "overflow");
    CHECK(used == 1 && !memcmp(list, untouched, sizeof list));

    OK(trireme_prim_append_tdpack(prim, *list, 5, &used, 7));
    CHECK(used == 5 && !memcmp(list[0], untouched, sizeof *list) && !memcmp(list[5], untouched, sizeof *list));
    for (int at = 0; at < 4 * 9; at++) {
        CHECK(list[1 + at / 9][at % 9] == trireme_prim_positions(prim)[3 * trireme_prim_indices(prim)[at / 3] + at % 3]);
        CHECK(list[1 + at / 9][9] == 7);
    }
    OK(trireme_prim_append_tdpack(prim, NULL, 0, &used, 7));
    CHECK(used == 9);
}

/* Small loops are stored another way than large ones, and each takes over the memory of the last. */
static void loops_of_any_size_read_back_alike(void) {
    for (uint32_t corners = 3; corners < 72; corners++) {
        double xyz[3 * 72] = {0};
        for (uint32_t at = 0; at < corners; at++) xyz[3 * at] = at, xyz[3 * at + 1] = at * at;
        const double area = corners * (corners - 1.0) * (corners - 2) / 6;
        LtPrim prim = polygon(corners, xyz);
        const double *positions = trireme_prim_positions(prim);
        CHECK(!trireme_prim_attribute(prim, LI_PROP_VERT_COLOUR));
        OK(trireme_prim_set_attribute(prim, LI_PROP_VERT_COLOUR, xyz));
        if (corners % 3 == 0) CHECK(trireme_prim_indices(prim)[corners - 1] == corners - 1);
        if (corners % 3 == 1) CHECK(trireme_prim_source_polygons(prim)[0] == 0);
        CHECK(trireme_prim_positions(prim) == positions);
        for (int side = 1; side >= -1; side -= 2) {
            CHECK(near(triangulated(prim, LI_TRIANGULATE_SIMPLE).facing[2], side * area));
            CHECK(trireme_prim_polygon_count(prim) == corners - 2 && trireme_prim_vertex_count(prim) == corners);
            CHECK(!memcmp(trireme_prim_positions(prim), xyz, corners * 3 * sizeof *xyz));
            for (uint32_t at = 0; at < corners - 2; at++) CHECK(trireme_prim_source_polygons(prim)[at] == 0);
            OK(LiPrimitiveReverse(prim));
        }
        OK(LiPrimitiveDestroy(prim));
    }
}

int main(void) {
    creation_copies_loops_and_vertices();
    loops_of_any_size_read_back_alike();
    attributes_are_interpolated((Criteria){.method = LI_TRIANGULATE_SIMPLE});
    attributes_are_interpolated((Criteria){.pre_split = TRUE, .length = 0.7});
    attributes_are_interpolated((Criteria){LI_TRIANGULATE_POLY_COUNT, LI_EDGE_SWAP_ALL, .count = 60});
    attributes_are_interpolated((Criteria){LI_TRIANGULATE_MAX_EDGE_LENGTH, LI_EDGE_SWAP_NEW, TRUE, .length = 0.7});
    a_crossing_takes_the_mean_of_both_edges();
    sources_last_through_many_calls();
    reversing_turns_windings_and_normals();
    reversing_turns_over_loops_whose_areas_cancel();
    triangles_are_appended_to_a_tdpack_list();
    return LiTerminate();
}
