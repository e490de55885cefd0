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
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/RegisterTypes.h>

#include "base/maths.h"
#include "flinch/flinch.h"
#include "mannequin/mannequin.h"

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
        pairs.EnableCollision(LEVEL, LEVEL);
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
        flinch_physics_query ray = {doll.states[0].position, {}, 0, group, 0, {}};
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

TEST(slots_are_not_added_to_a_system_that_is_filling_up) {
    Game game;
    flinch_physics physics = game.attach();
    check_ok(physics.grow(physics.context, 3));
    check_status(physics.grow(physics.context, 4), FLINCH_PHYSICS_FULL);
    physics.destroy(physics.context);
}

TEST(a_long_fall_stays_on_the_games_floor) {
    for (int trial = 0; trial < 6; trial++) {
        Game game;
        flinch_physics physics = game.attach();
        dummy doll = dummy_person(1, dv3(0, 100 + 0.13 * trial, 0));
        dummy_enter(&physics, 0, &doll);
        for (int tick = 0; tick < 300; tick++) {
            game.system.Update(TICK, 1, &game.scratch, &game.jobs);
            physics.read(physics.context, 0, doll.states);
            for (int32_t b = 0; b < doll.count; b++)
                check_above(dummy_center(&doll, b).y, -0.03);
        }
        physics.destroy(physics.context);
    }
}

TEST(a_mesh_is_in_the_way_from_behind) {
    Game game;
    auto *table = new MeshShapeSettings({Triangle(Float3(-9, 2, -9), Float3(0, 2, 9), Float3(9, 2, -9))});
    game.system.GetBodyInterface().CreateAndAddBody(
        BodyCreationSettings(table, RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, LEVEL),
        EActivation::DontActivate);
    flinch_physics physics = game.attach();
    flinch_physics_query standing = {dv3(0, 0.5, 0), v3(0, 1.4f, 0), 0.3f, 0, 0, {}};
    assert_true(physics.overlaps(physics.context, &standing));
    physics.destroy(physics.context);
}

/* The hits on a character whose own capsule, of group 5, is solid and moves, as a crate comes at it. */
int count_hits(Game &game, ObjectLayer crates_layer) {
    flinch_model *model = nullptr;
    flinch_rig *rig = nullptr;
    flinch_world *world = nullptr;
    flinch_physics physics;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, nullptr));
    flinch_rig_def rig_def = flinch_default_rig_def(model);
    check_ok(flinch_rig_create(&rig_def, &rig, nullptr));
    check_ok(flinch_jolt_attach(&game.def, &physics, nullptr));
    flinch_world_def world_def = flinch_default_world_def();
    world_def.physics = &physics;
    check_ok(flinch_world_create(&world_def, &world, nullptr));
    flinch_character_def def = flinch_default_character_def(rig);
    def.group = 5;
    flinch_character_id id;
    check_ok(flinch_character_create(world, &def, &id));

    BodyInterface &bodies = game.system.GetBodyInterface();
    BodyCreationSettings capsule(new CapsuleShape(0.6f, 0.3f), RVec3(0, 0.9f, 0), Quat::sIdentity(),
                                 EMotionType::Kinematic, LEVEL);
    capsule.mCollisionGroup.SetGroupID(5);
    capsule.mAngularVelocity = Vec3(0, 9, 0);
    bodies.CreateAndAddBody(capsule, EActivation::Activate);
    BodyCreationSettings crate(new BoxShape(Vec3::sReplicate(0.2f)), RVec3(0, 1.3f, 1.5f), Quat::sIdentity(),
                               EMotionType::Dynamic, crates_layer);
    crate.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    crate.mMassPropertiesOverride.mMass = 80;
    crate.mLinearVelocity = Vec3(0, 0, -10);
    crate.mUserData = 33;
    BodyID thrown = bodies.CreateAndAddBody(crate, EActivation::Activate);
    int hits = 0;
    for (int frame = 0; frame < 20 && !hits; frame++) {
        check_ok(flinch_world_before_physics(world, double(TICK)));
        check_ok(flinch_world_begin_tick(world, double(TICK)));
        float lost = 80 * (10 + bodies.GetLinearVelocity(thrown).GetZ());
        game.system.Update(TICK, 1, &game.scratch, &game.jobs);
        check_ok(flinch_world_end_tick(world));
        check_ok(flinch_world_after_physics(world));
        flinch_events events = flinch_world_events(world);
        for (const flinch_event *event = events.events; event < events.events + events.count; event++)
            if (event->kind == FLINCH_EVENT_HIT) {
                assert_int_equal(event->as.hit.by.user_data, 33);
                assert_int_equal(event->as.hit.tier, FLINCH_TIER_KNOCK_DOWN);
                check_near(lost, -event->as.hit.impulse * event->as.hit.direction.z, 0.02f * lost);
                hits++;
            }
    }
    flinch_world_destroy(world);
    physics.destroy(physics.context);
    check_ok(flinch_rig_destroy(rig));
    flinch_mannequin_destroy(model);
    return hits;
}

TEST(the_games_crate_hits_a_character_before_its_capsule_stops_it) {
    Game game, other_layer, no_layers;
    assert_int_equal(count_hits(game, LEVEL), 1);
    assert_int_equal(count_hits(other_layer, EFFECTS), 0);
    no_layers.def.layers_of = [](void *, const Body &) { return uint32_t(0); };
    assert_int_equal(count_hits(no_layers, LEVEL), 0);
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
    const CMUnitTest tests[] = {
        cmocka_unit_test(ragdolls_keep_to_the_games_layers_and_groups),
        cmocka_unit_test(the_game_may_say_what_a_group_is),
        cmocka_unit_test(a_full_system_is_reported_and_left_as_it_was),
        cmocka_unit_test(slots_are_not_added_to_a_system_that_is_filling_up),
        cmocka_unit_test(a_long_fall_stays_on_the_games_floor),
        cmocka_unit_test(a_mesh_is_in_the_way_from_behind),
        cmocka_unit_test(the_games_crate_hits_a_character_before_its_capsule_stops_it),
        cmocka_unit_test(other_defines_are_refused),
        cmocka_unit_test(a_world_of_flinchs_own_leaves_the_games_set_up_alone)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
