/* A montage set as the player reads it. */
#ifndef FLINCH_MONTAGE_SET_H
#define FLINCH_MONTAGE_SET_H

#include "base/error.h"
#include "base/memory.h"
#include "flinch/player.h"
#include "montage/planar.h"

/* How far past an end an authored time may be, since people round clip lengths to the millisecond. */
#define AUTHORING_SLACK 1e-3
#define NO_SECTION 0xff
/* In a warp window's table of progress. */
#define WARP_STEPS 32

typedef struct segment {
    int32_t clip;
    bool closes;     /* the clip ends in the pose that it starts in, apart from its root motion */
    double position; /* where it starts on the timeline */
    double lap;      /* the timeline's length of one loop */
    /* The root's path, at even steps from the segment's start to its end. NULL with no root motion. */
    const planar *path;
    int32_t path_steps;
    planar before; /* the motion of all earlier segments */
} segment;

typedef enum mark_kind {
    MARK_CLOSE,
    MARK_POINT,
    MARK_OPEN
} mark_kind;

/* Tracks are measured in PLACES: the position, negated when playing backwards, so that places always rise. */
typedef struct mark {
    double place;
    mark_kind kind;
    int32_t notify, state, section;
    bool branching;
} mark;

/* A section, as met in one direction. */
typedef struct leg {
    double entry, exit;
    int32_t first_mark, end_mark;
} leg;

typedef struct track {
    leg *legs;
    mark *marks;
} track;

typedef struct notify_state {
    double begin, end;
    int32_t notify;
} notify_state;

/* A place in a segment's clip. */
typedef struct frame {
    int32_t segment;
    double lap, time;
} frame;

/* A frame next to a seam, sampled once and for all. */
typedef struct kept_frame {
    frame at;
    const flinch_pose *pose;
} kept_frame;

typedef struct warp {
    double start, end;
    int32_t target; /* among the set's warp names */
    flinch_warp_goal reaches;
    float travel_share;           /* how much its progress goes by the clip's own travel, and not by time */
    float travel[WARP_STEPS + 1]; /* the share of that travel that is done, at even steps */
} warp;

/* What a clip repeats: a stride if it is a gait, or else all of it. In its seconds. */
typedef struct cycle {
    double start, length;
    bool gait;
} cycle;

typedef struct montage {
    flinch_montage_def def; /* spelt out */
    double length;
    int32_t slot;
    segment *segments;
    track tracks[2]; /* forwards, backwards */
    uint8_t *links;
    notify_state *states;
    int32_t state_count;
    int32_t *carried; /* the joints that root motion is taken out of; none with no root motion */
    int32_t carried_count;
    warp *warps;
    kept_frame *kept;
    int32_t kept_count;
    bool has_joins; /* of two segments, or two loops of one */
    cycle cycle;    /* of a clip's montage */
} montage;

/* How a joint takes its twin's transform. */
typedef struct mirror_joint {
    int32_t twin; /* itself, if it lies in the middle; FLINCH_NONE if it is left as it is */
    flinch_quat before, after;
    flinch_mat3x4 place;
    uint8_t axes[3]; /* the twin's that each of its own lies along */
} mirror_joint;

typedef struct slot {
    const char *name;
    int32_t def; /* its index in the set's def, or FLINCH_NONE */
    int32_t group;
    bool additive;
    float *mask;
} slot;

struct flinch_montage_set {
    arena memory;
    flinch_montage_set_def def;
    montage *montages;
    montage *clip_montages;
    slot *slots; /* "default" first */
    int32_t slot_count;
    const char *warp_names[FLINCH_MAX_WARP_NAMES];
    int32_t warp_name_count;
    mirror_joint *mirror; /* NULL with no skeleton */
    flinch_vec3 left;     /* in model space */
    size_t instance_size;
    size_t coast_offset; /* within an instance; 0 if no blend is inertial */
};

static inline bool is_clip_montage(int32_t index) {
    return index >= FLINCH_FIRST_CLIP_MONTAGE;
}

static inline bool has_montage(const flinch_montage_set *set, int32_t index) {
    if (is_clip_montage(index))
        return set && index - FLINCH_FIRST_CLIP_MONTAGE < set->def.clip_count;
    return set && index >= 0 && index < set->def.montage_count;
}

