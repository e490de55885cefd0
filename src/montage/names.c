/* Looking names up, and saying what a misspelt one meant. */
#include "base/spelling.h"
#include "montage/set.h"

const char *flinch_names_at(name_list list, int32_t index) {
    return *(const char *const *)(const void *)((const char *)list.names + list.stride * (size_t)index);
}

int32_t flinch_names_find(name_list list, const char *name) {
    for (int32_t i = 0; name && i < list.count; i++)
        if (strcmp(flinch_names_at(list, i), name) == 0)
            return i;
    return FLINCH_NONE;
}

void flinch_names_explain(name_list list, const char *kind, const char *name, const char *owner_kind,
                          const char *owner, flinch_status status, flinch_error *error) {
    spelling search = {.wanted = name ? name : ""};
    for (int32_t i = 0; error && i < list.count; i++)
        spelling_offer(&search, flinch_names_at(list, i));
    error_write(error, status, "%s \"%.100s\": no %s \"%.100s\"", owner_kind, owner, kind, search.wanted);
    if (error && search.nearest)
        error_write(error, status, "%s; the nearest is \"%.100s\"", error->message, search.nearest);
}

flinch_status flinch_montage_find_joint(const flinch_montage_set *set, const char *name,
                                        const char *owner_kind, const char *owner, int32_t *joint,
                                        flinch_error *error) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(set->def.skeleton);
    *joint = set->def.find_joint ? set->def.find_joint(set->def.user, name)
                                 : flinch_skeleton_find(set->def.skeleton, name);
    if (*joint >= 0 && *joint < skeleton->joint_count)
        return FLINCH_OK;
    flinch_names_explain(NAMES_OF(skeleton->names, skeleton->joint_count), "joint", name, owner_kind, owner,
                         FLINCH_UNKNOWN_JOINT, error);
    return FLINCH_UNKNOWN_JOINT;
}

const char *flinch_blend_curve_name(flinch_blend_curve curve) {
    static const char *const names[] = {"smooth", "linear", "ease_in", "ease_out", "inertial"};
    return (uint32_t)curve < (uint32_t)COUNT_OF(names) ? names[curve] : NULL;
}

const char *flinch_montage_event_kind_name(flinch_montage_event_kind kind) {
    static const char *const names[] = {"started",   "section",   "notify",      "notify_begin", "notify_end",
                                        "blend_out", "completed", "interrupted", "ended"};
    return (uint32_t)kind < (uint32_t)COUNT_OF(names) ? names[kind] : NULL;
}
