/* From a snapshot's bytes to a character. All of it is read and checked before the character changes. */
#include "flinch/snapshot.h"

#include "character/snapshot.h"
#include "reaction/reaction.h"

/* No engine leaves a joint this far open, as a fraction of the height. */
#define WIDEST_GAP 0.25f
#define REFIT_FADE 0.3f

/* ---- Reading ---- */

static flinch_status open_snapshot(byte_reader *in, const character *self) {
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
    if (fingerprint != flinch_skeleton_fingerprint(self->rig->info.skeleton))
        return FAIL(error, FLINCH_WRONG_RIG, "the snapshot is of a skeleton with other joints");
    return FLINCH_OK;
}

/* The snapshot's body on the joint or the nearest above it, else its first. */
static int32_t source_of(const snapshot_context *context, int32_t joint) {
    const int32_t *parents = flinch_skeleton_data(context->self->rig->info.skeleton)->parents;
    for (; joint >= 0; joint = parents[joint])
        for (int32_t i = 0; i < context->body_count; i++)
            if (context->body_joints[i] == joint)
                return i;
    return context->body_count ? 0 : FLINCH_NONE;
}

static flinch_status take_body_joints(byte_reader *in, snapshot_context *context) {
    const flinch_rig *rig = context->self->rig;
    context->body_count = (int32_t)flinch_take_integer(in, 1);
    bool fits = context->body_count <= FLINCH_MAX_BODIES;
    for (int32_t i = 0; fits && i < context->body_count; i++) {
        context->body_joints[i] = (int32_t)flinch_take_integer(in, 2);
        fits = context->body_joints[i] < rig->joint_count;
    }
    if (!fits)
        return FAIL(&context->self->world->error, FLINCH_BAD_SNAPSHOT,
                    "the snapshot's bodies are out of range");
    for (int32_t b = 0; b < rig->info.body_count; b++)
        context->sources[b] = source_of(context, rig->bodies[b].joint);
    return FLINCH_OK;
}

static flinch_status take_poses(byte_reader *in, snapshot *shot) {
    const character *self = shot->context.self;
    const flinch_skeleton *skeleton = self->rig->info.skeleton;
    const workspace *room = &self->world->workspaces[0];
    shot->shown = flinch_pose_init(skeleton, room->poses[1]);
    if (shot->contents.has_shown)
        TRY(flinch_snapshot_take_pose(in, self, shot->shown));
    shot->held = memcpy(room->poses[2], shot->shown, flinch_pose_size(skeleton));
    return shot->contents.has_held ? flinch_snapshot_take_pose(in, self, shot->held) : FLINCH_OK;
}

/* Whether a character could be so, and so has a way out of it. */
static bool is_possible(const snapshot *shot) {
    const snapshot_contents *contents = &shot->contents;
    const character_state *state = &shot->state;
    const fall_state *fall = &state->fall;
    if (contents->layer_count == 0 || (contents->simulating && !shot->context.body_count))
        return false;
    if (!contents->has_shown &&
        (contents->simulating || contents->has_held || state->state != FLINCH_STATE_ANIMATED))
        return false;
    if (state->state == FLINCH_STATE_RAGDOLL)
        return contents->simulating ? !fall->lost && !fall->waiting
                                    : fall->lost || (state->dead && (fall->waiting || state->at_rest));
    return !state->dead && !state->at_rest && !fall->lost && !fall->waiting && !fall->frozen &&
           !(state->state == FLINCH_STATE_GETTING_UP && contents->simulating);
}

static flinch_status take_snapshot(byte_reader *in, snapshot *shot) {
    snapshot_context *context = &shot->context;
    flinch_error *error = &context->self->world->error;
    TRY(open_snapshot(in, context->self));
    TRY(take_body_joints(in, context));
    TRY(flinch_record_take(in, TABLE_CONTENTS, &shot->contents, context));
    TRY(flinch_record_take(in, TABLE_STATE, &shot->state, context));
    for (int32_t i = 0; i < shot->contents.layer_count; i++)
        TRY(flinch_record_take(in, TABLE_LAYER, &shot->state.layers[i], context));
    for (int32_t b = 0; b < context->body_count; b++)
        TRY(flinch_record_take(in, TABLE_BODY, &shot->bodies[b], context));
    for (int32_t i = 0; i < shot->contents.montage_count; i++)
        TRY(flinch_record_take(in, TABLE_MONTAGE, &shot->montages[i], context));
    TRY(take_poses(in, shot));
    if (in->failed || in->left)
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot is %s", in->failed ? "cut short" : "too long");
    if (!is_possible(shot))
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot's state contradicts itself");
    return FLINCH_OK;
}

/* ---- Applying ---- */

