/* Falling and staggering characters that meet upright ones. */
#include "contact/contact.h"

#define TRUNK_LOOK_AHEAD 0.35f /* s */
#define TRUNK_MARGIN 0.025f    /* of the height; a capsule is thinner than a chest and its arms */
#define PUSH_OUT_RATE 15.0f    /* of an overlap, a second */
#define FASTEST_PUSH_OUT 0.5f  /* m/s */

typedef struct striker {
    flinch_character_id id;
    const flinch_rig *rig;
    dvec3 origin;
    vec3 ground;
    float seconds, fastest;
    placed_bodies placed;
} striker;

/* A body of the striker's, and what it meets. */
typedef struct meeting {
    int32_t body;
    float depth;
    collision met;
} meeting;

/* Where a capsule at this velocity closes fastest on the other's bodies, of those that it reaches in
 * `seconds`. */
static bool find_meeting(const striker *one, const character *other, const placed_bodies *shown, int32_t body,
                         vec3 velocity, float margin, meeting *found) {
    placed_capsule shape = one->placed.capsules[body];
    float speed = v3_distance(velocity, flinch_upright_velocity(other, one->ground));
    float best = -INFINITY;
    for (int32_t b = 0; b < shown->count; b++) {
        capsule_gap gap;
        if (!has_body(shown->bodies, b) ||
            !flinch_capsule_gap(shape, shown->capsules[b], speed * one->seconds + margin, &gap))
            continue;
        collision met = {.body = b,
                         .point = dv3_add(one->origin, gap.point),
                         .normal = gap.normal,
                         .velocity = velocity,
                         .ground = one->ground,
                         .radius = shape.radius};
        bool hits;
        float closing = flinch_collision_closing(other, &met, &hits);
        /* Two that were put inside each other part as they may. */
        bool inside = -gap.distance > min_f(shape.radius, shown->capsules[b].radius);
        float lead = hits ? margin : min_f(margin, TRUNK_MARGIN * height_of(other));
        if (inside || gap.distance > max_f(closing, 0) * one->seconds + lead || closing <= best)
            continue;
        best = closing;
        *found = (meeting){body, -gap.distance, met};
    }
    return best > -INFINITY;
}

static vec3 mean_velocity(const pool_slot *slot, body_set bodies, float *mass) {
    vec3 momentum = v3(0, 0, 0);
    *mass = 0;
    for (int32_t b = 0; b < slot->build.body_count; b++)
        if (has_body(bodies, b)) {
            momentum = v3_along(momentum, slot->doll.current[b].velocity, slot->build.shapes[b].mass);
            *mass += slot->build.shapes[b].mass;
        }
    return v3_scale(momentum, 1 / *mass);
}

/* Whether the trunk is coming on behind whatever has touched first. */
static bool trunk_follows(const striker *one, const character *other, const placed_bodies *shown,
                          vec3 velocity) {
    placed_capsule torso = one->placed.capsules[one->rig->torso_body];
    vec3 travel = v3_scale(v3_sub(velocity, flinch_upright_velocity(other, one->ground)),
                           TRUNK_LOOK_AHEAD * stride_pace_of(other));
    vec3 middle = v3_lerp(torso.from, torso.to, 0.5f);
    placed_capsule path = {middle, v3_add(middle, travel), torso.radius};
    capsule_gap gap;
    for (int32_t b = 0; b < shown->count; b++)
        if (has_body(shown->bodies, b) && flinch_capsule_gap(path, shown->capsules[b], 0, &gap))
            return true;
    return false;
}

