/* Masses from the volume that the capsules fill, held to what a creature of that size weighs. */
#include "rigging/bodies.h"

#define DENSITY 980.0f /* kg/m^3 */
#define VOLUME_POINTS 96
/* Solvers lose their grip on a joint between very unequal masses. */
#define MAX_MASS_RATIO 8.0f
/* Mass over the cube of a length, in kg/m^3. A person of 1.8 m weighs from 60 to 90 kg, and the stoutest
 * animal, a pig of 1.5 m from snout to rump, 200 kg. */
#define LEANEST_PERSON 10.3f
#define STOUTEST_PERSON 15.4f
#define STOUTEST_ANIMAL 60.0f

static bool contains(const rig_body *body, vec3 point) {
    vec3 gap = v3_sub(point, nearest_on_segment(point, capsule_from(body), capsule_to(body)));
    return v3_dot(gap, gap) <= body->shape.radius * body->shape.radius;
}

/* Where capsules overlap, they share the volume equally. */
static float own_volume(const flinch_rig *rig, int32_t index) {
    const rig_body *body = &rig->bodies[index];
    vec3 span = v3_sub(body->shape.to, body->shape.from);
    vec3 x = v3_unit_or(span, UP), y = v3_perpendicular(x), z = v3_cross(x, y);
    float radius = body->shape.radius, length = v3_length(span), share = 0;
    int32_t inside = 0;
    for (uint32_t i = 1; i <= VOLUME_POINTS; i++) {
        /* A low-discrepancy sequence over the capsule's box. */
        vec3 unit = v3_scale(v3((float)(i * 3518319155u), (float)(i * 2882110345u), (float)(i * 2360945575u)),
                             0x1p-32f);
        vec3 point = v3_along(capsule_from(body), x, unit.x * (length + 2 * radius) - radius);
        point = v3_along(v3_along(point, y, (2 * unit.y - 1) * radius), z, (2 * unit.z - 1) * radius);
        if (!contains(body, point))
            continue;
        int32_t holders = 0;
        for (int32_t other = 0; other < rig->info.body_count; other++)
            holders += contains(&rig->bodies[other], point);
        share += 1 / (float)holders;
        inside++;
    }
    return PI_F * radius * radius * (length + radius * 4 / 3) * (inside ? share / (float)inside : 1);
}

/* Halfway to a person's proportions, so that a cartoon's head does not outweigh the rest of it. */
static void lean_to_anatomy(const body_plan *plan, float *masses, float total) {
    static const float shares[FLINCH_ROLE_COUNT] = {
        0.15f,  0.13f, 0.2f, 0.015f, 0.065f, 0.028f, 0.016f, 0.007f, [FLINCH_ROLE_UPPER_LEG_L] = 0.11f,
        0.046f, 0.015f};
    for (int32_t b = 0; b < plan->rig->info.body_count; b++)
        if (plan->roles[b] != FLINCH_NONE)
            masses[b] = sqrtf(masses[b]) * sqrtf(shares[left_role(plan->roles[b])] * total);
}

static void bound_ratios(const flinch_rig *rig, float *masses) {
    for (int32_t b = rig->info.body_count - 1; b > 0; b--)
        masses[rig->bodies[b].shape.parent] = max_f(masses[rig->bodies[b].shape.parent], masses[b] / 2);
    for (int32_t b = 1; b < rig->info.body_count; b++)
        masses[b] = max_f(masses[b], masses[rig->bodies[b].shape.parent] / MAX_MASS_RATIO);
}

static float sum(const float *masses, int32_t count) {
    float total = 0;
    for (int32_t b = 0; b < count; b++)
        total += masses[b];
    return total;
}

/* Sizes are the capsules', since those leave out props. */
static float plausible_mass(const flinch_rig *rig, float by_volume) {
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (const rig_body *body = rig->bodies; body < rig->bodies + rig->info.body_count; body++) {
        vec3 reach = v3(body->shape.radius, body->shape.radius, body->shape.radius);
        low = v3_min(low, v3_sub(v3_min(capsule_from(body), capsule_to(body)), reach));
        high = v3_max(high, v3_add(v3_max(capsule_from(body), capsule_to(body)), reach));
    }
    vec3 size = v3_sub(high, low);
    float length = rig->info.humanoid ? size.y : max_f(size.y, max_f(size.x, size.z));
    float cube = length * length * length;
    return rig->info.humanoid ? clamp_f(by_volume, LEANEST_PERSON * cube, STOUTEST_PERSON * cube)
                              : min_f(by_volume, STOUTEST_ANIMAL * cube);
}

void flinch_bodies_weigh(body_plan *plan) {
    flinch_rig *rig = plan->rig;
    int32_t count = rig->info.body_count;
    float masses[FLINCH_MAX_BODIES] = {0};
    for (int32_t b = 0; b < count; b++)
        masses[b] = DENSITY * own_volume(rig, b);
    float total = sum(masses, count);
    lean_to_anatomy(plan, masses, total);
    bound_ratios(rig, masses);
    float restore = total > 0 ? plausible_mass(rig, total) / sum(masses, count) : 1;
    for (int32_t b = 0; b < count; b++)
        masses[b] = plan->given[b] && plan->given[b]->has_mass ? plan->given[b]->mass : masses[b] * restore;

    /* Masses that already add up are left alone, so that a rig's own profile gives them back exactly. */
    float wanted = rig->profile.tuning.mass;
    total = sum(masses, count);
    float scale = wanted > 0 && total > 0 && fabsf(total - wanted) > 1e-5f * wanted ? wanted / total : 1;
    for (int32_t b = 0; b < count; b++)
        rig->bodies[b].shape.mass = masses[b] * scale;
    rig->info.mass = wanted > 0 ? wanted : total;
}
