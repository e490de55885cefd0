/* A PhysicsSystem of our own, with its scenery, stepping and rollback. */
#include "flinch/jolt.h"

#include "back_end.hpp"
#include "base/error.h"
#include "base/ticks.h"
#include "objects.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/RegisterTypes.h>

#include <mutex>

namespace flinch_jolt {
namespace {

using namespace JPH;

constexpr uint64_t state_kind = 0x746c6f6a;

struct Layers final : BroadPhaseLayerInterface, ObjectVsBroadPhaseLayerFilter, ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override {
        return 3;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(BroadPhaseLayer::Type(layer));
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(BroadPhaseLayer layer) const override {
        return layer.GetValue() == scenery_layer ? "scenery"
               : layer.GetValue() == prop_layer  ? "props"
                                                 : "ragdolls";
    }
#endif
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override {
        return ShouldCollide(a, ObjectLayer(b.GetValue()));
    }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a != scenery_layer || b != scenery_layer;
    }
};

struct Stream final : StateRecorder {
    void WriteBytes(const void *data, size_t size) override {
        saved_write(&writer, data, size);
    }
    void ReadBytes(void *data, size_t size) override {
        saved_read(&reader, data, size);
    }
    bool IsEOF() const override {
        return reader.failed;
    }
    bool IsFailed() const override {
        return reader.failed;
    }
    template <class T>
    T next() {
        T value;
        ReadBytes(&value, sizeof value);
        return value;
    }
    saved_writer writer = {};
    saved_reader reader = {};
};

/* Body ids: the objects, then the ground, then the ragdolls. */
class Engine final : public BackEnd, BodyActivationListener {
public:
    explicit Engine(const flinch_engine_def &def);
    ~Engine() override {
        system.SetBodyActivationListener(nullptr);
        slots.clear();
    }

    flinch_status step(float seconds);
    void shift(dvec3 by);
    size_t save(void *state, size_t capacity);
    flinch_status restore(const void *state, size_t size);

    Objects objects;

private:
    void OnBodyActivated(const BodyID &id, uint64 /*user_data*/) override {
        if (id.GetIndex() >= first_id)
            slots[(id.GetIndex() - first_id) / FLINCH_MAX_BODIES]->stir();
    }
    void OnBodyDeactivated(const BodyID & /*id*/, uint64 /*user_data*/) override {}
    void add_ground(const flinch_engine_def &def);
    int32_t size_inside(size_t slot) const;

