/* Under a limit on memory, requests fail with a notice, and the mesh is whole once there is more. */
#include <sys/resource.h>

#include "support.h"

static void limit_memory(rlim_t bytes) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

static int ran_out(void) {
    int is_so = notices == 1 && last_notice.pferrno == PFNFY_RESOURCE && strstr(last_message, "out of memory");
    notices = 0;
    return is_so;
}

int main(void) {
    pfNotifyHandler(count_notice);
    for (rlim_t megabytes = 24; megabytes < 100; megabytes += 9) {
        pfMesh *mesh = pfNewMesh(NULL);
        int faces = 0;
        limit_memory(megabytes << 20);
        CHECK((pfMeshNumVertices(mesh, 200000000), ran_out()) && (pfMeshNumFaces(mesh, 200000000), ran_out()));
        CHECK(!pfMalloc(1 << 30, NULL) && ran_out());
        for (;; faces++) {
            pfVec3 points[] = {{(float)faces, 0, 0}, {(float)faces + 1, 0, 0}, {(float)faces, 1, 0}};
            if (add(mesh, points, 0, 1, 2) != faces) break;
        }
        CHECK(ran_out() && faces > 0 && pfGetMeshNumFaces(mesh) == faces);
        CHECK(pfGetMeshNumVertices(mesh) == 2 * faces + 1);
        CHECK(pfGetMeshVertexNumNeighbors(pfGetMeshVertex(mesh, 1)) == 4 || ran_out());
        limit_memory(0);
        CHECK(has_ring(mesh, 1, "{2,0,4,1,1}{0,0,-4,0,0}{3,1,4,3,3}{4,1,-4,2,2}"));
        pfDelete(mesh);
    }
    return notices;
}
