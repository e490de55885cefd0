/* Adds the clips of another file to a model: copied if they are for its rig, and otherwise retargeted. */
#include "base/spelling.h"
#include "flinch/retarget.h"
#include "mend/mend.h"

/* What retargeting writes for each of the model's joints in each second of a clip, at least. */
#define BYTES_A_JOINT_SECOND (30 * sizeof(quat))

/* The profile's entry for this file's name, else its entry for every file. */
static flinch_clip_file_def find_correction(const loader *load, const flinch_model *model) {
    const flinch_profile *profile = load->def->profile ? load->def->profile : model->profile;
    flinch_clip_file_def found = {0};
    for (int32_t i = 0; profile && profile->clip_files && i < profile->clip_file_count; i++) {
        const flinch_clip_file_def *entry = &profile->clip_files[i];
        if (entry->name && load->path && strcmp(entry->name, last_name(load->path)) == 0)
            return *entry;
        if (entry->name && strcmp(entry->name, "*") == 0)
            found = *entry;
    }
    return found;
}

/* A unit that is on a joint's scale track, and not on its node, is part of its rest. */
static void rest_at_steady_scales(draft *file) {
    const draft_clip *clip = file->clips;
    for (const flinch_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track->channel != FLINCH_CHANNEL_SCALE)
            continue;
        vec3 scale = vector_key(track, 0);
        if (scale.x > 1e-6f && key_spread(track) < 1e-3f * scale.x)
            file->nodes[track->joint].local.scale = scale;
    }
}

static bool refuse_clips(loader *load, const flinch_model *source) {
    error_write(&load->error, load->error.status, "cannot fit clip \"%.60s\"%s: %s",
                flinch_clip_name(source->clips[0]), source->clip_count > 1 ? " or its others" : "",
                load->error.message);
    return false;
}

/* A fit by name is no fit if the clips move only joints that the model lacks. */
static bool check_some_move(loader *load, const draft *file, const flinch_retargeter_info *info,
                            const flinch_skeleton_def *model) {
    bool *followed = TAKE(load, bool, file->node_count);
    if (!followed || info->fit != FLINCH_FIT_BY_NAME)
        return followed;
    for (int32_t j = 0; j < model->joint_count; j++)
        if (info->source_joints[j] != FLINCH_NONE)
            followed[info->source_joints[j]] = true;
    spelling search = {.wanted = ""};
    for (const draft_clip *clip = file->clips; clip < file->clips + file->clip_count; clip++)
        for (int32_t i = 0; i < clip->track_count; i++) {
            const draft_node *node = &file->nodes[clip->tracks[i].joint];
            if (node->joint != FLINCH_NONE && followed[node->joint])
                return true;
            search.wanted = node->name;
        }
    for (int32_t j = 0; j < model->joint_count; j++)
        spelling_offer(&search, model->names[j]);
    return REFUSE(load, FLINCH_UNKNOWN_JOINT,
                  "it moves no joint of the model: the nearest to \"%.60s\" is \"%.60s\"", search.wanted,
                  search.nearest);
}

static bool fit_clips(loader *load, const draft *file, const flinch_model *source,
                      flinch_retargeter *retargeter, owned_model *owned) {
    flinch_model *model = &owned->model;
    double joint_count = flinch_skeleton_data(model->skeleton)->joint_count;
    if (!check_some_move(load, file, flinch_retargeter_data(retargeter),
                         flinch_skeleton_data(model->skeleton)))
        return refuse_clips(load, source);
    const char **names = flinch_io_make_room_for_clips(load, file, owned);
    for (int32_t i = 0; names && i < source->clip_count; i++) {
        double size = (double)flinch_clip_duration(source->clips[i]) * joint_count * BYTES_A_JOINT_SECOND;
        flinch_clip *clip;
        if (!flinch_io_spend(load, (uint64_t)size) ||
            flinch_retargeter_fit(retargeter, source->clips[i], names[i], &clip, &load->error) != FLINCH_OK)
            return false;
        ((const flinch_clip **)model->clips)[model->clip_count++] = clip;
    }
    return !failed(load);
}