static inline const montage *montage_at(const flinch_montage_set *set, int32_t index) {
    assert(has_montage(set, index));
    return is_clip_montage(index) ? &set->clip_montages[index - FLINCH_FIRST_CLIP_MONTAGE]
                                  : &set->montages[index];
}

static inline bool moves_root(const montage *played) {
    return played->carried_count || played->def.warp_count;
}

static inline bool rate_is_usable(double rate) {
    return fabs(rate) >= 1 / FLINCH_MAX_RATE && fabs(rate) <= FLINCH_MAX_RATE;
}

static inline double clamp_d(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

/* Fills in a montage's root motion from a cooked file, in place of flinch_root_build. */
typedef struct root_tables {
    flinch_status (*read)(void *user, montage *built);
    void *user;
} root_tables;

/* set.c: flinch_montage_set_create. `stored` may be NULL. */
flinch_status flinch_montage_set_make(const flinch_montage_set_def *def, const root_tables *stored,
                                      flinch_montage_set **set, flinch_error *error);

/* check.c: all that can be told from the def alone. */
flinch_status flinch_montage_check_def(const flinch_montage_set_def *def, flinch_error *error);

/* names.c. `names` is the first of `count` strings that lie `stride` bytes apart. */
typedef struct name_list {
    const char *const *names;
    size_t stride;
    int32_t count;
} name_list;

/* Of an array of structs that begin with their name. */
#define NAMES_OF(items, count) ((name_list){(const char *const *)(items), sizeof *(items), count})

const char *flinch_names_at(name_list list, int32_t index);
int32_t flinch_names_find(name_list list, const char *name);
/* Writes "<owner_kind> "<owner>": no <kind> "<name>"", with the nearest name. */
void flinch_names_explain(name_list list, const char *kind, const char *name, const char *owner_kind,
                          const char *owner, flinch_status status, flinch_error *error);
flinch_status flinch_montage_find_joint(const flinch_montage_set *set, const char *name,
                                        const char *owner_kind, const char *owner, int32_t *joint,
                                        flinch_error *error);

/* timeline.c */
flinch_status flinch_timeline_build(flinch_montage_set *set, montage *built, flinch_error *error);
int32_t flinch_timeline_section_at(const montage *played, double position);
/* Where two segments or loops meet, `near` says which is meant. */
frame flinch_timeline_frame(const montage *played, double position, double near);

/* root.c */
flinch_status flinch_root_build(flinch_montage_set *set, montage *built, flinch_error *error);
/* Nothing, for a montage that has no root motion. */
planar flinch_root_between(const montage *played, double from, double to);
/* Samples the frame, less its root motion. */
void flinch_frame_sample(const flinch_montage_set *set, const montage *played, frame at, flinch_pose *pose);
/* One joint's model-space matrix; FLINCH_NONE gives the one above the top joints. */
flinch_mat3x4 flinch_joint_matrix(const flinch_skeleton *skeleton, const flinch_pose *pose, int32_t joint);

/* set.c: all of a montage from its def, whose strings and arrays must be the set's own. */
flinch_status flinch_montage_build(flinch_montage_set *set, const root_tables *stored, montage *built,
                                   flinch_error *error);

/* clips.c: each clip's own montage. */
flinch_status flinch_clip_montages_build(flinch_montage_set *set, const root_tables *stored,
                                         flinch_error *error);

/* gait.c */
flinch_status flinch_gait_measure(const flinch_montage_set *set, const flinch_clip_settings *settings,
                                  montage *built, flinch_error *error);

/* mirror.c */
flinch_status flinch_mirror_build(flinch_montage_set *set);
void flinch_mirror_pose(const flinch_montage_set *set, flinch_pose *pose);
planar flinch_mirror_motion(const flinch_montage_set *set, planar motion);

/* seam_pose.c */
flinch_status flinch_seam_frames_keep(flinch_montage_set *set, montage *built);
/* seams.c: fills in each segment's `closes`. */
void flinch_seams_find_loops(const flinch_montage_set *set, montage *built);

/* warp.c */
flinch_status flinch_warps_build(flinch_montage_set *set, montage *built, flinch_error *error);
/* The index of a warp target. */
flinch_status flinch_warp_find(const flinch_montage_set *set, const char *name, int32_t *target,
                               flinch_error *error);

#endif
