/* Bad arguments give a clear error and write nothing. */
#include <math.h>

#include "check.h"

int main(void) {
    double xy[2 * 50], out[4] = {9, 9, 9, 9};
    uint32_t triangle = 1000;
    int inside = 9;
    CHECK(trireme_world_random_points(1, 50, xy) == TRIREME_OK);
    trireme_world *world = trireme_world_on_map(xy, 50, 0);

    CHECK_REFUSED(trireme_world_random_points(1, 1, NULL), "xy is NULL");
    CHECK_REFUSED(!trireme_world_on_map(NULL, 1, 0), "xy is NULL");
    CHECK_REFUSED(!trireme_world_on_sphere(NULL, 4), "xy is NULL");
    CHECK_REFUSED(!trireme_world_vertex_count(NULL), "vertex_count: world is NULL");
    CHECK_REFUSED(!trireme_world_triangle_count(NULL), "triangle_count: world is NULL");
    CHECK_REFUSED(!trireme_world_points(NULL), "points: world is NULL");
    CHECK_REFUSED(!trireme_world_welded(NULL), "welded: world is NULL");
    CHECK_REFUSED(!trireme_world_triangles(NULL), "triangles: world is NULL");
    CHECK_REFUSED(!trireme_world_twins(NULL), "twins: world is NULL");
    CHECK_REFUSED(trireme_world_measure(NULL, out, NULL), "measure: world is NULL");
    CHECK_REFUSED(trireme_world_locate(NULL, xy, 1, &triangle), "locate: world is NULL");
    CHECK_REFUSED(trireme_world_locate(world, xy, 1, NULL), "triangles is NULL");
    CHECK_REFUSED(trireme_world_contains(world, 0, 0, 0, NULL), "inside is NULL");
    CHECK_REFUSED(!trireme_world_outline(NULL, &triangle, 1), "outline: world is NULL");
    CHECK_REFUSED(!trireme_world_outline(world, NULL, 1), "triangles is NULL");
    CHECK_REFUSED(!trireme_loops_count(NULL), "count: loops is NULL");
    CHECK_REFUSED(!trireme_loops_starts(NULL), "starts: loops is NULL");
    CHECK_REFUSED(!trireme_loops_edges(NULL), "edges: loops is NULL");
    CHECK_REFUSED(trireme_world_to_lonlat(xy, 1, NULL), "lonlat is NULL");
    CHECK_REFUSED(trireme_world_from_lonlat(NULL, 1, out), "lonlat is NULL");
    trireme_world_destroy(NULL);
    trireme_loops_destroy(NULL);

    /* None of these may read or write past the small arrays. */
    CHECK_REFUSED(!trireme_world_on_map(xy, TRIREME_WORLD_MAX_POINTS + 1, 0), "limit is 100000000");
    CHECK_REFUSED(!trireme_world_on_map(xy, 50, (size_t)-1), "seam points are too many");
    CHECK_REFUSED(!trireme_world_on_sphere(xy, (size_t)-1), "too many");
    CHECK_REFUSED(trireme_world_random_points(1, (size_t)-1, xy), "too many");
    CHECK_REFUSED(trireme_world_locate(world, xy, (size_t)-1, &triangle), "too many");
    CHECK_REFUSED(trireme_world_to_lonlat(xy, (size_t)-1, out), "too many");
    CHECK_REFUSED(!trireme_world_outline(world, &triangle, (size_t)-1), "cannot have");

    CHECK_REFUSED(!trireme_world_outline(world, &triangle, 1), "no triangle 1000");
    CHECK_REFUSED(trireme_world_contains(world, triangle, 0, 0, &inside), "no triangle 1000");
    CHECK_REFUSED(!trireme_world_on_sphere(xy, 3), "at least 4");
    xy[2 * 31 + 1] = NAN;
    CHECK_REFUSED(!trireme_world_on_map(xy, 50, 0), "point 31 has a coordinate that is NaN");
    CHECK_REFUSED(trireme_world_from_lonlat(xy + 60, 2, out), "point 1 is not on the globe");
    xy[2 * 7] = INFINITY;
    CHECK_REFUSED(!trireme_world_on_sphere(xy, 50), "point 7 is outside the oval");
    CHECK_REFUSED(trireme_world_to_lonlat(xy + 12, 2, out), "point 1 is outside the oval");
    CHECK(out[0] == 9 && out[1] == 9 && inside == 9 && triangle == 1000);
    CHECK(trireme_world_locate(world, xy + 14, 1, &triangle) == TRIREME_OK && triangle == UINT32_MAX);
    trireme_world_destroy(world);
    return 0;
}
