/* Contacts are made before bodies touch, and allow just the speed that closes the gap in the tick. */
#include "engine.h"

#define NEAR 0.02f
#define TANGLED_DEPTH 0.005f
#define SLOP 0.001f
#define MAX_PUSH_OUT 0.6f /* m/s; ODE separates bodies by speed, which they then keep */

void flinch_ode_add_contact(engine *self, dBodyID first, dBodyID second, touch at, float friction,
                            float seconds) {
    float parting =
        at.gap > 0 ? -at.gap / seconds : clamp_f(0.3f * (-at.gap - SLOP) / seconds, 0, MAX_PUSH_OUT);
    dvec3 origin = self->def.origin;
    dContact contact = {
        .surface = {.mode = dContactApprox1 | dContactMotionN, .mu = friction, .motionN = parting},
        .geom = {.pos = {(dReal)(at.point.x - origin.x), (dReal)(at.point.y - origin.y),
                         (dReal)(at.point.z - origin.z)},
                 .normal = {at.normal.x, at.normal.y, at.normal.z}}};
    dJointAttach(dJointCreateContact(self->world, self->joints, &contact), first, second);
}

/* False if the two cannot meet in this tick. */
static bool parts_near(const part *a, const part *b, bool same_ragdoll, touch *at) {
    vec3 apart = dv3_sub(b->now.center, a->now.center);
    float radii = a->form.radius + b->form.radius, reach = a->reach + b->reach;
    bool blocked =
        same_ragdoll && ((a->now.simulated && b->now.blocks) || (b->now.simulated && a->now.blocks));
    if (!(blocked || (a->now.simulated && b->now.simulated)) ||
        v3_length(apart) > a->form.half_length + b->form.half_length + radii + reach)
        return false;
    vec3 ends[] = {v3_scale(a->half_axis, -1), a->half_axis, v3_sub(apart, b->half_axis),
                   v3_add(apart, b->half_axis)};
    dVector3 e[4], on_a, on_b;
    for (int i = 0; i < 4; i++)
        dAssignVector3(e[i], ends[i].x, ends[i].y, ends[i].z);
    dClosestLineSegmentPoints(e[0], e[1], e[2], e[3], on_a, on_b);
    vec3 between = v3_sub(from_ode(on_a), from_ode(on_b));
    at->normal = v3_unit_or(between, v3_perpendicular(quat_rotate(a->now.rotation, v3(0, 1, 0))));
    at->gap = v3_length(between) - radii;
    at->point = dv3_add(a->now.center, v3_along(from_ode(on_a), at->normal, -a->form.radius - at->gap / 2));
    return at->gap < reach;
}

static bool ragdolls_near(const ragdoll *a, const ragdoll *b) {
    if (!bounds_meet(a->low, a->high, b->low, b->high))
        return false;
    touch at;
    for (int32_t i = 0; i < a->count; i++)
        for (int32_t j = 0; j < b->count; j++)
            if (parts_near(&a->parts[i], &b->parts[j], false, &at))
                return true;
    return false;
}

static void start_moving(engine *self, ragdoll *doll, float seconds) {
    flinch_ode_wake(doll);
    flinch_ode_bound(self, doll, seconds);
    self->moving[self->moving_count++] = doll;
    if (doll->now.still_seconds == 0)
        flinch_ode_wake_props(self, doll->low, doll->high);
}

/* Lists the ragdolls that are awake, and wakes all that they or a moving object may touch. */
void flinch_ode_gather_moving(engine *self, float seconds) {
    for (const object_entry *object = self->objects; object < self->objects + self->objects_used; object++) {
        if (!object->present || object->still_seconds > 0 || surface_speed(object) == 0)
            continue;
        vec3 low, high;
        flinch_ode_object_bounds(self, object, seconds, &low, &high);
        flinch_ode_wake_around(self, low, high);
    }
    self->moving_count = 0;
    for (int32_t slot = 0; slot < self->slot_count; slot++)
        if (flinch_ode_awake(self, slot))
            start_moving(self, self->slots[slot], seconds);
    for (int32_t i = 0; i < self->moving_count; i++)
        for (int32_t slot = 0; slot < self->slot_count; slot++) {
            ragdoll *other = self->slots[slot];
            if (other && other->inside && !other->now.awake && ragdolls_near(self->moving[i], other))
                start_moving(self, other, seconds);
        }
}

