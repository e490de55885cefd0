/* The group of the default slot, where attacks play, and which a stagger interrupts. */
#ifndef FLINCH_MONTAGE_GROUP_H
#define FLINCH_MONTAGE_GROUP_H

#include "flinch/player.h"

/* Whether any of its montages is active. */
bool flinch_default_group_plays(const flinch_montage_set *set, const flinch_player *player);
/* Interrupts those that are. */
void flinch_default_group_stop(const flinch_playback *playback, double blend);

/* How much of the base pose is hidden, from 0 to 1, by the montages of any group that override all of it. */
float flinch_player_cover(const flinch_montage_set *set, const flinch_player *player);

#endif
