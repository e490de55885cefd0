/* Finds the groups of a batch that each dent may reach, from their bounds. Sets of groups and of packets are
 * bits. */
#ifndef FLINCH_SKIN_WIDE_CULL_H
#define FLINCH_SKIN_WIDE_CULL_H

#include "skin/wide_maths.h"

_Static_assert(GROUP_PACKETS == 4 && BATCH_PACKETS == 32, "packets_of spreads 8 bits over 32");

typedef struct wide_box {
    lanes3 center, half_size;
} wide_box;

typedef struct wide_range {
    lanes low, high;
} wide_range;

/* Widens `range` to the groups' boxes as one row of a bone's matrix moves them. Where the bone is absent, the
 * half size is minus infinity and widens nothing. */
static inline void add_posed_row(wide_range *range, const mesh_batch *batch, const float row[4],
                                 lanes absence) {
    lanes center = all(row[3]), half_size = absence;
    for (int axis = 0; axis < 3; axis++) {
        center = plus_product(center, all(row[axis]), load(batch->center[axis].lane));
        half_size = plus_product(half_size, absolute(all(row[axis])), load(batch->half_size[axis].lane));
    }
    *range = (wide_range){least(range->low, sub(center, half_size)),
                          greatest(range->high, add(center, half_size))};
}

static inline wide_box posed_bounds(const mesh_batch *batch, const mat3x4 *skinning) {
    wide_range x = {all(INFINITY), all(-INFINITY)}, y = x, z = x;
    for (const batch_bone *bone = batch->bones; bone < batch->bones + batch->bone_count; bone++) {
        lanes absence = load(bone->absence.lane);
        add_posed_row(&x, batch, skinning[bone->bone].m[0], absence);
        add_posed_row(&y, batch, skinning[bone->bone].m[1], absence);
        add_posed_row(&z, batch, skinning[bone->bone].m[2], absence);
    }
    lanes3 low = {x.low, y.low, z.low},
           half_size = scale3(sub3((lanes3){x.high, y.high, z.high}, low), all(0.5f));
    return (wide_box){add3(low, half_size), half_size};
}

static inline uint32_t groups_near(const wide_box *bounds, const dent_cylinder *cylinder) {
    /* Most shapes are far from all of a batch, and the ball around one shows that soonest. */
    lanes3 away = sub3(bounds->center, all3(cylinder->point));
    lanes3 gap = greatest3(sub3(absolute3(away), bounds->half_size), all3(v3(0, 0, 0)));
    float ball_square = cylinder->radius * cylinder->radius + cylinder->slab_depth * cylinder->slab_depth;
    lanes near = below(dot3(gap, gap), all(ball_square));
    if (!anywhere(near))
        return 0;
    lanes3 normal = all3(cylinder->normal);
    lanes h = dot3(away, normal);
    lanes past_slab = sub(absolute(h), dot3(absolute3(normal), bounds->half_size));
    lanes3 outward = minus_scaled(away, normal, h);
    lanes square = square3(outward);
    /* The box's own extent toward the axis, times its distance from it. */
    lanes past_rim = sub(square, dot3(absolute3(outward), bounds->half_size));
    near = only_where(near, below(past_slab, all(cylinder->slab_depth)));
    return lane_bits(only_where(near, below(past_rim, mul(root(square), all(cylinder->radius)))));
}

static inline uint32_t packets_in_region(const dent_job *job, const mesh_batch *batch, uint32_t region_bit) {
    uint32_t packets = 0;
    for (const batch_bone *bone = batch->bones; bone < batch->bones + batch->bone_count; bone++)
        packets |= job_bone_regions(job, bone->bone) & region_bit ? bone->packets : 0;
    return packets;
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
    uint32_t near[FLINCH_DENT_BLOCK_CONTACTS];    /* for each form, those that it may reach once skinned */
    uint32_t rigid; /* those with one bone, whose mask is 1 in any region that they are of */
} dent_reach;

/* Returns the packets that are near a shape of their own regions. If there are none, `reach` is unfinished.
 */
static inline uint32_t find_reach(const dent_job *job, const mesh_batch *batch, const mat3x4 *skinning,
                                  dent_reach *reach) {
    const dent_plan *plan = job->plan;
    uint32_t of_any_bone = 0, of_every_bone = ~0u, near_any = 0, near_own = 0;
    for (int32_t i = 0; i < batch->bone_count; i++) {
        of_any_bone |= job_bone_regions(job, batch->bones[i].bone);
        of_every_bone &= job_bone_regions(job, batch->bones[i].bone);
    }
    if (!of_any_bone)
        return 0;
    wide_box bounds = posed_bounds(batch, skinning);
    for (int32_t i = 0; i < plan->form_count; i++) {
        const dent_form *form = &plan->forms[i];
        uint32_t groups = of_any_bone & form->region_bits ? groups_near(&bounds, &form->cylinder) : 0;
        near_any |= reach->near[i] = groups ? packets_of(groups) : 0;
    }
    for (int32_t r = 0; near_any && r < plan->region_count; r++) {
        const dent_region *region = &plan->regions[r];
        reach->members[r] = 0;
        if (!(of_any_bone & region->bit))
            continue;
        reach->members[r] = of_every_bone & region->bit ? ~0u : packets_in_region(job, batch, region->bit);
        for (int32_t i = 0; i < region->count; i++)
            near_own |= reach->near[region->forms[i]] & reach->members[r];
    }
    reach->rigid = batch->rigid;
    return near_own;
}

#endif
