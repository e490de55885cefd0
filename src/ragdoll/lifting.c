/* Lengths are fractions of the rig's extent, and times are a person's. */
#include "ragdoll/lifting.h"

#include "ragdoll/ends.h"
#include "ragdoll/ik.h"
#include "ragdoll/legs.h"

#define ROUNDS 4
#define GRIP_ROUNDS 7
#define CLOSE_ENOUGH 0.0005f
#define HOVER 0.016f       /* of hands and feet over the ground, as they gather */
#define RELAX_RATE 7.0f    /* a second */
#define FASTEST_RELAX 5.0f /* rad/s */
#define FASTEST_TURN 11.0f /* rad/s */
#define WIDEST_TURN 2.4f   /* as for quat_from_turn: 100 degrees */
#define FASTEST_SHIFT 2.2f /* a second */
#define FASTEST_DROP 0.5f
#define STEER_RATE 30.0f   /* a second */
#define FASTEST_STEER 0.8f /* a second */
#define STRAY 0.012f       /* past which an end is picked up to be steered */
#define LYING_SPEED 0.25f  /* of those, before it rises */
#define STIFFNESS 0.0008f  /* what a joint adds to the inertia of what it turns, for the whole mass */
#define STIFF_LEGS 0.02f   /* of their give, when they bear the body */
#define SPLAY 0.2f /* of a leg with no foot: how far out its tip is taken to be, so that it gives outward */
#define STIFF_SHOULDER 0.1f /* of its give, when it has turned far */
#define FURTHEST_DROP 0.04f /* past this a clip means to leave the ground */

typedef struct lifting {
    const lifting_job *job;
    const flinch_rig *rig;
    float extent;
    body_pose locals;                /* each body on its parent, with no lifts */
    body_pose shown, pose;           /* as the joints have them, and as they should */
    float gives[FLINCH_MAX_BODIES];  /* one over each joint's inertia, for a mass of 1 */
    vec3 began[FLINCH_MAX_BODIES];   /* the turns as this pose found them */
    float hovers[FLINCH_MAX_BODIES]; /* from 0 to 1: how far each is held off the ground */
    int32_t rounds;
    float most_turn, most_drop;
} lifting;

static void measure_gives(lifting *at) {
    const flinch_rig *rig = at->rig;
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        float inertia = rig->bodies[b].inertia / rig->info.mass + STIFFNESS * at->extent * at->extent;
        bool in_leg = limb_kind_of(rig, b) == FLINCH_LIMB_LEG;
        at->gives[b] =
            (in_leg ? lerp_f(STIFF_LEGS, 1, at->job->limpness * (1 - at->job->firmness)) : 1) / inertia;
    }
    /* An elbow takes over before the shoulder has turned as far as it may, or it would have to fold at once.
     * It cannot, for a sword that is longer than the forearm. */
    for (const rig_limb *arm = rig->limbs + rig->leg_count; arm < rig->limbs + rig->limb_count; arm++)
        if (arm->end < 0 || rig->bodies[arm->end].skin_reach < v3_length(arm->tip))
            at->gives[arm->upper] *=
                lerp_f(1, STIFF_SHOULDER,
                       ease(2 * v3_length(at->job->bodies[arm->upper].turn) / WIDEST_TURN - 0.7f));
}

static void pose_lifted(lifting *at) {
    for (int32_t b = 0; b < at->rig->info.body_count; b++) {
        body_frame local = at->locals.body[b];
        if (b == 0)
            local.position.y += at->job->state->raised;
        else
            local.rotation = quat_mul(quat_from_turn(at->job->bodies[b].turn), local.rotation);
        flinch_body_set_local(at->rig, &at->pose, b, local);
    }
}

/* No faster than it may. */
static void set_turn(lifting *at, int32_t body, quat turn) {
    float w = fabsf(turn.w);
    vec3 wanted =
        v3_limit(v3_scale(v3(turn.x, turn.y, turn.z), copysignf(2 / max_f(w, 0.1f), turn.w)), WIDEST_TURN);
    at->job->bodies[body].turn =
        v3_add(at->began[body], v3_limit(v3_sub(wanted, at->began[body]), at->most_turn));
}

