#include "subject.h"

#include "base/error.h"
#include "base/memory.h"

static bool is_walk(const char *name) {
    return strstr(name, "walk") || strstr(name, "Walk");
}

/* The shortest-named of the clips from `first` to `end` that is a walk, or FLINCH_NONE. */
static int32_t find_walk(const flinch_rig_info *info, int32_t first, int32_t end) {
    int32_t found = FLINCH_NONE;
    for (int32_t i = first; i < end; i++) {
        const char *name = flinch_clip_name(info->clips[i]);
        if (is_walk(name) && (found < 0 || strlen(name) < strlen(flinch_clip_name(info->clips[found]))))
            found = i;
    }
    return found;
}

static flinch_status choose_clips(subject *made, int32_t own_clips, flinch_error *error) {
    const flinch_rig_info *info = made->info;
    int32_t walk = find_walk(info, 0, own_clips);
    walk = walk < 0 ? find_walk(info, own_clips, info->clip_count) : walk;
    made->clips[0] = info->idle_clip < 0 ? 0 : info->idle_clip;
    made->clips[1] = walk < 0 ? 0 : walk;
    for (int32_t i = 0; i < COUNT_OF(made->clips); i++)
        if (!info->clip_count || flinch_clip_duration(info->clips[made->clips[i]]) < (float)BENCH_STEP)
            return FAIL(error, FLINCH_BAD_ASSET,
                        "the benchmarks need an idle and a walk, or a first clip, that move");
    return FLINCH_OK;
}

static flinch_status rig_with(subject *made, const flinch_model *model, const flinch_profile *profile,
                              flinch_error *error) {
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = profile;
    TRY(flinch_rig_create(&def, &made->rig, error));
    made->info = flinch_rig_data(made->rig);
    if (!made->info->mesh || !made->info->body_count)
        return FAIL(error, FLINCH_BAD_ASSET, "the benchmarks need a model with a mesh and bodies");
    return choose_clips(made, model->clip_count, error);
}

static flinch_status rig_with_montage(subject *made, const flinch_model *model, const flinch_clip *walk,
                                      flinch_error *error) {
    double length = (double)flinch_clip_duration(walk);
    flinch_segment_def segment = flinch_default_segment_def(flinch_clip_name(walk));
    flinch_section_def section = {.name = "loop", .next = "loop"};
    flinch_notify_def notifies[] = {{.name = "step", .time = 0.25 * length},
                                    {.name = "step", .time = 0.75 * length}};
    flinch_montage_def montage = flinch_default_montage_def("march");
    montage.segments = &segment;
    montage.sections = &section;
    montage.notifies = notifies;
    montage.segment_count = montage.section_count = 1;
    montage.notify_count = COUNT_OF(notifies);
    flinch_montage_def all[] = {
        [MONTAGE_IN_PLACE] = montage, [MONTAGE_TRAVELLING] = montage, [MONTAGE_LIMPING] = montage};
    all[MONTAGE_TRAVELLING].name = "march_on";
    all[MONTAGE_TRAVELLING].root_motion = true;
    flinch_segment_def part = segment;
    part.end = 0.8 * length;
    all[MONTAGE_LIMPING].name = "limp";
    all[MONTAGE_LIMPING].segments = &part;
    flinch_profile profile = flinch_default_profile();
    profile.montages = all;
    profile.montage_count = COUNT_OF(all);
    profile.tuning.auto_get_up = false;
    return rig_with(made, model, &profile, error);
}

/* The montage may name a clip that only a rig has, so the model is rigged twice. */
flinch_status subject_create(const flinch_model *model, subject *made, flinch_error *error) {
    subject plain = {0};
    *made = (subject){.joint_count = flinch_skeleton_data(model->skeleton)->joint_count};
    flinch_status status = rig_with(&plain, model, NULL, error);
    if (status == FLINCH_OK)
        status = rig_with_montage(made, model, plain.info->clips[plain.clips[1]], error);
    subject_free(&plain);
    return status;
}

void subject_free(subject *made) {
    assert_ok(flinch_rig_destroy(made->rig));
}
