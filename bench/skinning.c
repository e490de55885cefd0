#include "skinning.h"

#include "base/error.h"
#include "base/maths.h"
#include "stage.h"

#define SMALL_VERTICES 4096
#define VERTICES_A_SAMPLE 200000
#define FRAMES_TO_PEAK 3

static int32_t vertices_of(const flinch_skin_def *def) {
    return flinch_mesh_data(def->mesh)->vertex_count;
}

/* At the middle of the body's capsule. The one character stands at the origin, in its model's own axes. */
static flinch_status hit_from_front(const stage *set, int32_t body, flinch_hit_result *result) {
    const flinch_rig_info *info = set->who->info;
    const flinch_physics_body *shape = flinch_rig_body(set->who->rig, body);
    int32_t joint = flinch_rig_body_joint(set->who->rig, body);
    mat3x4 from_rest = mat_inverse(&flinch_skeleton_rest_matrices(info->skeleton)[joint]);
    vec3 middle = v3_add(mat_origin(&flinch_skeleton_rest_matrices(info->skeleton)[joint]),
                         v3_lerp(shape->from, shape->to, 0.5f));
    middle = mat_point(&flinch_character_draw_data(set->world, set->ids[0]).joints[joint],
                       mat_point(&from_rest, middle));
    flinch_hit_def blow = flinch_default_hit_def();
    blow.point = dv3_add(dv3(0, 0, 0), v3_along(middle, info->forward, shape->radius));
    blow.direction = v3_scale(info->forward, -1);
    blow.impulse = info->mass;
    blow.animation = false;
    return stage_check(set, flinch_hit(set->world, set->ids[0], &blow, result));
}

/* A contact where the hit landed, in that one region. */
static flinch_status signal_like(const stage *set, const flinch_hit_result *hit, flinch_dents *dents) {
    flinch_dent_signal signal = flinch_default_dent_signal();
    signal.point = dv3_sub(hit->point, dv3(0, 0, 0));
    signal.normal = hit->normal;
    signal.joint = hit->joint;
    return flinch_dents_signal(dents, flinch_rig_regions(set->who->rig),
                               flinch_character_draw_data(set->world, set->ids[0]).joints, hit->region,
                               &signal, set->error);
}

/* A humanoid is hit where games mostly hit: on the chest, the head, an arm and a thigh. */
static flinch_status pose_with_dents(stage *set, skinning *made) {
    static const flinch_role roles[] = {FLINCH_ROLE_CHEST, FLINCH_ROLE_HEAD, FLINCH_ROLE_UPPER_ARM_L,
                                        FLINCH_ROLE_UPPER_LEG_R};
    const flinch_rig *rig = set->who->rig;
    const flinch_region_set *regions = flinch_rig_regions(rig);
    flinch_dents *signals = arena_new(&made->memory, 1, flinch_dents_size(regions));
    if (!signals)
        return FLINCH_OUT_OF_MEMORY;
    flinch_dents_init(regions, signals);
    for (int32_t i = 0; i < COUNT_OF(roles); i++) {
        int32_t body = flinch_rig_joint_body(rig, flinch_rig_role_joint(rig, roles[i]));
        flinch_hit_result hit;
        TRY(hit_from_front(set, body < 0 ? 3 * i % set->who->info->body_count : body, &hit));
        TRY(signal_like(set, &hit, signals));
    }
    for (int32_t i = 0; i < FRAMES_TO_PEAK; i++) {
        TRY(stage_update(set));
        TRY(flinch_dents_advance(signals, (float)BENCH_STEP, (float)BENCH_STEP));
    }
    flinch_draw_data draw = flinch_character_draw_data(set->world, set->ids[0]);
    made->plain.skinning = ARENA_COPY(&made->memory, flinch_mat3x4, draw.skinning, draw.bone_count);
    TRY(flinch_character_dent_block(set->world, set->ids[0], &made->dents));
    TRY(flinch_dents_block(signals, regions, draw.joints, 1, &made->signals));
    if (made->dents.shape_count < COUNT_OF(roles))
        return FAIL(set->error, FLINCH_WRONG_STATE, "four hits left only %d dents", made->dents.shape_count);
    return made->memory.failed ? FLINCH_OUT_OF_MEMORY : FLINCH_OK;
}

