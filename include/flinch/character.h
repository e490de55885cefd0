/* A character: its root, its base pose, its montages and dents, and what to draw.
 * Joints, clips, montages and regions are indices from its rig: see flinch_rig_find_joint and the like. */
#ifndef FLINCH_CHARACTER_H
#define FLINCH_CHARACTER_H

#include "flinch/dent.h"
#include "flinch/rig.h"
#include "flinch/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Where the game's controller has the character, in world space. */
typedef struct flinch_root {
    flinch_dvec3 position; /**< on the ground, between the feet */
    float heading;         /**< counter-clockwise about the up axis; at 0, model +Z is the world's forward */
    flinch_vec3 velocity;  /**< apart from root motion. A ragdoll inherits it; it does not move the root. */
    uint64_t reserved[4];  /**< zeros; anything else is refused */
} flinch_root;

/** How much a character is worth. Event times and root motion are exact at any level. */
typedef struct flinch_detail {
    /** Poses a second; 0, the default, is every frame. One with moving bodies is posed every frame. */
    float pose_rate;
    float importance; /**< the more important get the engine's bodies when there are too few; default 0 */
    bool dents;       /**< false: hits start no dents, and live ones finish; default true */
    /** False: it takes no more bodies from the physics engine, and falls with simple ones. Default true. */
    bool bodies;
    /** While it stands or walks, its feet rest on the real ground, and do not slide on it. It is then posed
     * in every frame. Default false. */
    bool plant_feet;
    uint64_t reserved[2];
} flinch_detail;

typedef struct flinch_character_def {
    const flinch_rig *rig; /**< borrowed for the character's lifetime */
    flinch_dvec3 position;
    float heading;
    /** Along the model's axes; default 1. A negative one mirrors. The three may differ in size by a quarter.
     */
    flinch_vec3 scale;
    int32_t clip;  /**< loops as the base pose; default: the rig's idle. FLINCH_NONE is the rest pose. */
    bool own_pose; /**< keeps room for flinch_character_set_pose; default false */
    /** The collision group of the game's capsule, which this character's bodies and ground queries ignore.
     * Default 0: none. */
    uint32_t group;
    uint64_t user_data;
    uint32_t seed;   /**< makes its falls its own; 0, the default, takes one from its id */
    uint32_t layers; /**< the bits that it has, for masks: its team, say; default 1 */
    uint32_t mask;   /**< the layers whose moving bodies can hit it; default all */
    uint64_t reserved[6];
} flinch_character_def;

/** What loops as a character's base pose. */
typedef struct flinch_base_def {
    int32_t clip; /**< FLINCH_NONE is the rest pose */
    /** Mixed with `clip`, cycle for cycle, as a run is with a walk. Default FLINCH_NONE. */
    int32_t second_clip;
    float second_weight; /**< 0 to 1 */
    float rate;          /**< default 1 */
    /** The seconds over which the last base pose gives way, or `second_weight` goes from 0 to 1; default 0.2.
     * A change of up to 0.4 s is inertial, and a longer one is a crossfade. 0 cuts. */
    float blend;
    bool mirror; /**< plays it left for right, root motion included */
    uint64_t reserved[4];
} flinch_base_def;

typedef struct flinch_character_info {
    const flinch_rig *rig;
    uint64_t user_data;
    flinch_state state;
    bool capsule;  /**< the game's capsule should collide */
    bool movement; /**< the game's controller should move it */
    bool dead;
    bool has_bodies;    /**< they are being simulated */
    bool asleep;        /**< it has bodies, and they rest */
    bool simple_bodies; /**< Flinch's own solver moves them, and the physics engine does not see them */
    /** Where it is now, with Flinch's own moves already made. While `movement` is on, sweep the capsule to
     * here plus your own step, and set the root where the capsule stops. When `movement` comes back on, put
     * the capsule here. */
    flinch_root root;
    /** How Flinch moved and turned the root in the last frame, in world space. `root` includes both: never
     * add them to it. */
    flinch_vec3 root_shift;
    float root_turn;
    float height, capsule_radius; /**< scaled, in the world's unit */
    float mass;                   /**< scaled */
    float hit_stop;               /**< the real seconds of it that are left */
    float pace;                   /**< the rig's, scaled */
    int32_t clip;                 /**< that has the most weight in the base pose, or FLINCH_NONE */
    float clip_time;              /**< in that clip */
    uint64_t reserved[6];
} flinch_character_info;

