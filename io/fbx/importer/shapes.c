/* Blend shapes, as morph targets. A channel with in-between shapes gives a morph for each. */
#include "fbx/importer/importer.h"

float flinch_fbx_shape_weight(const fbx_shape *shape, float percent) {
    int side = percent > shape->full;
    side = shape->neighbours[side] == shape->full ? !side : side;
    float span = shape->full - shape->neighbours[side];
    float weight = span != 0 ? (percent - shape->neighbours[side]) / span : 0;
    return shape->runs_on[side] ? weight : max_f(0, weight);
}

static int by_full(const void *a, const void *b) {
    float left = ((const fbx_shape *)a)->full, right = ((const fbx_shape *)b)->full;
    return (left > right) - (left < right);
}

static void find_neighbours(fbx_shape *shapes, int32_t count) {
    const float ends[2] = {min_f(0, shapes[0].full), max_f(0, shapes[count - 1].full)};
    for (int32_t i = 0; i < count; i++) {
        float full = shapes[i].full, below = i > 0 ? shapes[i - 1].full : ends[0];
        float above = i + 1 < count ? shapes[i + 1].full : ends[1];
        shapes[i].neighbours[0] = full > 0 ? max_f(below, 0) : below;
        shapes[i].neighbours[1] = full < 0 ? min_f(above, 0) : above;
        for (int side = 0; side < 2; side++)
            shapes[i].runs_on[side] = shapes[i].neighbours[side] == ends[side];
    }
}

/* A channel's last shape goes by its name, but for Maya's "blendShape1.smile". */
static const char *morph_name(loader *load, const fbx_object *channel, const fbx_object *shape,
                              bool is_last) {
    const char *own = fbx_string(load, shape->name), *name = fbx_string(load, channel->name),
               *dot = strchr(name, '.');
    return !is_last || (dot && strcmp(dot + 1, own) == 0) ? own : name;
}

/* With no room yet, it only counts. */
static void list_channel(fbx *doc, const fbx_object *plain, const fbx_object *channel) {
    draft *file = doc->file;
    int32_t first = file->morph_count, count = 0, full_count, index = 0;
    FOR_EACH_LINK (link, channel->children, "Geometry", "Shape")
        count++;
    file->morph_count += count;
    if (!doc->shapes || count == 0)
        return;
    const double *fulls = flinch_fbx_array(&doc->records, channel->record, "FullWeights", &full_count);
    double rest = flinch_fbx_value(flinch_fbx_child(channel->record, "DeformPercent"), 0).number;
    FOR_EACH_LINK (link, channel->children, "Geometry", "Shape") {
        doc->shapes[first + index] =
            (fbx_shape){.channel = channel,
                        .geometry = link->object,
                        .plain = plain,
                        .rest = (float)fbx_number(channel, "DeformPercent", rest),
                        .full = fulls && full_count == count ? (float)fulls[index] : 100,
                        .is_masked = count == 1 && full_count > 1};
        index++;
    }
    qsort(doc->shapes + first, (size_t)count, sizeof *doc->shapes, by_full);
    find_neighbours(doc->shapes + first, count);
    for (int32_t i = first; i < first + count; i++)
        file->morphs[i].name =
            morph_name(doc->load, channel, doc->shapes[i].geometry, i + 1 == first + count);
}

static void list_geometry(fbx *doc, const fbx_object *geometry) {
    FOR_EACH_LINK (deformer, geometry->children, "Deformer", "BlendShape")
        FOR_EACH_LINK (channel, deformer->object->children, "Deformer", "BlendShapeChannel")
            if (doc->file->morph_count <= FLINCH_MAX_FILE_MORPHS)
                list_channel(doc, geometry, channel->object);
}

static void list_channels(fbx *doc) {
    draft *file = doc->file;
    file->morph_count = 0;
    for (int32_t node = 1; node < doc->model_count; node++) {
        if (doc->nodes[node].imported->mNumMeshes == 0)
            continue;
        file->nodes[node].first_morph = file->morph_count;
        FOR_EACH_LINK (geometry, doc->nodes[node].model->children, "Geometry", NULL)
            list_geometry(doc, geometry->object);
        file->nodes[node].morph_count = file->morph_count - file->nodes[node].first_morph;
    }
}

