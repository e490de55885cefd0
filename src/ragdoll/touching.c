/* Where the ground is under each body, and how near to it the skin comes. */
#include "ragdoll/lifting.h"

/* Of the rig's extent. */
#define LOOK_BELOW 0.2f
#define LOOK_ABOVE 0.14f
#define TABLE_HEIGHT 0.25f /* further down, for the floor under one */
#define NO_GROUND 50.0f

#define CACHED_BONES 32

/* For each of the bones last used, the row that gives the height over one plane of a point that it moves. */
typedef struct height_rows {
    int32_t bones[CACHED_BONES];
    float rows[CACHED_BONES][4];
} height_rows;

static const float *height_row(height_rows *cache, const mat3x4 *skinning, vec3 plane, int32_t bone) {
    float *row = cache->rows[bone % CACHED_BONES];
    if (cache->bones[bone % CACHED_BONES] != bone) {
        const mat3x4 *moves = &skinning[bone];
        cache->bones[bone % CACHED_BONES] = bone;
        for (int32_t k = 0; k < 4; k++)
            row[k] = moves->m[1][k] - plane.x * moves->m[0][k] - plane.z * moves->m[2][k];
    }
    return row;
}

static float outline_gap(const outline_point *point, height_rows *cache, const mat3x4 *skinning, vec3 plane) {
    float sum[4] = {0};
    for (int32_t i = 0; i < OUTLINE_BONES && point->weights[i] > 0; i++) {
        const float *row = height_row(cache, skinning, plane, point->bones[i]);
        for (int32_t k = 0; k < 4; k++)
            sum[k] += point->weights[i] * row[k];
    }
    return v3_dot(v3(sum[0], sum[1], sum[2]), point->at) + sum[3] - plane.y;
}

static vec3 outline_place(const outline_point *point, const mat3x4 *skinning) {
    vec3 at = v3_scale(mat_point(&skinning[point->bones[0]], point->at), point->weights[0]);
    for (int32_t i = 1; i < OUTLINE_BONES && point->weights[i] > 0; i++)
        at = v3_along(at, mat_point(&skinning[point->bones[i]], point->at), point->weights[i]);
    return at;
}

static skin_touch touch_outline(const flinch_rig *rig, outline_run run, const mat3x4 *skinning, vec3 plane,
                                float within) {
    skin_touch found = {.gap = INFINITY, .lowest = CAPSULE_FROM};
    float total = 0;
    height_rows cache;
    memset(cache.bones, -1, sizeof cache.bones);
    for (int32_t i = run.first; i < run.first + run.count; i++) {
        float gap = outline_gap(&rig->outline[i], &cache, skinning, plane);
        found.lowest = gap < found.gap ? i : found.lowest;
        found.gap = min_f(found.gap, gap);
        if (gap < within) {
            total += within - gap;
            found.at = v3_lerp(found.at, outline_place(&rig->outline[i], skinning), (within - gap) / total);
        }
    }
    return found;
}

skin_touch flinch_body_touch(const flinch_rig *rig, int32_t body, body_frame frame, const mat3x4 *skinning,
                             vec3 plane, float within, float far) {
    const rig_body *part = &rig->bodies[body];
    vec3 ends[2] = {body_point(frame, part->shape.from), body_point(frame, part->shape.to)};
    float gaps[2] = {ends[0].y - ground_height(plane, ends[0]), ends[1].y - ground_height(plane, ends[1])};
    int32_t low = gaps[1] < gaps[0];
    float reach = part->skin_reach * sqrtf(1 + plane.x * plane.x + plane.z * plane.z);
    if (rig->outline_count && gaps[low] - reach <= far)
        return touch_outline(rig, part->outline, skinning, plane, within);
    /* At rest a capsule with no skin may stand in the floor. */
    vec3 end = low ? part->shape.to : part->shape.from;
    reach = rig->outline_count ? reach : min_f(reach, max_f(part->origin.y + end.y, 0));
    return (skin_touch){gaps[low] - reach, v3_along(ends[low], MODEL_UP, -reach),
                        low ? CAPSULE_TO : CAPSULE_FROM};
}

