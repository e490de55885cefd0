#include "scene/baker.h"

#include "base/error.h"
#include "base/maths.h"
#include "flinch/bake.h"
#include "render/whole_file.h"

#include <stdlib.h>

struct baker {
    baker_def def;
    flinch_bake *bake;
    const void *bytes;
    size_t size;
    float morph_weights[];
};

static flinch_status named(const baker_def *def, flinch_status status, flinch_error *error) {
    return status == FLINCH_OK ? FLINCH_OK : FAIL(error, status, "%s: %s", def->path, error->message);
}

static flinch_status check_span(const baker_def *def, const flinch_model *model, flinch_error *error) {
    double seconds = fmin(def->to, def->played->duration) - def->from;
    if (seconds < 0)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "there is nothing to bake from %g s to %g s", def->from,
                    def->from + seconds);
    int32_t most = FLINCH_MAX_BAKE_POSES / flinch_skeleton_data(model->skeleton)->joint_count;
    if (seconds / def->played->step + 3 > most)
        return FAIL(
            error, FLINCH_OVER_LIMIT,
            "%g s is over this character's limit of %d baked frames; choose a part with --from and --to",
            seconds, most);
    return FLINCH_OK;
}

flinch_status baker_create(const baker_def *def, baker **made, flinch_error *error) {
    const flinch_model *model = def->played->characters[def->character].model;
    TRY(named(def, check_span(def, model, error), error));
    baker *self = calloc(1, sizeof *self + (size_t)model->morph_count * sizeof(float));
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "%s: out of memory", def->path);
    self->def = *def;
    flinch_bake_def bake = flinch_default_bake_def(model);
    flinch_status status = flinch_bake_create(&bake, &self->bake, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        free(self);
    return named(def, status, error);
}

void baker_destroy(baker *self) {
    if (self)
        flinch_bake_destroy(self->bake);
    free(self);
}

static mat3x4 root_from_start(const scene_character *character, const flinch_draw_data *draw) {
    mat3x4 unturn = mat_from_transform(&(flinch_transform){
        .rotation = quat_about(v3(0, 1, 0), -radians(character->heading)), .scale = v3(1, 1, 1)});
    mat3x4 root =
        mat_from_columns(mat_column(&draw->to_world, 0), mat_column(&draw->to_world, 1),
                         mat_column(&draw->to_world, 2), dv3_sub(draw->position, character->position));
    return mat_mul(&unturn, &root);
}

flinch_status baker_watch(baker *self, const runner *run, flinch_error *error) {
    const baker_def *def = &self->def;
    /* The frames nearest to `from` and `to` are the first and the last. */
    double time = runner_time(run), slack = def->played->step / 2;
    if (time < def->from - slack || time > def->to + slack)
        return FLINCH_OK;
    flinch_character_id id = runner_character(run, def->character);
    flinch_draw_data draw = flinch_character_draw_data(runner_world(run), id);
    flinch_bake_frame frame = flinch_default_bake_frame(time, draw.joints);
    flinch_dent_block dents;
    if (draw.dented && flinch_character_dent_block(runner_world(run), id, &dents) == FLINCH_OK)
        frame.dents = &dents;
    flinch_status status = runner_morph_weights(run, def->character, self->morph_weights);
    if (status != FLINCH_OK)
        return named(def, FAIL(error, status, "the model's morph weights cannot be sampled"), error);
    frame.morph_weights = self->morph_weights;
    frame.root = root_from_start(&def->played->characters[def->character], &draw);
    return named(def, flinch_bake_add_frame(self->bake, &frame, error), error);
}

static bool fill(FILE *stream, const void *contents) {
    const baker *self = contents;
    return fwrite(self->bytes, 1, self->size, stream) == self->size;
}

flinch_status baker_write(baker *self, flinch_error *error) {
    TRY(named(&self->def, flinch_bake_glb(self->bake, &self->bytes, &self->size, error), error));
    return whole_file_write(self->def.path, fill, self, error);
}
