#include "node/dents.h"

#include "flinch/skin.h"

#include <stdlib.h>
#include <string.h>

#define HEALING_PERIOD 0.03 /* s, between redraws of dents that are only getting shallower */
#define COMPARED_AT_ONCE 16

/* A surface's vertex buffer has all positions, and then each vertex's normal and tangent. */
typedef struct copied_surface {
    gd_variant plain;                     /* its bytes, with no dents */
    int64_t normal_offset, normal_stride; /* the offset is 0 with no normals */
    bool dented;
} copied_surface;

struct mesh_copy {
    gd_variant mesh;
    mesh_copy *next;
    int32_t surface_count;
    copied_surface surfaces[];
};

typedef struct moved_vertex {
    int32_t source;
    vec3 position, normal; /* before skinning */
} moved_vertex;

static mesh_copy *make_copy(gd_object mesh, int32_t surface_count) {
    mesh_copy *copy = gd_allocate(1, sizeof *copy + (size_t)surface_count * sizeof(copied_surface));
    copy->surface_count = surface_count;
    gd_keep(&copy->mesh, ClassDB_instantiate("ArrayMesh"));
    gd_object made = gd_as_object(copy->mesh);
    ArrayMesh_set_blend_shape_mode(made, ArrayMesh_get_blend_shape_mode(mesh));
    for (int64_t i = 0; i < ArrayMesh_get_blend_shape_count(mesh); i++)
        ArrayMesh_add_blend_shape(made, ArrayMesh_get_blend_shape_name(mesh, i));
    for (int32_t s = 0; s < surface_count; s++) {
        int64_t flags = ArrayMesh_surface_get_format(mesh, s) & ~(int64_t)Mesh_ARRAY_FLAG_COMPRESS_ATTRIBUTES;
        ArrayMesh_add_surface_from_arrays(made, ArrayMesh_surface_get_primitive_type(mesh, s),
                                          Mesh_surface_get_arrays(mesh, s),
                                          Mesh_surface_get_blend_shape_arrays(mesh, s),
                                          gd_new(GD(DICTIONARY)), flags | Mesh_ARRAY_FLAG_USE_DYNAMIC_UPDATE);
        int64_t format = ArrayMesh_surface_get_format(made, s),
                count = ArrayMesh_surface_get_array_len(made, s);
        copied_surface *surface = &copy->surfaces[s];
        gd_keep(&surface->plain,
                gd_entry(RenderingServer_mesh_get_surface(Resource_get_rid(made), s), "vertex_data"));
        if (format & Mesh_ARRAY_FORMAT_NORMAL)
            surface->normal_offset =
                RenderingServer_mesh_surface_get_format_offset(format, count, Mesh_ARRAY_NORMAL);
        surface->normal_stride = RenderingServer_mesh_surface_get_format_normal_tangent_stride(format, count);
    }
    return copy;
}

/* Far quicker than another from the game's mesh, whose vertices must be unpacked and packed again. */
static mesh_copy *duplicate_copy(const mesh_copy *first) {
    mesh_copy *copy = gd_allocate(1, sizeof *copy + (size_t)first->surface_count * sizeof(copied_surface));
    copy->surface_count = first->surface_count;
    gd_object made = Resource_duplicate(gd_as_object(first->mesh), false);
    gd_keep(&copy->mesh, gd_wrap(GD(OBJECT), &made));
    for (int32_t s = 0; s < first->surface_count; s++) {
        copy->surfaces[s] = (copied_surface){.normal_offset = first->surfaces[s].normal_offset,
                                             .normal_stride = first->surfaces[s].normal_stride,
                                             .dented = true};
        gd_keep(&copy->surfaces[s].plain, first->surfaces[s].plain);
    }
    return copy;
}

void mesh_copies_free(mesh_copy *first) {
    while (first) {
        mesh_copy *copy = first;
        first = copy->next;
        for (int32_t s = 0; s < copy->surface_count; s++)
            gd_keep(&copy->surfaces[s].plain, GD_NULL);
        gd_keep(&copy->mesh, GD_NULL);
        free(copy);
    }
}

