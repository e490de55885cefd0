/* The mannequin's shape, as a distance field: lofted limbs and a few masses, melted together. */
#include "figure.h"

/* A tapered capsule, squashed along the axes. */
typedef struct mass {
    vec3 from, to;
    float from_radius, to_radius;
    vec3 squash; /* none above 1 */
    float melt;  /* how far its join with the masses before it spreads; negative carves */
} mass;

/* An ellipse across a loft, by its extremes. */
typedef struct section {
    float inner, outer, back, front;
} section;

/* Evenly spaced sections along Y, joined by a B-spline and closed with domes of these heights. */
typedef struct loft {
    const section *sections;
    int32_t count;
    float start, step, low_dome, high_dome;
} loft;

static const section trunk_sections[] = {
    {-0.13f, 0.13f, -0.1f, 0.075f},     {-0.165f, 0.165f, -0.118f, 0.09f},
    {-0.155f, 0.155f, -0.1f, 0.099f},   {-0.14f, 0.14f, -0.084f, 0.104f},
    {-0.133f, 0.133f, -0.082f, 0.106f}, {-0.14f, 0.14f, -0.09f, 0.11f},
    {-0.152f, 0.152f, -0.103f, 0.116f}, {-0.164f, 0.164f, -0.116f, 0.122f},
    {-0.172f, 0.172f, -0.124f, 0.122f}, {-0.172f, 0.172f, -0.126f, 0.11f}};
static const loft trunk = {trunk_sections, COUNT_OF(trunk_sections), 0.935f, 0.05f, 0.08f, 0.125f};
static const mass trunk_masses[] = {
    {{0.058f, 0.925f, -0.035f},
     {0.056f, 0.935f, -0.035f},
     0.095f,
     0.095f,
     {0.88f, 1, 0.82f},
     0.04f},                                                                                  /* buttock
                                                                                               */
    {{0.045f, 1.375f, 0.07f}, {0.115f, 1.4f, 0.03f}, 0.08f, 0.07f, {1, 0.9f, 0.56f}, 0.022f}, /* chest */
    {{0.01f, 1.508f, -0.03f}, {0.16f, 1.456f, -0.02f}, 0.046f, 0.045f, {1, 1, 1}, 0.04f},     /* trapezius */
    {{0, 1.47f, -0.024f}, {0, 1.63f, 0}, 0.056f, 0.053f, {1, 1, 1}, 0.035f},                  /* neck */
};

static const section head_sections[] = {
    {-0.04f, 0.04f, 0.024f, 0.098f},    {-0.065f, 0.065f, -0.025f, 0.101f},
    {-0.07f, 0.07f, -0.06f, 0.106f},    {-0.074f, 0.074f, -0.087f, 0.101f},
    {-0.077f, 0.077f, -0.098f, 0.102f}, {-0.078f, 0.078f, -0.098f, 0.104f}};
static const loft head = {head_sections, COUNT_OF(head_sections), 1.595f, 0.025f, 0.027f, 0.08f};
static const mass head_masses[] = {
    {{0.028f, 1.688f, 0.112f}, {0.05f, 1.688f, 0.098f}, 0.017f, 0.016f, {1, 0.7f, 1}, -0.02f},   /* eye */
    {{0, 1.697f, 0.092f}, {0, 1.657f, 0.107f}, 0.007f, 0.012f, {1, 0.8f, 1}, 0.014f},            /* nose */
    {{0.074f, 1.688f, -0.002f}, {0.069f, 1.664f, 0.006f}, 0.016f, 0.011f, {0.5f, 1, 1}, 0.008f}, /* ear */
};

static const section leg_sections[] = {
    {0.084f, 0.147f, -0.066f, 0.008f}, {0.088f, 0.139f, -0.062f, 0.002f}, {0.075f, 0.149f, -0.069f, 0.01f},
    {0.058f, 0.162f, -0.09f, 0.022f},  {0.046f, 0.168f, -0.097f, 0.036f}, {0.058f, 0.153f, -0.06f, 0.044f},
    {0.047f, 0.156f, -0.048f, 0.064f}, {0.04f, 0.164f, -0.056f, 0.068f},  {0.03f, 0.177f, -0.069f, 0.086f},
    {0.018f, 0.184f, -0.078f, 0.097f}, {0.009f, 0.185f, -0.083f, 0.097f}, {0.008f, 0.178f, -0.082f, 0.085f}};
