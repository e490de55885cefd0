/* Denting a batch of packets: the twin of dent_scalar.c, compiled for AVX2 and for NEON.
 * A dent is one long chain of dependent steps. So the work is queued, and each short stage runs over the
 * whole queue, which lets the processor overlap the packets. */
#ifndef FLINCH_SKIN_WIDE_DENT_H
#define FLINCH_SKIN_WIDE_DENT_H

#include "skin/wide_cull.h"
#include "skin/wide_shape.h"

#define QUEUE_TOUCHES 32

/* The shapes of one region. */
typedef struct region_shapes {
    const flinch_dent_shape *shapes;
    int32_t count;
    float radii[FLINCH_MAX_REGION_CONTACTS];
    uint8_t groups[FLINCH_MAX_REGION_CONTACTS]; /* those that each may reach */
    float limit;
} region_shapes;

/* Every packet queued has a place for each shape that is near it, whether or not the shape touches it. */
typedef struct queued_packet {
    lanes3 p;
    int32_t index;
    int32_t first_touch, touch_end;
} queued_packet;

typedef struct touch_queue {
    queued_packet packets[QUEUE_TOUCHES];
    touch touches[QUEUE_TOUCHES];
    int32_t packet_count, touch_count;
} touch_queue;

static inline region_shapes shapes_from(const dent_job *job, int32_t first) {
    region_shapes region = {.shapes = job->shapes + first, .count = job_region_end(job, first) - first};
    for (int32_t i = 0; i < region.count; i++) {
        region.radii[i] = shape_radius(&region.shapes[i]);
        region.limit = max_f(region.limit, max_f(region.shapes[i].depth, region.shapes[i].height));
    }
    return region;
}

static inline lanes region_mask(const dent_job *job, int32_t index, const region_shapes *region) {
    const mesh_packet *packet = &job->packets[index];
    lanes mask = all(0);
    for (int32_t i = 0; i < packet->bone_count; i++) {
        bool member = job_bone_regions(job, packet->bones[i]) & region->shapes->region_bit;
        mask = plus_product(mask, load(packet->rows[ROW_WEIGHTS + i].lane), all((float)member));
    }
    return mask;
}

static inline vertex_streams packet_vertices(const dent_job *job, int32_t index) {
    return streams_from(job->vertices, (size_t)index * PACKET_LANES);
}

static inline int32_t packet_group(const dent_job *job, int32_t index) {
    return (job->skipped + index) / GROUP_PACKETS;
}

static inline void queue_group(touch_queue *queue, const dent_job *job, const region_shapes *region,
                               int32_t group) {
    int32_t near[FLINCH_MAX_REGION_CONTACTS], near_count = 0, touch_count = queue->touch_count,
                                              packet_count = queue->packet_count;
    for (int32_t i = 0; i < region->count; i++) {
        near[near_count] = i;
        near_count += region->groups[i] >> group & 1;
    }
    int32_t first = group * GROUP_PACKETS - job->skipped,
            end = min_i(first + GROUP_PACKETS, job->packet_count);
    for (int32_t index = max_i(first, 0); index < end; index++) {
        lanes3 p = load_triples(packet_vertices(job, index).positions);
        queue->packets[packet_count++] = (queued_packet){p, index, touch_count, touch_count + near_count};
        for (int32_t i = 0; i < near_count; i++)
            place_touch(&queue->touches[touch_count++], &region->shapes[near[i]], region->radii[near[i]], p);
    }
    queue->touch_count = touch_count;
    queue->packet_count = packet_count;
}

