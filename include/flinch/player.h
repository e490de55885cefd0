/* Playing montages: commands, events, predictions, root motion and layers. Nothing here allocates.
 *
 * A command happens at the player's present time, and emits at once what is due at that time. One thread uses
 * a player at a time; different players of one set are independent. */
#ifndef FLINCH_PLAYER_H
#define FLINCH_PLAYER_H

#include "flinch/montage.h"
#include "flinch/pose.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The prediction of what will not happen: in a loop, a pause or a hold. It is above every time. */
#define FLINCH_NEVER HUGE_VAL
/** As a blend time: the montage's own. */
#define FLINCH_DEFAULT_BLEND (-1.0)
#define FLINCH_MAX_LOOPS 65535
/** As a count of loops: until it is stopped. */
#define FLINCH_ENDLESS (-1)
/** After this many events in one step, branching points no longer call back and whole laps of a loop are
 * skipped. Positions, root motion and closing events stay right; see flinch_player_dropped. */
#define FLINCH_MAX_STEP_EVENTS 65536
/** The most layers that a player can have. */
#define FLINCH_MAX_LAYERS (FLINCH_MAX_INSTANCES + 4)

/** One character's montages and their clock. It lives in the caller's memory and holds no pointers, so memcpy
 * copies it. It belongs with the set that it was made for. */
typedef struct flinch_player flinch_player;

/** One play of a montage. A player counts its plays from 1 and never reuses a number; 0 is no instance. */
typedef uint64_t flinch_instance;

/** The three lengths. Predictions are seconds from now, or FLINCH_NEVER. They are on the player's clock,
 * which a world's time scale and hit-stop slow down. */
typedef struct flinch_timing {
    double length;       /**< as authored; a plain clip's, times its loops */
    double duration;     /**< length / |effective rate| */
    double blend_out_in; /**< 0 once it is fading */
    double ends_in;
    uint64_t reserved[2];
} flinch_timing;

/** Every instance gives STARTED, then one of COMPLETED and INTERRUPTED, then ENDED. */
typedef enum flinch_montage_event_kind {
    FLINCH_MONTAGE_STARTED = 0,
    FLINCH_MONTAGE_SECTION = 1,
    FLINCH_MONTAGE_NOTIFY = 2,
    FLINCH_MONTAGE_NOTIFY_BEGIN = 3,
    FLINCH_MONTAGE_NOTIFY_END = 4,
    FLINCH_MONTAGE_BLEND_OUT = 5,
    FLINCH_MONTAGE_COMPLETED = 6,
    FLINCH_MONTAGE_INTERRUPTED = 7,
    FLINCH_MONTAGE_ENDED = 8
} flinch_montage_event_kind;

typedef struct flinch_montage_event {
    flinch_montage_event_kind kind;
    int32_t montage;
    flinch_instance instance;
    double time;      /**< on the player's clock; in a world's event, on the world's */
    const char *name; /**< of the section or notify, else NULL; it lives as long as the set does */
    int32_t index;    /**< of the section or notify, else FLINCH_NONE */
    /** For queues: how this event changes the number of closing events still to come, at most. It is negative
     * for a closing event, which cannot be refused. */
    int32_t owed;
    flinch_timing timing; /**< STARTED only */
    bool mirrored;        /**< it plays left for right, so a notify for one foot is of the other */
    uint64_t reserved[1];
} flinch_montage_event;

struct flinch_playback;
struct flinch_play_def;

/** Where events go, in time order. Any function may be NULL. */
typedef struct flinch_montage_sink {
    /** Returns false to refuse an event whose `owed` is 0 or more. A refused NOTIFY_BEGIN has no NOTIFY_END,
     * and a refused STARTED refuses the play. It must not use the player. */
    bool (*emit)(void *user, const flinch_montage_event *event);
    /** Called at a branching point, after `emit`, with the clock at the event's time. It may give any
     * command, which governs the rest of the step. It is only ever called from an advance, so a point
     * that one command lands on and another leaves, with no advance between, is emitted with no call. */
    void (*branch)(void *user, const struct flinch_playback *playback, const flinch_montage_event *event);
    void *user;
    /** Called before an idle player starts anything, for a host that does not advance idle players: it may
     * advance this one to the present. */
    void (*wake)(void *user);
    /** Called before a valid play changes anything. Any status but FLINCH_OK refuses the play. */
    flinch_status (*allow)(void *user, const struct flinch_play_def *def, flinch_error *error);
    uint64_t reserved[1];
} flinch_montage_sink;

