/* Counts allocations, and fails one after another. It stands in for glibc's malloc. */
#include "support.h"

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

/* Requests as small as this, whose size no input controls, are never failed. */
enum { SMALL = 128, CORNERS = 200 };
static long requests, countdown;

static int refuses(size_t size) { return ++requests && size > SMALL && countdown > 0 && --countdown == 0; }
void *malloc(size_t size) { return refuses(size) ? NULL : __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return refuses(count * size) ? NULL : __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return refuses(size) ? NULL : __libc_realloc(old, size); }

/* A star, whose edges cross if it goes round more than once. */
static const double *star(int turns) {
    static double xyz[3 * CORNERS];
    for (int at = 0; at < CORNERS; at++) {
        const double angle = 2 * acos(-1) * turns * at / CORNERS, radius = 2 + at % 2;
        xyz[3 * at] = radius * cos(angle), xyz[3 * at + 1] = radius * sin(angle);
    }
    return xyz;
}

static void a_reused_result_does_not_allocate(uint32_t corners, int turns, trireme_triangulate_options options) {
    const trireme_polygons input = {star(turns), CORNERS, TRIREME_POINTS_DOUBLE3, 0, NULL, &corners, NULL, 1};
    trireme_triangulation *result = trireme_triangulation_create();
    options.size = sizeof options;
    for (int call = 0; call < 6; call++) {
        requests = 0;
        OK(trireme_triangulate(&input, &options, result));
        CHECK(call == 0 ? requests > 0 : call == 1 || requests == 0);
    }
    trireme_triangulation_destroy(result);
}

static LtPrim coloured_star(void) {
    LtPrim prim = polygon(CORNERS, star(3));
    OK(trireme_prim_set_attribute(prim, LI_PROP_VERT_COLOUR, star(1)));
    return prim;
}

static void a_lack_of_memory_changes_nothing(LtPrim (*shape)(void), Criteria criteria) {
    long failures = 0;
    for (;; failures++) {
        OK(LiTerminate());
        LtPrim prim = attach(shape(), refinement_of(criteria));
        countdown = failures + 1;
        const LtStatus status = LiPrimitiveTriangulate(prim, LI_TRIANGULATE_DEFAULT);
        if (countdown > 0) break;
        REFUSED(status, "out of memory");
        CHECK(same(prim, shape()));
    }
    countdown = 0;
    CHECK(failures > 5);
}

int main(void) {
    for (int swaps = 0; swaps < 2; swaps++) {
        const trireme_triangulate_options options = {.swapping = swaps ? TRIREME_SWAP_NEW : TRIREME_SWAP_NONE};
        a_reused_result_does_not_allocate(8, 25, options);
        a_reused_result_does_not_allocate(CORNERS, 1, options);
        a_reused_result_does_not_allocate(CORNERS, 3, options);
    }
    a_reused_result_does_not_allocate(CORNERS, 1, (trireme_triangulate_options){.method = TRIREME_METHOD_MAX_EDGE_LENGTH, .max_edge_length = 0.3});
    a_lack_of_memory_changes_nothing(coloured_star, (Criteria){LI_TRIANGULATE_MAX_EDGE_LENGTH, LI_EDGE_SWAP_NEW, TRUE, .length = 0.5});
    a_lack_of_memory_changes_nothing(cube, (Criteria){LI_TRIANGULATE_POLY_COUNT, LI_EDGE_SWAP_ALL, TRUE, 0.1, 900});
    return LiTerminate();
}
