/* Shares a clip's tolerance among its tracks, and finds those that never change. */
#include "asset/clip.h"
#include "asset/skeleton.h"
#include "base/maths.h"

/* Shares of the tolerance. */
#define ROUNDING_SHARE 0.35f
#define ROTATION_SHARE 0.35f
#define VECTOR_SHARE 0.15f /* each of translation and scale */

/* Four standard deviations of the angle by which rounding to 16 bits moves a rotation. */
#define ROUNDING_ANGLE 7e-5f
#define ROTATION_NOISE 1e-8f
/* Even the last joint of a chain carries skin: this far out, as a share of the skeleton's size. */
#define LEAST_REACH 0.05f

/* Bounds over the whole clip. */
typedef struct joint_bounds {
    float offset;         /* the length of the translation */
    float scale;          /* the largest component of the scale */
    float parent_gain;    /* metres for each unit of the translation */
    float reach;          /* metres to the farthest descendant */
    float rounding;       /* the sum of squared reaches of the turning joints down to here */
    int32_t above, below; /* joints in the longest chain through this one */
    bool turns;
} joint_bounds;

static float largest_part(const float *v) {
    return max_f(fabsf(v[0]), max_f(fabsf(v[1]), fabsf(v[2])));
}

static void bound_track(const flinch_track *track, joint_bounds *bounds) {
    float largest = 0;
    for (int32_t key = 0; key < track->key_count; key++) {
        const float *v = key_value(track, key);
        largest =
            max_f(largest, track->channel == FLINCH_CHANNEL_SCALE ? largest_part(v)
                                                                  : v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    }
    if (track->channel == FLINCH_CHANNEL_SCALE)
        bounds->scale = largest;
    else
        bounds->offset = sqrtf(largest);
}

static void bound_joints(const flinch_clip_def *def, joint_bounds *bounds) {
    const flinch_skeleton_def *skeleton = &def->skeleton->def;
    for (int32_t joint = 0; joint < skeleton->joint_count; joint++) {
        vec3 scale = skeleton->rest[joint].scale;
        bounds[joint].offset = v3_length(skeleton->rest[joint].translation);
        bounds[joint].scale = largest_part((const float[]){scale.x, scale.y, scale.z});
        bounds[joint].reach = LEAST_REACH * def->skeleton->size;
    }
    for (int32_t i = 0; i < def->track_count; i++)
        if (def->tracks[i].channel != FLINCH_CHANNEL_ROTATION)
            bound_track(&def->tracks[i], &bounds[def->tracks[i].joint]);
    for (int32_t joint = 0; joint < skeleton->joint_count; joint++) {
        const joint_bounds *parent = skeleton->parents[joint] < 0 ? NULL : &bounds[skeleton->parents[joint]];
        bounds[joint].parent_gain =
            parent ? parent->parent_gain * parent->scale : 1 / skeleton->units_per_meter;
        bounds[joint].above = parent ? parent->above + 1 : 1;
    }
    for (int32_t joint = skeleton->joint_count - 1; joint > 0; joint--) {
        if (skeleton->parents[joint] < 0)
            continue;
        joint_bounds *own = &bounds[joint], *parent = &bounds[skeleton->parents[joint]];
        parent->reach = max_f(own->reach + own->offset * own->parent_gain, parent->reach);
        parent->below = max_i(parent->below, own->below + 1);
    }
}

static float allowance_of(const flinch_track *track, const joint_bounds *bounds, float metres) {
    metres /= (float)(bounds->above + bounds->below);
    if (track->channel == FLINCH_CHANNEL_ROTATION)
        return ROTATION_SHARE * metres / bounds->reach;
    if (track->channel == FLINCH_CHANNEL_SCALE)
        return VECTOR_SHARE * metres * bounds->scale / bounds->reach;
    return VECTOR_SHARE * metres / max_f(bounds->parent_gain, 1e-12f);
}

static bool is_flat(const flinch_track *track, int32_t key, float allowance) {
    int32_t width = channel_width(track->channel);
    float span = track->times[key] - track->times[key - 1];
    for (int32_t c = 0; c < width; c++)
        if (fabsf(key_value(track, key - 1)[width + c]) * span > allowance / 4 ||
            fabsf(key_value(track, key)[c - width]) * span > allowance / 4)
            return false;
    return true;
}

static bool stays_at(const flinch_track *track, const float *value, float allowance) {
    if (track->channel == FLINCH_CHANNEL_ROTATION)
        allowance /= 2; /* a quaternion moves half as far as its angle */
    int32_t width = channel_width(track->channel);
    for (int32_t key = 0; key < track->key_count; key++) {
        const float *other = key_value(track, key);
        float square = 0;
        for (int32_t c = 0; c < width; c++)
            square += (other[c] - value[c]) * (other[c] - value[c]);
        if (!(square <= allowance * allowance))
            return false;
        if (key > 0 && track->interpolation == FLINCH_INTERPOLATION_CUBIC && !is_flat(track, key, allowance))
            return false;
    }
    return true;
}

/* Writes the track's first value, and returns whether it keeps it. */
static bool fold_track(flinch_pose *constants, const flinch_track *track, float allowance) {
    static const float unscaled[3] = {1, 1, 1};
    /* Exporters leave noise in scales of 1, and an exact 1 costs nothing to blend. */
    if (track->channel == FLINCH_CHANNEL_SCALE && stays_at(track, unscaled, allowance)) {
        flinch_pose_write(constants, track->joint, track->channel, unscaled);
        return true;
    }
    float first[4];
    flinch_track_value(track, 0, track->times[0], first);
    flinch_pose_write(constants, track->joint, track->channel, first);
    return stays_at(track, key_value(track, 0), allowance);
}

/* Exporters leave 1e-20 where they mean 0. Products of that are subnormal, and slow on most processors. */
static void clear_rotation_noise(flinch_pose *constants) {
    for (int32_t row = 0; row < pose_row_of(constants, FLINCH_CHANNEL_TRANSLATION, 0); row++)
        for (float *value = constants->rows[row].lane; value < constants->rows[row].lane + POSE_LANES;
             value++)
            *value = fabsf(*value) < ROTATION_NOISE ? 0 : *value;
}

static void count_scaled_blocks(flinch_pose *constants, const clip_plan *plan) {
    int32_t last = FLINCH_NONE;
    for (int32_t joint = 0; joint < constants->joint_count; joint++) {
        vec3 scale = flinch_pose_joint(constants, joint).scale;
        last = scale.x != 1 || scale.y != 1 || scale.z != 1 ? joint : last;
    }
    for (int32_t i = 0; i < plan->track_count; i++)
        if (plan->tracks[i].track->channel == FLINCH_CHANNEL_SCALE)
            last = max_i(last, plan->tracks[i].track->joint);
    constants->scaled_blocks = (last + POSE_LANES) / POSE_LANES;
}

/* Rounding errors are independent, so along a chain they add as squares. */
static float rounding_error(const flinch_skeleton_def *skeleton, joint_bounds *bounds) {
    float worst = 0;
    for (int32_t joint = 0; joint < skeleton->joint_count; joint++) {
        joint_bounds *own = &bounds[joint];
        own->rounding = (skeleton->parents[joint] < 0 ? 0 : bounds[skeleton->parents[joint]].rounding) +
                        (own->turns ? own->reach * own->reach : 0);
        worst = max_f(worst, own->rounding);
    }
    return ROUNDING_ANGLE * sqrtf(worst);
}

bool flinch_clip_plan(flinch_clip *clip, const flinch_clip_def *def, arena *scratch, clip_plan *plan) {
    joint_bounds *bounds = ARENA_NEW(scratch, joint_bounds, def->skeleton->def.joint_count);
    *plan = (clip_plan){.tracks = ARENA_NEW(scratch, moving_track, def->track_count)};
    if (!bounds || !plan->tracks)
        return false;
    bound_joints(def, bounds);
    float metres = def->tolerance * def->skeleton->size;
    for (int32_t i = 0; i < def->track_count; i++) {
        const flinch_track *track = &def->tracks[i];
        float allowance = max_f(allowance_of(track, &bounds[track->joint], metres), 0);
        if (fold_track(clip->constants, track, allowance))
            continue;
        plan->tracks[plan->track_count++] = (moving_track){track, allowance};
        plan->key_count += track->key_count;
        bounds[track->joint].turns |= track->channel == FLINCH_CHANNEL_ROTATION;
    }
    count_scaled_blocks(clip->constants, plan);
    clear_rotation_noise(clip->constants);
    plan->packable = rounding_error(&def->skeleton->def, bounds) < ROUNDING_SHARE * metres;
    return true;
}
