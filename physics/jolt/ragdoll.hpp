/* One slot's bodies and joints. They are made once, and move in and out of the simulation. */
#ifndef FLINCH_JOLT_RAGDOLL_HPP
#define FLINCH_JOLT_RAGDOLL_HPP

#include "joint.hpp"

#include <Jolt/Physics/Collision/GroupFilter.h>

namespace flinch_jolt {

class Ragdoll {
public:
    JPH_OVERRIDE_NEW_DELETE

    /* `first_id` is used only in a system of our own. */
    Ragdoll(const Host &home, uint32_t first_id);
    Ragdoll(const Ragdoll &) = delete;
    Ragdoll &operator=(const Ragdoll &) = delete;
    ~Ragdoll();

    /* False if the system is out of bodies. */
    bool build(const flinch_physics_body *defs, int32_t count);
    void enter(const flinch_body_state *states, uint32_t group);
    void leave();
    void control(const flinch_body_control *controls, float seconds);
    void write(const flinch_body_state *states);
    void read(flinch_body_state *states);
    /* After a step: puts back each body whose centre has passed into the scenery. */
    void undo_tunnelling(float seconds);
    bool awake() const;
    /* One of its bodies has been woken. */
    void stir() {
        stirred = true;
    }
    void sleep();
    /* What PhysicsSystem::SaveState leaves out, and the joints. Only for a ragdoll in the simulation. */
    void save(JPH::StateRecorder &stream) const;
    void restore(JPH::StateRecorder &stream);

    int32_t size() const {
        return int32_t(parts.size());
    }
    bool entered() const {
        return inside;
    }

private:
    struct Filter final : JPH::GroupFilter {
        explicit Filter(const Host &home) : host(home) {}
        bool CanCollide(const JPH::CollisionGroup &own, const JPH::CollisionGroup &other) const override;

        const Host &host;
        uint32_t group = 0;
        uint64_t kinematic = 0;
        uint64_t ignores[FLINCH_MAX_BODIES] = {};
    };

    /* The Jolt body is the bare capsule; `center` and `rotation` place that in Flinch's frame of the body. */
    struct Part {
        JPH::Vec3 center;
        JPH::Quat rotation;
        JPH::Body *body;
        JPH::RefConst<JPH::Shape> shape;
        JPH::Ref<Joint> joint;
        float radius;
        JPH::RVec3 last_center; // before the step
    };

    bool add_part(const flinch_physics_body &def, const capsule &form);
    void add_to_system();
    void place(const flinch_body_state *states);
    void set_simulated(int32_t index, bool simulated, bool blocks);
    void set_casting(bool wanted);
    void wake();
    JPH::AABox bounds() const;

    const Host &host;
    const uint32_t base_id;
    JPH::Ref<Filter> filter;
    JPH::RefConst<JPH::Shape>
        nothing; // the shape of a kinematic body that does not block: no query of the game's can meet it
    JPH::Array<Part> parts;
    JPH::StaticArray<JPH::BodyID, FLINCH_MAX_BODIES> ids;
    JPH::StaticArray<JPH::Constraint *, FLINCH_MAX_BODIES> joints;
    bool inside = false, casting = true;
    mutable bool stirred = true; // false only while all of it is known to sleep
    float tick = 1.0f / 60;      // the last that `control` was told of
};

} // namespace flinch_jolt
#endif
