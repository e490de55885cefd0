/* Gives nodes other parents, and writes their tracks anew so that each clip moves them as it did. */
#include "flinch/pose.h"
#include "mend/mend.h"

/* A joint that swings on one parent does not go straight on another, so keys are at least this dense. */
#define KEY_RATE 60.0f

typedef struct rehanger {
    loader *load;
    draft *file;
    const rehanging *plan;
    const flinch_skeleton *skeleton; /* as it was */
    const mat3x4 *rest;              /* by node, as is `worlds` */
    mat3x4 *joints, *worlds;
    flinch_pose *pose;
    int32_t *changed, changed_count;
    bool *moves; /* in the clip in hand */
} rehanger;

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Every key's time, and the instant before each step. */
static float *gather_times(loader *load, const draft_clip *clip, int64_t *count) {
    int64_t most = 1;
    for (int32_t i = 0; i < clip->track_count; i++)
        most += 2 * (int64_t)clip->tracks[i].key_count;
    float *times = TAKE(load, float, most);
    *count = 1;
    for (const flinch_track *track = clip->tracks; times && track < clip->tracks + clip->track_count;
         track++) {
        bool repeats = track > clip->tracks && track->times == track[-1].times &&
                       track->key_count == track[-1].key_count &&
                       track->interpolation == track[-1].interpolation;
        for (int32_t key = 0; !repeats && key < track->key_count; key++) {
            times[(*count)++] = max_f(track->times[key], 0);
            if (key > 0 && track->interpolation == FLINCH_INTERPOLATION_STEP)
                times[(*count)++] = max_f(track->times[key] - 1e-4f, 0);
        }
    }
    if (times)
        qsort(times, (size_t)*count, sizeof *times, ascending);
    return times;
}

static float *choose_times(loader *load, const draft_clip *clip, int32_t *count) {
    int64_t key_count, distinct = 1;
    float *keys = gather_times(load, clip, &key_count);
    for (int64_t i = 1; keys && i < key_count; i++)
        if (keys[i] > keys[distinct - 1] + 2e-5f)
            keys[distinct++] = keys[i];
    float *times = keys ? TAKE(load, float, 2 * distinct + (int64_t)(keys[distinct - 1] * KEY_RATE)) : NULL;
    *count = 0;
    for (int64_t i = 0; times && i < distinct; i++) {
        float gap = i + 1 < distinct ? keys[i + 1] - keys[i] : 0;
        int32_t steps = max_i(1, (int32_t)ceilf(gap * KEY_RATE - 0.05f));
        for (int32_t step = 0; step < steps; step++)
            times[(*count)++] = min_f(keys[i] + gap * ((float)step / (float)steps), keys[i + (gap > 0)]);
    }
    return times;
}

static void pose_nodes(const rehanger *self, const flinch_clip *clip, float time) {
    assert_ok(flinch_pose_sample(self->pose, clip, time));
    assert_ok(flinch_pose_to_model(self->pose, self->skeleton, self->joints));
    for (int32_t i = 0; i < self->file->node_count; i++) {
        int32_t index = self->file->order[i], leader = self->plan->leaders[index];
        const draft_node *node = &self->file->nodes[index];
        if (node->joint == FLINCH_NONE)
            continue;
        flinch_transform own = flinch_pose_joint(self->pose, node->joint);
        mat3x4 above = self->worlds[node->parent], local = mat_from_transform(&own);
        if (leader != FLINCH_NONE && !self->moves[index]) {
            mat3x4 into = mat_inverse(&self->rest[leader]);
            above = self->joints[self->file->nodes[leader].joint];
            local = mat_mul(&into, &self->rest[index]);
        }
        self->worlds[index] = mat_mul(&above, &local);
    }
}

static flinch_transform local_under(const mat3x4 *parent, const mat3x4 *world) {
    mat3x4 into = mat_inverse(parent), local = mat_mul(&into, world);
    return mat_to_transform(&local);
}

