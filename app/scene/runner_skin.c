/* A character's mesh, as shown. */
#include "base/error.h"
#include "flinch/skin.h"
#include "scene/runner_private.h"

#include <stdlib.h>

static bool drives_morphs(const flinch_model *model, int32_t clip) {
    int32_t track = 0;
    while (track < model->morph_track_count && model->morph_tracks[track].clip != clip)
        track++;
    return track < model->morph_track_count;
}

/* An override takes the weights toward its clip's, and an additive one adds how they have changed. */
static flinch_status lay_weights(const flinch_model *model, const flinch_layer *layer, float *weights) {
    float *own = calloc(2 * (size_t)model->morph_count, sizeof *own);
    if (!own)
        return FLINCH_OUT_OF_MEMORY;
    float *first = own + model->morph_count;
    flinch_status status = flinch_model_morph_weights(model, layer->clip, layer->time, own);
    if (status == FLINCH_OK)
        status = flinch_model_morph_weights(model, layer->clip, 0, first);
    for (int32_t i = 0; i < model->morph_count; i++)
        weights[i] += layer->weight * (own[i] - (layer->additive ? first[i] : weights[i]));
    free(own);
    return status;
}

flinch_status runner_morph_weights(const runner *run, int32_t character, float *weights) {
    const flinch_model *model = run->played.characters[character].model;
    flinch_character_info info;
    TRY(flinch_character_query(run->world, run->ids[character], &info));
    TRY(flinch_model_morph_weights(model, info.clip, info.clip_time, weights));
    if (!model->morph_track_count)
        return FLINCH_OK;
    flinch_playback playback;
    flinch_layer layers[FLINCH_MAX_LAYERS];
    TRY(flinch_character_playback(run->world, run->ids[character], &playback));
    int32_t count = flinch_player_layers(playback.set, playback.player, layers, FLINCH_MAX_LAYERS);
    for (int32_t i = 0; i < count; i++)
        if (drives_morphs(model, layers[i].clip))
            TRY(lay_weights(model, &layers[i], weights));
    return FLINCH_OK;
}

static flinch_status add_morphs(const runner *run, int32_t character, const flinch_skin_def *skin) {
    const flinch_model *model = run->played.characters[character].model;
    float *weights = calloc((size_t)model->morph_count, sizeof *weights);
    if (!weights)
        return FLINCH_OUT_OF_MEMORY;
    flinch_status status = runner_morph_weights(run, character, weights);
    if (status == FLINCH_OK)
        status = flinch_model_apply_morphs(model, weights, skin->skinning, skin->positions, skin->normals);
    free(weights);
    return status;
}

flinch_status runner_skin(const runner *run, int32_t character, flinch_vec3 *positions,
                          flinch_vec3 *normals) {
    flinch_character_id id = runner_character(run, character);
    flinch_dent_block dents;
    TRY(flinch_character_dent_block(run->world, id, &dents));
    const flinch_model *model = run->played.characters[character].model;
    flinch_skin_def def = flinch_default_skin_def(model->mesh);
    def.skinning = flinch_character_draw_data(run->world, id).skinning;
    def.dents = &dents;
    def.positions = (float *)positions;
    def.normals = (float *)normals;
    TRY(flinch_skin(&def));
    return model->morph_count > 0 ? add_morphs(run, character, &def) : FLINCH_OK;
}
