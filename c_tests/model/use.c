#include "shapes.h"

static void textures_and_materials_read_back(void) {
    static const float DEFAULTS[TRIREME_SLOT_COUNT][4] = {
        [TRIREME_SLOT_BASE_COLOR] = {1, 1, 1, 1}, [TRIREME_SLOT_EMISSIVE] = {0, 0, 0, 1},
        [TRIREME_SLOT_METALNESS] = {-1},          [TRIREME_SLOT_NORMAL] = {1},
        [TRIREME_SLOT_OCCLUSION] = {1},           [TRIREME_SLOT_REFLECTIVITY] = {.04f, .04f, .04f, 1},
        [TRIREME_SLOT_ROUGHNESS] = {1},           [TRIREME_SLOT_SPECULARITY] = {1}};
    trireme_model_material_desc desc, read;
    OK(trireme_model_material_defaults(&desc));
    CHECK(desc.line_thickness == 1 && desc.refraction == 1.5f);
    for (int at = 0; at < TRIREME_SLOT_COUNT; at++) {
        const trireme_model_slot *slot = &desc.slots[at];
        CHECK(!memcmp(slot->value, DEFAULTS[at], sizeof slot->value) && !slot->map && !slot->channel && !slot->flags);
    }

    desc.slots[TRIREME_SLOT_OPACITY] = (trireme_model_slot){{.5f}, trireme_model_texture_create("leaf", 4), 3, 99};
    trireme_model_material *material = trireme_model_material_create(&desc);
    trireme_model_release(desc.slots[TRIREME_SLOT_OPACITY].map);
    OK(trireme_model_material_get(material, &read));
    CHECK(!memcmp(&read, &desc, sizeof desc));

    const void *bytes;
    size_t size;
    OK(trireme_model_texture_get(read.slots[TRIREME_SLOT_OPACITY].map, &bytes, &size));
    CHECK(size == 4 && !memcmp(bytes, "leaf", 4));
    trireme_model_release(material);

    trireme_model_texture *blank = trireme_model_texture_create(NULL, 0);
    OK(trireme_model_texture_get(blank, &bytes, &size));
    CHECK(size == 0);
    trireme_model_release(blank);
}

static void geometries_are_copies(void) {
    float positions[] = {1, 2, 3}, texcoords[] = {4, 5}, colors[] = {6, 7, 8, 9};
    trireme_model_geometry_desc read, desc = {1, 0, positions, NULL, texcoords, colors, NULL};
    trireme_model_geometry *geometry = trireme_model_geometry_create(&desc);
    positions[2] = 0;
    OK(trireme_model_geometry_get(geometry, &read));
    CHECK(read.vertex_count == 1 && read.index_count == 0 && !read.normals && !read.indices);
    CHECK(read.positions[2] == 3 && read.texcoords[1] == 5 && read.colors[3] == 9);
    trireme_model_release(geometry);
}

