#include "host.hpp"

#include "common/capsule.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace flinch_jolt {
namespace {

using namespace JPH;

constexpr float thinnest = 1e-4f; // Jolt has no capsule without a radius and a length

class Scenery final : public BodyFilter {
public:
    Scenery(const Host &searched, uint32_t ignored)
        : broad(searched.system->GetDefaultBroadPhaseLayerFilter(searched.layer)),
          layers(searched.system->GetDefaultLayerFilter(searched.layer)), host(searched), group(ignored) {}

    bool ShouldCollideLocked(const Body &body) const override {
        const CollisionGroup &its = body.GetCollisionGroup();
        return !body.IsSensor() && its.GetGroupID() != FLINCH_JOLT_GROUP_ID && !host.in_group(its, group);
    }

    DefaultBroadPhaseLayerFilter broad;
    DefaultObjectLayerFilter layers;

private:
    const Host &host;
    uint32_t group;
};

struct Probe {
    Probe(const Host &host, const flinch_physics_query &query)
        : shape(max_f(v3_length(query.axis) / 2, thinnest / 10), max_f(query.radius, thinnest)),
          place(RMat44::sRotationTranslation(to_jolt(capsule_rotation(query.axis)),
                                             host.to_system(query.position) + to_jolt(query.axis) / 2)) {
        shape.SetEmbedded();
    }
    CapsuleShape shape;
    RMat44 place;
};

BodyID body_of(const RayCastResult &hit) {
    return hit.mBodyID;
}
BodyID body_of(const ShapeCastResult &hit) {
    return hit.mBodyID2;
}

/* The first hit after the start. Ties go by id, as the order of Jolt's search depends on its history. */
template <class Collector>
struct First final : Collector {
    void AddHit(const typename Collector::ResultType &next) override {
        bool tie = found && next.mFraction == hit.mFraction && body_of(next) < body_of(hit);
        if (next.mFraction <= 0 || next.mFraction > 1 || (found && next.mFraction >= hit.mFraction && !tie))
            return;
        hit = next;
        found = true;
        this->UpdateEarlyOutFraction(min_f(next.mFraction + 1e-4f, this->GetEarlyOutFraction()));
    }
    typename Collector::ResultType hit;
    bool found = false;
};

void describe(const Host &host, const Body &body, float fraction, RVec3Arg point, Vec3Arg normal,
              flinch_physics_contact &contact) {
    contact = {};
    contact.fraction = fraction;
    contact.point = host.to_world(point);
    contact.normal = from_jolt(normal);
    contact.velocity = from_jolt(body.GetPointVelocity(point));
}

bool cast_ray(const Host &host, const flinch_physics_query &query, Vec3Arg travel,
              flinch_physics_contact &contact) {
    Scenery scenery(host, query.group);
    RRayCast ray(host.to_system(query.position), travel);
    First<CastRayCollector> first;
    host.queries().CastRay(ray, {}, first, scenery.broad, scenery.layers, scenery);
    BodyLockRead lock(host.locks(), first.hit.mBodyID);
    if (!lock.Succeeded())
        return false;
    RVec3 point = ray.GetPointOnRay(first.hit.mFraction);
    Vec3 normal = lock.GetBody().GetWorldSpaceSurfaceNormal(first.hit.mSubShapeID2, point);
    describe(host, lock.GetBody(), first.hit.mFraction, point, normal, contact);
    return true;
}

bool cast_capsule(const Host &host, const flinch_physics_query &query, Vec3Arg travel,
                  flinch_physics_contact &contact) {
    Scenery scenery(host, query.group);
    Probe probe(host, query);
    RVec3 start = probe.place.GetTranslation();
    ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    First<CastShapeCollector> first;
    host.queries().CastShape(RShapeCast(&probe.shape, Vec3::sReplicate(1), probe.place, travel), settings,
                             start, first, scenery.broad, scenery.layers, scenery);
    BodyLockRead lock(host.locks(), first.hit.mBodyID2);
    if (!lock.Succeeded())
        return false;
    describe(host, lock.GetBody(), first.hit.mFraction, start + first.hit.mContactPointOn2,
             -first.hit.mPenetrationAxis.NormalizedOr(travel.Normalized()), contact);
    return true;
}

} // namespace

bool Host::sweep(const flinch_physics_query &query, vec3 travel, flinch_physics_contact &contact) const {
    if (v3_dot(travel, travel) < 1e-20f)
        return false;
    bool ray = query.radius <= 0 && v3_dot(query.axis, query.axis) == 0;
    return (ray ? cast_ray : cast_capsule)(*this, query, to_jolt(travel), contact);
}

bool Host::overlaps(const flinch_physics_query &query) const {
    Scenery scenery(*this, query.group);
    Probe probe(*this, query);
    AnyHitCollisionCollector<CollideShapeCollector> any;
    queries().CollideShape(&probe.shape, Vec3::sReplicate(1), probe.place, {}, probe.place.GetTranslation(),
                           any, scenery.broad, scenery.layers, scenery);
    return any.HadHit();
}

void Host::wake_around(AABox bounds) const {
    bounds.ExpandBy(Vec3::sReplicate(system->GetPhysicsSettings().mSpeculativeContactDistance));
    Scenery scenery(*this, 0);
    AllHitCollisionCollector<CollideShapeBodyCollector> near;
    system->GetBroadPhaseQuery().CollideAABox(bounds, near, scenery.broad, scenery.layers);
    for (BodyID id : near.mHits) {
        BodyLockRead lock(locks(), id);
        // The broad phase's own bounds are loose, by an amount that a rollback does not restore.
        bool rests = lock.Succeeded() && lock.GetBody().IsDynamic() && !lock.GetBody().IsActive() &&
                     lock.GetBody().GetWorldSpaceBounds().Overlaps(bounds);
        lock.ReleaseLock();
        if (rests)
            bodies().ActivateBody(id);
    }
}

} // namespace flinch_jolt
