/* A profile's defaults, and the checks that need no model. */
#include "rigging/profile.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <float.h>

static const char *const role_names[FLINCH_ROLE_COUNT] = {
    "pelvis",      "spine",  "chest",       "neck",        "head",   "upper_arm_l",
    "lower_arm_l", "hand_l", "upper_arm_r", "lower_arm_r", "hand_r", "upper_leg_l",
    "lower_leg_l", "foot_l", "upper_leg_r", "lower_leg_r", "foot_r"};

const char *flinch_role_name(flinch_role role) {
    return (uint32_t)role < FLINCH_ROLE_COUNT ? role_names[role] : NULL;
}

const char *flinch_limb_kind_name(flinch_limb_kind kind) {
    static const char *const names[] = {"none", "leg", "arm", "wing", "tail", "neck"};
    return (uint32_t)kind < (uint32_t)COUNT_OF(names) ? names[kind] : NULL;
}

bool flinch_role_find(const char *name, flinch_role *role) {
    for (int32_t i = 0; name && role && i < FLINCH_ROLE_COUNT; i++)
        if (strcmp(name, role_names[i]) == 0) {
            *role = (flinch_role)i;
            return true;
        }
    return false;
}

flinch_profile flinch_default_profile(void) {
    return (flinch_profile){.tuning = {.intensity = 1,
                                       .stagger_speed = 0.6f,
                                       .knock_down_speed = 2,
                                       .wear_off = 0.5f,
                                       .flinch_weight = 0.4f,
                                       .stagger_weight = 0.8f,
                                       .fall_tension = 1,
                                       .settle_timeout = 4,
                                       .get_up_fade = 0.6f,
                                       .capsule_radius = 0.17f,
                                       .auto_get_up = true,
                                       .flinch_strength = 1,
                                       .stagger_travel = 1,
                                       .step_time = 1,
                                       .arm_swing = 1,
                                       .poise = 1.25f,
                                       .wound_hold = 0.6f,
                                       .fight_range = 0.35f,
                                       .lying_time = 0.3f,
                                       .get_up_rate = 1,
                                       .sway = 1}};
}

flinch_profile flinch_profile_for(const flinch_model *model, const flinch_profile *given) {
    given = given || !model ? given : model->profile;
    return given ? *given : flinch_default_profile();
}

flinch_body_def flinch_default_body_def(const char *joint) {
    return (flinch_body_def){.joint = joint,
                             .limit = {.parent_frame = quat_identity(), .child_frame = quat_identity()}};
}

flinch_body_def flinch_body_def_of(const flinch_physics_body *shape, const char *joint) {
    return (flinch_body_def){.joint = joint,
                             .has_mass = true,
                             .has_capsule = true,
                             .has_limit = true,
                             .mass = shape->mass,
                             .from = shape->from,
                             .to = shape->to,
                             .radius = shape->radius,
                             .limit = shape->limit};
}

/* A `low` of FLT_MIN stands for "above 0", and a `high` of FLT_MAX for no bound. */
typedef struct ranged {
    const char *key;
    float value, low, high;
} ranged;

static flinch_status check_ranges(const char *owner, const ranged *values, int32_t count,
                                  flinch_error *error) {
    for (const ranged *v = values; v < values + count; v++) {
        if (!isfinite(v->value))
            return FAIL(error, FLINCH_NOT_FINITE, "%s: %s is not finite", owner, v->key);
        if (v->value >= v->low && v->value <= v->high)
            continue;
        char high[40] = "";
        if (v->high < FLT_MAX)
            (void)snprintf(high, sizeof high, " and at most %g", (double)v->high);
        return FAIL(error, FLINCH_OUT_OF_RANGE, "%s: %s is %g, and must be %s %g%s", owner, v->key,
                    (double)v->value, v->low == FLT_MIN ? "above" : "at least",
                    v->low == FLT_MIN ? 0 : (double)v->low, high);
    }
    return FLINCH_OK;
}

static flinch_status check_tuning(const flinch_tuning *t, flinch_error *error) {
    const ranged values[] = {{"mass", t->mass, 0, 1e20f},
                             {"intensity", t->intensity, 0, FLT_MAX},
                             {"stagger_speed", t->stagger_speed, FLT_MIN, FLT_MAX},
                             {"knock_down_speed", t->knock_down_speed, t->stagger_speed, FLT_MAX},
                             {"wear_off", t->wear_off, 0, FLT_MAX},
                             {"flinch_weight", t->flinch_weight, 0, 1},
                             {"stagger_weight", t->stagger_weight, 0, 1},
                             {"fall_tension", t->fall_tension, 0, 2},
                             {"settle_timeout", t->settle_timeout, FLT_MIN, FLT_MAX},
                             {"get_up_fade", t->get_up_fade, FLT_MIN, FLT_MAX},
                             {"capsule_radius", t->capsule_radius, FLT_MIN, 10},
                             {"flinch_strength", t->flinch_strength, 0, 3},
                             {"stagger_travel", t->stagger_travel, 0.25f, 2},
                             {"step_time", t->step_time, 0.7f, 1.5f},
                             {"arm_swing", t->arm_swing, 0, 2},
                             {"poise", t->poise, 0, 100},
                             {"wound_hold", t->wound_hold, 0, 100},
                             {"fight_range", t->fight_range, 0, 1},
                             {"lying_time", t->lying_time, 0, 1e6f},
                             {"get_up_rate", t->get_up_rate, 0.25f, 4},
                             {"sway", t->sway, 0, 1}};
    return check_ranges("profile", values, COUNT_OF(values), error);
}

