/* Everything is drawn in a character's model space, so it scales and mirrors with the character. */
#include "flinch/debug_draw.h"

#include "character/world.h"

#define CIRCLE_STEPS 16
#define LIMIT_SIZE 0.05f /* of the height */
#define STEP_SIZE 0.09f  /* in metres of the reference person */

enum {
    SKELETON_COLOR = 0xf0f0f0,
    SWING_COLOR = 0xf0c020,
    TWIST_COLOR = 0x20d0d0,
    NORMAL_COLOR = 0xff40ff,
    RING_COLOR = 0xff9020,
    CAPSULE_COLOR = 0x30d050,
    STEP_COLOR = 0xffb000,
    BLOCKED_COLOR = 0xff0000
};

typedef struct drawing {
    const flinch_debug_draw_def *def;
    const flinch_world *world;
    root_frame root;
    uint32_t color;
} drawing;

flinch_debug_draw_def flinch_default_debug_draw_def(void) {
    return (flinch_debug_draw_def){
        .skeleton = true, .bodies = true, .limits = true, .contacts = true, .capsule = true};
}

static void line(const drawing *draw, vec3 from, vec3 to) {
    draw->def->line(draw->def->user, point_out(draw->world, point_to_physics(&draw->root, from)),
                    point_out(draw->world, point_to_physics(&draw->root, to)), draw->color);
}

static vec3 on_circle(vec3 center, vec3 x, vec3 y, float angle) {
    return v3_along(v3_along(center, x, cos_f(angle)), y, sin_f(angle));
}

/* The angles run from `x` toward `y`, which are both as long as the radius. */
static void arc(const drawing *draw, vec3 center, vec3 x, vec3 y, float from, float to) {
    int32_t steps = (int32_t)ceilf((to - from) / (2 * PI_F) * CIRCLE_STEPS);
    vec3 last = on_circle(center, x, y, from);
    for (int32_t i = 1; i <= steps; i++) {
        vec3 next = on_circle(center, x, y, lerp_f(from, to, (float)i / (float)steps));
        line(draw, last, next);
        last = next;
    }
}

static void fan(const drawing *draw, vec3 center, vec3 x, vec3 y, float from, float to) {
    line(draw, center, on_circle(center, x, y, from));
    arc(draw, center, x, y, from, to);
    line(draw, center, on_circle(center, x, y, to));
}

static void circle(const drawing *draw, vec3 center, vec3 unit_normal, float radius) {
    vec3 x = v3_scale(v3_perpendicular(unit_normal), radius);
    arc(draw, center, x, v3_cross(unit_normal, x), 0, 2 * PI_F);
}

static void draw_capsule(const drawing *draw, body_frame frame, vec3 from, vec3 to, float radius) {
    vec3 axis = v3_unit_or(v3_sub(to, from), MODEL_UP);
    vec3 across = quat_rotate(frame.rotation, v3_perpendicular(axis));
    axis = quat_rotate(frame.rotation, axis);
    from = body_point(frame, from);
    to = body_point(frame, to);
    const vec3 sides[2] = {v3_scale(across, radius), v3_scale(v3_cross(axis, across), radius)};
    for (int i = 0; i < 2; i++) {
        arc(draw, i ? to : from, sides[0], sides[1], 0, 2 * PI_F);
        arc(draw, from, sides[i], v3_scale(axis, -radius), 0, PI_F);
        arc(draw, to, sides[i], v3_scale(axis, radius), 0, PI_F);
        line(draw, v3_add(from, sides[i]), v3_add(to, sides[i]));
        line(draw, v3_sub(from, sides[i]), v3_sub(to, sides[i]));
    }
}

static void draw_skeleton(drawing draw, const character *self) {
    const int32_t *parents = flinch_skeleton_data(self->rig->info.skeleton)->parents;
    draw.color = SKELETON_COLOR;
    for (int32_t j = 0; j < self->rig->joint_count; j++)
        if (parents[j] >= 0)
            line(&draw, mat_origin(&self->joints[parents[j]]), mat_origin(&self->joints[j]));
}

static void draw_body(drawing draw, const character *self, const body_pose *pose, int32_t body) {
    const flinch_physics_body *shape = &self->rig->bodies[body].shape;
    flinch_body_info info = {0};
    assert_ok(flinch_ragdoll_query_body(self->world, self->id, body, &info));
    uint32_t red = (uint32_t)(255 * clamp_f(info.weight, 0, 1) + 0.5f);
    draw.color = red << 16 | 0x40u << 8 | (255 - red);
    draw_capsule(&draw, pose->body[body], shape->from, shape->to, shape->radius);
}

/* The edge of the cone, where the bone has swung as far as it may about the axis at this angle. */
static vec3 cone_edge(const flinch_limit *limit, body_frame frame, float size, float angle) {
    quat swing = quat_exp(v3(0, limit->swing_y * cos_f(angle), limit->swing_z * sin_f(angle)));
    return body_point(frame, quat_rotate(swing, v3(size, 0, 0)));
}

