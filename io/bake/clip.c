/* Writes the recorded frames as one animation. */
#include "bake/bake.h"

/* Less than this, relative to the value's size, is the noise of taking matrices apart. */
#define NOISE 2e-6f

typedef struct clip_writer {
    glb *out;
    const bake_keys *keys;
    json_t *animation;
    int32_t all_times, first_time; /* accessors */
} clip_writer;

static int32_t write_times(glb *out, const float *times, int32_t count) {
    int32_t accessor = flinch_glb_accessor(out, times, GLTF_FLOAT, 1, (size_t)count, 0);
    flinch_glb_bound(out, accessor, times, 1, count, false);
    return accessor;
}

static void add_channel(const clip_writer *clip, int32_t node, const char *path, int32_t input,
                        int32_t output) {
    int32_t sampler = flinch_glb_append(clip->out, clip->animation, "samplers",
                                        json_pack("{si si}", "input", input, "output", output));
    flinch_glb_append(clip->out, clip->animation, "channels",
                      json_pack("{si s{si ss}}", "sampler", sampler, "target", "node", node, "path", path));
}

/* A rotation is given the sign that is nearer to `previous`. */
static void read_channel(const flinch_transform *local, flinch_channel channel, const float *previous,
                         float *value) {
    if (channel != FLINCH_CHANNEL_ROTATION) {
        *(vec3 *)value = channel == FLINCH_CHANNEL_SCALE ? local->scale : local->translation;
        return;
    }
    quat q = local->rotation;
    *(quat *)value = previous && quat_dot(q, *(const quat *)previous) < 0 ? quat_negate(q) : q;
}

static bool differs(const float *a, const float *b, int32_t width) {
    for (int32_t k = 0; k < width; k++)
        if (fabsf(a[k] - b[k]) > NOISE * max_f(1, fabsf(a[k])))
            return true;
    return false;
}

/* A channel that holds still has one key, or none if it is at rest. The first of all gives the clip its
 * length. */
static void write_joint_channel(const clip_writer *clip, int32_t joint, flinch_channel channel) {
    int32_t width = channel == FLINCH_CHANNEL_ROTATION ? 4 : 3, count = clip->out->bake->frame_count;
    flinch_transform rest = bake_rest(clip->out->bake, joint);
    float *values = ARENA_NEW(&clip->out->scratch, float, width *(count + 1));
    if (!values)
        return;
    read_channel(&rest, channel, NULL, values);
    float *keys = values + width;
    bool moves = joint == 0 && channel == FLINCH_CHANNEL_TRANSLATION;
    for (int32_t i = 0; i < count; i++) {
        read_channel(&clip->keys->frames[i]->locals[joint], channel, values + width * i, keys + width * i);
        moves |= differs(keys, keys + width * i, width);
    }
    if (moves || differs(values, keys, width))
        add_channel(clip, joint, gltf_path(channel), moves ? clip->all_times : clip->first_time,
                    flinch_glb_accessor(clip->out, keys, GLTF_FLOAT, width, moves ? (size_t)count : 1, 0));
}

static bool same_morphs(const flinch_bake *bake, const baked_frame *a, const baked_frame *b) {
    return !differs(a->morph_weights, b->morph_weights, bake->def.model->morph_count);
}

/* The weights at frame `i`, between the kept frames around it. */
static void fill_weights(const clip_writer *clip, int32_t i, float *weights) {
    const bake_keys *keys = clip->keys;
    int32_t from = i, to = i;
    while (!keys->kept[from])
        from--;
    while (!keys->kept[to])
        to++;
    float span = keys->frames[to]->time - keys->frames[from]->time;
    float t = from == to ? 0 : (keys->frames[i]->time - keys->frames[from]->time) / span;
    for (int32_t k = 0; k < clip->out->bake->def.model->morph_count; k++)
        weights[k] = keys->frames[i]->morph_weights[k];
    if (keys->targets[to] != FLINCH_NONE)
        weights[keys->targets[to]] = t;
    if (keys->targets[from] != FLINCH_NONE)
        weights[keys->targets[from]] = 1 - t;
}

/* Keys go where a dent's target peaks, starts or ends, and where the model's own morphs change. */
static int32_t choose_weight_keys(const clip_writer *clip, bool *keyed) {
    const bake_keys *keys = clip->keys;
    int32_t frames = clip->out->bake->frame_count, count = 0;
    keyed[0] = true;
    for (int32_t i = 1, kept = 0; i < frames; i++) {
        if (!same_morphs(clip->out->bake, keys->frames[i - 1], keys->frames[i]))
            keyed[i - 1] = keyed[i] = true;
        if (keys->kept[i] && keys->targets[i] != keys->targets[kept])
            keyed[kept] = keyed[i] = true;
        kept = keys->kept[i] ? i : kept;
    }
    for (int32_t i = 0; i < frames; i++)
        count += keyed[i];
    return count;
}

static void write_weights(const clip_writer *clip, int32_t node) {
    glb *out = clip->out;
    bool *keyed = ARENA_NEW(&out->scratch, bool, out->bake->frame_count);
    if (!keyed)
        return;
    int32_t count = choose_weight_keys(clip, keyed);
    size_t width = (size_t)clip->keys->target_count;
    float *times = ARENA_NEW(&out->scratch, float, count),
          *weights = ARENA_NEW(&out->scratch, float, width *count);
    if (!times || !weights)
        return;
    for (int32_t i = 0, key = 0; key < count; key += keyed[i++])
        if (keyed[i]) {
            times[key] = clip->keys->frames[i]->time;
            fill_weights(clip, i, weights + width * key);
        }
    int32_t input = write_times(out, times, count);
    add_channel(clip, node, "weights", input,
                flinch_glb_accessor(out, weights, GLTF_FLOAT, 1, width * count, 0));
}

void flinch_bake_write_clip(glb *out, const bake_keys *keys, int32_t mesh_node) {
    const flinch_bake *bake = out->bake;
    float *times = ARENA_NEW(&out->scratch, float, bake->frame_count);
    if (!times)
        return;
    for (int32_t i = 0; i < bake->frame_count; i++)
        times[i] = keys->frames[i]->time;
    clip_writer clip = {out, keys, json_pack("{so}", "name", flinch_glb_name(out, bake->def.clip_name)), 0,
                        0};
    clip.all_times = write_times(out, times, bake->frame_count);
    clip.first_time = write_times(out, times, 1);
    for (int32_t i = 0; i < 3 * bake->skeleton->joint_count; i++)
        write_joint_channel(&clip, i / 3, (flinch_channel)(i % 3));
    if (mesh_node != FLINCH_NONE && keys->target_count > 0)
        write_weights(&clip, mesh_node);
    flinch_glb_append(out, out->root, "animations", clip.animation);
}
