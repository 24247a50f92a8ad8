/* The calls on meshes, vertices and faces, with answers worked out by hand. */
#include "support.h"

static pfVec3 points[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {-1, 0, 0}, {-1, -1, 0}};

static pfMesh *new_fan(void) {
    pfMesh *mesh = pfNewMesh(pfGetSharedArena());
    CHECK(add(mesh, points, 0, 1, 2) == 0 && add(mesh, points, 0, 2, 3) == 1);
    return mesh;
}

static void a_fan_closes_into_one_loop(void) {
    pfMesh *mesh = new_fan();
    pfMeshVertex *hub = pfGetMeshVertex(mesh, 0);
    CHECK(has_ring(mesh, 0, "{1,0,4,1,2}{2,1,6,2,0}{3,1,-4,0,1}"));
    CHECK(pfNextNeighborIndexMeshVertex(hub, 3) == 0 && pfPreviousNeighborIndexMeshVertex(hub, 3) == 1);
    CHECK(pfNextNeighborMeshVertex(hub, 3) == pfGetMeshVertexNeighbor(hub, 0));
    CHECK(pfPreviousNeighborMeshVertex(hub, 3) == pfGetMeshVertexNeighbor(hub, 1));
    CHECK(!pfNextNeighborMeshVertex(hub, 9) && !pfPreviousNeighborMeshVertex(hub, -1));
    CHECK(pfNextNeighborIndexMeshVertex(hub, 0) == -1 && pfPreviousNeighborIndexMeshVertex(hub, 9) == -1);
    CHECK(pfGetMeshEdgeType(mesh, 1, 0) == -PFM_EDGE_BOUNDARY && pfGetMeshEdgeType(mesh, 1, 3) == 0);
    CHECK(pfGetMeshVertexCoordPtr(pfGetMeshVertex(mesh, 2)) == &points[2]);
    CHECK(is_at(&pfGetMeshBBox(mesh)->min, 0, 0, 0) && is_at(&pfGetMeshBBox(mesh)->max, 1, 1, 0));
    CHECK(pfDelete(mesh) == 1);
}

static void a_bow_tie_splits_in_two(void) {
    pfMesh *mesh = pfNewMesh(NULL);
    add(mesh, points, 0, 1, 2);
    add(mesh, points, 0, 4, 5);
    pfMeshSplitVertex(mesh, 1, 5);
    CHECK(has_ring(mesh, 0, "{1,0,4,1,1}{2,0,-4,0,0}{3,1,4,3,3}{4,1,-4,2,2}"));
    for (int again = 0; again < 2; again++) {
        pfMeshSplitVertices(mesh);
        CHECK(pfGetMeshNumVertices(mesh) == 6 && has_faces(mesh, "0 1 2, 5 3 4"));
        CHECK(has_ring(mesh, 0, "{1,0,4,1,1}{2,0,-4,0,0}") && has_ring(mesh, 5, "{3,1,4,1,1}{4,1,-4,0,0}"));
        CHECK(pfGetMeshEdgeType(mesh, 3, 5) == -4 && pfGetMeshEdgeType(mesh, 4, 5) == 4);
    }
    for (int v = 0; v < 6; v++) {
        pfMeshVertex *vertex = pfGetMeshVertex(mesh, v);
        CHECK(pfGetMeshVertexNextVertex(vertex) == (v % 5 ? -1 : 5 - v));
        CHECK(pfGetMeshVertexFlags(vertex, ~0) == (v % 5 ? 0 : PFMV_FLAG_VERTEX_SPLIT));
    }
    CHECK(pfGetMeshVertexCoordPtr(pfGetMeshVertex(mesh, 5)) == &points[0]);
    pfDelete(mesh);
}

static void creases_are_settled_by_the_second_face(void) {
    pfGeoState *state = pfNewGState(NULL);
    for (int flags = 0; flags <= 12; flags += 4)
        for (int difference = 0; difference <= 12; difference += 4) {
            pfMesh *mesh = pfNewMesh(NULL);
            CHECK(pfGetMeshFlags(mesh, ~0) == 12);
            add(mesh, points, 0, 1, 2);
            pfMeshFlags(mesh, 12 & ~flags, PF_OFF);
            pfMeshAddTriangle(mesh, points, points + 2, points + 3, NULL,
                              difference & PFM_FLAG_CREASES_BETWEEN_PARTS,
                              difference & PFM_FLAG_CREASES_BETWEEN_GEOSTATES ? state : NULL);
            if (flags % 8) pfMeshFlags(mesh, 12, PF_OFF);
            pfMeshFacePart(pfGetMeshFace(mesh, 1), 0);
            pfMeshFaceGState(pfGetMeshFace(mesh, 1), NULL);
            CHECK(pfGetMeshEdgeType(mesh, 2, 0) == (flags & difference ? PFM_EDGE_CREASE : PFM_EDGE_NORMAL));
            pfDelete(mesh);
        }
    CHECK(pfGetRef(state) == 0 && pfDelete(state) == 1);
}

