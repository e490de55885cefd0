/* The root is the game's while it has movement, and Flinch's in a stagger, a fall and a get-up. Either way
 * the game's body is moved only in physics ticks. */
#include "node/modifier.h"

#define UP v3(0, 1, 0)
#define FASTEST_WALK 60.0f /* m/s; anything faster is a teleport */
#define MOST_SLIDES 3
#define DEEPEST_GROUND 1000.0f

static float shorter_way(float angle) {
    return remainderf(angle, 2 * PI_F);
}

static spot spot_of(const flinch_root *root) {
    return (spot){gd_point(root->position), root->heading};
}

static spot spot_between(spot from, spot to) {
    return (spot){v3_sub(to.position, from.position), shorter_way(to.heading - from.heading)};
}

static spot spot_moved(spot from, spot by) {
    return (spot){v3_add(from.position, by.position), from.heading + by.heading};
}

mat3x4 root_model_matrix(const modifier *self) {
    mat3x4 skeleton = Node3D_get_global_transform(self->skeleton);
    return mat_mul(&skeleton, &self->from_model);
}

flinch_root root_of_matrix(const mat3x4 *model) {
    flinch_root root = flinch_default_root();
    root.position = gd_position(mat_origin(model));
    root.heading = atan2f(model->m[0][2], model->m[2][2]);
    return root;
}

vec3 root_scale_of(const mat3x4 *model) {
    return v3(copysignf(v3_length(mat_column(model, 0)), mat_determinant(model)),
              v3_length(mat_column(model, 1)), v3_length(mat_column(model, 2)));
}

static spot model_spot(const modifier *self) {
    mat3x4 model = root_model_matrix(self);
    flinch_root root = root_of_matrix(&model);
    return spot_of(&root);
}

void root_start(modifier *self) {
    root_link *link = &self->root;
    link->known = model_spot(self);
    link->left_at = link->started_at = link->known.position;
    link->has_fallen = false;
    link->owed = (spot){0};
    link->velocity = v3(0, 0, 0);
    link->movement = true;
    link->was_carried = false;
}

static void give_root(modifier *self, spot given) {
    flinch_root root = flinch_default_root();
    root.position = gd_position(given.position);
    root.heading = self->root.known.heading + shorter_way(given.heading - self->root.known.heading);
    root.velocity = self->root.velocity;
    if (flinch_character_set_root(self->stage->world, self->id, &root) == FLINCH_OK)
        self->root.known = spot_of(&root);
}

void root_exchange(modifier *self) {
    root_link *link = &self->root;
    flinch_character_info info = modifier_info(self);
    spot root = spot_of(&info.root), model = model_spot(self);
    link->owed =
        link->movement ? spot_moved(link->owed, spot_between(link->known, root)) : spot_between(model, root);
    link->movement = info.movement;
    link->known = root;
    if (info.movement)
        give_root(self, spot_moved(model, link->owed));
}

void root_set_capsule(modifier *self, bool collides) {
    gd_object body = self->root.is_character_body ? gd.object_get_instance_from_id(self->root.body) : NULL;
    /* In the server alone, so that the node keeps the layers that the game gave it. */
    if (body && (!collides || self->root.capsule_is_off))
        PhysicsServer3D_body_set_collision_layer(CollisionObject3D_get_rid(body),
                                                 collides ? CollisionObject3D_get_collision_layer(body) : 0);
    self->root.capsule_is_off = !collides;
}

/* Flinch leaves the root where a character fell, but cameras and enemies want the node where the body is. */
static vec3 ground_under_hips(const modifier *self, const flinch_character_info *info) {
    const flinch_physics *physics = &self->stage->physics;
    flinch_placement hips;
    if (flinch_character_joint(self->stage->world, self->id, flinch_rig_body_joint(info->rig, 0), &hips) !=
        FLINCH_OK)
        return gd_point(info->root.position);
    flinch_physics_query ray = {.position = hips.position, .group = self->group};
    flinch_physics_contact ground;
    vec3 down = v3_scale(UP, -0.6f * info->height);
    return physics->sweep && physics->sweep(physics->context, &ray, down, &ground)
               ? gd_point(ground.point)
               : gd_point(dv3_add(hips.position, down));
}

