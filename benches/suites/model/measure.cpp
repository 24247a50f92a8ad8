// measure optimise|build (KIND COUNT | FILE): prints one row. Each repeat has a newly generated scene, with
// the same seeds for both sides, or a new copy of the file's.
#include <assimp/BaseImporter.h>
#include <assimp/SceneCombiner.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>

#include <assimp/Importer.hpp>
#include <functional>
#include <memory>
#include <stdexcept>

#include "assimp_import.h"
#include "bench.h"
#include "scenes.h"

// assimp post-processes only what it has read, so this reads a copy of a scene in memory.
struct SceneReader : Assimp::BaseImporter {
    const aiScene *source = nullptr;
    bool CanRead(const std::string &, Assimp::IOSystem *, bool) const override { return true; }
    const aiImporterDesc *GetInfo() const override {
        static const aiImporterDesc description = {"copy", "", "", "", 0, 0, 0, 0, 0, "copy"};
        return &description;
    }
    void InternReadFile(const std::string &, aiScene *scene, Assimp::IOSystem *) override {
        Assimp::SceneCombiner::CopyScene(&scene, source, false);
    }
};

template <class Prepare, class Work> static double best(Prepare prepare, Work work) {
    using Pair = std::pair<Prepare, Work>;
    Pair pair(prepare, work);
    return best_seconds([](void *it) { static_cast<Pair *>(it)->first(); },
                        [](void *it) { static_cast<Pair *>(it)->second(); }, &pair);
}

static void require(bool ok, const char *otherwise) {
    if (!ok) throw std::runtime_error(otherwise);
}

using Model = std::unique_ptr<trireme_model, void (*)(const void *)>;

// Gives the scene for a seed, which lasts until the next call.
using Scenes = std::function<const aiScene *(unsigned seed)>;

static double post_process(Scenes scenes, unsigned steps) {
    Assimp::Importer importer;
    SceneReader *reader = new SceneReader;
    unsigned seed = 0;
    importer.RegisterLoader(reader);
    return best(
        [&] {
            importer.FreeScene();
            reader->source = scenes(seed++);
            require(importer.ReadFileFromMemory("-", 1, 0, "copy"), "assimp did not copy");
        },
        [&] { require(importer.ApplyPostProcessing(steps), "assimp did not post-process"); });
}

static void optimise(Scenes scenes, const char *feature, const std::string &input, bool shares_meshes) {
    unsigned seed = 0;
    Model model(nullptr, trireme_model_release), flat(nullptr, trireme_model_release);
    double ours = best(
        [&] {
            flat.reset();
            model.reset();
            model.reset(import_scene(scenes(seed++)));
        },
        [&] {
            trireme_status status = trireme_model_simplify(model.get(), TRIREME_SIMPLIFY_ALL);
            flat.reset(trireme_model_flatten(model.get()));
            require(status == TRIREME_OK && flat, trireme_last_error());
        });
    double megabytes = peak_megabytes();
    flat.reset();
    model.reset();

    const char *peer = "assimp PreTransformVertices";
    double theirs = post_process(scenes, aiProcess_RemoveRedundantMaterials | aiProcess_PreTransformVertices);
    // These steps leave shared meshes unbaked, so they do the same job only where there are none.
    if (!shares_meshes) {
        unsigned steps = aiProcess_RemoveRedundantMaterials | aiProcess_OptimizeGraph | aiProcess_OptimizeMeshes;
        double seconds = post_process(scenes, steps);
        if (seconds < theirs) peer = "assimp OptimizeGraph + OptimizeMeshes", theirs = seconds;
    }
    print_row(feature, input.c_str(), ours, megabytes, peer, theirs);
}

static void build(Scenes scenes, const std::string &input) {
    const aiScene *scene = nullptr;
    unsigned seed = 0;
    Model model(nullptr, trireme_model_release);
    double ours = best([&] { model.reset(), scene = scenes(seed++); }, [&] { model.reset(import_scene(scene)); });
    double megabytes = peak_megabytes();
    require(bool(model), trireme_last_error());
    model.reset();

    aiScene *copy = nullptr;
    seed = 0;
    double theirs = best([&] { delete copy, scene = scenes(seed++); },
                         [&] { Assimp::SceneCombiner::CopyScene(&copy, scene); });
    delete copy;
    print_row("Build a model", input.c_str(), ours, megabytes, "assimp CopyScene", theirs);
}

// Each of `count` parts has its own 300 vertices of one array, and indices that start from 0.
static void build_parts(uint32_t count) {
    const uint32_t each = 300;
    std::vector<float> positions(3 * size_t(each) * count, 1), positions_copy;
    std::vector<uint32_t> indices(size_t(each) * count), indices_copy;
    for (size_t at = 0; at < indices.size(); at++) indices[at] = at % each;
    Model model(nullptr, trireme_model_release);
    double ours = best([&] { model.reset(trireme_model_create(nullptr, 0, 1)); }, [&] {
        trireme_model_geometry_desc arrays = {each * count, each * count, positions.data(), {}, {}, {}, indices.data()};
        trireme_model_geometry *geometry = trireme_model_geometry_create(&arrays);
        for (uint32_t start = 0; start < each * count; start += each) {
            trireme_model_part part = {geometry, nullptr, {TRIREME_BATCH_TRIANGLES, 1, start, start, each}, 0, 0};
            require(geometry && trireme_model_add_part(model.get(), &part) == TRIREME_OK, trireme_last_error());
        }
        trireme_model_release(geometry);
    });
    double megabytes = peak_megabytes();
    double copying = best([&] { positions_copy = std::vector<float>(), indices_copy = std::vector<uint32_t>(); },
                          [&] { positions_copy = positions, indices_copy = indices; });
    std::string input = std::to_string(count) + " parts on one array";
    print_row("Build a model", input.c_str(), ours, megabytes, "copying the arrays", copying);
}

int main(int argc, char **argv) {
    require(argc == 3 || argc == 4, "usage: measure optimise|build (KIND COUNT | FILE)");
    std::string job = argv[1], source = argv[2];
    if (argc == 3) {
        Assimp::Importer importer;
        const aiScene *scene = importer.ReadFile(source, aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
        require(scene, importer.GetErrorString());
        auto same = [=](unsigned) { return scene; };
        optimise(same, "Simplify + flatten, real", source.substr(source.rfind('/') + 1), true);
        return 0;
    }
    const unsigned count = unsigned(std::stoul(argv[3]));
    if (source == "parts") {
        build_parts(count);
        return 0;
    }
    std::unique_ptr<aiScene> scene;
    auto generated = [&](unsigned seed) {
        scene.reset();
        scene.reset(make_scene(source, count, seed));
        return scene.get();
    };
    std::string input = std::string(argv[3]) + " nodes, " + source;
    if (job == "build") build(generated, input);
    else optimise(generated, "Simplify + flatten, generated", input, source == "instances");
}
