/* Morph targets. Each node that shows a mesh has morphs of its own, since it has its own weights. */
#include "gltf/gltf.h"

static void list_node_morphs(gltf *doc, int32_t node, const json *mesh) {
    const json *weights = member(item_at(doc, "nodes", node), "weights");
    const json *names = member(member(mesh, "extras"), "targetNames");
    const draft_node *owner = &doc->file->nodes[node];
    for (size_t i = 0; i < (size_t)owner->morph_count; i++) {
        double weight = flinch_json_number(list_item(weights ? weights : member(mesh, "weights"), i));
        doc->file->morphs[(size_t)owner->first_morph + i] =
            (flinch_morph){.name = flinch_io_copy_name(doc->load, as_text(list_item(names, i))),
                           .weight = fabs(weight) < 1e30 ? (float)weight : 0};
    }
}

/* A primitive may have none, beside others that have some. */
static int32_t count_targets(gltf *doc, const json *mesh) {
    int32_t count = 0, primitives = length_of(mesh, "primitives");
    if (!flinch_io_spend(doc->load, (uint64_t)primitives * sizeof(json)))
        return 0;
    for (int32_t i = 0; i < primitives; i++)
        count = max_i(count, length_of(list_item(member(mesh, "primitives"), (size_t)i), "targets"));
    return count;
}

bool flinch_gltf_list_morphs(gltf *doc, const json *const *meshes) {
    draft *file = doc->file;
    for (int32_t i = 0; i < file->node_count; i++) {
        int32_t count = count_targets(doc, meshes[i]);
        if (count > FLINCH_MAX_FILE_MORPHS - file->morph_count)
            return REFUSE(doc->load, FLINCH_OVER_LIMIT, "it has over %d morph targets, the limit",
                          FLINCH_MAX_FILE_MORPHS);
        file->nodes[i].first_morph = file->morph_count;
        file->nodes[i].morph_count = count;
        file->morph_count += count;
    }
    file->morphs = TAKE(doc->load, flinch_morph, file->morph_count);
    for (int32_t i = 0; file->morphs && i < file->node_count; i++)
        list_node_morphs(doc, i, meshes[i]);
    return !failed(doc->load);
}

static void add_offsets(flinch_offsets offsets, float weight, float *values, size_t width) {
    for (int32_t i = 0; values && weight != 0 && i < offsets.count; i++) {
        vec3 *value = (vec3 *)(values + width * offsets.vertices[i]);
        *value = v3_along(*value, offsets.values[i], weight);
    }
}

void flinch_gltf_read_targets(gltf *doc, const json *targets, draft_vertices *to) {
    const draft_node *node = &doc->file->nodes[to->node];
    to->targets = node->morph_count > 0 ? TAKE(doc->load, draft_target, node->morph_count) : NULL;
    for (int32_t i = 0; to->targets && i < node->morph_count && !failed(doc->load); i++) {
        const json *target = list_item(targets, (size_t)i);
        float weight = doc->file->morphs[node->first_morph + i].weight;
        to->targets[i].positions = flinch_gltf_offsets(doc, member(target, "POSITION"), to->count);
        to->targets[i].normals = flinch_gltf_offsets(doc, member(target, "NORMAL"), to->count);
        add_offsets(to->targets[i].positions, weight, to->positions, 3);
        add_offsets(to->targets[i].normals, weight, to->normals, 3);
        if (weight != 0)
            add_offsets(flinch_gltf_offsets(doc, member(target, "TANGENT"), to->count), weight, to->tangents,
                        4);
    }
}
