/* Fits each body's capsule to the skin that it owns. Every measure is a quantile, so that a horn, a buckle or
 * a stray vertex moves nothing. */
#include "rigging/bodies.h"

#define LEAST_SAMPLES 10
#define OUTLIERS 0.02f

/* One body's skin, relative to its origin. */
typedef struct cloud {
    vec3 *points;
    float *values; /* room for one number a point */
    int32_t count;
} cloud;

typedef struct box {
    vec3 axes[3];
    float low[3], high[3];
} box;

typedef struct capsule {
    vec3 from, to;
    float radius;
} capsule;

/* Hoare's selection; it reorders the values. */
static float quantile(float *values, int32_t count, float fraction) {
    int32_t wanted = (int32_t)(fraction * (float)(count - 1) + 0.5f);
    for (int32_t low = 0, high = count - 1; low < high;) {
        float pivot = values[wanted];
        int32_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (pivot < values[j])
                j--;
            if (i <= j) {
                float held = values[i];
                values[i++] = values[j];
                values[j--] = held;
            }
        }
        low = j < wanted ? i : low;
        high = wanted < i ? j : high;
    }
    return values[wanted];
}

static cloud gather(const body_plan *plan, int32_t index, cloud room) {
    const survey *body = plan->body;
    room.count = 0;
    for (const skin_sample *s = body->samples; s && s < body->samples + body->sample_count; s++) {
        if (plan->rig->joint_bodies[s->joint] != index)
            continue;
        bool worn =
            body->joints[s->joint].accessory && !body->joints[plan->rig->bodies[index].joint].accessory;
        bool neck =
            plan->roles[index] == FLINCH_ROLE_CHEST && s->joint == plan->rig->role_joints[FLINCH_ROLE_NECK];
        if (!worn && !neck)
            room.points[room.count++] = v3_sub(s->at, plan->rig->bodies[index].origin);
    }
    return room;
}

static float bone_distance(vec3 point, vec3 bone) {
    return v3_distance(point, nearest_on_segment(point, v3(0, 0, 0), bone));
}

static void keep_near(cloud *skin, vec3 bone, float reach) {
    int32_t kept = 0;
    for (int32_t i = 0; i < skin->count; i++)
        if (bone_distance(skin->points[i], bone) <= reach)
            skin->points[kept++] = skin->points[i];
    skin->count = kept;
}

/* Drops what lies several times further from the bone than the nearest skin does: a shield, a cape. */
static void drop_strays(cloud *skin, vec3 bone, float times) {
    for (int32_t i = 0; i < skin->count; i++)
        skin->values[i] = bone_distance(skin->points[i], bone);
    if (skin->count)
        keep_near(skin, bone, times * quantile(skin->values, skin->count, 0.3f));
}

/* The box's first axis is `along`, and its second is as near to `across` as can be. */
static box measure_box(const cloud *skin, vec3 along, vec3 across) {
    across = v3_unit_or(v3_flatten(across, along), v3_perpendicular(along));
    box fit = {{along, across, v3_cross(along, across)}, {0}, {0}};
    for (int axis = 0; axis < 3; axis++) {
        for (int32_t i = 0; i < skin->count; i++)
            skin->values[i] = v3_dot(skin->points[i], fit.axes[axis]);
        fit.low[axis] = quantile(skin->values, skin->count, OUTLIERS);
        fit.high[axis] = quantile(skin->values, skin->count, 1 - OUTLIERS);
    }
    return fit;
}

static float half(const box *fit, int axis) {
    return (fit->high[axis] - fit->low[axis]) / 2;
}

static capsule capsule_in(const box *fit, int axis, float radius) {
    vec3 middle = v3(0, 0, 0);
    for (int i = 0; i < 3; i++)
        middle = v3_along(middle, fit->axes[i], (fit->low[i] + fit->high[i]) / 2);
    float reach = max_f(half(fit, axis) - radius, 0);
    return (capsule){v3_along(middle, fit->axes[axis], -reach), v3_along(middle, fit->axes[axis], reach),
                     radius};
}

/* Along the box's longest side. A slice of a thick trunk keeps the trunk's girth; a wing stays thin. */
static capsule fit_lump(const box *fit) {
    int longest = half(fit, 1) > half(fit, 0);
    longest = half(fit, 2) > half(fit, longest) ? 2 : longest;
    float a = half(fit, (longest + 1) % 3), b = half(fit, (longest + 2) % 3);
    return capsule_in(fit, longest, longest ? min_f(max_f(a, b), 2.5f * min_f(a, b)) : (a + b) / 2);
}

