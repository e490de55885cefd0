/* For each joint, the vertices of its own skin that reach furthest in some direction. */
#include "rigging/outline.h"

#include "rigging/bodies.h"

#define AXES 96
/* Of the size. */
#define TOLERANCE 0.0025f /* a vertex that reaches no further than this past those kept is left out */
#define BULKY 0.33f       /* a head or a sword that is this wide bulges between the axes */

#define RIGID_WEIGHT 0.85f
#define LAYERS 3
#define MOST_VERTICES 60000 /* that are looked at */

typedef struct directions {
    float x[AXES], y[AXES], z[AXES];
} directions;

typedef struct extents {
    float high[AXES], low[AXES];
    int32_t highest[AXES], lowest[AXES];
} extents;

typedef struct outline_plan {
    const flinch_mesh_def *mesh;
    const vec3 *points; /* at rest */
    directions axes, more_axes;
    int32_t *order, *starts; /* the vertices, joint by joint */
    int32_t *kept, *kept_starts;
    float size;
} outline_plan;

/* A spiral over half a sphere, and the same about another pole. */
static void spread_axes(directions *axes, directions *turned_aside) {
    float cosine = 1, sine = 0;
    for (int32_t i = 0; i < AXES; i++) {
        float y = 1 - (float)i / (AXES - 0.5f), radius = sqrtf(1 - y * y);
        float turned = -0.7373689f * cosine - 0.6754903f * sine; /* by the golden angle */
        sine = 0.6754903f * cosine - 0.7373689f * sine;
        cosine = turned;
        axes->x[i] = turned_aside->y[i] = radius * cosine;
        axes->y[i] = turned_aside->z[i] = y;
        axes->z[i] = turned_aside->x[i] = radius * sine;
    }
}

static void add_vertex(const directions *axes, extents *reached, vec3 point, int32_t vertex) {
    for (int32_t i = 0; i < AXES; i++) {
        float along = point.x * axes->x[i] + point.y * axes->y[i] + point.z * axes->z[i];
        reached->highest[i] = along > reached->high[i] ? vertex : reached->highest[i];
        reached->lowest[i] = along < reached->low[i] ? vertex : reached->lowest[i];
        reached->high[i] = max_f(along, reached->high[i]);
        reached->low[i] = min_f(along, reached->low[i]);
    }
}

static void clear(extents *reached) {
    for (int32_t i = 0; i < AXES; i++) {
        reached->high[i] = -INFINITY;
        reached->low[i] = INFINITY;
        reached->highest[i] = reached->lowest[i] = 0;
    }
}

/* Keeps whichever vertex adds most, until none adds enough. Returns how many there are, with the `count` that
 * there were. */
static int32_t thin_out(const outline_plan *plan, const directions *axes, const extents *all, int32_t *kept,
                        int32_t count) {
    extents reached;
    clear(&reached);
    for (int32_t i = 0; i < count; i++)
        add_vertex(axes, &reached, plan->points[kept[i]], kept[i]);
    for (;; count++) {
        float most = TOLERANCE * plan->size;
        int32_t best = FLINCH_NONE;
        for (int32_t i = 0; i < AXES; i++) {
            float above = all->high[i] - reached.high[i], below = reached.low[i] - all->low[i];
            best = max_f(above, below) <= most ? best : above > below ? all->highest[i] : all->lowest[i];
            most = max_f(most, max_f(above, below));
        }
        if (best == FLINCH_NONE)
            return count;
        kept[count] = best;
        add_vertex(axes, &reached, plan->points[best], best);
    }
}

static int32_t owner_of(const flinch_mesh_def *mesh, int32_t vertex) {
    return mesh->bones[mesh->bone_indices[(size_t)vertex * (size_t)mesh->influences]].joint;
}

/* Skin that bends with the joint above, or with one below, comes out of a hull that holds it at rest. */
static int32_t layer_of(const flinch_mesh_def *mesh, int32_t vertex) {
    size_t first = (size_t)vertex * (size_t)mesh->influences;
    if (mesh->influences == 1 || mesh->bone_weights[first] > RIGID_WEIGHT)
        return 0;
    return mesh->bones[mesh->bone_indices[first + 1]].joint < owner_of(mesh, vertex) ? 1 : 2;
}

/* Returns the layer's greatest width, which is negative if it has no vertices. */
static float measure_layer(const outline_plan *plan, const directions *axes, int32_t joint, int32_t layer,
                           extents *all) {
    clear(all);
    for (const int32_t *v = plan->order + plan->starts[joint]; v < plan->order + plan->starts[joint + 1]; v++)
        if (layer_of(plan->mesh, *v) == layer)
            add_vertex(axes, all, plan->points[*v], *v);
    float widest = -INFINITY;
    for (int32_t i = 0; i < AXES; i++)
        widest = max_f(widest, all->high[i] - all->low[i]);
    return widest;
}

static int32_t find_extremes(const outline_plan *plan, int32_t joint, int32_t layer, int32_t *kept) {
    extents all;
    float widest = measure_layer(plan, &plan->axes, joint, layer, &all);
    int32_t count = widest >= 0 ? thin_out(plan, &plan->axes, &all, kept, 0) : 0;
    if (widest <= BULKY * plan->size)
        return count;
    measure_layer(plan, &plan->more_axes, joint, layer, &all);
    return thin_out(plan, &plan->more_axes, &all, kept, count);
}

