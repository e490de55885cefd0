/* How thick each part of a body is: what must stay above the floor. */
#include "motion/proportions.h"

#define MOST_SAMPLES 4400

/* The X, Y and Z of directions spread over half a sphere. */
// clang-format off
static const float axes[3][HULL_AXES] = {
    { 1,  0,  0,  1,  1,  1,  1,  0,  0,  1,  1,  1,  1,
      2,  2,  1,  1,  2,  2,  1,  1,  0,  0,  0,  0,  2,  2,  2,  2,  1,  1,  1,  1,  1,  1,  1,  1},
    { 0,  1,  0,  1, -1,  0,  0,  1,  1,  1,  1, -1, -1,
      1, -1,  2, -2,  0,  0,  0,  0,  2,  2,  1,  1,  1,  1, -1, -1,  2,  2, -2, -2,  1,  1, -1, -1},
    { 0,  0,  1,  0,  0,  1, -1,  1, -1,  1, -1,  1, -1,
      0,  0,  0,  0,  1, -1,  2, -2,  1, -1,  2, -2,  1, -1,  1, -1,  1, -1,  1, -1,  2, -2,  2, -2},
};
// clang-format on

typedef struct extents {
    float high[HULL_AXES], low[HULL_AXES];
} extents;

static vec3 axis(int32_t index) {
    return v3(axes[0][index], axes[1][index], axes[2][index]);
}

static void add_point(body_part *part, extents *reached, vec3 point) {
    float along[HULL_AXES];
    int32_t outside = !part->hull_count;
    for (int32_t i = 0; i < HULL_AXES; i++) { /* most points are inside, and this loop has no branch */
        along[i] = v3_dot(point, axis(i));
        outside |= (along[i] > reached->high[i]) | (along[i] < reached->low[i]);
    }
    for (int32_t i = 0; outside && i < HULL_AXES; i++) {
        if (!part->hull_count || along[i] > reached->high[i]) {
            reached->high[i] = along[i];
            part->hull[2 * i] = point;
        }
        if (!part->hull_count || along[i] < reached->low[i]) {
            reached->low[i] = along[i];
            part->hull[2 * i + 1] = point;
        }
    }
    part->hull_count = 2 * HULL_AXES;
}

static vec3 rest_vertex(const flinch_mesh_def *mesh, const mat3x4 *joints, int32_t vertex) {
    const float *p = &mesh->positions[3 * vertex];
    vec3 sum = v3(0, 0, 0);
    for (int32_t i = vertex * mesh->influences;
         i < (vertex + 1) * mesh->influences && mesh->bone_weights[i] > 0; i++) {
        const flinch_bone *bone = &mesh->bones[mesh->bone_indices[i]];
        vec3 local = mat_point(&bone->inverse_bind, v3(p[0], p[1], p[2]));
        sum = v3_along(sum, mat_point(&joints[bone->joint], local), mesh->bone_weights[i]);
    }
    return sum;
}

/* A sword is carried by the hand, but no one leans on its tip. Gives that hand's side, or FLINCH_NONE. */
static int32_t prop_side(const proportions *body, int32_t part, vec3 offset) {
    for (int32_t side = LEFT; side <= RIGHT; side++)
        if (part == body->arms[side].end && v3_length(offset) > 0.6f * limb_length(&body->arms[side]))
            return side;
    return FLINCH_NONE;
}

/* A cape, a skirt, a tail or long hair would give way to the floor, so it must not prop the body up. */
static bool trails(const proportions *body, int32_t part, vec3 offset) {
    if (part > body->head)
        return false;
    float trunk = v3_distance(body->parts[body->head].rest, body->hips);
    float size = max_f(trunk, REFERENCE_LEG * body->leg_scale);
    return part == 0 ? min_f(offset.y, offset.z) < -0.5f * size : offset.y < -0.25f * size;
}

