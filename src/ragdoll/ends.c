/* Lengths are fractions of the rig's extent, and times are a person's. */
#include "ragdoll/ends.h"

#include "ragdoll/ik.h"
#include "ragdoll/legs.h"

#define PAW_HOVER 0.012f /* as it gathers */
#define HAND_HOVER 0.008f
#define STEP_LIFT 0.01f
#define LIFT_TIME 0.08f /* s, up or down */
#define PLANTED_BELOW 0.003f
#define AIRBORNE_ABOVE 0.006f
#define LONGEST_OFFSET 0.04f /* past it, now or after LOOK_AHEAD, the end takes a step */
#define LOOK_AHEAD 0.15f     /* s */
#define SHORTEST_STEP 0.005f
#define STILL 0.1f         /* a second */
#define FASTEST_HELD 0.5f  /* a second; to stop an end that is faster would show */
#define RELEASE_RATE 14.0f /* a second, of an offset in the air */
#define UNBEND_RATE 7.0f
#define CLOSE_ENOUGH 0.0005f
#define LONGEST_NUDGE 0.01f
#define DAMPING 0.05f /* of a limb's give, so that a straight one does not snap */

static const rig_leg *leg_ending_at(const flinch_rig *rig, int32_t body) {
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++)
        if (leg_end(leg) == body)
            return leg;
    return NULL;
}

static bool is_humanoids_foot(const flinch_rig *rig, int32_t body) {
    return rig->info.humanoid && limb_kind_of(rig, body) == FLINCH_LIMB_LEG;
}

static bool is_end(const flinch_rig *rig, int32_t body) {
    const rig_body *part = &rig->bodies[body];
    bool ends_chain = part->below == body_bit(body) && rig->bodies[part->shape.parent].chain == part->chain;
    return leg_ending_at(rig, body) ||
           (ends_chain && (limb_kind_of(rig, body) == FLINCH_LIMB_ARM || is_humanoids_foot(rig, body)));
}

static skin_touch touch(const ends_job *job, int32_t body, float within, float far) {
    return flinch_body_touch(job->lifting->placed.rig, body, job->pose->body[body], job->skinning,
                             job->lifting->bodies[body].ground, within, far);
}

static vec3 mark_place(const ends_job *job, int32_t body) {
    return flinch_body_mark(job->lifting->placed.rig, body, job->pose->body[body], job->skinning,
                            job->lifting->bodies[body].grip.mark);
}

/* `slide` is what the pose did to the end, and `gap` is as it will be shown. */
static void advance(const lifting_job *job, end_grip *grip, vec3 slide, float gap, bool holds, float dt) {
    float extent = extent_of(job->placed.rig), speed = v3_length(slide) / (extent * dt);
    float planted = holds ? 1 - ease((gap / extent - PLANTED_BELOW) / (AIRBORNE_ABOVE - PLANTED_BELOW)) : 0;
    vec3 held = v3_sub(grip->offset, v3_limit(slide, FASTEST_HELD * extent * dt));
    vec3 released = v3_scale(grip->offset, exp_f(-RELEASE_RATE * dt));
    grip->offset = v3_limit(v3_lerp(released, held, planted), 2 * LONGEST_OFFSET * extent);
    bool strays = v3_length(grip->offset) > SHORTEST_STEP * extent;
    bool is_left = v3_length(v3_along(grip->offset, slide, -LOOK_AHEAD / dt)) > LONGEST_OFFSET * extent;
    grip->steps = !holds        ? strays
                  : grip->steps ? strays || speed > STILL
                                : speed > FASTEST_HELD || (planted > 0 && is_left);
    grip->lift = clamp_f(grip->lift + (grip->steps ? dt : -dt) / LIFT_TIME, 0, 1);
}

static float least_gap(const ends_job *job, const end_goal *goal) {
    const flinch_rig *rig = job->lifting->placed.rig;
    float lift = ease(job->lifting->bodies[goal->body].grip.lift), extent = extent_of(rig);
    float hover = (leg_ending_at(rig, goal->body) ? PAW_HOVER : HAND_HOVER) * extent;
    return max_f((hover + job->drop) * goal->hover, (STEP_LIFT * extent + job->drop) * lift) -
           SKIN_GIVE * extent;
}

static bool is_offset(const flinch_rig *rig, const end_grip *grip) {
    return v3_length(grip->offset) > CLOSE_ENOUGH * extent_of(rig);
}

static void plan(ends_job *job, int32_t body, float hover, float dt) {
    const lifting_job *lifting = job->lifting;
    const flinch_rig *rig = lifting->placed.rig;
    end_grip *grip = &lifting->bodies[body].grip;
    end_goal *goal = &job->goals[job->goal_count];
    *goal = (end_goal){.body = body, .hover = hover};
    skin_touch low = touch(job, body, -INFINITY, 2 * STEP_LIFT * extent_of(rig) + job->drop);
    vec3 slide =
        grip->tracks ? v3_sub(v3_add(mark_place(job, body), lifting->moved), grip->last) : v3(0, 0, 0);
    /* One that bore the body in the last pose could not be picked up. */
    float gap = min_f(max_f(low.gap, least_gap(job, goal)) - job->drop, grip->tracks ? grip->gap : INFINITY);
    advance(lifting, grip, v3_flatten(slide, MODEL_UP), gap, lifting->holds && !is_humanoids_foot(rig, body),
            dt);
    grip->gap = low.gap - job->drop;
    grip->mark = low.lowest;
    grip->last = mark_place(job, body);
    grip->tracks = true;
    goal->place = v3_add(grip->last, grip->offset);
    goal->floor = least_gap(job, goal) - goal->hover * job->drop;
    job->goal_count += goal->hover > 0 || grip->lift > 0 || is_offset(rig, grip);
}

