/* What is worked out from a dent block once, for all the vertices of a call. */
#ifndef FLINCH_SKIN_DENT_PLAN_H
#define FLINCH_SKIN_DENT_PLAN_H

#include "base/maths.h"
#include "flinch/dent.h"

/* The exponents that the wide kernels take as square roots, which cost a quarter as much as a power. */
#define ROOTED_DENT_FALLOFF 1.5f
#define ROOTED_RING_FALLOFF 1.25f

/* The space that a shape fills. */
typedef struct dent_cylinder {
    vec3 point, normal;
    float radius, slab_depth;
} dent_cylinder;

/* The dent or the ring. At x in from its edge, ease(x / width) is x² (1.5 width - x) times a constant. */
typedef struct dent_curve {
    float width, inverse_width, exponent;
    float scale; /* its size, times the slab's constant; in a rooted profile, times its own too */
} dent_curve;

typedef struct dent_profile {
    dent_curve dent, ring;
    float ring_middle, slab_depth;
    bool rooted;
} dent_profile;

/* A contact. The block lists it as a shape in each region that it reaches. */
typedef struct dent_form {
    dent_cylinder cylinder;
    dent_profile profile;
    uint32_t region_bits;
} dent_form;

/* The shapes of one region, which are adjacent in the block. */
typedef struct dent_region {
    int32_t first, count;
    uint8_t forms[FLINCH_MAX_REGION_CONTACTS];
    uint32_t bit;
    float limit; /* of the sum of its shapes' offsets */
    bool additive;
} dent_region;

typedef struct dent_plan {
    const flinch_dent_shape *shapes;
    dent_region regions[FLINCH_DENT_BLOCK_CONTACTS];
    dent_form forms[FLINCH_DENT_BLOCK_CONTACTS];
    int32_t region_count, form_count;
    bool adds_to_earlier; /* a region after the first is additive */
} dent_plan;

void flinch_dent_plan(const flinch_dent_block *block, dent_plan *plan);

#endif