/* Across the body and as deep as it is, so that it lies flat and does not roll like a log. `width` is the
 * least that it reaches to each side: limbs own the skin of the hips and shoulders. */
static capsule fit_torso(cloud *skin, vec3 bone, vec3 left, float width) {
    drop_strays(skin, bone, 2.5f);
    box fit = measure_box(skin, left, UP);
    float radius = half(&fit, 2), more = clamp_f(width - half(&fit, 0), 0, 0.5f * radius);
    fit.low[0] -= more;
    fit.high[0] += more;
    return capsule_in(&fit, half(&fit, 1) > 1.5f * max_f(half(&fit, 0), radius), radius);
}

static float torso_width(const body_plan *plan, int32_t role) {
    const int32_t *joints = plan->rig->role_joints;
    if (role == FLINCH_ROLE_CHEST)
        return 0.55f * v3_length(pair_span(plan->body, joints, FLINCH_ROLE_UPPER_ARM_L));
    return role == FLINCH_ROLE_PELVIS
               ? 0.9f * v3_length(pair_span(plan->body, joints, FLINCH_ROLE_UPPER_LEG_L))
               : 0;
}

static capsule fit_head(cloud *skin, vec3 left) {
    drop_strays(skin, v3(0, 0, 0), 4);
    box fit = measure_box(skin, UP, left);
    int widest = half(&fit, 2) > half(&fit, 1) ? 2 : 1;
    if (half(&fit, widest) > 1.2f * half(&fit, 0))
        return capsule_in(&fit, widest, (half(&fit, 0) + half(&fit, 3 - widest)) / 2);
    return capsule_in(&fit, 0, min_f(half(&fit, 0), (half(&fit, 1) + 2 * half(&fit, 2)) / 3));
}

static capsule fit_limb(cloud *skin, vec3 bone, vec3 forward) {
    drop_strays(skin, bone, 2.2f);
    box fit = measure_box(skin, v3_unit_or(bone, UP), forward);
    /* The box holds the thick end of a limb that tapers. */
    float radius = 0.45f * (half(&fit, 1) + half(&fit, 2));
    fit.low[0] = -0.5f * radius;
    fit.high[0] = v3_length(bone) + 0.5f * radius;
    return capsule_in(&fit, 0, radius);
}

/* What the hand holds is left out by measuring against the forearm. */
static capsule fit_hand(cloud *skin, vec3 forearm, float forearm_radius, vec3 forward) {
    cloud near = *skin;
    keep_near(&near, v3_scale(forearm, 0.7f), max_f(2 * forearm_radius, 0.3f * v3_length(forearm)));
    if (near.count < LEAST_SAMPLES)
        return (capsule){{0, 0, 0}, {0, 0, 0}, 0};
    box fit = measure_box(&near, v3_unit_or(forearm, UP), forward);
    return capsule_in(&fit, 0, min_f((half(&fit, 1) + half(&fit, 2)) / 2, 1.25f * forearm_radius));
}

/* Heel to toe, and resting on the sole. */
static capsule fit_foot(cloud *skin, vec3 forward) {
    drop_strays(skin, v3(0, 0, 0), 4);
    vec3 lead = v3(0, 0, 0);
    for (int32_t i = 0; i < skin->count; i++)
        lead = v3_add(lead, v3_flatten(skin->points[i], UP));
    lead = v3_unit_or(lead, forward);
    box fit = measure_box(skin, v3_dot(lead, forward) > 0.8f ? lead : forward, UP);
    float radius = min_f(half(&fit, 1), half(&fit, 2));
    fit.high[1] = fit.low[1] + 2 * radius;
    return capsule_in(&fit, 0, radius);
}

/* The way in which the points spread most, by power iteration. */
static vec3 main_axis(const cloud *skin) {
    vec3 mean = v3(0, 0, 0);
    for (int32_t i = 0; i < skin->count; i++)
        mean = v3_along(mean, skin->points[i], 1 / (float)skin->count);
    vec3 axis = v3_unit_or(mean, UP);
    for (int round = 0; round < 8; round++) {
        vec3 next = v3(0, 0, 0);
        for (int32_t i = 0; i < skin->count; i++)
            next = v3_along(next, v3_sub(skin->points[i], mean), v3_dot(v3_sub(skin->points[i], mean), axis));
        axis = v3_unit_or(next, axis);
    }
    return axis;
}

