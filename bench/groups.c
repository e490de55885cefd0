/* What each group compares, and the figures that it gives. */
#include "bench.h"

#include "base/error.h"
#include "blast.h"
#include "contacts.h"
#include "falls.h"
#include "fight.h"
#include "loading.h"
#include "montages.h"
#include "poses.h"
#include "reactions.h"
#include "seams.h"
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

static flinch_status compare_seams(bench_run *run, stage *set) {
    static const struct {
        const char *key, *label;
    } rows[SEAM_CASES] = {[IN_MONTAGE] = {"montage_frame_ns", "a frame in a montage"},
                          [AFTER_LINK] = {"link_seam_ns", "the same after a link"},
                          [AFTER_JUMP] = {"jump_seam_ns", "the same after a jump"},
                          [IN_MIRRORED_MONTAGE] = {"mirrored_frame_ns", "the same mirrored"},
                          [IN_BASE_CLIP] = {"base_frame_ns", "a frame in a base clip"},
                          [AFTER_BASE_CHANGE] = {"base_seam_ns", "the same after a change"}};
    TRY(stage_create(run->who, CROWD / 10, 0, set, &run->error));
    seaming crowds[SEAM_CASES];
    workload works[SEAM_CASES];
    for (seam_case i = 0; i < SEAM_CASES; i++) {
        crowds[i] = (seaming){set, i};
        works[i] = seams_workload(&crowds[i]);
    }
    spread times[SEAM_CASES];
    TRY(bench_compare(works, SEAM_CASES, run->rounds, BENCH_THREAD_CLOCK, times));
    figure *plain = NULL;
    for (seam_case i = 0; i < SEAM_CASES; i++) {
        figure *row = add(run, rows[i].key, rows[i].label, "ns a character", times[i], 1e9);
        if (i == IN_MONTAGE || i == IN_BASE_CLIP)
            plain = row;
        else
            relate(row, plain, i < IN_BASE_CLIP ? "a montage" : "a base clip");
    }
    return FLINCH_OK;
}

static flinch_status measure_seams(bench_run *run) {
    stage set;
    flinch_status status = compare_seams(run, &set);
    stage_free(&set);
    return status;
}

static spread beyond(spread more, spread less) {
    return (spread){more.median - less.median, more.low - less.median, more.high - less.median};
}

static flinch_status compare_reactions(bench_run *run, reacting *crowds) {
    workload works[FLINCH_TIER_STAGGER + 1];
    for (flinch_tier tier = FLINCH_TIER_NONE; tier <= FLINCH_TIER_STAGGER; tier++) {
        TRY(reacting_create(run->who, tier, &crowds[tier], &run->error));
        works[tier] = reacting_workload(&crowds[tier]);
    }
    run->physics = crowds[0].set.physics.name;
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_THREAD_CLOCK, times));
    add(run, "flinch_us", "what a flinch adds to a frame", "us a character", beyond(times[1], times[0]), 1e6);
    add(run, "stagger_us", "what a stagger adds", "us a character", beyond(times[2], times[0]), 1e6);
    return FLINCH_OK;
}

static flinch_status measure_reactions(bench_run *run) {
    reacting crowds[FLINCH_TIER_STAGGER + 1] = {0};
    flinch_status status = compare_reactions(run, crowds);
    for (int32_t i = 0; i < COUNT_OF(crowds); i++)
        stage_free(&crowds[i].set);
    return status;
}

static flinch_status compare_contacts(bench_run *run, stage *sets) {
    workload works[2];
    for (int32_t i = 0; i < COUNT_OF(works); i++) {
        TRY(bystanders_create(run->who, CROWD, i == 1, &sets[i], &run->error));
        works[i] = bystanders_workload(&sets[i]);
    }
    run->physics = sets[0].physics.name;
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_THREAD_CLOCK, times));
    figure *without =
        add(run, "no_contacts_1k_ms", "1,000 standing, with no contacts", "ms a frame", times[0], 1e3);
    relate(add(run, "contacts_1k_ms", "the same with contacts", "ms a frame", times[1], 1e3), without,
           "no contacts");
    return FLINCH_OK;
}

