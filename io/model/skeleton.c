/* From a file's nodes to a skeleton. */
#include "model/draft.h"

/* Why a node is in the skeleton. A skin's joints have first claim on a repeated name. */
typedef enum claim {
    CLAIM_NONE,
    CLAIM_OTHER,
    CLAIM_JOINT
} claim;

bool flinch_io_order_nodes(loader *load, draft *file) {
    int32_t count = file->node_count;
    int32_t *sibling = TAKE(load, int32_t, count), *stack = TAKE(load, int32_t, count + 1);
    int32_t *child = TAKE(load, int32_t, count + 1); /* at parent + 1, so that the roots come first */
    file->order = TAKE(load, int32_t, count);
    if (!sibling || !stack || !child || !file->order)
        return false;
    for (int32_t i = 0; i <= count; i++)
        child[i] = FLINCH_NONE;
    for (int32_t i = count - 1; i >= 0; i--) {
        sibling[i] = child[file->nodes[i].parent + 1];
        child[file->nodes[i].parent + 1] = i;
    }
    int32_t ordered = 0, depth = 0;
    stack[depth++] = child[0];
    while (depth > 0) {
        int32_t node = stack[--depth];
        if (node == FLINCH_NONE)
            continue;
        file->order[ordered++] = node;
        stack[depth++] = sibling[node];
        stack[depth++] = child[node + 1];
    }
    return ordered == count || DAMAGED(load, "its nodes form a cycle: one is its own ancestor");
}

bool flinch_io_place_nodes(loader *load, draft *file, flinch_transform placement) {
    if (!v3_finite(placement.translation))
        return REFUSE(load, FLINCH_NOT_FINITE, "the offset is not finite");
    if (is_unmoved(&placement) || file->node_count == 0)
        return true;
    int32_t top = file->node_count;
    draft_node *nodes = TAKE(load, draft_node, top + 1);
    if (!nodes)
        return false;
    for (int32_t i = 0; i < top; i++) {
        nodes[i] = file->nodes[i];
        nodes[i].parent = nodes[i].parent == FLINCH_NONE ? top : nodes[i].parent;
    }
    nodes[top] = (draft_node){.name = "offset", .parent = FLINCH_NONE, .local = placement};
    file->nodes = nodes;
    file->node_count++;
    return flinch_io_order_nodes(load, file);
}

/* Joints, what hangs from them (sockets, the ends of chains), rigid parts, and the ancestors of them all. A
 * file with no skin gives every node. */
static claim *choose_nodes(loader *load, const draft *file) {
    claim *claims = TAKE(load, claim, file->node_count);
    if (!claims)
        return NULL;
    for (int32_t i = 0; i < file->skin_count; i++)
        for (int32_t j = 0; j < file->skins[i].count; j++)
            claims[file->skins[i].nodes[j]] = CLAIM_JOINT;
    for (int32_t i = 0; file->has_roles && i < FLINCH_ROLE_COUNT; i++)
        if (file->role_nodes[i] != FLINCH_NONE)
            claims[file->role_nodes[i]] = CLAIM_JOINT;
    for (int32_t i = 0; i < file->node_count; i++) {
        int32_t node = file->order[i], parent = file->nodes[node].parent;
        if (!claims[node] && (file->skin_count == 0 || (parent != FLINCH_NONE && claims[parent])))
            claims[node] = CLAIM_OTHER;
    }
    for (int32_t i = 0; i < file->vertices_count; i++)
        if (file->vertices[i].skin == FLINCH_NONE && !claims[file->vertices[i].node])
            claims[file->vertices[i].node] = CLAIM_OTHER;
    for (int32_t i = file->node_count - 1; i >= 0; i--) {
        int32_t node = file->order[i], parent = file->nodes[node].parent;
        if (claims[node] && parent != FLINCH_NONE && !claims[parent])
            claims[parent] = CLAIM_OTHER;
    }
    return claims;
}

