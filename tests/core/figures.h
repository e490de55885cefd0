/* Generated people and animals, for the rigging tests. */
#ifndef FLINCH_TESTS_FIGURES_H
#define FLINCH_TESTS_FIGURES_H

#include "rigging/rig.h"
#include "support/check.h"

#define FIGURE_MAX_JOINTS 96
#define FIGURE_MAX_CLIPS 8

typedef enum figure_naming {
    NAMES_UNREAL,
    NAMES_MIXAMO,
    NAMES_RIGIFY,
    NAMES_VRM,
    NAMES_UNITY,
    NAMES_BIPED, /* with its hierarchy too: thighs on the spine and clavicles on the neck */
    NAMES_NONE,
    NAMING_COUNT
} figure_naming;

/* Their joints' names say nothing. */
typedef enum figure_beast {
    BEAST_NONE,
    BEAST_BIRD,      /* two legs, wings, a neck and a tail */
    BEAST_DOG,       /* four legs, a neck, and a tail that reaches the floor */
    BEAST_SPIDER,    /* eight sprawling legs, with no feet */
    BEAST_CENTIPEDE, /* sixteen */
    BEAST_SNAKE,     /* none, and 44 joints */
    BEAST_COUNT
} figure_beast;

/* All zeros is a 1.8 m person with Unreal's names, in a T-pose, facing +Z, with a skin. */
typedef struct figure_def {
    figure_naming naming;
    uint64_t axes_seed; /* not 0: every joint has axes of its own */
    float scale;        /* 0 is 1; it is put on the root joint */
    float yaw, arm_drop;
    bool mirrored, bare;
    bool helpers;       /* IK targets and poles */
    bool dressed;       /* a shield on the left hand and a cape on the chest, in the joints' own skin */
    bool big_head;      /* three times as wide */
    bool squat;         /* short legs on wide hips, long feet, and arms that hang to the floor */
    bool cloaked;       /* a cape of three joints, a braid of two, and rigid ears */
    bool trailing;      /* a sword and a rigid cape, which both nearly reach the floor in the idle */
    bool loose_feet;    /* the feet, which are flat, hang from the root */
    figure_beast beast; /* in place of the person */
    bool horse;         /* on all fours, with a tail */
} figure_def;

typedef struct figure {
    flinch_model model;
    flinch_skeleton *skeleton;
    flinch_mesh *mesh;
    flinch_clip *clips[FIGURE_MAX_CLIPS];
    int32_t roles[FLINCH_ROLE_COUNT]; /* the right answer, by where the joints are */
    vec3 forward;
    flinch_rig *rig;
} figure;

/* A joint turned by `turn` and moved by `shift`, in model axes at rest, as if nothing above it moved. */
typedef struct figure_key {
    int32_t joint;
    float time;
    quat turn;
    vec3 shift;
} figure_key;

void figure_make(figure *made, figure_def def);
/* A joint's keys are adjacent and in order. */
void figure_add_clip(figure *made, const char *name, const figure_key *keys, int32_t count);
/* Makes `made->rig`, in place of any that it had. A failure leaves none. */
flinch_status figure_try_rig(figure *made, const flinch_profile *profile, flinch_error *error);
const flinch_rig *figure_rig(figure *made, const flinch_profile *profile);
void figure_free(figure *made);

#endif
