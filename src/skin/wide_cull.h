/* Finds the groups of a batch that each dent may reach, from their bounds. Sets of groups are bits. */
#ifndef FLINCH_SKIN_WIDE_CULL_H
#define FLINCH_SKIN_WIDE_CULL_H

#include "dent/shape.h"
#include "skin/wide_maths.h"

#define ALL_GROUPS ((1u << PACKET_LANES) - 1)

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

static inline uint32_t groups_near(const wide_box *bounds, const flinch_dent_shape *shape) {
    lanes3 normal = all3(shape->normal), away = sub3(bounds->center, all3(shape->point));
    lanes h = dot3(away, normal);
    lanes past_slab = sub(absolute(h), dot3(absolute3(normal), bounds->half_size));
    lanes3 outward = minus_scaled(away, normal, h);
    lanes square = square3(outward);
    /* The box's own extent toward the axis, times its distance from it. */
    lanes past_rim = sub(square, dot3(absolute3(outward), bounds->half_size));
    return lane_bits(only_where(below(mul(past_slab, all(shape->inverse_slab_depth)), all(1)),
                                below(past_rim, mul(root(square), all(shape_radius(shape))))));
}

static inline uint32_t groups_in_region(const dent_job *job, uint32_t region_bit) {
    uint32_t groups = 0;
    for (const batch_bone *bone = job->batch->bones; bone < job->batch->bones + job->batch->bone_count;
         bone++)
        groups |= job_bone_regions(job, bone->bone) & region_bit ? bone->groups : 0u;
    return groups;
}

typedef struct dent_reach {
    uint8_t members[FLINCH_DENT_BLOCK_CONTACTS]; /* for each shape, the groups with skin of its region */
    uint8_t near[FLINCH_DENT_BLOCK_CONTACTS]; /* of those, the ones that it may reach as skinning left them */
} dent_reach;

/* False if no shape is near any group. */
static inline bool find_reach(const dent_job *job, dent_reach *reach) {
    memset(reach, job->batch ? 0 : ALL_GROUPS, sizeof *reach);
    if (!job->batch)
        return true;
    uint32_t regions = 0, any = 0;
    for (int32_t i = 0; i < job->batch->bone_count; i++)
        regions |= job_bone_regions(job, job->batch->bones[i].bone);
    if (!regions)
        return false;
    wide_box bounds = posed_bounds(job->batch, job->skinning);
    uint32_t members = 0, members_of = 0;
    for (int32_t i = 0; i < job->shape_count; i++) {
        const flinch_dent_shape *shape = &job->shapes[i];
        if (!(regions & shape->region_bit))
            continue;
        if (members_of != shape->region_bit)
            members = groups_in_region(job, shape->region_bit);
        members_of = shape->region_bit;
        reach->members[i] = (uint8_t)members;
        reach->near[i] = (uint8_t)(members & groups_near(&bounds, shape));
        any |= reach->near[i];
    }
    return any != 0;
}

#endif
