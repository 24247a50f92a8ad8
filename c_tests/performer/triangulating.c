/* PFM_FLAG_TRIANGULATE, and LightWorks primitives added to a mesh. */
#include <li/li.h>
#include <math.h>

#include "support.h"

/* The area of the faces as seen from +Z, of which none may face the other way than `sign` says. */
static double area(pfMesh *mesh, int sign) {
    double total = 0;
    for (int f = 0; f < pfGetMeshNumFaces(mesh); f++) {
        pfMeshFace *face = pfGetMeshFace(mesh, f);
        double twice = 0;
        for (int k = 0, n = pfGetMeshFaceNumVerts(face); k < n; k++) {
            float *a = *pfGetMeshVertexCoords(mesh, pfGetMeshFaceVertex(face, k));
            float *b = *pfGetMeshVertexCoords(mesh, pfGetMeshFaceVertex(face, (k + 1) % n));
            twice += (double)a[0] * b[1] - (double)b[0] * a[1];
        }
        CHECK(sign == 0 || twice * sign > 0);
        total += fabs(twice) / 2;
    }
    return total;
}

/* A mesh of the face through these points of a tilted plane, triangulated, with every edge kept. */
static pfMesh *cut(const float *xy, int count, int reverse) {
    pfVec3 points[64], *verts[64];
    pfMesh *mesh = pfNewMesh(NULL);
    for (int k = 0; k < count; k++) {
        pfSetVec3(points[k], xy[2 * k], xy[2 * k + 1], xy[2 * k] / 2 + 100);
        verts[k] = &points[k];
    }
    pfMeshFlags(mesh, PFM_FLAG_TRIANGULATE | reverse * PFM_FLAG_REVERSE_ORDER, PF_ON);
    CHECK(pfMeshAddFace(mesh, verts, count, NULL, 3, NULL) == 0 && pfGetMeshNumFaces(mesh) == count - 2);
    for (int f = 0; f < count - 2; f++)
        CHECK(pfGetMeshFaceNumVerts(pfGetMeshFace(mesh, f)) == 3 && pfGetMeshFacePart(pfGetMeshFace(mesh, f)) == 3);
    for (int k = 0; k < count && pfGetMeshNumVertices(mesh) == count; k++)
        CHECK(pfGetMeshEdgeType(mesh, k, (k + 1) % count) == (reverse ? -4 : 4));
    return mesh;
}

#define CUT(xy, reverse) cut(xy, sizeof xy / sizeof *xy / 2, reverse)

static void faces_are_cut_within_their_outline(void) {
    static const float dart[] = {0, 0, 4, 2, 0, 4, 3, 2};
    static const float comb[] = {0, 0, 2, 0, 5, 0, 5, 3, 4, 3, 4, 1, 3, 1, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3};
    static const float keyhole[] = {0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 1, 1, 3, 3, 3, 3, 1, 1, 1};
    static const float line[] = {0, 0, 1, 0, 2, 0, 3, 0}, twisted[] = {0, 0, 2, 2, 2, 0, 0, 2};
    /* A U whose left arm ends in a tiny twist. */
    static const float knotted[] = {0, 0, 9, 0, 9, 9, 8, 9, 8, 1, 1, 1, 1, 9, 0.4f, 9.1f, 0.6f, 9.1f, 0, 9};
    for (int reverse = 0; reverse < 2; reverse++) {
        pfMesh *meshes[] = {CUT(dart, reverse), CUT(comb, reverse), CUT(keyhole, reverse),
                            CUT(line, reverse), CUT(twisted, reverse), CUT(knotted, reverse)};
        int sign = 1 - 2 * reverse;
        CHECK(area(meshes[0], sign) == 2 && area(meshes[1], sign) == 11 && area(meshes[2], sign) == 12);
        CHECK(pfGetMeshNumVertices(meshes[2]) == 8 && pfGetMeshEdgeType(meshes[2], 0, 4) == PFM_EDGE_NORMAL);
        CHECK(pfGetMeshNumVertices(meshes[4]) == 4 && fabs(area(meshes[5], 0) - 25) < 0.2);
        for (int n = 0; n < 6; n++) pfDelete(meshes[n]);
    }
    srand(1);
    for (int round = 0; round < 300; round++) {
        float scribble[128];
        for (int k = 0; k < 128; k++) scribble[k] = (float)rand();
        pfDelete(cut(scribble, 4 + round % 60, 0));
    }
}

static void a_primitive_gives_its_polygons(void) {
    /* A square with a square hole, and a quad beside it. */
    const double xyz[] = {0, 0, 0, 4, 0, 0, 4, 4, 0, 0, 4, 0, 1, 1, 0, 3, 1, 0, 3, 3, 0, 1, 3, 0, 6, 0, 0, 6, 4, 0};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 1, 8, 9, 2}, sizes[] = {4, 4, 4}, loops[] = {2, 1};
    double uvs[20], normals[30] = {0};
    for (int v = 0; v < 10; v++) uvs[2 * v] = xyz[3 * v], uvs[2 * v + 1] = 7, normals[3 * v + 2] = -1;
    LtPrim prim = trireme_prim_create(xyz, 10, indices, sizes, loops, 2);
    trireme_prim_set_attribute(prim, LI_PROP_VERT_UV, uvs);
    trireme_prim_set_attribute(prim, LI_PROP_VERT_NORMAL, normals);

    pfMesh *mesh = pfNewMesh(NULL);
    CHECK(trireme_pfmesh_add_prim(mesh, prim, NULL, 5, NULL) == TRIREME_OK);
    CHECK(pfGetMeshNumVertices(mesh) == 10 && pfGetMeshNumFaces(mesh) == 9 && area(mesh, 1) == 20);
    pfMeshFace *quad = pfGetMeshFace(mesh, 8);
    CHECK(pfGetMeshFaceNumVerts(quad) == 4 && pfGetMeshFacePart(quad) == 5);
    CHECK(pfGetMeshEdgeType(mesh, pfGetMeshFaceVertex(quad, 3), pfGetMeshFaceVertex(quad, 0)) == PFM_EDGE_NORMAL);
    for (int f = 0; f < 9; f++) {
        pfMeshFace *face = pfGetMeshFace(mesh, f);
        CHECK((*pfGetMeshFaceTexCoord(face, 1))[0] == (*pfGetMeshVertexCoords(mesh, pfGetMeshFaceVertex(face, 1)))[0]);
    }
    pfDelete(mesh);

    pfMatrix twice;
    pfMakeScaleMat(twice, 2, 1, 1);
    mesh = pfNewMesh(NULL);
    pfMeshFlags(mesh, PFM_FLAG_TRIANGULATE | PFM_FLAG_TEST_ORIENTATION, PF_ON);
    CHECK(trireme_pfmesh_add_prim(mesh, prim, &twice, 0, NULL) == TRIREME_OK);
    CHECK_WARNED(trireme_pfmesh_add_prim(NULL, prim, NULL, 0, NULL) == TRIREME_ERROR, "mesh is NULL");
    LiPrimitiveDestroy(prim);
    CHECK_WARNED(trireme_pfmesh_add_prim(mesh, prim, NULL, 0, NULL) == TRIREME_ERROR, "primitive");
    CHECK(pfGetMeshNumFaces(mesh) == 10 && area(mesh, -1) == 40);
    CHECK(pfGetMeshVertexCoordPtr(pfGetMeshVertex(mesh, 0)) == NULL);
    pfDelete(mesh);
}

int main(void) {
    pfNotifyHandler(count_notice);
    faces_are_cut_within_their_outline();
    a_primitive_gives_its_polygons();
    return notices;
}
