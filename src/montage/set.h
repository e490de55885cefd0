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

typedef struct segment {
    int32_t clip;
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
} montage;

typedef struct slot {
    int32_t def; /* its index in the set's def, or FLINCH_NONE */
    int32_t group;
    bool additive;
    float *mask;
} slot;

struct flinch_montage_set {
    arena memory;
    flinch_montage_set_def def;
    montage *montages;
    slot *slots; /* "default" first */
    size_t instance_size;
    size_t coast_offset; /* within an instance; 0 if no blend is inertial */
};

/* A place in a segment's clip. */
typedef struct frame {
    int32_t segment;
    double lap, time;
} frame;

static inline bool has_montage(const flinch_montage_set *set, int32_t index) {
    return set && index >= 0 && index < set->def.montage_count;
}

static inline bool rate_is_usable(double rate) {
    return fabs(rate) >= 1 / FLINCH_MAX_RATE && fabs(rate) <= FLINCH_MAX_RATE;
}

static inline double clamp_d(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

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
planar flinch_root_between(const montage *played, double from, double to);
void flinch_root_remove(const flinch_montage_set *set, const montage *played, frame at, flinch_pose *pose);

#endif
