/* A stagger: the centre of mass is an inverted pendulum over the feet (balance.c), and each step goes to
 * where the body will be (stepping.c). It knows the world only by the footholds and walls that it is given.
 *
 * It has model space's axes and an origin that stays on the ground where the stagger began. Lengths and times
 * are those of a person of reference size. It decides at fixed ticks, so the frame rate makes no difference.
 */
#ifndef FLINCH_BEHAVIOUR_BALANCE_H
#define FLINCH_BEHAVIOUR_BALANCE_H

#include "behaviour/recoil.h"
#include "ragdoll/foothold.h"

#define BALANCE_TICK (1.0f / 60)

typedef enum balance_mode {
    BALANCE_OFF,
    BALANCE_CATCHING, /* it steps after its centre of mass */
    BALANCE_SETTLING, /* it is caught, and steps into its own stance */
    BALANCE_HOLDING,  /* the game has control, and the feet stay on their ground until it moves */
    BALANCE_RELEASING /* the animation takes the feet back */
} balance_mode;

typedef struct balance_foot {
    body_frame at;     /* the ankle, without the lift of a step */
    body_frame to;     /* where it will land; `at`, while it is planted */
    body_frame stance; /* where the animation has it, from the root */
    vec3 held_stance;  /* where that was as the stagger ended */
    float ground;      /* the height under `to` */
    vec3 normal;       /* of that ground */
    float progress;    /* through a step, from 0 to 1 */
    float rate;        /* of that, a second; 0 while it is planted */
    float lift;
    float climb;  /* of the step; negative down */
    bool hurdles; /* over something low */
    bool stale;   /* a blow has come since its step was aimed */
    bool placed;  /* it has taken its step into the stance */
} balance_foot;

typedef struct balance_state {
    balance_mode mode;
    float remainder; /* of the time, which is less than a tick */
    float age;
    float wait;       /* since the last landing, or change of mode */
    float weight;     /* of all of it in the pose */
    float idle_share; /* of the rig's idle, over a base pose that runs on */
    float doom;       /* the time left until it falls; 0 if it may recover */
    float ankle_height;
    float slope; /* of the last step */
    int32_t steps, next_foot;
    bool steadfast; /* it never falls */
    bool ran;       /* it was on the move when it began */
    bool lost;      /* it has to fall now */
    bool edge_holds;
    vec3 root;           /* as far as the character has been moved */
    vec3 home;           /* where it settles */
    spring_state centre; /* level; its height is the ground's */
    spring_state lean;   /* the way that the trunk leans, in radians; its height is the turn of the hips */
    spring_state arms;   /* the velocity that they swing against; its height is their share of the stride */
    spring_state effort; /* the crouch, the bracing on a wall, and nothing */
    balance_foot feet[2];
    wall walls[MAX_WALLS];
    wall edge; /* that no foot can get past: a ledge, or something to trip on */
} balance_state;

static inline bool is_swinging(const balance_foot *foot) {
    return foot->rate > 0;
}
static inline bool is_stepping(balance_mode mode) {
    return mode == BALANCE_CATCHING || mode == BALANCE_SETTLING;
}
static inline int32_t stepping_legs(const flinch_rig *rig) {
    return rig->gait.steps ? 2 : rig->creature.leg_count;
}
static inline bool can_step(const flinch_rig *rig) {
    return stepping_legs(rig) > 0;
}
static inline vec3 level(vec3 v) {
    return v3(v.x, 0, v.z);
}

typedef struct balance_start {
    body_frame feet[2];  /* as shown, from the root */
    float clearances[2]; /* of their soles over the root */
    float ground;        /* its height under the root */
    vec3 velocity;       /* over the ground */
    bool running;
} balance_start;

/* Starts to catch itself, or goes back to that. */
void flinch_balance_begin(const flinch_rig *rig, balance_state *state, const balance_start *start);
/* Adds a blow's velocity, and its `spin` about the up axis. */
void flinch_balance_push(const flinch_rig *rig, balance_state *state, vec3 velocity, float spin);
/* Moves it on by up to a tick, and decides nothing. */
void flinch_balance_move(const flinch_rig *rig, balance_state *state, float dt);
/* As it is between two ticks. */
balance_state flinch_balance_shown(const flinch_rig *rig, const balance_state *state);
/* Where its root belongs. */
vec3 flinch_balance_root(const balance_state *state);
/* How near the centre may come to a wall, as it faces that now. */
float flinch_balance_standoff(const flinch_rig *rig, const wall *plane);
/* The point that stays under the centre of mass if the ankle is at `ankle`. */
vec3 flinch_balance_support(const flinch_rig *rig, vec3 ankle);
/* Runs the clocks and fades that people and creatures have alike. */
void flinch_balance_age(balance_state *state, float dt);
/* Takes a swinging foot along its step, and round the `other`, which may be NULL. */
void flinch_balance_swing(balance_foot *foot, const balance_foot *other, float dt);
/* The ankle, with the lift of its step. */
vec3 flinch_balance_ankle(const balance_foot *foot);

/* Before each tick: lands feet and changes mode. Returns the foot that now needs a foothold, or FLINCH_NONE.
 */
int32_t flinch_stepping_decide(const flinch_rig *rig, balance_state *state);
/* Where that foot would like to go, given the walls. */
foothold_query flinch_stepping_aim(const flinch_rig *rig, const balance_state *state, int32_t foot);
/* Sends it to what was found. */
void flinch_stepping_take(const flinch_rig *rig, balance_state *state, int32_t foot, const foothold *found);

#endif
