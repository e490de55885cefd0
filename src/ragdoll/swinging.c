#include "ragdoll/swinging.h"

#include "ragdoll/pose_intent.h"

#define LONGEST_STEP 0.05f /* s */
#define LIFT_ROUNDS 8
#define LIFT_RELAX 5.0f    /* a second */
#define FASTEST_LIFT 12.0f /* rad/s */
#define GROUND_GIVE 0.001f /* of the extent */

typedef struct bone {
    vec3 pivot, way; /* as the pose has it, once the springs above it have moved */
    float length;
} bone;

static vec3 keep_within(vec3 way, vec3 middle, float cosine) {
    if (v3_dot(way, middle) >= cosine)
        return way;
    vec3 aside = v3_unit_or(v3_flatten(way, middle), v3_perpendicular(middle));
    return v3_along(v3_scale(middle, cosine), aside, sqrtf(1 - cosine * cosine));
}

static vec3 out_of_bodies(const swing_job *job, const rig_spring *spring, const mat3x4 *joints, vec3 tip) {
    for (int32_t i = 0; i < SPRING_COLLIDERS; i++) {
        int32_t body = spring->colliders[i];
        if (body < 0)
            continue;
        const flinch_physics_body *shape = &job->rig->bodies[body].shape;
        vec3 axis = nearest_on_segment(tip, body_place(job->rig, joints, body, shape->from),
                                       body_place(job->rig, joints, body, shape->to));
        if (v3_distance(tip, axis) < spring->clearances[i])
            tip = v3_along(axis, v3_unit_or(v3_sub(tip, axis), MODEL_UP), spring->clearances[i]);
    }
    return tip;
}

/* The step is implicit in the damping and partly in the pull, so that no stiffness makes it blow up. */
static vec3 move_tip(const swing_job *job, const rig_spring *spring, const swing_state *state,
                     const bone *own, vec3 down) {
    float dt = min_f(job->dt, LONGEST_STEP), pace = 1 / sqrtf(job->scale);
    vec3 gravity = v3_along(v3_along(spring->gravity, v3_sub(v3(0, -1, 0), down), spring->weight), own->way,
                            spring->pull);
    vec3 carried = v3_scale(v3_sub(own->pivot, state->pivot), 1 / job->dt);
    vec3 velocity =
        v3_along(v3_along(state->velocity, gravity, dt / job->scale), carried, spring->damping * pace * dt);
    vec3 ahead = v3_along(state->tip, velocity, dt / (1 + (spring->damping + spring->drag) * pace * dt));
    /* A frame that is too long to follow carries it along for the rest. */
    return v3_along(ahead, carried, job->dt - dt);
}

static vec3 settle_tip(const swing_job *job, const rig_spring *spring, const mat3x4 *joints, const bone *own,
                       vec3 plane, vec3 tip) {
    for (int32_t round = 0; round < 2; round++) {
        tip = v3_along(own->pivot,
                       keep_within(v3_unit_or(v3_sub(tip, own->pivot), own->way), own->way, spring->limit),
                       own->length);
        tip = out_of_bodies(job, spring, joints, tip);
        tip.y = max_f(tip.y, min_f(ground_height(plane, tip),
                                   job->stands ? own->pivot.y + own->way.y * own->length : INFINITY));
    }
    return v3_along(own->pivot, v3_unit_or(v3_sub(tip, own->pivot), own->way), own->length);
}

/* The least gap of its skin once it is turned, and where the skin is that is under `floor`, from the pivot.
 */
static skin_touch touch_ground(const flinch_rig *rig, const rig_spring *spring, const mat3x4 *joint,
                               vec3 pivot, quat turn, vec3 plane, float floor) {
    skin_touch found = {.gap = INFINITY};
    float total = 0;
    mat3x4 turning = mat_rigid(turn, v3_scale(quat_rotate(turn, pivot), -1)),
           to_arm = mat_mul(&turning, joint);
    for (int32_t i = spring->outline.first; i < spring->outline.first + spring->outline.count; i++) {
        vec3 arm = mat_point(&to_arm, rig->outline[i].at), at = v3_add(pivot, arm);
        float gap = at.y - ground_height(plane, at);
        found.gap = min_f(found.gap, gap);
        if (gap < floor) {
            total += (floor - gap) * (floor - gap);
            found.at = v3_lerp(found.at, arm, (floor - gap) * (floor - gap) / max_f(total, 1e-30f));
        }
    }
    return found;
}

/* Which way it slides along the ground if it comes straight down on it: away from the body that carries it.
 */
static vec3 outward_of(const swing_job *job, const rig_spring *spring, const mat3x4 *joints,
                       const bone *own) {
    vec3 middle =
        body_place(job->rig, joints, spring->body, body_center(&job->rig->bodies[spring->body].shape));
    vec3 out = v3_flatten(v3_sub(v3_along(own->pivot, own->way, own->length / 2), middle), own->way);
    return v3_scale(v3_flatten(v3_unit_or(out, MODEL_UP), MODEL_UP),
                    0.5f * own->length * max_f(-own->way.y, 0));
}

/* Turns its skin out of the ground. What will not come out, as a cape under a back, is pressed up into the
 * body. */