bool flinch_ends_begin(ends_job *job, const float *hovers, float dt) {
    const flinch_rig *rig = job->lifting->placed.rig;
    job->moved = 0;
    job->goal_count = 0;
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        end_grip *grip = &job->lifting->bodies[b].grip;
        bool in_use = job->lifting->holds || grip->lift > 0 || is_offset(rig, grip);
        if (!in_use || job->lifting->state->weight == 0)
            *grip = (end_grip){0};
        else if (dt > 0 && is_end(rig, b))
            plan(job, b, hovers[b], dt);
        vec3 *bend = &job->lifting->bodies[b].bend;
        float angle = v3_length(*bend);
        *bend = v3_limit(*bend, max_f(angle - (angle + 0.02f) * min_f(UNBEND_RATE * dt, 1), 0));
        job->moved |= v3_length(*bend) > 0 ? rig->bodies[b].below : 0;
    }
    for (int32_t b = 1; b < rig->info.body_count && (job->moved || job->goal_count); b++)
        job->unbent.body[b] = flinch_body_local(rig, job->pose, b);
    for (int32_t b = 1; b < rig->info.body_count && job->moved; b++) {
        if (!has_body(job->moved, b))
            continue;
        body_frame local = job->unbent.body[b];
        local.rotation = quat_mul(quat_exp(job->lifting->bodies[b].bend), local.rotation);
        flinch_body_set_local(rig, job->pose, b, local);
    }
    return job->moved != 0;
}

/* Moves a point by damped least squares, over the joints from `top` to `last`. */
static void nudge(const flinch_rig *rig, body_pose *pose, int32_t top, int32_t last, vec3 point, vec3 move) {
    const vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    vec3 gives[3] = {{0}};
    joint_freedom joints[FLINCH_MAX_BODIES];
    float levers = 0;
    for (int32_t b = last; b >= top; b = rig->bodies[b].shape.parent) {
        vec3 lever = v3_sub(point, pose->body[b].position);
        levers += v3_dot(lever, lever);
        joints[b] = flinch_joint_freedom(rig, pose, b, v3_cross(lever, move));
        for (int32_t i = 0; i < 3; i++)
            gives[i] = v3_add(gives[i], v3_cross(keep_to_joint(joints[b], v3_cross(lever, axes[i])), lever));
    }
    for (int32_t i = 0; i < 3; i++)
        gives[i] = v3_along(gives[i], axes[i], DAMPING * levers + 1e-9f);
    mat3x4 give = mat_from_columns(gives[0], gives[1], gives[2], v3(0, 0, 0)), stiffness = mat_inverse(&give);
    vec3 force = mat_vector(&stiffness, move);
    for (int32_t b = last; b >= top; b = rig->bodies[b].shape.parent) {
        vec3 torque = v3_cross(v3_sub(point, pose->body[b].position), force);
        flinch_body_turn(rig, pose, b, quat_from_turn(keep_to_joint(joints[b], torque)));
    }
}

/* A wrist bends with the arm, so that what the hand holds can tip up. An ankle does not, and a paw stays
 * flat. */
static void move_end(ends_job *job, int32_t end, vec3 point, vec3 move) {
    const flinch_rig *rig = job->lifting->placed.rig;
    const rig_leg *leg = leg_ending_at(rig, end);
    int32_t top = leg ? leg->bones[0] : end, last = leg ? leg->bones[leg->bone_count - 1] : end;
    while (!leg && rig->bodies[rig->bodies[top].shape.parent].chain == rig->bodies[end].chain)
        top = rig->bodies[top].shape.parent;
    for (const rig_limb *limb = rig->limbs; limb < rig->limbs + rig->leg_count; limb++)
        last = limb->end == end ? limb->lower : last;
    job->moved |= rig->bodies[top].below;
    body_frame before = job->pose->body[end];
    bool stays_flat = leg && last != end;
    nudge(rig, job->pose, top, last, stays_flat ? before.position : point, move);
    if (stays_flat)
        flinch_body_turn(rig, job->pose, end,
                         quat_mul(before.rotation, quat_inverse(job->pose->body[end].rotation)));
    for (int32_t b = end; b >= top; b = rig->bodies[b].shape.parent)
        job->lifting->bodies[b].bend = quat_log(quat_mul(flinch_body_local(rig, job->pose, b).rotation,
                                                         quat_inverse(job->unbent.body[b].rotation)));
}

/* Height comes first: a straight limb can rise only by swinging aside. */
static void reach(ends_job *job, const end_goal *goal) {
    float extent = extent_of(job->lifting->placed.rig), floor = goal->floor + goal->hover * job->drop;
    skin_touch low = touch(job, goal->body, floor, floor);
    float depth = max_f(floor - low.gap, 0), sunk = ease(depth / (SKIN_GIVE * extent));
    vec3 mark = mark_place(job, goal->body), aside = v3_flatten(v3_sub(goal->place, mark), MODEL_UP);
    vec3 move = v3_along(v3_scale(aside, 1 - sunk), MODEL_UP, depth);
    job->lifting->bodies[goal->body].grip.gap = low.gap - job->drop;
    if (v3_length(move) >= CLOSE_ENOUGH * extent)
        move_end(job, goal->body, v3_lerp(mark, low.at, sunk), v3_limit(move, LONGEST_NUDGE * extent));
}

bool flinch_ends_reach(ends_job *job) {
    job->moved = 0;
    for (int32_t i = 0; i < job->goal_count; i++)
        reach(job, &job->goals[i]);
    return job->moved != 0;
}
