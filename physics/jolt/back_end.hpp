/* The pool of ragdolls behind a flinch_physics: all that a game's own system needs. */
#ifndef FLINCH_JOLT_BACK_END_HPP
#define FLINCH_JOLT_BACK_END_HPP

#include "ragdoll.hpp"

#include <memory>

namespace flinch_jolt {

struct BackEnd {
    JPH_OVERRIDE_NEW_DELETE

    virtual ~BackEnd() = default;
    flinch_status reserve(int32_t slot_count);
    flinch_status grow(int32_t slot_count);
    void clear(int32_t slot);
    flinch_status build(int32_t slot, const flinch_physics_body *bodies, int32_t count);
    /* The table of functions, which takes over this object. */
    flinch_physics functions();

    Host host;
    JPH::Array<std::unique_ptr<Ragdoll>> slots;
    int32_t max_slots = 1 << 16, bodies_left = INT32_MAX;
    /* In a system of our own, body ids go by slot: Jolt orders contacts by id, and a rollback must repeat
     * that order though slots have been rebuilt since. */
    uint32_t first_id = 0;
};

} // namespace flinch_jolt
#endif