static body_frame lift_skin(const swing_job *job, int32_t index, const mat3x4 *joints, const mat3x4 *joint,
                            const bone *own, vec3 plane, quat turn) {
    const flinch_rig *rig = job->rig;
    const rig_spring *spring = &rig->springs[index];
    swing_state *state = &job->states[index];
    float floor = -GROUND_GIVE * extent_of(rig), height = own->pivot.y - ground_height(plane, own->pivot);
    state->lift = v3_scale(state->lift, max_f(1 - LIFT_RELAX * job->dt, 0));
    quat lift = quat_from_turn(state->lift);
    if (height > 4 * own->length + rig->bodies[spring->body].shape.radius)
        return (body_frame){quat_mul(lift, turn), own->pivot};
    if (job->stands && job->staggers < 1) {
        float posed = touch_ground(rig, spring, joint, own->pivot, quat_identity(), plane, -INFINITY).gap;
        floor = lerp_f(min_f(floor, posed), floor, job->staggers);
    }
    /* No turn takes out the skin that is at its pivot. */
    float reachable = min_f(floor, height - spring->radius);
    vec3 outward = outward_of(job, spring, joints, own);
    skin_touch found = touch_ground(rig, spring, joint, own->pivot, quat_mul(lift, turn), plane, reachable);
    for (int32_t round = 0; round < LIFT_ROUNDS && found.gap < reachable && job->dt > 0; round++) {
        vec3 lever = v3_cross(v3_add(found.at, outward), MODEL_UP);
        float stiffness = v3_dot(lever, lever) + 0.1f * own->length * own->length;
        vec3 more = v3_limit(v3_scale(lever, (reachable - found.gap) / stiffness),
                             FASTEST_LIFT * job->dt / LIFT_ROUNDS);
        lift = quat_unit(quat_mul(quat_from_turn(more), lift));
        found = touch_ground(rig, spring, joint, own->pivot, quat_mul(lift, turn), plane, reachable);
    }
    state->lift = v3_limit(v3_scale(v3(lift.x, lift.y, lift.z), 2 / max_f(lift.w, 0.1f)), 3);
    return (body_frame){quat_mul(lift, turn),
                        v3_along(own->pivot, MODEL_UP, clamp_f(floor - found.gap, 0, own->length))};
}

/* A body feels only for ground that its own skin is near. */
static vec3 plane_under(const swing_job *job, const rig_spring *spring, vec3 pivot) {
    vec3 own = job->bodies ? job->bodies[spring->body].ground : job->ground;
    return pivot.y - ground_height(own, pivot) < 2 * extent_of(job->rig) ? own : job->ground;
}

/* Its turn, and where its pivot goes. `joint` is as the springs above it have left it. */
static body_frame swing_one(const swing_job *job, int32_t index, const mat3x4 *joints, const mat3x4 *joint,
                            vec3 pivot) {
    const rig_spring *spring = &job->rig->springs[index];
    swing_state *state = &job->states[index];
    vec3 span = v3_sub(mat_point(joint, spring->tip), pivot);
    bone own = {pivot, v3_unit_or(span, MODEL_UP), v3_length(span)};
    float weight = spring->always ? 1 : job->weight;
    if (weight == 0 || (spring->physical && has_body(job->physics, spring->body))) {
        *state = (swing_state){0};
        return (body_frame){quat_identity(), pivot};
    }
    if (state->live) {
        state->tip = mat_point(&job->moved, state->tip);
        state->pivot = mat_point(&job->moved, state->pivot);
        state->velocity = mat_vector(&job->moved, state->velocity);
        state->lift = mat_vector(&job->moved, state->lift);
    } else {
        *state = (swing_state){
            .tip = v3_add(pivot, span), .velocity = state->velocity, .pivot = pivot, .live = true};
    }
    vec3 plane = plane_under(job, spring, pivot), tip = v3_add(state->tip, v3_sub(pivot, state->pivot));
    if (job->dt > 0) {
        vec3 down = v3_unit_or(mat_vector(joint, spring->down), v3(0, -1, 0));
        tip = settle_tip(job, spring, joints, &own, plane, move_tip(job, spring, state, &own, down));
        state->velocity = v3_scale(v3_sub(tip, state->tip), 1 / job->dt);
    }
    state->tip = tip;
    state->pivot = pivot;
    quat turn = quat_between(own.way, v3_unit_or(v3_sub(tip, pivot), own.way));
    turn = quat_nlerp(quat_identity(), turn, weight * job->rig->profile.tuning.sway);
    return lift_skin(job, index, joints, joint, &own, plane, turn);
}

void flinch_swing(const swing_job *job, mat3x4 *joints) {
    const flinch_rig *rig = job->rig;
    assert(rig->spring_count <= FLINCH_MAX_SPRINGS && job->dt >= 0);
    body_frame moves[FLINCH_MAX_SPRINGS]; /* rigid, of all that hangs from each */
    for (int32_t i = 0; i < rig->spring_count; i++) {
        const rig_spring *spring = &rig->springs[i];
        body_frame above =
            spring->parent < 0 ? (body_frame){quat_identity(), v3(0, 0, 0)} : moves[spring->parent];
        mat3x4 carry = mat_rigid(above.rotation, above.position),
               joint = mat_mul(&carry, &joints[spring->joint]);
        vec3 pivot = mat_point(&joint, spring->pivot);
        body_frame own = swing_one(job, i, joints, &joint, pivot);
        moves[i] = (body_frame){quat_unit(quat_mul(own.rotation, above.rotation)),
                                body_point(own, v3_sub(above.position, pivot))};
    }
    for (int32_t j = 0; j < rig->joint_count; j++)
        if (rig->joint_springs[j] >= 0) {
            mat3x4 carry =
                mat_rigid(moves[rig->joint_springs[j]].rotation, moves[rig->joint_springs[j]].position);
            joints[j] = mat_mul(&carry, &joints[j]);
        }
}