static void points_weld_and_faces_collapse(void) {
    pfVec3 near[] = {{-0.0f, 0, 0}, {0.6f, 0.1f, 0}, {5, 5, 5}, {5.5f, 5, 5}, {9, 9, 9}};
    pfVec3 *closed[] = {points, points + 1, points + 1, points + 4, points + 5, near};
    pfMesh *mesh = new_fan();
    CHECK(add(mesh, near, 2, 4, 2) == -1 && pfMeshAddFace(mesh, closed, 3, NULL, 0, NULL) == -1);
    CHECK(pfGetMeshNumVertices(mesh) == 4 && is_at(&pfGetMeshBBox(mesh)->max, 1, 1, 0));
    CHECK(pfMeshAddFace(mesh, closed, 6, NULL, 0, NULL) == 2);
    pfMeshVal(mesh, PFM_EPSILON, 0.75f);
    CHECK(add(mesh, near, 2, 3, 4) == -1 && add(mesh, near, 1, 3, 4) == 3);
    pfMeshFlags(mesh, PFM_FLAG_REVERSE_ORDER, PF_ON);
    CHECK(add(mesh, near, 0, 2, 4) == 4);
    CHECK(has_faces(mesh, "0 1 2, 0 2 3, 0 1 4 5, 0 6 7, 7 6 0"));
    pfDelete(mesh);
}

