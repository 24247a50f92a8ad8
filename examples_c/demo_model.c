/* demo_model MODEL OUTPUT.svg: draws any model that assimp reads, with trireme_paint_order.
   assimp keeps only floats, which are half a metre apart at map coordinates. So its transforms are applied
   here in doubles, and OBJ files, whose points carry such coordinates themselves, are read here too. */
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <strings.h>

#include "picture.h"

static Scene scene;

/* Reads the points, faces and lines of an OBJ file. Each group or material gets the next colour. */
static void read_obj(const char *path) {
    FILE *file = fopen(path, "r");
    unsigned group = 0, group_start = 0;
    picture_require(file != NULL, path);
    for (char word[8]; fscanf(file, "%7s", word) == 1;) {
        double x, y, z;
        long index, previous = 0;
        if (strcmp(word, "v") == 0 && fscanf(file, "%lf %lf %lf", &x, &y, &z) == 3) scene_point(&scene, x, y, z);
        if (strcmp(word, "g") == 0 || strcmp(word, "o") == 0 || strcmp(word, "usemtl") == 0)
            group += scene.polygon_count > group_start, group_start = scene.polygon_count;
        if (word[1] || !strchr("flp", word[0])) {
            if (fscanf(file, "%*[^\n]") == EOF) break;
            continue;
        }
        if (word[0] == 'f') scene_polygon(&scene, picture_palette(group));
        /* An index counts from 1, or from the end if it is negative. What follows a slash is skipped. */
        for (; fscanf(file, "%ld%*[^ \t\r\n]", &index) == 1; previous = index) {
            if (index < 0) index += scene.point_count + 1;
            if (word[0] == 'l' && !previous) continue;
            if (word[0] != 'f') scene_polygon(&scene, picture_palette(group));
            if (word[0] == 'l') scene_corner(&scene, (uint32_t)(previous - 1));
            scene_corner(&scene, (uint32_t)(index - 1));
        }
    }
    fclose(file);
}

static void add_node(const struct aiScene *model, const struct aiNode *node) {
    for (unsigned at = 0; at < node->mNumMeshes; at++) {
        const struct aiMesh *mesh = model->mMeshes[node->mMeshes[at]];
        const uint32_t first = scene.point_count;
        for (const struct aiVector3D *v = mesh->mVertices; v < mesh->mVertices + mesh->mNumVertices; v++) {
            double x = v->x, y = v->y, z = v->z;
            for (const struct aiNode *frame = node; frame; frame = frame->mParent) {
                const struct aiMatrix4x4 *m = &frame->mTransformation;
                double new_x = m->a1 * x + m->a2 * y + m->a3 * z + m->a4, new_y = m->b1 * x + m->b2 * y + m->b3 * z + m->b4;
                z = m->c1 * x + m->c2 * y + m->c3 * z + m->c4, x = new_x, y = new_y;
            }
            scene_point(&scene, x, y, z);
        }
        for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
            scene_polygon(&scene, picture_palette(mesh->mMaterialIndex));
            for (unsigned corner = 0; corner < face->mNumIndices; corner++) scene_corner(&scene, first + face->mIndices[corner]);
        }
    }
    for (unsigned child = 0; child < node->mNumChildren; child++) add_node(model, node->mChildren[child]);
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: demo_model MODEL OUTPUT.svg\n", stderr), 2;
    const char *ending = strrchr(argv[1], '.');
    if (ending && strcasecmp(ending, ".obj") == 0) read_obj(argv[1]);
    else {
        const struct aiScene *model = aiImportFile(argv[1], 0);
        if (!model) return fprintf(stderr, "%s\n", aiGetErrorString()), 1;
        add_node(model, model->mRootNode);
        aiReleaseImport(model);
    }
    if (scene.polygon_count == 0) return fprintf(stderr, "%s has nothing to draw\n", argv[1]), 1;

    const trireme_triangulate_options delaunay = {.size = sizeof delaunay, .swapping = TRIREME_SWAP_NEW};
    PictureView view = {.from = {-0.9, 0.65, 1}, .up = {0, 1, 0}, .width = 1200, .height = 800, .edges = 0.2};
    FILE *svg = picture_open(argv[2], 1200, 800, argv[1]);
    size_t pieces = picture_draw(svg, &scene, &delaunay, &view);
    picture_close(svg);
    printf("%u polygons, %zu pieces: %s\n", (unsigned)scene.polygon_count, pieces, argv[2]);
    scene_free(&scene);
    return 0;
}