static void add_mesh(const motion_def *def, proportions *body, const int8_t *joint_parts) {
    extents reached[MAX_PARTS + 2] = {0};
    const flinch_mesh_def *mesh = flinch_mesh_data(def->mesh);
    const mat3x4 *joints = flinch_skeleton_rest_matrices(def->skeleton);
    for (int32_t vertex = 0; vertex < mesh->vertex_count; vertex += mesh->vertex_count / MOST_SAMPLES + 1) {
        int32_t index =
            (int32_t)joint_parts[mesh->bones[mesh->bone_indices[vertex * mesh->influences]].joint];
        if (index == FLINCH_NONE)
            continue;
        vec3 offset = v3_sub(to_body_space(body, rest_vertex(mesh, joints, vertex)), body->parts[index].rest);
        int32_t side = prop_side(body, index, offset);
        if (side != FLINCH_NONE)
            add_point(&body->props[side], &reached[MAX_PARTS + side], offset);
        else if (!trails(body, index, offset))
            add_point(&body->parts[index], &reached[index], offset);
    }
}

/* Toes that carry the whole foot are a rigid shoe, hung from the ankle: they must not bend. */
static void merge_shoe(proportions *body, body_limb *leg) {
    body_part *foot = &body->parts[leg->end];
    if (leg->extra == FLINCH_NONE || foot->hull_count)
        return;
    body_part *toes = &body->parts[leg->extra];
    for (; foot->hull_count < toes->hull_count; foot->hull_count++)
        foot->hull[foot->hull_count] = v3_add(toes->hull[foot->hull_count], v3_sub(toes->rest, foot->rest));
    toes->joint = leg->extra = FLINCH_NONE;
}

static void guess_ball(body_part *part, float radius) {
    if (part->hull_count)
        return;
    for (int32_t i = 0; i < 2 * HULL_AXES; i++)
        part->hull[i] = v3_scale(axis(i / 2), (i % 2 ? -radius : radius) / v3_length(axis(i / 2)));
    part->hull_count = 2 * HULL_AXES;
}

/* A flat sole: on the floor if the rest pose stands there, else at a human's distance. */
static void guess_foot(const proportions *body, body_part *foot) {
    float leg = body->leg_scale * REFERENCE_LEG, height = foot->rest.y;
    float sole = height >= 0 && height < 0.3f * leg ? height : REFERENCE_SOLE * body->leg_scale;
    if (foot->joint == FLINCH_NONE)
        guess_ball(foot, sole);
    if (foot->hull_count)
        return;
    foot->hull[foot->hull_count++] = v3(0, -sole, -0.06f * leg);
    foot->hull[foot->hull_count++] = v3(0, -sole, 0.16f * leg);
    foot->hull[foot->hull_count++] = v3(0, 0.03f * leg, 0);
}

/* With no mesh, a slim human's. With one, a part that has no vertices is only a point. */
static void guess_the_rest(proportions *body, bool has_mesh) {
    float scale = has_mesh ? 0 : body->leg_scale;
    for (int32_t i = 0; i <= body->head; i++)
        guess_ball(&body->parts[i], scale * (i > body->chest && i < body->head ? 0.05f : 0.11f));
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        guess_foot(body, &body->parts[body->legs[side].end]);
        guess_ball(&body->parts[body->legs[side].upper], 0.08f * scale);
        guess_ball(&body->parts[body->legs[side].lower], 0.055f * scale);
        guess_ball(&body->parts[body->arms[side].lower], 0.04f * scale);
        guess_ball(&body->parts[body->arms[side].end], 0.025f * body->leg_scale);
    }
    for (int32_t i = 0; i < body->part_count; i++)
        guess_ball(&body->parts[i], 0);
}

/* Points so close together that either would do are kept once: every frame of every clip reads them. */
static void drop_repeats(body_part *part, float near) {
    int32_t kept = 0;
    for (int32_t i = 0; i < part->hull_count; i++) {
        int32_t twin = 0;
        while (twin < kept && v3_distance(part->hull[twin], part->hull[i]) > near)
            twin++;
        if (twin == kept)
            part->hull[kept++] = part->hull[i];
        part->hull_radius = max_f(part->hull_radius, v3_length(part->hull[i]));
    }
    part->hull_count = kept;
}

void flinch_proportions_add_hulls(const motion_def *def, proportions *body, const int8_t *joint_parts) {

    if (def->mesh) {
        add_mesh(def, body, joint_parts);
        merge_shoe(body, &body->legs[LEFT]);
        merge_shoe(body, &body->legs[RIGHT]);
    }
    guess_the_rest(body, def->mesh != NULL);
    for (int32_t i = 0; i < body->part_count; i++)
        drop_repeats(&body->parts[i], 0.004f * body->leg_scale);
}
