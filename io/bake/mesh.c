/* Writes the mesh: one set of vertices and morph targets, and a primitive and a material for each part. */
#include "bake/bake.h"

enum {
    MODE_POINTS = 0,
    MODE_TRIANGLES = 4
};

static int32_t add_attribute(glb *out, json_t *attributes, const char *name, const void *data,
                             int32_t component, int32_t width) {
    if (!data)
        return FLINCH_NONE;
    int32_t accessor = flinch_glb_accessor(out, data, component, width, (size_t)out->bake->mesh->vertex_count,
                                           GLTF_VERTEX_VIEW);
    flinch_glb_set(out, attributes, name, json_integer(accessor));
    return accessor;
}

/* glTF allows a joint only one of a vertex's weights, so repeats are summed. */
static void gather_weights(const flinch_mesh_def *mesh, const uint16_t *slots, size_t vertex,
                           uint16_t *joints, float *weights) {
    size_t set_size = 4 * (size_t)mesh->vertex_count;
    const uint16_t *bones = mesh->bone_indices + vertex * mesh->influences;
    for (size_t k = 0; k < (size_t)mesh->influences; k++) {
        float weight = mesh->bone_weights[vertex * mesh->influences + k];
        size_t first = 0;
        while (bones[first] != bones[k])
            first++;
        size_t at = first / 4 * set_size + 4 * vertex + first % 4;
        joints[at] = weight > 0 ? slots[bones[k]] : joints[at];
        weights[at] = min_f(weights[at] + weight, 1);
    }
}

static void add_weights(glb *out, json_t *attributes, const uint16_t *slots) {
    const flinch_mesh_def *mesh = out->bake->mesh;
    size_t sets = (size_t)(mesh->influences + 3) / 4, set_size = 4 * (size_t)mesh->vertex_count;
    uint16_t *joints = ARENA_NEW(&out->scratch, uint16_t, sets * set_size);
    float *weights = ARENA_NEW(&out->scratch, float, sets *set_size);
    if (!joints || !weights)
        return;
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++)
        gather_weights(mesh, slots, vertex, joints, weights);
    for (size_t set = 0; set < sets; set++) {
        char name[32];
        (void)snprintf(name, sizeof name, "JOINTS_%zu", set);
        add_attribute(out, attributes, name, joints + set * set_size, GLTF_UNSIGNED_SHORT, 4);
        (void)snprintf(name, sizeof name, "WEIGHTS_%zu", set);
        add_attribute(out, attributes, name, weights + set * set_size, GLTF_FLOAT, 4);
    }
}

static json_t *write_attributes(glb *out, const uint16_t *slots) {
    const flinch_mesh_def *mesh = out->bake->mesh;
    json_t *attributes = json_object();
    flinch_glb_bound(out, add_attribute(out, attributes, "POSITION", mesh->positions, GLTF_FLOAT, 3),
                     mesh->positions, 3, mesh->vertex_count, false);
    float *colors = ARENA_COPY(&out->scratch, float, mesh->colors, 4 * mesh->vertex_count);
    float *tangents = ARENA_COPY(&out->scratch, float, mesh->tangents, 4 * mesh->vertex_count);
    for (int32_t i = 0; colors && i < 4 * mesh->vertex_count; i++)
        colors[i] = clamp_f(colors[i], 0, 1);
    for (int32_t i = 3; tangents && i < 4 * mesh->vertex_count; i += 4)
        tangents[i] = copysignf(1, tangents[i]);
    add_attribute(out, attributes, "NORMAL", mesh->normals, GLTF_FLOAT, 3);
    add_attribute(out, attributes, "TANGENT", tangents, GLTF_FLOAT, 4);
    add_attribute(out, attributes, "TEXCOORD_0", mesh->uvs, GLTF_FLOAT, 2);
    add_attribute(out, attributes, "COLOR_0", colors, GLTF_FLOAT, 4);
    add_weights(out, attributes, slots);
    return attributes;
}

