#include "asset/skeleton.h"

#include "base/error.h"
#include "base/maths.h"

flinch_skeleton_def flinch_default_skeleton_def(void) {
    return (flinch_skeleton_def){.up = FLINCH_UP_Y, .units_per_meter = 1, .simd = FLINCH_SIMD_AUTO};
}

static flinch_status check_def(const flinch_skeleton_def *def, flinch_error *error) {
    if (def->joint_count > FLINCH_MAX_JOINTS)
        return FAIL(error, FLINCH_OVER_LIMIT, "the skeleton has %d joints; the limit is %d", def->joint_count,
                    FLINCH_MAX_JOINTS);
    if (def->joint_count < 1 || !def->names || !def->parents || !def->rest)
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "a skeleton needs a joint, with names, parents and a rest pose");
    if (def->up != FLINCH_UP_Y && def->up != FLINCH_UP_Z)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the skeleton's up axis is neither Y nor Z");
    if (!(def->units_per_meter >= 1e-6f && def->units_per_meter <= 1e6f))
        return FAIL(error, FLINCH_OUT_OF_RANGE, "units_per_meter is %g; it must be from 1e-6 to 1e6",
                    (double)def->units_per_meter);
    for (int32_t joint = 0; joint < def->joint_count; joint++) {
        if (!def->names[joint])
            return FAIL(error, FLINCH_BAD_ARGUMENT, "joint %d has no name", joint);
        if (def->parents[joint] < FLINCH_NONE || def->parents[joint] >= joint)
            return FAIL(error, FLINCH_BAD_ASSET,
                        "the parent of joint \"%s\" is %d, which is not an earlier joint", def->names[joint],
                        def->parents[joint]);
    }
    return FLINCH_OK;
}

/* The name's place in the hash table, or the empty one where it belongs. */
static int32_t *name_slot(const flinch_skeleton *skeleton, const char *name) {
    uint32_t hash = 2166136261u;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 16777619u;
    for (;; hash++) {
        int32_t *slot = &skeleton->by_name[hash & skeleton->name_mask];
        if (!*slot || strcmp(skeleton->def.names[*slot - 1], name) == 0)
            return slot;
    }
}

static flinch_status copy_names(flinch_skeleton *skeleton, const flinch_skeleton_def *def,
                                flinch_error *error) {
    size_t bytes = 0;
    for (int32_t joint = 0; joint < def->joint_count; joint++)
        bytes += strlen(def->names[joint]) + 1;
    while (skeleton->name_mask < 2 * (uint32_t)def->joint_count)
        skeleton->name_mask = 2 * skeleton->name_mask + 1;
    char *text = ARENA_NEW(&skeleton->memory, char, bytes);
    const char **names = ARENA_NEW(&skeleton->memory, const char *, def->joint_count);
    skeleton->by_name = ARENA_NEW(&skeleton->memory, int32_t, skeleton->name_mask + 1);
    if (!text || !names || !skeleton->by_name)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a skeleton");
    skeleton->def.names = names;
    for (int32_t joint = 0; joint < def->joint_count; joint++) {
        size_t size = strlen(def->names[joint]) + 1;
        names[joint] = memcpy(text, def->names[joint], size);
        text += size;
        int32_t *slot = name_slot(skeleton, names[joint]);
        if (*slot)
            return FAIL(error, FLINCH_BAD_ASSET, "two joints are named \"%s\"", names[joint]);
        *slot = joint + 1;
    }
    return FLINCH_OK;
}

static flinch_status copy_rest(flinch_skeleton *skeleton, const flinch_skeleton_def *def,
                               flinch_error *error) {
    flinch_transform *rest = ARENA_NEW(&skeleton->memory, flinch_transform, def->joint_count);
    void *pose = arena_new(&skeleton->memory, 1, pose_bytes(def->joint_count));
    skeleton->def.rest = rest;
    skeleton->def.parents = ARENA_COPY(&skeleton->memory, int32_t, def->parents, def->joint_count);
    skeleton->rest_matrices = ARENA_NEW(&skeleton->memory, mat3x4, def->joint_count);
    if (!rest || !pose || !skeleton->def.parents || !skeleton->rest_matrices)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a skeleton");
    skeleton->rest_pose = flinch_pose_format(pose, def->joint_count, flinch_cpu_kernels(def->simd));
    for (int32_t joint = 0; joint < def->joint_count; joint++) {
        flinch_status status = flinch_pose_set_joint(skeleton->rest_pose, joint, &def->rest[joint]);
        if (status != FLINCH_OK)
            return FAIL(error, status, "the rest pose of joint \"%s\" %s", def->names[joint],
                        status == FLINCH_NOT_FINITE ? "is not finite" : "has a zero rotation");
        rest[joint] = flinch_pose_joint(skeleton->rest_pose, joint);
    }
    return FLINCH_OK;
}

