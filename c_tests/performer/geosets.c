/* Geosets of every kind, and the reference counts of what they hold. */
#include <math.h>

#include "support.h"

/* A ladder whose strip triangles face +Z. */
static pfVec3 ladder[] = {{0, 1, 0}, {0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {2, 1, 0}, {2, 0, 0}, {3, 1, 0}, {3, 0, 0}};
static unsigned short in_order[] = {0, 1, 2, 3, 4, 5, 6, 7};

static pfGeoSet *new_gset(int type, int count, int *lengths) {
    pfGeoSet *gset = pfNewGSet(NULL);
    pfGSetPrimType(gset, type);
    pfGSetNumPrims(gset, count);
    pfGSetPrimLengths(gset, lengths);
    pfGSetAttr(gset, PFGS_COORD3, PFGS_PER_VERTEX, ladder, NULL);
    CHECK(pfGetGSetPrimType(gset) == type && pfGetGSetNumPrims(gset) == count);
    CHECK(pfGetGSetPrimLengths(gset) == lengths);
    return gset;
}

/* A mesh whose vertices are numbered as the ladder's points are. */
static pfMesh *new_mesh(int flags) {
    pfMesh *mesh = pfNewMesh(NULL);
    pfMeshFlags(mesh, flags, PF_ON);
    pfMeshNumVertices(mesh, 8);
    for (int v = 0; v < 8; v++) pfMeshVertexCoord(pfGetMeshVertex(mesh, v), &ladder[v]);
    return mesh;
}

/* Deletes `gset`. */
static int gives(pfGeoSet *gset, int flags, const char *faces) {
    pfMesh *mesh = new_mesh(flags);
    pfMeshAddGeoSet(mesh, gset, 0, NULL);
    int is_right = has_faces(mesh, faces);
    pfDelete(mesh);
    pfDelete(gset);
    return is_right;
}

static void every_primitive_gives_its_faces(void) {
    int lengths[] = {5, 0, 3};
    CHECK(gives(new_gset(PFGS_TRIS, 2, NULL), 0, "0 1 2, 3 4 5"));
    CHECK(gives(new_gset(PFGS_QUADS, 2, NULL), PFM_FLAG_REVERSE_ORDER, "3 2 1 0, 7 6 5 4"));
    CHECK(gives(new_gset(PFGS_POLYS, 3, lengths), 0, "0 1 2 3 4, 5 6 7"));
    for (int flat = 0; flat < 2; flat++) {
        int strips = flat ? PFGS_FLAT_TRISTRIPS : PFGS_TRISTRIPS, fans = PFGS_TRIFANS + flat;
        CHECK(gives(new_gset(strips, 3, lengths), 0, "0 1 2, 2 1 3, 2 3 4, 5 6 7"));
        CHECK(gives(new_gset(strips, 3, lengths), PFM_FLAG_QUAD_TSTRIPS, "0 1 3 2, 2 3 4, 5 6 7"));
        CHECK(gives(new_gset(strips, 1, lengths), PFM_FLAG_QUAD_TSTRIPS | PFM_FLAG_TRIANGULATE,
                    "0 1 2, 2 1 3, 2 3 4"));
        CHECK(gives(new_gset(fans, 3, lengths), 0, "0 1 2, 0 2 3, 0 3 4, 5 6 7"));
    }
    CHECK(gives(new_gset(PFGS_POINTS, 3, NULL), 0, "") && gives(new_gset(PFGS_LINES, 3, NULL), 0, ""));
    CHECK(gives(new_gset(PFGS_LINESTRIPS, 3, lengths), 0, ""));
}

static void faces_turn_to_their_normals(void) {
    static pfVec3 normals[] = {{0, 0, -1}, {0, 0, 1}};
    static const struct {
        int type, binding;
        unsigned short indices[8];
        const char *faces;
    } cases[] = {
        {PFGS_TRISTRIPS, PFGS_OFF, {0}, "0 1 2, 2 1 3, 4 5 6, 6 5 7"},
        {PFGS_TRISTRIPS, PFGS_OVERALL, {0, 1}, "2 1 0, 3 1 2, 6 5 4, 7 5 6"},
        {PFGS_TRISTRIPS, PFGS_PER_PRIM, {1, 0}, "0 1 2, 2 1 3, 6 5 4, 7 5 6"},
        {PFGS_TRISTRIPS, PFGS_PER_VERTEX, {1, 1, 0, 1, 0, 0, 1, 0}, "0 1 2, 3 1 2, 6 5 4, 6 5 7"},
        {PFGS_FLAT_TRISTRIPS, PFGS_PER_VERTEX, {0, 1, 1, 0}, "2 1 0, 2 1 3, 4 5 6, 7 5 6"},
    };
    int lengths[] = {4, 4};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        pfGeoSet *gset = new_gset(cases[n].type, 2, lengths);
        pfGSetAttr(gset, PFGS_NORMAL3, cases[n].binding, normals, (unsigned short *)cases[n].indices);
        pfGSetAttr(gset, PFGS_COORD3, PFGS_PER_VERTEX, ladder, in_order);
        pfRef(gset);
        CHECK(gives(gset, 0, cases[0].faces));
        pfUnref(gset);
        CHECK(gives(gset, PFM_FLAG_TEST_ORIENTATION, cases[n].faces));
    }
}

