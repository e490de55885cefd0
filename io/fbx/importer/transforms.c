/* From a model's pivots, offsets and way of inheriting scale to a plain transform. */
#include "fbx/importer/importer.h"

#define ONES v3(1, 1, 1)

static vec3 read_vector(const fbx_object *model, const char *name, double absent) {
    double numbers[3] = {absent, absent, absent};
    flinch_fbx_property(model, name, numbers, 3);
    return v3((float)numbers[0], (float)numbers[1], (float)numbers[2]);
}

void flinch_fbx_describe_node(fbx_node *node) {
    const fbx_object *model = node->model;
    for (int32_t i = 0; i < COUNT_OF(node->properties); i++)
        node->properties[i] = read_vector(model, flinch_fbx_property_names[i], i == PROPERTY_SCALE);
    node->uses_pre_rotation =
        fbx_number(model, "RotationActive", 1) != 0 && fbx_number(model, "RotationSpaceForLimitOnly", 0) == 0;
    double order = fbx_number(model, "RotationOrder", 0), inheritance = fbx_number(model, "InheritType", 1);
    node->rotation_order = node->uses_pre_rotation && order > 0 && order < 6 ? (int32_t)order : 0;
    node->inheritance = inheritance == 0   ? INHERITS_ALONG_OWN_AXES
                        : inheritance == 2 ? INHERITS_ALL_BUT_PARENTS
                                           : INHERITS_AS_MATRIX;
}

static vec3 property_at(const fbx_node *node, fbx_property property, double time) {
    return flinch_fbx_vector_at(node->model, property, node->properties[property], time);
}

static vec3 own_scale(const fbx *doc, int32_t node, double time) {
    return node > 0 ? property_at(&doc->nodes[node], PROPERTY_SCALE, time) : ONES;
}

/* The product of the scales that reach the node from above, axis by axis. What is above a node that
 * inherits as a matrix is in that matrix, and stays there. */
static vec3 inherited_scale(const fbx *doc, int32_t node, double time) {
    vec3 scale = ONES;
    while (node > 0 && doc->nodes[node].inheritance != INHERITS_AS_MATRIX) {
        bool skips = doc->nodes[node].inheritance == INHERITS_ALL_BUT_PARENTS;
        node = doc->nodes[node].parent;
        scale = skips ? scale : v3_mul(scale, own_scale(doc, node, time));
    }
    return scale;
}

static vec3 parents_scale(const fbx *doc, int32_t node, double time) {
    int32_t parent = doc->nodes[node].parent;
    return v3_mul(inherited_scale(doc, parent, time), own_scale(doc, parent, time));
}

bool flinch_fbx_needs_helper(const fbx *doc, int32_t node, double time) {
    if (doc->nodes[node].inheritance == INHERITS_AS_MATRIX)
        return false;
    vec3 scale = parents_scale(doc, node, time);
    return fabsf(scale.x - scale.y) + fabsf(scale.x - scale.z) > 1e-3f * fabsf(scale.x);
}

static float inverse_or_one(float x) {
    return fabsf(x) > 1e-12f ? 1 / x : 1;
}

flinch_transform flinch_fbx_local_at(const fbx *doc, int32_t index, double time, flinch_transform *helper) {
    const fbx_node *node = &doc->nodes[index];
    quat turn =
        flinch_fbx_rotation_at(node->model, node->properties[PROPERTY_ROTATION], node->rotation_order, time);
    if (node->uses_pre_rotation)
        turn =
            quat_mul(quat_mul(flinch_fbx_from_euler(property_at(node, PROPERTY_PRE_ROTATION, time), 0), turn),
                     quat_inverse(flinch_fbx_from_euler(property_at(node, PROPERTY_POST_ROTATION, time), 0)));
    vec3 scale = own_scale(doc, index, time), pivot = property_at(node, PROPERTY_ROTATION_PIVOT, time);
    vec3 scaled_origin = v3_add(property_at(node, PROPERTY_SCALING_OFFSET, time),
                                v3_mul(property_at(node, PROPERTY_SCALING_PIVOT, time), v3_sub(ONES, scale)));
    vec3 at = v3_add(property_at(node, PROPERTY_TRANSLATION, time),
                     property_at(node, PROPERTY_ROTATION_OFFSET, time));
    at = v3_add(v3_add(at, pivot), quat_rotate(turn, v3_sub(scaled_origin, pivot)));
    flinch_transform local = {v3_scale(at, doc->unit), quat_unit(turn), scale};
    if (node->inheritance == INHERITS_AS_MATRIX ||
        (node->inheritance == INHERITS_ALONG_OWN_AXES && !node->helper))
        return local;

    vec3 above = parents_scale(doc, index, time);
    vec3 undo = v3(inverse_or_one(above.x), inverse_or_one(above.y), inverse_or_one(above.z));
    local.scale = v3_mul(scale, inherited_scale(doc, index, time));
    if (!node->helper) {
        local.scale = v3_mul(local.scale, undo);
        return local;
    }
    *helper = (flinch_transform){local.translation, quat_identity(), undo};
    local.translation = v3(0, 0, 0);
    return local;
}

mat3x4 flinch_fbx_geometric(const fbx *doc, int32_t node) {
    const fbx_object *model = doc->nodes[node].model;
    return mat_from_transform(
        &(flinch_transform){v3_scale(read_vector(model, "GeometricTranslation", 0), doc->unit),
                            flinch_fbx_from_euler(read_vector(model, "GeometricRotation", 0), 0),
                            read_vector(model, "GeometricScaling", 1)});
}
