/* A living fall: the back curls and the head tucks away from the ground, the knees give, and the arms reach
 * for it. Torques are for 75 kg and 1.8 m, and are about what a person can manage. */
#include "ragdoll/limb.h"
#include "reaction/reaction.h"

#define REACTION_TIME 0.2f
#define KNEE_TIME 0.35f
#define LEG_TIME 0.35f
#define HOLD_AFTER_LANDING 0.25f
#define FADE_AFTER_LANDING 0.75f

float flinch_bracing_tension(const character *self) {
    const fall_state *fall = &self->state.fall;
    if (!fall->knocked || self->state.dead || self->rig->profile.tuning.fall_tension == 0)
        return 0;
    return 1 - ease((fall->landed / pace_of(self) - HOLD_AFTER_LANDING) / FADE_AFTER_LANDING);
}

typedef struct brace {
    const flinch_rig *rig;
    muscle *muscles;
    vec3 way;                /* where the ground is coming from, in the torso's frame, across its spine */
    float backward;          /* 1 for a fall on the back, 0 for one on the face */
    float onset;             /* from the pose that it was hit in to the braced one */
    float arms, hips, knees; /* what is left of their effort, which ends first */
    float tension, torque_scale;
} brace;

static void tense(const brace *fall, int32_t body, quat goal, float frequency, float torque) {
    if (body <= 0)
        return;
    muscle *own = &fall->muscles[body];
    *own = (muscle){quat_nlerp(own->goal, goal, fall->onset), frequency * sqrtf(fall->tension), 1,
                    torque * fall->tension * fall->torque_scale};
}

static void curl_spine(const brace *fall) {
    const int32_t *bodies = fall->rig->role_bodies;
    vec3 away = v3_cross(fall->way, MODEL_UP);
    quat back = quat_exp(v3_scale(away, radians(lerp_f(6, 20, fall->backward))));
    tense(fall, bodies[FLINCH_ROLE_SPINE], back, 3, 260);
    tense(fall, bodies[FLINCH_ROLE_CHEST], back, 3, 220);
    tense(fall, bodies[FLINCH_ROLE_NECK], back, 5, 90);
    tense(fall, bodies[FLINCH_ROLE_HEAD], quat_exp(v3_scale(away, radians(36))), 6, 90);
}

/* Points the upper bone along `way`, in its parent's frame, and bends the limb to `bend` from straight. */
static void pose_limb(const brace *fall, const limb *chain, vec3 way, float bend, float torque,
                      float bend_torque) {
    const rig_body *upper = &fall->rig->bodies[chain->upper], *lower = &fall->rig->bodies[chain->lower];
    vec3 bone = v3_unit_or(v3_sub(lower->origin, upper->origin), MODEL_UP);
    vec3 hinge = flinch_limb_bend_axis(fall->rig, chain), forearm = body_center(&lower->shape);
    float at_rest = atan2f(v3_dot(v3_cross(bone, forearm), hinge), v3_dot(bone, forearm));
    /* By way of hanging down, so that a T-pose and an A-pose end with the same twist. */
    vec3 down = v3(0, -1, 0);
    tense(fall, chain->upper, quat_mul(quat_between(down, v3_unit_or(way, down)), quat_between(bone, down)),
          3.5f, torque);
    tense(fall, chain->lower, quat_about(hinge, bend - at_rest), 4, bend_torque);
    tense(fall, chain->end, quat_identity(), 2, 0.15f * bend_torque);
}

static void brace_limb(const brace *fall, limb_name name) {
    limb chain;
    if (!flinch_limb_find(fall->rig, name, &chain))
        return;
    vec3 forward = fall->rig->info.forward;
    vec3 side = v3_cross(MODEL_UP, forward);
    vec3 outward = v3_scale(
        side, v3_dot(v3_sub(fall->rig->bodies[chain.upper].origin, fall->rig->bodies[0].origin), side) < 0
                  ? -1.0f
                  : 1.0f);
    /* No one falls evenly: the limbs on one side lead. */
    float lead = clamp_f(2 * v3_dot(outward, fall->way) + (name % 2 ? -0.5f : 0.5f), -1, 1);
    if (name == LIMB_LEG_L || name == LIMB_LEG_R) {
        float lift = radians(lerp_f(14, 48, fall->backward) + 12 * lead);
        vec3 way = v3_along(v3_along(v3(0, -cosf(lift), 0), forward, sinf(lift)), outward, 0.12f);
        pose_limb(fall, &chain, way, radians(lerp_f(42, 55, fall->backward) + 14 * lead), 130 * fall->hips,
                  130 * fall->knees);
    } else {
        vec3 way =
            v3_along(v3_along(fall->way, outward, 0.4f), MODEL_UP, -lerp_f(0.3f, 1.1f, fall->backward));
        pose_limb(fall, &chain, way, radians(lerp_f(45, 30, fall->backward) - 8 * lead), 75 * fall->arms,
                  75 * fall->arms);
    }
}

void flinch_bracing_muscles(const character *self, muscle *muscles) {
    const flinch_rig *rig = self->rig;
    const fall_state *state = &self->state.fall;
    root_frame root = root_of(self);
    quat into_torso =
        quat_inverse(rotation_to_model(&root, slot_of(self)->doll.current[rig->torso_body].rotation));
    /* Upright, the blow says which way it will fall; lying over, gravity does. */
    vec3 way = v3_flatten(quat_rotate(into_torso, v3_along(v3(0, -1, 0), state->way, 0.7f)), MODEL_UP);
    way = v3_scale(way, 1 / max_f(v3_length(way), 0.3f));
    /* The knees give even before it lands, or a wall at its back would hold it up. */
    float legs = 1 - 0.95f * ease(state->landed / (LEG_TIME * pace_of(self)));
    /* The hips keep a sitting body from folding over its knees. */
    float sitting = ease((quat_rotate(into_torso, MODEL_UP).y - 0.5f) / 0.3f);
    brace fall = {
        .rig = rig,
        .muscles = muscles,
        .way = way,
        .backward = ease(0.5f - 0.7f * v3_dot(way, rig->info.forward)),
        .onset = ease(state->age / (REACTION_TIME * pace_of(self))),
        .arms = 1 - 0.65f * ease(state->landed / (LEG_TIME * pace_of(self))), /* or they push it back up */
        .hips = max_f(legs, 0.5f * sitting),
        .knees = min_f(legs, 1 - 0.95f * ease((state->age / pace_of(self) - KNEE_TIME) / LEG_TIME)),
        .tension = flinch_bracing_tension(self) * rig->profile.tuning.fall_tension,
        .torque_scale = mass_of(self) * height_of(self) / (75 * 1.8f)};
    /* Any rig holds its pose a little; a humanoid then does better. */
    for (int32_t b = 1; b < rig->info.body_count; b++)
        tense(&fall, b, muscles[b].goal, 1.5f, rig->info.humanoid ? 60 : 60 * legs);
    if (!rig->info.humanoid)
        return;
    curl_spine(&fall);
    for (int32_t name = 0; name < LIMB_COUNT; name++)
        brace_limb(&fall, (limb_name)name);
}
