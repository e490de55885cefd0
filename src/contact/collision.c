/* One collision with an upright character: a hit if it is fast, and otherwise only something in the way. */
#include "command/hit.h"
#include "contact/contact.h"

#define RESTITUTION 0.2f
#define FRICTION 0.5f
#define LEAST_NUDGE 0.1f /* m/s */
#define TRUNK_SHARE 0.4f /* of the standing capsule's radius */

float flinch_collision_closing(const character *self, const collision *met, bool *hits) {
    float closing = v3_dot(v3_sub(met->velocity, flinch_upright_velocity(self, met->ground)), met->normal);
    float own = v3_dot(v3_sub(met->velocity, met->ground), met->normal),
          least = COLLISION_SPEED * stride_pace_of(self);
    /* Walking into something is the controller's business. */
    *hits = closing >= least && own >= least / 2;
    return *hits ? closing : min_f(closing, own);
}

float flinch_collision_lead(const character *self) {
    bool has_capsule = self->state.group && phase_state(self->state.phase) == FLINCH_STATE_ANIMATED;
    return has_capsule ? (1 - TRUNK_SHARE) * capsule_radius_of(self) : 0;
}

/* Standing, its feet take what is gentle. Staggering, it gives way. */
static vec3 resist(character *self, const collision *met, float closing) {
    bool gives = is_stepping(self->state.balance.mode);
    float inverse_mass = met->inverse_mass + (gives ? 1 / mass_of(self) : 0);
    vec3 impulse = v3_scale(met->normal, inverse_mass > 0 ? closing / inverse_mass : 0);
    if (gives && v3_length(impulse) > LEAST_NUDGE * stride_pace_of(self) * mass_of(self))
        flinch_stagger_nudge(self, v3_scale(impulse, 1 / mass_of(self)));
    return impulse;
}

static bool game_allows(const character *self, const collision *met, float closing, flinch_hit_def *hit) {
    flinch_world *world = self->world;
    if (!world->def.on_collision)
        return true;
    flinch_collision told = {party_of(self), met->by, closing * world->def.units_per_meter, {0}};
    world->stage = STAGE_ADVANCING; /* so that the frame cannot go on from inside it */
    bool allowed = world->def.on_collision(world->def.user, &told, hit);
    world->stage = STAGE_BETWEEN_HALVES;
    return allowed;
}

vec3 flinch_collision_resolve(character *self, const collision *met) {
    flinch_world *world = self->world;
    bool hits;
    float closing = flinch_collision_closing(self, met, &hits);
    if (!hits)
        return resist(self, met, closing);
    float mass = 1 / (met->inverse_mass + 1 / mass_of(self)), push = (1 + RESTITUTION) * mass * closing;
    vec3 sliding = v3_flatten(v3_sub(met->velocity, flinch_upright_velocity(self, met->ground)), met->normal);
    /* At the most a third of the sliding, which leaves a ball rolling. */
    vec3 impulse = v3_along(v3_limit(v3_scale(sliding, mass / 3), FRICTION * push), met->normal, push);
    flinch_hit_def hit = flinch_default_hit_def();
    hit.point = point_out(world, met->point);
    hit.joint = self->rig->bodies[met->body].joint;
    hit.direction = v3_unit_or(impulse, met->normal);
    hit.impulse = v3_length(impulse);
    hit.radius = met->radius * world->def.units_per_meter;
    flinch_character_id id = self->id;
    if (game_allows(self, met, closing, &hit) && flinch_hit_by(world, id, &hit, &met->by, NULL) == FLINCH_OK)
        return impulse;
    return v3_scale(met->normal, met->inverse_mass > 0 ? (1 + RESTITUTION) * closing / met->inverse_mass : 0);
}
