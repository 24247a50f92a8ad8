/* Models in the programs that use them: with threads, small stacks and floating-point traps. */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <pthread.h>

#include "shapes.h"

enum { THREADS = 10, DEPTH = 100000, STACK = 256 * 1024 };

static void *use_a_deep_chain(void *unused) {
    trireme_model *chain = tower(tile("end"), DEPTH, 1), *second;
    CHECK(triangle_count(chain) == 2);
    trireme_model_release(trireme_model_flatten(chain));
    OK(trireme_model_child_at(chain, 0, &second, NULL));
    trireme_model_retain(second);
    OK(trireme_model_simplify(chain, TRIREME_SIMPLIFY_ALL));
    CHECK(triangle_count(second) == 2);
    trireme_model_release(chain);
    trireme_model_release(second);
    return unused;
}

/* Reads a model that all threads hold, and then gives up its own reference. */
static void *share_a_model(void *model) {
    for (int round = 0; round < 20; round++) {
        trireme_model *flat = trireme_model_flatten(model), *own = tower(tile(NULL), 5, 2);
        OK(trireme_model_simplify(own, TRIREME_SIMPLIFY_ALL));
        CHECK(triangle_count(flat) == 512 && triangle_count(model) == 512 && triangle_count(own) == 64);
        trireme_model_release(flat);
        trireme_model_release(own);
    }
    trireme_model_release(model);
    return NULL;
}

/* Large enough for flatten to map its memory and use threads. */
static void *keep_a_flattened_geometry(void *unused) {
    trireme_model *model = tower(tile(NULL), 17, 2), *flat = trireme_model_flatten(model);
    trireme_model_part part;
    trireme_model_geometry_desc arrays;
    OK(trireme_model_part_at(flat, 0, &part));
    trireme_model_retain(part.geometry);
    trireme_model_release(flat);
    trireme_model_release(model);
    OK(trireme_model_geometry_get(part.geometry, &arrays));
    CHECK(arrays.vertex_count == 4u << 17 && arrays.indices[arrays.index_count - 1] == arrays.vertex_count - 1);
    CHECK(arrays.positions[3 * (arrays.vertex_count - 1)] == 18);
    trireme_model_release(part.geometry);
    return unused;
}

static void traps_stay_quiet(void) {
    const double singular[12] = {0}, huge[12] = {1e300, 0, 0, 0, 0, 1e300, 0, 0, 0, 0, 1e300, 0};
    trireme_model *root = trireme_model_create(NULL, 0, 1), *child = tile("child");
    float list[20];
    int count = 0;
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    const int traps = fegetexcept();
    CHECK_REFUSED(!trireme_model_create(NULL, 0, NAN), "unit");
    OK(trireme_model_add_child(root, child, singular));
    trireme_model *flat = trireme_model_flatten(root);
    OK(trireme_model_append_tdpack(flat, list, 2, &count, 1));
    OK(trireme_model_add_child(root, child, huge));
    OK(trireme_model_simplify(root, TRIREME_SIMPLIFY_ALL));
    CHECK_REFUSED(!trireme_model_flatten(root), "overflows");
    CHECK(fegetexcept() == traps);
    fedisableexcept(FE_ALL_EXCEPT);
    trireme_model_release(flat);
    trireme_model_release(root);
    trireme_model_release(child);
}

int main(void) {
    pthread_t threads[THREADS];
    pthread_attr_t small;
    CHECK(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, STACK));
    trireme_model *shared = tower(tile(NULL), 8, 2);
    for (int at = 2; at < THREADS; at++) {
        trireme_model_retain(shared);
        CHECK(!pthread_create(&threads[at], &small, share_a_model, shared));
    }
    trireme_model_release(shared);
    CHECK(!pthread_create(&threads[0], &small, use_a_deep_chain, NULL));
    CHECK(!pthread_create(&threads[1], &small, keep_a_flattened_geometry, NULL));
    for (int at = 0; at < THREADS; at++) CHECK(!pthread_join(threads[at], NULL));
    pthread_attr_destroy(&small);
    traps_stay_quiet();
    return 0;
}
