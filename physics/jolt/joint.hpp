/* The rows of base/joint.h as a Jolt constraint. Jolt's own joints act on a limit only once it is passed,
 * and snap a pose that starts outside; this one stops at the limit, and eases in. */
#ifndef FLINCH_JOLT_JOINT_HPP
#define FLINCH_JOLT_JOINT_HPP

#include "base/joint.h"
#include "host.hpp"

#include <Jolt/Physics/Constraints/ConstraintPart/PointConstraintPart.h>
#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>

namespace flinch_jolt {

class Joint final : public JPH::TwoBodyConstraint {
public:
    JPH_OVERRIDE_NEW_DELETE

    Joint(JPH::Body &parent, JPH::Body &child, const joint_shape &made_from);

    JPH::EConstraintSubType GetSubType() const override;
    void NotifyShapeChanged(const JPH::BodyID &, JPH::Vec3Arg) override {}
    void ResetWarmStart() override;
    void SetupVelocityConstraint(float seconds) override;
    void WarmStartVelocityConstraint(float ratio) override;
    bool SolveVelocityConstraint(float seconds) override;
    bool SolvePositionConstraint(float seconds, float baumgarte) override;
    void SaveState(JPH::StateRecorder &stream) const override;
    void RestoreState(JPH::StateRecorder &stream) override;
    JPH::Ref<JPH::ConstraintSettings> GetConstraintSettings() const override;
    JPH::Mat44 GetConstraintToBody1Matrix() const override;
    JPH::Mat44 GetConstraintToBody2Matrix() const override;
#ifdef JPH_DEBUG_RENDERER
    void DrawConstraint(JPH::DebugRenderer *) const override {}
#endif

    const joint_shape shape;
    joint_state state = joint_limp();

private:
    /* One axis of the child's spin on its parent. */
    struct Row {
        JPH::Vec3 axis, parent_response, child_response;
        float response = 0, inertia = 0; // spin for each unit of impulse, and the reverse
        float low = 0, high = 0;         // the spin that a limit allows; a motor wants `low`
        float impulse = 0;
    };

    struct Frames {
        JPH::Quat parent, child;
        quat turn;
    };

    Frames frames() const;
    void aim(Row &row, JPH::Vec3Arg axis) const;
    void set_up_point();
    void set_up_limits(const Frames &now, float seconds);
    void set_up_motor(const Frames &now, float seconds);
    void add_spin(JPH::Vec3Arg to_parent, JPH::Vec3Arg to_child);

    JPH::PointConstraintPart point;
    Row limits[JOINT_ROWS], motors[3];
    int limit_count = 0, motor_count = 0;
    float softness = 0, max_impulse = 0;
};

} // namespace flinch_jolt
#endif
