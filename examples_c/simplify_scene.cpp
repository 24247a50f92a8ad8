// Loads a scene through assimp, simplifies it and flattens it, and says what each step leaves.
//
//   c++ simplify_scene.cpp $(pkg-config --cflags --libs trireme assimp) -o simplify_scene
//   ./simplify_scene /usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb
#include <assimp/cimport.h>
#include <assimp/postprocess.h>

#include <cstdio>
#include <set>

#include "assimp_import.h"

struct Census {
    std::set<const void *> nodes, geometries, materials;
    size_t draws = 0;

    void add(const trireme_model *model) {
        trireme_model_info info;
        trireme_model_get(model, &info);
        nodes.insert(model);
        draws += info.part_count;
        for (size_t at = 0; at < info.part_count; at++) {
            trireme_model_part part;
            trireme_model_part_at(model, at, &part);
            geometries.insert(part.geometry);
            materials.insert(part.material);
        }
        for (size_t at = 0; at < info.child_count; at++) {
            trireme_model *child;
            trireme_model_child_at(model, at, &child, nullptr);
            add(child);
        }
    }
};

static bool report(const char *stage, const trireme_model *model) {
    int triangles = 0;
    if (!model || trireme_model_append_tdpack(model, nullptr, 0, &triangles, 0) != TRIREME_OK) return false;
    Census census;
    census.add(model);
    std::printf("%-10s %8zu %10zu %9zu %8zu %9d\n", stage, census.nodes.size(), census.geometries.size(),
                census.materials.size(), census.draws, triangles);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s SCENE\n", argv[0]);
        return 2;
    }
    const aiScene *scene = aiImportFile(argv[1], aiProcess_Triangulate | aiProcess_ValidateDataStructure);
    if (!scene) {
        std::fprintf(stderr, "%s: %s\n", argv[1], aiGetErrorString());
        return 1;
    }
    trireme_model *model = import_scene(scene), *flat = nullptr;
    aiReleaseImport(scene);

    std::printf("%-10s %8s %10s %9s %8s %9s\n", "", "nodes", "geometries", "materials", "draws", "triangles");
    bool ok = report("loaded", model) && trireme_model_simplify(model, TRIREME_SIMPLIFY_ALL) == TRIREME_OK &&
              report("simplified", model) && report("flattened", flat = trireme_model_flatten(model));
    if (!ok) std::fprintf(stderr, "%s: %s\n", argv[1], trireme_last_error());
    trireme_model_release(flat);
    trireme_model_release(model);
    return !ok;
}
