/* A PhysicsSystem of our own, with its scenery, stepping and rollback. */
#include "flinch/jolt.h"

#include "back_end.hpp"
#include "base/error.h"
#include "common/boxes.h"
#include "common/saved.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/RegisterTypes.h>

#include <mutex>

namespace flinch_jolt {
namespace {

using namespace JPH;

constexpr ObjectLayer scenery_layer = 0, ragdoll_layer = 1;
constexpr uint64_t state_kind = 0x746c6f6a;

struct Layers final : BroadPhaseLayerInterface, ObjectVsBroadPhaseLayerFilter, ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override {
        return 2;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(BroadPhaseLayer::Type(layer));
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(BroadPhaseLayer layer) const override {
        return layer.GetValue() == ragdoll_layer ? "ragdolls" : "scenery";
    }
#endif
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override {
        return ShouldCollide(a, ObjectLayer(b.GetValue()));
    }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a == ragdoll_layer || b == ragdoll_layer;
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

/* Body ids: the boxes, then the ground, then the ragdolls. */
class Engine final : public BackEnd {
public:
    explicit Engine(const flinch_engine_def &def);
    ~Engine() override {
        slots.clear();
    }

    flinch_status step(float seconds);
    flinch_status add_box(const flinch_box *box, uint32_t *id);
    flinch_status remove_box(uint32_t id);
    size_t save(void *state, size_t capacity);
    flinch_status restore(const void *state, size_t size);

private:
    void add_scenery(uint32_t id, BodyCreationSettings &settings);
    void add_ground(const flinch_engine_def &def);
    void make_box(int32_t at);
    void destroy_box(int32_t at);
    int32_t size_inside(size_t slot) const;
    void restore_boxes(Stream &stream, int32_t count);

