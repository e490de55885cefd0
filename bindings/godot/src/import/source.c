/* Finding, round a skeleton, the nodes that make up its character. */
#include "import/import.h"

#define STEEPEST_TILT 0.7f /* the cosine */

static bool has_any(gd_object node, const char *class_name) {
    return gd_count(gd_descendants(node, class_name)) > 0;
}

/* The root of the imported scene, unless the skeleton has been made a part of a level. */
static gd_object model_of(gd_object skeleton) {
    gd_object owner = Node_get_owner(skeleton);
    if (!gd_is(owner, "Node3D") || gd_count(gd_descendants(owner, "Skeleton3D")) > 1)
        return skeleton;
    bool is_level = owner == SceneTree_get_current_scene(Node_get_tree(skeleton)) ||
                    has_any(owner, "StaticBody3D") || has_any(owner, "CSGShape3D") ||
                    has_any(owner, "GridMap");
    return is_level && !gd_is(owner, "CharacterBody3D") ? skeleton : owner;
}

/* From local transforms, so that it does not depend on where the character is. */
static mat3x4 transform_under(gd_object node, gd_object ancestor) {
    mat3x4 total = mat_identity();
    for (; node != ancestor && gd_is(node, "Node3D"); node = Node_get_parent(node)) {
        mat3x4 local = Node3D_get_transform(node);
        total = mat_mul(&local, &total);
    }
    return total;
}

static mat3x4 without_heading(mat3x4 matrix) {
    flinch_transform parts = mat_to_transform(&matrix);
    quat heading = quat_of(0, parts.rotation.y, 0, parts.rotation.w);
    if (quat_dot(heading, heading) > 1e-6f)
        parts.rotation = quat_mul(quat_inverse(quat_unit(heading)), parts.rotation);
    parts.translation = v3(0, 0, 0);
    return mat_from_transform(&parts);
}

static mat3x4 base_of(gd_object skeleton, gd_object model) {
    mat3x4 in_model = transform_under(skeleton, model), placed = Node3D_get_global_transform(model);
    if (model != skeleton && v3_unit_or(mat_column(&placed, 1), v3(0, 1, 0)).y > STEEPEST_TILT)
        return in_model;
    mat3x4 upright = without_heading(placed);
    return mat_mul(&upright, &in_model);
}

int32_t source_attachment(gd_object skeleton, gd_object mesh_instance, mat3x4 *on_bone) {
    gd_object above = Node_get_parent(mesh_instance);
    while (above && Node_get_parent(above) != skeleton)
        above = Node_get_parent(above);
    if (!gd_is(above, "BoneAttachment3D"))
        return -1;
    *on_bone = transform_under(mesh_instance, above);
    return (int32_t)BoneAttachment3D_get_bone_idx(above);
}

/* What the game has put in a hand is not the character's skin, so a rigid part must be of the same scene. */
static bool belongs_to(gd_object skeleton, gd_object instance) {
    mat3x4 on_bone;
    gd_object mesh = MeshInstance3D_get_mesh(instance);
    if (!Node3D_is_visible(instance) || !gd_is(mesh, "ArrayMesh") || !Mesh_get_surface_count(mesh))
        return false;
    if (MeshInstance3D_get_skin_reference(instance) &&
        ArrayMesh_surface_get_format(mesh, 0) & Mesh_ARRAY_FORMAT_BONES)
        return Node_get_node_or_null(instance, MeshInstance3D_get_skeleton_path(instance)) == skeleton;
    return Node_get_owner(instance) == Node_get_owner(skeleton) &&
           source_attachment(skeleton, instance, &on_bone) >= 0;
}

rig_source rig_source_find(gd_object skeleton) {
    rig_source source = {.skeleton = skeleton, .model = model_of(skeleton)};
    source.base = base_of(skeleton, source.model);
    gd_container *instances = gd_descendants(source.model, "MeshInstance3D");
    source.meshes = GD_SCRATCH(gd_object, gd_count(instances));
    for (int32_t i = 0; i < gd_count(instances); i++)
        if (belongs_to(skeleton, gd_as_object(gd_item(instances, i))))
            source.meshes[source.mesh_count++] = gd_as_object(gd_item(instances, i));
    gd_container *mixers = gd_descendants(source.model, "AnimationMixer");
    source.mixer = gd_count(mixers) ? gd_as_object(gd_item(mixers, 0)) : NULL;
    return source;
}
