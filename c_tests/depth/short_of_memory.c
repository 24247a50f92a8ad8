/* However little memory there is, TDOTRI either works, or says so and leaves a list that can be drawn. */
#include "address_space.h"
#include "scenes.h"

int main(void) {
    Scene scene = make_scene(2, (char *[]){"soup", "40000"});
    int given = scene.count, refusals = 0, *order = malloc((size_t)scene.capacity * sizeof *order);
    size_t bytes = (size_t)given * sizeof *scene.records;
    void *original = memcpy(malloc(bytes), scene.records, bytes);
    for (rlim_t room = 1 << 19;; room += 1 << 20, refusals++) {
        limit_address_space(room);
        c_tdotri(*scene.records, scene.capacity, &scene.count, NULL, order, 1);
        if (scene.count > given) break;
        CHECK_REFUSED(memcmp(original, scene.records, bytes) == 0, "out of memory");
        for (int k = 0; k < given; k++) CHECK(order[k] == k + 1);
    }
    CHECK(refusals > 3);
    return 0;
}
