/* The steps that give a rig its ragdoll, in their order. */
#ifndef FLINCH_RIGGING_BODIES_H
#define FLINCH_RIGGING_BODIES_H

#include "rigging/rig.h"
#include "rigging/roles.h"

typedef struct body_plan {
    const survey *body;
    flinch_rig *rig;
    int32_t roles[FLINCH_MAX_BODIES];                /* of a humanoid's bodies; else FLINCH_NONE */
    const flinch_body_def *given[FLINCH_MAX_BODIES]; /* the profile's, or NULL */
    vec3 bones[FLINCH_MAX_BODIES];                   /* from the origin to the next joint; zero at an end */
} body_plan;

/* Runs every step, and writes the bodies into the rig's profile. */
flinch_status flinch_bodies_make(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                 flinch_error *error);

/* Which joints have bodies, which body each hangs from, and which body carries each joint. */
flinch_status flinch_bodies_choose(body_plan *plan, const flinch_profile *profile, flinch_error *error);
/* Turns the profile's bodies to the rest pose, if they were made for the pose that the model was saved in. */
flinch_status flinch_bodies_mend_given(body_plan *plan, flinch_error *error);
flinch_status flinch_bodies_fit_capsules(body_plan *plan, flinch_error *error);
void flinch_bodies_weigh(body_plan *plan);
flinch_status flinch_bodies_limit(body_plan *plan, flinch_error *error);

/* From a body's frame at rest to model space. */
static inline vec3 capsule_from(const rig_body *body) {
    return v3_add(body->origin, body->shape.from);
}
static inline vec3 capsule_to(const rig_body *body) {
    return v3_add(body->origin, body->shape.to);
}

/* Which way the body runs from its joint: along its bone, or through its capsule. */
static inline vec3 body_direction(const body_plan *plan, int32_t index) {
    const flinch_physics_body *shape = &plan->rig->bodies[index].shape;
    return v3_unit_or(plan->bones[index], v3_unit_or(v3_add(shape->from, shape->to), UP));
}

static inline bool has_frames(const flinch_limit *limit) {
    quat a = limit->parent_frame, b = limit->child_frame;
    return a.x != 0 || a.y != 0 || a.z != 0 || a.w != 1 || b.x != 0 || b.y != 0 || b.z != 0 || b.w != 1;
}

/* A right limb's role as the left's. */
static inline int32_t left_role(int32_t role) {
    bool right = role > FLINCH_ROLE_HEAD && (role - FLINCH_ROLE_UPPER_ARM_L) / LIMB_ROLES % 2;
    return right ? role - LIMB_ROLES : role;
}

#endif
