/* Puts the roles together from each source in turn, and decides whether they make a humanoid. */
#include "rigging/roles.h"

/* Toes that lead by this many leg lengths overrule what the joints' names say of left and right. */
#define CLEAR_TOE_LEAD 0.02f

static flinch_status take_profile(const survey *body, const flinch_profile *profile, role_map *roles,
                                  flinch_error *error) {
    for (int32_t i = 0; i < profile->role_count; i++) {
        const flinch_role_def *def = &profile->roles[i];
        const char *name = flinch_role_name(def->role);
        if (!name)
            return FAIL(error, FLINCH_OUT_OF_RANGE, "there is no role number %d", (int)def->role);
        if (roles->sources[def->role] != FLINCH_ROLE_SOURCE_NONE)
            return FAIL(error, FLINCH_BAD_ARGUMENT, "role \"%s\" is given twice", name);
        char purpose[32];
        (void)snprintf(purpose, sizeof purpose, "role \"%s\"", name);
        int32_t joint = FLINCH_NONE;
        if (def->joint)
            TRY(flinch_survey_find(body, NULL, def->joint, purpose, &joint, error));
        role_offer(roles, (int32_t)def->role, joint, FLINCH_ROLE_SOURCE_PROFILE, 1);
        if (roles->joints[def->role] != joint)
            return FAIL(error, FLINCH_BAD_ARGUMENT, "%s: joint \"%s\" has another role", purpose, def->joint);
        roles->sources[def->role] = FLINCH_ROLE_SOURCE_PROFILE;
        roles->confidences[def->role] = 1;
    }
    return FLINCH_OK;
}

static flinch_status take_model(const survey *body, role_map *roles, flinch_error *error) {
    for (int32_t role = 0; role < min_i(body->model->role_count, FLINCH_ROLE_COUNT); role++) {
        int32_t joint = body->model->role_joints[role];
        if (joint < FLINCH_NONE || joint >= body->joint_count)
            return FAIL(error, FLINCH_UNKNOWN_JOINT, "the model gives role \"%s\" to joint %d, of %d",
                        flinch_role_name((flinch_role)role), (int)joint, (int)body->joint_count);
        role_offer(roles, role, joint, FLINCH_ROLE_SOURCE_MODEL, 1);
    }
    return FLINCH_OK;
}

static bool has_limbs(const survey *body, const int32_t *joints) {
    for (int32_t upper = FLINCH_ROLE_UPPER_ARM_L; upper < FLINCH_ROLE_COUNT; upper += LIMB_ROLES)
        if (!hangs_from(body, joints[upper + 1], joints[upper]) ||
            (upper >= FLINCH_ROLE_UPPER_LEG_L &&
             (hangs_from(body, joints[upper], joints[FLINCH_ROLE_UPPER_ARM_L]) ||
              hangs_from(body, joints[upper], joints[FLINCH_ROLE_UPPER_ARM_R]))))
            return false;
    return true;
}

static void forget(role_map *roles, int32_t role) {
    if (roles->sources[role] == FLINCH_ROLE_SOURCE_PROFILE)
        return;
    roles->joints[role] = FLINCH_NONE;
    roles->sources[role] = FLINCH_ROLE_SOURCE_NONE;
    roles->confidences[role] = 0;
}

/* A hand or foot may hang from elsewhere, as an IK rig's do, if it moves skin at its limb's end. */
static void drop_stray_ends(const survey *body, role_map *roles) {
    const int32_t *joints = roles->joints;
    for (int32_t end = FLINCH_ROLE_HAND_L; end < FLINCH_ROLE_COUNT; end += LIMB_ROLES) {
        if (joints[end] == FLINCH_NONE || hangs_from(body, joints[end], joints[end - 1]))
            continue;
        vec3 middle = joint_at(body, joints[end - 1]), at = joint_at(body, joints[end]);
        float upper = v3_distance(joint_at(body, joints[end - 2]), middle);
        bool beyond = v3_distance(at, joint_at(body, joints[end - 2])) > upper;
        if (!(body->joints[joints[end]].carried > 0 && beyond && v3_distance(at, middle) < 2 * upper) ||
            hangs_from(body, joints[end - 1], joints[end]))
            forget(roles, end);
    }
}

static void offer_torso(const survey *body, role_map *roles, flinch_role role, int32_t joint) {
    if (joint == FLINCH_NONE)
        return;
    bool named = flinch_name_suits_torso_role(body->names[joint], role);
    role_offer(roles, (int32_t)role, joint, named ? FLINCH_ROLE_SOURCE_NAME : FLINCH_ROLE_SOURCE_SHAPE,
               named ? 0.95f : 0.75f);
}

/* Where the legs and the head meet, or the joint named for it just above. Where they meet only at the root,
 * the head's ancestor nearest to the hips. */
