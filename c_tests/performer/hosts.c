/* What a host program may do around a mesh: read it from many threads, or trap float exceptions. */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <pthread.h>

#include "support.h"

enum { SIDE = 200, THREADS = 8 };
static pthread_barrier_t start;

static void *read_everything(void *mesh) {
    long slots = 0;
    pthread_barrier_wait(&start);
    CHECK(pfGetMeshNumVertices(mesh) == SIDE * SIDE);
    for (int v = 0; v < SIDE * SIDE; v++) {
        CHECK((*pfGetMeshFaceTexCoord(pfGetMeshFace(mesh, v), 0))[0] == 0);
        CHECK((*pfGetMeshVertexCoords(mesh, v))[PF_Z] == 0);
        slots += pfGetMeshVertexNumNeighbors(pfGetMeshVertex(mesh, v));
    }
    CHECK(slots == 2 * (SIDE - 1) * (3 * SIDE - 1));
    pfDelete(pfNewGSet(NULL));
    return NULL;
}

static void threads_race_to_the_first_read(void) {
    pthread_t threads[THREADS];
    pfVec3 *points = grid_points(SIDE);
    pthread_barrier_init(&start, NULL, THREADS);
    for (int round = 0; round < 3; round++) {
        pfMesh *mesh = pfNewMesh(NULL);
        add_rows(mesh, points, SIDE, 0, SIDE - 1);
        for (int t = 0; t < THREADS; t++) CHECK(pthread_create(&threads[t], NULL, read_everything, mesh) == 0);
        for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
        pfDelete(mesh);
    }
    free(points);
}

static void nothing_trips_a_trap(void) {
    pfVec3 points[] = {{0, 0, 0}, {1e-42f, 0, 0}, {3e38f, 0.1f, 0}, {NAN, 0, 0}, {0, 1, 0}};
    pfVec3 *quad[] = {points, points + 1, points + 2, points + 4};
    pfMatrix large;
    pfMakeScaleMat(large, 3e38f, 1, 1);
    pfMesh *mesh = pfNewMesh(NULL);
    pfNotifyHandler(count_notice);
    feenableexcept(FE_ALL_EXCEPT);
    for (int round = 0; round < 3; round++) {
        CHECK(add(mesh, points, 0, 1, 2) >= 0);
        CHECK_WARNED(add(mesh, points, 0, 1, 3) == -1, "not finite");
        CHECK_WARNED(pfMeshAddFace(mesh, quad, 4, &large, 0, NULL) == -1, "not finite");
        CHECK(pfMeshAddFace(mesh, quad, 4, NULL, 0, NULL) >= 0);
        pfMeshFlags(mesh, PFM_FLAG_TRIANGULATE, PF_ON);
        pfMeshVal(mesh, PFM_EPSILON, round ? 3e-45f : 0);
    }
    pfMeshUpdateMesh(mesh);
    pfMeshSplitVertices(mesh);
    pfMeshNumVertices(mesh, 1);
    fedisableexcept(FE_ALL_EXCEPT);
    pfDelete(mesh);
}

int main(void) {
    threads_race_to_the_first_read();
    nothing_trips_a_trap();
    return notices;
}
