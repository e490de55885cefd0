/* Between a character's model space and physics space: the world's axes, in metres. */
#ifndef FLINCH_RAGDOLL_ROOT_FRAME_H
#define FLINCH_RAGDOLL_ROOT_FRAME_H

#include "base/maths.h"

typedef struct root_frame {
    dvec3 position;
    quat rotation;
    vec3 scale; /* X and Z may be negative */
} root_frame;

static inline vec3 scale_signs(vec3 scale) {
    return v3(scale.x < 0 ? -1.0f : 1.0f, 1, scale.z < 0 ? -1.0f : 1.0f);
}
static inline float scale_handedness(vec3 scale) {
    return scale.x * scale.z < 0 ? -1.0f : 1.0f;
}
/* The one scale that rigid bodies get. */
static inline float scale_size(vec3 scale) {
    return (fabsf(scale.x) + scale.y + fabsf(scale.z)) / 3;
}

/* An axis of rotation, and a rotation, as a mirrored character has them. Each is its own inverse. */
static inline vec3 mirror_axis(vec3 scale, vec3 axis) {
    return v3_scale(v3_mul(axis, scale_signs(scale)), scale_handedness(scale));
}

static inline quat mirror_rotation(vec3 scale, quat q) {
    vec3 axis = mirror_axis(scale, v3(q.x, q.y, q.z));
    return quat_of(axis.x, axis.y, axis.z, q.w);
}

static inline vec3 vector_to_physics(const root_frame *root, vec3 v) {
    return quat_rotate(root->rotation, v3_mul(v, root->scale));
}
static inline dvec3 point_to_physics(const root_frame *root, vec3 p) {
    return dv3_add(root->position, vector_to_physics(root, p));
}
static inline quat rotation_to_physics(const root_frame *root, quat q) {
    return quat_mul(root->rotation, mirror_rotation(root->scale, q));
}
static inline vec3 spin_to_physics(const root_frame *root, vec3 spin) {
    return quat_rotate(root->rotation, mirror_axis(root->scale, spin));
}

static inline vec3 vector_to_model(const root_frame *root, vec3 v) {
    vec3 turned = quat_rotate(quat_inverse(root->rotation), v);
    return v3(turned.x / root->scale.x, turned.y / root->scale.y, turned.z / root->scale.z);
}

static inline vec3 point_to_model(const root_frame *root, dvec3 p) {
    return vector_to_model(root, dv3_sub(p, root->position));
}
static inline quat rotation_to_model(const root_frame *root, quat q) {
    return mirror_rotation(root->scale, quat_mul(quat_inverse(root->rotation), q));
}

#endif
