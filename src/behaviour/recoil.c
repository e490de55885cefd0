#include "behaviour/recoil.h"

#include "behaviour/behaviour.h"
#include "behaviour/tuning.h"

typedef enum part {
    PART_TRUNK,
    PART_HEAD,
    PART_LIMB,
    PART_COUNT
} part;

static part part_of(const flinch_rig *rig, int32_t body) {
    if (!rig->info.humanoid)
        return rig->bodies[body].chain < 0                   ? PART_TRUNK
               : limb_kind_of(rig, body) == FLINCH_LIMB_NECK ? PART_HEAD
                                                             : PART_LIMB;
    return has_body(rig->bodies[body].below, rig->torso_body) ? PART_TRUNK
           : rig->bodies[body].height == FLINCH_HEIGHT_HIGH   ? PART_HEAD
                                                              : PART_LIMB;
}

/* The bodies' centres and masses, scaled to the reference person's height and mass. */
typedef struct mass_points {
    vec3 origins[FLINCH_MAX_BODIES], centres[FLINCH_MAX_BODIES];
    float masses[FLINCH_MAX_BODIES];
} mass_points;

/* Of a body and all that hangs from it, about its joint. */
typedef struct load {
    vec3 moment; /* mass times offset */
    float inertia;
} load;

static load load_on(const flinch_rig *rig, const mass_points *points, int32_t body) {
    load sum = {.inertia = MUSCLE_INERTIA};
    for (int32_t b = body; b < rig->info.body_count; b++)
        if (has_body(rig->bodies[body].below, b)) {
            vec3 offset = v3_sub(points->centres[b], points->origins[body]);
            sum.moment = v3_along(sum.moment, offset, points->masses[b]);
            sum.inertia += points->masses[b] * v3_dot(offset, offset);
        }
    return sum;
}

/* Each joint between the struck body and the hips turns with the blow. A limb gives way, and so passes on
 * only a part of it. */
static void turn_chain(const flinch_rig *rig, const mass_points *points, int32_t struck, vec3 point,
                       vec3 impulse, vec3 *spins) {
    for (int32_t b = struck; b >= 0; b = rig->bodies[b].shape.parent) {
        part kind = part_of(rig, b);
        impulse = v3_scale(impulse, kind == PART_LIMB ? LIMB_PASSES_ON : 1);
        spins[b] = v3_scale(v3_cross(v3_sub(point, points->origins[b]), impulse),
                            1 / load_on(rig, points, b).inertia);
        /* A trunk's mass lies along its spine, so it twists more easily than it bends. */
        spins[b].y *= kind == PART_TRUNK && rig->info.humanoid ? TRUNK_TWIST : 1;
    }
}

/* Every other joint is left behind by what it hangs from. */
static void lag_behind(const flinch_rig *rig, const mass_points *points, int32_t struck, vec3 velocity,
                       vec3 *spins) {
    vec3 velocities[FLINCH_MAX_BODIES], world_spins[FLINCH_MAX_BODIES];
    velocities[0] = velocity;
    world_spins[0] = spins[0];
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        int32_t parent = rig->bodies[b].shape.parent;
        velocities[b] =
            v3_add(velocities[parent],
                   v3_cross(world_spins[parent], v3_sub(points->origins[b], points->origins[parent])));
        if (!has_body(rig->bodies[b].below, struck)) {
            load carried = load_on(rig, points, b);
            vec3 free = v3_along(v3_scale(world_spins[parent], 1 - MUSCLE_INERTIA / carried.inertia),
                                 v3_cross(carried.moment, velocities[b]), 1 / carried.inertia);
            spins[b] = v3_scale(free, part_of(rig, b) == PART_LIMB ? -LIMB_LAG : -TRUNK_LAG);
        }
        world_spins[b] = v3_add(world_spins[parent], spins[b]);
    }
}

/* An elbow is a hinge, and an arm does not swing into the trunk. */
static void keep_to_joints(const flinch_rig *rig, const mat3x4 *joints, const mass_points *points,
                           vec3 *spins) {
    for (const rig_limb *arm = rig->limbs + rig->leg_count; arm < rig->limbs + rig->limb_count; arm++) {
        vec3 hinge = limb_hinge(rig, joints, arm);
        spins[arm->lower] = v3_scale(hinge, v3_dot(spins[arm->lower], hinge));
        vec3 inward =
            v3_cross(arm->outward,
                     v3_unit_or(v3_sub(points->origins[arm->lower], points->origins[arm->upper]), MODEL_UP));
        spins[arm->upper] =
            v3_along(spins[arm->upper], inward, -0.8f * max_f(v3_dot(spins[arm->upper], inward), 0));
    }
}

