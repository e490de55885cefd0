/* Fading from a snapshot of the shown pose to the animation. */
#include "reaction/reaction.h"

void flinch_fade_begin(character *self, body_set bodies, float duration) {
    fade_state *fade = &self->state.fade;
    body_pose shown;
    flinch_bodies_from_joints(self->rig, self->joints, &shown);
    for (int32_t b = 0; b < self->rig->info.body_count; b++) {
        self->bodies[b].fade_from = flinch_body_local(self->rig, &shown, b);
        self->bodies[b].fade_arc = v3(0, 0, 0);
    }
    *fade = (fade_state){.bodies = bodies | fade->bodies,
                         .duration = duration,
                         .from_held = slot_of(self) && !simulating_slot(self)};
    if (fade->from_held)
        flinch_character_hold_shown(self);
}

float flinch_fade_weight(const character *self) {
    const fade_state *fade = &self->state.fade;
    return fade->bodies ? 1 - ease(fade->age / fade->duration) : 0;
}

/* The turn from `from` to `to`, the way round that is nearer to `last`. The short way alone would flip as a
 * moving target passed half a turn. */
static vec3 same_arc(quat from, quat to, vec3 last) {
    vec3 short_way = quat_log(quat_mul(quat_inverse(from), to));
    vec3 long_way = v3_along(short_way, v3_unit_or(short_way, v3(0, 0, 0)), -2 * PI_F);
    return v3_distance(long_way, last) < v3_distance(short_way, last) ? long_way : short_way;
}

void flinch_fade_apply(character *self, body_pose *pose) {
    const body_pose target = *pose;
    float progress = 1 - flinch_fade_weight(self);
    for (int32_t b = 0; b < self->rig->info.body_count; b++) {
        body_memory *memory = &self->bodies[b];
        body_frame local = flinch_body_local(self->rig, &target, b);
        if (has_body(self->state.fade.bodies, b)) {
            memory->fade_arc = same_arc(memory->fade_from.rotation, local.rotation, memory->fade_arc);
            local.rotation =
                quat_mul(memory->fade_from.rotation, quat_exp(v3_scale(memory->fade_arc, progress)));
            local.position = v3_lerp(memory->fade_from.position, local.position, progress);
        }
        flinch_body_set_local(self->rig, pose, b, local);
    }
}
