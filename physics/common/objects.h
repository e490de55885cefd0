/* The table of boxes and other objects. An id holds an object's place in it and that place's generation. */
#ifndef FLINCH_PHYSICS_OBJECTS_H
#define FLINCH_PHYSICS_OBJECTS_H

#include "base/error.h"
#include "base/maths.h"
#include "flinch/engine.h"

#include <string.h>

#define FASTEST_OBJECT 1e4f
#define FASTEST_OBJECT_SPIN 100.0f
#define LARGEST_SHAPE 1e7f
#define SLOW_PROP 0.3f /* m/s; no query ignores a slower one */

/* It has no padding, since it is saved as bytes. */
typedef struct object_entry {
    dvec3 center;
    uint64_t user_data;
    quat rotation;
    vec3 half_size; /* of a box; of any other shape, its bounds */
    vec3 velocity, spin;
    float mass, still_seconds;
    uint32_t shape; /* 0 for a box that `add_box` made */
    uint32_t layers, generation;
    uint16_t present;
    uint16_t moves; /* a prop is awake; any other has been given a velocity or a spin */
    uint32_t unused;
} object_entry;

static inline int32_t object_index(uint32_t id) {
    return (int32_t)(id & 0xffff);
}

static inline uint32_t object_id(const object_entry *objects, int32_t at) {
    return objects[at].generation << 16 | (uint32_t)at;
}

static inline bool state_moves(const flinch_body_state *state) {
    return v3_dot(state->velocity, state->velocity) + v3_dot(state->spin, state->spin) > 0;
}

static inline flinch_status object_state_check(const flinch_body_state *state, flinch_error *error) {
    dvec3 at = state->position;
    if (!dv3_finite(at) || !quat_finite(state->rotation) || !v3_finite(state->velocity) ||
        !v3_finite(state->spin))
        return FAIL(error, FLINCH_NOT_FINITE,
                    "the object's position, rotation, velocity or spin is not finite");
    /* Jolt's broad phase overflows on bounds past 1e15. */
    if (fmax(fabs(at.x), fmax(fabs(at.y), fabs(at.z))) > 1e14)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the object is over 1e14 m away");
    if (v3_length(state->velocity) > FASTEST_OBJECT || v3_length(state->spin) > FASTEST_OBJECT_SPIN)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the object is faster than %g m/s or %g rad/s",
                    (double)FASTEST_OBJECT, (double)FASTEST_OBJECT_SPIN);
    return FLINCH_OK;
}

static inline void object_place(object_entry *object, const flinch_body_state *state) {
    object->center = state->position;
    object->rotation = quat_unit(state->rotation);
    object->velocity = state->velocity;
    object->spin = state->spin;
    object->still_seconds = 0;
    object->moves = object->moves || object->mass > 0 || state_moves(state);
}

/* `used` counts the places that have ever held an object. */
static inline flinch_status objects_add(object_entry *objects, int32_t *used, int32_t capacity,
                                        const flinch_object_def *def, vec3 half_size, uint32_t *id,
                                        flinch_error *error) {
    flinch_body_state state = {def->position, def->rotation, def->velocity, def->spin, {0}};
    TRY(object_state_check(&state, error));
    if (def->mass != 0 && !(def->mass >= 1e-4f && def->mass <= 1e9f))
        return FAIL(error, isfinite(def->mass) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                    "the object's mass is %g; it must be 0, or from 0.0001 to 1e9", (double)def->mass);
    int32_t at = 0;
    while (at < *used && objects[at].present)
        at++;
    if (at == capacity)
        return FAIL(error, FLINCH_PHYSICS_FULL, "the engine is full: its max_boxes is %d", capacity);
    object_entry *made = &objects[at];
    uint32_t generation = at < *used ? made->generation % 0xffff + 1 : 1;
    memset(made, 0, sizeof *made);
    made->user_data = def->user_data;
    made->half_size = half_size;
    made->mass = def->mass;
    made->shape = def->shape;
    made->layers = def->layers;
    made->generation = generation;
    made->present = 1;
    object_place(made, &state);
    *used = max_i(*used, at + 1);
    *id = object_id(objects, at);
    return FLINCH_OK;
}

static inline flinch_status objects_add_box(object_entry *objects, int32_t *used, int32_t capacity,
                                            const flinch_box *box, uint32_t *id) {
    vec3 size = box->size;
    if (!v3_finite(size) || !dv3_finite(box->center))
        return FLINCH_NOT_FINITE;
    if (min_f(size.x, min_f(size.y, size.z)) <= 0 || max_f(size.x, max_f(size.y, size.z)) > LARGEST_SHAPE)
        return FLINCH_OUT_OF_RANGE;
    flinch_object_def def = flinch_default_object_def(0);
    def.position = box->center;
    def.rotation = box->rotation;
    def.velocity = box->velocity;
    return objects_add(objects, used, capacity, &def, v3_scale(size, 0.5f), id, NULL);
}

static inline void objects_shift(object_entry *objects, int32_t used, dvec3 by) {
    for (object_entry *object = objects; object < objects + used; object++)
        object->center = dv3(object->center.x + by.x, object->center.y + by.y, object->center.z + by.z);
}

static inline flinch_status objects_find(const object_entry *objects, int32_t used, uint32_t id) {
    int32_t at = object_index(id);
    return at < used && objects[at].present && objects[at].generation == id >> 16 ? FLINCH_OK
                                                                                  : FLINCH_STALE_ID;
}

static inline bool objects_use_shape(const object_entry *objects, int32_t used, uint32_t shape) {
    for (const object_entry *object = objects; object < objects + used; object++)
        if (object->present && object->shape == shape)
            return true;
    return false;
}

#endif
