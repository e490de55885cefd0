/* Records frames: joints relative to their parents, and dents as offsets that skinning turns back into them.
 */
#include "bake/bake.h"
#include "flinch/skin.h"

flinch_bake_def flinch_default_bake_def(const flinch_model *model) {
    return (flinch_bake_def){.model = model, .clip_name = "reaction", .dent_tolerance = 0.0002f};
}

flinch_bake_frame flinch_default_bake_frame(double time, const flinch_mat3x4 *joints) {
    return (flinch_bake_frame){.time = time, .joints = joints, .root = mat_identity()};
}

static flinch_status check_looks(const flinch_model *model, flinch_error *error) {
    int32_t index_count = model->mesh ? flinch_mesh_data(model->mesh)->index_count : 0;
    for (const flinch_part *part = model->parts; part && part < model->parts + model->part_count; part++)
        if (part->first_index < 0 || part->index_count < 0 ||
            part->index_count > index_count - part->first_index || part->index_count % 3 != 0 ||
            part->texture >= model->image_count)
            return FAIL(error, FLINCH_BAD_ASSET, "part %d lies outside the model's triangles or images",
                        (int)(part - model->parts));
    return FLINCH_OK;
}

flinch_status flinch_bake_create(const flinch_bake_def *def, flinch_bake **bake, flinch_error *error) {
    if (!def || !bake || !def->model || !def->model->skeleton || !def->clip_name)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a bake needs a model and a name for its clip");
    if (!(def->dent_tolerance >= 0))
        return FAIL(error, FLINCH_OUT_OF_RANGE, "a bake's dent_tolerance must be 0 or more");
    TRY(check_looks(def->model, error));
    flinch_bake made = {.memory.allocator = def->allocator,
                        .def = *def,
                        .skeleton = flinch_skeleton_data(def->model->skeleton),
                        .mesh = def->model->mesh ? flinch_mesh_data(def->model->mesh) : NULL};
    made.def.clip_name = arena_string(&made.memory, def->clip_name);
    if (made.mesh) {
        made.skinning = ARENA_NEW(&made.memory, mat3x4, made.mesh->bone_count);
        made.plain = ARENA_NEW(&made.memory, vec3, 2 * made.mesh->vertex_count);
        made.dented = ARENA_NEW(&made.memory, vec3, 2 * made.mesh->vertex_count);
    }
    flinch_bake *kept = ARENA_NEW(&made.memory, flinch_bake, 1);
    if (!kept || made.memory.failed) {
        arena_free(made.memory);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for the bake");
    }
    *kept = made;
    *bake = kept;
    return FLINCH_OK;
}

void flinch_bake_destroy(flinch_bake *bake) {
    if (!bake)
        return;
    memory_free(&bake->def.allocator, bake->file);
    arena_free(bake->memory);
}

static flinch_status skin_into(const flinch_bake *bake, const flinch_dent_block *dents, vec3 *vertices) {
    flinch_skin_def def = flinch_default_skin_def(bake->def.model->mesh);
    def.skinning = bake->skinning;
    def.dents = dents;
    def.positions = (float *)vertices;
    def.normals = (float *)(vertices + bake->mesh->vertex_count);
    return flinch_skin(&def);
}

static bool is_dented(const flinch_bake *bake, int32_t vertex) {
    int32_t normal = bake->mesh->vertex_count + vertex;
    return v3_distance(bake->plain[vertex], bake->dented[vertex]) > 1e-6f ||
           v3_distance(bake->plain[normal], bake->dented[normal]) > 1e-4f;
}

static mat3x4 unskinning(const flinch_bake *bake, int32_t vertex) {
    const flinch_mesh_def *mesh = bake->mesh;
    mat3x4 blend = {0};
    for (size_t i = (size_t)vertex * mesh->influences, end = i + mesh->influences; i < end; i++)
        for (int k = 0; k < 12; k++)
            blend.m[k / 4][k % 4] +=
                mesh->bone_weights[i] * bake->skinning[mesh->bone_indices[i]].m[k / 4][k % 4];
    return mat_inverse(&blend);
}

