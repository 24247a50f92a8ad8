/* Calls from several threads at once, and the same result for any number of the library's own. */
#include <pthread.h>

#include "support.h"

enum { THREADS = 4, SIDE = 120 };
static LtPrim shared, expected;
static LtMeshingRefinement fine;

static void *work(void *unused) {
    CHECK(!*trireme_last_error());
    for (int round = 0; round < 20; round++) {
        LtPrim own = attach(cube(), fine);
        OK(LiControlSet(TRIREME_CONTROL_TRIANGLE_LIMIT, integer(10000 + round)));
        OK(LiPrimitiveTriangulate(own, LI_TRIANGULATE_DEFAULT));
        CHECK(same(own, expected));
        OK(LiPrimitiveDestroy(own));
        REFUSED(LiPrimitiveDestroy(own), "destroyed");
        OK(LiExecute(LI_EXECUTE_TRIANGULATE));
        OK(LiPrimitiveReverse(shared));
    }
    return unused;
}

static void callers_share_refinements_and_take_turns(void) {
    pthread_t threads[THREADS];
    fine = REFINEMENT(LI_TRIANGULATE_MAX_EDGE_LENGTH, LI_EDGE_SWAP_ALL, .length = 0.3);
    shared = attach(cube(), fine), expected = attach(cube(), fine);
    triangulated(expected, LI_TRIANGULATE_DEFAULT);
    OK(trireme_prim_set_active(shared, TRUE));
    REFUSED(LiPrimitiveReverse(NULL), "NULL");
    const char *message = trireme_last_error();
    for (int at = 0; at < THREADS; at++) CHECK(!pthread_create(&threads[at], NULL, work, NULL));
    for (int at = 0; at < THREADS; at++) CHECK(!pthread_join(threads[at], NULL));
    CHECK(strstr(message, "LiPrimitiveReverse") && trireme_last_error() == message);
    CHECK(near(survey(shared).volume, 1) && survey(shared).longest <= 0.3);
    OK(LiTerminate());
}

static LtPrim posted[THREADS];

/* Each thread keeps replacing its own primitive, and uses its neighbour's, which may be gone. */
static void *race(void *place) {
    const size_t own = (size_t)place, other = (own + 1) % THREADS;
    for (int round = 0; round < 5000; round++) {
        const double square[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, -1, 0.5, 0};
        LtPrim prim = polygon(4 + own % 2, square);
        OK(trireme_prim_set_active(prim, TRUE));
        OK(LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE));
        prim = __atomic_exchange_n(&posted[own], prim, __ATOMIC_ACQ_REL);
        if (prim) OK(LiPrimitiveDestroy(prim));

        prim = __atomic_load_n(&posted[other], __ATOMIC_ACQUIRE);
        for (int use = 0; prim && use < 3; use++) {
            const size_t count = trireme_prim_polygon_count(prim);
            CHECK(count == 2 + other % 2 || (count == 0 && strstr(trireme_last_error(), "destroyed")));
            CHECK(!LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE) || strstr(trireme_last_error(), "destroyed"));
        }
    }
    return NULL;
}

static void a_handle_never_reaches_a_later_primitive(void) {
    pthread_t threads[THREADS];
    for (size_t at = 0; at < THREADS; at++) CHECK(!pthread_create(&threads[at], NULL, race, (void *)at));
    for (size_t at = 0; at < THREADS; at++) CHECK(!pthread_join(threads[at], NULL));
    OK(LiExecute(LI_EXECUTE_TRIANGULATE));
    OK(LiTerminate());
}

/* Enough separate bow ties to be shared among threads, each of which adds a vertex. */
static LtPrim bow_ties(int threads) {
    static double xyz[SIDE * SIDE][4][3];
    static uint32_t sizes[SIDE * SIDE];
    for (int at = 0; at < SIDE * SIDE; at++) {
        const double x = 2 * (at % SIDE), y = 2 * (at / SIDE);
        memcpy(xyz[at], (double[]){x, y, 0, x + 1, y + 1, 0, x + 1, y, 0, x, y + 1, 0}, sizeof *xyz);
        sizes[at] = 4;
    }
    OK(trireme_set_threads(threads));
    LtPrim prim = trireme_prim_create(**xyz, 4 * SIDE * SIDE, NULL, sizes, NULL, SIDE * SIDE);
    CHECK(near(triangulated(prim, LI_TRIANGULATE_SIMPLE).area, SIDE * SIDE / 2));
    return prim;
}

static void *compare_thread_counts(void *unused) {
    CHECK(same(bow_ties(1), bow_ties(3)));
    return unused;
}

int main(void) {
    callers_share_refinements_and_take_turns();
    a_handle_never_reaches_a_later_primitive();

    /* Rust's runtime never frees its record of the main thread, which valgrind would call possibly lost. */
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, compare_thread_counts, NULL) && !pthread_join(thread, NULL));
    return LiTerminate();
}
