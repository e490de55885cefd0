#include "objects.hpp"

#include "base/ticks.h"
#include "common/shapes.h"
#include "shapes.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>

namespace flinch_jolt {

using namespace JPH;

namespace {

constexpr float rolling_drag = 0.8f; // a second, or a ball would roll for ever

BodyID body_at(int32_t at) {
    return BodyID(uint32_t(at));
}

object_entry next_entry(saved_reader *reader) {
    object_entry entry;
    saved_read(reader, &entry, sizeof entry);
    return entry;
}

int32_t next_count(saved_reader *reader) {
    int32_t count;
    saved_read(reader, &count, sizeof count);
    return count;
}

uint64_t sum_of(const object_entry &entry) {
    return saved_checksum(reinterpret_cast<const unsigned char *>(&entry), sizeof entry, 0);
}

} // namespace

Objects::Objects(const Host &home, const flinch_engine_def &def)
    : host(home), friction(def.friction), entries(size_t(def.max_boxes), object_entry{}) {}

const Shape *Objects::shape_of(uint32_t shape) const {
    return shape - 1 < shapes.size() ? shapes[shape - 1].GetPtr() : nullptr;
}

flinch_status Objects::add_shape(const flinch_shape_def *def, uint32_t *shape, flinch_error *error) {
    TRY(shape_check(def, error));
    ShapeSettings::ShapeResult made = make_shape(*def);
    if (made.HasError())
        return FAIL(error, FLINCH_DEGENERATE_BODY, "Jolt refused the shape: %s", made.GetError().c_str());
    shapes.emplace_back(made.Get());
    *shape = uint32_t(shapes.size());
    return FLINCH_OK;
}

flinch_status Objects::remove_shape(uint32_t shape) {
    if (!shape_of(shape))
        return FLINCH_STALE_ID;
    if (objects_use_shape(entries.data(), used, shape))
        return FLINCH_IN_USE;
    shapes[shape - 1] = nullptr;
    return FLINCH_OK;
}

void Objects::add_body(uint32_t id, BodyCreationSettings &settings) const {
    settings.mFriction = friction;
    settings.mAllowSleeping = settings.mMotionType == EMotionType::Dynamic; // a slow lift would stop
    settings.mMaxLinearVelocity = 2 * FASTEST_OBJECT;
    settings.mMaxAngularVelocity = MAX_BODY_SPIN;
    host.bodies().CreateBodyWithID(BodyID(id), settings);
    host.bodies().AddBody(BodyID(id), EActivation::Activate);
    host.count_additions(1);
}

void Objects::make_body(int32_t at) {
    const object_entry &object = entries[at];
    bool prop = object.mass > 0;
    BodyCreationSettings settings(object.shape ? shape_of(object.shape)
                                               : new BoxShape(to_jolt(object.half_size), 0),
                                  host.to_system(object.center), to_jolt(object.rotation),
                                  prop           ? EMotionType::Dynamic
                                  : object.moves ? EMotionType::Kinematic
                                                 : EMotionType::Static,
                                  prop ? prop_layer : scenery_layer);
    settings.mLinearVelocity = to_jolt(object.velocity);
    settings.mAngularVelocity = to_jolt(object.spin);
    settings.mUserData = object.user_data;
    settings.mLinearDamping = 0;
    settings.mAngularDamping = rolling_drag;
    settings.mMotionQuality = prop ? EMotionQuality::LinearCast : EMotionQuality::Discrete;
    // A mesh has no mass of its own, and a kinematic body's is never used.
    settings.mOverrideMassProperties =
        prop ? EOverrideMassProperties::CalculateInertia : EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(Vec3::sReplicate(1), 1);
    settings.mMassPropertiesOverride.mMass = prop ? object.mass : 1;
    add_body(uint32_t(at), settings);
}

void Objects::wake_around(int32_t at) const {
    host.wake_around(host.locks().TryGetBody(body_at(at))->GetWorldSpaceBounds());
}

void Objects::destroy_body(int32_t at) {
    wake_around(at);
    host.bodies().RemoveBody(body_at(at));
    host.bodies().DestroyBody(body_at(at));
}

flinch_status Objects::add_box(const flinch_box *box, uint32_t *id) {
    TRY(objects_add_box(entries.data(), &used, int32_t(entries.size()), box, id));
    make_body(object_index(*id));
    wake_around(object_index(*id));
    return FLINCH_OK;
}

flinch_status Objects::add(const flinch_object_def *def, uint32_t *id, flinch_error *error) {
    const Shape *shape = shape_of(def->shape);
    TRY(shape_check_use(def, shape != nullptr, shape && shape->GetType() == EShapeType::Mesh, error));
    TRY(objects_add(entries.data(), &used, int32_t(entries.size()), def, v3(0, 0, 0), id, error));
    make_body(object_index(*id));
    wake_around(object_index(*id));
    return FLINCH_OK;
}

flinch_status Objects::remove(uint32_t id) {
    TRY(objects_find(entries.data(), used, id));
    entries[object_index(id)].present = 0;
    destroy_body(object_index(id));
    return FLINCH_OK;
}

flinch_status Objects::read(uint32_t id, flinch_body_state *state) const {
    TRY(objects_find(entries.data(), used, id));
    const Body &body = *host.locks().TryGetBody(body_at(object_index(id)));
    *state = {body.IsStatic() ? entries[object_index(id)].center : host.to_world(body.GetPosition()),
              from_jolt(body.GetRotation()),
              from_jolt(body.GetLinearVelocity()),
              from_jolt(body.GetAngularVelocity()),
              {}};
    return FLINCH_OK;
}

flinch_status Objects::write(uint32_t id, const flinch_body_state *state) {
    TRY(objects_find(entries.data(), used, id));
    TRY(object_state_check(state, nullptr));
    int32_t at = object_index(id);
    if (entries[at].moves) {
        wake_around(at);
        host.bodies().SetPositionRotationAndVelocity(body_at(at), host.to_system(state->position),
                                                     to_jolt(quat_unit(state->rotation)),
                                                     to_jolt(state->velocity), to_jolt(state->spin));
        host.bodies().ActivateBody(body_at(at));
    } else {
        destroy_body(at);
        object_place(&entries[at], state);
        make_body(at);
    }
    wake_around(at);
    return FLINCH_OK;
}

void Objects::shift(dvec3 by) {
    RVec3 travel(Real(by.x), Real(by.y), Real(by.z));
    objects_shift(entries.data(), used, by);
    for (int32_t at = 0; at < used; at++)
        if (entries[at].present)
            host.bodies().SetPosition(body_at(at),
                                      entries[at].moves ? host.bodies().GetPosition(body_at(at)) + travel
                                                        : host.to_system(entries[at].center),
                                      EActivation::DontActivate);
}

/* In the table's order, which unlike that of Jolt's active bodies is the same after a rollback. */
bool Objects::next_mover(int32_t *cursor, flinch_mover *mover) const {
    while (*cursor < used) {
        int32_t at = (*cursor)++;
        if (!entries[at].present || !entries[at].moves ||
            !host.describe_mover(*host.locks().TryGetBody(body_at(at)), *mover))
            continue;
        mover->id = object_id(entries.data(), at);
        mover->group = 0;
        mover->layers = entries[at].layers;
        return true;
    }
    return false;
}

bool Objects::sweep_mover(uint32_t id, const flinch_physics_query *query, vec3 travel,
                          flinch_physics_contact *contact) const {
    return objects_find(entries.data(), used, id) == FLINCH_OK &&
           host.sweep_mover(body_at(object_index(id)), *query, travel, *contact);
}

void Objects::push(uint32_t id, dvec3 point, vec3 impulse) const {
    if (objects_find(entries.data(), used, id) == FLINCH_OK)
        host.push(body_at(object_index(id)), point, impulse);
}

void Objects::save(saved_writer *writer) const {
    saved_write(writer, &used, sizeof used);
    saved_write(writer, entries.data(), size_t(used) * sizeof(object_entry));
}

bool Objects::can_restore(saved_reader reader) const {
    for (int32_t left = next_count(&reader); left > 0; left--) {
        object_entry saved = next_entry(&reader);
        if (saved.present && saved.shape && !shape_of(saved.shape))
            return false;
    }
    return true;
}

void Objects::restore(saved_reader *reader) {
    int32_t count = next_count(reader);
    for (int32_t at = 0; at < max_i(count, used); at++) {
        object_entry saved = at < count ? next_entry(reader) : object_entry{};
        if (sum_of(saved) == sum_of(entries[at]))
            continue;
        if (entries[at].present)
            destroy_body(at);
        entries[at] = saved;
        if (saved.present)
            make_body(at);
    }
    used = count;
}

} // namespace flinch_jolt
