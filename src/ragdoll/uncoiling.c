/* With no legs, each body rolls about its own length and swings along the ground. Turned on their parents, as
 * others are, those of a curled body would swing its tail through the air. */
#include "ragdoll/fade.h"
#include "ragdoll/legs.h"

/* Of each body. Each is taken the way round that its parent goes, so that a coil or a twist unwinds. */
typedef struct angles {
    float of[FLINCH_MAX_BODIES];
    float mean; /* by mass */
} angles;

/* An angle that is not `sure` is its parent's. */
static void add_angle(const flinch_rig *rig, angles *all, int32_t body, float angle, float sure) {
    const flinch_physics_body *shape = &rig->bodies[body].shape;
    float above = body ? all->of[shape->parent] : 0;
    all->of[body] = above + sure * remainderf(angle - above, 2 * PI_F);
    all->mean += all->of[body] * shape->mass / rig->info.mass;
}

/* Takes whole turns off them all, until their mean is nearest to the last. */
static void unwind(const flinch_rig *rig, angles *all, float *last) {
    *last += remainderf(all->mean - *last, 2 * PI_F);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        all->of[b] += *last - all->mean;
}

/* Along it, toward the head. */
static vec3 axis_of(const flinch_rig *rig, int32_t body) {
    vec3 bone = v3_unit_or(body_center(&rig->bodies[body].shape), rig->info.forward);
    return v3_dot(bone, rig->info.forward) < 0 ? v3_scale(bone, -1) : bone;
}

/* In the body's own frame. */
static quat turn_left(body_frame from, float heading, body_frame to) {
    return quat_mul(quat_inverse(quat_mul(quat_about(MODEL_UP, heading), from.rotation)), to.rotation);
}

void flinch_fade_uncoil(const flinch_rig *rig, float progress, body_fade *bodies, body_pose *pose) {
    const body_pose target = *pose;
    body_pose from;
    angles headings = {0}, rolls = {0};
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        flinch_body_set_local(rig, &from, b, bodies[b].from);
        vec3 axis = axis_of(rig, b);
        vec3 was = quat_rotate(from.body[b].rotation, axis),
             wanted = quat_rotate(target.body[b].rotation, axis);
        add_angle(rig, &headings, b, atan2_f(v3_cross(was, wanted).y, was.x * wanted.x + was.z * wanted.z),
                  ease((1 - max_f(fabsf(was.y), fabsf(wanted.y))) / 0.2f));
        quat left = turn_left(from.body[b], headings.of[b], target.body[b]);
        add_angle(rig, &rolls, b, 2 * atan2_f(v3_dot(v3(left.x, left.y, left.z), axis), left.w), 1);
    }
    unwind(rig, &headings, &bodies[0].arc.y);
    unwind(rig, &rolls, &bodies[0].arc.z);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        vec3 axis = axis_of(rig, b);
        quat pitch =
            quat_mul(turn_left(from.body[b], headings.of[b], target.body[b]), quat_about(axis, -rolls.of[b]));
        quat own =
            quat_mul(quat_nlerp(quat_identity(), pitch, progress), quat_about(axis, rolls.of[b] * progress));
        body_frame local = flinch_body_local(rig, &target, b);
        local.position = v3_lerp(bodies[b].from.position, local.position, progress);
        flinch_body_set_local(rig, pose, b, local);
        pose->body[b].rotation =
            quat_mul(quat_mul(quat_about(MODEL_UP, headings.of[b] * progress), from.body[b].rotation), own);
    }
    vec3 middle = v3_lerp(flinch_centre_of_mass(rig, &from), flinch_centre_of_mass(rig, &target), progress);
    flinch_body_shift(rig, pose, 0, v3_sub(middle, flinch_centre_of_mass(rig, pose)));
}
