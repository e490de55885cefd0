/* The two jobs of the wide kernels: skinning with dents, and denting a game's own vertices. */
#ifndef FLINCH_SKIN_WIDE_JOBS_H
#define FLINCH_SKIN_WIDE_JOBS_H

#include "skin/wide_dent.h"

static inline skin_span span_of(const skin_job *job, int32_t first, int32_t end) {
    return (skin_span){job->mesh->packets + first,
                       job->out.tangents ? job->mesh->tangent_rows + first * TANGENT_ROWS : NULL, end - first,
                       job->skinning,
                       .out = streams_from(job->out, (size_t)(first - job->first) * PACKET_LANES)};
}

static inline void skin_plainly(const skin_job *job, int32_t first, int32_t end) {
    if (first < end) {
        skin_span span = span_of(job, first, end);
        skin_packets(&span);
    }
}

/* The packets that a dent may reach wait in the first-level cache, still spread across the lanes, so that
 * they are normalised and interleaved only once. `near` are of the batch, and between `first` and `end`. */
static void skin_and_dent(const skin_job *job, int32_t first, int32_t end, dent_reach *reach, uint32_t near) {
    held_packet held[BATCH_PACKETS];
    int32_t skipped = first % BATCH_PACKETS;
    skin_span span = span_of(job, first, end);
    span.hold = near >> skipped;
    span.held = held + skipped;
    skin_packets(&span);
    dent_packets(&(dent_batch){{job->dents, job->bone_regions, span.packets - skipped},
                               held,
                               span.out.tangents != NULL},
                 reach, near);
    release_packets(&span, reach->rigid >> skipped);
}

static void run_skin_job(const skin_job *job) {
    const dent_job dents = {job->dents, job->bone_regions, NULL};
    int32_t end = job->first + job->count, done = job->first;
    for (int32_t first = job->first, next; job->dents && first < end; first = next) {
        int32_t batch = first / BATCH_PACKETS;
        next = min_i(end, (batch + 1) * BATCH_PACKETS);
        dent_reach reach;
        uint32_t near = find_reach(&dents, &job->mesh->batches[batch], job->skinning, &reach);
        near &= ~0u >> (BATCH_PACKETS - (next - first)) << first % BATCH_PACKETS;
        if (!near)
            continue;
        skin_plainly(job, done, first);
        skin_and_dent(job, first, next, &reach, near);
        done = next;
    }
    skin_plainly(job, done, end);
}

static inline lanes differs(lanes3 a, lanes3 b) {
    lanes3 change = absolute3(sub3(a, b));
    return below(all(0), add(add(change.x, change.y), change.z));
}

/* The game's directions may be of any length, so only those that have been turned are normalised. */
static inline lanes3 unit_if_changed(lanes3 now, lanes3 before) {
    return choose3(differs(now, before), unit3(now), before);
}

static void dent_in_place(const dent_job *job, vertex_streams vertices) {
    lanes3 none = all3(v3(0, 0, 0));
    lanes sign = all(0);
    const held_packet before = {load_triples(vertices.positions),
                                vertices.normals ? load_triples(vertices.normals) : none,
                                vertices.tangents ? load_quadruples(vertices.tangents, &sign) : none, 0};
    dent_reach reach;
    uint32_t regions = 0;
    for (int32_t i = 0; i < job->packets->bone_count; i++)
        regions |= job_bone_regions(job, job->packets->bones[i]);
    for (int32_t r = 0; r < job->plan->region_count; r++)
        reach.members[r] = (regions & job->plan->regions[r].bit) != 0;
    reach.rigid = 0;
    memset(reach.near, 0xff, sizeof reach.near);
    held_packet now = before;
    dent_packets(&(dent_batch){*job, &now, vertices.tangents != NULL}, &reach, 1);
    store_triples(vertices.positions,
                  choose3(differs(now.position, before.position), now.position, before.position));
    if (vertices.normals)
        store_triples(vertices.normals, unit_if_changed(now.normal, before.normal));
    if (vertices.tangents)
        store_quadruples(vertices.tangents, unit_if_changed(now.tangent, before.tangent), sign);
}

#endif
