/* hosts CONDITION small|large: every job gives the same bits in that condition as it does alone on one thread. */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "jobs.h"

enum { THREADS = 8, STACK = 256 * 1024 };
static int side;
static uint64_t expected;

static void same_results(void) { CHECK(all_jobs(side, 0) == expected); }

static void *from_its_own_job(void *first) {
    for (int round = 0; round < (side == SMALL ? 20 : 1); round++) CHECK(all_jobs(side, (int)(intptr_t)first) == expected);
    return NULL;
}

static void threads(void) {
    pthread_t all[THREADS];
    pthread_attr_t small;
    CHECK(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, STACK));
    for (intptr_t at = 0; at < THREADS; at++) CHECK(!pthread_create(&all[at], &small, from_its_own_job, (void *)at));
    for (int at = 0; at < THREADS; at++) CHECK(!pthread_join(all[at], NULL));
    pthread_attr_destroy(&small);
}

static void forked(void) {
    int status;
    same_results();
    const pid_t child = fork();
    CHECK(child >= 0);
    same_results();
    if (child > 0) CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void traps(void) {
    fenv_t before, after;
    memset(&before, 0, sizeof before);
    after = before;
    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
#ifdef __x86_64__
    /* Flush denormals, as a program built with -ffast-math does. */
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    fegetenv(&before);
    prepare(side);
    same_results();
    fegetenv(&after);
    fesetenv(FE_DFL_ENV);
    CHECK(memcmp(&before, &after, sizeof before) == 0);
}

/* The exception flags but for "inexact", which any rounding raises. */
static int raised_flags(void) {
    int raised = fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
#ifdef __x86_64__
    /* gfortran also reports "denormal", which C has no name for. */
    raised |= (int)(_mm_getcsr() & _MM_EXCEPT_DENORM);
#endif
    return raised;
}

/* Coordinates whose products underflow and overflow, and ones that are refused. */
static void odd_numbers(void) {
    static const double scales[] = {1e-310, 1e-200, 1e300, INFINITY, NAN};
    for (size_t at = 0; at < sizeof scales / sizeof *scales; at++) {
        const double far = scales[at], xyz[] = {0, 0, 0, far, far, 0, far, 0, 0, 0, far, 0};
        uint32_t found[2];
        LtData data;
        LtPrim prim = trireme_prim_create(xyz, 4, NULL, fours, NULL, 1);
        LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE);
        LiPrimitiveDestroy(prim);
        LiDataSetDouble(&data, far);
        LiDataGetFloat(&data);
        trireme_world *world = trireme_world_on_map((double[]){0.1, 0.2}, 1, 0);
        CHECK(world);
        trireme_world_locate(world, xyz + 3, 2, found);
        trireme_world_destroy(world);
    }
}

static void flags(void) {
    static const int choices[] = {0, FE_OVERFLOW, FE_INVALID | FE_DIVBYZERO | FE_UNDERFLOW};
    for (size_t at = 0; at < sizeof choices / sizeof *choices; at++) {
        CHECK(!fesetenv(FE_DFL_ENV) && !feraiseexcept(choices[at]));
        const int before = raised_flags();
        prepare(side);
        same_results();
        odd_numbers();
        CHECK(raised_flags() == before);
    }
}

/* Exit handlers run after the thread's own storage has been taken down. */
static void at_exit(void) { CHECK(!atexit(same_results)); }

int main(int argc, char **argv) {
    const struct { const char *name; void (*run)(void); } conditions[] = {
        NAMED(threads), NAMED(forked), NAMED(traps), NAMED(flags), NAMED(at_exit)};
    CHECK(argc == 3);
    prepare(side = strcmp(argv[2], "large") ? SMALL : LARGE);
    CHECK(!trireme_set_threads(1));
    expected = all_jobs(side, 0);
    CHECK(!trireme_set_threads(3));
    for (size_t at = 0; at < sizeof conditions / sizeof *conditions; at++)
        if (strcmp(argv[1], conditions[at].name) == 0) return conditions[at].run(), 0;
    return 1;
}
