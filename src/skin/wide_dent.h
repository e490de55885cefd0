/* Denting a batch of held packets: the twin of dent_scalar.c, compiled for AVX2 and for NEON.
 * A dent is one long chain of dependent steps. So each short stage runs over all the packets that a shape
 * touches, which lets the processor overlap them. */
#ifndef FLINCH_SKIN_WIDE_DENT_H
#define FLINCH_SKIN_WIDE_DENT_H

#include "skin/wide_cull.h"
#include "skin/wide_shape.h"

/* Sets of its packets are bits. */
typedef struct dent_batch {
    dent_job job;
    held_packet *held;
    bool tangents;
} dent_batch;

/* One shape of a region on a batch. */
typedef struct shape_touches {
    touch on[BATCH_PACKETS];
    uint32_t packets; /* those that it reaches */
} shape_touches;

static inline lanes region_mask(const dent_job *job, int32_t index, uint32_t region_bit) {
    const mesh_packet *packet = &job->packets[index];
    lanes mask = all(0);
    for (int32_t i = 0; i < packet->bone_count; i++)
        if (job_bone_regions(job, packet->bones[i]) & region_bit)
            mask = add(mask, load(packet->rows[ROW_WEIGHTS + i].lane));
    return mask;
}

/* Each of these loops works on a copy of the shape, which its stores cannot be taken to change. */

static void touch_packets(shape_touches *touches, const dent_batch *batch, int32_t shape_index,
                          uint32_t near) {
    const flinch_dent_shape shape = batch->job.plan->shapes[shape_index];
    const held_packet *held = batch->held;
    float radius = batch->job.plan->radii[shape_index];
    uint32_t reached = 0;
    for (; near; near &= near - 1) {
        int32_t i = lowest_bit(near);
        reached |= (uint32_t)place_touch(&touches->on[i], &shape, radius, held[i].position) << i;
    }
    touches->packets = reached;
    if (has_default_falloffs(&shape))
        for (; reached; reached &= reached - 1)
            evaluate_default_touch(&touches->on[lowest_bit(reached)], &shape);
    for (; reached; reached &= reached - 1)
        evaluate_any_touch(&touches->on[lowest_bit(reached)], &shape);
}

static void move_by_one(const dent_batch *given, const shape_touches *touches, int32_t shape_index,
                        uint32_t packets) {
    const dent_batch batch = *given;
    const flinch_dent_shape shape = batch.job.plan->shapes[shape_index];
    for (; packets; packets &= packets - 1) {
        int32_t i = lowest_bit(packets);
        move_packet_once(&batch.held[i], &touches->on[i], &shape,
                         region_mask(&batch.job, i, shape.region_bit), batch.tangents);
    }
}

static inline wide_movement sum_touches(const dent_batch *batch, const dent_region *region,
                                        const shape_touches *touches, int32_t index) {
    wide_movement sum = no_movement();
    int32_t count = 0;
    for (int32_t i = 0; i < region->count; i++)
        if (touches[i].packets >> index & 1) {
            add_touch(&sum, &touches[i].on[index], &batch->job.plan->shapes[region->first + i],
                      batch->held[index].position);
            count++;
        }
    if (count > 1)
        shorten(&sum, region->limit);
    return sum;
}

/* Dents the packets where earlier regions left them, and returns those that it moved. `near` is for each
 * shape of the block; any shape may reach the `strayed`. */
static uint32_t dent_by_region(const dent_batch *batch, const dent_region *region, const uint32_t *near,
                               uint32_t strayed) {
    shape_touches touches[FLINCH_MAX_REGION_CONTACTS];
    uint32_t moved = 0, shared = 0;
    for (int32_t i = 0; i < region->count; i++) {
        touches[i].packets = 0;
        if (near[region->first + i] | strayed)
            touch_packets(&touches[i], batch, region->first + i, near[region->first + i] | strayed);
        shared |= moved & touches[i].packets;
        moved |= touches[i].packets;
    }
    for (int32_t i = 0; i < region->count; i++)
        if (touches[i].packets & ~shared)
            move_by_one(batch, &touches[i], region->first + i, touches[i].packets & ~shared);
    for (; shared; shared &= shared - 1) {
        int32_t i = lowest_bit(shared);
        wide_movement sum = sum_touches(batch, region, touches, i);
        move_packet(&batch->held[i], &sum, region_mask(&batch->job, i, region->bit), batch->tangents);
    }
    return moved;
}

/* An additive region reads a vertex as skinning left it, so here nothing is turned until every region is in.
 */
static void dent_packet_at_once(const dent_batch *batch, const dent_reach *reach, int32_t index) {
    const dent_plan *plan = batch->job.plan;
    held_packet *packet = &batch->held[index];
    lanes3 skinned = packet->position;
    wide_movement total = no_movement();
    shape_touches touches[FLINCH_MAX_REGION_CONTACTS];
    for (int32_t r = 0; r < plan->region_count; r++) {
        const dent_region *region = &plan->regions[r];
        if (!(reach->members[r] >> index & 1))
            continue;
        packet->position = region->additive ? skinned : add3(skinned, total.offset);
        for (int32_t i = 0; i < region->count; i++)
            touch_packets(&touches[i], batch, region->first + i, 1u << index);
        wide_movement sum = sum_touches(batch, region, touches, index);
        lanes mask = region_mask(&batch->job, index, region->bit);
        total.offset = plus_scaled(total.offset, sum.offset, mask);
        for (int axis = 0; axis < 3; axis++) {
            lanes3 own = sum.along[axis], chained = plus_combination(own, sum.along, total.along[axis]);
            total.along[axis] = plus_scaled(total.along[axis], region->additive ? own : chained, mask);
        }
    }
    packet->position = skinned;
    move_packet(packet, &total, all(1), batch->tangents);
}

/* Only `packets` are held. */
static void dent_packets(const dent_batch *batch, dent_reach *reach, uint32_t packets) {
    const dent_plan *plan = batch->job.plan;
    if (plan->adds_to_earlier) {
        for (; packets; packets &= packets - 1)
            dent_packet_at_once(batch, reach, lowest_bit(packets));
        return;
    }
    uint32_t moved = 0;
    for (int32_t r = 0; r < plan->region_count; r++) {
        const dent_region *region = &plan->regions[r];
        if (!(reach->members[r] & packets))
            continue;
        for (int32_t i = region->first; i < region->first + region->count; i++)
            reach->near[i] &= packets;
        moved |= dent_by_region(batch, region, reach->near, moved & reach->members[r]);
    }
}

#endif
