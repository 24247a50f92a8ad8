/* Writes unwelded triangles to stdout: inputs MODEL | inputs grid|shuffled|fan TRIANGLES */
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <array>
#include <assimp/Importer.hpp>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

using Point = std::array<float, 3>;
using Soup = std::vector<std::array<Point, 3>>;

static Soup model(const char *path) {
    Assimp::Importer importer;
    const aiScene *scene = importer.ReadFile(path, aiProcess_Triangulate | aiProcess_PreTransformVertices);
    Soup soup;
    for (unsigned m = 0; scene && m < scene->mNumMeshes; m++) {
        const aiMesh &mesh = *scene->mMeshes[m];
        for (unsigned f = 0; f < mesh.mNumFaces; f++) {
            auto at = [&](int corner) {
                aiVector3D point = mesh.mVertices[mesh.mFaces[f].mIndices[corner]];
                return Point{point.x, point.y, point.z};
            };
            if (mesh.mFaces[f].mNumIndices == 3) soup.push_back({at(0), at(1), at(2)});
        }
    }
    return soup;
}

static Soup grid(int triangles) {
    int side = static_cast<int>(std::sqrt(triangles / 2.0));
    auto at = [](int i, int j) { return Point{0.1f * i, 0.1f * j, std::sin(0.05f * i) * std::cos(0.03f * j)}; };
    Soup soup;
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) {
            soup.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1)});
            soup.push_back({at(i, j), at(i + 1, j + 1), at(i, j + 1)});
        }
    return soup;
}

static Soup fan(int triangles) {
    auto at = [&](int i) {
        float angle = 6.2831853f * (i % triangles) / triangles;
        return Point{std::cos(angle), std::sin(angle), 0};
    };
    Soup soup;
    for (int i = 0; i < triangles; i++) soup.push_back({Point{0, 0, 1}, at(i), at(i + 1)});
    return soup;
}

int main(int argc, char **argv) {
    std::string kind = argv[1];
    Soup soup = argc == 2 ? model(argv[1]) : kind == "fan" ? fan(std::stoi(argv[2])) : grid(std::stoi(argv[2]));
    if (kind == "shuffled") std::shuffle(soup.begin(), soup.end(), std::mt19937(1));
    return soup.empty() || fwrite(soup.data(), sizeof soup[0], soup.size(), stdout) != soup.size();
}
