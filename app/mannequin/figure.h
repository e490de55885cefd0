/* The mannequin's parts: its skeleton, the shape of its skin, and the way from that shape to a skinned mesh.
 * Everything is written for the left side (+X) and mirrored. */
#ifndef FLINCH_APP_MANNEQUIN_FIGURE_H
#define FLINCH_APP_MANNEQUIN_FIGURE_H

#include "base/maths.h"
#include "base/memory.h"

#define FINGER_COUNT 5  /* the thumb first */
#define FINGER_JOINTS 4 /* the last is the tip */

/* The right side's joints follow the left's, SIDE_JOINTS further on. */
enum {
    JOINT_ROOT,
    JOINT_PELVIS,
    JOINT_SPINE_1,
    JOINT_SPINE_2,
    JOINT_SPINE_3,
    JOINT_NECK,
    JOINT_HEAD,
    JOINT_CLAVICLE,
    JOINT_UPPER_ARM,
    JOINT_LOWER_ARM,
    JOINT_HAND,
    JOINT_FINGERS,
    JOINT_THIGH = JOINT_FINGERS + FINGER_COUNT * FINGER_JOINTS,
    JOINT_CALF,
    JOINT_FOOT,
    JOINT_BALL,
    JOINT_TOE_TIP,
    LEFT_JOINTS_END,
    SIDE_JOINTS = LEFT_JOINTS_END - JOINT_CLAVICLE,
    JOINT_COUNT = LEFT_JOINTS_END + SIDE_JOINTS
};

typedef struct figure_joint {
    const char *name;
    int32_t parent;
    vec3 at; /* in arm space from the upper arm to the finger tips, else in model space */
} figure_joint;

extern const figure_joint flinch_figure_joints[LEFT_JOINTS_END];

/* ARM SPACE has its origin at the left shoulder, X along the arm and Y out of the back of the hand. The arm
 * hangs at 45 degrees, half way through its range, where the skin is least strained. */
#define SHOULDER_X 0.182f
#define SHOULDER_Y 1.452f
#define SHOULDER_Z (-0.018f)
#define SINE_45 0.70710678f

static inline vec3 to_arm_space(vec3 p) {
    float x = p.x - SHOULDER_X, y = p.y - SHOULDER_Y;
    return v3((x - y) * SINE_45, (x + y) * SINE_45, p.z - SHOULDER_Z);
}

static inline vec3 from_arm_space(vec3 p) {
    return v3(SHOULDER_X + (p.x + p.y) * SINE_45, SHOULDER_Y + (p.y - p.x) * SINE_45, SHOULDER_Z + p.z);
}

/* Each is about the distance to the skin, negative inside. `least_radius` thickens the fingers. */
float flinch_figure_distance(vec3 point, float least_radius);
float flinch_figure_trunk_distance(vec3 left_point);
float flinch_figure_arm_distance(vec3 arm_point, float least_radius);
float flinch_figure_finger_distance(vec3 arm_point, int32_t finger, float least_radius);

/* Writes the four heaviest joints at a point of the skin. */
void flinch_figure_weights(vec3 point, uint16_t joints[4], float weights[4]);

typedef struct figure_skin {
    vec3 *positions, *normals;
    uint32_t *indices;
    int32_t vertex_count, index_count;
} figure_skin;

/* Meshes the shape with edges about `spacing` long, and shorter on the head and hands. False if out of
 * memory. */
bool flinch_figure_skin(float spacing, arena *memory, figure_skin *skin);

#endif
