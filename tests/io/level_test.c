/* Levels from glTF files. */
#include "sample.h"

#include <stdlib.h>

static flinch_status load(sample *file, flinch_shape_def **level, flinch_error *error) {
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = sample_glb(file);
    flinch_status status = flinch_level_load(&def, level, error);
    free((void *)def.file.bytes);
    return status;
}

static vec3 normal_of(const flinch_shape_def *level, int32_t triangle) {
    const uint32_t *corners = level->indices + 3 * triangle;
    vec3 a = level->points[corners[0]], b = level->points[corners[1]], c = level->points[corners[2]];
    return v3_unit_or(v3_cross(v3_sub(b, a), v3_sub(c, a)), a);
}

TEST(each_use_of_a_mesh_is_where_its_node_puts_it) {
    /* Two triangles of a floor, saved with corners of their own. */
    const vec3 corners[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}};
    sample file = sample_limb();
    sample_set(&file, "meshes/1", "{'primitives': [{'attributes': {'POSITION': %d}}]}",
               sample_accessor(&file, FLOAT, "VEC3", 6, corners));
    int first = (int)json_array_size(json_object_get(file.root, "nodes"));
    char path[32];
    const char *const nodes[] = {"'mesh': 1, 'scale': [2, 1, 2]",
                                 "'mesh': 1, 'scale': [-1, 1, 1], 'translation': [0, 3, 0]"};
    for (int i = 0; i < 2; i++) {
        (void)snprintf(path, sizeof path, "nodes/%d", first + i);
        sample_set(&file, path, "{%s}", nodes[i]);
    }
    (void)snprintf(path, sizeof path, "nodes/%d", first + 2);
    sample_set(&file, path, "{'translation': [10, 0, 0], 'children': [%d, %d]}", first, first + 1);
    json_array_append_new(json_object_get(json_array_get(json_object_get(file.root, "scenes"), 0), "nodes"),
                          json_integer(first + 2));
    flinch_shape_def *level;
    check_ok(load(&file, &level, NULL));
    assert_int_equal(level->index_count, 12); /* and none of the skinned limb's */
    check_at(level->points[level->indices[3]], 12, 0, 2);
    check_at(level->points[level->indices[9]], 9, 3, 1);
    for (int32_t i = 0; i < 4; i++)
        check_at(normal_of(level, i), 0, 1, 0);
    assert_int_equal(level->indices[2], level->indices[4]);
    flinch_level_destroy(level);
}

TEST(a_character_is_no_level) {
    sample file = sample_limb();
    flinch_shape_def *level;
    flinch_error error;
    check_status(load(&file, &level, &error), FLINCH_BAD_FILE);
    check_mentions(error.message, "skinned");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_use_of_a_mesh_is_where_its_node_puts_it),
        cmocka_unit_test(a_character_is_no_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
