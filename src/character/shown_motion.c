/* How the shown pose has been moving, for bodies to inherit. */
#include "character/world.h"
#include "ragdoll/jumps.h"

/* For jumps in two poses running, where there is no calmer motion to take. */
#define TOP_LIMB_SPEED 12.0f /* m/s */
#define TOP_SPIN 25.0f       /* rad/s */
#define NEXT_TO_STILL 0.3f   /* as an abruptness */

/* In physics space, apart from the root's own motion. */
typedef struct body_history {
    vec3 velocity, spin; /* up to the shown pose */
    vec3 velocity_before;
} body_history;

static float per_second(float seconds) {
    return seconds > 1e-4f ? 1 / seconds : 0;
}

static body_history history_of(const character *self, const root_frame *root, int32_t b) {
    const rig_body *body = &self->rig->bodies[b];
    body_frame now = flinch_body_frame(body, &self->joints[body->joint]);
    const mat3x4 *joint = &self->joints[body->joint];
    const joint_trace *was = &self->earlier[b];
    vec3 x = v3_scale(v3_unit_or(v3_cross(was->y, was->z), v3(1, 0, 0)),
                      copysignf(v3_length(mat_column(joint, 0)), mat_determinant(joint)));
    mat3x4 before = mat_from_columns(x, was->y, was->z, was->origin);
    body_frame earlier = flinch_body_frame(body, &before);
    float rate = per_second(self->state.earlier_age), rate_before = per_second(self->state.earliest_age);
    vec3 turn = quat_log(quat_mul(now.rotation, quat_inverse(earlier.rotation)));
    return (body_history){
        vector_to_physics(root, v3_scale(v3_sub(now.position, earlier.position), rate)),
        spin_to_physics(root, v3_scale(turn, rate)),
        vector_to_physics(root, v3_scale(v3_sub(earlier.position, self->earliest[b]), rate_before))};
}

/* Earlier spins are not kept, so a fast one is a jump only in a pose that was next to still. */
static bool is_jump(const character *self, const body_history *bodies) {
    float seconds = self->state.earlier_age, pace = pace_of(self), change = 0, fastest = 0, was_fastest = 0;
    vec3 none = v3(0, 0, 0);
    for (const body_history *body = bodies; body < bodies + self->rig->info.body_count; body++) {
        change =
            max_f(change, abruptness(v3_sub(body->velocity, body->velocity_before), none, seconds, pace));
        fastest = max_f(fastest, abruptness(body->velocity, body->spin, seconds, pace));
        was_fastest = max_f(was_fastest, abruptness(body->velocity_before, none, seconds, pace));
    }
    return (change > 1 && fastest > was_fastest) || (fastest > 1 && was_fastest < NEXT_TO_STILL);
}

void flinch_shown_motion(const character *self, const root_frame *root, flinch_body_state *states) {
    body_history bodies[FLINCH_MAX_BODIES] = {0};
    for (int32_t b = 0; b < self->rig->info.body_count; b++)
        bodies[b] = history_of(self, root, b);
    bool jumped = is_jump(self, bodies);
    vec3 carried = v3_add(self->state.velocity, self->state.motion_velocity);
    for (int32_t b = 0; b < self->rig->info.body_count; b++) {
        vec3 velocity = jumped ? bodies[b].velocity_before : bodies[b].velocity;
        states[b].velocity = v3_add(carried, v3_limit(velocity, TOP_LIMB_SPEED * pace_of(self)));
        states[b].spin = jumped ? v3(0, 0, 0) : v3_limit(bodies[b].spin, TOP_SPIN);
    }
}
