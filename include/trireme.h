/* Generated from src/capi by `make headers`. */
/* trireme's own calls. This header names no vendor's type, so it can be used beside theirs. */
#ifndef TRIREME_H
#define TRIREME_H

#include <stddef.h>
#include <stdint.h>

/* The version of these headers. trireme_version() gives that of the library. */
#define TRIREME_VERSION_MAJOR 0
#define TRIREME_VERSION_MINOR 2
#define TRIREME_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version, errors and threads ---- */

/**
 * TRIREME_OK, or TRIREME_ERROR with the reason in trireme_last_error().
 */
typedef int trireme_status;

/**
 * The call did what was asked.
 */
#define TRIREME_OK 0

/**
 * The call failed and changed nothing.
 */
#define TRIREME_ERROR 1

/**
 * The version of the library in use, as "MAJOR.MINOR.PATCH". The text is never freed.
 */
const char *trireme_version(void);

/**
 * Says why the calling thread's last failing call failed; "" if none has.
 *
 * The text is valid until that thread's next failure.
 */
const char *trireme_last_error(void);

/**
 * Caps the threads that one call may use, the caller's included.
 *
 * 0 restores the default: the environment variable TRIREME_THREADS, else one for each processor.
 * Only large inputs use threads, none outlives its call, and results are the same for any count.
 * Fails if `count` is negative.
 */
trireme_status trireme_set_threads(int count);

/* ---- Triangulation ---- */

/**
 * Points of two floats.
 */
#define TRIREME_POINTS_FLOAT2 12

/**
 * Points of three floats.
 */
#define TRIREME_POINTS_FLOAT3 13

/**
 * Points of two doubles.
 */
#define TRIREME_POINTS_DOUBLE2 22

/**
 * Points of three doubles.
 */
#define TRIREME_POINTS_DOUBLE3 23

/**
 * Adds no points but those of crossings and pre-splitting.
 */
#define TRIREME_METHOD_SIMPLE 30

/**
 * Halves the longest edge until there are `triangle_count` triangles.
 */
#define TRIREME_METHOD_TRIANGLE_COUNT 31

/**
 * Halves edges until none is longer than `max_edge_length`.
 */
#define TRIREME_METHOD_MAX_EDGE_LENGTH 32

/**
 * Swaps no edges. Thin triangles then stay thin, so refining can take very many.
 */
#define TRIREME_SWAP_NONE 40

/**
 * Delaunay within each polygon.
 */
#define TRIREME_SWAP_NEW 41

/**
 * Delaunay also across the edges between polygons that lie flat. This moves the borders between them.
 */
#define TRIREME_SWAP_ALL 42

/**
 * Fills what is inside an odd number of a polygon's loops.
 */
#define TRIREME_FILL_EVEN_ODD 0

/**
 * Fills what a polygon's loops wind around: where the winding number is not 0.
 */
#define TRIREME_FILL_NON_ZERO 51

/**
 * Fills where the winding number is above 0. A loop counts +1 if it is counter-clockwise as seen
 * from the tip of `normal`. Without a normal, 2-D points are seen from +z, and 3-D points from the
 * side where the summed area of the polygon's loops is positive.
 */
#define TRIREME_FILL_POSITIVE 52

/**
 * Fills where the winding number, counted as for TRIREME_FILL_POSITIVE, is below 0.
 */
#define TRIREME_FILL_NEGATIVE 53

/**
 * Fills where the winding number is 2 or more, or -2 or less.
 */
#define TRIREME_FILL_AT_LEAST_TWO 54

/**
 * A result, with the scratch memory to make the next one without allocating.
 */
typedef struct trireme_triangulation trireme_triangulation;

/**
 * Polygons, which are read in place.
 */
