/* Where regions meet. A hit spreads into a neighbour only across a border that it reaches, so a blow to the
 * chest dents the shoulder too, but not a hand that happens to be near. */
#include "asset/mesh_order.h"
#include "dent/regions.h"
#include "dent/shape.h"

/* A border rides on its skin's heaviest joint. This share of the shape's radius allows for the others' pull.
 */
#define BORDER_SLACK 0.05f
/* Separate parts share no skin, so they meet around their joint, within this much of the smaller's radius. */
#define JOINT_BORDER 0.25f

/* A weight under this makes no border: the share of a dent that it would carry cannot be seen. */
#define LEAST_WEIGHT 0.02f
/* Borders are cut into pieces by cells, 32 along the mesh's longest side: the top 15 bits of 30. */
#define CELL_SHIFT 15

typedef struct border_skin {
    const flinch_mesh_def *mesh;
    uint32_t *around; /* for each vertex, the regions of the triangles at its position */
    const uint32_t *places;
} border_skin;

static uint32_t vertex_regions(const flinch_region_set *set, size_t vertex) {
    const flinch_mesh_def *mesh = &set->data.mesh->data;
    uint32_t regions = 0;
    size_t first = vertex * (size_t)mesh->influences;
    for (size_t i = first; i < first + (size_t)mesh->influences && mesh->bone_weights[i] >= LEAST_WEIGHT; i++)
        regions |= set->bone_regions[mesh->bone_indices[i]];
    return regions;
}

static void spread_over_triangles(const flinch_region_set *set, border_skin *skin, uint32_t *own) {
    for (size_t vertex = 0; vertex < (size_t)skin->mesh->vertex_count; vertex++)
        skin->around[vertex] = own[vertex] = vertex_regions(set, vertex);
    for (int32_t i = 0; i < skin->mesh->index_count; i += 3) {
        const uint32_t *corners = skin->mesh->indices + i;
        for (int corner = 0; corner < 3; corner++)
            skin->around[corners[corner]] |= own[corners[0]] | own[corners[1]] | own[corners[2]];
    }
}

static void spread_over_seams(border_skin *skin, const uint32_t *by_position) {
    size_t count = (size_t)skin->mesh->vertex_count;
    for (size_t first = 0, end; first < count; first = end) {
        uint32_t regions = 0;
        end = flinch_position_run_end(skin->mesh->positions, by_position, count, first);
        for (size_t i = first; i < end; i++)
            regions |= skin->around[by_position[i]];
        for (size_t i = first; i < end; i++)
            skin->around[by_position[i]] = regions;
    }
}

static int32_t heaviest_joint(const flinch_mesh_def *mesh, size_t vertex) {
    return mesh->bones[mesh->bone_indices[vertex * (size_t)mesh->influences]].joint;
}

enum {
    BORDER_KEYS = 3
};

/* Vertices that agree in every key make one border. */
static uint32_t border_key(const border_skin *skin, size_t vertex, int key) {
    if (key == 0)
        return (uint32_t)heaviest_joint(skin->mesh, vertex);
    return key == 1 ? skin->places[vertex] >> CELL_SHIFT : skin->around[vertex];
}

static bool same_border(const border_skin *skin, size_t a, size_t b) {
    for (int key = 0; key < BORDER_KEYS; key++)
        if (border_key(skin, a, key) != border_key(skin, b, key))
            return false;
    return true;
}

/* Leaves only the vertices at which regions meet. */
static void sort_into_borders(const border_skin *skin, ordering *order) {
    order->count = 0;
    for (uint32_t vertex = 0; vertex < (uint32_t)skin->mesh->vertex_count; vertex++)
        if (skin->around[vertex] & (skin->around[vertex] - 1))
            order->items[order->count++] = vertex;
    for (int key = 0; key < BORDER_KEYS; key++) {
        for (size_t i = 0; i < order->count; i++)
            order->keys[order->items[i]] = border_key(skin, order->items[i], key);
        flinch_ordering_sort(order);
    }
}

