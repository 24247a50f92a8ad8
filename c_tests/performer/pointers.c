/* Pointers that a caller holds stay valid and current while the mesh grows a hundredfold. */
#include "support.h"

int main(void) {
    enum { SIDE = 260, HELD = 2 * SIDE };
    pfVec3 *points = grid_points(SIDE), *coordinates[HELD];
    pfMeshVertex *vertices[HELD];
    pfMeshFace *faces[HELD];
    pfMesh *mesh = pfNewMesh(NULL);
    add_rows(mesh, points, SIDE, 0, 2);
    for (int i = 0; i < HELD; i++) vertices[i] = pfGetMeshVertex(mesh, i), faces[i] = pfGetMeshFace(mesh, i);
    pfMeshVertexNeighbor *slot = pfGetMeshVertexNeighbor(vertices[1], 2), before = *slot;
    pfVec2 *texture = pfGetMeshFaceTexCoord(faces[0], 1);
    (*texture)[0] = 3;

    /* Large meshes put welding off, unless the box is being watched. */
    add_rows(mesh, points, SIDE, 2, 200);
    CHECK(pfGetMeshVertexNumNeighbors(vertices[2]) == 6);
    for (int i = 0; i < HELD; i++) coordinates[i] = pfGetMeshVertexCoord(vertices[i]);
    add_rows(mesh, points, SIDE, 200, SIDE - 1);
    points[1][PF_Z] = 9;
    pfMeshUpdateMesh(mesh);
    pfMeshSplitVertices(mesh);

    for (int i = 0; i < HELD; i++) {
        pfVec3 *source = pfGetMeshVertexCoordPtr(vertices[i]);
        CHECK(vertices[i] == pfGetMeshVertex(mesh, i) && faces[i] == pfGetMeshFace(mesh, i));
        CHECK(is_at(coordinates[i], (*source)[0], (*source)[1], (*source)[2]));
        CHECK(pfGetMeshFaceNumVerts(faces[i]) == 3);
    }
    CHECK(is_at(coordinates[1], 1, 0, 9) && pfGetMeshFaceFlags(faces[0], PFMF_FLAG_FACE_CHANGED));
    CHECK(slot == pfGetMeshVertexNeighbor(vertices[1], 2) && slot->vertex == before.vertex);
    CHECK(texture == pfGetMeshFaceTexCoord(faces[0], 1) && (*texture)[0] == 3);
    pfDelete(mesh);

    mesh = pfNewMesh(NULL);
    pfBox *box = pfGetMeshBBox(mesh);
    for (int row = 0; row < SIDE - 1; row++) {
        add_rows(mesh, points, SIDE, row, row + 1);
        CHECK(box->max[PF_Y] == row + 1);
    }
    pfDelete(mesh);

    /* The calls under the C++ classes: only pfMalloc's blocks are freed, and NULL is no object. */
    CHECK(!trireme_pf_try_free(points) && trireme_pf_try_free(pfMalloc(8, NULL)));
    trireme_pf_destruct(NULL);
    trireme_pf_construct(NULL, TRIREME_PF_MESH, NULL);
    CHECK(strstr(trireme_last_error(), "NULL"));
    free(points);
    return 0;
}
