/* A benchmark's input, a file of unwelded triangles with nine floats each, and how it is timed. */
#include <fstream>
#include <random>
#include <vector>

#include "bench.h"

using Soup = std::vector<float>;

static Soup read_soup(const char *path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    Soup soup(static_cast<size_t>(file.tellg()) / sizeof(float));
    file.seekg(0).read(reinterpret_cast<char *>(soup.data()), soup.size() * sizeof(float));
    return soup;
}

/* Where the walks leave their sums, so that the compiler keeps them. */
static volatile long sink;

/* Prints the best time of `work` on the soup at `path`, and the peak memory.

   Each repeat has a new scale, so new hashes. It follows an untimed run on the soup at `other_path`, or the
   processor would learn the branches of a small model by heart. */
template <class Work> static void measure(const char *path, const char *other_path, Work work) {
    struct Trial {
        Soup soup, other;
        Work work;
        std::mt19937 random;
    } trial = {read_soup(path), read_soup(other_path), work, std::mt19937(1)};
    auto prepare = [](void *it) {
        Trial &trial = *static_cast<Trial *>(it);
        const float scale = std::uniform_real_distribution<float>(0.99f, 1.01f)(trial.random);
        trial.work(trial.other);
        for (float &coordinate : trial.soup) coordinate *= scale;
    };
    auto run = [](void *it) { static_cast<Trial *>(it)->work(static_cast<Trial *>(it)->soup); };
    double seconds = best_seconds(prepare, run, &trial);
    printf("%.9g\t%.1f\n", seconds, peak_megabytes());
}
