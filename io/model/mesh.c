/* Merges a file's skins and rigid parts into one mesh. Each was modelled in coordinates of its own; they are
 * all brought to where they stand in model space, and their inverse bind matrices make up for it. */
#include "model/draft.h"

/* A skin, or a rigid part's one joint, among the mesh's bones. */
typedef struct binding {
    mat3x4 to_model;
    uint16_t *bones; /* NULL until first used */
} binding;

typedef struct merger {
    loader *load;
    const draft *file;
    const mat3x4 *rest;
    binding *skins;
    flinch_bone *bones;
    int32_t bone_count, bone_capacity;
    int32_t *newest_bone; /* of each joint, plus one */
    draft_vertices all;
    uint32_t *indices;
    int32_t index_count;
} merger;

/* Exporters repeat one skin for each mesh, so a bone that is like its joint's last one is shared. */
static uint16_t add_bone(merger *merge, int32_t joint, const mat3x4 *inverse_bind) {
    int32_t newest = merge->newest_bone[joint] - 1;
    bool same = newest != FLINCH_NONE;
    for (int i = 0; same && i < 12; i++)
        same = merge->bones[newest].inverse_bind.m[i / 4][i % 4] == inverse_bind->m[i / 4][i % 4];
    if (same)
        return (uint16_t)newest;
    if (merge->bone_count == merge->bone_capacity)
        return REFUSE(merge->load, FLINCH_OVER_LIMIT, "its skins bind over %d bones, the limit",
                      FLINCH_MAX_BONES);
    merge->bones[merge->bone_count++] = (flinch_bone){joint, *inverse_bind};
    merge->newest_bone[joint] = merge->bone_count;
    return (uint16_t)(merge->bone_count - 1);
}

/* A part that is hidden by a scale of next to nothing would be rounded to a point, and stay one when a clip
 * shows it. */
static bool is_hidden(const mat3x4 *to_model) {
    float least = INFINITY, most = 0;
    for (int column = 0; column < 4; column++) {
        float length = v3_length(mat_column(to_model, column));
        least = column < 3 ? min_f(least, length) : least;
        most = max_f(most, length);
    }
    return least < 1e-5f * most;
}

static binding bind_skin(merger *merge, const draft_skin *skin) {
    const draft_node *nodes = merge->file->nodes;
    int32_t top = 0;
    for (int32_t i = 1; i < skin->count; i++)
        if (nodes[skin->nodes[i]].joint < nodes[skin->nodes[top]].joint)
            top = i;
    binding bound = {mat_mul(&merge->rest[nodes[skin->nodes[top]].joint], &skin->inverse_binds[top]),
                     TAKE(merge->load, uint16_t, skin->count)};
    mat3x4 back = mat_inverse(&bound.to_model), round_trip = mat_mul(&bound.to_model, &back);
    if (is_near_identity(&bound.to_model) || !is_near_identity(&round_trip) || is_hidden(&bound.to_model))
        bound.to_model = back = mat_identity();
    for (int32_t i = 0; bound.bones && i < skin->count; i++) {
        mat3x4 inverse_bind = mat_mul(&skin->inverse_binds[i], &back);
        bound.bones[i] = add_bone(merge, nodes[skin->nodes[i]].joint, &inverse_bind);
    }
    return bound;
}

static binding bind_vertices(merger *merge, const draft_vertices *from) {
    if (from->skin == FLINCH_NONE)
        return bind_skin(merge, &(draft_skin){1, (int32_t[]){from->node}, (mat3x4[]){mat_identity()}});
    if (!merge->skins[from->skin].bones)
        merge->skins[from->skin] = bind_skin(merge, &merge->file->skins[from->skin]);
    return merge->skins[from->skin];
}

