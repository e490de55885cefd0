/* Rays, spheres and capsules against the world's characters. */
#include "character/world.h"
#include "command/skin_search.h"
#include "flinch/hit.h"

/* A swing is taken as straight sweeps: so many pieces of the blade, each through at most this angle. */
#define BLADE_PIECES 4
#define SWING_STEP 0.12f

flinch_cast_def flinch_default_cast_def(flinch_dvec3 origin, flinch_vec3 motion) {
    return (flinch_cast_def){.origin = origin, .motion = motion};
}

static flinch_status check_def(flinch_world *world, const flinch_cast_def *def) {
    if (!dv3_finite(def->origin) ||
        !isfinite(v3_dot(def->motion, def->motion) + v3_dot(def->axis, def->axis) +
                  v3_dot(def->end_axis, def->end_axis)) ||
        !isfinite(def->radius))
        return FAIL(&world->error, FLINCH_NOT_FINITE,
                    "the cast's origin, motion, axis or radius is not finite");
    if (def->radius < 0)
        return FAIL(&world->error, FLINCH_OUT_OF_RANGE, "the cast's radius is negative");
    character *only;
    return def->only.generation && !flinch_character_peek(world, def->only)
               ? flinch_character_find(world, def->only, &only)
               : FLINCH_OK;
}

/* A cast in one character's model space. */
typedef struct cast_job {
    placed_rig placed;
    vec3 center; /* of a sphere around the character */
    float size;
    skin_point found;
    vec3 motion; /* of the part that touched */
} cast_job;

/* The fraction at which it first touches, up to `limit`; INFINITY if it does not. */
static float sweep_straight(cast_job *job, flinch_sweep whole, float limit) {
    vec3 axis = v3_sub(whole.to, whole.from), motion = whole.motion;
    float reach = job->size + whole.radius + v3_length(axis);
    /* Only the stretch that passes the character is swept, which also keeps a long ray precise. */
    float length = max_f(v3_length(motion), 1e-12f),
          middle = v3_dot(v3_sub(job->center, whole.from), motion) / (length * length);
    float first = max_f(0, middle - reach / length), last = min_f(limit, middle + reach / length);
    if (first > last || v3_distance(v3_along(whole.from, motion, clamp_f(middle, 0, 1)), job->center) > reach)
        return INFINITY;
    flinch_sweep sweep =
        flinch_default_sweep(v3_along(whole.from, motion, first), v3_scale(motion, last - first));
    sweep.to = v3_add(sweep.from, axis);
    sweep.radius = whole.radius;
    skin_point found;
    if (!flinch_skin_swept(&job->placed, &sweep, &found))
        return INFINITY;
    job->found = found;
    job->motion = motion;
    return lerp_f(first, last, found.fraction);
}

static float sweep_swing(cast_job *job, flinch_sweep whole, vec3 end_axis, float limit) {
    vec3 axis = v3_sub(whole.to, whole.from), way = v3_unit_or(axis, v3_unit_or(end_axis, MODEL_UP));
    float blade = max_f(v3_length(axis), v3_length(end_axis));
    if (v3_distance(nearest_on_segment(job->center, whole.from, v3_add(whole.from, whole.motion)),
                    job->center) > job->size + whole.radius + blade)
        return INFINITY;
    vec3 turn = quat_log(quat_between(way, v3_unit_or(end_axis, way)));
    int32_t steps = 1 + (int32_t)(v3_length(turn) / SWING_STEP);
    vec3 now = axis;
    for (int32_t step = 0; step < steps && (float)step <= limit * (float)steps; step++) {
        float done = (float)(step + 1) / (float)steps, best = INFINITY;
        vec3 next = v3_scale(quat_rotate(quat_exp(v3_scale(turn, done)), way),
                             lerp_f(v3_length(axis), v3_length(end_axis), done));
        vec3 hilt = v3_along(whole.from, whole.motion, (float)step / (float)steps);
        for (int32_t piece = 0; piece < BLADE_PIECES; piece++) {
            float start = (float)piece / BLADE_PIECES, end = (float)(piece + 1) / BLADE_PIECES;
            flinch_sweep sweep = whole;
            sweep.from = v3_along(hilt, now, start);
            sweep.to = v3_along(hilt, now, end);
            sweep.motion =
                v3_along(v3_scale(whole.motion, 1 / (float)steps), v3_sub(next, now), (start + end) / 2);
            best = min_f(best, sweep_straight(job, sweep, min_f(best, 1)));
        }
        if (best <= 1)
            return ((float)step + best) / (float)steps;
        now = next;
    }
    return INFINITY;
}

