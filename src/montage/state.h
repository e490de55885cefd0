/* A player's state, and the steps that commands, advancing and prediction all share. */
#ifndef FLINCH_MONTAGE_STATE_H
#define FLINCH_MONTAGE_STATE_H

#include "montage/set.h"

/* Times this close are one moment, so that rounding never decides an order, or which step an event is in. */
#define TIE 1e-9
#define SECTION_BITS 63u
#define CURVE_BITS 7u
#define SLOT_BITS 127u
static_assert(FLINCH_MAX_SECTIONS - 1 <= SECTION_BITS && FLINCH_MAX_SLOTS <= SLOT_BITS,
              "an instance holds them");
#define MAX_SEAMS (FLINCH_MAX_LAYERS - FLINCH_MAX_INSTANCES)
/* Keeps a playhead on a section's edge from showing the clip on the other side. */
#define EDGE (FLINCH_MIN_SPAN / 2)

/* A clip left to slow to rest from where it was. */
typedef struct coast {
    float time, speed;
    int32_t segment;
} coast;

/* For inertial blends: where the instance began, and where its fade began. */
typedef struct coasts {
    coast in, out;
} coasts;

/* Where an instance's playhead went from one frame to an unrelated one, for as long as that shows. */
typedef struct seam {
    double since;
    float blend;
    float from_time, from_speed, to_time, to_speed;
    uint8_t from_segment, to_segment;
    uint8_t owner; /* the instance's index */
} seam;

/* The playhead is a line through its anchor, which moves only at events and commands. Steps leave no trace in
 * it, so no time depends on their size. */
typedef struct instance {
    flinch_instance id;
    double anchor_time, anchor_place, rate;
    double started_at;
    double out_at; /* when the blend-out is planned, or began */
    double stopped_at;
    float in_time, stop_time;
    float out_time;  /* until the blend-out, the one that the play asked for, if it did */
    float stop_from; /* what earlier stops had left of the weight */
    uint32_t open;   /* a bit for each notify state */
    uint16_t source; /* the montage, or with `plain` the clip */
    uint16_t next_mark;
    uint16_t loops, loops_left; /* of a plain clip; those left are after this one */
    /* Packed, since every character has room for several. */
    uint16_t section : 6, stop_curve : 3, slot : 7;
    bool backwards : 1, paused : 1, holding : 1, blended_out : 1, interrupted : 1;
    bool plain : 1, mirrored : 1, own_blend_out : 1;
    uint8_t links[1]; /* they run on past the struct, as far as the set needs */
} instance;

/* Room for an instance of any set. */
typedef struct draft {
    instance head;
    uint8_t tail[FLINCH_MAX_SECTIONS + sizeof(coasts)];
} draft;

/* It is followed by its instances, each at an index that it keeps for life, and then by its warp targets. */
struct flinch_player {
    double now;
    double lost;        /* what rounding has taken from the sum of the steps */
    double quiet_until; /* no event is due before this */
    flinch_instance newest;
    uint64_t dropped;
    uint32_t occupied; /* a bit for each index */
    bool in_branch;
    uint8_t seam_count;
    uint16_t aimed; /* a bit for each warp target that is set */
    flinch_instance root_owner;
    double root_position; /* the owner's, as far as it has been summed */
    planar root_motion;
    seam seams[MAX_SEAMS]; /* oldest first */
};

typedef enum due_kind {
    DUE_MARK,
    DUE_EXIT,
    DUE_BLEND_OUT,
    DUE_END
} due_kind;

typedef struct due {
    double time;
    due_kind kind;
} due;

/* An instance's weight is the product of the two. */
typedef struct fades {
    float in, out;
} fades;

static inline instance *instance_at(const flinch_montage_set *set, const flinch_player *player,
                                    int32_t index) {
    assert(index >= 0 && index < set->def.instance_capacity);
    return (instance *)(void *)((char *)(player + 1) + set->instance_size * (size_t)index);
}

static inline uint8_t index_of(const flinch_montage_set *set, const flinch_player *player,
                               const instance *one) {
    size_t index = (size_t)((const char *)one - (const char *)(player + 1)) / set->instance_size;
    assert(index < FLINCH_MAX_INSTANCES);
    return (uint8_t)index;
}