static flinch_status check_limit(const char *owner, const flinch_limit *limit, flinch_error *error) {
    if ((uint32_t)limit->kind > FLINCH_LIMIT_HINGE)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "%s: the limit is neither a cone nor a hinge", owner);
    const ranged values[] = {{"the limit's min, in radians,", limit->min, -PI_F, 0},
                             {"the limit's max, in radians,", limit->max, 0, PI_F},
                             {"the limit's swing_y, in radians,", limit->swing_y, 0, PI_F},
                             {"the limit's swing_z, in radians,", limit->swing_z, 0, PI_F},
                             {"the length of parent_frame",
                              sqrtf(quat_dot(limit->parent_frame, limit->parent_frame)), 1e-6f, FLT_MAX},
                             {"the length of child_frame",
                              sqrtf(quat_dot(limit->child_frame, limit->child_frame)), 1e-6f, FLT_MAX}};
    return check_ranges(owner, values, COUNT_OF(values), error);
}

static flinch_status check_body(const flinch_body_def *body, flinch_error *error) {
    if (!body->joint)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a body names no joint");
    char owner[160];
    (void)snprintf(owner, sizeof owner, "body \"%.140s\"", body->joint);
    if ((uint32_t)body->pin > FLINCH_PIN_SIMULATED)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "%s: there is no pin number %d", owner, (int)body->pin);
    if (body->has_mass && !(body->mass > 0 && body->mass < 1e20f))
        return FAIL(error, FLINCH_DEGENERATE_BODY, "%s: mass is %g, and must be above 0 and below 1e20",
                    owner, (double)body->mass);
    if (body->has_capsule && !(body->radius > 0 && body->radius < 1e6f))
        return FAIL(error, FLINCH_DEGENERATE_BODY, "%s: radius is %g, and must be above 0 and below 1e6",
                    owner, (double)body->radius);
    if (body->has_capsule && !(v3_length(body->from) < 1e6f && v3_length(body->to) < 1e6f))
        return FAIL(error, FLINCH_DEGENERATE_BODY, "%s: from and to must lie within 1e6 of the joint", owner);
    return body->has_limit ? check_limit(owner, &body->limit, error) : FLINCH_OK;
}

static flinch_status check_reaction(const flinch_reaction_def *reaction, flinch_error *error) {
    if (!reaction->montage)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a reaction names no montage");
    if ((uint32_t)reaction->kind > FLINCH_REACTION_GET_UP || (uint32_t)reaction->side > FLINCH_SIDE_RIGHT ||
        (uint32_t)reaction->height > FLINCH_HEIGHT_LOW || (uint32_t)reaction->facing > FLINCH_FACING_DOWN)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "reaction \"%s\": unknown kind, side, height or facing",
                    reaction->montage);
    return FLINCH_OK;
}

static flinch_status check_list(const char *name, const void *items, int32_t count, int32_t most,
                                flinch_error *error) {
    if (count < 0 || (count && !items))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "profile: %s is NULL, or its count is negative", name);
    if (count > most)
        return FAIL(error, FLINCH_OVER_LIMIT, "profile: %d %s, and the most is %d", (int)count, name,
                    (int)most);
    return FLINCH_OK;
}

flinch_status flinch_profile_check(const flinch_profile *profile, flinch_error *error) {
    TRY(check_list("roles", profile->roles, profile->role_count, FLINCH_ROLE_COUNT, error));
    TRY(check_list("bodies", profile->bodies, profile->body_count, FLINCH_MAX_JOINTS, error));
    TRY(check_list("limbs", profile->limbs, profile->limb_count, FLINCH_MAX_JOINTS, error));
    TRY(check_list("regions", profile->regions, profile->region_count, FLINCH_MAX_REGIONS, error));
    TRY(check_list("slots", profile->slots, profile->slot_count, FLINCH_MAX_SLOTS, error));
    TRY(check_list("montages", profile->montages, profile->montage_count, FLINCH_MAX_MONTAGES, error));
    TRY(check_list("clips", profile->clip_settings, profile->clip_settings_count, FLINCH_MAX_MONTAGES,
                   error));
    TRY(check_list("reactions", profile->reactions, profile->reaction_count, FLINCH_MAX_REACTIONS, error));
    TRY(check_list("clip files", profile->clip_files, profile->clip_file_count, FLINCH_MAX_CLIP_FILES,
                   error));
    for (int32_t i = 0; i < profile->clip_file_count; i++)
        TRY(check_list("a clip file's joints", profile->clip_files[i].pairs,
                       profile->clip_files[i].pair_count, FLINCH_MAX_JOINTS, error));
    for (int32_t i = 0; i < profile->body_count; i++)
        TRY(check_body(&profile->bodies[i], error));
    for (int32_t i = 0; i < profile->reaction_count; i++)
        TRY(check_reaction(&profile->reactions[i], error));
    return check_tuning(&profile->tuning, error);
}
