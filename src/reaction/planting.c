/* Planted feet do not slide. Whatever the animation and the root do to a foot that is on the ground is taken
 * up by an offset, which is given back while the foot is in the air. Sizes are fractions of the character's
 * height. */
#include "ragdoll/limb.h"
#include "reaction/reaction.h"

#define PLANTED_BELOW 0.008f
#define AIRBORNE_ABOVE 0.022f
#define SOLE_GIVE 0.003f
#define LONGEST_OFFSET 0.17f /* past it the foot takes a step */
#define SHORTEST_STEP 0.005f
#define RAISED_HIPS 0.16f
#define TELEPORT 0.4f
#define RELEASE_SPEED 12.0f
#define STEP_TIME 0.3f
#define STEP_LIFT 0.025f
#define DEEPEST_CROUCH 0.08f

static int32_t foot_body(const flinch_rig *rig, int32_t side) {
    limb leg;
    return flinch_limb_find(rig, (limb_name)side, &leg) ? leg.end : FLINCH_NONE;
}

/* The joint that bends the toes: the foot's child that is farthest ahead, or the foot's own. */
static int32_t toe_joint(const flinch_rig *rig, const rig_body *foot) {
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    const mat3x4 *rest = flinch_skeleton_rest_matrices(rig->info.skeleton);
    int32_t toe = foot->joint;
    for (int32_t j = foot->joint + 1; j < rig->joint_count; j++)
        if (parents[j] == foot->joint &&
            v3_dot(v3_sub(mat_origin(&rest[j]), mat_origin(&rest[toe])), rig->info.forward) > 0)
            toe = j;
    return toe;
}

/* The sole's heel and toe in the foot's frame, with the toes bent as `joints` has them. */
static void find_sole(const flinch_rig *rig, const rig_body *foot, const mat3x4 *joints, vec3 sole[2]) {
    vec3 forward = rig->info.forward;
    bool reversed = v3_dot(v3_sub(foot->shape.to, foot->shape.from), forward) < 0;
    sole[0] = v3_along(reversed ? foot->shape.to : foot->shape.from, forward, -foot->shape.radius / 2);
    sole[1] = v3_along(reversed ? foot->shape.from : foot->shape.to, forward, foot->shape.radius);
    sole[0].y = sole[1].y = -foot->origin.y;
    int32_t toe = toe_joint(rig, foot);
    mat3x4 from_rest = mat_inverse(&flinch_skeleton_rest_matrices(rig->info.skeleton)[toe]);
    vec3 tip = mat_point(&joints[toe], mat_point(&from_rest, v3_add(foot->origin, sole[1])));
    body_frame frame = flinch_body_frame(foot, &joints[foot->joint]);
    sole[1] = quat_rotate(quat_inverse(frame.rotation), v3_sub(tip, frame.position));
}

void flinch_planting_begin(character *self) {
    footing_state *footing = &self->state.footing;
    root_frame root = root_of(self);
    for (int32_t side = 0; side < 2 && !footing->tracking; side++) {
        int32_t body = foot_body(self->rig, side);
        if (body < 0)
            continue;
        const rig_body *foot = &self->rig->bodies[body];
        vec3 sole[2];
        find_sole(self->rig, foot, self->joints, sole);
        for (int32_t end = 0; end < 2; end++)
            footing->feet[side].ends[end] = point_to_physics(
                &root, body_point(flinch_body_frame(foot, &self->joints[foot->joint]), sole[end]));
    }
    footing->tracking = true;
}

bool flinch_planting_settled(const character *self) {
    const foot_state *feet = self->state.footing.feet;
    return feet[0].step == 0 && feet[1].step == 0 &&
           v3_length(feet[0].offset) + v3_length(feet[1].offset) < 1e-4f * height_of(self);
}

/* Follows the animation's foot: how firmly it is on the ground, from 0 to 1, and how it slid. A foot
 * that rolls or pivots has a point that stays put, so the slide is that of the point on the ground that moved
 * least. */
