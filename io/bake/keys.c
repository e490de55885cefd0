/* Chooses the frames whose dents become morph targets. The others are left to a blend of their neighbours. */
#include "bake/bake.h"

/* Bounds the search, which is quadratic in this. */
#define LONGEST_BLEND 32

/* Reads offsets by ascending vertex. */
typedef struct cursor {
    const flinch_offsets *offsets;
    int32_t at;
} cursor;

static uint32_t next_vertex(cursor c) {
    return c.at < c.offsets->count ? c.offsets->vertices[c.at] : UINT32_MAX;
}

static vec3 take(cursor *c, uint32_t vertex) {
    return next_vertex(*c) == vertex ? c->offsets->values[c->at++] : v3(0, 0, 0);
}

static bool is_blend(const baked_frame *from, const baked_frame *frame, const baked_frame *to,
                     float tolerance) {
    float t = (frame->time - from->time) / (to->time - from->time);
    cursor a = {&from->positions, 0}, b = {&to->positions, 0}, own = {&frame->positions, 0};
    for (;;) {
        uint32_t vertex = next_vertex(a) < next_vertex(b) ? next_vertex(a) : next_vertex(b);
        vertex = next_vertex(own) < vertex ? next_vertex(own) : vertex;
        if (vertex == UINT32_MAX)
            return true;
        if (v3_distance(v3_lerp(take(&a, vertex), take(&b, vertex), t), take(&own, vertex)) > tolerance)
            return false;
    }
}

static bool can_span(const baked_frame *const *frames, int32_t first, int32_t last, float tolerance) {
    for (int32_t i = first + 1; i < last; i++)
        if (!is_blend(frames[first], frames[i], frames[last], tolerance))
            return false;
    return true;
}

/* The tolerance in the mesh's own unit. */
static float mesh_tolerance(const flinch_bake *bake) {
    if (!bake->mesh)
        return 0;
    const flinch_bone *bone = &bake->mesh->bones[bake->mesh->bone_indices[0]];
    mat3x4 to_model =
        mat_mul(&flinch_skeleton_rest_matrices(bake->def.model->skeleton)[bone->joint], &bone->inverse_bind);
    return bake->def.dent_tolerance / max_f(cbrtf(fabsf(mat_determinant(&to_model))), 1e-12f);
}

bool flinch_bake_choose_keys(const flinch_bake *bake, arena *scratch, bake_keys *keys) {
    int32_t count = bake->frame_count;
    *keys = (bake_keys){ARENA_NEW(scratch, const baked_frame *, count), ARENA_NEW(scratch, bool, count),
                        ARENA_NEW(scratch, int32_t, count), bake->def.model->morph_count};
    if (!keys->frames || !keys->kept || !keys->targets)
        return false;
    const baked_frame *frame = bake->last;
    for (int32_t i = count - 1; i >= 0; i--, frame = frame->previous)
        keys->frames[i] = frame;
    float tolerance = mesh_tolerance(bake);
    for (int32_t i = 0, kept = 0; i < count; i++) {
        keys->kept[i] = i == 0 || i == count - 1 || i - kept == LONGEST_BLEND ||
                        !can_span(keys->frames, kept, i + 1, tolerance);
        kept = keys->kept[i] ? i : kept;
        keys->targets[i] =
            keys->kept[i] && keys->frames[i]->positions.count > 0 ? keys->target_count++ : FLINCH_NONE;
    }
    return true;
}
