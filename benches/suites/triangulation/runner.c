/* Times create + triangulate + read + destroy.
   Usage: runner FILE WAY SWAPPING MAX_EDGE_LENGTH TRIANGLE_COUNT, where 0 turns a criterion off.
   FILE holds one or more inputs, and a run takes each once. Prints a line for each input: its best
   time in seconds, the peak megabytes of the process, its triangles and, if made InPlace, their area. */
#include <li/ligeops.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static struct input {
    uint32_t vertex_count, polygon_count;
    uint32_t *loop_sizes, *loop_counts, *indices;
    double *xyz, *normals;
    float *xyz_floats;
    double seconds;
    size_t triangles;
} *inputs, in; /* `in` is the one in hand. */
static size_t input_count;
static trireme_triangulate_options options = {.size = sizeof options};
static trireme_triangulation *result;
static LtPrim *prims;
static _Thread_local size_t triangles;

static void require(int holds) {
    if (holds) return;
    fprintf(stderr, "%s\n", trireme_last_error());
    exit(1);
}

static void *read_array(FILE *file, size_t size, size_t count) {
    void *array = count ? malloc(size * count) : NULL;
    require(fread(array, size, count, file) == count);
    return array;
}

static void read_and_destroy(LtPrim prim) {
    triangles += trireme_prim_polygon_count(prim);
    require(trireme_prim_indices(prim) != NULL);
    LiPrimitiveDestroy(prim);
}

static void finish(LtPrim prim) {
    require(LiPrimitiveTriangulate(prim, LI_TRIANGULATE_DEFAULT) == LI_STATUS_OK);
    read_and_destroy(prim);
}

static void as_one_primitive(void) {
    finish(trireme_prim_create(in.xyz, in.vertex_count, in.indices, in.loop_sizes, in.loop_counts, in.polygon_count));
}

static void as_floats_with_normals(void) {
    LtProp props[2] = {LI_PROP_VERT_WORLD, LI_PROP_VERT_NORMAL};
    LtData values[2];
    LiDataSetFloatPtr(&values[0], in.xyz_floats);
    LiDataSetDoublePtr(&values[1], in.normals);
    finish(LiPrimitiveCreateMesh(in.polygon_count, in.loop_counts, in.loop_sizes, in.indices, in.vertex_count, 2, props, values));
}

/* A run of polygons, and the numbers of its first loop and vertex. */
struct share {
    uint32_t first, end, loop, vertex;
};

/* Calls `visit` with each polygon of `share` by itself. */
static inline void for_each_of(struct share share, void (*visit)(uint32_t, const trireme_polygons *)) {
    trireme_polygons one = {.points = in.xyz + 3 * (size_t)share.vertex, .format = TRIREME_POINTS_DOUBLE3,
                            .vertices_per_loop = in.loop_sizes + share.loop, .polygon_count = 1};
    for (uint32_t polygon = share.first; polygon < share.end; polygon++) {
        one.loops_per_polygon = &in.loop_counts[polygon];
        one.point_count = 0;
        for (uint32_t k = 0; k < in.loop_counts[polygon]; k++) one.point_count += one.vertices_per_loop[k];
        visit(polygon, &one);
        one.points = (const double *)one.points + 3 * one.point_count;
        one.vertices_per_loop += in.loop_counts[polygon];
    }
}

static inline void for_each(void (*visit)(uint32_t, const trireme_polygons *)) {
    for_each_of((struct share){.end = in.polygon_count}, visit);
}

static LtPrim create(const trireme_polygons *one) {
    return trireme_prim_create(one->points, one->point_count, NULL, one->vertices_per_loop, one->loops_per_polygon, 1);
}

static void finish_one(uint32_t polygon, const trireme_polygons *one) {
    (void)polygon;
    finish(create(one));
}

static void activate_one(uint32_t polygon, const trireme_polygons *one) {
    trireme_prim_set_active(prims[polygon] = create(one), TRUE);
}

static void triangulate_in_place(uint32_t polygon, const trireme_polygons *polygons) {
    (void)polygon;
    require(trireme_triangulate(polygons, &options, result) == TRIREME_OK);
    triangles += trireme_triangulation_triangle_count(result);
    require(trireme_triangulation_triangles(result) != NULL);
}

static void as_one_primitive_each(void) { for_each(finish_one); }

static void without_handles_each(void) { for_each(triangulate_in_place); }

static void without_handles(void) {
    trireme_polygons all = {in.xyz, in.vertex_count, TRIREME_POINTS_DOUBLE3, 0, in.indices, in.loop_sizes, in.loop_counts, in.polygon_count};
    triangulate_in_place(0, &all);
}

static void on_the_active_list(void) {
    for_each(activate_one);
    require(LiExecute(LI_EXECUTE_TRIANGULATE) == LI_STATUS_OK);
    for (uint32_t polygon = 0; polygon < in.polygon_count; polygon++) read_and_destroy(prims[polygon]);
}

/* One for each of the program's own threads. */
static struct share *shares;
static uint32_t callers;

static void deal_shares(uint32_t count) {
    struct share share = {0};
    shares = malloc((callers = count) * sizeof *shares);
    for (uint32_t caller = 0; caller < callers; caller++) {
        share.end = (uint32_t)((uint64_t)in.polygon_count * (caller + 1) / callers);
        for (shares[caller] = share; share.first < share.end; share.first++)
            for (uint32_t k = 0; k < in.loop_counts[share.first]; k++) share.vertex += in.loop_sizes[share.loop++];
    }
}

