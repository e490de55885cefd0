/* The runner's edits of poses, between montages and physics. */
#include "base/error.h"
#include "base/maths.h"
#include "flinch/ik.h"
#include "scene/runner_private.h"

static bool is_used(const reach *limb) {
    return limb->weight > 0 || limb->goal > 0;
}

static int32_t joint_count(const flinch_rig *rig) {
    return flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->joint_count;
}

flinch_status runner_reach(runner *run, const scene_action *action, int32_t joint, flinch_error *refusal) {
    const flinch_rig *rig = run->played.characters[action->character].rig;
    if (flinch_default_ik_def(rig, joint).upper == FLINCH_NONE)
        return FAIL(refusal, FLINCH_UNKNOWN_JOINT, "joint \"%.100s\" ends no limb",
                    action->joint ? action->joint : "");
    reach *all = run->actors[action->character].reaches, *limb = NULL;
    for (reach *other = all; other < all + MOST_REACHES; other++)
        if (is_used(other) ? other->joint == joint : !limb)
            limb = other;
    if (!limb)
        return FAIL(refusal, FLINCH_OVER_LIMIT, "%d limbs are reaching already", MOST_REACHES);
    bool holds = dv3_finite(action->as.reach.point);
    *limb = (reach){joint, holds ? action->as.reach.point : limb->point, limb->weight, holds,
                    action->as.reach.blend};
    return FLINCH_OK;
}

static flinch_status edit_pose(runner *run, int32_t character, float dt) {
    const flinch_rig *rig = run->played.characters[character].rig;
    flinch_character_id id = run->ids[character];
    reach *all = run->actors[character].reaches;
    int32_t count = joint_count(rig);
    bool edited = false;
    for (reach *limb = all; limb < all + MOST_REACHES; limb++) {
        float most = limb->blend > 0 ? dt / limb->blend : 1;
        limb->weight = clamp_f(limb->goal, limb->weight - most, limb->weight + most);
        if (limb->weight == 0)
            continue;
        if (!edited)
            TRY(flinch_character_get_animated_pose(run->world, id, run->locals, count, 0));
        edited = true;
        flinch_ik_def ik = flinch_default_ik_def(rig, limb->joint);
        ik.weight = ease(limb->weight);
        TRY(flinch_character_to_model(run->world, id, limb->point, &ik.target));
        TRY(flinch_ik_solve(&ik, run->locals, count, NULL));
    }
    return edited ? flinch_character_set_animated_pose(run->world, id, run->locals, count, 0) : FLINCH_OK;
}

flinch_status runner_edit_poses(runner *run, float dt) {
    for (int32_t i = 0; i < run->played.character_count; i++)
        TRY(edit_pose(run, i, dt));
    return FLINCH_OK;
}
