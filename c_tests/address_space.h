/* What `ulimit -v` does, from inside a test. */
#ifndef ADDRESS_SPACE_H
#define ADDRESS_SPACE_H

#include <sys/resource.h>
#include <unistd.h>

#include "check.h"

/* Lets the process map `bytes` more than it has now. RLIM_INFINITY lifts the limit. */
static inline void limit_address_space(rlim_t bytes) {
    struct rlimit limit;
    unsigned long pages;
    CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur = limit.rlim_max;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
    if (bytes == RLIM_INFINITY) return;
    FILE *statm = fopen("/proc/self/statm", "r");
    CHECK(statm && fscanf(statm, "%lu", &pages) == 1);
    fclose(statm);
    limit.rlim_cur = pages * (rlim_t)sysconf(_SC_PAGESIZE) + bytes;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

#endif
