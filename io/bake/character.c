/* Writes the nodes, the skin and the scene. */
#include "bake/bake.h"

static json_t *node_at(const glb *out, int32_t index) {
    return json_array_get(json_object_get(out->root, "nodes"), (size_t)index);
}

static int32_t add_node(glb *out, const char *name, int32_t parent) {
    int32_t index =
        flinch_glb_append(out, out->root, "nodes", json_pack("{so}", "name", flinch_glb_name(out, name)));
    if (parent != FLINCH_NONE)
        flinch_glb_append(out, node_at(out, parent), "children", json_integer(index));
    return index;
}

/* Gives the one node above all joints, which a skin must have. */
static int32_t write_joints(glb *out) {
    const flinch_skeleton_def *skeleton = out->bake->skeleton;
    int32_t tops = 0;
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        flinch_transform rest = bake_rest(out->bake, i);
        quat q = quat_unit(rest.rotation);
        json_t *node = node_at(out, add_node(out, skeleton->names[i], skeleton->parents[i]));
        flinch_glb_set_floats(out, node, "translation", (const float *)&rest.translation, 3);
        flinch_glb_set_floats(out, node, "rotation", (const float[]){q.x, q.y, q.z, q.w}, 4);
        flinch_glb_set_floats(out, node, "scale", (const float *)&rest.scale, 3);
        tops += skeleton->parents[i] == FLINCH_NONE;
    }
    if (tops == 1)
        return 0;
    int32_t top = add_node(out, "Skeleton", FLINCH_NONE);
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        if (skeleton->parents[i] == FLINCH_NONE)
            flinch_glb_append(out, node_at(out, top), "children", json_integer(i));
    return top;
}

static void store_matrix(float *to, const mat3x4 *m) {
    for (int i = 0; i < 16; i++)
        to[i] = i % 4 < 3 ? m->m[i % 4][i / 4] : (float)(i == 15);
}

/* A skin names a node only once, so a joint's second bone gets a node of its own beneath the joint. */
static const uint16_t *write_skin(glb *out) {
    const flinch_mesh_def *mesh = out->bake->mesh;
    const flinch_skeleton_def *skeleton = out->bake->skeleton;
    int32_t count = skeleton->joint_count;
    uint16_t *slots = ARENA_NEW(&out->scratch, uint16_t, mesh->bone_count);
    int32_t *uses = ARENA_NEW(&out->scratch, int32_t, count);
    float *binds = ARENA_NEW(&out->scratch, float, 16 * (count + mesh->bone_count));
    if (!slots || !uses || !binds)
        return NULL;
    json_t *skin = json_object();
    for (int32_t i = 0; i < count; i++) {
        mat3x4 unbound = mat_inverse(&flinch_skeleton_rest_matrices(mesh->skeleton)[i]);
        store_matrix(binds + 16 * i, &unbound);
        flinch_glb_append(out, skin, "joints", json_integer(i));
    }
    for (int32_t i = 0; i < mesh->bone_count; i++) {
        int32_t joint = mesh->bones[i].joint;
        slots[i] = (uint16_t)(uses[joint]++ ? count++ : joint);
        store_matrix(binds + 16 * slots[i], &mesh->bones[i].inverse_bind);
        if (slots[i] == joint)
            continue;
        char name[32];
        (void)snprintf(name, sizeof name, "binding_%d", slots[i]);
        flinch_glb_append(out, skin, "joints", json_integer(add_node(out, name, joint)));
    }
    flinch_glb_set(out, skin, "inverseBindMatrices",
                   json_integer(flinch_glb_accessor(out, binds, GLTF_FLOAT, 16, (size_t)count, 0)));
    flinch_glb_append(out, out->root, "skins", skin);
    return slots;
}

int32_t flinch_bake_write_character(glb *out, const bake_keys *keys) {
    json_t *scene = json_pack("{s[i]}", "nodes", write_joints(out));
    const uint16_t *slots = out->bake->mesh ? write_skin(out) : NULL;
    int32_t node = FLINCH_NONE;
    if (slots) {
        flinch_bake_write_mesh(out, keys, slots);
        node = flinch_glb_append(out, out->root, "nodes",
                                 json_pack("{ss si si}", "name", "Character", "mesh", 0, "skin", 0));
        flinch_glb_append(out, scene, "nodes", json_integer(node));
    }
    flinch_glb_append(out, out->root, "scenes", scene);
    flinch_glb_set(out, out->root, "scene", json_integer(0));
    return node;
}
