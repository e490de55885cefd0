/* Keeping a rising body out of the ground, which a plain fade from the lying pose would put limbs through. */
#include "ragdoll/limb.h"
#include "reaction/reaction.h"

#define CLEARANCE 0.85f /* of a capsule's radius */
#define ONSET 0.08f

typedef struct lifting {
    const character *self;
    const body_pose *clip;
    body_pose *pose;
    float share;
} lifting;

/* How far a point of a body is below where it may be. Capsules only roughly follow the skin, so a point may
 * be as low as the clip itself has it. */
static float depth_of(const lifting *lift, int32_t body, vec3 local) {
    const character *self = lift->self;
    const rig_body *rest = &self->rig->bodies[body];
    float clearance = min_f(CLEARANCE * min_f(rest->shape.radius, rest->origin.y + local.y),
                            body_point(lift->clip->body[body], local).y);
    float lowest = self->bodies[body].ground * ease(self->state.footing.weight) + clearance;
    return lift->share * max_f(0, lowest - body_point(lift->pose->body[body], local).y);
}

static float capsule_depth(const lifting *lift, int32_t body) {
    const flinch_physics_body *shape = &lift->self->rig->bodies[body].shape;
    return max_f(depth_of(lift, body, shape->from), depth_of(lift, body, shape->to));
}

/* Swings a body up about its joint until its far end is out of the ground. */
static void swing_up(const lifting *lift, int32_t body) {
    const flinch_physics_body *shape = &lift->self->rig->bodies[body].shape;
    vec3 local = v3_length(shape->from) > v3_length(shape->to) ? shape->from : shape->to;
    float depth = depth_of(lift, body, local), length = v3_length(local);
    if (depth <= 0 || length < 1e-6f)
        return;
    vec3 bone = v3_scale(quat_rotate(lift->pose->body[body].rotation, local), 1 / length);
    float turn = asinf(clamp_f(bone.y + depth / length, -1, 0.5f)) - asinf(clamp_f(bone.y, -1, 0.5f));
    /* The axis shrinks as the bone nears straight down, where the way to swing is anyone's guess. */
    vec3 axis = v3_cross(bone, MODEL_UP);
    flinch_body_turn(lift->self->rig, lift->pose, body,
                     quat_exp(v3_scale(axis, turn / max_f(v3_length(axis), 0.6f))));
}

void flinch_lifting_apply(const character *self, const body_pose *clip, body_pose *pose) {
    const flinch_rig *rig = self->rig;
    if (self->state.state != FLINCH_STATE_GETTING_UP)
        return;
    lifting lift = {self, clip, pose, ease(self->state.rise.age / ONSET)};
    float sunk = 0;
    for (int32_t b = rig->torso_body; b >= 0; b = rig->bodies[b].shape.parent)
        sunk = max_f(sunk, capsule_depth(&lift, b));
    flinch_body_shift(rig, pose, 0, v3(0, sunk, 0));
    /* Hands and feet are raised whole: a swing would flip as they passed straight down. */
    body_set raised = 0;
    for (int32_t name = 0; name < LIMB_COUNT; name++) {
        limb chain;
        if (flinch_limb_find(rig, (limb_name)name, &chain) && chain.end >= 0) {
            flinch_limb_reach(rig, pose, &chain, v3(0, capsule_depth(&lift, chain.end), 0));
            raised |= body_bit(chain.end);
        }
    }
    for (int32_t b = 1; b < rig->info.body_count; b++)
        if (!has_body(rig->bodies[b].below, rig->torso_body) && !has_body(raised, b))
            swing_up(&lift, b);
    /* Whatever has nowhere to swing to, such as an elbow under the chest or a horse's leg, bears the body. */
    float borne = 0;
    for (int32_t b = 1; b < rig->info.body_count; b++)
        if (!has_body(raised, b))
            borne = max_f(borne, capsule_depth(&lift, b));
    flinch_body_shift(rig, pose, 0, v3(0, borne, 0));
}
