/* What a character does about being hit: falling, lying, getting up and keeping its feet. */
#ifndef FLINCH_REACTION_REACTION_H
#define FLINCH_REACTION_REACTION_H

#include "character/world.h"
#include "flinch/surface.h"

/* ---- ground.c ---- */

typedef struct ground_probe {
    bool found;
    float depth; /* below the point; negative above it */
    dvec3 point;
    vec3 normal, velocity;
} ground_probe;

/* What a ball, or with no radius a ray, meets first, past the character's own capsule. With no physics,
 * nothing. */
bool flinch_ground_sweep(const character *self, dvec3 from, float radius, vec3 travel,
                         flinch_physics_contact *contact);
/* The scenery under `point`, from `above` it to `below` it. With no physics none is found. */
ground_probe flinch_ground_under(const character *self, dvec3 point, float above, float below);

#define RISING_PLACES 4

/* Finds the place nearest to `wanted` where the standing capsule fits, and that can be reached from `pelvis`.
 * It prefers one where the head has room at each of `head_path`, which are offsets from the place. */
bool flinch_ground_standing_spot(const character *self, dvec3 pelvis, dvec3 wanted,
                                 const vec3 head_path[RISING_PLACES], dvec3 *spot);
/* Whether there is scenery within `reach` of the point. */
bool flinch_ground_is_near(const character *self, dvec3 point, float reach);

/* How far `reach`, level from `from`, would go into a wall: the move back out of it. */
vec3 flinch_ground_wall_push(const character *self, dvec3 from, vec3 reach);

bool flinch_ground_has_head_room(const character *self, dvec3 point);

/* ---- fall.c ---- */

/* Becomes a full ragdoll, from standing or from rising. It has a slot, or is dead and waits for one. */
void flinch_fall_begin(character *self);
/* Every body at weight 1 at once, from the pose last shown. It has a slot. */
void flinch_fall_let_go(character *self);
/* From now on the pose under the ragdoll stands still. */
void flinch_fall_freeze(character *self);
/* Gives the animation a say again, fading from the pose as it lies. */
void flinch_fall_thaw(character *self);
void flinch_fall_advance(character *self, float dt);
/* Whether its torso was on the ground at the last tick. */
bool flinch_fall_is_on_ground(const character *self);
/* After a tick: landing, settling, sleep, and the world's floor. */
void flinch_fall_watch(character *self, float seconds);
/* Which way up a torso lies whose forward axis has this much of up in it, given the last answer. */
flinch_facing flinch_fall_facing(flinch_facing last, float forward_up);

/* ---- bracing.c ---- */

/* What one joint's motor does, in model space. */
typedef struct muscle {
    quat goal;
    float frequency; /* of all that the joint turns, for a 1.8 m human; 0 is limp */
    float damping_ratio, max_torque;
} muscle;

/* How much tension a living fall has left, from 1 to 0. */
float flinch_bracing_tension(const character *self);
/* Changes `muscles`, which hold the pose that it fell from, to reach for the ground and guard the head. */
void flinch_bracing_muscles(const character *self, muscle *muscles);

/* ---- get_up_clip.c ---- */

typedef struct get_up_choice {
    int32_t montage;               /* FLINCH_NONE: blend back to the base pose */
    double start;                  /* a body that is already sitting joins the clip late */
    double standing;               /* the position at which the get-up is done */
    float yaw;                     /* turns model space so that the clip lies as the body does */
    body_pose first;               /* the clip's pose at `start`, its root motion taken out */
    vec3 travel;                   /* of the root, from `start` to `standing` */
    vec3 head_path[RISING_PLACES]; /* in the clip's second half, from where the root ends */
} get_up_choice;

#define GET_UP_DONE "get_up_done"

/* `may_join_late` allows a body that is propped up to skip the start of a clip. */
get_up_choice flinch_get_up_choose(const character *self, const body_pose *lying, bool may_join_late);

/* ---- get_up.c ---- */

/* Starts to rise if there is room, and otherwise says so and waits. */
void flinch_get_up_try(character *self);
/* Moves the root along, after this frame's root motion. */
void flinch_get_up_advance(character *self, float dt);
/* Sees each of the character's montage events. */
void flinch_get_up_notice(character *self, const flinch_montage_event *event);

/* ---- fade.c ---- */

/* Takes a snapshot of `bodies` as shown, to fade from. */
void flinch_fade_begin(character *self, body_set bodies, float duration);
/* How much of the snapshot still shows, from 1 to 0. */
float flinch_fade_weight(const character *self);
void flinch_fade_apply(character *self, body_pose *pose);

/* ---- skin_search.c ---- */

typedef struct skin_point {
    vec3 point, normal; /* in model space */
    int32_t joint;
    float fraction;
} skin_point;

/* These search the shown skin, or the bodies' capsules where there is no mesh. */
bool flinch_skin_swept(const character *self, const flinch_sweep *sweep, skin_point *found);
skin_point flinch_skin_nearest(const character *self, vec3 point);
/* A sphere around the shown character, in model space; returns its radius. */
float flinch_skin_bounds(const character *self, vec3 *center);

/* ---- footing.c, lifting.c, planting.c ---- */

/* Lasts as long as the instance, or the get-up, does. */
void flinch_footing_begin(character *self, flinch_instance instance, float warp);
/* Feels for the ground under each body. */
void flinch_footing_advance(character *self, float dt);
/* Fits a pose that was made for flat ground to the real one. */
void flinch_footing_fit(const character *self, body_pose *pose);
/* `clip` is the animation alone, on flat ground. */
void flinch_lifting_apply(const character *self, const body_pose *clip, body_pose *pose);
/* Plants the feet where they are shown. */
void flinch_planting_begin(character *self);
/* Keeps planted feet where they are, and steps when the animation has left them behind. `joints`
 * give the bend of the toes. */
void flinch_planting_apply(character *self, body_pose *pose, const mat3x4 *joints, float dt);
bool flinch_planting_settled(const character *self);

#endif