static void draw_limit(drawing draw, const flinch_rig *rig, const body_pose *pose, int32_t body) {
    const flinch_physics_body *shape = &rig->bodies[body].shape;
    const flinch_limit *limit = &shape->limit;
    float size = LIMIT_SIZE * rig->info.height;
    body_frame frame = {quat_mul(pose->body[shape->parent].rotation, limit->parent_frame),
                        pose->body[body].position};
    vec3 x = quat_rotate(frame.rotation, v3(size, 0, 0)), y = quat_rotate(frame.rotation, v3(0, size, 0));
    draw.color = SWING_COLOR;
    if (limit->kind == FLINCH_LIMIT_HINGE) {
        fan(&draw, frame.position, x, y, limit->min, limit->max);
        return;
    }
    for (int32_t i = 0; i < CIRCLE_STEPS; i++) {
        vec3 edge = cone_edge(limit, frame, size, 2 * PI_F * (float)i / CIRCLE_STEPS);
        line(&draw, edge, cone_edge(limit, frame, size, 2 * PI_F * (float)(i + 1) / CIRCLE_STEPS));
        if (i % (CIRCLE_STEPS / 4) == 0)
            line(&draw, frame.position, edge);
    }
    draw.color = TWIST_COLOR;
    fan(&draw, frame.position, v3_scale(y, 0.5f), quat_rotate(frame.rotation, v3(0, 0, size / 2)), limit->min,
        limit->max);
}

static void draw_contacts(drawing draw, const character *self) {
    flinch_dent_block block;
    if (!flinch_dents_live(self->dents) ||
        flinch_dents_block(self->dents, self->rig->regions, self->joints, 1, &block) != FLINCH_OK)
        return;
    for (int32_t i = 0; i < block.shape_count; i++) {
        const flinch_dent_shape *shape = &block.shapes[i];
        draw.color = NORMAL_COLOR;
        line(&draw, shape->point, v3_along(shape->point, shape->normal, 2 * shape->ring_middle));
        draw.color = RING_COLOR;
        circle(&draw, shape->point, shape->normal, shape->ring_middle);
    }
}

static void draw_standing_capsule(drawing draw, const character *self) {
    const character_state *state = &self->state;
    bool down = phase_is_down(state->phase);
    if (down && (!state->fall.blocked || phase_in(state->phase, DEAD_PHASES)))
        return;
    draw.color = down ? BLOCKED_COLOR : CAPSULE_COLOR;
    draw.root.scale = v3(1, 1, 1);
    if (state->phase != PHASE_STANDING)
        draw.root.position = state->rise.spot;
    float radius = capsule_radius_of(self);
    draw_capsule(&draw, (body_frame){quat_identity(), v3(0, 0, 0)}, v3(0, radius, 0),
                 v3(0, max_f(radius, height_of(self) - radius), 0), radius);
}

static void draw_steps(drawing draw, const character *self) {
    const balance_state *balance = &self->state.balance;
    const balance_foot *feet = is_creature(self->rig) ? self->paws : balance->feet;
    draw.root = flinch_surroundings_of(self).frame;
    draw.color = STEP_COLOR;
    for (int32_t i = 0; is_stepping(balance->mode) && i < stepping_legs(self->rig); i++) {
        if (!is_swinging(&feet[i]))
            continue;
        vec3 spot = v3(feet[i].to.position.x, feet[i].ground, feet[i].to.position.z);
        line(&draw, flinch_balance_ankle(&feet[i]), spot);
        circle(&draw, spot, v3_unit_or(feet[i].normal, MODEL_UP), STEP_SIZE);
    }
}

static void draw_character(const flinch_debug_draw_def *def, const character *self) {
    drawing draw = {def, self->world, root_of(self), 0};
    body_pose pose;
    flinch_bodies_from_joints(self->rig, self->joints, &pose);
    if (def->skeleton)
        draw_skeleton(draw, self);
    for (int32_t b = 0; def->bodies && b < self->rig->info.body_count; b++)
        draw_body(draw, self, &pose, b);
    for (int32_t b = 1; def->limits && b < self->rig->info.body_count; b++)
        draw_limit(draw, self->rig, &pose, b);
    if (def->contacts)
        draw_contacts(draw, self);
    if (def->capsule)
        draw_standing_capsule(draw, self);
    if (def->steps)
        draw_steps(draw, self);
}

flinch_status flinch_debug_draw(flinch_world *world, const flinch_debug_draw_def *def) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    const flinch_debug_draw_def defaults = flinch_default_debug_draw_def();
    def = def ? def : &defaults;
    if (!def->line)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "debug drawing needs a def with a line function");
    if (def->only.index || def->only.generation) {
        character *only = flinch_character_peek(world, def->only);
        if (!only)
            return flinch_character_find(world, def->only, &only);
        draw_character(def, only);
        return FLINCH_OK;
    }
    for (int32_t i = 0; i < world->state.range_size; i++)
        if (world->characters[i])
            draw_character(def, world->characters[i]);
    return FLINCH_OK;
}
