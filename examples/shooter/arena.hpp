/* The game's own Jolt world and character controllers. Nothing here knows of Flinch. */
#ifndef SHOOTER_ARENA_HPP
#define SHOOTER_ARENA_HPP

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <vector>

enum Layer : JPH::ObjectLayer {
    LEVEL,
    CAPSULES,
    RAGDOLLS,
    PROPS,
    NOTHING,
    LAYER_COUNT
};

struct Block {
    JPH::Vec3 center, half_size;
};

struct Prop {
    JPH::BodyID body;
    JPH::Vec3 half_size;
};

class Arena {
public:
    Arena();
    void step(float seconds);
    /* How much of the ray is clear of the level, 0 to 1. */
    float clear_fraction(JPH::Vec3 from, JPH::Vec3 ray) const;

    /* Past 48, it takes the place of the oldest. */
    void add_prop(const JPH::Mat44 &place, JPH::Vec3 half_size, float mass, JPH::Vec3 velocity);

    JPH::Ref<JPH::CharacterVirtual> add_capsule(JPH::Vec3 feet, float height, float radius, uint32_t group);
    void move(JPH::CharacterVirtual &capsule, JPH::Vec3 velocity, float seconds);
    void set_solid(const JPH::CharacterVirtual &capsule, bool solid);

private:
    struct Layers {
        Layers();
        JPH::BroadPhaseLayerInterfaceTable broad{LAYER_COUNT, 2};
        JPH::ObjectLayerPairFilterTable pairs{LAYER_COUNT};
    } layers;
    JPH::ObjectVsBroadPhaseLayerFilterTable versus{layers.broad, 2, layers.pairs, LAYER_COUNT};
    JPH::TempAllocatorImplWithMallocFallback scratch{8 << 20};
    JPH::JobSystemThreadPool jobs{JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, 1};

public:
    JPH::PhysicsSystem system;
    std::vector<Block> blocks;
    std::vector<Prop> props;
};

#endif
