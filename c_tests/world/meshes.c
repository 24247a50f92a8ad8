/* Every call of a world, through the arrays that a C caller sees. */
#include <math.h>

#include "check.h"

enum { COUNT = 2000 };
static double xy[2 * COUNT];

static uint32_t next(uint32_t edge) { return edge / 3 * 3 + (edge + 1) % 3; }

static void check_world(trireme_world *world, double area) {
    CHECK(world);
    size_t triangles = trireme_world_triangle_count(world), distinct = 0;
    const uint32_t *corners = trireme_world_triangles(world), *twins = trireme_world_twins(world);
    const uint32_t *welded = trireme_world_welded(world);
    CHECK(memcmp(trireme_world_points(world), xy, sizeof xy) == 0);
    for (size_t vertex = 0; vertex < trireme_world_vertex_count(world); vertex++) distinct += welded[vertex] == vertex;
    CHECK(triangles == 2 * distinct - 4);

    double *areas = malloc(triangles * sizeof *areas), *lengths = malloc(3 * triangles * sizeof *lengths), sum = 0;
    CHECK(trireme_world_measure(world, areas, NULL) == TRIREME_OK);
    CHECK(trireme_world_measure(world, NULL, lengths) == TRIREME_OK);
    for (uint32_t edge = 0; edge < 3 * triangles; edge++) {
        CHECK(twins[twins[edge]] == edge && welded[corners[twins[edge]]] == welded[corners[next(edge)]]);
        CHECK(lengths[edge] > 0 && lengths[edge] == lengths[twins[edge]]);
        sum += areas[edge / 3] / 3;
    }
    CHECK(fabs(sum - area) < 0.001 * area);
    free(lengths);
    free(areas);

    /* A vertex is in one of its own triangles. */
    static uint32_t found[COUNT];
    int inside;
    CHECK(trireme_world_locate(world, xy, COUNT, found) == TRIREME_OK);
    for (uint32_t point = 0; point < COUNT; point++) {
        const uint32_t *own = corners + 3 * found[point];
        CHECK(own[0] == point || own[1] == point || own[2] == point);
    }
    CHECK(trireme_world_contains(world, found[0], xy[0], xy[1], &inside) == TRIREME_OK && inside == 1);
    CHECK(trireme_world_contains(world, found[0], -xy[0], -xy[1], &inside) == TRIREME_OK && inside == 0);

    /* A triangle's three neighbours are three islands, and with it they are one. */
    const uint32_t *sides = twins + 3 * found[0];
    uint32_t region[4] = {sides[0] / 3, sides[1] / 3, sides[2] / 3, found[0]};
    for (size_t members = 3; members <= 4; members++) {
        trireme_loops *loops = trireme_world_outline(world, region, members);
        size_t count = trireme_loops_count(loops);
        const uint32_t *starts = trireme_loops_starts(loops), *edges = trireme_loops_edges(loops);
        CHECK(count == (members == 3 ? 3 : 1) && starts[0] == 0 && starts[count] == (members == 3 ? 9 : 6));
        CHECK(welded[corners[next(edges[0])]] == welded[corners[edges[1]]]);
        trireme_loops_destroy(loops);
    }
    trireme_world_destroy(world);
}

int main(void) {
    CHECK(trireme_world_random_points(3, COUNT, xy) == TRIREME_OK);
    check_world(trireme_world_on_map(xy, COUNT, 0), M_PI * M_PI * M_PI_2);
    check_world(trireme_world_on_sphere(xy, COUNT), 4 * M_PI);

    /* Half way up the map, the latitude's sine is 1/3 + sqrt(3) / (2 pi). */
    double place[2] = {M_PI * sqrt(3) / 4, M_PI / 4};
    CHECK(trireme_world_to_lonlat(place, 1, place) == TRIREME_OK);
    CHECK(fabs(place[0] - M_PI_2) < 1e-14 && fabs(sin(place[1]) - 1.0 / 3 - sqrt(3) / (2 * M_PI)) < 1e-14);
    CHECK(trireme_world_from_lonlat(place, 1, place) == TRIREME_OK);
    CHECK(fabs(place[0] - M_PI * sqrt(3) / 4) < 1e-14 && fabs(place[1] - M_PI / 4) < 1e-14);

    trireme_world *empty = trireme_world_on_map(NULL, 0, 0);
    CHECK(trireme_world_triangle_count(empty) >= 4);
    trireme_world_destroy(empty);
    return 0;
}