static const loft leg = {leg_sections, COUNT_OF(leg_sections), 0.085f, 0.0725f, 0.04f, 0.15f};
static const mass foot_masses[] = {
    {{0.115f, 0.026f, -0.046f}, {0.115f, 0.04f, -0.038f}, 0.035f, 0.033f, {0.95f, 1, 1}, 0.015f}, /* heel */
    {{0.115f, 0.052f, -0.01f}, {0.118f, 0.018f, 0.1f}, 0.034f, 0.023f, {1, 1, 1}, 0.025f},        /* instep */
    {{0.118f, 0.013f, -0.01f}, {0.12f, 0.011f, 0.135f}, 0.032f, 0.048f, {1, 0.5f, 1}, 0.018f},    /* sole */
};

/* The arm's loft runs along X of arm space, and its sections go from palm side to back side. */
static const section arm_sections[] = {
    {-0.052f, 0.048f, -0.058f, 0.058f}, {-0.05f, 0.06f, -0.064f, 0.062f},  {-0.047f, 0.048f, -0.057f, 0.051f},
    {-0.045f, 0.044f, -0.06f, 0.055f},  {-0.04f, 0.041f, -0.053f, 0.044f}, {-0.037f, 0.036f, -0.046f, 0.026f},
    {-0.042f, 0.044f, -0.053f, 0.045f}, {-0.035f, 0.037f, -0.046f, 0.04f}, {-0.025f, 0.026f, -0.034f, 0.032f},
    {-0.018f, 0.018f, -0.027f, 0.027f}};
static const loft arm = {arm_sections, COUNT_OF(arm_sections), 0.01f, 0.058f, 0.065f, 0.06f};
static const mass palm = {{0.575f, -0.001f, 0}, {0.625f, 0, 0}, 0.031f, 0.043f, {0.7f, 0.42f, 1}, 0.012f};

static const float finger_radii[FINGER_COUNT][FINGER_JOINTS] = {{0.017f, 0.0125f, 0.0105f, 0.009f},
                                                                {0.011f, 0.0095f, 0.0085f, 0.0078f},
                                                                {0.011f, 0.0098f, 0.0088f, 0.008f},
                                                                {0.0105f, 0.0093f, 0.0083f, 0.0076f},
                                                                {0.01f, 0.0085f, 0.0078f, 0.0072f}};

/* The lesser of two distances, rounded where they are within `melt` of each other. */
static float melt_together(float a, float b, float melt) {
    float overlap = max_f(melt - fabsf(a - b), 0);
    return min_f(a, b) - overlap * overlap / (4 * melt);
}

static float mass_distance(const mass *m, vec3 point) {
    vec3 stretch = v3(1 / m->squash.x, 1 / m->squash.y, 1 / m->squash.z);
    vec3 p = v3_mul(v3_sub(point, m->from), stretch), span = v3_mul(v3_sub(m->to, m->from), stretch);
    float t = clamp_f(v3_dot(p, span) / v3_dot(span, span), 0, 1);
    vec3 off = v3_along(p, span, -t);
    float length = v3_length(off) + 1e-9f, slope = (v3_length(v3_mul(off, stretch)) + 1e-9f) / length;
    return (length - lerp_f(m->from_radius, m->to_radius, t)) / slope;
}

static float with_masses(float distance, const mass *masses, int32_t count, vec3 point) {
    for (const mass *m = masses; m < masses + count; m++) {
        float own = mass_distance(m, point);
        distance =
            m->melt > 0 ? melt_together(distance, own, m->melt) : -melt_together(-distance, own, -m->melt);
    }
    return distance;
}

