/* It runs for every character that flinches, so it works on changes to the animation: no body's rotation is
 * read from its joint, and there is no trigonometry. In a `body_pose` here, a rotation is such a change. */
#include "ragdoll/pose_intent.h"

#define STRAIGHTEST_LEG 0.975f /* of its length, with full knee room */
#define DEEPEST_SINK 0.4f      /* of a leg's length */
#define SINK_SOFTNESS 0.05f    /* likewise */
#define TIGHTEST_BEND (-0.9f)  /* a cosine */
/* From a wall, as fractions of the height. */
#define HAND_MARGIN 0.02f
#define BODY_MARGIN 0.015f

typedef struct posing {
    const flinch_rig *rig;
    const pose_intent *wanted;
    const mat3x4 *joints;
    vec3 animated[FLINCH_MAX_BODIES]; /* each body's origin */
    body_pose moved;
} posing;

void flinch_pose_intent_clear(const flinch_rig *rig, pose_intent *wanted) {
    wanted->shift = v3(0, 0, 0);
    wanted->knee_room = 0;
    memset(wanted->turns, 0, (size_t)rig->info.body_count * sizeof *wanted->turns);
    memset(wanted->walls, 0, sizeof wanted->walls);
    for (int32_t i = 0; i < rig->leg_count + rig->creature.leg_count; i++)
        wanted->feet[i] =
            (foot_goal){.turn = quat_identity(), .toes = quat_identity(), .knee = quat_identity()};
    for (int32_t i = rig->leg_count; i < rig->limb_count; i++)
        wanted->hands[i].weight = 0;
}

/* Where a point of the animation has been carried by a body. */
static vec3 carried(const posing *job, int32_t body, vec3 point) {
    return body_point(job->moved.body[body], v3_sub(point, job->animated[body]));
}

static void follow_parents(posing *job, body_set bodies) {
    for (int32_t b = 1; b < job->rig->info.body_count; b++)
        if (has_body(bodies, b)) {
            int32_t parent = job->rig->bodies[b].shape.parent;
            job->moved.body[b] = (body_frame){
                quat_mul(job->moved.body[parent].rotation, quat_from_turn(job->wanted->turns[b])),
                carried(job, parent, job->animated[b])};
        }
}

/* Turns `pivot`, with all that hangs from it, until a ball at `point` of the animation, which `body` carries,
 * is out of the wall: but never further out than the animation has it. */
static void turn_clear(posing *job, const wall *plane, int32_t pivot, int32_t body, vec3 point,
                       float radius) {
    float margin = BODY_MARGIN * job->rig->info.height;
    vec3 moved = carried(job, body, point);
    float depth =
        soft_positive(min_f(radius + margin, wall_gap(plane, point)) - wall_gap(plane, moved), margin);
    body_frame *frame = &job->moved.body[pivot];
    vec3 lever = v3_flatten(v3_sub(moved, frame->position), plane->normal);
    if (depth == 0)
        return;
    vec3 turn =
        v3_scale(v3_cross(lever, plane->normal), depth / max_f(v3_dot(lever, lever), 16 * margin * margin));
    frame->rotation = quat_mul(quat_from_turn(turn), frame->rotation);
    follow_parents(job, job->rig->bodies[pivot].below & ~body_bit(pivot));
}

/* The head, the shoulders and the elbows. */
static void keep_clear(posing *job, const wall *plane) {
    const flinch_rig *rig = job->rig;
    int32_t head = rig->role_bodies[FLINCH_ROLE_HEAD];
    if (head > 0)
        turn_clear(job, plane, 0, head,
                   body_place(rig, job->joints, head, body_center(&rig->bodies[head].shape)),
                   rig->bodies[head].shape.radius);
    for (const rig_limb *arm = rig->limbs + rig->leg_count; arm < rig->limbs + rig->limb_count; arm++) {
        float radius = rig->bodies[arm->upper].shape.radius;
        turn_clear(job, plane, 0, arm->upper, job->animated[arm->upper], radius);
        turn_clear(job, plane, arm->upper, arm->lower, job->animated[arm->lower], radius);
    }
}