static flinch_status measure_contacts(bench_run *run) {
    stage sets[2] = {0};
    flinch_status status = compare_contacts(run, sets);
    stage_free(&sets[0]);
    stage_free(&sets[1]);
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

static flinch_status compare_crowds(bench_run *run, fight *small, fight *large, arena *memory) {
    workload posing;
    TRY(poses_workload(run->who, memory, &posing));
    TRY(fight_create(run->who, CROWD, small, &run->error));
    TRY(fight_create(run->who, 10 * CROWD, large, &run->error));
    run->physics = small->set.physics.name;
    size_t before = small->set.allocated.allocations + large->set.allocated.allocations;
    workload works[] = {fight_workload(small), fight_workload(large), posing};
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_THREAD_CLOCK, times));
    figure *thousand = add(run, "fight_1k_ms", "a fight of 1,000", "ms a frame", times[0], 1e3);
    relate(thousand, add(run, "poses_1k_ms", "only posing 1,000", "ms a frame", times[2], 1e3 * CROWD),
           "posing");
    relate(add(run, "fight_10k_ms", "a fight of 10,000", "ms a frame", times[1], 1e3), thousand, "1,000");
    size_t made = small->set.allocated.allocations + large->set.allocated.allocations - before;
    add(run, "frame_allocations", "allocations in those frames", "", exactly((double)made), 1);
    return FLINCH_OK;
}

static flinch_status measure_crowds(bench_run *run) {
    fight small = {0}, large = {0};
    arena memory = {0};
    flinch_status status = compare_crowds(run, &small, &large, &memory);
    arena_free(memory);
    stage_free(&small.set);
    stage_free(&large.set);
    return status;
}

static flinch_status compare_threads(bench_run *run, fight *people) {
    TRY(fight_create(run->who, CROWD, people, &run->error));
    run->physics = people->set.physics.name;
    workload works[] = {fight_workload(people), two_thread_workload(people)};
    works[0].runs = (int32_t)works[1].units;
    spread times[COUNT_OF(works)];
    TRY(bench_compare(works, COUNT_OF(works), run->rounds, BENCH_WALL_CLOCK, times));
    figure *one = add(run, "one_thread_ms", "the fight of 1,000 on one thread", "ms a frame", times[0], 1e3);
    relate(one, add(run, "two_threads_ms", "the fight of 1,000 on two threads", "ms a frame", times[1], 1e3),
           "two threads");
    return FLINCH_OK;
}

static flinch_status measure_threads(bench_run *run) {
    fight people;
    flinch_status status = compare_threads(run, &people);
    stage_free(&people.set);
    return status;
}

static flinch_status compare_blast(bench_run *run, blasted *made) {
    double worst[MAX_ROUNDS], bare[MAX_ROUNDS];
    int32_t rounds = (run->rounds + 4) / 5; /* each is two hundred falls */
    TRY(blast_create(run->who, CROWD, made, &run->error));
    run->physics = made->bare.name;
    for (int32_t i = 0; i < rounds; i++) {
        TRY(blast_worst_frame(made, &worst[i]));
        TRY(blast_bare_frame(made, &bare[i]));
    }
    figure *least = add(run, "blast_bare_ms", "bare worst step, and the idle crowd", "ms",
                        bench_spread(bare, rounds), 1e3);
    relate(add(run, "blast_worst_ms", "worst frame as 100 of 1,000 fall", "ms", bench_spread(worst, rounds),
               1e3),
           least, "bare");
    return FLINCH_OK;
}

static flinch_status measure_blast(bench_run *run) {
    blasted made;
    flinch_status status = compare_blast(run, &made);
    blast_free(&made);
    return status;
}

static flinch_status compare_loading(bench_run *run, loading *made) {
    TRY(loading_create(run->model, run->path, run->asset_folder, made, &run->error));
    workload works[] = {cooked_workload(made), import_workload(made)};
    bool imports = !run->model->rig; /* a cooked file has no source to time */
    spread times[COUNT_OF(works)];
    /* An FBX is read by another process. */
    TRY(bench_compare(works, imports ? 2 : 1, run->rounds, BENCH_FAMILY_CLOCK, times));
    figure *cooked = add(run, "cooked_load_ms", "load the cooked file", "ms", times[0], 1e3);
    if (imports)
        relate(add(run, "load_ms", "import and rig", "ms", times[1], 1e3), cooked, "cooked");
    return FLINCH_OK;
}

static flinch_status measure_loading(bench_run *run) {
    loading made;
    flinch_status status = compare_loading(run, &made);
    loading_free(&made);
    return status;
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
    static const bench_group groups[] = {
        {"poses", measure_poses},    {"skinning", measure_skinning},   {"montages", measure_montages},
        {"seams", measure_seams},    {"reactions", measure_reactions}, {"contacts", measure_contacts},
        {"ragdolls", measure_falls}, {"crowds", measure_crowds},       {"threads", measure_threads},
        {"blast", measure_blast},    {"loading", measure_loading},     {"memory", measure_memory}};
    return index < COUNT_OF(groups) ? &groups[index] : NULL;
}
