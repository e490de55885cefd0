/* Keyframes: a clip as key poses that belong to no skeleton.
 *
 * Lengths are metres on a body 1.8 m tall that faces +Z, with +X to its left and its hips over the origin.
 * Angles are degrees. A limb's keys are written as for the left one: X, yaw and splay point outward. */
#ifndef FLINCH_MOTION_KEYFRAMES_H
#define FLINCH_MOTION_KEYFRAMES_H

#include "base/maths.h"
#include "base/memory.h"
#include "motion/motion.h"

/* The reference body, which keyframes are written for. */
#define REFERENCE_LEG 0.85f   /* hip to ankle */
#define REFERENCE_ARM 0.555f  /* shoulder to wrist */
#define REFERENCE_SOLE 0.085f /* the ankle's height */
#define REFERENCE_HIP 0.09f   /* from the middle to either hip */

enum {
    LEFT,
    RIGHT
};

/* Each turn is {bow forward, twist to the left, lean to the left}; the twist is about the part's own axis. */
typedef struct trunk_key {
    float time;
    vec3 hips; /* half way between the hip joints; the floor and the legs' reach may move it up or down */
    vec3 pelvis;
    vec3 chest; /* from the pelvis */
    vec3 head;  /* from the chest */
} trunk_key;

typedef struct foot_key {
    float time;
    vec3 place;  /* X and Z: where the ankle is when the foot is flat; Y: the gap under the foot */
    vec3 turn;   /* {heel up, yaw, the knee's splay} */
    float loose; /* 0: rolls over heel and ball, and holds the hips in reach; 1: dangles from the shin */
} foot_key;

typedef enum hand_hold {
    HAND_FREE,  /* `place` is from the shoulder, and turns with the chest */
    HAND_FLOOR, /* `place` is from the floor under the shoulder at this key's time; the palm is flat */
    HAND_STAYS, /* `place` is from where the key before it is */
    HAND_ABOVE, /* `place` is from where the key after it is, which is HAND_FLOOR */
    HAND_KNEE   /* `place` is from the top of the knee on this side */
} hand_hold;

typedef struct hand_key {
    float time;
    hand_hold hold;
    vec3 place;
    float yaw;   /* of the fingers from +Z, when the palm is flat */
    float splay; /* of the elbow */
} hand_key;

#define MAX_KEYS 14
#define RECOIL_TIME 0.4f /* the length of a flinch */

/* Each list starts at time 0 and ends at the first key that is not later than the one before it. */
typedef struct keyframes {
    trunk_key trunk[MAX_KEYS];
    foot_key feet[2][MAX_KEYS];
    hand_key hands[2][MAX_KEYS];
    bool loops;    /* each list ends as it starts */
    bool strides;  /* the right limbs play the left ones' keys, half a loop later */
    bool mirrored; /* left and right change places */
} keyframes;

/* The stance that every clip starts or ends in, when it has travelled `x` and `z`. */
// clang-format off
#define STANCE_TRUNK(time, x, z) {time, {x, 0.922f, z}, {2, 0, 0}, {0, 0, 0}, {-1, 0, 0}}
#define STANCE_FOOT(time, x, z) {time, {0.135f + (x), 0, -0.035f + (z)}, {0, 9, 7}, 0}
#define STANCE_HAND(time) {time, HAND_FREE, {0.075f, -0.536f, 0.06f}, 0, 14}
// clang-format on

extern const keyframes flinch_keyframes_idle, flinch_keyframes_walk, flinch_keyframes_face_up,
    flinch_keyframes_face_down;
extern const keyframes flinch_keyframes_quick_face_up, flinch_keyframes_quick_face_down,
    flinch_keyframes_crawl;
extern const keyframes flinch_keyframes_stagger_back, flinch_keyframes_stagger_forward,
    flinch_keyframes_stagger_right;

/* Writes the flinch from a blow on this side and at this height. */
void flinch_keyframes_flinch(flinch_side side, flinch_height height, keyframes *flinch);

/* A time among a list's keys: the two that it lies between, and one more each way. */
typedef struct span {
    int32_t keys[4];
    float gaps[3]; /* between those keys; 0 past an end */
    float fraction;
} span;

/* `keys` are MAX_KEYS structs of `size` bytes, each starting with its time. */
span flinch_keyframes_span(const void *keys, size_t size, bool loops, float time);
/* A smooth curve through the span's keys that never overshoots, so that equal keys hold exactly. */
float flinch_keyframes_curve(const span *at, float before, float from, float to, float after);
vec3 flinch_keyframes_curve3(const span *at, vec3 before, vec3 from, vec3 to, vec3 after);

/* The four values of a field that a curve takes. */
#define AROUND(at, list, field)                                                                              \
    &(at), (list)[(at).keys[0]].field, (list)[(at).keys[1]].field, (list)[(at).keys[2]].field,               \
        (list)[(at).keys[3]].field

#endif
