/* Once a rig's loose parts are on its trunk, gathers what else was left under its controls: the joints of a
 * face, joints with only a little weight, and rigid props. */
#include "base/spelling.h"
#include "mend/mend.h"

/* Of the skin's size. */
#define SAME_PLACE 1e-3f

typedef struct attached_node {
    bool weighted, facial;
    float most;      /* its greatest weight on a vertex that a joined node has too */
    int32_t holder;  /* the heaviest joined node there */
    float with_face; /* how much skin it shares with the face */
} attached_node;

typedef struct attaching {
    const draft *file;
    const joined_skin *skin;
    rehanging *plan;
    attached_node *nodes;
} attaching;

static bool is_letter(char c) {
    return spelling_fold(c) >= 'a' && spelling_fold(c) <= 'z';
}

static bool has_word(const char *name, const char *word) {
    for (const char *start = name; *start; start++) {
        size_t same = 0;
        while (word[same] && spelling_fold(start[same]) == word[same])
            same++;
        if (!word[same] && !is_letter(start[same]) && (start == name || !is_letter(start[-1])))
            return true;
    }
    return false;
}

static bool is_facial(const char *name) {
    static const char *const words[] = {"brow", "cheek", "chin", "ear",   "eye",    "forehead", "jaw",
                                        "lid",  "lip",   "nose", "teeth", "temple", "tongue"};
    for (int32_t i = 0; i < COUNT_OF(words); i++)
        if (has_word(name, words[i]))
            return true;
    return false;
}

static void share_vertex(const attaching *self, const uint16_t *bones, const float *weights) {
    const joined_skin *skin = self->skin;
    int32_t holder = FLINCH_NONE, count = 0;
    float face = 0;
    for (; count < skin->mesh->influences && weights[count] > 0; count++) {
        int32_t node = skin->bone_nodes[bones[count]];
        holder = holder == FLINCH_NONE && skin->joined[node] ? node : holder;
        face += self->nodes[node].facial ? weights[count] : 0;
    }
    for (int32_t i = 0; i < count; i++) {
        attached_node *node = &self->nodes[skin->bone_nodes[bones[i]]];
        node->weighted = true;
        node->with_face += face * weights[i];
        if (holder != FLINCH_NONE && weights[i] > node->most) {
            node->most = weights[i];
            node->holder = holder;
        }
    }
}

/* A jaw by itself shares most with the neck, but the whole face does with the head. */
static int32_t find_head(const attaching *self) {
    int32_t head = FLINCH_NONE;
    float most = 0;
    for (int32_t node = 0; node < self->file->node_count; node++)
        if (self->skin->joined[node] && !self->nodes[node].facial && self->nodes[node].with_face > most) {
            most = self->nodes[node].with_face;
            head = node;
        }
    return head;
}

static bool is_carried(const attaching *self, int32_t node) {
    while (node != FLINCH_NONE && !self->skin->joined[node])
        node = self->plan->parents[node];
    return node != FLINCH_NONE;
}

static void hang(const attaching *self, int32_t node, int32_t holder) {
    if (holder != FLINCH_NONE && !would_hang_from(self->plan, holder, node))
        self->plan->parents[node] = holder;
}

/* The joined node in the place of the prop's bone, as DEF-hand is in that of ORG-hand. */
static int32_t find_stand_in(const attaching *self, int32_t prop) {
    const joined_skin *skin = self->skin;
    const draft *file = self->file;
    for (int32_t bone = prop; bone != FLINCH_NONE && !would_hang_from(self->plan, skin->trunk, bone);
         bone = self->plan->parents[bone])
        for (const int32_t *node = file->order; node < file->order + file->node_count; node++)
            if (skin->joined[*node] && !self->nodes[*node].facial &&
                v3_distance(mat_origin(&skin->worlds[*node]), mat_origin(&skin->worlds[bone])) <
                    SAME_PLACE * skin->size)
                return *node;
    return FLINCH_NONE;
}

bool flinch_io_find_attachments(loader *load, const draft *file, const joined_skin *skin, rehanging *plan) {
    attaching self = {file, skin, plan, TAKE(load, attached_node, file->node_count)};
    if (!self.nodes)
        return false;
    for (int32_t node = 0; node < file->node_count; node++)
        self.nodes[node] =
            (attached_node){.facial = is_facial(file->nodes[node].name), .holder = FLINCH_NONE};
    for (size_t vertex = 0, width = (size_t)skin->mesh->influences; vertex < (size_t)skin->mesh->vertex_count;
         vertex++)
        share_vertex(&self, skin->mesh->bone_indices + vertex * width,
                     skin->mesh->bone_weights + vertex * width);
    int32_t head = find_head(&self), armature = skin->trunk;
    while (plan->parents[armature] != FLINCH_NONE)
        armature = plan->parents[armature];
    for (const int32_t *node = file->order; node < file->order + file->node_count; node++) {
        const attached_node *own = &self.nodes[*node];
        /* An eye may be a rigid part on a joint with no weight. */
        bool matters = own->weighted || (own->facial && file->nodes[*node].joint != FLINCH_NONE &&
                                         would_hang_from(plan, *node, armature));
        if (!matters || plan->leaders[*node] != FLINCH_NONE)
            continue;
        bool loose = !is_carried(&self, *node), moved = plan->parents[*node] != file->nodes[*node].parent;
        if (own->facial && head != FLINCH_NONE && (loose || moved))
            hang(&self, *node, head);
        else if (loose)
            hang(&self, *node, own->holder);
    }
    for (const draft_vertices *v = file->vertices; v < file->vertices + file->vertices_count; v++)
        if (v->skin == FLINCH_NONE && !is_carried(&self, v->node) &&
            flinch_io_spend(load, (uint64_t)file->node_count * sizeof(mat3x4)))
            hang(&self, v->node, find_stand_in(&self, v->node));
    return !failed(load);
}
