/* A file's nodes hold whatever frame it was saved on. A humanoid is given its bind pose to rest in, since its
 * height, bodies and limits are all measured at rest. */
#include "flinch/rig.h"
#include "mend/mend.h"

/* A skin whose joints are turned by less than this from their binding is not posed. */
#define UNPOSED_TURN 0.02f
#define FEWEST_HUMANOID_JOINTS 10

/* Exporters give inverse bind matrices from one of these spaces. */
typedef enum bind_space {
    SPACE_SCENE,
    SPACE_MESH,
    SPACE_ARMATURE,
    SPACE_TOP_JOINT, /* none of those: wherever leaves the skin's top joint where it is */
    SPACE_COUNT
} bind_space;

typedef struct binder {
    const draft *file;
    const mat3x4 *posed;
    mat3x4 *bound;
    bool *placed;
} binder;

static mat3x4 skinning_matrix(const mat3x4 *worlds, const draft_skin *skin, int32_t place) {
    return mat_mul(&worlds[skin->nodes[place]], &skin->inverse_binds[place]);
}

static int32_t top_place(const draft *file, const draft_skin *skin) {
    int32_t top = 0;
    for (int32_t i = 1; i < skin->count; i++)
        top = file->nodes[skin->nodes[i]].joint < file->nodes[skin->nodes[top]].joint ? i : top;
    return top;
}

static bool is_posed(const binder *self, const draft_skin *skin) {
    mat3x4 first = skinning_matrix(self->posed, skin, 0);
    for (int32_t i = 1; i < skin->count; i++) {
        mat3x4 own = skinning_matrix(self->posed, skin, i);
        if (!is_near_identity(&skin->inverse_binds[i]) &&
            v3_length(quat_log(quat_mul(mat_rotation(&own), quat_inverse(mat_rotation(&first))))) >
                UNPOSED_TURN)
            return true;
    }
    return false;
}

static mat3x4 space_matrix(const binder *self, int32_t skin_index, bind_space space) {
    const draft *file = self->file;
    const draft_skin *skin = &file->skins[skin_index];
    int32_t top = top_place(file, skin), node = FLINCH_NONE;
    if (space == SPACE_TOP_JOINT)
        return skinning_matrix(self->posed, skin, top);
    for (int32_t i = 0; space == SPACE_MESH && i < file->vertices_count; i++)
        node = file->vertices[i].skin == skin_index ? file->vertices[i].node : node;
    return self->posed[space == SPACE_ARMATURE ? file->nodes[skin->nodes[top]].parent : node];
}

static mat3x4 bind_matrix(const mat3x4 *space, const draft_skin *skin, int32_t place) {
    mat3x4 bind = mat_inverse(&skin->inverse_binds[place]);
    return mat_mul(space, &bind);
}

/* Whether the skin's joints, bound in that space, are of the size that they have now and stand on y = 0. */
static bool stands_in(const binder *self, const draft_skin *skin, const mat3x4 *space) {
    mat3x4 now = skinning_matrix(self->posed, skin, top_place(self->file, skin));
    if (!(fabsf(mat_determinant(space) / mat_determinant(&now) - 1) < 0.3f))
        return false;
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int32_t i = 0; i < skin->count; i++) {
        mat3x4 bind = bind_matrix(space, skin, i);
        low = v3_min(low, mat_origin(&bind));
        high = v3_max(high, mat_origin(&bind));
    }
    return high.y > 0.7f * (high.z - low.z) && low.y > -0.05f * high.y && low.y < 0.15f * high.y;
}

/* A skin that shares a joint with one already bound is bound to match it. */
static void bind_skin(binder *self, int32_t index, bind_space kind) {
    const draft_skin *skin = &self->file->skins[index];
    mat3x4 space = space_matrix(self, index, kind);
    for (int32_t i = skin->count - 1; i >= 0; i--)
        if (self->placed[skin->nodes[i]])
            space = skinning_matrix(self->bound, skin, i);
    for (int32_t i = 0; i < skin->count; i++) {
        int32_t node = skin->nodes[i];
        mat3x4 bind = bind_matrix(&space, skin, i);
        float growth = mat_determinant(&bind) / mat_determinant(&self->posed[node]);
        /* Some exporters leave the identity for a joint that moves no skin. */
        if (self->placed[node] || !(growth > 0.1f && growth < 10) ||
            is_near_identity(&skin->inverse_binds[i]))
            continue;
        self->bound[node] = bind;
        self->placed[node] = true;
    }
}

