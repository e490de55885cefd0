/* A rotation near zero would sample to NaN, so every one in a clip is checked. */
#ifndef FLINCH_COOK_CLIP_CHECK_H
#define FLINCH_COOK_CLIP_CHECK_H

#include "asset/clip.h"

/* Four rows a block. */
bool flinch_blocks_are_unit(const pose_row *rotations, int32_t block_count);

/* A joint that turns has a unit rotation in every frame, on the side of the one before. One that does not has
 * zeros there, and its rotation in `still`. So no mix of two frames is near zero. */
bool flinch_frames_turn_soundly(const clip_frames *frames);

#endif
