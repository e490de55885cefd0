/* Rays, spheres and capsules against the world's characters. */
#include "flinch/hit.h"
#include "reaction/reaction.h"

flinch_cast_def flinch_default_cast_def(flinch_dvec3 origin, flinch_vec3 motion) {
    return (flinch_cast_def){.origin = origin, .motion = motion};
}

static flinch_status check_def(flinch_world *world, const flinch_cast_def *def) {
    if (!dv3_finite(def->origin) ||
        !isfinite(v3_dot(def->motion, def->motion) + v3_dot(def->axis, def->axis)) || !isfinite(def->radius))
        return FAIL(&world->error, FLINCH_NOT_FINITE,
                    "the cast's origin, motion, axis or radius is not finite");
    if (def->radius < 0)
        return FAIL(&world->error, FLINCH_OUT_OF_RANGE, "the cast's radius is negative");
    character *only;
    return def->only.generation && !flinch_character_peek(world, def->only)
               ? flinch_character_find(world, def->only, &only)
               : FLINCH_OK;
}

static void cast_at(const character *self, const flinch_cast_def *def, flinch_cast_result *result) {
    const flinch_world *world = self->world;
    root_frame root = root_of(self);
    vec3 from = point_to_model(&root, point_in(world, def->origin)), center;
    vec3 motion = vector_to_model(&root, vector_in(world, def->motion)),
         axis = vector_to_model(&root, vector_in(world, def->axis));
    float radius = def->radius / world->def.units_per_meter / scale_size(root.scale);
    float reach = flinch_skin_bounds(self, &center) + radius + v3_length(axis);

    /* Only the stretch that passes the character is swept, which also keeps a long ray precise. */
    float length = max_f(v3_length(motion), 1e-12f),
          middle = v3_dot(v3_sub(center, from), motion) / (length * length);
    float first = max_f(0, middle - reach / length),
          last = min_f(result->found ? result->fraction : 1, middle + reach / length);
    if (first > last || v3_distance(v3_along(from, motion, clamp_f(middle, 0, 1)), center) > reach)
        return;
    flinch_sweep sweep = flinch_default_sweep(v3_along(from, motion, first), v3_scale(motion, last - first));
    sweep.to = v3_add(sweep.from, axis);
    sweep.radius = radius;
    skin_point found;
    if (flinch_skin_swept(self, &sweep, &found))
        *result = (flinch_cast_result){
            .found = true,
            .character = self->id,
            .user_data = self->state.user_data,
            .fraction = lerp_f(first, last, found.fraction),
            .point = point_out(world, point_to_physics(&root, found.point)),
            .normal = v3_unit_or(vector_to_physics(&root, found.normal), world->up),
            .joint = found.joint,
            .region = self->rig->regions ? flinch_region_set_joint_region(self->rig->regions, found.joint)
                                         : FLINCH_NONE};
}

flinch_status flinch_cast(flinch_world *world, const flinch_cast_def *def, flinch_cast_result *result) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    if (!def || !result)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT,
                    "a cast needs a def, and somewhere to put the result");
    TRY(check_def(world, def));
    *result = (flinch_cast_result){.joint = FLINCH_NONE, .region = FLINCH_NONE};
    const character *ignored = flinch_character_peek(world, def->ignore);
    int32_t first = def->only.generation ? (int32_t)def->only.index : 0;
    int32_t end = def->only.generation ? first + 1 : world->state.range_size;
    for (int32_t i = first; i < end; i++)
        if (world->characters[i] && world->characters[i] != ignored)
            cast_at(world->characters[i], def, result);
    return FLINCH_OK;
}