static void place_vertices(merger *merge, const draft_vertices *from, const mat3x4 *m) {
    const draft_vertices *to = &merge->all;
    mat3x4 inverse = mat_inverse(m);
    vec3 x = mat_column(&inverse, 0), y = mat_column(&inverse, 1), z = mat_column(&inverse, 2);
    float handedness = mat_determinant(m) < 0 ? -1 : 1;
    for (size_t i = 0, at = (size_t)to->count; i < (size_t)from->count; i++, at++) {
        ((vec3 *)to->positions)[at] = mat_point(m, ((const vec3 *)from->positions)[i]);
        if (from->normals && to->normals) {
            vec3 n = ((const vec3 *)from->normals)[i];
            ((vec3 *)to->normals)[at] = v3_unit_or(v3(v3_dot(x, n), v3_dot(y, n), v3_dot(z, n)), v3(0, 0, 0));
        }
        if (to->tangents) {
            const float *t = from->tangents ? from->tangents + 4 * i : (const float[]){1, 0, 0, 1};
            vec3 along = v3_unit_or(mat_vector(m, v3(t[0], t[1], t[2])), v3(1, 0, 0));
            ((quat *)to->tangents)[at] = quat_of(along.x, along.y, along.z, t[3] * handedness);
        }
    }
}

static void copy_looks_and_weights(merger *merge, const draft_vertices *from, const uint16_t *bones) {
    const draft_vertices *to = &merge->all;
    size_t first = (size_t)to->count, count = (size_t)from->count;
    if (from->uvs && to->uvs)
        memcpy(to->uvs + 2 * first, from->uvs, 2 * count * sizeof(float));
    for (size_t i = 0; to->colors && i < 4 * count; i++)
        to->colors[4 * first + i] = from->colors ? from->colors[i] : 1;
    for (size_t i = 0; i < count; i++) {
        size_t source = i * from->influences, target = (first + i) * to->influences;
        to->joints[target] = bones[0];
        to->weights[target] = 1;
        for (int32_t k = 0; k < from->influences; k++) {
            to->joints[target + k] = bones[from->joints[source + k]];
            to->weights[target + k] = max_f(from->weights[source + k], 0);
        }
    }
}

/* Sums each face's normal into its corners, for a part with no normals beside parts that have them. */
static void add_face_normals(const draft_vertices *all, const uint32_t *indices, int32_t count) {
    const vec3 *p = (const vec3 *)all->positions;
    vec3 *normals = (vec3 *)all->normals;
    for (const uint32_t *corner = indices; corner < indices + count; corner += 3) {
        vec3 face = v3_cross(v3_sub(p[corner[1]], p[corner[0]]), v3_sub(p[corner[2]], p[corner[0]]));
        for (int k = 0; k < 3; k++)
            normals[corner[k]] = v3_add(normals[corner[k]], face);
    }
}

static void add_triangles(merger *merge, const draft_part *part, bool mirrored) {
    uint32_t *to = merge->indices + merge->index_count;
    for (int32_t i = 0; i < part->index_count; i++)
        to[i] = (uint32_t)merge->all.count + part->indices[mirrored ? i - i % 3 + (3 - i % 3) % 3 : i];
    if (merge->all.normals && !merge->file->vertices[part->vertices].normals)
        add_face_normals(&merge->all, to, part->index_count);
    merge->index_count += part->index_count;
}

static bool make_room(merger *merge, int32_t joint_count) {
    const draft *file = merge->file;
    loader *load = merge->load;
    int64_t count = 0, index_count = 0, bone_count = file->vertices_count;
    draft_vertices any = {.influences = 1};
    for (const draft_vertices *v = file->vertices; v < file->vertices + file->vertices_count; v++) {
        count += v->count;
        any.influences = max_i(any.influences, v->influences);
        any.normals = v->normals ? v->normals : any.normals;
        any.tangents = v->tangents ? v->tangents : any.tangents;
        any.uvs = v->uvs ? v->uvs : any.uvs;
        any.colors = v->colors ? v->colors : any.colors;
    }
    for (int32_t i = 0; i < file->part_count; i++)
        index_count += file->parts[i].index_count;
    for (int32_t i = 0; i < file->skin_count; i++)
        bone_count += file->skins[i].count;
    if (count > FLINCH_MAX_VERTICES || index_count > (int64_t)FLINCH_MAX_VERTICES * 6)
        return REFUSE(load, FLINCH_OVER_LIMIT,
                      "it has %lld vertices and %lld triangles; the limits are %d and %d", (long long)count,
                      (long long)index_count / 3, FLINCH_MAX_VERTICES, 2 * FLINCH_MAX_VERTICES);
    merge->all.influences = any.influences;
    merge->all.positions = TAKE(load, float, 3 * count);
    merge->all.normals = any.normals ? TAKE(load, float, 3 * count) : NULL;
    merge->all.tangents = any.tangents ? TAKE(load, float, 4 * count) : NULL;
    merge->all.uvs = any.uvs ? TAKE(load, float, 2 * count) : NULL;
    merge->all.colors = any.colors ? TAKE(load, float, 4 * count) : NULL;
    merge->all.weights = TAKE(load, float, any.influences *count);
    merge->all.joints = TAKE(load, uint16_t, any.influences * count);
    merge->indices = TAKE(load, uint32_t, index_count);
    merge->bone_capacity = bone_count < FLINCH_MAX_BONES ? (int32_t)bone_count : FLINCH_MAX_BONES;
    merge->bones = TAKE(load, flinch_bone, merge->bone_capacity);
    merge->newest_bone = TAKE(load, int32_t, joint_count);
    merge->skins = TAKE(load, binding, file->skin_count);
    return !failed(load);
}

