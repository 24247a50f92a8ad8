/* The time to locate points and to measure triangles. No peer does either on a closed world, so the
   yardstick is the time to make that world. */
#include <math.h>
#include <stdlib.h>
#include <trireme.h>

#include "bench.h"

enum { COUNT = 100000 };

static double points[2 * COUNT], sought[2 * COUNT], areas[3 * COUNT], lengths[9 * COUNT];
static uint32_t found[COUNT];
static trireme_world *world;

static void require(int ok) {
    if (!ok) fprintf(stderr, "%s\n", trireme_last_error()), exit(1);
}

/* A new world each time, so that the clock includes the index that the first search builds. */
static void rebuild(void *on_map) {
    trireme_world_destroy(world);
    world = on_map ? trireme_world_on_map(points, COUNT, 0) : trireme_world_on_sphere(points, COUNT);
    require(world != NULL);
}

static void locate(void *unused) {
    (void)unused;
    require(trireme_world_locate(world, sought, COUNT, found) == TRIREME_OK);
}

static void measure(void *unused) {
    (void)unused;
    require(trireme_world_measure(world, areas, lengths) == TRIREME_OK);
}

static void row(const char *feature, const char *input, void (*work)(void *), int on_map) {
    double seconds = best_seconds(rebuild, work, on_map ? points : NULL);
    double making = best_seconds(NULL, rebuild, on_map ? points : NULL);
    print_row(feature, input, seconds, peak_megabytes(), "making the world", making);
}

static void scatter(void) {
    require(trireme_world_random_points(1, COUNT, points) == TRIREME_OK);
    require(trireme_world_random_points(2, COUNT, sought) == TRIREME_OK);
}

int main(void) {
    const char *feature = "Query a world";
    scatter();
    row(feature, "locate, map of 1e5 random points", locate, 1);
    row(feature, "locate, globe of 1e5 random points", locate, 0);
    row(feature, "measure, globe of 1e5 random points", measure, 0);

    for (int at = 2000; at < 2 * COUNT; at++) points[at] *= 0.002, sought[at] *= 0.002;
    row(feature, "locate, map of 1e5 points in one town", locate, 1);

    scatter();
    for (int at = 100; at < COUNT; at++) {
        const double angle = 2 * M_PI * at / COUNT;
        points[2 * at] = 2 * cos(angle), points[2 * at + 1] = sin(angle) + 0.1 * sin(5 * angle);
    }
    row(feature, "locate, map of 1e5 points along a coast", locate, 1);
    trireme_world_destroy(world);
    return 0;
}