static bool cast_at(const character *self, const flinch_cast_def *def, float limit,
                    flinch_cast_result *result) {
    const flinch_world *world = self->world;
    cast_job job = {.placed = placed_rig_of(self)};
    const root_frame *root = &job.placed.root;
    job.size = flinch_skin_bounds(&job.placed, &job.center);
    flinch_sweep whole = flinch_default_sweep(point_to_model(root, point_in(world, def->origin)),
                                              vector_to_model(root, vector_in(world, def->motion)));
    whole.to = v3_add(whole.from, vector_to_model(root, vector_in(world, def->axis)));
    whole.radius = def->radius / world->def.units_per_meter / scale_size(root->scale);
    vec3 end_axis = vector_to_model(root, vector_in(world, def->end_axis));
    float fraction = v3_length(end_axis) > 0 ? sweep_swing(&job, whole, end_axis, limit)
                                             : sweep_straight(&job, whole, limit);
    if (fraction > limit)
        return false;
    const struct flinch_region_set *regions = self->rig->regions;
    *result = (flinch_cast_result){
        .found = true,
        .character = self->id,
        .user_data = self->state.user_data,
        .fraction = fraction,
        .point = point_out(world, point_to_physics(root, job.found.point)),
        .normal = v3_unit_or(vector_to_physics(root, job.found.normal), world->up),
        .joint = job.found.joint,
        .region = regions ? flinch_region_set_joint_region(regions, job.found.joint) : FLINCH_NONE,
        .direction = v3_unit_or(vector_to_physics(root, job.motion), v3(0, 0, 0))};
    return true;
}

flinch_status flinch_cast_all(flinch_world *world, const flinch_cast_def *def, flinch_cast_result *results,
                              int32_t capacity, int32_t *count) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    const flinch_cast_def defaults = flinch_default_cast_def(dv3(0, 0, 0), v3(0, 0, 0));
    def = def ? def : &defaults;
    if (!results || !count || capacity < 1)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the cast's result");
    TRY(check_def(world, def));
    *count = 0;
    const character *ignored = flinch_character_peek(world, def->ignore);
    int32_t first = def->only.generation ? (int32_t)def->only.index : 0;
    int32_t end = def->only.generation ? first + 1 : world->state.range_size;
    for (int32_t i = first; i < end; i++) {
        const character *self = world->characters[i];
        flinch_cast_result found;
        if (!self || self == ignored || (def->mask && !(def->mask & self->state.layers)) ||
            !cast_at(self, def, *count == capacity ? results[capacity - 1].fraction : 1, &found))
            continue;
        int32_t at = *count < capacity ? (*count)++ : capacity - 1;
        for (; at > 0 && results[at - 1].fraction > found.fraction; at--)
            results[at] = results[at - 1];
        results[at] = found;
    }
    return FLINCH_OK;
}

flinch_status flinch_cast(flinch_world *world, const flinch_cast_def *def, flinch_cast_result *result) {
    int32_t count;
    TRY(flinch_cast_all(world, def, result, 1, &count));
    if (!count)
        *result = (flinch_cast_result){.joint = FLINCH_NONE, .region = FLINCH_NONE};
    return FLINCH_OK;
}
