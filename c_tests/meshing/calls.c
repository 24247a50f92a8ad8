/* trireme_mesh through the C interface. The Rust tests check the geometry in depth. */
#include <math.h>
#include <stddef.h>

#include "check.h"

/* A square, and a ridge that leaves it. */
static float points[6][3] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}, {2, 2, 8}, {6, 2, 4}};
static const uint32_t four = 4, two = 2, ridge[] = {4, 5};
static const trireme_polygons plot = {points, 6, TRIREME_POINTS_FLOAT3, 0, NULL, &four, NULL, 1};
static const trireme_mesh_options with_ridge = {
    .size = sizeof with_ridge, .line_indices = ridge, .vertices_per_line = &two, .line_count = 1};

static size_t edges_from(const trireme_triangulation *result, uint32_t source) {
    size_t count = 0;
    for (size_t edge = 0; edge < 3 * trireme_triangulation_triangle_count(result); edge++)
        count += trireme_triangulation_source_edges(result)[edge] == source;
    return count;
}

static void check_ridge(const trireme_triangulation *result) {
    CHECK(trireme_triangulation_triangle_count(result) == 5 && trireme_triangulation_new_point_count(result) == 1);
    const double *crossing = trireme_triangulation_new_points(result);
    CHECK(crossing[0] == 4 && crossing[1] == 2 && crossing[2] == 3);
    CHECK(edges_from(result, 0) == 1 && edges_from(result, 1) == 2 && edges_from(result, 4) == 2);
    for (size_t edge = 0; edge < 15; edge++)
        CHECK((trireme_triangulation_twins(result)[edge] == TRIREME_NO_EDGE) ==
              (trireme_triangulation_source_edges(result)[edge] < 4));
}

static void meshes(trireme_triangulation *result) {
    const trireme_polygons bare = {.points = points, .point_count = 6, .format = TRIREME_POINTS_FLOAT3};
    CHECK(!trireme_triangulation_source_edges(result));
    CHECK(!trireme_mesh(&bare, NULL, result) && edges_from(result, TRIREME_NO_EDGE) == 15);
    CHECK(trireme_triangulation_twins(result));

    trireme_mesh_options options = {.size = sizeof options, .min_angle = 30, .max_area = 0.5};
    CHECK(!trireme_mesh(&plot, &options, result) && trireme_triangulation_triangle_count(result) >= 32);
    CHECK(edges_from(result, 0) > 1);
    options.keep_boundary = 1;
    CHECK(!trireme_mesh(&plot, &options, result) && edges_from(result, 0) == 1);
    options.size = offsetof(trireme_mesh_options, min_angle);
    CHECK(!trireme_mesh(&plot, &options, result) && trireme_triangulation_triangle_count(result) == 4);

    options = (trireme_mesh_options){.size = sizeof options, .fill_rule = TRIREME_FILL_NEGATIVE};
    CHECK(!trireme_mesh(&plot, &options, result) && trireme_triangulation_triangle_count(result) == 0);
    options.normal[2] = -1;
    CHECK(!trireme_mesh(&plot, &options, result) && trireme_triangulation_triangle_count(result) == 4);

    for (int call = 0; call < 2; call++)
        CHECK(!trireme_triangulate(&plot, NULL, result) && !trireme_triangulation_source_edges(result));
}

#define CHECK_OPTION_REFUSED(member, value, cause)                   \
    do {                                                             \
        trireme_mesh_options options = with_ridge;                   \
        options.member = value;                                      \
        CHECK_REFUSED(trireme_mesh(&plot, &options, result), cause); \
    } while (0)

static void refusals(trireme_triangulation *result) {
    static const uint32_t past[] = {4, 6}, threes[] = {3, 3};
    CHECK(!trireme_mesh(&plot, &with_ridge, result));
    check_ridge(result);
    const uint32_t *triangles = trireme_triangulation_triangles(result);

    CHECK_OPTION_REFUSED(size, 0, "options.size");
    CHECK_OPTION_REFUSED(line_indices, past, "index 6");
    CHECK_OPTION_REFUSED(vertices_per_line, NULL, "vertices_per_line");
    CHECK_OPTION_REFUSED(min_angle, 34, "angle");
    CHECK_OPTION_REFUSED(max_area, -1, "area");
    CHECK_OPTION_REFUSED(max_area, 1e-12, "limit");
    CHECK_OPTION_REFUSED(normal[1], NAN, "normal");
    CHECK_OPTION_REFUSED(fill_rule, 7, "fill_rule");
    CHECK_OPTION_REFUSED(triangle_limit, 4, "limit of 4");
    const trireme_polygons pair = {points, 6, TRIREME_POINTS_FLOAT3, 0, NULL, threes, NULL, 2};
    CHECK_REFUSED(trireme_mesh(&pair, NULL, result), "2 polygons");
    CHECK_REFUSED(trireme_mesh(NULL, NULL, result), "input");
    CHECK_REFUSED(trireme_mesh(&plot, NULL, NULL), "result");
    CHECK_REFUSED(!trireme_triangulation_source_edges(NULL), "result");
    points[5][2] = INFINITY;
    CHECK_REFUSED(trireme_mesh(&plot, NULL, result), "point 5");

    CHECK(trireme_triangulation_triangles(result) == triangles);
    check_ridge(result);
}

int main(void) {
    trireme_triangulation *result = trireme_triangulation_create();
    meshes(result);
    refusals(result);
    trireme_triangulation_destroy(result);
    return 0;
}