static section loft_section(const loft *l, float along) {
    float at = clamp_f((along - l->start) / l->step, -1, (float)l->count);
    int32_t first = (int32_t)(at + 1) - 2;
    float t = at - (float)(first + 1), s = 1 - t;
    const float weights[4] = {s * s * s, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t), t * t * t};
    section sum = {0};
    for (int32_t i = 0; i < 4; i++) {
        const section *own = &l->sections[max_i(0, min_i(first + i, l->count - 1))];
        float weight = weights[i] / 6;
        sum = (section){sum.inner + weight * own->inner, sum.outer + weight * own->outer,
                        sum.back + weight * own->back, sum.front + weight * own->front};
    }
    return sum;
}

static float loft_distance(const loft *l, vec3 point) {
    section s = loft_section(l, point.y);
    float beyond = point.y - clamp_f(point.y, l->start, l->start + l->step * (float)(l->count - 1));
    vec3 stretch =
        v3(2 / (s.outer - s.inner), 1 / (beyond < 0 ? l->low_dome : l->high_dome), 2 / (s.front - s.back));
    vec3 off =
        v3_mul(v3(point.x - (s.inner + s.outer) / 2, beyond, point.z - (s.back + s.front) / 2), stretch);
    float length = v3_length(off) + 1e-9f;
    return (length - 1) * length / (v3_length(v3_mul(off, stretch)) + 1e-8f);
}

float flinch_figure_finger_distance(vec3 arm_point, int32_t finger, float least_radius) {
    const figure_joint *joints = &flinch_figure_joints[JOINT_FINGERS + finger * FINGER_JOINTS];
    float distance = 1;
    for (int32_t i = 0; i < FINGER_JOINTS - 1; i++) {
        mass bone = {joints[i].at,
                     joints[i + 1].at,
                     max_f(finger_radii[finger][i], least_radius),
                     max_f(finger_radii[finger][i + 1], least_radius),
                     {1, 1, 1},
                     0};
        distance = min_f(distance, mass_distance(&bone, arm_point));
    }
    return distance;
}

float flinch_figure_arm_distance(vec3 arm_point, float least_radius) {
    float distance = loft_distance(&arm, v3(arm_point.y, arm_point.x, arm_point.z));
    if (arm_point.x < 0.5f)
        return distance;
    distance = with_masses(distance, &palm, 1, arm_point);
    float fingers = 1; /* they melt into the palm, and not into each other */
    for (int32_t finger = 0; finger < FINGER_COUNT; finger++)
        fingers = min_f(fingers, flinch_figure_finger_distance(arm_point, finger, least_radius));
    return melt_together(distance, fingers, 0.01f);
}

float flinch_figure_trunk_distance(vec3 left_point) {
    return with_masses(loft_distance(&trunk, left_point), trunk_masses, COUNT_OF(trunk_masses), left_point);
}

static float leg_distance(vec3 p) {
    return with_masses(loft_distance(&leg, p), foot_masses, p.y < 0.2f ? COUNT_OF(foot_masses) : 0, p);
}

static float head_distance(vec3 p) {
    return with_masses(loft_distance(&head, p), head_masses, COUNT_OF(head_masses), p);
}

float flinch_figure_distance(vec3 point, float least_radius) {
    /* Rounding the mirror keeps the breastbone and the spine from being creases. */
    float rounding = 0.028f * ease((point.y - 0.82f) / 0.1f) * ease((1.58f - point.y) / 0.2f);
    vec3 p = v3(sqrtf(point.x * point.x + rounding * rounding), point.y, point.z);
    if (p.x > 0.36f && p.y > 0.6f)
        return min_f(flinch_figure_arm_distance(to_arm_space(p), least_radius), p.x - 0.2f);

    float distance = p.y > 0.65f ? flinch_figure_trunk_distance(p) : 1;
    if (p.y < 1.12f)
        distance = melt_together(distance, leg_distance(p), 0.02f);
    if (p.y > 1.0f)
        distance = melt_together(distance, flinch_figure_arm_distance(to_arm_space(p), least_radius), 0.02f);
    if (p.y > 1.48f)
        distance = melt_together(distance, head_distance(p), 0.014f);
    return -melt_together(-distance, p.y, 0.008f); /* flat soles */
}