    Layers layers;
    PhysicsSystem system;
    static constexpr int32_t least_contacts = 4; // with fewer, Jolt writes past its cache
    const uint max_contacts;
    TempAllocatorImplWithMallocFallback scratch; // the plain one aborts when full
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
};

Engine::Engine(const flinch_engine_def &def)
    : objects(host, def),
      max_contacts(uint(def.max_contacts ? max_i(def.max_contacts, least_contacts) : 4 * def.max_bodies)),
      scratch((1u << 20) + 1024 * max_contacts + 256 * uint(def.max_bodies)) {
    max_slots = min_i(def.max_bodies, max_slots);
    bodies_left = def.max_bodies;
    first_id = uint32_t(def.max_boxes) + 1;
    host.system = &system;
    host.layer = ragdoll_layer;
    host.origin = def.origin;
    host.owned = true;
    system.Init(first_id + uint(max_slots) * FLINCH_MAX_BODIES, 1, 4 * max_contacts, max_contacts, layers,
                layers, layers);
    system.SetBodyActivationListener(this);
    system.SetGravity(to_jolt(def.gravity));
    PhysicsSettings settings;
    settings.mPenetrationSlop = 0.002f; // Jolt's 2 cm is a small character's whole arm
    // Which bodies may use this cache is not in Jolt's saved state.
    settings.mUseBodyPairContactCache = false;
    settings.mLinearCastThreshold = 1;        // Jolt's own would cast a hand at walking pace
    settings.mUseLargeIslandSplitter = false; // of use only with threads
    system.SetPhysicsSettings(settings);
    if (def.ground)
        add_ground(def);
}

void Engine::add_ground(const flinch_engine_def &def) {
    vec3 normal = v3_unit_or(def.ground_normal, v3(0, 1, 0));
    double below = (def.origin.x - def.ground_point.x) * normal.x +
                   (def.origin.y - def.ground_point.y) * normal.y +
                   (def.origin.z - def.ground_point.z) * normal.z;
    BodyCreationSettings settings(new PlaneShape(Plane(to_jolt(normal), float(below)), nullptr, 1e6f),
                                  RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, scenery_layer);
    objects.add_body(first_id - 1, settings);
}

void Engine::shift(dvec3 by) {
    RVec3 travel(Real(by.x), Real(by.y), Real(by.z));
    objects.shift(by);
    // Only along its normal, since Jolt's plane has edges.
    if (const Body *ground = host.locks().TryGetBody(BodyID(first_id - 1))) {
        Vec3 normal = static_cast<const PlaneShape *>(ground->GetShape())->GetPlane().GetNormal();
        host.bodies().SetPosition(ground->GetID(), ground->GetPosition() + normal * normal.Dot(Vec3(travel)),
                                  EActivation::DontActivate);
    }
}

flinch_status Engine::step(float seconds) {
    if (!tick_is_valid(seconds))
        return FLINCH_BAD_ARGUMENT;
    flinch_status status = FLINCH_OK;
    int32_t steps = steps_in(seconds);
    seconds /= float(steps);
    for (int32_t i = 0; i < steps; i++) {
        if (system.Update(seconds, 1, &scratch, &jobs) != EPhysicsUpdateError::None)
            status = FLINCH_PHYSICS_FULL;
        for (const auto &ragdoll : slots)
            if (ragdoll)
                ragdoll->undo_tunnelling(seconds);
    }
    host.additions = 0;
    return status;
}

int32_t Engine::size_inside(size_t slot) const {
    return slots[slot] && slots[slot]->entered() ? slots[slot]->size() : 0;
}

/* Starts with all that `restore` checks before it changes anything. */
size_t Engine::save(void *state, size_t capacity) {
    Stream stream;
    stream.writer = {static_cast<unsigned char *>(state), capacity, 0};
    stream.Write(first_id);
    size_t slot_count = slots.size(); // without the idle ones at the end, which may have been added since
    while (slot_count && !size_inside(slot_count - 1))
        slot_count--;
    stream.Write(uint32_t(slot_count));
    for (size_t slot = 0; slot < slot_count; slot++)
        stream.Write(size_inside(slot));
    objects.save(&stream.writer);
    for (size_t slot = 0; slot < slots.size(); slot++)
        if (size_inside(slot))
            slots[slot]->save(stream);
    system.SaveState(stream, EStateRecorderState::Global | EStateRecorderState::Bodies |
                                 EStateRecorderState::Contacts);
    return saved_finish(&stream.writer, state_kind);
}

flinch_status Engine::restore(const void *state, size_t size) {
    Stream stream;
    stream.reader = saved_open(state, size, state_kind);
    bool same_ids = stream.next<uint32_t>() == first_id;
    size_t slot_count = stream.next<uint32_t>();
    if (!same_ids || slot_count > slots.size())
        return FLINCH_BAD_SNAPSHOT;
    Stream sizes;
    sizes.reader = stream.reader;
    for (size_t slot = 0; slot < slot_count; slot++) {
        auto count = stream.next<int32_t>();
        if (count && (!slots[slot] || slots[slot]->size() != count))
            return FLINCH_BAD_SNAPSHOT;
    }
    if (!objects.can_restore(stream.reader))
        return FLINCH_STALE_ID;
    objects.restore(&stream.reader);
    for (size_t slot = 0; slot < slots.size(); slot++) {
        if (slot < slot_count && sizes.next<int32_t>())
            slots[slot]->restore(stream);
        else if (slots[slot])
            slots[slot]->leave();
    }
    return system.RestoreState(stream) ? FLINCH_OK : FLINCH_BAD_SNAPSHOT;
}

template <auto method, class... Values>
auto on_engine(void *context, Values... values) {
    return (static_cast<Engine *>(static_cast<BackEnd *>(context))->*method)(values...);
}

template <auto method, class... Values>
auto on_objects(void *context, Values... values) {
    return (static_cast<Engine *>(static_cast<BackEnd *>(context))->objects.*method)(values...);
}

/* Fills in only what the game has left empty. */
void register_jolt() {
    static std::mutex mutex;
    std::lock_guard<std::mutex> lock(mutex);
#ifndef JPH_DISABLE_CUSTOM_ALLOCATOR
    if (!JPH::Allocate)
        RegisterDefaultAllocator();
#endif
    if (!Factory::sInstance) {
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
}

} // namespace
} // namespace flinch_jolt

flinch_status flinch_jolt_create(const flinch_engine_def *def, flinch_physics *physics, flinch_error *error) {
    using namespace flinch_jolt;
    if (!physics)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "physics is NULL");
    const flinch_engine_def defaults = flinch_default_engine_def();
    def = def ? def : &defaults;
    TRY(flinch_engine_def_check(def, error));
    if (!JPH::VerifyJoltVersionID())
        return FAIL(error, FLINCH_UNSUPPORTED,
                    "the Jolt library is not the one that flinch::jolt was built for");
    register_jolt();
    *physics = (new Engine(*def))->functions();
    physics->step = on_engine<&Engine::step>;
    physics->save = on_engine<&Engine::save>;
    physics->restore = on_engine<&Engine::restore>;
    physics->shift = on_engine<&Engine::shift>;
    physics->add_box = on_objects<&Objects::add_box>;
    physics->remove_box = on_objects<&Objects::remove>;
    physics->next_mover = on_objects<&Objects::next_mover>;
    physics->sweep_mover = on_objects<&Objects::sweep_mover>;
    physics->push = on_objects<&Objects::push>;
    physics->add_shape = on_objects<&Objects::add_shape>;
    physics->remove_shape = on_objects<&Objects::remove_shape>;
    physics->add_object = on_objects<&Objects::add>;
    physics->read_object = on_objects<&Objects::read>;
    physics->write_object = on_objects<&Objects::write>;
    return FLINCH_OK;
}
