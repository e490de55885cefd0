#include "stage.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#ifdef FLINCH_HAS_JOLT
#include "flinch/jolt.h"
#define create_engine flinch_jolt_create
#else
#include "flinch/ode.h"
#define create_engine flinch_ode_create
#endif

#define SPACING 2.5 /* in heights */

flinch_status stage_engine(const subject *who, int32_t ragdolls, flinch_physics *physics,
                           flinch_error *error) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_bodies = ragdolls * who->info->body_count;
    return create_engine(&def, physics, error);
}

static void *allocate(void *user, size_t size, size_t alignment) {
    tally *allocated = user;
    allocated->allocations++;
    allocated->bytes += size;
    return aligned_alloc(alignment, size);
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

/* Half idle and half walk, each at its own rate, so that no two are at one place in a clip for long. */
static flinch_status add_character(stage *set, int32_t index) {
    double spacing = SPACING * (double)set->who->info->height;
    int32_t row = index / set->columns;
    flinch_character_def def = flinch_default_character_def(set->who->rig);
    def.position = dv3(spacing * (index % set->columns), 0, spacing * row);
    def.heading = 2 * PI_F * (float)scatter(index);
    def.clip = set->who->clips[scatter(3 * index) < 0.5];
    set->roots[index] = (flinch_root){.position = def.position, .heading = def.heading};
    TRY(flinch_character_create(set->world, &def, &set->ids[index]));
    return flinch_character_set_clip(set->world, set->ids[index], def.clip,
                                     0.8f + 0.4f * (float)scatter(5 * index), 0);
}

flinch_status stage_create(const subject *who, int32_t count, int32_t ragdolls, stage *set,
                           flinch_error *error) {
    *set = (stage){.who = who, .error = error, .count = count, .columns = (int32_t)ceil(sqrt(count))};
    set->ids = calloc((size_t)count, sizeof *set->ids);
    set->roots = calloc((size_t)count, sizeof *set->roots);
    if (!set->ids || !set->roots)
        return FLINCH_OUT_OF_MEMORY;
    if (ragdolls)
        TRY(stage_engine(who, ragdolls, &set->physics, error));
    flinch_world_def def = flinch_default_world_def();
    def.physics = ragdolls ? &set->physics : NULL;
    def.max_characters = count;
    def.max_ragdolls = ragdolls;
    def.max_joints = who->joint_count;
    def.workers = 2;
    def.allocator = (flinch_allocator){.allocate = allocate, .release = release, .user = &set->allocated};
    TRY(flinch_world_create(&def, &set->world, error));
    set->empty_bytes = set->allocated.bytes;
    for (int32_t i = 0; i < count; i++)
        TRY(stage_check(set, add_character(set, i)));
    return stage_check(set,
                       flinch_world_update(set->world, 60)); /* by then their rates have spread them out */
}

void stage_free(stage *set) {
    flinch_world_destroy(set->world);
    if (set->physics.destroy)
        set->physics.destroy(set->physics.context);
    free(set->ids);
    free(set->roots);
}

flinch_status stage_check(const stage *set, flinch_status status) {
    if (status != FLINCH_OK && flinch_world_error(set->world)->status == status)
        *set->error = *flinch_world_error(set->world);
    return status;
}

flinch_status stage_update(const stage *set) {
    return stage_check(set, flinch_world_update(set->world, BENCH_STEP));
}

static flinch_status strike(const stage *set, int32_t character, int32_t body, int32_t turn,
                            flinch_tier tier) {
    const flinch_tuning *tuning = &flinch_rig_profile(set->who->rig)->tuning;
    float angle = 2 * PI_F * (float)scatter(turn);
    flinch_hit_def blow = flinch_default_hit_def();
    blow.joint = flinch_rig_body_joint(set->who->rig, body % set->who->info->body_count);
    blow.direction = v3(sinf(angle), 0, cosf(angle));
    blow.impulse = set->who->info->mass * (tier == FLINCH_TIER_FLINCH ? 0.9f * tuning->stagger_speed
                                                                      : 1.25f * tuning->knock_down_speed);
    blow.tier = tier;
    return stage_check(set, flinch_hit(set->world, set->ids[character], &blow, NULL));
}

flinch_status stage_flinch(const stage *set, int32_t character, int32_t turn) {
    return strike(set, character, turn, turn, FLINCH_TIER_FLINCH);
}

flinch_status stage_knock_down(const stage *set, int32_t character, int32_t turn) {
    TRY(stage_check(set, flinch_character_reset(set->world, set->ids[character], &set->roots[character])));
    return strike(set, character, 1, turn, FLINCH_TIER_KNOCK_DOWN);
}
