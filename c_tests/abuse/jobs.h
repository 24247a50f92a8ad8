/* A job for each part of the library, at any size, for the programs that run them in hard conditions.
   They do no floating-point arithmetic but on whole numbers, so they are exact in any mode. */
#ifndef JOBS_H
#define JOBS_H

#include <Performer/pf.h>
#include <ligeops.h>
#include <ncarg/ncargC.h>

#include "check.h"

/* Returns a digest of its results, or REFUSED. Either way it frees all that it made. */
typedef uint64_t Job(int side);
enum { REFUSED = 0 };

/* A job works on a grid of so many nodes each way. LARGE is enough for the library to use threads. */
enum { SMALL = 12, LARGE = 260 };

static inline uint64_t digest(uint64_t sum, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, (const char *)data + at, 4);
        sum = (sum ^ word) * 0x100000001b3u;
    }
    return sum | 1;
}

/* A rough surface of quadrilaterals, which a program prepares before its jobs. */
static float axis[LARGE], heights[LARGE * LARGE];
static double nodes[LARGE * LARGE][3];
static uint32_t quads[LARGE * LARGE][4], fours[LARGE * LARGE];

static inline void ignore_notice(pfNotifyData *notice) { (void)notice; }

static inline void prepare(int side) {
    uint32_t cell = 0;
    for (int at = 0; at < side * side; at++) {
        axis[at % side] = (float)(at % side * 4);
        heights[at] = (float)(at * 7u % 11 + at / side % 3);
        nodes[at][0] = at % side * 4, nodes[at][1] = at / side * 4, nodes[at][2] = heights[at];
        if (at % side == 0 || at < side) continue;
        memcpy(quads[cell], (uint32_t[]){at - side - 1, at - side, at, at - 1}, sizeof *quads);
        fours[cell++] = 4;
    }
    c_tdinit(-9 * side, -7 * side, 5 * side, 2 * side, 2 * side, 0, 2 * side, 2 * side, 1, 0);
    pfNotifyHandler(ignore_notice);
}

static inline size_t cells(int side) { return (size_t)(side - 1) * (size_t)(side - 1); }

static inline uint64_t digest_result(const trireme_triangulation *result) {
    const size_t count = trireme_triangulation_triangle_count(result);
    CHECK(count > 0);
    return digest(digest(0, trireme_triangulation_triangles(result), 12 * count), trireme_triangulation_new_points(result),
                  24 * trireme_triangulation_new_point_count(result));
}

static inline uint64_t triangulate_into(trireme_triangulation *result, const trireme_polygons *input, int swapping) {
    const trireme_triangulate_options options = {.size = sizeof options, .swapping = swapping};
    return !result || trireme_triangulate(input, &options, result) ? REFUSED : digest_result(result);
}

static inline uint64_t many_polygons(int side) {
    const trireme_polygons input = {nodes, (size_t)side * side, TRIREME_POINTS_DOUBLE3, 0, *quads, fours, NULL, cells(side)};
    trireme_triangulation *result = trireme_triangulation_create();
    const uint64_t sum = triangulate_into(result, &input, TRIREME_SWAP_NEW);
    trireme_triangulation_destroy(result);
    return sum;
}

/* The nodes in the order of their rows, as one loop, which crosses itself on the way back. */
static inline uint64_t tangled_polygon(int side) {
    const uint32_t corners = (uint32_t)(side * side);
    const trireme_polygons input = {nodes, corners, TRIREME_POINTS_DOUBLE2, sizeof *nodes, NULL, &corners, NULL, 1};
    trireme_triangulation *result = trireme_triangulation_create();
    const uint64_t sum = triangulate_into(result, &input, TRIREME_SWAP_ALL);
    trireme_triangulation_destroy(result);
    return sum;
}

/* The nodes as spot heights, with two breaklines that cross between them. */
static inline uint64_t meshed_terrain(int side) {
    const uint32_t last = (uint32_t)(side * side - 1), lines[] = {1, last, (uint32_t)side - 1, last - 2 * side + 1}, twos[] = {2, 2};
    const trireme_polygons input = {nodes, last + 1, TRIREME_POINTS_DOUBLE3, 0, NULL, NULL, NULL, 0};
    const trireme_mesh_options options = {.size = sizeof options, .line_indices = lines, .vertices_per_line = twos, .line_count = 2, .min_angle = 25};
    trireme_triangulation *result = trireme_triangulation_create();
    const uint32_t *twins = result && !trireme_mesh(&input, &options, result) ? trireme_triangulation_twins(result) : NULL;
    const uint64_t sum = twins ? digest(digest_result(result), twins, 12 * trireme_triangulation_triangle_count(result)) : REFUSED;
    trireme_triangulation_destroy(result);
    return sum;
}

