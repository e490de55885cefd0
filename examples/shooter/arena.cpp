#include "arena.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>

using namespace JPH;

namespace {

/* Controllers walk over ragdolls and props; the body inside each shoves them aside. */
struct Obstacles final : ObjectLayerFilter {
    bool ShouldCollide(ObjectLayer layer) const override {
        return layer == LEVEL || layer == CAPSULES;
    }
};

} // namespace

Arena::Layers::Layers() {
    for (ObjectLayer layer = 0; layer < LAYER_COUNT; layer++)
        broad.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(layer != LEVEL));
    for (ObjectLayer layer : {LEVEL, CAPSULES, RAGDOLLS, PROPS}) {
        pairs.EnableCollision(RAGDOLLS, layer);
        pairs.EnableCollision(PROPS, layer);
    }
}

Arena::Arena()
    : blocks{{{0, -0.5f, 0}, {12, 0.5f, 12}},     {{0, 1, -12}, {12, 1, 0.3f}},
             {{0, 1, 12}, {12, 1, 0.3f}},         {{-12, 1, 0}, {0.3f, 1, 12}},
             {{12, 1, 0}, {0.3f, 1, 12}},         {{-4, 0.4f, -2}, {0.6f, 0.4f, 0.6f}},
             {{-7, 1.5f, -7}, {0.4f, 1.5f, 0.4f}}} {
    blocks.push_back({{4, 0.85f, -9.7f}, {3, 0.85f, 2}}); // a gallery, and stairs down from it
    for (int step = 1; step < 10; step++) {
        float half_height = 0.085f * float(step);
        blocks.push_back({{3, half_height, -4.55f - 0.33f * float(step)}, {1.5f, half_height, 0.165f}});
    }
    system.Init(1024, 0, 8192, 4096, layers.broad, versus, layers.pairs);
    for (const Block &block : blocks) {
        BodyCreationSettings settings(new BoxShape(block.half_size), block.center, Quat::sIdentity(),
                                      EMotionType::Static, LEVEL);
        settings.mFriction = 0.8f;
        system.GetBodyInterface().CreateAndAddBody(settings, EActivation::DontActivate);
    }
    for (int row = 0; row < 3; row++)
        for (int column = row; column < 3; column++)
            add_prop(Mat44::sTranslation(Vec3(-3 + 0.55f * (float(column) - 0.5f * float(row)),
                                              0.25f + 0.5f * float(row), -4)),
                     Vec3::sReplicate(0.25f), 15, Vec3::sZero());
}

void Arena::add_prop(const Mat44 &place, Vec3 half_size, float mass, Vec3 velocity) {
    BodyInterface &bodies = system.GetBodyInterface();
    if (props.size() == 48) {
        bodies.RemoveBody(props.front().body);
        bodies.DestroyBody(props.front().body);
        props.erase(props.begin());
    }
    BodyCreationSettings settings(new BoxShape(half_size, 0.01f), place.GetTranslation(),
                                  place.GetQuaternion().Normalized(), EMotionType::Dynamic, PROPS);
    settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = mass;
    settings.mMotionQuality = EMotionQuality::LinearCast;
    settings.mFriction = 0.7f;
    settings.mLinearVelocity = velocity;
    props.push_back({bodies.CreateAndAddBody(settings, EActivation::Activate), half_size});
}

void Arena::step(float seconds) {
    system.Update(seconds, 1, &scratch, &jobs);
}

float Arena::clear_fraction(Vec3 from, Vec3 ray) const {
    RayCastResult hit;
    bool met = system.GetNarrowPhaseQuery().CastRay({from, ray}, hit, {}, SpecifiedObjectLayerFilter(LEVEL));
    return met ? hit.mFraction : 1;
}

Ref<CharacterVirtual> Arena::add_capsule(Vec3 feet, float height, float radius, uint32_t group) {
    CharacterVirtualSettings settings;
    settings.mShape = new CapsuleShape(height / 2 - radius, radius);
    settings.mInnerBodyShape = new CapsuleShape(height / 2 - radius, radius);
    settings.mShapeOffset = Vec3(0, height / 2, 0);
    settings.mInnerBodyLayer = CAPSULES;
    Ref<CharacterVirtual> capsule = new CharacterVirtual(&settings, feet, Quat::sIdentity(), &system);
    system.GetBodyInterface().SetCollisionGroup(capsule->GetInnerBodyID(), CollisionGroup(nullptr, group, 0));
    return capsule;
}

void Arena::move(CharacterVirtual &capsule, Vec3 velocity, float seconds) {
    float falling = capsule.IsSupported() ? 0 : capsule.GetLinearVelocity().GetY();
    capsule.SetLinearVelocity(Vec3(velocity.GetX(), falling, velocity.GetZ()) +
                              system.GetGravity() * seconds);
    capsule.ExtendedUpdate(seconds, system.GetGravity(), {}, {}, Obstacles(), {}, {}, scratch);
}

void Arena::set_solid(const CharacterVirtual &capsule, bool solid) {
    system.GetBodyInterface().SetObjectLayer(capsule.GetInnerBodyID(), solid ? CAPSULES : NOTHING);
}
