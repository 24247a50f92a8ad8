/* What each method, kind of swapping and pre-splitting makes. */
#include "support.h"

static const LtEnum SWAPPINGS[] = {LI_EDGE_SWAP_NONE, LI_EDGE_SWAP_NEW, LI_EDGE_SWAP_ALL};

static void each_method_tiles_the_polygon(LtEnum swapping) {
    const Survey found[] = {
        MESHED(ell(), LI_TRIANGULATE_SIMPLE, swapping, .length = 0.3, .count = 100),
        MESHED(ell(), LI_TRIANGULATE_POLY_COUNT, swapping, .length = 0.01, .count = 100),
        MESHED(ell(), LI_TRIANGULATE_MAX_EDGE_LENGTH, swapping, .length = 0.3, .count = 100000),
        MESHED(ell(), LI_TRIANGULATE_MAX_EDGE_LENGTH, swapping, TRUE, .length = 0.3),
        MESHED(ell(), LI_TRIANGULATE_MAX_EDGE_LENGTH, swapping, .pre_split = TRUE),
        MESHED(ell(), LI_TRIANGULATE_POLY_COUNT, swapping, .count = 2),
        MESHED(ell(), LI_TRIANGULATE_POLY_COUNT, swapping, TRUE, .length = 0.5, .count = 2),
    };
    for (size_t at = 0; at < COUNT(found); at++)
        CHECK(tiles(found[at], 3, 8, 0) && (swapping == LI_EDGE_SWAP_NONE || !found[at].illegal_edges));
    CHECK(found[0].triangles == 4 && found[4].triangles == 4 && found[5].triangles == 4);
    CHECK(found[1].triangles == 100 || found[1].triangles == 101);
    CHECK(found[2].longest <= 0.3 && found[2].triangles < 1000 && found[3].longest <= 0.3);
    CHECK(found[6].vertices == 16 && found[6].triangles == 14);
}

static void a_cube_stays_closed(LtEnum swapping) {
    for (int pre_split = 0; pre_split < 2; pre_split++) {
        const LtEnum methods[] = {LI_TRIANGULATE_SIMPLE, LI_TRIANGULATE_POLY_COUNT, LI_TRIANGULATE_MAX_EDGE_LENGTH};
        for (size_t at = 0; at < COUNT(methods); at++) {
            const Survey found = MESHED(cube(), methods[at], swapping, pre_split, 0.3, 200);
            CHECK(!found.open_edges && found.vertices + found.triangles == found.edges + 2);
            CHECK(near(found.area, 6) && near(found.volume, 1) && !found.flat_triangles);
            CHECK(at == 0 ? found.vertices == 8 + 36u * pre_split : at == 1 ? found.triangles == 200 : found.longest <= 0.3);
        }
    }
}

static void the_longest_edge_is_halved_first(void) {
    LtPrim scalene = polygon(3, (double[]){0, 0, 0, 4, 0, 0, 0, 3, 0});
    CHECK(MESHED(scalene, LI_TRIANGULATE_POLY_COUNT, .count = 4).triangles == 4);
    const double middles[] = {2, 1.5, 0, 2, 0, 0, 0, 1.5, 0};
    CHECK(!memcmp(trireme_prim_positions(scalene) + 9, middles, sizeof middles));

    /* Edges 0-2 and 1-2 tie, and the lower pair wins. */
    LtPrim isosceles = polygon(3, (double[]){1, 0, 0, -1, 0, 0, 0, 4, 0});
    CHECK(MESHED(isosceles, LI_TRIANGULATE_POLY_COUNT, .count = 2).triangles == 2);
    CHECK(trireme_prim_positions(isosceles)[9] == 0.5);

    LtPrim line = polygon(3, (double[]){0, 0, 0, 1, 1, 1, 3, 3, 3});
    REFUSED(LiPrimitiveTriangulate(attach(line, REFINEMENT(.count = 1)), LI_TRIANGULATE_POLY_COUNT), "no area");
    CHECK(triangulated(line, LI_TRIANGULATE_SIMPLE).triangles == 0 && trireme_prim_vertex_count(line) == 3);
}

static void pre_splitting_makes_the_fewest_equal_pieces(void) {
    LtPrim prim = rectangle(0.9, 0.3);
    CHECK(MESHED(prim, .pre_split = TRUE, .length = 0.1).vertices == 24);
    for (size_t at = 0; at < 3 * 24; at++) {
        const double tenths = 10 * trireme_prim_positions(prim)[at];
        CHECK(near(tenths, round(tenths)));
    }
    CHECK(MESHED(rectangle(1 + 1e-13, 1), .pre_split = TRUE, .length = 1).vertices == 4);
    CHECK(MESHED(rectangle(1 + 1e-11, 1), .pre_split = TRUE, .length = 1).vertices == 6);

    /* The bridge to the hole is longer than the limit, and gets no vertex. */
    LtPrim keyhole = polygon(10, (double[]){0, 0, 0, 5, 0, 0, 5, 5, 0, 0, 5, 0, 0, 0, 0, 2, 2, 0, 2, 3, 0, 3, 3, 0, 3, 2, 0, 2, 2, 0});
    CHECK(tiles(MESHED(keyhole, .pre_split = TRUE, .length = 1), 24, 24, 1));
    CHECK(trireme_prim_vertex_count(keyhole) == 10 + 16);
}

