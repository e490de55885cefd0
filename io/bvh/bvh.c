/* Biovision's BVH: a tree of joints with offsets, then a row of numbers for each frame. It has no unit and no
 * mesh. */
#include "model/draft.h"

#include <ctype.h>
#include <strings.h>

#define MAX_CHANNELS 9

typedef struct bvh_joint {
    int32_t count;
    struct {
        flinch_channel kind;
        int32_t axis;
    } channels[MAX_CHANNELS];
    float *values[3]; /* of each flinch_channel that it has */
} bvh_joint;

typedef struct bvh {
    loader *load;
    draft *file;
    bytes rest;
    int32_t line, capacity, channel_count;
    bvh_joint *joints;
} bvh;

static void skip_blanks(bvh *in) {
    for (; in->rest.size > 0 && isspace(*in->rest.data); in->rest = bytes_after(in->rest, 1))
        in->line += *in->rest.data == '\n' || (*in->rest.data == '\r' && !starts_with(in->rest, "\r\n"));
}

/* A brace is a word of its own, and a colon ends one. */
static bytes next_word(bvh *in) {
    skip_blanks(in);
    bytes word = {in->rest.data, 0};
    while (word.size < in->rest.size && !isspace(word.data[word.size])) {
        bool brace = word.data[word.size] == '{' || word.data[word.size] == '}';
        word.size += !brace || word.size == 0;
        if (brace || word.data[word.size - 1] == ':')
            break;
    }
    in->rest = bytes_after(in->rest, word.size);
    return word;
}

static bool is(bytes word, const char *text) {
    return word.size == strlen(text) && strncasecmp((const char *)word.data, text, word.size) == 0;
}

static bool unexpected(bvh *in, bytes word, const char *wanted) {
    if (word.size == 0)
        return DAMAGED(in->load, "line %d: the BVH is cut short, where %s should be", in->line, wanted);
    return DAMAGED(in->load, "line %d: \"%.*s\" is where %s should be", in->line,
                   word.size < 40 ? (int)word.size : 40, (const char *)word.data, wanted);
}

static bool expect(bvh *in, const char *text) {
    bytes word = next_word(in);
    return is(word, text) || unexpected(in, word, text);
}

static int32_t take_sign(bytes *rest) {
    int32_t sign = starts_with(*rest, "-") ? -1 : 1;
    *rest = bytes_after(*rest, sign < 0 || starts_with(*rest, "+"));
    return sign;
}

/* Appends the digits to `value`, and gives how many. */
static double take_digits(bytes *rest, double *value) {
    double count = 0;
    for (; rest->size > 0 && isdigit(*rest->data); *rest = bytes_after(*rest, 1), count++)
        *value = 10 * *value + (*rest->data - '0');
    return count;
}

/* Not strtod, which would go by the game's locale. */
static double next_number(bvh *in) {
    bytes word = next_word(in), rest = word;
    double value = 0, exponent = 0, decimals = 0, sign = take_sign(&rest),
           digits = take_digits(&rest, &value);
    if (starts_with(rest, ".")) {
        rest = bytes_after(rest, 1);
        decimals = take_digits(&rest, &value);
    }
    if (rest.size > 1 && tolower(*rest.data) == 'e') {
        rest = bytes_after(rest, 1);
        double exponent_sign = take_sign(&rest);
        take_digits(&rest, &exponent);
        exponent *= exponent_sign;
    }
    value *= sign * pow(10, exponent - decimals);
    return (digits + decimals > 0 && rest.size == 0 && fabs(value) < 1e30) || unexpected(in, word, "a number")
               ? value
               : 0;
}

static int32_t next_count(bvh *in, int32_t most, const char *what) {
    double count = next_number(in);
    if (count >= 0 && count <= most && count == floor(count))
        return (int32_t)count;
    return DAMAGED(in->load, "line %d: %g is no count of %s; the most is %d", in->line, count, what, most);
}

