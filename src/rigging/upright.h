/* Finds a humanoid in a skeleton whose rest pose does not stand along +Y. */
#ifndef FLINCH_RIGGING_UPRIGHT_H
#define FLINCH_RIGGING_UPRIGHT_H

#include "rigging/roles.h"

/* Tries the rest pose along each other axis, unless `roles` are already a humanoid's. They and `up` are left
 * as they were if none makes one stand. Their `forward` is as it faces once `up` is turned to +Y. */
flinch_status flinch_roles_find_lying(const survey *body, const flinch_profile *profile, role_map *roles,
                                      vec3 *up, flinch_error *error);
/* For a file of clips, which may rest in any pose at all: tries the rest, the clips' frames, then other axes.
 * If none makes a humanoid, `roles` holds what the names alone give. */
flinch_status flinch_roles_find_in_any_pose(const survey *body, const flinch_profile *profile,
                                            role_map *roles, flinch_error *error);

/* From the hips to the shoulders, at rest. */
static inline vec3 trunk_direction(const survey *body, const int32_t *role_joints) {
    return v3_unit_or(v3_sub(pair_middle(body, role_joints, FLINCH_ROLE_UPPER_ARM_L),
                             pair_middle(body, role_joints, FLINCH_ROLE_UPPER_LEG_L)),
                      UP);
}

static inline vec3 nearest_axis(vec3 v) {
    if (fabsf(v.y) >= fabsf(v.x) && fabsf(v.y) >= fabsf(v.z))
        return v3(0, copysignf(1, v.y), 0);
    return fabsf(v.z) >= fabsf(v.x) ? v3(0, 0, copysignf(1, v.z)) : v3(copysignf(1, v.x), 0, 0);
}

#endif
