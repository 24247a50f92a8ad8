/* Named shapes, and short ways to set criteria and to read and compare primitives. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <li/ligeops.h>

#include "survey.h"

#define OK(call) CHECK((call) == LI_STATUS_OK)
#define REFUSED(call, cause) CHECK_REFUSED((call) == LI_STATUS_ERROR, cause)

/* One loop through `count` points. */
static inline LtPrim polygon(uint32_t count, const double *xyz) {
    LtProp prop = LI_PROP_VERT_WORLD;
    LtData value;
    LiDataSetDoublePtr(&value, (void *)xyz);
    LtPrim prim = LiPrimitiveCreatePolygon(count, 1, &prop, &value);
    CHECK(prim);
    return prim;
}

static inline LtPrim rectangle(double width, double height) {
    return polygon(4, (double[]){0, 0, 0, width, 0, 0, width, height, 0, 0, height, 0});
}

/* Area 3 and perimeter 8. */
static inline LtPrim ell(void) { return polygon(6, (double[]){0, 0, 0, 2, 0, 0, 2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0}); }

/* Two triangles of area 4 on the long diagonal of a rhombus, the second tilted about it. */
static inline LtPrim rhombus(double degrees) {
    const double angle = degrees * acos(-1) / 180, xyz[] = {-4, 0, 0, 4, 0, 0, 0, 1, 0, 0, -cos(angle), sin(angle)};
    return trireme_prim_create(xyz, 4, (uint32_t[]){0, 1, 2, 1, 0, 3}, (uint32_t[]){3, 3}, NULL, 2);
}

/* The unit cube. Face f lies where coordinate f / 2 is f % 2. */
static inline LtPrim cube(void) {
    const double xyz[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1};
    const uint32_t faces[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    return trireme_prim_create(xyz, 8, faces, (uint32_t[]){4, 4, 4, 4, 4, 4}, NULL, 6);
}

static inline const LtData *integer(LtNat32 value) {
    static _Thread_local LtData data;
    LiDataSetNat32(&data, value);
    return &data;
}

static inline const LtData *number(double value) {
    static _Thread_local LtData data;
    LiDataSetDouble(&data, value);
    return &data;
}

static inline const LtData *pointer(void *value) {
    static _Thread_local LtData data;
    LiDataSetGenericPtr(&data, value);
    return &data;
}

/* Criteria, of which those that are 0 stay unset. */
typedef struct {
    LtEnum method, swapping;
    LtBoolean pre_split;
    double length;
    LtNat32 count;
} Criteria;

static inline LtMeshingRefinement refinement_of(Criteria criteria) {
    LtMeshingRefinement made = LiMeshingRefinementCreate();
    CHECK(made);
    if (criteria.method) OK(LiMeshingRefinementSetCriterion(made, LI_MESH_CRIT_METHOD, integer(criteria.method)));
    if (criteria.swapping) OK(LiMeshingRefinementSetCriterion(made, LI_MESH_CRIT_EDGE_SWAPPING, integer(criteria.swapping)));
    if (criteria.pre_split) OK(LiMeshingRefinementSetCriterion(made, LI_MESH_CRIT_MAX_EDGE_VERTS, integer(TRUE)));
    if (criteria.length) OK(LiMeshingRefinementSetCriterion(made, LI_MESH_CRIT_MAX_EDGE_LENGTH, number(criteria.length)));
    if (criteria.count) OK(LiMeshingRefinementSetCriterion(made, LI_MESH_CRIT_POLY_COUNT, integer(criteria.count)));
    return made;
}
#define REFINEMENT(...) refinement_of((Criteria){__VA_ARGS__})

static inline LtPrim attach(LtPrim prim, LtMeshingRefinement refinement) {
    OK(LiPrimitiveSetMeshingRefinement(prim, refinement));
    return prim;
}

static inline Survey survey(LtPrim prim) {
    return survey_triangles(trireme_prim_positions(prim), trireme_prim_vertex_count(prim), trireme_prim_indices(prim),
                            trireme_prim_polygon_count(prim));
}

static inline Survey triangulated(LtPrim prim, LtTriangulate method) {
    OK(LiPrimitiveTriangulate(prim, method));
    CHECK(trireme_prim_type(prim) == LI_PRIM_TYPE_MESH);
    return survey(prim);
}

/* Attaches these criteria, and triangulates by them. */
#define MESHED(prim, ...) triangulated(attach(prim, REFINEMENT(__VA_ARGS__)), LI_TRIANGULATE_DEFAULT)

static inline int has_edge(LtPrim prim, uint32_t a, uint32_t b) {
    const uint32_t *corners = trireme_prim_indices(prim);
    for (size_t at = 0, end = 3 * trireme_prim_polygon_count(prim); at < end; at++) {
        const uint32_t from = corners[at], to = corners[at - at % 3 + (at + 1) % 3];
        if ((from == a && to == b) || (from == b && to == a)) return 1;
    }
    return 0;
}

/* Whether two primitives read back alike. Of loops that are not triangles, not all corners count. */
static inline int same(LtPrim a, LtPrim b) {
    const size_t vertices = trireme_prim_vertex_count(a), polygons = trireme_prim_polygon_count(a);
    return trireme_prim_type(a) == trireme_prim_type(b) && vertices == trireme_prim_vertex_count(b) &&
           polygons == trireme_prim_polygon_count(b) &&
           !memcmp(trireme_prim_positions(a), trireme_prim_positions(b), 3 * vertices * sizeof(double)) &&
           !memcmp(trireme_prim_indices(a), trireme_prim_indices(b), 3 * polygons * sizeof(uint32_t)) &&
           !memcmp(trireme_prim_source_polygons(a), trireme_prim_source_polygons(b), polygons * sizeof(uint32_t));
}

#endif
