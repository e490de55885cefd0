/* The world: its characters, its frame and its events.
 *
 * One thread uses a world at a time, apart from the range functions. Worlds share nothing but assets.
 * A function that fails leaves its reason in flinch_world_error. Only creating a world or a character,
 * bringing a destroyed character back by rollback, and having more ragdolls than ever before allocate. */
#ifndef FLINCH_WORLD_H
#define FLINCH_WORLD_H

#include "flinch/player.h"
#include "flinch/profile.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct flinch_world flinch_world;

/** Names a character in its world. All zeros is none; a destroyed character's id is never valid again. */
typedef struct flinch_character_id {
    uint32_t index;
    uint32_t generation;
} flinch_character_id;

typedef enum flinch_state {
    FLINCH_STATE_ANIMATED =
        0, /**< a partial ragdoll too; the capsule is on, and movement unless it staggers */
    FLINCH_STATE_RAGDOLL = 1,   /**< both are off */
    FLINCH_STATE_GETTING_UP = 2 /**< both are off */
} flinch_state;

typedef enum flinch_tier {
    FLINCH_TIER_NONE = 0,
    FLINCH_TIER_FLINCH = 1,
    FLINCH_TIER_STAGGER = 2,
    FLINCH_TIER_KNOCK_DOWN = 3
} flinch_tier;

typedef enum flinch_event_kind {
    FLINCH_EVENT_MONTAGE = 0,        /**< see `montage` */
    FLINCH_EVENT_STATE = 1,          /**< see `state` */
    FLINCH_EVENT_HIT = 2,            /**< see `hit` */
    FLINCH_EVENT_GET_UP = 3,         /**< see `get_up` */
    FLINCH_EVENT_GET_UP_BLOCKED = 4, /**< no room to stand; once, and it goes on trying */
    FLINCH_EVENT_OUT_OF_WORLD = 5,   /**< the body fell below the floor limit, and has stopped there */
    FLINCH_EVENT_PHYSICS_FAILED = 6, /**< see `failure`; with no character if the engine's step failed */
    FLINCH_EVENT_NOT_RESTORED = 7,   /**< see `not_restored` */
    FLINCH_EVENT_STAGGER_BEGAN = 8,  /**< a state event has just turned movement off */
    FLINCH_EVENT_STAGGER_ENDED = 9,  /**< a state event follows: it has control again, or it falls */
    /** Of the base pose. See `montage`, which is the clip's, with no instance. */
    FLINCH_EVENT_CLIP_NOTIFY = 10,
    FLINCH_EVENT_IMPACT = 11,    /**< see `impact` */
    FLINCH_EVENT_GRAB_BROKE = 12 /**< see `grab_broke` */
} flinch_event_kind;

typedef struct flinch_state_event {
    flinch_state state;
    bool capsule;  /**< the game's capsule should collide */
    bool movement; /**< the game's controller should move it */
    uint64_t reserved[3];
} flinch_state_event;

/** Who or what has touched a character. */
typedef struct flinch_party {
    flinch_character_id character; /**< all zeros for scenery or a prop */
    uint64_t user_data;            /**< that character's, or else the engine's body's */
} flinch_party;

typedef struct flinch_hit_event {
    flinch_tier tier;
    int32_t joint;
    flinch_dvec3 point;
    flinch_vec3 direction; /**< of unit length */
    float impulse;
    uint64_t tag;    /**< the hit's or the blast's */
    int32_t region;  /**< or FLINCH_NONE */
    bool collision;  /**< the world gave this hit, and not the game */
    flinch_party by; /**< in a collision */
    uint64_t reserved[2];
} flinch_hit_event;

/** One of the character's bodies has struck something. Each limb, the head and the trunk has at most one in a
 * quarter of a second. */
typedef struct flinch_impact_event {
    int32_t joint;
    flinch_dvec3 point;
    flinch_vec3 normal; /**< out of what it struck, of unit length */
    float speed;        /**< at which the two closed, along the normal */
    float impulse;      /**< in N s: to stop that limb and what stands on it, or the trunk */
    flinch_party other;
    uint64_t reserved[3];
} flinch_impact_event;

typedef struct flinch_grab_broke_event {
    int32_t joint;
    flinch_dvec3 point; /**< where its body is */
    uint64_t reserved[4];
} flinch_grab_broke_event;

