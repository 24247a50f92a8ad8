/* demo_model MODEL OUTPUT.svg: draws any model that assimp reads. assimp only reads it: the polygons
   are triangulated by LiPrimitiveTriangulate and ordered by c_tdotri. */
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "picture.h"
#include "scene.h"

static LtPrim primitive(const struct aiMesh *mesh) {
    size_t corners = 0;
    for (unsigned face = 0; face < mesh->mNumFaces; face++) corners += mesh->mFaces[face].mNumIndices;
    LtNat32 *sizes = picture_allocate(mesh->mNumFaces, sizeof *sizes);
    LtNat32 *indices = picture_allocate(corners, sizeof *indices), *next = indices, polygons = 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices < 3) continue;
        sizes[polygons++] = face->mNumIndices;
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) *next++ = face->mIndices[corner];
    }
    LtProp prop = LI_PROP_VERT_WORLD;
    LtData positions;
    LiDataSetFloatPtr(&positions, mesh->mVertices);
    LtPrim prim = LiPrimitiveCreateMesh(polygons, NULL, sizes, indices, mesh->mNumVertices, 1, &prop, &positions);
    free(sizes);
    free(indices);
    return prim;
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: demo_model MODEL OUTPUT.svg\n", stderr), 2;
    const struct aiScene *model = aiImportFile(argv[1], aiProcess_PreTransformVertices);
    if (!model) return fprintf(stderr, "%s\n", aiGetErrorString()), 1;
    Scene scene = {0};
    scene_use_delaunay(INFINITY);
    for (unsigned mesh = 0; mesh < model->mNumMeshes; mesh++)
        scene_add(&scene, primitive(model->mMeshes[mesh]), (int)mesh);
    aiReleaseImport(model);
    if (scene.ntri == 0) return fprintf(stderr, "%s has no polygon with any area\n", argv[1]), 1;

    PictureView view = {.from = {-0.9, 0.65, 1}, .up = {0, 1, 0}, .width = 1200, .height = 800, .edges = 0.2};
    FILE *svg = picture_open(argv[2], 1200, 800, argv[1]);
    int pieces = picture_draw(svg, scene.rtri, scene.ntri, &view);
    picture_close(svg);
    printf("%zu polygons, %d triangles, %d after cuts: %s\n", scene.polygons, scene.ntri, pieces, argv[2]);
    free(scene.rtri);
    return LiTerminate();
}
