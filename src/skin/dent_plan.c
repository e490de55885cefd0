#include "dent/shape.h"
#include "skin/kernels.h"

static bool same_vector(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static uint8_t first_twin(const dent_plan *plan, int32_t index) {
    const flinch_dent_shape *shape = &plan->shapes[index];
    for (int32_t i = 0; i < index; i++)
        if (plan->radii[i] == plan->radii[index] && same_vector(plan->shapes[i].point, shape->point) &&
            same_vector(plan->shapes[i].normal, shape->normal) &&
            plan->shapes[i].inverse_slab_depth == shape->inverse_slab_depth)
            return (uint8_t)i;
    return (uint8_t)index;
}

void flinch_dent_plan(const flinch_dent_block *block, dent_plan *plan) {
    plan->shapes = block->shapes;
    plan->region_count = 0;
    plan->adds_to_earlier = false;
    dent_region *region = NULL;
    for (int32_t i = 0; i < block->shape_count; i++) {
        const flinch_dent_shape *shape = &block->shapes[i];
        if (!region || region->bit != shape->region_bit || region->count == FLINCH_MAX_REGION_CONTACTS) {
            plan->adds_to_earlier |= region && shape->additive;
            region = &plan->regions[plan->region_count++];
            *region = (dent_region){.first = i, .bit = shape->region_bit, .additive = shape->additive != 0};
        }
        region->count++;
        region->limit = max_f(region->limit, max_f(shape->depth, shape->height));
        plan->radii[i] = shape_radius(shape);
        plan->twins[i] = first_twin(plan, i);
    }
}