/** What every command needs. It is cheap to make on the spot. */
typedef struct flinch_playback {
    const flinch_montage_set *set;
    flinch_player *player;
    flinch_montage_sink sink;
    flinch_error *error; /**< may be NULL */
    /** For a host that advances the player, and may free it. Unless `lease` is NULL, the playback cannot
     * advance it, and is stale once `*lease` is no longer `lease_number`. */
    const uint32_t *lease;
    uint32_t lease_number;
    uint32_t reserved[1];
} flinch_playback;

/** A ready-made sink over the caller's array, which keeps room for every closing event. Start it as
 * `{.events = ..., .capacity = ...}`, and set `count` to 0 once the events are read. */
typedef struct flinch_montage_queue {
    flinch_montage_event *events;
    int32_t capacity, count;
    int32_t owed; /**< room kept back */
    void *user;   /**< yours, for a branch function */
    uint64_t reserved[1];
} flinch_montage_queue;

typedef struct flinch_play_def {
    int32_t montage;
    double rate;         /**< default 1; a negative effective rate plays backwards */
    const char *section; /**< starts here: at its start, or backwards at its end */
    double position;     /**< or starts here; negative (the default): at the start, or backwards at the end */
    double blend_in;     /**< default FLINCH_DEFAULT_BLEND */
    bool stop_group;     /**< interrupts the active montages of its slot's group; default true */
    bool mirror;         /**< plays it left for right, root motion included */
    /** How many times a plain clip plays: 1 (the default) to FLINCH_MAX_LOOPS, or FLINCH_ENDLESS. A montage
     * loops by its segments and sections instead. */
    int32_t loops;
    const char *slot; /**< NULL (the default): the montage's own, which for a plain clip is "default" */
    double blend_out; /**< default FLINCH_DEFAULT_BLEND */
    uint64_t reserved[2];
} flinch_play_def;

typedef enum flinch_seek {
    FLINCH_SEEK_SILENT = 0, /**< only ends the states that it leaves */
    FLINCH_SEEK_FIRING = 1  /**< fires what lies between the two positions, with no calls back */
} flinch_seek;

typedef enum flinch_instance_phase {
    FLINCH_INSTANCE_ACTIVE = 0,
    FLINCH_INSTANCE_BLENDING_OUT = 1,
    FLINCH_INSTANCE_INTERRUPTED = 2
} flinch_instance_phase;

typedef struct flinch_instance_info {
    int32_t montage;
    flinch_instance_phase phase;
    bool playing; /**< active, and neither paused nor holding */
    bool paused;
    bool holding; /**< the playhead has run out */
    int32_t section;
    const char *section_name;
    double position;
    double rate; /**< the play rate */
    float weight;
    flinch_timing timing;
    bool mirrored;
    uint64_t reserved[3];
} flinch_instance_info;

/** A move of the root, in model space as it stood before the move: translate, then turn about +Y. */
typedef struct flinch_root_motion {
    flinch_vec3 translation;
    float yaw;
    uint64_t reserved[2];
} flinch_root_motion;

/** A clip to sample, for a game that makes its own poses. */
typedef struct flinch_layer {
    flinch_instance instance;
    int32_t montage;
    int32_t slot; /**< among the set def's, or FLINCH_NONE for a "default" that is not among them */
    int32_t clip; /**< among the set def's */
    float time;   /**< in the clip */
    float weight; /**< with which to blend or add it over all that came before */
    bool additive;
    bool mirrored; /**< it is to be sampled left for right */
    uint64_t reserved[2];
} flinch_layer;