static bool retarget(loader *load, draft *file, const flinch_clip_file_def *correction, owned_model *owned,
                     flinch_clip_source *record, const char **joints) {
    owned_model source = {.memory.allocator = load->def->allocator};
    flinch_retargeter_def def = flinch_default_retargeter_def(&source.model, &owned->model);
    def.profile = load->def->profile;
    def.pairs = correction->pairs;
    def.pair_count = correction->pair_count;
    def.allocator = load->def->allocator;
    flinch_retargeter *retargeter = NULL;
    rest_at_steady_scales(file);
    bool fitted = flinch_io_choose_joints(load, file) && flinch_io_rest_in_bind_pose(load, file) &&
                  flinch_io_build_skeleton(load, file, &source) &&
                  flinch_io_build_clips(load, file, &source) &&
                  (flinch_retargeter_create(&def, &retargeter, &load->error) == FLINCH_OK ||
                   refuse_clips(load, &source.model)) &&
                  fit_clips(load, file, &source.model, retargeter, owned);
    if (fitted) {
        const flinch_retargeter_info *info = flinch_retargeter_data(retargeter);
        const char *const *names = flinch_skeleton_data(source.model.skeleton)->names;
        record->fit = info->fit;
        record->scale = info->scale;
        for (int32_t j = 0; j < flinch_skeleton_data(owned->model.skeleton)->joint_count; j++)
            if (info->source_joints[j] != FLINCH_NONE)
                joints[j] = arena_string(&owned->memory, names[info->source_joints[j]]);
    }
    flinch_retargeter_destroy(retargeter);
    flinch_io_free_model(&source);
    return fitted;
}

static bool copy(loader *load, draft *file, owned_model *owned, const char **joints) {
    flinch_transform placement = transform_identity();
    placement.translation = load->def->offset;
    if (!flinch_io_place_nodes(load, file, placement) ||
        !flinch_io_match_skeleton(load, file, owned->model.skeleton))
        return false;
    for (const draft_node *node = file->nodes; node < file->nodes + file->node_count; node++)
        if (node->joint != FLINCH_NONE)
            joints[node->joint] = arena_string(&owned->memory, node->name);
    return flinch_io_build_clips(load, file, owned);
}

static bool hang_twins(loader *load, draft *file) {
    rehanging plan;
    return flinch_io_choose_joints(load, file) && flinch_io_start_rehanging(load, file, &plan) &&
           flinch_io_find_twins(load, file, &plan) && flinch_io_rehang(load, file, &plan);
}

bool flinch_io_add_clip_file(loader *load, draft *file, owned_model *owned) {
    flinch_model *model = &owned->model;
    int64_t track_count = 0;
    for (int32_t i = 0; i < file->clip_count; i++)
        track_count += file->clips[i].track_count;
    if (track_count == 0)
        return DAMAGED(load, "it holds no clips");
    const char **joints =
        ARENA_NEW(&owned->memory, const char *, flinch_skeleton_data(model->skeleton)->joint_count);
    if (!joints)
        return out_of_memory(load);
    flinch_clip_source *record = (flinch_clip_source *)&model->clip_sources[model->clip_source_count++];
    *record = (flinch_clip_source){.path = arena_string(&owned->memory, load->path),
                                   .first_clip = model->clip_count,
                                   .clip_count = file->clip_count,
                                   .scale = 1,
                                   .joints = joints};
    flinch_clip_file_def correction = find_correction(load, model);
    if (!load->def->as_saved && !hang_twins(load, file))
        return false;
    bool same =
        correction.pair_count == 0 && !owned->placed && flinch_io_is_same_rig(load, file, model->skeleton);
    return !failed(load) &&
           (same ? copy(load, file, owned, joints)
                 : retarget(load, file, &correction, owned, record, joints)) &&
           (!owned->memory.failed || out_of_memory(load));
}
