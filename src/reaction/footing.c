/* Fitting a stagger or a get-up to the real ground. Sizes are fractions of the character's height. */
#include "ragdoll/limb.h"
#include "reaction/reaction.h"

#define GROUND_REACH 0.3f
#define GROUND_SPEED 14.0f /* smooths a stair's edge */
#define WEIGHT_TIME 0.3f
#define DEEPEST_CROUCH 0.2f

static bool is_foot(const flinch_rig *rig, int32_t body) {
    return body == rig->role_bodies[FLINCH_ROLE_FOOT_L] || body == rig->role_bodies[FLINCH_ROLE_FOOT_R];
}

static void feel_ground(character *self, float share) {
    const flinch_rig *rig = self->rig;
    root_frame root = root_of(self);
    float reach = GROUND_REACH * rig->info.height;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        float height = 0;
        if (self->state.state == FLINCH_STATE_GETTING_UP || (self->state.wants_bodies && is_foot(rig, b))) {
            const rig_body *body = &rig->bodies[b];
            vec3 at =
                body_point(flinch_body_frame(body, &self->joints[body->joint]), body_center(&body->shape));
            /* From just above the body, so that a table over it is not taken for the ground. */
            at.y = min_f(at.y + reach / 2, reach);
            ground_probe ground =
                flinch_ground_under(self, point_to_physics(&root, at), 0, (at.y + reach) * root.scale.y);
            height = ground.found ? at.y - ground.depth / root.scale.y : 0;
        }
        self->bodies[b].ground = lerp_f(self->bodies[b].ground, height, share);
    }
}

void flinch_footing_begin(character *self, flinch_instance instance, float warp) {
    footing_state *footing = &self->state.footing;
    if (!footing->active)
        feel_ground(self, 1);
    footing->instance = instance;
    footing->warp = warp;
    footing->active = true;
    if (self->state.state == FLINCH_STATE_GETTING_UP)
        footing->weight = 1;
    else
        flinch_planting_begin(self);
}

void flinch_footing_advance(character *self, float dt) {
    footing_state *footing = &self->state.footing;
    if (!footing->active)
        return;
    flinch_instance_info info;
    if (footing->instance &&
        (flinch_player_query(self->rig->montages, self->player, footing->instance, &info) != FLINCH_OK ||
         info.phase == FLINCH_INSTANCE_INTERRUPTED)) {
        footing->instance = 0;
        footing->warp = 0;
    }
    bool wanted = footing->instance || self->state.state == FLINCH_STATE_GETTING_UP;
    footing->weight = clamp_f(footing->weight + (wanted ? dt : -dt) / WEIGHT_TIME, 0, 1);
    if (!wanted && footing->weight == 0 && flinch_planting_settled(self))
        *footing = (footing_state){0};
    else
        feel_ground(self, 1 - expf(-GROUND_SPEED * dt));
}

/* The slope, along X and Z, of the plane through the root that is nearest to the ground under the bodies.
 * Where they give no evidence, as across a body that lies straight, it is level. */
static vec3 ground_slope(const character *self, const body_pose *pose) {
    float prior = 0.02f * self->rig->info.height * self->rig->info.height;
    float xx = prior, xz = 0, zz = prior, xh = 0, zh = 0;
    for (int32_t b = 0; b < self->rig->info.body_count; b++) {
        vec3 at = mat_origin(&self->joints[self->rig->bodies[b].joint]);
        xx += at.x * at.x;
        xz += at.x * at.z;
        zz += at.z * at.z;
        xh += at.x * self->bodies[b].ground;
        zh += at.z * self->bodies[b].ground;
    }
    float upright = quat_rotate(pose->body[self->rig->torso_body].rotation, MODEL_UP).y;
    float lying = self->rig->info.humanoid ? 1 - ease(upright) : 1;
    return v3_scale(v3(zz * xh - xz * zh, 0, xx * zh - xz * xh), lying / (xx * zz - xz * xz));
}

void flinch_footing_fit(const character *self, body_pose *pose) {
    const flinch_rig *rig = self->rig;
    float weight = ease(self->state.footing.weight);
    vec3 slope = v3_scale(ground_slope(self, pose),
                          self->state.state == FLINCH_STATE_GETTING_UP || !rig->info.humanoid ? weight : 0);
    quat tilt = quat_between(MODEL_UP, v3_unit_or(v3_sub(MODEL_UP, slope), MODEL_UP));
    flinch_body_turn(rig, pose, 0, tilt);
    flinch_body_shift(rig, pose, 0,
                      v3_sub(quat_rotate(tilt, pose->body[0].position), pose->body[0].position));

    vec3 shifts[LIMB_COUNT] = {{0}};
    for (int32_t name = 0; name < LIMB_COUNT; name++) {
        limb chain;
        if (!flinch_limb_find(rig, (limb_name)name, &chain) || chain.end < 0)
            continue;
        vec3 end = pose->body[chain.end].position;
        float plane = v3_dot(slope, end);
        float near_ground = 1 - ease((end.y - plane) / rig->info.height / 0.15f - 0.6f);
        shifts[name].y = (weight * self->bodies[chain.end].ground - plane) * near_ground;
        if (name >= LIMB_ARM_L)
            flinch_limb_reach(rig, pose, &chain, shifts[name]);
    }
    flinch_legs_reach(rig, pose, shifts, DEEPEST_CROUCH * rig->info.height);
}
