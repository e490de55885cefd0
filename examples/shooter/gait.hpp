/* The game's own animation: a zombie's walk, for any humanoid. */
#ifndef SHOOTER_GAIT_HPP
#define SHOOTER_GAIT_HPP

#include "bridge.hpp"

#include <vector>

/* Each joint on its parent. `phase` is in radians, and `stride` goes from 0, standing, to 1. */
std::vector<flinch_transform> walking_pose(const flinch_rig *rig, float phase, float stride);

#endif
