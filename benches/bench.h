/* What the C and C++ benchmarks share: the clock, peak memory and the table's rows. */
#ifndef BENCH_H
#define BENCH_H

#include <stdio.h>
#include <time.h>

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The best time of `work`: repeated for 0.15 s, and at least three times unless that takes 2 s.
   `prepare`, which may be NULL, runs before each repeat and is off the clock. */
static inline double best_seconds(void (*prepare)(void *), void (*work)(void *), void *context) {
    double began = now(), best = 1e300;
    for (int runs = 0; now() - began < (runs < 3 ? 2.0 : 0.15); runs++) {
        if (prepare) prepare(context);
        double start = now();
        work(context);
        double seconds = now() - start;
        if (seconds < best) best = seconds;
    }
    return best;
}

/* The most resident memory that the process has had, its input included. */
static inline double peak_megabytes(void) {
    char line[256];
    double kilobytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %lf", &kilobytes);
    if (status) fclose(status);
    return kilobytes / 1024;
}

static inline void print_row(const char *feature, const char *input, double seconds, double megabytes,
                             const char *peer, double peer_seconds) {
    printf("%s\t%s\t%.9g\t%.1f\t%s\t%.9g\n", feature, input, seconds, megabytes, peer, peer_seconds);
    fflush(stdout);
}

#endif
