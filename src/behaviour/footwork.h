/* A creature's stagger. The blow carries its trunk along, its legs brake that, and they step in two teams,
 * one of which is always down. With no legs it slides. It keeps a balance_state, whose spaces and modes it
 * shares, but its feet are `paws`: one for each leg, whose rotations are changes to the animation's. */
#ifndef FLINCH_BEHAVIOUR_FOOTWORK_H
#define FLINCH_BEHAVIOUR_FOOTWORK_H

#include "behaviour/balance.h"

typedef struct footwork {
    const flinch_rig *rig;
    balance_state *state;
    balance_foot *paws;
} footwork;

/* Starts to catch itself, or goes back to that. `tips` are the legs' as they are shown, from the root. */
void flinch_footwork_begin(const footwork *job, const balance_start *start, const vec3 *tips);
/* Adds a blow's velocity, at `lever` from the centre of mass. */
void flinch_footwork_push(const footwork *job, vec3 velocity, vec3 lever);
/* Moves it on by up to a tick, and decides nothing. With no `paws`, only the trunk. */
void flinch_footwork_move(const footwork *job, float dt);
/* The trunk as it is between two ticks. */
balance_state flinch_footwork_shown(const flinch_rig *rig, const balance_state *state);
/* How far its trunk and neck reach from the root, the way that is given, with room to stop in. */
float flinch_footwork_extent(const flinch_rig *rig, vec3 way);
/* How far it has yet to go. */
vec3 flinch_footwork_rest(const flinch_rig *rig, const balance_state *state);

/* ---- paws.c ---- */

/* After each tick: lands feet and changes mode. */
void flinch_paws_land(const footwork *job);
/* A leg that now needs a foothold, or FLINCH_NONE. */
int32_t flinch_paws_next(const footwork *job);
foothold_query flinch_paws_aim(const footwork *job, int32_t leg);
/* Sends it to what was found. */
void flinch_paws_take(const footwork *job, int32_t leg, const foothold *found);
/* There is no ground ahead, or no way on: it stops if it can, and falls if not. */
void flinch_paws_meet_edge(const footwork *job);

#endif
