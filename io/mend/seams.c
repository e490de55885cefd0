/* Finds parts that the skin joins and the hierarchy does not. Rigify's limbs hang from controls, or without
 * those from the armature, and only its clips keep them on the trunk. */
#include "mend/mend.h"

/* A joint moves skin if it has this much weight on some vertex. */
#define LEAST_WEIGHT 0.2f
/* Of the skin's size: how near a part that shares no weights must start to other skin to be joined to it. */
#define TOUCHING 0.07f
#define MOST_PARTS 512

typedef struct skinned_node {
    bool skinned;
    float area;
    int32_t top; /* its highest ancestor that moves skin, or itself */
    float shared;
    float remoteness; /* of a top, from the trunk */
} skinned_node;

typedef struct seam_search {
    const flinch_mesh_def *mesh;
    const mat3x4 *worlds;
    rehanging *plan;
    int32_t *bone_nodes;
    skinned_node *nodes;
    int32_t node_count;
    vec3 middle;
    float size;
} seam_search;

static vec3 vertex_at(const seam_search *self, uint32_t vertex) {
    return ((const vec3 *)self->mesh->positions)[vertex];
}

static int32_t influence_node(const seam_search *self, size_t vertex, int32_t influence) {
    return self
        ->bone_nodes[self->mesh->bone_indices[vertex * (size_t)self->mesh->influences + (size_t)influence]];
}

static float influence_weight(const seam_search *self, size_t vertex, int32_t influence) {
    return self->mesh->bone_weights[vertex * (size_t)self->mesh->influences + (size_t)influence];
}

/* Lists the joints that move skin and hang from none that does. Rigid parts are no skin. */
static int32_t find_tops(seam_search *self, const draft *file, int32_t *tops) {
    for (const draft_vertices *v = file->vertices; v < file->vertices + file->vertices_count; v++)
        for (int64_t i = 0; i < (int64_t)v->count * v->influences; i++)
            self->nodes[file->skins[v->skin].nodes[v->joints[i]]].skinned |= v->weights[i] >= LEAST_WEIGHT;
    int32_t count = 0;
    for (int32_t node = 0; node < file->node_count; node++) {
        self->nodes[node].top = FLINCH_NONE;
        for (int32_t above = node; self->nodes[node].skinned && above != FLINCH_NONE;
             above = self->plan->parents[above])
            self->nodes[node].top = self->nodes[above].skinned ? above : self->nodes[node].top;
        if (self->nodes[node].top == node && count < MOST_PARTS)
            tops[count++] = node;
    }
    return count;
}

static void measure_skin(seam_search *self) {
    float total = 0;
    vec3 low = vertex_at(self, 0), high = low;
    for (const uint32_t *corner = self->mesh->indices; corner < self->mesh->indices + self->mesh->index_count;
         corner += 3) {
        int32_t top = self->nodes[influence_node(self, *corner, 0)].top;
        if (top == FLINCH_NONE)
            continue;
        vec3 a = vertex_at(self, corner[0]);
        float area =
            v3_length(v3_cross(v3_sub(vertex_at(self, corner[1]), a), v3_sub(vertex_at(self, corner[2]), a)));
        self->nodes[top].area += area;
        self->middle = v3_along(self->middle, a, area);
        total += area;
        low = v3_min(low, a);
        high = v3_max(high, a);
    }
    self->middle = v3_scale(self->middle, 1 / max_f(total, 1e-30f));
    self->size = max_f(high.x - low.x, max_f(high.y - low.y, high.z - low.z));
}

static float distance_to(const seam_search *self, int32_t node, vec3 point) {
    return v3_distance(mat_origin(&self->worlds[node]), point);
}

/* Whether another part is as large, and starts elsewhere but as far from the middle: the other leg, say. */
static bool is_one_of_a_pair(const seam_search *self, int32_t top, const int32_t *tops, int32_t count) {
    float area = self->nodes[top].area, reach = distance_to(self, top, self->middle),
          near = 0.005f * self->size;
    for (const int32_t *other = tops; other < tops + count; other++)
        if (fabsf(self->nodes[*other].area - area) < 0.1f * area &&
            fabsf(distance_to(self, *other, self->middle) - reach) < near &&
            distance_to(self, *other, mat_origin(&self->worlds[top])) > near)
            return true;
    return false;
}

/* The trunk is a large part that starts near the middle. Where the shoulders, the breasts and the sides of
 * the pelvis are parts of their own, a leg may be larger. */
static int32_t find_trunk(const seam_search *self, const int32_t *tops, int32_t count) {
    int32_t trunk = tops[0];
    float best = -1;
    for (int32_t i = 0; i < count; i++) {
        float worth =
            self->nodes[tops[i]].area / (distance_to(self, tops[i], self->middle) + 0.1f * self->size);
        worth *= is_one_of_a_pair(self, tops[i], tops, count) ? 0.25f : 1;
        trunk = worth > best ? tops[i] : trunk;
        best = max_f(best, worth);
    }
    return trunk;
}

static bool is_joined(const seam_search *self, int32_t node, int32_t trunk) {
    return self->nodes[node].top != FLINCH_NONE && self->nodes[self->nodes[node].top].top == trunk;
}

static int32_t find_touching(const seam_search *self, int32_t top, int32_t trunk) {
    int32_t nearest = FLINCH_NONE;
    float least = TOUCHING * self->size;
    vec3 start = mat_origin(&self->worlds[top]);
    for (int32_t i = 0; i < self->mesh->index_count; i++) {
        uint32_t from = self->mesh->indices[i], to = self->mesh->indices[i - i % 3 + (i + 1) % 3];
        float distance =
            v3_distance(start, nearest_on_segment(start, vertex_at(self, from), vertex_at(self, to)));
        if (distance < least && is_joined(self, influence_node(self, from, 0), trunk)) {
            least = distance;
            nearest = influence_node(self, from, 0);
        }
    }
    return nearest;
}

