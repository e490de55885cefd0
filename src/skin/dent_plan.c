#include "skin/dent_plan.h"

#include "dent/shape.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

/* Between these lengths, in metres, a rooted curve's powers of them stay well inside a float's range. */
#define LEAST_ROOTED 1e-4f
#define MOST_ROOTED 1e3f

static bool suits_roots(float inverse_length) {
    return inverse_length < 1 / LEAST_ROOTED && inverse_length > 1 / MOST_ROOTED;
}

static float ease_constant(float inverse_width) {
    return 2 * inverse_width * inverse_width * inverse_width;
}

static dent_profile profile_of(const flinch_dent_shape *shape) {
    float slab = ease_constant(shape->inverse_slab_depth);
    dent_profile made = {
        {1 / shape->inverse_dent_radius, shape->inverse_dent_radius, shape->dent_falloff,
         slab * shape->depth},
        {1 / shape->inverse_ring_half_width, shape->inverse_ring_half_width, shape->ring_falloff,
         slab * shape->height},
        shape->ring_middle,
        1 / shape->inverse_slab_depth,
        .rooted = shape->dent_falloff == ROOTED_DENT_FALLOFF && shape->ring_falloff == ROOTED_RING_FALLOFF &&
                  suits_roots(shape->inverse_dent_radius) && suits_roots(shape->inverse_ring_half_width) &&
                  suits_roots(shape->inverse_slab_depth)};
    if (made.rooted) {
        float dent = ease_constant(made.dent.inverse_width), ring = ease_constant(made.ring.inverse_width);
        made.dent.scale *= dent * sqrtf(dent);
        made.ring.scale *= ring * sqrtf(sqrtf(ring));
    }
    return made;
}

static dent_form form_of(const flinch_dent_shape *shape) {
    dent_profile profile = profile_of(shape);
    return (dent_form){{shape->point, shape->normal, shape_radius(shape), profile.slab_depth},
                       .profile = profile};
}

static bool same_form(const void *shape, const void *other) {
    return memcmp(shape, other, offsetof(flinch_dent_shape, region_bit)) == 0;
}

void flinch_dent_plan(const flinch_dent_block *block, dent_plan *plan) {
    const flinch_dent_shape *originals[FLINCH_DENT_BLOCK_CONTACTS];
    assert(block->shape_count >= 0 && block->shape_count <= FLINCH_DENT_BLOCK_CONTACTS);
    plan->shapes = block->shapes;
    plan->region_count = plan->form_count = 0;
    plan->adds_to_earlier = false;
    dent_region *region = NULL;
    for (int32_t i = 0; i < block->shape_count; i++) {
        const flinch_dent_shape *shape = &block->shapes[i];
        if (!region || region->bit != shape->region_bit || region->count == FLINCH_MAX_REGION_CONTACTS) {
            plan->adds_to_earlier |= region && shape->additive;
            region = &plan->regions[plan->region_count++];
            *region = (dent_region){.first = i, .bit = shape->region_bit, .additive = shape->additive != 0};
        }
        int32_t form = 0;
        while (form < plan->form_count && !same_form(shape, originals[form]))
            form++;
        if (form == plan->form_count) {
            originals[form] = shape;
            plan->forms[plan->form_count++] = form_of(shape);
        }
        plan->forms[form].region_bits |= shape->region_bit;
        region->forms[region->count++] = (uint8_t)form;
        region->limit = max_f(region->limit, max_f(shape->depth, shape->height));
    }
}
