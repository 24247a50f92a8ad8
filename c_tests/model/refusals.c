#include <li/li.h>
#include <limits.h>
#include <math.h>

#include "shapes.h"

static const double NOT_FINITE[] = {NAN, INFINITY, -INFINITY};

static void nulls_and_wrong_kinds(trireme_model *model, trireme_model_part part) {
    trireme_model_texture *texture = trireme_model_texture_create("oak", 3);
    trireme_model_geometry_desc arrays = SQUARE;
    trireme_model_material_desc look;
    trireme_model_info info;
    trireme_model *child;
    const void *bytes;
    size_t size;
    int count = 0;

    for (int is_null = 0; is_null < 2; is_null++) {
        void *bad = is_null ? NULL : texture;
        const char *cause = is_null ? "is NULL" : "is not a";
        CHECK_REFUSED(trireme_model_texture_get(is_null ? NULL : (void *)model, &bytes, &size), cause);
        CHECK_REFUSED(trireme_model_geometry_get(bad, &arrays), cause);
        CHECK_REFUSED(trireme_model_material_get(bad, &look), cause);
        CHECK_REFUSED(trireme_model_add_part(bad, &part), cause);
        CHECK_REFUSED(trireme_model_add_child(bad, model, NULL), cause);
        CHECK_REFUSED(trireme_model_add_child(model, bad, NULL), "child is");
        CHECK_REFUSED(trireme_model_get(bad, &info), cause);
        CHECK_REFUSED(trireme_model_part_at(bad, 0, &part), cause);
        CHECK_REFUSED(trireme_model_child_at(bad, 0, &child, NULL), cause);
        CHECK_REFUSED(trireme_model_simplify(bad, 0), cause);
        CHECK_REFUSED(!trireme_model_flatten(bad), cause);
        CHECK_REFUSED(trireme_model_append_tdpack(bad, NULL, 0, &count, 0), cause);
    }
    CHECK_REFUSED(!trireme_model_texture_create(NULL, 1), "bytes is NULL");
    CHECK_REFUSED(!trireme_model_texture_create("", (size_t)-1), "cannot have");
    CHECK_REFUSED(trireme_model_texture_get(texture, NULL, &size), "bytes is NULL");
    CHECK_REFUSED(trireme_model_texture_get(texture, &bytes, NULL), "size is NULL");
    CHECK_REFUSED(!trireme_model_geometry_create(NULL), "desc is NULL");
    CHECK_REFUSED(trireme_model_geometry_get(part.geometry, NULL), "out is NULL");
    CHECK_REFUSED(trireme_model_material_defaults(NULL), "out is NULL");
    CHECK_REFUSED(!trireme_model_material_create(NULL), "desc is NULL");
    CHECK_REFUSED(trireme_model_material_get(part.material, NULL), "out is NULL");
    CHECK_REFUSED(trireme_model_add_part(model, NULL), "part is NULL");
    CHECK_REFUSED(trireme_model_get(model, NULL), "out is NULL");
    CHECK_REFUSED(trireme_model_part_at(model, 0, NULL), "out is NULL");
    CHECK_REFUSED(trireme_model_child_at(model, 0, NULL, NULL), "child is NULL");
    CHECK_REFUSED(trireme_model_append_tdpack(model, NULL, 0, NULL, 0), "ntri is NULL");
    arrays.indices = NULL;
    CHECK_REFUSED(!trireme_model_geometry_create(&arrays), "indices is NULL");
    arrays.positions = NULL;
    CHECK_REFUSED(!trireme_model_geometry_create(&arrays), "positions is NULL");

    OK(trireme_model_material_defaults(&look));
    look.slots[3].map = (void *)model;
    CHECK_REFUSED(!trireme_model_material_create(&look), "a map is not a texture");
    part.material = (void *)texture;
    CHECK_REFUSED(trireme_model_add_part(model, &part), "material is not a material");
    part.geometry = (void *)texture;
    CHECK_REFUSED(trireme_model_add_part(model, &part), "geometry is not a geometry");
    trireme_model_release(texture);
}

static void values(trireme_model *model) {
    trireme_model *other = tile(NULL), *child;
    trireme_model_material_desc look;
    trireme_model_part part;
    for (int kind = 0; kind < 3; kind++) {
        const double bad = NOT_FINITE[kind];
        CHECK_REFUSED(!trireme_model_create(NULL, 0, bad), "unit");
        for (int at = 0; at < 12; at++) {
            double rows[12] = {0};
            float positions[12] = {0};
            trireme_model_geometry_desc arrays = {4, 0, positions, NULL, NULL, NULL, NULL};
            positions[at] = (float)(rows[at] = bad);
            CHECK_REFUSED(trireme_model_add_child(model, other, rows), "transform is not finite");
            CHECK_REFUSED(!trireme_model_geometry_create(&arrays), "position is not finite");
        }
        float *places[] = {&look.slots[0].value[0], &look.slots[12].value[3], &look.line_thickness, &look.refraction};
        for (int at = 0; at < 4; at++) {
            OK(trireme_model_material_defaults(&look));
            *places[at] = (float)bad;
            CHECK_REFUSED(!trireme_model_material_create(&look), "material value is not finite");
        }
    }
    CHECK_REFUSED(!trireme_model_create(NULL, 0, 0), "unit");
    CHECK_REFUSED(!trireme_model_create(NULL, 0, -1), "unit");
    OK(trireme_model_material_defaults(&look));
    look.slots[5].channel = 4;
    CHECK_REFUSED(!trireme_model_material_create(&look), "channel 4");
    CHECK_REFUSED(trireme_model_simplify(model, 1024), "above 1023");
    CHECK_REFUSED(trireme_model_part_at(model, 1, &part), "out of range");
    CHECK_REFUSED(trireme_model_child_at(model, (size_t)-1, &child, NULL), "out of range");

    CHECK_REFUSED(trireme_model_add_child(model, model, NULL), "cycle");
    OK(trireme_model_add_child(other, model, NULL));
    other = tower(other, 3, 2);
    CHECK_REFUSED(trireme_model_add_child(model, other, NULL), "cycle");
    trireme_model_release(other);
}

