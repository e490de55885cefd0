/* The game's shapes and objects. An entry's `center` is the centre of mass. */
#include "engine.h"

#include <stdlib.h>

flinch_status flinch_ode_add_shape(void *context, const flinch_shape_def *def, uint32_t *id,
                                   flinch_error *error) {
    engine *self = context;
    TRY(shape_check(def, error));
    shape **shapes = realloc(self->shapes, (self->shape_count + 1) * sizeof(shape *));
    self->shapes = shapes ? shapes : self->shapes;
    shape *made = shapes ? flinch_ode_shape_create(def) : NULL;
    if (!made)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for a shape");
    self->shapes[self->shape_count++] = made;
    *id = self->shape_count;
    return FLINCH_OK;
}

flinch_status flinch_ode_remove_shape(void *context, uint32_t id) {
    engine *self = context;
    if (!shape_of(self, id))
        return FLINCH_STALE_ID;
    if (objects_use_shape(self->objects, self->objects_used, id))
        return FLINCH_IN_USE;
    flinch_ode_shape_destroy(self->shapes[id - 1]);
    self->shapes[id - 1] = NULL;
    return FLINCH_OK;
}

static void wake_around(engine *self, uint32_t id) {
    vec3 low, high;
    flinch_ode_object_bounds(self, &self->objects[object_index(id)], 0, &low, &high);
    flinch_ode_wake_around(self, low, high);
}

flinch_status flinch_ode_add_box(void *context, const flinch_box *box, uint32_t *id) {
    engine *self = context;
    TRY(objects_add_box(self->objects, &self->objects_used, self->def.max_boxes, box, id));
    wake_around(self, *id);
    return FLINCH_OK;
}

/* From its origin to its centre of mass. */
static vec3 offset_of(const engine *self, const object_entry *object) {
    return object->shape ? quat_rotate(object->rotation, shape_of(self, object->shape)->center) : v3(0, 0, 0);
}

flinch_status flinch_ode_add_object(void *context, const flinch_object_def *def, uint32_t *id,
                                    flinch_error *error) {
    engine *self = context;
    const shape *form = shape_of(self, def->shape);
    TRY(shape_check_use(def, form != NULL, form && form->faces, error));
    TRY(objects_add(self->objects, &self->objects_used, self->def.max_boxes, def, form->half_size, id,
                    error));
    object_entry *made = &self->objects[object_index(*id)];
    made->center = dv3_add(made->center, offset_of(self, made));
    wake_around(self, *id);
    return FLINCH_OK;
}

flinch_status flinch_ode_remove_object(void *context, uint32_t id) {
    engine *self = context;
    TRY(objects_find(self->objects, self->objects_used, id));
    self->objects[object_index(id)].present = 0;
    wake_around(self, id);
    return FLINCH_OK;
}

flinch_status flinch_ode_read_object(void *context, uint32_t id, flinch_body_state *state) {
    const engine *self = context;
    TRY(objects_find(self->objects, self->objects_used, id));
    const object_entry *object = &self->objects[object_index(id)];
    *state = (flinch_body_state){dv3_add(object->center, v3_scale(offset_of(self, object), -1)),
                                 object->rotation,
                                 object->velocity,
                                 object->spin,
                                 {0}};
    return FLINCH_OK;
}

flinch_status flinch_ode_write_object(void *context, uint32_t id, const flinch_body_state *state) {
    engine *self = context;
    TRY(objects_find(self->objects, self->objects_used, id));
    TRY(object_state_check(state, NULL));
    object_entry *object = &self->objects[object_index(id)];
    wake_around(self, id);
    object_place(object, state);
    object->center = dv3_add(object->center, offset_of(self, object));
    wake_around(self, id);
    return FLINCH_OK;
}

bool flinch_ode_next_mover(void *context, int32_t *cursor, flinch_mover *mover) {
    const engine *self = context;
    while (*cursor < self->objects_used) {
        const object_entry *object = &self->objects[(*cursor)++];
        if (!object->present || !object->moves || surface_speed(object) == 0)
            continue;
        vec3 extent = object_extent(object);
        *mover = (flinch_mover){.id = object_id(self->objects, *cursor - 1),
                                .layers = object->layers,
                                .user_data = object->user_data,
                                .center = object->center,
                                .low = v3_scale(extent, -1),
                                .high = extent,
                                .velocity = object->velocity,
                                .spin = object->spin};
        return true;
    }
    return false;
}

vec3 flinch_ode_prop_spin(const engine *self, const object_entry *prop, vec3 moment) {
    vec3 own = quat_rotate(quat_inverse(prop->rotation), moment);
    vec3 inertia = v3_scale(shape_of(self, prop->shape)->inertia, prop->mass);
    return quat_rotate(prop->rotation, v3(own.x / inertia.x, own.y / inertia.y, own.z / inertia.z));
}

void flinch_ode_push(void *context, uint32_t id, dvec3 point, vec3 impulse) {
    engine *self = context;
    if (objects_find(self->objects, self->objects_used, id) != FLINCH_OK)
        return;
    object_entry *prop = &self->objects[object_index(id)];
    if (prop->mass == 0)
        return;
    vec3 spin = flinch_ode_prop_spin(self, prop, v3_cross(dv3_sub(point, prop->center), impulse));
    prop->velocity = v3_limit(v3_along(prop->velocity, impulse, 1 / prop->mass), FASTEST_OBJECT);
    prop->spin = v3_limit(v3_add(prop->spin, spin), FASTEST_OBJECT_SPIN);
    prop->still_seconds = 0;
    prop->moves = 1;
}
