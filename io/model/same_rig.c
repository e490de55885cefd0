/* Tells whether a file of clips is for a model's own rig, and if so puts its tracks in the model's terms. */
#include "model/draft.h"

/* The most by which the bones of one rig differ between exports, as a share of their length. */
#define SAME_BONES 0.02f

/* "mixamorig1:Hips" is "mixamorig:Hips": a namespace differs from one export to the next. */
static const char *without_namespace(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static int32_t find_joint(const flinch_skeleton *skeleton, const char *name, const char *const *bare_names) {
    int32_t joint = flinch_skeleton_find(skeleton, name);
    const char *bare = without_namespace(name);
    int32_t count = flinch_skeleton_data(skeleton)->joint_count;
    for (int32_t i = 0; i < count && joint == FLINCH_NONE; i++)
        if (strcmp(bare_names[i], bare) == 0)
            joint = i;
    return joint;
}

static bool match_nodes(loader *load, draft *file, const flinch_skeleton *skeleton) {
    const flinch_skeleton_def *joints = flinch_skeleton_data(skeleton);
    const char **bare_names = TAKE(load, const char *, joints->joint_count);
    if (!bare_names || flinch_io_choose_joints(load, file) == 0)
        return false;
    for (int32_t i = 0; i < joints->joint_count; i++)
        bare_names[i] = without_namespace(joints->names[i]);
    for (int32_t i = 0; i < file->node_count; i++)
        if (file->nodes[i].joint != FLINCH_NONE)
            file->nodes[i].joint = find_joint(skeleton, file->nodes[i].name, bare_names);
    return true;
}

/* A node's place at rest, and whether any clip moves it or an ancestor. */
typedef struct placing {
    mat3x4 world;
    bool moves;
    bool tracked, slides; /* itself: by any track; by much, along its parent's axes */
} placing;

static placing *place_nodes(loader *load, const draft *file) {
    placing *places = TAKE(load, placing, file->node_count + 1);
    if (!places)
        return NULL;
    (places++)->world = mat_identity(); /* at FLINCH_NONE, above the roots */
    for (const draft_clip *clip = file->clips; clip < file->clips + file->clip_count; clip++)
        for (const flinch_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
            const draft_node *node = &file->nodes[track->joint];
            places[track->joint].tracked = true;
            places[track->joint].moves |= node->joint != FLINCH_NONE;
            places[track->joint].slides |= track->channel == FLINCH_CHANNEL_TRANSLATION &&
                                           key_spread(track) > 0.1f * v3_length(node->local.translation);
        }
    for (int32_t i = 0; i < file->node_count; i++) {
        const draft_node *node = &file->nodes[file->order[i]];
        mat3x4 local = mat_from_transform(&node->local);
        places[file->order[i]].world = mat_mul(&places[node->parent].world, &local);
        places[file->order[i]].moves |= places[node->parent].moves;
    }
    return places;
}

static float size_of(const mat3x4 *m) {
    return cbrtf(fabsf(mat_determinant(m)));
}

/* Whether a joint below one that moves hangs from the same parent, which has the same scale. */
static bool hangs_alike(const draft *file, const draft_node *node, const flinch_skeleton_def *joints) {
    const draft_node *parent = &file->nodes[node->parent];
    if (parent->joint == FLINCH_NONE || parent->joint != joints->parents[node->joint])
        return false;
    vec3 scale = joints->rest[parent->joint].scale;
    return v3_distance(parent->local.scale, scale) < 0.5f * v3_length(scale);
}

bool flinch_io_is_same_rig(loader *load, draft *file, const flinch_skeleton *skeleton) {
    const placing *places = match_nodes(load, file, skeleton) ? place_nodes(load, file) : NULL;
    if (!places)
        return false;
    const flinch_skeleton_def *joints = flinch_skeleton_data(skeleton);
    bool *carried = TAKE(load, bool, joints->joint_count + 1); /* at a joint of the model, plus one */
    if (!carried)
        return false;
    for (int32_t i = 0; i < file->node_count; i++)
        carried[file->nodes[i].joint + 1] |= places[i].tracked && file->nodes[i].joint != FLINCH_NONE;
    for (int32_t j = 0; j < joints->joint_count; j++)
        carried[j + 1] |= carried[joints->parents[j] + 1];
    int32_t tracked = 0, matched = 0;
    float off = 0, length = 0;
    for (int32_t i = 0; i < file->node_count; i++) {
        const draft_node *node = &file->nodes[i];
        tracked += places[i].tracked;
        if (node->joint == FLINCH_NONE)
            continue;
        matched += places[i].tracked;
        if (node->parent == FLINCH_NONE ||
            (!places[node->parent].moves && joints->parents[node->joint] == FLINCH_NONE))
            continue;
        bool alike = hangs_alike(file, node, joints);
        if (!alike && (places[node->parent].moves || carried[joints->parents[node->joint] + 1]))
            return false;
        if (!alike || places[i].slides)
            continue;
        vec3 own = v3_scale(joints->rest[node->joint].translation,
                            size_of(&flinch_skeleton_rest_matrices(skeleton)[joints->parents[node->joint]]));
        off += v3_distance(v3_scale(node->local.translation, size_of(&places[node->parent].world)), own);
        length += v3_length(own);
    }
    /* A name or two in common, with no bone between them, is chance. */
    return 2 * matched > tracked && length > 0 && off <= SAME_BONES * length;
}

static void convert_track(const flinch_track *track, const mat3x4 *change) {
    bool cubic = track->interpolation == FLINCH_INTERPOLATION_CUBIC;
    quat turn = mat_rotation(change);
    for (int32_t i = 0; i < track->key_count * (cubic ? 3 : 1); i++) {
        if (track->channel == FLINCH_CHANNEL_ROTATION) {
            quat *value = (quat *)track->values + i;
            *value = quat_mul(turn, *value);
        } else if (track->channel == FLINCH_CHANNEL_TRANSLATION) {
            vec3 *value = (vec3 *)track->values + i;
            *value = cubic && i % 3 != 1 ? mat_vector(change, *value) : mat_point(change, *value);
        }
    }
}

/* The same rig comes out of different exporters under differently turned and scaled armatures. The topmost
 * moving joints take up the turn, and all take up the unit. */
bool flinch_io_match_skeleton(loader *load, draft *file, const flinch_skeleton *skeleton) {
    if (!match_nodes(load, file, skeleton))
        return false;
    const placing *places = place_nodes(load, file);
    if (!places)
        return false;
    for (const draft_clip *clip = file->clips; clip < file->clips + file->clip_count; clip++)
        for (const flinch_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
            const draft_node *node = &file->nodes[track->joint];
            if (node->joint == FLINCH_NONE)
                continue;
            int32_t parent = flinch_skeleton_data(skeleton)->parents[node->joint];
            mat3x4 into = parent == FLINCH_NONE
                              ? mat_identity()
                              : mat_inverse(&flinch_skeleton_rest_matrices(skeleton)[parent]);
            mat3x4 change = mat_mul(&into, &places[node->parent].world);
            float unit = size_of(&change);
            if (places[node->parent].moves)
                change = mat_from_columns(v3(unit, 0, 0), v3(0, unit, 0), v3(0, 0, unit), v3(0, 0, 0));
            if (unit > 0 && !is_near_identity(&change))
                convert_track(track, &change);
        }
    return true;
}
