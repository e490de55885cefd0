/* From a snapshot's bytes to a character. All of it is read and checked before the character changes. */
#include "flinch/snapshot.h"

#include "snapshot/snapshot.h"

/* No engine leaves a joint this far open, as a fraction of the height. */
#define WIDEST_GAP 0.25f
#define REFIT_FADE 0.3f

/* ---- Reading ---- */

static flinch_status open_snapshot(byte_reader *in, snapshot_context *context) {
    const character *self = context->self;
    flinch_error *error = &self->world->error;
    const unsigned char *start = in->bytes;
    size_t size = in->left;
    if (flinch_take_integer(in, 4) != SNAPSHOT_MAGIC)
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "this is not a character's snapshot");
    uint64_t version = flinch_take_integer(in, 2), fingerprint = flinch_take_integer(in, 8);
    if (in->failed || in->left < SNAPSHOT_CHECKSUM_SIZE)
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot is cut short");
    in->left -= SNAPSHOT_CHECKSUM_SIZE;
    byte_reader end = {in->bytes + in->left, SNAPSHOT_CHECKSUM_SIZE, false};
    if (flinch_take_integer(&end, SNAPSHOT_CHECKSUM_SIZE) !=
        flinch_snapshot_checksum(start, size - SNAPSHOT_CHECKSUM_SIZE))
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot is damaged, or its size is not as saved");
    if (version < 1 || version > SNAPSHOT_VERSION)
        return FAIL(error, FLINCH_UNSUPPORTED, "the snapshot is of version %u; this Flinch reads 1 to %d",
                    (unsigned)version, SNAPSHOT_VERSION);
    context->version = (int32_t)version;
    const flinch_skeleton *saved = self->rig->saved_skeleton;
    if (version == 1 && saved && fingerprint == flinch_skeleton_fingerprint(saved))
        context->unmended = saved;
    else
        context->same_skeleton = fingerprint == flinch_skeleton_fingerprint(self->rig->info.skeleton);
    if (version == 1 && !context->same_skeleton && !context->unmended)
        return FAIL(
            error, FLINCH_WRONG_RIG,
            "the snapshot is of a skeleton with other joints, and its version, 1, does not name them");
    return FLINCH_OK;
}

static void take_names(byte_reader *in, snapshot *shot) {
    for (int32_t i = 0; i < shot->contents.layer_count; i++) {
        flinch_take_name(in, shot->clip_names[i][0]);
        if (shot->own.state.base.layers[i].second != FLINCH_NONE)
            flinch_take_name(in, shot->clip_names[i][1]);
    }
    for (int32_t i = 0; i < shot->contents.montage_count; i++)
        flinch_take_name(in, shot->montage_names[i]);
}

static void replace_lost_clips(snapshot *shot) {
    for (int32_t i = 0; i < shot->contents.layer_count; i++) {
        base_layer *layer = &shot->own.state.base.layers[i];
        if (layer->clip == LOST_CLIP) {
            layer->clip = shot->context.self->rig->info.idle_clip;
            note_loss(shot, FLINCH_LOST_CLIP, 1, shot->clip_names[i][0]);
        }
        if (layer->second == LOST_CLIP)
            note_loss(shot, FLINCH_LOST_CLIP, 1, shot->clip_names[i][1]);
    }
}

static flinch_status take_poses(byte_reader *in, snapshot *shot, int32_t missing_bodies) {
    const character *self = shot->context.self;
    const flinch_skeleton *skeleton = self->rig->info.skeleton;
    const workspace *scratch = &self->world->workspaces[0];
    int32_t missing = 0, missing_held = 0;
    shot->shown = flinch_pose_init(skeleton, scratch->poses[1]);
    shot->held = flinch_pose_init(skeleton, scratch->poses[2]);
    if (shot->context.unmended)
        return flinch_unmended_take_poses(in, shot);
    if (shot->contents.has_shown)
        TRY(flinch_snapshot_take_pose(in, &shot->context, shot->shown, &missing));
    memcpy(shot->held, shot->shown, flinch_pose_size(skeleton));
    if (shot->contents.has_held)
        TRY(flinch_snapshot_take_pose(in, &shot->context, shot->held, &missing_held));
    /* With no pose, nothing hangs on the bodies' joints. */
    if (shot->contents.has_shown && (missing || missing_bodies))
        note_loss(shot, FLINCH_LOST_JOINTS, max_i(missing, missing_bodies), "");
    return FLINCH_OK;
}

