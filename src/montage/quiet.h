/* A short cut for the world, which advances thousands of players that mostly have nothing to say. */
#ifndef FLINCH_MONTAGE_QUIET_H
#define FLINCH_MONTAGE_QUIET_H

#include "flinch/player.h"

/* flinch_player_advance_to, if no event is due by `time`. Otherwise it returns false, and changes nothing. */
bool flinch_player_advance_quietly(flinch_player *player, double time);
/* False if flinch_player_take_root_motion would give nothing. */
bool flinch_player_may_travel(const flinch_player *player);

#endif
