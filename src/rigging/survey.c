#include "rigging/survey.h"

#include "base/spelling.h"
#include "rigging/words.h"

#define SAMPLE_COUNT 4096
#define MAX_REACH 1e5f
/* A vertex's lighter weights never decide who owns the skin. */
#define OWNING_INFLUENCES 4

static vec3 *skin_at_rest(const survey *body, const flinch_mesh_def *mesh) {
    mat3x4 *skinning = ARENA_NEW(body->scratch, mat3x4, mesh->bone_count);
    vec3 *points = ARENA_NEW(body->scratch, vec3, mesh->vertex_count);
    if (!skinning || !points)
        return NULL;
    flinch_mesh_matrices(body->model->mesh, body->rest, skinning);
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++) {
        const float *p = &mesh->positions[3 * v];
        size_t first = v * (size_t)mesh->influences, end = first + (size_t)mesh->influences;
        for (size_t i = first; i < end && mesh->bone_weights[i] > 0; i++)
            points[v] = v3_along(points[v], mat_point(&skinning[mesh->bone_indices[i]], v3(p[0], p[1], p[2])),
                                 mesh->bone_weights[i]);
    }
    return points;
}

static int32_t leading_joint(const flinch_mesh_def *mesh, size_t vertex) {
    return mesh->bones[mesh->bone_indices[vertex * (size_t)mesh->influences]].joint;
}

static surveyed_joint *vertex_owner(const survey *body, const flinch_mesh_def *mesh, size_t vertex) {
    return &body->joints[leading_joint(mesh, vertex)];
}

static void measure_vertices(survey *body, const flinch_mesh_def *mesh, const vec3 *points) {
    float low = INFINITY, high = -INFINITY;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++) {
        surveyed_joint *owner = vertex_owner(body, mesh, v);
        float reach = v3_distance(points[v], owner->at);
        owner->skin_reach = isnan(reach) ? INFINITY : max_f(owner->skin_reach, reach);
        owner->skin_low = min_f(owner->skin_low, points[v].y);
        owner->skin_high = max_f(owner->skin_high, points[v].y);
        low = min_f(low, points[v].y);
        high = max_f(high, points[v].y);
    }
    body->floor = low;
    body->height = high - low;
}

/* The joint with the most weight at the point of a triangle that takes these shares of its corners. */
static int32_t point_owner(const flinch_mesh_def *mesh, const uint32_t *corners, const float *shares) {
    int32_t leader = leading_joint(mesh, corners[0]);
    if (leader == leading_joint(mesh, corners[1]) && leader == leading_joint(mesh, corners[2]))
        return leader;
    int32_t joints[3 * OWNING_INFLUENCES] = {0}, count = 0, best = 0;
    float weights[3 * OWNING_INFLUENCES] = {0};
    for (int corner = 0; corner < 3; corner++) {
        size_t first = (size_t)corners[corner] * (size_t)mesh->influences;
        size_t end = first + (size_t)min_i(mesh->influences, OWNING_INFLUENCES);
        for (size_t i = first; i < end && mesh->bone_weights[i] > 0; i++) {
            int32_t slot = 0;
            joints[count] = mesh->bones[mesh->bone_indices[i]].joint;
            while (joints[slot] != joints[count])
                slot++;
            count += slot == count;
            weights[slot] += shares[corner] * mesh->bone_weights[i];
            best = weights[slot] > weights[best] ? slot : best;
        }
    }
    return joints[best];
}

static skin_sample sample_triangle(const flinch_mesh_def *mesh, const vec3 *points, const uint32_t *corners,
                                   uint32_t serial) {
    /* A low-discrepancy sequence over the unit square, folded onto the triangle. */
    float u = (float)(serial * 3242174889u) * 0x1p-32f, v = (float)(serial * 2447445414u) * 0x1p-32f;
    bool folded = u + v > 1;
    float shares[3] = {fabsf(1 - u - v), folded ? 1 - u : u, folded ? 1 - v : v};
    vec3 at = v3(0, 0, 0);
    for (int corner = 0; corner < 3; corner++)
        at = v3_along(at, points[corners[corner]], shares[corner]);
    return (skin_sample){at, point_owner(mesh, corners, shares)};
}

