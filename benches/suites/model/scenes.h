// Seeded scenes for assimp and trireme alike.
#ifndef SCENES_H
#define SCENES_H

#include <assimp/scene.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

// The first `sides` sides of a box, with normals.
inline aiMesh *make_box(unsigned sides, aiVector3D size, unsigned material) {
    aiMesh *mesh = new aiMesh;
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    mesh->mMaterialIndex = material;
    mesh->mVertices = new aiVector3D[mesh->mNumVertices = 4 * sides];
    mesh->mNormals = new aiVector3D[mesh->mNumVertices];
    mesh->mFaces = new aiFace[mesh->mNumFaces = 2 * sides];
    for (unsigned vertex = 0; vertex < mesh->mNumVertices; vertex++) {
        unsigned axis = vertex / 8, u = (axis + 1) % 3, v = (axis + 2) % 3;
        float sign = vertex & 4 ? -1 : 1;
        mesh->mNormals[vertex][axis] = sign;
        mesh->mVertices[vertex][axis] = sign * size[axis];
        mesh->mVertices[vertex][u] = (vertex & 1 ? sign : -sign) * size[u];
        mesh->mVertices[vertex][v] = vertex & 2 ? size[v] : -size[v];
    }
    for (unsigned face = 0; face < mesh->mNumFaces; face++) {
        unsigned first = face / 2 * 4, odd = face % 2;
        mesh->mFaces[face].mNumIndices = 3;
        mesh->mFaces[face].mIndices = new unsigned[3]{first + 2 * odd, first + 1, first + 2 + odd};
    }
    return mesh;
}

template <class T> T *as_array(const std::vector<T> &items, unsigned &count) {
    count = unsigned(items.size());
    return count ? std::copy(items.begin(), items.end(), new T[count]) - count : nullptr;
}

// A random tree of `count` nodes. Half have names, three in four are moved, and three in four draw:
//   boxes      a box of their own, in one of 64 materials of which 16 are distinct
//   panels     a rectangle of their own
//   copies     their own copy of one of 100 boxes
//   instances  one of 100 shared boxes
//   materials  a rectangle and a material of their own
//   list       as boxes, but all are children of the root
//   chain      as boxes, but each is the child of the one before, and none has a name
inline aiScene *make_scene(const std::string &kind, unsigned count, unsigned seed) {
    std::mt19937 random(seed);
    auto real = [&] { return float(random() % 2000 + 1) / 1000; };
    std::vector<aiMaterial *> materials(kind == "materials" ? count : 64);
    for (unsigned at = 0; at < materials.size(); at++) {
        aiColor4D color(float(at % (materials.size() / 4)) / float(materials.size()), 0.5f, 0.5f, 1);
        (materials[at] = new aiMaterial)->AddProperty(&color, 1, AI_MATKEY_COLOR_DIFFUSE);
    }

    std::vector<aiMesh *> meshes;
    auto mesh_for = [&](unsigned node) {
        unsigned model = random() % 100, material = kind == "materials" ? node : random() % 64;
        if (kind == "instances" && meshes.size() == 100) return model;
        aiVector3D size = kind == "copies" ? aiVector3D(1 + float(model), 1, 1) : aiVector3D{real(), real(), real()};
        meshes.push_back(make_box(kind == "panels" || kind == "materials" ? 1 : 6, size, material));
        return unsigned(meshes.size() - 1);
    };

    std::vector<aiNode *> nodes(count);
    std::vector<std::vector<aiNode *>> children(count);
    for (unsigned at = 0; at < count; at++) {
        aiNode *node = nodes[at] = new aiNode(random() % 2 && kind != "chain" ? "node " + std::to_string(at) : "");
        if (random() % 4) {
            aiQuaternion turn{real() - 1, real() - 1, real() - 1, real()};
            node->mTransformation = aiMatrix4x4(aiVector3D(1), turn.Normalize(), {real(), real(), real()});
        }
        if (random() % 4) node->mMeshes = as_array<unsigned>({mesh_for(at)}, node->mNumMeshes);
        if (at == 0) continue;
        unsigned parent = kind == "list" ? 0 : kind == "chain" ? at - 1 : random() % at;
        node->mParent = nodes[parent];
        children[parent].push_back(node);
    }
    for (unsigned at = 0; at < count; at++) nodes[at]->mChildren = as_array(children[at], nodes[at]->mNumChildren);

    aiScene *scene = new aiScene;
    scene->mRootNode = nodes[0];
    scene->mMeshes = as_array(meshes, scene->mNumMeshes);
    scene->mMaterials = as_array(materials, scene->mNumMaterials);
    return scene;
}

#endif