static capsule fit_skin(const body_plan *plan, int32_t index, cloud *skin) {
    vec3 forward = plan->rig->info.forward, left = v3_cross(UP, forward), bone = plan->bones[index];
    int32_t role = left_role(plan->roles[index]), parent = plan->rig->bodies[index].shape.parent;
    if (role >= FLINCH_ROLE_PELVIS && role <= FLINCH_ROLE_CHEST)
        return fit_torso(skin, bone, left, torso_width(plan, role));
    if (role == FLINCH_ROLE_HEAD)
        return fit_head(skin, left);
    if (role == FLINCH_ROLE_FOOT_L)
        return fit_foot(skin, forward);
    if (role == FLINCH_ROLE_HAND_L && parent != FLINCH_NONE)
        return fit_hand(skin, plan->bones[parent], plan->rig->bodies[parent].shape.radius, forward);
    if (role != FLINCH_NONE && v3_length(bone) > 0)
        return fit_limb(skin, bone, forward);
    box fit = measure_box(skin, v3_unit_or(bone, main_axis(skin)), left);
    return fit_lump(&fit);
}

/* With no skin: a person's build, or for any other body a thickness that suits its length. */
static capsule guess(const body_plan *plan, int32_t index) {
    static const float radii[FLINCH_ROLE_COUNT] = {
        0.063f, 0.06f, 0.066f, 0.033f, 0.055f, 0.028f, 0.023f, 0.02f, [FLINCH_ROLE_UPPER_LEG_L] = 0.044f,
        0.031f, 0.023f};
    const rig_body *body = &plan->rig->bodies[index];
    int32_t role = left_role(plan->roles[index]), parent = body->shape.parent;
    float height = plan->body->height;
    vec3 forward = plan->rig->info.forward, bone = plan->bones[index];
    if (v3_length(bone) == 0 && parent != FLINCH_NONE)
        bone = v3_scale(plan->bones[parent], role == FLINCH_ROLE_HAND_L ? 0.6f : 0.8f);
    float radius = role == FLINCH_NONE ? max_f(0.2f * v3_length(bone), 0.02f * height) : radii[role] * height;
    if (role >= FLINCH_ROLE_PELVIS && role <= FLINCH_ROLE_CHEST) {
        vec3 middle = v3_scale(bone, role == FLINCH_ROLE_PELVIS ? 0.2f : 0.45f), left = v3_cross(UP, forward);
        return (capsule){v3_along(middle, left, -0.5f * radius), v3_along(middle, left, 0.5f * radius),
                         radius};
    }
    if (role == FLINCH_ROLE_HEAD)
        return (capsule){v3_scale(UP, 0.6f * radius), v3_scale(UP, 1.1f * radius), radius};
    if (role == FLINCH_ROLE_FOOT_L) {
        vec3 heel = v3_scale(UP, max_f(plan->body->floor - body->origin.y + radius, -2 * radius));
        return (capsule){heel, v3_along(heel, forward, 0.085f * height), radius};
    }
    float inset = min_f(0.5f * radius / max_f(v3_length(bone), 1e-20f), 0.5f);
    return (capsule){v3_scale(bone, inset), v3_scale(bone, 1 - inset), radius};
}

/* A standing character does not start with a capsule in the floor. */
static vec3 lift_off_floor(const body_plan *plan, const rig_body *body, vec3 end, float radius) {
    end.y = max_f(end.y, plan->body->floor - body->origin.y + radius);
    return end;
}

flinch_status flinch_bodies_fit_capsules(body_plan *plan, flinch_error *error) {
    const survey *surveyed = plan->body;
    cloud room = {ARENA_NEW(surveyed->scratch, vec3, surveyed->sample_count),
                  ARENA_NEW(surveyed->scratch, float, surveyed->sample_count), 0};
    TRY(check_arena(surveyed->scratch, error));
    for (int32_t b = 0; b < plan->rig->info.body_count; b++) {
        rig_body *body = &plan->rig->bodies[b];
        const flinch_body_def *given = plan->given[b];
        capsule fit = {{0, 0, 0}, {0, 0, 0}, 0};
        if (given && given->has_capsule) {
            fit = (capsule){given->from, given->to, given->radius};
        } else {
            cloud skin = gather(plan, b, room);
            if (skin.count >= LEAST_SAMPLES)
                fit = fit_skin(plan, b, &skin);
            if (!(fit.radius > 0))
                fit = guess(plan, b);
            fit.radius = max_f(fit.radius, 0.012f * surveyed->height);
            if (surveyed->sample_count) {
                fit.from = lift_off_floor(plan, body, fit.from, fit.radius);
                fit.to = lift_off_floor(plan, body, fit.to, fit.radius);
            }
        }
        body->shape.from = fit.from;
        body->shape.to = fit.to;
        body->shape.radius = fit.radius;
    }
    return FLINCH_OK;
}
