/* Animations. Channels that do not move a node, such as morph weights, count only toward a clip's length. */
#include "gltf/gltf.h"

static int32_t find_word(const char *word, const char *const *words) {
    for (int32_t i = 0; i < 3; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return FLINCH_NONE;
}

static bool read_channel(gltf *doc, const json_t *samplers, const json_t *channel, draft_clip *clip) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    static const char *const curves[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    const json_t *sampler = json_array_get(samplers, (size_t)flinch_gltf_whole(doc, channel, "sampler", -1));
    const json_t *target = member(channel, "target");
    flinch_track track = {.joint = flinch_gltf_index(doc, member(target, "node"), "nodes")};
    track.times = flinch_gltf_floats(doc, member(sampler, "input"), 1, &track.key_count);
    if (!track.times || !member(sampler, "output"))
        return DAMAGED(doc->load, "a channel of \"%.100s\" has no sampler with an input and an output",
                       clip->name);
    clip->duration = max_f(clip->duration, track.times[track.key_count - 1]);

    int32_t path = find_word(text_of(target, "path"), paths);
    if (path == FLINCH_NONE || track.joint == FLINCH_NONE)
        return true;
    const char *curve_name = text_of(sampler, "interpolation");
    int32_t curve = *curve_name ? find_word(curve_name, curves) : FLINCH_INTERPOLATION_LINEAR;
    if (curve == FLINCH_NONE)
        return DAMAGED(doc->load, "\"%.100s\" has the unknown interpolation \"%.40s\"", clip->name,
                       curve_name);
    if (track.key_count > INT32_MAX / 12)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "\"%.100s\" has too many keys", clip->name);
    track.channel = (flinch_channel)path;
    track.interpolation = (flinch_interpolation)curve;
    int32_t count = track.key_count * (curve == FLINCH_INTERPOLATION_CUBIC ? 3 : 1);
    track.values =
        flinch_gltf_floats(doc, member(sampler, "output"), path == FLINCH_CHANNEL_ROTATION ? 4 : 3, &count);
    clip->tracks[clip->track_count++] = track;
    return track.values != NULL;
}

bool flinch_gltf_read_animations(gltf *doc) {
    draft *file = doc->file;
    file->clip_count = length_of(doc->root, "animations");
    file->clips = TAKE(doc->load, draft_clip, file->clip_count);
    for (int32_t i = 0; i < file->clip_count && !failed(doc->load); i++) {
        const json_t *animation = item_at(doc, "animations", i), *channels = member(animation, "channels");
        draft_clip *clip = &file->clips[i];
        clip->name = flinch_io_copy_name(doc->load, text_of(animation, "name"));
        clip->tracks = TAKE(doc->load, flinch_track, json_array_size(channels));
        for (size_t k = 0; k < json_array_size(channels) && !failed(doc->load); k++)
            read_channel(doc, member(animation, "samplers"), json_array_get(channels, k), clip);
    }
    return !failed(doc->load);
}
