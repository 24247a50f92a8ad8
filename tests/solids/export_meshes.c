/* export_meshes FOLDER MODEL...: writes each mesh that has a face of over three corners to FOLDER, as
   the JSON that corpus.rs reads. Files that assimp cannot read are skipped. */
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <string.h>

static void write_mesh(FILE *file, const struct aiMesh *mesh) {
    for (unsigned face = 0; face < mesh->mNumFaces; face++) {
        fputs(face ? "]],\n[[" : "[[[", file);
        for (unsigned corner = 0; corner < mesh->mFaces[face].mNumIndices; corner++) {
            const struct aiVector3D at = mesh->mVertices[mesh->mFaces[face].mIndices[corner]];
            fprintf(file, "%s[%.17g,%.17g,%.17g]", corner ? "," : "", at.x, at.y, at.z);
        }
    }
    fputs("]]]\n", file);
}

int main(int count, char **arguments) {
    for (int model = 2; model < count; model++) {
        const struct aiScene *scene = aiImportFile(arguments[model], 0);
        for (unsigned mesh = 0; scene && mesh < scene->mNumMeshes; mesh++) {
            char path[4096];
            FILE *file;
            if (!(scene->mMeshes[mesh]->mPrimitiveTypes & aiPrimitiveType_POLYGON)) continue;
            snprintf(path, sizeof path, "%s/%d-%s-%u.json", arguments[1], model, strrchr(arguments[model], '/') + 1, mesh);
            if (!(file = fopen(path, "w"))) return perror(path), 1;
            write_mesh(file, scene->mMeshes[mesh]);
            fclose(file);
        }
        aiReleaseImport(scene);
    }
    return 0;
}
