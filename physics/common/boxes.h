/* The table of scenery boxes. An id holds a box's place in it and that place's generation. */
#ifndef FLINCH_PHYSICS_BOXES_H
#define FLINCH_PHYSICS_BOXES_H

#include "base/maths.h"
#include "flinch/physics.h"

/* It has no padding, since it is saved as bytes. */
typedef struct box_entry {
    dvec3 center;
    quat rotation;
    vec3 half_size, velocity;
    uint32_t generation, present;
} box_entry;

static inline int32_t box_index(uint32_t id) {
    return (int32_t)(id & 0xffff);
}

static inline bool box_moves(const box_entry *box) {
    return v3_dot(box->velocity, box->velocity) > 0;
}

/* `used` counts the places that have ever held a box. */
static inline flinch_status boxes_add(box_entry *boxes, int32_t *used, int32_t capacity,
                                      const flinch_box *box, uint32_t *id) {
    if (!dv3_finite(box->center) || !quat_finite(box->rotation) || !v3_finite(box->size) ||
        !v3_finite(box->velocity))
        return FLINCH_NOT_FINITE;
    if (box->size.x <= 0 || box->size.y <= 0 || box->size.z <= 0)
        return FLINCH_OUT_OF_RANGE;
    int32_t at = 0;
    while (at < *used && boxes[at].present)
        at++;
    if (at == capacity)
        return FLINCH_PHYSICS_FULL;
    uint32_t generation = at < *used ? boxes[at].generation % 0xffff + 1 : 1;
    box_entry made = {
        box->center, quat_unit(box->rotation), v3_scale(box->size, 0.5f), box->velocity, generation, 1};
    boxes[at] = made;
    *used = max_i(*used, at + 1);
    *id = generation << 16 | (uint32_t)at;
    return FLINCH_OK;
}

static inline flinch_status boxes_remove(box_entry *boxes, int32_t used, uint32_t id) {
    int32_t at = box_index(id);
    if (at >= used || !boxes[at].present || boxes[at].generation != id >> 16)
        return FLINCH_STALE_ID;
    boxes[at].present = 0;
    return FLINCH_OK;
}

#endif
