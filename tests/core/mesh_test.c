/* Making meshes, and skinning them. */
#include "asset/mesh_order.h"
#include "support/ball.h"

enum {
    VERTICES = 203,
    BONES = 20,
    INFLUENCES = 12
};

/* Random vertices with up to twelve weights that do not sum to 1, on the ball's skeleton. */
typedef struct cloud {
    flinch_bone bones[BONES];
    vec3 positions[VERTICES], normals[VERTICES];
    uint16_t bone_indices[VERTICES][INFLUENCES];
    float weights[VERTICES][INFLUENCES];
    uint32_t indices[3 * VERTICES];
    flinch_mesh_def def;
    ball *owner;
} cloud;

static cloud *cloud_create(uint64_t seed) {
    cloud *self = calloc(1, sizeof *self);
    check(self, "out of memory");
    self->owner = ball_create(NULL, 0, FLINCH_SIMD_AUTO);
    for (int i = 0; i < BONES; i++)
        self->bones[i] = (flinch_bone){
            i % BALL_JOINTS, mat_rigid(quat_about(random_direction(&seed), 1), random_direction(&seed))};
    for (int i = 0; i < VERTICES; i++) {
        self->positions[i] = random_direction(&seed);
        self->normals[i] = v3_scale(random_direction(&seed), 3);
        for (int k = 0; k < INFLUENCES; k++) {
            self->bone_indices[i][k] = (uint16_t)random_below(&seed, BONES);
            self->weights[i][k] = k < i % (INFLUENCES + 1) ? random_between(&seed, 0.01f, 3) : 0;
        }
    }
    for (int i = 0; i < 3 * VERTICES; i++)
        self->indices[i] = (uint32_t)random_below(&seed, VERTICES);
    flinch_mesh_def *def = &self->def;
    *def = flinch_default_mesh_def(self->owner->skeleton);
    def->bones = self->bones;
    def->bone_count = BONES;
    def->vertex_count = VERTICES;
    def->positions = (const float *)self->positions;
    def->normals = (const float *)self->normals;
    def->bone_indices = (const uint16_t *)self->bone_indices;
    def->bone_weights = (const float *)self->weights;
    def->influences = INFLUENCES;
    def->indices = self->indices;
    def->index_count = 3 * VERTICES;
    return self;
}

static void cloud_destroy(cloud *self) {
    ball_destroy(self->owner);
    free(self);
}

static void check_skinned(const cloud *given, uint32_t source, const mat3x4 *skinning, vec3 position,
                          vec3 normal) {
    vec3 position_sum = v3(0, 0, 0), normal_sum = position_sum;
    float total = 0;
    for (int k = 0; k < INFLUENCES; k++) {
        float weight = k == 0 && given->weights[source][0] == 0 ? 1 : given->weights[source][k];
        const mat3x4 *bone = &skinning[given->bone_indices[source][k]];
        position_sum = v3_along(position_sum, mat_point(bone, given->positions[source]), weight);
        normal_sum = v3_along(normal_sum, mat_vector(bone, given->normals[source]), weight);
        total += weight;
    }
    check_below(v3_distance(position, v3_scale(position_sum, 1 / total)), 1e-5);
    check_below(v3_distance(normal, v3_unit_or(normal_sum, normal_sum)), 1e-5);
}

TEST(many_uneven_or_missing_weights_never_collapse_a_vertex) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        cloud *given = cloud_create(seed / 2);
        given->def.simd = seed % 2 ? FLINCH_SIMD_AUTO : FLINCH_SIMD_SCALAR;
        flinch_mesh *mesh;
        check_ok(flinch_mesh_create(&given->def, &mesh, NULL));
        flinch_transform turned = {v3(1, 2, 3), quat_about(v3(0.6f, 0, 0.8f), 0.7f), v3(0.01f, 0.01f, 0.01f)};
        const mat3x4 joints[BALL_JOINTS] = {given->owner->joints[BALL_LOW], mat_from_transform(&turned)};
        mat3x4 skinning[BONES];
        flinch_mesh_matrices(mesh, joints, skinning);
        for (int i = 0; i < BONES; i++) {
            mat3x4 product = mat_mul(&joints[given->bones[i].joint], &given->bones[i].inverse_bind);
            assert_memory_equal(&skinning[i], &product, sizeof product);
        }
        vec3 positions[VERTICES], normals[VERTICES], alone[VERTICES];
        flinch_skin_def def = flinch_default_skin_def(mesh);
        def.skinning = skinning;
        def.positions = (float *)alone;
        check_ok(flinch_skin(&def));
        def.positions = (float *)positions;
        def.normals = (float *)normals;
        check_ok(flinch_skin(&def));
        assert_memory_equal(alone, positions, sizeof alone);
        for (int i = 0; i < VERTICES; i++)
            check_skinned(given, flinch_mesh_source_vertices(mesh)[i], skinning, positions[i], normals[i]);
        flinch_mesh_destroy(mesh);
        cloud_destroy(given);
    }
}