/** A skinned, dented vertex `v` is in the world at `position + to_world * v`. The pointers are valid for the
 * character's lifetime, and each frame rewrites what they point to. All is zero for a stale id. */
typedef struct flinch_draw_data {
    const flinch_mat3x4 *joints;   /**< in model space */
    const flinch_mat3x4 *skinning; /**< one for each of the mesh's bones, into model space */
    int32_t joint_count, bone_count;
    flinch_dvec3 position;
    flinch_mat3x4 to_world; /**< heading, scale, up axis and unit; no translation */
    bool mirrored;          /**< triangles wind the other way */
    bool dented;            /**< flinch_character_dent_block has something to show */
    uint64_t reserved[6];
} flinch_draw_data;

/** A joint in world space. */
typedef struct flinch_placement {
    flinch_dvec3 position;
    flinch_quat rotation;
    /** From the joint's own coordinates, which are in the skeleton's unit, to the world's unit: 100 for a
     * skeleton in metres in a world in centimetres. Leave it out for a prop that is in the world's unit. */
    flinch_vec3 scale;
    uint64_t reserved[1];
} flinch_placement;

FLINCH_API flinch_character_def flinch_default_character_def(const flinch_rig *rig);
FLINCH_API flinch_base_def flinch_default_base_def(int32_t clip);
FLINCH_API flinch_root flinch_default_root(void);
FLINCH_API flinch_detail flinch_default_detail(void);
/** The character is posed at once. */
FLINCH_API flinch_status flinch_character_create(flinch_world *world, const flinch_character_def *def,
                                                 flinch_character_id *id);
/** Its montages end, with their events. Allowed in a callback. */
FLINCH_API flinch_status flinch_character_destroy(flinch_world *world, flinch_character_id id);
/** Stands it up at `root`, alive, with no montages, dents or blend weights: a respawn. */
FLINCH_API flinch_status flinch_character_reset(flinch_world *world, flinch_character_id id,
                                                const flinch_root *root);
FLINCH_API flinch_status flinch_character_query(flinch_world *world, flinch_character_id id,
                                                flinch_character_info *info);

/** While `movement` is on, call it each frame before the update.
 *
 * While it is off, this teleports: the body keeps its pose, its velocities and its place relative to the
 * root, and `velocity` is not used. A root that only repeats the last frame's moves nothing. One that is out
 * of the world is refused with FLINCH_WRONG_STATE. */
FLINCH_API flinch_status flinch_character_set_root(flinch_world *world, flinch_character_id id,
                                                   const flinch_root *root);
/** Loops a clip, or a mix of two, as the base pose. It starts from its start; a gait that follows another
 * starts in step with it. For what is already playing, only the rate and the weight change, so it may be
 * called in every frame. */
FLINCH_API flinch_status flinch_character_set_base(flinch_world *world, flinch_character_id id,
                                                   const flinch_base_def *def);
/** The same, for one clip. */
FLINCH_API flinch_status flinch_character_set_clip(flinch_world *world, flinch_character_id id, int32_t clip,
                                                   float rate, float blend);
/** Makes the game's own pose the base, from the next update until it is set again or a clip is. `locals` has
 * each joint's transform on its parent, in the skeleton's axes and unit. It needs the def's `own_pose`. */
FLINCH_API flinch_status flinch_character_set_pose(flinch_world *world, flinch_character_id id,
                                                   const flinch_transform *locals, int32_t count);
FLINCH_API flinch_status flinch_character_set_detail(flinch_world *world, flinch_character_id id,
                                                     const flinch_detail *detail);

/** Changes the def's `layers` and `mask`. */
FLINCH_API flinch_status flinch_character_set_layers(flinch_world *world, flinch_character_id id,
                                                     uint32_t layers, uint32_t mask);
