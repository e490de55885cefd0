/* A Flinch back end on PhysicsServer3D, in one of the game's spaces. Godot steps it. */
#ifndef FLINCH_GODOT_BACK_END_H
#define FLINCH_GODOT_BACK_END_H

#include "api.h"
#include "flinch/physics.h"

/* What one character's bodies and queries collide with. */
typedef struct collision_group {
    uint64_t owner; /* the instance that the game's queries report for its bodies */
    uint32_t layer, mask;
    const gd_rid *own_bodies; /* of the game's: its capsule and hit boxes */
    int32_t own_body_count;
} collision_group;

flinch_physics back_end_create(gd_rid space);
/* Gives the number for a character's `group`. It copies `own_bodies`. */
uint32_t back_end_add_group(const flinch_physics *physics, collision_group group);
void back_end_remove_group(const flinch_physics *physics, uint32_t group);
void back_end_set_layers(const flinch_physics *physics, uint32_t group, uint32_t layer, uint32_t mask);
/* Runs the motors. It comes after flinch_world_begin_tick. */
void back_end_before_step(const flinch_physics *physics, float seconds);
/* A rigid or animatable body can then hit standing characters, for as long as it lives. */
void back_end_watch(const flinch_physics *physics, gd_object body);

#endif