static void rest_as_bound(const binder *self, draft *file) {
    for (int32_t i = 0; i < file->node_count; i++) {
        int32_t index = file->order[i];
        draft_node *node = &file->nodes[index];
        mat3x4 into = mat_inverse(&self->bound[node->parent]), local = mat_from_transform(&node->local);
        if (self->placed[index]) {
            local = mat_mul(&into, &self->bound[index]);
            node->local = mat_to_transform(&local);
            local = mat_from_transform(&node->local);
        }
        self->bound[index] = mat_mul(&self->bound[node->parent], &local);
    }
}

static bool is_humanoid(loader *load, draft *file) {
    owned_model bare = {.memory.allocator = load->def->allocator};
    flinch_anatomy anatomy = {.humanoid = false};
    if (flinch_io_build_skeleton(load, file, &bare))
        flinch_io_read_anatomy(load, &bare.model, &anatomy, NULL);
    flinch_io_free_model(&bare);
    return anatomy.humanoid;
}

/* A clip leaves a channel that it has no track for as the nodes were saved. */
static bool keep_saved_pose(loader *load, const draft *file, const draft_node *saved, const bool *placed,
                            draft_clip *clip) {
    static const float start = 0;
    uint8_t *tracked = TAKE(load, uint8_t, file->node_count);
    int32_t count = clip->track_count;
    if (!tracked || !flinch_io_add_tracks(load, clip, 3 * file->node_count))
        return false;
    for (int32_t i = 0; i < count; i++)
        tracked[clip->tracks[i].joint] |= (uint8_t)(1 << clip->tracks[i].channel);
    for (int32_t node = 0; node < file->node_count; node++) {
        const flinch_transform *local = &saved[node].local;
        const float *values[] = {&local->translation.x, &local->rotation.x, &local->scale.x};
        for (flinch_channel channel = 0; placed[node] && channel <= FLINCH_CHANNEL_SCALE; channel++)
            if (!(tracked[node] >> channel & 1))
                clip->tracks[count++] = (flinch_track){.joint = node,
                                                       .channel = channel,
                                                       .key_count = 1,
                                                       .times = &start,
                                                       .values = values[channel]};
    }
    clip->track_count = count;
    return true;
}

bool flinch_io_rest_in_bind_pose(loader *load, draft *file) {
    binder self = {.file = file, .posed = flinch_io_node_matrices(load, file)};
    int32_t main_skin = 0;
    for (int32_t i = 0; i < file->skin_count; i++)
        main_skin = file->skins[i].count > file->skins[main_skin].count ? i : main_skin;
    if (!self.posed || file->skin_count == 0 || file->skins[main_skin].count < FEWEST_HUMANOID_JOINTS ||
        !is_posed(&self, &file->skins[main_skin]))
        return !failed(load);
    self.bound = flinch_io_node_matrices(load, file);
    self.placed = TAKE(load, bool, file->node_count);
    draft_node *saved = TAKE(load, draft_node, file->node_count);
    if (!self.bound || !self.placed || !saved)
        return false;
    memcpy(saved, file->nodes, (size_t)file->node_count * sizeof *saved);

    bind_space kind = SPACE_SCENE;
    for (; kind < SPACE_TOP_JOINT; kind++) {
        mat3x4 space = space_matrix(&self, main_skin, kind);
        if (stands_in(&self, &file->skins[main_skin], &space))
            break;
    }
    bind_skin(&self, main_skin, kind);
    for (int32_t i = 0; i < file->skin_count; i++)
        bind_skin(&self, i, kind);
    rest_as_bound(&self, file);
    if (!is_humanoid(load, file)) {
        file->nodes = saved;
        return !failed(load);
    }
    for (int32_t i = 0; i < file->clip_count && !failed(load); i++)
        keep_saved_pose(load, file, saved, self.placed, &file->clips[i]);
    return !failed(load);
}
