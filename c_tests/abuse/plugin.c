/* For install/plugin_host.c, which unloads it: large jobs, which must leave no thread behind. */
#define _GNU_SOURCE
#include <dirent.h>
#include <unistd.h>

#include "jobs.h"

static int count_threads(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

int job(void) {
    const int before = count_threads();
    prepare(LARGE);
    CHECK(!trireme_set_threads(3));
    all_jobs(LARGE, 0);
    pfNotifyHandler(NULL);
    /* The kernel lists a thread for a moment after it has been joined. */
    for (int tries = 0; tries < 1000 && count_threads() > before; tries++) usleep(1000);
    return count_threads() > before;
}
