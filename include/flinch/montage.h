/* Montages: one-off actions played over the base pose. This header makes them; player.h plays them.
 *
 * A POSITION is a place on a montage's timeline, in seconds at rate 1. Blends are in seconds on the player's
 * clock, whatever the rate. */
#ifndef FLINCH_MONTAGE_H
#define FLINCH_MONTAGE_H

#include "flinch/clip.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In a set. */
#define FLINCH_MAX_MONTAGES 4096
#define FLINCH_MAX_SLOTS 64
#define FLINCH_MAX_WARP_NAMES 16
#define FLINCH_MAX_SET_CLIPS 65536
/* In a montage. States count among the notifies. */
#define FLINCH_MAX_SEGMENTS 256
#define FLINCH_MAX_SECTIONS 64
#define FLINCH_MAX_NOTIFIES 1024
#define FLINCH_MAX_NOTIFY_STATES 32
#define FLINCH_MAX_CURVES 64
#define FLINCH_MAX_WARPS 32
/* In a curve. */
#define FLINCH_MAX_CURVE_KEYS 65536
/* In a player. */
#define FLINCH_MAX_INSTANCES 32

/** The shortest segment or section, in seconds. */
#define FLINCH_MIN_SPAN 1e-4
/** The longest montage or blend, in seconds. */
#define FLINCH_MAX_SPAN 1e7
/** The greatest size of a rate; the least is its inverse. */
#define FLINCH_MAX_RATE 1e6

/** Every clip of a set is also a montage, of its name, that plays it once. That montage's index is this plus
 * the clip's. */
#define FLINCH_FIRST_CLIP_MONTAGE 65536

typedef struct flinch_montage_set flinch_montage_set;

/** Gives a weight to a joint and to all below it, down to the next joint that the mask names. */
typedef struct flinch_mask_def {
    const char *joint;
    float weight; /**< 0 to 1 */
    uint64_t reserved[1];
} flinch_mask_def;

/** A layer of the pose. Slots are applied in order, after "default", which every set has. */
typedef struct flinch_slot_def {
    const char *name;
    const char *group;           /**< montages of one group interrupt each other; NULL is "default" */
    const flinch_mask_def *mask; /**< joints that it does not reach have weight 0 */
    int32_t mask_count;          /**< 0: the whole body */
    bool additive;               /**< adds how each segment differs from the first frame of its clip */
    uint64_t reserved[4];
} flinch_slot_def;

/** A stretch of a clip. It lasts (end - start) * loops / rate. */
typedef struct flinch_segment_def {
    const char *clip;
    double start;
    double end;    /**< negative (the default): the clip's end */
    double rate;   /**< > 0, default 1 */
    int32_t loops; /**< >= 1, default 1 */
    bool cut;      /**< it starts with a cut, each time: the seam into it is not smoothed */
    uint64_t reserved[2];
} flinch_segment_def;

/** A section runs to the start of the one after it. Starts ascend, from 0. */
typedef struct flinch_section_def {
    const char *name;
    double start;
    const char *next; /**< its own name loops; NULL: the following section, if there is one */
    bool ends;        /**< the montage ends with this section, and `next` is NULL */
    uint64_t reserved[2];
} flinch_section_def;

typedef struct flinch_notify_def {
    const char *name; /**< several may share one */
    double time;      /**< a position */
    double duration;  /**< above 0 makes it a state, with a begin and an end */
    bool branching;   /**< also calls back at its own time, inside the step */
    uint64_t reserved[2];
} flinch_notify_def;

typedef struct flinch_curve_key {
    double time; /**< a position */
    float value;
} flinch_curve_key;

/** A named number over the timeline: straight between its keys, and level outside them. */
typedef struct flinch_curve_def {
    const char *name;
    const flinch_curve_key *keys; /**< at least one; times never descend */
    int32_t key_count;
    uint64_t reserved[2];
} flinch_curve_def;

typedef enum flinch_warp_goal {
    FLINCH_WARP_BOTH = 0,
    FLINCH_WARP_POSITION = 1,
    FLINCH_WARP_HEADING = 2
} flinch_warp_goal;

/** A window in which root motion bends, so that the root is at a target as the playhead leaves it. A
 * montage's windows ascend, and do not overlap. */
typedef struct flinch_warp_def {
    const char *name;  /**< of its target; several may share one */
    double start, end; /**< positions */
    flinch_warp_goal reaches;
    uint64_t reserved[2];
} flinch_warp_def;

typedef enum flinch_blend_curve {
    FLINCH_BLEND_SMOOTH = 0, /**< slow at both ends */
    FLINCH_BLEND_LINEAR = 1,
    FLINCH_BLEND_EASE_IN = 2,  /**< slow at first */
    FLINCH_BLEND_EASE_OUT = 3, /**< slow at last */
    /** The incoming motion plays in full from the start, the outgoing montage coasts to rest, and the gap
     * between the two dies away with no step in velocity. */
    FLINCH_BLEND_INERTIAL = 4
} flinch_blend_curve;