static void corners_keep_their_texture_coordinates(void) {
    unsigned short indices[] = {0, 1, 1, 3, 2};
    pfVec2 textures[] = {{0, 10}, {1, 11}, {2, 12}, {3, 13}, {4, 14}};
    int length = 5;
    pfGeoSet *gset = new_gset(PFGS_POLYS, 1, &length);
    pfGSetAttr(gset, PFGS_COORD3, PFGS_PER_VERTEX, ladder, indices);
    pfGSetAttr(gset, PFGS_TEXCOORD2, PFGS_PER_VERTEX, textures, in_order);
    pfGSetGState(gset, pfNewGState(NULL));
    pfMesh *mesh = pfNewMesh(NULL);
    pfMeshFlags(mesh, PFM_FLAG_REVERSE_ORDER, PF_ON);
    pfMeshAddGeoSet(mesh, gset, 7, NULL);
    pfMeshFace *face = pfGetMeshFace(mesh, 0);
    CHECK(has_faces(mesh, "3 2 1 0") && pfGetMeshVertexCoordPtr(pfGetMeshVertex(mesh, 2)) == &ladder[3]);
    CHECK(pfGetMeshFacePart(face) == 7 && pfGetMeshFaceGState(face) == pfGetGSetGState(gset));
    for (int k = 0; k < 4; k++) CHECK((*pfGetMeshFaceTexCoord(face, k))[1] == 14 - k - k / 2);

    pfMatrix shift;
    pfMakeTransMat(shift, 0, 0, 2);
    pfMeshFlags(mesh, PFM_FLAG_REVERSE_ORDER, PF_OFF);
    pfGSetPrimType(gset, PFGS_TRIS);
    pfGSetAttr(gset, PFGS_COORD3, PFGS_PER_VERTEX, ladder, NULL);
    pfMeshAddGeoSet(mesh, gset, 0, NULL);
    pfMeshAddGeoSet(mesh, gset, 0, &shift);
    CHECK(has_faces(mesh, "3 2 1 0, 0 1 3, 4 5 6") && is_at(pfGetMeshVertexCoords(mesh, 6), 1, 1, 2));
    for (int f = 1; f < 3; f++) CHECK((*pfGetMeshFaceTexCoord(pfGetMeshFace(mesh, f), 2))[1] == 12);
    pfDelete(mesh);
    pfDelete(gset);
}

static void a_bad_geoset_adds_nothing(void) {
    pfVec3 spoilt[] = {{7, 0, 0}, {8, 0, 0}, {9, 1, 0}, {7, 0, 0}, {8, 0, 0}, {0, INFINITY, 0}};
    int lengths[] = {3, 3};
    pfMesh *mesh = new_mesh(0);
    pfGeoSet *gset = new_gset(PFGS_POLYS, 2, lengths);
    pfGSetPrimLengths(gset, NULL);
    CHECK_VOID_WARNED(pfMeshAddGeoSet(mesh, gset, 0, NULL), "lengths is NULL");
    pfGSetPrimType(gset, PFGS_TRIS);
    pfGSetAttr(gset, PFGS_COORD3, PFGS_PER_VERTEX, spoilt, NULL);
    CHECK_VOID_WARNED(pfMeshAddGeoSet(mesh, gset, 0, NULL), "not finite");
    pfGSetAttr(gset, PFGS_COORD3, PFGS_OFF, NULL, NULL);
    CHECK_VOID_WARNED(pfMeshAddGeoSet(mesh, gset, 0, NULL), "coordinates is NULL");
    CHECK(pfGetMeshNumVertices(mesh) == 8 && pfGetMeshNumFaces(mesh) == 0);
    pfDelete(mesh);
    pfDelete(gset);
}

