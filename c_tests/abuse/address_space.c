/* Each large job, with threads, under ever looser limits on the address space, as `ulimit -v` sets:
   it is refused cleanly until it gives its usual result. */
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "address_space.h"
#include "jobs.h"

enum { WORKED, RAN_OUT = 77 };

/* In a new process, which has kept no memory from earlier tries. */
static int try_with(Job *job, rlim_t bytes) {
    int status;
    const pid_t child = fork();
    if (child == 0) {
        limit_address_space(bytes);
        const uint64_t sum = job(LARGE);
        limit_address_space(RLIM_INFINITY);
        CHECK(sum || !has_failed() || strstr(trireme_last_error(), ": out of memory"));
        CHECK(!sum || sum == job(LARGE));
        _exit(sum ? WORKED : RAN_OUT);
    }
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

int main(void) {
    prepare(LARGE);
    CHECK(!trireme_set_threads(3));
    for (int job = 0; job < JOB_COUNT; job++) {
        int outcome, refusals = 0;
        fprintf(stderr, "%s\n", JOBS[job].name);
        for (rlim_t bytes = 0; (outcome = try_with(JOBS[job].run, bytes)) == RAN_OUT; bytes += bytes / 12 + 60000) refusals++;
        CHECK(outcome == WORKED && refusals > 2);
    }
    return 0;
}
