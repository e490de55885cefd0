/* The messages between the library and the importer. One function describes each, in both directions. The
 * importer's memory may have been corrupted, so every count and index that it sends is checked. */
#include "fbx/fbx.h"

#include <errno.h>
#include <sys/socket.h>

static bool stopped(const fbx_channel *channel) {
    return channel->broken || failed(channel->load);
}

static void require(fbx_channel *channel, bool holds) {
    channel->broken |= !holds && !failed(channel->load);
}

static void move(fbx_channel *channel, void *data, size_t size) {
    for (size_t done = 0; done < size && !stopped(channel);) {
        char *rest = (char *)data + done;
        ssize_t moved = channel->sending ? send(channel->socket, rest, size - done, MSG_NOSIGNAL)
                                         : recv(channel->socket, rest, size - done, 0);
        require(channel, moved > 0 || (moved < 0 && errno == EINTR));
        done += moved > 0 ? (size_t)moved : 0;
    }
}
#define MOVE(channel, value) move(channel, &(value), sizeof(value))

/* Once anything has gone wrong, it is `low`. */
static int32_t move_number(fbx_channel *channel, int32_t number, int32_t low, int32_t high) {
    MOVE(channel, number);
    require(channel, number >= low && number <= high);
    return stopped(channel) ? low : number;
}

/* Room for a list whose items are then moved one by one. */
static void *move_list(fbx_channel *channel, void *items, int32_t *count, size_t item_size) {
    *count = move_number(channel, *count, 0, INT32_MAX);
    return channel->sending ? items : flinch_io_take(channel->load, (uint64_t)*count, item_size, true);
}

static void *move_array(fbx_channel *channel, const void *items, int64_t count, size_t item_size) {
    void *array =
        channel->sending ? (void *)items : flinch_io_take(channel->load, (uint64_t)count, item_size, false);
    move(channel, array, (size_t)count * item_size);
    return array;
}

static float *move_floats_if_any(fbx_channel *channel, const float *floats, int64_t count) {
    return move_number(channel, floats != NULL, 0, 1) ? move_array(channel, floats, count, sizeof *floats)
                                                      : NULL;
}

static bytes move_bytes(fbx_channel *channel, bytes content) {
    int32_t size = move_number(channel, (int32_t)content.size, 0, FLINCH_MAX_LOAD_BYTES);
    return (bytes){move_array(channel, content.data, size, 1), (size_t)size};
}

static const char *move_text(fbx_channel *channel, const char *text) {
    bytes moved = move_bytes(channel, (bytes){(const uint8_t *)text, text ? strlen(text) + 1 : 0});
    require(channel, !stopped(channel) && moved.data && moved.size > 0 && moved.data[moved.size - 1] == 0);
    return stopped(channel) ? "" : (const char *)moved.data;
}

static const char *move_name(fbx_channel *channel, const char *name) {
    const char *moved = move_text(channel, name);
    return channel->sending ? name : flinch_io_copy_name(channel->load, moved);
}

static void move_node(fbx_channel *channel, const draft *file, draft_node *node) {
    node->name = move_name(channel, node->name);
    node->parent = move_number(channel, node->parent, FLINCH_NONE, file->node_count - 1);
    MOVE(channel, node->local);
    node->first_morph = move_number(channel, node->first_morph, 0, file->morph_count);
    node->morph_count = move_number(channel, node->morph_count, 0, file->morph_count - node->first_morph);
}

static void move_skin(fbx_channel *channel, const draft *file, draft_skin *skin) {
    skin->count = move_number(channel, skin->count, 1, FLINCH_MAX_BONES);
    skin->inverse_binds = move_array(channel, skin->inverse_binds, skin->count, sizeof(mat3x4));
    skin->nodes = move_array(channel, skin->nodes, skin->count, sizeof(int32_t));
    for (int32_t i = 0; i < skin->count && !stopped(channel); i++)
        require(channel, skin->nodes[i] >= 0 && skin->nodes[i] < file->node_count);
}

static void move_offsets(fbx_channel *channel, flinch_offsets *offsets, int32_t vertex_count) {
    offsets->count = move_number(channel, offsets->count, 0, vertex_count);
    offsets->values = move_array(channel, offsets->values, offsets->count, sizeof(vec3));
    offsets->vertices = move_array(channel, offsets->vertices, offsets->count, sizeof(uint32_t));
    for (int32_t i = 0; i < offsets->count && !stopped(channel); i++)
        require(channel, offsets->vertices[i] < (uint32_t)vertex_count && v3_finite(offsets->values[i]));
}

static void move_targets(fbx_channel *channel, const draft *file, draft_vertices *v) {
    int32_t count = stopped(channel) ? 0 : file->nodes[v->node].morph_count;
    if (!channel->sending && count > 0)
        v->targets = TAKE(channel->load, draft_target, count);
    for (int32_t i = 0; i < count && !stopped(channel); i++) {
        move_offsets(channel, &v->targets[i].positions, v->count);
        move_offsets(channel, &v->targets[i].normals, v->count);
    }
}

static void move_vertices(fbx_channel *channel, const draft *file, draft_vertices *v) {
    v->count = move_number(channel, v->count, 1, FLINCH_MAX_VERTICES);
    v->node = move_number(channel, v->node, 0, file->node_count - 1);
    v->skin = move_number(channel, v->skin, FLINCH_NONE, file->skin_count - 1);
    v->influences =
        move_number(channel, v->influences, 0, v->skin == FLINCH_NONE ? 0 : FLINCH_MAX_FILE_WEIGHTS);
    int64_t count = v->count, weight_count = count * v->influences;
    v->positions = move_array(channel, v->positions, 3 * count, sizeof(float));
    v->normals = move_floats_if_any(channel, v->normals, 3 * count);
    v->uvs = move_floats_if_any(channel, v->uvs, 2 * count);
    v->colors = move_floats_if_any(channel, v->colors, 4 * count);
    move_targets(channel, file, v);
    v->weights = move_array(channel, v->weights, weight_count, sizeof(float));
    v->joints = move_array(channel, v->joints, weight_count, sizeof(uint16_t));
    for (int64_t i = 0; i < weight_count && !stopped(channel); i++)
        require(channel, v->joints[i] < file->skins[v->skin].count);
}

