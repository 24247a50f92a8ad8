/* measure IORD|sort SHAPE SIZE [CHANGE...]: prints the seconds and peak megabytes of TDOTRI on a
   scene, or of TDSORT on its first corners' depths, and the triangles in and out. */
#include "../../../c_tests/depth/scenes.h"
#include "bench.h"

static Scene scene;
static float (*given)[10], *workspace;
static int given_count, *order, mode, is_sort, returned;

/* Each run has a slightly different view, so that the processor cannot learn its branches. */
static void prepare(void *unused) {
    (void)unused;
    if (mode > 0) memcpy(scene.records, given, (size_t)given_count * sizeof *given);
    scene.count = given_count;
    const Point eye = nearby_eye(&scene);
    look_from(&scene, eye);
    for (int k = 0; k < given_count && is_sort; k++)
        workspace[k] = (float)(eye.u * given[k][0] + eye.v * given[k][1] + eye.w * given[k][2]);
}

static void order_triangles(void *unused) {
    (void)unused;
    c_tdotri(*scene.records, scene.capacity, &scene.count, workspace, order, mode);
    if (!returned) returned = scene.count;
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
    is_sort = strcmp(argv[1], "sort") == 0;
    double seconds = best_seconds(prepare, is_sort ? sort_values : order_triangles, NULL);
    printf("%.9g %.1f %d %d\n", seconds, peak_megabytes(), given_count, is_sort ? given_count : returned);
    return 0;
}