static float track(character *self, const body_pose *pose, int32_t body, const vec3 sole[2], foot_state *foot,
                   float dt, vec3 *slide) {
    root_frame root = root_of(self);
    float ground = self->bodies[body].ground * ease(self->state.footing.weight);
    vec3 carried = v3_scale(
        self->state.state == FLINCH_STATE_GETTING_UP ? self->state.rise.ground_velocity : v3(0, 0, 0), dt);
    vec3 moves[2];
    float heights[2];
    for (int32_t end = 0; end < 2; end++) {
        vec3 at = body_point(pose->body[body], sole[end]);
        dvec3 now = point_to_physics(&root, at);
        heights[end] = max_f(0, (at.y - ground) / self->rig->info.height);
        moves[end] = v3_sub(dv3_sub(now, foot->ends[end]), carried);
        foot->ends[end] = now;
    }
    int32_t low = heights[1] < heights[0];
    float touching = SOLE_GIVE / max_f(heights[1 - low] - heights[low], SOLE_GIVE);
    *slide =
        v3_flatten(nearest_on_segment(v3(0, 0, 0), moves[low], v3_lerp(moves[low], moves[1 - low], touching)),
                   self->world->up);
    return 1 - ease((heights[low] - PLANTED_BELOW) / (AIRBORNE_ABOVE - PLANTED_BELOW));
}

/* Returns how high the foot is lifted, from 0 to 1. It travels only in the middle of the step. */
static float take_step(foot_state *foot, float progress) {
    float left_before = 1 - ease((foot->step - 0.15f) / 0.7f);
    foot->step += progress;
    foot->offset = v3_scale(foot->offset,
                            left_before > 1e-6f ? (1 - ease((foot->step - 0.15f) / 0.7f)) / left_before : 1);
    if (foot->step >= 1)
        foot->step = 0;
    return ease(foot->step / 0.35f) * ease((1 - foot->step) / 0.35f);
}

void flinch_planting_apply(character *self, body_pose *pose, const mat3x4 *joints, float dt) {
    character_state *state = &self->state;
    footing_state *footing = &state->footing;
    root_frame root = root_of(self);
    float height = height_of(self);
    bool rising = state->state == FLINCH_STATE_GETTING_UP;
    /* A lying body's feet drag, and so do those of one that the game is moving along. */
    bool may_plant = footing->tracking && v3_length(state->velocity) < 0.1f * pace_of(self) &&
                     !(rising && state->fade.bodies);
    bool finishing = !footing->instance && !rising;
    vec3 shifts[2] = {{0}};
    for (int32_t side = 0; side < 2; side++) {
        int32_t body = foot_body(self->rig, side);
        if (body < 0)
            return;
        foot_state *foot = &footing->feet[side];
        vec3 sole[2], slide;
        find_sole(self->rig, &self->rig->bodies[body], joints, sole);
        float planted = track(self, pose, body, sole, foot, dt, &slide), lift = 0;
        bool stands = pose->body[0].position.y > RAISED_HIPS * self->rig->info.height ||
                      quat_rotate(pose->body[0].rotation, MODEL_UP).y > 0.3f ||
                      quat_rotate(pose->body[body].rotation, MODEL_UP).y > 0.8f;
        if (!may_plant || !stands || v3_length(slide) > TELEPORT * height ||
            (finishing && v3_length(foot->offset) < SHORTEST_STEP * height))
            planted = 0;
        foot->offset = v3_along(foot->offset, slide, -planted);
        if (foot->step > 0)
            lift = take_step(foot, dt / (STEP_TIME * pace_of(self)));
        else {
            foot->offset = v3_scale(foot->offset, expf(-RELEASE_SPEED * (1 - planted) * dt));
            bool left_behind =
                planted > 0 && (finishing || v3_length(foot->offset) > LONGEST_OFFSET * height);
            if (left_behind && footing->feet[1 - side].step == 0)
                foot->step = 1e-6f;
        }
        shifts[side] = v3_along(vector_to_model(&root, foot->offset), MODEL_UP,
                                lift * STEP_LIFT * self->rig->info.height);
    }
    footing->tracking = true;
    flinch_legs_reach(self->rig, pose, shifts, DEEPEST_CROUCH * self->rig->info.height);
}
