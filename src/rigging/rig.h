/* The rig as the rest of the library reads it. Lengths are in model space, in the rest pose. */
#ifndef FLINCH_RIGGING_RIG_H
#define FLINCH_RIGGING_RIG_H

#include "base/memory.h"
#include "flinch/rig.h"

#define OUTLINE_BONES 4

/* A vertex of the mesh, with its heaviest bones. */
typedef struct outline_point {
    flinch_vec3 at;
    float weights[OUTLINE_BONES];
    uint16_t bones[OUTLINE_BONES];
} outline_point;

/* Some of a rig's outline. */
typedef struct outline_run {
    int32_t first, count;
} outline_run;

typedef struct rig_body {
    int32_t joint;
    flinch_vec3 origin; /* the joint's place */
    /* A joint's model-space matrix times this gives the body's frame: the identity rotation at rest. */
    flinch_mat3x4 joint_to_body;
    uint64_t below; /* bit i: body i is this one or hangs from it */
    flinch_pin pin;
    flinch_height height;
    int32_t chain; /* the limb that it is part of, or hangs from; FLINCH_NONE in the trunk */
    outline_run outline;
    float skin_reach;          /* how far that may be from its capsule's axis */
    float inertia;             /* of it and all that hangs from it, about its joint */
    flinch_physics_body shape; /* at scale 1 */
} rig_body;

#define MAX_LIMBS 4 /* a humanoid's legs and arms */

typedef enum limb_kind {
    LIMB_LEG,
    LIMB_ARM
} limb_kind;

/* Where a foot meets the ground, in the foot body's frame. */
typedef struct rig_sole {
    flinch_vec3 heel, toe;
    flinch_vec3 ball;         /* what it rolls over as the heel rises */
    int32_t toe_joint;        /* bends the toes; the foot's own joint if none does */
    flinch_vec3 toe_on_joint; /* `toe` in that joint's own coordinates */
} rig_sole;

typedef struct rig_limb {
    limb_kind kind;
    flinch_side side;
    int32_t upper, lower, end; /* bodies, from the trunk outward; the hand or foot may be FLINCH_NONE */
    flinch_vec3 bend_axis;     /* in the lower body's frame: a positive turn about it bends the limb */
    flinch_vec3 tip;           /* the wrist or the ankle, in the lower body's frame */
    flinch_vec3 rest_tip;      /* the same in model space */
    flinch_vec3 outward;       /* level, from the trunk toward its side */
    rig_sole sole;             /* of a leg that has a foot */
} rig_limb;

#define MAX_CREATURE_LEGS 24
#define MAX_LEG_BONES 5

/* A creature's leg: bones that fold together, as a pair of lazy tongs does. */
typedef struct rig_leg {
    int32_t bones[MAX_LEG_BONES], bone_count; /* bodies, from the hip down */
    int32_t foot;                             /* a body, or FLINCH_NONE */
    flinch_vec3 hinges[MAX_LEG_BONES];        /* in each bone's frame: a positive turn about it folds it */
    flinch_vec3 tip;      /* the ankle, or with no foot the sole, in the last bone's frame */
    flinch_vec3 rest_tip; /* the same in model space */
    flinch_vec3 outward;  /* level, from the trunk toward its side */
    float length;         /* from the hip to the tip, when it is straight */
    float tightest;       /* the fold, up to 1, at which it is shortest */
    int32_t twin;         /* the leg across from it, or FLINCH_NONE */
    int32_t team;         /* 0 or 1: either team alone holds the body up */
} rig_leg;

/* What is not a humanoid. Lengths are the model's own. */
typedef struct rig_creature {
    rig_leg legs[MAX_CREATURE_LEGS];
    int32_t leg_count;
    flinch_vec3 centre; /* of its mass, at rest */
    float gyration;     /* its radius, about the up axis */
    float half_length;  /* from the centre to its furthest leg, or with none, to its end */
    float clearance;    /* of its belly over the ground */
} rig_creature;

#define REFERENCE_HIP_HEIGHT 0.92f /* m */

/* What balance needs to know of a body. But for `size`, lengths are scaled to the reference person's. */
typedef struct rig_gait {
    bool steps;         /* it is a humanoid with two legs to stagger on */
    float stability;    /* how many times as hard as a biped it is to topple */
    float size;         /* its hips' height over the reference person's */
    float leg;          /* from hip to ankle, over the reference person's */
    float half_stance;  /* how far to its side a foot lands */
    float heel, toe;    /* from the ankle */
    float girth;        /* the radius of its capsule */
    flinch_vec3 ankles; /* level: where they are, on the mean, when the root is in balance over them */
} rig_gait;

/* In `joint_parts`, the toes of a leg. */
#define TOES_OF(limb) (FLINCH_MAX_BODIES + (limb))