static region_border bound_border(const flinch_region_set *set, const border_skin *skin,
                                  const vec3 *positions, const uint32_t *vertices, size_t count) {
    vec3 low = positions[vertices[0]], high = low;
    for (size_t i = 1; i < count; i++) {
        low = v3_min(low, positions[vertices[i]]);
        high = v3_max(high, positions[vertices[i]]);
    }
    vec3 center = v3_lerp(low, high, 0.5f);
    region_border border = {.regions = skin->around[vertices[0]],
                            .joint = heaviest_joint(skin->mesh, vertices[0])};
    for (size_t i = 0; i < count; i++)
        border.radius = max_f(border.radius, v3_distance(positions[vertices[i]], center));
    border.center = mat_point(&set->rest_inverses[border.joint], center);
    return border;
}

static int32_t add_skin_borders(const flinch_region_set *set, const border_skin *skin, const vec3 *positions,
                                const ordering *order, region_border *borders) {
    int32_t added = 0;
    for (size_t first = 0, end = 0; first < order->count; first = end) {
        while (end < order->count && same_border(skin, order->items[first], order->items[end]))
            end++;
        borders[added++] = bound_border(set, skin, positions, order->items + first, end - first);
    }
    return added;
}

static int32_t add_joint_borders(const flinch_region_set *set, region_border *borders) {
    const int32_t *parents = flinch_skeleton_data(set->data.mesh->data.skeleton)->parents;
    int32_t added = 0;
    for (int32_t joint = 0; joint < set->joint_count; joint++) {
        int32_t own = flinch_region_set_joint_region(set, joint);
        int32_t above = flinch_region_set_joint_region(set, parents[joint]);
        if (own != FLINCH_NONE && above != FLINCH_NONE && own != above)
            borders[added++] = (region_border){
                region_bit(own) | region_bit(above), joint, v3(0, 0, 0),
                JOINT_BORDER * min_f(set->regions[own].info.radius, set->regions[above].info.radius)};
    }
    return added;
}

bool flinch_regions_find_borders(flinch_region_set *set, const vec3 *bind_positions, arena *scratch) {
    const flinch_mesh_def *mesh = &set->data.mesh->data;
    size_t count = (size_t)mesh->vertex_count;
    border_skin skin = {.mesh = mesh, .around = ARENA_NEW(scratch, uint32_t, count)};
    skin.places = flinch_curve_places(scratch, mesh->positions, count);
    const uint32_t *by_position = flinch_sorted_by_position(scratch, mesh->positions, count);
    ordering order = flinch_ordering_new(scratch, count);
    if (scratch->failed || !skin.around)
        return false;
    spread_over_triangles(set, &skin, order.keys);
    spread_over_seams(&skin, by_position);
    sort_into_borders(&skin, &order);
    region_border *borders = ARENA_NEW(scratch, region_border, order.count + (size_t)set->joint_count);
    if (!borders)
        return false;
    set->border_count = add_skin_borders(set, &skin, bind_positions, &order, borders);
    set->border_count += add_joint_borders(set, borders + set->border_count);
    set->borders = ARENA_COPY(&set->memory, region_border, borders, set->border_count);
    return set->borders != NULL;
}

static bool reaches(const flinch_dent_shape *shape, const region_border *border, const mat3x4 *joints) {
    vec3 away = v3_sub(mat_point(&joints[border->joint], border->center), shape->point);
    float past_slab = max_f(fabsf(v3_dot(away, shape->normal)) - 1 / shape->inverse_slab_depth, 0);
    float past_rim = max_f(v3_length(v3_flatten(away, shape->normal)) - shape_radius(shape), 0);
    float reach = border->radius + BORDER_SLACK * shape_radius(shape);
    return past_slab * past_slab + past_rim * past_rim <= reach * reach;
}

uint32_t flinch_regions_reached(const flinch_region_set *set, const mat3x4 *joints, int32_t region,
                                const flinch_dent_shape *shape) {
    uint32_t reached = region_bit(region);
    /* Regions that share a joint would each move its skin, and so double the dent. */
    uint32_t barred = set->regions[region].overlaps;
    for (uint32_t before = 0; before != reached;) {
        before = reached;
        for (int32_t i = 0; i < set->border_count; i++) {
            const region_border *border = &set->borders[i];
            if (!(border->regions & reached) || !(border->regions & ~barred) ||
                !reaches(shape, border, joints))
                continue;
            for (int32_t other = 0; other < set->data.region_count; other++)
                if (has_region(border->regions & ~barred, other)) {
                    reached |= region_bit(other);
                    barred |= set->regions[other].overlaps;
                }
        }
    }
    return reached;
}
