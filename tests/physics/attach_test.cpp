/* The Jolt back end inside a game that sets up Jolt, and owns and steps its PhysicsSystem on several threads.
 */
#include "flinch/jolt.h"
#include "flinch/jolt_attach.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/RegisterTypes.h>

#include "base/maths.h"

extern "C" {
#include "conformance/dummy.h"
}

using namespace JPH;

namespace {

enum : ObjectLayer {
    EFFECTS,
    LEVEL,
    RAGDOLLS,
    LAYER_COUNT
};

struct Layers {
    Layers() {
        for (ObjectLayer layer = 0; layer < LAYER_COUNT; layer++)
            broad.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(0));
        pairs.EnableCollision(RAGDOLLS, LEVEL);
        pairs.EnableCollision(RAGDOLLS, RAGDOLLS);
    }
    BroadPhaseLayerInterfaceTable broad{LAYER_COUNT, 1};
    ObjectLayerPairFilterTable pairs{LAYER_COUNT};
};

struct Game {
    Game() {
        system.Init(40, 0, 1024, 1024, layers.broad, versus, layers.pairs);
        add_slab(0, LEVEL, 0);
        def.system = &system;
        def.layer = RAGDOLLS;
    }

    void add_slab(float top, ObjectLayer layer, uint32 group) {
        BodyCreationSettings slab(new BoxShape(Vec3(9, 0.1f, 9)), RVec3(0, top - 0.1f, 0), Quat::sIdentity(),
                                  EMotionType::Static, layer);
        slab.mCollisionGroup.SetGroupID(group);
        system.GetBodyInterface().CreateAndAddBody(slab, EActivation::DontActivate);
    }

    flinch_physics attach() const {
        flinch_physics physics;
        check_ok(flinch_jolt_attach(&def, &physics, nullptr));
        check_ok(physics.reserve(physics.context, 3));
        return physics;
    }

    /* Where a body dropped from 3 m comes to rest; a ray must find the same. */
    double landing_height(const flinch_physics &physics, uint32_t group) {
        dummy doll = dummy_person(1, dv3_add(def.origin, v3(0, 3, 0)));
        dummy_throw(&doll, v3(0, 0, -1));
        flinch_physics_query ray = {doll.states[0].position, {}, 0, group, {}};
        check_ok(physics.build(physics.context, 0, doll.bodies, doll.count));
        physics.enter(physics.context, 0, doll.states, group);
        for (int tick = 0; tick < 600 && physics.awake(physics.context, 0); tick++) {
            physics.control(physics.context, 0, doll.controls, TICK);
            system.Update(TICK, 1, &scratch, &jobs);
        }
        assert_false(physics.awake(physics.context, 0));
        physics.read(physics.context, 0, doll.states);
        flinch_physics_contact ground;
        assert_true(physics.sweep(physics.context, &ray, v3(0, -9, 0), &ground));
        check_near(dummy_lowest(&doll), ground.point.y, 0.03);
        return ground.point.y;
    }

    Layers layers;
    ObjectVsBroadPhaseLayerFilterTable versus{layers.broad, 1, layers.pairs, LAYER_COUNT};
    PhysicsSystem system;
    TempAllocatorMalloc scratch;
    JobSystemThreadPool jobs{cMaxPhysicsJobs, cMaxPhysicsBarriers, 2};
    flinch_jolt_attach_def def;
};

TEST(ragdolls_keep_to_the_games_layers_and_groups) {
    Game game;
    game.add_slab(2, EFFECTS, 0);
    game.add_slab(1, LEVEL, 7);
    game.def.origin = dv3(1e5, 50, 0);
    flinch_physics physics = game.attach();
    assert_null(physics.step);
    check_near(game.landing_height(physics, 0), 51, 1e-3);
    check_near(game.landing_height(physics, 8), 51, 1e-3);
    check_near(game.landing_height(physics, 7), 50, 1e-3);
    physics.destroy(physics.context);
    assert_int_equal(game.system.GetNumBodies(), 3);
    assert_true(game.system.GetConstraints().empty());
}

TEST(the_game_may_say_what_a_group_is) {
    Game game;
    game.add_slab(1, LEVEL, 0x0305);
    game.def.group_of = [](void *, const CollisionGroup &group) { return group.GetGroupID() >> 8; };
    flinch_physics physics = game.attach();
    check_near(game.landing_height(physics, 0x0305), 1, 1e-3);
    check_near(game.landing_height(physics, 3), 0, 1e-3);
    physics.destroy(physics.context);
}

TEST(a_full_system_is_reported_and_left_as_it_was) {
    Game game;
    flinch_physics physics = game.attach();
    dummy doll = dummy_person(1, dv3(0, 0, 0));
    for (int32_t slot = 0; slot < 3; slot++)
        check_status(physics.build(physics.context, slot, doll.bodies, doll.count),
                     slot < 2 ? FLINCH_OK : FLINCH_PHYSICS_FULL);
    assert_int_equal(game.system.GetNumBodies(), 1 + 2 * doll.count);
    physics.destroy(physics.context);
}

TEST(other_defines_are_refused) {
    Game game;
    flinch_physics physics;
    flinch_error error;
    game.def.jolt_version ^= 1 << 24;
    check_status(flinch_jolt_attach(&game.def, &physics, &error), FLINCH_UNSUPPORTED);
    check_mentions(error.message, "defines");
}

TEST(a_world_of_flinchs_own_leaves_the_games_set_up_alone) {
    const Factory *games = Factory::sInstance;
    AllocateFunction usual = Allocate, own = [](size_t size) { return malloc(size); };
    Allocate = own;
    engine_under_test = flinch_jolt_create;
    flinch_physics physics = engine_on_earth();
    physics.destroy(physics.context);
    assert_true(Factory::sInstance == games && Allocate == own);
    Allocate = usual;
}

} // namespace

int main() {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    const CMUnitTest tests[] = {cmocka_unit_test(ragdolls_keep_to_the_games_layers_and_groups),
                                cmocka_unit_test(the_game_may_say_what_a_group_is),
                                cmocka_unit_test(a_full_system_is_reported_and_left_as_it_was),
                                cmocka_unit_test(other_defines_are_refused),
                                cmocka_unit_test(a_world_of_flinchs_own_leaves_the_games_set_up_alone)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