/* Empties the queue. Returns the groups that it moved. */
static uint32_t run_queue(touch_queue *queue, const dent_job *job, const region_shapes *region) {
    touch *touches[QUEUE_TOUCHES];
    int32_t before[QUEUE_TOUCHES + 1], count = 0;
    for (int32_t i = 0; i < queue->touch_count; i++) {
        before[i] = count;
        touches[count] = &queue->touches[i];
        count += queue->touches[i].reaches;
    }
    before[queue->touch_count] = count;
    for (int32_t i = 0; i < count; i++)
        evaluate_touch(touches[i]);
    uint32_t moved = 0;
    for (const queued_packet *packet = queue->packets; packet < queue->packets + queue->packet_count;
         packet++) {
        int32_t first = before[packet->first_touch], end = before[packet->touch_end];
        if (first == end)
            continue;
        lanes mask = region_mask(job, packet->index, region);
        if (end - first == 1) {
            move_packet_once(packet_vertices(job, packet->index), packet->p, touches[first], mask);
        } else {
            wide_movement sum = sum_touches(touches + first, end - first, packet->p, region->limit);
            move_packet(packet_vertices(job, packet->index), packet->p, &sum, mask);
        }
        moved |= 1u << packet_group(job, packet->index);
    }
    queue->packet_count = queue->touch_count = 0;
    return moved;
}

/* Dents `groups` by one region, where earlier regions left them. Returns the groups that it moved. */
static uint32_t dent_region(const dent_job *job, const region_shapes *region, uint32_t groups) {
    touch_queue queue;
    queue.packet_count = queue.touch_count = 0;
    uint32_t moved = 0;
    for (int32_t group = 0; group < PACKET_LANES; group++) {
        if (!(groups >> group & 1))
            continue;
        if (queue.touch_count + GROUP_PACKETS * region->count > QUEUE_TOUCHES)
            moved |= run_queue(&queue, job, region);
        queue_group(&queue, job, region, group);
    }
    return moved | run_queue(&queue, job, region);
}

/* An additive region reads a vertex as skinning left it, so here nothing is written until every region is in.
 */
static void dent_packet_at_once(const dent_job *job, const dent_reach *reach, int32_t index) {
    lanes3 skinned = load_triples(packet_vertices(job, index).positions);
    wide_movement total = no_movement();
    for (int32_t first = 0; first < job->shape_count; first = job_region_end(job, first)) {
        if (!(reach->members[first] >> packet_group(job, index) & 1))
            continue;
        region_shapes region = shapes_from(job, first);
        lanes3 p = region.shapes->additive ? skinned : add3(skinned, total.offset);
        touch placed[FLINCH_MAX_REGION_CONTACTS], *touches[FLINCH_MAX_REGION_CONTACTS];
        int32_t count = 0;
        for (int32_t i = 0; i < region.count; i++) {
            place_touch(&placed[i], &region.shapes[i], region.radii[i], p);
            if (placed[i].reaches)
                evaluate_touch(touches[count++] = &placed[i]);
        }
        wide_movement sum = sum_touches(touches, count, p, region.limit);
        lanes mask = region_mask(job, index, &region);
        total.offset = plus_scaled(total.offset, sum.offset, mask);
        total.size = add(total.size, least(sum.size, mask));
        for (int axis = 0; axis < 3; axis++) {
            lanes3 own = sum.along[axis], chained = plus_combination(own, sum.along, total.along[axis]);
            total.along[axis] = plus_scaled(total.along[axis], region.shapes->additive ? own : chained, mask);
        }
    }
    move_packet(packet_vertices(job, index), skinned, &total, all(1));
}

static void dent_packets(const dent_job *job) {
    dent_reach reach;
    if (!find_reach(job, &reach))
        return;
    uint32_t near = 0;
    bool adds_to_earlier = false;
    for (int32_t i = 0; i < job->shape_count; i++) {
        near |= reach.near[i];
        adds_to_earlier |= job->shapes[i].additive && job->shapes[i].region_bit != job->shapes->region_bit;
    }
    if (adds_to_earlier) {
        for (int32_t index = 0; index < job->packet_count; index++)
            if (near >> packet_group(job, index) & 1)
                dent_packet_at_once(job, &reach, index);
        return;
    }
    uint32_t moved = 0;
    for (int32_t first = 0, end; first < job->shape_count; first = end) {
        end = job_region_end(job, first);
        uint32_t strayed = moved & reach.members[first], groups = strayed; /* these have left their bounds */
        for (int32_t i = first; i < end; i++)
            groups |= reach.near[i];
        if (groups) {
            region_shapes region = shapes_from(job, first);
            for (int32_t i = first; i < end; i++)
                region.groups[i - first] = (uint8_t)(reach.near[i] | strayed);
            moved |= dent_region(job, &region, groups);
        }
    }
}

#endif
