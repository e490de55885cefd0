/* Sizes are fractions of the character's height. */
#include "ragdoll/footing.h"

#include "ragdoll/ik.h"

#define GROUND_REACH 0.3f
#define STAIR_HEIGHT 0.08f
#define SOLE_TIP 0.1f /* of its length, at each end: too little to stand on */
#define WEIGHT_TIME 0.3f
#define DEEPEST_CROUCH 0.2f

static body_set feet_of(const flinch_rig *rig) {
    body_set feet = 0;
    for (int32_t i = 0; i < rig->leg_count; i++)
        feet |= rig->limbs[i].end >= 0 ? body_bit(rig->limbs[i].end) : 0;
    return feet;
}

static float ground_under(const placed_rig *placed, const scenery *around, vec3 at) {
    const root_frame *root = &placed->root;
    float reach = GROUND_REACH * placed->rig->info.height;
    /* From just above the body, so that a table over it is not taken for the ground. */
    at.y = min_f(at.y + reach / 2, reach);
    ground_probe ground =
        flinch_scenery_ground(around, point_to_physics(root, at), 0, (at.y + reach) * root->scale.y);
    return ground.found ? at.y - ground.depth / root->scale.y : 0;
}

/* A foot that spans two stairs stands on the upper one. The height is for under its ankle. */
static float ground_under_sole(const footing_job *job, const scenery *around, const rig_limb *leg) {
    body_frame foot = shown_frame(&job->placed, leg->end);
    vec3 normal = v3_add(MODEL_UP, job->state->tilt);
    const vec3 ends[] = {body_point(foot, v3_lerp(leg->sole.heel, leg->sole.toe, SOLE_TIP)),
                         body_point(foot, v3_lerp(leg->sole.toe, leg->sole.heel, SOLE_TIP))};
    float highest = -INFINITY;
    for (int32_t i = 0; i < 2; i++)
        highest = max_f(highest, ground_under(&job->placed, around, ends[i]) +
                                     v3_dot(v3_flatten(v3_sub(ends[i], foot.position), MODEL_UP), normal) /
                                         max_f(normal.y, STEEPEST_GROUND));
    return highest;
}

void flinch_footing_feel(const footing_job *job, const scenery *around, float share) {
    const placed_rig *placed = &job->placed;
    const flinch_rig *rig = placed->rig;
    body_set feeling = !around ? 0 : job->rising ? every_body(rig) : feet_of(rig);
    body_set stepping = around && !job->lasting ? feet_of(rig) : 0;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        if (has_body(stepping, b))
            continue;
        float under =
            has_body(feeling, b)
                ? ground_under(placed, around,
                               body_point(shown_frame(placed, b), body_center(&rig->bodies[b].shape)))
                : 0;
        job->ground[b] = lerp_f(job->ground[b], under, share);
    }
    /* The last step of a get-up may cross a stair's edge just as it lands, with no time to ease down. */
    for (const rig_limb *leg = rig->limbs; leg < rig->limbs + rig->leg_count && stepping; leg++)
        if (leg->end >= 0) {
            float gap = ground_under_sole(job, around, leg) - job->ground[leg->end];
            float most = share * max_f(fabsf(gap), STAIR_HEIGHT * rig->info.height);
            job->ground[leg->end] += clamp_f(gap, -most, most);
        }
}

bool flinch_footing_advance(const footing_job *job, bool wanted, float dt) {
    job->state->weight = clamp_f(job->state->weight + (wanted ? dt : -dt) / WEIGHT_TIME, 0, 1);
    return wanted || job->state->weight > 0 || !flinch_planting_settled(job);
}

/* The slope, along X and Z, of the plane through the root that is nearest to the ground under the bodies.
 * Where they give no evidence, as across a body that lies straight, it is level. */
static vec3 ground_slope(const footing_job *job) {
    const flinch_rig *rig = job->placed.rig;
    float prior = 0.02f * rig->info.height * rig->info.height;
    float xx = prior, xz = 0, zz = prior, xh = 0, zh = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        vec3 at = mat_origin(&job->placed.joints[rig->bodies[b].joint]);
        xx += at.x * at.x;
        xz += at.x * at.z;
        zz += at.z * at.z;
        xh += at.x * job->ground[b];
        zh += at.z * job->ground[b];
    }
    return v3_scale(v3(zz * xh - xz * zh, 0, xx * zh - xz * xh), 1 / (xx * zz - xz * xz));
}

void flinch_footing_fit(const footing_job *job, body_pose *pose) {
    const flinch_rig *rig = job->placed.rig;
    float weight = ease(job->state->weight);
    /* The whole body lies along the ground, and only the feet of one that stands do. */
    float upright = quat_rotate(pose->body[rig->torso_body].rotation, MODEL_UP).y;
    float lying = !rig->info.humanoid ? 1 : job->rising ? 1 - ease(upright) : 0;
    vec3 slope = v3_scale(ground_slope(job), weight * lying);
    quat tilt = quat_between(MODEL_UP, v3_unit_or(v3_sub(MODEL_UP, slope), MODEL_UP));
    flinch_body_turn(rig, pose, 0, tilt);
    flinch_body_shift(rig, pose, 0,
                      v3_sub(quat_rotate(tilt, pose->body[0].position), pose->body[0].position));

    vec3 shifts[MAX_LIMBS] = {{0}};
    for (int32_t i = 0; i < rig->limb_count; i++) {
        const rig_limb *limb = &rig->limbs[i];
        if (limb->end < 0)
            continue;
        vec3 end = pose->body[limb->end].position;
        float plane = v3_dot(slope, end);
        float near_ground = 1 - ease((end.y - plane) / rig->info.height / 0.15f - 0.6f);
        shifts[i].y = (weight * job->ground[limb->end] - plane) * near_ground;
        if (limb->kind != LIMB_LEG)
            flinch_limb_reach(rig, pose, limb, shifts[i]);
        else if (v3_dot(job->state->tilt, job->state->tilt) > 0 && lying < 1)
            flinch_body_turn(rig, pose, limb->end,
                             quat_between(MODEL_UP, v3_unit_or(v3_along(MODEL_UP, job->state->tilt,
                                                                        weight * near_ground * (1 - lying)),
                                                               MODEL_UP)));
    }
    flinch_legs_reach(rig, pose, shifts, DEEPEST_CROUCH * rig->info.height);
}
