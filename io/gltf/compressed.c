/* A primitive that is compressed with Draco: its accessors say what they hold, and one bufferView holds it
 * all. */
#include "gltf/draco.h"
#include "gltf/gltf.h"

static void unpack_attribute(gltf *doc, const draco_mesh *mesh, const json *primitive, const char *name) {
    const json *id = member(member(extension(primitive, GLTF_DRACO), "attributes"), name);
    int32_t index =
        id ? index_of(doc, member(member(primitive, "attributes"), name), "accessors") : FLINCH_NONE;
    if (index == FLINCH_NONE)
        return;
    const json *accessor = item_at(doc, "accessors", index);
    int32_t component = whole_of(doc, accessor, "componentType", 0), width = 4;
    while (width > 1 && strcmp(text_of(accessor, "type"), gltf_type(width)) != 0)
        width--;
    int32_t count = (int32_t)flinch_draco_vertex_count(mesh);
    uint8_t *values =
        TAKE_UNSET(doc->load, uint8_t, (size_t)count * (size_t)width * gltf_component_size(component));
    if (values && flinch_draco_attribute(mesh, (uint32_t)flinch_gltf_whole_value(doc, id, name), component,
                                         width, values))
        doc->unpacked[index] = (gltf_unpacked){values, count};
    else
        (void)DAMAGED(doc->load, "the Draco data has no %s of the type that accessors[%d] gives", name,
                      index);
}

static void unpack_attributes(gltf *doc, const draco_mesh *mesh, const json *primitive, int32_t uv_set) {
    static const char *const names[] = {"POSITION", "NORMAL", "TANGENT", "COLOR_0"};
    for (int32_t i = 0; i < COUNT_OF(names); i++)
        unpack_attribute(doc, mesh, primitive, names[i]);
    char name[32];
    (void)snprintf(name, sizeof name, "TEXCOORD_%d", uv_set);
    unpack_attribute(doc, mesh, primitive, name);
    for (int32_t i = 0; i < FLINCH_MAX_FILE_WEIGHTS / 2; i++) {
        (void)snprintf(name, sizeof name, "%s_%d", i % 2 ? "WEIGHTS" : "JOINTS", i / 2);
        unpack_attribute(doc, mesh, primitive, name);
    }
}

static void unpack_mesh(gltf *doc, const draco_mesh *mesh, const json *primitive, int32_t uv_set,
                        draft_part *part) {
    uint32_t vertices = flinch_draco_vertex_count(mesh), triangles = flinch_draco_triangle_count(mesh);
    if (vertices > FLINCH_MAX_VERTICES || triangles > 2 * FLINCH_MAX_VERTICES) {
        (void)REFUSE(doc->load, FLINCH_OVER_LIMIT, "a mesh is over the limit of %d vertices or %d triangles",
                     FLINCH_MAX_VERTICES, 2 * FLINCH_MAX_VERTICES);
        return;
    }
    part->index_count = 3 * (int32_t)triangles;
    part->indices = TAKE_UNSET(doc->load, uint32_t, part->index_count);
    if (part->indices)
        flinch_draco_triangles(mesh, part->indices);
    unpack_attributes(doc, mesh, primitive, uv_set);
}

bool flinch_gltf_unpack_draco(gltf *doc, const json *primitive, int32_t uv_set, draft_part *part) {
    int32_t view = index_of(doc, member(extension(primitive, GLTF_DRACO), "bufferView"), "bufferViews");
    bytes packed;
    if (!doc->unpacked)
        doc->unpacked = TAKE(doc->load, gltf_unpacked, length_of(doc->root, "accessors"));
    if (!doc->unpacked || !flinch_gltf_view(doc, view, &packed) || !flinch_io_spend(doc->load, packed.size))
        return false;
    draco_mesh *mesh = flinch_draco_decode(packed.data, packed.size);
    if (!mesh)
        return DAMAGED(doc->load, "the Draco data of bufferViews[%d] is damaged", view);
    unpack_mesh(doc, mesh, primitive, uv_set, part);
    flinch_draco_free(mesh);
    return !failed(doc->load);
}