static void batches(trireme_model *model, trireme_model_part part) {
    const struct { trireme_model_batch batch; const char *cause; } cases[] = {
        {{5, 1, 0, 0, 3}, "type 5"},
        {{TRIREME_BATCH_TRIANGLES, 2, 0, 0, 3}, "indexed is 2"},
        {{TRIREME_BATCH_TRIANGLES, 0, 1, 0, 3}, "not indexed"},
        {{TRIREME_BATCH_TRIANGLES, 1, 0, 0, 4}, "whole primitives"},
        {{TRIREME_BATCH_LINES, 0, 0, 0, 3}, "whole primitives"},
        {{TRIREME_BATCH_TRIANGLES, 1, 0, 4, 3}, "6 indices"},
        {{TRIREME_BATCH_TRIANGLE_STRIP, 0, 0, 2, 3}, "4 vertices"},
        {{TRIREME_BATCH_POINTS, 0, 0, UINT32_MAX, 2}, "4 vertices"},
        {{TRIREME_BATCH_TRIANGLES, 1, 1, 3, 3}, "zero is 4"},
        {{TRIREME_BATCH_POINTS, 1, UINT32_MAX, 1, 1}, "zero is 4294967296"},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        part.batch = cases[at].batch;
        CHECK_REFUSED(trireme_model_add_part(model, &part), cases[at].cause);
    }
}

static void lists(const trireme_model *model) {
    const double far[12] = {1, 0, 0, 1e39, 0, 1, 0, 0, 0, 0, 1, 0};
    float list[40] = {0};
    int count = -1;
    CHECK_REFUSED(trireme_model_append_tdpack(model, list, 4, &count, 1), "negative");
    count = INT_MAX - 1;
    CHECK_REFUSED(trireme_model_append_tdpack(model, NULL, 0, &count, 1), "overflow");
    count = 0;
    CHECK_REFUSED(trireme_model_append_tdpack(model, list, -1, &count, 1), "do not fit");

    trireme_model *exploding = tower(tile(NULL), 40, 2), *overflowing = tile(NULL), *child = tile(NULL);
    CHECK_REFUSED(!trireme_model_flatten(exploding), "more than 2147483647 corners");
    CHECK_REFUSED(trireme_model_append_tdpack(exploding, NULL, 0, &count, 1), "more than 2147483647 corners");
    OK(trireme_model_add_child(overflowing, child, far));
    CHECK_REFUSED(!trireme_model_flatten(overflowing), "overflows float");
    CHECK_REFUSED(trireme_model_append_tdpack(overflowing, list, 4, &count, 1), "overflows float");
    CHECK(count == 0 && list[9] == 0);
    trireme_model_release(exploding);
    trireme_model_release(overflowing);
    trireme_model_release(child);
}

/* Floats are half a metre apart there, so they would collapse a tile of 30 cm. */
static void map_coordinates(void) {
    const double there[12] = {.3, 0, 0, 431987.21, 0, .3, 0, 5412345.68, 0, 0, .3, 0};
    const double back[12] = {1, 0, 0, -431987, 0, 1, 0, -5412345, 0, 0, 1, 0};
    const double corners[9] = {431987.21, 5412345.68, 0, 431987.51, 5412345.68, 0, 431987.21, 5412345.98, 0};
    const uint32_t three = 3;
    trireme_model *site = trireme_model_create(NULL, 0, 1), *view = trireme_model_create(NULL, 0, 1), *child = tile(NULL);
    LtPrim prim = trireme_prim_create(corners, 3, NULL, &three, NULL, 1);
    float list[20] = {0};
    int count = 0;
    OK(trireme_model_add_child(site, child, there));
    CHECK_REFUSED(trireme_model_append_tdpack(site, list, 2, &count, 1), "subtract their centre");
    CHECK_REFUSED(trireme_prim_append_tdpack(prim, list, 2, &count, 1), "subtract their centre");
    CHECK(count == 0 && list[9] == 0);

    OK(trireme_model_add_child(view, site, back));
    OK(trireme_model_append_tdpack(view, list, 2, &count, 1));
    CHECK(count == 2 && fabs(list[0] - .21) < 1e-6 && fabs(list[3] - .51) < 1e-6);
    CHECK(LiPrimitiveDestroy(prim) == LI_STATUS_OK);
    trireme_model_release(view);
    trireme_model_release(site);
    trireme_model_release(child);
}

int main(void) {
    trireme_model *model = tile("kept");
    trireme_model_part part;
    OK(trireme_model_part_at(model, 0, &part));
    nulls_and_wrong_kinds(model, part);
    values(model);
    batches(model, part);
    lists(model);
    map_coordinates();
    CHECK(info_of(model).part_count == 1 && info_of(model).child_count == 0);
    trireme_model_release(model);
    return 0;
}
