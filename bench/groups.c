/* What each group compares, and the figures that it gives. */
#include "bench.h"

#include "base/error.h"
#include "blast.h"
#include "crowd.h"
#include "falls.h"
#include "montages.h"
#include "poses.h"
#include "skinning.h"
#include "threads.h"

#define CROWD 1000

static figure *add(bench_run *run, const char *key, const char *label, const char *unit, spread value,
                   double scale) {
    figure *added = &run->figures[run->figure_count++];
    *added =
        (figure){key, label, unit, .value = {value.median * scale, value.low * scale, value.high * scale}};
    return added;
}

static void relate(figure *one, const figure *other, const char *name) {
    one->compared_with = name;
    one->ratio = one->value.median / other->value.median;
}

static spread exactly(double value) {
    return (spread){value, value, value};
}

static flinch_status measure_poses(bench_run *run) {
    arena memory = {0};
    workload work;
    spread time = {0};
    flinch_status status = poses_workload(run->who, &memory, &work);
    status = status == FLINCH_OK ? bench_compare(&work, 1, run->rounds, BENCH_THREAD_CLOCK, &time) : status;
    arena_free(memory);
    add(run, "pose_ns", "two clips, blend, model space", "ns a character", time, 1e9);
    return status;
}

static flinch_status compare_skinning(bench_run *run, skinning *made) {
    TRY(skinning_create(run->who, made, &run->error));
    workload works[] = {copy_workload(made), skin_workload(&made->plain), skin_workload(&made->dented),
                        skin_workload(&made->signalled), skin_workload(&made->small)};
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_THREAD_CLOCK, times));
    figure *copy = add(run, "memcpy_ns", "memcpy of skinning's output", "ns a vertex", times[0], 1e9);
    figure *plain = add(run, "skin_ns", "skinning", "ns a vertex", times[1], 1e9);
    relate(plain, copy, "memcpy");
    relate(add(run, "skin_dented_ns", "skinning with four hits' dents", "ns a vertex", times[2], 1e9), plain,
           "skinning");
    relate(add(run, "skin_signalled_ns", "skinning with four dent signals", "ns a vertex", times[3], 1e9),
           plain, "skinning");
    add(run, "skin_in_cache_ns", "skinning in cache, four weights", "ns a vertex", times[4], 1e9);
    return FLINCH_OK;
}

static flinch_status measure_skinning(bench_run *run) {
    skinning made;
    flinch_status status = compare_skinning(run, &made);
    skinning_free(&made);
    return status;
}

static flinch_status compare_montages(bench_run *run, stage *in_place, stage *travelling) {
    TRY(montages_create(run->who, CROWD, MONTAGE_IN_PLACE, in_place, &run->error));
    TRY(montages_create(run->who, CROWD, MONTAGE_TRAVELLING, travelling, &run->error));
    workload works[] = {montages_workload(in_place), montages_workload(travelling)};
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_THREAD_CLOCK, times));
    add(run, "montage_advance_ns", "advancing a playing montage", "ns a character", times[0], 1e9);
    add(run, "root_motion_advance_ns", "the same with root motion", "ns a character", times[1], 1e9);
    return FLINCH_OK;
}

static flinch_status measure_montages(bench_run *run) {
    stage in_place = {0}, travelling = {0};
    flinch_status status = compare_montages(run, &in_place, &travelling);
    stage_free(&in_place);
    stage_free(&travelling);
    return status;
}

static flinch_status compare_falls(bench_run *run, falls *made) {
    TRY(falls_create(run->who, made, &run->error));
    run->physics = made->bare.name;
    workload works[] = {falls_workload(made), bare_falls_workload(made)};
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_THREAD_CLOCK, times));
    figure *bare = add(run, "bare_physics_us", "the engine's bare step", "us a ragdoll", times[1], 1e6);
    relate(add(run, "ragdoll_us", "a falling ragdoll's whole frame", "us a ragdoll", times[0], 1e6), bare,
           "bare step");
    return FLINCH_OK;
}

