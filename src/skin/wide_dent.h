/* Denting a batch of held packets: the twin of dent_scalar.c, compiled for AVX2 and for NEON.
 * A dent is one long chain of dependent steps. So each short stage runs over all the packets that a shape
 * touches, which lets the processor overlap them. Each loop works on a copy of the shape, which its stores
 * cannot be taken to change. */
#ifndef FLINCH_SKIN_WIDE_DENT_H
#define FLINCH_SKIN_WIDE_DENT_H

#include "skin/wide_cull.h"
#include "skin/wide_move.h"

/* Sets of its packets are bits. */
typedef struct dent_batch {
    dent_job job;
    held_packet *held;
    bool tangents;
} dent_batch;

typedef union staged_touch {
    touch_place place;
    touch done;
} staged_touch;

/* One shape of a region on a batch. */
typedef struct shape_touches {
    staged_touch on[BATCH_PACKETS];
    const dent_form *form;
    uint32_t packets; /* those that it reaches */
} shape_touches;

static inline lanes region_mask(const dent_job *job, size_t index, uint32_t region_bit) {
    const mesh_packet *packet = &job->packets[index];
    lanes mask = all(0);
    for (int32_t i = 0; i < packet->bone_count; i++)
        if (job_bone_regions(job, packet->bones[i]) & region_bit)
            mask = add(mask, load(packet->rows[ROW_WEIGHTS + i].lane));
    return mask;
}

static inline uint32_t place_packets(staged_touch *on, const held_packet *held, const dent_form *form,
                                     uint32_t near) {
    const dent_cylinder cylinder = form->cylinder;
    uint32_t reached = 0;
    for (; near; near &= near - 1) {
        size_t i = lowest_bit(near);
        reached |= (uint32_t)find_place(&on[i].place, &cylinder, held[i].position) << i;
    }
    return reached;
}

static ALWAYS_INLINE void evaluate_each(shape_touches *touches, bool rooted) {
    const dent_profile profile = touches->form->profile;
    for (uint32_t left = touches->packets; left; left &= left - 1) {
        staged_touch *staged = &touches->on[lowest_bit(left)];
        staged->done = evaluate_touch(staged->place, &profile, rooted);
    }
}

static inline void evaluate_packets(shape_touches *touches) {
    if (touches->form->profile.rooted)
        evaluate_each(touches, true);
    else
        evaluate_each(touches, false);
}

static inline void move_by_one(const dent_batch *given, const shape_touches *touches, uint32_t region_bit,
                               uint32_t packets, uint32_t rigid) {
    const dent_batch batch = *given;
    const dent_cylinder cylinder = touches->form->cylinder;
    for (uint32_t left = batch.tangents ? packets : 0; left; left &= left - 1) {
        size_t i = lowest_bit(left);
        turn_tangent_once(&batch.held[i], &touches->on[i].done, &cylinder,
                          region_mask(&batch.job, i, region_bit));
    }
    for (uint32_t left = packets & rigid; left; left &= left - 1) {
        size_t i = lowest_bit(left);
        move_once(&batch.held[i], &touches->on[i].done, &cylinder, all(1));
    }
    for (uint32_t left = packets & ~rigid; left; left &= left - 1) {
        size_t i = lowest_bit(left);
        move_once(&batch.held[i], &touches->on[i].done, &cylinder, region_mask(&batch.job, i, region_bit));
    }
}

/* Returns the packets that it moved. */
static inline uint32_t move_by_two(const dent_batch *given, const dent_region *region, const shape_touches *a,
                                   const shape_touches *b, uint32_t packets) {
    const dent_batch batch = *given;
    const dent_cylinder cylinders[2] = {a->form->cylinder, b->form->cylinder};
    vec3 twist = v3_cross(cylinders[0].normal, cylinders[1].normal);
    for (uint32_t left = packets; left; left &= left - 1) {
        size_t i = lowest_bit(left);
        if (may_pass_limit(&a->on[i].done, &b->on[i].done, region->limit))
            packets &= ~(1u << i);
        else
            move_twice(&batch.held[i], &a->on[i].done, &b->on[i].done, cylinders, twist,
                       region_mask(&batch.job, i, region->bit));
    }
    return packets;
}

static inline wide_movement sum_touches(const shape_touches *touches, int32_t count, size_t index, lanes3 p) {
    wide_movement sum = no_movement();
    for (const shape_touches *shape = touches; shape < touches + count; shape++)
        if (shape->packets >> index & 1)
            add_touch(&sum, &shape->on[index].done, &shape->form->cylinder, p);
    return sum;
}

