#include "behaviour/push_up.h"

#include "behaviour/tuning.h"
#include "ragdoll/legs.h"

static float hips_of(const flinch_rig *rig) {
    return rig->gait.size * REFERENCE_HIP_HEIGHT;
}

float flinch_push_up_time(const flinch_rig *rig) {
    return lerp_f(QUICKEST_PUSH_UP, SLOWEST_PUSH_UP,
                  min_f(rig->creature.clearance / (0.5f * hips_of(rig)), 1));
}

float flinch_push_up_lunge(const flinch_rig *rig) {
    float lunge = 0;
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++) {
        vec3 span = v3_sub(leg->rest_tip, rig->bodies[leg->bones[0]].origin);
        float shortest = flinch_leg_shortest(rig, leg), hip = max_f(-span.y - rig->creature.clearance, 0) / 2;
        float across = LUNGE_ROOM * sqrtf(max_f(shortest * shortest - hip * hip, 0));
        lunge = max_f(lunge, across - v3_length(v3_flatten(span, MODEL_UP)));
    }
    return lunge * ease(lunge / (SHORTEST_LUNGE * extent_of(rig)) - 1);
}

/* From its hindmost hip to its foremost. */
static float wheelbase(const flinch_rig *rig) {
    float front = -INFINITY, back = INFINITY;
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++) {
        float ahead = v3_dot(rig->bodies[leg->bones[0]].origin, rig->info.forward);
        front = max_f(front, ahead);
        back = min_f(back, ahead);
    }
    return front - back;
}

/* How far a biped's trunk is raised from level, from its hips to its neck. */
static float trunk_rise(const flinch_rig *rig, const body_pose *pose, vec3 hips) {
    for (int32_t b = 1; b < rig->info.body_count; b++)
        if (limb_kind_of(rig, b) == FLINCH_LIMB_NECK)
            return 1.3f * max_f(v3_unit_or(v3_sub(pose->body[b].position, hips), rig->info.forward).y, 0);
    return 0;
}

/* The head goes up first, and swings down to haul the hindquarters after it. Neck and tail make up for a
 * `bow`. */
static void nod(const flinch_rig *rig, float progress, float bow, body_pose *pose) {
    float angle = PUSH_UP_NOD * (ease((progress - 0.3f) / 0.3f) * ease((1 - progress) / 0.4f) -
                                 0.6f * ease(progress / 0.2f) * ease((0.5f - progress) / 0.3f));
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        flinch_limb_kind kind = limb_kind_of(rig, b);
        float turn = kind == FLINCH_LIMB_NECK ? angle - 0.5f * bow : -0.8f * bow;
        if ((kind == FLINCH_LIMB_NECK || kind == FLINCH_LIMB_TAIL) &&
            rig->bodies[rig->bodies[b].shape.parent].chain < 0)
            flinch_body_turn(rig, pose, b,
                             quat_from_turn(v3_scale(v3_cross(MODEL_UP, rig->info.forward), turn)));
    }
}

/* Of its trunk's capsules, over the height that the lowest has at rest. */
static float belly_rise(const flinch_rig *rig, const body_pose *pose) {
    float lowest = INFINITY, at_rest = INFINITY;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const flinch_physics_body *shape = &rig->bodies[b].shape;
        if (b && rig->bodies[b].chain >= 0)
            continue;
        lowest = min_f(
            lowest, min_f(body_point(pose->body[b], shape->from).y, body_point(pose->body[b], shape->to).y) -
                        shape->radius);
        at_rest = min_f(at_rest, rig->bodies[b].origin.y + min_f(shape->from.y, shape->to.y) - shape->radius);
    }
    return lowest - at_rest;
}

/* How far the hips can come down before a leg is folded as tightly as it goes. */
static float deepest_fold(const flinch_rig *rig, const body_pose *pose, const vec3 *feet) {
    float deepest = INFINITY;
    for (int32_t i = 0; i < rig->creature.leg_count; i++) {
        const rig_leg *leg = &rig->creature.legs[i];
        vec3 span = v3_sub(pose->body[leg->bones[0]].position, feet[i]);
        float shortest = TIGHTEST_CROUCH * leg->length, across = span.x * span.x + span.z * span.z;
        deepest = min_f(deepest, span.y - sqrtf(max_f(shortest * shortest - across, 0)) +
                                     max_f(sqrtf(across) - shortest, 0));
    }
    return deepest;
}

static void pitch_about(const flinch_rig *rig, body_pose *pose, vec3 pivot, float pitch) {
    quat turn = quat_from_turn(v3_scale(v3_cross(MODEL_UP, rig->info.forward), pitch));
    vec3 arm = v3_sub(pose->body[0].position, pivot);
    flinch_body_turn(rig, pose, 0, turn);
    flinch_body_shift(rig, pose, 0, v3_sub(quat_rotate(turn, arm), arm));
}

