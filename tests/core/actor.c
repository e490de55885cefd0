#include "actor.h"

#include "flinch/pose.h"

#include <stdio.h>

typedef struct draft {
    actor *made;
    uint64_t build, convention;
    int32_t count, parents[ACTOR_JOINTS];
    mat3x4 frames[ACTOR_JOINTS];
    flinch_transform rest[ACTOR_JOINTS];
    quat facing;
    float size;
    vec3 unit; /* the scale of every joint's frame */
} draft;

static int32_t add(draft *d, int32_t parent, int32_t role, vec3 at) {
    flinch_transform frame = {quat_rotate(d->facing, v3_scale(at, d->size)), random_rotation(&d->convention),
                              d->unit};
    mat3x4 above = parent == FLINCH_NONE ? mat_identity() : mat_inverse(&d->frames[parent]);
    d->frames[d->count] = mat_from_transform(&frame);
    mat3x4 local = mat_mul(&above, &d->frames[d->count]);
    d->rest[d->count] = mat_to_transform(&local);
    d->parents[d->count] = parent;
    if (role != FLINCH_NONE)
        d->made->roles[role] = d->count;
    return d->count++;
}

static void add_arms(draft *d, int32_t chest, float height) {
    float width = random_between(&d->build, 0.15f, 0.24f), length = random_between(&d->build, 0.46f, 0.62f);
    float elbow = random_between(&d->build, 0.47f, 0.57f), droop = random_between(&d->build, 0, 1.2f);
    bool clavicles = random_below(&d->build, 3), hands = random_below(&d->build, 6);
    for (int32_t side = 0; side < 2; side++) {
        float out = side ? -1.0f : 1.0f;
        int32_t role = FLINCH_ROLE_UPPER_ARM_L + 3 * side;
        vec3 shoulder = v3(out * width, height, 0), along = v3(out * cosf(droop), -sinf(droop), 0);
        int32_t joint = clavicles ? add(d, chest, FLINCH_NONE, v3(out * 0.03f, height, 0)) : chest;
        joint = add(d, add(d, joint, role, shoulder), role + 1, v3_along(shoulder, along, elbow * length));
        add(d, joint, hands ? role + 2 : FLINCH_NONE, v3_along(shoulder, along, length));
    }
}

static void add_legs(draft *d, int32_t above, float hips, float ankle) {
    float width = random_between(&d->build, 0.07f, 0.14f), apart = random_between(&d->build, 0, 0.1f);
    float knee = random_between(&d->build, 0.46f, 0.54f);
    bool feet = random_below(&d->build, 6), detached = feet && !random_below(&d->convention, 3);
    for (int32_t side = 0; side < 2; side++) {
        float out = side ? -1.0f : 1.0f;
        int32_t role = FLINCH_ROLE_UPPER_LEG_L + 3 * side;
        vec3 hip = v3(out * width, hips, 0), foot = v3(out * (width + apart), ankle, 0);
        int32_t joint = add(d, add(d, above, role, hip), role + 1, v3_lerp(hip, foot, knee));
        joint = add(d, detached ? 0 : joint, feet ? role + 2 : FLINCH_NONE, foot);
        d->made->toes[side] = feet ? add(d, joint, FLINCH_NONE, v3(foot.x, 0, 0.13f)) : FLINCH_NONE;
        d->made->leg = v3_distance(hip, foot) * d->size;
    }
}

static void add_body(draft *d) {
    float ankle = random_between(&d->build, 0.05f, 0.12f),
          hips = ankle + random_between(&d->build, 0.62f, 0.95f);
    float trunk = random_between(&d->build, 0.42f, 0.58f);
    int32_t links = random_below(&d->build, 5), root = add(d, FLINCH_NONE, FLINCH_NONE, v3(0, 0, 0));
    int32_t pelvis = add(d, root, FLINCH_ROLE_PELVIS, v3(0, hips + 0.04f, 0)), chest = pelvis;
    for (int32_t i = 1; i <= links; i++) {
        int32_t role = i == 1 ? FLINCH_ROLE_SPINE : i == links ? FLINCH_ROLE_CHEST : FLINCH_NONE;
        chest = add(d, chest, role, v3(0, hips + trunk * (float)i / (float)(links + 1), 0));
    }
    int32_t neck =
        random_below(&d->build, 4) ? add(d, chest, FLINCH_ROLE_NECK, v3(0, hips + trunk + 0.06f, 0)) : chest;
    add(d, neck, FLINCH_ROLE_HEAD, v3(0, hips + trunk + 0.16f, 0));
    add_arms(d, chest, hips + trunk);
    add_legs(d, links && !random_below(&d->convention, 3) ? pelvis + 1 : pelvis, hips, ankle);
    d->made->height = (hips + trunk + 0.34f) * d->size;
}

motion_def actor_motion_def(const actor *made) {
    return (motion_def){.skeleton = made->skeleton, .role_joints = made->roles, .forward = made->forward};
}

void actor_create(actor *made, uint64_t build, uint64_t convention) {
    draft d = {.made = made, .build = build, .convention = convention};
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        made->roles[role] = FLINCH_NONE;
    d.size = powf(10, random_between(&d.build, -1.5f, 1.5f));
    d.facing = quat_about(v3(0, 1, 0), random_between(&d.convention, -PI_F, PI_F));
    float unit = powf(10, random_between(&d.convention, -2, 2));
    d.unit = v3(random_below(&d.convention, 3) ? unit : -unit, unit, unit);
    made->forward = quat_rotate(d.facing, v3(0, 0, 1));
    add_body(&d);

    char texts[ACTOR_JOINTS][16];
    const char *names[ACTOR_JOINTS];
    for (int32_t i = 0; i < d.count; i++) {
        (void)snprintf(texts[i], sizeof *texts, "joint %d", (int)i);
        names[i] = texts[i];
    }
    flinch_skeleton_def skeleton = flinch_default_skeleton_def();
    skeleton.joint_count = d.count;
    skeleton.names = names;
    skeleton.parents = d.parents;
    skeleton.rest = d.rest;
    check_ok(flinch_skeleton_create(&skeleton, &made->skeleton, NULL));
    motion_def def = actor_motion_def(made);
    check_ok(flinch_motion_create_clips(&def, made->clips, NULL));
}

void actor_destroy(actor *made) {
    for (int32_t i = 0; i < MOTION_COUNT; i++)
        flinch_clip_destroy(made->clips[i]);
    flinch_skeleton_destroy(made->skeleton);
}

void actor_pose(actor *posed, int32_t clip, float time) {
    flinch_pose *pose = flinch_pose_init(posed->skeleton, malloc(flinch_pose_size(posed->skeleton)));
    check_ok(flinch_pose_sample(pose, posed->clips[clip], time));
    check_ok(flinch_pose_to_model(pose, posed->skeleton, posed->joints));
    free(pose);
}

static quat facing_of(const actor *posed) {
    return quat_about(v3(0, 1, 0), atan2f(posed->forward.x, posed->forward.z));
}

vec3 actor_joint(const actor *posed, int32_t joint) {
    return quat_rotate(quat_inverse(facing_of(posed)), mat_origin(&posed->joints[joint]));
}

vec3 actor_direction(const actor *posed, int32_t joint, vec3 at_rest) {
    mat3x4 unbind = mat_inverse(&flinch_skeleton_rest_matrices(posed->skeleton)[joint]);
    vec3 local = mat_vector(&unbind, quat_rotate(facing_of(posed), at_rest));
    return quat_rotate(quat_inverse(facing_of(posed)), mat_vector(&posed->joints[joint], local));
}