static inline void move_by_any(const dent_batch *batch, const dent_region *region,
                               const shape_touches *touches, int32_t count, uint32_t packets) {
    for (; packets; packets &= packets - 1) {
        size_t i = lowest_bit(packets);
        held_packet *packet = &batch->held[i];
        wide_movement sum = sum_touches(touches, count, i, packet->position);
        lanes mask = region_mask(&batch->job, i, region->bit);
        lanes share = mul(shorten(&sum, region->limit), mask);
        for (const shape_touches *shape = touches; shape < touches + count; shape++)
            if (shape->packets >> i & 1)
                packet->position =
                    raised(packet->position, &shape->on[i].done, &shape->form->cylinder, share);
        turn_directions(packet, &sum, mask, batch->tangents);
    }
}

/* Returns the packets that it moved. */
static inline uint32_t move_packets(const dent_batch *batch, const dent_region *region,
                                    const shape_touches *touches, int32_t count, uint32_t rigid) {
    uint32_t once = 0, twice = 0, thrice = 0;
    for (int32_t i = 0; i < count; i++) {
        thrice |= twice & touches[i].packets;
        twice |= once & touches[i].packets;
        once |= touches[i].packets;
    }
    uint32_t others = twice, pairs = batch->tangents ? 0 : twice & ~thrice;
    for (const shape_touches *a = touches; a < touches + count; a++) {
        if (a->packets & ~twice)
            move_by_one(batch, a, region->bit, a->packets & ~twice, rigid);
        for (const shape_touches *b = touches; pairs && b < a; b++)
            if (pairs & a->packets & b->packets)
                others &= ~move_by_two(batch, region, b, a, pairs & a->packets & b->packets);
    }
    if (others)
        move_by_any(batch, region, touches, count, others);
    return once;
}

/* Fills `touches` with the region's shapes that reach any of its `members`, and returns how many there are.
 * Any shape may reach the `strayed`. */
static inline int32_t touch_packets(shape_touches *touches, const dent_batch *batch,
                                    const dent_region *region, dent_reach *reach, uint32_t members,
                                    uint32_t strayed) {
    int32_t count = 0;
    for (const uint8_t *form = region->forms; form < region->forms + region->count; form++) {
        uint32_t near = (reach->near[*form] | strayed) & members;
        if (!near)
            continue;
        shape_touches *next = &touches[count];
        next->form = &batch->job.plan->forms[*form];
        next->packets = place_packets(next->on, batch->held, next->form, near);
        count += next->packets != 0;
    }
    /* Later regions need not test these again, since those that were reached will have strayed. Not sooner:
     * equal contacts in one region share a form. */
    for (int32_t i = 0; i < region->count; i++)
        reach->near[region->forms[i]] &= ~members;
    for (int32_t i = 0; i < count; i++)
        evaluate_packets(&touches[i]);
    return count;
}

/* An additive region reads a vertex as skinning left it, so here nothing is turned until every region is in.
 */
static void dent_packet_at_once(const dent_batch *batch, dent_reach *reach, size_t index) {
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
        int32_t count = touch_packets(touches, batch, region, reach, 1u << index, ~0u);
        wide_movement sum = sum_touches(touches, count, index, packet->position);
        shorten(&sum, region->limit);
        lanes mask = region_mask(&batch->job, index, region->bit);
        total.offset = plus_scaled(total.offset, sum.offset, mask);
        for (int axis = 0; axis < 3; axis++) {
            lanes3 own = sum.along[axis], chained = plus_combination(own, sum.along, total.along[axis]);
            total.along[axis] = plus_scaled(total.along[axis], region->additive ? own : chained, mask);
        }
    }
    packet->position = add3(skinned, total.offset);
    turn_directions(packet, &total, all(1), batch->tangents);
}

/* Only `packets` are held. */
static inline void dent_packets(const dent_batch *batch, dent_reach *reach, uint32_t packets) {
    const dent_plan *plan = batch->job.plan;
    if (plan->adds_to_earlier) {
        for (; packets; packets &= packets - 1)
            dent_packet_at_once(batch, reach, lowest_bit(packets));
        return;
    }
    shape_touches touches[FLINCH_MAX_REGION_CONTACTS];
    uint32_t moved = 0;
    for (int32_t r = 0; r < plan->region_count; r++) {
        if (!(reach->members[r] & packets))
            continue;
        int32_t count =
            touch_packets(touches, batch, &plan->regions[r], reach, reach->members[r] & packets, moved);
        moved |= move_packets(batch, &plan->regions[r], touches, count, reach->rigid);
    }
}

#endif
