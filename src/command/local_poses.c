/* Local poses out of a character, and the game's edit back in. */
#include "character/world.h"

static flinch_status find(const flinch_world *world, flinch_character_id id, const flinch_transform *locals,
                          int32_t count, character **found) {
    if (!world || !locals)
        return FLINCH_BAD_ARGUMENT;
    *found = flinch_character_peek(world, id);
    if (!*found)
        return FLINCH_STALE_ID;
    return count == (*found)->rig->joint_count ? FLINCH_OK : FLINCH_BAD_ARGUMENT;
}

static flinch_status take_workspace(const flinch_world *world, int32_t worker, workspace *scratch) {
    if (worker < 0 || worker >= world->def.workers)
        return FLINCH_OUT_OF_RANGE;
    *scratch = world->workspaces[worker];
    scratch->skeleton = NULL;
    return FLINCH_OK;
}

flinch_status flinch_character_get_animated_pose(flinch_world *world, flinch_character_id id,
                                                 flinch_transform *locals, int32_t count, int32_t worker) {
    character *self;
    workspace scratch;
    TRY(find(world, id, locals, count, &self));
    TRY(take_workspace(world, worker, &scratch));
    return flinch_pose_get(flinch_character_evaluate(self, &scratch), locals, count);
}

static bool has_been_animated(const character *self) {
    const character_state *state = &self->state;
    return state->animated ||
           (!state->pose_due && state->unposed == 0 && (state->pose_rate == 0 || state->step > 0));
}

flinch_status flinch_character_set_animated_pose(flinch_world *world, flinch_character_id id,
                                                 const flinch_transform *locals, int32_t count,
                                                 int32_t worker) {
    character *self;
    workspace scratch;
    TRY(find(world, id, locals, count, &self));
    TRY(take_workspace(world, worker, &scratch));
    if ((world->stage != STAGE_BETWEEN_HALVES && world->stage != STAGE_TICKING) || has_been_animated(self))
        return FLINCH_WRONG_STATE;
    flinch_pose *edited = flinch_workspace_pose(&scratch, self->rig, 0);
    TRY(flinch_pose_set(edited, locals, count));
    flinch_character_animate_edited(self, &scratch, edited);
    return FLINCH_OK;
}

flinch_status flinch_character_get_shown_pose(const flinch_world *world, flinch_character_id id,
                                              flinch_transform *locals, int32_t count) {
    character *self;
    TRY(find(world, id, locals, count, &self));
    for (int32_t joint = 0; joint < count; joint++)
        locals[joint] = flinch_character_shown_local(self, joint);
    return FLINCH_OK;
}

flinch_status flinch_character_to_model(const flinch_world *world, flinch_character_id id, flinch_dvec3 point,
                                        flinch_vec3 *in_model) {
    if (!world || !in_model)
        return FLINCH_BAD_ARGUMENT;
    const character *self = flinch_character_peek(world, id);
    if (!self)
        return FLINCH_STALE_ID;
    if (!dv3_finite(point))
        return FLINCH_NOT_FINITE;
    root_frame root = root_of(self);
    *in_model = point_to_model(&root, point_in(world, point));
    return FLINCH_OK;
}
