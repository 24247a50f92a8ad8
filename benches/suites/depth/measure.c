/* measure IORD|sort SHAPE SIZE [CHANGE...]: prints the seconds and peak megabytes of TDOTRI on a
   scene, or of TDSORT on its first corners' heights, and the triangles in and out. */
#include "../../../c_tests/depth/scenes.h"
#include "bench.h"

static Scene scene;
static float (*given)[10], *workspace;
static int given_count, *order, mode;

static void restore(void *unused) {
    (void)unused;
    memcpy(scene.records, given, (size_t)given_count * sizeof *given);
    scene.count = given_count;
}

static void order_triangles(void *unused) {
    (void)unused;
    c_tdotri(*scene.records, scene.capacity, &scene.count, workspace, order, mode);
}

static void sort_values(void *unused) {
    (void)unused;
    c_tdsort(workspace, given_count, 0, order);
}

int main(int argc, char **argv) {
    start_library();
    scene = make_scene(argc - 2, argv + 2);
    mode = atoi(argv[1]), given_count = scene.count;
    given = memcpy(malloc((size_t)given_count * sizeof *given), scene.records, (size_t)given_count * sizeof *given);
    order = malloc((size_t)scene.capacity * sizeof *order);
    workspace = malloc(2 * (size_t)scene.capacity * sizeof *workspace);
    for (int k = 0; k < given_count; k++) workspace[k] = given[k][2];
    double seconds = best_seconds(mode > 0 ? restore : NULL, strcmp(argv[1], "sort") ? order_triangles : sort_values, NULL);
    printf("%.9g %.1f %d %d\n", seconds, peak_megabytes(), given_count, scene.count);
    return 0;
}