/** The root has just been moved under the body: put the game's capsule there. */
typedef struct flinch_get_up_event {
    flinch_facing facing;
    float heading;
    flinch_dvec3 position;
    uint64_t reserved[4];
} flinch_get_up_event;

typedef enum flinch_loss_kind {
    FLINCH_LOST_MONTAGE = 0, /**< it is not playing */
    FLINCH_LOST_CLIP = 1,    /**< a base clip; the rig's idle plays instead */
    FLINCH_LOST_JOINTS =
        2 /**< they are gone, renamed or on other parents; any that is no body's is at rest */
} flinch_loss_kind;

#define FLINCH_LOST_NAME_SIZE 64

/** Something in a snapshot that the rig no longer has. The rest has been loaded. */
typedef struct flinch_not_restored_event {
    flinch_loss_kind kind;
    int32_t count;                    /**< of joints; otherwise 1 */
    char name[FLINCH_LOST_NAME_SIZE]; /**< cut to fit; empty for joints, and in a snapshot of version 1 */
    uint64_t reserved[4];
} flinch_not_restored_event;

typedef struct flinch_event {
    flinch_event_kind kind;
    flinch_character_id character; /**< it may have been destroyed since */
    double time;                   /**< on the world's clock, exact inside the step */
    uint64_t user_data;            /**< the character's */
    union {
        flinch_montage_event montage; /**< its name is valid for as long as the event is */
        flinch_state_event state;
        flinch_hit_event hit;
        flinch_get_up_event get_up;
        flinch_status failure;
        flinch_not_restored_event not_restored;
        flinch_impact_event impact;
        flinch_grab_broke_event grab_broke;
        uint64_t reserved[14];
    } as;
} flinch_event;

typedef struct flinch_events {
    const flinch_event *events; /**< in time order; valid until the next frame begins */
    int32_t count;
    /** How many found the queue full. A montage's closing events always have room, and a state can be read
     * from flinch_character_query. */
    int32_t dropped;
    uint64_t reserved[2];
} flinch_events;

/** Something that moves is about to hit a character who is upright. */
typedef struct flinch_collision {
    flinch_party struck, by;
    float speed; /**< at which the two close */
    uint64_t reserved[4];
} flinch_collision;

struct flinch_hit_def;

typedef struct flinch_world_def {
    /** Copied; its context is borrowed for the world's lifetime, and serves no other world meanwhile. NULL,
     * the default, is a world of simple bodies, each on level ground at its character's root. An engine whose
     * gravity is not down the world's up axis is refused. */
    const flinch_physics *physics;
    flinch_up_axis up;      /**< default Y */
    float units_per_meter;  /**< of world-space points, velocities and distances; default 1 */
    int32_t max_characters; /**< 1 to 1,048,576; default 256 */
    /** In the physics engine, made ready at once; any more have simple bodies. -1, the default: 16 at first,
     * and then as many as the engine has room for. */
    int32_t max_ragdolls;
    int32_t max_joints; /**< in any one character; default 512 */
    int32_t max_events; /**< in a frame, at least 16; negative (the default): 1,024 + 8 a character */
    int32_t workers;    /**< how many threads may run range functions at once; default 1 */
    int32_t max_ticks;  /**< in a frame, after which physics loses the rest of it; default 8 */
    double tick;        /**< of physics; default 1/60 s */
    double floor_limit; /**< a body below this height is out of the world; in metres, default -1000 */
    /** Called at a branching point, on the thread that begins the frame, in character order. It may give any
     * command. Those to the event's character happen at the event's time. */
    void (*on_branch)(void *user, flinch_world *world, const flinch_event *event);
    void *user;
    flinch_allocator allocator;
    /** Called with `user` as a tick begins. It may change the hit, to scale or cap it, and give any command.
     * False refuses the hit, and the other party then rebounds as from a wall. */
    bool (*on_collision)(void *user, const flinch_collision *collision, struct flinch_hit_def *hit);
    /** The slowest impact that is reported, in m/s times the character's `pace`; default 1. INFINITY is none.
     */
    float impact_speed;
    uint64_t reserved[6];
} flinch_world_def;

FLINCH_API flinch_world_def flinch_default_world_def(void);
FLINCH_API flinch_status flinch_world_create(const flinch_world_def *def, flinch_world **world,
                                             flinch_error *error);
