/* What the game sets on a character: its root, base pose, detail, montages and dents. */
#include "character/world.h"

flinch_detail flinch_default_detail(void) {
    return (flinch_detail){.dents = true, .bodies = true};
}

/* For the commands that a game gives to everyone in every frame, which leave an idle character idle. */
static flinch_status find_quietly(flinch_world *world, flinch_character_id id, character **found) {
    *found = flinch_character_peek(world, id);
    return *found ? FLINCH_OK : flinch_character_find(world, id, found);
}

flinch_status flinch_character_set_root(flinch_world *world, flinch_character_id id,
                                        const flinch_root *root) {
    character *self;
    TRY(find_quietly(world, id, &self));
    TRY(flinch_root_check(world, root));
    if (self->state.state == FLINCH_STATE_ANIMATED) {
        self->state.position = point_in(world, root->position);
        self->state.heading = root->heading;
        self->state.velocity = vector_in(world, root->velocity);
    }
    return FLINCH_OK;
}

static void set_base(character_state *state, int32_t clip, float rate, float blend) {
    base_layer *top = &state->layers[state->layer_count - 1];
    if (top->clip == clip) {
        top->rate = rate;
        return;
    }
    bool fades = blend > 1e-6f;
    if (!fades)
        state->layer_count = 0;
    if (state->layer_count == MAX_BASE_LAYERS)
        memmove(state->layers, state->layers + 1, (size_t)--state->layer_count * sizeof *top);
    state->layers[state->layer_count++] = (base_layer){
        .clip = clip, .rate = rate, .fade = fades ? 0.0f : 1.0f, .fade_rate = fades ? 1 / blend : 0};
}

flinch_status flinch_character_set_clip(flinch_world *world, flinch_character_id id, int32_t clip, float rate,
                                        float blend) {
    character *self;
    TRY(find_quietly(world, id, &self));
    if (clip < FLINCH_NONE || clip >= self->rig->info.clip_count)
        return FAIL(&world->error, FLINCH_UNKNOWN_CLIP, "the rig has no clip %d", clip);
    if (!isfinite(rate) || !isfinite(blend))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "the clip's %s is not finite",
                    isfinite(rate) ? "blend time" : "rate");
    if (blend < 0 || fabsf(rate) > (float)FLINCH_MAX_RATE)
        return FAIL(&world->error, FLINCH_OUT_OF_RANGE, "the clip's %s",
                    blend < 0 ? "blend time is negative" : "rate is over a million");
    set_base(&self->state, clip, rate, blend);
    return FLINCH_OK;
}

flinch_status flinch_character_set_pose(flinch_world *world, flinch_character_id id,
                                        const flinch_transform *locals, int32_t count) {
    character *self;
    TRY(find_quietly(world, id, &self));
    if (!self->own_pose)
        return FAIL(&world->error, FLINCH_WRONG_STATE, "the character was made without own_pose in its def");
    if (!locals || count != self->rig->joint_count)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "the pose has %d joints, and the rig has %d",
                    locals ? count : 0, self->rig->joint_count);
    flinch_status status = flinch_pose_set(self->own_pose, locals, count);
    if (status != FLINCH_OK)
        return FAIL(&world->error, status, "the pose has a value that is not finite, or a zero rotation");
    set_base(&self->state, OWN_POSE, 0, 0);
    return FLINCH_OK;
}

flinch_status flinch_character_set_detail(flinch_world *world, flinch_character_id id,
                                          const flinch_detail *detail) {
    character *self;
    TRY(find_quietly(world, id, &self));
    if (!detail)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "the detail is NULL");
    if (!isfinite(detail->pose_rate) || !isfinite(detail->importance))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "%s is not finite",
                    isfinite(detail->pose_rate) ? "importance" : "pose_rate");
    if (detail->pose_rate < 0)
        return FAIL(&world->error, FLINCH_OUT_OF_RANGE, "pose_rate is negative");
    self->state.pose_rate = detail->pose_rate;
    self->state.importance = detail->importance;
    self->state.wants_dents = detail->dents;
    self->state.wants_bodies = detail->bodies;
    if (!detail->bodies)
        flinch_pool_drop_reaction(self);
    return FLINCH_OK;
}

flinch_status flinch_character_playback(flinch_world *world, flinch_character_id id,
                                        flinch_playback *playback) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    if (!playback)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the playback");
    *playback = flinch_character_player(self);
    return FLINCH_OK;
}

flinch_status flinch_character_play(flinch_world *world, flinch_character_id id, const flinch_play_def *def,
                                    flinch_instance *instance) {
    flinch_playback playback;
    TRY(flinch_character_playback(world, id, &playback));
    return flinch_player_play(&playback, def, instance);
}

flinch_status flinch_character_dent(flinch_world *world, flinch_character_id id, int32_t region,
                                    flinch_dvec3 point, flinch_vec3 normal,
                                    const flinch_dent_signal *signal) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    root_frame root = root_of(self);
    flinch_dent_signal local = signal ? *signal : flinch_default_dent_signal();
    local.point = point_to_model(&root, point_in(world, point));
    local.normal = vector_to_model(&root, normal);
    return flinch_dents_signal(self->dents, self->rig->regions, self->joints, region, &local, &world->error);
}

flinch_status flinch_character_set_intensity(flinch_world *world, flinch_character_id id, float intensity) {
    character *self;
    TRY(find_quietly(world, id, &self));
    if (!isfinite(intensity) || intensity < 0)
        return FAIL(&world->error, isfinite(intensity) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                    "intensity is %g; it must be 0 or more", (double)intensity);
    self->state.intensity = intensity;
    return FLINCH_OK;
}