typedef struct trireme_polygons {
  /**
   * The first point.
   */
  const void *points;
  /**
   * How many points there are, used or not.
   */
  size_t point_count;
  /**
   * A TRIREME_POINTS_ value.
   */
  int format;
  /**
   * The bytes from one point to the next; 0 if they are packed.
   */
  size_t stride;
  /**
   * The point at each corner, loop after loop; NULL means 0, 1, 2, ...
   */
  const uint32_t *indices;
  /**
   * The number of corners of each loop. NULL means that each polygon is one triangle.
   */
  const uint32_t *vertices_per_loop;
  /**
   * NULL means one loop each.
   */
  const uint32_t *loops_per_polygon;
  /**
   * How many polygons there are.
   */
  size_t polygon_count;
} trireme_polygons;

/**
 * How to triangulate. Zero in any member but `size` means the default.
 */
typedef struct trireme_triangulate_options {
  /**
   * sizeof(trireme_triangulate_options), so that later releases can add members.
   */
  size_t size;
  /**
   * A TRIREME_METHOD_ value. By default, a `triangle_count` refines to that count; failing that, a
   * `max_edge_length` refines to that length, unless `pre_split` is set.
   */
  int method;
  /**
   * A TRIREME_SWAP_ value. By default, _NEW under a method that refines, and otherwise _NONE.
   */
  int swapping;
  /**
   * If not 0, polygon edges are first cut into equal pieces within `max_edge_length`.
   */
  int pre_split;
  /**
   * A TRIREME_FILL_ value.
   */
  int fill_rule;
  /**
   * The number of triangles to refine to, if the method is _TRIANGLE_COUNT.
   */
  uint32_t triangle_count;
  /**
   * The most triangles to make; 200 million by default.
   */
  uint32_t triangle_limit;
  /**
   * The longest that an edge may be under the method _MAX_EDGE_LENGTH, and a piece under
   * `pre_split`; no limit by default. Refining to a count does not use it.
   */
  double max_edge_length;
  /**
   * The angle in degrees up to which two polygons count as flat; 0.1 by default.
   */
  double angle_tolerance;
  /**
   * The side that all triangles face. By default each polygon has its own plane and winding.
   */
  double normal[3];
} trireme_triangulate_options;

/**
 * What a new point is the weighted sum of: two points on a split edge, three inside a triangle, four
 * at a crossing.
 *
 * Parents come before their child but may be new themselves, so interpolate in order.
 * Unused places repeat a parent with weight 0.
 */
typedef struct trireme_parents {
  /**
   * The parents' indices.
   */
  uint32_t vertices[4];
  /**
   * Their weights, which add up to 1.
   */
  double weights[4];
} trireme_parents;

/**
 * Makes an empty result, for use by one thread at a time.
 */
struct trireme_triangulation *trireme_triangulation_create(void);

/**
 * Frees a result. NULL is ignored.
 */
void trireme_triangulation_destroy(struct trireme_triangulation *result);

/**
 * Replaces the contents of `result` by the triangles of `input`. `options` may be NULL.
 *
 * Loops may have any winding, and may touch, overlap or cross. On failure `result` is unchanged.
 */
trireme_status trireme_triangulate(const struct trireme_polygons *input,
                                   const struct trireme_triangulate_options *options,
                                   struct trireme_triangulation *result);

/**
 * The number of triangles.
 */
size_t trireme_triangulation_triangle_count(const struct trireme_triangulation *result);

/**
 * Three indices a triangle. Those from the input's `point_count` on are of new points.
 *
 * Like the other arrays, it lasts until the result is reused or destroyed.
 */
const uint32_t *trireme_triangulation_triangles(const struct trireme_triangulation *result);

/**
 * The number of each triangle's polygon.
 */
const uint32_t *trireme_triangulation_source_polygons(const struct trireme_triangulation *result);

/**
 * The number of points that were added.
 */
size_t trireme_triangulation_new_point_count(const struct trireme_triangulation *result);

/**
 * Three doubles for each new point; z is 0 if the input had two.
 */
const double *trireme_triangulation_new_points(const struct trireme_triangulation *result);

/**
 * The parents of each new point, for interpolating the caller's own data.
 */
const struct trireme_parents *trireme_triangulation_parents(const struct trireme_triangulation *result);

