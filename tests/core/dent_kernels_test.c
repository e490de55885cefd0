/* The wide kernels cull by bounds and have short ways for common cases. None of that may show. Each case is
 * the mannequin in a random pose, with hits that overlap and cross borders. */
#include "support/check.h"

#include "base/memory.h"
#include "flinch/rig.h"
#include "flinch/skin.h"
#include "mannequin/mannequin.h"

#define CASES 24
#define HITS 6

static flinch_model *model;
static flinch_rig *rig;

typedef struct skin {
    vec3 *positions, *normals;
} skin;

typedef struct beaten {
    const flinch_mesh_def *mesh;
    mat3x4 *joints, *skinning;
    flinch_dent_block block;
    skin plain, dented;
    arena memory;
} beaten;

static skin skinned(beaten *self, const flinch_dent_block *dents, bool normals) {
    skin made = {ARENA_NEW(&self->memory, vec3, self->mesh->vertex_count),
                 normals ? ARENA_NEW(&self->memory, vec3, self->mesh->vertex_count) : NULL};
    check(made.positions && (made.normals || !normals), "no memory");
    flinch_skin_def def = flinch_default_skin_def(model->mesh);
    def.skinning = self->skinning;
    def.dents = dents;
    def.positions = (float *)made.positions;
    def.normals = (float *)made.normals;
    check_ok(flinch_skin(&def));
    return made;
}

static void pose_at_random(beaten *self, uint64_t *seed) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(self->mesh->skeleton);
    const mat3x4 *rest = flinch_skeleton_rest_matrices(self->mesh->skeleton);
    self->joints = ARENA_NEW(&self->memory, mat3x4, skeleton->joint_count);
    self->skinning = ARENA_NEW(&self->memory, mat3x4, self->mesh->bone_count);
    check(self->joints && self->skinning, "no memory");
    for (int32_t joint = 0; joint < skeleton->joint_count; joint++) {
        int32_t parent = skeleton->parents[joint];
        mat3x4 from_rest = parent < 0 ? mat_identity() : mat_inverse(&rest[parent]);
        mat3x4 above = parent < 0 ? mat_rigid(random_rotation(seed), v3(0, 0, 0)) : self->joints[parent];
        mat3x4 bend =
            mat_rigid(quat_about(random_direction(seed), random_between(seed, 0, 0.8f)), v3(0, 0, 0));
        bend.m[0][0] *= random_below(seed, 16) ? 1 : 1.2f;
        mat3x4 local = mat_mul(&from_rest, &rest[joint]), bent = mat_mul(&local, &bend);
        self->joints[joint] = mat_mul(&above, &bent);
    }
    flinch_mesh_matrices(model->mesh, self->joints, self->skinning);
}

/* Every other hit lands near the one before it, and some land twice. */
static void hit_at_random(beaten *self, uint64_t *seed) {
    const flinch_region_set *regions = flinch_rig_regions(rig);
    flinch_dents *dents = flinch_dents_init(regions, arena_new(&self->memory, 1, flinch_dents_size(regions)));
    int32_t vertex = 0;
    for (int32_t i = 0; i < HITS; i++) {
        vertex =
            (vertex + random_below(seed, i % 2 ? 200 : self->mesh->vertex_count)) % self->mesh->vertex_count;
        flinch_dent_signal signal = flinch_default_dent_signal();
        signal.point = self->plain.positions[vertex];
        signal.normal = self->plain.normals[vertex];
        signal.joint = self->mesh->bones[self->mesh->bone_indices[vertex * self->mesh->influences]].joint;
        signal.response.attack = 0;
        signal.response.radius_scale = random_between(seed, 0.6f, 2);
        for (int32_t times = random_below(seed, 4) ? 1 : 2; times > 0; times--) {
            flinch_status status = flinch_dents_hit(dents, regions, self->joints, FLINCH_NONE, &signal, NULL);
            check(status == FLINCH_OK || status == FLINCH_SLOTS_FULL || status == FLINCH_OUT_OF_REACH, "%s",
                  flinch_status_name(status));
        }
    }
    check_ok(flinch_dents_block(dents, regions, self->joints, 1, &self->block));
    check_above(self->block.shape_count, 1);
}

static void beat(beaten *self, uint64_t seed) {
    *self = (beaten){.mesh = flinch_mesh_data(model->mesh)};
    bool other_falloff = seed % 3 == 1, additive = seed % 4 == 3;
    pose_at_random(self, &seed);
    self->plain = skinned(self, NULL, true);
    hit_at_random(self, &seed);
    for (int32_t i = 0; i < self->block.shape_count; i++) {
        self->block.shapes[i].ring_falloff *= other_falloff ? 2 : 1;
        self->block.shapes[i].additive = additive;
    }
    self->dented = skinned(self, &self->block, true);
}

