/* Finds the parts of a humanoid. Each finder fills only roles that are still open. */
#ifndef FLINCH_RIGGING_ROLES_H
#define FLINCH_RIGGING_ROLES_H

#include "flinch/rig.h"
#include "rigging/survey.h"

typedef struct role_map {
    int32_t joints[FLINCH_ROLE_COUNT];
    flinch_role_source sources[FLINCH_ROLE_COUNT]; /* FLINCH_ROLE_SOURCE_NONE while open */
    float confidences[FLINCH_ROLE_COUNT];
    bool humanoid;
    vec3 forward;
} role_map;

/* A limb's roles are three in a row, from its upper one; the right limb's follow the left's. */
#define LIMB_ROLES 3

flinch_status flinch_roles_find(const survey *body, const flinch_profile *profile, role_map *roles,
                                flinch_error *error);
/* Only what the profile, the model and the names say, which no pose changes. */
flinch_status flinch_roles_find_named(const survey *body, const flinch_profile *profile, role_map *roles,
                                      flinch_error *error);

/* The head and the limbs. */
void flinch_roles_by_name(const survey *body, role_map *roles);
/* Whether the name is a usual one for the pelvis, spine, chest or neck. */
bool flinch_name_suits_torso_role(const char *name, flinch_role role);

/* The limbs. It needs scratch memory, whose failure the arena remembers. */
void flinch_limbs_by_shape(const survey *body, role_map *roles);
/* The head, given the upper arms. */
void flinch_head_by_shape(const survey *body, role_map *roles);

/* Sets the survey's floor and height to the body's own, without its props. */
void flinch_measure_stature(survey *body, const role_map *roles);
/* For a humanoid of that height: 1, unless that is no height in metres. */
float flinch_likely_scale(float height);

/* How far the feet point along `forward`, in leg lengths. */
float flinch_toe_lead(const survey *body, const int32_t *role_joints, vec3 forward);

static inline void role_offer(role_map *roles, int32_t role, int32_t joint, flinch_role_source source,
                              float confidence) {
    if (joint == FLINCH_NONE || roles->sources[role] != FLINCH_ROLE_SOURCE_NONE)
        return;
    for (int32_t other = 0; other < FLINCH_ROLE_COUNT; other++)
        if (roles->joints[other] == joint)
            return;
    roles->joints[role] = joint;
    roles->sources[role] = source;
    roles->confidences[role] = confidence;
}

/* The point between a role's joint on the left and its twin on the right. */
static inline vec3 pair_middle(const survey *body, const int32_t *role_joints, flinch_role left) {
    return v3_lerp(joint_at(body, role_joints[left]), joint_at(body, role_joints[left + LIMB_ROLES]), 0.5f);
}

/* From the right twin to the left. */
static inline vec3 pair_span(const survey *body, const int32_t *role_joints, flinch_role left) {
    return v3_sub(joint_at(body, role_joints[left]), joint_at(body, role_joints[left + LIMB_ROLES]));
}

#endif