/* ---- Painting order ---- */

/**
 * Replaces the contents of `result` by the pieces of `input`, in the order to paint them in:
 * farthest first. It triangulates as trireme_triangulate does, and cuts where no order would be
 * right otherwise. `options` may be NULL.
 *
 * `eye` and `forward` are three doubles each. `forward` is the direction of view, of any length. A
 * NULL `eye` means a parallel (orthographic) view.
 *
 * A polygon whose one loop has two corners is a line, and its pieces come out as (a, b, b). One with
 * a single corner is a dot, (a, a, a). Polygons that overlap in one plane are painted in the order
 * given, and lines and dots after the faces that they lie on.
 *
 * On failure `result` is unchanged.
 */
trireme_status trireme_paint_order(const trireme_polygons *input,
                                   const trireme_triangulate_options *options,
                                   const double *eye,
                                   const double *forward,
                                   trireme_triangulation *result);

/* ---- TDPACK's view ---- */

/**
 * Gives the view of the last c_tdinit, whatever the parameter SET says: the three coordinates of the
 * eye, and the viewport and window that NCAR's SET would get, each as left, right, bottom and top.
 * c_tdprpt's results are in the window's units. Any pointer may be NULL.
 */
void trireme_tdpack_view(float *eye,
                         float *viewport,
                         float *window);

/* ---- Neighbours and outlines ---- */

/**
 * In place of a directed edge, where there is none.
 */
#define TRIREME_NO_EDGE 4294967295

/**
 * Closed loops of the directed edges of a triangulation or a world. Its arrays live until it is
 * destroyed.
 */
typedef struct trireme_loops trireme_loops;

/**
 * Frees `loops` and its arrays. NULL is ignored.
 */
void trireme_loops_destroy(struct trireme_loops *loops);

/**
 * How many loops there are: none for no triangles, or for a closed surface.
 */
size_t trireme_loops_count(const struct trireme_loops *loops);

/**
 * One more offset than there are loops: loop i is edges[starts[i]] to edges[starts[i + 1] - 1].
 */
const uint32_t *trireme_loops_starts(const struct trireme_loops *loops);

/**
 * The directed edges of all loops. Each starts where the one before it ends; in a world, once
 * the seam is welded.
 */
const uint32_t *trireme_loops_edges(const struct trireme_loops *loops);

/**
 * Three numbers for each triangle: for each of its directed edges, the opposed one.
 *
 * Edge 3t + k runs from corner k of triangle t to its next corner, so the neighbouring triangle is
 * twins[e] / 3. Edges pair by their indices. The twin is TRIREME_NO_EDGE unless just two triangles
 * have the edge, in opposite directions. The first call works them out, and returns NULL if there
 * is no memory.
 */
const uint32_t *trireme_triangulation_twins(const trireme_triangulation *result);

/**
 * Traces the loops of the edges that have no twin. Free them with trireme_loops_destroy.
 *
 * The triangles are on their left. Where those touch at a vertex, each loop keeps to its own wedge.
 * Returns NULL if there is no memory.
 */
struct trireme_loops *trireme_triangulation_outline(const trireme_triangulation *result);

/* ---- Meshing: breaklines and quality ---- */

/**
 * How to mesh. Zero in any member but `size` means the default.
 */
typedef struct trireme_mesh_options {
  /**
   * sizeof(trireme_mesh_options), so that later releases can add members.
   */
  size_t size;
  /**
   * The points of the breaklines, line after line; NULL means 0, 1, 2, ...
   */
  const uint32_t *line_indices;
  /**
   * How many points each breakline has. A line is open: repeat its first index to close it.
   */
  const uint32_t *vertices_per_line;
  /**
   * How many breaklines there are.
   */
  size_t line_count;
  /**
   * The smallest angle that a triangle may have, in degrees, from 0 to 33.
   */
  double min_angle;
  /**
   * The largest area that a triangle may have; no limit by default.
   */
  double max_area;
  /**
   * The direction of the view, in which crossings, angles and areas are taken; (0, 0, 1) by
   * default. Triangles are counter-clockwise seen from its tip.
   */
  double normal[3];
  /**
   * A TRIREME_FILL_ value.
   */
  int fill_rule;
  /**
   * If not 0, refinement never splits a boundary edge, so meshes that share a border match.
   */
  int keep_boundary;
  /**
   * The most triangles to make; 200 million by default.
   */
  size_t triangle_limit;
} trireme_mesh_options;

