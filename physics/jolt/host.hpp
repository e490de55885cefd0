/* The PhysicsSystem that ragdolls live in, whoever owns it, and conversions to Jolt's types. */
#ifndef FLINCH_JOLT_HOST_HPP
#define FLINCH_JOLT_HOST_HPP

#include "base/maths.h"
#include "flinch/jolt_attach.hpp"

namespace flinch_jolt {

inline JPH::Vec3 to_jolt(vec3 v) {
    return {v.x, v.y, v.z};
}
inline JPH::Quat to_jolt(quat q) {
    return {q.x, q.y, q.z, q.w};
}
inline vec3 from_jolt(JPH::Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}
inline quat from_jolt(JPH::QuatArg q) {
    return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()};
}

/* In a system of our own. Each has a tree in the broad phase, so a search for scenery passes no ragdoll. */
constexpr JPH::ObjectLayer scenery_layer = 0, prop_layer = 1, ragdoll_layer = 2;

/* The way that a point went in a step, and the first scenery that it passed into. */
struct Path {
    JPH::RVec3 from, to;
    float fraction = 2;
    JPH::BodyID met;
    JPH::RVec3 point; // where the surface now is
    JPH::Vec3 normal, velocity;
};

struct Host : flinch_jolt_attach_def {
    bool owned = false;            // nobody else uses the system, so it needs no locks
    mutable int32_t additions = 0; // of bodies, since the broad phase was last rebuilt

    JPH::BodyInterface &bodies() const {
        return owned ? system->GetBodyInterfaceNoLock() : system->GetBodyInterface();
    }
    const JPH::BodyLockInterface &locks() const {
        if (owned)
            return system->GetBodyLockInterfaceNoLock();
        return system->GetBodyLockInterface();
    }
    const JPH::NarrowPhaseQuery &queries() const {
        return owned ? system->GetNarrowPhaseQueryNoLock() : system->GetNarrowPhaseQuery();
    }
    JPH::RVec3 to_system(dvec3 p) const {
        return {JPH::Real(p.x - origin.x), JPH::Real(p.y - origin.y), JPH::Real(p.z - origin.z)};
    }
    dvec3 to_world(JPH::RVec3Arg p) const {
        return {origin.x + p.GetX(), origin.y + p.GetY(), origin.z + p.GetZ()};
    }
    bool in_group(const JPH::CollisionGroup &body, uint32_t group) const {
        return group != 0 && group == (group_of ? group_of(user, body) : body.GetGroupID());
    }

    bool sweep(const flinch_physics_query &query, vec3 travel, flinch_physics_contact &contact) const;
    bool overlaps(const flinch_physics_query &query) const;
    /* False for a body that is still. It leaves the layers to the caller. */
    bool describe_mover(const JPH::Body &body, flinch_mover &mover) const;
    /* Among the game's bodies. */
    bool next_mover(int32_t &cursor, flinch_mover &mover) const;
    bool sweep_mover(JPH::BodyID id, const flinch_physics_query &query, vec3 travel,
                     flinch_physics_contact &contact) const;
    void push(JPH::BodyID id, dvec3 point, vec3 impulse) const;
    /* Fills in what each path met in the last `seconds`, of the scenery that is fixed or kinematic. True if
     * some of that, nearby, is moving. */
    bool find_crossings(Path *paths, int32_t count, float seconds, uint32_t group) const;
    void count_additions(int32_t count) const;
    /* Wakes what may have rested on something that has gone from `bounds`. */
    void wake_around(JPH::AABox bounds) const;
};

} // namespace flinch_jolt
#endif