typedef struct rig_reaction {
    flinch_reaction_kind kind;
    flinch_side side;
    flinch_height height;
    flinch_facing facing; /* of a get-up: ANY only if it starts on its side */
    int32_t montage;
    /* Of a get-up: each body's frame as the montage's first frame shows it, its root motion taken out. */
    flinch_quat first_rotations[FLINCH_MAX_BODIES];
    flinch_vec3 first_positions[FLINCH_MAX_BODIES];
} rig_reaction;

#define SPRING_COLLIDERS 5

/* A joint of a loose part. */
typedef struct rig_spring {
    int32_t joint;
    int32_t parent;               /* the earlier spring that it hangs from, or FLINCH_NONE */
    int32_t body;                 /* that carries it */
    flinch_vec3 pivot, tip, down; /* in the joint's own coordinates; `down` as it is at rest */
    float pull;                   /* m/s^2, along the way that the pose has it */
    float weight;                 /* m/s^2, of the gravity that the pose does not already allow for */
    flinch_vec3 gravity;          /* m/s^2, in model space */
    float damping, drag;          /* a second: against its pivot, and against the air */
    float limit;                  /* the cosine of its widest swing */
    float radius;
    bool always;                         /* the file asked for it */
    bool physical;                       /* it is part of a body, which physics moves when it falls */
    int32_t colliders[SPRING_COLLIDERS]; /* bodies, or FLINCH_NONE */
    float clearances[SPRING_COLLIDERS];  /* from their axes */
    outline_run outline;                 /* whose points are in the joint's own coordinates */
} rig_spring;

/* A humanoid's get-ups that are no reaction's. */
enum {
    QUICK_FACE_UP,
    QUICK_FACE_DOWN,
    CRAWL,
    SPARE_GET_UPS
};

struct flinch_rig {
    flinch_rig_info info;
    flinch_profile profile;
    flinch_allocator allocator;
    const flinch_skeleton *saved_skeleton; /* the model's */
    int32_t joint_count;
    int32_t role_joints[FLINCH_ROLE_COUNT];
    /* The body on each role's joint, or FLINCH_NONE. A humanoid has at least the pelvis, head, upper and
     * lower limbs, unless its profile removes some. */
    int32_t role_bodies[FLINCH_ROLE_COUNT];
    int32_t torso_body; /* whose forward axis tells face-up from face-down; any rig with bodies has one */
    rig_body bodies[FLINCH_MAX_BODIES]; /* parents first; one tree, whose root is body 0 */
    int8_t *joint_bodies;               /* FLINCH_NONE for a joint above or beside the tree */
    int8_t *joint_parts;                /* the same, or TOES_OF a leg */
    rig_gait gait;
    flinch_limb_info chains[FLINCH_MAX_LIMBS]; /* every limb, by its joints */
    int32_t chain_count;
    rig_limb limbs[MAX_LIMBS]; /* a humanoid's, by their bodies; the legs come first */
    int32_t limb_count, leg_count;
    rig_creature creature;
    rig_reaction *reactions; /* in order of preference */
    int32_t reaction_count;
    rig_reaction *spare_get_ups;
    int32_t spare_get_up_count; /* SPARE_GET_UPS, or 0 */
    rig_spring *springs;        /* parents first */
    int16_t *joint_springs;     /* the one that each joint follows, or FLINCH_NONE */
    int32_t spring_count;
    bool always_swings;
    outline_point *outline; /* the vertices that can be the first to touch the ground */
    int32_t outline_count;
    struct flinch_montage_set *montages;
    struct flinch_region_set *regions; /* NULL with no mesh */

    flinch_role_info roles[FLINCH_ROLE_COUNT];
    arena memory; /* holds the rig itself too */
    flinch_clip **made_clips;
    int32_t model_clip_count, made_clip_count;
    struct rig_users *users;
    bool borrows; /* all that it points to but `users` is a cooked model's */
};

static inline bool is_creature(const flinch_rig *rig) {
    return !rig->info.humanoid && rig->info.body_count > 0;
}

static inline bool is_legless(const flinch_rig *rig) {
    return is_creature(rig) && !rig->creature.leg_count;
}

/* What is upward when it lies face up: a humanoid's chest, or a creature's belly. */
static inline flinch_vec3 front_of(const flinch_rig *rig) {
    return rig->info.humanoid ? rig->info.forward : (flinch_vec3){0, -1, 0};
}

/* Its height, or for a creature that is long and low, half of its length. */
static inline float extent_of(const flinch_rig *rig) {
    return rig->creature.half_length > rig->info.height ? rig->creature.half_length : rig->info.height;
}

static inline flinch_limb_kind limb_kind_of(const flinch_rig *rig, int32_t body) {
    return rig->bodies[body].chain < 0 ? FLINCH_LIMB_NONE : rig->chains[rig->bodies[body].chain].kind;
}

#endif
