/* What the game reads from a character. */
#include "character/world.h"

flinch_status flinch_character_query(flinch_world *world, flinch_character_id id,
                                     flinch_character_info *info) {
    character *self = flinch_character_peek(world, id);
    if (!self)
        return flinch_character_find(world, id, &self);
    if (!info)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the answer");
    const character_state *state = &self->state;
    const pool_slot *slot = simulating_slot(self);
    *info = (flinch_character_info){.rig = self->rig,
                                    .user_data = state->user_data,
                                    .state = phase_state(state->phase),
                                    .capsule = phase_state(state->phase) == FLINCH_STATE_ANIMATED,
                                    .movement = state->phase == PHASE_STANDING,
                                    .dead = phase_in(state->phase, DEAD_PHASES),
                                    .has_bodies = slot != NULL,
                                    .simple_bodies = slot && slot->engine < 0,
                                    .asleep = slot && !slot->doll.awake,
                                    .root = {.position = point_out(world, state->position),
                                             .heading = state->heading,
                                             .velocity = vector_out(world, state->velocity)},
                                    .root_shift = vector_out(world, state->root_shift),
                                    .root_turn = state->root_turn,
                                    .height = height_of(self) * world->def.units_per_meter,
                                    .capsule_radius = capsule_radius_of(self) * world->def.units_per_meter,
                                    .mass = mass_of(self),
                                    .hit_stop = state->hit_stop,
                                    .pace = stride_pace_of(self)};
    info->clip = flinch_base_clip(self->rig->montages, &state->base, &info->clip_time);
    return FLINCH_OK;
}

static mat3x4 to_world(const character *self) {
    flinch_transform transform = {v3(0, 0, 0), root_of(self).rotation,
                                  vector_out(self->world, self->state.scale)};
    return mat_from_transform(&transform);
}

flinch_draw_data flinch_character_draw_data(const flinch_world *world, flinch_character_id id) {
    const character *self = flinch_character_peek(world, id);
    if (!self)
        return (flinch_draw_data){0};
    const flinch_mesh *mesh = self->rig->info.mesh;
    return (flinch_draw_data){.joints = self->joints,
                              .skinning = mesh ? self->skinning : NULL,
                              .joint_count = self->rig->joint_count,
                              .bone_count = mesh ? flinch_mesh_data(mesh)->bone_count : 0,
                              .position = point_out(world, self->state.position),
                              .to_world = to_world(self),
                              .mirrored = scale_handedness(self->state.scale) < 0,
                              .dented = self->state.busy && flinch_dents_live(self->dents)};
}

flinch_status flinch_character_dent_block(const flinch_world *world, flinch_character_id id,
                                          flinch_dent_block *block) {
    const character *self = flinch_character_peek(world, id);
    if (!self)
        return FLINCH_STALE_ID;
    return flinch_dents_block(self->dents, self->rig->regions, self->joints, self->state.intensity, block);
}

const flinch_dents *flinch_character_dents(const flinch_world *world, flinch_character_id id) {
    const character *self = flinch_character_peek(world, id);
    return self ? self->dents : NULL;
}

flinch_status flinch_character_joint(const flinch_world *world, flinch_character_id id, int32_t joint,
                                     flinch_placement *placement) {
    const character *self = flinch_character_peek(world, id);
    if (!self)
        return FLINCH_STALE_ID;
    if (joint < 0 || joint >= self->rig->joint_count)
        return FLINCH_UNKNOWN_JOINT;
    if (!placement)
        return FLINCH_BAD_ARGUMENT;
    mat3x4 outer = to_world(self);
    mat3x4 matrix = mat_mul(&outer, &self->joints[joint]);
    flinch_transform shown = mat_to_transform(&matrix);
    *placement =
        (flinch_placement){.position = dv3_add(point_out(world, self->state.position), shown.translation),
                           .rotation = shown.rotation,
                           .scale = shown.scale};
    return FLINCH_OK;
}
