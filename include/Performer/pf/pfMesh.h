/* The mesh classes. Each method calls the C function that pf.h describes. */
#ifndef TRIREME_PERFORMER_PFMESH_H
#define TRIREME_PERFORMER_PFMESH_H

#include "../pf.h"
#include "../pr/pfObject.h"

#if PF_CPLUSPLUS_API

/* Only a mesh makes these: the constructors are private. */
class pfMeshVertex {
public:
    void setCoord(pfVec3 *v) { pfMeshVertexCoord(this, v); }
    pfVec3 *getCoord() const { return pfGetMeshVertexCoord(self()); }
    void setCoordPtr(pfVec3 *v) { pfMeshVertexCoordPtr(this, v); }
    pfVec3 *getCoordPtr() const { return pfGetMeshVertexCoordPtr(self()); }
    void setNextVertex(int v) { pfMeshVertexNextVertex(this, v); }
    int getNextVertex() const { return pfGetMeshVertexNextVertex(self()); }
    void setNumNeighbors(int n) { pfMeshVertexNumNeighbors(this, n); }
    int getNumNeighbors() const { return pfGetMeshVertexNumNeighbors(self()); }
    void setNeighbor(int i, pfMeshVertexNeighbor *n) { pfMeshVertexSetNeighbor(this, i, n); }
    pfMeshVertexNeighbor *getNeighbor(int i) const { return pfGetMeshVertexNeighbor(self(), i); }
    pfMeshVertexNeighbor *getPreviousNeighbor(int v1) const {
        return pfPreviousNeighborMeshVertex(self(), v1);
    }
    int getPreviousNeighborIndex(int v1) const {
        return pfPreviousNeighborIndexMeshVertex(self(), v1);
    }
    pfMeshVertexNeighbor *getNextNeighbor(int v1) const {
        return pfNextNeighborMeshVertex(self(), v1);
    }
    int getNextNeighborIndex(int v1) const { return pfNextNeighborIndexMeshVertex(self(), v1); }
    void setFlags(int which, int value) { pfFlagsMeshVertex(this, which, value); }
    int getFlags(int which) const { return pfGetMeshVertexFlags(self(), which); }

private:
    pfMeshVertex();
    pfMeshVertex(const pfMeshVertex &);
    pfMeshVertex &operator=(const pfMeshVertex &);
    pfMeshVertex *self() const { return const_cast<pfMeshVertex *>(this); }
};

/* Only a mesh makes these: the constructors are private. */
class pfMeshFace {
public:
    void setPart(int p) { pfMeshFacePart(this, p); }
    int getPart() const { return pfGetMeshFacePart(self()); }
    void setGState(pfGeoState *g) { pfMeshFaceGState(this, g); }
    pfGeoState *getGState() const { return pfGetMeshFaceGState(self()); }
    void setNumVerts(int n) { pfMeshFaceNumVerts(this, n); }
    int getNumVerts() const { return pfGetMeshFaceNumVerts(self()); }
    void setVertex(int i, int v) { pfMeshFaceVertex(this, i, v); }
    int getVertex(int i) const { return pfGetMeshFaceVertex(self(), i); }
    void setTexCoord(int i, pfVec2 *v) { pfMeshFaceTexCoord(this, i, v); }
    pfVec2 *getTexCoord(int i) const { return pfGetMeshFaceTexCoord(self(), i); }
    void setVerts(int *v, int n) { pfMeshFaceVerts(this, v, n); }
    int getVerts(int *v, int size) const { return pfGetMeshFaceVerts(self(), v, size); }
    void setFlags(int which, int value) { pfMeshFaceFlags(this, which, value); }
    int getFlags(int which) const { return pfGetMeshFaceFlags(self(), which); }

private:
    pfMeshFace();
    pfMeshFace(const pfMeshFace &);
    pfMeshFace &operator=(const pfMeshFace &);
    pfMeshFace *self() const { return const_cast<pfMeshFace *>(this); }
};

class pfMesh : public pfObject {
public:
    pfMesh() : pfObject(TRIREME_PF_MESH) {}

    void setFlags(int which, int value) { pfMeshFlags(this, which, value); }
    int getFlags(int which) const { return pfGetMeshFlags(self(), which); }
    void setVal(int which, float val) { pfMeshVal(this, which, val); }
    void getVal(int which, float *val) const { pfGetMeshVal(self(), which, val); }
    void setAttr(int which, void *attr) { pfMeshAttr(this, which, attr); }
    void getAttr(int which, void **attr) const { pfGetMeshAttr(self(), which, attr); }
    void setNumVertices(int num) { pfMeshNumVertices(this, num); }
    int getNumVertices() const { return pfGetMeshNumVertices(self()); }
    void setNumFaces(int num) { pfMeshNumFaces(this, num); }
    int getNumFaces() const { return pfGetMeshNumFaces(self()); }
    pfMeshVertex *getVertex(int i) const { return pfGetMeshVertex(self(), i); }
    pfVec3 *getVertexCoords(int i) const { return pfGetMeshVertexCoords(self(), i); }
    int getEdgeType(int v, int v1) const { return pfGetMeshEdgeType(self(), v, v1); }
    pfMeshFace *getFace(int t) const { return pfGetMeshFace(self(), t); }
    void getTriangle(int t, int *v1, int *v2, int *v3) const {
        pfGetMeshTriangle(self(), t, v1, v2, v3);
    }
    void addGeoSet(pfGeoSet *gset, int part, pfMatrix *xform) {
        pfMeshAddGeoSet(this, gset, part, xform);
    }
    int addTriangle(pfVec3 *v1, pfVec3 *v2, pfVec3 *v3, pfMatrix *xform, int part, pfGeoState *gstate) {
        return pfMeshAddTriangle(this, v1, v2, v3, xform, part, gstate);
    }
    int addFace(pfVec3 **verts, int num, pfMatrix *xform, int part, pfGeoState *gstate) {
        return pfMeshAddFace(this, verts, num, xform, part, gstate);
    }
    void setBBox(pfBox *b) { pfMeshBBox(this, b); }
    pfBox *getBBox() const { return pfGetMeshBBox(self()); }
    void setGridBsphere(pfSphere *b) { pfMeshGridBsphere(this, b); }
    pfSphere *getGridBsphere() const { return pfGetMeshGridBsphere(self()); }
    void splitVertex(int vbegin, int vend) { pfMeshSplitVertex(this, vbegin, vend); }
    void splitVertices() { pfMeshSplitVertices(this); }
    void updateMesh() { pfMeshUpdateMesh(this); }

private:
    pfMesh *self() const { return const_cast<pfMesh *>(this); }
};

#define pfNewMesh(arena) trireme_pf_new<pfMesh>(arena)

#endif

#endif
