/* A benchmark's input: a file of unwelded triangles, nine floats each. */
#include <fstream>
#include <vector>

#include "bench.h"

static std::vector<float> read_soup(const char *path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    std::vector<float> soup(static_cast<size_t>(file.tellg()) / sizeof(float));
    file.seekg(0).read(reinterpret_cast<char *>(soup.data()), soup.size() * sizeof(float));
    return soup;
}

/* Where the walks leave their sums, so that the compiler keeps them. */
static volatile long sink;

/* Prints the best time of `work`, and the peak memory. */
template <class Work> static void measure(Work work) {
    double seconds = best_seconds(nullptr, [](void *work) { (*static_cast<Work *>(work))(); }, &work);
    printf("%.9g\t%.1f\n", seconds, peak_megabytes());
}
