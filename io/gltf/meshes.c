/* The meshes of the nodes in the default scene. */
#include "gltf/gltf.h"

enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6
};

static const json *numbered(const json *attributes, const char *name, int32_t set) {
    char key[32];
    (void)snprintf(key, sizeof key, "%s_%d", name, set);
    return member(attributes, key);
}

static float *read_colors(gltf *doc, const json *attributes, int32_t count) {
    if (strcmp(text_of(item_for(doc, attributes, "COLOR_0", "accessors"), "type"), "VEC3") != 0)
        return flinch_gltf_floats(doc, member(attributes, "COLOR_0"), 4, &count);
    const float *rgb = flinch_gltf_floats(doc, member(attributes, "COLOR_0"), 3, &count);
    float *rgba = TAKE(doc->load, float, 4 * count);
    for (int32_t i = 0; rgb && rgba && i < 4 * count; i++)
        rgba[i] = i % 4 == 3 ? 1 : rgb[i / 4 * 3 + i % 4];
    return rgba;
}

static bool read_weight_set(gltf *doc, const json *attributes, int32_t set, draft_vertices *to) {
    const uint32_t *joints = flinch_gltf_integers(doc, numbered(attributes, "JOINTS", set), 4, &to->count);
    const float *weights =
        flinch_gltf_shared_floats(doc, numbered(attributes, "WEIGHTS", set), 4, &to->count);
    if (!joints || !weights)
        return DAMAGED(doc->load, "a mesh has JOINTS_%d and no WEIGHTS_%d", set, set);
    uint32_t joint_count = (uint32_t)doc->file->skins[to->skin].count;
    for (size_t i = 0; i < 4 * (size_t)to->count; i++) {
        if (joints[i] >= joint_count && weights[i] > 0) /* an unused place may hold anything */
            return DAMAGED(doc->load, "a vertex follows joint %u of skins[%d], which has %u", joints[i],
                           to->skin, joint_count);
        size_t at = i / 4 * to->influences + 4 * (size_t)set + i % 4;
        to->joints[at] = joints[i] < joint_count ? (uint16_t)joints[i] : 0;
        to->weights[at] = weights[i];
    }
    return true;
}

static bool read_weights(gltf *doc, const json *attributes, draft_vertices *to) {
    while (to->skin != FLINCH_NONE && numbered(attributes, "JOINTS", to->influences / 4))
        if ((to->influences += 4) > FLINCH_MAX_FILE_WEIGHTS)
            return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a vertex has over %d weights, the limit",
                          FLINCH_MAX_FILE_WEIGHTS);
    int32_t unread = to->influences / 4;
    if (to->skin != FLINCH_NONE &&
        (numbered(attributes, "WEIGHTS", unread) || numbered(attributes, "JOINTS", unread + 1)))
        return DAMAGED(doc->load, "a mesh has weights for JOINTS_%d or later, and no JOINTS_%d", unread,
                       unread);
    if (to->influences == 0) {
        to->skin = FLINCH_NONE;
        return true;
    }
    to->joints = TAKE(doc->load, uint16_t, (int64_t)to->count * to->influences);
    to->weights = TAKE(doc->load, float, (int64_t)to->count * to->influences);
    for (int32_t set = 0; set < to->influences / 4 && !failed(doc->load); set++)
        read_weight_set(doc, attributes, set, to);
    return !failed(doc->load);
}

static bool read_vertices(gltf *doc, int32_t node, const json *primitive, const gltf_look *look) {
    const json *attributes = member(primitive, "attributes"), *owner = item_at(doc, "nodes", node);
    draft_vertices *to = &doc->file->vertices[doc->file->vertices_count++];
    to->node = node;
    to->skin = index_of(doc, member(owner, "skin"), "skins");
    const json *positions = item_for(doc, attributes, "POSITION", "accessors");
    int32_t count = whole_of(doc, positions, "count", 0);
    if (count > FLINCH_MAX_VERTICES)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a mesh has %d vertices; the limit is %d", count,
                      FLINCH_MAX_VERTICES);
    to->positions = flinch_gltf_floats(doc, member(attributes, "POSITION"), 3, &to->count);
    if (!to->positions)
        return false;
    to->normals = flinch_gltf_floats(doc, member(attributes, "NORMAL"), 3, &to->count);
    if (to->normals) /* tangents mean nothing without them */
        to->tangents = flinch_gltf_floats(doc, member(attributes, "TANGENT"), 4, &to->count);
    to->uvs = flinch_gltf_floats(doc, numbered(attributes, "TEXCOORD", look->uv_set), 2, &to->count);
    to->colors = read_colors(doc, attributes, to->count);
    if (to->uvs && look->uv_transform)
        flinch_gltf_transform_uvs(doc, look->uv_transform, to->uvs, to->count);
    flinch_gltf_read_targets(doc, member(primitive, "targets"), to);
    return read_weights(doc, attributes, to) && !failed(doc->load);
}

/* Which of a primitive's corners is the `i`th corner of its triangles. */
static int32_t corner_of(int32_t mode, int32_t i) {
    int32_t triangle = i / 3, corner = i % 3;
    if (mode == MODE_STRIP)
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return i;
}

