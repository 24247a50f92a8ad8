/* What the Performer tests share: counted notices, and ways to make and read small meshes. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <Performer/pf.h>

#include "check.h"

static int notices;
static pfNotifyData last_notice;
static char last_message[256];

static inline void count_notice(pfNotifyData *data) {
    notices++;
    last_notice = *data;
    snprintf(last_message, sizeof last_message, "%s", data->emsg);
}

/* `condition` holds, and evaluating it raised just one usage warning, which names `cause`. */
#define CHECK_WARNED(condition, cause)                                                       \
    do {                                                                                     \
        CHECK(notices == 0);                                                                 \
        CHECK_REFUSED(condition, cause);                                                     \
        CHECK(notices == 1 && strcmp(last_message, trireme_last_error()) == 0);              \
        CHECK(last_notice.severity == PFNFY_WARN && last_notice.pferrno == PFNFY_USAGE);     \
        notices = 0;                                                                         \
    } while (0)

#define CHECK_VOID_WARNED(call, cause) CHECK_WARNED((call, 1), cause)

static inline int add(pfMesh *mesh, pfVec3 *points, int a, int b, int c) {
    return pfMeshAddTriangle(mesh, &points[a], &points[b], &points[c], NULL, 0, NULL);
}

static inline int is_at(pfVec3 *point, float x, float y, float z) {
    return (*point)[0] == x && (*point)[1] == y && (*point)[2] == z;
}

/* Whether the mesh's faces are these, such as "0 1 2, 0 2 3". */
static inline int has_faces(pfMesh *mesh, const char *expected) {
    char text[1024] = "", *end = text;
    for (int f = 0; f < pfGetMeshNumFaces(mesh); f++) {
        pfMeshFace *face = pfGetMeshFace(mesh, f);
        for (int k = 0; k < pfGetMeshFaceNumVerts(face); k++)
            end += sprintf(end, "%s%d", k ? " " : f ? ", " : "", pfGetMeshFaceVertex(face, k));
    }
    if (strcmp(text, expected) != 0) fprintf(stderr, "the faces are %s\n", text);
    return strcmp(text, expected) == 0;
}

/* Whether the vertex's slots are these, each as {vertex,face,edgeType,next,prev}. */
static inline int has_ring(pfMesh *mesh, int v, const char *expected) {
    char text[1024] = "", *end = text;
    pfMeshVertex *vertex = pfGetMeshVertex(mesh, v);
    for (int i = 0; i < pfGetMeshVertexNumNeighbors(vertex); i++) {
        pfMeshVertexNeighbor *n = pfGetMeshVertexNeighbor(vertex, i);
        end += sprintf(end, "{%d,%d,%d,%d,%d}", n->vertex, n->face, n->edgeType, n->next, n->prev);
    }
    if (strcmp(text, expected) != 0) fprintf(stderr, "the ring is %s\n", text);
    return strcmp(text, expected) == 0;
}

/* The points of a square grid, row by row, for the caller to free. */
static inline pfVec3 *grid_points(int side) {
    pfVec3 *points = (pfVec3 *)malloc(sizeof(pfVec3) * side * side);
    for (int i = 0; i < side * side; i++) pfSetVec3(points[i], (float)(i % side), (float)(i / side), 0);
    return points;
}

/* Adds two triangles for each cell of these rows of a grid. */
static inline void add_rows(pfMesh *mesh, pfVec3 *points, int side, int first_row, int end_row) {
    for (int a = first_row * side; a < end_row * side; a++) {
        if (a % side == side - 1) continue;
        int face = add(mesh, points, a, a + 1, a + side + 1);
        CHECK(face == 2 * (a - a / side) && add(mesh, points, a, a + side + 1, a + side) == face + 1);
    }
}

#endif