static int32_t find_pelvis(const survey *body, const int32_t *joints) {
    int32_t legs = common_ancestor(body, joints[FLINCH_ROLE_UPPER_LEG_L], joints[FLINCH_ROLE_UPPER_LEG_R]);
    int32_t fork = common_ancestor(body, legs, joints[FLINCH_ROLE_HEAD]);
    vec3 hips = pair_middle(body, joints, FLINCH_ROLE_UPPER_LEG_L);
    float near = 0.5f * v3_distance(hips, pair_middle(body, joints, FLINCH_ROLE_UPPER_ARM_L));
    for (int32_t j = fork; j != FLINCH_NONE && v3_distance(joint_at(body, j), hips) < near;
         j = body->parents[j])
        if (flinch_name_suits_torso_role(body->names[j], FLINCH_ROLE_PELVIS))
            return j;
    if (fork != FLINCH_NONE && v3_distance(joint_at(body, fork), hips) < near)
        return fork;
    int32_t nearest = body->parents[joints[FLINCH_ROLE_HEAD]];
    for (int32_t j = nearest; j != FLINCH_NONE; j = body->parents[j])
        if (v3_distance(joint_at(body, j), hips) <= v3_distance(joint_at(body, nearest), hips))
            nearest = j;
    return nearest;
}

/* The joint nearest to `height` among the ancestors of `top` that carry neither the pelvis nor a leg. */
static int32_t find_on_spine(const survey *body, const int32_t *joints, int32_t top, float height) {
    int32_t nearest = FLINCH_NONE;
    for (int32_t j = body->parents[top]; j != FLINCH_NONE; j = body->parents[j]) {
        if (hangs_from(body, joints[FLINCH_ROLE_PELVIS], j) ||
            hangs_from(body, joints[FLINCH_ROLE_UPPER_LEG_L], j) ||
            hangs_from(body, joints[FLINCH_ROLE_UPPER_LEG_R], j))
            break;
        if (nearest == FLINCH_NONE ||
            fabsf(joint_at(body, j).y - height) <= fabsf(joint_at(body, nearest).y - height))
            nearest = j;
    }
    return nearest;
}

/* The first joint above the arms' own, or the lowest that is named a neck. */
static int32_t find_neck(const survey *body, const int32_t *joints) {
    int32_t neck = FLINCH_NONE;
    bool named = false;
    float lowest = pair_middle(body, joints, FLINCH_ROLE_UPPER_ARM_L).y - 0.03f * body->height;
    for (int32_t j = body->parents[joints[FLINCH_ROLE_HEAD]]; j != FLINCH_NONE; j = body->parents[j]) {
        bool suits = flinch_name_suits_torso_role(body->names[j], FLINCH_ROLE_NECK);
        if (!suits &&
            (named || joint_at(body, j).y < lowest || hangs_from(body, joints[FLINCH_ROLE_UPPER_ARM_L], j)))
            break;
        neck = j;
        named = suits;
    }
    return neck;
}

/* However many joints the back has, its bodies should share it about evenly. */
static void find_torso(const survey *body, role_map *roles) {
    const int32_t *joints = roles->joints;
    offer_torso(body, roles, FLINCH_ROLE_PELVIS, find_pelvis(body, joints));
    offer_torso(body, roles, FLINCH_ROLE_NECK, find_neck(body, joints));
    float hips = pair_middle(body, joints, FLINCH_ROLE_UPPER_LEG_L).y;
    float shoulders = pair_middle(body, joints, FLINCH_ROLE_UPPER_ARM_L).y;
    int32_t top = joints[joints[FLINCH_ROLE_NECK] != FLINCH_NONE ? FLINCH_ROLE_NECK : FLINCH_ROLE_HEAD];
    offer_torso(body, roles, FLINCH_ROLE_CHEST,
                find_on_spine(body, joints, top, lerp_f(hips, shoulders, 0.63f)));
    top = joints[FLINCH_ROLE_CHEST] != FLINCH_NONE ? joints[FLINCH_ROLE_CHEST] : top;
    offer_torso(body, roles, FLINCH_ROLE_SPINE,
                find_on_spine(body, joints, top, lerp_f(hips, shoulders, 0.2f)));
}

/* A quadruped has the same parts, but its shoulders are ahead of its hips, not over them. */
static bool stands_upright(const survey *body, const int32_t *joints) {
    vec3 hips = pair_middle(body, joints, FLINCH_ROLE_UPPER_LEG_L);
    vec3 back = v3_sub(pair_middle(body, joints, FLINCH_ROLE_UPPER_ARM_L), hips);
    return v3_unit_or(back, v3(0, 0, 0)).y > 0.72f && joint_at(body, joints[FLINCH_ROLE_HEAD]).y > hips.y;
}

float flinch_toe_lead(const survey *body, const int32_t *role_joints, vec3 forward) {
    float lead = 0, total = 0;
    for (int32_t role = FLINCH_ROLE_FOOT_L; role < FLINCH_ROLE_COUNT; role += LIMB_ROLES) {
        int32_t foot = role_joints[role];
        if (foot == FLINCH_NONE)
            continue;
        vec3 ankle = joint_at(body, foot);
        float leg = v3_distance(ankle, joint_at(body, role_joints[role - 2]));
        for (int32_t i = 0; i < (body->sample_count ? body->sample_count : body->joint_count); i++) {
            skin_sample point = body->sample_count ? body->samples[i] : (skin_sample){joint_at(body, i), i};
            if (v3_distance(point.at, ankle) < leg && hangs_from(body, point.joint, foot)) {
                lead += v3_dot(v3_sub(point.at, ankle), forward);
                total += leg;
            }
        }
    }
    return total > 0 ? lead / total : 0;
}