static void collide_ragdolls(engine *self, ragdoll *a, ragdoll *b, float seconds) {
    for (int32_t i = 0; i < a->count; i++)
        for (int32_t j = a == b ? i + 1 : 0; j < b->count; j++) {
            const part *p = &a->parts[i], *q = &b->parts[j];
            touch at;
            if ((a == b && (ignored_bodies(&p->def) >> j & 1)) || !parts_near(p, q, a == b, &at))
                continue;
            /* Neighbours that fly together need no contact, however far each reaches. */
            float closing = v3_distance(p->now.velocity, q->now.velocity) +
                            v3_length(p->now.spin) * p->form.half_length +
                            v3_length(q->now.spin) * q->form.half_length;
            bool tangled = a == b && at.gap < -TANGLED_DEPTH;
            a->tangled |= tangled;
            if (tangled && !self->easing)
                at.gap = 0;
            float friction = tangled ? 0 : sqrtf(p->def.friction * q->def.friction);
            if (at.gap < NEAR + closing * seconds)
                flinch_ode_add_contact(self, p->body, q->body, at, friction, seconds);
            /* They sleep together, or each would wake the other for ever. */
            a->now.still_seconds = b->now.still_seconds = min_f(a->now.still_seconds, b->now.still_seconds);
        }
}

/* A contact at each end, and one between them where the capsule lies across an edge. */
static void offer_piece(const engine *self, const part *p, const piece *what, float reach,
                        touching_pieces *found) {
    nearness near[3] = {flinch_ode_nearness(self, what, p->now.center, p->half_axis)};
    if (near[0].distance > reach)
        return;
    for (int i = 1; i < 3; i++) {
        vec3 end = v3_scale(p->half_axis, i == 1 ? 1.0f : -1.0f);
        dvec3 center = dv3_add(p->now.center, end);
        near[i] = flinch_ode_nearness(self, what, center, v3(0, 0, 0));
        near[i].point = end;
        near[i].distance = is_behind(what, center) ? INFINITY : near[i].distance;
    }
    bool across = near[0].distance < min_f(near[1].distance, near[2].distance) - SLOP;
    for (int i = across ? 0 : 1; i < 3; i++) {
        separation apart = {
            near[i].distance, near[i].normal,
            dv3_add(p->now.center, v3_along(near[i].point, near[i].normal, -p->form.radius)),
            dv3_add(p->now.center, v3_along(near[i].point, near[i].normal, -near[i].distance))};
        if (near[i].distance <= reach)
            flinch_ode_offer(found, &(touching_piece){*what, apart, i});
    }
}

static void collide_scenery(engine *self, const part *p, const object_entry *object, float seconds) {
    if (!p->now.simulated)
        return;
    float reach = p->form.radius + p->reach + (object ? surface_speed(object) * seconds : 0);
    touching_pieces found;
    found.count = 0;
    piece_walk walk =
        flinch_ode_pieces(self, object, p->now.center, p->form.half_length + reach, v3(0, 0, 0));
    while (flinch_ode_next_piece(&walk))
        if (!is_behind(&walk.now, p->now.center))
            offer_piece(self, p, &walk.now, reach, &found);
    for (const touching_piece *one = found.pieces; one < found.pieces + found.count; one++)
        flinch_ode_add_contact(self, p->body, flinch_ode_object_body(self, object, seconds),
                               (touch){one->near.on_a, one->near.normal, one->near.distance - p->form.radius},
                               sqrtf(p->def.friction * self->def.friction), seconds);
}

static void collide_object(engine *self, const object_entry *object, ragdoll *const *dolls, int32_t count,
                           float seconds) {
    vec3 low, high;
    flinch_ode_object_bounds(self, object, seconds, &low, &high);
    for (int32_t i = 0; i < count; i++) {
        ragdoll *doll = dolls[i];
        if (!doll || !doll->inside || !bounds_meet(low, high, doll->low, doll->high))
            continue;
        for (int32_t j = 0; j < doll->count; j++)
            collide_scenery(self, &doll->parts[j], object, seconds);
        if (object->mass == 0 && surface_speed(object) > 0)
            doll->now.still_seconds = 0;
    }
}

void flinch_ode_add_contacts(engine *self, ragdoll *const *dolls, int32_t count, float seconds) {
    for (const object_entry *object = self->objects; object < self->objects + self->objects_used; object++) {
        /* A prop may lie on a ragdoll that sleeps. */
        bool all = object->mass > 0 && object->moves && !self->easing;
        if (object->present)
            collide_object(self, object, all ? self->slots : dolls, all ? self->slot_count : count, seconds);
    }
    for (int32_t i = 0; i < count; i++) {
        ragdoll *doll = dolls[i];
        for (int32_t j = 0; self->def.ground && j < doll->count; j++)
            collide_scenery(self, &doll->parts[j], NULL, seconds);
        for (int32_t j = i; j < count; j++)
            if (bounds_meet(doll->low, doll->high, dolls[j]->low, dolls[j]->high))
                collide_ragdolls(self, doll, dolls[j], seconds);
    }
}
