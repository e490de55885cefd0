/* The last step to the shown pose: animation and physics, mixed by each body's weight. */
#ifndef FLINCH_RAGDOLL_BLEND_H
#define FLINCH_RAGDOLL_BLEND_H

#include "ragdoll/weights.h"

typedef struct blend_job {
    const flinch_rig *rig;
    const mat3x4 *animated_joints;
    const body_pose *animated, *physical;
    body_set simulated; /* any other body's weight counts as 0 */
    const weight_sets *sets;
    const body_weight *weights;
    float joined; /* from 0 to 1: how far a hand or a foot that the animation leaves loose is back on its
                     joint */
} blend_job;

void flinch_blend_joints(const blend_job *job, mat3x4 *shown);

#endif
