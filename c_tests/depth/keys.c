/* keys SHAPE SIZE [CHANGE...]: writes the keys of IORD 0 and -1 as they are stored and as they are
   ordered, and the same keys as TDSORT orders them. Ties may fall either way without showing. */
#include "scenes.h"

static void write_in_order(const float *keys, const int *order, int count) {
    for (int k = 0; k < count; k++) fwrite(&keys[order[k] - 1], sizeof *keys, 1, stdout);
}

int main(int argc, char **argv) {
    start_library();
    Scene scene = make_scene(argc - 1, argv + 1);
    int capacity = scene.count + 3, *order = malloc((size_t)capacity * sizeof *order);
    float *workspace = calloc(2 * (size_t)capacity, sizeof *workspace);
    for (int mode = 0; mode >= -1; mode--) {
        c_tdotri(*scene.records, capacity, &scene.count, workspace, order, mode);
        fwrite(workspace, sizeof *workspace, 2 * (size_t)capacity, stdout);
        write_in_order(workspace, order, scene.count);
        c_tdsort(workspace, scene.count, -mode, order);
        write_in_order(workspace, order, scene.count);
    }
    free(order), free(workspace), free(scene.records);
    return 0;
}