static inline uint64_t painted_surface(int side) {
    const trireme_polygons input = {nodes, (size_t)side * side, TRIREME_POINTS_DOUBLE3, 0, *quads, fours, NULL, cells(side)};
    const double eye[] = {-9 * side, -7 * side, 5 * side}, forward[] = {11, 9, -5};
    trireme_triangulation *result = trireme_triangulation_create();
    const uint64_t sum = !result || trireme_paint_order(&input, NULL, eye, forward, result) ? REFUSED : digest_result(result);
    trireme_triangulation_destroy(result);
    return sum;
}

static inline uint64_t refined_primitive(int side) {
    uint64_t sum = REFUSED;
    LtData length, swapping;
    LiDataSetDouble(&length, 7);
    LiDataSetEnum(&swapping, LI_EDGE_SWAP_ALL);
    LtPrim prim = trireme_prim_create(*nodes, (size_t)side * side, *quads, fours, NULL, cells(side));
    LtMeshingRefinement refinement = prim ? LiMeshingRefinementCreate() : NULL;
    if (refinement && !trireme_prim_set_attribute(prim, LI_PROP_VERT_COLOUR, *nodes) &&
        !LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_MAX_EDGE_LENGTH, &length) &&
        !LiMeshingRefinementSetCriterion(refinement, LI_MESH_CRIT_EDGE_SWAPPING, &swapping) &&
        !LiPrimitiveSetMeshingRefinement(prim, refinement)) {
        const int failed = LiPrimitiveTriangulate(prim, LI_TRIANGULATE_MAX_EDGE_LENGTH);
        const size_t polygons = trireme_prim_polygon_count(prim), vertices = trireme_prim_vertex_count(prim);
        CHECK(failed ? polygons == cells(side) && vertices == (size_t)side * side : polygons > 2 * cells(side));
        if (!failed) sum = digest(digest(0, trireme_prim_indices(prim), 12 * polygons), trireme_prim_positions(prim), 24 * vertices);
    }
    CHECK(!refinement || !LiMeshingRefinementDestroy(refinement));
    CHECK(!prim || !LiPrimitiveDestroy(prim));
    return sum;
}

/* Whether a call that returns nothing has failed since forget_failures(). */
static inline int has_failed(void) {
    const char *error = trireme_last_error();
    return *error && !strstr(error, "trireme_set_threads");
}

/* Replaces the thread's last error by one that has_failed() does not count. */
static inline void forget_failures(void) { trireme_set_threads(-1); }

static inline uint64_t welded_mesh(int side) {
    uint64_t sum = 1;
    forget_failures();
    pfMesh *mesh = pfNewMesh(NULL);
    if (!mesh) return REFUSED;
    pfMeshFlags(mesh, PFM_FLAG_TRIANGULATE, PF_ON);
    for (size_t cell = 0; cell < cells(side) && !has_failed(); cell++) {
        pfVec3 points[4], *corners[] = {points, points + 1, points + 2, points + 3};
        /* Holes make vertices at which two fans meet. */
        if (cell % 3 == 0) continue;
        for (int at = 0; at < 12; at++) points[at / 3][at % 3] = (float)nodes[quads[cell][at / 3]][at % 3];
        pfMeshAddFace(mesh, corners, 4, NULL, (int)cell % 2, NULL);
    }
    if (!has_failed()) pfMeshSplitVertices(mesh);
    for (int at = 0; at < pfGetMeshNumVertices(mesh) && !has_failed(); at++) {
        const pfMeshVertexNeighbor *first = pfGetMeshVertexNeighbor(pfGetMeshVertex(mesh, at), 0);
        if (first) sum = digest(sum, first, 12);
    }
    pfDelete(mesh);
    return has_failed() ? REFUSED : sum;
}

static inline uint64_t ordered_surfaces(int side) {
    const int room = 12 * side * side + 400 * side, depth = side / 4, first_rows = side / 3;
    int count = 0;
    float *list = malloc((size_t)room * 13 * sizeof *list), *keys = list + 10 * room;
    if (!list) return REFUSED;
    int *order = (int *)(keys + 2 * room);
    forget_failures();
    c_tdstri(axis, side, axis, side, heights, side, list, room, &count, 1);
    c_tditri(axis, first_rows, axis, 4, axis, depth, heights, side, 4, 6.5f, list, room, &count, 2);
    c_tdttri(axis, axis, heights, side, -5, 3, 1, list, room, &count, 3, 0, 0, 0, 0, 0, 0);
    c_tdctri(list, room, &count, 1, 9);
    if (!has_failed()) c_tdotri(list, room, &count, keys, order, -1);
    if (!has_failed()) c_tdsort(keys, count, 0, order);
    if (!has_failed()) c_tdotri(list, room, &count, keys, order, 1);
    CHECK(count < room);
    const uint64_t sum = has_failed() ? REFUSED : digest(digest(0, list, 40u * count), order, 4u * count);
    free(list);
    return sum;
}