/* An unnamed node is called after its place among the joints, which a file of clips is likely to share. */
static bool name_nodes(loader *load, draft *file, const claim *claims) {
    const char **names = TAKE(load, const char *, file->node_count);
    int32_t *nodes = TAKE(load, int32_t, file->node_count), count = 0;
    if (!names || !nodes)
        return false;
    for (claim wanted = CLAIM_JOINT; wanted != CLAIM_NONE; wanted--)
        for (int32_t i = 0; i < file->node_count; i++)
            if (claims[file->order[i]] == wanted)
                nodes[count++] = file->order[i];
    for (int32_t i = 0; i < count; i++) {
        char *made = *file->nodes[nodes[i]].name ? NULL : TAKE(load, char, 24);
        if (made)
            (void)snprintf(made, 24, "joint_%d", i);
        names[i] = made ? made : file->nodes[nodes[i]].name;
    }
    flinch_io_make_unique(load, names, count);
    for (int32_t i = 0; i < count; i++)
        file->nodes[nodes[i]].name = names[i];
    return !failed(load);
}

static bool keep_roles(loader *load, const draft *file, owned_model *owned) {
    if (!file->has_roles)
        return true;
    int32_t *joints = ARENA_NEW(&owned->memory, int32_t, FLINCH_ROLE_COUNT);
    if (!joints)
        return out_of_memory(load);
    for (int32_t i = 0; i < FLINCH_ROLE_COUNT; i++)
        joints[i] = file->role_nodes[i] == FLINCH_NONE ? FLINCH_NONE : file->nodes[file->role_nodes[i]].joint;
    owned->model.role_joints = joints;
    owned->model.role_count = FLINCH_ROLE_COUNT;
    return true;
}

static bool keep_springs(loader *load, const draft *file, owned_model *owned) {
    if (!file->spring_count)
        return true;
    flinch_spring_def *springs =
        ARENA_COPY(&owned->memory, flinch_spring_def, file->springs, file->spring_count);
    if (!springs)
        return out_of_memory(load);
    int32_t count = 0;
    for (int32_t i = 0; i < file->spring_count; i++) {
        springs[count] = file->springs[i];
        springs[count].joint = file->nodes[file->springs[i].joint].joint;
        count += springs[count].joint != FLINCH_NONE;
    }
    owned->model.springs = springs;
    owned->model.spring_count = count;
    return true;
}

int32_t flinch_io_choose_joints(loader *load, draft *file) {
    const claim *claims = choose_nodes(load, file);
    if (!claims)
        return 0;
    int32_t count = 0;
    for (int32_t i = 0; i < file->node_count; i++)
        file->nodes[file->order[i]].joint = claims[file->order[i]] ? count++ : FLINCH_NONE;
    if (count == 0)
        return DAMAGED(load, "it holds no character: there are no nodes");
    if (count > FLINCH_MAX_JOINTS)
        return REFUSE(load, FLINCH_OVER_LIMIT, "it has %d joints; the limit is %d", count, FLINCH_MAX_JOINTS);
    return name_nodes(load, file, claims) ? count : 0;
}

bool flinch_io_build_skeleton(loader *load, draft *file, owned_model *owned) {
    int32_t count = flinch_io_choose_joints(load, file);
    const char **names = TAKE(load, const char *, count);
    int32_t *parents = TAKE(load, int32_t, count);
    flinch_transform *rest = TAKE(load, flinch_transform, count);
    if (!names || !parents || !rest)
        return false;
    for (const draft_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        if (node->joint == FLINCH_NONE)
            continue;
        names[node->joint] = node->name;
        parents[node->joint] = node->parent == FLINCH_NONE ? FLINCH_NONE : file->nodes[node->parent].joint;
        rest[node->joint] = node->local;
    }
    flinch_skeleton_def def = flinch_default_skeleton_def();
    def.joint_count = count;
    def.names = names;
    def.parents = parents;
    def.rest = rest;
    def.simd = load->def->simd;
    def.allocator = load->def->allocator;
    flinch_skeleton *skeleton = NULL;
    if (flinch_skeleton_create(&def, &skeleton, &load->error) != FLINCH_OK)
        return false;
    owned->model.skeleton = skeleton;
    return keep_roles(load, file, owned) && keep_springs(load, file, owned);
}
