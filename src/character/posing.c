/* From a character's state to its joints: the animation before physics, and the blend after it. */
#include "reaction/reaction.h"

#define RELAX_SPEED 9.0f
#define RELAX_TIME 0.9f

flinch_pose *flinch_workspace_pose(workspace *room, const flinch_rig *rig, int32_t index) {
    if (room->skeleton != rig->info.skeleton) {
        room->skeleton = rig->info.skeleton;
        for (int32_t i = 0; i < WORKSPACE_POSES; i++)
            flinch_pose_init(room->skeleton, room->poses[i]);
    }
    return room->poses[index];
}

static void sample_layer(const character *self, const base_layer *layer, flinch_pose *pose) {
    const flinch_rig_info *rig = &self->rig->info;
    if (layer->clip >= 0) {
        double duration = (double)flinch_clip_duration(rig->clips[layer->clip]);
        double time = duration > 0 ? layer->time - floor(layer->time / duration) * duration : 0;
        (void)flinch_pose_sample(pose, rig->clips[layer->clip], (float)time);
    } else if (layer->clip == OWN_POSE && self->own_pose)
        memcpy(pose, self->own_pose, flinch_pose_size(rig->skeleton));
    else
        flinch_pose_init(rig->skeleton, pose);
}

flinch_pose *flinch_character_evaluate(const character *self, workspace *room) {
    const character_state *state = &self->state;
    flinch_pose *pose = flinch_workspace_pose(room, self->rig, 0);
    sample_layer(self, &state->layers[0], pose);
    for (int32_t i = 1; i < state->layer_count; i++) {
        sample_layer(self, &state->layers[i], room->poses[1]);
        (void)flinch_pose_blend(pose, room->poses[1], ease(state->layers[i].fade), NULL);
    }
    if (state->busy && !flinch_player_idle(self->player))
        (void)flinch_player_apply(self->rig->montages, self->player, pose, room->poses[1], room->poses[2]);
    return pose;
}

/* The engine joins bodies where the rest pose has them. So the joints between bodies, such as collar bones,
 * ease to rest in a fall, or a shown hand would lie beside its body, and perhaps in the floor. */
static void relax(const character *self, workspace *room, flinch_pose *held, float dt) {
    const flinch_rig *rig = self->rig;
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    memset(room->mask, 0, (size_t)rig->joint_count * sizeof *room->mask);
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        int32_t above = rig->bodies[b].shape.parent;
        for (int32_t j = parents[rig->bodies[b].joint];
             j >= 0 && rig->joint_bodies[j] == above && j != rig->bodies[above].joint; j = parents[j])
            room->mask[j] = 1;
    }
    flinch_pose *rest = flinch_pose_init(rig->info.skeleton, flinch_workspace_pose(room, rig, 1));
    (void)flinch_pose_blend(held, rest, 1 - expf(-RELAX_SPEED * dt), room->mask);
}

/* What a stagger, a get-up or a fade does to the animation, which is in both `pose` and `joints`. */
static void stage(character *self, workspace *room, flinch_pose *pose, mat3x4 *joints) {
    const flinch_rig *rig = self->rig;
    character_state *state = &self->state;
    body_pose plain, staged;
    flinch_bodies_from_joints(rig, joints, &plain);
    staged = plain;
    if (state->footing.active)
        flinch_footing_fit(self, &staged);
    if (state->fade.bodies)
        flinch_fade_apply(self, &staged);
    if (state->footing.active) {
        flinch_planting_apply(self, &staged, joints, state->unposed);
        flinch_lifting_apply(self, &plain, &staged);
    }
    if (state->fade.from_held) {
        (void)flinch_pose_blend(pose, slot_of(self)->held, flinch_fade_weight(self), NULL);
        (void)flinch_pose_to_model(pose, room->skeleton, joints);
        flinch_bodies_from_joints(rig, joints, &plain);
    }
    flinch_bodies_carry_joints(rig, &plain, &staged, every_body(rig), joints, joints);
}

static void remember_shown(character *self) {
    character_state *state = &self->state;
    if (state->unposed >= SHORTEST_DIFFERENCE) {
        for (int32_t b = 0; b < self->rig->info.body_count; b++)
            self->earlier[b] = self->joints[self->rig->bodies[b].joint];
        state->earlier_age = 0;
    }
    state->earlier_age += state->unposed;
}

static void finish_showing(character *self) {
    if (self->rig->info.mesh)
        flinch_mesh_matrices(self->rig->info.mesh, self->joints, self->skinning);
    self->state.shown_position = self->state.position;
    self->state.unposed = 0;
    self->state.pose_due = false;
}

static void animate_into(character *self, workspace *room, flinch_pose *pose, mat3x4 *joints) {
    (void)flinch_pose_to_model(pose, room->skeleton, joints);
    if (self->state.busy && !self->state.only_plays &&
        (self->state.fade.bodies || self->state.footing.active))
        stage(self, room, pose, joints);
}

/* A crowd waits on memory more than it computes, so each array is asked for a stage before it is needed. */
static void animate_alone(character *self, workspace *room) {
    prefetch(self->earlier, (size_t)self->rig->info.body_count * sizeof(mat3x4));
    prefetch(self->joints, (size_t)self->rig->joint_count * sizeof(mat3x4));
    flinch_pose *pose = flinch_character_evaluate(self, room);
    prefetch(self->skinning, (size_t)((char *)self->player - (char *)self->skinning));
    remember_shown(self);
    animate_into(self, room, pose, self->joints);
    finish_showing(self);
}