/* Each part has vertices of its own. */
static void move_part(fbx_channel *channel, const fbx_import *import, int32_t index) {
    draft_part *part = &import->file->parts[index];
    part->name = move_name(channel, part->name);
    part->vertices = index;
    part->image = move_number(channel, part->image, 0, import->material_count - 1);
    part->index_count = 3 * move_number(channel, part->index_count / 3, 1, 2 * FLINCH_MAX_VERTICES);
    part->indices = move_array(channel, part->indices, part->index_count, sizeof(uint32_t));
    for (int32_t i = 0; i < part->index_count && !stopped(channel); i++)
        require(channel, part->indices[i] < (uint32_t)import->file->vertices[index].count);
}

static void move_material(fbx_channel *channel, fbx_material *material) {
    MOVE(channel, material->color);
    material->texture = move_text(channel, material->texture);
    material->embedded = move_bytes(channel, material->embedded);
}

static void move_clip(fbx_channel *channel, const draft *file, draft_clip *clip) {
    clip->name = move_name(channel, clip->name);
    MOVE(channel, clip->duration);
    clip->tracks = move_list(channel, clip->tracks, &clip->track_count, sizeof(flinch_track));
    for (int32_t i = 0; i < clip->track_count && !stopped(channel); i++) {
        flinch_track *track = &clip->tracks[i];
        track->joint = move_number(channel, track->joint, 0, file->node_count - 1);
        track->channel = (flinch_channel)move_number(channel, track->channel, 0, FLINCH_CHANNEL_SCALE);
        track->key_count = move_number(channel, track->key_count, 1, INT32_MAX);
        int64_t width = track->channel == FLINCH_CHANNEL_ROTATION ? 4 : 3;
        track->times = move_array(channel, track->times, track->key_count, sizeof(float));
        track->values = move_array(channel, track->values, width * track->key_count, sizeof(float));
    }
}

static void move_morph_track(fbx_channel *channel, const draft *file, flinch_morph_track *track) {
    track->clip = move_number(channel, track->clip, 0, file->clip_count - 1);
    track->first_morph = move_number(channel, track->first_morph, 0, file->morph_count - 1);
    track->morph_count = 1;
    track->key_count = move_number(channel, track->key_count, 1, INT32_MAX);
    track->times = move_array(channel, track->times, track->key_count, sizeof(float));
    track->values = move_array(channel, track->values, track->key_count, sizeof(float));
}

static void move_import(fbx_channel *channel, fbx_import *import) {
    draft *file = import->file;
    file->morphs = move_list(channel, file->morphs, &file->morph_count, sizeof(flinch_morph));
    require(channel, file->morph_count <= FLINCH_MAX_FILE_MORPHS);
    for (int32_t i = 0; i < file->morph_count && !stopped(channel); i++) {
        file->morphs[i].name = move_name(channel, file->morphs[i].name);
        MOVE(channel, file->morphs[i].weight);
    }
    file->nodes = move_list(channel, file->nodes, &file->node_count, sizeof(draft_node));
    for (int32_t i = 0; i < file->node_count && !stopped(channel); i++)
        move_node(channel, file, &file->nodes[i]);
    file->skins = move_list(channel, file->skins, &file->skin_count, sizeof(draft_skin));
    for (int32_t i = 0; i < file->skin_count && !stopped(channel); i++)
        move_skin(channel, file, &file->skins[i]);
    import->materials = move_list(channel, import->materials, &import->material_count, sizeof(fbx_material));
    for (int32_t i = 0; i < import->material_count && !stopped(channel); i++)
        move_material(channel, &import->materials[i]);
    file->vertices = move_list(channel, file->vertices, &file->vertices_count, sizeof(draft_vertices));
    file->parts = move_list(channel, file->parts, &file->part_count, sizeof(draft_part));
    require(channel, file->part_count == file->vertices_count);
    for (int32_t i = 0; i < file->part_count && !stopped(channel); i++) {
        move_vertices(channel, file, &file->vertices[i]);
        move_part(channel, import, i);
    }
    file->clips = move_list(channel, file->clips, &file->clip_count, sizeof(draft_clip));
    for (int32_t i = 0; i < file->clip_count && !stopped(channel); i++)
        move_clip(channel, file, &file->clips[i]);
    file->morph_tracks =
        move_list(channel, file->morph_tracks, &file->morph_track_count, sizeof(flinch_morph_track));
    for (int32_t i = 0; i < file->morph_track_count && !stopped(channel); i++)
        move_morph_track(channel, file, &file->morph_tracks[i]);
}

bool flinch_fbx_transfer_request(fbx_channel *channel, bytes *content, bool *clips_only) {
    MOVE(channel, channel->load->bytes_read); /* the importer unpacks within the same limit */
    *clips_only = move_number(channel, *clips_only, 0, 1);
    *content = move_bytes(channel, *content);
    return !stopped(channel);
}

bool flinch_fbx_transfer_reply(fbx_channel *channel, flinch_error *error, fbx_import *import) {
    error->status = (flinch_status)move_number(channel, error->status, FLINCH_OK, FLINCH_BAD_FILE);
    if (error->status == FLINCH_OK)
        move_import(channel, import);
    else
        error_write(error, error->status, "%s", move_text(channel, error->message));
    return !stopped(channel);
}
