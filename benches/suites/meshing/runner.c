/* runner INPUT_FILE ANGLE: the time to mesh every job in the file, the peak memory, and the triangles made.
   It calls Triangle if TRILIBRARY is defined, and otherwise trireme. Both get and free a new result each time.

   A job is five arrays of doubles, each after its length: points, a point in each hole, the sizes of the
   loops, those of the lines, and the indices of the loops and then of the lines. */
#include <stdint.h>
#include <stdlib.h>

#include "bench.h"

struct job {
    size_t point_count, hole_count;
    uint32_t loop_count, line_count, corner_count;
    double *points, *holes;
    uint32_t *loop_sizes, *line_sizes, *indices;
    /* The same edges as pairs of indices. */
    int *segments, segment_count;
};

static struct job jobs[4096];
static size_t job_count, triangles;
static double angle;

#ifdef TRILIBRARY
#include <triangle.h>

static size_t mesh(struct job *job) {
    char switches[64];
    struct triangulateio out = {0}, in = {.pointlist = job->points, .numberofpoints = (int)job->point_count,
                                          .segmentlist = job->segments, .numberofsegments = job->segment_count,
                                          .holelist = job->holes, .numberofholes = (int)job->hole_count};
    int length = sprintf(switches, "zQBP%s", job->loop_count ? "p" : job->line_count ? "pc" : "");
    if (angle > 0) sprintf(switches + length, "q%g", angle);
    triangulate(switches, &in, &out, NULL);
    free(out.pointlist);
    free(out.trianglelist);
    return (size_t)out.numberoftriangles;
}
#else
#include <trireme.h>

static size_t mesh(struct job *job) {
    const trireme_polygons input = {job->points,  job->point_count, TRIREME_POINTS_DOUBLE2, 0,
                                    job->indices, job->loop_sizes,  &job->loop_count,       job->loop_count > 0};
    const trireme_mesh_options options = {.size = sizeof options, .line_indices = job->indices + job->corner_count,
                                          .vertices_per_line = job->line_sizes, .line_count = job->line_count,
                                          .min_angle = angle};
    trireme_triangulation *result = trireme_triangulation_create();
    if (trireme_mesh(&input, &options, result)) {
        fprintf(stderr, "%s\n", trireme_last_error());
        exit(1);
    }
    const size_t count = trireme_triangulation_triangle_count(result);
    trireme_triangulation_destroy(result);
    return count;
}
#endif

static void mesh_all(void *unused) {
    (void)unused;
    triangles = 0;
    for (size_t job = 0; job < job_count; job++) triangles += mesh(jobs + job);
}

/* NULL at the end of the file. */
static double *read_doubles(FILE *file, size_t *count) {
    double length;
    if (fread(&length, sizeof length, 1, file) != 1) return NULL;
    double *numbers = calloc((*count = (size_t)length) + 1, sizeof *numbers);
    if (!numbers || fread(numbers, sizeof *numbers, *count, file) != *count) exit(1);
    return numbers;
}

static uint32_t *read_indices(FILE *file, uint32_t *count) {
    size_t length = 0;
    double *numbers = read_doubles(file, &length);
    uint32_t *indices = calloc(length + 1, sizeof *indices);
    for (*count = 0; *count < length; ++*count) indices[*count] = (uint32_t)numbers[*count];
    free(numbers);
    return indices;
}

static int read_job(FILE *file, struct job *job) {
    uint32_t index_count, first = 0;
    if (!(job->points = read_doubles(file, &job->point_count))) return 0;
    job->holes = read_doubles(file, &job->hole_count);
    job->point_count /= 2, job->hole_count /= 2;
    job->loop_sizes = read_indices(file, &job->loop_count);
    job->line_sizes = read_indices(file, &job->line_count);
    job->indices = read_indices(file, &index_count);
    int *end = job->segments = calloc(2 * (size_t)index_count + 1, sizeof(int));
    for (uint32_t chain = 0; chain < job->loop_count + job->line_count; chain++) {
        const int is_loop = chain < job->loop_count;
        const uint32_t size = is_loop ? job->loop_sizes[chain] : job->line_sizes[chain - job->loop_count];
        for (uint32_t k = 0; k + !is_loop < size; k++, job->segment_count++) {
            *end++ = (int)job->indices[first + k];
            *end++ = (int)job->indices[first + (k + 1) % size];
        }
        first += size;
        if (is_loop) job->corner_count = first;
    }
    return 1;
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file) return 1;
    angle = atof(argv[2]);
    while (read_job(file, jobs + job_count))
        if (++job_count == sizeof jobs / sizeof *jobs) return 1;
    double seconds = best_seconds(NULL, mesh_all, NULL);
    printf("%.9g %.1f %zu\n", seconds, peak_megabytes(), triangles);
    return 0;
}