static void turn_joint(lifting *at, int32_t body, vec3 turn) {
    quat parent = at->pose.body[at->rig->bodies[body].shape.parent].rotation;
    set_turn(at, body,
             quat_mul(quat_from_turn(quat_rotate(quat_inverse(parent), turn)),
                      quat_from_turn(at->job->bodies[body].turn)));
}

/* As an impulse at the point would move the joints above it. */
static void push_up(lifting *at, int32_t body, vec3 point, float depth, bool may_raise) {
    const flinch_rig *rig = at->rig;
    vec3 axes[FLINCH_MAX_BODIES];
    float give = 1; /* the whole body's */
    for (int32_t b = body; b > 0; b = rig->bodies[b].shape.parent) {
        vec3 lever = v3_cross(v3_sub(point, at->pose.body[b].position), MODEL_UP);
        bool gives = may_raise || rig->bodies[b].chain >= 0;
        axes[b] = v3_scale(keep_to_joint(flinch_joint_freedom(rig, &at->pose, b, lever), lever),
                           gives ? at->gives[b] : 0);
        give += v3_dot(axes[b], lever);
    }
    for (int32_t b = body; b > 0; b = rig->bodies[b].shape.parent)
        turn_joint(at, b, v3_scale(axes[b], depth / give));
    at->job->state->raised += may_raise ? depth / give : 0;
    pose_lifted(at);
}

/* A person's forearms and shins, or a creature's feet and hands, and what hangs from them. */
static body_set hovering_bodies(const flinch_rig *rig) {
    body_set set = 0;
    for (int32_t i = 0; i < rig->limb_count; i++)
        set |= rig->bodies[rig->limbs[i].lower].below;
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++)
        set |= rig->bodies[leg_end(leg)].below;
    for (int32_t b = 1; b < rig->info.body_count && !rig->info.humanoid; b++)
        set |= limb_kind_of(rig, b) == FLINCH_LIMB_ARM ? rig->bodies[b].below & ~body_bit(b) : 0;
    return set;
}

/* What a roll would swing high into the air: a person's feet, or all of a creature that has no legs. Under
 * something low, the hands too. */
static body_set sagging_bodies(const flinch_rig *rig, bool cramped) {
    body_set set = rig->info.humanoid || rig->creature.leg_count ? 0 : every_body(rig) & ~body_bit(0);
    for (int32_t i = 0; i < (cramped ? rig->limb_count : rig->leg_count); i++)
        set |= rig->limbs[i].end >= 0 ? body_bit(rig->limbs[i].end) : 0;
    return set;
}

static bool sag(lifting *at, int32_t body, float gap) {
    vec3 middle = body_center(&at->rig->bodies[body].shape), point = body_point(at->pose.body[body], middle);
    gap += point.y - body_point(at->shown.body[body], middle).y;
    if (gap < 4 * SKIN_GIVE * at->extent || gap > at->extent)
        return false;
    push_up(at, body, point, -at->job->sag * gap, false);
    return true;
}

static vec3 splay(const lifting *at, int32_t body) {
    const flinch_rig *rig = at->rig;
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++) {
        const rig_body *hip = &rig->bodies[leg->bones[0]];
        if (at->job->rising && leg->foot < 0 && has_body(hip->below, body))
            return v3_scale(
                v3_flatten(quat_rotate(at->pose.body[hip->shape.parent].rotation, leg->outward), MODEL_UP),
                SPLAY * leg->length * (1 - at->job->firmness));
    }
    return v3(0, 0, 0);
}

