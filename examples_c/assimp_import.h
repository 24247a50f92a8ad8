// Turns a scene that assimp has read, with aiProcess_Triangulate, into a trireme model.
#ifndef ASSIMP_IMPORT_H
#define ASSIMP_IMPORT_H

#include <assimp/material.h>
#include <assimp/scene.h>
#include <trireme.h>

#include <vector>

// A mesh is a geometry, with a batch each for its points, lines and triangles.
struct ImportedMesh {
    trireme_model_geometry *geometry;
    trireme_model_batch batches[3];
};

struct ImportedMaterial {
    trireme_model_material *material;
    uint32_t part_flags;
};

inline void import_slot(const aiMaterial *from, const char *value_key, aiTextureType map,
                        trireme_model_slot *slot) {
    unsigned count = 4;
    aiString path;
    if (value_key) aiGetMaterialFloatArray(from, value_key, 0, 0, slot->value, &count);
    if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(map, 0), &path) == aiReturn_SUCCESS)
        slot->map = trireme_model_texture_create(path.data, path.length);
}

inline ImportedMaterial import_material(const aiMaterial *from) {
    trireme_model_material_desc desc;
    trireme_model_slot *slots = desc.slots;
    float opacity = 1;
    int two_sided = 0;
    trireme_model_material_defaults(&desc);
    import_slot(from, "$clr.diffuse", aiTextureType_DIFFUSE, &slots[TRIREME_SLOT_BASE_COLOR]);
    import_slot(from, "$clr.emissive", aiTextureType_EMISSIVE, &slots[TRIREME_SLOT_EMISSIVE]);
    import_slot(from, "$clr.specular", aiTextureType_SPECULAR, &slots[TRIREME_SLOT_REFLECTIVITY]);
    import_slot(from, "$mat.shininess", aiTextureType_SHININESS, &slots[TRIREME_SLOT_GLOSSINESS]);
    import_slot(from, "$mat.metallicFactor", aiTextureType_METALNESS, &slots[TRIREME_SLOT_METALNESS]);
    import_slot(from, "$mat.roughnessFactor", aiTextureType_DIFFUSE_ROUGHNESS, &slots[TRIREME_SLOT_ROUGHNESS]);
    import_slot(from, nullptr, aiTextureType_NORMALS, &slots[TRIREME_SLOT_NORMAL]);
    import_slot(from, nullptr, aiTextureType_LIGHTMAP, &slots[TRIREME_SLOT_OCCLUSION]);
    import_slot(from, nullptr, aiTextureType_OPACITY, &slots[TRIREME_SLOT_OPACITY]);
    aiGetMaterialFloatArray(from, AI_MATKEY_OPACITY, &opacity, nullptr);
    aiGetMaterialIntegerArray(from, AI_MATKEY_TWOSIDED, &two_sided, nullptr);
    slots[TRIREME_SLOT_BASE_COLOR].value[3] = opacity;

    ImportedMaterial imported = {trireme_model_material_create(&desc), TRIREME_PART_FRONT_FACES};
    if (two_sided) imported.part_flags |= TRIREME_PART_BACK_FACES;
    if (opacity < 1) imported.part_flags |= TRIREME_PART_TRANSPARENT;
    for (int slot = 0; slot < TRIREME_SLOT_COUNT; slot++) trireme_model_release(slots[slot].map);
    return imported;
}

inline ImportedMesh import_mesh(const aiMesh *from) {
    ImportedMesh mesh = {nullptr,
                         {{TRIREME_BATCH_POINTS, 1, 0, 0, 0},
                          {TRIREME_BATCH_LINES, 1, 0, 0, 0},
                          {TRIREME_BATCH_TRIANGLES, 1, 0, 0, 0}}};
    std::vector<uint32_t> indices(3 * size_t(from->mNumFaces));
    uint32_t used = 0;
    for (unsigned corners = 1; corners <= 3; corners++) {
        trireme_model_batch *batch = &mesh.batches[corners - 1];
        batch->first = used;
        for (unsigned face = 0; face < from->mNumFaces; face++)
            if (from->mFaces[face].mNumIndices == corners)
                for (unsigned at = 0; at < corners; at++) indices[used++] = from->mFaces[face].mIndices[at];
        batch->count = used - batch->first;
    }
    std::vector<aiVector2D> texcoords;
    for (unsigned vertex = 0; from->mTextureCoords[0] && vertex < from->mNumVertices; vertex++)
        texcoords.emplace_back(from->mTextureCoords[0][vertex].x, from->mTextureCoords[0][vertex].y);

    auto floats = [](const void *array) { return static_cast<const float *>(array); };
    trireme_model_geometry_desc desc = {from->mNumVertices, used, floats(from->mVertices), floats(from->mNormals),
                                        texcoords.empty() ? nullptr : floats(texcoords.data()),
                                        floats(from->mColors[0]), indices.data()};
    mesh.geometry = trireme_model_geometry_create(&desc);
    return mesh;
}

// Adds `from` and all under it to `parent`. Returns whether that worked.
inline bool import_node(trireme_model *parent, const aiNode *from, const aiScene *scene,
                        const ImportedMesh *meshes, const ImportedMaterial *materials) {
    const aiMatrix4x4 m = from->mTransformation;
    const double rows[12] = {m.a1, m.a2, m.a3, m.a4, m.b1, m.b2, m.b3, m.b4, m.c1, m.c2, m.c3, m.c4};
    trireme_model *model = trireme_model_create(from->mName.data, 0, 1);
    bool ok = model && trireme_model_add_child(parent, model, rows) == TRIREME_OK;
    for (unsigned at = 0; ok && at < from->mNumMeshes; at++) {
        const ImportedMesh *mesh = &meshes[from->mMeshes[at]];
        const ImportedMaterial *look = &materials[scene->mMeshes[from->mMeshes[at]]->mMaterialIndex];
        ok = mesh->geometry && look->material;
        for (int kind = 0; ok && kind < 3; kind++) {
            trireme_model_part part = {mesh->geometry, look->material, mesh->batches[kind], look->part_flags, 0};
            ok = part.batch.count == 0 || trireme_model_add_part(model, &part) == TRIREME_OK;
        }
    }
    for (unsigned at = 0; ok && at < from->mNumChildren; at++)
        ok = import_node(model, from->mChildren[at], scene, meshes, materials);
    trireme_model_release(model);
    return ok;
}

// A nameless model whose one child is the scene's root, which needs an edge for its transform. Null,
// with the reason in trireme_last_error(), if the scene holds something that trireme refuses.
inline trireme_model *import_scene(const aiScene *scene) {
    std::vector<ImportedMesh> meshes(scene->mNumMeshes);
    std::vector<ImportedMaterial> materials(scene->mNumMaterials);
    for (unsigned at = 0; at < scene->mNumMeshes; at++) meshes[at] = import_mesh(scene->mMeshes[at]);
    for (unsigned at = 0; at < scene->mNumMaterials; at++) materials[at] = import_material(scene->mMaterials[at]);

    trireme_model *world = trireme_model_create(nullptr, 0, 1);
    if (world && !import_node(world, scene->mRootNode, scene, meshes.data(), materials.data())) {
        trireme_model_release(world);
        world = nullptr;
    }

    // The parts hold their own references.
    for (const ImportedMesh &mesh : meshes) trireme_model_release(mesh.geometry);
    for (const ImportedMaterial &look : materials) trireme_model_release(look.material);
    return world;
}

#endif
