/* Nodes, skins and VRM's humanoid bones and constraints. */
#include "gltf/gltf.h"
#include "mend/mend.h"

#define VRM_CONSTRAINT "VRMC_node_constraint"
/* Of a joint's distance from the origin. */
#define SAME_PIVOT 0.02f

static const char *const vrm_bones[FLINCH_ROLE_COUNT] = {
    "hips",         "spine",    "chest",         "neck",          "head",      "leftUpperArm",
    "leftLowerArm", "leftHand", "rightUpperArm", "rightLowerArm", "rightHand", "leftUpperLeg",
    "leftLowerLeg", "leftFoot", "rightUpperLeg", "rightLowerLeg", "rightFoot"};

static flinch_transform read_transform(gltf *doc, const json *node) {
    float m[16], t[3] = {0, 0, 0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    if (flinch_gltf_numbers(doc, node, "matrix", m, 16)) {
        mat3x4 matrix = mat_from_gltf(m);
        return mat_to_transform(&matrix);
    }
    flinch_gltf_numbers(doc, node, "translation", t, 3);
    flinch_gltf_numbers(doc, node, "rotation", r, 4);
    flinch_gltf_numbers(doc, node, "scale", s, 3);
    return (flinch_transform){v3(t[0], t[1], t[2]), quat_unit(quat_of(r[0], r[1], r[2], r[3])),
                              v3(s[0], s[1], s[2])};
}

static bool adopt_children(gltf *doc, int32_t parent) {
    const json *children = member(item_at(doc, "nodes", parent), "children");
    for (size_t i = 0; i < list_length(children); i++) {
        int32_t child = index_of(doc, list_item(children, i), "nodes");
        if (child == FLINCH_NONE)
            return false;
        draft_node *node = &doc->file->nodes[child];
        if (node->parent != FLINCH_NONE && node->parent != parent)
            return DAMAGED(doc->load, "nodes[%d] has two parents, %d and %d", child, node->parent, parent);
        node->parent = parent;
    }
    return true;
}

static bool read_skin(gltf *doc, int32_t index, draft_skin *skin) {
    const json *from = item_at(doc, "skins", index);
    skin->count = length_of(from, "joints");
    if (skin->count == 0)
        return DAMAGED(doc->load, "skins[%d] has no joints", index);
    if (skin->count > FLINCH_MAX_BONES)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "skins[%d] has %d joints; the limit is %d", index,
                      skin->count, FLINCH_MAX_BONES);
    int32_t matrix_count = 0;
    const float *matrices = flinch_gltf_floats(doc, member(from, "inverseBindMatrices"), 16, &matrix_count);
    if (matrices && matrix_count < skin->count)
        return DAMAGED(doc->load, "skins[%d] has %d joints and %d inverse bind matrices", index, skin->count,
                       matrix_count);
    skin->nodes = TAKE(doc->load, int32_t, skin->count);
    skin->inverse_binds = TAKE(doc->load, mat3x4, skin->count);
    for (int32_t i = 0; i < skin->count && !failed(doc->load); i++) {
        skin->nodes[i] = index_of(doc, list_item(member(from, "joints"), (size_t)i), "nodes");
        skin->inverse_binds[i] = matrices ? mat_from_gltf(matrices + 16 * i) : mat_identity();
    }
    return !failed(doc->load);
}

/* VRM 1 has an object of bones by name; VRM 0 has a list, with -1 for a bone that is not there. */
static int32_t find_vrm_bone(gltf *doc, const json *bones, const char *name) {
    const json *bone = member(bones, name);
    for (size_t i = 0; !bone && i < list_length(bones); i++)
        if (strcmp(text_of(list_item(bones, i), "bone"), name) == 0)
            bone = list_item(bones, i);
    const json *node = member(bone, "node");
    return flinch_json_number(node) < 0 ? FLINCH_NONE : index_of(doc, node, "nodes");
}