/* A leg that bears weight gives at the knee, and the hips drop on its side. */
static void buckle(const flinch_rig *rig, const mat3x4 *joints, int32_t struck, float speed,
                   recoil_state *state, vec3 *spins) {
    for (const rig_limb *leg = rig->limbs; leg < rig->limbs + rig->leg_count; leg++) {
        float raised = (limb_tip(rig, joints, leg).y - leg->rest_tip.y) / rig->gait.size;
        if (!has_body(rig->bodies[leg->upper].below, struck))
            continue;
        float given = speed * (1 - ease(raised / 0.25f));
        state->hips.rate.y -= BUCKLE_SPEED * given;
        spins[0] = v3_along(spins[0], v3_cross(MODEL_UP, leg->outward), BUCKLE_ROLL * given);
        if (rig->role_bodies[FLINCH_ROLE_SPINE] > 0)
            spins[rig->role_bodies[FLINCH_ROLE_SPINE]] =
                v3_along(spins[rig->role_bodies[FLINCH_ROLE_SPINE]], v3_cross(MODEL_UP, rig->info.forward),
                         BUCKLE_ROLL * given);
    }
}

/* A struck leg gives under it. What lies on the ground bends along the ground, and does not sink into it. */
static void fit_to_creature(const flinch_rig *rig, int32_t struck, float speed, recoil_state *state,
                            vec3 *spins) {
    const rig_creature *creature = &rig->creature;
    for (const rig_leg *leg = creature->legs; leg < creature->legs + creature->leg_count && struck >= 0;
         leg++)
        if (has_body(rig->bodies[leg->bones[0]].below, struck)) {
            float given = 2 * speed / (float)max_i(creature->leg_count, 2);
            state->hips.rate.y -= BUCKLE_SPEED * given;
            spins[0] = v3_along(spins[0], v3_cross(MODEL_UP, leg->outward), BUCKLE_ROLL * given);
        }
    for (int32_t b = 0; b < rig->info.body_count && !creature->leg_count; b++)
        spins[b] = v3(0, spins[b].y, 0);
    if (!creature->leg_count)
        state->hips.rate.y = 0;
}

void flinch_recoil_strike(const flinch_rig *rig, const mat3x4 *joints, const recoil_blow *hit,
                          recoil_state *state, spring_state *turns) {
    float speed = v3_length(hit->velocity);
    /* The lightest blow still shows, and the hardest does not fold the body up. */
    float shown = hit->share * sqrtf((speed * speed + FAINTEST_RECOIL * FAINTEST_RECOIL) /
                                     (1 + speed * speed / (HARDEST_RECOIL * HARDEST_RECOIL)));
    vec3 velocity = v3_scale(v3_unit_or(hit->velocity, v3(0, 0, 0)), shown);
    state->left = RECOIL_TIME;
    if (hit->sways && (rig->leg_count || is_creature(rig)))
        state->hips.rate = v3_add(
            state->hips.rate,
            v3(velocity.x, min_f(velocity.y, 0) - (hit->body >= 0 ? STARTLE_DIP * shown : 0), velocity.z));

    mass_points points;
    float to_reference = rig->info.humanoid ? REFERENCE_HEIGHT / rig->info.height : 1 / rig->gait.size;
    for (int32_t b = 0; b < FLINCH_MAX_BODIES && b < rig->info.body_count; b++) {
        points.origins[b] = v3_scale(body_origin(rig, joints, b), to_reference);
        points.centres[b] =
            v3_scale(body_place(rig, joints, b, body_center(&rig->bodies[b].shape)), to_reference);
        points.masses[b] = rig->bodies[b].shape.mass * REFERENCE_MASS / rig->info.mass;
    }
    vec3 spins[FLINCH_MAX_BODIES] = {{0}};
    if (hit->body >= 0) {
        vec3 point = v3_scale(hit->point, to_reference);
        float gain =
            RECOIL_GAIN * sqrtf(USUAL_LEVER / max_f(v3_distance(point, points.origins[0]), USUAL_LEVER / 3));
        turn_chain(rig, &points, hit->body, point, v3_scale(velocity, gain * REFERENCE_MASS), spins);
        lag_behind(rig, &points, hit->body, velocity, spins);
        buckle(rig, joints, hit->body, shown, state, spins);
        for (const rig_limb *arm = rig->limbs + rig->leg_count; arm < rig->limbs + rig->limb_count; arm++)
            spins[arm->lower] = v3_along(spins[arm->lower], limb_hinge(rig, joints, arm),
                                         is_free(rig, arm) ? STARTLE_ELBOWS * shown : 0);
    } else /* Over feet that stay, the whole body tips. */
        spins[0] = v3_scale(v3_cross(MODEL_UP, velocity), PUSH_TILT);
    keep_to_joints(rig, joints, &points, spins);
    if (is_creature(rig))
        fit_to_creature(rig, hit->body, shown, state, spins);
    else if (!rig->leg_count) /* With no legs to hold its feet in place, its trunk keeps still. */
        spins[0] = v3(0, 0, 0);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        turns[b].rate = v3_limit(v3_add(turns[b].rate, spins[b]), FASTEST_RECOIL);
}