static inline uint64_t ask_world(trireme_world *world, const double *xy, size_t count, uint32_t *found, double *areas) {
    uint64_t sum = REFUSED;
    trireme_loops *loops = NULL;
    LtPrim prim = NULL;
    if (world && !trireme_world_locate(world, xy, count, found) && !trireme_world_measure(world, areas, NULL) &&
        (loops = trireme_world_outline(world, found, count / 2)) && (prim = trireme_world_to_prim(world))) {
        const size_t triangles = trireme_world_triangle_count(world);
        sum = digest(digest(0, trireme_world_triangles(world), 12 * triangles), areas, 8 * triangles);
        sum = digest(sum, trireme_loops_edges(loops), 4 * trireme_loops_starts(loops)[trireme_loops_count(loops)]);
        CHECK(!LiPrimitiveDestroy(prim));
    }
    trireme_loops_destroy(loops);
    trireme_world_destroy(world);
    return sum;
}

static inline uint64_t two_worlds(int side) {
    const size_t count = (size_t)side * side;
    uint64_t map = REFUSED, globe = REFUSED;
    double *xy = malloc(9 * count * sizeof *xy);
    if (xy && !trireme_world_random_points(7, count, xy)) {
        uint32_t *found = (uint32_t *)(xy + 2 * count);
        map = ask_world(trireme_world_on_map(xy, count, 0), xy, count, found, xy + 3 * count);
        if (map) globe = ask_world(trireme_world_on_sphere(xy, count), xy, count, found, xy + 3 * count);
    }
    free(xy);
    return globe ? digest(map, &globe, sizeof globe) : REFUSED;
}

/* A model with `count` edges to `child`, whose reference it takes over. */
static inline trireme_model *repeated(trireme_model *child, int count) {
    trireme_model *model = child ? trireme_model_create("row", 0, 3) : NULL;
    for (int at = 0; model && at < count; at++) {
        if (!trireme_model_add_child(model, child, (double[]){1, 0, 0, at, 0, 0, 1, 0, 0, -1, 0, 0})) continue;
        trireme_model_release(model);
        model = NULL;
    }
    trireme_model_release(child);
    return model;
}

static inline trireme_model *textured_tile(void) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    trireme_model_material_desc look;
    trireme_model_part part = {.batch = {TRIREME_BATCH_TRIANGLE_STRIP, 0, 0, 0, 4}};
    trireme_model *tile = trireme_model_create(NULL, 0, 1);
    CHECK(!trireme_model_material_defaults(&look));
    const int is_whole =
        tile && (look.slots[0].map = trireme_model_texture_create("oak", 3)) &&
        (part.material = trireme_model_material_create(&look)) &&
        (part.geometry = trireme_model_geometry_create(&(trireme_model_geometry_desc){4, 0, positions, positions, NULL, NULL, NULL})) &&
        !trireme_model_add_part(tile, &part) && !trireme_model_add_part(tile, &part);
    trireme_model_release(look.slots[0].map);
    trireme_model_release(part.material);
    trireme_model_release(part.geometry);
    if (!is_whole) trireme_model_release(tile);
    return is_whole ? tile : NULL;
}

static inline uint64_t flattened_model(int side) {
    uint64_t sum = REFUSED;
    trireme_model *model = repeated(repeated(textured_tile(), side), side), *flat = NULL;
    if (model && !trireme_model_simplify(model, TRIREME_SIMPLIFY_ALL) && (flat = trireme_model_flatten(model))) {
        trireme_model_part part;
        trireme_model_geometry_desc arrays;
        CHECK(!trireme_model_part_at(flat, 0, &part) && !trireme_model_geometry_get(part.geometry, &arrays));
        sum = digest(digest(0, arrays.positions, 12u * arrays.vertex_count), arrays.normals, 12u * arrays.vertex_count);
    }
    trireme_model_release(flat);
    trireme_model_release(model);
    return sum;
}

#define NAMED(job) {#job, job}
static const struct { const char *name; Job *run; } JOBS[] = {
    NAMED(many_polygons), NAMED(tangled_polygon), NAMED(refined_primitive), NAMED(welded_mesh),
    NAMED(ordered_surfaces), NAMED(two_worlds), NAMED(flattened_model), NAMED(meshed_terrain), NAMED(painted_surface),
};
enum { JOB_COUNT = sizeof JOBS / sizeof *JOBS };

/* A digest of all the jobs, none of which may be refused. They run in turn from the `first`. */
static inline uint64_t all_jobs(int side, int first) {
    uint64_t sums[JOB_COUNT];
    for (int at = first; at < first + JOB_COUNT; at++) CHECK((sums[at % JOB_COUNT] = JOBS[at % JOB_COUNT].run(side)));
    return digest(0, sums, sizeof sums);
}

#endif