static void sort_by_joint(outline_plan *plan, int32_t joint_count) {
    const flinch_mesh_def *mesh = plan->mesh;
    int32_t stride = mesh->vertex_count / MOST_VERTICES + 1;
    for (int32_t v = 0; v < mesh->vertex_count; v += stride)
        plan->starts[owner_of(mesh, v) + 2]++;
    for (int32_t j = 0; j < joint_count; j++)
        plan->starts[j + 2] += plan->starts[j + 1];
    for (int32_t v = 0; v < mesh->vertex_count; v += stride)
        plan->order[plan->starts[owner_of(mesh, v) + 1]++] = v;
}

static outline_point point_of(const flinch_mesh_def *mesh, int32_t vertex) {
    const float *p = &mesh->positions[3 * (size_t)vertex];
    outline_point point = {.at = v3(p[0], p[1], p[2])};
    size_t first = (size_t)vertex * (size_t)mesh->influences;
    float total = 0;
    for (int32_t i = 0; i < min_i(mesh->influences, OUTLINE_BONES); i++) {
        point.bones[i] = mesh->bone_indices[first + (size_t)i];
        total += point.weights[i] = mesh->bone_weights[first + (size_t)i];
    }
    for (int32_t i = 0; i < OUTLINE_BONES; i++)
        point.weights[i] /= total;
    return point;
}

static void take_joint(flinch_rig *rig, const outline_plan *plan, int32_t joint) {
    for (int32_t i = plan->kept_starts[joint]; i < plan->kept_starts[joint + 1]; i++)
        rig->outline[rig->outline_count++] = point_of(plan->mesh, plan->kept[i]);
}

/* Bending may take a vertex further from the capsule than it is at rest, though never past its joint's reach.
 */
static float reach_past(const outline_plan *plan, const survey *body, const rig_body *part, int32_t joint) {
    vec3 from = capsule_from(part), to = capsule_to(part), at = joint_at(body, joint);
    float reach = 0;
    for (int32_t i = plan->kept_starts[joint]; i < plan->kept_starts[joint + 1]; i++) {
        vec3 point = plan->points[plan->kept[i]];
        reach = max_f(reach, joint == part->joint
                                 ? 1.3f * v3_distance(point, nearest_on_segment(point, from, to))
                                 : v3_distance(point, at) + v3_distance(at, part->origin) +
                                       v3_distance(part->origin, nearest_on_segment(part->origin, from, to)));
    }
    return reach;
}

/* A cape or hair bears no weight. */
static bool gives_way(const flinch_rig *rig, int32_t joint) {
    return rig->joint_springs[joint] >= 0 && !rig->springs[rig->joint_springs[joint]].physical;
}

static void give_to_springs(flinch_rig *rig, const survey *body, const outline_plan *plan) {
    for (int32_t s = 0; s < rig->spring_count; s++) {
        rig_spring *spring = &rig->springs[s];
        mat3x4 to_joint = mat_inverse(&body->rest[spring->joint]);
        spring->outline.first = rig->outline_count;
        for (int32_t j = spring->joint; j < rig->joint_count; j++)
            for (int32_t i = plan->kept_starts[j]; i < plan->kept_starts[j + 1] && rig->joint_springs[j] == s;
                 i++)
                rig->outline[rig->outline_count++] =
                    (outline_point){.at = mat_point(&to_joint, plan->points[plan->kept[i]])};
        spring->outline.count = rig->outline_count - spring->outline.first;
    }
}

static void share_out(flinch_rig *rig, const survey *body, const outline_plan *plan) {
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        rig_body *part = &rig->bodies[b];
        part->outline.first = rig->outline_count;
        for (int32_t j = 0; j < rig->joint_count; j++)
            if (rig->joint_bodies[j] == b && !gives_way(rig, j)) {
                take_joint(rig, plan, j);
                part->skin_reach = max_f(part->skin_reach, reach_past(plan, body, part, j));
            }
        part->outline.count = rig->outline_count - part->outline.first;
    }
}

flinch_status flinch_outline_make(flinch_rig *rig, const survey *body, flinch_error *error) {
    for (int32_t b = 0; b < rig->info.body_count; b++)
        rig->bodies[b].skin_reach = rig->bodies[b].shape.radius;
    if (!body->skin || !rig->info.body_count)
        return FLINCH_OK;
    const flinch_mesh_def *mesh = flinch_mesh_data(rig->info.mesh);
    int32_t most = min_i(mesh->vertex_count, MOST_VERTICES);
    outline_plan plan = {.mesh = mesh,
                         .points = body->skin,
                         .order = ARENA_NEW(body->scratch, int32_t, most),
                         .starts = ARENA_NEW(body->scratch, int32_t, body->joint_count + 2),
                         .kept = ARENA_NEW(body->scratch, int32_t, most),
                         .kept_starts = ARENA_NEW(body->scratch, int32_t, body->joint_count + 1),
                         .size = extent_of(rig)};
    TRY(check_arena(body->scratch, error));
    spread_axes(&plan.axes, &plan.more_axes);
    sort_by_joint(&plan, body->joint_count);
    for (int32_t j = 0; j < body->joint_count; j++) {
        int32_t *end = &plan.kept_starts[j + 1];
        *end = plan.kept_starts[j];
        for (int32_t layer = 0; layer < LAYERS && plan.starts[j] < plan.starts[j + 1]; layer++)
            *end += find_extremes(&plan, j, layer, plan.kept + *end);
    }
    int32_t room = 0; /* a tail's points are both a body's and a spring's */
    for (int32_t j = 0; j < body->joint_count; j++)
        room += (plan.kept_starts[j + 1] - plan.kept_starts[j]) * (rig->joint_springs[j] >= 0 ? 2 : 1);
    rig->outline = ARENA_NEW(&rig->memory, outline_point, room);
    TRY(check_arena(&rig->memory, error));
    share_out(rig, body, &plan);
    give_to_springs(rig, body, &plan);
    return FLINCH_OK;
}
