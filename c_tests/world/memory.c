/* Run with room for the points but not for their mesh. */
#include "check.h"

int main(void) {
    const size_t count = 4000000;
    double *xy = malloc(2 * count * sizeof *xy);
    CHECK(xy && trireme_world_random_points(1, count, xy) == TRIREME_OK);
    CHECK_REFUSED(!trireme_world_on_map(xy, count, 0), "on_map: out of memory");
    CHECK_REFUSED(!trireme_world_on_sphere(xy, count), "on_sphere: out of memory");
    trireme_world *small = trireme_world_on_sphere(xy, 1000);
    CHECK(trireme_world_triangle_count(small) == 1996);
    trireme_world_destroy(small);
    free(xy);
    return 0;
}
