/* From a character's state to its joints: the animation before physics, and the blend after it. */
#include "character/world.h"
#include "ragdoll/blend.h"

#define RELAX_SPEED 9.0f
#define RELAX_TIME 0.9f
#define JOIN_TIME 0.5f

flinch_pose *flinch_workspace_pose(workspace *scratch, const flinch_rig *rig, int32_t index) {
    if (scratch->skeleton != rig->info.skeleton) {
        scratch->skeleton = rig->info.skeleton;
        for (int32_t i = 0; i < WORKSPACE_POSES; i++)
            flinch_pose_init(scratch->skeleton, scratch->poses[i]);
    }
    return scratch->poses[index];
}

flinch_pose *flinch_character_evaluate(const character *self, workspace *scratch) {
    const character_state *state = &self->state;
    flinch_pose *pose = flinch_workspace_pose(scratch, self->rig, 0);
    flinch_base_sample(self->rig->montages, &state->base, self->own_pose, scratch->poses);
    if (state->busy && !state->only_plays && state->balance.idle_share > 0) {
        const flinch_rig_info *rig = &self->rig->info;
        if (rig->idle_clip >= 0)
            assert_ok(flinch_pose_sample(scratch->poses[1], rig->clips[rig->idle_clip], 0));
        else
            flinch_pose_init(rig->skeleton, scratch->poses[1]);
        assert_ok(flinch_pose_blend(pose, scratch->poses[1], ease(state->balance.idle_share), NULL));
    }
    if (state->busy && !flinch_player_idle(self->player))
        assert_ok(flinch_player_apply(self->rig->montages, self->player, pose, scratch->poses[1],
                                      scratch->poses[2]));
    return pose;
}

/* The engine joins bodies where the rest pose has them. So the joints between bodies, such as collar bones,
 * ease to rest in a fall, or a shown hand would lie beside its body, and perhaps in the floor. */
static void relax(const character *self, workspace *scratch, flinch_pose *held, float dt) {
    const flinch_rig *rig = self->rig;
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    memset(scratch->mask, 0, (size_t)rig->joint_count * sizeof *scratch->mask);
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        int32_t above = rig->bodies[b].shape.parent;
        for (int32_t j = parents[rig->bodies[b].joint];
             j >= 0 && rig->joint_bodies[j] == above && j != rig->bodies[above].joint; j = parents[j])
            scratch->mask[j] = 1;
    }
    flinch_pose *rest = flinch_pose_init(rig->info.skeleton, flinch_workspace_pose(scratch, rig, 1));
    assert_ok(flinch_pose_blend(held, rest, 1 - exp_f(-RELAX_SPEED * dt), scratch->mask));
}

/* What a stagger, a get-up or a fade does to the animation, which is in both `pose` and `joints`. */
static void adjust(character *self, workspace *scratch, flinch_pose *pose, mat3x4 *joints) {
    const flinch_rig *rig = self->rig;
    character_state *state = &self->state;
    footing_job footing = flinch_character_footing(self);
    body_pose plain, adjusted;
    flinch_bodies_from_joints(rig, joints, &plain);
    adjusted = plain;
    if (footing.rising)
        flinch_get_up_crouch(self, &adjusted);
    if (state->footing.active)
        flinch_footing_fit(&footing, &adjusted);
    if (state->fade.bodies) {
        const body_pose unfaded = adjusted;
        flinch_fade_apply(rig, &state->fade, slot_of(self)->fades, &adjusted);
        if (footing.rising)
            flinch_get_up_tuck(self, &unfaded, &adjusted);
    }
    if (state->footing.active)
        flinch_planting_apply(&footing, &adjusted, joints, state->unposed);
    if (state->fade.from_held) {
        assert_ok(flinch_pose_blend(pose, slot_of(self)->held, flinch_fade_weight(&self->state.fade), NULL));
        assert_ok(flinch_pose_to_model(pose, scratch->skeleton, joints));
        flinch_bodies_from_joints(rig, joints, &plain);
    }
    flinch_bodies_carry_joints(rig, &plain, &adjusted, every_body(rig), joints, joints);
}

static joint_trace trace_of(const mat3x4 *joint) {
    return (joint_trace){mat_origin(joint), mat_column(joint, 1), mat_column(joint, 2)};
}

