#include "ragdoll/motors.h"

#include <assert.h>

/* In Hz. */
#define FULL_DRIVE_FREQUENCY 5.0f
#define KICK_FREQUENCY 2.4f
#define PULLED_FREQUENCY 0.7f
#define DEATH_FREQUENCY 3.0f

#define KICK_DAMPING 0.6f
#define TORQUE_LIMIT 1e12f /* in N m; engines take no infinity */

static muscle toward_animation(const flinch_rig *rig, const body_pose *animated, int32_t body,
                               float frequency) {
    return (muscle){flinch_body_local(rig, animated, body).rotation, frequency, 1, INFINITY};
}

void flinch_motors_drive(const flinch_rig *rig, const body_pose *animated, const weight_sets *sets,
                         const body_weight *weights, int32_t pulled_body, muscle *muscles) {
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        muscle *own = &muscles[b];
        *own = toward_animation(rig, animated, b, FULL_DRIVE_FREQUENCY);
        if (has_body(sets->simulated, b)) {
            own->frequency *= sqrtf(weights[b].strength);
            own->damping_ratio = weights[b].damping_ratio;
            own->max_torque = weights[b].max_torque;
        } else if (has_body(sets->kicked, b)) {
            /* A pulled arm or leg does not fight back; the trunk does. */
            body_set below = rig->bodies[b].below;
            bool yields =
                pulled_body > 0 && has_body(below, pulled_body) && !has_body(below, rig->torso_body);
            own->frequency = yields ? PULLED_FREQUENCY : KICK_FREQUENCY;
            own->damping_ratio = KICK_DAMPING;
        }
    }
}

void flinch_motors_slacken(const flinch_rig *rig, const body_pose *animated, float strength,
                           muscle *muscles) {
    for (int32_t b = 0; b < rig->info.body_count; b++)
        muscles[b] = toward_animation(rig, animated, b, DEATH_FREQUENCY * strength);
}

void flinch_motors_merge(const intent *wanted, int32_t body_count, muscle *muscles) {
    assert(wanted->share >= 0 && wanted->share <= 1);
    for (int32_t b = 1; b < body_count; b++)
        if (has_body(wanted->bodies, b)) {
            quat goal = quat_nlerp(muscles[b].goal, wanted->muscles[b].goal, wanted->share);
            muscles[b] = wanted->muscles[b];
            muscles[b].goal = goal;
        }
}

bool flinch_motors_order(const placed_rig *placed, const ragdoll_build *build, const muscle *muscles,
                         flinch_body_control *controls) {
    bool powered = false;
    for (int32_t b = 1; b < build->body_count; b++) {
        assert(quat_finite(muscles[b].goal) && muscles[b].frequency >= 0 && muscles[b].max_torque >= 0);
        float leverage = build->leverage[b];
        controls[b].target = quat_unit(mirror_rotation(placed->root.scale, muscles[b].goal));
        controls[b].frequency = controls[b].simulated ? muscles[b].frequency * leverage / placed->pace : 0;
        controls[b].damping_ratio = muscles[b].damping_ratio * leverage;
        controls[b].max_torque = min_f(muscles[b].max_torque, TORQUE_LIMIT);
        powered |= controls[b].frequency > 0;
    }
    return powered;
}