static void *finish_share(void *share) {
    for_each_of(*(const struct share *)share, finish_one);
    return (void *)triangles;
}

static void from_many_threads(void) {
    pthread_t threads[callers];
    void *made;
    for (uint32_t k = 0; k < callers; k++) require(!pthread_create(&threads[k], NULL, finish_share, &shares[k]));
    for (uint32_t k = 0; k < callers; k++) require(!pthread_join(threads[k], &made)), triangles += (size_t)made;
}

static const struct way {
    const char *name;
    void (*run)(void);
} ways[] = {{"Together", as_one_primitive},     {"Each", as_one_primitive_each},
            {"Floats", as_floats_with_normals}, {"InPlace", without_handles},
            {"InPlaceEach", without_handles_each}, {"Execute", on_the_active_list},
            {"Callers", from_many_threads}};

/* The area in the xy plane of the last result that was made without handles. */
static double area_of_result(void) {
    const uint32_t *corner = trireme_triangulation_triangles(result);
    double sum = 0;
    for (size_t left = trireme_triangulation_triangle_count(result); left > 0; left--) {
        const double *p[3];
        for (int k = 0; k < 3; k++, corner++)
            p[k] = *corner < in.vertex_count ? in.xyz + 3 * (size_t)*corner
                                          : trireme_triangulation_new_points(result) + 3 * (size_t)(*corner - in.vertex_count);
        sum += fabs((p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[1][1] - p[0][1]) * (p[2][0] - p[0][0]));
    }
    return sum / 2;
}

static void run_each_input(void *way) {
    for (struct input *input = inputs; input < inputs + input_count; input++) {
        in = *input, triangles = 0;
        double start = now();
        ((const struct way *)way)->run();
        input->seconds = fmin(input->seconds, now() - start);
        input->triangles = triangles;
    }
}

static void set_criteria(int swaps, double limit, uint32_t count) {
    LtMeshingRefinement refinement = LiMeshingRefinementCreate();
    LtData value;
    if (swaps) {
        options.swapping = TRIREME_SWAP_NEW;
        LiDataSetEnum(&value, LI_EDGE_SWAP_NEW);
        LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_EDGE_SWAPPING, &value);
    }
    if (limit > 0) {
        options.method = TRIREME_METHOD_MAX_EDGE_LENGTH;
        options.max_edge_length = limit;
        LiDataSetEnum(&value, LI_TRIANGULATE_MAX_EDGE_LENGTH);
        LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_METHOD, &value);
        LiDataSetDouble(&value, limit);
        LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_MAX_EDGE_LENGTH, &value);
    }
    if (count > 0) {
        LiDataSetEnum(&value, LI_TRIANGULATE_POLY_COUNT);
        LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_METHOD, &value);
        LiDataSetNat32(&value, count);
        LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_POLY_COUNT, &value);
    }
    LiDataSetGenericPtr(&value, refinement);
    require(LiControlSet(LI_CONTROL_MESHING_REFINEMENT, &value) == LI_STATUS_OK);
}

/* Appends the next input of `file` to `inputs`, unless there is none. */
static int read_input(FILE *file, int as_floats) {
    uint32_t counts[4];
    if (fread(counts, sizeof counts, 1, file) != 1) return 0;
    in = (struct input){.vertex_count = counts[0], .polygon_count = counts[2], .seconds = INFINITY};
    in.xyz = read_array(file, 24, counts[0]);
    in.loop_sizes = read_array(file, 4, counts[1]);
    in.loop_counts = read_array(file, 4, counts[2]);
    in.indices = read_array(file, 4, counts[3]);
    if (as_floats) {
        in.xyz_floats = malloc(12 * (size_t)in.vertex_count);
        in.normals = malloc(24 * (size_t)in.vertex_count);
        for (size_t k = 0; k < 3 * (size_t)in.vertex_count; k++) in.xyz_floats[k] = (float)in.xyz[k], in.normals[k] = k % 3 == 2;
    }
    inputs = realloc(inputs, ++input_count * sizeof *inputs);
    inputs[input_count - 1] = in;
    return 1;
}

int main(int argc, char **argv) {
    FILE *file = argc == 6 ? fopen(argv[1], "rb") : NULL;
    require(file != NULL);
    const struct way *way = ways;
    while (strcmp(way->name, argv[2])) require(++way < ways + sizeof ways / sizeof *ways);
    while (read_input(file, way->run == as_floats_with_normals)) {}
    if (way->run == from_many_threads) deal_shares(getenv("TRIREME_THREADS") ? (uint32_t)atoi(getenv("TRIREME_THREADS")) : 1);
    prims = malloc(in.polygon_count * sizeof *prims);
    result = trireme_triangulation_create();
    set_criteria(atoi(argv[3]), atof(argv[4]), (uint32_t)atoi(argv[5]));

    best_seconds(NULL, run_each_input, (void *)way);
    double megabytes = peak_megabytes();
    for (size_t k = 0; k < input_count; k++) {
        in = inputs[k];
        if (way->run == without_handles) without_handles();
        printf("%.9g %.1f %zu %.17g\n", in.seconds, megabytes, in.triangles, area_of_result());
    }
    return 0;
}