/**
 * Replaces the contents of `result` by a constrained Delaunay mesh. `options` may be NULL.
 *
 * The region is the one polygon of `input`, or the convex hull of its points if `polygon_count` is 0.
 * Every point in the region becomes a vertex, and every edge of a loop or a breakline a chain of mesh
 * edges. They may touch, overlap and cross. Points are then added until the triangles meet
 * `min_angle` and `max_area`. On failure `result` is unchanged.
 */
trireme_status trireme_mesh(const trireme_polygons *input,
                            const struct trireme_mesh_options *options,
                            trireme_triangulation *result);

/**
 * Three numbers for each triangle: for each of its directed edges, the input edge that it lies on
 * (the lowest, where several overlap), or else TRIREME_NO_EDGE.
 *
 * Input edge i starts at corner i of the polygon. If that has c corners, input edge c + j starts at
 * place j of `line_indices`. Returns NULL unless trireme_mesh made the result.
 */
const uint32_t *trireme_triangulation_source_edges(const trireme_triangulation *result);

/* ---- World meshes ---- */

/**
 * The most points that one of the trireme_world calls takes.
 */
#define TRIREME_WORLD_MAX_POINTS 100000000

/**
 * The most seam points that trireme_world_on_map may be asked for.
 */
#define TRIREME_WORLD_MAX_SEAM_POINTS 1000000

/**
 * A closed triangle mesh of the oval map or of the globe.
 *
 * It never changes, so threads may share it. Its arrays live until it is destroyed.
 */
typedef struct trireme_world trireme_world;

/**
 * Writes `count` points, uniform in the oval, to `xy`: two doubles each.
 *
 * The oval has x in [-pi, pi] and y in [-pi/2, pi/2]. A seed gives the same points on every
 * machine and in every release, and a larger count only adds to them.
 */
trireme_status trireme_world_random_points(uint64_t seed, size_t count, double *xy);

/**
 * Writes the longitude and latitude, in radians, of `count` points of the oval.
 *
 * The oval is a Mollweide map, with north at +y and east at +x. `lonlat` may be `xy`. Fails if a
 * point is outside the oval.
 */
trireme_status trireme_world_to_lonlat(const double *xy, size_t count, double *lonlat);

/**
 * Writes the point of the oval for each of `count` pairs of longitude and latitude in radians.
 *
 * Longitudes past pi either way wrap round. `xy` may be `lonlat`. Fails if a number is not finite
 * or a latitude is past a pole.
 */
trireme_status trireme_world_from_lonlat(const double *lonlat, size_t count, double *xy);

/**
 * Makes the Delaunay mesh of `count` points on the flat map, closed along the seam.
 *
 * The outline is the two poles and `seam_points` mirrored pairs on the ellipse; 0 picks a number
 * that suits `count`. A point on the ellipse is a seam point too. A pair is added beside any point
 * that would be left outside, and a few more vertices if the welded mesh would not be simple.
 *
 * Returns NULL if a point is NaN or outside the oval; trireme_last_error() names its index.
 */
struct trireme_world *trireme_world_on_map(const double *xy, size_t count, size_t seam_points);

/**
 * Makes the Delaunay mesh of `count` points of the oval on the globe. No vertex is added, and
 * points within 1e-7 radians are welded.
 *
 * Returns NULL for a bad point, for fewer than 4, and if they are all in one hemisphere.
 */
struct trireme_world *trireme_world_on_sphere(const double *xy, size_t count);

/**
 * Frees `world` and its arrays. NULL is ignored.
 */
void trireme_world_destroy(struct trireme_world *world);

