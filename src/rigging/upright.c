#include "rigging/upright.h"

#define CLIPS_TRIED 4
#define FRAMES_TRIED 8

static vec3 thigh_direction(const survey *body, const int32_t *joints) {
    return v3_unit_or(v3_sub(pair_middle(body, joints, FLINCH_ROLE_LOWER_LEG_L),
                             pair_middle(body, joints, FLINCH_ROLE_UPPER_LEG_L)),
                      UP);
}

/* An animal passes for a humanoid if it rears or is stood on its tail, but it rests on all fours. */
static bool rests_on_all_fours(const survey *body, const int32_t *joints) {
    vec3 arms = v3_sub(pair_middle(body, joints, FLINCH_ROLE_LOWER_ARM_L),
                       pair_middle(body, joints, FLINCH_ROLE_UPPER_ARM_L));
    return fabsf(trunk_direction(body, joints).y) < 0.72f && thigh_direction(body, joints).y < -0.5f &&
           v3_unit_or(arms, UP).y < -0.5f;
}

/* Shape finds limbs on most animals in some pose or other. A rest with its legs side by side is one to model
 * in, and a humanoid's then has them straight below its trunk. */
static bool is_misread(const survey *body, const role_map *roles) {
    const int32_t *joints = roles->joints;
    if (roles->sources[FLINCH_ROLE_UPPER_LEG_L] != FLINCH_ROLE_SOURCE_SHAPE)
        return false;
    if (joints[FLINCH_ROLE_FOOT_L] == FLINCH_NONE || joints[FLINCH_ROLE_FOOT_R] == FLINCH_NONE)
        return true;
    vec3 leg = v3_sub(pair_middle(body, joints, FLINCH_ROLE_FOOT_L),
                      pair_middle(body, joints, FLINCH_ROLE_UPPER_LEG_L));
    vec3 across = v3_unit_or(pair_span(body, joints, FLINCH_ROLE_UPPER_LEG_L), UP);
    bool side_by_side =
        v3_length(v3_flatten(pair_span(body, joints, FLINCH_ROLE_FOOT_L), across)) < 0.02f * v3_length(leg);
    return side_by_side && v3_dot(v3_unit_or(leg, UP), trunk_direction(body, joints)) > -0.92f;
}

/* Cameras and lights hang beside a skeleton, and would count toward its height. */
static void leave_out_strays(survey *body) {
    float low = INFINITY, high = -INFINITY;
    for (int32_t j = 0; j < body->joint_count; j++) {
        int32_t parent = body->parents[j];
        surveyed_joint *joint = &body->joints[j];
        if (parent == FLINCH_NONE || (body->parents[parent] == FLINCH_NONE && joint->carried == joint->own)) {
            joint->accessory |= parent != FLINCH_NONE;
            continue;
        }
        low = min_f(low, joint->at.y);
        high = max_f(high, joint->at.y);
    }
    if (high > low) {
        body->floor = low;
        body->height = high - low;
    }
}

/* Takes the roles that the skeleton has in `body->posed`, if they are a standing humanoid's. */
static flinch_status try_pose(const survey *body, const flinch_profile *profile, float least_leg_drop,
                              role_map *roles, flinch_error *error) {
    arena scratch = {.allocator = body->scratch->allocator};
    survey posed;
    role_map found = {.humanoid = false};
    flinch_status status = flinch_survey_make_posed(&posed, body->model, body->posed, &scratch, error);
    if (status == FLINCH_OK && !posed.sample_count)
        leave_out_strays(&posed);
    if (status == FLINCH_OK)
        status = flinch_roles_find(&posed, profile, &found, error);
    if (status == FLINCH_OK && found.humanoid && -thigh_direction(&posed, found.joints).y > least_leg_drop &&
        !rests_on_all_fours(body, found.joints) && !is_misread(body, &found))
        *roles = found;
    arena_free(scratch);
    return status;
}

static void turn_rest(const survey *body, vec3 up) {
    mat3x4 turn = mat_rigid(quat_between(up, UP), v3(0, 0, 0));
    for (int32_t j = 0; j < body->joint_count; j++)
        body->posed[j] = mat_mul(&turn, &body->rest[j]);
}

flinch_status flinch_roles_find_lying(const survey *body, const flinch_profile *profile, role_map *roles,
                                      vec3 *up, flinch_error *error) {
    static const vec3 ups[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}};
    for (int32_t i = 0; i < COUNT_OF(ups) && !roles->humanoid; i++) {
        turn_rest(body, ups[i]);
        TRY(try_pose(body, profile, 0.8f, roles, error));
        *up = roles->humanoid ? ups[i] : *up;
    }
    return FLINCH_OK;
}

static bool has_named_limbs(const role_map *named) {
    for (int32_t upper = FLINCH_ROLE_UPPER_ARM_L; upper < FLINCH_ROLE_COUNT; upper += LIMB_ROLES)
        if (named->joints[upper] == FLINCH_NONE || named->joints[upper + 1] == FLINCH_NONE)
            return false;
    return true;
}

flinch_status flinch_roles_find_in_any_pose(const survey *body, const flinch_profile *profile,
                                            role_map *roles, flinch_error *error) {
    TRY(flinch_roles_find_named(body, profile, roles, error));
    /* Shape can be misread in an odd pose, so it must show legs that hang; names cannot. */
    bool named = has_named_limbs(roles);
    turn_rest(body, UP);
    TRY(try_pose(body, profile, named ? -1 : 0.5f, roles, error));
    for (int32_t c = 0; c < min_i(body->model->clip_count, CLIPS_TRIED); c++)
        for (int32_t frame = 0; frame <= FRAMES_TRIED && !roles->humanoid; frame++) {
            const flinch_clip *clip = body->model->clips[c];
            flinch_survey_pose(body, clip, flinch_clip_duration(clip) * (float)frame / FRAMES_TRIED);
            TRY(try_pose(body, profile, 0.8f, roles, error));
        }
    if (named && !roles->humanoid) {
        turn_rest(body, trunk_direction(body, roles->joints));
        TRY(try_pose(body, profile, -1, roles, error));
    }
    return flinch_roles_find_lying(body, profile, roles, &(vec3){0}, error);
}
