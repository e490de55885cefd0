/* What the behaviours of an upright body ask of its pose, as changes to the animation, and the pose that
 * comes of it. All of it is in model space. */
#ifndef FLINCH_RAGDOLL_POSE_INTENT_H
#define FLINCH_RAGDOLL_POSE_INTENT_H

#include "ragdoll/body_pose.h"

#define MAX_WALLS 2

/* An upright plane. */
typedef struct wall {
    vec3 normal; /* toward the character; zero for no wall */
    float offset;
    bool tall; /* it is there at the height of the shoulders */
} wall;

static inline bool is_wall(const wall *plane) {
    return plane->normal.x != 0 || plane->normal.z != 0;
}
static inline float wall_gap(const wall *plane, vec3 point) {
    return v3_dot(plane->normal, point) - plane->offset;
}

/* A foot stays where the animation has it, whatever the hips do, unless it is moved here. */
typedef struct foot_goal {
    vec3 shift;      /* of the ankle */
    quat turn, toes; /* of the foot, and of its toes */
    quat knee;       /* of the whole leg, before it reaches */
} foot_goal;

typedef struct hand_goal {
    float weight;    /* 0 leaves the arm to its turns */
    int32_t carrier; /* the body that the rest is fixed to, in the animated pose; or FLINCH_NONE */
    vec3 wrist;
    vec3 detour;  /* from the straight way there, at half the weight */
    vec3 fingers; /* the way that they point */
    vec3 elbow;   /* likewise */
} hand_goal;

typedef struct pose_intent {
    vec3 shift;                        /* of the root body */
    vec3 turns[FLINCH_MAX_BODIES];     /* of each body on its parent: the axis times about the angle */
    float knee_room;                   /* from 0 to 1: how far the hips sink to keep the knees off straight */
    foot_goal feet[MAX_CREATURE_LEGS]; /* by limb, or by a creature's leg */
    hand_goal hands[MAX_LIMBS];        /* by limb */
    wall walls[MAX_WALLS];             /* the head and the hands stay out of them */
} pose_intent;

/* Asks for nothing. */
void flinch_pose_intent_clear(const flinch_rig *rig, pose_intent *wanted);
/* `joints` come in as the animation has them. */
void flinch_pose_intent_apply(const flinch_rig *rig, const pose_intent *wanted, mat3x4 *joints);
/* The same for a creature. Its turns leave its centre of mass where it is. */
void flinch_creature_intent_apply(const flinch_rig *rig, const pose_intent *wanted, mat3x4 *joints);

static inline vec3 body_origin(const flinch_rig *rig, const mat3x4 *joints, int32_t body) {
    return mat_origin(&joints[rig->bodies[body].joint]);
}
/* Where a point of the body's frame is. */
static inline vec3 body_place(const flinch_rig *rig, const mat3x4 *joints, int32_t body, vec3 local) {
    const rig_body *rest = &rig->bodies[body];
    return mat_point(&joints[rest->joint], mat_point(&rest->joint_to_body, local));
}
/* The wrist or the ankle. */
static inline vec3 limb_tip(const flinch_rig *rig, const mat3x4 *joints, const rig_limb *limb) {
    return limb->end >= 0 ? body_origin(rig, joints, limb->end)
                          : body_place(rig, joints, limb->lower, limb->tip);
}
/* The axis that the elbow or the knee bends about. */
static inline vec3 limb_hinge(const flinch_rig *rig, const mat3x4 *joints, const rig_limb *limb) {
    const rig_body *lower = &rig->bodies[limb->lower];
    return v3_unit_or(mat_vector(&joints[lower->joint], mat_vector(&lower->joint_to_body, limb->bend_axis)),
                      limb->bend_axis);
}

#endif