static bool is_changed(const rehanger *self, int32_t node) {
    return self->plan->parents[node] != self->file->nodes[node].parent ||
           self->plan->leaders[node] != FLINCH_NONE;
}

static bool rewrite_tracks(rehanger *self, draft_clip *clip, const flinch_clip *played) {
    int32_t key_count, kept = 0;
    const float *times = choose_times(self->load, clip, &key_count);
    memset(self->moves, 0, (size_t)self->file->node_count * sizeof *self->moves);
    for (int32_t i = 0; i < clip->track_count; i++) {
        const flinch_track *track = &clip->tracks[i];
        self->moves[track->joint] = self->moves[track->joint] || flinch_io_track_moves(self->file, track);
        if (!is_changed(self, track->joint))
            clip->tracks[kept++] = *track;
    }
    clip->track_count = kept;
    flinch_track *tracks = flinch_io_add_tracks(self->load, clip, 3 * self->changed_count);
    for (int32_t i = 0; tracks && i < 3 * self->changed_count; i++)
        tracks[i] = (flinch_track){.joint = self->changed[i / 3],
                                   .channel = (flinch_channel)(i % 3),
                                   .key_count = key_count,
                                   .times = times,
                                   .values = (float *)TAKE(self->load, quat, key_count)};
    if (!tracks || !times ||
        !flinch_io_spend(self->load, (uint64_t)key_count * (uint64_t)self->file->node_count))
        return false;
    for (int32_t key = 0; key < key_count; key++) {
        pose_nodes(self, played, times[key]);
        for (const flinch_track *three = tracks; three < tracks + 3 * self->changed_count; three += 3) {
            flinch_transform local =
                local_under(&self->worlds[self->plan->parents[three->joint]], &self->worlds[three->joint]);
            ((vec3 *)three[FLINCH_CHANNEL_TRANSLATION].values)[key] = local.translation;
            ((quat *)three[FLINCH_CHANNEL_ROTATION].values)[key] = local.rotation;
            ((vec3 *)three[FLINCH_CHANNEL_SCALE].values)[key] = local.scale;
        }
    }
    return true;
}

static bool rewrite_clips(rehanger *self) {
    loader *load = self->load;
    draft *file = self->file;
    owned_model was = {.memory.allocator = load->def->allocator};
    if (flinch_io_build_skeleton(load, file, &was) && flinch_io_build_clips(load, file, &was)) {
        self->skeleton = was.model.skeleton;
        self->joints = TAKE(load, mat3x4, flinch_skeleton_data(self->skeleton)->joint_count);
        void *memory = flinch_io_take(load, 1, flinch_pose_size(self->skeleton), true);
        self->pose = memory ? flinch_pose_init(self->skeleton, memory) : NULL;
    }
    for (int32_t i = 0; self->joints && i < file->clip_count && !failed(load); i++)
        rewrite_tracks(self, &file->clips[i], was.model.clips[i]);
    flinch_io_free_model(&was);
    return !failed(load);
}

bool flinch_io_rehang(loader *load, draft *file, const rehanging *plan) {
    if (!plan->changes)
        return true;
    rehanger self = {.load = load,
                     .file = file,
                     .plan = plan,
                     .rest = flinch_io_node_matrices(load, file),
                     .worlds = flinch_io_node_matrices(load, file),
                     .changed = TAKE(load, int32_t, file->node_count),
                     .moves = TAKE(load, bool, file->node_count)};
    if (!self.rest || !self.worlds || !self.changed || !self.moves)
        return false;
    for (int32_t node = 0; node < file->node_count; node++)
        if (is_changed(&self, node))
            self.changed[self.changed_count++] = node;
    if (file->clip_count > 0 && !rewrite_clips(&self))
        return false;
    for (const int32_t *node = self.changed; node < self.changed + self.changed_count; node++) {
        file->nodes[*node].parent = plan->parents[*node];
        file->nodes[*node].local = local_under(&self.rest[plan->parents[*node]], &self.rest[*node]);
    }
    return flinch_io_order_nodes(load, file);
}