/**
 * How many vertices there are: the caller's points, and then those that were added.
 */
size_t trireme_world_vertex_count(const struct trireme_world *world);

/**
 * How many triangles there are.
 */
size_t trireme_world_triangle_count(const struct trireme_world *world);

/**
 * The x and y of each vertex on the map.
 */
const double *trireme_world_points(const struct trireme_world *world);

/**
 * For each vertex, the lowest index of a vertex at the same place on the globe.
 *
 * Seen through this, the mesh is a simple triangulated sphere.
 */
const uint32_t *trireme_world_welded(const struct trireme_world *world);

/**
 * Three vertices for each triangle: clockwise on the map with y up, or from outside the globe.
 *
 * Directed edge 3t + k runs from corner k of triangle t to corner (k + 1) % 3.
 */
const uint32_t *trireme_world_triangles(const struct trireme_world *world);

/**
 * The opposed edge of each directed edge. The neighbour across edge e is triangle twins[e] / 3.
 */
const uint32_t *trireme_world_twins(const struct trireme_world *world);

/**
 * Writes one area and three edge lengths for each triangle. Either array may be NULL.
 *
 * They are measured on the map or on the unit sphere, whichever the mesh was made on.
 */
trireme_status trireme_world_measure(const struct trireme_world *world,
                                     double *areas,
                                     double *lengths);

/**
 * Writes the triangle that holds each of `count` points; UINT32_MAX for one outside the oval.
 *
 * A point between a map's outline and the ellipse gets the triangle beside it. The first call
 * builds an index, after which each point takes about constant time.
 */
trireme_status trireme_world_locate(const struct trireme_world *world,
                                    const double *xy,
                                    size_t count,
                                    uint32_t *triangles);

/**
 * Sets `*inside` to 1 if the point is in `triangle` or on its border, and otherwise to 0.
 *
 * A point is always in the triangle that trireme_world_locate gives for it.
 */
trireme_status trireme_world_contains(const struct trireme_world *world,
                                      uint32_t triangle,
                                      double x,
                                      double y,
                                      int *inside);

/**
 * Traces the outline of the region made of `count` triangles, in any order, repeats allowed.
 *
 * The edges are the region's own, so it is on their right: loops run clockwise round an island and
 * the other way round a lake, and on across the seam. Triangles that meet only at a vertex are
 * not joined there. Returns NULL if a triangle is not one of the world's.
 */
trireme_loops *trireme_world_outline(const struct trireme_world *world,
                                     const uint32_t *triangles,
                                     size_t count);

/* ---- Models ---- */

/**
 * The flags of trireme_model_simplify, with the values of Tinman 3D's ModelSimplifyFlags.
 */
#define TRIREME_SIMPLIFY_NONE 0

/**
 * Step 2: joins nodes, and clears flags and material fields that have no effect.
 */
#define TRIREME_SIMPLIFY_REMOVE_REDUNDANT 1

/**
 * Step 1: drops empty parts.
 */
#define TRIREME_SIMPLIFY_REMOVE_EMPTY_PARTS 2

/**
 * Step 6: drops children that have no parts and no children, named or not.
 */
#define TRIREME_SIMPLIFY_REMOVE_EMPTY_CHILDREN 4

/**
 * Step 5: replaces geometries, textures and materials by the first one met with equal contents.
 */
#define TRIREME_SIMPLIFY_REPLACE_EQUIVALENT 8

/**
 * Step 3: puts parts that could be merged next to each other.
 */
#define TRIREME_SIMPLIFY_SORT_PARTS 16

/**
 * Step 7: sorts children by name, then by most parts, then by most children.
 */
#define TRIREME_SIMPLIFY_SORT_CHILDREN 32

/**
 * Step 4: joins consecutive parts that differ only in having adjacent batches.
 */
#define TRIREME_SIMPLIFY_MERGE_PARTS 64

/**
 * Runs the steps on the model itself.
 */
#define TRIREME_SIMPLIFY_PROCESS_THIS 128