/* Measures the skin, and pushes it out if it may. Returns its least gap, and whether it pushed. */
static float press(lifting *at, const mat3x4 *skinning, bool pushes, bool *pushed) {
    const lifting_job *job = at->job;
    body_set sagging = job->gathering > 0 ? sagging_bodies(at->rig, job->cramped) : 0;
    float least = INFINITY, give = SKIN_GIVE * at->extent;
    *pushed = false;
    for (int32_t b = 0; b < at->rig->info.body_count; b++) {
        const body_lift *lift = &job->bodies[b];
        float floor = HOVER * at->extent * at->hovers[b] - give;
        skin_touch found = flinch_body_touch(at->rig, b, at->shown.body[b], skinning, lift->ground, floor,
                                             max_f(floor, least + lift->step));
        least = min_f(least, found.gap < 0 ? found.gap : max_f(found.gap - lift->step, 0));
        if (pushes && has_body(sagging, b))
            *pushed |= sag(at, b, found.gap - lift->step - max_f(floor, 0));
        if (!pushes || found.gap > floor - CLOSE_ENOUGH * at->extent)
            continue;
        /* The bodies before it may have carried it out already. */
        body_frame then = at->shown.body[b];
        vec3 point = body_point(at->pose.body[b],
                                quat_rotate(quat_inverse(then.rotation), v3_sub(found.at, then.position)));
        float gap = found.gap + point.y - found.at.y;
        if (gap < floor)
            push_up(at, b, v3_add(point, splay(at, b)), floor - gap, floor <= 0);
        *pushed = true;
    }
    return least;
}

/* While its hands and feet are held up, nothing but its trunk, thighs and upper arms can bear it. Returns
 * whether it had to come down for that. */
static bool lower_trunk(lifting *at, const mat3x4 *skinning) {
    const lifting_job *job = at->job;
    body_set hovering = hovering_bodies(at->rig);
    float least = at->extent;
    for (int32_t b = 0; b < at->rig->info.body_count; b++) {
        flinch_limb_kind kind = at->rig->creature.leg_count ? limb_kind_of(at->rig, b) : FLINCH_LIMB_NONE;
        if (has_body(hovering, b) || (kind != FLINCH_LIMB_NONE && kind != FLINCH_LIMB_LEG))
            continue;
        const body_lift *lift = &job->bodies[b];
        least = min_f(least, flinch_body_touch(at->rig, b, at->shown.body[b], skinning, lift->ground,
                                               -INFINITY, least + lift->step)
                                     .gap -
                                 lift->step);
    }
    if (least <= 0 || least == at->extent)
        return false;
    job->state->raised -= min_f(least * job->gathering * (1 - job->firmness), at->most_drop);
    pose_lifted(at);
    return true;
}

static void relax(lifting *at, float dt) {
    const lifting_job *job = at->job;
    float share = min_f(RELAX_RATE * dt, 1);
    for (int32_t b = 1; b < at->rig->info.body_count; b++) {
        vec3 *turn = &job->bodies[b].turn;
        at->began[b] = *turn;
        float length = v3_length(*turn), eased = min_f((length + 0.02f) * share, FASTEST_RELAX * dt);
        *turn = v3_limit(*turn, max_f(length - eased, 0));
    }
    float raised = job->state->raised, eased = (fabsf(raised) + 0.002f * at->extent) * share;
    job->state->raised = raised > 0 ? max_f(raised - eased, 0)
                                    : min_f(raised + eased * (1 - job->gathering * (1 - job->firmness)), 0);
}

static void raise_hovers(lifting *at, body_set bodies, float hover) {
    for (int32_t b = 0; b < at->rig->info.body_count; b++)
        if (has_body(bodies, b))
            at->hovers[b] = max_f(at->hovers[b], hover);
}

/* A limb that came out of the ground on the wrong side would creep round along it. So its end is picked up,
 * and carried to over the place that the pose has for it. */
