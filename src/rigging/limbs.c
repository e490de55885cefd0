#include "rigging/limbs.h"

#include "base/maths.h"
#include "rigging/survey.h"

#include <assert.h>

#define REFERENCE_ANKLE_HEIGHT 0.08f /* m */
#define USUAL_HIP_SHARE 0.51f        /* of the height */

static bool is_below(const flinch_rig *rig, int32_t body, int32_t above) {
    return body >= 0 && above >= 0 && (rig->bodies[above].below >> body & 1);
}

/* A joint bends the way that its limit leaves the more room for. */
static vec3 bend_axis(const flinch_limit *limit) {
    float at_rest = quat_log(quat_mul(quat_inverse(limit->parent_frame), limit->child_frame)).z;
    bool bends_up = limit->max - at_rest >= at_rest - limit->min;
    return quat_rotate(limit->child_frame, v3(0, 0, bends_up ? 1.0f : -1.0f));
}

/* The foot's child that is farthest ahead, or the foot's own joint. */
static int32_t toe_joint(const flinch_rig *rig, const rig_body *foot) {
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    const mat3x4 *rest = flinch_skeleton_rest_matrices(rig->info.skeleton);
    int32_t toe = foot->joint;
    for (int32_t j = foot->joint + 1; j < rig->joint_count; j++)
        if (parents[j] == foot->joint &&
            v3_dot(v3_sub(mat_origin(&rest[j]), mat_origin(&rest[toe])), rig->info.forward) > 0)
            toe = j;
    return toe;
}

static rig_sole find_sole(const flinch_rig *rig, const rig_body *foot) {
    const flinch_physics_body *shape = &foot->shape;
    vec3 forward = rig->info.forward;
    bool reversed = v3_dot(v3_sub(shape->to, shape->from), forward) < 0;
    rig_sole sole = {.heel = v3_along(reversed ? shape->to : shape->from, forward, -shape->radius / 2),
                     .toe = v3_along(reversed ? shape->from : shape->to, forward, shape->radius),
                     .toe_joint = toe_joint(rig, foot)};
    sole.heel.y = sole.toe.y = -foot->origin.y;
    const mat3x4 *rest = flinch_skeleton_rest_matrices(rig->info.skeleton);
    sole.ball =
        sole.toe_joint == foot->joint ? sole.toe : v3_sub(mat_origin(&rest[sole.toe_joint]), foot->origin);
    mat3x4 from_rest = mat_inverse(&rest[sole.toe_joint]);
    sole.toe_on_joint = mat_point(&from_rest, v3_add(foot->origin, sole.toe));
    return sole;
}

/* `upper` is the first of the limb's three roles. A profile may have removed their bodies. */
static void add_humanoid_limb(flinch_rig *rig, limb_kind kind, flinch_side side, flinch_role upper) {
    const int32_t *bodies = &rig->role_bodies[upper];
    if (!is_below(rig, bodies[1], bodies[0]))
        return;
    assert(rig->limb_count < MAX_LIMBS);
    rig_limb *limb = &rig->limbs[rig->limb_count++];
    *limb = (rig_limb){.kind = kind,
                       .side = side,
                       .upper = bodies[0],
                       .lower = bodies[1],
                       .end = is_below(rig, bodies[2], bodies[1]) ? bodies[2] : FLINCH_NONE,
                       .bend_axis = bend_axis(&rig->bodies[bodies[1]].shape.limit)};
    const rig_body *lower = &rig->bodies[limb->lower];
    vec3 far_end =
        v3_length(lower->shape.to) > v3_length(lower->shape.from) ? lower->shape.to : lower->shape.from;
    limb->tip = limb->end >= 0 ? v3_sub(rig->bodies[limb->end].origin, lower->origin) : far_end;
    limb->rest_tip = v3_add(lower->origin, limb->tip);
    vec3 left = v3_cross(v3(0, 1, 0), rig->info.forward);
    float across = v3_dot(v3_sub(rig->bodies[limb->upper].origin, rig->bodies[0].origin), left);
    limb->outward = v3_scale(left, across < 0 ? -1.0f : 1.0f);
    if (kind == LIMB_LEG && limb->end >= 0)
        limb->sole = find_sole(rig, &rig->bodies[limb->end]);
}