/* Seen from where the root was when its motion was last taken. */
static inline planar *targets_of(const flinch_montage_set *set, flinch_player *player) {
    return (planar *)(void *)((char *)(player + 1) + set->instance_size * (size_t)set->def.instance_capacity);
}

static inline int32_t montage_index(const instance *one) {
    return one->source + (one->plain ? FLINCH_FIRST_CLIP_MONTAGE : 0);
}

static inline void set_montage(instance *one, int32_t index) {
    one->plain = is_clip_montage(index);
    one->source = (uint16_t)(index - (one->plain ? FLINCH_FIRST_CLIP_MONTAGE : 0));
}

static inline const montage *montage_of(const flinch_montage_set *set, const instance *one) {
    return montage_at(set, montage_index(one));
}

static inline double blend_out_of(const montage *played, const instance *one) {
    return one->own_blend_out ? (double)one->out_time : played->def.blend_out;
}

static inline const leg *leg_of(const montage *played, const instance *one) {
    assert(one->section < played->def.section_count);
    return &played->tracks[one->backwards].legs[one->section];
}

static inline uint8_t *links_of(const instance *one) {
    return (uint8_t *)one + offsetof(instance, links);
}

static inline coasts coasts_of(const flinch_montage_set *set, const instance *one) {
    coasts both = {{0, 0, 0}, {0, 0, 0}};
    if (set->coast_offset)
        memcpy(&both, (const char *)one + set->coast_offset, sizeof both);
    return both;
}

static inline void set_coasts(const flinch_montage_set *set, instance *one, coasts both) {
    if (set->coast_offset)
        memcpy((char *)one + set->coast_offset, &both, sizeof both);
}

static inline bool is_active(const instance *one) {
    return !one->blended_out && !one->interrupted;
}

static inline double speed_of(const montage *played, const instance *one) {
    return fabs(one->rate * played->def.rate_scale);
}

/* From a position to a place, and back. */
static inline double facing(bool backwards, double value) {
    return backwards ? 0 - value : value;
}

/* instances.c */
/* Fills `found`, of FLINCH_MAX_INSTANCES, oldest first. */
int32_t flinch_instances_list(const flinch_montage_set *set, const flinch_player *player, instance **found);
instance *flinch_instances_find(const flinch_montage_set *set, const flinch_player *player,
                                flinch_instance id);
/* There must be room. */
instance *flinch_instances_add(const flinch_playback *playback, const draft *newcomer);
void flinch_instances_remove(const flinch_playback *playback, instance *one);
/* flinch_playback_check, before anything is started. */
flinch_status flinch_playback_wake(const flinch_playback *playback);
flinch_status flinch_playback_find(const flinch_playback *playback, flinch_instance id, instance **found);

/* plan.c: what an instance will do. */
double flinch_plan_position(const montage *played, const instance *one, double now);
/* The section that follows `section` in the instance's direction, or NO_SECTION. */
int32_t flinch_plan_following(const montage *played, const instance *one, int32_t section);
double flinch_plan_run_out(const montage *played, const instance *one);
void flinch_plan_blend_out(const montage *played, instance *one, double now);
double flinch_plan_end(const montage *played, const instance *one);
due flinch_plan_next(const montage *played, const instance *one);
flinch_timing flinch_plan_timing(const montage *played, const instance *one, double now);

/* events.c: doing it. Each acts at the player's present time. */
bool flinch_event_send(const flinch_playback *playback, const instance *one, flinch_montage_event_kind kind,
                       int32_t index);
/* Sends STARTED. If it is taken, the newcomer has its handle. */
bool flinch_event_start(const flinch_playback *playback, instance *newcomer);
/* Returns whether the mark made an event, which is then in `event`. */
bool flinch_event_mark(const flinch_playback *playback, instance *one, const mark *met,
                       flinch_montage_event *event);
/* Sends, with no call back, the branching points that wait for an advance, before a command leaves them. */
void flinch_marks_flush(const flinch_playback *playback, instance *one);
/* Ends the open states that are not in `inside`; begins those that are and are not open. */
void flinch_states_end(const flinch_playback *playback, instance *one, uint32_t inside);
void flinch_states_begin(const flinch_playback *playback, instance *one, uint32_t inside);
/* The states that `place` is in. On arrival, one that starts there is left to its own mark. */
uint32_t flinch_states_at(const montage *played, bool backwards, double place, bool arriving);
/* The first mark of the section past `place`, or on arrival at it. */
int32_t flinch_marks_after(const track *way, int32_t section, double place, bool arriving);
/* Enters the instance's section at its anchor, from somewhere else. */
void flinch_instance_arrive(const flinch_playback *playback, instance *one);
void flinch_instance_interrupt(const flinch_playback *playback, instance *one, double blend,
                               flinch_blend_curve curve);