/* The turn about `hinge` that changes the squared span of two bones by `stretch`. */
static quat bend_by(vec3 upper, vec3 lower, vec3 hinge, float stretch) {
    vec3 upper_across = v3_flatten(upper, hinge), lower_across = v3_flatten(lower, hinge);
    float product = sqrtf(v3_dot(upper_across, upper_across) * v3_dot(lower_across, lower_across));
    if (product < 1e-12f)
        return quat_identity();
    float cosine = v3_dot(upper_across, lower_across) / product;
    float sine = v3_dot(v3_cross(upper_across, lower_across), hinge) / product;
    float new_cosine = clamp_f(cosine + stretch / (2 * product), min_f(cosine, TIGHTEST_BEND), 1);
    /* A joint that the animation bends a little backward comes forward gradually. */
    float new_sine = sqrtf(1 - new_cosine * new_cosine);
    new_sine *= sine < 0 ? clamp_f((cosine - new_cosine) / 0.005f - 1, -1, 1) : 1;
    vec3 axis = v3_scale(hinge, new_sine * cosine - new_cosine * sine);
    return quat_unit(quat_of(axis.x, axis.y, axis.z, 1 + new_cosine * cosine + new_sine * sine));
}

/* Two-bone IK, from the limb as `turn` has it. Returns where the tip gets to. */
static vec3 reach(posing *job, const rig_limb *limb, vec3 tip, quat turn, vec3 target) {
    body_frame *top = &job->moved.body[limb->upper];
    vec3 upper = v3_sub(job->animated[limb->lower], job->animated[limb->upper]);
    vec3 lower = v3_sub(tip, job->animated[limb->lower]), span = v3_add(upper, lower);
    vec3 wanted = v3_sub(target, top->position);
    quat bend = bend_by(upper, lower, limb_hinge(job->rig, job->joints, limb),
                        v3_dot(wanted, wanted) - v3_dot(span, span));
    span = v3_add(upper, quat_rotate(bend, lower));
    vec3 way = v3_unit_or(quat_rotate(turn, span), MODEL_UP);
    top->rotation = quat_mul(quat_between(way, v3_unit_or(wanted, way)), turn);
    job->moved.body[limb->lower] = (body_frame){quat_mul(top->rotation, bend), body_point(*top, upper)};
    return body_point(*top, span);
}

/* Whatever else hangs from the limb follows it. */
static void finish_limb(posing *job, const rig_limb *limb, body_frame end) {
    body_set rest = job->rig->bodies[limb->upper].below & ~body_bit(limb->upper) & ~body_bit(limb->lower);
    if (limb->end >= 0) {
        job->moved.body[limb->end] = end;
        rest &= ~body_bit(limb->end);
    }
    if (rest)
        follow_parents(job, rest);
}

/* How far the hips must sink for the leg to reach. */
static float sink_for(const posing *job, const rig_limb *leg, vec3 ankle, vec3 target) {
    vec3 hip = job->animated[leg->upper], knee = job->animated[leg->lower];
    float length = v3_distance(hip, knee) + v3_distance(knee, ankle), room = job->wanted->knee_room;
    float longest = STRAIGHTEST_LEG * length;
    longest = lerp_f(max_f(v3_distance(hip, ankle), longest), longest, room);
    vec3 down = v3_sub(job->moved.body[leg->upper].position, target);
    float drop = sqrtf(max_f(longest * longest - down.x * down.x - down.z * down.z, 0.2f * length * length));
    /* A leg that lies along the ground, or is raised, gains nothing from it. */
    return min_f(soft_positive(down.y - drop, room * SINK_SOFTNESS * length), DEEPEST_SINK * length);
}

