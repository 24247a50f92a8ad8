// scenes FILE...: what each draws after simplify and flatten, against assimp's own account of it.
#include <assimp/postprocess.h>

#include <algorithm>
#include <array>
#include <assimp/Importer.hpp>
#include <bitset>
#include <cmath>
#include <map>

#include "assimp_import.h"
#include "shapes.h"

using Matrix = aiMatrix4x4t<double>;
using Point = aiVector3t<double>;

struct Triangle {
    std::array<Point, 3> corners;
    aiColor3D color;

    // Close triangles are close in this, whichever corner comes first.
    double key() const { return (corners[0] + corners[1] + corners[2]) * Point(0.31, 0.47, 0.22) / 3; }

    // The most that a corner must move to make `other`, with the same facing and colour.
    double distance(const Triangle &other) const {
        double least = INFINITY;
        for (int turn = 0; turn < 3 && color == other.color; turn++) {
            auto apart = [&](int at) { return (corners[at] - other.corners[(at + turn) % 3]).Length(); };
            least = std::min(least, std::max({apart(0), apart(1), apart(2)}));
        }
        return least;
    }
};
using Triangles = std::vector<Triangle>;

static aiColor3D visible_color(const aiMaterial *material) {
    aiColor3D color;
    float opacity = 1;
    material->Get(AI_MATKEY_OPACITY, opacity);
    if (opacity <= 1e-6f) return aiColor3D(0);
    return material->Get(AI_MATKEY_COLOR_DIFFUSE, color) == AI_SUCCESS ? color : aiColor3D(1);
}

static void add_drawn(const aiScene *scene, const aiNode *node, Matrix world, Triangles &triangles) {
    world *= Matrix(node->mTransformation);
    for (unsigned at = 0; at < node->mNumMeshes; at++) {
        const aiMesh *mesh = scene->mMeshes[node->mMeshes[at]];
        Triangle triangle = {{}, visible_color(scene->mMaterials[mesh->mMaterialIndex])};
        for (const aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
            if (face->mNumIndices != 3) continue;
            for (int corner = 0; corner < 3; corner++)
                triangle.corners[corner] = world * Point(mesh->mVertices[face->mIndices[corner]]);
            if (world.Determinant() < 0) std::swap(triangle.corners[0], triangle.corners[1]);
            triangles.push_back(triangle);
        }
    }
    for (unsigned at = 0; at < node->mNumChildren; at++) add_drawn(scene, node->mChildren[at], world, triangles);
}

static Triangles triangles_of_flat(const trireme_model *flat) {
    Triangles triangles;
    for (size_t at = 0; at < info_of(flat).part_count; at++) {
        trireme_model_part part;
        trireme_model_geometry_desc arrays;
        trireme_model_material_desc look;
        OK(trireme_model_part_at(flat, at, &part));
        OK(trireme_model_geometry_get(part.geometry, &arrays));
        OK(trireme_model_material_get(part.material, &look));
        const float *color = look.slots[TRIREME_SLOT_BASE_COLOR].value;
        auto corner = [&](uint32_t place) {
            const float *position = arrays.positions + 3 * arrays.indices[place];
            return Point(position[0], position[1], position[2]);
        };
        for (uint32_t place = 0; part.batch.type == TRIREME_BATCH_TRIANGLES && place < part.batch.count; place += 3)
            triangles.push_back({{corner(place), corner(place + 1), corner(place + 2)}, {color[0], color[1], color[2]}});
    }
    return triangles;
}

// Pairs off the triangles, which may differ by the rounding of a float.
static void check_same(const Triangles &expected, const Triangles &found) {
    CHECK(!expected.empty() && found.size() == expected.size());
    double tolerance = 0;
    std::multimap<double, const Triangle *> unmatched;
    for (const Triangle &triangle : expected) {
        unmatched.emplace(triangle.key(), &triangle);
        for (const Point &corner : triangle.corners) tolerance = std::max(tolerance, 1e-7 * corner.Length());
    }
    for (const Triangle &triangle : found) {
        auto end = unmatched.upper_bound(triangle.key() + tolerance);
        auto distance = [&](const auto &entry) { return entry.second->distance(triangle); };
        auto match = std::min_element(unmatched.lower_bound(triangle.key() - tolerance), end,
                                      [&](const auto &a, const auto &b) { return distance(a) < distance(b); });
        CHECK(match != end && distance(*match) <= tolerance);
        unmatched.erase(match);
    }
}

static void check_scene(const char *path) {
    printf("%s\n", path);
    Assimp::Importer importer;
    const aiScene *scene = importer.ReadFile(path, aiProcess_Triangulate);
    CHECK(scene);
    Triangles expected;
    add_drawn(scene, scene->mRootNode, Matrix(), expected);
    trireme_model *model = import_scene(scene);

    scene = importer.ApplyPostProcessing(aiProcess_RemoveRedundantMaterials | aiProcess_PreTransformVertices);
    size_t peer_draws = 0;
    // assimp leaves points, lines and triangles in one mesh, but each kind is a draw.
    for (unsigned at = 0; at < scene->mNumMeshes; at++) {
        std::bitset<4> kinds;
        const aiMesh *mesh = scene->mMeshes[at];
        for (unsigned face = 0; face < mesh->mNumFaces; face++) kinds.set(mesh->mFaces[face].mNumIndices);
        peer_draws += kinds.count();
    }

    for (uint32_t flags : {TRIREME_SIMPLIFY_NONE, TRIREME_SIMPLIFY_ALL}) {
        OK(trireme_model_simplify(model, flags));
        trireme_model *flat = trireme_model_flatten(model);
        check_same(expected, triangles_of_flat(flat));
        CHECK(info_of(flat).part_count <= peer_draws && size_t(triangle_count(model)) == expected.size());
        trireme_model_release(flat);
    }
    trireme_model_release(model);
}

int main(int argc, char **argv) {
    std::for_each(argv + 1, argv + argc, check_scene);
    return argc < 2;
}
