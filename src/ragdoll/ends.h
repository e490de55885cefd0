/* The hands and feet of a rising body do not drag. One that is on the ground stays where it is. If the pose
 * takes it away from there, it is picked up, and put down once it is nearly still. A humanoid's feet are
 * planted already, and are only picked up here. */
#ifndef FLINCH_RAGDOLL_ENDS_H
#define FLINCH_RAGDOLL_ENDS_H

#include "ragdoll/lifting.h"

typedef struct end_goal {
    int32_t body;
    vec3 place;  /* for its grip's mark, but for the height */
    float floor; /* the least gap for its skin, if the body were not let down */
    float hover; /* from 0 to 1 */
} end_goal;

/* One pose's work. */
typedef struct ends_job {
    const lifting_job *lifting;
    body_pose *pose;
    const mat3x4 *skinning; /* of the pose; the caller keeps it and `drop` up to date */
    float drop;             /* by which the whole body is going to be let down */

    body_set moved; /* by the last call */

    body_pose unbent; /* each body on its parent */
    end_goal goals[FLINCH_MAX_BODIES];
    int32_t goal_count;
} ends_job;

/* Advances the grips, and bends the limbs nearly as they last were. `hovers` are from 0 to 1: how far each
 * body is held off the ground as it gathers. Returns whether the pose changed. */
bool flinch_ends_begin(ends_job *job, const float *hovers, float dt);
/* Bends the limbs a little further toward their goals. Returns whether there was any need. */
bool flinch_ends_reach(ends_job *job);

#endif
