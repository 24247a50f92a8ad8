/* Every call, with each kind of bad argument: one notice, the failure value, and no change. */
#include <limits.h>
#include <math.h>

#include "support.h"

#define REFUSED(condition, cause) do { CHECK_WARNED(condition, cause); check_unchanged(); } while (0)
#define IGNORED(call, cause) REFUSED((call, 1), cause)

static pfVec3 points[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {5, 5, 5}, {0, NAN, 0}, {-INFINITY, 0, 0}};
static pfMesh *mesh;
static pfMeshVertex *vertex;
static pfMeshFace *face;
static pfMeshVertexNeighbor slot;
static pfVec2 texture;
static int corners[3];
static float value;

static void check_unchanged(void) {
    CHECK(pfGetMeshNumVertices(mesh) == 3 && has_faces(mesh, "0 1 2"));
    CHECK(has_ring(mesh, 0, "{1,0,4,1,1}{2,0,-4,0,0}") && is_at(pfGetMeshVertexCoord(vertex), 0, 0, 0));
    CHECK(is_at(&pfGetMeshBBox(mesh)->max, 1, 1, 0) && (pfGetMeshVal(mesh, PFM_EPSILON, &value), value == 0));
}

static void null_vertices_and_faces(void) {
    IGNORED(pfMeshVertexCoord(NULL, points), "vertex is NULL");
    IGNORED(pfMeshVertexCoord(vertex, NULL), "v is NULL");
    REFUSED(!pfGetMeshVertexCoord(NULL), "NULL");
    IGNORED(pfMeshVertexCoordPtr(NULL, points), "NULL");
    REFUSED(!pfGetMeshVertexCoordPtr(NULL), "NULL");
    IGNORED(pfMeshVertexNextVertex(NULL, 0), "NULL");
    REFUSED(pfGetMeshVertexNextVertex(NULL) == -1, "NULL");
    IGNORED(pfMeshVertexNumNeighbors(NULL, 0), "NULL");
    REFUSED(pfGetMeshVertexNumNeighbors(NULL) == 0, "NULL");
    IGNORED(pfMeshVertexSetNeighbor(NULL, 0, &slot), "NULL");
    IGNORED(pfMeshVertexSetNeighbor(vertex, 0, NULL), "NULL");
    REFUSED(!pfGetMeshVertexNeighbor(NULL, 0), "NULL");
    REFUSED(!pfPreviousNeighborMeshVertex(NULL, 0), "NULL");
    REFUSED(pfPreviousNeighborIndexMeshVertex(NULL, 0) == -1, "NULL");
    REFUSED(!pfNextNeighborMeshVertex(NULL, 0), "NULL");
    REFUSED(pfNextNeighborIndexMeshVertex(NULL, 0) == -1, "NULL");
    IGNORED(pfFlagsMeshVertex(NULL, 1, 1), "NULL");
    REFUSED(pfGetMeshVertexFlags(NULL, 1) == 0, "NULL");

    IGNORED(pfMeshFacePart(NULL, 0), "face is NULL");
    REFUSED(pfGetMeshFacePart(NULL) == -1, "NULL");
    IGNORED(pfMeshFaceGState(NULL, NULL), "NULL");
    REFUSED(!pfGetMeshFaceGState(NULL), "NULL");
    IGNORED(pfMeshFaceNumVerts(NULL, 3), "NULL");
    REFUSED(pfGetMeshFaceNumVerts(NULL) == 0, "NULL");
    IGNORED(pfMeshFaceVertex(NULL, 0, 0), "NULL");
    REFUSED(pfGetMeshFaceVertex(NULL, 0) == -1, "NULL");
    IGNORED(pfMeshFaceTexCoord(NULL, 0, &texture), "NULL");
    IGNORED(pfMeshFaceTexCoord(face, 0, NULL), "NULL");
    REFUSED(!pfGetMeshFaceTexCoord(NULL, 0), "NULL");
    IGNORED(pfMeshFaceVerts(NULL, corners, 3), "NULL");
    IGNORED(pfMeshFaceVerts(face, NULL, 3), "NULL");
    REFUSED(pfGetMeshFaceVerts(NULL, corners, 3) == 0, "NULL");
    REFUSED(pfGetMeshFaceVerts(face, NULL, 3) == 0, "NULL");
    IGNORED(pfMeshFaceFlags(NULL, 1, 1), "NULL");
    REFUSED(pfGetMeshFaceFlags(NULL, 1) == 0, "NULL");
}