/* The rest of the line, since names may hold spaces. */
static const char *next_name(bvh *in, const char *prefix, const char *suffix) {
    while (starts_with(in->rest, " ") || starts_with(in->rest, "\t"))
        in->rest = bytes_after(in->rest, 1);
    bytes name = {in->rest.data, 0};
    while (name.size < in->rest.size && !strchr("\r\n{", name.data[name.size]))
        name.size++;
    in->rest = bytes_after(in->rest, name.size);
    while (name.size > 0 && isspace(name.data[name.size - 1]))
        name.size--;
    size_t size = strlen(prefix) + name.size + strlen(suffix) + 1;
    char *text = TAKE(in->load, char, size);
    if (text)
        (void)snprintf(text, size, "%s%.*s%s", prefix, *suffix ? 0 : (int)name.size, (const char *)name.data,
                       suffix);
    return flinch_io_copy_name(in->load, text);
}

static void read_channels(bvh *in, bvh_joint *joint) {
    static const char *const kinds[] = {"position", "rotation", "scale"};
    in->channel_count -= joint->count;
    joint->count = next_count(in, MAX_CHANNELS, "channels");
    in->channel_count += joint->count;
    for (int32_t i = 0; i < joint->count && !failed(in->load); i++) {
        bytes word = next_word(in);
        int32_t axis = word.size > 0 ? toupper(*word.data) - 'X' : -1, kind = 0;
        while (axis >= 0 && kind < COUNT_OF(kinds) && !is(bytes_after(word, 1), kinds[kind]))
            kind++;
        if (axis < 0 || axis > 2 || kind == COUNT_OF(kinds))
            unexpected(in, word, "a channel such as Zrotation");
        joint->channels[i].kind = (flinch_channel)kind;
        joint->channels[i].axis = axis;
    }
}

static int32_t open_joint(bvh *in, int32_t parent, bool is_end) {
    draft *file = in->file;
    const char *name = is_end ? next_name(in, file->nodes[parent].name, "_end") : next_name(in, "", "");
    if (!expect(in, "{"))
        return FLINCH_NONE;
    if (file->node_count == in->capacity) {
        (void)REFUSE(in->load, FLINCH_OVER_LIMIT, "it has over %d joints, the limit", FLINCH_MAX_JOINTS);
        return FLINCH_NONE;
    }
    file->nodes[file->node_count] =
        (draft_node){.name = name, .parent = parent, .local = transform_identity()};
    return file->node_count++;
}

static bool read_hierarchy(bvh *in) {
    int32_t open = FLINCH_NONE;
    expect(in, "HIERARCHY");
    while (!failed(in->load)) {
        bytes word = next_word(in);
        if (open == FLINCH_NONE && in->file->node_count > 0 && is(word, "MOTION"))
            return true;
        if (is(word, open == FLINCH_NONE ? "ROOT" : "JOINT") || (open != FLINCH_NONE && is(word, "End")))
            open = open_joint(in, open, is(word, "End"));
        else if (open == FLINCH_NONE)
            unexpected(in, word, "ROOT or MOTION");
        else if (is(word, "OFFSET"))
            for (int axis = 0; axis < 3; axis++)
                ((float *)&in->file->nodes[open].local.translation)[axis] = (float)next_number(in);
        else if (is(word, "CHANNELS"))
            read_channels(in, &in->joints[open]);
        else if (is(word, "}"))
            open = in->file->nodes[open].parent;
        else
            unexpected(in, word, "OFFSET, CHANNELS, JOINT, End Site or }");
    }
    return false;
}

/* Rotations are listed outermost first. A position takes the offset's place. */
static void read_keys(bvh *in, const bvh_joint *joint, flinch_transform local, size_t frame) {
    for (int32_t i = 0; i < joint->count; i++) {
        float value = (float)next_number(in);
        int32_t axis = joint->channels[i].axis;
        if (joint->channels[i].kind == FLINCH_CHANNEL_ROTATION)
            local.rotation =
                quat_mul(local.rotation, quat_about(v3(axis == 0, axis == 1, axis == 2), radians(value)));
        else
            ((float *)(joint->channels[i].kind == FLINCH_CHANNEL_SCALE ? &local.scale
                                                                       : &local.translation))[axis] = value;
    }
    if (joint->values[FLINCH_CHANNEL_TRANSLATION])
        ((vec3 *)joint->values[FLINCH_CHANNEL_TRANSLATION])[frame] = local.translation;
    if (joint->values[FLINCH_CHANNEL_ROTATION])
        ((quat *)joint->values[FLINCH_CHANNEL_ROTATION])[frame] = local.rotation;
    if (joint->values[FLINCH_CHANNEL_SCALE])
        ((vec3 *)joint->values[FLINCH_CHANNEL_SCALE])[frame] = local.scale;
}