/**
 * Runs them on its children, between its own steps 5 and 6.
 */
#define TRIREME_SIMPLIFY_PROCESS_CHILDREN 256

/**
 * With PROCESS_CHILDREN, runs them on all its descendants.
 */
#define TRIREME_SIMPLIFY_PROCESS_RECURSIVELY 512

/**
 * Runs every step on every node.
 */
#define TRIREME_SIMPLIFY_ALL 1023

/**
 * A model whose children are variants: it is not drawn, and the application picks one of them.
 */
#define TRIREME_MODEL_GROUP 1

/**
 * A model that is hidden from spatial queries, with all below it.
 */
#define TRIREME_MODEL_NO_SPATIAL_QUERY 2

/**
 * The sides of a part's triangles that are drawn. Fronts are counter-clockwise.
 */
#define TRIREME_PART_FRONT_FACES 1

#define TRIREME_PART_BACK_FACES 2

/**
 * A part that is blended.
 */
#define TRIREME_PART_TRANSPARENT 4

/**
 * A part that ignores all alpha, and TRIREME_PART_TRANSPARENT.
 */
#define TRIREME_PART_OPAQUE 8

/**
 * The types of batch.
 */
#define TRIREME_BATCH_POINTS 0

#define TRIREME_BATCH_LINES 1

#define TRIREME_BATCH_LINE_STRIP 2

#define TRIREME_BATCH_TRIANGLES 3

#define TRIREME_BATCH_TRIANGLE_STRIP 4

/**
 * The slots of a material. BASE_COLOR, EMISSIVE, NORMAL, REFLECTIVITY and TRANSLUCENCY read all
 * channels of their map, and the others one.
 */
#define TRIREME_SLOT_BASE_COLOR 0

#define TRIREME_SLOT_DISPLACEMENT 1

#define TRIREME_SLOT_EMISSIVE 2

#define TRIREME_SLOT_GLOSSINESS 3

#define TRIREME_SLOT_METALNESS 4

#define TRIREME_SLOT_NORMAL 5

#define TRIREME_SLOT_OCCLUSION 6

#define TRIREME_SLOT_OPACITY 7

#define TRIREME_SLOT_REFLECTIVITY 8

#define TRIREME_SLOT_ROUGHNESS 9

#define TRIREME_SLOT_SPECULARITY 10

#define TRIREME_SLOT_TRANSLUCENCY 11

#define TRIREME_SLOT_TRANSMISSION 12

#define TRIREME_SLOT_COUNT 13

/**
 * A node of a hierarchy: a name, flags, a unit, parts and children. It may have many parents.
 *
 * A `_create` call or trireme_model_flatten gives the caller one reference to a new handle, or NULL
 * on error. Objects retain what they point to. Whatever is read back is borrowed until its owner is
 * changed or freed, and handles compare by address. Threads may read a hierarchy at once, but a
 * call that changes a model needs sole use of its hierarchy.
 */
typedef struct trireme_model trireme_model;

/**
 * An immutable copy of vertex and index arrays.
 */
typedef struct trireme_model_geometry trireme_model_geometry;

/**
 * An immutable copy of a trireme_model_material_desc.
 */
typedef struct trireme_model_material trireme_model_material;

/**
 * An immutable copy of bytes that identify an image.
 */
typedef struct trireme_model_texture trireme_model_texture;

/**
 * The arrays of a geometry. Any may be NULL if its count is 0.
 */
typedef struct trireme_model_geometry_desc {
  /**
   * How many vertices there are.
   */
  uint32_t vertex_count;
  /**
   * How many indices there are.
   */
  uint32_t index_count;
  /**
   * x, y and z for each vertex, all finite.
   */
  const float *positions;
  /**
   * x, y and z for each vertex, or NULL.
   */
  const float *normals;
  /**
   * u and v for each vertex, or NULL.
   */
  const float *texcoords;
  /**
   * Red, green, blue and alpha for each vertex, or NULL.
   */
  const float *colors;
  /**
   * Vertex numbers, counting from 0. They are checked when a part uses them.
   */
  const uint32_t *indices;
} trireme_model_geometry_desc;