static void read_roles(gltf *doc) {
    const json *vrm = extension(doc->root, "VRMC_vrm");
    const json *bones = member(member(vrm ? vrm : extension(doc->root, "VRM"), "humanoid"), "humanBones");
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++) {
        int32_t node = role == FLINCH_ROLE_CHEST ? find_vrm_bone(doc, bones, "upperChest") : FLINCH_NONE;
        doc->file->role_nodes[role] = node != FLINCH_NONE ? node : find_vrm_bone(doc, bones, vrm_bones[role]);
        doc->file->has_roles |= doc->file->role_nodes[role] != FLINCH_NONE;
    }
}

/* The node that a constraint turns it with wholly: a rotation's source, or the bone that ends at an aim's. */
static int32_t find_copied(gltf *doc, const json *constraint) {
    const json *aim = member(constraint, "aim"), *kind = aim ? aim : member(constraint, "rotation");
    int32_t source = index_of(doc, member(kind, "source"), "nodes");
    if (source == FLINCH_NONE ||
        (member(kind, "weight") && flinch_json_number(member(kind, "weight")) < 0.99))
        return FLINCH_NONE;
    return aim ? doc->file->nodes[source].parent : source;
}

static bool is_required(const gltf *doc, const char *name) {
    for (int32_t i = 0; i < length_of(doc->root, "extensionsRequired"); i++)
        if (as_text(item_at(doc, "extensionsRequired", i)) &&
            strcmp(as_text(item_at(doc, "extensionsRequired", i)), name) == 0)
            return true;
    return false;
}

/* A constraint is kept if hanging one node from another does its work, as it does when they share a pivot. */
static bool read_constraints(gltf *doc) {
    draft *file = doc->file;
    const mat3x4 *worlds = NULL;
    for (int32_t i = 0; i < file->node_count && !failed(doc->load); i++) {
        const json *constraint = member(extension(item_at(doc, "nodes", i), VRM_CONSTRAINT), "constraint");
        if (!constraint || (!worlds && !(worlds = flinch_io_node_matrices(doc->load, file))))
            continue;
        int32_t copied = find_copied(doc, constraint);
        vec3 at = mat_origin(&worlds[i]);
        if (copied != FLINCH_NONE &&
            v3_distance(at, mat_origin(&worlds[copied])) <= SAME_PIVOT * v3_length(at))
            file->nodes[i].copied = copied + 1;
        else if (!doc->clips_only && is_required(doc, VRM_CONSTRAINT))
            return REFUSE(
                doc->load, FLINCH_UNSUPPORTED,
                "it requires %s, and \"%.100s\" has a roll, partial or distant one, which is not supported",
                VRM_CONSTRAINT, file->nodes[i].name);
    }
    return !failed(doc->load);
}

bool flinch_gltf_read_nodes(gltf *doc) {
    draft *file = doc->file;
    file->node_count = length_of(doc->root, "nodes");
    file->skin_count = length_of(doc->root, "skins");
    if (file->node_count > FLINCH_MAX_FILE_NODES)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "it has %d nodes; the limit is %d", file->node_count,
                      FLINCH_MAX_FILE_NODES);
    file->nodes = TAKE(doc->load, draft_node, file->node_count);
    file->skins = TAKE(doc->load, draft_skin, file->skin_count);
    for (int32_t i = 0; i < file->node_count && !failed(doc->load); i++) {
        const json *node = item_at(doc, "nodes", i);
        file->nodes[i] = (draft_node){.name = flinch_io_copy_name(doc->load, text_of(node, "name")),
                                      .parent = FLINCH_NONE,
                                      .local = read_transform(doc, node)};
    }
    for (int32_t i = 0; i < file->node_count && !failed(doc->load); i++)
        adopt_children(doc, i);
    for (int32_t i = 0; i < file->skin_count && !failed(doc->load); i++)
        read_skin(doc, i, &file->skins[i]);
    read_roles(doc);
    return !failed(doc->load) && flinch_io_order_nodes(doc->load, file) && read_constraints(doc) &&
           flinch_gltf_read_springs(doc);
}
