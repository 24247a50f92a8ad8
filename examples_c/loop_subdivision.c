/* Loop subdivision on a pfMesh's neighbour rings, with creases and boundaries.
 *
 *     loop_subdivision out.svg
 *
 * The weights are from Loop, "Smooth Subdivision Surfaces Based on Triangles" (1987), and for sharp
 * edges from Hoppe et al., "Piecewise Smooth Surface Reconstruction" (1994).
 */
#include <Performer/pf.h>

#include "picture.h"

#define PI 3.14159265358979323846

static float *at(pfMesh *mesh, int v) { return *pfGetMeshVertexCoords(mesh, v); }

/* Where vertex `v` moves to. */
static void vertex_point(pfMesh *mesh, int v, pfVec3 point) {
    pfMeshVertex *vertex = pfGetMeshVertex(mesh, v);
    int count = pfGetMeshVertexNumNeighbors(vertex), sharp = 0;
    double all[3] = {0, 0, 0}, along_sharp[3] = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        pfMeshVertexNeighbor *edge = pfGetMeshVertexNeighbor(vertex, i);
        int is_sharp = edge->edgeType != PFM_EDGE_NORMAL;
        sharp += is_sharp;
        for (int k = 0; k < 3; k++) {
            all[k] += at(mesh, edge->vertex)[k];
            along_sharp[k] += is_sharp * at(mesh, edge->vertex)[k];
        }
    }
    double pull = 5.0 / 8 - pow(3.0 / 8 + cos(2 * PI / count) / 4, 2);
    for (int k = 0; k < 3; k++) {
        double own = at(mesh, v)[k];
        if (sharp < 2) point[k] = (float)((1 - pull) * own + pull * all[k] / count);
        else if (sharp == 2) point[k] = (float)((6 * own + along_sharp[k]) / 8);
        else point[k] = (float)own; /* a corner */
    }
}

/* The new point on the edge from `a` to `b`. It is the same from either end, so it welds. */
static void edge_point(pfMesh *mesh, int a, int b, pfVec3 point) {
    pfMeshVertex *vertex = pfGetMeshVertex(mesh, a);
    float *left = at(mesh, pfNextNeighborMeshVertex(vertex, b)->vertex);
    float *right = at(mesh, pfPreviousNeighborMeshVertex(vertex, b)->vertex);
    int is_smooth = pfGetMeshEdgeType(mesh, a, b) == PFM_EDGE_NORMAL;
    for (int k = 0; k < 3; k++) {
        float ends = at(mesh, a)[k] + at(mesh, b)[k], wings = left[k] + right[k];
        point[k] = is_smooth ? (3 * ends + wings) / 8 : ends / 2;
    }
}

/* Adds a triangle of points that will not last, so that the mesh keeps no pointer to them. */
static void add_copy(pfMesh *mesh, pfVec3 *a, pfVec3 *b, pfVec3 *c, int part) {
    pfMatrix identity;
    pfMakeIdentMat(identity);
    pfMeshAddTriangle(mesh, a, b, c, &identity, part, NULL);
}

/* One step: four triangles for each. They keep their parts, and so the creases between them. */
static pfMesh *subdivide(pfMesh *mesh) {
    pfMesh *finer = pfNewMesh(NULL);
    for (int t = 0; t < pfGetMeshNumFaces(mesh); t++) {
        int v[3], part = pfGetMeshFacePart(pfGetMeshFace(mesh, t));
        pfVec3 corners[3], middles[3];
        pfGetMeshTriangle(mesh, t, &v[0], &v[1], &v[2]);
        for (int k = 0; k < 3; k++) {
            vertex_point(mesh, v[k], corners[k]);
            edge_point(mesh, v[k], v[(k + 1) % 3], middles[k]);
        }
        for (int k = 0; k < 3; k++) add_copy(finer, &corners[k], &middles[k], &middles[(k + 2) % 3], part);
        add_copy(finer, &middles[0], &middles[1], &middles[2], part);
    }
    return finer;
}

/* A six-sided vase: open at the top, and creased where its foot, body and neck meet. */
static pfMesh *make_vase(void) {
    enum { SIDES = 6, BANDS = 7 };
    static const float radii[BANDS + 1] = {0, 0.75f, 0.35f, 1.25f, 1.3f, 0.55f, 0.35f, 0.9f};
    static const float heights[BANDS + 1] = {0, 0, 0.35f, 0.9f, 1.75f, 2.1f, 2.6f, 3};
    static const int parts[BANDS] = {4, 2, 0, 0, 0, 1, 1};
    pfMesh *mesh = pfNewMesh(NULL);
    for (int band = 0; band < BANDS; band++)
        for (int side = 0; side < SIDES; side++) {
            pfVec3 p[4];
            for (int k = 0; k < 4; k++) {
                double angle = 2 * PI / SIDES * ((side + k % 2) % SIDES), radius = radii[band + k / 2];
                pfSetVec3(p[k], (float)(radius * cos(angle)), (float)(radius * sin(angle)), heights[band + k / 2]);
            }
            /* At the centre of the base the first collapses, and is left out. */
            add_copy(mesh, &p[0], &p[1], &p[3], parts[band]);
            add_copy(mesh, &p[0], &p[3], &p[2], parts[band]);
        }
    return mesh;
}

static void draw(FILE *svg, pfMesh *mesh, double x) {
    PictureView view = {.from = {3, -4, 2}, .x = x, .width = 400, .height = 520, .edges = 0.3};
    Scene scene = {0};
    for (int v = 0; v < pfGetMeshNumVertices(mesh); v++) scene_point(&scene, at(mesh, v)[0], at(mesh, v)[1], at(mesh, v)[2]);
    for (int t = 0; t < pfGetMeshNumFaces(mesh); t++) {
        pfMeshFace *face = pfGetMeshFace(mesh, t);
        scene_polygon(&scene, picture_palette(pfGetMeshFacePart(face)));
        for (int k = 0; k < 3; k++) scene_corner(&scene, pfGetMeshFaceVertex(face, k));
    }
    picture_draw(svg, &scene, NULL, &view);
    scene_free(&scene);
}

static void describe(pfMesh *mesh) {
    int creases = 0, boundaries = 0;
    for (int v = 0; v < pfGetMeshNumVertices(mesh); v++) {
        pfMeshVertex *vertex = pfGetMeshVertex(mesh, v);
        for (int i = 0; i < pfGetMeshVertexNumNeighbors(vertex); i++) {
            creases += pfGetMeshVertexNeighbor(vertex, i)->edgeType == PFM_EDGE_CREASE;
            boundaries += pfGetMeshVertexNeighbor(vertex, i)->edgeType == PFM_EDGE_BOUNDARY;
        }
    }
    printf("%d vertices, %d triangles, %d creases, %d boundary edges\n", pfGetMeshNumVertices(mesh),
           pfGetMeshNumFaces(mesh), creases / 2, boundaries);
}

int main(int argc, char **argv) {
    FILE *svg = picture_open(argc > 1 ? argv[1] : "loop_subdivision.svg", 1200, 520, "Loop subdivision");
    pfMesh *steps[4] = {make_vase()};
    for (int n = 1; n < 4; n++) steps[n] = subdivide(steps[n - 1]);
    draw(svg, steps[0], 0);
    draw(svg, steps[1], 400);
    draw(svg, steps[3], 800);
    picture_close(svg);
    for (int n = 0; n < 4; n++) {
        describe(steps[n]);
        pfDelete(steps[n]);
    }
    return 0;
}