static bool keep_looks(loader *load, const draft *file, owned_model *owned) {
    flinch_part *parts = ARENA_NEW(&owned->memory, flinch_part, file->part_count);
    flinch_image *images = ARENA_NEW(&owned->memory, flinch_image, file->image_count);
    if (!parts || !images)
        return out_of_memory(load);
    for (int32_t i = 0, first = 0; i < file->part_count; first += parts[i++].index_count) {
        const draft_part *from = &file->parts[i];
        parts[i] = (flinch_part){.name = arena_string(&owned->memory, from->name),
                                 .first_index = first,
                                 .index_count = from->index_count,
                                 .texture = from->image};
        memcpy(parts[i].color, from->color, sizeof from->color);
    }
    for (int32_t i = 0; i < file->image_count && flinch_io_spend(load, file->images[i].size); i++) {
        images[i].size = file->images[i].size;
        images[i].bytes = ARENA_COPY(&owned->memory, uint8_t, file->images[i].data, images[i].size);
    }
    owned->model.parts = parts;
    owned->model.part_count = file->part_count;
    owned->model.images = images;
    owned->model.image_count = file->image_count;
    return owned->memory.failed ? out_of_memory(load) : !failed(load);
}

static bool create_mesh(const merger *merge, flinch_model *model) {
    flinch_mesh_def def = flinch_default_mesh_def(model->skeleton);
    def.bones = merge->bones;
    def.bone_count = merge->bone_count;
    def.vertex_count = merge->all.count;
    def.positions = merge->all.positions;
    def.normals = merge->all.normals;
    def.tangents = merge->all.tangents;
    def.uvs = merge->all.uvs;
    def.colors = merge->all.colors;
    def.bone_indices = merge->all.joints;
    def.bone_weights = merge->all.weights;
    def.influences = merge->all.influences;
    def.indices = merge->indices;
    def.index_count = merge->index_count;
    def.simd = merge->load->def->simd;
    def.allocator = merge->load->def->allocator;
    flinch_mesh *mesh = NULL;
    flinch_status status = flinch_mesh_create(&def, &mesh, &merge->load->error);
    model->mesh = mesh;
    return status == FLINCH_OK;
}

bool flinch_io_build_mesh(loader *load, const draft *file, owned_model *owned) {
    if (file->part_count == 0)
        return true;
    const flinch_skeleton *skeleton = owned->model.skeleton;
    merger merge = {.load = load, .file = file, .rest = flinch_skeleton_rest_matrices(skeleton)};
    if (!make_room(&merge, flinch_skeleton_data(skeleton)->joint_count))
        return false;
    for (int32_t i = 0, part = 0; i < file->vertices_count; i++) {
        draft_vertices *from = &file->vertices[i];
        binding bound = bind_vertices(&merge, from);
        if (failed(load))
            return false;
        place_vertices(&merge, from, &bound.to_model);
        copy_looks_and_weights(&merge, from, bound.bones);
        for (; part < file->part_count && file->parts[part].vertices == i; part++)
            add_triangles(&merge, &file->parts[part], mat_determinant(&bound.to_model) < 0);
        from->to_model = bound.to_model;
        from->first = merge.all.count;
        merge.all.count += from->count;
    }
    return create_mesh(&merge, &owned->model);
}

bool flinch_io_build_looks(loader *load, const draft *file, owned_model *owned) {
    return file->part_count == 0 ||
           (keep_looks(load, file, owned) && flinch_io_build_morphs(load, file, owned));
}