static void add_target(glb *out, json_t *shared, json_t *extras, const char *name, flinch_offsets positions,
                       flinch_offsets normals) {
    int32_t count = out->bake->mesh->vertex_count;
    int32_t moved = flinch_glb_sparse(out, positions, count), turned = flinch_glb_sparse(out, normals, count);
    flinch_glb_bound(out, moved, (const float *)positions.values, 3, positions.count,
                     positions.count < count);
    flinch_glb_append(out, shared, "targets", json_pack("{si si}", "POSITION", moved, "NORMAL", turned));
    flinch_glb_append(out, extras, "targetNames", flinch_glb_name(out, name));
}

static void write_targets(glb *out, const bake_keys *keys, json_t *shared, json_t *extras) {
    const flinch_model *model = out->bake->def.model;
    for (int32_t i = 0; i < model->morph_count; i++)
        add_target(out, shared, extras, model->morphs[i].name, model->morphs[i].positions,
                   model->morphs[i].normals);
    for (int32_t i = 0; i < out->bake->frame_count; i++) {
        if (keys->targets[i] == FLINCH_NONE)
            continue;
        char name[32];
        (void)snprintf(name, sizeof name, "dent_%04d", i);
        add_target(out, shared, extras, name, keys->frames[i]->positions, keys->frames[i]->normals);
    }
}

static void write_textures(glb *out) {
    const flinch_model *model = out->bake->def.model;
    for (int32_t i = 0; i < model->image_count; i++) {
        const flinch_image *image = &model->images[i];
        const char *type = image->size > 0 && image->bytes[0] == 0xff ? "image/jpeg" : "image/png";
        int32_t view = flinch_glb_view(out, image->bytes, image->size, 0);
        flinch_glb_append(out, out->root, "images",
                          json_pack("{si ss}", "bufferView", view, "mimeType", type));
        flinch_glb_append(out, out->root, "textures", json_pack("{si}", "source", i));
    }
}

static int32_t write_material(glb *out, const flinch_part *part) {
    json_t *look = json_pack("{si sf}", "metallicFactor", 0, "roughnessFactor", 0.8);
    for (int i = 0; i < 4; i++)
        flinch_glb_append(out, look, "baseColorFactor", json_real(clamp_f(part->color[i], 0, 1)));
    if (part->texture >= 0 && out->bake->mesh->uvs)
        flinch_glb_set(out, look, "baseColorTexture", json_pack("{si}", "index", part->texture));
    return flinch_glb_append(out, out->root, "materials",
                             json_pack("{so so ss*}", "name", flinch_glb_name(out, part->name),
                                       "pbrMetallicRoughness", look, "alphaMode",
                                       part->color[3] < 1 ? "BLEND" : NULL));
}

static void write_part(glb *out, json_t *mesh, json_t *shared, const flinch_part *part) {
    json_t *primitive = json_copy(shared);
    flinch_glb_set(out, primitive, "material", json_integer(write_material(out, part)));
    flinch_glb_set(out, primitive, "mode",
                   json_integer(part->index_count > 0 ? MODE_TRIANGLES : MODE_POINTS));
    if (part->index_count > 0)
        flinch_glb_set(out, primitive, "indices",
                       json_integer(flinch_glb_accessor(out, out->bake->mesh->indices + part->first_index,
                                                        GLTF_UNSIGNED_INT, 1, (size_t)part->index_count,
                                                        GLTF_INDEX_VIEW)));
    flinch_glb_append(out, mesh, "primitives", primitive);
}

void flinch_bake_write_mesh(glb *out, const bake_keys *keys, const uint16_t *slots) {
    const flinch_model *model = out->bake->def.model;
    json_t *mesh = json_pack("{ss s{}}", "name", "Character", "extras");
    json_t *shared = json_pack("{so}", "attributes", write_attributes(out, slots));
    write_targets(out, keys, shared, json_object_get(mesh, "extras"));
    write_textures(out);
    for (int32_t i = 0; i < model->part_count; i++)
        if (model->parts[i].index_count > 0)
            write_part(out, mesh, shared, &model->parts[i]);
    if (!json_object_get(mesh, "primitives"))
        write_part(out, mesh, shared,
                   &(flinch_part){.index_count = out->bake->mesh->index_count,
                                  .color = {1, 1, 1, 1},
                                  .texture = FLINCH_NONE});
    json_decref(shared);
    flinch_glb_append(out, out->root, "meshes", mesh);
}
