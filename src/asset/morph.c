/* Morph targets: sampling their weights, and adding them to skinned vertices. */
#include "flinch/model.h"

#include "base/error.h"
#include "base/maths.h"

/* The last key at or before `time`, else the first. */
static int32_t key_before(const flinch_morph_track *track, float time) {
    int32_t low = 0, high = track->key_count;
    while (high - low > 1) {
        int32_t middle = low + (high - low) / 2;
        *(track->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static void sample_track(const flinch_morph_track *track, float time, float *weights) {
    int32_t key = key_before(track, time), next = min_i(key + 1, track->key_count - 1);
    float span = track->times[next] - track->times[key];
    bool holds = span <= 0 || track->interpolation == FLINCH_INTERPOLATION_STEP;
    float t = holds ? 0 : clamp_f((time - track->times[key]) / span, 0, 1);
    size_t count = (size_t)track->morph_count;
    for (size_t i = 0; i < count; i++) {
        if (track->interpolation != FLINCH_INTERPOLATION_CUBIC) {
            weights[i] = lerp_f(track->values[key * count + i], track->values[next * count + i], t);
            continue;
        }
        const float *from = track->values + 3 * count * key + i, *to = track->values + 3 * count * next + i;
        weights[i] = lerp_f(from[count], to[count], ease(t)) +
                     span * t * (1 - t) * ((1 - t) * from[2 * count] - t * to[0]);
    }
}

flinch_status flinch_model_morph_weights(const flinch_model *model, int32_t clip, float time,
                                         float *weights) {
    if (!model || (!weights && model->morph_count > 0))
        return FLINCH_BAD_ARGUMENT;
    if (!isfinite(time))
        return FLINCH_NOT_FINITE;
    for (int32_t i = 0; i < model->morph_track_count; i++) {
        const flinch_morph_track *track = &model->morph_tracks[i];
        if (track->key_count < 1 || track->first_morph < 0 || track->morph_count < 1 ||
            track->morph_count > model->morph_count - track->first_morph)
            return FLINCH_BAD_ASSET;
    }
    for (int32_t i = 0; i < model->morph_count; i++)
        weights[i] = model->morphs[i].weight;
    for (int32_t i = 0; i < model->morph_track_count; i++)
        if (model->morph_tracks[i].clip == clip)
            sample_track(&model->morph_tracks[i], time, weights + model->morph_tracks[i].first_morph);
    return FLINCH_OK;
}

static bool fits(flinch_offsets offsets, int32_t vertex_count) {
    for (int32_t i = 0; i < offsets.count; i++)
        if (offsets.vertices[i] >= (uint32_t)vertex_count)
            return false;
    return true;
}

static flinch_status check_weights(const flinch_model *model, const float *weights) {
    int32_t vertex_count = flinch_mesh_data(model->mesh)->vertex_count;
    for (int32_t i = 0; i < model->morph_count; i++) {
        const flinch_morph *morph = &model->morphs[i];
        if (!isfinite(weights[i]))
            return FLINCH_NOT_FINITE;
        if (weights[i] != morph->weight &&
            !(fits(morph->positions, vertex_count) && fits(morph->normals, vertex_count)))
            return FLINCH_BAD_ASSET;
    }
    return FLINCH_OK;
}

static vec3 skin_vector(const flinch_mesh_def *mesh, const mat3x4 *skinning, uint32_t vertex, vec3 vector) {
    vec3 sum = v3(0, 0, 0);
    for (size_t i = (size_t)vertex * mesh->influences, end = i + mesh->influences; i < end; i++)
        sum = v3_along(sum, mat_vector(&skinning[mesh->bone_indices[i]], vector), mesh->bone_weights[i]);
    return sum;
}

static void add_morph(const flinch_mesh_def *mesh, const mat3x4 *skinning, const flinch_morph *morph,
                      float weight, vec3 *positions, vec3 *normals) {
    for (int32_t i = 0; i < morph->positions.count; i++) {
        uint32_t v = morph->positions.vertices[i];
        positions[v] =
            v3_along(positions[v], skin_vector(mesh, skinning, v, morph->positions.values[i]), weight);
    }
    for (int32_t i = 0; normals && i < morph->normals.count; i++) {
        uint32_t v = morph->normals.vertices[i];
        /* The skinned normal was brought to unit length, and its offset must shrink with it. */
        float length = v3_length(skin_vector(mesh, skinning, v, ((const vec3 *)mesh->normals)[v]));
        normals[v] = v3_along(normals[v], skin_vector(mesh, skinning, v, morph->normals.values[i]),
                              weight / max_f(length, 1e-12f));
    }
}

flinch_status flinch_model_apply_morphs(const flinch_model *model, const float *weights,
                                        const flinch_mat3x4 *skinning, float *positions, float *normals) {
    if (model && model->morph_count == 0)
        return FLINCH_OK;
    if (!model || !model->mesh || !weights || !skinning || !positions)
        return FLINCH_BAD_ARGUMENT;
    TRY(check_weights(model, weights));
    const flinch_morph *morphs = model->morphs;
    for (int32_t i = 0; i < model->morph_count; i++)
        if (weights[i] != morphs[i].weight)
            add_morph(flinch_mesh_data(model->mesh), skinning, &morphs[i], weights[i] - morphs[i].weight,
                      (vec3 *)positions, (vec3 *)normals);
    for (int32_t i = 0; normals && i < model->morph_count; i++)
        for (int32_t k = 0; weights[i] != morphs[i].weight && k < morphs[i].normals.count; k++) {
            vec3 *normal = (vec3 *)normals + morphs[i].normals.vertices[k];
            *normal = v3_unit_or(*normal, v3(0, 1, 0));
        }
    return FLINCH_OK;
}
