/* trireme_triangulate: its formats, options, results and errors. */
#include "support.h"

#define OPTIONS(...) (&(trireme_triangulate_options){sizeof(trireme_triangulate_options), __VA_ARGS__})

static const double ELL[] = {0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2};
static const uint32_t SIX = 6;
static const trireme_polygons AN_ELL = {ELL, 6, TRIREME_POINTS_DOUBLE2, 0, NULL, &SIX, NULL, 1};
static trireme_triangulation *result;

/* Surveys the result over the points `xy`, and checks that each new point is the sum of its parents. */
static Survey survey_result(const double *xy, size_t given) {
    const size_t added = trireme_triangulation_new_point_count(result);
    double *xyz = calloc(3 * (given + added), sizeof *xyz);
    for (size_t at = 0; at < given; at++) memcpy(xyz + 3 * at, xy + 2 * at, 2 * sizeof *xy);
    for (size_t at = 0; at < added; at++) {
        const trireme_parents parents = trireme_triangulation_parents(result)[at];
        double sum[3] = {0}, weight = 0;
        for (int k = 0; k < 4; k++) {
            CHECK(parents.vertices[k] < given + at && parents.weights[k] >= 0);
            weight += parents.weights[k];
            for (int axis = 0; axis < 3; axis++) sum[axis] += parents.weights[k] * xyz[3 * parents.vertices[k] + axis];
        }
        memcpy(xyz + 3 * (given + at), trireme_triangulation_new_points(result) + 3 * at, sizeof sum);
        CHECK(near(weight, 1) && near(distance(sum, xyz + 3 * (given + at)), 0));
    }
    const Survey found = survey_triangles(xyz, given + added, trireme_triangulation_triangles(result),
                                          trireme_triangulation_triangle_count(result));
    free(xyz);
    return found;
}

static Survey made(trireme_polygons input, const trireme_triangulate_options *options) {
    OK(trireme_triangulate(&input, options, result));
    return survey_result(input.points, input.point_count);
}

static void points_are_read_in_any_format_and_stride(void) {
    const int formats[] = {TRIREME_POINTS_FLOAT2, TRIREME_POINTS_FLOAT3, TRIREME_POINTS_DOUBLE2, TRIREME_POINTS_DOUBLE3};
    for (size_t kind = 0; kind < COUNT(formats); kind++)
        for (size_t gap = 0; gap < 10; gap++) {
            /* The gaps hold NaNs, and the block ends with the last point. */
            const size_t size = (kind < 2 ? sizeof(float) : sizeof(double)) * (2 + kind % 2), stride = size + gap;
            char *bytes = memset(malloc(5 * stride + size), 0xff, 5 * stride + size);
            for (size_t at = 0; at < 6; at++) {
                const double wide[] = {ELL[2 * at], ELL[2 * at + 1], 0};
                const float narrow[] = {(float)wide[0], (float)wide[1], 0};
                memcpy(bytes + at * stride, kind < 2 ? (const void *)narrow : wide, size);
            }
            const trireme_polygons input = {bytes, 6, formats[kind], gap ? stride : 0, NULL, &SIX, NULL, 1};
            OK(trireme_triangulate(&input, gap % 2 ? NULL : OPTIONS(.pre_split = 1, .max_edge_length = 1), result));
            CHECK(tiles(survey_result(ELL, 6), 3, 8, 0) && trireme_triangulation_new_point_count(result) == (gap % 2 ? 0 : 2));
            free(bytes);
        }
}

static void a_length_or_a_count_implies_its_method(void) {
    const trireme_polygons input = {ELL, 6, TRIREME_POINTS_DOUBLE2, 0, NULL, &SIX, NULL, 1};
    OK(trireme_triangulate(&input, OPTIONS(.triangle_count = 50), result));
    CHECK(trireme_triangulation_triangle_count(result) / 2 == 25);
    /* No triangle with sides of at most 0.1 has an area over 0.00434. */
    OK(trireme_triangulate(&input, OPTIONS(.max_edge_length = 0.1), result));
    CHECK(trireme_triangulation_triangle_count(result) > 3 / 0.00434);
    OK(trireme_triangulate(&input, OPTIONS(.method = TRIREME_METHOD_SIMPLE, .max_edge_length = 0.1, .triangle_count = 50), result));
    CHECK(trireme_triangulation_triangle_count(result) == 4);
}

