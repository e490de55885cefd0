/* Clips from Animation resources. Godot samples them, so that they play as they do in its own mixers. */
#include "flinch/pose.h"
#include "import/import.h"
#include "node/montage.h"

#include <string.h>

#define CURVE_RATE 60 /* samples a second, of a track that is not straight between its keys */
#define SHORTEST_CLIP 1e-3

gd_container *animation_names_of(gd_object mixer) {
    return mixer ? gd_unwrap(GD(ARRAY),
                             gd_wrap(GD(PACKED_STRING_ARRAY), AnimationMixer_get_animation_list(mixer)))
                 : gd_new(GD(ARRAY));
}

/* With no `root`, any node's bone of the right name will do. */
static int32_t joint_of_track(const import_job *job, gd_object root, const char *path) {
    const char *colon = strchr(path, ':');
    if (!colon || (root && Node_get_node_or_null(root, gd_format("%.*s", (int)(colon - path), path)) !=
                               job->source->skeleton))
        return FLINCH_NONE;
    int64_t bone = Skeleton3D_find_bone(job->source->skeleton, colon + 1);
    return bone < 0 ? FLINCH_NONE : job->asset->joint_of_bone[bone];
}

static bool is_straight(gd_object animation, int64_t track) {
    bool straight =
        Animation_track_get_interpolation_type(animation, track) == Animation_INTERPOLATION_LINEAR;
    if (Animation_track_is_compressed(animation, track))
        return false; /* its keys are slow to find by index */
    for (int64_t k = Animation_track_get_key_count(animation, track) - 1; straight && k >= 0; k--)
        straight = Animation_track_get_key_transition(animation, track, k) == 1;
    return straight;
}

/* They take in both ends, where a loop wraps. */
static float *sample_times(gd_object animation, int64_t track, float length, int32_t *count) {
    bool straight = is_straight(animation, track);
    int32_t inner = straight ? (int32_t)Animation_track_get_key_count(animation, track)
                             : (int32_t)(length * CURVE_RATE) + 1;
    float *times = GD_SCRATCH(float, inner + 2);
    *count = 1;
    for (int32_t k = 0; k < inner; k++) {
        float time =
            straight ? (float)Animation_track_get_key_time(animation, track, k) : (float)k / CURVE_RATE;
        if (time > times[*count - 1] && time < length)
            times[(*count)++] = time;
    }
    times[(*count)++] = length;
    return times;
}

static flinch_track sample_track(gd_object animation, int64_t index, flinch_track track, float length,
                                 float motion_scale) {
    track.times = sample_times(animation, index, length, &track.key_count);
    void *values = GD_SCRATCH(quat, track.key_count);
    for (int32_t k = 0; k < track.key_count; k++)
        if (track.channel == FLINCH_CHANNEL_ROTATION)
            ((quat *)values)[k] =
                Animation_rotation_track_interpolate(animation, index, track.times[k], false);
        else if (track.channel == FLINCH_CHANNEL_SCALE)
            ((vec3 *)values)[k] = Animation_scale_track_interpolate(animation, index, track.times[k], false);
        else
            ((vec3 *)values)[k] = v3_scale(
                Animation_position_track_interpolate(animation, index, track.times[k], false), motion_scale);
    track.values = values;
    return track;
}

/* The clip as Godot plays it. */
static flinch_status create_imported(const import_job *job, flinch_clip_def def, flinch_clip **clip) {
    flinch_track *tracks = GD_SCRATCH(flinch_track, def.track_count);
    for (int32_t t = 0; t < def.track_count; t++) {
        tracks[t] = def.tracks[t];
        tracks[t].joint = job->imported_joint_of_bone[job->asset->bone_of_joint[tracks[t].joint]];
    }
    def.skeleton = job->imported;
    def.tracks = tracks;
    def.tolerance /= 10;
    return flinch_clip_create(&def, clip, job->error);
}