/* Vertices from all over the mesh, each weighted on its heaviest bone and the next three. */
static flinch_status make_small_mesh(const subject *who, skinning *made, flinch_error *error) {
    const flinch_mesh_def *whole = flinch_mesh_data(who->info->mesh);
    vec3 *positions = ARENA_NEW(&made->memory, vec3, 2 * SMALL_VERTICES),
         *normals = positions + SMALL_VERTICES;
    uint16_t *bones = ARENA_NEW(&made->memory, uint16_t, 4 * SMALL_VERTICES);
    float *weights = ARENA_NEW(&made->memory, float, 4 * SMALL_VERTICES);
    if (made->memory.failed)
        return FLINCH_OUT_OF_MEMORY;
    for (int32_t i = 0; i < SMALL_VERTICES; i++) {
        size_t source = (size_t)i * (size_t)whole->vertex_count / SMALL_VERTICES;
        memcpy(&positions[i], whole->positions + 3 * source, sizeof(vec3));
        memcpy(&normals[i], whole->normals + 3 * source, sizeof(vec3));
        for (int32_t k = 0; k < 4; k++) {
            bones[4 * i + k] =
                (uint16_t)((whole->bone_indices[source * (size_t)whole->influences] + k) % whole->bone_count);
            weights[4 * i + k] = 0.1f + (float)scatter(4 * i + k);
        }
    }
    flinch_mesh_def def = flinch_default_mesh_def(whole->skeleton);
    def.bones = whole->bones;
    def.bone_count = whole->bone_count;
    def.vertex_count = SMALL_VERTICES;
    def.positions = &positions->x;
    def.normals = &normals->x;
    def.bone_indices = bones;
    def.bone_weights = weights;
    return flinch_mesh_create(&def, &made->small_mesh, error);
}

flinch_status skinning_create(const subject *who, skinning *made, flinch_error *error) {
    *made = (skinning){.plain = flinch_default_skin_def(who->info->mesh)};
    size_t floats = 3 * (size_t)max_i(vertices_of(&made->plain), SMALL_VERTICES);
    made->plain.positions = ARENA_NEW(&made->memory, float, floats);
    made->plain.normals = ARENA_NEW(&made->memory, float, floats);
    made->copied_positions = ARENA_NEW(&made->memory, float, floats);
    made->copied_normals = ARENA_NEW(&made->memory, float, floats);
    stage set;
    flinch_status status = stage_create(who, 1, 0, &set, error);
    status = status == FLINCH_OK ? pose_with_dents(&set, made) : status;
    stage_free(&set);
    TRY(status);
    TRY(make_small_mesh(who, made, error));
    made->dented = made->signalled = made->small = made->plain;
    made->dented.dents = &made->dents;
    made->signalled.dents = &made->signals;
    made->small.mesh = made->small_mesh;
    return FLINCH_OK;
}

void skinning_free(skinning *made) {
    flinch_mesh_destroy(made->small_mesh);
    arena_free(made->memory);
}

static flinch_status skin(void *context) {
    const flinch_skin_def *def = context;
    TRY(flinch_skin(def));
    bench_consume(def->positions[0] + def->normals[0]);
    return FLINCH_OK;
}

static flinch_status copy(void *context) {
    skinning *made = context;
    size_t floats = 3 * (size_t)vertices_of(&made->plain);
    memcpy(made->copied_positions, made->plain.positions, floats * sizeof(float));
    memcpy(made->copied_normals, made->plain.normals, floats * sizeof(float));
    bench_consume(made->copied_positions[0] + made->copied_normals[0]);
    return FLINCH_OK;
}

workload skin_workload(flinch_skin_def *def) {
    int32_t vertices = vertices_of(def);
    return (workload){
        def, NULL, skin, .warm_ups = 2, .runs = 1 + VERTICES_A_SAMPLE / vertices, .units = vertices};
}

workload copy_workload(skinning *made) {
    workload work = skin_workload(&made->plain);
    work.context = made;
    work.run = copy;
    return work;
}