static bool has_ground(const modifier *self, vec3 place, float height) {
    const flinch_physics *physics = &self->stage->physics;
    flinch_physics_query ray = {.position = gd_position(v3_along(place, UP, height)), .group = self->group};
    flinch_physics_contact ground;
    return !physics->sweep || physics->sweep(physics->context, &ray, v3_scale(UP, -DEEPEST_GROUND), &ground);
}

/* A level with no shapes looks right until the first fall. One who started on ground may be over a pit. */
static void check_first_fall(modifier *self, vec3 place, float height) {
    if (self->root.has_fallen)
        return;
    self->root.has_fallen = true;
    if (!has_ground(self, place, height) && !has_ground(self, self->root.started_at, height))
        gd.print_warning(gd_format("%s: The character is falling with no ground under it. The level needs "
                                   "collision shapes, on a layer of collision_mask.",
                                   Node_get_path(self->instance.object)),
                         "FlinchModifier3D", "flinch", 0, false);
}

static void slide(gd_object body, vec3 motion) {
    for (int i = 0; i < MOST_SLIDES && v3_dot(motion, motion) > 0; i++) {
        gd_object met = PhysicsBody3D_move_and_collide(body, motion, false,
                                                       CharacterBody3D_get_safe_margin(body), false, 1);
        if (!met)
            return;
        vec3 normal = KinematicCollision3D_get_normal(met, 0);
        if (acosf(clamp_f(normal.y, -1, 1)) > CharacterBody3D_get_floor_max_angle(body))
            normal = v3_unit_or(v3_flatten(normal, UP), normal); /* so that it climbs no wall */
        motion = v3_flatten(KinematicCollision3D_get_remainder(met), normal);
    }
}

static void move_body(const modifier *self, gd_object body, spot model, spot by, bool collides) {
    gd_object pivot = gd.object_get_instance_from_id(self->root.pivot);
    if (pivot && by.heading != 0) {
        Node3D_global_rotate(pivot, UP, by.heading);
        by.position = v3_add(by.position, v3_sub(model.position, model_spot(self).position));
    }
    if (collides && self->root.is_character_body)
        slide(body, by.position);
    else
        Node3D_set_global_position(body, v3_add(Node3D_get_global_position(body), by.position));
}

void root_carry(modifier *self, float seconds) {
    root_link *link = &self->root;
    gd_object body = gd.object_get_instance_from_id(link->body);
    flinch_character_info info = modifier_info(self);
    bool moves = body && modifier_flag(self, PROPERTY_MOVE_BODY);
    spot model = model_spot(self);
    vec3 walked = v3_sub(model.position, link->left_at);
    link->velocity = info.movement && v3_length(walked) < FASTEST_WALK * seconds
                         ? v3_scale(walked, 1 / seconds)
                         : v3(0, 0, 0);
    /* A script that takes no notice of a fall goes on walking. That is undone; a longer move is a teleport.
     */
    bool teleported = moves && !info.movement && link->was_carried && v3_length(walked) > info.height;
    if (teleported)
        give_root(self, spot_moved(spot_of(&info.root), (spot){walked, 0}));
    root_exchange(self);
    spot by = link->owed;
    if (info.state == FLINCH_STATE_RAGDOLL) {
        check_first_fall(self, model.position, info.height);
        by = (spot){teleported ? v3(0, 0, 0) : v3_sub(ground_under_hips(self, &info), model.position), 0};
    }
    bool collides = info.movement && !link->was_carried;
    link->was_carried = !info.movement;
    link->owed = (spot){0};
    link->left_at = model.position;
    root_set_capsule(self, info.capsule || !moves);
    if (moves && link->is_character_body && !info.movement)
        CharacterBody3D_set_velocity(body, v3(0, 0, 0));
    if (v3_length(by.position) < 1e-5f && fabsf(by.heading) < 1e-5f)
        return;
    if (moves)
        move_body(self, body, model, by, collides);
    link->left_at = moves ? model_spot(self).position : v3_add(model.position, by.position);
    signals_emit(self, "root_moved", (gd_variant[]){gd_vec3(by.position), gd_float(by.heading)}, 2);
}
