/* From a file's animations to the model's clips. */
#include "model/draft.h"

/* What a clip costs for each joint, though no track moves it. */
#define BYTES_A_JOINT 64

static const char *file_stem(loader *load) {
    char *stem = (char *)flinch_io_copy_name(load, last_name(load->path));
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = 0;
    return stem;
}

/* Mixamo gives every clip the same name, and names the file after the move. */
static const char *clip_name(loader *load, const draft *file, const char *name) {
    if (load->path && (strstr(name, "mixamo.com") || (!*name && file->part_count == 0)))
        return file_stem(load);
    return *name ? name : "clip";
}

static flinch_clip *create_clip(loader *load, const draft *file, const draft_clip *from, const char *name,
                                const flinch_skeleton *skeleton) {
    if (!flinch_io_spend(load, (uint64_t)flinch_skeleton_data(skeleton)->joint_count * BYTES_A_JOINT))
        return NULL;
    flinch_clip_def def = flinch_default_clip_def(skeleton);
    flinch_track *tracks = TAKE(load, flinch_track, from->track_count);
    if (!tracks)
        return NULL;
    for (int32_t i = 0; i < from->track_count; i++) {
        flinch_track track = from->tracks[i];
        track.joint = file->nodes[track.joint].joint;
        if (track.joint != FLINCH_NONE)
            tracks[def.track_count++] = track;
    }
    def.name = name;
    def.tracks = tracks;
    def.duration = from->duration;
    def.allocator = load->def->allocator;
    flinch_clip *clip = NULL;
    return flinch_clip_create(&def, &clip, &load->error) == FLINCH_OK ? clip : NULL;
}

const char **flinch_io_make_room_for_clips(loader *load, const draft *file, owned_model *owned) {
    flinch_model *model = &owned->model;
    int32_t first = model->clip_count, count = first + file->clip_count;
    if (count > FLINCH_MAX_MODEL_CLIPS)
        (void)REFUSE(load, FLINCH_OVER_LIMIT, "it makes %d clips; the limit is %d", count,
                     FLINCH_MAX_MODEL_CLIPS);
    const char **names = TAKE(load, const char *, count);
    const flinch_clip **clips = names ? ARENA_NEW(&owned->memory, const flinch_clip *, count) : NULL;
    if (!clips) {
        out_of_memory(load);
        return NULL;
    }
    for (int32_t i = 0; i < count; i++) {
        clips[i] = i < first ? model->clips[i] : NULL;
        names[i] =
            i < first ? flinch_clip_name(clips[i]) : clip_name(load, file, file->clips[i - first].name);
    }
    model->clips = clips;
    return flinch_io_make_unique(load, names, count) ? names + first : NULL;
}

bool flinch_io_build_clips(loader *load, const draft *file, owned_model *owned) {
    flinch_model *model = &owned->model;
    const char **names = flinch_io_make_room_for_clips(load, file, owned);
    for (int32_t i = 0; names && i < file->clip_count && !failed(load); i++)
        ((const flinch_clip **)model->clips)[model->clip_count++] =
            create_clip(load, file, &file->clips[i], names[i], model->skeleton);
    return !failed(load);
}
