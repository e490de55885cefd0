/* A profile: what a rig is told, in place of what it would derive. Everything in it is optional.
 * Wherever a joint is named, a role may be named; a joint's own name wins. */
#ifndef FLINCH_PROFILE_H
#define FLINCH_PROFILE_H

#include "flinch/physics.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most reactions in a profile. */
#define FLINCH_MAX_REACTIONS 1024
/** The most files of clips that a profile corrects. */
#define FLINCH_MAX_CLIP_FILES 16384

/** The most limbs in a rig. */
#define FLINCH_MAX_LIMBS 64

struct flinch_clip_settings;
struct flinch_montage_def;
struct flinch_region_def;
struct flinch_slot_def;

/** The parts of a humanoid. */
typedef enum flinch_role {
    FLINCH_ROLE_PELVIS = 0,
    FLINCH_ROLE_SPINE = 1,
    FLINCH_ROLE_CHEST = 2,
    FLINCH_ROLE_NECK = 3,
    FLINCH_ROLE_HEAD = 4,
    FLINCH_ROLE_UPPER_ARM_L = 5,
    FLINCH_ROLE_LOWER_ARM_L = 6,
    FLINCH_ROLE_HAND_L = 7,
    FLINCH_ROLE_UPPER_ARM_R = 8,
    FLINCH_ROLE_LOWER_ARM_R = 9,
    FLINCH_ROLE_HAND_R = 10,
    FLINCH_ROLE_UPPER_LEG_L = 11,
    FLINCH_ROLE_LOWER_LEG_L = 12,
    FLINCH_ROLE_FOOT_L = 13,
    FLINCH_ROLE_UPPER_LEG_R = 14,
    FLINCH_ROLE_LOWER_LEG_R = 15,
    FLINCH_ROLE_FOOT_R = 16
} flinch_role;

/** How many roles this header knows. */
#define FLINCH_ROLE_COUNT 17

typedef struct flinch_role_def {
    flinch_role role;
    const char *joint; /**< NULL: no joint has this role */
    uint64_t reserved[1];
} flinch_role_def;

/** Tells retargeting which joint of a clip's skeleton one of the model's follows. */
typedef struct flinch_joint_pair {
    const char *joint;  /**< the model's joint, or a role */
    const char *source; /**< NULL: it follows none, and rides on its parent */
    uint64_t reserved[1];
} flinch_joint_pair;

/** Corrections for one file of clips. The loader reads these, if it is given the profile. */
typedef struct flinch_clip_file_def {
    const char *name; /**< the file's, without its folder; "*" is any file that has no entry */
    const flinch_joint_pair *pairs;
    int32_t pair_count;
    uint64_t reserved[2];
} flinch_clip_file_def;

typedef enum flinch_pin {
    FLINCH_PIN_NONE = 0,
    FLINCH_PIN_KINEMATIC = 1, /**< follows the animation */
    FLINCH_PIN_SIMULATED = 2  /**< is simulated from the start, as a tail might be */
} flinch_pin;

/** Overrides a derived body, adds one, or removes one. A body's frame has model space's axes in the rest pose
 * and its origin at the joint, so no value here depends on the skeleton's bone axes. */
typedef struct flinch_body_def {
    const char *joint;
    bool removed;
    bool has_mass, has_capsule, has_limit; /**< what is not given is derived */
    float mass;
    flinch_vec3 from, to; /**< the centres of the capsule's ends, in the body's frame */
    float radius;
    flinch_limit limit;
    flinch_pin pin;
    uint64_t reserved[4];
} flinch_body_def;

typedef enum flinch_limb_kind {
    FLINCH_LIMB_NONE = 0, /**< in a profile: no limb starts at this joint, or below it */
    FLINCH_LIMB_LEG = 1,
    FLINCH_LIMB_ARM = 2,
    FLINCH_LIMB_WING = 3,
    FLINCH_LIMB_TAIL = 4,
    FLINCH_LIMB_NECK = 5 /**< with its head */
} flinch_limb_kind;

/** Takes the place of any derived limb that shares a joint with it. A humanoid's legs, arms and neck follow
 * from its roles. */
typedef struct flinch_limb_def {
    const char *joint; /**< the first, at the trunk */
    const char *end;   /**< the last; NULL follows the longest branch, or a leg's to the ground */
    flinch_limb_kind kind;
    uint64_t reserved[2];
} flinch_limb_def;

typedef enum flinch_reaction_kind {
    FLINCH_REACTION_FLINCH = 0,
    FLINCH_REACTION_STAGGER = 1,
    FLINCH_REACTION_GET_UP = 2
} flinch_reaction_kind;

/** The side of the character that a blow comes from. */
typedef enum flinch_side {
    FLINCH_SIDE_ANY = 0,
    FLINCH_SIDE_FRONT = 1,
    FLINCH_SIDE_BACK = 2,
    FLINCH_SIDE_LEFT = 3,
    FLINCH_SIDE_RIGHT = 4
} flinch_side;

