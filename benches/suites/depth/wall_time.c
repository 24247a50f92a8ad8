/* wall_time PROGRAM [ARGUMENT...]: prints the best wall time of a whole program, and its peak megabytes.
   What the program prints goes to the file `output`. */
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

static struct rusage usage;

static void run(void *words) {
    int status = 1;
    const pid_t child = fork();
    if (child == 0) {
        if (freopen("output", "w", stdout)) execv(*(char **)words, words);
        _exit(1);
    }
    if (wait4(child, &status, 0, &usage) != child || status != 0) exit(1);
}

int main(int argc, char **argv) {
    if (argc < 2) return 1;
    const double seconds = best_seconds(NULL, run, argv + 1);
    printf("%.9g %.1f\n", seconds, (double)usage.ru_maxrss / 1024);
    return 0;
}
