#include "gait.hpp"

using namespace JPH;

namespace {

struct Puppet {
    explicit Puppet(const flinch_rig *posed)
        : rig(posed), skeleton(flinch_skeleton_data(flinch_rig_data(posed)->skeleton)),
          rest(flinch_skeleton_rest_matrices(flinch_rig_data(posed)->skeleton)),
          locals(skeleton->rest, skeleton->rest + skeleton->joint_count) {}

    /* `by` is in model space, as the rest pose has it. */
    void turn(flinch_role role, Quat by) {
        int32_t joint = flinch_rig_role_joint(rig, role);
        if (joint == FLINCH_NONE)
            return;
        Vec3 scale;
        Quat frame = to_game(rest[joint]).Decompose(scale).GetQuaternion();
        flinch_quat &q = locals[joint].rotation;
        Quat turned = Quat(q.x, q.y, q.z, q.w) * frame.Conjugated() * by * frame;
        q = {turned.GetX(), turned.GetY(), turned.GetZ(), turned.GetW()};
    }

    void point(flinch_role role, flinch_role tip, Vec3 direction) {
        int32_t from = flinch_rig_role_joint(rig, role), to = flinch_rig_role_joint(rig, tip);
        if (from != FLINCH_NONE && to != FLINCH_NONE)
            turn(role,
                 Quat::sFromTo(to_game(rest[to]).GetTranslation() - to_game(rest[from]).GetTranslation(),
                               direction));
    }

    const flinch_rig *rig;
    const flinch_skeleton_def *skeleton;
    const flinch_mat3x4 *rest;
    std::vector<flinch_transform> locals;
};

} // namespace

std::vector<flinch_transform> walking_pose(const flinch_rig *rig, float phase, float stride) {
    Puppet puppet(rig);
    Vec3 up = Vec3::sAxisY(), forward = to_game(flinch_rig_data(rig)->forward), left = up.Cross(forward);
    float swing = stride * Sin(phase), lift = stride * Cos(phase);
    puppet.turn(FLINCH_ROLE_UPPER_LEG_L, Quat::sRotation(left, -0.3f * swing - 0.25f * max(lift, 0.0f)));
    puppet.turn(FLINCH_ROLE_UPPER_LEG_R, Quat::sRotation(left, 0.3f * swing - 0.25f * max(-lift, 0.0f)));
    puppet.turn(FLINCH_ROLE_LOWER_LEG_L, Quat::sRotation(left, 0.7f * max(lift, 0.0f)));
    puppet.turn(FLINCH_ROLE_LOWER_LEG_R, Quat::sRotation(left, 0.7f * max(-lift, 0.0f)));
    puppet.turn(FLINCH_ROLE_SPINE, Quat::sRotation(left, 0.1f) * Quat::sRotation(forward, 0.06f * swing));
    puppet.point(FLINCH_ROLE_UPPER_ARM_L, FLINCH_ROLE_HAND_L,
                 forward + 0.05f * left - (0.1f + 0.1f * swing) * up);
    puppet.point(FLINCH_ROLE_UPPER_ARM_R, FLINCH_ROLE_HAND_R,
                 forward - 0.05f * left - (0.1f - 0.1f * swing) * up);
    return puppet.locals;
}
