/* How much of physics each body shows, and how that moves over time. */
#ifndef FLINCH_RAGDOLL_WEIGHTS_H
#define FLINCH_RAGDOLL_WEIGHTS_H

#include "flinch/ragdoll.h"
#include "ragdoll/body_pose.h"

#define WEIGHT_SNAP 0.01f
#define DEFAULT_WEIGHT_SPEED 5.0f

typedef struct body_weight {
    float weight, target, speed;
    float strength, damping_ratio, max_torque;
} body_weight;

typedef struct weight_sets {
    body_set simulated;  /* the game's flags */
    body_set recovering; /* their flag goes off when their weight reaches 0 */
    body_set kicked;
    body_set moving; /* their weight is not yet at its target */
    /* The weight of the `kicked`: a pull's, kept apart so that it never disturbs what the game set. It rises
     * to its peak while `kick_hold` lasts, and then dies away. */
    float kick, kick_peak, kick_hold;
} weight_sets;

static inline float shown_weight(const weight_sets *sets, const body_weight *weights, int32_t body) {
    return max_f(has_body(sets->simulated, body) ? weights[body].weight : 0,
                 has_body(sets->kicked, body) ? sets->kick : 0);
}

flinch_status flinch_weights_select(const flinch_rig *rig, flinch_selection selection, body_set *bodies,
                                    flinch_error *error);
/* The bodies that the profile pins in this way. */
body_set flinch_weights_pinned(const flinch_rig *rig, flinch_pin pin);

/* Whether physics alone moves every body that it may. */
bool flinch_weights_all_limp(const flinch_rig *rig, const weight_sets *sets, const body_weight *weights);

/* To ordinary play: nothing simulated but what the profile pins. */
void flinch_weights_reset(const flinch_rig *rig, weight_sets *sets, body_weight *weights);
void flinch_weights_aim(weight_sets *sets, body_weight *weights, body_set bodies, float target, float speed);
void flinch_weights_drive(body_weight *weights, body_set bodies, const flinch_drive *drive);
void flinch_weights_kick(weight_sets *sets, body_set bodies, float peak, float hold);
void flinch_weights_drop_kicks(weight_sets *sets);
void flinch_weights_advance(weight_sets *sets, body_weight *weights, float dt);

#endif
