/* Prints a digest of the results of a job from each part of the library, to compare between platforms. */
#include <inttypes.h>

#include "../abuse/jobs.h"

/* The other jobs reach no transcendental function but atan2. */
static uint64_t projections(void) {
    enum { COUNT = 1000 };
    static double xy[2 * COUNT], lonlat[2 * COUNT];
    uint64_t sum = 0;
    CHECK(!trireme_world_random_points(3, COUNT, xy) && !trireme_world_to_lonlat(xy, COUNT, lonlat));
    CHECK(!trireme_world_from_lonlat(lonlat, COUNT, xy));
    for (int at = 0; at < COUNT; at++) {
        float image[2];
        c_tdprpt((float)xy[at], (float)lonlat[at], (float)at, image, image + 1);
        sum = digest(sum, image, sizeof image);
    }
    return digest(digest(sum, xy, sizeof xy), lonlat, sizeof lonlat);
}

int main(int argc, char **argv) {
    const int side = argc > 1 ? atoi(argv[1]) : SMALL;
    prepare(side);
    for (int job = 0; job < JOB_COUNT; job++) {
        const uint64_t sum = JOBS[job].run(side);
        CHECK(sum != REFUSED);
        printf("%s %016" PRIx64 "\n", JOBS[job].name, sum);
    }
    printf("projections %016" PRIx64 "\n", projections());
    return 0;
}