/* The plain skin from `first` on, dented as a game's own vertices. */
static skin dented_afterwards(beaten *self, int32_t first, flinch_simd simd) {
    skin made = skinned(self, NULL, true);
    flinch_dent_vertices_def def = flinch_default_dent_vertices_def(&self->block);
    def.vertex_count = self->mesh->vertex_count - first;
    def.influences = self->mesh->influences;
    def.bone_indices = self->mesh->bone_indices + first * def.influences;
    def.bone_weights = self->mesh->bone_weights + first * def.influences;
    def.positions = (float *)(made.positions + first);
    def.normals = (float *)(made.normals + first);
    def.simd = simd;
    check_ok(flinch_dent_vertices(&def));
    return made;
}

TEST(the_wide_kernels_match_the_scalar_one_which_culls_nothing) {
    for (uint64_t seed = 0; seed < CASES; seed++) {
        beaten subject;
        beat(&subject, seed);
        skin wanted = dented_afterwards(&subject, 0, FLINCH_SIMD_SCALAR);
        float deepest = 0;
        for (int32_t i = 0; i < subject.mesh->vertex_count; i++) {
            check_below(v3_distance(subject.dented.positions[i], wanted.positions[i]), 2e-6);
            check_below(v3_distance(subject.dented.normals[i], wanted.normals[i]), radians(0.2f));
            deepest = max_f(deepest, v3_distance(wanted.positions[i], subject.plain.positions[i]));
        }
        check_above(deepest, 0.01);
        arena_free(subject.memory);
    }
}

/* Else a seam would crack where its two vertices lie in different packets. */
TEST(a_position_s_bits_do_not_depend_on_its_neighbours) {
    for (uint64_t seed = 0; seed < CASES; seed++) {
        beaten subject;
        beat(&subject, seed);
        int32_t first = 1 + (int32_t)seed % 7;
        skin whole = dented_afterwards(&subject, 0, FLINCH_SIMD_AUTO);
        skin regrouped = dented_afterwards(&subject, first, FLINCH_SIMD_AUTO);
        for (int32_t i = first; i < subject.mesh->vertex_count; i++) {
            check_near(v3_distance(whole.positions[i], regrouped.positions[i]), 0, 0);
            /* Skinning adds a mask's weights in another order, which tells from three of them on. */
            if (subject.mesh->bone_weights[i * subject.mesh->influences + 2] == 0)
                check_near(v3_distance(subject.dented.positions[i], regrouped.positions[i]), 0, 0);
        }
        assert_memory_equal(skinned(&subject, &subject.block, false).positions, subject.dented.positions,
                            (size_t)subject.mesh->vertex_count * sizeof(vec3));
        arena_free(subject.memory);
    }
}

static void scale_all(beaten *self, float scale) {
    mat3x4 grow = mat_from_columns(v3(scale, 0, 0), v3(0, scale, 0), v3(0, 0, scale), v3(0, 0, 0));
    for (int32_t bone = 0; bone < self->mesh->bone_count; bone++)
        self->skinning[bone] = mat_mul(&grow, &self->skinning[bone]);
    for (int32_t i = 0; i < self->block.shape_count; i++) {
        flinch_dent_shape *shape = &self->block.shapes[i];
        shape->point = v3_scale(shape->point, scale);
        shape->ring_middle *= scale;
        shape->depth *= scale;
        shape->height *= scale;
        shape->inverse_dent_radius /= scale;
        shape->inverse_slab_depth /= scale;
        shape->inverse_ring_half_width /= scale;
    }
}

/* The kernels hold a shape's lengths to high powers, and a float's range is small. */
TEST(a_dent_has_the_same_shape_at_any_size) {
    for (int power = -16; power <= 20; power += 2) {
        beaten subject;
        beat(&subject, 0);
        scale_all(&subject, ldexpf(1, power));
        skin scaled = skinned(&subject, &subject.block, true);
        for (int32_t i = 0; i < subject.mesh->vertex_count; i++) {
            vec3 position = v3_scale(scaled.positions[i], ldexpf(1, -power));
            check_below(v3_distance(position, subject.dented.positions[i]), 2e-6);
            check_below(v3_distance(scaled.normals[i], subject.dented.normals[i]), radians(0.2f));
        }
        arena_free(subject.memory);
    }
}

