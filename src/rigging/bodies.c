/* Runs the steps that make a ragdoll, and fills in what follows from them. */
#include "rigging/bodies.h"
#include "rigging/profile.h"

#include "rigging/chains.h"

#define FRICTION 0.8f
/* A joint's friction, as a share of the torque with which gravity turns its body. */
#define JOINT_FRICTION 0.06f
#define GRAVITY 9.81f

static const char *body_name(const body_plan *plan, int32_t b) {
    return plan->body->names[plan->rig->bodies[b].joint];
}

/* A torso's bone runs up the back and a limb's to its next role; any other's, to the child that carries most.
 */
static vec3 find_bone(const body_plan *plan, int32_t b) {
    const flinch_rig *rig = plan->rig;
    int32_t role = plan->roles[b], end = FLINCH_NONE;
    if (role == FLINCH_NONE) {
        for (int32_t child = b + 1; child < rig->info.body_count; child++) {
            int32_t joint = rig->bodies[child].joint;
            if (rig->bodies[child].shape.parent == b &&
                (end == FLINCH_NONE || plan->body->joints[joint].carried > plan->body->joints[end].carried))
                end = joint;
        }
    } else if (role < FLINCH_ROLE_HEAD) {
        while (end == FLINCH_NONE)
            end = rig->role_joints[++role];
    } else if (role != FLINCH_ROLE_HEAD && (role - FLINCH_ROLE_UPPER_ARM_L) % LIMB_ROLES != LIMB_ROLES - 1) {
        end = rig->role_joints[role + 1];
    }
    return end == FLINCH_NONE ? v3(0, 0, 0) : v3_sub(joint_at(plan->body, end), rig->bodies[b].origin);
}

static flinch_status place_body(body_plan *plan, int32_t b, flinch_error *error) {
    rig_body *bodies = plan->rig->bodies, *body = &bodies[b];
    const mat3x4 *rest = &plan->body->rest[body->joint];
    mat3x4 to_joint = mat_inverse(rest), frame = mat_rigid(quat_identity(), body->origin);
    if (!isnormal(mat_determinant(&to_joint)))
        return FAIL(error, FLINCH_DEGENERATE_BODY, "body \"%s\": its joint has a scale of 0 in the rest pose",
                    body_name(plan, b));
    body->joint_to_body = mat_mul(&to_joint, &frame);
    for (int row = 0; row < 3; row++)
        body->joint_to_body.m[row][3] = 0; /* exactly: the two share their origin */
    if (body->shape.parent != FLINCH_NONE)
        body->shape.anchor = v3_sub(body->origin, bodies[body->shape.parent].origin);
    for (int32_t above = b; above != FLINCH_NONE; above = bodies[above].shape.parent)
        bodies[above].below |= (uint64_t)1 << b;
    body->chain = flinch_chain_of(plan->rig, plan->body, body->joint);
    body->pin = plan->given[b] ? plan->given[b]->pin : FLINCH_PIN_NONE;
    if (body->pin == FLINCH_PIN_SIMULATED && body->shape.parent == FLINCH_NONE)
        return FAIL(
            error, FLINCH_BAD_ARGUMENT,
            "body \"%s\": the root body cannot be pinned as simulated, or the character could never stand",
            body_name(plan, b));
    plan->bones[b] = find_bone(plan, b);
    return FLINCH_OK;
}

/* The distance between the capsules' axes, by projecting to and fro: both are convex, so it closes in. */
static float axis_distance(const rig_body *a, const rig_body *b) {
    vec3 on_a = v3_lerp(capsule_from(a), capsule_to(a), 0.5f), on_b = on_a;
    for (int round = 0; round < 12; round++) {
        on_b = nearest_on_segment(on_a, capsule_from(b), capsule_to(b));
        on_a = nearest_on_segment(on_b, capsule_from(a), capsule_to(a));
    }
    return v3_distance(on_a, on_b);
}

/* A thigh folds against the belly and an arm hangs against the ribs, closer than round capsules allow. */
static bool fold_together(const body_plan *plan, int32_t a, int32_t b) {
    int32_t low = min_i(left_role(plan->roles[a]), left_role(plan->roles[b]));
    int32_t high = max_i(left_role(plan->roles[a]), left_role(plan->roles[b]));
    return low == FLINCH_ROLE_SPINE && (high == FLINCH_ROLE_UPPER_LEG_L || high == FLINCH_ROLE_UPPER_ARM_L);
}

static void ignore(flinch_physics_body *shape, int32_t other) {
    *(other < 32 ? &shape->ignores : &shape->more_ignores) |= 1u << other % 32;
}

static void ignore_neighbours(const body_plan *plan) {
    rig_body *bodies = plan->rig->bodies;
    for (int32_t b = 0; b < plan->rig->info.body_count; b++)
        for (int32_t a = 0; a < b; a++) {
            float touching = 1.05f * (bodies[a].shape.radius + bodies[b].shape.radius);
            if (bodies[b].shape.parent == a || fold_together(plan, a, b) ||
                axis_distance(&bodies[a], &bodies[b]) < touching) {
                ignore(&bodies[a].shape, b);
                ignore(&bodies[b].shape, a);
            }
        }
}

