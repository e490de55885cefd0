/* Planted feet do not slide. Whatever the animation and the root do to a foot that is on the ground is taken
 * up by an offset, which is given back while the foot is in the air. Sizes are fractions of the character's
 * height. */
#include "ragdoll/footing.h"
#include "ragdoll/ik.h"

#define PLANTED_BELOW 0.008f
#define AIRBORNE_ABOVE 0.022f
#define SOLE_GIVE 0.003f
#define LONGEST_OFFSET 0.17f /* past it the foot takes a step */
#define LONGEST_AT_REST 0.03f
#define SHORTEST_STEP 0.005f
#define SHORTEST_USUAL_LEGS 0.48f
#define RAISED_HIPS 0.16f
#define TELEPORT 0.4f
#define RELEASE_SPEED 12.0f
#define STEP_TIME 0.3f
#define STEP_LIFT 0.025f
#define DEEPEST_CROUCH 0.08f
#define RISING_CROUCH 0.015f /* any more, and the hips would spring up as the foot left the ground */

/* The sole's heel and toe in the foot's frame, with the toes bent as `joints` has them. */
static void bend_sole(const flinch_rig *rig, const rig_limb *leg, const mat3x4 *joints, vec3 sole[2]) {
    const rig_body *foot = &rig->bodies[leg->end];
    vec3 tip = mat_point(&joints[leg->sole.toe_joint], leg->sole.toe_on_joint);
    body_frame frame = flinch_body_frame(foot, &joints[foot->joint]);
    sole[0] = leg->sole.heel;
    sole[1] = quat_rotate(quat_inverse(frame.rotation), v3_sub(tip, frame.position));
}

void flinch_planting_begin(const footing_job *job) {
    const placed_rig *placed = &job->placed;
    for (int32_t i = 0; i < placed->rig->leg_count && !job->state->tracking; i++) {
        const rig_limb *leg = &placed->rig->limbs[i];
        if (leg->end < 0)
            continue;
        vec3 sole[2];
        bend_sole(placed->rig, leg, placed->joints, sole);
        for (int32_t end = 0; end < 2; end++)
            job->feet[i].ends[end] =
                point_to_physics(&placed->root, body_point(shown_frame(placed, leg->end), sole[end]));
    }
    job->state->tracking = true;
}

static bool any_foot_steps(const footing_job *job) {
    for (int32_t i = 0; i < job->placed.rig->leg_count; i++)
        if (job->feet[i].step > 0)
            return true;
    return false;
}

bool flinch_planting_settled(const footing_job *job) {
    float offsets = 0;
    for (int32_t i = 0; i < job->placed.rig->leg_count; i++)
        offsets += v3_length(job->feet[i].offset);
    return !any_foot_steps(job) && offsets < 1e-4f * job->placed.height;
}

/* Follows the animation's foot: how firmly it is on the ground, from 0 to 1, and how it slid. A foot
 * that rolls or pivots has a point that stays put, so the slide is that of the point on the ground that moved
 * least. */
static float track(const footing_job *job, const body_pose *pose, int32_t body, const vec3 sole[2],
                   foot_state *foot, float dt, vec3 *slide) {
    float ground = job->ground[body] * ease(job->state->weight);
    vec3 carried = v3_scale(job->ground_velocity, dt);
    vec3 moves[2];
    float heights[2];
    for (int32_t end = 0; end < 2; end++) {
        vec3 at = body_point(pose->body[body], sole[end]);
        dvec3 now = point_to_physics(&job->placed.root, at);
        heights[end] = max_f(0, (at.y - ground) / job->placed.rig->info.height);
        moves[end] = v3_sub(dv3_sub(now, foot->ends[end]), carried);
        foot->ends[end] = now;
    }
    int32_t low = heights[1] < heights[0];
    float touching = SOLE_GIVE / max_f(heights[1 - low] - heights[low], SOLE_GIVE);
    *slide =
        v3_flatten(nearest_on_segment(v3(0, 0, 0), moves[low], v3_lerp(moves[low], moves[1 - low], touching)),
                   job->placed.up);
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

static bool stands_on(const flinch_rig *rig, const body_pose *pose, int32_t foot) {
    return pose->body[0].position.y > RAISED_HIPS * rig->info.height ||
           quat_rotate(pose->body[0].rotation, MODEL_UP).y > 0.3f ||
           quat_rotate(pose->body[foot].rotation, MODEL_UP).y > 0.8f;
}

/* How far the leg's foot is to be moved from where the animation has it, in model space. */
static vec3 plant(const footing_job *job, const body_pose *pose, const mat3x4 *joints, int32_t index,
                  float dt) {
    const flinch_rig *rig = job->placed.rig;
    const rig_limb *leg = &rig->limbs[index];
    foot_state *foot = &job->feet[index];
    float height = job->placed.height;
    /* Short legs take short steps. */
    float legginess =
        min_f(rig->gait.size * REFERENCE_HIP_HEIGHT / (SHORTEST_USUAL_LEGS * rig->info.height), 1);
    bool finishing = !job->state->instance && !job->rising && !job->lasting;
    vec3 sole[2], slide;
    bend_sole(rig, leg, joints, sole);
    float planted = track(job, pose, leg->end, sole, foot, dt, &slide), lift = 0;
    if (!job->state->tracking || job->feet_drag || !stands_on(rig, pose, leg->end) ||
        v3_length(slide) > TELEPORT * height ||
        (finishing && v3_length(foot->offset) < SHORTEST_STEP * height))
        planted = 0;
    foot->offset = v3_along(foot->offset, slide, -planted);
    if (foot->step > 0)
        lift = take_step(foot, dt / (STEP_TIME * job->placed.pace));
    else {
        foot->offset = v3_scale(foot->offset, exp_f(-RELEASE_SPEED * (1 - planted) * dt));
        float longest = job->resting ? LONGEST_AT_REST : LONGEST_OFFSET * legginess;
        bool left_behind = planted > 0 && (finishing || v3_length(foot->offset) > longest * height);
        if (left_behind && !any_foot_steps(job))
            foot->step = 1e-6f;
    }
    return v3_along(vector_to_model(&job->placed.root, foot->offset), MODEL_UP,
                    lift * STEP_LIFT * rig->info.height);
}

void flinch_planting_apply(const footing_job *job, body_pose *pose, const mat3x4 *joints, float dt) {
    const flinch_rig *rig = job->placed.rig;
    vec3 shifts[MAX_LIMBS] = {{0}};
    for (int32_t i = 0; i < rig->leg_count; i++)
        if (rig->limbs[i].end >= 0)
            shifts[i] = plant(job, pose, joints, i, dt);
    job->state->tracking = true;
    flinch_legs_reach(rig, pose, shifts,
                      lerp_f(RISING_CROUCH, DEEPEST_CROUCH, job->risen) * rig->info.height);
}
