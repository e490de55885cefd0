/* Ragdoll blending, death and getting up.
 *
 * Each body has a simulate flag, a blend weight (0 shows animation, 1 physics) and a drive toward the
 * animated pose. A weight shows only on a simulated body. What hangs from a simulated body is carried along
 * with it. The character is a full ragdoll once its root body, the pelvis, is simulated with a target weight
 * of 1; until then the pelvis follows the animation. Bodies start from the pose last shown, with its
 * velocities.
 *
 * A weight moves as w = target + (w - target) * exp(-speed * dt), and snaps within 0.01: at speed 5, 0 to 1
 * takes 0.921 s. A speed of 0 or less is instant. A dead character refuses changes with FLINCH_WRONG_STATE.
 */
#ifndef FLINCH_RAGDOLL_H
#define FLINCH_RAGDOLL_H

#include "flinch/character.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum flinch_selection_kind {
    FLINCH_SELECT_ALL = 0,
    FLINCH_SELECT_ONE = 1,  /**< the body that carries the joint */
    FLINCH_SELECT_BELOW = 2 /**< the bodies below the joint */
} flinch_selection_kind;

/** Some of a character's bodies. Make it with one of the three functions below. */
typedef struct flinch_selection {
    flinch_selection_kind kind;
    int32_t joint;
    bool include_self;
    bool skip_custom; /**< spares the bodies that the profile pins; default true */
    uint32_t reserved[1];
} flinch_selection;

typedef struct flinch_drive {
    float strength;      /**< 0 (the default) is limp; 1 holds a pose firmly; up to 10 */
    float damping_ratio; /**< default 1 */
    float max_torque;    /**< in N m, at each joint; default INFINITY */
    uint32_t reserved[1];
} flinch_drive;

typedef struct flinch_ragdoll_def {
    flinch_selection bodies; /**< default: all */
    float weight;            /**< default 1 */
    float speed;             /**< default 5 */
    flinch_drive drive;
    uint64_t reserved[4];
} flinch_ragdoll_def;

/** The most props that one character drops. */
#define FLINCH_MAX_DROPS 4

/** A prop in a socket. Its joint leaves the hand, with all below it, and falls as a box. */
typedef struct flinch_drop {
    int32_t joint; /**< one that carries no body */
    /** For a model of the game's own: its box, along the joint's axes and in model space's unit. A `size` of
     * zero takes the bounds of the skin on the joint. */
    flinch_vec3 center, size;
    uint32_t reserved[3];
} flinch_drop;

typedef struct flinch_kill_def {
    int32_t montage; /**< a death to play first; default FLINCH_NONE */
    /** How long it plays before the body is let go. Negative (the default): half of it. */
    float delay;
    float fade;               /**< how long the drive toward it then takes to die away; default 0.4 s */
    const flinch_drop *drops; /**< they fall as the body is let go, and are back after a reset */
    int32_t drop_count;
    uint64_t reserved[2];
} flinch_kill_def;

/** A pull that bears weight up to a limit. With a target that stays put, it is a pin. */
typedef struct flinch_grab_def {
    int32_t joint;
    flinch_dvec3 target; /**< in world space */
    /** The most that it pulls with, in N, up to 20 times the character's weight. 0, the default, is 3 times.
     */
    float strength;
    /** It breaks when the body, in spite of that, is this much further off than it has been. In the world's
     * unit; 0, the default, is 15% of the character's height. */
    float slack;
    bool breaks; /**< default true */
    uint64_t reserved[4];
} flinch_grab_def;

typedef struct flinch_body_info {
    bool simulated;
    float weight; /**< as shown, with what hits add and a get-up's fade */
    float target_weight;
    flinch_drive drive;
    flinch_vec3 velocity; /**< of its centre of mass, in world space; zero out of the physics world */
    uint64_t reserved[4];
} flinch_body_info;

FLINCH_API flinch_selection flinch_all_bodies(void);
FLINCH_API flinch_selection flinch_one_body(int32_t joint);
FLINCH_API flinch_selection flinch_bodies_below(int32_t joint, bool include_self);
FLINCH_API flinch_drive flinch_default_drive(void);
FLINCH_API flinch_ragdoll_def flinch_default_ragdoll_def(void);
FLINCH_API flinch_kill_def flinch_default_kill_def(void);

/** Simulates the bodies and sets their weight and drive. They stay so until flinch_ragdoll_recover or
 * any get-up, which clears every weight. FLINCH_NO_BODIES: the rig has none. */
FLINCH_API flinch_status flinch_ragdoll_start(flinch_world *world, flinch_character_id id,
                                              const flinch_ragdoll_def *def);
/** Fades the bodies' weights to 0, then stops simulating them. A full ragdoll whose pelvis is among them gets
 * up at once, by blending to its base pose. */
FLINCH_API flinch_status flinch_ragdoll_recover(flinch_world *world, flinch_character_id id,
                                                flinch_selection bodies, float speed);

FLINCH_API flinch_status flinch_ragdoll_set_simulate(flinch_world *world, flinch_character_id id,
                                                     flinch_selection bodies, bool simulate);
FLINCH_API flinch_status flinch_ragdoll_set_weight(flinch_world *world, flinch_character_id id,
                                                   flinch_selection bodies, float weight, float speed);
/** Adds to each body's target weight, which stays between 0 and 1. */
FLINCH_API flinch_status flinch_ragdoll_add_weight(flinch_world *world, flinch_character_id id,
                                                   flinch_selection bodies, float amount, float speed);
FLINCH_API flinch_status flinch_ragdoll_set_drive(flinch_world *world, flinch_character_id id,
                                                  flinch_selection bodies, const flinch_drive *drive);
/** `body` is below the rig's body_count. */
FLINCH_API flinch_status flinch_ragdoll_query_body(flinch_world *world, flinch_character_id id, int32_t body,
                                                   flinch_body_info *info);

/** Drags the body that carries `joint` toward a world-space point, until flinch_ragdoll_let_go. On a standing
 * character the limb gives way, and then returns. For a body that has been grabbed, it moves the target,
 * and has the grab's strength. */
FLINCH_API flinch_status flinch_ragdoll_pull(flinch_world *world, flinch_character_id id, int32_t joint,
                                             flinch_dvec3 target);
FLINCH_API flinch_grab_def flinch_default_grab_def(int32_t joint, flinch_dvec3 target);
/** A character has one grab or pull at a time. One that breaks gives FLINCH_EVENT_GRAB_BROKE. */
FLINCH_API flinch_status flinch_ragdoll_grab(flinch_world *world, flinch_character_id id,
                                             const flinch_grab_def *def);
FLINCH_API flinch_status flinch_ragdoll_let_go(flinch_world *world, flinch_character_id id);

/** A full ragdoll gets up once it has settled and there is room. A partial one recovers. */
FLINCH_API flinch_status flinch_get_up(flinch_world *world, flinch_character_id id);
/** The character goes slack and stays down, until flinch_character_reset. `def` may be NULL. A knock-down
 * cuts a death's montage short. */
FLINCH_API flinch_status flinch_kill(flinch_world *world, flinch_character_id id, const flinch_kill_def *def);

#ifdef __cplusplus
}
#endif
#endif