typedef struct flinch_montage_def {
    const char *name;
    const char *slot;                   /**< NULL is "default" */
    const flinch_segment_def *segments; /**< at least one; laid end to end */
    const flinch_section_def *sections; /**< none: one over all, named "default" */
    const flinch_notify_def *notifies;
    const flinch_curve_def *curves;
    int32_t segment_count, section_count, notify_count, curve_count;
    double rate_scale;          /**< multiplies the play rate; default 1 */
    double blend_in, blend_out; /**< default 0.25 each */
    flinch_blend_curve blend_in_curve, blend_out_curve;
    /** Negative (the default): the blend-out ends as the playhead does. Otherwise it starts this many
     * seconds before the playhead runs out. */
    double blend_out_trigger;
    bool auto_blend_out; /**< false holds the last pose until a stop; default true */
    /** Takes the root joint's level offset from its rest position out of the pose, and hands its movement to
     * the game. Default false. */
    bool root_motion;
    bool root_turns;        /**< root motion takes the joint's yaw too; default true */
    const char *root_joint; /**< NULL: the highest joint that the clips move */
    /** Where the playhead passes to another segment, loops, takes a link or jumps, the gap in the pose dies
     * away over this many seconds, with no step in position or velocity. 0 cuts. Default 0.2. */
    double seam_blend;
    const flinch_warp_def *warps; /**< without `root_motion`, they move a root that would stand still */
    int32_t warp_count;
    uint64_t reserved[3];
} flinch_montage_def;

/** What a clip does when it is played by itself: once, or looping as a character's base pose. */
typedef struct flinch_clip_settings {
    const char *clip;
    const flinch_notify_def *notifies; /**< neither states nor branching points */
    int32_t notify_count;
    bool root_motion, root_turns; /**< as a montage's */
    /** It is a gait. As a base pose it keeps in step with the other gaits that it follows or is mixed with.
     */
    bool gait;
    const char *root_joint;
    /** When, in the clip, the left foot is farthest ahead. Negative (the default): read from the feet. */
    double stride_start;
    int32_t strides; /**< how many times that happens in the clip; 0 (the default): read from the feet */
    uint64_t reserved[4];
} flinch_clip_settings;

typedef struct flinch_montage_set_def {
    const flinch_montage_def *montages;
    const flinch_slot_def *slots;
    int32_t montage_count, slot_count;
    /** The skeleton and each clip are borrowed for the set's lifetime. Of clips with one name, the first is
     * used. */
    const flinch_skeleton *skeleton;
    const flinch_clip *const *clips;
    /** With no skeleton, these stand for `clips`. The set then has timelines, events and layers, but no
     * poses, masks or root motion. */
    const char *const *clip_names;
    const float *clip_durations;
    int32_t clip_count;
    /** How many instances a player holds, fading ones included; 2 to FLINCH_MAX_INSTANCES, default 8. */
    int32_t instance_capacity;
    /** If not NULL, resolves joint names in place of flinch_skeleton_find, while the set is made. */
    int32_t (*find_joint)(void *user, const char *name);
    void *user;
    flinch_allocator allocator;
    const flinch_clip_settings *clip_settings; /**< for those clips that have any */
    int32_t clip_settings_count;
    flinch_vec3 forward; /**< the level way that the rest pose faces, for mirroring; default +Z */
    uint64_t reserved[1];
} flinch_montage_set_def;

FLINCH_API flinch_slot_def flinch_default_slot_def(const char *name);
FLINCH_API flinch_segment_def flinch_default_segment_def(const char *clip);
FLINCH_API flinch_montage_def flinch_default_montage_def(const char *name);
FLINCH_API flinch_clip_settings flinch_default_clip_settings(const char *clip);
FLINCH_API flinch_montage_set_def flinch_default_montage_set_def(void);
/* The other defs in this header default to all zeros. */

/** A bad montage or slot is refused by name. Montages keep the order that they have in `def`. */
FLINCH_API flinch_status flinch_montage_set_create(const flinch_montage_set_def *def,
                                                   flinch_montage_set **set, flinch_error *error);
FLINCH_API void flinch_montage_set_destroy(flinch_montage_set *set);

/** A copy of what the set was made from, with `clip_names` and `clip_durations` filled in. It lives as long
 * as the set does. */
FLINCH_API const flinch_montage_set_def *flinch_montage_set_data(const flinch_montage_set *set);
/** The montage's index, or FLINCH_NONE. It does not look among the clips. */
FLINCH_API int32_t flinch_montage_find(const flinch_montage_set *set, const char *name);
/** The montage with its slot, its segments' ends, and its sections and their links spelt out; NULL if there
 * is no such montage. It lives as long as the set does. */
FLINCH_API const flinch_montage_def *flinch_montage_data(const flinch_montage_set *set, int32_t montage);
/** The sum of its segments; 0 if there is no such montage. To know when it will end, see player.h. */
FLINCH_API double flinch_montage_length(const flinch_montage_set *set, int32_t montage);

/** The joint that takes this one's part in a mirrored pose: itself, if it has no twin. FLINCH_NONE if there
 * is no such joint. */
FLINCH_API int32_t flinch_montage_set_twin(const flinch_montage_set *set, int32_t joint);

/** "smooth", "ease_in" and so on; NULL past the last curve. The string is static. */
FLINCH_API const char *flinch_blend_curve_name(flinch_blend_curve curve);

#ifdef __cplusplus
}
#endif
#endif