static void a_geoset_counts_references_to_what_it_holds(void) {
    unsigned short *indices = pfCalloc(3, sizeof *indices, NULL), *read_indices;
    void *coordinates = pfMalloc(sizeof(pfVec3), NULL), *replaced = pfMalloc(0, NULL), *read;
    pfGeoState *state = pfNewGState(NULL);
    pfGeoSet *first = pfNewGSet(NULL), *second = pfNewGSet(NULL);
    pfGSetAttr(first, PFGS_COORD3, PFGS_PER_VERTEX, replaced, NULL);
    pfGSetAttr(first, PFGS_COORD3, PFGS_PER_VERTEX, coordinates, indices);
    pfGSetAttr(second, PFGS_COLOR4, PFGS_OVERALL, coordinates, NULL);
    pfGSetGState(first, state);
    pfGSetGState(first, state);
    pfGetGSetAttrLists(first, PFGS_COORD3, &read, &read_indices);
    CHECK(read == coordinates && read_indices == indices && indices[2] == 0);
    CHECK(pfGetGSetAttrBind(second, PFGS_COLOR4) == PFGS_OVERALL);
    CHECK(pfGetRef(replaced) == 0 && pfGetRef(coordinates) == 2 && pfGetRef(state) == 1);
    CHECK(pfDelete(state) == 0 && pfRef(first) == 1 && pfDelete(first) == 0 && pfUnrefDelete(first) == 1);
    CHECK(pfGetRef(coordinates) == 1 && pfDelete(second) == 1);
    CHECK_WARNED(pfGetRef(coordinates) == 0, "not a live");
    CHECK_WARNED(pfDelete(state) == -1, "not a live");
    pfFree(replaced);
    CHECK_VOID_WARNED(pfFree(replaced), "not a live");

    /* An array freed under a geoset is forgotten, even if another then gets its address. */
    first = pfNewGSet(NULL);
    pfGSetPrimLengths(first, pfMalloc(sizeof(int), NULL));
    pfFree(pfGetGSetPrimLengths(first));
    replaced = pfMalloc(sizeof(int), NULL);
    CHECK(pfDelete(first) == 1 && pfDelete(replaced) == 1);
}

static void lengths_and_index_lists_follow_the_manual(void) {
    int lengths[] = {3, -4};
    unsigned short backwards[] = {5, 4, 3};
    pfGeoSet *gset = pfNewGSet(NULL);
    CHECK(pfGetGSetAttrBind(gset, PFGS_COORD3) == PFGS_PER_VERTEX && pfDelete(gset) == 1);
    gset = new_gset(PFGS_TRISTRIPS, 2, lengths);
    CHECK(pfGetGSetPrimLength(gset, 1) == -4 && gives(gset, 0, "0 1 2, 3 4 5, 5 4 6"));
    for (int mixed = 0; mixed < 2; mixed++) {
        gset = new_gset(PFGS_TRIS, 1, NULL);
        pfGSetAttr(gset, PFGS_COORD3, PFGS_PER_VERTEX, ladder, backwards);
        pfGSetAttr(gset, PFGS_NORMAL3, mixed ? PFGS_OVERALL : PFGS_OFF, ladder, NULL);
        CHECK(pfGetGSetPrimLength(gset, 0) == 3 && gives(gset, 0, mixed ? "0 1 2" : "5 4 3"));
    }
}

static void a_mesh_keeps_a_geosets_coordinates(void) {
    pfVec3 *coordinates = pfMalloc(sizeof ladder[0], NULL);
    PFSET_VEC3(coordinates[0], 7, 8, 9);
    pfRef(coordinates);
    coordinates = pfRealloc(coordinates, 1 << 20);
    CHECK(is_at(coordinates, 7, 8, 9) && pfGetRef(coordinates) == 1 && pfUnrefGetRef(coordinates) == 0);
    memcpy(coordinates, ladder, sizeof ladder);
    pfGeoSet *gset = new_gset(PFGS_TRIS, 1, NULL);
    pfMesh *mesh = pfNewMesh(NULL);
    pfGSetAttr(gset, PFGS_COORD3, PFGS_PER_VERTEX, coordinates, NULL);
    pfMeshAddGeoSet(mesh, gset, 0, NULL);
    pfMeshAddGeoSet(mesh, gset, 0, NULL);
    CHECK(pfDelete(gset) == TRUE && pfGetRef(coordinates) == 1);
    coordinates[1][PF_Z] = 4;
    pfMeshUpdateMesh(mesh);
    CHECK(is_at(pfGetMeshVertexCoords(mesh, 1), 0, 0, 4) && pfDelete(mesh) == TRUE);
    CHECK_WARNED(pfGetRef(coordinates) == 0, "not a live");
}

int main(void) {
    pfNotifyHandler(count_notice);
    every_primitive_gives_its_faces();
    faces_turn_to_their_normals();
    corners_keep_their_texture_coordinates();
    a_bad_geoset_adds_nothing();
    a_geoset_counts_references_to_what_it_holds();
    lengths_and_index_lists_follow_the_manual();
    a_mesh_keeps_a_geosets_coordinates();
    return notices;
}