/** An instance apart from any player or clock, as plain numbers with no padding. The layout is fixed: every
 * later version loads it. */
typedef struct flinch_saved_instance {
    int32_t montage;
    int32_t integers[15];
    double reals[16];
    uint8_t links[FLINCH_MAX_SECTIONS];
} flinch_saved_instance;

/* The player and its clock */

FLINCH_API size_t flinch_player_size(const flinch_montage_set *set);
/** Makes an idle player at time 0 in flinch_player_size bytes, aligned as malloc aligns. */
FLINCH_API flinch_player *flinch_player_init(const flinch_montage_set *set, void *memory);
/** True with no instance at all. An idle player needs advancing only before its next command. */
FLINCH_API bool flinch_player_idle(const flinch_player *player);
FLINCH_API double flinch_player_time(const flinch_player *player);
/** How many events a sink has refused, plus how many laps have been skipped, since the player was made. */
FLINCH_API uint64_t flinch_player_dropped(const flinch_player *player);

/** FLINCH_STALE_ID if its character is gone. Every call that takes a playback asks this first. Ask it before
 * you pass a kept playback's `set` and `player` to one that does not. */
FLINCH_API flinch_status flinch_playback_check(const flinch_playback *playback);

/** Moves the clock on, emitting each event at its own time. A step of 0 changes nothing. */
FLINCH_API flinch_status flinch_player_advance(const flinch_playback *playback, double step);
/** The same, for a caller who keeps the clock. */
FLINCH_API flinch_status flinch_player_advance_to(const flinch_playback *playback, double time);

/** The sink borrows `queue`, which is its `user`. */
FLINCH_API flinch_montage_sink flinch_montage_queue_sink(flinch_montage_queue *queue);
/** "started", "notify_begin" and so on; NULL past the last kind. The string is static. */
FLINCH_API const char *flinch_montage_event_kind_name(flinch_montage_event_kind kind);

/* Commands. An instance that has ended gives FLINCH_STALE_ID. One that is fading takes only a stop, and gives
 * FLINCH_NOT_ACTIVE to the rest. */

FLINCH_API flinch_play_def flinch_default_play_def(int32_t montage);
/** To play one of the set's clips, with no montage declared for it. Its blends default to 0.25 s. */
FLINCH_API flinch_play_def flinch_default_clip_play_def(int32_t clip);
/** `instance` may be NULL. In a full player the faintest fading instance ends early to make room; with none,
 * the play is refused with FLINCH_OVER_LIMIT. */
FLINCH_API flinch_status flinch_player_play(const flinch_playback *playback, const flinch_play_def *def,
                                            flinch_instance *instance);
/** Interrupts it, fading over `blend` seconds; the default is its blend_out. No stop lengthens a fade. */
FLINCH_API flinch_status flinch_player_stop(const flinch_playback *playback, flinch_instance instance,
                                            double blend);
/** Stops every instance. With a `blend` of 0 all have ended on return: do so before discarding a player. */
FLINCH_API flinch_status flinch_player_stop_all(const flinch_playback *playback, double blend);
FLINCH_API flinch_status flinch_player_pause(const flinch_playback *playback, flinch_instance instance);
FLINCH_API flinch_status flinch_player_resume(const flinch_playback *playback, flinch_instance instance);
/** Replaces the play rate; the montage's rate_scale still applies. */
FLINCH_API flinch_status flinch_player_set_rate(const flinch_playback *playback, flinch_instance instance,
                                                double rate);
/** The playhead moves at once, and the pose follows over `blend` seconds; the default is its seam_blend. */
FLINCH_API flinch_status flinch_player_set_position(const flinch_playback *playback, flinch_instance instance,
                                                    double position, flinch_seek seek, double blend);
/** Enters the section, firing nothing that it skips. `blend` is as in flinch_player_set_position. */
FLINCH_API flinch_status flinch_player_jump(const flinch_playback *playback, flinch_instance instance,
                                            const char *section, double blend);
