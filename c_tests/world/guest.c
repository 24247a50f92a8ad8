/* The caller's rounding mode, traps and threads change no result. */
#define _GNU_SOURCE
#include <fenv.h>
#include <pthread.h>

#include "check.h"

enum { COUNT = 3000, THREADS = 8 };
static double xy[2 * COUNT];
static trireme_world *shared[2];

static trireme_world *make(int kind, size_t count) {
    trireme_world *world = kind ? trireme_world_on_sphere(xy, count) : trireme_world_on_map(xy, count, 0);
    CHECK(world);
    return world;
}

static void *work(void *unused) {
    uint32_t found[2][COUNT];
    double places[2 * COUNT];
    fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    CHECK(trireme_world_random_points(9, COUNT, places) == TRIREME_OK && memcmp(places, xy, sizeof xy) == 0);
    CHECK(trireme_world_to_lonlat(xy, COUNT, places) == TRIREME_OK);
    for (int kind = 0; kind < 2; kind++) {
        trireme_world_destroy(make(kind, 100));
        trireme_world *own = make(kind, COUNT);
        size_t bytes = 3 * sizeof(uint32_t) * trireme_world_triangle_count(own);
        CHECK(memcmp(trireme_world_triangles(own), trireme_world_triangles(shared[kind]), bytes) == 0);
        CHECK(trireme_world_locate(own, xy, COUNT, found[0]) == TRIREME_OK);
        CHECK(trireme_world_locate(shared[kind], xy, COUNT, found[1]) == TRIREME_OK);
        CHECK(memcmp(found[0], found[1], sizeof found[0]) == 0);
        trireme_world_destroy(own);
    }
    CHECK(fegetround() == FE_UPWARD);
    return unused;
}

int main(void) {
    pthread_t threads[THREADS];
    CHECK(trireme_world_random_points(9, COUNT, xy) == TRIREME_OK);
    for (int kind = 0; kind < 2; kind++) shared[kind] = make(kind, COUNT);
    for (int k = 0; k < THREADS; k++) CHECK(pthread_create(&threads[k], NULL, work, NULL) == 0);
    for (int k = 0; k < THREADS; k++) pthread_join(threads[k], NULL);
    for (int kind = 0; kind < 2; kind++) trireme_world_destroy(shared[kind]);
    return 0;
}
