/* Ragdolls in a Jolt PhysicsSystem that the game owns and steps. Link flinch::jolt, built against the game's
 * own Jolt: see FLINCH_JOLT_TARGET in docs/building.md. */
#ifndef FLINCH_JOLT_ATTACH_HPP
#define FLINCH_JOLT_ATTACH_HPP

#include "flinch/physics.h"

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

/** The GroupID in the JPH::CollisionGroup of every ragdoll body. The game's bodies must not use it. */
constexpr JPH::CollisionGroup::GroupID FLINCH_JOLT_GROUP_ID = 0xF11C4000;

/** The system is in metres, with the world's axes. */
struct flinch_jolt_attach_def {
    JPH::PhysicsSystem *system = nullptr; /**< borrowed until the back end is destroyed */
    /** The layer of ragdoll bodies. What it collides with is the scenery; let it collide with itself. */
    JPH::ObjectLayer layer = 0;
    flinch_dvec3 origin = {0, 0, 0}; /**< where the system's zero lies in Flinch's world */
    /** Which Flinch collision group one of the game's bodies is in, or 0 for none. If NULL, it is the
     * GroupID. Called from Jolt's jobs.
     *
     * Jolt asks only one body of a pair, so a GroupFilter of the game's own must pass the question on:
     * `if (b.GetGroupID() == FLINCH_JOLT_GROUP_ID) return b.CanCollide(a);` */
    uint32_t (*group_of)(void *user, const JPH::CollisionGroup &group) = nullptr;
    void *user = nullptr;
    uint64_t body_user_data = 0; /**< what Body::GetUserData gives for every ragdoll body */
    /** Leave it: it shows that the game and flinch::jolt were compiled with the same Jolt and defines. */
    uint64_t jolt_version = [] {
        using JPH::uint64;
        return uint64(JPH_VERSION_ID);
    }();
    /** The layers, as bits for a character's `mask`, of one of the game's bodies that is moving. With none it
     * hits nobody. If NULL, each is in the first. */
    uint32_t (*layers_of)(void *user, const JPH::Body &body) = nullptr;
    uint64_t reserved[7] = {};
};

/** Makes a back end with no `step`, `save`, `restore` or boxes: those are the game's. Destroy it before the
 * system. FLINCH_UNSUPPORTED: flinch::jolt was built for another version of Jolt, or with other defines. */
extern "C" FLINCH_API flinch_status flinch_jolt_attach(const flinch_jolt_attach_def *def,
                                                       flinch_physics *physics, flinch_error *error);

#endif