/* Packets in a row that share their bones take another way through the kernels than one alone does. */
static void check_runs(vec3 scale) {
    cloud *given = cloud_create(5);
    for (int i = 0; i < VERTICES; i++)
        for (int k = 0; k < INFLUENCES; k++) {
            given->bone_indices[i][k] = (uint16_t)k;
            given->weights[i][k] = k <= i / 41 ? 0.2f + fabsf(given->positions[(i + k) % VERTICES].x) : 0;
        }
    flinch_mesh *mesh;
    check_ok(flinch_mesh_create(&given->def, &mesh, NULL));
    mat3x4 skinning[BONES];
    mat3x4 joints[BALL_JOINTS] = {
        mat_from_transform(&(flinch_transform){v3(1, 2, 3), quat_about(v3(0, 1, 0), 1), scale}),
        mat_identity()};
    flinch_mesh_matrices(mesh, joints, skinning);
    vec3 whole[2][VERTICES], pieces[2][VERTICES];
    flinch_skin_def def = flinch_default_skin_def(mesh);
    def.skinning = skinning;
    def.positions = (float *)whole[0];
    def.normals = (float *)whole[1];
    check_ok(flinch_skin(&def));
    def.positions = (float *)pieces[0];
    def.normals = (float *)pieces[1];
    for (int i = 0; i < VERTICES; i++) {
        check_ok(flinch_skin_range(&def, i, 1));
        check_skinned(given, flinch_mesh_source_vertices(mesh)[i], skinning, whole[0][i], whole[1][i]);
    }
    assert_memory_equal(whole, pieces, sizeof whole);
    flinch_mesh_destroy(mesh);
    cloud_destroy(given);
}

TEST(runs_of_packets_with_the_same_bones_skin_as_single_ones_do) {
    check_runs(v3(1, 1, 1));
    check_runs(v3(-0.5f, 0.5f, 0.5f));
    check_runs(v3(1, 1.0002f, 1));
    check_runs(v3(2, 1, 0.5f));
}

TEST(a_mesh_s_data_is_clean_and_makes_the_same_mesh) {
    cloud *given = cloud_create(1);
    flinch_mesh *mesh, *again;
    check_ok(flinch_mesh_create(&given->def, &mesh, NULL));
    const flinch_mesh_def *data = flinch_mesh_data(mesh);
    for (int i = 0; i < 3 * VERTICES; i++)
        assert_int_equal(flinch_mesh_source_vertices(mesh)[data->indices[i]], given->indices[i]);
    for (int i = 0; i < VERTICES * INFLUENCES; i++)
        check(i % INFLUENCES == 0 || data->bone_weights[i] <= data->bone_weights[i - 1],
              "weight %d is out of order", i);
    check_ok(flinch_mesh_create(data, &again, NULL));
    assert_memory_equal(flinch_mesh_data(again)->normals, data->normals, sizeof given->normals);
    assert_memory_equal(flinch_mesh_data(again)->bone_weights, data->bone_weights, sizeof given->weights);
    assert_memory_equal(flinch_mesh_data(again)->indices, data->indices, sizeof given->indices);
    flinch_mesh_destroy(again);
    flinch_mesh_destroy(mesh);
    cloud_destroy(given);
}