static flinch_status record_dents(flinch_bake *bake, const flinch_bake_frame *from, baked_frame *to) {
    flinch_mesh_matrices(bake->def.model->mesh, from->joints, bake->skinning);
    TRY(skin_into(bake, NULL, bake->plain));
    TRY(skin_into(bake, from->dents, bake->dented));
    int32_t total = bake->mesh->vertex_count, count = 0;
    for (int32_t v = 0; v < total; v++)
        count += is_dented(bake, v);
    uint32_t *vertices = ARENA_NEW(&bake->memory, uint32_t, count);
    vec3 *offsets = ARENA_NEW(&bake->memory, vec3, 2 * count);
    if (!vertices || !offsets)
        return FLINCH_OUT_OF_MEMORY;
    for (int32_t v = 0, i = 0; v < total; v++) {
        if (!is_dented(bake, v))
            continue;
        mat3x4 back = unskinning(bake, v);
        vec3 normal = ((const vec3 *)bake->mesh->normals)[v];
        vertices[i] = (uint32_t)v;
        offsets[i] = mat_vector(&back, v3_sub(bake->dented[v], bake->plain[v]));
        offsets[count + i++] = v3_sub(v3_unit_or(mat_vector(&back, bake->dented[total + v]), normal), normal);
    }
    to->positions = (flinch_offsets){count, vertices, offsets};
    to->normals = (flinch_offsets){count, vertices, offsets + count};
    return FLINCH_OK;
}

/* A mirroring stays on the axes where the rest pose has it. */
static flinch_transform decompose(const mat3x4 *m, vec3 rest_scale) {
    vec3 signs = v3(1, copysignf(1, rest_scale.y), copysignf(1, rest_scale.z));
    mat3x4 unmirrored = mat_from_columns(mat_column(m, 0), v3_scale(mat_column(m, 1), signs.y),
                                         v3_scale(mat_column(m, 2), signs.z), mat_origin(m));
    flinch_transform local = mat_to_transform(&unmirrored);
    local.scale = v3_mul(local.scale, signs);
    return local;
}

static flinch_status record_pose(flinch_bake *bake, const flinch_bake_frame *from, baked_frame *to) {
    const flinch_model *model = bake->def.model;
    to->locals = ARENA_NEW(&bake->memory, flinch_transform, bake->skeleton->joint_count);
    to->morph_weights = model->morph_count ? ARENA_NEW(&bake->memory, float, model->morph_count) : NULL;
    if (!to->locals || (model->morph_count > 0 && !to->morph_weights))
        return FLINCH_OUT_OF_MEMORY;
    bool finite = true;
    for (int32_t i = 0; i < bake->skeleton->joint_count; i++) {
        int32_t parent = bake->skeleton->parents[i];
        mat3x4 into = parent == FLINCH_NONE ? from->root : mat_inverse(&from->joints[parent]);
        mat3x4 local = mat_mul(&into, &from->joints[i]);
        to->locals[i] = decompose(&local, bake_rest(bake, i).scale);
        finite &= v3_finite(to->locals[i].translation) && quat_finite(to->locals[i].rotation) &&
                  v3_finite(to->locals[i].scale);
    }
    /* The file's mesh has the defaults in it already. */
    for (int32_t i = 0; from->morph_weights && i < model->morph_count; i++) {
        to->morph_weights[i] = from->morph_weights[i] - model->morphs[i].weight;
        finite &= isfinite(to->morph_weights[i]) != 0;
    }
    return finite ? FLINCH_OK : FLINCH_NOT_FINITE;
}

flinch_status flinch_bake_add_frame(flinch_bake *bake, const flinch_bake_frame *frame, flinch_error *error) {
    if (!bake || !frame || !frame->joints)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a baked frame needs a bake and its joints");
    double start = bake->last ? bake->start : frame->time, time = frame->time - start;
    if (!(time >= 0 && time <= FLINCH_MAX_CLIP_SECONDS) || (bake->last && (float)time < bake->last->time))
        return FAIL(error, FLINCH_OUT_OF_RANGE, "baked frames must be in time order, within a week");
    if (bake->frame_count >= FLINCH_MAX_BAKE_POSES / bake->skeleton->joint_count)
        return FAIL(error, FLINCH_OVER_LIMIT, "a bake of this character is limited to %d frames",
                    bake->frame_count);
    baked_frame *made = ARENA_NEW(&bake->memory, baked_frame, 1);
    flinch_status status = made ? record_pose(bake, frame, made) : FLINCH_OUT_OF_MEMORY;
    if (status == FLINCH_OK && bake->mesh && frame->dents && frame->dents->shape_count > 0)
        status = record_dents(bake, frame, made);
    if (status != FLINCH_OK)
        return FAIL(error, status, "cannot bake the frame at %g s: %s", frame->time,
                    flinch_status_name(status));
    bool replaces = bake->last && (float)time == bake->last->time;
    made->time = (float)time;
    made->previous = replaces ? bake->last->previous : bake->last;
    bake->last = made;
    bake->frame_count += !replaces;
    bake->start = start;
    return FLINCH_OK;
}
