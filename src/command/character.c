/* What the game sets on a character: its root, base pose, detail, montages and dents. */
#include "character/world.h"
#include "montage/set.h"

#define SAME_PLACE 1e-6f /* m, or radians */
#define REPEAT_TIME 0.25 /* seconds, beyond a frame */

flinch_detail flinch_default_detail(void) {
    return (flinch_detail){.dents = true, .bodies = true};
}

/* For the commands that a game gives to everyone in every frame, which leave an idle character idle. */
static flinch_status find_quietly(flinch_world *world, flinch_character_id id, character **found) {
    *found = flinch_character_peek(world, id);
    return *found ? FLINCH_OK : flinch_character_find(world, id, found);
}

static bool is_at(const given_root *root, dvec3 position, float heading) {
    return v3_length(dv3_sub(root->position, position)) < SAME_PLACE &&
           fabsf(root->heading - heading) < SAME_PLACE;
}

/* A controller that is switched off may go on saying where it stopped, while a get-up moves the root. */
static bool is_teleport(const character *self, const given_root *root) {
    const character_state *state = &self->state;
    const given_root *last = &state->given;
    /* One that takes no notice of a stagger goes on walking, and must not drag the feet along. */
    if (phase_in(state->phase, ON_FEET_PHASES) &&
        v3_length(dv3_sub(root->position, last->any ? last->position : state->position)) < height_of(self))
        return false;
    bool repeated = last->any && root->time - last->time <= (double)state->step + REPEAT_TIME &&
                    is_at(root, last->position, last->heading);
    return !repeated && !is_at(root, state->position, state->heading);
}

flinch_status flinch_character_set_root(flinch_world *world, flinch_character_id id,
                                        const flinch_root *root) {
    character *self;
    TRY(find_quietly(world, id, &self));
    TRY(flinch_root_check(world, root));
    character_state *state = &self->state;
    given_root given = {point_in(world, root->position), state->now, root->heading, true};
    if (state->phase == PHASE_STANDING)
        flinch_character_place(self, root);
    else if (is_teleport(self, &given)) {
        if (phase_in(state->phase, LOST_PHASES))
            return FAIL(&world->error, FLINCH_WRONG_STATE, "the character is out of the world; reset it");
        flinch_character_teleport(self, given.position, given.heading);
    }
    state->given = given;
    return FLINCH_OK;
}

flinch_base_def flinch_default_base_def(int32_t clip) {
    return (flinch_base_def){.clip = clip, .second_clip = FLINCH_NONE, .rate = 1, .blend = 0.2f};
}

static flinch_status check_base(const character *self, const flinch_base_def *def, flinch_error *error) {
    const int32_t clips[] = {def->clip, def->second_clip};
    for (int32_t i = 0; i < COUNT_OF(clips); i++)
        if (clips[i] < FLINCH_NONE || clips[i] >= self->rig->info.clip_count)
            return FAIL(error, FLINCH_UNKNOWN_CLIP, "the rig has no clip %d", clips[i]);
    if (def->clip == FLINCH_NONE && def->second_clip != FLINCH_NONE)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a second clip needs a first to be mixed with");
    if (!isfinite(def->rate) || !isfinite(def->blend) || !isfinite(def->second_weight))
        return FAIL(error, FLINCH_NOT_FINITE, "the clip's %s is not finite",
                    !isfinite(def->rate)    ? "rate"
                    : !isfinite(def->blend) ? "blend time"
                                            : "second_weight");
    if (def->blend < 0 || fabsf(def->rate) > (float)FLINCH_MAX_RATE)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the clip's %s",
                    def->blend < 0 ? "blend time is negative" : "rate is over a million");
    if (def->second_weight < 0 || def->second_weight > 1)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "second_weight is %g; it must be from 0 to 1",
                    (double)def->second_weight);
    return FLINCH_OK;
}

flinch_status flinch_character_set_base(flinch_world *world, flinch_character_id id,
                                        const flinch_base_def *def) {
    character *self;
    TRY(find_quietly(world, id, &self));
    const flinch_base_def defaults = flinch_default_base_def(FLINCH_NONE);
    def = def ? def : &defaults;
    TRY(check_base(self, def, &world->error));
    base_layer wanted = {.clip = def->clip,
                         .second = def->second_clip,
                         .mix = def->second_weight,
                         .rate = def->rate,
                         .mirrored = def->mirror};
    flinch_base_set(self->rig->montages, &self->state.base, wanted, def->blend);
    self->state.busy |= self->state.base.acts;
    return FLINCH_OK;
}

