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

static flinch_status stage_engine(const subject *who, int32_t ragdolls, flinch_physics *physics,
                                  flinch_error *error) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_bodies = ragdolls * who->info->body_count;
    return create_engine(&def, physics, error);
}

flinch_status stage_bare_engine(const subject *who, int32_t ragdolls, flinch_physics *bare,
                                flinch_error *error) {
    TRY(stage_engine(who, ragdolls, bare, error));
    TRY(bare->reserve(bare->context, ragdolls));
    flinch_physics_body bodies[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < who->info->body_count; b++)
        bodies[b] = *flinch_rig_body(who->rig, b);
    for (int32_t slot = 0; slot < ragdolls; slot++)
        TRY(bare->build(bare->context, slot, bodies, who->info->body_count));
    return FLINCH_OK;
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

flinch_status stage_begin(const subject *who, int32_t count, int32_t ragdolls, stage *set,
                          flinch_error *error) {
    *set = (stage){.who = who, .error = error, .count = count, .columns = (int32_t)ceil(sqrt(count))};
    set->ids = calloc((size_t)count, sizeof *set->ids);
    set->roots = calloc((size_t)count, sizeof *set->roots);
    if (!set->ids || !set->roots)
        return FLINCH_OUT_OF_MEMORY;
    return ragdolls ? stage_engine(who, ragdolls, &set->physics, error) : FLINCH_OK;
}

flinch_status stage_fill(stage *set) {
    flinch_world_def def = flinch_default_world_def();
    def.physics = set->physics.reserve ? &set->physics : NULL;
    def.max_characters = set->count;
    def.max_joints = set->who->joint_count;
    def.workers = 2;
    def.allocator = (flinch_allocator){.allocate = allocate, .release = release, .user = &set->allocated};
    TRY(flinch_world_create(&def, &set->world, set->error));
    set->empty_bytes = set->allocated.bytes;
    for (int32_t i = 0; i < set->count; i++)
        TRY(stage_check(set, add_character(set, i)));
    return stage_check(set,
                       flinch_world_update(set->world, 60)); /* by then their rates have spread them out */
}

flinch_status stage_create(const subject *who, int32_t count, int32_t ragdolls, stage *set,
                           flinch_error *error) {
    TRY(stage_begin(who, count, ragdolls, set, error));
    return stage_fill(set);
}

/* Level squares as wide as a character is tall, under everyone. */
static flinch_status add_floor(stage *set) {
    float cell = set->who->info->height;
    uint32_t side = (uint32_t)(SPACING * (set->columns + 3)), corners = side + 1;
    arena memory = {0};
    vec3 *points = ARENA_NEW(&memory, vec3, corners * corners);
    uint32_t *indices = ARENA_NEW(&memory, uint32_t, 6 * side * side);
    flinch_shape_def mesh = flinch_default_shape_def(FLINCH_SHAPE_MESH);
    for (uint32_t row = 0; row < corners && !memory.failed; row++)
        for (uint32_t column = 0; column < corners; column++) {
            uint32_t at = (uint32_t)mesh.point_count++;
            points[at] = v3(cell * (float)column, 0, cell * (float)row);
            const uint32_t square[] = {at, at + corners, at + 1, at + 1, at + corners, at + corners + 1};
            for (int32_t i = 0; i < 6 && row < side && column < side; i++)
                indices[mesh.index_count++] = square[i];
        }
    mesh.points = points;
    mesh.indices = indices;
    flinch_object_def level = flinch_default_object_def(0);
    level.position = dv3(-4.7 * (double)cell, 0, -4.7 * (double)cell);
    flinch_status status =
        memory.failed ? FLINCH_OUT_OF_MEMORY
                      : set->physics.add_shape(set->physics.context, &mesh, &level.shape, set->error);
    arena_free(memory);
    TRY(status);
    uint32_t id;
    return set->physics.add_object(set->physics.context, &level, &id, set->error);
}

flinch_status stage_create_on_mesh(const subject *who, int32_t count, stage *set, flinch_error *error) {
    TRY(stage_begin(who, count, 0, set, error));
    flinch_engine_def def = flinch_default_engine_def();
    def.max_bodies = max_i(def.max_bodies, count / 5 * who->info->body_count);
    def.ground = false;
    TRY(create_engine(&def, &set->physics, error));
    TRY(add_floor(set));
    return stage_fill(set);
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
    float speed = tier == FLINCH_TIER_FLINCH
                      ? 0.9f * tuning->stagger_speed
                      : (tier == FLINCH_TIER_STAGGER ? 0.75f : 1.5f) * tuning->knock_down_speed;
    blow.impulse = set->who->info->mass * set->who->info->pace * speed;
    blow.tier = tier;
    return stage_check(set, flinch_hit(set->world, set->ids[character], &blow, NULL));
}

flinch_status stage_flinch(const stage *set, int32_t character, int32_t turn) {
    return strike(set, character, turn, turn, FLINCH_TIER_FLINCH);
}

flinch_status stage_stagger(const stage *set, int32_t character, int32_t turn) {
    TRY(stage_check(set, flinch_character_reset(set->world, set->ids[character], &set->roots[character])));
    return strike(set, character, 1, turn, FLINCH_TIER_STAGGER);
}

flinch_status stage_knock_down(const stage *set, int32_t character, int32_t turn) {
    TRY(stage_check(set, flinch_character_reset(set->world, set->ids[character], &set->roots[character])));
    return strike(set, character, 1, turn, FLINCH_TIER_KNOCK_DOWN);
}
