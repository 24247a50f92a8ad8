/* hosts CONDITION small|large: every job gives the same bits in that condition as it does alone on one thread. */
#define _GNU_SOURCE
#include <fenv.h>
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

/* Exit handlers run after the thread's own storage has been taken down. */
static void at_exit(void) { CHECK(!atexit(same_results)); }

int main(int argc, char **argv) {
    const struct { const char *name; void (*run)(void); } conditions[] = {NAMED(threads), NAMED(forked), NAMED(traps), NAMED(at_exit)};
    CHECK(argc == 3);
    prepare(side = strcmp(argv[2], "large") ? SMALL : LARGE);
    CHECK(!trireme_set_threads(1));
    expected = all_jobs(side, 0);
    CHECK(!trireme_set_threads(3));
    for (size_t at = 0; at < sizeof conditions / sizeof *conditions; at++)
        if (strcmp(argv[1], conditions[at].name) == 0) return conditions[at].run(), 0;
    return 1;
}