static flinch_height body_height(const body_plan *plan, int32_t b) {
    const rig_body *body = &plan->rig->bodies[b];
    int32_t role = plan->roles[b];
    if (role != FLINCH_NONE)
        return role >= FLINCH_ROLE_UPPER_LEG_L                        ? FLINCH_HEIGHT_LOW
               : role == FLINCH_ROLE_HEAD || role == FLINCH_ROLE_NECK ? FLINCH_HEIGHT_HIGH
                                                                      : FLINCH_HEIGHT_MIDDLE;
    if (plan->rig->info.humanoid && b > 0)
        return plan->rig->bodies[body->shape.parent].height;
    float rise = ((capsule_from(body).y + capsule_to(body).y) / 2 - plan->body->floor) / plan->body->height;
    return rise > 0.75f ? FLINCH_HEIGHT_HIGH : rise < 0.4f ? FLINCH_HEIGHT_LOW : FLINCH_HEIGHT_MIDDLE;
}

static flinch_status finish_body(const body_plan *plan, int32_t b, flinch_error *error) {
    flinch_physics_body *shape = &plan->rig->bodies[b].shape;
    /* Without this floor, light bodies jitter at rest and their motors miss their targets. */
    float gyration = max_f(0.2f / 1.8f * plan->body->height, 0.5f * shape->radius);
    float lever = max_f(v3_length(v3_lerp(shape->from, shape->to, 0.5f)), gyration);
    shape->min_inertia = shape->mass * gyration * gyration;
    shape->friction = FRICTION;
    shape->joint_friction = JOINT_FRICTION * shape->mass * GRAVITY * lever;
    plan->rig->bodies[b].height = body_height(plan, b);
    vec3 middle = v3_lerp(capsule_from(&plan->rig->bodies[b]), capsule_to(&plan->rig->bodies[b]), 0.5f);
    for (int32_t above = b; above != FLINCH_NONE; above = plan->rig->bodies[above].shape.parent) {
        vec3 arm = v3_sub(middle, plan->rig->bodies[above].origin);
        plan->rig->bodies[above].inertia += shape->mass * v3_dot(arm, arm);
    }
    if (!isnormal(shape->radius) || !isnormal(shape->mass) || !isnormal(shape->min_inertia) ||
        !v3_finite(v3_add(shape->from, shape->to)))
        return FAIL(error, FLINCH_DEGENERATE_BODY,
                    "body \"%s\" is too small or too large: radius %g m, mass %g kg", body_name(plan, b),
                    (double)shape->radius, (double)shape->mass);
    return FLINCH_OK;
}

static int32_t find_torso(const flinch_rig *rig) {
    for (int32_t role = FLINCH_ROLE_CHEST; role >= FLINCH_ROLE_PELVIS; role--)
        if (rig->role_bodies[role] != FLINCH_NONE)
            return rig->role_bodies[role];
    int32_t heaviest = rig->info.body_count ? 0 : FLINCH_NONE;
    for (int32_t b = 1; b < rig->info.body_count; b++)
        if (rig->bodies[b].shape.mass > rig->bodies[heaviest].shape.mass)
            heaviest = b;
    return heaviest;
}

static flinch_status write_profile(const body_plan *plan, const flinch_profile *given, flinch_error *error) {
    flinch_rig *rig = plan->rig;
    flinch_body_def *defs =
        ARENA_NEW(&rig->memory, flinch_body_def, rig->info.body_count + given->body_count);
    TRY(check_arena(&rig->memory, error));
    int32_t count = 0;
    for (; count < rig->info.body_count; count++) {
        defs[count] = flinch_body_def_of(&rig->bodies[count].shape, body_name(plan, count));
        defs[count].pin = rig->bodies[count].pin;
    }
    for (int32_t i = 0; i < given->body_count; i++)
        if (given->bodies[i].removed) {
            defs[count] = flinch_default_body_def(
                plan->body->names[flinch_rig_find_joint(rig, given->bodies[i].joint)]);
            defs[count++].removed = true;
        }
    rig->profile.bodies = defs;
    rig->profile.body_count = count;
    return FLINCH_OK;
}

flinch_status flinch_bodies_make(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                 flinch_error *error) {
    body_plan plan = {.body = body, .rig = rig};
    TRY(flinch_bodies_choose(&plan, profile, error));
    for (int32_t b = 0; b < rig->info.body_count; b++)
        TRY(place_body(&plan, b, error));
    TRY(flinch_bodies_mend_given(&plan, error));
    TRY(flinch_bodies_fit_capsules(&plan, error));
    flinch_bodies_weigh(&plan);
    TRY(flinch_bodies_limit(&plan, error));
    ignore_neighbours(&plan);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        TRY(finish_body(&plan, b, error));
    rig->torso_body = find_torso(rig);
    return write_profile(&plan, profile, error);
}