/* The instance's `mesh` stays as the game set it. The server forgets materials and weights with the base. */
static void draw_with(gd_object instance, gd_object mesh) {
    VisualInstance3D_set_base(instance, mesh ? Resource_get_rid(mesh) : 0);
    for (int64_t s = 0; mesh && s < MeshInstance3D_get_surface_override_material_count(instance); s++)
        MeshInstance3D_set_surface_override_material(
            instance, s, MeshInstance3D_get_surface_override_material(instance, s));
    for (int64_t i = 0; i < MeshInstance3D_get_blend_shape_count(instance); i++)
        MeshInstance3D_set_blend_shape_value(instance, i, MeshInstance3D_get_blend_shape_value(instance, i));
}

static void take_copy(mesh_part *part, shown_part *shown, gd_object instance, gd_object mesh) {
    shown->copy = part->spare_copies ? part->spare_copies
                  : part->first_copy ? duplicate_copy(part->first_copy)
                                     : make_copy(mesh, part->surface_count);
    part->first_copy = part->first_copy ? part->first_copy : shown->copy;
    part->spare_copies = shown->copy->next;
    gd_object copied = gd_as_object(shown->copy->mesh);
    for (int32_t s = 0; s < part->surface_count; s++)
        Mesh_surface_set_material(copied, s, Mesh_surface_get_material(mesh, s));
    draw_with(instance, copied);
}

static void give_back(mesh_part *part, shown_part *shown) {
    if (!shown->copy)
        return;
    gd_object instance = gd.object_get_instance_from_id(shown->instance);
    if (instance)
        draw_with(instance, MeshInstance3D_get_mesh(instance));
    for (int32_t s = 0; s < part->surface_count; s++)
        Mesh_surface_set_material(gd_as_object(shown->copy->mesh), s, NULL);
    shown->copy->next = part->spare_copies;
    part->spare_copies = shown->copy;
    shown->copy = NULL;
}

void dents_hide(rig_asset *asset, shown_part *parts) {
    for (int32_t p = 0; p < asset->part_count; p++) {
        give_back(&asset->parts[p], &parts[p]);
        parts[p].drawn_depth = 0;
    }
}

/* Godot keeps a normal as a point on an unfolded octahedron. */
static void write_normal(uint8_t *bytes, vec3 normal) {
    vec3 n = v3_scale(normal, 1 / max_f(fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z), 1e-20f));
    float x = n.z >= 0 ? n.x : copysignf(1 - fabsf(n.y), n.x),
          y = n.z >= 0 ? n.y : copysignf(1 - fabsf(n.x), n.y);
    uint16_t pair[] = {(uint16_t)(clamp_f(x / 2 + 0.5f, 0, 1) * UINT16_MAX),
                       (uint16_t)(clamp_f(y / 2 + 0.5f, 0, 1) * UINT16_MAX)};
    memcpy(bytes, pair, sizeof pair);
}

static bool is_in(mesh_surface surface, const moved_vertex *vertex) {
    return vertex->source >= surface.first_vertex &&
           vertex->source - surface.first_vertex < surface.vertex_count;
}

static bool any_is_in(mesh_surface surface, const moved_vertex *moved, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (is_in(surface, &moved[i]))
            return true;
    return false;
}

static void upload(mesh_copy *copy, int32_t index, mesh_surface surface, const moved_vertex *moved,
                   int32_t count) {
    const copied_surface *layout = &copy->surfaces[index];
    gd_container *buffer =
        gd_unwrap(GD(PACKED_BYTE_ARRAY), layout->plain); /* it is copied as it is written to */
    uint8_t *bytes = gd.packed_byte_array_operator_index(buffer, 0);
    for (const moved_vertex *vertex = moved; bytes && vertex < moved + count; vertex++) {
        if (!is_in(surface, vertex))
            continue;
        int64_t at = vertex->source - surface.first_vertex;
        memcpy(bytes + at * (int64_t)sizeof(vec3), &vertex->position, sizeof(vec3));
        if (layout->normal_offset)
            write_normal(bytes + layout->normal_offset + at * layout->normal_stride, vertex->normal);
    }
    ArrayMesh_surface_update_vertex_region(gd_as_object(copy->mesh), index, 0, buffer);
}