static void animate_ragdoll(character *self, workspace *room, pool_slot *slot) {
    character_state *state = &self->state;
    state->animated = true;
    if (state->fall.frozen) {
        if (state->fall.frozen_age > RELAX_TIME)
            return;
        relax(self, room, slot->held, state->unposed);
        (void)flinch_pose_to_model(slot->held, self->rig->info.skeleton, slot->animated);
        state->fall.frozen_age += state->unposed;
    } else
        animate_into(self, room, flinch_character_evaluate(self, room), slot->animated);
    flinch_bodies_from_joints(self->rig, slot->animated, &slot->doll.animated);
    state->at_rest = false;
    if (!has_body(flinch_simulated_bodies(self), 0)) {
        root_frame root = root_of(self);
        float leap = 0.5f * height_of(self) + v3_length(state->velocity) * state->unposed;
        flinch_ragdoll_guide(&slot->doll, &slot->build, &root, state->unposed, leap);
    }
}

void flinch_character_animate(character *self, workspace *room) {
    if (!self->state.pose_due)
        return;
    pool_slot *slot = simulating_slot(self);
    if (slot && !self->state.animated)
        animate_ragdoll(self, room, slot);
    else if (!slot && !self->state.at_rest)
        animate_alone(self, room);
}

/* Rotations on the parent are blended, and the animation's offsets kept, so that no bone stretches and no
 * limb trails its parent. */
static body_set blend_bodies(const character *self, const body_pose *animated, const body_pose *physical,
                             body_pose *shown) {
    const flinch_rig *rig = self->rig;
    body_set moved = 0, simulated = flinch_simulated_bodies(self);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        float weight = has_body(simulated, b) ? shown_weight(&self->state.sets, self->weights, b) : 0;
        moved |= weight > 0 ? rig->bodies[b].below : 0;
        body_frame local = flinch_body_local(rig, animated, b);
        if (weight > 0) {
            body_frame pushed = flinch_body_local(rig, physical, b);
            local.rotation =
                weight < 1 ? quat_slerp(local.rotation, pushed.rotation, weight) : pushed.rotation;
            if (b == 0)
                local.position = v3_lerp(local.position, pushed.position, weight);
        }
        flinch_body_set_local(rig, shown, b, local);
    }
    return moved;
}

void flinch_character_present(character *self) {
    character_state *state = &self->state;
    const pool_slot *slot = simulating_slot(self);
    if (!slot || !state->pose_due)
        return;
    if (state->at_rest && !slot->doll.awake) {
        state->unposed = 0;
        return;
    }
    root_frame root = root_of(self);
    body_pose physical, shown;
    flinch_ragdoll_pose(&slot->doll, slot->build.body_count, &root, flinch_simulation_lag(self), &physical);
    body_set moved = blend_bodies(self, &slot->doll.animated, &physical, &shown);
    remember_shown(self);
    flinch_bodies_carry_joints(self->rig, &slot->doll.animated, &shown, moved, slot->animated, self->joints);
    finish_showing(self);
    state->at_rest = state->fall.frozen && !slot->doll.awake && slot->doll.span == 0;
}

static void forget_motion(character *self) {
    for (int32_t b = 0; b < self->rig->info.body_count; b++)
        self->earlier[b] = self->joints[self->rig->bodies[b].joint];
    self->state.earlier_age = 0;
}

void flinch_character_pose_now(character *self) {
    workspace room = self->world->workspaces[0];
    self->state.pose_due = true;
    self->state.animated = false;
    self->state.unposed = 0;
    flinch_character_animate(self, &room);
    flinch_character_present(self);
    forget_motion(self);
}

void flinch_character_show_still(character *self) {
    finish_showing(self);
    forget_motion(self);
}

void flinch_character_shown_pose(const character *self, flinch_pose *pose) {
    const flinch_skeleton *skeleton = self->rig->info.skeleton;
    const int32_t *parents = flinch_skeleton_data(skeleton)->parents;
    flinch_pose_init(skeleton, pose);
    mat3x4 base = flinch_skeleton_base(skeleton);
    for (int32_t j = 0; j < self->rig->joint_count; j++) {
        mat3x4 back = mat_inverse(parents[j] < 0 ? &base : &self->joints[parents[j]]);
        mat3x4 matrix = mat_mul(&back, &self->joints[j]);
        flinch_transform local = mat_to_transform(&matrix);
        (void)flinch_pose_set_joint(pose, j, &local);
    }
}

void flinch_character_hold_shown(character *self) {
    flinch_character_shown_pose(self, slot_of(self)->held);
}

void flinch_character_rebase(character *self, dvec3 position, float heading) {
    root_frame from = root_of(self), to = root_at(self, position, heading);
    mat3x4 change = mat_from_columns(vector_to_model(&to, vector_to_physics(&from, v3(1, 0, 0))), MODEL_UP,
                                     vector_to_model(&to, vector_to_physics(&from, v3(0, 0, 1))),
                                     point_to_model(&to, from.position));
    for (int32_t j = 0; j < self->rig->joint_count; j++)
        self->joints[j] = mat_mul(&change, &self->joints[j]);
    for (int32_t b = 0; b < self->rig->info.body_count; b++) {
        self->earlier[b] = mat_mul(&change, &self->earlier[b]);
        self->bodies[b].ground += change.m[1][3];
    }
    if (self->rig->info.mesh)
        flinch_mesh_matrices(self->rig->info.mesh, self->joints, self->skinning);
    self->state.position = self->state.shown_position = position;
    self->state.heading = heading;
}