/* It strikes with all its weight, or with that of the limb alone. Returns those bodies. */
static body_set weigh(const striker *one, const pool_slot *slot, const character *other,
                      const placed_bodies *shown, meeting *hardest) {
    float mass;
    body_set bodies = every_body(one->rig);
    vec3 velocity = mean_velocity(slot, bodies, &mass);
    collision whole = hardest->met;
    whole.velocity = velocity;
    /* A hand or a head that leads the trunk gives way, and so does not steer the blow. */
    vec3 way = v3_unit_or(v3_sub(velocity, flinch_upright_velocity(other, one->ground)), whole.normal);
    if (part_top(one->rig, hardest->body) != 0)
        whole.normal = way;
    bool hits;
    flinch_collision_closing(other, &whole, &hits);
    if (hits && (part_top(one->rig, hardest->body) == 0 || trunk_follows(one, other, shown, velocity))) {
        hardest->met = whole;
    } else {
        bodies = part_top(one->rig, hardest->body) ? one->rig->bodies[hardest->body].below
                                                   : body_bit(hardest->body);
        hardest->met.velocity = mean_velocity(slot, bodies, &mass);
    }
    hardest->met.inverse_mass = 1 / mass;
    return bodies;
}

static void report(character *self, const meeting *hardest, flinch_party other, float closing, vec3 impulse) {
    flinch_impact_report(self, &(impact){hardest->body, hardest->met.point, v3_scale(hardest->met.normal, -1),
                                         closing, v3_length(impulse), other});
}

static void strike_with_ragdoll(const striker *one, character *self, character *other,
                                const placed_bodies *shown, meeting *hardest) {
    flinch_world *world = self->world;
    body_set bodies = weigh(one, slot_of(self), other, shown, hardest);
    flinch_party struck = party_of(other);
    bool hits;
    float closing = flinch_collision_closing(other, &hardest->met, &hits);
    if (closing <= 0)
        return;
    hardest->met.by = party_of(self);
    vec3 impulse = flinch_collision_resolve(other, &hardest->met);
    self = flinch_character_peek(world, one->id);
    pool_slot *slot = self ? simulating_slot(self) : NULL;
    if (!slot)
        return;
    flinch_ragdoll_push(&slot->doll, &slot->build, bodies, hardest->body, hardest->met.point,
                        v3_scale(impulse, -1), 1.25f * v3_length(impulse) * hardest->met.inverse_mass);
    report(self, hardest, struck, closing, impulse);
}

/* A body that only leans on it is held off. */
static void hold_off(ragdoll *doll, const character *other, const meeting *touch, float closing) {
    float pace = stride_pace_of(other), slack = TRUNK_MARGIN * height_of(other);
    float change = closing + clamp_f(PUSH_OUT_RATE * (touch->depth - slack), 0, FASTEST_PUSH_OUT * pace);
    if (change < RESTING_SPEED * pace)
        return;
    doll->current[touch->body].velocity =
        v3_along(doll->current[touch->body].velocity, touch->met.normal, -change);
    doll->edited = true;
}

static void meet_ragdoll(const striker *one, character *self, character *other, const placed_bodies *shown) {
    pool_slot *slot = slot_of(self);
    meeting hardest = {FLINCH_NONE, 0, {.body = FLINCH_NONE}}, touch;
    float most = 0;
    for (int32_t b = 0; b < one->placed.count; b++) {
        if (!find_meeting(one, other, shown, b, slot->doll.current[b].velocity, flinch_collision_lead(other),
                          &touch))
            continue;
        bool hits;
        float closing = flinch_collision_closing(other, &touch.met, &hits);
        if (!hits && touch.depth >= -max_f(closing, 0) * one->seconds)
            hold_off(&slot->doll, other, &touch, closing);
        if (hits && closing * slot->build.shapes[b].mass > most) {
            most = closing * slot->build.shapes[b].mass;
            hardest = touch;
        }
    }
    if (hardest.body >= 0)
        strike_with_ragdoll(one, self, other, shown, &hardest);
}