/* The last step that can fail. Only the living who are down cannot do without bodies. */
static flinch_status find_slot(character *self, const snapshot *shot) {
    const character_state *state = &shot->state;
    bool down = state->state == FLINCH_STATE_RAGDOLL;
    if (state->state == FLINCH_STATE_GETTING_UP && !self->rig->info.body_count)
        return FAIL(&self->world->error, FLINCH_NO_BODIES, "the rig has no bodies");
    if (!shot->contents.simulating && !shot->contents.has_held)
        return FLINCH_OK;
    if (down && !state->dead && !state->fall.lost)
        return flinch_pool_acquire(self, NEED_COMMAND, &self->world->error);
    flinch_error unheeded;
    (void)flinch_pool_acquire(self, down || state->sets.simulated ? NEED_COMMAND : NEED_REACTION, &unheeded);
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

static void apply_state(character *self, snapshot *shot) {
    character_state *state = &self->state;
    flinch_character_enter_state(self, shot->state.state, flinch_character_now(self));
    flinch_record_apply(TABLE_STATE, &shot->state, state, &shot->context);
    state->busy = true;
    state->only_plays = false;
    state->layer_count = shot->contents.layer_count;
    memcpy(state->layers, shot->state.layers, sizeof state->layers);
    for (int32_t b = 0; b < self->rig->info.body_count; b++)
        if (shot->context.sources[b] >= 0) {
            self->weights[b] = shot->bodies[shot->context.sources[b]].weight;
            self->bodies[b] = shot->bodies[shot->context.sources[b]].memory;
        }
    if (!self->rig->info.body_count)
        state->footing = (footing_state){0};
}

static void apply_pose(character *self, const snapshot *shot) {
    const flinch_rig *rig = self->rig;
    if (!shot->contents.has_shown) {
        flinch_character_pose_now(self);
        return;
    }
    (void)flinch_pose_to_model(shot->shown, rig->info.skeleton, self->joints);
    if (slot_of(self))
        memcpy(slot_of(self)->held, shot->held, flinch_pose_size(rig->info.skeleton));
    flinch_character_show_still(self);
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
    self->world->physics.sleep(self->world->physics.context, self->state.slot);
    doll->awake = doll->edited = false;
    doll->span = 0;
    self->state.at_rest = shot->state.at_rest;
}

/* A corpse holds its pose until there are bodies for it, and anyone else carries on with the animation. */
static void do_without_slot(character *self, const snapshot *shot) {
    character_state *state = &self->state;
    state->fade.from_held = state->fall.frozen = false;
    state->pulled_body = FLINCH_NONE;
    flinch_weights_drop_kicks(&state->sets, self->weights);
    if (shot->contents.simulating && state->dead) {
        state->fall.waiting = !state->at_rest;
        state->fall.wait = 0;
        state->at_rest = true;
    }
}

/* Where the rig's bodies or montages are not the snapshot's, a new fade hides the difference. */
static void refit_fade(character *self, const snapshot *shot) {
    const character_state *state = &self->state;
    bool lost_clip =
        state->state == FLINCH_STATE_GETTING_UP && shot->state.rise.instance && !state->rise.instance;
    if (lost_clip || (state->fade.bodies && !has_same_bodies(&shot->context)))
        flinch_fade_begin(self, every_body(self->rig),
                          max_f(state->fade.duration - state->fade.age, REFIT_FADE));
}

static void apply(character *self, snapshot *shot, const montage_load *montages) {
    bool keeps_slot = slot_of(self) && (shot->contents.simulating || shot->contents.has_held);
    flinch_character_clear(self);
    if (keeps_slot) /* it cannot fail: the slot that was just given up is built for it */
        (void)flinch_pool_acquire(self, NEED_COMMAND, NULL);
    flinch_snapshot_start_montages(self, montages, &shot->context);
    apply_state(self, shot);
    if (!slot_of(self))
        do_without_slot(self, shot);
    apply_pose(self, shot);
    if (slot_of(self) && shot->contents.simulating) {
        start_bodies(self, shot);
        if (shot->contents.asleep && has_same_bodies(&shot->context))
            put_to_sleep(self, shot);
    }
    refit_fade(self, shot);
}

flinch_status flinch_character_load(flinch_world *world, flinch_character_id id, const void *buffer,
                                    size_t size) {
    TRY(flinch_world_expect_phase(world, PHASE_BETWEEN_FRAMES, "loading a character"));
    character *self = flinch_character_peek(world, id);
    if (!self)
        return flinch_character_find(world, id, &self);
    if (!buffer)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "the snapshot is NULL");
    snapshot shot = {.context.self = self};
    montage_load montages;
    TRY(take_snapshot(&(byte_reader){buffer, size, false}, &shot));
    TRY(flinch_snapshot_prepare_montages(&shot, &montages));
    TRY(find_slot(self, &shot));
    apply(self, &shot, &montages);
    return FLINCH_OK;
}