/* A foot goes back as fast as the body goes on, and is then carried forward. */
static vec3 paddle(const push_up *now, const rig_leg *leg) {
    float stride = CRAWL_STRIDE * leg->length, turns = now->crawled / (2 * stride) + 0.5f * (float)leg->team;
    float phase = 2 * (turns - floorf(turns)), swing = max_f(phase - 1, 0);
    float ahead = phase < 1 ? 0.5f - phase : ease(swing) - 0.5f;
    return v3_scale(v3_along(v3_scale(now->way, ahead), MODEL_UP, swing * (1 - swing)), stride * now->stroke);
}

/* Returns how much too low the body is for the leg that folds least. */
static float fold_legs(const flinch_rig *rig, const vec3 *feet, const quat *flat, body_pose *pose) {
    float excess = 0;
    for (int32_t i = 0; i < rig->creature.leg_count; i++) {
        const rig_leg *leg = &rig->creature.legs[i];
        flinch_leg_crouch(rig, pose, leg, feet[i]);
        if (leg->foot >= 0)
            flinch_body_turn(rig, pose, leg->foot,
                             quat_mul(flat[i], quat_inverse(pose->body[leg->foot].rotation)));
        excess = max_f(excess, feet[i].y - leg_tip(pose, leg).y);
    }
    return excess;
}

void flinch_push_up_crouch(const flinch_rig *rig, const push_up *now, body_pose *pose) {
    const rig_creature *creature = &rig->creature;
    if (!creature->leg_count || now->progress >= 1)
        return;
    vec3 feet[MAX_CREATURE_LEGS], hips = v3(0, 0, 0);
    quat flat[MAX_CREATURE_LEGS];
    for (int32_t i = 0; i < creature->leg_count; i++) {
        const rig_leg *leg = &creature->legs[i];
        feet[i] = v3_add(leg_tip(pose, leg), paddle(now, leg));
        flat[i] = leg->foot >= 0 ? pose->body[leg->foot].rotation : quat_identity();
        hips = v3_along(hips, pose->body[leg->bones[0]].position, 1 / (float)creature->leg_count);
    }
    /* The forequarters lead. A biped lies on its chest, and comes upright as its legs straighten. */
    float front = 1 - ease(now->progress / 0.7f), hind = 1 - ease((now->progress - 0.25f) / 0.75f);
    float base = wheelbase(rig);
    bool is_long = base > 0.3f * hips_of(rig);
    float bow = is_long ? 0 : trunk_rise(rig, pose, hips) * (1 - ease(now->progress / 0.9f));
    pitch_about(rig, pose, hips, bow);
    float depth = max_f(min_f(creature->clearance + belly_rise(rig, pose), deepest_fold(rig, pose, feet)), 0);
    pitch_about(rig, pose, hips, is_long ? clamp_f((front - hind) * depth / base, -0.3f, 0.3f) : 0);
    flinch_body_shift(rig, pose, 0, v3(0, -depth * (front + hind) / 2, 0));
    nod(rig, now->progress, bow, pose);
    body_pose folded = *pose;
    float excess = fold_legs(rig, feet, flat, &folded);
    flinch_body_shift(rig, pose, 0, v3(0, excess, 0));
    fold_legs(rig, feet, flat, pose);
}

/* The way that a limb lies from its first joint. With no `pose`, at rest. */
static vec3 limb_middle(const flinch_rig *rig, const body_pose *pose, int32_t first) {
    vec3 sum = v3(0, 0, 0), from = pose ? pose->body[first].position : rig->bodies[first].origin;
    for (int32_t b = first; b < rig->info.body_count; b++) {
        body_frame frame = pose ? pose->body[b] : (body_frame){quat_identity(), rig->bodies[b].origin};
        if (has_body(rig->bodies[first].below, b))
            sum = v3_add(sum, v3_sub(body_point(frame, body_center(&rig->bodies[b].shape)), from));
    }
    return v3_unit_or(sum, MODEL_UP);
}

void flinch_push_up_tuck(const flinch_rig *rig, float share, body_pose *pose) {
    vec3 left = v3_cross(MODEL_UP, rig->info.forward);
    for (int32_t b = 1; b < rig->info.body_count && share > 0; b++) {
        flinch_limb_kind kind = limb_kind_of(rig, b);
        int32_t parent = rig->bodies[b].shape.parent;
        bool starts = kind != FLINCH_LIMB_NONE && rig->bodies[parent].chain != rig->bodies[b].chain;
        if (!starts || kind == FLINCH_LIMB_NECK || kind == FLINCH_LIMB_TAIL)
            continue;
        vec3 at_rest = limb_middle(rig, NULL, b);
        float sprawl = ease((fabsf(v3_dot(at_rest, left)) - 0.25f) / 0.2f);
        bool leads = kind == FLINCH_LIMB_LEG && v3_dot(at_rest, rig->info.forward) > 0.2f;
        vec3 along = v3_along(v3_scale(rig->info.forward, leads ? 1.0f : -1.0f), at_rest, 0.15f);
        along = quat_rotate(pose->body[parent].rotation, v3_unit_or(along, at_rest));
        flinch_body_turn(
            rig, pose, b,
            quat_nlerp(quat_identity(), quat_between(limb_middle(rig, pose, b), along), share * sprawl));
    }
}