static void a_transform_applies_before_welding(void) {
    pfMatrix quarter_turn = {{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {1, 0, 0, 1}}, mirror;
    pfMesh *mesh = new_fan();
    pfMeshAddTriangle(mesh, points, points + 1, points + 5, &quarter_turn, 0, NULL);
    pfMakeScaleMat(mirror, -1, 1, 1);
    pfMeshAddTriangle(mesh, points, points + 4, points + 3, &mirror, 0, NULL);
    CHECK(has_faces(mesh, "0 1 2, 0 2 3, 1 2 4, 0 1 3") && is_at(pfGetMeshVertexCoords(mesh, 4), 2, -1, 0));
    CHECK(pfGetMeshVertexCoordPtr(pfGetMeshVertex(mesh, 4)) == NULL);
    pfDelete(mesh);
}

static void an_update_flags_what_moved(void) {
    pfVec3 moving[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {-1, 1, 0}};
    pfVec3 *quad[] = {moving, moving + 1, moving + 2, moving + 3};
    const int expected[] = {2 | 4, 1 | 4, 2 | 4, 4, 0};
    pfMesh *mesh = pfNewMesh(NULL);
    pfMeshAddFace(mesh, quad, 4, NULL, 0, NULL);
    add(mesh, moving, 0, 3, 4);
    pfFlagsMeshVertex(pfGetMeshVertex(mesh, 4), 64 | 7, PF_ON);
    pfSetVec3(moving[1], 0, 1, 0);
    pfMeshVertexCoordPtr(pfGetMeshVertex(mesh, 2), NULL);
    moving[2][PF_X] = 7;
    pfMeshVertexCoord(pfGetMeshVertex(mesh, 2), &points[3]);
    for (int first = 1; first >= 0; first--) {
        pfMeshUpdateMesh(mesh);
        for (int v = 0; v < 5; v++) CHECK(pfGetMeshVertexFlags(pfGetMeshVertex(mesh, v), 7) == first * expected[v]);
        CHECK(pfGetMeshFaceFlags(pfGetMeshFace(mesh, 0), ~0) == first * PFMF_FLAG_FACE_CHANGED);
        CHECK(pfGetMeshFaceFlags(pfGetMeshFace(mesh, 1), ~0) == 0);
    }
    CHECK(pfGetMeshVertexFlags(pfGetMeshVertex(mesh, 4), ~0) == 64);
    CHECK(has_faces(mesh, "0 1 2 3, 0 3 4") && is_at(&pfGetMeshBBox(mesh)->max, 0, 1, 0));
    pfDelete(mesh);
}

static void faces_keep_what_they_are_given(void) {
    int corners[] = {7, 8, 9, 10, 11}, read[5] = {0};
    pfVec2 texture = {0.25f, 0.5f};
    pfMesh *mesh = new_fan();
    pfMeshFace *face = pfGetMeshFace(mesh, 0);
    pfMeshFaceTexCoord(face, 2, &texture);
    pfMeshFaceVerts(face, corners, 5);
    CHECK((*pfGetMeshFaceTexCoord(face, 2))[1] == 0.5f && (*pfGetMeshFaceTexCoord(face, 4))[1] == 0);
    CHECK_WARNED(pfGetMeshFaceVerts(face, read, 2) == 5, "5 vertices");
    CHECK(read[1] == 8 && read[2] == 0 && pfGetMeshFaceVerts(face, read, 5) == 5 && read[4] == 11);
    CHECK_REFUSED((pfGetMeshTriangle(mesh, 0, read + 2, read + 1, read), 1), "not a triangle");
    CHECK(notices-- == 1 && last_notice.pferrno == PFNFY_PRINT);
    CHECK(read[0] == 9 && read[2] == 7);
    pfMeshFaceNumVerts(face, 2);
    pfMeshFaceNumVerts(face, 3);
    pfMeshFaceVertex(face, 0, 1);
    pfMeshNumFaces(mesh, 3);
    pfMeshFaceNumVerts(pfGetMeshFace(mesh, 2), 3);
    CHECK(has_faces(mesh, "1 8 0, 0 2 3, 0 0 0"));
    for (int f = 0; f < 3; f++) CHECK((*pfGetMeshFaceTexCoord(pfGetMeshFace(mesh, f), 2))[0] == 0);

    /* Setting a corner past the end grows the face. */
    pfMeshFaceVertex(face, 4, 6);
    pfMeshFaceTexCoord(pfGetMeshFace(mesh, 1), 3, &texture);
    CHECK(has_faces(mesh, "1 8 0 0 6, 0 2 3 0, 0 0 0"));
    CHECK((*pfGetMeshFaceTexCoord(pfGetMeshFace(mesh, 1), 3))[0] == 0.25f);
    pfMeshFaceFlags(face, 5, 9);
    pfMeshFaceFlags(face, 1, PF_OFF);
    CHECK(pfGetMeshFaceFlags(face, 7) == 4);
    pfDelete(mesh);
}

static void values_are_kept(void) {
    pfSphere sphere = {{1, 2, 3}, 4};
    pfBox box = {{-5, -5, -5}, {0, 0, 0}};
    float value = -1;
    pfMesh *mesh = pfNewMesh(NULL);
    CHECK(pfGetMeshBBox(mesh)->min[0] > pfGetMeshBBox(mesh)->max[0]);
    for (int which = PFM_EPSILON; which <= PFM_VERTEX_GRID_SIZE; which++)
        CHECK((pfGetMeshVal(mesh, which, &value), value == 0));
    pfMeshVal(mesh, PFM_VERTEX_GRID_SIZE, 8);
    pfMeshVal(mesh, PFM_VERTEX_GRID_SIZE_X, 3);
    CHECK((pfGetMeshVal(mesh, PFM_VERTEX_GRID_SIZE, &value), value == 3));
    CHECK((pfGetMeshVal(mesh, PFM_VERTEX_GRID_SIZE_Z, &value), value == 8));
    pfMeshFlags(mesh, PFM_FLAG_USE_VERTEX_GRID | PFM_FLAG_SORT_BY_GEOSTATE, PF_ON);
    pfMeshGridBsphere(mesh, &sphere);
    pfMeshBBox(mesh, &box);
    add(mesh, points, 0, 1, 2);
    CHECK(pfGetMeshFlags(mesh, 0xf0) == 96 && pfGetMeshGridBsphere(mesh)->radius == 4);
    CHECK(is_at(&pfGetMeshBBox(mesh)->min, -5, -5, -5) && is_at(&pfGetMeshBBox(mesh)->max, 1, 1, 0));
    pfDelete(mesh);
}

static void writes_through_pointers_count_as_sets(void) {
    enum { SIDE = 20 };
    pfVec3 *grid = grid_points(SIDE), far[] = {{50, 0, 0}, {60, 0, 0}, {70, 1, 0}};
    int a, b, c;
    pfMesh *mesh = pfNewMesh(NULL);
    add_rows(mesh, grid, SIDE, 0, 2);
    pfVec3 *held = pfGetMeshVertexCoords(mesh, 0);
    add_rows(mesh, grid, SIDE, 2, SIDE - 1);
    pfCopyVec3(*held, far[0]);
    pfGetMeshTriangle(mesh, add(mesh, far, 0, 1, 2), &a, &b, &c);
    CHECK(a == SIDE * SIDE && is_at(pfGetMeshVertexCoords(mesh, 0), 50, 0, 0));

    /* Welding goes by where a call last put a vertex, even in a table built after the write. */
    pfMeshVal(mesh, PFM_EPSILON, 0.01f);
    pfGetMeshTriangle(mesh, add(mesh, grid, 0, 1, 2), &a, &b, &c);
    CHECK(a == 0);
    pfMeshVertexCoord(pfGetMeshVertex(mesh, 0), held);
    pfMeshVal(mesh, PFM_EPSILON, 0);
    pfGetMeshTriangle(mesh, add(mesh, far, 0, 1, 2), &a, &b, &c);
    CHECK(a == 0 && b == SIDE * SIDE + 1);
    pfDelete(mesh);

    /* A ring long enough to have an index. */
    mesh = pfNewMesh(NULL);
    for (int i = 1; i < 200; i++) add(mesh, grid, 0, i, i + 1), pfGetMeshEdgeType(mesh, 0, i);
    pfMeshVertexNeighbor *slot = pfGetMeshVertexNeighbor(pfGetMeshVertex(mesh, 0), 100), whole = *slot;
    slot->edgeType = PFM_EDGE_CREASE;
    slot->vertex = 999;
    CHECK(pfGetMeshEdgeType(mesh, 0, 999) == PFM_EDGE_CREASE && pfGetMeshEdgeType(mesh, 0, whole.vertex) == 0);
    CHECK_WARNED(add(mesh, grid, 0, 200, 201) == -1, "vertex 999 is out of range");
    /* The add failed, so the pointer is still good, and a later write through it is still seen. */
    slot->vertex = 998;
    CHECK(pfGetMeshEdgeType(mesh, 0, 998) == PFM_EDGE_CREASE);
    *slot = whole;
    CHECK(add(mesh, grid, 0, 200, 201) == 199 && pfGetMeshEdgeType(mesh, 0, 200) == PFM_EDGE_NORMAL);
    pfDelete(mesh);
    free(grid);
}

/* Faces that repeat, pinch and crowd round vertex 0, in two parts, with runs of queries among them. */
static void queries_between_adds_change_no_ring(void) {
    enum { SIDE = 12, FACES = 3000 };
    pfVec3 *grid = grid_points(SIDE);
    pfMesh *asked = pfNewMesh(NULL), *batched = pfNewMesh(NULL);
    for (int f = 0; f < FACES; f++) {
        pfVec3 *corners[4];
        for (int k = 0; k < 4; k++) corners[k] = &grid[k == 0 && f % 3 == 0 ? 0 : rand() % (4 + f / 22)];
        int count = 3 + f % 2, part = f / 7 % 2, face = pfMeshAddFace(asked, corners, count, NULL, part, NULL);
        CHECK(face == pfMeshAddFace(batched, corners, count, NULL, part, NULL));
        if (face < 0 || f % 400 > 300) continue;
        pfMeshFace *added = pfGetMeshFace(asked, face);
        CHECK(pfGetMeshEdgeType(asked, pfGetMeshFaceVertex(added, 0), pfGetMeshFaceVertex(added, 1)) != 0);
    }
    CHECK(pfGetMeshNumVertices(asked) == pfGetMeshNumVertices(batched));
    for (int v = 0; v < pfGetMeshNumVertices(asked); v++) {
        pfMeshVertex *ours = pfGetMeshVertex(asked, v), *theirs = pfGetMeshVertex(batched, v);
        CHECK(pfGetMeshVertexNumNeighbors(ours) == pfGetMeshVertexNumNeighbors(theirs));
        for (int i = 0; i < pfGetMeshVertexNumNeighbors(ours); i++) {
            pfMeshVertexNeighbor *a = pfGetMeshVertexNeighbor(ours, i), *b = pfGetMeshVertexNeighbor(theirs, i);
            CHECK(a->vertex == b->vertex && a->face == b->face && a->edgeType == b->edgeType);
            CHECK(a->next == b->next && a->prev == b->prev);
        }
    }
    pfDelete(asked);
    pfDelete(batched);
    free(grid);
}

int main(void) {
    CHECK(pfInit() == 1 && pfConfig() == 1);
    pfNotifyHandler(count_notice);
    a_fan_closes_into_one_loop();
    a_bow_tie_splits_in_two();
    creases_are_settled_by_the_second_face();
    points_weld_and_faces_collapse();
    a_transform_applies_before_welding();
    an_update_flags_what_moved();
    faces_keep_what_they_are_given();
    values_are_kept();
    writes_through_pointers_count_as_sets();
    queries_between_adds_change_no_ring();
    pfExit();
    return notices;
}