typedef enum flinch_height {
    FLINCH_HEIGHT_ANY = 0,
    FLINCH_HEIGHT_HIGH = 1,   /**< head and neck */
    FLINCH_HEIGHT_MIDDLE = 2, /**< torso and arms */
    FLINCH_HEIGHT_LOW = 3     /**< legs */
} flinch_height;

typedef enum flinch_facing {
    FLINCH_FACING_ANY = 0,
    FLINCH_FACING_UP = 1,
    FLINCH_FACING_DOWN = 2
} flinch_facing;

/** Names the montage for a case. Of those that match a hit, the first is played, and the profile's come
 * before the derived ones. Of the get-ups that match, the one whose first frame is nearest to the body is
 * played. A derived reaction is dropped where the profile's cover its case. A flinch or a stagger that has no
 * montage is computed. */
typedef struct flinch_reaction_def {
    flinch_reaction_kind kind;
    flinch_side side;     /**< flinches and staggers */
    flinch_height height; /**< flinches and staggers */
    flinch_facing facing; /**< get-ups; ANY reads it from the first frame */
    const char *montage;
    uint64_t reserved[2];
} flinch_reaction_def;

/** The feel of a character's reactions. Speeds are impulse per kilogram of the character, in m/s. They,
 * `wear_off` and `wound_hold` are for a person whose hips are 0.92 m up, and go with the square root of that
 * height. */
typedef struct flinch_tuning {
    float mass;             /**< at scale 1; the bodies are scaled to it. 0, the default, takes their sum */
    float intensity;        /**< scales every dent; >= 0, default 1 */
    float stagger_speed;    /**< > 0, default 0.6 */
    float knock_down_speed; /**< >= stagger_speed, default 2 */
    float wear_off;         /**< the time constant with which hits stop adding up; >= 0, default 0.5 s */
    float flinch_weight;    /**< the computed flinch's share over a flinch montage; 0 to 1, default 0.4 */
    float stagger_weight;   /**< the same over a stagger montage; 0 to 1, default 0.8 */
    float fall_tension;     /**< how hard a living fall reaches and guards; 0 (limp) to 2, default 1 */
    float settle_timeout;   /**< the longest wait for a fallen body to settle; > 0, default 4 s */
    float get_up_fade;    /**< from the lying pose to the get-up; longer for a long way. > 0, default 0.6 s */
    float capsule_radius; /**< of the standing capsule, as a fraction of the height; default 0.17 */
    bool auto_get_up;     /**< false: a knocked-down character waits to be told; default true */
    float flinch_strength; /**< scales how far a blow throws what it strikes; 0 to 3, default 1 */
    float stagger_travel;  /**< more is slower to catch itself; 0.25 to 2, default 1 */
    float step_time;       /**< scales how long a step takes; 0.7 to 1.5, default 1 */
    float arm_swing;       /**< scales the arms' swing in a stagger; 0 to 2, default 1 */
    /** After a stagger, light hits add up to no other for this many times its length; default 1.25. */
    float poise;
    float wound_hold; /**< how long a hand stays on a wound; 0 switches that off; default 0.6 s */
    /** A knock-down is fought with steps up to this share over `knock_down_speed`; 0 to 1, default 0.35. */
    float fight_range;
    bool busy_hand_l, busy_hand_r; /**< it holds something: it does not swing, brace or go to a wound */
    bool quick_get_up; /**< a humanoid plays Flinch's quick get-ups in place of any others; default false */
    /** How long a fallen body lies still before it rises. Under the default, 0.3 s, it need not be as still.
     */
    float lying_time;
    float get_up_rate; /**< how fast it gets up; 0.25 to 4, default 1 */
    float sway;        /**< how far tails, ears, cloth and hair swing; 0 (they are rigid) to 1, the default */
    uint64_t reserved[2];
} flinch_tuning;

typedef struct flinch_profile {
    const flinch_role_def *roles;
    const flinch_body_def *bodies;
    const struct flinch_region_def *regions; /**< each replaces the derived ones on its joints */
    const struct flinch_slot_def *slots;
    const struct flinch_montage_def *montages; /**< one with a derived montage's name replaces it */
    const flinch_reaction_def *reactions;
    int32_t role_count, body_count, region_count, slot_count, montage_count, reaction_count;
    flinch_tuning tuning;
    const flinch_clip_file_def *clip_files;
    int32_t clip_file_count;
    int32_t limb_count;
    const flinch_limb_def *limbs;
    const struct flinch_clip_settings *clip_settings;
    int32_t clip_settings_count;
    uint64_t reserved[3];
} flinch_profile;

FLINCH_API flinch_profile flinch_default_profile(void);
FLINCH_API flinch_body_def flinch_default_body_def(const char *joint);

/** The role's name, such as "upper_arm_l"; NULL past the last role. The string is static. */
FLINCH_API const char *flinch_role_name(flinch_role role);
/** "none", "leg", "arm", "wing", "tail" or "neck"; NULL past the last kind. The string is static. */
FLINCH_API const char *flinch_limb_kind_name(flinch_limb_kind kind);
/** Writes the role of that name, and says whether there is one. */
FLINCH_API bool flinch_role_find(const char *name, flinch_role *role);

#ifdef __cplusplus
}
#endif
#endif
