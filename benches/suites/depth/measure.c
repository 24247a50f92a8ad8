/* measure IORD|sort SHAPE SIZE [CHANGE...]: prints the seconds and peak megabytes of TDOTRI on a kind of
   scene, or of TDSORT on its first corners' depths, and the first scene's triangles in and out. */
#include "../../../c_tests/depth/scenes.h"
#include "series.h"

static Scene scene;
static char **words;
static float *workspace;
static int *order, mode, is_sort, returned;

/* Each input has its own view, and its own seed for whatever is random in the shape. */
static void prepare(int input) {
    seed = (uint64_t)input + 1, scene.count = 0;
    const Point eye = nearby_eye(&scene);
    add_shape(&scene, words[0], atoi(words[1]));
    for (char **change = words + 2; *change; change++) change_scene(&scene, *change);
    look_from(&scene, eye);
    for (int k = 0; k < scene.count && is_sort; k++) {
        const Point corner = corner_of(scene.records[k], 0);
        workspace[k] = (float)(eye.u * corner.u + eye.v * corner.v + eye.w * corner.w);
    }
}

static void work(void) {
    if (is_sort) c_tdsort(workspace, scene.count, 0, order);
    else c_tdotri(*scene.records, scene.capacity, &scene.count, workspace, order, mode);
    if (!returned) returned = scene.count;
}

int main(int argc, char **argv) {
    start_library();
    scene = make_scene(argc - 2, words = argv + 2);
    mode = atoi(argv[1]), is_sort = strcmp(argv[1], "sort") == 0;
    order = malloc((size_t)scene.capacity * sizeof *order);
    workspace = malloc(2 * (size_t)scene.capacity * sizeof *workspace);
    const int given = scene.count;
    const double seconds = series_seconds(given, prepare, work);
    printf("%.9g %.1f %d %d\n", seconds, peak_megabytes(), given, returned);
    return 0;
}
