/* The base pose: clips that loop under the montages, and the changes from one to the next. */
#ifndef FLINCH_MONTAGE_BASE_POSE_H
#define FLINCH_MONTAGE_BASE_POSE_H

#include "flinch/player.h"
#include "montage/planar.h"

#define MAX_BASE_LAYERS 4
#define OWN_POSE (-2)

/* A clip, or a mix of two. Each layer takes over from those before it. */
typedef struct base_layer {
    double time;    /* in `clip`; not wrapped */
    int32_t clip;   /* or FLINCH_NONE for the rest pose, or OWN_POSE */
    int32_t second; /* or FLINCH_NONE */
    float mix;      /* the second's weight */
    float rate;
    float fade, fade_rate; /* from 0 to 1, and a second */
    float lead; /* in an inertial change, how far `time` is ahead of its first frame left to coast */
    bool mirrored, inertial;
} base_layer;

typedef struct base_state {
    float mix_goal, mix_speed; /* of the last layer */
    int32_t count;
    bool acts; /* it may have notifies, root motion or a mix to see to */
    base_layer layers[MAX_BASE_LAYERS];
} base_state;

/* What one advance passed through. */
typedef struct base_step {
    planar motion;
    int32_t clip; /* whose notifies count, or FLINCH_NONE */
    double from, to;
    bool mirrored;
} base_step;

/* `wanted` has the clips, the mix, the rate and the mirroring. */
void flinch_base_set(const flinch_montage_set *set, base_state *base, base_layer wanted, float blend);
/* For one whose layers have been filled in. */
void flinch_base_repair(const flinch_montage_set *set, base_state *base);
base_step flinch_base_advance(const flinch_montage_set *set, base_state *base, double seconds);
/* Calls `tell` for each notify that the step passed, with the share of the step that was then left. */
void flinch_base_notify(const flinch_montage_set *set, const base_step *step,
                        void (*tell)(void *user, const flinch_montage_event *event, double left), void *user);
/* The clip with the most weight, or FLINCH_NONE, and the time in it. */
int32_t flinch_base_clip(const flinch_montage_set *set, const base_state *base, float *time);

/* The time in the layer's second clip at which it is in step with `time` in its first. */
double flinch_base_second_time(const flinch_montage_set *set, const base_layer *layer, double time);

/* Into the first of four poses. `own` may be NULL. */
void flinch_base_sample(const flinch_montage_set *set, const base_state *base, const flinch_pose *own,
                        flinch_pose *const *poses);

/* A lone clip needs nothing but its time moved on. */
static inline bool base_is_plain(const base_state *base) {
    return base->count == 1 && !base->acts;
}

static inline double wrapped(double time, double length) {
    return time - floor(time / length) * length;
}

#endif
