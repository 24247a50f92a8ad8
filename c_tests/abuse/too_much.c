/* Small inputs that ask for enormous results are refused, before they have used two seconds of
   processor time, whether it is a stated limit that they pass or the memory there is. */
#include <limits.h>
#include <sys/time.h>

#include "address_space.h"
#include "jobs.h"

/* SIGPROF ends the program. */
#define PROMPTLY_REFUSED(failed, cause)                                                   \
    do {                                                                                  \
        fprintf(stderr, "line %d\n", __LINE__);                                           \
        forget_failures();                                                                \
        CHECK(!setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {2, 0}}, NULL));    \
        CHECK_REFUSED(failed, cause);                                                     \
    } while (0)

static int refines(double height, trireme_triangulate_options options) {
    const double corners[] = {0, 0, 1, 0, 1, height, 0, height};
    const trireme_polygons input = {corners, 4, TRIREME_POINTS_DOUBLE2, 0, NULL, (uint32_t[]){4}, NULL, 1};
    trireme_triangulation *result = trireme_triangulation_create();
    options.size = sizeof options;
    const int failed = trireme_triangulate(&input, &options, result);
    trireme_triangulation_destroy(result);
    return !failed;
}

static void triangulations(void) {
    typedef trireme_triangulate_options Options;
    for (int swapping = TRIREME_SWAP_NONE; swapping <= TRIREME_SWAP_ALL; swapping += TRIREME_SWAP_ALL - TRIREME_SWAP_NONE) {
        Options by_length = {.method = TRIREME_METHOD_MAX_EDGE_LENGTH, .swapping = swapping, .max_edge_length = 1e-5};
        Options by_count = {.method = TRIREME_METHOD_TRIANGLE_COUNT, .swapping = swapping, .triangle_count = UINT32_MAX};
        Options by_pieces = {.pre_split = 1, .swapping = swapping, .max_edge_length = 1e-9};
        PROMPTLY_REFUSED(!refines(1, by_length), "limit");
        PROMPTLY_REFUSED(!refines(1, by_count), "limit");
        PROMPTLY_REFUSED(!refines(1, by_pieces), "limit");
        by_length.max_edge_length = 1e-10;
        PROMPTLY_REFUSED(!refines(1e-13, by_length), "limit");

        by_length.max_edge_length = 2e-4, by_count.triangle_count = 150000000, by_pieces.max_edge_length = 3e-8;
        PROMPTLY_REFUSED(!refines(1, by_length), "out of memory");
        PROMPTLY_REFUSED(!refines(1, by_count), "out of memory");
        PROMPTLY_REFUSED(!refines(1, by_pieces), "out of memory");
    }
}

static void meshes(void) {
    pfMesh *mesh = pfNewMesh(NULL);
    PROMPTLY_REFUSED((pfMeshNumVertices(mesh, INT_MAX), 1), "more than");
    PROMPTLY_REFUSED((pfMeshNumVertices(mesh, 1 << 28), 1), "out of memory");
    PROMPTLY_REFUSED((pfMeshNumFaces(mesh, 1 << 28), 1), "out of memory");
    CHECK(pfGetMeshNumVertices(mesh) == 0 && pfGetMeshNumFaces(mesh) == 0);
    pfDelete(mesh);
}

/* Countless markers, each of which comes near the box and is clipped away. */
static void trails(void) {
    float along[] = {0, 1e9f}, level[] = {0, 0}, list[10];
    int count = 0;
    PROMPTLY_REFUSED((c_tdttri(along, level, level, 2, 1, 1, 0, list, 1, &count, 1, 0, 0.7f, 0.7f, 1e9f, 2, 2), count == 0), "add nothing");
}

static void models(void) {
    trireme_model *model = repeated(repeated(repeated(textured_tile(), 500), 500), 500);
    PROMPTLY_REFUSED(!trireme_model_flatten(model), "out of memory");
    model = repeated(repeated(model, 500), 500);
    PROMPTLY_REFUSED(!trireme_model_flatten(model), "more than");
    trireme_model_release(model);
}

int main(void) {
    prepare(SMALL);
    limit_address_space(1 << 30);
    triangulations();
    meshes();
    trails();
    models();
    return 0;
}
