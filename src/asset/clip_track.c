/* A track as its author gave it: checking it, and its exact curve. */
#include "asset/clip.h"
#include "asset/skeleton.h"
#include "base/error.h"
#include "base/maths.h"

#define LARGEST_VALUE 1e12f

static quat quat_at(const float *value) {
    return quat_of(value[0], value[1], value[2], value[3]);
}

/* Nearly all keys are of unit length already, as nearly as a float can be. */
static inline quat unit_at(const float *value) {
    quat q = quat_at(value);
    return fabsf(quat_dot(q, q) - 1) < 4e-7f ? q : quat_unit(q);
}

/* What is wrong with the keys, or NULL. */
static const char *key_fault(const flinch_track *track, flinch_status *status) {
    size_t floats = (size_t)track->key_count * channel_width(track->channel) *
                    (track->interpolation == FLINCH_INTERPOLATION_CUBIC ? 3 : 1);
    uint32_t any_too_large = 0; /* an integer, for the vectoriser */
    for (size_t i = 0; i < floats; i++)
        any_too_large |= !(fabsf(track->values[i]) <= LARGEST_VALUE);
    for (size_t i = 0; any_too_large && i < floats; i++)
        if (!(fabsf(track->values[i]) <= LARGEST_VALUE)) {
            *status = isfinite(track->values[i]) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE;
            return isfinite(track->values[i]) ? "a value over 1e12" : "a value that is not finite";
        }
    for (int32_t key = 0; key < track->key_count; key++) {
        float time = track->times[key];
        if (!(fabsf(time) <= FLINCH_MAX_CLIP_SECONDS)) {
            *status = isfinite(time) ? FLINCH_OVER_LIMIT : FLINCH_NOT_FINITE;
            return isfinite(time) ? "a key time over the limit of a week" : "a key time that is not finite";
        }
        if (key > 0 && time < track->times[key - 1])
            return "key times that go backwards";
        if (track->channel == FLINCH_CHANNEL_ROTATION &&
            quat_dot(quat_at(key_value(track, key)), quat_at(key_value(track, key))) < 1e-12f)
            return "a key of all zeros";
    }
    return NULL;
}

flinch_status flinch_track_check(const flinch_track *track, const flinch_clip_def *def, flinch_error *error) {
    static const char *const channels[] = {"translation", "rotation", "scale"};
    const flinch_skeleton_def *skeleton = &def->skeleton->def;
    if (track->joint < 0 || track->joint >= skeleton->joint_count)
        return FAIL(error, FLINCH_UNKNOWN_JOINT, "clip \"%s\" has a track for joint %d, of %d", def->name,
                    track->joint, skeleton->joint_count);
    const char *joint = skeleton->names[track->joint];
    if ((uint32_t)track->channel > FLINCH_CHANNEL_SCALE ||
        (uint32_t)track->interpolation > FLINCH_INTERPOLATION_CUBIC)
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "clip \"%s\": a track of \"%s\" has an unknown channel or interpolation", def->name,
                    joint);
    flinch_status status = FLINCH_BAD_ASSET;
    const char *fault =
        track->key_count < 1 || !track->times || !track->values ? "no keys" : key_fault(track, &status);
    if (fault)
        return FAIL(error, status, "clip \"%s\": the %s of \"%s\" has %s", def->name,
                    channels[track->channel], joint, fault);
    return FLINCH_OK;
}

/* The stretch as `c[0] + c[1] t + c[2] t^2 + c[3] t^3`, for t from 0 to 1. */
static void cubic_terms(const flinch_track *track, int32_t key, int32_t component, float c[4]) {
    int32_t width = channel_width(track->channel);
    float span = track->times[key + 1] - track->times[key];
    const float *from = key_value(track, key) + component, *to = key_value(track, key + 1) + component;
    float out = from[width] * span, in = to[-width] * span;
    c[0] = *from;
    c[1] = out;
    c[2] = 3 * (*to - *from) - 2 * out - in;
    c[3] = 2 * (*from - *to) + out + in;
}

static void cubic_value(const flinch_track *track, int32_t key, float t, float value[4]) {
    for (int32_t i = 0; i < channel_width(track->channel); i++) {
        float c[4];
        cubic_terms(track, key, i, c);
        value[i] = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
    }
}

/* Constant speed along the short arc. Each halving needs only a square root, which every processor rounds
 * alike, and leaves an eighth of the error of a straight line. */