static flinch_status order_steps(flinch_skeleton *skeleton, flinch_error *error) {
    model_step *steps = skeleton->steps = ARENA_NEW(&skeleton->memory, model_step, skeleton->def.joint_count);
    if (!steps)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a skeleton");
    int32_t depths[RUN_JOINTS] = {0};
    for (int32_t joint = 0; joint < skeleton->def.joint_count; joint++) {
        int32_t first = joint - joint % RUN_JOINTS, parent = skeleton->def.parents[joint], at = joint;
        depths[joint - first] = parent < first ? 0 : depths[parent - first] + 1;
        for (; at > first && depths[steps[at - 1].joint - first] > depths[joint - first]; at--)
            steps[at] = steps[at - 1];
        steps[at] = (model_step){(int16_t)joint, (int16_t)parent, local_place(joint)};
    }
    return FLINCH_OK;
}

static mat3x4 base_matrix(const flinch_skeleton_def *def) {
    float s = 1 / def->units_per_meter;
    return def->up == FLINCH_UP_Z ? mat_from_columns(v3(s, 0, 0), v3(0, 0, -s), v3(0, s, 0), v3(0, 0, 0))
                                  : mat_from_columns(v3(s, 0, 0), v3(0, s, 0), v3(0, 0, s), v3(0, 0, 0));
}

static flinch_status measure(flinch_skeleton *skeleton, flinch_error *error) {
    assert_ok(flinch_pose_to_model(skeleton->rest_pose, skeleton, skeleton->rest_matrices));
    vec3 low = mat_origin(&skeleton->rest_matrices[0]), high = low;
    for (int32_t joint = 0; joint < skeleton->def.joint_count; joint++) {
        const mat3x4 *matrix = &skeleton->rest_matrices[joint];
        for (int column = 0; column < 4; column++)
            if (!isfinite(v3_length(mat_column(matrix, column))))
                return FAIL(error, FLINCH_NOT_FINITE, "joint \"%s\" is too large or too far away at rest",
                            skeleton->def.names[joint]);
        low = v3_min(low, mat_origin(matrix));
        high = v3_max(high, mat_origin(matrix));
    }
    float size = max_f(high.x - low.x, max_f(high.y - low.y, high.z - low.z));
    skeleton->size = size > 1e-6f ? size : 1;
    return FLINCH_OK;
}

static flinch_status build(flinch_skeleton *skeleton, const flinch_skeleton_def *def, flinch_error *error) {
    TRY(copy_names(skeleton, def, error));
    TRY(copy_rest(skeleton, def, error));
    TRY(order_steps(skeleton, error));
    return measure(skeleton, error);
}

flinch_status flinch_skeleton_create(const flinch_skeleton_def *def, flinch_skeleton **skeleton,
                                     flinch_error *error) {
    const flinch_skeleton_def defaults = flinch_default_skeleton_def();
    def = def ? def : &defaults;
    if (!skeleton)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_skeleton_create needs a place for the skeleton");
    TRY(check_def(def, error));
    arena memory = {.allocator = def->allocator};
    flinch_skeleton *made = ARENA_NEW(&memory, flinch_skeleton, 1);
    if (!made)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a skeleton");
    *made = (flinch_skeleton){.def = *def, .base = base_matrix(def), .memory = memory};
    flinch_status status = build(made, def, error);
    if (status == FLINCH_OK)
        *skeleton = made;
    else
        flinch_skeleton_destroy(made);
    return status;
}

void flinch_skeleton_destroy(flinch_skeleton *skeleton) {
    if (skeleton)
        arena_free(skeleton->memory);
}

const flinch_skeleton_def *flinch_skeleton_data(const flinch_skeleton *skeleton) {
    return skeleton ? &skeleton->def : NULL;
}

const mat3x4 *flinch_skeleton_rest_matrices(const flinch_skeleton *skeleton) {
    return skeleton ? skeleton->rest_matrices : NULL;
}

mat3x4 flinch_skeleton_base(const flinch_skeleton *skeleton) {
    return skeleton ? skeleton->base : mat_identity();
}

int32_t flinch_skeleton_find(const flinch_skeleton *skeleton, const char *name) {
    return skeleton && name ? *name_slot(skeleton, name) - 1 : FLINCH_NONE;
}