/**
 * One property of a material.
 */
typedef struct trireme_model_slot {
  /**
   * Red, green, blue and alpha, or a scalar in value[0].
   */
  float value[4];
  /**
   * The image that varies it over a surface, or NULL.
   */
  const struct trireme_model_texture *map;
  /**
   * The channel of `map` that a scalar reads: 0 to 3, red to alpha.
   */
  uint32_t channel;
  /**
   * The caller's sampler bits.
   */
  uint32_t flags;
} trireme_model_slot;

/**
 * What a material is made from. All values are finite.
 */
typedef struct trireme_model_material_desc {
  /**
   * Indexed by the TRIREME_SLOT_ values.
   */
  struct trireme_model_slot slots[TRIREME_SLOT_COUNT];
  /**
   * How wide lines are drawn.
   */
  float line_thickness;
  /**
   * The index of refraction.
   */
  float refraction;
} trireme_model_material_desc;

/**
 * A run of a geometry's vertices or indices.
 */
typedef struct trireme_model_batch {
  /**
   * A TRIREME_BATCH_ value.
   */
  uint32_t type;
  /**
   * 1 if `first` and `count` are in indices, 0 if they are in vertices.
   */
  uint32_t indexed;
  /**
   * Added to each index. 0 unless `indexed`.
   */
  uint32_t zero;
  /**
   * The first vertex or index of the run.
   */
  uint32_t first;
  /**
   * How many vertices or indices the run has.
   */
  uint32_t count;
} trireme_model_batch;

/**
 * One draw.
 */
typedef struct trireme_model_part {
  /**
   * The arrays that `batch` reads. With NULL, nothing is drawn.
   */
  const struct trireme_model_geometry *geometry;
  /**
   * How it looks. NULL stores the default material.
   */
  const struct trireme_model_material *material;
  /**
   * What is drawn.
   */
  struct trireme_model_batch batch;
  /**
   * TRIREME_PART_ bits. Others are the caller's: they are kept and compared.
   */
  uint32_t flags;
  /**
   * A depth offset, clamped to -500..500.
   */
  int32_t layer;
} trireme_model_part;

/**
 * What trireme_model_get reads from a model.
 */
typedef struct trireme_model_info {
  /**
   * Its name, or NULL if it has none.
   */
  const char *name;
  /**
   * TRIREME_MODEL_ bits, and any of the caller's own.
   */
  uint32_t flags;
  /**
   * How many metres its unit of length is.
   */
  double unit;
  /**
   * How many parts it has.
   */
  size_t part_count;
  /**
   * How many edges lead from it to children.
   */
  size_t child_count;
} trireme_model_info;

/**
 * Adds a reference to a model, geometry, material or texture. NULL is ignored. Counts are atomic.
 */
void trireme_model_retain(const void *handle);

/**
 * Gives up a reference, and frees the object if it was the last. NULL is ignored.
 */
void trireme_model_release(const void *handle);

/**
 * Makes a geometry from a copy of the arrays in `desc`.
 */
struct trireme_model_geometry *trireme_model_geometry_create(const struct trireme_model_geometry_desc *desc);

/**
 * Reads a geometry back. Arrays that are absent or empty are NULL.
 */
trireme_status trireme_model_geometry_get(const struct trireme_model_geometry *geometry,
                                          struct trireme_model_geometry_desc *out);

/**
 * Makes a texture from a copy of any bytes that identify an image: its file's contents, or its path.
 */
struct trireme_model_texture *trireme_model_texture_create(const void *bytes,
                                                           size_t size);

/**
 * Reads a texture back.
 */
trireme_status trireme_model_texture_get(const struct trireme_model_texture *texture,
                                         const void **bytes,
                                         size_t *size);

/**
 * Fills `out` with the default material: base colour (1, 1, 1, 1), emissive (0, 0, 0, 1),
 * reflectivity (.04, .04, .04, 1), metalness -1, refraction 1.5; normal, occlusion, roughness,
 * specularity and line thickness 1; all else 0, and no maps.
 */
