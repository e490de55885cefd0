#include "scene/controller.h"

#include "base/maths.h"

/* As fractions of the character's height. */
#define STEP_HEIGHT 0.2f /* the capsule floats this far up, which carries it over stairs */
#define GAP 1e-3f        /* kept from walls, since a sweep ignores what it starts in */

#define GRAVITY 9.81f
#define FASTEST_FALL 55.0f
#define SHORTEST_MEASURED 1e-6f /* a sliver of a frame, cut off by an action, keeps the last velocity */
#define MOST_STRIDES 256
#define MOST_SLIDES 4

typedef struct mover {
    const flinch_physics *physics;
    float height, radius, mass;
    dvec3 feet;
} mover;

static void slide(mover *body, vec3 travel, bool level) {
    float low = STEP_HEIGHT * body->height + body->radius;
    flinch_physics_query capsule = {.axis = v3(0, max_f(body->height - body->radius - low, 0), 0),
                                    .radius = body->radius,
                                    .ignored_mass = body->mass};
    vec3 wanted = travel;
    for (int i = 0; i < MOST_SLIDES && v3_dot(travel, wanted) > 0; i++) {
        capsule.position = dv3_add(body->feet, v3(0, low, 0));
        flinch_physics_contact contact;
        if (!body->physics->sweep(body->physics->context, &capsule, travel, &contact)) {
            body->feet = dv3_add(body->feet, travel);
            return;
        }
        vec3 normal = level ? v3_unit_or(v3(contact.normal.x, 0, contact.normal.z),
                                         v3_unit_or(v3_scale(travel, -1), contact.normal))
                            : contact.normal;
        body->feet =
            dv3_add(body->feet, v3_along(v3_scale(travel, contact.fraction), normal, GAP * body->height));
        travel = v3_flatten(v3_scale(travel, 1 - contact.fraction), normal);
    }
}

/* Puts the feet on ground that is at most a step above them, or `depth` below. */
static bool find_ground(controller *walker, mover *body, float depth) {
    float step = STEP_HEIGHT * body->height;
    flinch_physics_query ray = {.position = dv3_add(body->feet, v3(0, step, 0)), .ignored_mass = body->mass};
    flinch_physics_contact contact;
    walker->airborne = !body->physics->sweep(body->physics->context, &ray, v3(0, -step - depth, 0), &contact);
    if (walker->airborne)
        return false;
    if (fabs(contact.point.y - body->feet.y) > 1e-5 * (double)body->height)
        body->feet.y = contact.point.y;
    walker->ground_velocity = contact.velocity;
    walker->fall_speed = 0;
    return true;
}

/* Strides are short, so that a long frame climbs stairs as short ones do. */
static void stride(controller *walker, mover *body, vec3 travel) {
    travel.y = 0;
    float count = clamp_f(ceilf(v3_length(travel) / (0.05f * body->height)), 1, MOST_STRIDES);
    for (int i = 0; i < (int)count; i++) {
        slide(body, v3_scale(travel, 1 / count), true);
        if (!walker->airborne)
            find_ground(walker, body, STEP_HEIGHT * body->height);
    }
}

static void fall(controller *walker, mover *body, float dt) {
    float speed = min_f(walker->fall_speed + GRAVITY * dt, FASTEST_FALL);
    float drop = (walker->fall_speed + speed) / 2 * dt;
    walker->fall_speed = speed;
    if (find_ground(walker, body, max_f(drop, 0)))
        return;
    slide(body, v3(0, -drop, 0), false);
    find_ground(walker, body, 0);
}

static mover mover_at(const terrain *around, const flinch_character_info *info, dvec3 feet) {
    return (mover){around->physics, max_f(info->height, 1e-3f), info->capsule_radius, info->mass, feet};
}

/* Climbing a step is a jump in height, not a speed that a ragdoll should inherit. */
static vec3 velocity_of(const controller *walker, vec3 wanted, vec3 measured) {
    vec3 velocity = v3_length(v3(measured.x, 0, measured.z)) > v3_length(wanted) ? wanted : measured;
    velocity.y = walker->airborne ? -walker->fall_speed : walker->ground_velocity.y;
    return velocity;
}

flinch_root controller_walk(controller *walker, const terrain *around, const flinch_character_info *info,
                            float dt) {
    flinch_root root = info->root;
    walker->was_moving = info->movement;
    if (!info->movement) {
        *walker = (controller){.velocity = walker->velocity};
        return root;
    }
    mover body = mover_at(around, info, root.position);
    vec3 velocity = v3_add(walker->velocity, walker->ground_velocity);
    if (around->moves || v3_length(velocity) > 0)
        stride(walker, &body, v3_scale(velocity, dt));
    if (walker->airborne)
        fall(walker, &body, dt);
    if (dt >= SHORTEST_MEASURED)
        root.velocity = velocity_of(walker, velocity, v3_scale(dv3_sub(body.feet, root.position), 1 / dt));
    root.position = body.feet;
    return root;
}

flinch_root controller_follow(controller *walker, const terrain *around, const flinch_character_info *info) {
    flinch_root root = info->root;
    if (!walker->was_moving || !info->movement || v3_length(info->root_shift) == 0)
        return root;
    mover body = mover_at(around, info, dv3_add(root.position, v3_scale(info->root_shift, -1)));
    stride(walker, &body, info->root_shift);
    root.position = body.feet;
    return root;
}