static void meet_stagger(const striker *one, character *self, character *other, const placed_bodies *shown) {
    flinch_world *world = self->world;
    vec3 velocity = flinch_upright_velocity(self, one->ground);
    meeting hardest = {FLINCH_NONE, 0, {.body = FLINCH_NONE}}, touch;
    float most = RESTING_SPEED * stride_pace_of(self);
    bool hits;
    for (int32_t b = 0; b < one->placed.count; b++) {
        if (!has_body(one->placed.bodies, b) || part_top(one->rig, b) != 0 ||
            !find_meeting(one, other, shown, b, velocity,
                          TRUNK_MARGIN * height_of(self) + 2 * flinch_collision_lead(other), &touch))
            continue;
        touch.met.normal = v3_unit_or(v3_flatten(touch.met.normal, world->up), v3(0, 0, 0));
        float closing = flinch_collision_closing(other, &touch.met, &hits);
        hardest = closing > most ? touch : hardest;
        most = max_f(most, closing);
    }
    if (hardest.body < 0)
        return;
    flinch_party struck = party_of(other);
    hardest.met.by = party_of(self);
    hardest.met.inverse_mass = 1 / mass_of(self);
    vec3 impulse = flinch_collision_resolve(other, &hardest.met);
    self = flinch_character_peek(world, one->id);
    if (!self || !is_stepping(self->state.balance.mode))
        return;
    flinch_stagger_nudge(self, v3_scale(impulse, -1 / mass_of(self)));
    report(self, &hardest, struck, most, impulse);
}

static bool falls(const character *self) {
    const pool_slot *slot = simulating_slot(self);
    return slot && phase_is_down(self->state.phase) && slot->doll.awake && !slot->doll.stopped;
}

static bool staggers(const character *self) {
    return phase_in(self->state.phase, IN(STAGGERING) | IN(STUMBLING)) &&
           is_stepping(self->state.balance.mode) && self->state.hit_stop == 0;
}

static void begin(character *self, striker *one) {
    const pool_slot *slot = slot_of(self);
    one->id = self->id;
    one->rig = self->rig;
    one->origin = falls(self) ? slot->doll.current[0].position : self->state.position;
    one->ground = falls(self) ? self->state.fall.ground_velocity : self->state.stagger.ground_velocity;
    one->fastest = falls(self) ? 0 : v3_length(flinch_upright_velocity(self, one->ground));
    for (int32_t b = 0; falls(self) && b < slot->build.body_count; b++)
        one->fastest = max_f(one->fastest, v3_length(slot->doll.current[b].velocity));
    if (falls(self))
        flinch_bodies_as_simulated(self, one->origin, &one->placed);
    else
        flinch_bodies_as_shown(self, one->origin, &one->placed);
}

static void collide(character *self, float seconds) {
    flinch_world *world = self->world;
    bool falling = falls(self);
    striker one;
    one.seconds = seconds;
    begin(self, &one);
    vec3 margin = v3_scale(v3(1, 1, 1), one.fastest * seconds + capsule_radius_of(self));
    vec3 low = v3_sub(one.placed.low, margin), high = v3_add(one.placed.high, margin);
    grid_search search = flinch_grid_search(world, one.origin, low, high);
    for (character *other; (other = flinch_grid_next(&search));) {
        if (other == self || !(other->state.mask & self->state.layers))
            continue;
        placed_bodies shown;
        flinch_bodies_as_shown(other, one.origin, &shown);
        if (!boxes_meet(low, high, shown.low, shown.high))
            continue;
        (falling ? meet_ragdoll : meet_stagger)(&one, self, other, &shown);
        self = flinch_character_peek(world, one.id);
        if (!self || !(falling ? falls(self) : staggers(self)))
            return;
    }
}

void flinch_collide_characters(flinch_world *world, float seconds) {
    if (!world->state.unsteady || world->state.range_size < 2)
        return;
    world->state.unsteady = false;
    for (int32_t i = 0; i < world->state.range_size; i++) {
        character *self = world->characters[i];
        if (!self || self->state.phase == PHASE_STANDING)
            continue;
        world->state.unsteady = true;
        if (self->state.layers && (falls(self) || staggers(self)))
            collide(self, seconds);
    }
}
