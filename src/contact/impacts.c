/* What a character's bodies strike. A body that a tick has checked sharply looks for what did that, so any
 * engine will do, and so will simple bodies. */
#include "command/hit.h"
#include "contact/contact.h"

#define MAX_NEIGHBOURS 8
#define QUIET_TIME 0.25f   /* s, between two impacts of one limb, or of the trunk */
#define DENTING_SPEED 2.5f /* m/s */
#define PROBE_SHARE 0.6f   /* of a body's radius; a sweep ignores what it starts in */
#define TOUCH_GAP 0.015f   /* of the height */
#define BORNE_SHARE 0.7f   /* of the momentum above them, which straight legs pass to the ground */

static float least_speed(const character *self) {
    return self->world->def.impact_speed * stride_pace_of(self);
}

/* The body may be a little away from where it is shown, so the point is taken on it. */
static void dent(character *self, const ragdoll *doll, const impact *met) {
    const flinch_body_state *state = &doll->current[met->body];
    vec3 local = quat_rotate(quat_inverse(state->rotation), dv3_sub(met->point, state->position));
    vec3 scale = self->state.scale;
    flinch_dent_nearest(self,
                        body_place(self->rig, self->joints, met->body,
                                   v3(local.x / scale.x, local.y / scale.y, local.z / scale.z)),
                        met->impulse / mass_of(self));
}

void flinch_impact_report(character *self, const impact *met) {
    flinch_world *world = self->world;
    pool_slot *slot = simulating_slot(self);
    float *quiet = slot ? &slot->doll.quiet[part_top(self->rig, met->body)] : NULL;
    if (!(met->speed > least_speed(self) && met->impulse > 0) || (quiet && *quiet > 0))
        return;
    if (quiet)
        *quiet = QUIET_TIME * pace_of(self);
    flinch_event event = flinch_event_make(world, self, FLINCH_EVENT_IMPACT);
    event.as.impact = (flinch_impact_event){.joint = self->rig->bodies[met->body].joint,
                                            .point = point_out(world, met->point),
                                            .normal = met->normal,
                                            .speed = met->speed * world->def.units_per_meter,
                                            .impulse = met->impulse,
                                            .other = met->other};
    flinch_event_push_minor(world, &event);
    if (slot && met->speed > DENTING_SPEED * stride_pace_of(self))
        dent(self, &slot->doll, met);
}

/* Of a body's point before the tick. */
static vec3 velocity_before(const pool_slot *slot, int32_t body, vec3 arm) {
    const flinch_body_state *state =
        slot->doll.span > 0 ? &slot->doll.previous[body] : &slot->doll.current[body];
    return v3_add(state->velocity, v3_cross(state->spin, arm));
}

static vec3 arm_to(const pool_slot *slot, int32_t body, dvec3 point) {
    return dv3_sub(point, state_center(&slot->doll.current[body], &slot->build.shapes[body]));
}

/* `met` gets the place, and `velocity` the other's there. */
static bool find_scenery(const character *self, const placed_capsule *shape, dvec3 origin, vec3 change,
                         impact *met, vec3 *velocity) {
    scenery around = scenery_of(self);
    around.ignored_mass = 0;
    flinch_physics_contact contact;
    float reach = 1.5f * (1 - PROBE_SHARE) * shape->radius + TOUCH_GAP * height_of(self);
    if (!flinch_scenery_sweep_capsule(&around, dv3_add(origin, shape->from), v3_sub(shape->to, shape->from),
                                      PROBE_SHARE * shape->radius,
                                      v3_scale(change, -reach / v3_length(change)), &contact))
        return false;
    met->point = contact.point;
    met->normal = contact.normal;
    met->other = (flinch_party){.user_data = contact.user_data};
    *velocity = contact.velocity;
    return true;
}

static bool find_on_ragdoll(const character *other, const placed_bodies *placed, const placed_capsule *shape,
                            dvec3 origin, vec3 change, impact *met, vec3 *velocity) {
    vec3 margin = v3_scale(v3(1, 1, 1), shape->radius + TOUCH_GAP * height_of(other));
    if (!boxes_meet(v3_sub(v3_min(shape->from, shape->to), margin),
                    v3_add(v3_max(shape->from, shape->to), margin), placed->low, placed->high))
        return false;
    for (int32_t b = 0; b < placed->count; b++) {
        capsule_gap gap;
        if (!has_body(placed->bodies, b) ||
            !flinch_capsule_gap(placed->capsules[b], *shape, TOUCH_GAP * height_of(other), &gap) ||
            v3_dot(gap.normal, change) < 0.5f * v3_length(change))
            continue;
        met->point = dv3_add(origin, gap.point);
        met->normal = gap.normal;
        met->other = party_of(other);
        *velocity = velocity_before(slot_of(other), b, arm_to(slot_of(other), b, met->point));
        return true;
    }
    return false;
}

