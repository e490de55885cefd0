/* Finds chains of joints that copy another in the same place: MMD's "D" bones, which carry the legs' skin,
 * and a garment's own copy of the armature. */
#include "mend/mend.h"

/* Of the skeleton's size. */
#define SAME_PLACE 1e-3f

typedef struct twin_search {
    const draft *file;
    const mat3x4 *worlds;
    int32_t *joints, joint_count; /* nodes, parents first */
    bool *moves, *weighted;
    bool *used; /* some node of its tree moves or has weight; Rigify's metarig has neither */
    float near;
} twin_search;

static bool is_named_after(const char *name, const char *original) {
    size_t length = strlen(original);
    if (strncmp(name, original, length) != 0)
        return false;
    const char *rest = name + length;
    bool numbered =
        (*rest == '_' || *rest == '.') && rest[1] && strspn(rest + 1, "0123456789") == strlen(rest + 1);
    return numbered || strcmp(rest, "D") == 0;
}

static bool could_copy(const twin_search *self, int32_t node, int32_t leader) {
    if (node == FLINCH_NONE || leader == FLINCH_NONE || node == leader ||
        (self->used[node] && !self->used[leader]) ||
        !(v3_distance(mat_origin(&self->worlds[node]), mat_origin(&self->worlds[leader])) < self->near))
        return false;
    return is_named_after(self->file->nodes[node].name, self->file->nodes[leader].name) ||
           (self->weighted[node] && !self->weighted[leader] && !self->moves[node] && self->moves[leader]);
}

static bool find_used(loader *load, twin_search *self) {
    const draft *file = self->file;
    int32_t *tops = TAKE(load, int32_t, file->node_count);
    self->used = TAKE(load, bool, file->node_count);
    if (!tops || !self->used)
        return false;
    const int32_t *node;
    for (node = self->joints; node < self->joints + self->joint_count; node++) {
        int32_t parent = file->nodes[*node].parent;
        tops[*node] = parent == FLINCH_NONE ? *node : tops[parent];
        self->used[tops[*node]] |= self->moves[*node] || self->weighted[*node];
    }
    for (node = self->joints; node < self->joints + self->joint_count; node++)
        self->used[*node] = self->used[tops[*node]];
    return true;
}

static bool survey_nodes(loader *load, twin_search *self) {
    const draft *file = self->file;
    self->worlds = flinch_io_node_matrices(load, file);
    self->joints = TAKE(load, int32_t, file->node_count);
    self->moves = TAKE(load, bool, file->node_count);
    self->weighted = TAKE(load, bool, file->node_count);
    if (!self->worlds || !self->joints || !self->moves || !self->weighted)
        return false;
    for (int32_t i = 0; i < file->node_count; i++) {
        int32_t node = file->order[i];
        if (file->nodes[node].joint == FLINCH_NONE)
            continue;
        self->joints[self->joint_count++] = node;
        self->near = max_f(self->near, SAME_PLACE * v3_length(mat_origin(&self->worlds[node])));
    }
    for (const draft_clip *clip = file->clips; clip < file->clips + file->clip_count; clip++)
        for (const flinch_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++)
            self->moves[track->joint] = self->moves[track->joint] || flinch_io_track_moves(file, track);
    for (const draft_vertices *v = file->vertices; v < file->vertices + file->vertices_count; v++)
        for (int64_t i = 0; i < (int64_t)v->count * v->influences; i++)
            self->weighted[file->skins[v->skin].nodes[v->joints[i]]] |= v->weights[i] > 0;
    return find_used(load, self);
}

/* A copy by name or by constraint hangs from its original, and so follows any pose. One that is only told by
 * its stillness may be a deforming bone beside a control, so only the file's clips are made to move it. */
static void follow(const draft *file, rehanging *plan, int32_t node, int32_t leader) {
    if (plan->leaders[node] != FLINCH_NONE || would_hang_from(plan, leader, node) ||
        would_hang_from(plan, node, leader))
        return;
    plan->leaders[node] = leader;
    if (file->nodes[node].copied || is_named_after(file->nodes[node].name, file->nodes[leader].name))
        plan->parents[node] = leader;
    plan->changes = true;
}

bool flinch_io_find_twins(loader *load, const draft *file, rehanging *plan) {
    twin_search self = {.file = file};
    if (!survey_nodes(load, &self))
        return false;
    for (const int32_t *node = self.joints; node < self.joints + self.joint_count; node++) {
        int32_t leader = file->nodes[*node].copied - 1;
        if (leader != FLINCH_NONE && file->nodes[leader].joint != FLINCH_NONE)
            follow(file, plan, *node, leader);
    }
    /* Two joints in one place are common. Two bones, with both ends in one place, are not. */
    for (const int32_t *node = self.joints; node < self.joints + self.joint_count; node++)
        for (const int32_t *leader = self.joints; leader < self.joints + self.joint_count; leader++) {
            int32_t above = file->nodes[*node].parent, above_leader = file->nodes[*leader].parent;
            if (!could_copy(&self, *node, *leader))
                continue;
            bool continues =
                above != FLINCH_NONE && above_leader != FLINCH_NONE && plan->leaders[above] == above_leader;
            if (!continues && !could_copy(&self, above, above_leader))
                continue;
            follow(file, plan, above, above_leader);
            follow(file, plan, *node, *leader);
        }
    return true;
}
