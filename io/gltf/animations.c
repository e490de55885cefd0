/* Animations. A channel that moves neither a node nor a morph counts only toward its clip's length. */
#include "gltf/gltf.h"

static int32_t find_word(const char *word, const char *const *words) {
    for (int32_t i = 0; i < 3; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return FLINCH_NONE;
}

/* Most channels share their times with others. */
static void read_times(gltf *doc, const json *input, flinch_track *track) {
    int32_t accessor = index_of(doc, input, "accessors");
    if (accessor == FLINCH_NONE)
        return;
    gltf_times *known = &doc->recent_times[accessor % COUNT_OF(doc->recent_times)];
    if (!known->times || known->accessor != accessor) {
        *known = (gltf_times){.accessor = accessor};
        known->times = flinch_gltf_shared_floats(doc, input, 1, &known->count);
    }
    track->times = known->times;
    track->key_count = known->count;
}

static const float *read_values(gltf *doc, const json *sampler, const flinch_track *track, int32_t width,
                                int32_t per_key) {
    int64_t wanted = (int64_t)track->key_count * per_key;
    if (wanted > FLINCH_MAX_CLIP_KEYS) {
        (void)REFUSE(doc->load, FLINCH_OVER_LIMIT, "a track has %lld keys; the limit is %d",
                     (long long)wanted, FLINCH_MAX_CLIP_KEYS);
        return NULL;
    }
    int32_t count = (int32_t)wanted * (track->interpolation == FLINCH_INTERPOLATION_CUBIC ? 3 : 1);
    const json *output = member(sampler, "output");
    /* The keys of a file of clips are changed in place, to fit the model. */
    return doc->clips_only ? flinch_gltf_floats(doc, output, width, &count)
                           : flinch_gltf_shared_floats(doc, output, width, &count);
}

static bool read_morph_track(gltf *doc, const json *sampler, const flinch_track *keys,
                             const draft_clip *clip) {
    draft *file = doc->file;
    const draft_node *node = &file->nodes[keys->joint];
    if (node->morph_count == 0)
        return true;
    for (int32_t i = 1; i < keys->key_count; i++)
        if (keys->times[i] < keys->times[i - 1])
            return DAMAGED(doc->load, "the morph keys of \"%.100s\" go back in time", clip->name);
    file->morph_tracks[file->morph_track_count++] =
        (flinch_morph_track){.clip = (int32_t)(clip - file->clips),
                             .first_morph = node->first_morph,
                             .morph_count = node->morph_count,
                             .interpolation = keys->interpolation,
                             .key_count = keys->key_count,
                             .times = keys->times,
                             .values = read_values(doc, sampler, keys, 1, node->morph_count)};
    return !failed(doc->load);
}

static bool read_channel(gltf *doc, const json *samplers, const json *channel, draft_clip *clip) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    static const char *const curves[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    const json *sampler = list_item(samplers, (size_t)whole_of(doc, channel, "sampler", -1));
    const json *target = member(channel, "target");
    flinch_track track = {.joint = index_of(doc, member(target, "node"), "nodes")};
    read_times(doc, member(sampler, "input"), &track);
    if (!track.times || !member(sampler, "output"))
        return DAMAGED(doc->load, "a channel of \"%.100s\" has no sampler with an input and an output",
                       clip->name);
    clip->duration = max_f(clip->duration, track.times[track.key_count - 1]);

    const char *curve_name = text_of(sampler, "interpolation");
    int32_t curve = *curve_name ? find_word(curve_name, curves) : FLINCH_INTERPOLATION_LINEAR;
    if (curve == FLINCH_NONE)
        return DAMAGED(doc->load, "\"%.100s\" has the unknown interpolation \"%.40s\"", clip->name,
                       curve_name);
    track.interpolation = (flinch_interpolation)curve;
    if (track.joint == FLINCH_NONE)
        return true;
    if (strcmp(text_of(target, "path"), "weights") == 0)
        return read_morph_track(doc, sampler, &track, clip);
    int32_t path = find_word(text_of(target, "path"), paths);
    if (path == FLINCH_NONE)
        return true;
    track.channel = (flinch_channel)path;
    track.values = read_values(doc, sampler, &track, path == FLINCH_CHANNEL_ROTATION ? 4 : 3, 1);
    clip->tracks[clip->track_count++] = track;
    return track.values != NULL;
}

bool flinch_gltf_read_animations(gltf *doc) {
    draft *file = doc->file;
    file->clip_count = length_of(doc->root, "animations");
    file->clips = TAKE(doc->load, draft_clip, file->clip_count);
    uint64_t channel_count = 0;
    for (int32_t i = 0; file->morph_count > 0 && i < file->clip_count; i++)
        channel_count += (uint64_t)length_of(item_at(doc, "animations", i), "channels");
    file->morph_tracks = TAKE(doc->load, flinch_morph_track, channel_count);
    for (int32_t i = 0; i < file->clip_count && !failed(doc->load); i++) {
        const json *animation = item_at(doc, "animations", i), *channels = member(animation, "channels");
        draft_clip *clip = &file->clips[i];
        clip->name = flinch_io_copy_name(doc->load, text_of(animation, "name"));
        clip->tracks = TAKE(doc->load, flinch_track, list_length(channels));
        for (size_t k = 0; k < list_length(channels) && !failed(doc->load); k++)
            read_channel(doc, member(animation, "samplers"), list_item(channels, k), clip);
    }
    return !failed(doc->load);
}
