#include "ragdoll.hpp"

#include "base/ticks.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

namespace flinch_jolt {

using namespace JPH;

namespace {

Shape *shape_of(const capsule &form) {
    if (form.half_length < 1e-3f * form.radius)
        return new SphereShape(form.radius);
    return new CapsuleShape(form.half_length, form.radius);
}

} // namespace

bool Ragdoll::Filter::CanCollide(const CollisionGroup &own, const CollisionGroup &other) const {
    if (other.GetGroupFilter() == this)
        return !(ignores[own.GetSubGroupID()] >> other.GetSubGroupID() & 1);
    if (kinematic >> own.GetSubGroupID() & 1)
        return false;
    if (other.GetGroupID() != FLINCH_JOLT_GROUP_ID)
        return !host.in_group(other, group);
    return !(static_cast<const Filter *>(other.GetGroupFilter())->kinematic >> other.GetSubGroupID() & 1);
}

Ragdoll::Ragdoll(const Host &home, uint32_t first_id)
    : host(home), base_id(first_id), filter(new Filter(home)), nothing(new EmptyShape) {}

Ragdoll::~Ragdoll() {
    leave();
    parts.clear();
    if (!ids.empty())
        host.bodies().DestroyBodies(ids.data(), int(ids.size()));
}

bool Ragdoll::add_part(const flinch_physics_body &def, const capsule &form) {
    BodyCreationSettings settings(shape_of(form), RVec3::sZero(), Quat::sIdentity(), EMotionType::Dynamic,
                                  host.layer);
    settings.mCollisionGroup = CollisionGroup(filter, FLINCH_JOLT_GROUP_ID, ids.size());
    settings.mUserData = host.body_user_data;
    settings.mFriction = def.friction;
    settings.mMaxLinearVelocity = MAX_BODY_SPEED;
    settings.mMaxAngularVelocity = MAX_BODY_SPIN;
    settings.mMotionQuality = EMotionQuality::LinearCast;
    Body *body = host.owned ? host.bodies().CreateBodyWithID(BodyID(base_id + ids.size()), settings)
                            : host.bodies().CreateBody(settings);
    if (!body)
        return false;
    // Set directly: Jolt takes the inertia of a small character's hand for zero, and replaces it.
    body->GetMotionProperties()->SetInverseMass(1 / def.mass);
    body->GetMotionProperties()->SetInverseInertia(to_jolt(form.inertia).Reciprocal(), Quat::sIdentity());
    filter->ignores[ids.size()] = ignored_bodies(&def);
    ids.push_back(body->GetID());
    parts.push_back({to_jolt(form.center), to_jolt(form.rotation), body, settings.GetShape(), nullptr,
                     form.radius, RVec3::sZero()});
    return true;
}

bool Ragdoll::build(const flinch_physics_body *defs, int32_t count) {
    capsule forms[FLINCH_MAX_BODIES];
    parts.reserve(count);
    for (int32_t i = 0; i < count; i++) {
        forms[i] = capsule_of(&defs[i]);
        if (!add_part(defs[i], forms[i]))
            return false;
        int32_t parent = defs[i].parent;
        if (parent == FLINCH_NONE)
            continue;
        auto *joint = new Joint(*parts[parent].body, *parts[i].body,
                                joint_shape_of(&defs[i], &forms[parent], &forms[i]));
        // Solved from the tips to the root, in an order that does not depend on when each ragdoll entered.
        joint->SetConstraintPriority(base_id + uint32_t(count - 1 - i));
        joint->SetNumVelocityStepsOverride(uint(max_i(12, count * 2 / 3)));
        joint->SetNumPositionStepsOverride(2);
        parts[i].joint = joint;
        joints.push_back(joint);
    }
    return true;
}

void Ragdoll::add_to_system() {
    auto added = ids; // Jolt shuffles them
    int count = int(added.size());
    BodyInterface::AddState prepared = host.bodies().AddBodiesPrepare(added.data(), count);
    host.bodies().AddBodiesFinalize(added.data(), count, prepared, EActivation::Activate);
    host.system->AddConstraints(joints.data(), int(joints.size()));
    host.count_additions(count);
    inside = true;
}

void Ragdoll::enter(const flinch_body_state *states, uint32_t group) {
    leave();
    filter->group = group;
    set_casting(true);
    for (int32_t i = 0; i < size(); i++) {
        set_simulated(i, true, false);
        parts[i].body->GetMotionProperties()->SetLinearDamping(0);
        parts[i].body->GetMotionProperties()->SetAngularDamping(0);
        if (Joint *joint = parts[i].joint) {
            joint->state = joint_limp();
            joint->ResetWarmStart();
        }
    }
    place(states);
    add_to_system();
}

AABox Ragdoll::bounds() const {
    AABox all;
    for (const Part &part : parts)
        all.Encapsulate(part.body->GetWorldSpaceBounds());
    return all;
}

void Ragdoll::leave() {
    if (!inside)
        return;
    auto removed = ids;
    host.system->RemoveConstraints(joints.data(), int(joints.size()));
    host.bodies().RemoveBodies(removed.data(), int(removed.size()));
    inside = false;
    host.wake_around(bounds());
}

void Ragdoll::set_simulated(int32_t index, bool simulated, bool blocks) {
    const Part &part = parts[index];
    const Shape *shape = simulated || blocks ? part.shape : nothing;
    if (part.body->GetShape() != shape)
        host.bodies().SetShape(ids[index], shape, false, EActivation::DontActivate);
    if (simulated == part.body->IsDynamic())
        return;
    filter->kinematic ^= uint64_t(1) << index;
    host.bodies().SetMotionType(ids[index], simulated ? EMotionType::Dynamic : EMotionType::Kinematic,
                                EActivation::DontActivate);
}

void Ragdoll::set_casting(bool wanted) {
    for (int32_t i = 0; i < size() && wanted != casting; i++)
        host.bodies().SetMotionQuality(ids[i],
                                       wanted ? EMotionQuality::LinearCast : EMotionQuality::Discrete);
    casting = wanted;
}

/* Jolt's cast stops one body at a time, and the joints to those that flew on then drag it through the wall. A
 * full buffer loses contacts, too. */
void Ragdoll::undo_tunnelling(float seconds) {
    if (!inside || !awake())
        return;
    Path paths[FLINCH_MAX_BODIES];
    for (int32_t i = 0; i < size(); i++) {
        paths[i].from = parts[i].last_center;
        paths[i].to = parts[i].body->GetCenterOfMassPosition();
    }
    // Jolt moves a platform before it casts a body, which would be stopped inside a lift that carries it.
    set_casting(!host.find_crossings(paths, size(), seconds, filter->group));
    for (int32_t i = 0; i < size(); i++) {
        Part &part = parts[i];
        Body &body = *part.body;
        const Path &path = paths[i];
        if (!path.met.IsInvalid() && body.IsDynamic()) {
            vec3 start = from_jolt(Vec3(path.from + path.velocity * seconds - path.point));
            Vec3 back = to_jolt(capsule_retreat(start, from_jolt(path.normal), part.radius));
            host.bodies().SetPosition(body.GetID(), path.point + back, EActivation::DontActivate);
            float closing = min_f((body.GetLinearVelocity() - path.velocity).Dot(path.normal), 0);
            body.SetLinearVelocityClamped(body.GetLinearVelocity() - path.normal * closing);
        }
        part.last_center = body.GetCenterOfMassPosition();
    }
}

/* Activating an active body would restart its wait for sleep. */
void Ragdoll::wake() {
    if (inside && !std::all_of(parts.begin(), parts.end(), [](const Part &p) { return p.body->IsActive(); }))
        host.bodies().ActivateBodies(ids.data(), int(ids.size()));
}

void Ragdoll::control(const flinch_body_control *controls, float seconds) {
    wake();
    tick = seconds;
    AABox vacated;
    for (int32_t i = 0; i < size(); i++) {
        const flinch_body_control &wanted = controls[i];
        const Part &part = parts[i];
        if (wanted.simulated != part.body->IsDynamic()) {
            if (!wanted.simulated)
                vacated.Encapsulate(part.body->GetWorldSpaceBounds());
            if (part.joint) {
                joint_give_way(&part.joint->state);
                part.joint->ResetWarmStart();
            }
        }
        set_simulated(i, wanted.simulated, wanted.blocks);
        if (part.joint)
            joint_control(&part.joint->shape, &part.joint->state, &wanted);
        if (wanted.simulated) {
            part.body->GetMotionProperties()->SetLinearDamping(wanted.drag);
            part.body->GetMotionProperties()->SetAngularDamping(wanted.spin_drag);
        } else if (seconds > 0) {
            Quat rotation = to_jolt(wanted.rotation).Normalized();
            part.body->MoveKinematic(host.to_system(wanted.position) + rotation * part.center,
                                     rotation * part.rotation, seconds);
        }
    }
    if (vacated.IsValid())
        host.wake_around(vacated);
}

void Ragdoll::place(const flinch_body_state *states) {
    for (int32_t i = 0; i < size(); i++) {
        Part &part = parts[i];
        Quat rotation = to_jolt(states[i].rotation).Normalized();
        host.bodies().SetPositionAndRotation(ids[i],
                                             host.to_system(states[i].position) + rotation * part.center,
                                             rotation * part.rotation, EActivation::DontActivate);
        part.body->SetLinearVelocityClamped(to_jolt(states[i].velocity));
        part.body->SetAngularVelocityClamped(to_jolt(states[i].spin));
        if (part.joint)
            joint_give_way(&part.joint->state);
        part.last_center = part.body->GetCenterOfMassPosition();
    }
}

void Ragdoll::write(const flinch_body_state *states) {
    if (inside)
        host.wake_around(bounds());
    place(states);
    wake();
}

void Ragdoll::read(flinch_body_state *states) {
    if (!host.owned) // the first that is heard of the game's step
        undo_tunnelling(tick);
    for (int32_t i = 0; i < size(); i++) {
        const Body &body = *parts[i].body;
        Quat rotation = body.GetRotation() * parts[i].rotation.Conjugated();
        states[i] = {host.to_world(body.GetCenterOfMassPosition() - rotation * parts[i].center),
                     from_jolt(rotation),
                     from_jolt(body.GetLinearVelocity()),
                     from_jolt(body.GetAngularVelocity()),
                     {}};
    }
}

bool Ragdoll::awake() const {
    bool any = stirred && std::any_of(parts.begin(), parts.end(),
                                      [](const Part &part) { return part.body->IsActive(); });
    stirred = any || !host.owned; // the game's system tells us of no waking
    return any;
}

void Ragdoll::sleep() {
    if (inside)
        host.bodies().DeactivateBodies(ids.data(), int(ids.size()));
}

void Ragdoll::save(StateRecorder &stream) const {
    stream.Write(filter->group);
    stream.Write(casting);
    for (const Part &part : parts) {
        const MotionProperties &motion = *part.body->GetMotionProperties();
        stream.Write(part.body->IsDynamic());
        stream.Write(part.body->GetShape() == part.shape);
        stream.Write(part.last_center);
        stream.Write(motion.GetLinearDamping());
        stream.Write(motion.GetAngularDamping());
        if (part.joint)
            part.joint->SaveState(stream);
    }
}

void Ragdoll::restore(StateRecorder &stream) {
    if (!inside)
        add_to_system();
    stirred = true;
    stream.Read(filter->group);
    bool was_casting = true;
    stream.Read(was_casting);
    set_casting(was_casting);
    for (int32_t i = 0; i < size(); i++) {
        bool simulated = true, blocks = false;
        float drag = 0, spin_drag = 0;
        stream.Read(simulated);
        stream.Read(blocks);
        stream.Read(parts[i].last_center);
        stream.Read(drag);
        stream.Read(spin_drag);
        set_simulated(i, simulated, blocks);
        parts[i].body->GetMotionProperties()->SetLinearDamping(drag);
        parts[i].body->GetMotionProperties()->SetAngularDamping(spin_drag);
        if (parts[i].joint)
            parts[i].joint->RestoreState(stream);
    }
}

} // namespace flinch_jolt
