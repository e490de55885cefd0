#include "ragdoll.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

namespace flinch_jolt {

using namespace JPH;

namespace {

constexpr float max_speed = 1e5f;
constexpr float max_spin = 180; // near half a turn in a tick, past which a solver cannot tell the direction
constexpr float usual_tick = 1.0f / 60;

Shape *shape_of(const capsule &form) {
    if (form.half_length < 1e-3f * form.radius)
        return new SphereShape(form.radius);
    return new CapsuleShape(form.half_length, form.radius);
}

} // namespace

bool Ragdoll::Filter::CanCollide(const CollisionGroup &own, const CollisionGroup &other) const {
    if (kinematic >> own.GetSubGroupID() & 1)
        return false;
    if (other.GetGroupFilter() == this)
        return !((ignores[own.GetSubGroupID()] | kinematic) >> other.GetSubGroupID() & 1);
    return other.GetGroupID() == FLINCH_JOLT_GROUP_ID || !host.in_group(other, group);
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
    settings.mMaxLinearVelocity = max_speed;
    settings.mMaxAngularVelocity = max_spin;
    Body *body = host.owned ? host.bodies().CreateBodyWithID(BodyID(base_id + ids.size()), settings)
                            : host.bodies().CreateBody(settings);
    if (!body)
        return false;
    // Set directly: Jolt takes the inertia of a small character's hand for zero, and replaces it.
    body->GetMotionProperties()->SetInverseMass(1 / def.mass);
    body->GetMotionProperties()->SetInverseInertia(to_jolt(form.inertia).Reciprocal(), Quat::sIdentity());
    filter->ignores[ids.size()] = def.ignores;
    ids.push_back(body->GetID());
    parts.push_back(
        {to_jolt(form.center), to_jolt(form.rotation), body, settings.GetShape(), nullptr, form.radius});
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
    inside = true;
}

void Ragdoll::enter(const flinch_body_state *states, uint32_t group) {
    leave();
    filter->group = group;
    for (int32_t i = 0; i < size(); i++) {
        set_simulated(i, true);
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

void Ragdoll::set_simulated(int32_t index, bool simulated) {
    const Part &part = parts[index];
    if (simulated == part.body->IsDynamic())
        return;
    filter->kinematic ^= 1u << index;
    host.bodies().SetMotionType(ids[index], simulated ? EMotionType::Dynamic : EMotionType::Kinematic,
                                EActivation::DontActivate);
    host.bodies().SetShape(ids[index], simulated ? part.shape : nothing, false, EActivation::DontActivate);
}

/* Jolt's own threshold would cast a hand at walking pace. */
void Ragdoll::cast_if_fast(const Part &part, float seconds) {
    bool fast = part.body->GetLinearVelocity().LengthSq() * Square(seconds) > Square(part.radius);
    EMotionQuality quality = fast ? EMotionQuality::LinearCast : EMotionQuality::Discrete;
    if (quality != part.body->GetMotionProperties()->GetMotionQuality())
        host.bodies().SetMotionQuality(part.body->GetID(), quality);
}

/* Activating an active body would restart its wait for sleep. */
void Ragdoll::wake() {
    if (inside && !std::all_of(parts.begin(), parts.end(), [](const Part &p) { return p.body->IsActive(); }))
        host.bodies().ActivateBodies(ids.data(), int(ids.size()));
}

void Ragdoll::control(const flinch_body_control *controls, float seconds) {
    wake();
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
            set_simulated(i, wanted.simulated);
        }
        if (part.joint)
            joint_control(&part.joint->shape, &part.joint->state, &wanted);
        if (wanted.simulated) {
            part.body->GetMotionProperties()->SetLinearDamping(wanted.drag);
            part.body->GetMotionProperties()->SetAngularDamping(wanted.spin_drag);
            cast_if_fast(part, seconds);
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
        const Part &part = parts[i];
        Quat rotation = to_jolt(states[i].rotation).Normalized();
        host.bodies().SetPositionAndRotation(ids[i],
                                             host.to_system(states[i].position) + rotation * part.center,
                                             rotation * part.rotation, EActivation::DontActivate);
        part.body->SetLinearVelocityClamped(to_jolt(states[i].velocity));
        part.body->SetAngularVelocityClamped(to_jolt(states[i].spin));
        if (part.joint)
            joint_give_way(&part.joint->state);
        cast_if_fast(part, usual_tick);
    }
}

void Ragdoll::write(const flinch_body_state *states) {
    if (inside)
        host.wake_around(bounds());
    place(states);
    wake();
}

void Ragdoll::read(flinch_body_state *states) const {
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
    return std::any_of(parts.begin(), parts.end(), [](const Part &part) { return part.body->IsActive(); });
}

void Ragdoll::sleep() {
    if (inside)
        host.bodies().DeactivateBodies(ids.data(), int(ids.size()));
}

void Ragdoll::save(StateRecorder &stream) const {
    stream.Write(filter->group);
    for (const Part &part : parts) {
        const MotionProperties &motion = *part.body->GetMotionProperties();
        stream.Write(part.body->IsDynamic());
        stream.Write(motion.GetMotionQuality());
        stream.Write(motion.GetLinearDamping());
        stream.Write(motion.GetAngularDamping());
        if (part.joint)
            part.joint->SaveState(stream);
    }
}

void Ragdoll::restore(StateRecorder &stream) {
    if (!inside)
        add_to_system();
    stream.Read(filter->group);
    for (int32_t i = 0; i < size(); i++) {
        bool simulated = true;
        EMotionQuality quality = EMotionQuality::Discrete;
        float drag = 0, spin_drag = 0;
        stream.Read(simulated);
        stream.Read(quality);
        stream.Read(drag);
        stream.Read(spin_drag);
        set_simulated(i, simulated);
        host.bodies().SetMotionQuality(ids[i], quality);
        parts[i].body->GetMotionProperties()->SetLinearDamping(drag);
        parts[i].body->GetMotionProperties()->SetAngularDamping(spin_drag);
        if (parts[i].joint)
            parts[i].joint->RestoreState(stream);
    }
}

} // namespace flinch_jolt