static void place_legs(posing *job) {
    const flinch_rig *rig = job->rig;
    vec3 ankles[MAX_LIMBS], targets[MAX_LIMBS], loose[MAX_LIMBS];
    float sink = 0;
    for (int32_t i = 0; i < rig->leg_count; i++) {
        const rig_limb *leg = &rig->limbs[i];
        vec3 foot = limb_tip(rig, job->joints, leg);
        loose[i] = loose_gap(rig, v3_sub(foot, body_place(rig, job->joints, leg->lower, leg->tip)));
        ankles[i] = v3_sub(foot, loose[i]);
        /* A leg that is stepping takes its foot back. */
        loose[i] = v3_scale(loose[i], 1 - job->wanted->knee_room);
        targets[i] = v3_add(v3_sub(foot, loose[i]), job->wanted->feet[i].shift);
        float own = sink_for(job, leg, ankles[i], targets[i]);
        /* Not the greater of the two, which would jolt the hips as one leg took over from the other. */
        sink = sqrtf(sqrtf(sink * sink * sink * sink + own * own * own * own));
    }
    for (int32_t b = 0; b < rig->info.body_count; b++)
        job->moved.body[b].position.y -= sink;
    for (int32_t i = 0; i < rig->leg_count; i++) {
        const foot_goal *goal = &job->wanted->feet[i];
        vec3 ankle = reach(job, &rig->limbs[i], ankles[i], goal->knee, targets[i]);
        finish_limb(job, &rig->limbs[i], (body_frame){goal->turn, v3_add(ankle, loose[i])});
    }
}

/* Turns the arm about the line from its shoulder to its wrist, `share` of the way to an elbow along `way`. */
static void swivel(posing *job, const rig_limb *arm, vec3 wrist, vec3 way, float share) {
    body_frame *upper = &job->moved.body[arm->upper], *lower = &job->moved.body[arm->lower];
    vec3 axis = v3_unit_or(v3_sub(wrist, upper->position), MODEL_UP);
    vec3 bone = v3_sub(lower->position, upper->position);
    /* From the hinge, which a straight arm has too. */
    vec3 now = v3_unit_or(
        v3_cross(axis, quat_rotate(upper->rotation, limb_hinge(job->rig, job->joints, arm))), axis);
    /* A way that is nearly along the arm leaves the elbow be, and one that is against the elbow does not say
     * which side to go round: that is the outer one. */
    vec3 aim = v3_flatten(v3_unit_or(way, axis), axis);
    float doubt = 1 - v3_dot(aim, aim);
    aim = v3_along(aim, now, doubt * doubt);
    vec3 detour = v3_scale(v3_flatten(arm->outward, axis), (1 - v3_dot(now, aim)) * share * (1 - share));
    aim = v3_unit_or(v3_add(v3_lerp(now, aim, share), detour), now);
    vec3 half_way = v3_unit_or(v3_add(now, aim), v3_cross(axis, now)), sine = v3_cross(now, half_way);
    quat turn = quat_unit(quat_of(sine.x, sine.y, sine.z, v3_dot(now, half_way)));
    upper->rotation = quat_mul(turn, upper->rotation);
    *lower = (body_frame){quat_mul(turn, lower->rotation), v3_add(upper->position, quat_rotate(turn, bone))};
}

/* `fingers` goes from the wrist to their tips. */
static vec3 out_of_walls(const posing *job, vec3 wrist, vec3 fingers) {
    float margin = HAND_MARGIN * job->rig->info.height;
    for (const wall *plane = job->wanted->walls; plane < job->wanted->walls + MAX_WALLS; plane++)
        if (is_wall(plane))
            wrist = v3_along(
                wrist, plane->normal,
                soft_positive(margin - wall_gap(plane, wrist) - min_f(v3_dot(plane->normal, fingers), 0),
                              margin / 2));
    return wrist;
}