static void options_are_the_criteria(void) {
    /* No control reaches this call. */
    OK(LiControlSet(LI_CONTROL_MESHING_REFINEMENT, pointer(REFINEMENT(.pre_split = TRUE, .length = 0.1))));
    OK(LiControlSet(TRIREME_CONTROL_TRIANGLE_LIMIT, integer(1)));
    CHECK(made(AN_ELL, NULL).triangles == 4 && made(AN_ELL, OPTIONS(.method = 0)).triangles == 4);
    Survey found = made(AN_ELL, OPTIONS(.method = TRIREME_METHOD_TRIANGLE_COUNT, .triangle_count = 100));
    CHECK(tiles(found, 3, 8, 0) && found.triangles / 2 == 50);
    found = made(AN_ELL, OPTIONS(TRIREME_METHOD_MAX_EDGE_LENGTH, TRIREME_SWAP_NEW, 1, .max_edge_length = 0.3));
    CHECK(tiles(found, 3, 8, 0) && found.longest <= 0.3 && !found.illegal_edges);

    /* A caller built with a shorter struct gets defaults for the rest. */
    trireme_triangulate_options *older = OPTIONS(.method = TRIREME_METHOD_TRIANGLE_COUNT, .triangle_count = 10, .triangle_limit = 1);
    older->size = offsetof(trireme_triangulate_options, triangle_limit);
    CHECK(made(AN_ELL, older).triangles / 2 == 5);

    const trireme_polygons fold = {trireme_prim_positions(rhombus(1)), 4, TRIREME_POINTS_DOUBLE3, 0,
                                   (uint32_t[]){0, 1, 2, 1, 0, 3}, (uint32_t[]){3, 3}, NULL, 2};
    OK(trireme_triangulate(&fold, OPTIONS(.swapping = TRIREME_SWAP_ALL), result));
    CHECK(trireme_triangulation_source_polygons(result)[0] == 0 && trireme_triangulation_source_polygons(result)[1] == 1);
    OK(trireme_triangulate(&fold, OPTIONS(.swapping = TRIREME_SWAP_ALL, .angle_tolerance = 2), result));
    CHECK(trireme_triangulation_source_polygons(result)[0] == 0 && trireme_triangulation_source_polygons(result)[1] == 0);
}

static void a_normal_fixes_the_plane_and_winding(void) {
    trireme_polygons backwards = AN_ELL;
    backwards.indices = (uint32_t[]){5, 4, 3, 2, 1, 0};
    CHECK(tiles(made(backwards, NULL), -3, 8, 0));
    CHECK(tiles(made(backwards, OPTIONS(.normal = {0, 0, 1e-300})), 3, 8, 0));
    CHECK(tiles(made(AN_ELL, OPTIONS(.swapping = TRIREME_SWAP_NEW, .normal = {1, 2, -30})), -3, 8, 0));
    CHECK(made(AN_ELL, OPTIONS(.normal = {1, 0, 0})).triangles == 0);
}

static void the_fill_rule_decides_overlaps(void) {
    /* Two squares of area 4 that overlap by 1. */
    const double xy[] = {0, 0, 2, 0, 2, 2, 0, 2, 1, 1, 3, 1, 3, 3, 1, 3};
    trireme_polygons input = {xy, 8, TRIREME_POINTS_DOUBLE2, 0, NULL, (uint32_t[]){4, 4}, (uint32_t[]){2}, 1};
    CHECK(near(made(input, NULL).facing[2], 6) && trireme_triangulation_new_point_count(result) == 2);
    for (int k = 0; k < 4; k++) CHECK(trireme_triangulation_parents(result)->weights[k] == 0.25);
    CHECK(tiles(made(input, OPTIONS(.fill_rule = TRIREME_FILL_NON_ZERO)), 7, 12, 0));
    CHECK(tiles(made(input, OPTIONS(.fill_rule = TRIREME_FILL_POSITIVE)), 7, 12, 0));
    CHECK(made(input, OPTIONS(.fill_rule = TRIREME_FILL_NEGATIVE)).triangles == 0);
    CHECK(tiles(made(input, OPTIONS(.fill_rule = TRIREME_FILL_NEGATIVE, .normal = {0, 0, -1})), -7, 12, 0));
    CHECK(tiles(made(input, OPTIONS(.fill_rule = TRIREME_FILL_AT_LEAST_TWO)), 1, 4, 0));
    input.indices = (uint32_t[]){0, 1, 2, 3, 7, 6, 5, 4};
    CHECK(near(made(input, OPTIONS(.fill_rule = TRIREME_FILL_NON_ZERO)).facing[2], 6));

    /* Separate polygons never meet. */
    input.loops_per_polygon = NULL, input.polygon_count = 2;
    CHECK(near(made(input, NULL).area, 8));
    CHECK(!memcmp(trireme_triangulation_source_polygons(result), (uint32_t[]){0, 0, 1, 1}, 4 * sizeof(uint32_t)));
}

