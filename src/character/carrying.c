/* Moving a whole character, as it is and as it moves: a teleport, or a shift of the world's origin. */
#include "character/world.h"

typedef struct rigid_move {
    dvec3 from, to;
    quat turn; /* about `from` */
} rigid_move;

static void move_point(const rigid_move *by, dvec3 *point) {
    /* Only the turn is taken in floats, so that a plain shift is exact however far away the point is. */
    vec3 arm = dv3_sub(*point, by->from);
    dvec3 shifted = dv3(point->x - by->from.x + by->to.x, point->y - by->from.y + by->to.y,
                        point->z - by->from.z + by->to.z);
    *point = dv3_add(shifted, v3_sub(quat_rotate(by->turn, arm), arm));
}

static void turn_vector(const rigid_move *by, vec3 *vector) {
    *vector = quat_rotate(by->turn, *vector);
}

static void move_bodies(const rigid_move *by, flinch_body_state *states, int32_t count) {
    for (flinch_body_state *state = states; state < states + count; state++) {
        move_point(by, &state->position);
        state->rotation = quat_unit(quat_mul(by->turn, state->rotation));
        turn_vector(by, &state->velocity);
        turn_vector(by, &state->spin);
    }
}

/* Every point and vector that a character keeps in physics space belongs here, but for those the game gave.
 */
static void carry(character *self, const rigid_move *by) {
    character_state *state = &self->state;
    move_point(by, &state->position);
    move_point(by, &state->shown_position);
    move_point(by, &state->rise.spot);
    turn_vector(by, &state->velocity);
    turn_vector(by, &state->motion_velocity);
    turn_vector(by, &state->rise.detour);
    turn_vector(by, &state->rise.ground_velocity);
    turn_vector(by, &state->fall.ground_velocity);
    turn_vector(by, &state->stagger.ground_velocity);
    turn_vector(by, &state->unshown.velocity);
    for (int32_t i = 0; i < self->rig->leg_count && state->footing.active; i++) {
        move_point(by, &self->feet[i].ends[0]);
        move_point(by, &self->feet[i].ends[1]);
        turn_vector(by, &self->feet[i].offset);
    }
    if (self->rig->spring_count)
        move_point(by, &sway_of(self)->position);
    pool_slot *slot = simulating_slot(self);
    if (!slot)
        return;
    move_bodies(by, slot->doll.previous, slot->build.body_count);
    move_bodies(by, slot->doll.current, slot->build.body_count);
    move_bodies(by, slot->doll.guides, slot->build.body_count);
    for (int32_t i = 0; i < slot->doll.dropped_count; i++) {
        move_bodies(by, &slot->doll.dropped[i].previous, 1);
        move_bodies(by, &slot->doll.dropped[i].box.state, 1);
    }
}

void flinch_character_teleport(character *self, dvec3 position, float heading) {
    character_state *state = &self->state;
    carry(self,
          &(rigid_move){state->position, position, quat_about(self->world->up, heading - state->heading)});
    if (self->rig->spring_count)
        sway_of(self)->heading += heading - state->heading;
    state->heading = heading;
    memset(state->balance.walls, 0, sizeof state->balance.walls);
    state->balance.edge = (wall){0};
    pool_slot *slot = simulating_slot(self);
    if (slot) {
        slot->doll.awake = slot->doll.edited = true;
        state->fall.calm = state->fall.unsettled = 0;
        state->fall.blocked = false;
    }
    if (state->phase == PHASE_RISING)
        flinch_get_up_check_room(self);
}

void flinch_character_shift(character *self, dvec3 shift) {
    rigid_move by = {dv3(0, 0, 0), shift, quat_identity()};
    carry(self, &by);
    move_point(&by, &self->state.pull_target);
    move_point(&by, &self->state.given.position);
    flinch_warp_targets_shift(self, shift);
    if (simulating_slot(self))
        flinch_bodies_write(self);
}