/* False unless a character could be so, and so has a way out of it. */
static bool take_phase(snapshot *shot) {
    const snapshot_contents *contents = &shot->contents;
    if (contents->layer_count == 0 || (contents->simulating && !shot->context.body_count))
        return false;
    if (!contents->has_shown &&
        (contents->simulating || contents->has_held || shot->own.flags.state != FLINCH_STATE_ANIMATED))
        return false;
    return flinch_phase_from_flags(&shot->own.flags, contents->simulating, &shot->own.state);
}

static flinch_status take_snapshot(byte_reader *in, snapshot *shot) {
    snapshot_context *context = &shot->context;
    flinch_error *error = &context->self->world->error;
    TRY(open_snapshot(in, context));
    int32_t missing_bodies;
    TRY(flinch_snapshot_take_bodies(in, context, &missing_bodies));
    TRY(flinch_record_take(in, TABLE_CONTENTS, &shot->contents, context));
    TRY(flinch_record_take(in, TABLE_STATE, &shot->own, context));
    for (int32_t i = 0; i < shot->contents.layer_count; i++)
        TRY(flinch_record_take(in, TABLE_LAYER, &shot->own.state.base.layers[i], context));
    for (int32_t b = 0; b < context->body_count; b++)
        TRY(flinch_record_take(in, TABLE_BODY, &shot->bodies[b], context));
    for (int32_t i = 0; i < shot->contents.montage_count; i++)
        TRY(flinch_record_take(in, TABLE_MONTAGE, &shot->montages[i], context));
    for (int32_t i = 0; i < shot->contents.seam_count; i++)
        TRY(flinch_record_take(in, TABLE_SEAM, &shot->seams[i], context));
    for (int32_t i = 0; i < shot->contents.warp_count; i++)
        TRY(flinch_record_take(in, TABLE_WARP, &shot->warps[i], context));
    if (context->version > 1)
        take_names(in, shot);
    replace_lost_clips(shot);
    TRY(take_poses(in, shot, missing_bodies));
    if (in->failed || in->left)
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot is %s", in->failed ? "cut short" : "too long");
    if (!take_phase(shot))
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot's state contradicts itself");
    return FLINCH_OK;
}

/* ---- Applying ---- */

/* The last step that can fail. Only the living who are down cannot do without bodies. */
static flinch_status find_slot(character *self, const snapshot *shot, bool *has_slot) {
    const character_state *state = &shot->own.state;
    bool down = phase_is_down(state->phase);
    if (state->phase == PHASE_RISING && !self->rig->info.body_count)
        return FAIL(&self->world->error, FLINCH_NO_BODIES, "the rig has no bodies");
    bool adjusted = state->fade.bodies || shot->own.lifting.active;
    *has_slot = shot->contents.simulating || shot->contents.has_held || adjusted;
    if (!*has_slot)
        return FLINCH_OK;
    if (down && !phase_in(state->phase, DEAD_PHASES | IN(LOST)))
        return flinch_pool_acquire(self, NEED_COMMAND, &self->world->error);
    flinch_error unheeded;
    *has_slot =
        flinch_pool_acquire(self, down || state->sets.simulated || adjusted ? NEED_COMMAND : NEED_REACTION,
                            &unheeded) == FLINCH_OK;
    return FLINCH_OK;
}

static bool is_own_source(const snapshot_context *context, int32_t body) {
    int32_t source = context->sources[body];
    return source >= 0 && context->body_joints[source] == context->self->rig->bodies[body].joint;
}

static bool has_same_bodies(const snapshot_context *context) {
    bool same = context->body_count == context->self->rig->info.body_count;
    for (int32_t b = 0; same && b < context->body_count; b++)
        same = is_own_source(context, b);
    return same;
}