static void null_meshes(void) {
    pfVec3 *whole[] = {points, points + 1, points + 3}, *holed[] = {points, points + 3, NULL};
    pfBox box = {{0}, {0}};
    pfSphere sphere = {{0}, 0};
    void *attr;
    IGNORED(pfMeshFlags(NULL, 1, 1), "mesh is NULL");
    REFUSED(pfGetMeshFlags(NULL, ~0) == 0, "NULL");
    IGNORED(pfMeshVal(NULL, PFM_EPSILON, 0), "NULL");
    IGNORED(pfGetMeshVal(NULL, PFM_EPSILON, &value), "NULL");
    IGNORED(pfGetMeshVal(mesh, PFM_EPSILON, NULL), "NULL");
    IGNORED(pfMeshAttr(NULL, 0, &attr), "NULL");
    IGNORED(pfGetMeshAttr(NULL, 0, &attr), "NULL");
    IGNORED(pfMeshNumVertices(NULL, 0), "NULL");
    REFUSED(pfGetMeshNumVertices(NULL) == 0, "NULL");
    IGNORED(pfMeshNumFaces(NULL, 0), "NULL");
    REFUSED(pfGetMeshNumFaces(NULL) == 0, "NULL");
    REFUSED(!pfGetMeshVertex(NULL, 0), "NULL");
    REFUSED(!pfGetMeshVertexCoords(NULL, 0), "NULL");
    REFUSED(pfGetMeshEdgeType(NULL, 0, 1) == 0, "NULL");
    REFUSED(!pfGetMeshFace(NULL, 0), "NULL");
    IGNORED(pfGetMeshTriangle(NULL, 0, corners, corners, corners), "NULL");
    IGNORED(pfGetMeshTriangle(mesh, 0, corners, NULL, corners), "NULL");
    IGNORED(pfMeshAddGeoSet(mesh, NULL, 0, NULL), "gset is NULL");
    REFUSED(add(NULL, points, 0, 1, 2) == -1, "NULL");
    REFUSED(pfMeshAddTriangle(mesh, points, NULL, points + 3, NULL, 0, NULL) == -1, "NULL");
    REFUSED(pfMeshAddFace(NULL, whole, 3, NULL, 0, NULL) == -1, "NULL");
    REFUSED(pfMeshAddFace(mesh, NULL, 3, NULL, 0, NULL) == -1, "NULL");
    REFUSED(pfMeshAddFace(mesh, holed, 3, NULL, 0, NULL) == -1, "NULL");
    IGNORED(pfMeshBBox(NULL, &box), "NULL");
    IGNORED(pfMeshBBox(mesh, NULL), "NULL");
    REFUSED(!pfGetMeshBBox(NULL), "NULL");
    IGNORED(pfMeshGridBsphere(NULL, &sphere), "NULL");
    IGNORED(pfMeshGridBsphere(mesh, NULL), "NULL");
    REFUSED(!pfGetMeshGridBsphere(NULL), "NULL");
    IGNORED(pfMeshSplitVertex(NULL, 0, 0), "NULL");
    IGNORED(pfMeshSplitVertices(NULL), "NULL");
    IGNORED(pfMeshUpdateMesh(NULL), "NULL");
}