static void place_arm(posing *job, const rig_limb *arm, const hand_goal *goal) {
    const flinch_rig *rig = job->rig;
    vec3 tip = limb_tip(rig, job->joints, arm), free = carried(job, arm->lower, tip), target = free;
    quat hand = job->moved.body[arm->end >= 0 ? arm->end : arm->lower].rotation, frame = quat_identity();
    vec3 fingers = arm->end < 0 ? v3(0, 0, 0)
                                : v3_sub(body_place(rig, job->joints, arm->end,
                                                    v3_scale(body_center(&rig->bodies[arm->end].shape), 2)),
                                         tip);
    vec3 pointing = quat_rotate(hand, fingers), way = pointing;
    float weight = goal->weight;
    if (weight > 0) {
        frame = goal->carrier < 0 ? frame : job->moved.body[goal->carrier].rotation;
        target =
            v3_lerp(free, goal->carrier < 0 ? goal->wrist : carried(job, goal->carrier, goal->wrist), weight);
        target = v3_along(target, quat_rotate(frame, goal->detour), 4 * weight * (1 - weight));
        way = v3_scale(quat_rotate(frame, goal->fingers), v3_length(fingers));
    }
    target = out_of_walls(job, target, v3_lerp(pointing, way, weight));
    if (weight == 0 && v3_distance(target, free) == 0)
        return;
    quat on_forearm = quat_mul(quat_inverse(job->moved.body[arm->lower].rotation), hand);
    vec3 wrist = reach(job, arm, tip, job->moved.body[arm->upper].rotation, target);
    if (weight > 0)
        swivel(job, arm, wrist, quat_rotate(frame, goal->elbow), weight);
    hand = quat_mul(job->moved.body[arm->lower].rotation, on_forearm);
    pointing = v3_unit_or(quat_rotate(hand, fingers), MODEL_UP);
    hand = quat_mul(quat_nlerp(quat_identity(), quat_between(pointing, v3_unit_or(way, pointing)), weight),
                    hand);
    finish_limb(job, arm, (body_frame){hand, wrist});
}

/* A rigid move, laid out so that a compiler moves a joint's matrix a row at a time. */
typedef struct carry {
    mat3x4 turn;
    mat3x4 shift; /* zeros but for its last column */
} carry;

static void set_carry(carry *made, quat turn, vec3 from, vec3 to) {
    vec3 none = v3(0, 0, 0);
    made->turn = mat_rigid(turn, none);
    made->shift = mat_from_columns(none, none, none, v3_sub(to, mat_vector(&made->turn, from)));
}

static void carry_joint(const carry *restrict by, mat3x4 *restrict joint) {
    const mat3x4 was = *joint;
    for (int row = 0; row < 3; row++) {
        const float *turn = by->turn.m[row];
        for (int i = 0; i < 4; i++)
            joint->m[row][i] =
                turn[0] * was.m[0][i] + turn[1] * was.m[1][i] + turn[2] * was.m[2][i] + by->shift.m[row][i];
    }
}

static void carry_joints(const posing *job, mat3x4 *joints) {
    const flinch_rig *rig = job->rig;
    carry carries[FLINCH_MAX_BODIES + MAX_LIMBS];
    for (int32_t b = 0; b < rig->info.body_count; b++)
        set_carry(&carries[b], job->moved.body[b].rotation, job->animated[b], job->moved.body[b].position);
    for (int32_t i = 0; i < rig->leg_count; i++)
        if (rig->limbs[i].end >= 0) {
            vec3 ball = mat_origin(&joints[rig->limbs[i].sole.toe_joint]);
            set_carry(&carries[TOES_OF(i)], job->wanted->feet[i].toes, ball,
                      carried(job, rig->limbs[i].end, ball));
        }
    for (int32_t j = 0; j < rig->joint_count; j++)
        if (rig->joint_parts[j] >= 0)
            carry_joint(&carries[rig->joint_parts[j]], &joints[j]);
}

void flinch_pose_intent_apply(const flinch_rig *rig, const pose_intent *wanted, mat3x4 *joints) {
    assert(rig->info.body_count > 0 && v3_finite(wanted->shift));
    posing job;
    job.rig = rig;
    job.wanted = wanted;
    job.joints = joints;
    for (int32_t b = 0; b < rig->info.body_count; b++)
        job.animated[b] = body_origin(rig, joints, b);
    job.moved.body[0] =
        (body_frame){quat_from_turn(wanted->turns[0]), v3_add(body_origin(rig, joints, 0), wanted->shift)};
    follow_parents(&job, every_body(rig));
    bool walled = false;
    for (const wall *plane = wanted->walls; plane < wanted->walls + MAX_WALLS; plane++)
        if (is_wall(plane)) {
            keep_clear(&job, plane);
            walled = true;
        }
    place_legs(&job);
    for (int32_t i = rig->leg_count; i < rig->limb_count; i++)
        if (walled || wanted->hands[i].weight > 0)
            place_arm(&job, &rig->limbs[i], &wanted->hands[i]);
    carry_joints(&job, joints);
}
