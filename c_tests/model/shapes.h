/* Short ways to build the models of the tests. */
#ifndef SHAPES_H
#define SHAPES_H

#include "check.h"

#define OK(call) CHECK((call) == TRIREME_OK)

static const float SQUARE_POSITIONS[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
static const float SQUARE_NORMALS[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
static const uint32_t SQUARE_INDICES[] = {0, 1, 2, 2, 1, 3};
static const trireme_model_geometry_desc SQUARE = {4, 6, SQUARE_POSITIONS, SQUARE_NORMALS, NULL, NULL, SQUARE_INDICES};
static const double SHIFT[12] = {1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0};

static inline trireme_model_info info_of(const trireme_model *model) {
    trireme_model_info info;
    OK(trireme_model_get(model, &info));
    return info;
}

static inline int triangle_count(const trireme_model *model) {
    int count = 0;
    OK(trireme_model_append_tdpack(model, NULL, 0, &count, 0));
    return count;
}

/* A model of one square. */
static inline trireme_model *tile(const char *name) {
    trireme_model *model = trireme_model_create(name, 0, 1);
    trireme_model_part part = {trireme_model_geometry_create(&SQUARE), NULL, {TRIREME_BATCH_TRIANGLES, 1, 0, 0, 6}, 0, 0};
    OK(trireme_model_add_part(model, &part));
    trireme_model_release(part.geometry);
    return model;
}

/* `levels` nameless models above `bottom`, each with `edges` shifted edges to the next. It takes over the
   reference to `bottom`. */
static inline trireme_model *tower(trireme_model *bottom, int levels, int edges) {
    while (levels-- > 0) {
        trireme_model *above = trireme_model_create(NULL, 0, 1);
        for (int edge = 0; edge < edges; edge++) OK(trireme_model_add_child(above, bottom, SHIFT));
        trireme_model_release(bottom);
        bottom = above;
    }
    return bottom;
}

#endif