static quat along_arc(quat from, quat to, float t) {
    while (fabsf(quat_dot(from, to)) < 0.9999f) {
        quat middle = quat_nlerp(from, to, 0.5f);
        *(t < 0.5f ? &to : &from) = middle;
        t = t < 0.5f ? 2 * t : 2 * t - 1;
    }
    return quat_nlerp(from, to, t);
}

static void put_quat(quat q, float value[4]) {
    value[0] = q.x;
    value[1] = q.y;
    value[2] = q.z;
    value[3] = q.w;
}

void flinch_track_value(const flinch_track *track, int32_t key, float time, float value[4]) {
    bool rotation = track->channel == FLINCH_CHANNEL_ROTATION;
    const float *from = key_value(track, key);
    if (key + 1 == track->key_count || time <= track->times[key] ||
        track->interpolation == FLINCH_INTERPOLATION_STEP) {
        if (rotation)
            put_quat(unit_at(from), value);
        else
            memcpy(value, from, 3 * sizeof(float));
        return;
    }
    const float *to = key_value(track, key + 1);
    float t = (time - track->times[key]) / (track->times[key + 1] - track->times[key]);
    if (track->interpolation == FLINCH_INTERPOLATION_CUBIC) {
        cubic_value(track, key, t, value);
        if (rotation)
            put_quat(quat_unit(quat_at(value)), value);
    } else if (rotation) {
        put_quat(along_arc(unit_at(from), unit_at(to), t), value);
    } else {
        for (int i = 0; i < 3; i++)
            value[i] = lerp_f(from[i], to[i], t);
    }
}

/* A chord over a share h of a curve strays by at most h^2 / 8 times the largest second derivative. */
static float cubic_share(const flinch_track *track, int32_t key, float allowance) {
    float start = 0, end = 0, speed = 0;
    for (int32_t i = 0; i < channel_width(track->channel); i++) {
        float c[4];
        cubic_terms(track, key, i, c);
        start += 4 * c[2] * c[2];
        end += (2 * c[2] + 6 * c[3]) * (2 * c[2] + 6 * c[3]);
        float fastest = max_f(fabsf(c[1]), max_f(fabsf(c[1] + c[2]), fabsf(c[1] + 2 * c[2] + 3 * c[3])));
        speed += fastest * fastest;
    }
    float bend = sqrtf(max_f(start, end));
    if (track->channel == FLINCH_CHANNEL_ROTATION) {
        /* Normalising bends the curve further, the more so the nearer it passes to zero. */
        float least = INFINITY;
        for (int i = 0; i <= 4; i++) {
            float value[4];
            cubic_value(track, key, 0.25f * (float)i, value);
            least = min_f(least, sqrtf(quat_dot(quat_at(value), quat_at(value))));
        }
        least = max_f(least - sqrtf(speed) / 8, 1e-6f);
        bend = 2 * (bend / least + speed / (least * least));
    }
    return bend > 0 ? sqrtf(8 * allowance / bend) : INFINITY;
}

/* Normalised straight lines stray from an arc of angle a by at most a^3 / 220. */
static float arc_share(const flinch_track *track, int32_t key, float allowance) {
    float cosine = fabsf(quat_dot(unit_at(key_value(track, key)), unit_at(key_value(track, key + 1))));
    float square = max_f(8 * (1 - cosine), 0), most = 200 * allowance;
    if (square < 1 && square * square * square < most * most) /* plainly near enough, with no root taken */
        return INFINITY;
    float chord = sqrtf(square);
    float angle = chord * (1 + chord * chord / 70);
    float pieces = 1;
    while (angle * angle * angle > 220 * allowance * pieces * pieces * pieces && pieces < 1024)
        pieces++;
    return pieces > 1 ? 1 / pieces : INFINITY;
}

float flinch_track_longest_step(const flinch_track *track, int32_t key, float allowance) {
    float share = INFINITY;
    if (track->interpolation == FLINCH_INTERPOLATION_CUBIC)
        share = cubic_share(track, key, allowance);
    else if (track->interpolation == FLINCH_INTERPOLATION_LINEAR && track->channel == FLINCH_CHANNEL_ROTATION)
        share = arc_share(track, key, allowance);
    return share < 1 ? share * (track->times[key + 1] - track->times[key]) : INFINITY;
}
