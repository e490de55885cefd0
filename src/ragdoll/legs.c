#include "ragdoll/legs.h"

#include "rigging/folding.h"

#define HALVINGS 9
#define FASTEST_FOLD 4.0f    /* for a move of the leg's length */
#define STRAIGHTEST (-0.85f) /* a fold; the last of it would snap the knees and gain next to no length */

/* The fold at which the leg spans `wanted`. */
static float find_fold(const folding *shape, float straightest, float tightest, float wanted) {
    quat turns[MAX_LEG_BONES];
    float near = 0, near_span = v3_length(folding_span(shape, 0, turns));
    bool folds = wanted < near_span;
    float far = folds ? tightest : straightest, far_span = v3_length(folding_span(shape, far, turns));
    if (folds ? far_span >= wanted : far_span <= wanted)
        return far;
    for (int32_t i = 0; i < HALVINGS; i++) {
        float middle = (near + far) / 2, span = v3_length(folding_span(shape, middle, turns));
        bool short_of_it = (span > wanted) == folds;
        *(short_of_it ? &near : &far) = middle;
        *(short_of_it ? &near_span : &far_span) = span;
    }
    return near_span == far_span ? near : lerp_f(near, far, (wanted - near_span) / (far_span - near_span));
}

static void shape_of(const body_pose *pose, const rig_leg *leg, folding *shape) {
    assert(leg->bone_count > 0);
    *shape = (folding){.count = leg->bone_count};
    vec3 hinges[MAX_LEG_BONES];
    for (int32_t i = 0; i < leg->bone_count; i++) {
        body_frame bone = pose->body[leg->bones[i]];
        shape->bones[i] =
            v3_sub(i + 1 < leg->bone_count ? pose->body[leg->bones[i + 1]].position : leg_tip(pose, leg),
                   bone.position);
        hinges[i] = quat_rotate(bone.rotation, leg->hinges[i]);
    }
    folding_prepare(shape, hinges);
}

float flinch_leg_shortest(const flinch_rig *rig, const rig_leg *leg) {
    body_pose rest;
    for (int32_t b = 0; b < rig->info.body_count; b++)
        rest.body[b] = (body_frame){quat_identity(), rig->bodies[b].origin};
    folding shape;
    quat turns[MAX_LEG_BONES];
    shape_of(&rest, leg, &shape);
    return v3_length(folding_span(&shape, leg->tightest, turns));
}

/* It folds or unfolds by `most` at most. */
static void reach(const flinch_rig *rig, body_pose *pose, const rig_leg *leg, vec3 target, float most) {
    folding shape;
    shape_of(pose, leg, &shape);
    vec3 wanted = v3_sub(target, pose->body[leg->bones[0]].position);
    quat turns[MAX_LEG_BONES], foot = leg->foot >= 0 ? pose->body[leg->foot].rotation : quat_identity();
    float fold = find_fold(&shape, max_f(STRAIGHTEST, -most), min_f(leg->tightest, most), v3_length(wanted));
    vec3 way = v3_unit_or(folding_span(&shape, fold, turns), MODEL_UP);
    quat swing = quat_between(way, v3_unit_or(wanted, way)), done = quat_identity();
    for (int32_t i = 0; i < leg->bone_count; i++) {
        quat turn = quat_mul(swing, turns[i]);
        flinch_body_turn(rig, pose, leg->bones[i], quat_mul(turn, quat_inverse(done)));
        done = turn;
    }
    if (leg->foot >= 0)
        flinch_body_turn(rig, pose, leg->foot, quat_mul(foot, quat_inverse(pose->body[leg->foot].rotation)));
}

void flinch_leg_reach(const flinch_rig *rig, body_pose *pose, const rig_leg *leg, vec3 target) {
    reach(rig, pose, leg, target, INFINITY);
}

void flinch_leg_adjust(const flinch_rig *rig, body_pose *pose, const rig_leg *leg, vec3 target) {
    reach(rig, pose, leg, target, FASTEST_FOLD * v3_distance(leg_tip(pose, leg), target) / leg->length);
}

void flinch_leg_crouch(const flinch_rig *rig, body_pose *pose, const rig_leg *leg, vec3 target) {
    flinch_leg_reach(rig, pose, leg, target);
    if (leg->bone_count < 3)
        return;
    int32_t last = leg->bones[leg->bone_count - 1];
    vec3 reached = leg_tip(pose, leg), bone = v3_sub(pose->body[last].position, reached);
    float length = v3_length(bone), least = min_f(rig->bodies[last].shape.radius, 0.3f * length);
    if (bone.y >= least)
        return;
    vec3 level = v3_unit_or(v3_flatten(bone, MODEL_UP), rig->info.forward);
    vec3 raised = v3_along(v3_scale(level, sqrtf(length * length - least * least)), MODEL_UP, least);
    quat turn = quat_between(v3_unit_or(bone, level), v3_unit_or(raised, level));
    flinch_body_turn(rig, pose, last, turn);
    if (leg->foot >= 0)
        flinch_body_turn(rig, pose, leg->foot, quat_inverse(turn));
    rig_leg upper = *leg;
    upper.bone_count--;
    upper.foot = last;
    upper.tightest = 1;
    flinch_leg_reach(rig, pose, &upper, v3_add(reached, raised));
}

void flinch_legs_gather(const flinch_rig *rig, const body_pose *wanted, bool crouch, float share,
                        body_pose *pose) {
    const body_pose loose = *pose;
    body_pose placed = loose;
    body_set legs = 0;
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++) {
        int32_t hip = leg->bones[0];
        legs |= rig->bodies[hip].below;
        for (int32_t b = hip; b < rig->info.body_count; b++)
            if (has_body(rig->bodies[hip].below, b))
                placed.body[b] = wanted->body[b];
        flinch_body_shift(rig, &placed, hip, v3_sub(loose.body[hip].position, wanted->body[hip].position));
        (crouch ? flinch_leg_crouch : flinch_leg_adjust)(rig, &placed, leg, leg_tip(wanted, leg));
    }
    for (int32_t b = 1; b < rig->info.body_count; b++)
        if (has_body(legs, b)) {
            body_frame local = flinch_body_local(rig, &loose, b);
            local.rotation = quat_nlerp(local.rotation, flinch_body_local(rig, &placed, b).rotation, share);
            flinch_body_set_local(rig, pose, b, local);
        }
}

vec3 flinch_centre_of_mass(const flinch_rig *rig, const body_pose *pose) {
    vec3 moment = v3(0, 0, 0);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        moment = v3_along(moment, body_point(pose->body[b], body_center(&rig->bodies[b].shape)),
                          rig->bodies[b].shape.mass / rig->info.mass);
    return moment;
}
