/* What trireme_paint_order and trireme_tdpack_view promise C callers. tests/depth judges the order. */
#include <math.h>
#include <ncarg/ncargC.h>

#include "check.h"

/* A floor at map coordinates, a triangle above it, and a line and a dot. */
#define X 512345.67
#define Y 6789012.34
static const double xyz[][3] = {{X, Y, 0},     {X + 4, Y, 0},      {X, Y + 4, 0},     {X, Y, 2},        {X + 4, Y, 2},
                                {X, Y + 4, 2}, {X + 1, Y + 1, -1}, {X + 1, Y + 1, 1}, {X + 1, Y + 2, 3}};
static const double down[3] = {0, 0, -5}, up[3] = {0, 0, 1e-9}, above[3] = {X + 2, Y + 1, 9};
static trireme_triangulation *result;

static int has_sources(size_t count, const uint32_t *sources) {
    return trireme_triangulation_triangle_count(result) == count &&
           memcmp(trireme_triangulation_source_polygons(result), sources, count * sizeof *sources) == 0;
}

static trireme_polygons everything(void) {
    static const uint32_t sizes[] = {3, 3, 2, 1};
    return (trireme_polygons){
        .points = xyz, .point_count = 9, .format = TRIREME_POINTS_DOUBLE3, .vertices_per_loop = sizes, .polygon_count = 4};
}

static void a_triangle_mesh_needs_no_sizes(void) {
    const uint32_t indices[] = {3, 4, 5, 0, 1, 2};
    trireme_polygons mesh = {.points = xyz, .point_count = 9, .format = TRIREME_POINTS_DOUBLE3, .polygon_count = 2};
    CHECK(trireme_paint_order(&mesh, NULL, NULL, up, result) == TRIREME_OK && has_sources(2, (uint32_t[]){1, 0}));
    CHECK(trireme_paint_order(&mesh, NULL, above, down, result) == TRIREME_OK && has_sources(2, (uint32_t[]){0, 1}));
    mesh.indices = indices;
    CHECK(trireme_paint_order(&mesh, NULL, NULL, down, result) == TRIREME_OK && has_sources(2, (uint32_t[]){1, 0}));
    CHECK(trireme_triangulate(&mesh, NULL, result) == TRIREME_OK && has_sources(2, (uint32_t[]){0, 1}));
    mesh.loops_per_polygon = (uint32_t[]){1, 1};
    CHECK(trireme_triangulate(&mesh, NULL, result) == TRIREME_OK && has_sources(2, (uint32_t[]){0, 1}));
    mesh.loops_per_polygon = (uint32_t[]){1, 2};
    CHECK_REFUSED(trireme_triangulate(&mesh, NULL, result), "vertices_per_loop is NULL");
}

static void a_line_is_cut_where_it_passes_through_a_face(void) {
    const trireme_polygons input = everything();
    CHECK(trireme_paint_order(&input, NULL, above, down, result) == TRIREME_OK);
    CHECK(has_sources(5, (uint32_t[]){2, 0, 2, 1, 3}));
    const uint32_t *pieces = trireme_triangulation_triangles(result);
    CHECK(memcmp(pieces, (uint32_t[]){6, 9, 9}, 12) == 0 && memcmp(pieces + 6, (uint32_t[]){9, 7, 7}, 12) == 0);
    CHECK(memcmp(pieces + 12, (uint32_t[]){8, 8, 8}, 12) == 0);
    const double *cut = trireme_triangulation_new_points(result);
    const trireme_parents *parents = trireme_triangulation_parents(result);
    CHECK(trireme_triangulation_new_point_count(result) == 1 && cut[0] == X + 1 && cut[1] == Y + 1 && fabs(cut[2]) < 1e-6);
    CHECK(parents->vertices[0] + parents->vertices[1] == 6 + 7 && fabs(parents->weights[0] - 0.5) < 1e-6);
    CHECK(trireme_triangulation_twins(result) != NULL);
}

static void bad_input_leaves_the_result(void) {
    const trireme_triangulate_options few = {.size = sizeof few, .triangle_limit = 4};
    trireme_polygons input = everything();
    CHECK_REFUSED(trireme_paint_order(NULL, NULL, above, down, result), "input is NULL");
    CHECK_REFUSED(trireme_paint_order(&input, NULL, above, down, NULL), "result is NULL");
    CHECK_REFUSED(trireme_paint_order(&input, NULL, above, NULL, result), "forward is NULL");
    CHECK_REFUSED(trireme_paint_order(&input, NULL, above, (double[]){0, 0, 0}, result), "direction of view");
    CHECK_REFUSED(trireme_paint_order(&input, NULL, (double[]){0, NAN, 0}, down, result), "the eye");
    CHECK_REFUSED(trireme_paint_order(&input, &few, above, down, result), "limit of 4");
    input.point_count = 8;
    CHECK_REFUSED(trireme_paint_order(&input, NULL, above, down, result), "polygon 3 uses index 8");
    CHECK(has_sources(5, (uint32_t[]){2, 0, 2, 1, 3}) && trireme_triangulation_new_point_count(result) == 1);
}

static void the_view_is_that_of_the_last_tdinit(void) {
    float eye[3], viewport[4], window[4];
    trireme_tdpack_view(NULL, NULL, NULL);
    trireme_tdpack_view(eye, viewport, window);
    CHECK(eye[2] == 9 && viewport[1] == 0.95f && fabsf(window[3] - 1.890896f) < 1e-6f);
    for (int set = 0; set < 2; set++) {
        c_tdseti("SET", set), c_tdsetr("FOV", 90), c_tdsetr("VPT", 0.5f);
        c_tdinit(0, (float)(-4 - set), 0, 0, 0, 0, 0, 0, 1, 0.25f);
        c_tdsetr("FOV", 10), c_tdsetr("VPT", 0.9f);
        trireme_tdpack_view(eye, viewport, window);
        CHECK(eye[0] == 0.25f && eye[1] == -4 - set && eye[2] == 0 && viewport[0] == 0.05f && viewport[3] == 0.5f);
        CHECK(fabs(window[1] - (4 + set)) < 1e-5 && fabs(window[2] + (4 + set) / 2.0) < 1e-5);
    }
}

int main(void) {
    CHECK((result = trireme_triangulation_create()) != NULL);
    a_triangle_mesh_needs_no_sizes();
    a_line_is_cut_where_it_passes_through_a_face();
    bad_input_leaves_the_result();
    the_view_is_that_of_the_last_tdinit();
    trireme_triangulation_destroy(result);
    return 0;
}