static flinch_status measure_falls(bench_run *run) {
    falls made;
    flinch_status status = compare_falls(run, &made);
    falls_free(&made);
    return status;
}

static flinch_status compare_crowds(bench_run *run, crowd *small, crowd *large) {
    TRY(crowd_create(run->who, CROWD, small, &run->error));
    TRY(crowd_create(run->who, 10 * CROWD, large, &run->error));
    run->physics = small->set.physics.name;
    size_t before = small->set.allocated.allocations + large->set.allocated.allocations;
    workload works[] = {crowd_workload(small), crowd_workload(large)};
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_THREAD_CLOCK, times));
    figure *thousand = add(run, "crowd_1k_ms", "reacting crowd of 1,000", "ms a frame", times[0], 1e3);
    relate(add(run, "crowd_10k_ms", "reacting crowd of 10,000", "ms a frame", times[1], 1e3), thousand,
           "1,000");
    size_t made = small->set.allocated.allocations + large->set.allocated.allocations - before;
    add(run, "frame_allocations", "allocations in those frames", "", exactly((double)made), 1);
    return FLINCH_OK;
}

static flinch_status measure_crowds(bench_run *run) {
    crowd small = {0}, large = {0};
    flinch_status status = compare_crowds(run, &small, &large);
    stage_free(&small.set);
    stage_free(&large.set);
    return status;
}

static flinch_status compare_threads(bench_run *run, crowd *people) {
    TRY(crowd_create(run->who, CROWD, people, &run->error));
    run->physics = people->set.physics.name;
    workload works[] = {crowd_workload(people), two_thread_workload(people)};
    works[0].runs = (int32_t)works[1].units;
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_WALL_CLOCK, times));
    figure *one = add(run, "one_thread_ms", "crowd of 1,000 on one thread", "ms a frame", times[0], 1e3);
    relate(one, add(run, "two_threads_ms", "crowd of 1,000 on two threads", "ms a frame", times[1], 1e3),
           "two threads");
    return FLINCH_OK;
}

static flinch_status measure_threads(bench_run *run) {
    crowd people;
    flinch_status status = compare_threads(run, &people);
    stage_free(&people.set);
    return status;
}

static flinch_status measure_blast(bench_run *run) {
    stage set;
    double worst[MAX_ROUNDS];
    int32_t rounds = (run->rounds + 4) / 5; /* each is a hundred falls */
    flinch_status status = stage_create(run->who, CROWD, BLASTED, &set, &run->error);
    for (int32_t i = 0; i < rounds && status == FLINCH_OK; i++)
        status = blast_worst_frame(&set, &worst[i]);
    run->physics = set.physics.name;
    stage_free(&set);
    TRY(status);
    add(run, "blast_worst_ms", "worst frame as 100 of 1,000 fall", "ms", bench_spread(worst, rounds), 1e3);
    return FLINCH_OK;
}

static flinch_status measure_memory(bench_run *run) {
    stage set;
    flinch_status status = stage_create(run->who, CROWD, 0, &set, &run->error);
    stage_free(&set);
    double own = (double)(set.allocated.bytes - set.empty_bytes) / CROWD;
    add(run, "bytes_per_character", "a character's memory", "bytes", exactly(ceil(own)), 1);
    add(run, "world_bytes_per_character", "its share of the world's", "bytes",
        exactly(ceil((double)set.empty_bytes / CROWD)), 1);
    return status;
}

const bench_group *bench_group_at(int32_t index) {
    static const bench_group groups[] = {{"poses", measure_poses},       {"skinning", measure_skinning},
                                         {"montages", measure_montages}, {"ragdolls", measure_falls},
                                         {"crowds", measure_crowds},     {"threads", measure_threads},
                                         {"blast", measure_blast},       {"memory", measure_memory}};
    return index < COUNT_OF(groups) ? &groups[index] : NULL;
}