static void remember_shown(character *self) {
    character_state *state = &self->state;
    if (state->unposed >= SHORTEST_DIFFERENCE) {
        for (int32_t b = 0; b < self->rig->info.body_count; b++) {
            self->earliest[b] = self->earlier[b].origin;
            self->earlier[b] = trace_of(&self->joints[self->rig->bodies[b].joint]);
        }
        state->earliest_age = state->earlier_age;
        state->earlier_age = 0;
    }
    state->earlier_age += state->unposed;
}

static void finish_showing(character *self) {
    flinch_character_skin(self);
    self->state.shown_position = self->state.position;
    self->state.unposed = 0;
    self->state.pose_due = false;
}

static void animate_into(character *self, workspace *scratch, flinch_pose *pose, mat3x4 *joints) {
    assert_ok(flinch_pose_to_model(pose, scratch->skeleton, joints));
    if (!self->state.busy || self->state.only_plays)
        return;
    /* First, since a fade starts from a pose that had this in it. */
    if (has_upright_pose(&self->state))
        flinch_upright_pose(self, joints);
    if (self->state.fade.bodies || self->state.footing.active)
        adjust(self, scratch, pose, joints);
    if (is_grounded(self) && !simulating_slot(self))
        flinch_grounding_pose(self, joints);
}

/* A crowd waits on memory more than it computes, so each array is asked for a stage before it is needed. */
static void animate_without_bodies(character *self, workspace *scratch, flinch_pose *edited) {
    prefetch(self->earlier, (size_t)self->rig->info.body_count * (sizeof(joint_trace) + sizeof(vec3)));
    prefetch(self->joints, (size_t)self->rig->joint_count * sizeof(mat3x4));
    flinch_pose *pose = edited ? edited : flinch_character_evaluate(self, scratch);
    prefetch(self->skinning, (size_t)((char *)self->player - (char *)self->skinning));
    remember_shown(self);
    animate_into(self, scratch, pose, self->joints);
    if (self->rig->spring_count)
        flinch_sway_pose(self);
    finish_showing(self);
}

static void animate_ragdoll(character *self, workspace *scratch, pool_slot *slot, flinch_pose *edited) {
    character_state *state = &self->state;
    state->animated = true;
    if (phase_in(state->phase, HELD_PHASES)) {
        if (state->fall.held_age > RELAX_TIME)
            return;
        relax(self, scratch, slot->held, state->unposed);
        assert_ok(flinch_pose_to_model(slot->held, self->rig->info.skeleton, slot->animated));
        state->fall.held_age += state->unposed;
    } else
        animate_into(self, scratch, edited ? edited : flinch_character_evaluate(self, scratch),
                     slot->animated);
    flinch_bodies_from_joints(self->rig, slot->animated, &slot->doll.animated);
    state->at_rest = false;
    guide_job job = {self->rig, root_of(self), v3_add(state->velocity, state->motion_velocity), pace_of(self),
                     flinch_simulated_bodies(self)};
    if (!has_body(job.simulated, 0))
        flinch_ragdoll_guide(&slot->doll, &job, state->unposed);
}

void flinch_character_animate_edited(character *self, workspace *scratch, flinch_pose *edited) {
    if (!self->state.pose_due)
        return;
    pool_slot *slot = simulating_slot(self);
    if (slot && !self->state.animated)
        animate_ragdoll(self, scratch, slot, edited);
    else if (!slot && !self->state.at_rest)
        animate_without_bodies(self, scratch, edited);
}

void flinch_character_animate(character *self, workspace *scratch) {
    flinch_character_animate_edited(self, scratch, NULL);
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
    body_pose physical;
    flinch_ragdoll_pose(&slot->doll, slot->build.body_count, &root, flinch_simulation_lag(self), &physical);
    remember_shown(self);
    /* A foot that a clip left away from its shin would lie beside its body, and perhaps in the floor. */
    float joined = phase_in(state->phase, HELD_PHASES) ? ease(state->fall.held_age / JOIN_TIME) : 0;
    flinch_blend_joints(&(blend_job){.rig = self->rig,
                                     .animated_joints = slot->animated,
                                     .animated = &slot->doll.animated,
                                     .physical = &physical,
                                     .simulated = flinch_simulated_bodies(self),
                                     .sets = &state->sets,
                                     .weights = self->weights,
                                     .joined = joined},
                        self->joints);
    if (slot->lifting.active)
        flinch_grounding_pose(self, self->joints);
    if (self->rig->spring_count)
        flinch_sway_pose(self);
    flinch_dropped_props_show(self);
    finish_showing(self);
    state->at_rest = phase_in(state->phase, HELD_PHASES) && !slot->doll.awake && slot->doll.span == 0;
}

