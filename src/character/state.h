/* All that a character remembers, apart from its player, dents and poses. It holds no pointers.
 * Points and vectors are in physics space (the world's axes, in metres) unless they say otherwise. */
#ifndef FLINCH_CHARACTER_STATE_H
#define FLINCH_CHARACTER_STATE_H

#include "behaviour/senses.h"
#include "flinch/character.h"
#include "montage/base_pose.h"
#include "ragdoll/fade.h"
#include "ragdoll/footing.h"
#include "ragdoll/swinging.h"
#include "ragdoll/weights.h"

typedef enum get_up_request {
    GET_UP_NEVER,
    GET_UP_WHEN_SETTLED,
    GET_UP_AT_ONCE /* with no clip, over `hurry_time` */
} get_up_request;

/* While the character is down. */
typedef struct fall_state {
    get_up_request get_up;
    bool blocked; /* there was no room to stand, and that has been reported */
    flinch_facing facing;
    float age, held_age; /* since it went down, and since its pose has been held */
    float unsettled;     /* since it fell or was last hit */
    float landed;        /* since the torso met the ground; negative before */
    float calm;          /* for how long it has been next to still */
    float wait;          /* until a death lets go of the body, or a blocked get-up tries again */
    float drive_fade;    /* how long a death's drive takes to die away */
    float hurry_time;
    float support;   /* how far the ground was below the torso when last awake; negative with none */
    float unchecked; /* since that was last checked */
    vec3 thrown;     /* level, in model space: the way that the blow sent it; longer than 1 for a hard one */
    vec3 ground_velocity;
} fall_state;

/* While it gets up. */
typedef struct rise_state {
    flinch_instance instance; /* 0 with no clip */
    dvec3 spot;               /* where it will stand, or did not fit */
    vec3 detour;              /* from where the clip would end to the spot */
    vec3 ground_velocity;
    float age, detour_time;
    float lead;  /* how long it gathers itself before its clip, crawl or push starts */
    bool pushes; /* it is a creature with no clip */
    bool crawls; /* the detour is a crawl, after the lead */
    /* Its montage has said so, at `done_time` on the world's clock. The next advance acts on it. */
    bool done, cut_short;
    double done_time;
} rise_state;

/* Where the game wants the root to be as a warp window ends. */
typedef struct warp_target {
    dvec3 position;
    float heading;
    bool set;
} warp_target;

/* The root that the game last set. */
typedef struct given_root {
    dvec3 position;
    double time; /* on the world's clock */
    float heading;
    bool any;
} given_root;

/* While it staggers, and what is remembered of that. */
typedef struct stagger_state {
    flinch_instance instance; /* of the game's own montage; 0 if it is computed */
    float age;
    float poise;    /* the time left, after it, in which light blows do not add up to another */
    float unsteady; /* how much longer it lasts, if it has neither steps nor a montage */
    float heading;  /* that it ended with */
    bool steadfast; /* none of its blows may fell it */
    bool blind;     /* the engine has no ground under it, so that is taken to be level */
    bool lost;      /* it falls as the next frame begins */
    vec3 ground_velocity;
} stagger_state;

/* The blows since it last moved. */
typedef struct unshown_blow {
    vec3 velocity;
    vec3 point;   /* of the last, in model space */
    int32_t body; /* FLINCH_NONE for a push */
} unshown_blow;

/* Of a pull that has a strength; all zeros for a plain one. */
typedef struct grab_state {
    float strength; /* N */
    float slack;    /* 0 if it never breaks */
    float nearest;  /* that the body has been */
    float tension;  /* that it has built up */
} grab_state;

typedef struct sway_state {
    dvec3 position; /* the root, as they last saw it */
    float heading;
    bool placed;
    float left;  /* seconds until those that are not always on have stopped */
    vec3 ground; /* a plane in model space, while it is off its feet */
    swing_state springs[];
} sway_state;

static inline size_t sway_size(const flinch_rig *rig) {
    return rig->spring_count ? sizeof(sway_state) + (size_t)rig->spring_count * sizeof(swing_state) : 0;
}

typedef struct character_state {
    /* What every frame reads comes first. */
    double now;   /* on the world's clock */
    double clock; /* on its own, which hit-stop holds back */
    float hit_stop;
    float step;         /* of its own clock, in this frame */
    float unposed;      /* of its own clock, since it was last posed */
    float earlier_age;  /* from the bodies' earlier matrices to the shown ones */
    float earliest_age; /* from the earliest places to those */
    int32_t slot;       /* in the pool, or FLINCH_NONE */
    phase phase;
    bool pose_due;
    bool at_rest; /* the shown pose is that of bodies that no longer move */
    /* False only if there is nothing to advance but the base pose. Any command sets it. */
    bool busy;
    bool only_plays; /* it is busy with montages alone. Any command clears it. */
    bool animated;   /* in this frame, its bodies have had their animation */
    bool hides;      /* some of its skin */
    float intensity;
    float pose_rate;
    float heading;
    double lag; /* now - clock, kept apart so that it stays exactly 0 without hit-stop */
    dvec3 position, shown_position;
    given_root given;
    vec3 scale;
    vec3 velocity; /* the game's */
    vec3 root_shift;
    float root_turn;
    vec3 motion_velocity; /* of root motion */
    float reach;          /* of any body, from the line above its root */
    fade_state fade;
    base_state base;

    weight_sets sets;
    float importance;
    bool wants_dents, wants_bodies, plants_feet;
    bool airborne; /* these two are kept only while it plants its feet */
    vec3 ground_velocity;
    uint32_t group;
    uint32_t layers, mask; /* for collisions and casts */
    uint64_t user_data;

    int32_t pulled_body;
    float hit_speed; /* what hits had added up to at `hit_clock` */
    double hit_clock;
    dvec3 pull_target;
    grab_state grab;
    fall_state fall;
    uint32_t seed; /* of its next fall */
    rise_state rise;
    footing_state footing;
    recoil_state recoil;
    wound_state wound;
    unshown_blow unshown;
    stagger_state stagger;
    balance_state balance;
} character_state;

#endif