static void measure_gait(flinch_rig *rig) {
    rig_gait *gait = &rig->gait;
    const rig_limb *legs = rig->limbs;
    float hips = rig->leg_count == 2
                     ? (rig->bodies[legs[0].upper].origin.y + rig->bodies[legs[1].upper].origin.y) / 2
                     : 0;
    gait->steps = hips > 0.05f * rig->info.height && legs[0].rest_tip.y < 0.6f * hips;
    gait->size =
        max_f((gait->steps ? hips : USUAL_HIP_SHARE * rig->info.height) / REFERENCE_HIP_HEIGHT, 1e-9f);
    gait->stability = 1;
    rig->info.pace = sqrtf(gait->size);
    gait->girth = rig->profile.tuning.capsule_radius * rig->info.height / gait->size;
    if (!gait->steps)
        return;
    vec3 between = v3_scale(v3_add(legs[0].rest_tip, legs[1].rest_tip), 0.5f / gait->size);
    vec3 width = v3_sub(rig->bodies[legs[0].upper].origin, rig->bodies[legs[1].upper].origin);
    gait->ankles = v3(between.x, 0, between.z);
    gait->leg = (REFERENCE_HIP_HEIGHT - between.y) / (REFERENCE_HIP_HEIGHT - REFERENCE_ANKLE_HEIGHT);
    gait->half_stance = 0.6f * v3_length(width) / gait->size;
    gait->heel = max_f(-v3_dot(legs[0].sole.heel, rig->info.forward) / gait->size, 0.04f);
    gait->toe = max_f(v3_dot(legs[0].sole.toe, rig->info.forward) / gait->size, 0.08f);
}

static flinch_status find_parts(flinch_rig *rig, flinch_error *error) {
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    int8_t *parts = rig->joint_parts = ARENA_NEW(&rig->memory, int8_t, rig->joint_count);
    TRY(check_arena(&rig->memory, error));
    for (int32_t j = 0; j < rig->joint_count; j++) {
        bool in_toes = parents[j] >= 0 && parts[parents[j]] >= FLINCH_MAX_BODIES;
        parts[j] = rig->joint_bodies[j];
        if (in_toes && parts[j] == rig->joint_bodies[parents[j]])
            parts[j] = parts[parents[j]];
        for (int32_t i = 0; i < rig->leg_count; i++) {
            const rig_limb *leg = &rig->limbs[i];
            if (leg->end >= 0 && j == leg->sole.toe_joint && j != rig->bodies[leg->end].joint &&
                parts[j] == leg->end)
                parts[j] = (int8_t)TOES_OF(i);
        }
    }
    return FLINCH_OK;
}

flinch_status flinch_limbs_make(flinch_rig *rig, flinch_error *error) {
    if (rig->info.humanoid) {
        add_humanoid_limb(rig, LIMB_LEG, FLINCH_SIDE_LEFT, FLINCH_ROLE_UPPER_LEG_L);
        add_humanoid_limb(rig, LIMB_LEG, FLINCH_SIDE_RIGHT, FLINCH_ROLE_UPPER_LEG_R);
        rig->leg_count = rig->limb_count;
        add_humanoid_limb(rig, LIMB_ARM, FLINCH_SIDE_LEFT, FLINCH_ROLE_UPPER_ARM_L);
        add_humanoid_limb(rig, LIMB_ARM, FLINCH_SIDE_RIGHT, FLINCH_ROLE_UPPER_ARM_R);
    }
    measure_gait(rig);
    return find_parts(rig, error);
}