static void bad_supporting_calls(void) {
    pfGeoSet *gset = pfNewGSet(NULL);
    unsigned short *indices;
    void *list;
    IGNORED(pfMeshAddGeoSet(NULL, gset, 0, NULL), "mesh is NULL");
    IGNORED(pfGSetPrimType(NULL, PFGS_TRIS), "NULL");
    IGNORED(pfGSetPrimType(gset, 11), "11 is unknown");
    REFUSED(pfGetGSetPrimType(NULL) == -1, "NULL");
    IGNORED(pfGSetNumPrims(NULL, 1), "NULL");
    IGNORED(pfGSetNumPrims(gset, -1), "negative");
    REFUSED(pfGetGSetNumPrims(NULL) == 0, "NULL");
    IGNORED(pfGSetPrimLengths(NULL, corners), "NULL");
    REFUSED(!pfGetGSetPrimLengths(NULL), "NULL");
    REFUSED(pfGetGSetPrimLength(gset, 0) == 0, "out of range");
    IGNORED(pfGSetGState(NULL, NULL), "NULL");
    REFUSED(!pfGetGSetGState(NULL), "NULL");
    IGNORED(pfGSetAttr(NULL, PFGS_COORD3, PFGS_OFF, NULL, NULL), "NULL");
    IGNORED(pfGSetAttr(gset, 4, PFGS_OFF, NULL, NULL), "unknown");
    IGNORED(pfGSetAttr(gset, PFGS_COORD3, -1, points, NULL), "unknown");
    REFUSED(pfGetGSetAttrBind(NULL, PFGS_COORD3) == 0, "NULL");
    REFUSED(pfGetGSetAttrBind(gset, -1) == 0, "unknown");
    IGNORED(pfGetGSetAttrLists(NULL, PFGS_COORD3, &list, &indices), "NULL");
    IGNORED(pfGetGSetAttrLists(gset, PFGS_COORD3, NULL, &indices), "NULL");
    pfGSetPrimType(gset, PFGS_TRIS);
    pfGSetNumPrims(gset, INT_MAX);
    IGNORED(pfMeshAddGeoSet(mesh, gset, 0, NULL), "268435456");
    IGNORED(pfFree(gset), "use pfDelete");
    pfDelete(gset);

    void *strangers[] = {NULL, points, gset, vertex};
    for (int n = 0; n < 4; n++) {
        IGNORED(pfFree(strangers[n]), "the pointer is");
        REFUSED(pfDelete(strangers[n]) == -1, "the pointer is");
        REFUSED(pfUnrefDelete(strangers[n]) == -1, "the pointer is");
        REFUSED(!pfRealloc(strangers[n], 1), "the pointer is");
        REFUSED(pfRef(strangers[n]) == 0, "the pointer is");
        REFUSED(pfUnref(strangers[n]) == 0, "the pointer is");
        REFUSED(pfGetRef(strangers[n]) == 0, "the pointer is");
    }
    IGNORED(pfSetVec2(NULL, 0, 0), "NULL");
    IGNORED(pfSetVec3(NULL, 0, 0, 0), "NULL");
    IGNORED(pfCopyVec3(points[0], NULL), "NULL");
    IGNORED(pfMakeIdentMat(NULL), "NULL");
    IGNORED(pfMakeTransMat(NULL, 0, 0, 0), "NULL");
    IGNORED(pfMakeScaleMat(NULL, 0, 0, 0), "NULL");
    IGNORED(pfNotify(PFNFY_WARN, PFNFY_PRINT, NULL), "NULL");
    IGNORED(pfNotifyLevel(-1), "negative");
    CHECK(!pfCalloc((size_t)-1, 2, NULL) && notices-- == 1 && last_notice.pferrno == PFNFY_RESOURCE);
}

