/* A skinned person as a glTF sample, to be saved in the ways that exporters do. */
#ifndef FLINCH_TESTS_PERSON_H
#define FLINCH_TESTS_PERSON_H

#include "io/sample.h"

#define PERSON_MAX_JOINTS 40

typedef struct person_joint {
    char name[24];
    int32_t parent; /* a joint, or FLINCH_NONE for the armature */
    vec3 at, end;
    float radius;    /* of its skin, a prism from `at` to `end`; 0 for none */
    int32_t sharing; /* the joint that has some weight at `at`, or FLINCH_NONE */
} person_joint;

/* Joint i is node i; the armature and the mesh follow. No joint is turned at rest. */
typedef struct person {
    person_joint joints[PERSON_MAX_JOINTS];
    int32_t count;
    bool faint[PERSON_MAX_JOINTS]; /* what it shares is only 6% */
} person;

/* 1.8 m tall, in a T-pose and facing +Z: hips, spine, chest, head, and with ".L" and ".R" shoulder,
 * upper_arm, forearm, hand, thigh, shin and foot. */
person person_plain(void);
int32_t person_find(const person *who, const char *name);
/* A joint in the place of `like`, with no skin. */
int32_t person_add(person *who, const char *name, int32_t parent, int32_t like);

/* It has no clips. */
sample person_sample(const person *who);
/* Adds a track from `from` to `to` over one second, to the clip of that name or to a new one. */
void sample_key(sample *file, const char *clip, int32_t node, const char *path, const float *from,
                const float *to);

#endif
