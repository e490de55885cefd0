#include "support/check.h"

#include "flinch/rig.h"
#include "mannequin/mannequin.h"

static flinch_model *models[2]; /* by density */

static vec3 vertex_of(const float *values, uint32_t vertex) {
    return v3(values[3 * vertex], values[3 * vertex + 1], values[3 * vertex + 2]);
}

static int compare_edges(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void check_watertight(const flinch_mesh_def *mesh) {
    size_t count = (size_t)mesh->index_count;
    uint64_t *edges = calloc(count, sizeof *edges);
    check(edges, "no memory");
    for (size_t i = 0; i < count; i++)
        edges[i] = (uint64_t)mesh->indices[i] << 32 | mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        uint64_t reverse = edges[i] << 32 | edges[i] >> 32;
        check(i == 0 || edges[i] != edges[i - 1], "an edge is in more than two triangles");
        check(bsearch(&reverse, edges, count, sizeof *edges, compare_edges), "an edge is open");
    }
    free(edges);
    /* Euler's number: one piece, with no tunnel through it. */
    assert_int_equal(mesh->vertex_count - mesh->index_count / 2 + mesh->index_count / 3, 2);
}

TEST(the_skin_is_one_closed_surface) {
    check_watertight(flinch_mesh_data(models[FLINCH_MANNEQUIN_FINE]->mesh));
    check_watertight(flinch_mesh_data(models[FLINCH_MANNEQUIN_COARSE]->mesh));
}

TEST(it_has_a_humans_size_and_volume) {
    const flinch_mesh_def *mesh = flinch_mesh_data(models[FLINCH_MANNEQUIN_FINE]->mesh);
    float low = INFINITY, high = 0, volume = 0;
    int32_t folded = 0;
    for (int32_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t *corners = &mesh->indices[i];
        vec3 a = vertex_of(mesh->positions, corners[0]);
        vec3 area = v3_cross(v3_sub(vertex_of(mesh->positions, corners[1]), a),
                             v3_sub(vertex_of(mesh->positions, corners[2]), a));
        volume += v3_dot(a, area) / 6;
        folded += v3_dot(area, vertex_of(mesh->normals, corners[0])) < 0;
        low = min_f(low, a.y);
        high = max_f(high, a.y);
    }
    check_above(mesh->vertex_count, 15000);
    check_near(low, 0, 1e-3);
    check_near(high, 1.8, 2e-3);
    check_near(volume, 0.075, 0.01);
    check_below(folded, mesh->index_count / 3.0 / 500);
}

static float weight_of(const flinch_mesh_def *mesh, uint32_t vertex, uint16_t bone) {
    float sum = 0;
    for (int32_t i = 0; i < mesh->influences; i++)
        if (mesh->bone_indices[vertex * mesh->influences + i] == bone)
            sum += mesh->bone_weights[vertex * mesh->influences + i];
    return sum;
}

/* Fingers are left out: neighbours there part company within an edge's length. */
TEST(weights_change_gradually) {
    const flinch_mesh_def *mesh = flinch_mesh_data(models[FLINCH_MANNEQUIN_FINE]->mesh);
    check_below(mesh->influences, 5);
    for (int32_t i = 0; i < mesh->index_count; i++) {
        uint32_t from = mesh->indices[i], to = mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
        vec3 at = vertex_of(mesh->positions, from);
        uint16_t bone = mesh->bone_indices[from * mesh->influences];
        check(fabsf(at.x) > 0.55f || weight_of(mesh, from, bone) - weight_of(mesh, to, bone) < 0.55f,
              "the weights tear at %g %g %g", at.x, at.y, at.z);
    }
}

TEST(it_is_a_humanoid_of_65_joints) {
    const flinch_model *model = models[FLINCH_MANNEQUIN_COARSE];
    assert_int_equal(flinch_skeleton_data(model->skeleton)->joint_count, 65);
    flinch_rig_def def = flinch_default_rig_def(model);
    flinch_rig *rig;
    check_ok(flinch_rig_create(&def, &rig, NULL));
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        assert_int_not_equal(flinch_rig_role_joint(rig, (flinch_role)role), FLINCH_NONE);
    assert_int_equal(flinch_rig_role_joint(rig, FLINCH_ROLE_HAND_R),
                     flinch_skeleton_find(model->skeleton, "hand_r"));
    check_near(flinch_rig_data(rig)->forward.z, 1, 1e-4);
    check_ok(flinch_rig_destroy(rig));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skin_is_one_closed_surface), cmocka_unit_test(it_has_a_humans_size_and_volume),
        cmocka_unit_test(weights_change_gradually), cmocka_unit_test(it_is_a_humanoid_of_65_joints)};
    if (flinch_mannequin_create(FLINCH_MANNEQUIN_FINE, &models[FLINCH_MANNEQUIN_FINE], NULL) != FLINCH_OK ||
        flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &models[FLINCH_MANNEQUIN_COARSE], NULL) != FLINCH_OK)
        return 1;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    flinch_mannequin_destroy(models[0]);
    flinch_mannequin_destroy(models[1]);
    return failed;
}
