#include "back_end.hpp"

#include "base/error.h"

namespace flinch_jolt {
namespace {

BackEnd &self(void *context) {
    return *static_cast<BackEnd *>(context);
}

/* Calls a method of the slot's ragdoll, if it has one. */
template <auto method, class... Values>
void on_slot(void *context, int32_t slot, Values... values) {
    if (Ragdoll *ragdoll = self(context).slots[slot].get())
        (ragdoll->*method)(values...);
}

} // namespace

flinch_status BackEnd::reserve(int32_t slot_count) {
    if (slot_count < 0)
        return FLINCH_BAD_ARGUMENT;
    if (slot_count && !slots.empty())
        return FLINCH_IN_USE;
    if (slot_count > max_slots)
        return FLINCH_PHYSICS_FULL;
    for (const auto &ragdoll : slots)
        bodies_left += ragdoll ? ragdoll->size() : 0;
    slots.clear();
    slots.resize(slot_count);
    return FLINCH_OK;
}

flinch_status BackEnd::grow(int32_t slot_count) {
    // The game has made room for the first slots alone, and must not run out of bodies for the sake of more.
    bool crowded =
        !host.owned && host.system->GetNumBodies() + FLINCH_MAX_BODIES > host.system->GetMaxBodies() / 2;
    if (slot_count > max_slots || (crowded && size_t(slot_count) > slots.size()))
        return FLINCH_PHYSICS_FULL;
    while (int32_t(slots.size()) < slot_count)
        slots.emplace_back();
    return FLINCH_OK;
}

void BackEnd::clear(int32_t slot) {
    bodies_left += slots[slot] ? slots[slot]->size() : 0;
    slots[slot].reset();
}

flinch_status BackEnd::build(int32_t slot, const flinch_physics_body *bodies, int32_t count) {
    if (slot < 0 || size_t(slot) >= slots.size())
        return FLINCH_OUT_OF_RANGE;
    clear(slot);
    TRY(capsules_check(bodies, count));
    auto ragdoll = std::make_unique<Ragdoll>(host, first_id + uint32_t(slot) * FLINCH_MAX_BODIES);
    if (count > bodies_left || !ragdoll->build(bodies, count))
        return FLINCH_PHYSICS_FULL;
    bodies_left -= count;
    slots[slot] = std::move(ragdoll);
    return FLINCH_OK;
}

flinch_physics BackEnd::functions() {
    flinch_physics table = {};
    table.context = this;
    table.name = "jolt";
    table.reserve = [](void *context, int32_t slot_count) { return self(context).reserve(slot_count); };
    table.build = [](void *context, int32_t slot, const flinch_physics_body *bodies, int32_t count) {
        return self(context).build(slot, bodies, count);
    };
    table.grow = [](void *context, int32_t slot_count) { return self(context).grow(slot_count); };
    table.clear = [](void *context, int32_t slot) { self(context).clear(slot); };
    table.gravity = [](void *context) { return from_jolt(self(context).host.system->GetGravity()); };
    table.enter = on_slot<&Ragdoll::enter>;
    table.leave = on_slot<&Ragdoll::leave>;
    table.control = on_slot<&Ragdoll::control>;
    table.write = on_slot<&Ragdoll::write>;
    table.read = on_slot<&Ragdoll::read>;
    table.sleep = on_slot<&Ragdoll::sleep>;
    table.awake = [](void *context, int32_t slot) {
        return self(context).slots[slot] && self(context).slots[slot]->awake();
    };
    table.sweep = [](void *context, const flinch_physics_query *query, vec3 travel,
                     flinch_physics_contact *contact) {
        return self(context).host.sweep(*query, travel, *contact);
    };
    table.overlaps = [](void *context, const flinch_physics_query *query) {
        return self(context).host.overlaps(*query);
    };
    table.next_mover = [](void *context, int32_t *cursor, flinch_mover *mover) {
        return self(context).host.next_mover(*cursor, *mover);
    };
    table.sweep_mover = [](void *context, uint32_t id, const flinch_physics_query *query, vec3 travel,
                           flinch_physics_contact *contact) {
        return self(context).host.sweep_mover(JPH::BodyID(id), *query, travel, *contact);
    };
    table.push = [](void *context, uint32_t id, dvec3 point, vec3 impulse) {
        self(context).host.push(JPH::BodyID(id), point, impulse);
    };
    table.destroy = [](void *context) { delete &self(context); };
    return table;
}

} // namespace flinch_jolt

flinch_status flinch_jolt_attach(const flinch_jolt_attach_def *def, flinch_physics *physics,
                                 flinch_error *error) {
    if (!def || !def->system || !physics)
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "attaching to Jolt needs its system and a place for the result");
    if (def->jolt_version != flinch_jolt_attach_def().jolt_version)
        return FAIL(error, FLINCH_UNSUPPORTED,
                    "flinch::jolt was built with another Jolt or other defines; set FLINCH_JOLT_TARGET");
    if (!dv3_finite(def->origin))
        return FAIL(error, FLINCH_NOT_FINITE, "origin is not finite");
    auto *back_end = new flinch_jolt::BackEnd;
    back_end->host = {*def, false};
    *physics = back_end->functions();
    return FLINCH_OK;
}
