/* Keeps the skin of a lying or rising body on the ground: out of it, and not above it. Capsules and clips
 * only roughly do that. A part that is in the ground turns out of it as far as its inertia lets it, and the
 * trunk takes the rest. The turns are kept from one pose to the next, and change only so fast, so nothing
 * flips. */
#ifndef FLINCH_RAGDOLL_LIFTING_H
#define FLINCH_RAGDOLL_LIFTING_H

#include "ragdoll/placed_rig.h"
#include "scenery/scenery.h"

#define SKIN_GIVE 0.0015f /* of the extent: how far skin may press into the ground */

/* A hand's or a foot's hold on the ground, in model space. */
typedef struct end_grip {
    vec3 offset;  /* level, from where the pose has it */
    float lift;   /* from 0 to 1: how far it is picked up for a step */
    int32_t mark; /* its lowest point in the last pose */
    vec3 last;    /* where that pose had it */
    float gap;    /* of its skin, as it was shown */
    bool tracks;  /* there was a last pose */
    bool steps;
} end_grip;

/* In model space. */
typedef struct body_lift {
    vec3 turn;   /* on its parent, as for quat_from_turn */
    vec3 ground; /* the plane under it: its rise along X and Z, and as Y its height over the origin */
    float step;  /* how much higher the ground is under its other end */
    vec3 bend;   /* a further turn on its parent, for the grip of the end below it */
    end_grip grip;
} body_lift;

typedef struct lifting_state {
    bool active;
    bool authored; /* the get-up's clip is the model's own */
    float weight;  /* how much of its full speed it works at; it lets go at 0 */
    float hover;   /* from 0 to 1: how far its hands and feet are picked up when it gathers itself */
    float raised;  /* the trunk's part of the turns */
    float shift;   /* of the whole body, up or down onto the ground */
} lifting_state;

typedef struct lifting_job {
    placed_rig placed;
    lifting_state *state;
    body_lift *bodies;
    vec3 moved; /* by the root over the ground since the last pose, in model space */
    bool rising;
    bool holds;      /* its hands and paws stay where they touch; those of a model's own clip do not */
    bool cramped;    /* it is going to crawl out from under something */
    float gathering; /* from 0 to 1: its hands and feet are held off the ground, and its trunk bears it */
    float steering; /* from 0 to 1: how firmly a person's hands and feet are led to where the pose has them */
    float sag;      /* the share of its gap by which what is swung off the ground is let down, in a round */
    float firmness; /* from 0 to 1: how far a creature's feet are held in their places */
    float limpness; /* from 0, when the legs bear the body and do not give, to 1 */
} lifting_job;

/* Finds the ground under each body as it is shown. It comes up through a body by `most_rise` at most. */
void flinch_lifting_feel(const lifting_job *job, const scenery *around, float most_rise);
/* `skinning` is room for the joints' skinning matrices. */
void flinch_lifting_apply(const lifting_job *job, mat3x4 *joints, mat3x4 *skinning, float dt);
/* Whether it changes the pose at all. */
bool flinch_lifting_shows(const lifting_job *job);

/* ---- touching.c ---- */

static inline float ground_height(vec3 plane, vec3 at) {
    return plane.y + plane.x * at.x + plane.z * at.z;
}

/* A mark is a point of the rig's outline, or one of these. */
enum {
    CAPSULE_FROM = -1,
    CAPSULE_TO = -2
};

typedef struct skin_touch {
    float gap;      /* of the lowest skin over the ground */
    vec3 at;        /* the middle of the skin that is nearer than `within`, if any is */
    int32_t lowest; /* a mark */
} skin_touch;

/* The ground under a point, to a little further down than `reach`. With none, it is far below. */
vec3 flinch_plane_under(const placed_rig *placed, const scenery *around, vec3 at, float reach);
/* Of a body's skin, or its capsule if the rig has none. Any gap over `far` may be given as less. */
skin_touch flinch_body_touch(const flinch_rig *rig, int32_t body, body_frame frame, const mat3x4 *skinning,
                             vec3 plane, float within, float far);
vec3 flinch_body_mark(const flinch_rig *rig, int32_t body, body_frame frame, const mat3x4 *skinning,
                      int32_t mark);

#endif
