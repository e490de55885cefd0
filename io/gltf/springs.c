/* VRM's spring bones, of either version. */
#include "gltf/gltf.h"

static float number_or(const json *object, const char *key, float absent, float most) {
    const json *value = member(object, key);
    float number = value ? (float)flinch_json_number(value) : absent;
    return number >= 0 ? min_f(number, most) : 0;
}

/* VRM 0 misspells the stiffness, and has its vectors as objects in Unity's axes. */
static flinch_spring_def read_figures(gltf *doc, const json *from, bool is_old) {
    float way[3] = {0, -1, 0};
    const json *old_way = member(from, "gravityDir");
    if (!is_old)
        flinch_gltf_numbers(doc, from, "gravityDir", way, 3);
    for (int axis = 0; is_old && old_way && axis < 3; axis++) {
        const json *value = member(old_way, (const char *[]){"x", "y", "z"}[axis]);
        way[axis] = value ? (float)flinch_json_number(value) * (axis == 2 ? -1.0f : 1.0f) : 0;
    }
    vec3 unit = v3_unit_or(v3(way[0], way[1], way[2]), v3(0, -1, 0));
    return (flinch_spring_def){
        .stiffness = number_or(from, is_old ? "stiffiness" : "stiffness", 1, 1e3f),
        .drag = number_or(from, "dragForce", 0.5f, 1),
        .radius = number_or(from, "hitRadius", 0, 1e3f),
        .gravity = v3_scale(v3_finite(unit) ? unit : v3(0, -1, 0), number_or(from, "gravityPower", 0, 1e3f))};
}

/* Each of a group's bones swings, with all that hangs from it. */
static void read_old(gltf *doc, const json *groups, flinch_spring_def *by_node, bool *swings) {
    const draft *file = doc->file;
    for (size_t g = 0; g < list_length(groups) && !failed(doc->load); g++) {
        const json *group = list_item(groups, g), *bones = member(group, "bones");
        flinch_spring_def figures = read_figures(doc, group, true);
        for (size_t i = 0; i < list_length(bones); i++) {
            const json *bone = list_item(bones, i);
            int32_t node = flinch_json_number(bone) < 0 ? FLINCH_NONE : index_of(doc, bone, "nodes");
            if (node != FLINCH_NONE) {
                by_node[node] = figures;
                swings[node] = true;
            }
        }
    }
    for (int32_t i = 0; i < file->node_count; i++) {
        int32_t node = file->order[i], parent = file->nodes[node].parent;
        if (!swings[node] && parent != FLINCH_NONE && swings[parent]) {
            by_node[node] = by_node[parent];
            swings[node] = true;
        }
    }
}

/* The last of a spring's joints only marks its tip. */
static void read_new(gltf *doc, const json *springs, flinch_spring_def *by_node, bool *swings) {
    for (size_t s = 0; s < list_length(springs) && !failed(doc->load); s++) {
        const json *joints = member(list_item(springs, s), "joints");
        for (size_t i = 0; i + 1 < list_length(joints); i++) {
            int32_t node = index_of(doc, member(list_item(joints, i), "node"), "nodes");
            if (node != FLINCH_NONE) {
                by_node[node] = read_figures(doc, list_item(joints, i), false);
                swings[node] = true;
            }
        }
    }
}

bool flinch_gltf_read_springs(gltf *doc) {
    draft *file = doc->file;
    const json *springs = member(extension(doc->root, "VRMC_springBone"), "springs");
    const json *groups = member(member(extension(doc->root, "VRM"), "secondaryAnimation"), "boneGroups");
    if (doc->clips_only || (!list_length(springs) && !list_length(groups)))
        return true;
    file->springs = TAKE(doc->load, flinch_spring_def, file->node_count);
    bool *swings = TAKE(doc->load, bool, file->node_count);
    if (!file->springs || !swings)
        return false;
    memset(swings, 0, (size_t)file->node_count * sizeof *swings);
    if (list_length(springs))
        read_new(doc, springs, file->springs, swings);
    else
        read_old(doc, groups, file->springs, swings);
    for (int32_t node = 0; node < file->node_count; node++)
        if (swings[node]) {
            file->springs[file->spring_count] = file->springs[node];
            file->springs[file->spring_count++].joint = node;
        }
    return !failed(doc->load);
}