static void sample_skin(survey *body, const flinch_mesh_def *mesh, const vec3 *points) {
    int32_t triangle_count = mesh->index_count / 3;
    float *areas = ARENA_NEW(body->scratch, float, triangle_count);
    body->samples = ARENA_NEW(body->scratch, skin_sample, SAMPLE_COUNT);
    if (!areas || !body->samples)
        return;
    double total = 0, passed = 0;
    for (int32_t t = 0; t < triangle_count; t++) {
        const uint32_t *corners = &mesh->indices[3 * (size_t)t];
        vec3 a = points[corners[0]];
        areas[t] = v3_length(v3_cross(v3_sub(points[corners[1]], a), v3_sub(points[corners[2]], a))) / 2;
        total += (double)areas[t];
        for (int corner = 0; corner < 3; corner++)
            vertex_owner(body, mesh, corners[corner])->own += areas[t] / 3;
    }
    for (int32_t t = 0; t < triangle_count; t++) {
        passed += (double)areas[t];
        for (; (body->sample_count + 0.5) * total < passed * SAMPLE_COUNT; body->sample_count++)
            body->samples[body->sample_count] =
                sample_triangle(mesh, points, &mesh->indices[3 * (size_t)t], (uint32_t)body->sample_count);
    }
}

/* With no skin to go by, every bone counts but those of helpers. */
static void weigh_bones(survey *body) {
    for (int32_t j = 0; j < body->joint_count; j++) {
        int32_t parent = body->parents[j];
        if (parent == FLINCH_NONE || flinch_name_is_helper(body->names[j]))
            continue;
        float length = v3_distance(joint_at(body, j), joint_at(body, parent));
        bool on_floor = body->parents[parent] == FLINCH_NONE && v3_length(joint_at(body, parent)) == 0;
        body->joints[parent].own += on_floor ? 0 : 0.99f * length;
        body->joints[j].own += 0.01f * length;
    }
}

static void measure_joints(survey *body) {
    float low = INFINITY, high = -INFINITY;
    for (int32_t j = 0; j < body->joint_count; j++) {
        int32_t parent = body->parents[j];
        surveyed_joint *joint = &body->joints[j];
        joint->at = mat_origin(&body->rest[j]);
        joint->skin_low = INFINITY;
        joint->skin_high = -INFINITY;
        joint->accessory = (parent != FLINCH_NONE && body->joints[parent].accessory) ||
                           flinch_name_is_accessory(body->names[j]);
        low = min_f(low, joint->at.y);
        high = max_f(high, joint->at.y);
    }
    body->floor = low;
    body->height = high - low;
}

/* Past this, volumes and inertias leave the range of a float. */
static flinch_status check_size(const survey *body, flinch_error *error) {
    for (int32_t j = 0; j < body->joint_count; j++)
        if (!(v3_length(joint_at(body, j)) + body->joints[j].skin_reach < MAX_REACH))
            return FAIL(error, FLINCH_BAD_SCALE,
                        "joint \"%s\" or its skin rests over %g m from the origin; check the model's unit",
                        body->names[j], (double)MAX_REACH);
    return FLINCH_OK;
}

flinch_status flinch_model_check(const flinch_model *model, flinch_error *error) {
    if (!model || !model->skeleton)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a model with a skeleton is needed");
    if (model->clip_count < 0 || (model->clip_count && !model->clips) ||
        (model->role_count > 0 && !model->role_joints))
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "the model's clips or roles are NULL, or a count is negative");
    if (model->mesh && flinch_mesh_data(model->mesh)->skeleton != model->skeleton)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the model's mesh is for another skeleton");
    for (int32_t c = 0; c < model->clip_count; c++)
        if (!model->clips[c] || flinch_clip_skeleton(model->clips[c]) != model->skeleton)
            return FAIL(error, FLINCH_BAD_ARGUMENT, "the model's clip %d is NULL or for another skeleton",
                        (int)c);
    return FLINCH_OK;
}