#define BAD_OPTIONS(cause, ...) REFUSED(trireme_triangulate(&AN_ELL, OPTIONS(__VA_ARGS__), result), cause)
#define BAD_INPUT(cause, change)                                   \
    do {                                                           \
        trireme_polygons input = AN_ELL;                           \
        input.change;                                              \
        REFUSED(trireme_triangulate(&input, NULL, result), cause); \
    } while (0)

static void a_failure_leaves_the_result(void) {
    made(AN_ELL, OPTIONS(.pre_split = 1, .max_edge_length = 1));
    const uint32_t *triangles = trireme_triangulation_triangles(result);
    REFUSED(trireme_triangulate(NULL, NULL, result), "input is NULL");
    REFUSED(trireme_triangulate(&AN_ELL, NULL, NULL), "result is NULL");
    REFUSED(trireme_triangulate(&AN_ELL, &(trireme_triangulate_options){.size = 0}, result), "options.size");
    REFUSED(trireme_triangulate(&AN_ELL, &(trireme_triangulate_options){.size = sizeof(void *)}, result), "options.size");
    REFUSED(trireme_triangulate(&AN_ELL, &(trireme_triangulate_options){.size = 39}, result), "options.size");
    REFUSED(trireme_triangulate(&AN_ELL, &(trireme_triangulate_options){.size = SIZE_MAX}, result), "options.size");
    BAD_INPUT("points is NULL", points = NULL);
    BAD_INPUT("polygon 0 uses vertex 5", points = ((double[12]){[11] = NAN}));
    BAD_INPUT("polygon 0 uses index 5", point_count = 5);
    BAD_INPUT("more than", point_count = SIZE_MAX);
    BAD_INPUT("format", format = 0);
    BAD_INPUT("stride", stride = 15);
    BAD_INPUT("stride", stride = SIZE_MAX);
    BAD_INPUT("more than", polygon_count = SIZE_MAX);
    BAD_OPTIONS("method", .method = LI_TRIANGULATE_SIMPLE);
    BAD_OPTIONS("swapping", .swapping = TRIREME_FILL_NON_ZERO);
    BAD_OPTIONS("fill_rule", .fill_rule = TRIREME_SWAP_ALL);
    BAD_OPTIONS("above 0", .max_edge_length = NAN);
    BAD_OPTIONS("above 0", .max_edge_length = -1);
    BAD_OPTIONS("0 to 180", .angle_tolerance = INFINITY);
    BAD_OPTIONS("normal", .normal = {0, NAN, 1});
    BAD_OPTIONS("limit of 3", .triangle_limit = 3);
    BAD_OPTIONS("limit of 100", .method = TRIREME_METHOD_MAX_EDGE_LENGTH, .max_edge_length = 0.3, .triangle_limit = 100);
    const Survey found = survey_result(ELL, 6);
    CHECK(tiles(found, 3, 8, 0) && found.triangles == 6 && trireme_triangulation_triangles(result) == triangles);

    CHECK_REFUSED(!trireme_triangulation_triangle_count(NULL), "triangle_count: result is NULL");
    CHECK_REFUSED(!trireme_triangulation_triangles(NULL), "triangles: result is NULL");
    CHECK_REFUSED(!trireme_triangulation_source_polygons(NULL), "source_polygons: result is NULL");
    CHECK_REFUSED(!trireme_triangulation_new_point_count(NULL), "new_point_count: result is NULL");
    CHECK_REFUSED(!trireme_triangulation_new_points(NULL), "new_points: result is NULL");
    CHECK_REFUSED(!trireme_triangulation_parents(NULL), "parents: result is NULL");
    trireme_triangulation_destroy(NULL);
}

int main(void) {
    result = trireme_triangulation_create();
    CHECK(result && trireme_triangulation_triangle_count(result) == 0);
    points_are_read_in_any_format_and_stride();
    a_length_or_a_count_implies_its_method();
    options_are_the_criteria();
    a_normal_fixes_the_plane_and_winding();
    the_fill_rule_decides_overlaps();
    a_failure_leaves_the_result();
    OK(trireme_triangulate(&(trireme_polygons){.format = TRIREME_POINTS_FLOAT2}, NULL, result));
    CHECK(!trireme_triangulation_triangle_count(result) && !trireme_triangulation_new_point_count(result));
    trireme_triangulation_destroy(result);
    return LiTerminate();
}
