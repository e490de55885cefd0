/* A character's mesh, as shown. */
#include "base/error.h"
#include "flinch/skin.h"
#include "scene/runner_private.h"

#include <stdlib.h>

void runner_morph_weights(const runner *run, int32_t character, float *weights) {
    const flinch_model *model = run->played.characters[character].model;
    const actor *shown = &run->actors[character];
    int32_t clip = shown->clip < model->clip_count ? shown->clip : FLINCH_NONE;
    double length = clip == FLINCH_NONE ? 0 : (double)flinch_clip_duration(model->clips[clip]);
    double time = length > 0 ? shown->clip_time - length * floor(shown->clip_time / length) : 0;
    flinch_model_morph_weights(model, clip, (float)time, weights);
}

static flinch_status add_morphs(const runner *run, int32_t character, const flinch_skin_def *skin) {
    const flinch_model *model = run->played.characters[character].model;
    float *weights = calloc((size_t)model->morph_count, sizeof *weights);
    if (!weights)
        return FLINCH_OUT_OF_MEMORY;
    runner_morph_weights(run, character, weights);
    flinch_model_apply_morphs(model, weights, skin->skinning, skin->positions, skin->normals);
    free(weights);
    return FLINCH_OK;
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