static bool read_triangles(gltf *doc, const json *primitive, int32_t mode, draft_part *part) {
    int32_t vertex_count = doc->file->vertices[part->vertices].count, count = part->index_count;
    mode = part->indices ? MODE_TRIANGLES : mode; /* Draco has given them */
    const uint32_t *corners =
        part->indices ? part->indices : flinch_gltf_integers(doc, member(primitive, "indices"), 1, &count);
    count = corners ? count : vertex_count;
    int32_t triangles = mode == MODE_TRIANGLES ? count / 3 : max_i(count - 2, 0);
    if (triangles > 2 * FLINCH_MAX_VERTICES)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a mesh has %d triangles; the limit is %d", triangles,
                      2 * FLINCH_MAX_VERTICES);
    part->index_count = 3 * triangles;
    part->indices = TAKE_UNSET(doc->load, uint32_t, part->index_count);
    for (int32_t i = 0; part->indices && i < part->index_count; i++) {
        part->indices[i] = corners ? corners[corner_of(mode, i)] : (uint32_t)corner_of(mode, i);
        if (part->indices[i] >= (uint32_t)vertex_count)
            return DAMAGED(doc->load, "a triangle of \"%.100s\" uses vertex %u of %d", part->name,
                           part->indices[i], vertex_count);
    }
    return !failed(doc->load);
}

/* Exporters often give a mesh one set of vertices, and a primitive for each material. */
static bool share_vertices(loader *load, const json *a, const gltf_look *a_look, const json *b,
                           const gltf_look *b_look) {
    return a && a_look->uv_set == b_look->uv_set &&
           flinch_json_same(load, a_look->uv_transform, b_look->uv_transform) &&
           flinch_json_same(load, member(a, "attributes"), member(b, "attributes")) &&
           flinch_json_same(load, member(a, "targets"), member(b, "targets"));
}

static bool has_plain_copy(gltf *doc, const json *primitive) {
    return member(item_for(doc, member(primitive, "attributes"), "POSITION", "accessors"), "bufferView");
}

static bool read_mesh(gltf *doc, int32_t node, const json *mesh) {
    draft *file = doc->file;
    const char *name = *text_of(mesh, "name") ? text_of(mesh, "name") : file->nodes[node].name;
    const json *previous = NULL;
    gltf_look previous_look = {0};
    for (int32_t i = 0; i < length_of(mesh, "primitives"); i++) {
        const json *primitive = list_item(member(mesh, "primitives"), (size_t)i);
        int32_t mode = whole_of(doc, primitive, "mode", MODE_TRIANGLES);
        if (mode > MODE_FAN)
            return DAMAGED(doc->load, "a primitive of \"%.100s\" has the unknown mode %d", name, mode);
        if (mode < MODE_TRIANGLES || !member(member(primitive, "attributes"), "POSITION"))
            continue; /* points and lines are not skin */
        gltf_look look = flinch_gltf_look(doc, item_for(doc, primitive, "material", "materials"));
        draft_part *part = &file->parts[file->part_count++];
        *part = (draft_part){.name = flinch_io_copy_name(doc->load, name), .image = look.image};
        bool packed = extension(primitive, GLTF_DRACO) && !has_plain_copy(doc, primitive);
#ifdef FLINCH_HAS_DRACO
        if (packed && !flinch_gltf_unpack_draco(doc, primitive, look.uv_set, part))
            return false;
#else
        if (packed)
            return REFUSE(doc->load, FLINCH_UNSUPPORTED,
                          "it is compressed with Draco, and this Flinch was built without it");
#endif
        if ((packed || !share_vertices(doc->load, previous, &previous_look, primitive, &look)) &&
            !read_vertices(doc, node, primitive, &look))
            return false;
        part->vertices = file->vertices_count - 1;
        memcpy(part->color, look.color, sizeof look.color);
        if (!read_triangles(doc, primitive, mode, part))
            return false;
        previous = primitive;
        previous_look = look;
    }
    return true;
}

/* Each node's mesh, if the node is in the default scene. A file with no scene shows every node. */
static const json **find_shown_meshes(gltf *doc) {
    const draft *file = doc->file;
    int32_t index = index_of(doc, member(doc->root, "scene"), "scenes");
    const json *scene = item_at(doc, "scenes", max_i(index, 0)), *roots = member(scene, "nodes");
    const json **meshes = TAKE(doc->load, const json *, file->node_count);
    bool *shown = TAKE(doc->load, bool, file->node_count);
    if (!meshes || !shown)
        return NULL;
    for (size_t i = 0; i < list_length(roots); i++) {
        int32_t root = index_of(doc, list_item(roots, i), "nodes");
        if (root != FLINCH_NONE)
            shown[root] = true;
    }
    for (int32_t i = 0; i < file->node_count; i++) {
        int32_t node = file->order[i], parent = file->nodes[node].parent;
        shown[node] |= parent == FLINCH_NONE ? !scene : shown[parent];
        meshes[node] = shown[node] ? item_for(doc, item_at(doc, "nodes", node), "mesh", "meshes") : NULL;
    }
    return meshes;
}

bool flinch_gltf_read_meshes(gltf *doc) {
    draft *file = doc->file;
    const json **meshes = find_shown_meshes(doc);
    if (!meshes || !flinch_gltf_list_morphs(doc, meshes))
        return false;
    uint64_t primitives = 0;
    for (int32_t i = 0; i < file->node_count; i++)
        primitives += (uint64_t)length_of(meshes[i], "primitives");
    file->vertices = TAKE(doc->load, draft_vertices, primitives);
    file->parts = TAKE(doc->load, draft_part, primitives);
    file->images = TAKE(doc->load, bytes, length_of(doc->root, "images"));
    doc->images = TAKE(doc->load, int32_t, length_of(doc->root, "images"));
    for (int32_t i = 0; i < file->node_count && !failed(doc->load); i++)
        read_mesh(doc, i, meshes[i]);
    return !failed(doc->load);
}