static void steer_limb(lifting *at, const rig_limb *limb, const body_pose *put, float dt) {
    const flinch_rig *rig = at->rig;
    body_frame end = limb_end_frame(&at->pose, limb), wanted = limb_end_frame(put, limb);
    vec3 stray = v3_flatten(v3_sub(wanted.position, end.position), MODEL_UP);
    float share = min_f(STEER_RATE * dt, 1) * at->job->steering;
    raise_hovers(at, rig->bodies[limb->lower].below,
                 at->job->steering * ease(v3_length(stray) / (STRAY * at->extent) - 1));
    vec3 step = v3_limit(v3_scale(stray, share), FASTEST_STEER * at->extent * dt);
    flinch_limb_reach(rig, &at->pose, limb, step);
    if (limb->end >= 0)
        at->pose.body[limb->end].rotation = quat_nlerp(end.rotation, wanted.rotation, share / 2);
    /* The least step would flip a joint that is bent backward. */
    float most = 5 * v3_length(step) / max_f(v3_length(limb->tip), 0.01f * at->extent);
    const int32_t bodies[] = {limb->upper, limb->lower, limb->end};
    for (int32_t i = 0; i < COUNT_OF(bodies) && bodies[i] >= 0; i++) {
        quat had = quat_from_turn(at->job->bodies[bodies[i]].turn);
        quat turn = quat_mul(flinch_body_local(rig, &at->pose, bodies[i]).rotation,
                             quat_inverse(at->locals.body[bodies[i]].rotation));
        vec3 change = v3_limit(quat_log(quat_mul(turn, quat_inverse(had))),
                               most + (bodies[i] == limb->end ? share : 0));
        set_turn(at, bodies[i], quat_mul(quat_exp(change), had));
    }
}

static void steer_limbs(lifting *at, const body_pose *put, float dt) {
    const flinch_rig *rig = at->rig;
    memset(at->hovers, 0, sizeof at->hovers);
    raise_hovers(at, hovering_bodies(rig), at->job->gathering);
    if (at->job->steering == 0 || dt == 0)
        return;
    for (const rig_limb *limb = rig->limbs; limb < rig->limbs + rig->limb_count; limb++)
        steer_limb(at, limb, put, dt);
    pose_lifted(at);
}

/* Writes the pose to the joints. */
static void show(lifting *at, mat3x4 *joints) {
    flinch_bodies_carry_joints(at->rig, &at->shown, &at->pose, every_body(at->rig), joints, joints);
    at->shown = at->pose;
}

/* Folds a creature's legs until their feet are out of the ground, or as far over it as they are held. */
static void pick_up_feet(lifting *at, const mat3x4 *skinning) {
    const flinch_rig *rig = at->rig;
    float share = ease(at->job->firmness / 0.1f) * ease(at->job->gathering / 0.3f);
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++) {
        int32_t end = leg_end(leg);
        float floor = (HOVER * at->hovers[end] - SKIN_GIVE) * at->extent;
        float gap = flinch_body_touch(rig, end, at->shown.body[end], skinning, at->job->bodies[end].ground,
                                      -INFINITY, floor)
                        .gap;
        vec3 tip = leg_tip(&at->pose, leg);
        /* A foot that came right up to its hip would spin the leg round. */
        float rise = min_f(floor - gap, 0.4f * v3_distance(tip, at->pose.body[leg->bones[0]].position));
        if (rise > 0)
            flinch_leg_adjust(rig, &at->pose, leg, v3_along(tip, MODEL_UP, rise * share));
    }
}

static float measure(lifting *at, const mat3x4 *joints, mat3x4 *skinning, bool pushes, bool *pushed) {
    if (at->rig->info.mesh)
        flinch_mesh_matrices(at->rig->info.mesh, joints, skinning);
    bool lowered = pushes && at->job->gathering > 0 && at->rounds++ == 0 && lower_trunk(at, skinning);
    float gap = press(at, skinning, pushes, pushed);
    *pushed |= lowered;
    return gap;
}

/* A creature's feet stay where they were put, however its trunk has been moved. Returns the skin's least gap.
 */
static float stand_on_feet(lifting *at, const body_pose *put, mat3x4 *joints, mat3x4 *skinning) {
    bool pushed;
    flinch_legs_gather(at->rig, put, false, at->job->firmness, &at->pose);
    show(at, joints);
    if (at->job->gathering > 0) {
        measure(at, joints, skinning, false, &pushed);
        pick_up_feet(at, skinning);
        show(at, joints);
    }
    return measure(at, joints, skinning, false, &pushed);
}

