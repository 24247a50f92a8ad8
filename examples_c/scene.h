/* Collects points and polygons, each polygon with a colour, in arrays that grow as needed.
 *
 *     Scene scene = {0};
 *     scene_polygon(&scene, 0xff8000);                  (starts a polygon, and its first loop)
 *     scene_corner(&scene, scene_point(&scene, x, y, z));  (once for a dot, twice for a line)
 *     scene_loop(&scene);                               (starts a hole)
 *
 * Any failure ends the program with a message.
 */
#ifndef SCENE_H
#define SCENE_H

#include <stdio.h>
#include <stdlib.h>
#include <trireme.h>

typedef struct {
    double (*points)[3];
    uint32_t *indices, *vertices_per_loop, *loops_per_polygon;
    unsigned *colours; /* 0xRRGGBB for each polygon */
    uint32_t point_count, corner_count, loop_count, polygon_count;
} Scene;

/* Makes room for an item after the first `count`, by doubling whenever that is a power of two. */
static inline void *scene_grow(void *items, size_t count, size_t size) {
    if (count & (count - 1)) return items;
    if (!(items = realloc(items, (2 * count + 1) * size))) perror("realloc"), exit(1);
    return items;
}

/* Adds a point, and returns its index. */
static inline uint32_t scene_point(Scene *scene, double x, double y, double z) {
    scene->points = scene_grow(scene->points, scene->point_count, sizeof *scene->points);
    double *point = scene->points[scene->point_count];
    point[0] = x, point[1] = y, point[2] = z;
    return scene->point_count++;
}

static inline void scene_loop(Scene *scene) {
    scene->vertices_per_loop = scene_grow(scene->vertices_per_loop, scene->loop_count, sizeof(uint32_t));
    scene->vertices_per_loop[scene->loop_count++] = 0;
    scene->loops_per_polygon[scene->polygon_count - 1]++;
}

static inline void scene_polygon(Scene *scene, unsigned colour) {
    scene->loops_per_polygon = scene_grow(scene->loops_per_polygon, scene->polygon_count, sizeof(uint32_t));
    scene->colours = scene_grow(scene->colours, scene->polygon_count, sizeof(unsigned));
    scene->loops_per_polygon[scene->polygon_count] = 0;
    scene->colours[scene->polygon_count++] = colour;
    scene_loop(scene);
}

static inline void scene_corner(Scene *scene, uint32_t point) {
    scene->indices = scene_grow(scene->indices, scene->corner_count, sizeof(uint32_t));
    scene->indices[scene->corner_count++] = point;
    scene->vertices_per_loop[scene->loop_count - 1]++;
}

/* The scene's pieces in painting order, which the caller destroys. `options` and `eye` may be NULL. */
static inline trireme_triangulation *scene_paint_order(const Scene *scene, const trireme_triangulate_options *options,
                                                       const double *eye, const double *forward) {
    const trireme_polygons input = {
        .points = scene->points, .point_count = scene->point_count, .format = TRIREME_POINTS_DOUBLE3,
        .indices = scene->indices, .vertices_per_loop = scene->vertices_per_loop,
        .loops_per_polygon = scene->loops_per_polygon, .polygon_count = scene->polygon_count};
    trireme_triangulation *pieces = trireme_triangulation_create();
    if (trireme_paint_order(&input, options, eye, forward, pieces) != TRIREME_OK)
        fprintf(stderr, "%s\n", trireme_last_error()), exit(1);
    return pieces;
}

/* Where a corner of the pieces is. Three corners make a piece. */
static inline const double *scene_piece_corner(const Scene *scene, const trireme_triangulation *pieces, size_t corner) {
    size_t vertex = trireme_triangulation_triangles(pieces)[corner];
    if (vertex < scene->point_count) return scene->points[vertex];
    return trireme_triangulation_new_points(pieces) + 3 * (vertex - scene->point_count);
}

static inline void scene_free(Scene *scene) {
    free(scene->points), free(scene->indices), free(scene->colours);
    free(scene->vertices_per_loop), free(scene->loops_per_polygon);
}

#endif