static void hierarchies_read_back(void) {
    const double rows[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    trireme_model *root = trireme_model_create("a name of more than sixteen bytes \xff", 0x80000002u, 0.3048);
    trireme_model *child = tile(""), *found;
    double read_rows[12];
    OK(trireme_model_add_child(root, child, rows));
    OK(trireme_model_add_child(root, child, NULL));
    trireme_model_release(child);
    OK(trireme_model_child_at(root, 0, &found, read_rows));
    CHECK(found == child && !memcmp(rows, read_rows, sizeof rows) && !info_of(child).name);
    OK(trireme_model_child_at(root, 1, &found, read_rows));
    for (int at = 0; at < 12; at++) CHECK(read_rows[at] == (at % 5 == 0));

    trireme_model_part part, read;
    OK(trireme_model_part_at(child, 0, &part));
    for (uint32_t type = TRIREME_BATCH_POINTS; type <= TRIREME_BATCH_TRIANGLE_STRIP; type++) {
        part.batch = (trireme_model_batch){type, 1, 1, 0, type == TRIREME_BATCH_LINES ? 2 : 3};
        part.flags = 0xf0000005u;
        part.layer = type % 2 ? 501 : -9999;
        OK(trireme_model_add_part(root, &part));
        OK(trireme_model_part_at(root, type, &read));
        CHECK(read.geometry == part.geometry && read.material == part.material && read.flags == part.flags);
        CHECK(!memcmp(&read.batch, &part.batch, sizeof part.batch) && read.layer == (type % 2 ? 500 : -500));
    }
    trireme_model_info info = info_of(root);
    CHECK(!strcmp(info.name, "a name of more than sixteen bytes \xff") && info.flags == 0x80000002u);
    CHECK(info.unit == 0.3048 && info.part_count == 5 && info.child_count == 2);

    /* What is retained outlives its owner, the default material included. */
    trireme_model_retain(part.geometry);
    trireme_model_retain(part.material);
    trireme_model_retain(NULL);
    trireme_model_release(root);
    trireme_model_material_desc look, defaults;
    trireme_model_geometry_desc arrays;
    OK(trireme_model_material_get(part.material, &look));
    OK(trireme_model_material_defaults(&defaults));
    OK(trireme_model_geometry_get(part.geometry, &arrays));
    CHECK(!memcmp(&look, &defaults, sizeof look) && arrays.indices[5] == 3);
    trireme_model_release(part.geometry);
    trireme_model_release(part.material);
    trireme_model_release(NULL);
}

static void flags_have_the_original_values(void) {
    const uint32_t bits[] = {TRIREME_SIMPLIFY_REMOVE_REDUNDANT,      TRIREME_SIMPLIFY_REMOVE_EMPTY_PARTS,
                             TRIREME_SIMPLIFY_REMOVE_EMPTY_CHILDREN, TRIREME_SIMPLIFY_REPLACE_EQUIVALENT,
                             TRIREME_SIMPLIFY_SORT_PARTS,            TRIREME_SIMPLIFY_SORT_CHILDREN,
                             TRIREME_SIMPLIFY_MERGE_PARTS,           TRIREME_SIMPLIFY_PROCESS_THIS,
                             TRIREME_SIMPLIFY_PROCESS_CHILDREN,      TRIREME_SIMPLIFY_PROCESS_RECURSIVELY};
    for (int at = 0; at < 10; at++) CHECK(bits[at] == 1u << at);
    CHECK(TRIREME_SIMPLIFY_NONE == 0 && TRIREME_SIMPLIFY_ALL == 1023);
    CHECK(TRIREME_MODEL_GROUP == 1 && TRIREME_MODEL_NO_SPATIAL_QUERY == 2);
    CHECK(TRIREME_PART_FRONT_FACES == 1 && TRIREME_PART_BACK_FACES == 2);
    CHECK(TRIREME_PART_TRANSPARENT == 4 && TRIREME_PART_OPAQUE == 8);
}

static void triangles_are_appended_to_a_list(void) {
    const double mirror[12] = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 5};
    const float expected[2][10] = {{0, 0, 5, 0, 2, 5, -2, 0, 5, 7}, {0, 2, 5, -2, 2, 5, -2, 0, 5, 7}};
    trireme_model *root = trireme_model_create(NULL, 0, 0.5), *child = tile(NULL);
    OK(trireme_model_add_child(root, child, mirror));
    trireme_model_release(child);

    float list[4][10] = {{0}};
    int count = 1;
    OK(trireme_model_append_tdpack(root, list[0], 3, &count, 7));
    CHECK(count == 3);
    for (int at = 0; at < 10; at++) {
        CHECK(list[1][at] == expected[0][at] && list[2][at] == expected[1][at]);
        CHECK(list[0][at] == 0 && list[3][at] == 0);
    }
    CHECK_REFUSED(trireme_model_append_tdpack(root, list[0], 4, &count, 7), "do not fit");
    CHECK(count == 3 && list[3][9] == 0);
    OK(trireme_model_append_tdpack(root, NULL, 0, &count, 7));
    CHECK(count == 5);
    trireme_model_release(root);
}

int main(void) {
    textures_and_materials_read_back();
    geometries_are_copies();
    hierarchies_read_back();
    flags_have_the_original_values();
    triangles_are_appended_to_a_list();
    return 0;
}