TEST(missing_normals_are_made_smooth_across_seams) {
    ball *subject = ball_create(NULL, 0, FLINCH_SIMD_AUTO);
    flinch_mesh_def def = *flinch_mesh_data(subject->mesh);
    def.normals = NULL;
    flinch_mesh *mesh;
    check_ok(flinch_mesh_create(&def, &mesh, NULL));
    const vec3 *positions = (const vec3 *)flinch_mesh_data(mesh)->positions,
               *normals = (const vec3 *)flinch_mesh_data(mesh)->normals;
    for (int i = 0; i < BALL_VERTICES; i++)
        check(fabsf(positions[i].y) > 0.9f || v3_distance(normals[i], positions[i]) < 0.01f,
              "normal %d is off", i);
    flinch_mesh_destroy(mesh);
    ball_destroy(subject);
}

static void check_refused(const cloud *given, flinch_status status, const char *cause) {
    flinch_mesh *mesh = NULL;
    flinch_error error;
    check_status(flinch_mesh_create(&given->def, &mesh, &error), status);
    check_mentions(error.message, cause);
    assert_null(mesh);
}

TEST(twin_vertices_are_found_among_so_many_that_hashes_collide) {
    const size_t places = 1 << 18;
    arena memory = {0};
    vec3 *positions = ARENA_NEW(&memory, vec3, 2 * places);
    uint64_t seed = 3;
    for (size_t i = 0; i < places; i++) {
        vec3 aside = random_direction(&seed);
        positions[i] = positions[places + i] = v3((float)i, aside.y, aside.z);
    }
    const uint32_t *order = flinch_sorted_by_position(&memory, (const float *)positions, 2 * places);
    size_t parted = 0;
    for (size_t i = 0; i < places; i++)
        parted += order[2 * i + 1] != order[2 * i] + places;
    assert_int_equal(parted, 0);
    arena_free(memory);
}

TEST(a_bad_mesh_is_refused_with_its_cause) {
    cloud *given = cloud_create(2);
    given->bone_indices[1][INFLUENCES - 1] = 65535; /* with no weight, it does no harm */
    given->indices[7] = VERTICES;
    check_refused(given, FLINCH_OUT_OF_RANGE, "triangle 2");
    given->bone_indices[13][0] = BONES;
    check_refused(given, FLINCH_OUT_OF_RANGE, "vertex 13 follows bone 20");
    given->weights[5][1] = -1;
    check_refused(given, FLINCH_OUT_OF_RANGE, "negative weight");
    given->positions[9].y = NAN;
    check_refused(given, FLINCH_NOT_FINITE, "vertex 9 has a position");
    given->bones[3].joint = BALL_JOINTS;
    check_refused(given, FLINCH_UNKNOWN_JOINT, "bone 3");
    given->def.index_count--;
    check_refused(given, FLINCH_BAD_ARGUMENT, "whole triangles");
    given->def.vertex_count = FLINCH_MAX_VERTICES + 1;
    check_refused(given, FLINCH_OVER_LIMIT, "vertices");
    cloud_destroy(given);
}

TEST(each_failed_allocation_is_reported_and_leaks_nothing) {
    cloud *given = cloud_create(3);
    given->def.normals = NULL;
    for (int64_t fail_at = 1, calls = 1; fail_at <= calls; fail_at++) {
        counting_allocator counts = {.fail_at = fail_at};
        given->def.allocator = counting(&counts);
        flinch_mesh *mesh = NULL;
        flinch_status status = flinch_mesh_create(&given->def, &mesh, NULL);
        check_status(status, counts.calls >= fail_at ? FLINCH_OUT_OF_MEMORY : FLINCH_OK);
        flinch_mesh_destroy(mesh);
        assert_int_equal(counts.live, 0);
        calls = counts.calls + (status != FLINCH_OK);
    }
    cloud_destroy(given);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_uneven_or_missing_weights_never_collapse_a_vertex),
        cmocka_unit_test(runs_of_packets_with_the_same_bones_skin_as_single_ones_do),
        cmocka_unit_test(a_mesh_s_data_is_clean_and_makes_the_same_mesh),
        cmocka_unit_test(missing_normals_are_made_smooth_across_seams),
        cmocka_unit_test(twin_vertices_are_found_among_so_many_that_hashes_collide),
        cmocka_unit_test(a_bad_mesh_is_refused_with_its_cause),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