bool flinch_fbx_list_shapes(fbx *doc) {
    draft *file = doc->file;
    list_channels(doc);
    if (file->morph_count > FLINCH_MAX_FILE_MORPHS)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "it has over %d morph targets, the limit",
                      FLINCH_MAX_FILE_MORPHS);
    file->morphs = TAKE(doc->load, flinch_morph, file->morph_count);
    doc->shapes = TAKE(doc->load, fbx_shape, file->morph_count);
    if (!file->morphs || !doc->shapes)
        return false;
    list_channels(doc);
    for (int32_t i = 0; i < file->morph_count; i++)
        file->morphs[i].weight = flinch_fbx_shape_weight(&doc->shapes[i], doc->shapes[i].rest);
    return !failed(doc->load);
}

/* `slots` is each point's place in the shape's arrays, plus one. */
static flinch_offsets read_offsets(fbx *doc, const fbx_shape *shape, const char *name,
                                   const fbx_welding *weld, const int32_t *slots, float scale) {
    int32_t count, share_count, moved = 0;
    /* Blender gives a lone shape's "FullWeights" for each of its points, as a mask. */
    const double *shares =
        flinch_fbx_array(&doc->records, shape->channel->record, "FullWeights", &share_count);
    const double *numbers = flinch_fbx_array(&doc->records, shape->geometry->record, name, &count);
    for (int32_t i = 0; numbers && i < weld->count; i++)
        moved += slots[weld->points[weld->corners[i]]] > 0;
    uint32_t *vertices = TAKE(doc->load, uint32_t, moved);
    vec3 *values = TAKE(doc->load, vec3, moved);
    flinch_offsets offsets = {0, vertices, values};
    for (int32_t i = 0; numbers && vertices && values && i < weld->count; i++) {
        int32_t slot = slots[weld->points[weld->corners[i]]] - 1;
        const double *own = slot >= 0 && slot < count / 3 ? numbers + 3 * slot : (const double[3]){0};
        if (own[0] != 0 || own[1] != 0 || own[2] != 0) {
            vertices[offsets.count] = (uint32_t)i;
            values[offsets.count++] = v3_scale(
                v3((float)own[0], (float)own[1], (float)own[2]),
                shares && shape->is_masked && slot < share_count ? scale * (float)shares[slot] / 100 : scale);
        }
    }
    return offsets;
}

static void add_offsets(flinch_offsets offsets, float weight, float *values) {
    for (int32_t i = 0; values && i < offsets.count; i++)
        ((vec3 *)values)[offsets.vertices[i]] =
            v3_along(((vec3 *)values)[offsets.vertices[i]], offsets.values[i], weight);
}

bool flinch_fbx_read_targets(fbx *doc, const fbx_welding *weld, draft_vertices *to) {
    const draft_node *node = &doc->file->nodes[to->node];
    if (node->morph_count > 0 && !weld->points)
        return REFUSE(doc->load, FLINCH_UNSUPPORTED,
                      "the blend shapes of \"%.100s\" cannot be matched to its vertices", node->name);
    int32_t *slots = TAKE(doc->load, int32_t, weld->point_count);
    to->targets = TAKE(doc->load, draft_target, node->morph_count);
    for (int32_t i = 0; slots && to->targets && i < node->morph_count; i++) {
        const fbx_shape *shape = &doc->shapes[node->first_morph + i];
        if (shape->plain != weld->geometry)
            continue;
        int32_t count;
        const double *points = flinch_fbx_array(&doc->records, shape->geometry->record, "Indexes", &count);
        memset(slots, 0, (size_t)weld->point_count * sizeof *slots);
        for (int32_t slot = 0; slot < count; slot++)
            if (points[slot] >= 0 && points[slot] < weld->point_count)
                slots[(int32_t)points[slot]] = slot + 1;
        float weight = doc->file->morphs[node->first_morph + i].weight;
        to->targets[i].positions = read_offsets(doc, shape, "Vertices", weld, slots, doc->unit);
        to->targets[i].normals =
            to->normals ? read_offsets(doc, shape, "Normals", weld, slots, 1) : (flinch_offsets){0};
        add_offsets(to->targets[i].positions, weight, to->positions);
        add_offsets(to->targets[i].normals, weight, to->normals);
    }
    return !failed(doc->load);
}
