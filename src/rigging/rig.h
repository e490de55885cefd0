/* The rig as the rest of the library reads it. Lengths are in model space, in the rest pose. */
#ifndef FLINCH_RIGGING_RIG_H
#define FLINCH_RIGGING_RIG_H

#include "base/memory.h"
#include "flinch/rig.h"

typedef struct rig_body {
    int32_t joint;
    flinch_vec3 origin; /* the joint's place */
    /* A joint's model-space matrix times this gives the body's frame: the identity rotation at rest. */
    flinch_mat3x4 joint_to_body;
    uint32_t below; /* bit i: body i is this one or hangs from it */
    flinch_pin pin;
    flinch_height height;
    flinch_physics_body shape; /* at scale 1 */
} rig_body;

typedef struct rig_reaction {
    flinch_reaction_kind kind;
    flinch_side side;
    flinch_height height;
    flinch_facing facing; /* of a get-up: ANY only if it starts on its side */
    int32_t montage;
    /* Of a get-up: each body's frame as the montage's first frame shows it, its root motion taken out. */
    flinch_quat first_rotations[FLINCH_MAX_BODIES];
    flinch_vec3 first_positions[FLINCH_MAX_BODIES];
} rig_reaction;

struct flinch_rig {
    flinch_rig_info info;
    flinch_profile profile;
    flinch_allocator allocator;
    int32_t joint_count;
    int32_t role_joints[FLINCH_ROLE_COUNT];
    /* The body on each role's joint, or FLINCH_NONE. A humanoid has at least the pelvis, head, upper and
     * lower limbs, unless its profile removes some. */
    int32_t role_bodies[FLINCH_ROLE_COUNT];
    int32_t torso_body; /* whose forward axis tells face-up from face-down; any rig with bodies has one */
    rig_body bodies[FLINCH_MAX_BODIES]; /* parents first; one tree, whose root is body 0 */
    int8_t *joint_bodies;               /* FLINCH_NONE for a joint above or beside the tree */
    rig_reaction *reactions;            /* in order of preference */
    int32_t reaction_count;
    struct flinch_montage_set *montages;
    struct flinch_region_set *regions; /* NULL with no mesh */

    flinch_role_info roles[FLINCH_ROLE_COUNT];
    arena memory; /* holds the rig itself too */
    flinch_clip **made_clips;
    int32_t made_clip_count;
    struct rig_users *users;
};

/* Counts the characters that use the rig, by +1 or -1. Worlds on different threads may share a rig. */
void flinch_rig_count_user(const flinch_rig *rig, int32_t change);

#endif
