/* Seeded sequences of pfMesh calls, with any indices and with writes through the pointers that it
   lends. A call may be refused, but none may crash or meet an internal error. */
#include <Performer/pf.h>
#include <math.h>

#include "check.h"

enum { SEQUENCES = 1500, CALLS = 120, POINTS = 14 };
static pfVec3 points[POINTS];
static long refusals;

static void note_refusal(pfNotifyData *notice) {
    CHECK(notice->pferrno == PFNFY_USAGE && !strstr(notice->emsg, "internal"));
    refusals++;
}

static int any_index(void) { return rand() % 40 ? rand() % 7 : rand() % 2 ? -1 : 1 << 30; }

static void add_face(pfMesh *mesh) {
    pfVec3 *corners[7];
    const int count = 3 + rand() % 2 * (rand() % 5), before = pfGetMeshNumFaces(mesh);
    for (int at = 0; at < count; at++) corners[at] = &points[rand() % POINTS];
    const int face = count == 3 ? pfMeshAddTriangle(mesh, corners[0], corners[1], corners[2], NULL, 0, NULL)
                                : pfMeshAddFace(mesh, corners, count, NULL, rand() % 2, NULL);
    CHECK(face < 0 ? pfGetMeshNumFaces(mesh) == before : face == before && pfGetMeshNumFaces(mesh) > before);
}

static void use_vertex(pfMeshVertex *vertex) {
    const int place = any_index(), other = any_index();
    pfMeshVertexNeighbor *slot = pfGetMeshVertexNeighbor(vertex, place), copy = {other, place, 4, (short)other, 0};
    pfVec3 *position = pfGetMeshVertexCoord(vertex);
    switch (rand() % 12) {
        case 0: if (slot) slot->next = (short)other; break;
        case 1: if (slot) slot->prev = (short)other; break;
        case 2: if (slot) slot->vertex = other; break;
        case 3: if (slot) slot->face = other; break;
        case 4: pfMeshVertexSetNeighbor(vertex, other, slot ? slot : &copy); break;
        case 5: pfMeshVertexNumNeighbors(vertex, other); break;
        case 6: pfMeshVertexNextVertex(vertex, other); break;
        case 7: if (position) memcpy(position, points[rand() % POINTS], sizeof *position); break;
        case 8: pfMeshVertexCoord(vertex, &points[rand() % POINTS]); break;
        case 9: pfMeshVertexCoordPtr(vertex, rand() % 2 ? position : NULL); break;
        case 10: pfNextNeighborIndexMeshVertex(vertex, other), pfPreviousNeighborIndexMeshVertex(vertex, other); break;
        default: pfPreviousNeighborMeshVertex(vertex, other), pfNextNeighborMeshVertex(vertex, other);
    }
}

static void use_face(pfMeshFace *face) {
    int corners[] = {any_index(), any_index(), any_index(), any_index()};
    switch (rand() % 6) {
        case 0: pfMeshFaceVertex(face, corners[0], corners[1]); break;
        case 1: pfMeshFaceNumVerts(face, rand() % 7); break;
        case 2: pfMeshFaceVerts(face, corners, rand() % 5); break;
        case 3: pfMeshFaceTexCoord(face, corners[0], pfGetMeshFaceTexCoord(face, corners[1])); break;
        case 4: pfMeshFacePart(face, corners[0]); break;
        default: pfGetMeshFaceVerts(face, corners, 4);
    }
}

/* Of sixteen calls, `meddling` are of the kinds that can break a mesh. */
static void use_mesh(pfMesh *mesh, int meddling) {
    const int first = any_index(), second = any_index();
    switch (rand() % 16 < meddling ? rand() % 6 : 6 + rand() % 14) {
        case 0: case 1: case 2: use_vertex(pfGetMeshVertex(mesh, first)); break;
        case 3: use_face(pfGetMeshFace(mesh, first)); break;
        case 4: pfMeshNumVertices(mesh, pfGetMeshNumVertices(mesh) + rand() % 5 - 2); break;
        case 5: pfMeshNumFaces(mesh, pfGetMeshNumFaces(mesh) + rand() % 5 - 2); break;
        case 6: pfMeshFlags(mesh, 1 << rand() % 8, rand() % 2); break;
        case 7: pfMeshVal(mesh, PFM_EPSILON, (float)(rand() % 3) * 0.6f); break;
        case 8: pfMeshSplitVertex(mesh, first, second); break;
        case 9: rand() % 2 ? pfMeshSplitVertices(mesh) : pfMeshUpdateMesh(mesh); break;
        case 10: pfGetMeshEdgeType(mesh, first, second); break;
        default: add_face(mesh);
    }
}

int main(void) {
    pfNotifyHandler(note_refusal);
    for (int at = 0; at < POINTS; at++) pfSetVec3(points[at], (float)(at % 4), (float)(at / 4), (float)(at % 3 / 2));
    for (unsigned seed = 1; seed <= SEQUENCES; seed++) {
        pfMesh *mesh = pfNewMesh(NULL);
        srand(seed);
        points[POINTS - 1][1] = (float[]){3, NAN, INFINITY, 3e38f}[seed % 4];
        for (int call = 0; call < CALLS; call++) use_mesh(mesh, (int)(seed % 7));
        CHECK(pfDelete(mesh));
    }
    CHECK(refusals > SEQUENCES && refusals < SEQUENCES * CALLS / 2);
    return 0;
}