static void bad_indices_and_counts(void) {
    const int indices[] = {-1, 3, INT_MIN, INT_MAX}, counts[] = {-1, INT_MIN, INT_MAX};
    pfVec3 *verts[] = {points, points + 1, points + 3};
    for (int n = 0; n < 4; n++) {
        int i = indices[n];
        char cause[64];
        sprintf(cause, " %d is out of range", i);
        IGNORED(pfMeshVertexSetNeighbor(vertex, i, &slot), cause);
        REFUSED(!pfGetMeshVertexNeighbor(vertex, i), cause);
        if (i != 3) IGNORED(pfMeshFaceVertex(face, i, 0), cause);
        REFUSED(pfGetMeshFaceVertex(face, i) == -1, cause);
        if (i != 3) IGNORED(pfMeshFaceTexCoord(face, i, &texture), cause);
        REFUSED(!pfGetMeshFaceTexCoord(face, i), cause);
        REFUSED(!pfGetMeshVertex(mesh, i), cause);
        REFUSED(!pfGetMeshVertexCoords(mesh, i), cause);
        REFUSED(pfGetMeshEdgeType(mesh, i, 0) == 0, cause);
        REFUSED(!pfGetMeshFace(mesh, i), cause);
        IGNORED(pfGetMeshTriangle(mesh, i, corners, corners, corners), cause);
        IGNORED(pfMeshSplitVertex(mesh, i, 2), cause);
    }
    IGNORED(pfMeshSplitVertex(mesh, 0, 4), "4 is out of range");
    for (int n = 0; n < 3; n++) {
        const char *cause = counts[n] < 0 ? "negative" : "more than";
        IGNORED(pfMeshVertexNumNeighbors(vertex, counts[n]), cause);
        IGNORED(pfMeshFaceNumVerts(face, counts[n]), cause);
        IGNORED(pfMeshFaceVerts(face, corners, counts[n]), cause);
        IGNORED(pfMeshNumVertices(mesh, counts[n]), cause);
        IGNORED(pfMeshNumFaces(mesh, counts[n]), cause);
        REFUSED(pfMeshAddFace(mesh, verts, counts[n], NULL, 0, NULL) == -1, cause);
    }
    IGNORED(pfMeshVertexNumNeighbors(vertex, 32768), "32767");
    REFUSED(pfGetMeshFaceVerts(face, corners, -1) == 0, "negative");
}

static void bad_values(void) {
    pfBox box = {{0}, {0, NAN, 0}};
    pfSphere sphere = {{0}, INFINITY};
    pfMatrix overflowing;
    void *attr;
    for (int n = 4; n < 6; n++) {
        REFUSED(add(mesh, points, 0, 3, n) == -1, "not finite");
        IGNORED(pfMeshVertexCoord(vertex, points + n), "not finite");
        IGNORED(pfMeshFaceTexCoord(face, 0, (pfVec2 *)(points + n)), "not finite");
        pfMeshVertexCoordPtr(vertex, points + 3);
        pfMeshVertexCoordPtr(pfGetMeshVertex(mesh, 2), points + n);
        IGNORED(pfMeshUpdateMesh(mesh), "not finite");
    }
    pfMakeScaleMat(overflowing, 1e38f, 1, 1);
    REFUSED(pfMeshAddTriangle(mesh, points, points + 1, points + 3, &overflowing, 0, NULL) == -1, "not finite");
    IGNORED(pfMeshBBox(mesh, &box), "not finite");
    IGNORED(pfMeshGridBsphere(mesh, &sphere), "not finite");
    IGNORED(pfMeshVal(mesh, PFM_EPSILON, -1), "epsilon");
    IGNORED(pfMeshVal(mesh, PFM_EPSILON, NAN), "epsilon");
    IGNORED(pfMeshVal(mesh, PFM_EPSILON, INFINITY), "epsilon");
    IGNORED(pfMeshVal(mesh, 5, 1), "unknown");
    IGNORED(pfGetMeshVal(mesh, -1, &value), "unknown");
    IGNORED(pfMeshAttr(mesh, 0, &attr), "unknown");
    IGNORED(pfGetMeshAttr(mesh, 0, &attr), "unknown");
}

static void records_that_were_dropped(void) {
    pfMeshNumFaces(mesh, 0);
    CHECK_VOID_WARNED(pfMeshFacePart(face, 1), "out of range");
    CHECK_WARNED(add(mesh, points, 0, 1, 3) == -1, "face 0 is out of range");
    pfMeshNumVertices(mesh, 0);
    CHECK_WARNED(pfGetMeshVertexNumNeighbors(vertex) == 0, "out of range");
    CHECK(add(mesh, points, 0, 1, 2) == 0);
    check_unchanged();
}

int main(void) {
    pfNotifyHandler(count_notice);
    mesh = pfNewMesh(NULL);
    face = pfGetMeshFace(mesh, add(mesh, points, 0, 1, 2));
    vertex = pfGetMeshVertex(mesh, 0);
    null_vertices_and_faces();
    null_meshes();
    bad_supporting_calls();
    bad_indices_and_counts();
    bad_values();
    records_that_were_dropped();
    pfDelete(mesh);
    return notices;
}
