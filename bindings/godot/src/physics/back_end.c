/* The back end's life, and its collision groups. */
#include "physics/engine.h"

#include <stdlib.h>
#include <string.h>

static vec3 gravity(void *context) {
    gd_rid space = ((engine *)context)->space;
    return v3_scale(
        gd_as_vec3(PhysicsServer3D_area_get_param(space, PhysicsServer3D_AREA_PARAM_GRAVITY_VECTOR)),
        gd_as_float(PhysicsServer3D_area_get_param(space, PhysicsServer3D_AREA_PARAM_GRAVITY)));
}

static void destroy(void *context) {
    engine *self = context;
    assert(!self->ragdoll_count);
    for (int32_t i = 0; i < self->group_count; i++)
        free((void *)self->groups[i].own_bodies);
    queries_free(self);
    free(self->groups);
    free(self->movers);
    free(self);
}

flinch_physics back_end_create(gd_rid space) {
    engine *self = gd_allocate(1, sizeof *self);
    self->space = space;
    self->queries = PhysicsServer3D_space_get_direct_state(space);
    self->is_godot_physics = strstr(Object_get_class(self->queries), "Godot") != NULL;
    flinch_physics physics = {.context = self, .name = "godot", .destroy = destroy, .gravity = gravity};
    ragdoll_install(&physics);
    queries_install(&physics);
    movers_install(&physics);
    return physics;
}

uint32_t back_end_add_group(const flinch_physics *physics, collision_group group) {
    engine *self = physics->context;
    int32_t index = 0;
    while (index < self->group_count && self->groups[index].owner)
        index++;
    if (index == self->group_count)
        self->groups = gd_grow(self->groups, self->group_count++, sizeof group);
    size_t count = (size_t)group.own_body_count;
    group.own_bodies = memcpy(gd_allocate(count, sizeof(gd_rid)), group.own_bodies, count * sizeof(gd_rid));
    self->groups[index] = group;
    gd_keep(&self->excluded, GD_NULL);
    return (uint32_t)index + 1;
}

void back_end_remove_group(const flinch_physics *physics, uint32_t group) {
    engine *self = physics->context;
    free((void *)self->groups[group - 1].own_bodies);
    self->groups[group - 1] = (collision_group){0};
    gd_keep(&self->excluded, GD_NULL);
}

void back_end_set_layers(const flinch_physics *physics, uint32_t group, uint32_t layer, uint32_t mask) {
    engine *self = physics->context;
    self->groups[group - 1].layer = layer;
    self->groups[group - 1].mask = mask;
    for (int32_t i = 0; i < self->ragdoll_count; i++)
        if (self->ragdolls[i].entered && self->ragdolls[i].group == group)
            ragdoll_set_layers(self, &self->ragdolls[i]);
}