/* Replaces the tracks of each joint that has a new parent with ones that put it in the same places. */
static flinch_status rehang_tracks(const import_job *job, flinch_clip_def *def) {
    const rig_asset *asset = job->asset;
    const int32_t *parents = flinch_skeleton_data(asset->skeleton)->parents;
    flinch_clip *imported;
    TRY(create_imported(job, *def, &imported));
    int32_t key_count = (int32_t)ceilf(def->duration * CURVE_RATE) + 1, kept = 0;
    float *times = GD_SCRATCH(float, key_count);
    flinch_track *tracks = GD_SCRATCH(flinch_track, def->track_count + 3 * asset->joint_count);
    for (int32_t t = 0; t < def->track_count; t++)
        if (!is_rehung(asset, parents, def->tracks[t].joint))
            tracks[kept++] = def->tracks[t];
    def->tracks = tracks;
    def->track_count = kept;
    for (int32_t j = 1; j < asset->joint_count; j++)
        for (int channel = 0; channel < 3 && is_rehung(asset, parents, j); channel++)
            tracks[def->track_count++] =
                (flinch_track){j, (flinch_channel)channel, .key_count = key_count, .times = times,
                               .values = GD_SCRATCH(float, 4 * key_count)};

    flinch_pose *pose = flinch_pose_init(job->imported, gd_scratch(1, flinch_pose_size(job->imported)));
    mat3x4 *places = GD_SCRATCH(mat3x4, asset->joint_count);
    for (int32_t k = 0; k < key_count; k++) {
        times[k] = def->duration * (float)k / (float)(key_count - 1);
        assert_ok(flinch_pose_sample(pose, imported, times[k]));
        assert_ok(flinch_pose_to_model(pose, job->imported, places));
        for (const flinch_track *three = tracks + kept; three < tracks + def->track_count; three += 3) {
            int32_t bone = asset->bone_of_joint[three->joint];
            flinch_transform local =
                transform_between(places[job->imported_joint_of_bone[job->bone_parents[bone]]],
                                  places[job->imported_joint_of_bone[bone]]);
            ((vec3 *)three[FLINCH_CHANNEL_TRANSLATION].values)[k] = local.translation;
            ((quat *)three[FLINCH_CHANNEL_ROTATION].values)[k] = local.rotation;
            ((vec3 *)three[FLINCH_CHANNEL_SCALE].values)[k] = local.scale;
        }
    }
    flinch_clip_destroy(imported);
    return FLINCH_OK;
}

static flinch_status add_clip(import_job *job, gd_object animation, gd_object root, const char *name) {
    rig_asset *asset = job->asset;
    gd_scope scope = gd_begin();
    flinch_clip_def def = flinch_default_clip_def(asset->skeleton);
    int64_t count = Animation_get_track_count(animation);
    flinch_track *tracks = GD_SCRATCH(flinch_track, count);
    def.name = profile_spelling(job, name);
    def.tracks = tracks;
    def.duration = (float)fmin(fmax(Animation_get_length(animation), SHORTEST_CLIP), FLINCH_MAX_CLIP_SECONDS);
    for (int64_t t = 0; t < count; t++) {
        int64_t channel =
            Animation_track_get_type(animation, t) - Animation_TYPE_POSITION_3D; /* then rotation and scale */
        if (channel < 0 || channel > FLINCH_CHANNEL_SCALE || !Animation_track_is_enabled(animation, t) ||
            !Animation_track_get_key_count(animation, t))
            continue;
        flinch_track track = {joint_of_track(job, root, Animation_track_get_path(animation, t)),
                              (flinch_channel)channel, .reserved = {0}};
        if (track.joint != FLINCH_NONE)
            tracks[def.track_count++] = sample_track(
                animation, t, track, def.duration, (float)Skeleton3D_get_motion_scale(job->source->skeleton));
    }
    flinch_status status = job->imported ? rehang_tracks(job, &def) : FLINCH_OK;
    if (status == FLINCH_OK)
        status = flinch_clip_create(&def, &asset->clips[asset->clip_count], job->error);
    if (status == FLINCH_OK)
        asset->animation_names[asset->clip_count++] =
            memcpy(gd_allocate(strlen(name) + 1, 1), name, strlen(name));
    gd_end(scope);
    return status;
}

flinch_status import_clips(import_job *job) {
    const rig_source *source = job->source;
    gd_container *names = animation_names_of(source->mixer);
    size_t count = (size_t)gd_count(names) + (size_t)gd_count(source->montages);
    job->asset->clips = gd_allocate(count, sizeof(flinch_clip *));
    job->asset->animation_names = gd_allocate(count, sizeof(char *));
    for (int32_t i = 0; i < gd_count(names); i++) {
        const char *name = gd_as_text(gd_item(names, i));
        gd_object root = Node_get_node_or_null(source->mixer, AnimationMixer_get_root_node(source->mixer));
        TRY(add_clip(job, AnimationMixer_get_animation(source->mixer, name), root, name));
    }
    for (int32_t i = 0; i < gd_count(source->montages); i++) {
        montage_settings montage = montage_read(gd_item(source->montages, i));
        if (!*montage.name || !montage.animation)
            return FAIL(job->error, FLINCH_BAD_ASSET,
                        "entry %d of Montages needs both a name and an animation", i);
        TRY(add_clip(job, montage.animation, NULL,
                     gd_format("[%d]", i))); /* which no animation can be called */
    }
    return FLINCH_OK;
}