/** Relinks `section`, for this instance alone. A `next` of NULL ends the montage there. */
FLINCH_API flinch_status flinch_player_set_next(const flinch_playback *playback, flinch_instance instance,
                                                const char *section, const char *next);
/** Sets the target of the warp windows of that name, in any montage, until it is set again. It is where the
 * root is to be, seen from where the root was when its motion was last taken, and each taking keeps it there.
 * Its height is not used. NULL clears it, and those windows then bend nothing. A character's targets are set
 * with flinch_character_set_warp instead. */
FLINCH_API flinch_status flinch_player_set_warp(const flinch_playback *playback, const char *name,
                                                const flinch_root_motion *target);

/* Queries */

/** The newest instance of the montage that has not been interrupted, or 0. FLINCH_NONE is any montage. */
FLINCH_API flinch_instance flinch_player_find(const flinch_montage_set *set, const flinch_player *player,
                                              int32_t montage);
/** Writes up to `capacity` instances, oldest first, and returns how many the player has. */
FLINCH_API int32_t flinch_player_instances(const flinch_montage_set *set, const flinch_player *player,
                                           flinch_instance *instances, int32_t capacity);
FLINCH_API flinch_status flinch_player_query(const flinch_montage_set *set, const flinch_player *player,
                                             flinch_instance instance, flinch_instance_info *info);
/** The sum, over the instances that have the curve, of its value times their weight. */
FLINCH_API float flinch_player_curve(const flinch_montage_set *set, const flinch_player *player,
                                     const char *name);

/** The seconds until the instance's next event of this kind, or FLINCH_NEVER. `name` picks the section
 * or notify; NULL is any. It holds until a command changes the plan. */
FLINCH_API flinch_status flinch_player_predict(const flinch_playback *playback, flinch_instance instance,
                                               flinch_montage_event_kind kind, const char *name,
                                               double *seconds);
/** The same, before playing. */
FLINCH_API flinch_status flinch_montage_predict(const flinch_montage_set *set, const flinch_play_def *def,
                                                flinch_montage_event_kind kind, const char *name,
                                                double *seconds, flinch_error *error);
FLINCH_API flinch_status flinch_montage_timing(const flinch_montage_set *set, const flinch_play_def *def,
                                               flinch_timing *timing, flinch_error *error);

/* Poses and root motion */

/** The root motion since the last call. It comes, whatever the weight, from the last instance played that has
 * any, until that is interrupted. Jumps and seeks add none. */
FLINCH_API flinch_root_motion flinch_player_take_root_motion(const flinch_montage_set *set,
                                                             flinch_player *player);
/** Lays the montages over `pose`, overwriting two other poses of the set's skeleton. It keeps no history, so
 * frames may be skipped. */
FLINCH_API flinch_status flinch_player_apply(const flinch_montage_set *set, const flinch_player *player,
                                             flinch_pose *pose, flinch_pose *scratch, flinch_pose *scratch2);
/** Writes up to `capacity` layers, lowest first, and returns how many there are. A seam is a crossfade here.
 */
FLINCH_API int32_t flinch_player_layers(const flinch_montage_set *set, const flinch_player *player,
                                        flinch_layer *layers, int32_t capacity);

/* Saving for another machine or another clock */

/** Writes up to `capacity` instances, oldest first, and returns how many the player has. Warp targets, and
 * seams that still show, are left out. */
FLINCH_API int32_t flinch_player_save(const flinch_montage_set *set, const flinch_player *player,
                                      flinch_saved_instance *saved, int32_t capacity);
/** Starts the instances in an idle player, where they left off and under new handles. Each emits STARTED,
 * then NOTIFY_BEGIN for its open states, and BLEND_OUT or INTERRUPTED if it had. Bad data is refused with
 * FLINCH_BAD_SNAPSHOT; an instance whose STARTED the sink refuses is left out. */
FLINCH_API flinch_status flinch_player_load(const flinch_playback *playback,
                                            const flinch_saved_instance *saved, int32_t count);

#ifdef __cplusplus
}
#endif
#endif