flinch_status flinch_character_set_clip(flinch_world *world, flinch_character_id id, int32_t clip, float rate,
                                        float blend) {
    flinch_base_def def = flinch_default_base_def(clip);
    def.rate = rate;
    def.blend = blend;
    return flinch_character_set_base(world, id, &def);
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
    flinch_base_set(self->rig->montages, &self->state.base,
                    (base_layer){.clip = OWN_POSE, .second = FLINCH_NONE}, 0);
    return FLINCH_OK;
}

flinch_status flinch_character_set_detail(flinch_world *world, flinch_character_id id,
                                          const flinch_detail *detail) {
    character *self;
    TRY(find_quietly(world, id, &self));
    const flinch_detail defaults = flinch_default_detail();
    detail = detail ? detail : &defaults;
    if (!isfinite(detail->pose_rate) || !isfinite(detail->importance))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "%s is not finite",
                    isfinite(detail->pose_rate) ? "importance" : "pose_rate");
    if (detail->pose_rate < 0)
        return FAIL(&world->error, FLINCH_OUT_OF_RANGE, "pose_rate is negative");
    self->state.pose_rate = detail->pose_rate;
    self->state.importance = detail->importance;
    self->state.wants_dents = detail->dents;
    self->state.wants_bodies = detail->bodies;
    self->state.plants_feet = detail->plant_feet;
    if (detail->plant_feet) {
        self->state.busy = true;
        self->state.only_plays = false;
    }
    if (!detail->bodies)
        flinch_pool_drop_reaction(self);
    return FLINCH_OK;
}

flinch_status flinch_character_set_layers(flinch_world *world, flinch_character_id id, uint32_t layers,
                                          uint32_t mask) {
    character *self;
    TRY(find_quietly(world, id, &self));
    self->state.layers = layers;
    self->state.mask = mask;
    return FLINCH_OK;
}

flinch_status flinch_character_hide(flinch_world *world, flinch_character_id id, int32_t joint, bool hidden) {
    character *self;
    TRY(find_quietly(world, id, &self));
    if (joint < 0 || joint >= self->rig->joint_count)
        return FAIL(&world->error, FLINCH_UNKNOWN_JOINT, "the rig has no joint %d", joint);
    self->hidden[joint / 32] ^= (uint32_t)(hidden != is_hidden(self, joint)) << joint % 32;
    self->state.hides = false;
    for (int32_t j = 0; j < self->rig->joint_count; j += 32)
        self->state.hides |= self->hidden[j / 32] != 0;
    flinch_character_skin(self);
    return FLINCH_OK;
}

flinch_status flinch_character_playback(flinch_world *world, flinch_character_id id,
                                        flinch_playback *playback) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    if (!playback)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the playback");
    *playback = flinch_character_player(self);
    playback->lease = &world->leases[id.index];
    playback->lease_number = *playback->lease;
    return FLINCH_OK;
}

flinch_status flinch_character_play(flinch_world *world, flinch_character_id id, const flinch_play_def *def,
                                    flinch_instance *instance) {
    flinch_playback playback;
    TRY(flinch_character_playback(world, id, &playback));
    return flinch_player_play(&playback, def, instance);
}

flinch_status flinch_character_set_warp(flinch_world *world, flinch_character_id id, const char *name,
                                        const flinch_root *target) {
    character *self;
    int32_t index;
    TRY(find_quietly(world, id, &self));
    TRY(flinch_warp_find(self->rig->montages, name, &index, &world->error));
    if (target)
        TRY(flinch_root_check(world, target));
    warp_target *kept = &flinch_warp_targets(self)[index];
    kept->set = target != NULL;
    kept->position = target ? point_in(world, target->position) : dv3(0, 0, 0);
    kept->heading = target ? target->heading : 0;
    if (world->advancing == self) /* from a branching point, it counts for the rest of the step */
        flinch_warp_targets_hand_over(self);
    return FLINCH_OK;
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
