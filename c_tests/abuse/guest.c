/* guest PROMISE: what a call must leave as it was in its host, and when it may start threads.
   THREAD_LOCAL_MB is how much thread-local data the host has. It stands in for pthread_create. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jobs.h"

enum { MB = 1 << 20 };
static _Thread_local volatile char private_data[THREAD_LOCAL_MB * MB + 1];
static int started;

static void *(*library_start)(void *);

static void *start_with_enough_stack(void *argument) {
    pthread_attr_t attributes;
    void *bottom;
    size_t size;
    CHECK(!pthread_getattr_np(pthread_self(), &attributes) && !pthread_attr_getstack(&attributes, &bottom, &size));
    pthread_attr_destroy(&attributes);
    CHECK((uintptr_t)&size - (uintptr_t)bottom > MB);
    return library_start(argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    int (*real)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_create");
    if (!library_start) library_start = run;
    CHECK(run == library_start);
    const int error = real(thread, attributes, start_with_enough_stack, argument);
    started += !error;
    return error;
}

static void stacks(void) {
    private_data[0] = 1;
    CHECK(!trireme_set_threads(1));
    const uint64_t expected = all_jobs(LARGE, 0);
    CHECK(started == 0 && !trireme_set_threads(3));
    CHECK(all_jobs(LARGE, 0) == expected);
    CHECK((started > 0) == (THREAD_LOCAL_MB < 16));
}

static int threads_started_on(const cpu_set_t *processors) {
    CHECK(!sched_setaffinity(0, sizeof *processors, processors));
    started = 0;
    CHECK(many_polygons(LARGE));
    return started;
}

static void affinity(void) {
    cpu_set_t all, one;
    int status;
    CHECK(!unsetenv("TRIREME_THREADS") && !sched_getaffinity(0, sizeof all, &all));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    /* A process that was never pinned shows how many there should be, whatever the CPU quota is. */
    if (fork() == 0) _exit(threads_started_on(&all));
    CHECK(wait(&status) > 0 && WIFEXITED(status));
    CHECK(threads_started_on(&one) == 0);
    CHECK(threads_started_on(&all) == WEXITSTATUS(status));
    CHECK(threads_started_on(&one) == 0);
}

/* glibc gives a block of a megabyte its own mapping, and so returns it to the system when it is
   freed, unless something has raised the threshold. These calls need no large block themselves. */
static void malloc_threshold(void) {
    enum { SIDE = 600, ROOM = 2 * SIDE * SIDE };
    static float list[ROOM][10], steps[SIDE], level[SIDE * SIDE];
    static void *volatile blocks[8];
    int count = 0;
    prepare(SMALL);
    CHECK(!trireme_set_threads(3) && many_polygons(SMALL) && refined_primitive(SMALL));
    for (int at = 0; at < SIDE; at++) steps[at] = (float)at;
    c_tdstri(steps, SIDE, steps, SIDE, level, SIDE, *list, ROOM, &count, 1);
    CHECK(count > 0 && started > 0);
    const size_t mappings = mallinfo2().hblks;
    for (int at = 0; at < 8; at++) CHECK((blocks[at] = malloc(MB)));
    CHECK(mallinfo2().hblks == mappings + 8);
}

static long allocated(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (long)(heap.uordblks + heap.hblkhd);
}

static long resident(void) {
    long pages;
    FILE *statm = fopen("/proc/self/statm", "r");
    CHECK(statm && fscanf(statm, "%*d %ld", &pages) == 1);
    fclose(statm);
    return pages * sysconf(_SC_PAGESIZE);
}

/* Each primitive's positions take just over a megabyte, which whole huge pages would double. */
static void resident_memory(void) {
    enum { VERTICES = 45000, COPIES = 100 };
    const long before = resident();
    for (int copy = 0; copy < COPIES; copy++) CHECK(trireme_prim_create(*nodes, VERTICES, *quads, fours, NULL, 1));
    CHECK(resident() - before < (long)(COPIES * VERTICES * sizeof *nodes / 8 * 9));
}

/* A loop through random points crosses itself so often that its scratch dwarfs it. */
static LtPrim scribble(uint32_t corners) {
    static double xyz[1500][3];
    for (uint32_t at = 0; at < corners; at++) xyz[at][0] = drand48(), xyz[at][1] = drand48();
    return trireme_prim_create(*xyz, corners, NULL, &corners, NULL, 1);
}

static void idle_memory(void) {
    LtPrim prims[40];
    const long before = allocated();
    for (uint32_t corners = 100; corners <= 1500; corners += 100) {
        LtPrim prim = scribble(corners);
        CHECK(!LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE) && !LiPrimitiveDestroy(prim));
        CHECK(allocated() - before <= 8 * MB);
    }
    /* The arrays of destroyed primitives count too. */
    for (int at = 0; at < 40; at++) CHECK(!LiPrimitiveTriangulate(prims[at] = scribble(300), LI_TRIANGULATE_SIMPLE));
    for (int at = 0; at < 40; at++) CHECK(!LiPrimitiveDestroy(prims[at]));
    CHECK(allocated() - before <= 8 * MB);
    CHECK(!trireme_set_threads(1) && all_jobs(LARGE, 0));
    CHECK(allocated() - before <= 8 * MB);
}

/* A result that is used again holds little more than its latest triangles. */
static void reused_result(void) {
    const double eye[] = {-9 * LARGE, -7 * LARGE, 5 * LARGE}, forward[] = {11, 9, -5};
    const trireme_polygons all = {nodes, LARGE * LARGE, TRIREME_POINTS_DOUBLE3, 0, *quads, fours, NULL, cells(LARGE)};
    trireme_polygons one = all, cloud = all;
    one.polygon_count = 1;
    cloud.indices = cloud.vertices_per_loop = NULL, cloud.polygon_count = 0;
    trireme_triangulation *result = trireme_triangulation_create();
    const long before = allocated();

    CHECK(!trireme_paint_order(&all, NULL, eye, forward, result) && allocated() - before > MB);
    CHECK(!trireme_paint_order(&one, NULL, eye, forward, result) && allocated() - before < MB / 4);

    /* The second call meshes the whole cloud too, and then keeps one cell of it. */
    CHECK(!trireme_mesh(&cloud, NULL, result) && allocated() - before > MB);
    CHECK(!trireme_mesh(&one, NULL, result) && allocated() - before < MB / 4);
    CHECK(trireme_triangulation_triangle_count(result) == 2);
    trireme_triangulation_destroy(result);
}

/* With a malloc that keeps all it can, 60 MB of scratch still go back to the system. What stays
   resident is the destroyed primitive. */
static void freed_scratch(void) {
    CHECK(mallopt(M_MMAP_THRESHOLD, 32 * MB) && mallopt(M_TRIM_THRESHOLD, 256 * MB));
    const long before = resident();
    LtPrim prim = scribble(1500);
    CHECK(!LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE) && !LiPrimitiveDestroy(prim));
    CHECK(resident() - before < 24 * MB);
}

int main(int argc, char **argv) {
    const struct { const char *name; void (*run)(void); } promises[] = {
        NAMED(stacks), NAMED(affinity), NAMED(malloc_threshold), NAMED(resident_memory), NAMED(idle_memory),
        NAMED(reused_result), NAMED(freed_scratch)};
    CHECK(argc == 2);
    prepare(LARGE);
    for (size_t at = 0; at < sizeof promises / sizeof *promises; at++)
        if (strcmp(argv[1], promises[at].name) == 0) return promises[at].run(), 0;
    return 1;
}
