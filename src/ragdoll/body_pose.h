/* A pose of a rig's bodies. Ragdoll blending, fades and IK all work on these, and the joints then follow
 * their bodies, so that none of them depends on a skeleton's bone axes or on the joints between its bodies.
 */
#ifndef FLINCH_RAGDOLL_BODY_POSE_H
#define FLINCH_RAGDOLL_BODY_POSE_H

#include "base/maths.h"
#include "rigging/rig.h"

#include <assert.h>

#define MODEL_UP v3(0, 1, 0)

typedef struct body_frame {
    quat rotation;
    vec3 position;
} body_frame;

/* In model space. */
typedef struct body_pose {
    body_frame body[FLINCH_MAX_BODIES];
} body_pose;

/* A set of bodies: bit i is body i. */
typedef uint64_t body_set;

static inline body_set body_bit(int32_t body) {
    assert(body >= 0 && body < FLINCH_MAX_BODIES);
    return (body_set)1 << body;
}
static inline bool has_body(body_set set, int32_t body) {
    return (set & body_bit(body)) != 0;
}
static inline body_set every_body(const flinch_rig *rig) {
    return rig->info.body_count ? rig->bodies[0].below : 0;
}
/* The first body of the limb, neck or tail that a body is in; 0 for the trunk. */
static inline int32_t part_top(const flinch_rig *rig, int32_t body) {
    int32_t top = 0;
    for (; body > 0 && !has_body(rig->bodies[body].below, rig->torso_body);
         body = rig->bodies[body].shape.parent)
        top = body;
    return top;
}
static inline vec3 body_center(const flinch_physics_body *shape) {
    return v3_lerp(shape->from, shape->to, 0.5f);
}
static inline vec3 body_point(body_frame frame, vec3 local) {
    return v3_add(frame.position, quat_rotate(frame.rotation, local));
}
/* A clip may leave a hand or a foot away from its limb. Of that `gap`, this is what is no part of the bone.
 */
static inline vec3 loose_gap(const flinch_rig *rig, vec3 gap) {
    return v3_sub(gap, v3_limit(gap, 0.03f * rig->info.height));
}

/* The body's frame, given its joint's model-space matrix. */
body_frame flinch_body_frame(const rig_body *body, const mat3x4 *joint);
void flinch_bodies_from_joints(const flinch_rig *rig, const mat3x4 *joints, body_pose *pose);

/* A body's frame in its parent's, and back. The root body's parent is model space. */
body_frame flinch_body_local(const flinch_rig *rig, const body_pose *pose, int32_t body);
void flinch_body_set_local(const flinch_rig *rig, body_pose *pose, int32_t body, body_frame local);

/* These move a body and all that hangs from it. */
void flinch_body_turn(const flinch_rig *rig, body_pose *pose, int32_t body, quat turn);
void flinch_body_shift(const flinch_rig *rig, body_pose *pose, int32_t body, vec3 shift);

/* `set`, and all that hangs from it. */
body_set flinch_bodies_with_descendants(const flinch_rig *rig, body_set set);

/* Copies `joints`, which are in pose `from`, to `result`, carrying those of the `moved` bodies to pose `to`.
 * The two arrays may be the same. */
void flinch_bodies_carry_joints(const flinch_rig *rig, const body_pose *from, const body_pose *to,
                                body_set moved, const mat3x4 *joints, mat3x4 *result);

#endif
