// The rings of real models, against adjacency computed here: as added, rebuilt and split.
#include <Performer/pf/pfMesh.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <array>
#include <assimp/Importer.hpp>
#include <map>
#include <set>
#include <vector>

#include "check.h"

using Point = std::array<float, 3>;
using Face = std::vector<int>;

static Point position(pfMesh *mesh, int v) {
    const pfVec3 &point = *mesh->getVertexCoords(v);
    return {point[0], point[1], point[2]};
}

static Face corners(pfMesh *mesh, int f) {
    Face face(mesh->getFace(f)->getNumVerts());
    mesh->getFace(f)->getVerts(face.data(), face.size());
    return face;
}

// Adds the model, with a part for each of its meshes, and checks the welding as it goes.
static pfMesh *load(const aiScene &scene) {
    pfMesh *mesh = new pfMesh;
    std::map<Point, int> numbers;
    std::vector<Face> faces;
    for (unsigned part = 0; part < scene.mNumMeshes; part++) {
        const aiMesh &source = *scene.mMeshes[part];
        for (const aiFace *face = source.mFaces; face < source.mFaces + source.mNumFaces; face++) {
            std::vector<pfVec3 *> verts;
            std::vector<Point> distinct;
            for (unsigned k = 0; k < face->mNumIndices; k++) {
                aiVector3D &point = source.mVertices[face->mIndices[k]];
                verts.push_back(reinterpret_cast<pfVec3 *>(&point));
                Point values{point.x, point.y, point.z};
                if (distinct.empty() || values != distinct.back()) distinct.push_back(values);
            }
            if (distinct.front() == distinct.back()) distinct.pop_back();
            int index = mesh->addFace(verts.data(), verts.size(), nullptr, part, nullptr);
            CHECK(index == (distinct.size() < 3 ? -1 : int(faces.size())));
            if (index < 0) continue;
            faces.emplace_back();
            for (const Point &point : distinct) faces.back().push_back(numbers.emplace(point, numbers.size()).first->second);
        }
    }
    CHECK(mesh->getNumVertices() == int(numbers.size()) && mesh->getNumFaces() == int(faces.size()));
    for (const auto &[point, v] : numbers) CHECK(position(mesh, v) == point);
    for (size_t f = 0; f < faces.size(); f++) CHECK(corners(mesh, f) == faces[f]);
    return mesh;
}

// A slot as: its vertex, the far one, its face, its type, and for a left face the far end of `next`.
using Slot = std::array<int, 5>;

static std::multiset<Slot> expected_slots(pfMesh *mesh) {
    struct Use { int face, before; };
    std::map<std::pair<int, int>, std::vector<Use>> uses;
    for (int f = 0; f < mesh->getNumFaces(); f++) {
        Face face = corners(mesh, f);
        for (size_t k = 0, n = face.size(); k < n; k++)
            uses[{face[k], face[(k + 1) % n]}].push_back({f, face[(k + n - 1) % n]});
    }
    std::multiset<Slot> slots;
    for (const auto &[edge, forward] : uses) {
        auto backward = uses.find({edge.second, edge.first});
        for (size_t k = 0; k < forward.size(); k++) {
            int face = forward[k].face, type = PFM_EDGE_BOUNDARY;
            if (backward == uses.end() || k >= backward->second.size())
                slots.insert({edge.second, edge.first, face, -PFM_EDGE_BOUNDARY, -1});
            else if (mesh->getFace(face)->getPart() == mesh->getFace(backward->second[k].face)->getPart())
                type = PFM_EDGE_NORMAL;
            else
                type = PFM_EDGE_CREASE;
            slots.insert({edge.first, edge.second, face, type, forward[k].before});
        }
    }
    return slots;
}

// Returns the number of loops.
static int check_rings(pfMesh *mesh) {
    std::multiset<Slot> slots;
    int loops = 0;
    for (int v = 0; v < mesh->getNumVertices(); v++) {
        pfMeshVertex *vertex = mesh->getVertex(v);
        std::vector<bool> seen(vertex->getNumNeighbors());
        for (size_t first = 0; first < seen.size(); first++) {
            int boundaries = 0;
            loops += !seen[first];
            for (int i = first; !seen[i]; i = vertex->getNeighbor(i)->next) {
                const pfMeshVertexNeighbor &slot = *vertex->getNeighbor(i), &next = *vertex->getNeighbor(slot.next);
                bool ends_fan = slot.edgeType == -PFM_EDGE_BOUNDARY;
                CHECK(next.prev == i && ends_fan == (next.edgeType == PFM_EDGE_BOUNDARY));
                slots.insert({v, slot.vertex, slot.face, slot.edgeType, ends_fan ? -1 : next.vertex});
                seen[i] = true;
                CHECK((boundaries += ends_fan) <= 1);
            }
        }
    }
    CHECK(slots == expected_slots(mesh));
    return loops;
}

static pfMesh *rebuild(pfMesh *mesh) {
    pfMesh *copy = new pfMesh;
    copy->setNumVertices(mesh->getNumVertices());
    copy->setNumFaces(mesh->getNumFaces());
    for (int v = 0; v < mesh->getNumVertices(); v++) {
        pfMeshVertex *from = mesh->getVertex(v), *to = copy->getVertex(v);
        to->setCoord(from->getCoord());
        to->setNumNeighbors(from->getNumNeighbors());
        // In another order, which is as good.
        for (int i = 0, last = from->getNumNeighbors() - 1; i <= last; i++) {
            pfMeshVertexNeighbor slot = *from->getNeighbor(i);
            slot.next = last - slot.next, slot.prev = last - slot.prev;
            to->setNeighbor(last - i, &slot);
        }
    }
    for (int f = 0; f < mesh->getNumFaces(); f++) {
        Face face = corners(mesh, f);
        copy->getFace(f)->setVerts(face.data(), face.size());
        copy->getFace(f)->setPart(mesh->getFace(f)->getPart());
    }
    return copy;
}

int main(int argc, char **argv) {
    int splits = 0;
    for (int n = 1; n < argc; n++) {
        Assimp::Importer importer;
        const aiScene *scene = importer.ReadFile(argv[n], aiProcess_PreTransformVertices);
        CHECK(scene);
        pfMesh *mesh = load(*scene), *copy = rebuild(mesh);
        int loops = check_rings(mesh);
        CHECK(check_rings(copy) == loops);
        copy->splitVertices();
        CHECK(check_rings(copy) == loops && copy->getNumVertices() == loops);
        splits += loops - mesh->getNumVertices();
        printf("%s: %d faces, %d vertices, %d loops\n", argv[n], mesh->getNumFaces(), mesh->getNumVertices(), loops);
        for (int f = 0; f < mesh->getNumFaces(); f++)
            for (int k = 0; k < mesh->getFace(f)->getNumVerts(); k++)
                CHECK(position(copy, copy->getFace(f)->getVertex(k)) == position(mesh, mesh->getFace(f)->getVertex(k)));
        mesh->splitVertices();
        CHECK(check_rings(mesh) == loops);
        for (int f = 0; f < mesh->getNumFaces(); f++) CHECK(corners(mesh, f) == corners(copy, f));
        delete mesh;
        delete copy;
    }
    CHECK(splits > 0 && !*trireme_last_error());
    return 0;
}
