/* The parts of a mesh that a character carries: swords, shields and hats. */
#ifndef FLINCH_RAGDOLL_PROPS_H
#define FLINCH_RAGDOLL_PROPS_H

#include "ragdoll/placed_rig.h"

/* Of the skinning matrix of what is hidden. At 0, its normals would have no direction. */
#define HIDDEN_SCALE 1e-5f

/* The bounds of the skin on a joint and below it, as shown, in a frame of model space. False with none.
 * Unless they are to be `exact`, no vertex is read. */
bool flinch_prop_bounds(const placed_rig *placed, int32_t joint, body_frame frame, bool exact, vec3 *low,
                        vec3 *high);
/* The hands that carry something far longer than any fingers. */
body_set flinch_hands_with_props(const placed_rig *placed);
bool flinch_joint_is_under(const flinch_rig *rig, int32_t joint, int32_t top);

#endif
