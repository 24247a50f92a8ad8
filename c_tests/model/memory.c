/* Fails one allocation after another, and then limits the address space. It stands in for glibc's malloc. */
#include <sys/resource.h>

#include "shapes.h"

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

/* Requests as small as this, whose size no input controls, are never failed. */
enum { SMALL = 48 };
static long countdown;

static int fails(size_t size) { return size > SMALL && countdown > 0 && --countdown == 0; }
void *malloc(size_t size) { return fails(size) ? NULL : __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return fails(count * size) ? NULL : __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return fails(size) ? NULL : __libc_realloc(old, size); }

/* A digest of all that can be read of a hierarchy, handles included. */
static uint64_t digest(const trireme_model *model) {
    const trireme_model_info info = info_of(model);
    uint64_t sum = (uintptr_t)model + (info.name ? strlen(info.name) : 0);
    for (size_t at = 0; at < info.part_count; at++) {
        trireme_model_part part;
        OK(trireme_model_part_at(model, at, &part));
        sum = sum * 31 + (uintptr_t)part.geometry + 3 * (uintptr_t)part.material + part.batch.count + part.flags;
    }
    for (size_t at = 0; at < info.child_count; at++) {
        trireme_model *child;
        OK(trireme_model_child_at(model, at, &child, NULL));
        sum = sum * 37 + digest(child);
    }
    return sum;
}

/* Something for every step to do. */
static trireme_model *untidy(void) {
    trireme_model *root = trireme_model_create(NULL, 0, 1), *shared = tower(tile("shared"), 3, 1);
    for (int at = 0; at < 20; at++) {
        const char name[] = {(char)('z' - at), 0};
        trireme_model *child = tile(at % 2 ? name : NULL);
        trireme_model_material_desc look;
        trireme_model_part part;
        OK(trireme_model_material_defaults(&look));
        look.line_thickness = (float)at;
        OK(trireme_model_part_at(child, 0, &part));
        part.material = trireme_model_material_create(&look);
        part.batch = (trireme_model_batch){TRIREME_BATCH_POINTS, 1, 0, 4, (uint32_t)at % 3};
        OK(trireme_model_add_part(child, &part));
        OK(trireme_model_add_child(child, shared, SHIFT));
        OK(trireme_model_add_child(root, child, NULL));
        trireme_model_release(part.material);
        trireme_model_release(child);
    }
    trireme_model_release(shared);
    return root;
}

/* Copies of `bottom` so far apart that flatten gives each a region. */
static trireme_model *scattered(trireme_model *bottom) {
    trireme_model *root = trireme_model_create(NULL, 0, 1);
    for (int at = 0; at < 4; at++) {
        const double transform[12] = {1, 0, 0, 1e9 * at + 0.3, 0, 1, 0, 0, 0, 0, 1, 0};
        OK(trireme_model_add_child(root, bottom, transform));
    }
    trireme_model *flat = trireme_model_flatten(root);
    CHECK(flat && info_of(flat).child_count == 3);
    trireme_model_release(flat);
    trireme_model_release(bottom);
    return root;
}

/* Flattens, or simplifies by `flags` if they are not 0, with each allocation in turn failing.
   Releases `model`. */
static void fail_each_allocation(trireme_model *model, uint32_t flags) {
    trireme_model *flat = NULL;
    const uint64_t before = digest(model);
    long failures = 0;
    for (;; failures++) {
        countdown = failures + 1;
        int failed = flags ? trireme_model_simplify(model, flags) : !(flat = trireme_model_flatten(model));
        if (countdown > 0) break;
        CHECK_REFUSED(failed, "out of memory");
        CHECK(digest(model) == before);
    }
    countdown = 0;
    CHECK(failures > 20 && (flags ? digest(model) != before : flat != NULL));
    trireme_model_release(flat);
    trireme_model_release(model);
}

int main(void) {
    OK(trireme_set_threads(1));
    fail_each_allocation(untidy(), 0);
    fail_each_allocation(scattered(untidy()), 0);
    fail_each_allocation(untidy(), TRIREME_SIMPLIFY_ALL);
    fail_each_allocation(untidy(), TRIREME_SIMPLIFY_ALL - TRIREME_SIMPLIFY_PROCESS_RECURSIVELY);

    const struct rlimit limit = {1 << 30, 1 << 30};
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
    trireme_model *large = tower(tile(NULL), 28, 2);
    CHECK_REFUSED(!trireme_model_flatten(large), "out of memory");
    trireme_model_release(large);
    return 0;
}