trireme_status trireme_model_material_defaults(struct trireme_model_material_desc *out);

/**
 * Makes a material from a copy of `desc`, and retains its maps.
 */
struct trireme_model_material *trireme_model_material_create(const struct trireme_model_material_desc *desc);

/**
 * Reads a material back.
 */
trireme_status trireme_model_material_get(const struct trireme_model_material *material,
                                          struct trireme_model_material_desc *out);

/**
 * Makes a model with no parts or children. A `name` that is NULL or empty is none. `flags` are
 * TRIREME_MODEL_ bits and any of the caller's own. `unit` is metres per unit, and must be positive.
 */
struct trireme_model *trireme_model_create(const char *name, uint32_t flags, double unit);

/**
 * Appends a part. Its batch must be whole primitives within the geometry's arrays, unless the part
 * is empty: it has a count of 0, no geometry, no vertices, or an indexed batch and no indices.
 */
trireme_status trireme_model_add_part(struct trireme_model *model,
                                      const struct trireme_model_part *part);

/**
 * Appends an edge to `child`, unless it would close a cycle.
 *
 * `transform` is 12 doubles, the three rows of [A | t], or NULL for the identity. A point p of the
 * child lies in `model` at A (p * child's unit / model's unit) + t.
 */
trireme_status trireme_model_add_child(struct trireme_model *model,
                                       struct trireme_model *child,
                                       const double *transform);

/**
 * Reads a model's name, flags, unit and counts.
 */
trireme_status trireme_model_get(const struct trireme_model *model, struct trireme_model_info *out);

/**
 * Reads part `index` of a model, counting from 0.
 */
trireme_status trireme_model_part_at(const struct trireme_model *model,
                                     size_t index,
                                     struct trireme_model_part *out);

/**
 * Reads edge `index` of a model, counting from 0: its child, and 12 doubles of `transform` unless
 * that is NULL.
 */
trireme_status trireme_model_child_at(const struct trireme_model *model,
                                      size_t index,
                                      struct trireme_model **child,
                                      double *transform);

/**
 * Tidies a hierarchy in place, by the TRIREME_SIMPLIFY_ bits in `flags`. It touches no vertex.
 *
 * What each node draws, and where, stays the same, even for a node that is joined to its parent;
 * only the order of draws may change. A second call changes nothing.
 */
trireme_status trireme_model_simplify(struct trireme_model *model, uint32_t flags);

/**
 * Makes a model with the same name, flags and unit that draws the same, with every instance baked
 * into one indexed list for each distinct material, flags, layer, kind of primitive and set of
 * vertex attributes. `model` stays as it is.
 *
 * A descendant with flags is not baked: it becomes a child of the result. A GROUP gives a shallow
 * copy. Fails if the result would have more than 2^31 - 1 corners or edges.
 *
 * Parts that lie so far from the origin that floats would distort them are baked about a point near
 * them. They go to the result's first children, one for each such point, whose edges keep the
 * offsets in doubles. So draw the result's children as well as its parts.
 */
struct trireme_model *trireme_model_flatten(const struct trireme_model *model);

/**
 * Appends each triangle that `model` draws to the TDPACK list `rtri`, as ten floats: three corners
 * in the model's space, then `style`. Nothing in or under a GROUP is drawn.
 *
 * `*ntri` is the count before and after, and `mtri` the capacity. With `rtri` NULL, it only adds
 * their number to `*ntri`. The call fails and writes nothing if the triangles do not all fit, or if
 * floats would move a corner by over 1/1000 of the extent of them all. To draw a model at map
 * coordinates, make it the child of another, by an edge that subtracts its centre.
 */
trireme_status trireme_model_append_tdpack(const struct trireme_model *model,
                                           float *rtri,
                                           int mtri,
                                           int *ntri,
                                           int style);

#ifdef __cplusplus
}
#endif

#endif
