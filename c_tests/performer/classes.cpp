// Every method of the classes, in C++98.
#include <Performer/pf/pfMesh.h>
#include <Performer/pr/pfGeoSet.h>
#include <Performer/pr/pfGeoState.h>
#include <Performer/pr/pfLinMath.h>

#include "check.h"

static void check_vertex(pfMesh *mesh, pfVec3 *points) {
    pfMeshVertex *hub = mesh->getVertex(0);
    CHECK(hub->getNumNeighbors() == 3 && hub->getNeighbor(1)->vertex == 2);
    CHECK(hub->getNextNeighborIndex(3) == 0 && hub->getPreviousNeighborIndex(3) == 1);
    CHECK(hub->getNextNeighbor(3)->vertex == 1 && hub->getPreviousNeighbor(3)->vertex == 2);
    CHECK(hub->getCoordPtr() == points && hub->getCoord() == mesh->getVertexCoords(0));

    mesh->setNumVertices(5);
    pfMeshVertex *added = mesh->getVertex(4);
    added->setCoord(&points[2]);
    added->setCoordPtr(&points[1]);
    added->setNextVertex(2);
    added->setFlags(16, PF_ON);
    added->setNumNeighbors(1);
    added->setNeighbor(0, hub->getNeighbor(2));
    CHECK((*added->getCoord())[PF_Y] == 1 && added->getNextVertex() == 2);
    CHECK(mesh->getEdgeType(4, 3) == -PFM_EDGE_BOUNDARY);
    added->setNumNeighbors(0);
    mesh->updateMesh();
    CHECK(added->getFlags(~0) == (16 | PFMV_FLAG_VERTEX_CHANGED));
}

static void check_face(pfMesh *mesh, pfGeoState *state) {
    int corners[] = {3, 2, 1, 0}, a, b, c;
    pfVec2 texture(1, 2);
    mesh->setNumFaces(3);
    pfMeshFace *face = mesh->getFace(2);
    face->setVerts(corners, 4);
    face->setNumVerts(3);
    face->setVertex(0, 4);
    face->setTexCoord(1, &texture);
    face->setPart(6);
    face->setGState(state);
    face->setFlags(PFMF_FLAG_FACE_CHANGED, PF_ON);
    mesh->getTriangle(2, &a, &b, &c);
    CHECK(a == 4 && b == 2 && c == 1 && face->getVertex(2) == 1 && face->getNumVerts() == 3);
    CHECK(face->getVerts(corners, 4) == 3 && corners[0] == 4 && (*face->getTexCoord(1))[1] == 2);
    CHECK(face->getPart() == 6 && face->getGState() == state && face->getFlags(3) == 1);
}

static void check_settings(pfMesh *mesh) {
    pfSphere sphere;
    pfBox box;
    float epsilon;
    void *attr;
    sphere.center.set(1, 2, 3);
    sphere.radius = 4;
    box.min.copy(sphere.center);
    pfCopyVec3(box.max, box.min);
    mesh->setGridBsphere(&sphere);
    mesh->setBBox(&box);
    mesh->setVal(PFM_EPSILON, 0.5f);
    mesh->getVal(PFM_EPSILON, &epsilon);
    mesh->setFlags(PFM_FLAG_QUAD_TSTRIPS, PF_ON);
    CHECK(mesh->getGridBsphere()->center[PF_Z] == 3 && mesh->getBBox()->max[PF_Y] == 2);
    CHECK(epsilon == 0.5f && mesh->getFlags(0xf0) == PFM_FLAG_QUAD_TSTRIPS);
    pfNotifyLevel(PFNFY_FATAL);
    CHECK_REFUSED((mesh->setAttr(0, NULL), true), "pfMeshAttr");
    CHECK_REFUSED((mesh->getAttr(0, &attr), true), "pfGetMeshAttr");
}

static void check_geoset(pfVec3 *points, pfGeoState *state) {
    int length = 3;
    void *list;
    unsigned short *indices;
    pfGeoSet *gset = new (pfGetSharedArena()) pfGeoSet;
    gset->setPrimType(PFGS_POLYS);
    gset->setNumPrims(1);
    gset->setPrimLengths(&length);
    gset->setGState(state);
    gset->setAttr(PFGS_COORD3, PFGS_PER_VERTEX, points, NULL);
    gset->getAttrLists(PFGS_COORD3, &list, &indices);
    CHECK(gset->getPrimType() == PFGS_POLYS && gset->getNumPrims() == 1 && gset->getPrimLengths() == &length);
    CHECK(gset->getGState() == state && gset->getAttrBind(PFGS_COORD3) == PFGS_PER_VERTEX && list == points);

    pfMatrix matrices[3], from_c[3];
    matrices[0].makeIdent(), pfMakeIdentMat(from_c[0]);
    matrices[1].makeScale(-1, -1, 2), pfMakeScaleMat(from_c[1], -1, -1, 2);
    matrices[2].makeTrans(1, 1, 0), pfMakeTransMat(from_c[2], 1, 1, 0);
    CHECK(memcmp(matrices, from_c, sizeof matrices) == 0 && matrices[2][3][1] == 1);
    pfMesh *mesh = new pfMesh();
    for (int n = 0; n < 3; n++) mesh->addGeoSet(gset, n, &matrices[n]);
    CHECK(mesh->getNumFaces() == 3 && mesh->getNumVertices() == 7);
    mesh->splitVertex(0, 1);
    CHECK(mesh->getNumVertices() == 8);
    mesh->splitVertices();
    CHECK(mesh->getNumVertices() == 9 && state->getRef() == 2 && pfDelete(mesh) == 1);
    delete gset;
}

int main() {
    CHECK(sizeof(pfVec2) == 8 && sizeof(pfVec3) == 12 && sizeof(pfMatrix) == 64 && !PF_C_API);
    pfVec3 points[] = {pfVec3(0, 0, 0), pfVec3(1, 0, 0), pfVec3(1, 1, 0), pfVec3(0, 1, 0)};
    pfVec3 *verts[] = {&points[0], &points[2], &points[3]};
    pfGeoState *state = new pfGeoState;
    pfMesh *mesh = new pfMesh;
    CHECK(state->ref() == 1 && state->ref() == 2 && state->unref() == 1 && !state->checkDelete());
    CHECK(mesh->addTriangle(&points[0], &points[1], &points[2], NULL, 0, NULL) == 0);
    CHECK(mesh->addFace(verts, 3, NULL, 0, state) == 1 && mesh->getEdgeType(0, 2) == PFM_EDGE_CREASE);
    check_vertex(mesh, points);
    check_face(mesh, state);
    check_settings(mesh);
    check_geoset(points, state);
    delete mesh;
    CHECK(state->unrefDelete() == 1);
    return 0;
}
