#include "command/skin_search.h"

#define SWEEP_STEPS 64

typedef struct capsule {
    vec3 from, to;
    float radius;
} capsule;

static capsule shown_capsule(const placed_rig *placed, int32_t index) {
    const rig_body *body = &placed->rig->bodies[index];
    body_frame frame = shown_frame(placed, index);
    return (capsule){body_point(frame, body->shape.from), body_point(frame, body->shape.to),
                     body->shape.radius};
}

/* The gap between a capsule and the nearest body, and the place on that body. */
static float gap_to_bodies(const placed_rig *placed, capsule shape, skin_point *found) {
    float least = INFINITY;
    for (int32_t b = 0; b < placed->rig->info.body_count; b++) {
        capsule body = shown_capsule(placed, b);
        vec3 on_shape = shape.from, on_body = body.from;
        for (int32_t i = 0; i < 8; i++) {
            on_shape = nearest_on_segment(on_body, shape.from, shape.to);
            on_body = nearest_on_segment(on_shape, body.from, body.to);
        }
        float gap = v3_distance(on_shape, on_body) - shape.radius - body.radius;
        if (gap < least) {
            least = gap;
            vec3 normal = v3_unit_or(v3_sub(on_shape, on_body), placed->rig->info.forward);
            *found =
                (skin_point){v3_along(on_body, normal, body.radius), normal, placed->rig->bodies[b].joint, 0};
        }
    }
    return least;
}

/* The shape can always move by its gap without passing through anything. */
static bool sweep_bodies(const placed_rig *placed, const flinch_sweep *sweep, skin_point *found) {
    float length = v3_length(sweep->motion), fraction = 0;
    for (int32_t i = 0; i < SWEEP_STEPS && fraction <= 1; i++) {
        vec3 moved = v3_scale(sweep->motion, fraction);
        float gap = gap_to_bodies(
            placed, (capsule){v3_add(sweep->from, moved), v3_add(sweep->to, moved), sweep->radius}, found);
        found->fraction = fraction;
        if (gap < 1e-4f * placed->rig->info.height)
            return true;
        fraction += gap / max_f(length, 1e-12f);
    }
    return false;
}

bool flinch_skin_swept(const placed_rig *placed, const flinch_sweep *sweep, skin_point *found) {
    flinch_surface_hit hit;
    if (!placed->rig->info.mesh)
        return sweep_bodies(placed, sweep, found);
    if (flinch_surface_sweep(placed->rig->info.mesh, placed->skinning, sweep, &hit) != FLINCH_OK ||
        !hit.found)
        return false;
    *found = (skin_point){hit.point, hit.normal, hit.joint, hit.fraction};
    return true;
}

skin_point flinch_skin_nearest(const placed_rig *placed, vec3 point) {
    flinch_surface_hit hit;
    if (placed->rig->info.mesh &&
        flinch_surface_nearest(placed->rig->info.mesh, placed->skinning, point, &hit) == FLINCH_OK &&
        hit.found)
        return (skin_point){hit.point, hit.normal, hit.joint, 0};
    skin_point found = {point, placed->rig->info.forward, 0, 0};
    gap_to_bodies(placed, (capsule){point, point, 0}, &found);
    return found;
}

float flinch_skin_bounds(const placed_rig *placed, vec3 *center) {
    const flinch_rig *rig = placed->rig;
    *center = mat_origin(&placed->joints[rig->info.body_count ? rig->bodies[0].joint : 0]);
    float farthest = 0;
    for (int32_t b = 1; b < rig->info.body_count; b++)
        farthest = max_f(farthest, v3_distance(mat_origin(&placed->joints[rig->bodies[b].joint]), *center));
    /* What lies past the last joints: a head, a hand, and what the hand holds. */
    return farthest + rig->info.height;
}