static void add_tracks(bvh *in, draft_clip *clip, int32_t node, const float *times, int32_t frames) {
    bvh_joint *joint = &in->joints[node];
    for (int32_t i = 0; i < joint->count; i++) {
        flinch_channel kind = joint->channels[i].kind;
        if (joint->values[kind])
            continue;
        joint->values[kind] =
            TAKE(in->load, float, (int64_t)frames *(kind == FLINCH_CHANNEL_ROTATION ? 4 : 3));
        if (joint->values[kind])
            clip->tracks[clip->track_count++] = (flinch_track){.joint = node,
                                                               .channel = kind,
                                                               .key_count = frames,
                                                               .times = times,
                                                               .values = joint->values[kind]};
    }
}

/* Some exporters give every joint position channels, and leave them at zero. */
static void drop_unused_positions(const draft *file, draft_clip *clip) {
    int32_t kept = 0;
    for (const flinch_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        bool used =
            track->channel != FLINCH_CHANNEL_TRANSLATION || file->nodes[track->joint].parent == FLINCH_NONE;
        for (int64_t i = 0; i < 3 * (int64_t)track->key_count && !used; i++)
            used = track->values[i] != 0;
        if (used)
            clip->tracks[kept++] = *track;
    }
    clip->track_count = kept;
}

static bool read_motion(bvh *in) {
    draft *file = in->file;
    int32_t frames = expect(in, "Frames:") ? next_count(in, FLINCH_MAX_CLIP_KEYS, "frames") : 0;
    double step = expect(in, "Frame") && expect(in, "Time:") ? next_number(in) : 0;
    if (failed(in->load) || frames == 0)
        return !failed(in->load);
    if (frames > 1 && !(step > 0))
        return DAMAGED(in->load, "line %d: the frame time must be above 0", in->line);
    if ((uint64_t)frames * (uint64_t)max_i(in->channel_count, 1) > in->rest.size)
        return DAMAGED(in->load, "the BVH is cut short: it has no room for its %d frames", frames);
    float *times = TAKE(in->load, float, frames);
    draft_clip *clip = file->clips = TAKE(in->load, draft_clip, 1);
    flinch_track *tracks = TAKE(in->load, flinch_track, 3 * file->node_count);
    if (!times || !clip || !tracks)
        return false;
    *clip = (draft_clip){.name = "", .duration = -1, .tracks = tracks};
    file->clip_count = 1;
    for (int32_t node = 0; node < file->node_count; node++)
        add_tracks(in, clip, node, times, frames);
    for (int32_t frame = 0; frame < frames && !failed(in->load); frame++) {
        times[frame] = (float)(frame * step);
        for (const flinch_track *track = tracks; track < tracks + clip->track_count; track++)
            if (track == tracks || track->joint != track[-1].joint)
                read_keys(in, &in->joints[track->joint], file->nodes[track->joint].local, (size_t)frame);
    }
    drop_unused_positions(file, clip);
    return !failed(in->load);
}

bool flinch_io_read_bvh(loader *load, bytes content, draft *file) {
    bvh in = {.load = load, .file = file, .rest = content, .line = 1};
    for (size_t i = 0; i < content.size && in.capacity < FLINCH_MAX_JOINTS; i++)
        in.capacity += content.data[i] == '{';
    file->nodes = TAKE(load, draft_node, in.capacity);
    in.joints = TAKE(load, bvh_joint, in.capacity);
    return file->nodes && in.joints && read_hierarchy(&in) && read_motion(&in) &&
           flinch_io_order_nodes(load, file);
}
