/* Each job with just too little memory at each point where it needs more than ever before.
   It stands in for glibc's malloc. */
#include <errno.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jobs.h"

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), *__libc_memalign(size_t, size_t);
void __libc_free(void *);

/* Bytes. `wanted` is what the first request that was denied would have needed. */
static long used, ration = -1, *wanted;

/* The triangulator and the table of primitives make a few small requests that must succeed. */
enum { SPARED = 512 };
static size_t spared;

static void *counted(void *block) {
    used += (long)malloc_usable_size(block);
    return block;
}

static int denies(size_t size, void *old) {
    const long needed = used - (long)malloc_usable_size(old) + (long)size;
    if (ration < 0 || needed <= ration || size <= spared) return 0;
    if (!*wanted) *wanted = needed;
    return errno = ENOMEM;
}

void *malloc(size_t size) { return denies(size, NULL) ? NULL : counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return denies(count * size, NULL) ? NULL : counted(__libc_calloc(count, size)); }
int posix_memalign(void **block, size_t alignment, size_t size) {
    return denies(size, NULL) || !(*block = counted(__libc_memalign(alignment, size))) ? ENOMEM : 0;
}
void *realloc(void *old, size_t size) {
    if (denies(size, old)) return NULL;
    used -= (long)malloc_usable_size(old);
    return counted(__libc_realloc(old, size));
}
void free(void *block) {
    used -= (long)malloc_usable_size(block);
    __libc_free(block);
}

/* In a new process, so that what the library does only once is short of memory too. */
static int survives(Job *job, int side, long bytes) {
    int status;
    const pid_t child = fork();
    if (child == 0) {
        used = 0, ration = bytes;
        const uint64_t sum = job(side);
        ration = -1;
        /* A job may also be refused its own arrays, and then the library has nothing to say. */
        CHECK(sum || !has_failed() || strstr(trireme_last_error(), ": out of memory"));
        const uint64_t again = job(side);
        CHECK(again && (!sum || sum == again));
        _exit(0);
    }
    return waitpid(child, &status, 0) == child && status == 0;
}

/* A result whose call ran short gives the usual triangles next time, and so does a call that survives. */
static void results_are_fit_to_reuse(void) {
    enum { CORNERS = 301 };
    static double xy[CORNERS][2];
    for (int at = 0; at < CORNERS; at++) xy[at][0] = at * 37 % 101 + at / 7.0, xy[at][1] = at * at % 89;
    const trireme_polygons scribble = {xy, CORNERS, TRIREME_POINTS_DOUBLE2, 0, NULL, (uint32_t[]){CORNERS}, NULL, 1};
    trireme_triangulation *usual = trireme_triangulation_create();
    CHECK(!trireme_triangulate(&scribble, NULL, usual));
    const size_t count = trireme_triangulation_triangle_count(usual);
    spared = SPARED;
    for (long bytes = 1; bytes; bytes = *wanted) {
        trireme_triangulation *result = trireme_triangulation_create();
        *wanted = used = 0, ration = bytes;
        const trireme_status status = trireme_triangulate(&scribble, NULL, result);
        ration = -1;
        CHECK(!status || !trireme_triangulate(&scribble, NULL, result));
        CHECK(trireme_triangulation_triangle_count(result) == count);
        CHECK(!memcmp(trireme_triangulation_triangles(result), trireme_triangulation_triangles(usual), 12 * count));
        trireme_triangulation_destroy(result);
    }
    trireme_triangulation_destroy(usual);
}

int main(void) {
    int deaths = 0;
    wanted = mmap(NULL, sizeof *wanted, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int side = SMALL / 2; side <= 2 * SMALL; side *= 4) {
        prepare(side);
        for (int job = 0; job < JOB_COUNT; job++) {
            int shortages = 0;
            spared = JOBS[job].run == ordered_surfaces || JOBS[job].run == flattened_model ? 0 : SPARED;
            for (long bytes = 0; !shortages++ || bytes; bytes = *wanted) {
                *wanted = 0;
                if (survives(JOBS[job].run, side, bytes)) continue;
                fprintf(stderr, "%s(%d) died with %ld bytes\n", JOBS[job].name, side, bytes);
                deaths++;
            }
            fprintf(stderr, "%s(%d) ran short at %d points\n", JOBS[job].name, side, shortages - 2);
            CHECK(shortages > 2);
        }
    }
    results_are_fit_to_reuse();
    return deaths > 0;
}
