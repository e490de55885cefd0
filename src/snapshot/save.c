/* From a character to a snapshot's bytes. */
#include "flinch/snapshot.h"

#include "snapshot/snapshot.h"

static void gather_motion(snapshot *shot, const pool_slot *slot) {
    const character *self = shot->context.self;
    root_frame root = root_of(self);
    body_pose pose;
    flinch_ragdoll_pose(&slot->doll, slot->build.body_count, &root, flinch_simulation_lag(self), &pose);
    for (int32_t b = 0; b < slot->build.body_count; b++) {
        const flinch_body_state *state = &slot->doll.current[b];
        body_motion *motion = &shot->bodies[b].motion;
        motion->frame = pose.body[b];
        if (!slot->doll.awake)
            continue;
        vec3 to_center = quat_rotate(rotation_to_physics(&root, pose.body[b].rotation),
                                     body_center(&slot->build.shapes[b]));
        motion->velocity = v3_sub(state->velocity, v3_cross(state->spin, to_center));
        motion->spin = state->spin;
    }
}

/* What is not in use is left as zeros, which take no room. */
static void gather_bodies(snapshot *shot) {
    const character *self = shot->context.self;
    shot->context.body_count = self->rig->info.body_count;
    for (int32_t b = 0; b < shot->context.body_count; b++) {
        shot->context.body_joints[b] = self->rig->bodies[b].joint;
        body_record *body = &shot->bodies[b];
        body->weight = self->weights[b];
        body->recoil = self->recoils[b];
        const weight_sets *sets = &self->state.sets;
        if (has_body(sets->kicked, b)) {
            body->kick = sets->kick;
            body->kick_peak = sets->kick_peak;
            body->kick_hold = sets->kick_hold;
        }
        if (self->state.fade.bodies)
            body->fade = slot_of(self)->fades[b];
        if (is_grounded(self))
            body->lift = slot_of(self)->lifts[b];
        body->ground = self->state.footing.active ? self->ground[b] : 0;
    }
    for (int32_t i = 0; i < self->rig->creature.leg_count && self->state.balance.mode != BALANCE_OFF; i++)
        shot->bodies[self->rig->creature.legs[i].bones[0]].paw = self->paws[i];
    if (simulating_slot(self))
        gather_motion(shot, slot_of(self));
}

static void gather(snapshot *shot, const character *self) {
    const character_state *state = &self->state;
    const pool_slot *slot = slot_of(self);
    bool simulating = slot && slot->doll.simulating;
    memset(shot, 0, sizeof *shot);
    shot->context.self = self;
    shot->own.state = *state;
    if (state->wound.left == 0)
        shot->own.state.wound.body = shot->own.state.wound.arm = FLINCH_NONE;
    if (v3_length(state->unshown.velocity) == 0)
        shot->own.state.unshown.body = FLINCH_NONE;
    shot->own.flags = flinch_phase_to_flags(state->phase, state->fall.get_up, slot != NULL);
    memcpy(shot->own.feet, self->feet, (size_t)min_i(self->rig->leg_count, STORED_FEET) * sizeof *self->feet);
    if (slot)
        shot->own.lifting = slot->lifting;
    shot->contents = (snapshot_contents){
        .layer_count = state->base.count,
        .simulating = simulating,
        .asleep = simulating && !slot->doll.awake,
        /* Otherwise the pose follows from the clips and montages. */
        .has_shown = simulating || state->phase != PHASE_STANDING || state->fade.bodies ||
                     state->footing.active || is_grounded(self),
        .has_held = slot && (phase_in(state->phase, HELD_PHASES) || state->fade.from_held)};
    gather_bodies(shot);
    flinch_snapshot_gather_montages(shot);
    flinch_snapshot_gather_warps(shot);
    shot->shown = self->world->workspaces[0].poses[1];
    shot->held = slot ? slot->held : NULL;
    if (shot->contents.has_shown)
        flinch_character_shown_pose(self, shot->shown);
}

static void put_names(byte_writer *out, const snapshot *shot) {
    const flinch_rig *rig = shot->context.self->rig;
    for (int32_t i = 0; i < shot->contents.layer_count; i++) {
        int32_t clip = shot->own.state.base.layers[i].clip;
        flinch_put_name(out, clip < 0 ? NULL : flinch_clip_name(rig->info.clips[clip]));
        if ((clip = shot->own.state.base.layers[i].second) >= 0)
            flinch_put_name(out, flinch_clip_name(rig->info.clips[clip]));
    }
    for (int32_t i = 0; i < shot->contents.montage_count; i++)
        flinch_put_name(out, flinch_montage_data(rig->montages, shot->montages[i].saved.montage)->name);
}

static void put_snapshot(byte_writer *out, const snapshot *shot) {
    const snapshot_context *context = &shot->context;
    const character *self = context->self;
    const flinch_skeleton *skeleton = self->rig->info.skeleton;
    flinch_put_integer(out, SNAPSHOT_MAGIC, 4);
    flinch_put_integer(out, SNAPSHOT_VERSION, 2);
    flinch_put_integer(out, flinch_skeleton_fingerprint(skeleton), 8);
    flinch_snapshot_put_bodies(out, context);
    flinch_record_put(out, TABLE_CONTENTS, &shot->contents, context);
    flinch_record_put(out, TABLE_STATE, &shot->own, context);
    for (int32_t i = 0; i < shot->contents.layer_count; i++)
        flinch_record_put(out, TABLE_LAYER, &shot->own.state.base.layers[i], context);
    for (int32_t b = 0; b < context->body_count; b++)
        flinch_record_put(out, TABLE_BODY, &shot->bodies[b], context);
    for (int32_t i = 0; i < shot->contents.montage_count; i++)
        flinch_record_put(out, TABLE_MONTAGE, &shot->montages[i], context);
    for (int32_t i = 0; i < shot->contents.seam_count; i++)
        flinch_record_put(out, TABLE_SEAM, &shot->seams[i], context);
    for (int32_t i = 0; i < shot->contents.warp_count; i++)
        flinch_record_put(out, TABLE_WARP, &shot->warps[i], context);
    put_names(out, shot);
    if (shot->contents.has_shown)
        flinch_snapshot_put_pose(out, self, shot->shown,
                                 flinch_pose_init(skeleton, self->world->workspaces[0].poses[0]));
    if (shot->contents.has_held)
        flinch_snapshot_put_pose(out, self, shot->held, shot->shown);
    flinch_put_integer(out, out->bytes ? flinch_snapshot_checksum(out->bytes, out->size) : 0,
                       SNAPSHOT_CHECKSUM_SIZE);
}

flinch_status flinch_character_save(flinch_world *world, flinch_character_id id, void *buffer,
                                    size_t capacity, size_t *size) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_FRAMES, "saving a character"));
    character *self = flinch_character_peek(world, id);
    if (!self)
        return flinch_character_find(world, id, &self);
    if (!size)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the size");
    snapshot shot;
    gather(&shot, self);
    byte_writer measured = {0};
    put_snapshot(&measured, &shot);
    *size = measured.size;
    if (!buffer)
        return FLINCH_OK;
    if (capacity < *size)
        return FAIL(&world->error, FLINCH_OVER_LIMIT, "the snapshot takes %zu bytes; the buffer has %zu",
                    *size, capacity);
    put_snapshot(&(byte_writer){buffer, 0}, &shot);
    return FLINCH_OK;
}
