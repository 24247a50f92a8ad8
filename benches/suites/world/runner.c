/* runner map|globe POINTS_FILE SETS: the time to make and destroy the world of one set of points.
   The file holds SETS sets of equal size, as pairs of doubles. */
#include <stdlib.h>
#include <string.h>
#include <trireme.h>

#include "bench.h"

struct job {
    int on_map;
    size_t sets, count;
    double *xy;
};

static void build_all(void *context) {
    const struct job *job = context;
    for (size_t set = 0; set < job->sets; set++) {
        const double *xy = job->xy + 2 * job->count * set;
        trireme_world *world =
            job->on_map ? trireme_world_on_map(xy, job->count, 0) : trireme_world_on_sphere(xy, job->count);
        if (!world) {
            fprintf(stderr, "%s\n", trireme_last_error());
            exit(1);
        }
        trireme_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    FILE *file = argc == 4 ? fopen(argv[2], "rb") : NULL;
    if (!file || fseek(file, 0, SEEK_END)) return 1;
    size_t bytes = (size_t)ftell(file), sets = strtoul(argv[3], NULL, 10);
    struct job job = {strcmp(argv[1], "map") == 0, sets, bytes / (2 * sizeof(double)) / sets, malloc(bytes)};
    rewind(file);
    if (!job.xy || fread(job.xy, 1, bytes, file) != bytes) return 1;
    double seconds = best_seconds(NULL, build_all, &job);
    printf("%.9g %.1f\n", seconds / (double)sets, peak_megabytes());
    return 0;
}
