/* The skeleton, with its limbs on its trunk and its feet on the origin. */
#include "flinch/io.h"
#include "import/import.h"

#include <string.h>

#define NEAR_THE_FLOOR 0.1f /* of the height: soles this near the origin are meant to stand there */

/* Godot's bones may come in any order. */
static void order_joints(const import_job *job) {
    rig_asset *asset = job->asset;
    int32_t bone_count = asset->joint_count - 1, ordered = 1, *waiting = GD_SCRATCH(int32_t, bone_count);
    memset(asset->joint_of_bone, 0, (size_t)bone_count * sizeof(int32_t));
    asset->bone_of_joint[0] = -1;
    for (int32_t bone = 0; bone < bone_count; bone++) {
        int32_t count = 0;
        for (int32_t b = bone; b >= 0 && !asset->joint_of_bone[b]; b = job->bone_parents[b])
            waiting[count++] = b;
        while (count--) {
            asset->joint_of_bone[waiting[count]] = ordered;
            asset->bone_of_joint[ordered++] = waiting[count];
        }
    }
}

static int32_t joint_of(const rig_asset *asset, int64_t bone) {
    return bone < 0 ? 0 : asset->joint_of_bone[bone];
}

static flinch_status create_skeleton(import_job *job) {
    rig_asset *asset = job->asset;
    gd_object skeleton = job->source->skeleton;
    const char **names = GD_SCRATCH(const char *, asset->joint_count);
    int32_t *parents = GD_SCRATCH(int32_t, asset->joint_count);
    flinch_transform *rest = GD_SCRATCH(flinch_transform, asset->joint_count);
    names[0] = "/"; /* which no bone can be called */
    parents[0] = asset->imported_parents[0] = FLINCH_NONE;
    rest[0] = mat_to_transform(&asset->base);
    for (int32_t j = 1; j < asset->joint_count; j++) {
        int32_t bone = asset->bone_of_joint[j];
        names[j] = profile_spelling(job, Skeleton3D_get_bone_name(skeleton, bone));
        parents[j] = joint_of(asset, job->bone_parents[bone]);
        asset->imported_parents[j] = joint_of(asset, Skeleton3D_get_bone_parent(skeleton, bone));
        rest[j] = is_rehung(asset, parents, j)
                      ? transform_between(Skeleton3D_get_bone_global_rest(skeleton, job->bone_parents[bone]),
                                          Skeleton3D_get_bone_global_rest(skeleton, bone))
                      : transform_between(mat_identity(), Skeleton3D_get_bone_rest(skeleton, bone));
    }
    flinch_skeleton_def def = flinch_default_skeleton_def();
    def.joint_count = asset->joint_count;
    def.names = names;
    def.parents = parents;
    def.rest = rest;
    return flinch_skeleton_create(&def, &asset->skeleton, job->error);
}

/* In place of what it had. */
static flinch_status create(import_job *job) {
    rig_asset *asset = job->asset;
    flinch_mesh_destroy(asset->mesh);
    flinch_skeleton_destroy(asset->skeleton);
    asset->mesh = NULL;
    asset->skeleton = NULL;
    order_joints(job);
    TRY(create_skeleton(job));
    return import_mesh(job);
}

static flinch_status hang_limbs(import_job *job) {
    rig_asset *asset = job->asset;
    int32_t *parents = GD_SCRATCH(int32_t, asset->joint_count);
    bool changes = false;
    TRY(flinch_mesh_find_parents(asset->mesh, parents, job->error));
    for (int32_t j = 1; j < asset->joint_count; j++) {
        job->bone_parents[asset->bone_of_joint[j]] = asset->bone_of_joint[parents[j]];
        changes |= is_rehung(asset, parents, j);
    }
    if (!changes)
        return FLINCH_OK;
    size_t size = (size_t)(asset->joint_count - 1) * sizeof(int32_t);
    job->imported_joint_of_bone = memcpy(gd_scratch(size, 1), asset->joint_of_bone, size);
    job->imported = asset->skeleton;
    asset->skeleton = NULL;
    return create(job);
}

static flinch_status stand_on_origin(import_job *job) {
    rig_asset *asset = job->asset;
    flinch_model model = {.skeleton = asset->skeleton, .mesh = asset->mesh};
    flinch_rig_def def = flinch_default_rig_def(&model);
    flinch_anatomy anatomy;
    if (flinch_anatomy_find(&def, &anatomy, NULL, 0, NULL) != FLINCH_OK || !anatomy.humanoid)
        return FLINCH_OK;
    asset->lies_down = anatomy.up.y < 0.5f;
    if (asset->lies_down || fabsf(anatomy.soles.y) <= NEAR_THE_FLOOR * anatomy.height)
        return FLINCH_OK;
    asset->base.m[1][3] -= anatomy.soles.y;
    return create(job);
}

flinch_status import_figure(import_job *job) {
    rig_asset *asset = job->asset;
    int32_t bone_count = (int32_t)Skeleton3D_get_bone_count(job->source->skeleton);
    if (!bone_count)
        return FAIL(job->error, FLINCH_BAD_ASSET, "the Skeleton3D has no bones");
    asset->joint_count = bone_count + 1;
    asset->joint_of_bone = gd_allocate((size_t)bone_count, sizeof(int32_t));
    asset->bone_of_joint = gd_allocate((size_t)asset->joint_count, sizeof(int32_t));
    asset->imported_parents = gd_allocate((size_t)asset->joint_count, sizeof(int32_t));
    job->bone_parents = GD_SCRATCH(int32_t, bone_count);
    for (int32_t bone = 0; bone < bone_count; bone++)
        job->bone_parents[bone] = (int32_t)Skeleton3D_get_bone_parent(job->source->skeleton, bone);
    TRY(create(job));
    if (!asset->mesh)
        return FLINCH_OK;
    TRY(hang_limbs(job));
    return stand_on_origin(job);
}