/** Hides the skin of a joint and of all below it, such as a sword, or shows it again. Its skinning matrices
 * then shrink it to a point, so it is neither drawn nor struck. The joints are as they were. */
FLINCH_API flinch_status flinch_character_hide(flinch_world *world, flinch_character_id id, int32_t joint,
                                               bool hidden);

/** `instance` may be NULL. During a get-up, a montage that would interrupt it or override the pelvis is
 * refused with FLINCH_WRONG_STATE, here and through a playback. To replace a get-up, stop it first. */
FLINCH_API flinch_status flinch_character_play(flinch_world *world, flinch_character_id id,
                                               const flinch_play_def *def, flinch_instance *instance);
/** Opens the character's player to the commands, queries and predictions of player.h. It can be kept for the
 * world's lifetime: once the character is gone, it is refused with FLINCH_STALE_ID. Its events go to the
 * world's queue. The world advances it and takes its root motion. */
FLINCH_API flinch_status flinch_character_playback(flinch_world *world, flinch_character_id id,
                                                   flinch_playback *playback);

/** Sets the target of the warp windows of that name, until it is set again: in every frame, if it moves. Its
 * height and velocity are not used. NULL clears it. A name that no window has gives FLINCH_BAD_ARGUMENT. */
FLINCH_API flinch_status flinch_character_set_warp(flinch_world *world, flinch_character_id id,
                                                   const char *name, const flinch_root *target);

/* Local poses. `locals` are as in flinch_character_set_pose, and `count` is the skeleton's joints. These
 * leave no message. The first two may run on several threads at once, for different characters and `worker`s.
 */

/** The base pose with the montages over it: before flinches, planted feet and physics. */
FLINCH_API flinch_status flinch_character_get_animated_pose(flinch_world *world, flinch_character_id id,
                                                            flinch_transform *locals, int32_t count,
                                                            int32_t worker);
/** Puts the game's edit of that pose in its place, for this frame, and does the character's share of
 * flinch_world_animate_range. Call it once, after flinch_world_begin_frame and before that range; at any
 * other time it gives FLINCH_WRONG_STATE. It has no effect on a limp body, or in a frame that `pose_rate`
 * skips. */
FLINCH_API flinch_status flinch_character_set_animated_pose(flinch_world *world, flinch_character_id id,
                                                            const flinch_transform *locals, int32_t count,
                                                            int32_t worker);
/** The pose as shown, physics included, for an engine's own skeleton. It only reads. */
FLINCH_API flinch_status flinch_character_get_shown_pose(const flinch_world *world, flinch_character_id id,
                                                         flinch_transform *locals, int32_t count);
/** A point of the world in the character's model space, as its root now stands. It only reads. */
FLINCH_API flinch_status flinch_character_to_model(const flinch_world *world, flinch_character_id id,
                                                   flinch_dvec3 point, flinch_vec3 *in_model);

/** flinch_dents_signal, with a world-space `point` and `normal` in place of the signal's. */
FLINCH_API flinch_status flinch_character_dent(flinch_world *world, flinch_character_id id, int32_t region,
                                               flinch_dvec3 point, flinch_vec3 normal,
                                               const flinch_dent_signal *signal);
/** Scales every dent; it starts as the profile's. */
FLINCH_API flinch_status flinch_character_set_intensity(flinch_world *world, flinch_character_id id,
                                                        float intensity);

/* These only read, and leave no message: between frames, any number of threads may call them at once. */

FLINCH_API flinch_draw_data flinch_character_draw_data(const flinch_world *world, flinch_character_id id);
/** Writes the block for the vertex shader or for flinch_skin. */
FLINCH_API flinch_status flinch_character_dent_block(const flinch_world *world, flinch_character_id id,
                                                     flinch_dent_block *block);
/** For flinch_dents_contacts; NULL for a stale id. */
FLINCH_API const flinch_dents *flinch_character_dents(const flinch_world *world, flinch_character_id id);
/** The joint as shown, for weapons and cameras. */
FLINCH_API flinch_status flinch_character_joint(const flinch_world *world, flinch_character_id id,
                                                int32_t joint, flinch_placement *placement);

#ifdef __cplusplus
}
#endif
#endif
