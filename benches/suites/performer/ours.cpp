/* Builds a pfMesh, walks every ring in turning order and deletes it: ours SOUP MODE OTHER_SOUP

   The classes are inline calls of the C functions; PF_CPLUSPLUS_API selects which are timed. */
#include <Performer/pf/pfMesh.h>

#include <string>

#include "soup.h"

#if PF_CPLUSPLUS_API
#define CALL(function, method, object, ...) (object)->method(__VA_ARGS__)
#else
#define CALL(function, method, ...) function(__VA_ARGS__)
#endif

static long walk(pfMeshVertex *vertex) {
    int count = CALL(pfGetMeshVertexNumNeighbors, getNumNeighbors, vertex), slot = 0, seen = 0;
    long sum = 0;
    auto visit = [&](int slot) {
        const pfMeshVertexNeighbor *edge = CALL(pfGetMeshVertexNeighbor, getNeighbor, vertex, slot);
        sum += edge->vertex + edge->face;
        return edge->next;
    };
    do slot = visit(slot), seen++;
    while (slot != 0);
    /* That was not the only loop. */
    for (int i = 0; seen < count && i < count; i++) visit(i);
    return sum;
}

int main(int, char **argv) {
    const std::string mode = argv[2];
    const bool alternating = mode == "alternating", by_part = mode == "parts";
    measure(argv[1], argv[3], [&](Soup &soup) {
        pfVec3 *points = reinterpret_cast<pfVec3 *>(soup.data()), *end = points + soup.size() / 3;
        pfMesh *mesh = pfNewMesh(nullptr);
        long sum = 0;
        if (mode == "tolerance") CALL(pfMeshVal, setVal, mesh, PFM_EPSILON, 1e-5f);
        if (mode == "geoset") {
            pfGeoSet *gset = pfNewGSet(nullptr);
            pfGSetPrimType(gset, PFGS_TRIS);
            pfGSetNumPrims(gset, (end - points) / 3);
            pfGSetAttr(gset, PFGS_COORD3, PFGS_PER_VERTEX, points, nullptr);
            CALL(pfMeshAddGeoSet, addGeoSet, mesh, gset, 0, nullptr);
            pfDelete(gset);
        } else {
            for (pfVec3 *p = points; p < end; p += 3) {
                if (by_part && (p - points) % 300 == 0) CALL(pfMeshVal, setVal, mesh, PFM_EPSILON, (p - points) % 600 ? 1e-5f : 1e-7f);
                int face = CALL(pfMeshAddTriangle, addTriangle, mesh, p, p + 1, p + 2, nullptr, 0, nullptr);
                if (!alternating || face < 0) continue;
                int a, b, c;
                CALL(pfGetMeshTriangle, getTriangle, mesh, face, &a, &b, &c);
                sum += CALL(pfGetMeshEdgeType, getEdgeType, mesh, a, b);
            }
        }
        for (int v = 0, count = CALL(pfGetMeshNumVertices, getNumVertices, mesh); v < count; v++)
            sum += walk(CALL(pfGetMeshVertex, getVertex, mesh, v));
        pfDelete(mesh);
        sink = sum;
    });
}
