#include "host.hpp"

#include "base/capsule.h"
#include "common/objects.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace flinch_jolt {
namespace {

using namespace JPH;

constexpr float thinnest = 1e-4f;     // Jolt has no capsule without a radius and a length
constexpr float fastest_scenery = 50; // m/s, of a platform that is still found after it has passed a body
constexpr float slow_scenery = 0.5f;

struct SceneryLayers final : BroadPhaseLayerFilter {
    explicit SceneryLayers(const Host &host)
        : touched(host.system->GetDefaultBroadPhaseLayerFilter(host.layer)), owned(host.owned) {}

    bool ShouldCollide(BroadPhaseLayer layer) const override {
        return owned ? layer.GetValue() != ragdoll_layer : touched.ShouldCollide(layer);
    }

    DefaultBroadPhaseLayerFilter touched; // by a ragdoll
    bool owned;
};

class Scenery final : public BodyFilter {
public:
    Scenery(const Host &searched, uint32_t ignored, float ignored_mass = 0)
        : broad(searched), layers(searched.system->GetDefaultLayerFilter(searched.layer)), host(searched),
          group(ignored), mass(ignored_mass) {}

    bool ShouldCollideLocked(const Body &body) const override {
        const CollisionGroup &its = body.GetCollisionGroup();
        bool flies = mass > 0 && body.IsDynamic() &&
                     body.GetMotionProperties()->GetInverseMass() * mass > 1 &&
                     body.GetLinearVelocity().Length() > SLOW_PROP;
        return !flies && !body.IsSensor() && its.GetGroupID() != FLINCH_JOLT_GROUP_ID &&
               !host.in_group(its, group);
    }