static int swaps(LtPrim prim, LtEnum swapping) {
    CHECK(MESHED(prim, .swapping = swapping).triangles >= 2);
    return !has_edge(prim, 0, 1);
}

static void only_flat_edges_between_two_faces_swap(void) {
    CHECK(!swaps(rhombus(0), LI_EDGE_SWAP_NONE) && !swaps(rhombus(0), LI_EDGE_SWAP_NEW));
    CHECK(swaps(rhombus(0), LI_EDGE_SWAP_ALL));
    CHECK(swaps(rhombus(0.09), LI_EDGE_SWAP_ALL) && !swaps(rhombus(0.11), LI_EDGE_SWAP_ALL));
    OK(LiControlSet(LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE, number(10)));
    CHECK(swaps(rhombus(9), LI_EDGE_SWAP_ALL) && !swaps(rhombus(11), LI_EDGE_SWAP_ALL));

    const double xyz[] = {-4, 0, 0, 4, 0, 0, 0, 1, 0, 0, -1, 0, -4, 0, 0, 4, 0, 0, 0, 0, 9};
    const uint32_t threes[] = {3, 3, 3}, seam[] = {0, 1, 2, 5, 4, 3}, opposed[] = {0, 1, 2, 0, 1, 3};
    const uint32_t fin[] = {0, 1, 2, 1, 0, 3, 0, 1, 6}, taken[] = {0, 1, 2, 1, 0, 3, 2, 3, 6};
    CHECK(!swaps(trireme_prim_create(xyz, 7, seam, threes, NULL, 2), LI_EDGE_SWAP_ALL));
    CHECK(!swaps(trireme_prim_create(xyz, 7, opposed, threes, NULL, 2), LI_EDGE_SWAP_ALL));
    CHECK(!swaps(trireme_prim_create(xyz, 7, taken, threes, NULL, 3), LI_EDGE_SWAP_ALL));
    LtPrim finned = trireme_prim_create(xyz, 7, fin, threes, NULL, 3);
    CHECK(!swaps(finned, LI_EDGE_SWAP_ALL) && !has_edge(finned, 2, 3));

    /* A cocircular tie stays, whichever diagonal it has. */
    const double square[] = {0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0};
    CHECK(!swaps(trireme_prim_create(square, 4, fin, threes, NULL, 2), LI_EDGE_SWAP_ALL));
}

/* A fold of 0.9 degrees that is one float step high counts as flat only if the input was floats. */
static void rounding_to_float_does_not_stop_swaps(void) {
    double xyz[] = {-4, 0, 1 << 17, 4, 0, 1 << 17, 0, 1, 1 << 17, 0, -1, (1 << 17) + 1.0 / 64};
    const uint32_t faces[] = {0, 1, 2, 1, 0, 3}, sizes[] = {3, 3};
    CHECK(swaps(trireme_prim_create(xyz, 4, faces, sizes, NULL, 2), LI_EDGE_SWAP_ALL));
    xyz[0] += 1e-9;
    CHECK(!swaps(trireme_prim_create(xyz, 4, faces, sizes, NULL, 2), LI_EDGE_SWAP_ALL));
}

static void swapping_new_edges_gives_nested_meshes(void) {
    LtPrim prim = rhombus(0), again = rhombus(0);
    MESHED(prim, LI_TRIANGULATE_POLY_COUNT, LI_EDGE_SWAP_NEW, .count = 9);
    MESHED(again, LI_TRIANGULATE_POLY_COUNT, LI_EDGE_SWAP_NEW, .count = 9);
    MESHED(again, LI_TRIANGULATE_SIMPLE, .swapping = LI_EDGE_SWAP_NEW);
    CHECK(same(prim, again));

    /* Each fine triangle has all its corners in one coarse triangle. */
    const size_t fine = MESHED(prim, LI_TRIANGULATE_MAX_EDGE_LENGTH, LI_EDGE_SWAP_NEW, TRUE, .length = 0.4).triangles;
    const double *xyz = trireme_prim_positions(prim);
    for (size_t at = 0; at < fine; at++) {
        int holders = 0;
        for (size_t coarse = 0; coarse < trireme_prim_polygon_count(again); coarse++) {
            const uint32_t *outer = trireme_prim_indices(again) + 3 * coarse, *inner = trireme_prim_indices(prim) + 3 * at;
            int inside = 1;
            for (int k = 0; k < 9; k++) {
                double vector[3];
                area_of(xyz + 3 * outer[k % 3], xyz + 3 * outer[(k + 1) % 3], xyz + 3 * inner[k / 3], vector);
                inside &= vector[2] > -1e-12;
            }
            holders += inside;
        }
        CHECK(holders == 1);
    }
}

int main(void) {
    for (size_t at = 0; at < COUNT(SWAPPINGS); at++) {
        each_method_tiles_the_polygon(SWAPPINGS[at]);
        a_cube_stays_closed(SWAPPINGS[at]);
    }
    the_longest_edge_is_halved_first();
    pre_splitting_makes_the_fewest_equal_pieces();
    rounding_to_float_does_not_stop_swaps();
    swapping_new_edges_gives_nested_meshes();
    only_flat_edges_between_two_faces_swap();
    return LiTerminate();
}
