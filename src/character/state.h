/* All that a character remembers, apart from its player, dents and poses. It holds no pointers.
 * Points and vectors are in physics space (the world's axes, in metres) unless they say otherwise. */
#ifndef FLINCH_CHARACTER_STATE_H
#define FLINCH_CHARACTER_STATE_H

#include "flinch/character.h"
#include "ragdoll/weights.h"

#define MAX_BASE_LAYERS 4
#define OWN_POSE (-2)

/* One clip of the base pose. Each fades in over those before it. */
typedef struct base_layer {
    double time;
    int32_t clip; /* or FLINCH_NONE for the rest pose, or OWN_POSE */
    float rate;
    float fade, fade_rate; /* from 0 to 1, and a second */
} base_layer;

/* While the character is down. */
typedef struct fall_state {
    bool knocked;  /* it fell alive, from a hit, and fights the fall */
    bool frozen;   /* the animation has no more say: the slot's held pose stands in for it */
    bool wants_up; /* once it has settled */
    bool hurried;  /* at once, with no clip */
    bool blocked;  /* has been reported */
    bool lost;     /* out of the world */
    bool waiting;  /* dead, and still without bodies */
    flinch_facing facing;
    float age, frozen_age;
    float unsettled;  /* since it fell or was last hit */
    float landed;     /* since the torso met the ground; negative before */
    float calm;       /* for how long it has been next to still */
    float wait;       /* until a death lets go of the body, or a blocked get-up tries again */
    float drive_fade; /* how long a death's drive takes to die away */
    float hurry_time;
    float support;   /* how far the ground was below the torso when last awake; negative with none */
    float unchecked; /* since that was last checked */
    vec3 way;        /* level, in model space: where the blow threw it */
    vec3 ground_velocity;
} fall_state;

/* While it gets up. */
typedef struct rise_state {
    flinch_instance instance; /* 0 with no clip */
    dvec3 spot;               /* where it will stand, or did not fit */
    vec3 detour;              /* from where the clip would end to the spot */
    vec3 ground_velocity;
    float age, detour_time;
    bool arriving; /* it is done, and the root is still to be put on the spot */
} rise_state;

/* A fade from a snapshot of the shown pose to the animation. */
typedef struct fade_state {
    body_set bodies;
    float age, duration;
    bool from_held; /* the other joints fade from the slot's held pose */
} fade_state;

typedef struct foot_state {
    dvec3 ends[2]; /* where the animation last had the heel and the toe */
    vec3 offset;   /* level, from the animation's foot to the shown one */
    float step;    /* how far through a step of its own it is; 0 with none */
} foot_state;

/* Hands and feet on the real ground, in a stagger or a get-up. */
typedef struct footing_state {
    flinch_instance instance; /* of the stagger or the get-up */
    float warp;               /* turns the stagger's travel to follow the blow */
    float weight;             /* of the ground's shape */
    bool active;
    bool tracking; /* the feet's `ends` are from the last pose */
    foot_state feet[2];
} footing_state;

typedef struct character_state {
    /* What every frame reads comes first. */
    double now;   /* on the world's clock */
    double clock; /* on its own, which hit-stop holds back */
    float hit_stop;
    float step;        /* of its own clock, in this frame */
    float unposed;     /* of its own clock, since it was last posed */
    float earlier_age; /* from the bodies' earlier matrices to the shown ones */
    int32_t slot;      /* in the pool, or FLINCH_NONE */
    flinch_state state;
    bool dead;
    bool pose_due;
    bool at_rest; /* the shown pose is that of bodies that no longer move */
    /* False only if there is nothing to advance but the base pose. Any command sets it. */
    bool busy;
    bool only_plays; /* it is busy with montages alone. Any command clears it. */
    bool animated;   /* in this frame, its bodies have had their animation */
    int32_t layer_count;
    float pose_rate;
    float heading;
    double lag; /* now - clock, kept apart so that it stays exactly 0 without hit-stop */
    dvec3 position, shown_position;
    vec3 scale;
    vec3 velocity; /* the game's */
    vec3 root_shift;
    float root_turn;
    vec3 motion_velocity; /* of root motion */
    fade_state fade;
    base_layer layers[MAX_BASE_LAYERS];

    weight_sets sets;
    float importance;
    bool wants_dents, wants_bodies;
    float intensity;
    uint32_t group;
    uint64_t user_data;

    float load; /* the speed that hits had added up to at `load_clock` */
    double load_clock;
    int32_t pulled_body;
    dvec3 pull_target;
    fall_state fall;
    rise_state rise;
    footing_state footing;
} character_state;

/* What it remembers of each body, beside its weight. */
typedef struct body_memory {
    body_frame fade_from; /* on its parent */
    vec3 fade_arc;        /* the turn from there to the animation, as last taken */
    float ground;         /* the height of the ground under it, in model space */
} body_memory;

#endif
