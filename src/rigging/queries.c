/* Questions about a rig. Each takes a NULL rig as one that has nothing. */
#include "flinch/dent.h"
#include "flinch/montage.h"
#include "rigging/rig.h"

static bool is_below(int32_t index, int32_t count) {
    return index >= 0 && index < count;
}

const flinch_rig_info *flinch_rig_data(const flinch_rig *rig) {
    return rig ? &rig->info : NULL;
}

const flinch_profile *flinch_rig_profile(const flinch_rig *rig) {
    return rig ? &rig->profile : NULL;
}

const flinch_role_info *flinch_rig_role(const flinch_rig *rig, flinch_role role) {
    return rig && is_below((int32_t)role, FLINCH_ROLE_COUNT) ? &rig->roles[role] : NULL;
}

const flinch_limb_info *flinch_rig_limb(const flinch_rig *rig, int32_t limb) {
    return rig && is_below(limb, rig->chain_count) ? &rig->chains[limb] : NULL;
}

const flinch_physics_body *flinch_rig_body(const flinch_rig *rig, int32_t body) {
    return rig && is_below(body, rig->info.body_count) ? &rig->bodies[body].shape : NULL;
}

const flinch_montage_set *flinch_rig_montages(const flinch_rig *rig) {
    return rig ? rig->montages : NULL;
}

const flinch_region_set *flinch_rig_regions(const flinch_rig *rig) {
    return rig ? rig->regions : NULL;
}

const char *flinch_role_source_name(flinch_role_source source) {
    static const char *const names[] = {"none", "profile", "model", "name", "shape"};
    return is_below((int32_t)source, COUNT_OF(names)) ? names[source] : NULL;
}

int32_t flinch_rig_find_joint(const flinch_rig *rig, const char *name_or_role) {
    if (!rig || !name_or_role)
        return FLINCH_NONE;
    int32_t joint = flinch_skeleton_find(rig->info.skeleton, name_or_role);
    flinch_role role;
    return joint == FLINCH_NONE && flinch_role_find(name_or_role, &role) ? rig->role_joints[role] : joint;
}

int32_t flinch_rig_find_clip(const flinch_rig *rig, const char *name) {
    for (int32_t c = 0; rig && name && c < rig->info.clip_count; c++)
        if (strcmp(flinch_clip_name(rig->info.clips[c]), name) == 0)
            return c;
    return FLINCH_NONE;
}

int32_t flinch_rig_find_montage(const flinch_rig *rig, const char *name) {
    return rig && name ? flinch_montage_find(rig->montages, name) : FLINCH_NONE;
}

int32_t flinch_rig_find_region(const flinch_rig *rig, const char *name) {
    return rig && rig->regions && name ? flinch_region_set_find(rig->regions, name) : FLINCH_NONE;
}

int32_t flinch_rig_role_joint(const flinch_rig *rig, flinch_role role) {
    return flinch_rig_role(rig, role) ? rig->role_joints[role] : FLINCH_NONE;
}

int32_t flinch_rig_body_joint(const flinch_rig *rig, int32_t body) {
    return flinch_rig_body(rig, body) ? rig->bodies[body].joint : FLINCH_NONE;
}

int32_t flinch_rig_body_parent(const flinch_rig *rig, int32_t body) {
    return flinch_rig_body(rig, body) ? rig->bodies[body].shape.parent : FLINCH_NONE;
}

int32_t flinch_rig_joint_body(const flinch_rig *rig, int32_t joint) {
    return rig && is_below(joint, rig->joint_count) ? rig->joint_bodies[joint] : FLINCH_NONE;
}
