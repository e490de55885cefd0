/* From the mannequin's distance field to triangles: a surface net on a grid, relaxed over the surface. */
#include "figure.h"

#define BLOCK 4 /* nodes along the edge of a block, which is skipped when the skin is far from it */
#define RELAXATIONS 3

typedef struct net {
    float spacing, least_radius;
    int32_t size[3], stride[3], node_count;
    bool *inside;
    int32_t *cell_vertices; /* by the cell's lowest node; 1 more than the vertex's index, or 0 */
    uint32_t (*quads)[4];
    int32_t quad_count;
    figure_skin *skin;
} net;

/* Where a coordinate lands when steps shrink to `scale` over `width` from `start`; also that step's size. */
static float shrink(float at, float start, float width, float scale, float *step) {
    float t = clamp_f((at - start) / width, 0, 1);
    *step = lerp_f(1, scale, t);
    return at - (1 - scale) * (width * t * t / 2 + max_f(at - start - width, 0));
}

/* The grid closes in on the hands and the head, which have the finest features. */
static vec3 node_position(const net *n, float x, float y, float z) {
    vec3 p = v3((x - (float)(n->size[0] - 1) / 2) * n->spacing, (y - 1.5f) * n->spacing,
                (z - (float)(n->size[2] - 1) / 2) * n->spacing + 0.02f);
    float step, shoulder = SHOULDER_X + SHOULDER_Y;
    float out = shrink(fabsf(p.x), 0.42f, 0.2f, 0.4f, &step);
    p = v3(copysignf(out, p.x), shoulder - out + (p.y - shoulder + fabsf(p.x)) * step, p.z * step);
    float up = shrink(p.y, 1.5f, 0.1f, 0.6f, &step);
    return v3(p.x * step, up, p.z * step);
}

static void classify_block(net *n, int32_t x0, int32_t y0, int32_t z0) {
    float middle = (BLOCK - 1) / 2.0f;
    vec3 center = node_position(n, (float)x0 + middle, (float)y0 + middle, (float)z0 + middle);
    float distance = flinch_figure_distance(center, n->least_radius);
    float reach = v3_distance(center, node_position(n, (float)x0, (float)y0, (float)z0));
    for (int32_t i = 0; i < BLOCK * BLOCK * BLOCK; i++) {
        int32_t x = x0 + i % BLOCK, y = y0 + i / BLOCK % BLOCK, z = z0 + i / (BLOCK * BLOCK);
        float own =
            fabsf(distance) > 1.5f * reach
                ? distance
                : flinch_figure_distance(node_position(n, (float)x, (float)y, (float)z), n->least_radius);
        int32_t row = y * n->stride[1] + z * n->stride[2];
        n->inside[row + x] = n->inside[row + n->size[0] - 1 - x] = own < 0;
    }
}

static int32_t corner_node(const net *n, int32_t cell, int32_t corner) {
    return cell + (corner & 1) + (corner >> 1 & 1) * n->stride[1] + (corner >> 2) * n->stride[2];
}

static int32_t cell_count(const net *n) {
    return n->node_count - corner_node(n, 0, 7);
}

/* Bit i: corner i is inside. */
static uint32_t cell_corners(const net *n, int32_t cell) {
    uint32_t corners = 0;
    for (int32_t i = 0; i < 8; i++)
        corners |= (uint32_t)n->inside[corner_node(n, cell, i)] << i;
    return corners;
}

/* Whether these corners of a cube are all joined by its edges. */
static bool joined(uint32_t corners) {
    uint32_t reached = corners & (0u - corners);
    for (int32_t i = 0; i < 7; i++)
        reached |= corners & ((reached & 0x55) << 1 | (reached & 0xaa) >> 1 | (reached & 0x33) << 2 |
                              (reached & 0xcc) >> 2 | reached << 4 | reached >> 4);
    return reached == corners;
}

/* Two sheets of skin in one cell would share its vertex. Filling such cells leaves a manifold. */
static bool fill_pinches(net *n) {
    bool filled = false;
    for (int32_t cell = 0; cell < cell_count(n); cell++) {
        uint32_t corners = cell_corners(n, cell);
        if (corners == 0 || corners == 0xff || (joined(corners) && joined(corners ^ 0xff)))
            continue;
        int32_t nearest = 0;
        float least = INFINITY;
        for (int32_t i = 0; i < 8; i++) {
            int32_t node = corner_node(n, cell, i), y = node / n->stride[1] % n->size[1],
                    z = node / n->stride[2];
            vec3 at = node_position(n, (float)(node % n->size[0]), (float)y, (float)z);
            float distance = n->inside[node] ? INFINITY : flinch_figure_distance(at, n->least_radius);
            nearest = distance < least ? node : nearest;
            least = min_f(least, distance);
        }
        n->inside[nearest] = filled = true;
    }
    return filled;
}

static uint32_t cell_vertex(net *n, int32_t cell) {
    if (!n->cell_vertices[cell]) {
        int32_t x = cell % n->size[0], y = cell / n->stride[1] % n->size[1], z = cell / n->stride[2];
        n->skin->positions[n->skin->vertex_count] =
            node_position(n, (float)x + 0.5f, (float)y + 0.5f, (float)z + 0.5f);
        n->cell_vertices[cell] = ++n->skin->vertex_count;
    }
    return (uint32_t)n->cell_vertices[cell] - 1;
}

