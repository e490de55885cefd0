/* The least of a game's character controller: a capsule that slides along walls, follows the ground up and
 * down stairs and slopes, rides platforms and drops off ledges. */
#ifndef FLINCH_APP_CONTROLLER_H
#define FLINCH_APP_CONTROLLER_H

#include "flinch/character.h"

typedef struct controller {
    flinch_vec3 velocity;        /* wanted */
    flinch_vec3 ground_velocity; /* of what it stands on */
    float fall_speed;
    bool airborne;
    bool was_moving; /* movement was on as the frame began */
} controller;

typedef struct terrain {
    const flinch_physics *physics;
    bool moves; /* so that standing still is no reason not to look down */
} terrain;

/* Before a frame of `dt`: gives the root that the wanted velocity and gravity lead to. */
flinch_root controller_walk(controller *walker, const terrain *around, const flinch_character_info *info,
                            float dt);
/* After it: gives the root with Flinch's own shift of it cut short by the scenery. */
flinch_root controller_follow(controller *walker, const terrain *around, const flinch_character_info *info);

#endif
