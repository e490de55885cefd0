/* A retargeter, and the steps that make and use one. */
#ifndef FLINCH_RETARGET_RETARGETER_H
#define FLINCH_RETARGET_RETARGETER_H

#include "flinch/retarget.h"
#include "retarget/humanoid.h"

/* The parts of a body that are kept above the floor, each in its own way. */
typedef enum skin_group {
    SKIN_TRUNK, /* with the legs down to the ankles */
    SKIN_HEAD,
    SKIN_HANDS, /* left, then right */
    SKIN_FEET = SKIN_HANDS + 2,
    SKIN_GROUP_COUNT = SKIN_FEET + 2
} skin_group;

/* Points of the target's skin, each relative to its joint at rest. */
typedef struct skin_points {
    skin_sample *points;
    int32_t count;
} skin_points;

struct flinch_retargeter {
    flinch_retargeter_info info;
    arena memory; /* holds the retargeter itself too */
    survey source, target;
    /* For each of the target's joints: */
    int32_t *sources;
    int32_t *carriers;      /* the joint that it rides on: its parent, unless anatomy says otherwise */
    int32_t *order;         /* carriers first */
    world_pose given, made; /* the source's pose and the target's */

    /* By name: from the source's model space to the target's. */
    quat turn;

    /* By role: */
    humanoid from, to;
    int32_t root; /* the target's joint on the floor, if the source has one too */
    skin_points skin[SKIN_GROUP_COUNT];
    float floor; /* the target's, in the frame in hand */
};

/* What carries over from one frame of a clip to the next. */
typedef struct stride {
    vec3 start;           /* taken off the source's travel */
    vec3 foot_offsets[2]; /* level, from where the source's ankles scale to */
    bool begun;
} stride;

/* How well two skeletons agree where their names do. */
typedef struct likeness {
    float paired; /* the share of joints that have a namesake, in the skeleton with fewer */
    float misfit; /* how far the bones are from the same, at the best turn and scale, over their length */
    float shift;  /* how far apart they then rest, over the target's height */
} likeness;

likeness flinch_pair_by_name(flinch_retargeter *self, const flinch_retargeter_def *def);
void flinch_pair_by_role(flinch_retargeter *self);
/* Applies the def's pairs, whose names have been checked. */
void flinch_pair_as_given(flinch_retargeter *self, const flinch_retargeter_def *def);
/* The source's joint of that name, whatever the namespaces. */
int32_t flinch_find_namesake(const survey *source, const char *name);

void flinch_floor_gather_skin(flinch_retargeter *self);
/* How far the group's lowest point is above the floor in `self->made`; infinite if it has none. */
float flinch_floor_clearance(const flinch_retargeter *self, int32_t group);
void flinch_floor_raise_head(flinch_retargeter *self);

/* These make `self->made` of `self->given`. `step` is the time since the last frame. */
void flinch_solve_by_name(flinch_retargeter *self);
void flinch_solve_by_role(flinch_retargeter *self, stride *walk, float step);

/* These move a joint of `self->made` and all that rides on it. */
void flinch_made_turn(flinch_retargeter *self, int32_t joint, quat turn);
/* Bends the limb toward `goal`, and leaves its end turned as it was. `bends_to` is for a straight one. */
void flinch_made_reach(flinch_retargeter *self, const humanoid_limb *limb, vec3 goal, vec3 bends_to);

static inline bool rides_on(const flinch_retargeter *self, int32_t joint, int32_t carrier) {
    while (joint != FLINCH_NONE && joint != carrier)
        joint = self->carriers[joint];
    return joint != FLINCH_NONE;
}

/* Where the joint would be in `pose`, were it fixed to `carrier`. */
static inline vec3 carried_to(const survey *body, const world_pose *pose, int32_t joint, int32_t carrier) {
    return v3_add(pose->at[carrier], quat_rotate(pose->turns[carrier], bone_at_rest(body, carrier, joint)));
}

#endif