flinch_status flinch_survey_make(survey *body, const flinch_model *model, arena *scratch,
                                 flinch_error *error) {
    return flinch_survey_make_posed(body, model, flinch_skeleton_rest_matrices(model->skeleton), scratch,
                                    error);
}

flinch_status flinch_survey_make_posed(survey *body, const flinch_model *model, const mat3x4 *rest,
                                       arena *scratch, flinch_error *error) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(model->skeleton);
    *body = (survey){.model = model,
                     .scratch = scratch,
                     .joint_count = skeleton->joint_count,
                     .names = skeleton->names,
                     .parents = skeleton->parents,
                     .rest = rest,
                     .joints = ARENA_NEW(scratch, surveyed_joint, skeleton->joint_count),
                     .posed = ARENA_NEW(scratch, mat3x4, skeleton->joint_count)};
    void *pose = arena_new(scratch, 1, flinch_pose_size(model->skeleton));
    TRY(check_arena(scratch, error));
    body->pose = flinch_pose_init(model->skeleton, pose);
    measure_joints(body);

    const flinch_mesh_def *mesh = model->mesh ? flinch_mesh_data(model->mesh) : NULL;
    const vec3 *points = mesh && mesh->vertex_count ? skin_at_rest(body, mesh) : NULL;
    body->skin = points;
    if (points)
        measure_vertices(body, mesh, points);
    TRY(check_size(body, error));
    if (points)
        sample_skin(body, mesh, points);
    if (!body->sample_count)
        weigh_bones(body);
    for (int32_t j = body->joint_count - 1; j >= 0; j--) {
        body->joints[j].carried += body->joints[j].own;
        if (body->parents[j] != FLINCH_NONE)
            body->joints[body->parents[j]].carried += body->joints[j].carried;
    }
    return check_arena(scratch, error);
}

void flinch_survey_pose(const survey *body, const flinch_clip *clip, float time) {
    /* The rig has checked that its clips are for this skeleton. */
    assert_ok(flinch_pose_sample(body->pose, clip, time));
    assert_ok(flinch_pose_to_model(body->pose, body->model->skeleton, body->posed));
}

quat flinch_survey_turn(const survey *body, int32_t joint) {
    mat3x4 from_rest = mat_inverse(&body->rest[joint]);
    mat3x4 moved = mat_mul(&body->posed[joint], &from_rest);
    return mat_rotation(&moved);
}

flinch_status flinch_survey_find(const survey *body, const int32_t *role_joints, const char *name,
                                 const char *purpose, int32_t *joint, flinch_error *error) {
    if (!name)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "%s: a joint's name is missing", purpose);
    *joint = flinch_skeleton_find(body->model->skeleton, name);
    flinch_role role;
    bool is_role = role_joints && flinch_role_find(name, &role);
    if (*joint == FLINCH_NONE && is_role)
        *joint = role_joints[role];
    if (*joint != FLINCH_NONE)
        return FLINCH_OK;
    if (is_role)
        return FAIL(error, FLINCH_UNKNOWN_JOINT, "%s: no joint of this model has the role \"%s\"", purpose,
                    name);
    spelling search = {.wanted = name};
    for (int32_t j = 0; j < body->joint_count; j++)
        spelling_offer(&search, body->names[j]);
    for (int32_t r = 0; role_joints && r < FLINCH_ROLE_COUNT; r++)
        if (role_joints[r] != FLINCH_NONE)
            spelling_offer(&search, flinch_role_name((flinch_role)r));
    return FAIL(error, FLINCH_UNKNOWN_JOINT, "%s: unknown joint \"%s\"; the nearest is \"%s\"", purpose, name,
                search.nearest);
}
