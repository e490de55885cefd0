/* Poses, from the skeleton to Flinch and back. A bone that Flinch has not moved is never written. */
#include "node/modifier.h"

#include <string.h>

#define SAME 1e-9f /* a square, of what rounding leaves */
#define IDLE_BLEND 0.2f

static bool is_near(vec3 a, vec3 b) {
    vec3 gap = v3_sub(a, b);
    return !(v3_dot(gap, gap) > SAME * (1 + v3_dot(a, a))); /* so what is not finite is left out too */
}

static bool is_turned(quat a, quat b) {
    quat turn = quat_mul(quat_inverse(a), b);
    return turn.x * turn.x + turn.y * turn.y + turn.z * turn.z > SAME;
}

static uint8_t differences(const flinch_transform *a, const flinch_transform *b) {
    return (uint8_t)(!is_near(a->translation, b->translation) << FLINCH_CHANNEL_TRANSLATION |
                     is_turned(a->rotation, b->rotation) << FLINCH_CHANNEL_ROTATION |
                     !is_near(a->scale, b->scale) << FLINCH_CHANNEL_SCALE);
}

void pose_take(modifier *self) {
    const rig_asset *asset = self->asset;
    const flinch_transform *rest = flinch_skeleton_data(asset->skeleton)->rest;
    const int32_t *parents = flinch_skeleton_data(asset->skeleton)->parents;
    int32_t idle = flinch_rig_data(asset->rig)->idle_clip;
    bool is_unposed =
        idle != FLINCH_NONE && modifier_flag(self, PROPERTY_AUTO_IDLE) && !Engine_is_editor_hint();
    flinch_transform *given = self->pose.given;
    given[0] = rest[0];
    for (int32_t j = 1; j < asset->joint_count; j++) {
        int32_t bone = asset->bone_of_joint[j];
        if (is_rehung(asset, parents, j)) {
            given[j] = transform_between(
                Skeleton3D_get_bone_global_pose(self->skeleton, asset->bone_of_joint[parents[j]]),
                Skeleton3D_get_bone_global_pose(self->skeleton, bone));
            continue;
        }
        given[j] = (flinch_transform){Skeleton3D_get_bone_pose_position(self->skeleton, bone),
                                      Skeleton3D_get_bone_pose_rotation(self->skeleton, bone),
                                      Skeleton3D_get_bone_pose_scale(self->skeleton, bone)};
        is_unposed = is_unposed && !differences(&given[j], &rest[j]);
    }
    if (is_unposed)
        assert_ok(flinch_character_set_clip(self->stage->world, self->id, idle, 1, IDLE_BLEND));
    else /* a pose that is not finite leaves the last one in place */
        (void)flinch_character_set_pose(self->stage->world, self->id, given, asset->joint_count);
}

bool pose_can_wait(const modifier *self) {
    flinch_character_info info = modifier_info(self);
    return info.movement && !info.has_bodies && !modifier_flag(self, PROPERTY_PLANT_FEET);
}

void pose_compute(modifier *self) {
    pose_link *pose = &self->pose;
    flinch_world *world = self->stage->world;
    if (!pose->is_due)
        return;
    pose->is_due = false;
    root_exchange(self);
    assert_ok(flinch_world_animate_range(world, (int32_t)self->id.index, 1, 0));
    assert_ok(flinch_world_present_range(world, (int32_t)self->id.index, 1, 0));
    pose_read(self);
    dents_show(self->asset, self->parts, world, self->id);
}

/* Most of a crowd does, and to find that out is several times as quick as to read the pose back. */
static bool shows_what_was_given(const modifier *self, const mat3x4 *shown) {
    rig_asset *asset = self->asset;
    size_t size = (size_t)asset->joint_count * sizeof *shown;
    if (!asset->pose_scratch) {
        asset->pose_scratch = gd_allocate(1, size + flinch_pose_size(asset->skeleton));
        flinch_pose_init(asset->skeleton, (char *)asset->pose_scratch + size);
    }
    flinch_pose *pose = (flinch_pose *)((char *)asset->pose_scratch + size);
    return flinch_pose_set(pose, self->pose.given, asset->joint_count) == FLINCH_OK &&
           flinch_pose_to_model(pose, asset->skeleton, asset->pose_scratch) == FLINCH_OK &&
           memcmp(asset->pose_scratch, (const void *)shown, size) == 0;
}

void pose_read(modifier *self) {
    pose_link *pose = &self->pose;
    flinch_world *world = self->stage->world;
    flinch_draw_data draw = flinch_character_draw_data(world, self->id);
    pose->is_placed = !self->root.movement || self->root.was_carried;
    if (!pose->is_placed && shows_what_was_given(self, draw.joints)) {
        memset(pose->changes, 0, (size_t)self->asset->joint_count);
        return;
    }
    assert_ok(flinch_character_get_shown_pose(world, self->id, pose->shown, self->asset->joint_count));
    const int32_t *parents = flinch_skeleton_data(self->asset->skeleton)->parents;
    for (int32_t j = 0; j < self->asset->joint_count; j++) {
        pose->changes[j] = differences(&pose->given[j], &pose->shown[j]);
        if (is_rehung(self->asset, parents, j)) {
            pose->shown[j] = transform_between(draw.joints[self->asset->imported_parents[j]], draw.joints[j]);
            pose->changes[j] = UINT8_MAX;
        }
    }
    pose->place = draw.to_world;
    pose->place.m[0][3] = (float)draw.position.x;
    pose->place.m[1][3] = (float)draw.position.y;
    pose->place.m[2][3] = (float)draw.position.z;
}

/* What is left over, above the top bones, between where Flinch has the figure and where the skeleton is
 * drawn. */
static mat3x4 top_correction(const modifier *self) {
    mat3x4 top = mat_from_transform(&self->pose.shown[0]);
    if (!self->pose.is_placed)
        return mat_mul(&self->from_model, &top);
    mat3x4 drawn = Node3D_get_global_transform_interpolated(self->skeleton), back = mat_inverse(&drawn);
    mat3x4 in_world = mat_mul(&self->pose.place, &top);
    return mat_mul(&back, &in_world);
}

void pose_apply(const modifier *self) {
    const pose_link *pose = &self->pose;
    bool corrects = pose->is_placed || pose->changes[0];
    mat3x4 correction = corrects ? top_correction(self) : mat_identity();
    for (int32_t j = 1; j < self->asset->joint_count; j++) {
        int32_t bone = self->asset->bone_of_joint[j];
        const flinch_transform *shown = &pose->shown[j];
        if (corrects && self->asset->imported_parents[j] == 0) {
            mat3x4 local = mat_from_transform(shown);
            Skeleton3D_set_bone_pose(self->skeleton, bone, mat_mul(&correction, &local));
            continue;
        }
        if (pose->changes[j] & 1 << FLINCH_CHANNEL_TRANSLATION)
            Skeleton3D_set_bone_pose_position(self->skeleton, bone, shown->translation);
        if (pose->changes[j] & 1 << FLINCH_CHANNEL_ROTATION)
            Skeleton3D_set_bone_pose_rotation(self->skeleton, bone, shown->rotation);
        if (pose->changes[j] & 1 << FLINCH_CHANNEL_SCALE)
            Skeleton3D_set_bone_pose_scale(self->skeleton, bone, shown->scale);
    }
}
