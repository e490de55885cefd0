/* A player's state, and the steps that commands, advancing and prediction all share. */
#ifndef FLINCH_MONTAGE_STATE_H
#define FLINCH_MONTAGE_STATE_H

#include "montage/set.h"

/* Times this close are one moment, so that rounding never decides an order, or which step an event is in. */
#define TIE 1e-9
#define MAX_ECHOES (FLINCH_MAX_LAYERS - FLINCH_MAX_INSTANCES)

/* A clip left to slow to rest from where it was. */
typedef struct coast {
    float time, speed;
    int32_t segment;
} coast;

/* For inertial blends: where the instance began, and where its fade began. */
typedef struct coasts {
    coast in, out;
} coasts;

/* What an instance showed before a jump, while it fades. */
typedef struct echo {
    double since;
    float blend;
    coast from;
    flinch_instance owner;
} echo;

/* The playhead is a line through its anchor, which moves only at events and commands. Steps leave no trace in
 * it, so no time depends on their size. */
typedef struct instance {
    flinch_instance id;
    double anchor_time, anchor_place, rate;
    double started_at;
    double out_at; /* when the blend-out is planned, or began */
    double stopped_at;
    float in_time, out_time, stop_time;
    float stop_from; /* what earlier stops had left of the weight */
    uint32_t open;   /* a bit for each notify state */
    uint16_t montage, next_mark;
    uint8_t section, stop_curve;
    bool backwards, paused, holding, blended_out, interrupted;
} instance;

/* Room for an instance of any set. */
typedef struct draft {
    instance head;
    uint8_t tail[FLINCH_MAX_SECTIONS + sizeof(coasts)];
} draft;

/* It is followed by its instances, each in a seat that it keeps for life. */
struct flinch_player {
    double now;
    double lost;        /* what rounding has taken from the sum of the steps */
    double quiet_until; /* no event is due before this */
    flinch_instance newest;
    uint64_t dropped;
    uint32_t seated; /* a bit for each seat */
    bool in_branch;
    uint8_t echo_count;
    flinch_instance root_owner;
    double root_position; /* the owner's, as far as it has been summed */
    planar root_motion;
    echo echoes[MAX_ECHOES]; /* oldest first */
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

static inline instance *seat_at(const flinch_montage_set *set, const flinch_player *player, int32_t seat) {
    return (instance *)(void *)((char *)(player + 1) + set->instance_size * (size_t)seat);
}

static inline const montage *montage_of(const flinch_montage_set *set, const instance *one) {
    return &set->montages[one->montage];
}

static inline const leg *leg_of(const montage *played, const instance *one) {
    return &played->tracks[one->backwards].legs[one->section];
}

static inline uint8_t *links_of(const instance *one) {
    return (uint8_t *)(one + 1);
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

/* seats.c */
/* Fills `found`, of FLINCH_MAX_INSTANCES, oldest first. */
int32_t flinch_seats_list(const flinch_montage_set *set, const flinch_player *player, instance **found);
instance *flinch_seats_find(const flinch_montage_set *set, const flinch_player *player, flinch_instance id);
/* There must be a free seat. */
instance *flinch_seats_take(const flinch_playback *playback, const draft *newcomer);
void flinch_seats_leave(const flinch_playback *playback, instance *one);
flinch_status flinch_playback_check(const flinch_playback *playback);
/* The check, before anything is started. */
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

/* fades.c */
float flinch_fade_curve(flinch_blend_curve curve, double elapsed, double length);
float flinch_fade_of_stop(const instance *one, double now);
fades flinch_fades_of(const montage *played, const instance *one, double now);
float flinch_weight_of(const montage *played, const instance *one, double now);
coast flinch_coast_from(const montage *played, const instance *one, double now);
frame flinch_coast_frame(const montage *played, coast from, double elapsed, double blend);
/* The playhead's frame, or under an inertial fade the one that the pose has coasted to. */
frame flinch_shown_frame(const flinch_montage_set *set, const instance *one, double now);
void flinch_echo_add(const flinch_playback *playback, const instance *one, double blend);

#endif