static void show_part(mesh_part *part, shown_part *shown, const moved_vertex *moved, int32_t count) {
    gd_object instance = gd.object_get_instance_from_id(shown->instance);
    gd_object mesh = instance ? MeshInstance3D_get_mesh(instance) : NULL;
    if (!mesh || gd_id(mesh) != part->mesh || Mesh_get_surface_count(mesh) != part->surface_count) {
        give_back(part, shown);
        return;
    }
    for (int32_t s = 0; s < part->surface_count; s++)
        if (ArrayMesh_surface_get_array_len(mesh, s) < part->surfaces[s].vertex_count)
            return; /* the game has remade it */
    for (int32_t s = 0; s < part->surface_count && !shown->copy; s++)
        if (any_is_in(part->surfaces[s], moved, count))
            take_copy(part, shown, instance, mesh);
    for (int32_t s = 0; s < part->surface_count && shown->copy; s++) {
        bool dented = any_is_in(part->surfaces[s], moved, count);
        if (dented || shown->copy->surfaces[s].dented)
            upload(shown->copy, s, part->surfaces[s], moved, count);
        shown->copy->surfaces[s].dented = dented;
    }
}

static mat3x4 skinning_of(const flinch_mesh_def *mesh, const mat3x4 *skinning, int32_t vertex) {
    mat3x4 sum = {0};
    for (int32_t i = vertex * mesh->influences;
         i < (vertex + 1) * mesh->influences && mesh->bone_weights[i] > 0; i++) {
        const mat3x4 *bone = &skinning[mesh->bone_indices[i]];
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                sum.m[row][column] += mesh->bone_weights[i] * bone->m[row][column];
    }
    return sum;
}

/* In the asset's own memory, which is too large to ask for in each frame. */
static moved_vertex *find_moved(rig_asset *asset, const mat3x4 *skinning, const flinch_dent_block *dents,
                                int32_t *count) {
    const flinch_mesh *mesh = asset->mesh;
    const flinch_mesh_def *data = flinch_mesh_data(mesh);
    const uint32_t *sources = flinch_mesh_source_vertices(mesh);
    if (!asset->dent_scratch)
        asset->dent_scratch =
            gd_allocate((size_t)data->vertex_count, sizeof(moved_vertex) + 3 * sizeof(vec3));
    moved_vertex *moved = asset->dent_scratch;
    vec3 *plain = (vec3 *)(moved + data->vertex_count), *dented = plain + data->vertex_count,
         *normals = dented + data->vertex_count;
    flinch_skin_def def = flinch_default_skin_def(mesh);
    def.skinning = skinning;
    def.positions = (float *)plain;
    assert_ok(flinch_skin(&def));
    def.dents = dents;
    def.positions = (float *)dented;
    def.normals = (float *)normals;
    assert_ok(flinch_skin(&def));
    for (int32_t v = 0; v < data->vertex_count; v++) {
        /* A vertex that no dent reaches is the same, bit for bit. */
        if (v % COMPARED_AT_ONCE == 0 && v + COMPARED_AT_ONCE <= data->vertex_count &&
            !memcmp((const uint8_t *)&dented[v], (const uint8_t *)&plain[v],
                    COMPARED_AT_ONCE * sizeof(vec3))) {
            v += COMPARED_AT_ONCE - 1;
            continue;
        }
        vec3 offset = v3_sub(dented[v], plain[v]);
        if (!(v3_dot(offset, offset) > 1e-12f))
            continue;
        mat3x4 forth = skinning_of(data, skinning, v), back = mat_inverse(&forth);
        moved[(*count)++] = (moved_vertex){
            (int32_t)sources[v], v3_add(((const vec3 *)data->positions)[v], mat_vector(&back, offset)),
            mat_vector(&back, normals[v])};
    }
    return moved;
}

void dents_show(rig_asset *asset, shown_part *parts, const flinch_world *world, flinch_character_id id) {
    flinch_draw_data draw = flinch_character_draw_data(world, id);
    flinch_dent_block block;
    if (!draw.dented || flinch_character_dent_block(world, id, &block) != FLINCH_OK) {
        dents_hide(asset, parts);
        return;
    }
    float depth = 0;
    for (int32_t i = 0; i < block.shape_count; i++)
        depth += fabsf(block.shapes[i].depth);
    /* They are made before skinning, so they move with the skin meanwhile. */
    double now = flinch_world_time(world);
    if (asset->part_count && depth <= parts->drawn_depth && now > parts->drawn_at &&
        now < parts->drawn_at + HEALING_PERIOD)
        return;
    gd_scope scope = gd_begin();
    int32_t count = 0;
    const moved_vertex *moved = find_moved(asset, draw.skinning, &block, &count);
    for (int32_t p = 0; p < asset->part_count; p++) {
        show_part(&asset->parts[p], &parts[p], moved, count);
        parts[p].drawn_at = now;
        parts[p].drawn_depth = depth;
    }
    gd_end(scope);
}
