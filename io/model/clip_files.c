/* Fits the clips of another file to a model's skeleton. */
#include "base/spelling.h"
#include "model/draft.h"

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

static bool check_some_match(loader *load, const draft *file, const flinch_skeleton *skeleton) {
    spelling search = {0};
    for (const draft_clip *clip = file->clips; clip < file->clips + file->clip_count; clip++)
        for (int32_t i = 0; i < clip->track_count; i++) {
            const draft_node *node = &file->nodes[clip->tracks[i].joint];
            if (node->joint != FLINCH_NONE)
                return true;
            search.wanted = search.wanted ? search.wanted : node->name;
        }
    if (!search.wanted)
        return DAMAGED(load, "it holds no clips");
    const flinch_skeleton_def *joints = flinch_skeleton_data(skeleton);
    for (int32_t i = 0; i < joints->joint_count; i++)
        spelling_offer(&search, joints->names[i]);
    return REFUSE(load, FLINCH_UNKNOWN_JOINT,
                  "its clips move no joint of the model: the nearest to \"%.100s\" is \"%.100s\"",
                  search.wanted, search.nearest);
}

/* A node's place at rest, and whether any clip moves it or an ancestor. */
typedef struct placing {
    mat3x4 world;
    bool moves;
} placing;

static placing *place_nodes(loader *load, const draft *file) {
    placing *places = TAKE(load, placing, file->node_count + 1);
    if (!places)
        return NULL;
    (places++)->world = mat_identity(); /* at FLINCH_NONE, above the roots */
    for (const draft_clip *clip = file->clips; clip < file->clips + file->clip_count; clip++)
        for (int32_t i = 0; i < clip->track_count; i++)
            places[clip->tracks[i].joint].moves |= file->nodes[clip->tracks[i].joint].joint != FLINCH_NONE;
    for (int32_t i = 0; i < file->node_count; i++) {
        const draft_node *node = &file->nodes[file->order[i]];
        mat3x4 local = mat_from_transform(&node->local);
        places[file->order[i]].world = mat_mul(&places[node->parent].world, &local);
        places[file->order[i]].moves |= places[node->parent].moves;
    }
    return places;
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
    if (!match_nodes(load, file, skeleton) || !check_some_match(load, file, skeleton))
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
            float unit = cbrtf(fabsf(mat_determinant(&change)));
            if (places[node->parent].moves)
                change = mat_from_columns(v3(unit, 0, 0), v3(0, unit, 0), v3(0, 0, unit), v3(0, 0, 0));
            if (unit > 0 && !is_near_identity(&change))
                convert_track(track, &change);
        }
    return true;
}