/** Destroys its characters too. */
FLINCH_API void flinch_world_destroy(flinch_world *world);

/** Why the last call that failed did. It lives as long as the world does. */
FLINCH_API const flinch_error *flinch_world_error(const flinch_world *world);
/** The world's clock: the sum of its steps, each times the time scale. */
FLINCH_API double flinch_world_time(const flinch_world *world);
/** 0 is hit-stop for the whole world: bodies keep their velocities, and only dents' attacks run on. */
FLINCH_API flinch_status flinch_world_set_time_scale(flinch_world *world, float scale);
/** With this many ragdolls awake in the physics engine, a character gets bodies there only by taking those of
 * a less important one. Either way, whoever is left without falls with simple bodies. Default: no limit. */
FLINCH_API flinch_status flinch_world_set_ragdoll_budget(flinch_world *world, int32_t budget);

/** Adds `shift` to every position in the world, between frames: characters, bodies, pulls, events, the floor
 * limit, and the scenery of a back end that has `shift`. Nothing else changes, and sleepers sleep on. A game
 * with its own physics world moves that first. */
FLINCH_API flinch_status flinch_world_shift_origin(flinch_world *world, flinch_dvec3 shift);

/** The last frame's events, with those of the commands before it. */
FLINCH_API flinch_events flinch_world_events(const flinch_world *world);

/* The frame in one call */

/** Both halves, around the back end's own step. `dt` is real seconds; 0 advances nothing. */
FLINCH_API flinch_status flinch_world_update(flinch_world *world, double dt);

/* The frame in two halves, for a game that steps its own physics:
 *
 *     flinch_world_before_physics(world, dt);
 *     while (flinch_world_tick_due(world)) {
 *         flinch_world_begin_tick(world, tick);
 *         step_my_physics(tick);
 *         flinch_world_end_tick(world);
 *     }
 *     flinch_world_after_physics(world);
 *
 * A game with a fixed-step loop of its own may ignore flinch_world_tick_due. For slow motion it then slows
 * its own ticks; at a time scale of 0, bodies are held still through them. Commands may be given between any
 * two of these calls, but not while the engine steps. */

FLINCH_API flinch_status flinch_world_before_physics(flinch_world *world, double dt);
/** Whether physics is behind the frame's time. */
FLINCH_API bool flinch_world_tick_due(const flinch_world *world);
FLINCH_API flinch_status flinch_world_begin_tick(flinch_world *world, double seconds);
FLINCH_API flinch_status flinch_world_end_tick(flinch_world *world);
/** The loop above, with the back end's own step. */
FLINCH_API flinch_status flinch_world_step_physics(flinch_world *world);
FLINCH_API flinch_status flinch_world_after_physics(flinch_world *world);

/* The frame on the game's threads. The first half is begin_frame and then animate_range; the second is
 * present_range and then end_frame. Split 0 to flinch_world_range_size in any way, and cover it once. Ranges
 * that run at the same time take different `worker`s, below the def's `workers`, and nothing else uses the
 * world meanwhile. The results do not depend on the split. Range functions leave no message.
 *
 * animate_range never touches the engine, so it may instead run inside the frame's first tick, while another
 * thread steps the engine; the results are the same. flinch_world_begin_tick animates the characters whose
 * bodies need it. */

FLINCH_API flinch_status flinch_world_begin_frame(flinch_world *world, double dt);
FLINCH_API int32_t flinch_world_range_size(const flinch_world *world);
FLINCH_API flinch_status flinch_world_animate_range(flinch_world *world, int32_t first, int32_t count,
                                                    int32_t worker);
FLINCH_API flinch_status flinch_world_present_range(flinch_world *world, int32_t first, int32_t count,
                                                    int32_t worker);
FLINCH_API flinch_status flinch_world_end_frame(flinch_world *world);

/* Names in lower case, such as "getting_up" and "knock_down"; NULL past the last. The strings are static. */
FLINCH_API const char *flinch_state_name(flinch_state state);
FLINCH_API const char *flinch_tier_name(flinch_tier tier);
FLINCH_API const char *flinch_event_kind_name(flinch_event_kind kind);

#ifdef __cplusplus
}
#endif
#endif
