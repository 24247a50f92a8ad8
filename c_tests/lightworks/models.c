/* Real models, welded by position: under every method, no crack opens and the rim keeps its length. */
#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "support.h"

static const struct aiVector3D *positions;

static int by_position(const void *one, const void *other) {
    const struct aiVector3D a = positions[*(const uint32_t *)one], b = positions[*(const uint32_t *)other];
    const float difference = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
    return (difference > 0) - (difference < 0);
}

/* For each vertex, the one that stands for all at its position. */
static uint32_t *weld(const struct aiMesh *mesh) {
    uint32_t *order = calloc(mesh->mNumVertices, sizeof *order), *welded = calloc(mesh->mNumVertices, sizeof *welded);
    for (uint32_t at = 0; at < mesh->mNumVertices; at++) order[at] = at;
    positions = mesh->mVertices;
    qsort(order, mesh->mNumVertices, sizeof *order, by_position);
    for (uint32_t at = 0; at < mesh->mNumVertices; at++)
        welded[order[at]] = at && !by_position(order + at, order + at - 1) ? welded[order[at - 1]] : order[at];
    free(order);
    return welded;
}

static void check_mesh(const struct aiMesh *mesh, double offset) {
    size_t corners = 0;
    for (unsigned face = 0; face < mesh->mNumFaces; face++) corners += mesh->mFaces[face].mNumIndices;
    uint32_t *welded = weld(mesh), *indices = calloc(corners, sizeof *indices), *sizes = calloc(mesh->mNumFaces, sizeof *sizes);
    double *xyz = calloc(3 * mesh->mNumVertices, sizeof *xyz);
    Side *sides = calloc(corners, sizeof *sides);
    for (unsigned at = 0; at < mesh->mNumVertices; at++) {
        const struct aiVector3D point = mesh->mVertices[at];
        memcpy(xyz + 3 * at, (double[]){point.x + offset, point.y + offset, point.z + offset}, 3 * sizeof *xyz);
    }
    for (unsigned face = 0, corner = 0; face < mesh->mNumFaces; face++) {
        const unsigned *own = mesh->mFaces[face].mIndices, size = sizes[face] = mesh->mFaces[face].mNumIndices;
        for (unsigned k = 0; k < size; k++, corner++) {
            indices[corner] = welded[own[k]];
            sides[corner] = side_of(indices[corner], welded[own[(k + 1) % size]], 0);
        }
    }
    Survey given = {0};
    survey_sides(xyz, sides, corners, &given);

    const Criteria cases[] = {
        {.swapping = LI_EDGE_SWAP_NONE},
        {.swapping = LI_EDGE_SWAP_ALL},
        {LI_TRIANGULATE_POLY_COUNT, LI_EDGE_SWAP_ALL, .count = (LtNat32)corners + 200},
        {LI_TRIANGULATE_MAX_EDGE_LENGTH, LI_EDGE_SWAP_NONE, .length = given.longest / 4},
        {LI_TRIANGULATE_SIMPLE, LI_EDGE_SWAP_NONE, TRUE, .length = given.longest / 4},
        {LI_TRIANGULATE_MAX_EDGE_LENGTH, LI_EDGE_SWAP_NEW, TRUE, .length = given.longest / 4},
    };
    double area = 0;
    for (size_t at = 0; at < COUNT(cases); at++) {
        LtPrim prim = trireme_prim_create(xyz, mesh->mNumVertices, indices, sizes, NULL, mesh->mNumFaces);
        const Survey found = triangulated(attach(prim, refinement_of(cases[at])), LI_TRIANGULATE_DEFAULT);
        /* Pre-splitting gives a folded face other corners, and so another surface: 0.25 becomes 0.08 on
           some of CrazyEngine's bow ties. Swapping and refining must keep whichever they start from. */
        const int is_only_split = cases[at].method == LI_TRIANGULATE_SIMPLE;
        area = at == 0 || is_only_split ? found.area : area;
        /* A face that crosses itself is wound one way throughout, so only there may edges disagree. */
        CHECK(given.odd_edges ? fabs(found.rim - given.rim) <= 1e-6 * given.rim : !found.odd_edges);
        CHECK(area > 0 && fabs(found.area - area) < 0.02 * area && found.triangles >= cases[at].count);
        CHECK(!cases[at].length || is_only_split || found.longest <= cases[at].length * (1 + 2e-12));
    }
    OK(LiTerminate());
    free(welded), free(indices), free(sizes), free(xyz), free(sides);
}

int main(int count, char **paths) {
    for (int at = 1; at < count; at++) {
        const struct aiScene *scene = aiImportFile(paths[at], 0);
        fprintf(stderr, "%s\n", paths[at]);
        CHECK(scene && scene->mNumMeshes);
        for (unsigned mesh = 0; mesh < scene->mNumMeshes; mesh++) {
            check_mesh(scene->mMeshes[mesh], 0);
            check_mesh(scene->mMeshes[mesh], 1e7);
        }
        aiReleaseImport(scene);
    }
    return 0;
}
