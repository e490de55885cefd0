/* A shape as the ODE back end keeps it: a hull with a rounded skin, or a tree of triangles. */
#ifndef FLINCH_ODE_SHAPE_H
#define FLINCH_ODE_SHAPE_H

#include "common/shapes.h"

typedef struct shape_face {
    uint32_t corners[3];
    float key; /* for sorting */
} shape_face;

typedef struct shape_node {
    vec3 center, half_size;
    int32_t first, count;
    int32_t size; /* of the subtree, which follows the node */
} shape_node;

typedef struct shape {
    flinch_shape_kind kind;
    vec3 center;    /* of its mass, from its origin. All else is from here. */
    vec3 half_size; /* of its bounds */
    vec3 inertia;   /* for each kilogram */
    float radius;   /* around its points. Resting hulls then stand apart, where their distance is exact. */
    int32_t point_count;
    vec3 *points;
    shape_face *faces; /* NULL in a hull */
    shape_node *nodes;
} shape;

/* For a definition that has been checked; NULL without memory. */
shape *flinch_ode_shape_create(const flinch_shape_def *def);
void flinch_ode_shape_destroy(shape *form);

/* A box that moves by `travel`. */
typedef struct moving_box {
    vec3 center, half_size, travel;
} moving_box;

bool flinch_ode_box_meets(const moving_box *moving, vec3 center, vec3 half_size);
/* Goes from leaf to leaf of those that it meets: start `node` at 0. NULL after the last. */
const shape_node *flinch_ode_next_leaf(const shape *form, const moving_box *moving, int32_t *node);

#endif