    SceneryLayers broad;
    DefaultObjectLayerFilter layers;

private:
    const Host &host;
    uint32_t group;
    float mass;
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
    contact.user_data = body.GetUserData();
}

bool cast_ray(const Host &host, const flinch_physics_query &query, Vec3Arg travel,
              flinch_physics_contact &contact) {
    Scenery scenery(host, query.group, query.ignored_mass);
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
    Scenery scenery(host, query.group, query.ignored_mass);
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

/* Casts each path at each body, in that body's own moving frame. Ties go by id. */
struct Crossings final : CollideShapeBodyCollector {
    Crossings(const Host &searched, uint32_t group, Path *first, int32_t count, float time)
        : host(searched), scenery(searched, group), paths(first), end(first + count), seconds(time) {}

    void AddHit(const BodyID &id) override {
        BodyLockRead lock(host.locks(), id);
        if (!lock.Succeeded() || lock.GetBody().IsDynamic() || !scenery.ShouldCollideLocked(lock.GetBody()))
            return;
        // The broad phase's own bounds are loose, by an amount that a rollback does not restore.
        if (!lock.GetBody().GetWorldSpaceBounds().Overlaps(near))
            return;
        moving |= lock.GetBody().GetPointVelocity(paths->to).LengthSq() > Square(slow_scenery);
        TransformedShape shape = lock.GetBody().GetTransformedShape();
        for (Path *path = paths; path < end; path++)
            cast(lock.GetBody(), shape, *path);
    }

    void cast(const Body &body, const TransformedShape &shape, Path &path) const {
        Vec3 velocity = body.GetPointVelocity(path.to);
        RVec3 start = path.from + velocity * seconds;
        RRayCast ray(start, Vec3(path.to - start));
        if (!body.GetWorldSpaceBounds().Overlaps(AABox::sFromTwoPoints(Vec3(start), Vec3(path.to))) ||
            ray.mDirection.IsNearZero())
            return;
        First<CastRayCollector> first;
        shape.CastRay(ray, {}, first);
        float fraction = first.hit.mFraction;
        if (!first.found || fraction > path.fraction ||
            (fraction == path.fraction && path.met < body.GetID()))
            return;
        path.fraction = fraction;
        path.met = body.GetID();
        path.point = ray.GetPointOnRay(fraction);
        path.normal = shape.GetWorldSpaceSurfaceNormal(first.hit.mSubShapeID2, path.point);
        path.velocity = velocity;
    }

    const Host &host;
    Scenery scenery;
    Path *paths, *end;
    float seconds;
    AABox near;
    bool moving = false;
};

} // namespace

bool Host::find_crossings(Path *paths, int32_t count, float seconds, uint32_t group) const {
    AABox bounds;
    for (const Path *path = paths; path < paths + count; path++)
        bounds.Encapsulate(AABox::sFromTwoPoints(Vec3(path->from), Vec3(path->to)));
    bounds.ExpandBy(Vec3::sReplicate(fastest_scenery * seconds));
    Crossings search(*this, group, paths, count, seconds);
    search.near = bounds;
    if (owned)
        system->GetBroadPhaseQuery().CollideAABox(
            bounds, search, SpecifiedBroadPhaseLayerFilter(BroadPhaseLayer(scenery_layer)));
    else
        system->GetBroadPhaseQuery().CollideAABox(bounds, search, search.scenery.broad,
                                                  search.scenery.layers);
    return search.moving;
}

/* Only a rebuild frees the nodes that adding takes, and Jolt aborts when it has none left. A step rebuilds,
 * but a paused game may restore states, or move boxes, without end. */
void Host::count_additions(int32_t count) const {
    if (!owned || (additions += count) < int32_t(system->GetMaxBodies() / 8))
        return;
    system->OptimizeBroadPhase();
    additions = 0;
}

bool Host::sweep(const flinch_physics_query &query, vec3 travel, flinch_physics_contact &contact) const {
    if (v3_dot(travel, travel) < 1e-20f)
        return false;
    bool ray = query.radius <= 0 && v3_dot(query.axis, query.axis) == 0;
    return (ray ? cast_ray : cast_capsule)(*this, query, to_jolt(travel), contact);
}

bool Host::overlaps(const flinch_physics_query &query) const {
    Scenery scenery(*this, query.group, query.ignored_mass);
    Probe probe(*this, query);
    AnyHitCollisionCollector<CollideShapeCollector> any;
    CollideShapeSettings settings;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces; // a mesh is in the way from either side
    queries().CollideShape(&probe.shape, Vec3::sReplicate(1), probe.place, settings,
                           probe.place.GetTranslation(), any, scenery.broad, scenery.layers, scenery);
    return any.HadHit();
}

bool Host::describe_mover(const Body &body, flinch_mover &mover) const {
    if (!body.IsActive() || (body.GetLinearVelocity().IsNearZero() && body.GetAngularVelocity().IsNearZero()))
        return false;
    RVec3 center = body.GetCenterOfMassPosition();
    mover = {};
    mover.id = body.GetID().GetIndexAndSequenceNumber();
    mover.group = group_of ? group_of(user, body.GetCollisionGroup()) : body.GetCollisionGroup().GetGroupID();
    mover.group = mover.group == CollisionGroup::cInvalidGroup ? 0 : mover.group;
    mover.user_data = body.GetUserData();
    mover.center = to_world(center);
    mover.low = from_jolt(Vec3(RVec3(body.GetWorldSpaceBounds().mMin) - center));
    mover.high = from_jolt(Vec3(RVec3(body.GetWorldSpaceBounds().mMax) - center));
    mover.velocity = from_jolt(body.GetLinearVelocity());
    mover.spin = from_jolt(body.GetAngularVelocity());
    return true;
}

bool Host::next_mover(int32_t &cursor, flinch_mover &mover) const {
    Scenery scenery(*this, 0);
    while (uint32_t(cursor) < system->GetNumActiveBodies(EBodyType::RigidBody)) {
        BodyLockRead lock(locks(), system->GetActiveBodiesUnsafe(EBodyType::RigidBody)[cursor++]);
        if (!lock.Succeeded() || !scenery.ShouldCollideLocked(lock.GetBody()) ||
            !scenery.layers.ShouldCollide(lock.GetBody().GetObjectLayer()) ||
            !describe_mover(lock.GetBody(), mover))
            continue;
        mover.layers = layers_of ? layers_of(user, lock.GetBody()) : 1;
        return true;
    }
    return false;
}

bool Host::sweep_mover(BodyID id, const flinch_physics_query &query, vec3 travel,
                       flinch_physics_contact &contact) const {
    BodyLockRead lock(locks(), id);
    if (!lock.Succeeded())
        return false;
    const Body &body = lock.GetBody();
    Probe probe(*this, query);
    RVec3 start = probe.place.GetTranslation();
    ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = settings.mReturnDeepestPoint = true;
    settings.mBackFaceModeConvex = EBackFaceMode::CollideWithBackFaces;
    ClosestHitCollisionCollector<CastShapeCollector> first;
    body.GetTransformedShape().CastShape(
        RShapeCast(&probe.shape, Vec3::sReplicate(1), probe.place, to_jolt(travel)), settings, start, first);
    if (!first.HadHit() || first.mHit.mPenetrationAxis.IsNearZero(1e-20f))
        return false;
    RVec3 point = start + first.mHit.mContactPointOn2;
    Vec3 normal = -first.mHit.mPenetrationAxis.Normalized();
    describe(*this, body, Clamp(first.mHit.mFraction, 0.0f, 1.0f), point, normal, contact);
    Vec3 lever = Vec3(point - body.GetCenterOfMassPosition()).Cross(normal);
    if (body.IsDynamic())
        contact.inverse_mass = body.GetMotionProperties()->GetInverseMass() +
                               lever.Dot(body.GetInverseInertia().Multiply3x3(lever));
    return true;
}

void Host::push(BodyID id, dvec3 point, vec3 impulse) const {
    bodies().AddImpulse(id, to_jolt(impulse), to_system(point));
}

void Host::wake_around(AABox bounds) const {
    bounds.ExpandBy(Vec3::sReplicate(system->GetPhysicsSettings().mSpeculativeContactDistance));
    Scenery scenery(*this, 0);
    AllHitCollisionCollector<CollideShapeBodyCollector> near;
    system->GetBroadPhaseQuery().CollideAABox(bounds, near, scenery.broad.touched, scenery.layers);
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