/* Returns whether it met a branching point, which is then in `event`. */
bool flinch_instance_fire(const flinch_playback *playback, instance *one, due next,
                          flinch_montage_event *event);
/* Sums the root's motion up to the present. */
void flinch_root_catch_up(const flinch_montage_set *set, flinch_player *player);

/* advance.c: fires what a command has made due. Branching points wait for an advance. */
void flinch_playback_settle(const flinch_playback *playback);

/* commands.c */
flinch_status flinch_blend_check(double blend, flinch_error *error);
flinch_status flinch_rate_check(const montage *played, double rate, flinch_error *error);
flinch_status flinch_position_check(const montage *played, double position, flinch_error *error);
flinch_status flinch_section_find(const montage *played, const char *name, int32_t *section,
                                  flinch_error *error);

/* play.c: the slot that a play asks for. */
flinch_status flinch_play_slot(const flinch_montage_set *set, const flinch_play_def *def, int32_t *slot,
                               flinch_error *error);

/* save.c, for a snapshot whose set has changed. */
/* FLINCH_NONE is the montage's own. */
void flinch_saved_set_slot(flinch_saved_instance *saved, int32_t slot);
/* How it was played, but for its slot, its rate and its place. */
flinch_play_def flinch_saved_play_def(const flinch_saved_instance *saved);

/* fades.c */
float flinch_fade_curve(flinch_blend_curve curve, double elapsed, double length);
float flinch_fade_of_stop(const instance *one, double now);
fades flinch_fades_of(const montage *played, const instance *one, double now);
float flinch_weight_of(const montage *played, const instance *one, double now);
frame flinch_playhead_frame(const montage *played, const instance *one, double now);
/* How many seconds' worth of its first speed a coast has covered. */
double flinch_coast_reach(double elapsed, double blend);
/* Under an inertial fade, the pose has left the playhead. */
bool flinch_is_coasting(const montage *played, const instance *one);
coast flinch_coast_at(const montage *played, const instance *one, frame at);
coast flinch_coast_from(const montage *played, const instance *one, double now);
frame flinch_coast_frame(const montage *played, coast from, double elapsed, double blend);
/* The playhead's frame, or under an inertial fade the one that the pose has coasted to. */
frame flinch_shown_frame(const flinch_montage_set *set, const instance *one, double now);

/* seams.c: noting seams. */
/* After a command has moved the playhead from `from`. A negative `blend` is the montage's own. */
void flinch_seam_of_command(const flinch_playback *playback, const instance *one, coast from, double blend);
/* After an event, which may have. */
void flinch_seam_of_event(const flinch_playback *playback, const instance *one, coast from);
/* Before the clock moves on to `until`, with no event on the way. */
void flinch_seams_pass(const flinch_playback *playback, double until);
/* When its playhead next comes to the end of a segment or of one of its loops. */
double flinch_seam_next(const montage *played, const instance *one, double now);
/* The seams that the instance has just made start from a standstill. */
void flinch_seams_from_rest(flinch_player *player, uint8_t owner);
void flinch_seams_drop(flinch_player *player, uint8_t owner);
/* For a snapshot's seam. One that the instance could not have made is left out. */
void flinch_seam_restore(const flinch_montage_set *set, flinch_player *player, const instance *one,
                         seam stored);

/* seam_pose.c: adds what is left of the instance's seams to `pose`, which has its playhead's frame. */
void flinch_seams_show(const flinch_montage_set *set, const flinch_player *player, const instance *one,
                       flinch_pose *pose, flinch_pose *scratch);

/* warp.c: the root's motion so far, once the instance has gone from one position to another. */
planar flinch_warp_travel(const flinch_montage_set *set, flinch_player *player, const instance *one,
                          double from, double to);
/* NULL clears it. */
void flinch_warp_aim(const flinch_montage_set *set, flinch_player *player, int32_t index,
                     const planar *target);

#endif
