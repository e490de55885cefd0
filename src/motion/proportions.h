/* Proportions: what keyframes need to know of a humanoid, free of its skeleton's axes and hierarchy.
 * Everything is in BODY SPACE: metres, facing +Z, the floor at y = 0 and the rest pose's hips over the
 * origin. */
#ifndef FLINCH_MOTION_PROPORTIONS_H
#define FLINCH_MOTION_PROPORTIONS_H

#include "motion/keyframes.h"

#define MAX_SPINE 12 /* joints after the pelvis, up to the head; any more ride along */
#define MAX_PARTS (1 + MAX_SPINE + 4 * 4)
#define MAX_KNUCKLES 48
#define HULL_AXES 37

/* A rigid piece of the body. Part 0 is the pelvis, and the spine follows it up to the head. */
typedef struct body_part {
    int32_t joint;  /* FLINCH_NONE if none moves with it, as for a hand that the skeleton lacks */
    int32_t parent; /* the earlier part that it hangs from in a human, whatever the skeleton says */
    vec3 rest;
    float chest_share, head_share; /* how much of each turn has built up by this point of the spine */
    /* Its outermost skin, from `rest`. */
    vec3 hull[2 * HULL_AXES];
    int32_t hull_count;
    float hull_radius;
    float girth; /* in a limb: how far its skin is from its bone */
} body_part;

typedef struct body_limb {
    int32_t upper, lower, end;
    int32_t extra; /* the clavicle or the toes, or FLINCH_NONE */
    float outward; /* the sign of X on its side */
    float upper_length, lower_length;
    /* At rest, for each bone: X is along it, and Y is the hinge, about which bending is negative. */
    quat upper_frame, lower_frame;
    /* Legs: from the ankle to what the foot rolls over, and to the floor. */
    vec3 heel, ball;
    float sole;
    float level;   /* the pitch that lays the foot flat */
    float spread;  /* how much further out than the keys say the foot must be */
    quat clearing; /* arms: the turn that takes the reference arm out, clear of this body */
} body_limb;

/* A finger's joint, and the turn that relaxes it, as a rotation vector. */
typedef struct knuckle {
    int32_t joint, side;
    vec3 curl;
} knuckle;

typedef struct proportions {
    quat facing; /* from body space to model space */
    vec3 origin; /* of body space, in model space */
    body_part parts[MAX_PARTS];
    int32_t part_count, chest, head;
    body_limb arms[2], legs[2];
    body_part props[2]; /* what each hand holds: only a hull, which may be empty */
    vec3 hips;
    float leg_scale;  /* against the reference body */
    float lift_scale; /* the same for how high feet are lifted: short legs must clear the floor by as much */
    knuckle knuckles[MAX_KNUCKLES];
    int32_t knuckle_count;
} proportions;

/* Writes the body, and for each joint the part that carries it, or FLINCH_NONE. */
void flinch_proportions_measure(const motion_def *def, proportions *body, int8_t *joint_parts);
/* Steps of that. The first fills in every part's hull, from the mesh if there is one. */
void flinch_proportions_add_hulls(const motion_def *def, proportions *body, const int8_t *joint_parts);
void flinch_proportions_add_fingers(const motion_def *def, proportions *body, int32_t side);

static inline vec3 to_body_space(const proportions *body, vec3 model_point) {
    return quat_rotate(quat_inverse(body->facing), v3_sub(model_point, body->origin));
}

static inline vec3 joint_rest(const motion_def *def, const proportions *body, int32_t joint) {
    return to_body_space(body, mat_origin(&flinch_skeleton_rest_matrices(def->skeleton)[joint]));
}

static inline float limb_length(const body_limb *limb) {
    return limb->upper_length + limb->lower_length;
}

/* The rotation that takes X along a unit vector, and Y as near to `hinge` as it can. */
static inline quat bone_frame(vec3 along, vec3 hinge) {
    vec3 y = v3_unit_or(v3_flatten(hinge, along), v3_perpendicular(along));
    return quat_from_axes(along, y, v3_cross(along, y));
}

/* The point of a part's skin that is furthest along a direction, from its joint. Both are as at rest. */
static inline vec3 hull_support(const body_part *part, vec3 direction) {
    int32_t best = 0;
    float furthest = -INFINITY;
    for (int32_t i = 0; i < part->hull_count; i++) {
        float along = v3_dot(part->hull[i], direction);
        best = along > furthest ? i : best;
        furthest = max_f(furthest, along);
    }
    return part->hull[best];
}

static inline float hull_extent(const body_part *part, vec3 direction) {
    return v3_dot(hull_support(part, direction), direction);
}

#endif
