/* How a creature with no get-up clip rises: it tucks in what would stop it rolling, rolls onto its belly with
 * its legs folded under it, and pushes up. A fade from the lying pose does the rolling. */
#ifndef FLINCH_BEHAVIOUR_PUSH_UP_H
#define FLINCH_BEHAVIOUR_PUSH_UP_H

#include "ragdoll/body_pose.h"

/* Seconds, at a pace of 1. */
float flinch_push_up_time(const flinch_rig *rig);
/* How far from under its hips its feet must come down, if its legs are to have room while its belly is on the
 * ground. None, for legs that sprawl. */
float flinch_push_up_lunge(const flinch_rig *rig);
/* Takes a standing pose down over its feet: onto its belly at a `progress` of 0, and not at all at 1.
 * `crawled` is how far it has come while that low, along `way`, and its feet paddle to that by `stroke`, from
 * 0 to 1. */
typedef struct push_up {
    float progress;
    float crawled, stroke;
    vec3 way;
} push_up;

void flinch_push_up_crouch(const flinch_rig *rig, const push_up *now, body_pose *pose);
/* Lays wings and sprawling legs along the trunk, by a `share` from 0 to 1. */
void flinch_push_up_tuck(const flinch_rig *rig, float share, body_pose *pose);

#endif
