#include "mend/mend.h"

mat3x4 *flinch_io_node_matrices(loader *load, const draft *file) {
    mat3x4 *worlds = TAKE_UNSET(load, mat3x4, file->node_count + 1);
    if (!worlds)
        return NULL;
    *worlds++ = mat_identity();
    for (int32_t i = 0; i < file->node_count; i++) {
        const draft_node *node = &file->nodes[file->order[i]];
        mat3x4 local = mat_from_transform(&node->local);
        worlds[file->order[i]] = mat_mul(&worlds[node->parent], &local);
    }
    return worlds;
}

bool flinch_io_track_moves(const draft *file, const flinch_track *track) {
    const flinch_transform *rest = &file->nodes[track->joint].local;
    bool cubic = track->interpolation == FLINCH_INTERPOLATION_CUBIC;
    vec3 still = track->channel == FLINCH_CHANNEL_SCALE ? rest->scale : rest->translation;
    for (int32_t key = 0; key < track->key_count; key++)
        if (track->channel == FLINCH_CHANNEL_ROTATION
                ? fabsf(quat_dot(quat_unit(((const quat *)track->values)[cubic ? 3 * key + 1 : key]),
                                 rest->rotation)) < 0.99999f
                : v3_distance(vector_key(track, key), still) > 0.01f * v3_length(still) + 1e-5f)
            return true;
    return false;
}

flinch_track *flinch_io_add_tracks(loader *load, draft_clip *clip, int32_t count) {
    flinch_track *tracks = TAKE(load, flinch_track, (int64_t)clip->track_count + count);
    if (!tracks)
        return NULL;
    for (int32_t i = 0; i < clip->track_count; i++)
        tracks[i] = clip->tracks[i];
    clip->tracks = tracks;
    clip->track_count += count;
    return tracks + clip->track_count - count;
}

bool flinch_io_start_rehanging(loader *load, const draft *file, rehanging *plan) {
    *plan = (rehanging){TAKE(load, int32_t, file->node_count), TAKE(load, int32_t, file->node_count), false};
    for (int32_t i = 0; plan->parents && plan->leaders && i < file->node_count; i++) {
        plan->parents[i] = file->nodes[i].parent;
        plan->leaders[i] = FLINCH_NONE;
    }
    return plan->parents && plan->leaders;
}