/* Those in the engine whose hips are within reach of its own. */
typedef struct neighbours {
    const character *near[MAX_NEIGHBOURS];
    placed_bodies placed[MAX_NEIGHBOURS];
    int32_t count; /* negative until they have been looked for */
} neighbours;

static void find_neighbours(const character *self, neighbours *found) {
    const flinch_world *world = self->world;
    const pool_slot *own = slot_of(self);
    found->count = 0;
    for (int32_t s = 0; own->engine >= 0 && s < world->slot_count && found->count < MAX_NEIGHBOURS; s++) {
        const pool_slot *slot = &world->slots[s];
        if (slot == own || slot->owner < 0 || slot->engine < 0 || !slot->doll.simulating)
            continue;
        const character *other = world->characters[slot->owner];
        float apart = v3_length(dv3_sub(slot->doll.current[0].position, own->doll.current[0].position));
        if (apart >= 0.6f * (self->state.reach + other->state.reach))
            continue;
        flinch_bodies_as_simulated(other, own->doll.current[0].position, &found->placed[found->count]);
        found->near[found->count++] = other;
    }
}

/* How much of the body above the legs is stopped through this one. */
static float borne_share(const flinch_rig *rig, const ragdoll *doll, const impact *met) {
    vec3 to_hips = dv3_sub(doll->previous[0].position, met->point);
    float rise = v3_dot(to_hips, met->normal);
    if (limb_kind_of(rig, met->body) != FLINCH_LIMB_LEG || !(rise > 0))
        return 0;
    int32_t legs = 0;
    for (int32_t i = 0; i < rig->chain_count; i++)
        legs += rig->chains[i].kind == FLINCH_LIMB_LEG;
    return BORNE_SHARE / (float)legs * rise * rise / v3_dot(to_hips, to_hips);
}

/* What it takes to stop the limb, or the trunk, and what stands on it. */
static float part_momentum(const character *self, const pool_slot *slot, const impact *met, vec3 velocity) {
    int32_t part = part_top(self->rig, met->body);
    float borne = borne_share(self->rig, &slot->doll, met), momentum = 0;
    for (int32_t b = 0; b < slot->build.body_count; b++) {
        float closing = b == met->body
                            ? met->speed
                            : v3_dot(v3_sub(velocity, slot->doll.previous[b].velocity), met->normal);
        float above = limb_kind_of(self->rig, b) == FLINCH_LIMB_LEG ? 0 : borne;
        momentum +=
            (part_top(self->rig, b) == part ? 1 : above) * slot->build.shapes[b].mass * max_f(closing, 0);
    }
    return momentum;
}

void flinch_impacts_find(character *self, float seconds) {
    pool_slot *slot = simulating_slot(self);
    if (!slot || slot->doll.span == 0 || slot->doll.stopped || slot->doll.edited ||
        self->world->state.time_scale == 0)
        return;
    ragdoll *doll = &slot->doll;
    dvec3 origin = doll->current[0].position;
    float least = least_speed(self) / 2;
    neighbours around;
    around.count = -1;
    placed_bodies placed;
    placed.count = 0;
    for (int32_t b = 0; b < slot->build.body_count; b++) {
        doll->quiet[b] = max_f(doll->quiet[b] - seconds, 0);
        vec3 change = v3_sub(doll->current[b].velocity, doll->previous[b].velocity), velocity;
        if (v3_dot(change, change) <= least * least || doll->quiet[part_top(self->rig, b)] > 0)
            continue;
        if (!placed.count)
            flinch_bodies_as_simulated(self, origin, &placed);
        if (!has_body(placed.bodies, b))
            continue;
        impact met = {.body = b};
        bool found = find_scenery(self, &placed.capsules[b], origin, change, &met, &velocity);
        if (!found && around.count < 0)
            find_neighbours(self, &around);
        for (int32_t i = 0; !found && i < around.count; i++)
            found = find_on_ragdoll(around.near[i], &around.placed[i], &placed.capsules[b], origin, change,
                                    &met, &velocity);
        if (!found)
            continue;
        met.speed =
            v3_dot(v3_sub(velocity, velocity_before(slot, b, arm_to(slot, b, met.point))), met.normal);
        met.impulse = part_momentum(self, slot, &met, velocity);
        flinch_impact_report(self, &met);
    }
}
