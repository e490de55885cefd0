/* What a pose needs a skeleton for: its size, its rest, and the way to model space. */
#include "asset/skeleton.h"
#include "base/maths.h"

#include <string.h>

size_t flinch_pose_size(const flinch_skeleton *skeleton) {
    return skeleton ? pose_bytes(skeleton->def.joint_count) : 0;
}

flinch_pose *flinch_pose_init(const flinch_skeleton *skeleton, void *memory) {
    return skeleton && memory ? memcpy(memory, skeleton->rest_pose, flinch_pose_size(skeleton)) : NULL;
}

flinch_status flinch_pose_to_model(const flinch_pose *pose, const flinch_skeleton *skeleton, mat3x4 *joints) {
    if (!pose || !skeleton || !joints || pose->joint_count != skeleton->def.joint_count)
        return FLINCH_BAD_ARGUMENT;
    kernels_of(pose)->to_model(pose, skeleton->steps, &skeleton->base, joints);
    return FLINCH_OK;
}
