/* However little memory there is, TDOTRI either works, or says so and leaves a list that can be drawn. */
#include <sys/resource.h>
#include <unistd.h>

#include "check.h"
#include "scenes.h"

static rlim_t address_space_in_use(void) {
    unsigned long pages = 0;
    FILE *statm = fopen("/proc/self/statm", "r");
    CHECK(statm && fscanf(statm, "%lu", &pages) == 1);
    fclose(statm);
    return pages * (rlim_t)sysconf(_SC_PAGESIZE);
}

int main(void) {
    Scene scene = make_scene(2, (char *[]){"soup", "40000"});
    int given = scene.count, refusals = 0, *order = malloc((size_t)scene.capacity * sizeof *order);
    size_t bytes = (size_t)given * sizeof *scene.records;
    void *original = memcpy(malloc(bytes), scene.records, bytes);
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
    for (limit.rlim_cur = address_space_in_use() + (1 << 19);; limit.rlim_cur += 1 << 20, refusals++) {
        CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
        c_tdotri(*scene.records, scene.capacity, &scene.count, NULL, order, 1);
        if (scene.count > given) break;
        CHECK_REFUSED(memcmp(original, scene.records, bytes) == 0, "out of memory");
        for (int k = 0; k < given; k++) CHECK(order[k] == k + 1);
    }
    CHECK(refusals > 3);
    return 0;
}
