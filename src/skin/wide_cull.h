/* Finds the groups of a batch that each dent may reach, from their bounds. Sets of groups and of packets are
 * bits. */
#ifndef FLINCH_SKIN_WIDE_CULL_H
#define FLINCH_SKIN_WIDE_CULL_H

#include "dent/shape.h"
#include "skin/wide_maths.h"

_Static_assert(GROUP_PACKETS == 4 && BATCH_PACKETS == 32, "packets_of spreads 8 bits over 32");

typedef struct wide_box {
    lanes3 center, half_size;
} wide_box;

static inline wide_box posed_bounds(const mesh_batch *batch, const mat3x4 *skinning) {
    lanes3 low = all3(v3(INFINITY, INFINITY, INFINITY)), high = all3(v3(-INFINITY, -INFINITY, -INFINITY));
    for (int32_t i = 0; i < batch->bone_count; i++) {
        const mat3x4 *bone = &skinning[batch->bones[i].bone];
        lanes absence = load(batch->bones[i].absence.lane);
        lanes3 center = all3(mat_origin(bone)), half_size = {absence, absence, absence};
        for (int axis = 0; axis < 3; axis++) {
            lanes3 column = all3(mat_column(bone, axis));
            center = plus_scaled(center, column, load(batch->center[axis].lane));
            half_size = minus_scaled(half_size, absolute3(column), load(batch->half_size[axis].lane));
        }
        /* `half_size` came out negative, or infinite where the bone is absent and so widens nothing. */
        low = least3(low, add3(center, half_size));
        high = greatest3(high, sub3(center, half_size));
    }
    lanes3 half_size = scale3(sub3(high, low), all(0.5f));
    return (wide_box){add3(low, half_size), half_size};
}

/* Most shapes are far from all of a batch, and the ball around one shows that soonest. */
static inline lanes near_ball(const wide_box *bounds, lanes3 away, const flinch_dent_shape *shape,
                              float radius) {
    lanes3 gap = greatest3(sub3(absolute3(away), bounds->half_size), all3(v3(0, 0, 0)));
    lanes past_radius = plus_product(dot3(gap, gap), all(-radius), all(radius)),
          inverse = all(shape->inverse_slab_depth);
    return below(mul(mul(past_radius, inverse), inverse), all(1));
}

static inline uint32_t groups_near(const wide_box *bounds, const flinch_dent_shape *shape, float radius) {
    lanes3 away = sub3(bounds->center, all3(shape->point));
    lanes near = near_ball(bounds, away, shape, radius);
    if (!anywhere(near))
        return 0;
    lanes3 normal = all3(shape->normal);
    lanes h = dot3(away, normal);
    lanes past_slab = sub(absolute(h), dot3(absolute3(normal), bounds->half_size));
    lanes3 outward = minus_scaled(away, normal, h);
    lanes square = square3(outward);
    /* The box's own extent toward the axis, times its distance from it. */
    lanes past_rim = sub(square, dot3(absolute3(outward), bounds->half_size));
    near = only_where(near, below(mul(past_slab, all(shape->inverse_slab_depth)), all(1)));
    return lane_bits(only_where(near, below(past_rim, mul(root(square), all(radius)))));
}

static inline uint32_t groups_in_region(const dent_job *job, const mesh_batch *batch, uint32_t region_bit) {
    uint32_t groups = 0;
    for (const batch_bone *bone = batch->bones; bone < batch->bones + batch->bone_count; bone++)
        groups |= job_bone_regions(job, bone->bone) & region_bit ? bone->groups : 0u;
    return groups;
}

/* From a set of groups to the set of their packets. */
static inline uint32_t packets_of(uint32_t groups) {
    groups = (groups | groups << 12) & 0x000f000fu;
    groups = (groups | groups << 6) & 0x03030303u;
    return ((groups | groups << 3) & 0x11111111u) * 0xfu;
}

/* Sets of a batch's packets. */
typedef struct dent_reach {
    uint32_t members[FLINCH_DENT_BLOCK_CONTACTS]; /* for each region, those with skin of it */
    uint32_t near[FLINCH_DENT_BLOCK_CONTACTS]; /* for each shape of a region with members, those that it may
                                                  reach as skinning leaves them */
} dent_reach;

/* Returns the packets that any shape is near. */
static inline uint32_t find_reach(const dent_job *job, const mesh_batch *batch, const mat3x4 *skinning,
                                  dent_reach *reach) {
    const dent_plan *plan = job->plan;
    uint32_t regions = 0, tested = 0, any = 0, near[FLINCH_DENT_BLOCK_CONTACTS];
    for (int32_t i = 0; i < batch->bone_count; i++)
        regions |= job_bone_regions(job, batch->bones[i].bone);
    if (!regions)
        return 0;
    wide_box bounds = posed_bounds(batch, skinning);
    for (int32_t r = 0; r < plan->region_count; r++) {
        const dent_region *region = &plan->regions[r];
        reach->members[r] = 0;
        if (!(regions & region->bit))
            continue;
        reach->members[r] =
            regions == region->bit ? ~0u : packets_of(groups_in_region(job, batch, region->bit));
        for (int32_t i = region->first; i < region->first + region->count; i++) {
            int32_t twin = plan->twins[i];
            if (!(tested >> twin & 1))
                near[twin] = packets_of(groups_near(&bounds, &plan->shapes[i], plan->radii[i]));
            tested |= 1u << twin;
            any |= reach->near[i] = near[twin] & reach->members[r];
        }
    }
    return any;
}

#endif