/* What a damped spring's value and rate become in a step, as a matrix. */
typedef struct spring_step {
    float value_from_value, value_from_rate, rate_from_value, rate_from_rate;
} spring_step;

static spring_step step_of(spring_tuning tuning, float dt) {
    float decay = tuning.damping_ratio * tuning.frequency;
    float swing = tuning.frequency * sqrtf(1 - tuning.damping_ratio * tuning.damping_ratio);
    float left = exp_f(-decay * dt), cosine = left * cos_f(swing * dt),
          sine = left * sin_f(swing * dt) / swing;
    return (spring_step){cosine + decay * sine, sine, -tuning.frequency * tuning.frequency * sine,
                         cosine - decay * sine};
}

static void take_step(spring_state *moving, const spring_step *step) {
    *moving = (spring_state){
        v3_along(v3_scale(moving->value, step->value_from_value), moving->rate, step->value_from_rate),
        v3_along(v3_scale(moving->value, step->rate_from_value), moving->rate, step->rate_from_rate)};
}

void flinch_recoil_stop(const flinch_rig *rig, recoil_state *state, spring_state *turns) {
    *state = (recoil_state){0};
    memset(turns, 0, (size_t)rig->info.body_count * sizeof *turns);
}

void flinch_recoil_advance(const flinch_rig *rig, recoil_state *state, spring_state *turns, float dt) {
    if ((state->left -= dt) <= 0) {
        flinch_recoil_stop(rig, state, turns);
        return;
    }
    spring_step hips = step_of(HIPS_SPRING, dt), body = step_of(BODY_SPRING, dt),
                head = step_of(HEAD_SPRING, dt);
    take_step(&state->hips, &hips);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        take_step(&turns[b], part_of(rig, b) == PART_HEAD ? &head : &body);
}

/* `value`, which comes ever nearer to `most` in length. */
static vec3 softened(vec3 value, float most) {
    return v3_scale(value, 1 / sqrtf(1 + v3_dot(value, value) / (most * most)));
}

/* An elbow comes to straight, and no further. */
static vec3 without_overstretch(const flinch_rig *rig, const mat3x4 *joints, const rig_limb *arm, vec3 turn) {
    vec3 hinge = limb_hinge(rig, joints, arm), elbow = body_origin(rig, joints, arm->lower);
    float angle = v3_dot(turn, hinge);
    if (angle >= 0)
        return turn;
    vec3 upper = v3_sub(elbow, body_origin(rig, joints, arm->upper)),
         lower = v3_sub(limb_tip(rig, joints, arm), elbow);
    float bend = max_f(v3_dot(v3_cross(upper, lower), hinge), 0) /
                 max_f(sqrtf(v3_dot(upper, upper) * v3_dot(lower, lower)), 1e-12f);
    return v3_scale(turn, bend / (bend - angle));
}

void flinch_behaviour_recoil(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted) {
    static const float widest[PART_COUNT] = {WIDEST_TRUNK_TURN, WIDEST_HEAD_TURN, WIDEST_LIMB_TURN};
    if (sensed->recoil->left == 0)
        return;
    float share = rig->info.humanoid ? 1 : CREATURE_TURNS;
    wanted->shift =
        v3_along(wanted->shift, softened(sensed->recoil->hips.value, WIDEST_SWAY), rig->gait.size);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        wanted->turns[b] =
            v3_add(wanted->turns[b], softened(sensed->turns[b].value, share * widest[part_of(rig, b)]));
    for (int32_t i = 0; i < rig->limb_count; i++) {
        const rig_limb *limb = &rig->limbs[i];
        if (limb->kind == LIMB_ARM) {
            wanted->turns[limb->lower] =
                without_overstretch(rig, sensed->joints, limb, wanted->turns[limb->lower]);
            continue;
        }
        /* With its foot in place, all that a struck leg can do is turn its knee aside. */
        float aside = v3_dot(wanted->turns[limb->upper], rig->info.forward);
        wanted->feet[i].knee =
            quat_mul(quat_from_turn(v3(0, clamp_f(aside, -0.5f, 0.5f), 0)), wanted->feet[i].knee);
    }
}