/* One quad for each grid edge that crosses the skin. With no room for them yet, only counts them. */
static void find_quads(net *n) {
    n->quad_count = 0;
    for (int32_t node = 0; node < cell_count(n); node++)
        for (int32_t axis = 0; axis < 3; axis++) {
            if (n->inside[node] == n->inside[node + n->stride[axis]])
                continue;
            int32_t u = n->stride[(axis + (n->inside[node] ? 1 : 2)) % 3];
            int32_t v = n->stride[(axis + (n->inside[node] ? 2 : 1)) % 3];
            const int32_t cells[4] = {node - u - v, node - v, node, node - u};
            for (int32_t i = 0; n->quads && i < 4; i++)
                n->quads[n->quad_count][i] = cell_vertex(n, cells[i]);
            n->quad_count++;
        }
}

/* Moves a vertex onto the skin, and takes its normal from the field. */
static void settle(const net *n, int32_t vertex) {
    static const vec3 tetrahedron[4] = {{1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}, {1, 1, 1}};
    vec3 *p = &n->skin->positions[vertex], slope = v3(0, 0, 0);
    float distance = 0, step = 0.1f * n->spacing;
    for (int32_t i = 0; i < 4; i++) {
        float sample = flinch_figure_distance(v3_along(*p, tetrahedron[i], step), n->least_radius) / 4;
        slope = v3_along(slope, tetrahedron[i], sample / step);
        distance += sample;
    }
    n->skin->normals[vertex] = v3_unit_or(slope, v3(0, 1, 0));
    *p = v3_along(*p, n->skin->normals[vertex], -distance / max_f(v3_length(slope), 0.8f));
    p->y = max_f(p->y, 0);
}

/* Moves each vertex to the middle of the quads around it, and back onto the skin. */
static void relax(const net *n, float *counts) {
    vec3 *positions = n->skin->positions, *sums = n->skin->normals;
    memset(sums, 0, (size_t)n->skin->vertex_count * sizeof *sums);
    memset(counts, 0, (size_t)n->skin->vertex_count * sizeof *counts);
    for (int32_t q = 0; q < n->quad_count; q++) {
        const uint32_t *v = n->quads[q];
        vec3 sum = v3_add(v3_add(positions[v[0]], positions[v[1]]), v3_add(positions[v[2]], positions[v[3]]));
        for (int32_t i = 0; i < 4; i++) {
            sums[v[i]] = v3_add(sums[v[i]], sum);
            counts[v[i]] += 4;
        }
    }
    for (int32_t v = 0; v < n->skin->vertex_count; v++) {
        positions[v] = v3_scale(sums[v], 1 / counts[v]);
        settle(n, v);
    }
}

/* Splits each quad along its shorter diagonal. */
static void triangulate(const net *n) {
    static const int32_t corners[6] = {0, 1, 2, 0, 2, 3};
    const vec3 *p = n->skin->positions;
    for (int32_t q = 0; q < n->quad_count; q++) {
        const uint32_t *v = n->quads[q];
        int32_t first = v3_distance(p[v[0]], p[v[2]]) > v3_distance(p[v[1]], p[v[3]]);
        for (int32_t i = 0; i < 6; i++)
            n->skin->indices[n->skin->index_count++] = v[(first + corners[i]) % 4];
    }
}

static net net_of(float spacing, figure_skin *skin) {
    const float extent[3] = {2.2f, 2.0f, 0.42f};
    net n = {.spacing = spacing, .least_radius = 0.42f * spacing, .node_count = 1, .skin = skin};
    for (int32_t axis = 0; axis < 3; axis++) {
        n.size[axis] = ((int32_t)(extent[axis] / spacing) / BLOCK + 2) * BLOCK;
        n.stride[axis] = n.node_count;
        n.node_count *= n.size[axis];
    }
    return n;
}

bool flinch_figure_skin(float spacing, arena *memory, figure_skin *skin) {
    *skin = (figure_skin){0};
    net n = net_of(spacing, skin);
    n.inside = ARENA_NEW(memory, bool, n.node_count);
    n.cell_vertices = ARENA_NEW(memory, int32_t, n.node_count);
    if (!n.inside || !n.cell_vertices)
        return false;
    for (int32_t z = 0; z < n.size[2]; z += BLOCK)
        for (int32_t y = 0; y < n.size[1]; y += BLOCK)
            for (int32_t x = 0; x < n.size[0] / 2; x += BLOCK)
                classify_block(&n, x, y, z);
    while (fill_pinches(&n)) {
    }

    find_quads(&n);
    int32_t most_vertices = 4 * n.quad_count / 3; /* each is in three quads at least */
    n.quads = arena_new(memory, (size_t)n.quad_count, sizeof *n.quads);
    skin->positions = ARENA_NEW(memory, vec3, most_vertices);
    skin->normals = ARENA_NEW(memory, vec3, most_vertices);
    skin->indices = ARENA_NEW(memory, uint32_t, 6 * n.quad_count);
    float *counts = ARENA_NEW(memory, float, most_vertices);
    if (!n.quads || !skin->positions || !skin->normals || !skin->indices || !counts)
        return false;
    find_quads(&n);
    for (int32_t i = 0; i < RELAXATIONS; i++)
        relax(&n, counts);
    triangulate(&n);
    return true;
}
