#include "cook/rig_check.h"

#include "ragdoll/body_pose.h"

static bool hangs_below(const flinch_rig *rig, int32_t body, int32_t above) {
    while (body > above)
        body = rig->bodies[body].shape.parent;
    return body == above;
}

static body_set ignored_by(const rig_body *body) {
    return body->shape.ignores | (body_set)body->shape.more_ignores << 32;
}

/* They make one tree, parents first, and each is on a joint of its own. */
static bool bodies_agree(const flinch_rig *rig) {
    int32_t count = rig->info.body_count;
    for (int32_t b = 0; b < count; b++) {
        const rig_body *body = &rig->bodies[b];
        if (ignored_by(body) >> (count - 1) > 1 || body->shape.parent >= b || (b && body->shape.parent < 0) ||
            rig->joint_bodies[body->joint] != b || (!b && body->pin == FLINCH_PIN_SIMULATED) ||
            !isnormal(mat_determinant(&body->joint_to_body)))
            return false;
    }
    for (int32_t a = 0; a < count; a++)
        for (int32_t b = 0; b < count; b++)
            if (has_body(rig->bodies[a].below, b) != hangs_below(rig, b, a) ||
                has_body(ignored_by(&rig->bodies[a]), b) != has_body(ignored_by(&rig->bodies[b]), a))
                return false;
    return rig->profile.body_count >= count && (!count || (rig->torso_body >= 0 && isnormal(rig->info.mass)));
}

/* A humanoid's balance divides by its height. */
static bool has_stature(const flinch_rig *rig) {
    float span = 1e-6f;
    for (int32_t b = 1; b < rig->info.body_count; b++)
        span = max_f(span, v3_distance(rig->bodies[b].origin, rig->bodies[0].origin));
    return !rig->info.humanoid || rig->info.height > 1e-3f * span;
}

static bool roles_agree(const flinch_rig *rig) {
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++) {
        int32_t body = rig->role_bodies[role];
        if (rig->roles[role].joint != rig->role_joints[role] ||
            (body != FLINCH_NONE && rig->bodies[body].joint != rig->role_joints[role]))
            return false;
    }
    return true;
}

/* Each limb's last joint hangs from its first, and only a creature has a creature's legs. */
static bool limbs_agree(const flinch_rig *rig) {
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    for (const flinch_limb_info *limb = rig->chains; limb < rig->chains + rig->chain_count; limb++) {
        int32_t joint = limb->last;
        while (joint > limb->first)
            joint = parents[joint];
        if (joint != limb->first)
            return false;
    }
    return is_creature(rig) ? rig->creature.gyration > 0 : !rig->creature.leg_count;
}

static bool springs_agree(const flinch_rig *rig) {
    for (int32_t i = 0; i < rig->spring_count; i++)
        if (rig->springs[i].parent >= i)
            return false;
    return rig->info.mesh || !rig->outline_count;
}

static bool spare_get_ups_agree(const flinch_rig *rig) {
    for (int32_t i = 0; i < rig->spare_get_up_count; i++)
        if (rig->spare_get_ups[i].kind != FLINCH_REACTION_GET_UP)
            return false;
    return !rig->spare_get_up_count || rig->spare_get_up_count == SPARE_GET_UPS;
}

bool flinch_cook_check_rig(coder *self, const flinch_rig *rig) {
    return flinch_cook_require(self, bodies_agree(rig), "tree of bodies") &&
           flinch_cook_require(self, has_stature(rig), "height") &&
           flinch_cook_require(self, limbs_agree(rig), "limbs") &&
           flinch_cook_require(self, springs_agree(rig), "springs") &&
           flinch_cook_require(self, spare_get_ups_agree(rig), "quick get-ups") &&
           flinch_cook_require(self, roles_agree(rig), "roles") &&
           flinch_cook_require(
               self, rig->reaction_count == rig->profile.reaction_count, "count of reactions");
}