vec3 flinch_body_mark(const flinch_rig *rig, int32_t body, body_frame frame, const mat3x4 *skinning,
                      int32_t mark) {
    const flinch_physics_body *shape = &rig->bodies[body].shape;
    return mark >= 0 ? outline_place(&rig->outline[mark], skinning)
                     : body_point(frame, mark == CAPSULE_FROM ? shape->from : shape->to);
}

static ground_probe probe(const placed_rig *placed, const scenery *around, vec3 at, float below) {
    float above = LOOK_ABOVE * extent_of(placed->rig) * placed->root.scale.y;
    dvec3 point = point_to_physics(&placed->root, at);
    ground_probe ground = flinch_scenery_ground(around, point, above, below * placed->root.scale.y);
    if (!ground.found || ground.depth >= 0 ||
        flinch_scenery_overlaps(around, point, v3(0, 0, 0), 0.01f * above))
        return ground;
    /* What is over a point in the open is a seat or a table, and not a stair that the point is in. But a mesh
     * is hollow, and a table has a floor under it. */
    float scale = placed->root.scale.y, deepest = below + TABLE_HEIGHT * extent_of(placed->rig);
    ground_probe floor = flinch_scenery_ground(around, point, 0, deepest * scale);
    return floor.found ? floor : ground;
}

vec3 flinch_plane_under(const placed_rig *placed, const scenery *around, vec3 at, float reach) {
    float extent = extent_of(placed->rig);
    ground_probe ground = probe(placed, around, at, reach + LOOK_BELOW * extent);
    if (!ground.found)
        return v3(0, at.y - NO_GROUND * extent, 0);
    const root_frame *root = &placed->root;
    vec3 normal = v3_mul(quat_rotate(quat_inverse(root->rotation), ground.normal), root->scale);
    bool steep = normal.y < STEEPEST_GROUND * v3_length(normal);
    vec3 plane = steep ? v3(0, 0, 0) : v3(-normal.x / normal.y, 0, -normal.z / normal.y);
    plane.y = at.y - ground.depth / root->scale.y - ground_height(plane, at);
    return plane;
}

/* Of a body's two ends, the lower ground counts: on a stair's edge, no plane is right for all of it. */
void flinch_lifting_feel(const lifting_job *job, const scenery *around, float most_rise) {
    const placed_rig *placed = &job->placed;
    for (int32_t b = 0; b < placed->rig->info.body_count; b++) {
        const rig_body *part = &placed->rig->bodies[b];
        body_frame frame = shown_frame(placed, b);
        vec3 from = body_point(frame, part->shape.from), to = body_point(frame, part->shape.to);
        vec3 middle = v3_lerp(from, to, 0.5f), planes[2];
        float reach = part->skin_reach + fabsf(from.y - to.y);
        bool is_long = v3_length(v3_flatten(v3_sub(from, to), MODEL_UP)) > part->shape.radius;
        planes[0] = flinch_plane_under(placed, around, is_long ? from : from.y < to.y ? from : to, reach);
        planes[1] = is_long ? flinch_plane_under(placed, around, to, reach) : planes[0];
        float heights[2] = {ground_height(planes[0], middle), ground_height(planes[1], middle)};
        int32_t low = heights[1] < heights[0];
        body_lift *lift = &job->bodies[b];
        float allowed =
            max_f(ground_height(lift->ground, middle), min_f(from.y, to.y) - part->skin_reach) + most_rise;
        float held_down = max_f(heights[low] - allowed, 0);
        lift->ground = v3_along(planes[low], MODEL_UP, -held_down);
        lift->step = heights[1 - low] - heights[low] + held_down;
    }
}