/* How far the whole body must go, up or down, for its lowest skin to be on the ground. */
static float shift_for(const lifting *at, float gap) {
    /* Once the game has it back, it may jump. */
    float furthest =
        FURTHEST_DROP * at->extent * (at->job->rising ? 1 + 10 * at->job->limpness : at->job->limpness);
    return gap < 0 ? max_f(-gap - SKIN_GIVE * at->extent, 0) : -clamp_f(2 * furthest - gap, 0, gap);
}

/* Takes and returns the skin's least gap. */
static float grip(lifting *at, mat3x4 *joints, mat3x4 *skinning, float gap, float dt) {
    ends_job ends;
    ends.lifting = at->job;
    ends.pose = &at->pose;
    ends.skinning = skinning;
    ends.drop = max_f(-shift_for(at, gap), 0);
    bool pushed, stale = false, moved = flinch_ends_begin(&ends, at->hovers, dt);
    for (int32_t round = 0; moved || round == 0; round++) {
        if (moved) {
            flinch_bodies_carry_joints(at->rig, &at->shown, &at->pose, ends.moved, joints, joints);
            at->shown = at->pose;
            if (at->rig->info.mesh)
                flinch_mesh_matrices(at->rig->info.mesh, joints, skinning);
            stale = true;
        }
        /* Ends that are held up let the body down, and must then go higher. */
        if (stale && at->job->gathering > 0 && (ends.drop > 0 || !at->rig->info.humanoid)) {
            gap = press(at, skinning, false, &pushed);
            ends.drop = max_f(-shift_for(at, gap), 0);
            stale = false;
        }
        moved = round < GRIP_ROUNDS && flinch_ends_reach(&ends);
    }
    return stale && at->job->state->weight > 0 ? press(at, skinning, false, &pushed) : gap;
}

void flinch_lifting_apply(const lifting_job *job, mat3x4 *joints, mat3x4 *skinning, float dt) {
    const flinch_rig *rig = job->placed.rig;
    lifting_state *state = job->state;
    assert(state->active && dt >= 0);
    lifting at;
    at.job = job;
    at.rounds = 0;
    at.rig = rig;
    at.extent = extent_of(rig);
    dt /= sqrtf(at.extent * job->placed.root.scale.y / 1.8f);
    float speed = job->rising ? 1 : LYING_SPEED * ease(state->weight), shown = state->raised + state->shift;
    at.most_turn = (FASTEST_RELAX + FASTEST_TURN * speed) * dt;
    at.most_drop = FASTEST_DROP * at.extent * dt;
    flinch_bodies_from_joints(rig, joints, &at.shown);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        at.locals.body[b] = flinch_body_local(rig, &at.shown, b);
    measure_gives(&at);
    const body_pose put = at.shown;
    relax(&at, dt);
    pose_lifted(&at);
    steer_limbs(&at, &put, dt);
    show(&at, joints);

    float gap = 0;
    bool pushed = state->weight > 0;
    for (int32_t round = 0; pushed; round++) {
        gap = measure(&at, joints, skinning, round < ROUNDS && dt > 0, &pushed);
        if (pushed)
            show(&at, joints);
    }
    if (job->firmness > 0)
        gap = stand_on_feet(&at, &put, joints, skinning);
    gap = grip(&at, joints, skinning, gap, dt);
    float most = FASTEST_SHIFT * at.extent * max_f(speed, state->weight > 0 ? 0 : LYING_SPEED / 2) * dt;
    state->shift = clamp_f(state->raised + shift_for(&at, gap), shown - most, shown + most) - state->raised;
    for (int32_t j = 0; j < rig->joint_count; j++)
        if (rig->joint_bodies[j] >= 0)
            joints[j].m[1][3] += state->shift;
}

bool flinch_lifting_shows(const lifting_job *job) {
    float sum = fabsf(job->state->raised) + fabsf(job->state->shift);
    for (int32_t b = 1; b < job->placed.rig->info.body_count; b++)
        sum += v3_length(job->bodies[b].turn) + v3_length(job->bodies[b].bend) + job->bodies[b].grip.lift;
    return sum > 0;
}
