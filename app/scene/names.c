#include "scene/names.h"

#include "base/error.h"
#include "base/spelling.h"
#include "flinch/dent.h"
#include "flinch/montage.h"

static void offer_joints(spelling *search, const flinch_rig *rig) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(flinch_rig_data(rig)->skeleton);
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        spelling_offer(search, skeleton->names[i]);
    for (flinch_role role = 0; flinch_role_name(role); role++)
        if (flinch_rig_role_joint(rig, role) != FLINCH_NONE)
            spelling_offer(search, flinch_role_name(role));
}

static void offer_clips(spelling *search, const flinch_rig *rig) {
    for (int32_t i = 0; i < flinch_rig_data(rig)->clip_count; i++)
        spelling_offer(search, flinch_clip_name(flinch_rig_data(rig)->clips[i]));
}

static void offer_montages(spelling *search, const flinch_rig *rig) {
    for (int32_t i = 0; i < flinch_rig_profile(rig)->montage_count; i++)
        spelling_offer(search, flinch_rig_profile(rig)->montages[i].name);
}

static void offer_regions(spelling *search, const flinch_rig *rig) {
    for (int32_t i = 0; i < flinch_rig_profile(rig)->region_count; i++)
        spelling_offer(search, flinch_rig_profile(rig)->regions[i].name);
}

static const struct {
    const char *noun;
    flinch_status missing;
    int32_t (*find)(const flinch_rig *rig, const char *name);
    void (*offer)(spelling *search, const flinch_rig *rig);
} kinds[] = {[NAME_JOINT] = {"joint", FLINCH_UNKNOWN_JOINT, flinch_rig_find_joint, offer_joints},
             [NAME_CLIP] = {"clip", FLINCH_UNKNOWN_CLIP, flinch_rig_find_clip, offer_clips},
             [NAME_MONTAGE] = {"montage", FLINCH_NO_MONTAGE, flinch_rig_find_montage, offer_montages},
             [NAME_REGION] = {"region", FLINCH_UNKNOWN_REGION, flinch_rig_find_region, offer_regions}};

flinch_status name_find(const flinch_rig *rig, name_kind kind, const char *name, int32_t *index,
                        flinch_error *error) {
    *index = name ? kinds[kind].find(rig, name) : FLINCH_NONE;
    if (!name || *index != FLINCH_NONE)
        return FLINCH_OK;
    spelling search = {.wanted = name};
    kinds[kind].offer(&search, rig);
    if (!search.nearest)
        return FAIL(error, kinds[kind].missing, "no %s \"%.100s\"; the character has none", kinds[kind].noun,
                    name);
    return FAIL(error, kinds[kind].missing, "no %s \"%.100s\"; the nearest is \"%.100s\"", kinds[kind].noun,
                name, search.nearest);
}
