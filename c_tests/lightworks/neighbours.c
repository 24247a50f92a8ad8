/* The twins and the outline of a result. */
#include "check.h"

int main(void) {
    const double xy[] = {0, 0, 4, 0, 4, 4, 0, 4, 1, 1, 3, 1, 2, 3};
    const uint32_t sizes[] = {4, 3};
    uint32_t loop_count = 2, edge, open = 0;
    trireme_polygons input = {NULL, 7, TRIREME_POINTS_DOUBLE2, 0, NULL, NULL, NULL, 1};
    trireme_triangulation *result = trireme_triangulation_create();
    const uint32_t *twins, *corners;
    trireme_loops *outline = trireme_triangulation_outline(result);

    CHECK(outline && trireme_loops_count(outline) == 0);
    trireme_loops_destroy(outline);

    input.points = xy, input.vertices_per_loop = sizes, input.loops_per_polygon = &loop_count;
    CHECK(trireme_triangulate(&input, NULL, result) == TRIREME_OK);
    twins = trireme_triangulation_twins(result), corners = trireme_triangulation_triangles(result);
    for (edge = 0; edge < 21; edge++) {
        if (twins[edge] == TRIREME_NO_EDGE) open++;
        else CHECK(twins[twins[edge]] == edge && corners[twins[edge]] == corners[edge / 3 * 3 + (edge + 1) % 3]);
    }
    CHECK(open == 7);
    outline = trireme_triangulation_outline(result);

    /* A failure keeps the twins, and a success replaces them. */
    input.point_count = 2;
    CHECK(trireme_triangulate(&input, NULL, result) == TRIREME_ERROR && trireme_triangulation_twins(result) == twins);
    input.point_count = 4, loop_count = 1;
    CHECK(trireme_triangulate(&input, NULL, result) == TRIREME_OK);
    twins = trireme_triangulation_twins(result);
    for (edge = open = 0; edge < 6; edge++) {
        if (twins[edge] == TRIREME_NO_EDGE) open++;
        else CHECK(twins[edge] < 6 && twins[twins[edge]] == edge);
    }
    CHECK(open == 4);
    trireme_triangulation_destroy(result);

    /* An outline is the caller's, and outlives the result. */
    CHECK(trireme_loops_count(outline) == 2 && trireme_loops_starts(outline)[2] == 7);
    trireme_loops_destroy(outline);
    CHECK_REFUSED(!trireme_triangulation_twins(NULL), "result is NULL");
    CHECK_REFUSED(!trireme_triangulation_outline(NULL), "result is NULL");
    return 0;
}
