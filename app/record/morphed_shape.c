#include "record/morphed_shape.h"

#include "base/maths.h"

static void add_offsets(flinch_offsets offsets, float weight, vec3 *values) {
    for (int32_t i = 0; i < offsets.count && weight != 0; i++)
        values[offsets.vertices[i]] = v3_along(values[offsets.vertices[i]], offsets.values[i], weight);
}

static bool is_morphed(const flinch_model *model, const float *weights) {
    int32_t same = 0;
    while (same < model->morph_count && weights[same] == model->morphs[same].weight)
        same++;
    return same < model->morph_count;
}

void morphed_shape_show(morphed_shape *self, arena *memory, const runner *run, int32_t character,
                        render_character *drawn) {
    const flinch_model *model = runner_scene(run)->characters[character].model;
    if (!model->morph_count || !model->mesh)
        return;
    const flinch_mesh_def *mesh = flinch_mesh_data(model->mesh);
    if (!self->weights)
        self->weights = ARENA_NEW(memory, float, model->morph_count);
    if (!self->weights || runner_morph_weights(run, character, self->weights) != FLINCH_OK ||
        !is_morphed(model, self->weights))
        return;
    if (!self->positions)
        self->positions = ARENA_NEW(memory, vec3, 2 * (size_t)mesh->vertex_count);
    if (!self->positions)
        return;
    self->normals = self->positions + mesh->vertex_count;
    memcpy(self->positions, mesh->positions, sizeof(vec3) * (size_t)mesh->vertex_count);
    memcpy(self->normals, mesh->normals, sizeof(vec3) * (size_t)mesh->vertex_count);
    for (int32_t i = 0; i < model->morph_count; i++) {
        add_offsets(model->morphs[i].positions, self->weights[i] - model->morphs[i].weight, self->positions);
        add_offsets(model->morphs[i].normals, self->weights[i] - model->morphs[i].weight, self->normals);
    }
    drawn->positions = self->positions;
    drawn->normals = self->normals;
}