/* A rest pose that is a little askew still faces along the axis that it was made to. */
static vec3 snap_to_axis(vec3 level) {
    if (fabsf(level.z) > 0.98f)
        return v3(0, 0, copysignf(1, level.z));
    return fabsf(level.x) > 0.98f ? v3(copysignf(1, level.x), 0, 0) : level;
}

/* In a mirrored model the joints named left are on the right. The roles go by where the joints are. */
static void swap_sides(role_map *roles) {
    const role_map was = *roles;
    for (int32_t role = FLINCH_ROLE_UPPER_ARM_L; role < FLINCH_ROLE_COUNT; role++)
        if (was.sources[role] == FLINCH_ROLE_SOURCE_PROFILE && was.joints[role] != FLINCH_NONE)
            return;
    for (int32_t role = FLINCH_ROLE_UPPER_ARM_L; role < FLINCH_ROLE_COUNT; role++) {
        int32_t twin = role + ((role - FLINCH_ROLE_UPPER_ARM_L) / LIMB_ROLES % 2 ? -LIMB_ROLES : LIMB_ROLES);
        roles->joints[role] = was.joints[twin];
        roles->sources[role] = was.sources[twin];
        roles->confidences[role] = was.confidences[twin];
    }
}

static void find_forward(const survey *body, role_map *roles) {
    vec3 left = v3_add(pair_span(body, roles->joints, FLINCH_ROLE_UPPER_LEG_L),
                       pair_span(body, roles->joints, FLINCH_ROLE_UPPER_ARM_L));
    vec3 forward = v3_unit_or(v3_cross(left, UP), v3(0, 0, 1));
    if (flinch_toe_lead(body, roles->joints, forward) < -CLEAR_TOE_LEAD) {
        forward = v3_scale(forward, -1);
        swap_sides(roles);
    }
    roles->forward = v3_add(snap_to_axis(forward), v3(0, 0, 0)); /* the sum makes -0 into 0 */
}

static role_map no_roles(void) {
    role_map roles = {.forward = v3(0, 0, 1)};
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        roles.joints[role] = FLINCH_NONE;
    return roles;
}

/* An animal faces the way that its head lies from its middle. */
static vec3 creature_forward(const survey *body) {
    role_map named = no_roles();
    flinch_roles_by_name(body, &named);
    if (named.joints[FLINCH_ROLE_HEAD] == FLINCH_NONE)
        return named.forward;
    vec3 head = joint_at(body, named.joints[FLINCH_ROLE_HEAD]), lead = v3(0, 0, 0);
    for (int32_t j = 0; j < body->joint_count; j++)
        lead = v3_along(lead, v3_sub(head, joint_at(body, j)), body->joints[j].own);
    bool level = v3_length(v3_flatten(lead, UP)) > 0.3f * v3_length(lead);
    return level ? snap_to_axis(v3_unit_or(v3_flatten(lead, UP), named.forward)) : named.forward;
}

static bool complete_humanoid(const survey *body, role_map *roles) {
    if (!has_limbs(body, roles->joints))
        return false;
    drop_stray_ends(body, roles);
    if (roles->joints[FLINCH_ROLE_HEAD] == FLINCH_NONE)
        flinch_head_by_shape(body, roles);
    if (roles->joints[FLINCH_ROLE_HEAD] == FLINCH_NONE || !stands_upright(body, roles->joints))
        return false;
    find_torso(body, roles);
    return roles->joints[FLINCH_ROLE_PELVIS] != FLINCH_NONE;
}

static flinch_status take_given(const survey *body, const flinch_profile *profile, role_map *roles,
                                flinch_error *error) {
    *roles = no_roles();
    TRY(take_profile(body, profile, roles, error));
    return take_model(body, roles, error);
}

flinch_status flinch_roles_find_named(const survey *body, const flinch_profile *profile, role_map *roles,
                                      flinch_error *error) {
    TRY(take_given(body, profile, roles, error));
    flinch_roles_by_name(body, roles);
    return FLINCH_OK;
}

flinch_status flinch_roles_find(const survey *body, const flinch_profile *profile, role_map *roles,
                                flinch_error *error) {
    TRY(take_given(body, profile, roles, error));
    const role_map given = *roles;

    flinch_roles_by_name(body, roles);
    if (!has_limbs(body, roles->joints)) {
        /* Names that fall short are not mixed with guesses, save for the head's. */
        for (int32_t role = FLINCH_ROLE_UPPER_ARM_L; role < FLINCH_ROLE_COUNT; role++)
            if (roles->sources[role] == FLINCH_ROLE_SOURCE_NAME)
                forget(roles, role);
        flinch_limbs_by_shape(body, roles);
    }
    roles->humanoid = complete_humanoid(body, roles);
    if (roles->humanoid) {
        find_forward(body, roles);
    } else {
        *roles = given;
        roles->forward = creature_forward(body);
    }
    return check_arena(body->scratch, error);
}