static void apply_body(character *self, int32_t body, const body_record *stored, bool is_own) {
    weight_sets *sets = &self->state.sets;
    self->weights[body] = stored->weight;
    self->ground[body] = stored->ground;
    self->recoils[body] = is_own ? stored->recoil : (spring_state){0};
    if (slot_of(self))
        slot_of(self)->fades[body] = stored->fade;
    sets->kick = max_f(sets->kick, stored->kick);
    sets->kick_peak = max_f(sets->kick_peak, stored->kick_peak);
    sets->kick_hold = max_f(sets->kick_hold, stored->kick_hold);
}

/* A creature whose legs are not the snapshot's stops where it is. */
static void apply_paws(character *self, const snapshot *shot) {
    const rig_creature *creature = &self->rig->creature;
    for (int32_t i = 0; i < creature->leg_count; i++) {
        int32_t hip = creature->legs[i].bones[0];
        bool own = is_own_source(&shot->context, hip);
        self->paws[i] = own ? shot->bodies[shot->context.sources[hip]].paw : (balance_foot){0};
        if (self->paws[i].normal.y == 0)
            self->state.balance.mode = BALANCE_OFF;
    }
}

/* Returns the lifting, which has to wait for the pose. */
static lifting_state apply_state(character *self, snapshot *shot) {
    character_state *state = &self->state;
    state_record applied = {.state = *state};
    flinch_record_apply(TABLE_STATE, &shot->own, &applied, &shot->context);
    *state = applied.state;
    memcpy(self->feet, applied.feet, (size_t)min_i(self->rig->leg_count, STORED_FEET) * sizeof *self->feet);
    flinch_phase_restore(self, shot->own.state.phase);
    state->fall.get_up = shot->own.state.fall.get_up;
    state->busy = true;
    state->only_plays = false;
    state->base.count = shot->contents.layer_count;
    memcpy(state->base.layers, shot->own.state.base.layers, sizeof state->base.layers);
    flinch_base_repair(self->rig->montages, &state->base);
    flinch_snapshot_apply_warps(self, shot);
    if (!slot_of(self))
        state->fade = (fade_state){0};
    for (int32_t b = 0; b < self->rig->info.body_count; b++)
        if (shot->context.sources[b] >= 0)
            apply_body(self, b, &shot->bodies[shot->context.sources[b]], is_own_source(&shot->context, b));
    if (!self->rig->info.body_count)
        flinch_character_end_footing(self);
    apply_paws(self, shot);
    flinch_upright_repair(self);
    return applied.lifting;
}

static void apply_pose(character *self, const snapshot *shot) {
    const flinch_rig *rig = self->rig;
    if (!shot->contents.has_shown) {
        flinch_character_pose_now(self);
        return;
    }
    assert_ok(flinch_pose_to_model(shot->shown, rig->info.skeleton, self->joints));
    if (slot_of(self))
        memcpy(slot_of(self)->held, shot->held, flinch_pose_size(rig->info.skeleton));
    flinch_character_show_still(self);
}

static void apply_lifts(character *self, const snapshot *shot, lifting_state stored) {
    if (!stored.active || !slot_of(self))
        return;
    flinch_grounding_begin(self, stored.weight);
    slot_of(self)->lifting = stored;
    for (int32_t b = 0; b < self->rig->info.body_count; b++)
        if (is_own_source(&shot->context, b)) {
            const body_lift *saved = &shot->bodies[shot->context.sources[b]].lift;
            body_lift *lift = &slot_of(self)->lifts[b];
            lift->turn = saved->turn;
            lift->bend = saved->bend;
            lift->grip = (end_grip){
                .offset = saved->grip.offset, .lift = saved->grip.lift, .steps = saved->grip.steps};
        }
}