static void forget_motion(character *self) {
    for (int32_t b = 0; b < self->rig->info.body_count; b++)
        self->earlier[b] = trace_of(&self->joints[self->rig->bodies[b].joint]);
    self->state.earlier_age = self->state.earliest_age = 0;
}

void flinch_character_pose_now(character *self) {
    workspace scratch = self->world->workspaces[0];
    self->state.pose_due = true;
    self->state.animated = false;
    self->state.unposed = 0;
    flinch_character_animate(self, &scratch);
    flinch_character_present(self);
    forget_motion(self);
}

void flinch_character_show_still(character *self) {
    finish_showing(self);
    forget_motion(self);
}

flinch_transform flinch_character_shown_local(const character *self, int32_t joint) {
    const flinch_skeleton *skeleton = self->rig->info.skeleton;
    int32_t parent = flinch_skeleton_data(skeleton)->parents[joint];
    mat3x4 above = parent < 0 ? flinch_skeleton_base(skeleton) : self->joints[parent];
    mat3x4 back = mat_inverse(&above), matrix = mat_mul(&back, &self->joints[joint]);
    return mat_to_transform(&matrix);
}

void flinch_character_shown_pose(const character *self, flinch_pose *pose) {
    flinch_pose_init(self->rig->info.skeleton, pose);
    for (int32_t j = 0; j < self->rig->joint_count; j++) {
        flinch_transform local = flinch_character_shown_local(self, j);
        /* Under a parent that is scaled to next to nothing it has no finite place, and stays at rest. */
        (void)flinch_pose_set_joint(pose, j, &local);
    }
}

void flinch_character_hold_shown(character *self) {
    flinch_character_shown_pose(self, slot_of(self)->held);
    flinch_sway_restart(self);
}

void flinch_character_begin_fade(character *self, body_set bodies, float duration) {
    assert(duration > 0);
    if (flinch_pool_acquire(self, NEED_COMMAND, NULL) != FLINCH_OK)
        return; /* it has no bodies to fade, or there is no memory: it cuts */
    fade_state *fade = &self->state.fade;
    flinch_fade_capture(self->rig, self->joints, slot_of(self)->fades);
    *fade = (fade_state){
        .bodies = bodies | fade->bodies, .duration = duration, .from_held = !simulating_slot(self)};
    if (fade->from_held)
        flinch_character_hold_shown(self);
    if (fade->from_held && is_grounded(self)) /* what it fades from has the lifts in it */
        flinch_grounding_begin(self, slot_of(self)->lifting.weight);
}

void flinch_character_rebase(character *self, dvec3 position, float heading) {
    root_frame from = root_of(self), to = root_at(self, position, heading);
    mat3x4 change = mat_from_columns(vector_to_model(&to, vector_to_physics(&from, v3(1, 0, 0))), MODEL_UP,
                                     vector_to_model(&to, vector_to_physics(&from, v3(0, 0, 1))),
                                     point_to_model(&to, from.position));
    for (int32_t j = 0; j < self->rig->joint_count; j++)
        self->joints[j] = mat_mul(&change, &self->joints[j]);
    for (int32_t b = 0; b < self->rig->info.body_count; b++) {
        const joint_trace *was = &self->earlier[b];
        self->earlier[b] = (joint_trace){mat_point(&change, was->origin), mat_vector(&change, was->y),
                                         mat_vector(&change, was->z)};
        self->earliest[b] = mat_point(&change, self->earliest[b]);
        self->ground[b] += change.m[1][3];
    }
    flinch_character_skin(self);
    self->state.position = self->state.shown_position = position;
    self->state.heading = heading;
}