/* The mannequin after one hit on its head, with its bones numbered from `first`. */
static vec3 *dent_with_bones_from(int32_t first, arena *memory, float *deepest) {
    flinch_mesh_def def = *flinch_mesh_data(model->mesh);
    flinch_bone *bones = ARENA_NEW(memory, flinch_bone, first + def.bone_count);
    uint16_t *indices = ARENA_NEW(memory, uint16_t, def.vertex_count * def.influences);
    mat3x4 *skinning = ARENA_NEW(memory, mat3x4, first + def.bone_count);
    vec3 *skin = ARENA_NEW(memory, vec3, def.vertex_count),
         *ordered = ARENA_NEW(memory, vec3, def.vertex_count);
    check(bones && indices && skinning && skin && ordered, "no memory");
    memcpy(bones + first, def.bones, (size_t)def.bone_count * sizeof *bones);
    for (int32_t i = 0; i < def.vertex_count * def.influences; i++)
        indices[i] = (uint16_t)(first + def.bone_indices[i]);
    def.bones = bones;
    def.bone_count += first;
    def.bone_indices = indices;
    flinch_mesh *mesh;
    check_ok(flinch_mesh_create(&def, &mesh, NULL));
    flinch_region_set_def set_def = *flinch_region_set_data(flinch_rig_regions(rig));
    set_def.mesh = mesh;
    flinch_region_set *set;
    check_ok(flinch_region_set_create(&set_def, &set, NULL));

    const mat3x4 *joints = flinch_skeleton_rest_matrices(def.skeleton);
    const vec3 *plain = (const vec3 *)def.positions;
    flinch_dent_signal signal = flinch_default_dent_signal();
    signal.point = plain[0];
    for (int32_t i = 0; i < def.vertex_count; i++)
        signal.point = plain[i].y > signal.point.y ? plain[i] : signal.point;
    signal.normal = v3(0, 1, 0);
    signal.joint = flinch_rig_find_joint(rig, "head");
    signal.response.attack = 0;
    flinch_dents *dents = flinch_dents_init(set, arena_new(memory, 1, flinch_dents_size(set)));
    flinch_dent_block block;
    check_ok(flinch_dents_hit(dents, set, joints, FLINCH_NONE, &signal, NULL));
    check_ok(flinch_dents_block(dents, set, joints, 1, &block));
    flinch_mesh_matrices(mesh, joints, skinning);
    flinch_skin_def job = flinch_default_skin_def(mesh);
    job.skinning = skinning;
    job.dents = &block;
    job.positions = (float *)skin;
    check_ok(flinch_skin(&job));
    *deepest = 0;
    for (int32_t i = 0; i < def.vertex_count; i++) {
        uint32_t source = flinch_mesh_source_vertices(mesh)[i];
        ordered[source] = skin[i];
        *deepest = max_f(*deepest, v3_distance(skin[i], plain[source]));
    }
    flinch_region_set_destroy(set);
    flinch_mesh_destroy(mesh);
    return ordered;
}

TEST(a_mesh_with_thousands_of_bones_dents_as_one_with_few) {
    arena memory = {0};
    float wanted, deepest;
    const vec3 *few = dent_with_bones_from(0, &memory, &wanted);
    check_above(wanted, 0.01);
    for (int32_t first = 1025; first < FLINCH_MAX_BONES; first = 2 * first + 1) {
        const vec3 *many = dent_with_bones_from(first, &memory, &deepest);
        for (int32_t i = 0; i < flinch_mesh_data(model->mesh)->vertex_count; i++)
            check_below(v3_distance(few[i], many[i]), 1e-5);
    }
    arena_free(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wide_kernels_match_the_scalar_one_which_culls_nothing),
        cmocka_unit_test(a_position_s_bits_do_not_depend_on_its_neighbours),
        cmocka_unit_test(a_dent_has_the_same_shape_at_any_size),
        cmocka_unit_test(a_mesh_with_thousands_of_bones_dents_as_one_with_few),
    };
    if (flinch_mannequin_create(FLINCH_MANNEQUIN_FINE, &model, NULL) != FLINCH_OK)
        return 1;
    flinch_rig_def def = flinch_default_rig_def(model);
    int failed =
        flinch_rig_create(&def, &rig, NULL) != FLINCH_OK || cmocka_run_group_tests(tests, NULL, NULL);
    flinch_rig_destroy(rig);
    flinch_mannequin_destroy(model);
    return failed;
}