/* Of the joints already on the trunk, the one that shares most weight with `top`; else the one whose skin is
 * nearest to it, if that touches. */
static int32_t find_holder(const seam_search *self, int32_t top, int32_t trunk) {
    int32_t sharing = FLINCH_NONE;
    float most = 0;
    for (int32_t node = 0; node < self->node_count; node++)
        self->nodes[node].shared = 0;
    for (uint32_t vertex = 0; vertex < (uint32_t)self->mesh->vertex_count; vertex++) {
        float own = 0, distance = distance_to(self, top, vertex_at(self, vertex));
        for (int32_t i = 0; i < self->mesh->influences; i++)
            own += influence_node(self, vertex, i) == top ? influence_weight(self, vertex, i) : 0;
        /* What is shared near the joint counts most: a thigh shares skin with the other thigh too. */
        for (int32_t i = 0; own > 0 && i < self->mesh->influences; i++) {
            int32_t node = influence_node(self, vertex, i);
            self->nodes[node].shared +=
                own * influence_weight(self, vertex, i) / (distance + 0.01f * self->size);
            if (self->nodes[node].shared > most && is_joined(self, node, trunk)) {
                most = self->nodes[node].shared;
                sharing = node;
            }
        }
    }
    return sharing != FLINCH_NONE ? sharing : find_touching(self, top, trunk);
}

/* Two halves that turn about one point of one parent, as MMD's upper and lower body do, cannot part. The
 * sides of Rigify's pelvis start there too, but are no half. */
static bool shares_pivot(const seam_search *self, int32_t top, int32_t trunk) {
    return self->plan->parents[top] == self->plan->parents[trunk] &&
           self->nodes[top].area > 0.25f * self->nodes[trunk].area &&
           distance_to(self, top, mat_origin(&self->worlds[trunk])) < 0.01f * self->size;
}

/* From the trunk outward, so that a shoulder is there for its arm. The two may start as far from the hips. */
static void sort_outward(const seam_search *self, int32_t *tops, int32_t count, int32_t trunk) {
    for (const int32_t *top = tops; top < tops + count; top++) {
        vec3 start = mat_origin(&self->worlds[*top]);
        float nearest = INFINITY;
        for (int32_t node = 0; node < self->node_count; node++)
            nearest =
                self->nodes[node].top == trunk ? min_f(nearest, distance_to(self, node, start)) : nearest;
        self->nodes[*top].remoteness = distance_to(self, trunk, start) + nearest;
    }
    for (int32_t i = 1; i < count; i++)
        for (int32_t k = i; k > 0 && self->nodes[tops[k]].remoteness < self->nodes[tops[k - 1]].remoteness;
             k--) {
            int32_t nearer = tops[k];
            tops[k] = tops[k - 1];
            tops[k - 1] = nearer;
        }
}

/* Says whether any part was moved. */
static bool join_parts(seam_search *self, int32_t *tops, int32_t count, int32_t trunk) {
    bool moved = false;
    sort_outward(self, tops, count, trunk);
    for (int32_t pass = 0; pass < 3; pass++) /* a hand that hangs low is nearer than its shoulder */
        for (const int32_t *top = tops; top < tops + count; top++) {
            if (is_joined(self, *top, trunk))
                continue;
            bool fixed = shares_pivot(self, *top, trunk);
            int32_t holder = fixed ? self->plan->parents[*top] : find_holder(self, *top, trunk);
            if (!fixed && holder == FLINCH_NONE)
                continue;
            self->nodes[*top].top = trunk;
            self->plan->parents[*top] = holder;
            moved |= !fixed;
        }
    return moved;
}

bool flinch_io_find_seams(loader *load, const draft *file, const flinch_mesh_def *mesh, rehanging *plan) {
    seam_search self = {.mesh = mesh, .plan = plan, .node_count = file->node_count};
    int32_t tops[MOST_PARTS];
    self.nodes = TAKE(load, skinned_node, file->node_count);
    int32_t count = self.nodes ? find_tops(&self, file, tops) : 0;
    if (count < 2)
        return !failed(load);
    int32_t *joint_nodes = TAKE(load, int32_t, file->node_count);
    self.bone_nodes = TAKE(load, int32_t, self.mesh->bone_count);
    self.worlds = flinch_io_node_matrices(load, file);
    if (!joint_nodes || !self.bone_nodes || !self.worlds)
        return false;
    for (int32_t node = 0; node < file->node_count; node++)
        if (file->nodes[node].joint != FLINCH_NONE)
            joint_nodes[file->nodes[node].joint] = node;
    for (int32_t bone = 0; bone < self.mesh->bone_count; bone++)
        self.bone_nodes[bone] = joint_nodes[self.mesh->bones[bone].joint];
    measure_skin(&self);
    int32_t trunk = find_trunk(&self, tops, count);
    if (!join_parts(&self, tops, count, trunk))
        return true;
    plan->changes = true;
    bool *joined = TAKE(load, bool, file->node_count);
    for (int32_t node = 0; joined && node < file->node_count; node++)
        joined[node] = is_joined(&self, node, trunk);
    joined_skin skin = {self.mesh, self.bone_nodes, self.worlds, joined, trunk, self.size};
    return joined && flinch_io_find_attachments(load, file, &skin, plan);
}