    Layers layers;
    PhysicsSystem system;
    static constexpr int32_t least_contacts = 4; // with fewer, Jolt writes past its cache
    const uint max_contacts;
    TempAllocatorImplWithMallocFallback scratch; // the plain one aborts when full
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    Array<box_entry> boxes;
    int32_t boxes_used = 0;
    const float friction;
};

Engine::Engine(const flinch_engine_def &def)
    : max_contacts(uint(def.max_contacts ? max_i(def.max_contacts, least_contacts) : 4 * def.max_bodies)),
      scratch((1u << 20) + 1024 * max_contacts + 256 * uint(def.max_bodies)),
      boxes(size_t(def.max_boxes), box_entry{}), friction(def.friction) {
    max_slots = min_i(def.max_bodies, max_slots);
    bodies_left = def.max_bodies;
    first_id = uint32_t(def.max_boxes) + 1;
    host.system = &system;
    host.layer = ragdoll_layer;
    host.origin = def.origin;
    host.owned = true;
    system.Init(first_id + uint(max_slots) * FLINCH_MAX_BODIES, 1, 4 * max_contacts, max_contacts, layers,
                layers, layers);
    system.SetGravity(to_jolt(def.gravity));
    PhysicsSettings settings;
    settings.mPenetrationSlop = 0.002f; // Jolt's 2 cm is a small character's whole arm
    // Which bodies may use this cache is not in Jolt's saved state.
    settings.mUseBodyPairContactCache = false;
    settings.mUseLargeIslandSplitter = false; // of use only with threads
    system.SetPhysicsSettings(settings);
    if (def.ground)
        add_ground(def);
}

void Engine::add_scenery(uint32_t id, BodyCreationSettings &settings) {
    settings.mFriction = friction;
    settings.mAllowSleeping = false; // a slow lift would stop
    settings.mMaxLinearVelocity = max_f(settings.mMaxLinearVelocity, 2 * settings.mLinearVelocity.Length());
    host.bodies().CreateBodyWithID(BodyID(id), settings);
    host.bodies().AddBody(BodyID(id), EActivation::Activate);
}

void Engine::add_ground(const flinch_engine_def &def) {
    vec3 normal = v3_unit_or(def.ground_normal, v3(0, 1, 0));
    double below = (def.origin.x - def.ground_point.x) * normal.x +
                   (def.origin.y - def.ground_point.y) * normal.y +
                   (def.origin.z - def.ground_point.z) * normal.z;
    BodyCreationSettings settings(new PlaneShape(Plane(to_jolt(normal), float(below)), nullptr, 1e6f),
                                  RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, scenery_layer);
    add_scenery(first_id - 1, settings);
}

void Engine::make_box(int32_t at) {
    const box_entry &box = boxes[at];
    BodyCreationSettings settings(
        new BoxShape(to_jolt(box.half_size), 0), host.to_system(box.center), to_jolt(box.rotation),
        box_moves(&box) ? EMotionType::Kinematic : EMotionType::Static, scenery_layer);
    settings.mLinearVelocity = to_jolt(box.velocity);
    add_scenery(uint32_t(at), settings);
}

void Engine::destroy_box(int32_t at) {
    BodyID id{uint32_t(at)};
    AABox bounds = host.locks().TryGetBody(id)->GetWorldSpaceBounds();
    host.bodies().RemoveBody(id);
    host.bodies().DestroyBody(id);
    host.wake_around(bounds);
}

flinch_status Engine::add_box(const flinch_box *box, uint32_t *id) {
    TRY(boxes_add(boxes.data(), &boxes_used, int32_t(boxes.size()), box, id));
    make_box(box_index(*id));
    host.wake_around(host.locks().TryGetBody(BodyID(uint32_t(box_index(*id))))->GetWorldSpaceBounds());
    return FLINCH_OK;
}

flinch_status Engine::remove_box(uint32_t id) {
    TRY(boxes_remove(boxes.data(), boxes_used, id));
    destroy_box(box_index(id));
    return FLINCH_OK;
}

flinch_status Engine::step(float seconds) {
    if (!(seconds >= 0 && seconds <= FLT_MAX))
        return FLINCH_BAD_ARGUMENT;
    bool fitted = system.Update(seconds, 1, &scratch, &jobs) == EPhysicsUpdateError::None;
    return fitted ? FLINCH_OK : FLINCH_PHYSICS_FULL;
}

int32_t Engine::size_inside(size_t slot) const {
    return slots[slot] && slots[slot]->entered() ? slots[slot]->size() : 0;
}

/* Starts with all that `restore` checks before it changes anything. */
size_t Engine::save(void *state, size_t capacity) {
    Stream stream;
    stream.writer = {static_cast<unsigned char *>(state), capacity, 0};
    stream.Write(first_id);
    stream.Write(uint32_t(slots.size()));
    for (size_t slot = 0; slot < slots.size(); slot++)
        stream.Write(size_inside(slot));
    stream.Write(boxes_used);
    stream.WriteBytes(boxes.data(), size_t(boxes_used) * sizeof(box_entry));
    for (size_t slot = 0; slot < slots.size(); slot++)
        if (size_inside(slot))
            slots[slot]->save(stream);
    system.SaveState(stream, EStateRecorderState::Global | EStateRecorderState::Bodies |
                                 EStateRecorderState::Contacts);
    return saved_finish(&stream.writer, state_kind);
}

void Engine::restore_boxes(Stream &stream, int32_t count) {
    for (int32_t at = 0; at < max_i(count, boxes_used); at++) {
        box_entry saved = at < count ? stream.next<box_entry>() : box_entry{};
        if (saved_checksum(reinterpret_cast<const unsigned char *>(&saved), sizeof saved, 0) ==
            saved_checksum(reinterpret_cast<const unsigned char *>(&boxes[at]), sizeof saved, 0))
            continue;
        if (boxes[at].present)
            destroy_box(at);
        boxes[at] = saved;
        if (saved.present)
            make_box(at);
    }
    boxes_used = count;
}

flinch_status Engine::restore(const void *state, size_t size) {
    Stream stream;
    stream.reader = saved_open(state, size, state_kind);
    if (stream.next<uint32_t>() != first_id || stream.next<uint32_t>() != slots.size())
        return FLINCH_BAD_SNAPSHOT;
    Stream sizes;
    sizes.reader = stream.reader;
    for (const auto &ragdoll : slots) {
        auto count = stream.next<int32_t>();
        if (count && (!ragdoll || ragdoll->size() != count))
            return FLINCH_BAD_SNAPSHOT;
    }
    restore_boxes(stream, stream.next<int32_t>());
    for (const auto &ragdoll : slots) {
        if (sizes.next<int32_t>())
            ragdoll->restore(stream);
        else if (ragdoll)
            ragdoll->leave();
    }
    return system.RestoreState(stream) ? FLINCH_OK : FLINCH_BAD_SNAPSHOT;
}

template <auto method, class... Values>
auto on_engine(void *context, Values... values) {
    return (static_cast<Engine *>(static_cast<BackEnd *>(context))->*method)(values...);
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
    TRY(flinch_engine_def_check(def, error));
    if (!JPH::VerifyJoltVersionID())
        return FAIL(error, FLINCH_UNSUPPORTED,
                    "the Jolt library is not the one that flinch::jolt was built for");
    register_jolt();
    *physics = (new Engine(*def))->functions();
    physics->step = on_engine<&Engine::step>;
    physics->save = on_engine<&Engine::save>;
    physics->restore = on_engine<&Engine::restore>;
    physics->add_box = on_engine<&Engine::add_box>;
    physics->remove_box = on_engine<&Engine::remove_box>;
    return FLINCH_OK;
}