/* A body that the snapshot lacks starts as it is shown, moving with the one that carried it. */
static void start_bodies(character *self, const snapshot *shot) {
    const flinch_rig *rig = self->rig;
    root_frame root = root_of(self);
    body_pose pose;
    flinch_bodies_from_joints(rig, self->joints, &pose);
    flinch_body_state states[FLINCH_MAX_BODIES] = {0};
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const body_motion *motion = &shot->bodies[shot->context.sources[b]].motion;
        const flinch_physics_body *shape = &rig->bodies[b].shape;
        if (is_own_source(&shot->context, b))
            pose.body[b] = motion->frame;
        vec3 anchor = b ? body_point(pose.body[shape->parent], shape->anchor) : pose.body[0].position;
        if (v3_distance(pose.body[b].position, anchor) > WIDEST_GAP * rig->info.height)
            pose.body[b].position = anchor;
        states[b].position = point_to_physics(&root, pose.body[b].position);
        states[b].rotation = quat_unit(rotation_to_physics(&root, pose.body[b].rotation));
        states[b].velocity = motion->velocity;
        states[b].spin = motion->spin;
    }
    flinch_simulation_start_from(self, states);
    flinch_simulation_follow_hit_stop(self);
}

static void put_to_sleep(character *self, const snapshot *shot) {
    ragdoll *doll = &slot_of(self)->doll;
    flinch_bodies_sleep(self);
    doll->edited = false;
    doll->span = 0;
    self->state.at_rest = shot->own.state.at_rest;
}

/* A corpse holds its pose until there are bodies for it, and anyone else carries on with the animation. */
static void do_without_slot(character *self, const snapshot *shot) {
    character_state *state = &self->state;
    state->pulled_body = FLINCH_NONE;
    flinch_weights_drop_kicks(&state->sets);
    if (shot->contents.simulating && phase_in(state->phase, DEAD_PHASES)) {
        flinch_phase_restore(self, state->at_rest ? PHASE_DEAD : PHASE_DYING);
        state->fall.wait = 0;
        state->at_rest = true;
    }
}

/* Where the rig's bodies or montages are not the snapshot's, a new fade hides the difference. */
static void refit_fade(character *self, const snapshot *shot) {
    const character_state *state = &self->state;
    bool lost_clip = state->phase == PHASE_RISING && shot->own.state.rise.instance && !state->rise.instance;
    if (lost_clip || (state->fade.bodies && (shot->context.unmended || !has_same_bodies(&shot->context))))
        flinch_character_begin_fade(self, every_body(self->rig),
                                    max_f(state->fade.duration - state->fade.age, REFIT_FADE));
}

static void report_losses(character *self, const snapshot *shot) {
    for (int32_t i = 0; i < shot->loss_count; i++) {
        flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_NOT_RESTORED);
        event.as.not_restored = shot->losses[i];
        flinch_event_push(self->world, &event);
    }
}

static void apply(character *self, snapshot *shot, const montage_load *montages, bool has_slot) {
    flinch_character_clear(self);
    if (has_slot) /* the slot that was just given up is built for it */
        assert_ok(flinch_pool_acquire(self, NEED_COMMAND, NULL));
    flinch_snapshot_start_montages(self, montages, shot);
    lifting_state lifting = apply_state(self, shot);
    if (!slot_of(self))
        do_without_slot(self, shot);
    apply_pose(self, shot);
    apply_lifts(self, shot, lifting);
    bool simulating = slot_of(self) && shot->contents.simulating;
    if (simulating)
        start_bodies(self, shot);
    refit_fade(self, shot);
    /* Bodies and fades are in model space, so they put right the joints that have other parents now. */
    if (!shot->context.same_skeleton)
        flinch_character_pose_now(self);
    if (simulating && shot->contents.asleep && has_same_bodies(&shot->context))
        put_to_sleep(self, shot);
    report_losses(self, shot);
}

flinch_status flinch_character_load(flinch_world *world, flinch_character_id id, const void *buffer,
                                    size_t size) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_FRAMES, "loading a character"));
    character *self = flinch_character_peek(world, id);
    if (!self)
        return flinch_character_find(world, id, &self);
    if (!buffer)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "the snapshot is NULL");
    snapshot shot = {.context.self = self};
    montage_load montages;
    TRY(take_snapshot(&(byte_reader){buffer, size, false}, &shot));
    TRY(flinch_snapshot_prepare_montages(&shot, &montages));
    bool has_slot;
    TRY(find_slot(self, &shot, &has_slot));
    apply(self, &shot, &montages, has_slot);
    return FLINCH_OK;
}
