/* Hits and dents that the world gives, and not the game. */
#ifndef FLINCH_COMMAND_HIT_H
#define FLINCH_COMMAND_HIT_H

#include "character/world.h"
#include "flinch/hit.h"

/* flinch_hit, from a collision with `by` unless that is NULL. */
flinch_status flinch_hit_by(flinch_world *world, flinch_character_id id, const flinch_hit_def *def,
                            const flinch_party *by, flinch_hit_result *result);
/* Dents the skin nearest to a point of model space, as a blow of this speed would. */
void flinch_dent_nearest(character *self, vec3 point, float speed);

#endif
