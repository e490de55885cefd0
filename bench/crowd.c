#include "crowd.h"

#include "base/error.h"
#include "base/maths.h"

#define FLINCH_FRAMES 18 /* between hits: just under a dent's life, so that there always is one */
#define FALL_FRAMES 60
#define SAMPLE_FRAMES 6 /* after which as many have been hit, whichever frame comes first */
#define MOST_SETTLING_FRAMES 1200

/* Each part's place among the characters, and how far apart its players are. */
enum {
    FIRST_FALLER = 0,
    FALLER_STRIDE = 100,
    FIRST_FLINCHER = 3,
    FLINCHER_STRIDE = 10,
    FIRST_SLEEPER = 7,
    SLEEPER_STRIDE = 10
};

static int32_t ragdolls_among(int32_t count) {
    return count / FALLER_STRIDE + count / SLEEPER_STRIDE;
}

static flinch_status kill(const stage *set, int32_t character) {
    flinch_kill_def at_once = flinch_default_kill_def();
    at_once.fade = 0;
    return stage_check(set, flinch_kill(set->world, set->ids[character], &at_once));
}

static bool is_asleep(const stage *set, int32_t character) {
    flinch_character_info info;
    return flinch_character_query(set->world, set->ids[character], &info) == FLINCH_OK && info.asleep;
}

static flinch_status find_lying_pose(stage *alone, flinch_body_state *lying) {
    TRY(stage_knock_down(alone, 0, 0));
    for (int32_t frame = 0; frame < MOST_SETTLING_FRAMES && !is_asleep(alone, 0); frame++)
        TRY(stage_update(alone));
    alone->physics.read(alone->physics.context, 0, lying);
    return FLINCH_OK;
}

static void lay_down(const stage *set, int32_t slot, const flinch_body_state *lying) {
    const flinch_physics *physics = &set->physics;
    flinch_body_state states[FLINCH_MAX_BODIES];
    physics->read(physics->context, slot, states);
    vec3 shift = v3_flatten(dv3_sub(states[0].position, lying[0].position), v3(0, 1, 0));
    for (int32_t b = 0; b < set->who->info->body_count; b++)
        states[b] =
            (flinch_body_state){.position = dv3_add(lying[b].position, shift), .rotation = lying[b].rotation};
    physics->write(physics->context, slot, states);
}

/* A thousand falls would take a quarter of a minute, so one is simulated, and all are laid as it ended. */
static flinch_status put_to_sleep(const stage *set) {
    stage alone;
    flinch_body_state lying[FLINCH_MAX_BODIES];
    flinch_status status = stage_create(set->who, 1, 1, &alone, set->error);
    status = status == FLINCH_OK ? find_lying_pose(&alone, lying) : status;
    stage_free(&alone);
    TRY(status);
    for (int32_t i = 0; i < set->count; i++)
        if (i % SLEEPER_STRIDE == FIRST_SLEEPER || i % FALLER_STRIDE == FIRST_FALLER)
            TRY(kill(set, i));
    TRY(stage_update(set)); /* now every slot is in use */
    for (int32_t slot = 0; slot < ragdolls_among(set->count); slot++)
        lay_down(set, slot, lying);
    TRY(stage_update(set));
    for (int32_t slot = 0; slot < ragdolls_among(set->count); slot++)
        set->physics.sleep(set->physics.context, slot);
    return FLINCH_OK;
}

/* Those of a part whose turn it is, when each has one in `period` frames. */
static flinch_status hit_in_turn(const crowd *people, int32_t first, int32_t stride, int32_t period,
                                 flinch_status (*hit)(const stage *set, int32_t character, int32_t turn)) {
    int64_t players = people->set.count / stride;
    for (int64_t turn = people->frame * players / period; turn < (people->frame + 1) * players / period;
         turn++)
        TRY(hit(&people->set, first + stride * (int32_t)(turn % players), (int32_t)turn));
    return FLINCH_OK;
}

flinch_status crowd_hit(crowd *people) {
    TRY(hit_in_turn(people, FIRST_FALLER, FALLER_STRIDE, FALL_FRAMES, stage_knock_down));
    TRY(hit_in_turn(people, FIRST_FLINCHER, FLINCHER_STRIDE, FLINCH_FRAMES, stage_flinch));
    people->frame++;
    return FLINCH_OK;
}

flinch_status crowd_set_roots(const crowd *people) {
    const stage *set = &people->set;
    for (int32_t i = 0; i < set->count; i++)
        TRY(stage_check(set, flinch_character_set_root(set->world, set->ids[i], &set->roots[i])));
    return FLINCH_OK;
}

flinch_status crowd_draw(const crowd *people, int32_t first, int32_t count) {
    const stage *set = &people->set;
    flinch_dent_block block;
    float sum = 0;
    for (int32_t i = first; i < first + count; i++) {
        flinch_draw_data draw = flinch_character_draw_data(set->world, set->ids[i]);
        sum += draw.to_world.m[0][0];
        if (draw.dented) {
            TRY(flinch_character_dent_block(set->world, set->ids[i], &block));
            sum += block.shapes[0].depth;
        }
    }
    bench_consume(sum);
    return FLINCH_OK;
}

static flinch_status run_frame(void *context) {
    crowd *people = context;
    TRY(crowd_hit(people));
    TRY(crowd_set_roots(people));
    TRY(stage_update(&people->set));
    return crowd_draw(people, 0, people->set.count);
}

/* A figure for a crowd that is not doing what it is said to would mislead. */
static flinch_status check_parts(void *context) {
    const stage *set = &((crowd *)context)->set;
    int32_t asleep = 0, falling = 0, dented = 0;
    for (int32_t i = 0; i < set->count; i++) {
        flinch_character_info info;
        TRY(stage_check(set, flinch_character_query(set->world, set->ids[i], &info)));
        asleep += info.asleep;
        falling += info.has_bodies && !info.asleep;
        dented +=
            info.state == FLINCH_STATE_ANIMATED && flinch_character_draw_data(set->world, set->ids[i]).dented;
    }
    if (asleep + falling != ragdolls_among(set->count) || falling < set->count / FALLER_STRIDE ||
        dented < set->count / FLINCHER_STRIDE)
        return FAIL(set->error, FLINCH_WRONG_STATE,
                    "of a crowd of %d, %d are asleep, %d falling and %d dented", set->count, asleep, falling,
                    dented);
    return FLINCH_OK;
}

flinch_status crowd_create(const subject *who, int32_t count, crowd *made, flinch_error *error) {
    *made = (crowd){0};
    TRY(stage_create(who, count, ragdolls_among(count), &made->set, error));
    TRY(flinch_world_set_ragdoll_budget(made->set.world, 0));
    TRY(put_to_sleep(&made->set));
    for (int32_t frame = 0; frame < FALL_FRAMES; frame++)
        TRY(run_frame(made));
    return FLINCH_OK;
}

workload crowd_workload(crowd *people) {
    return (workload){people, check_parts, run_frame, .warm_ups = 1, .runs = SAMPLE_FRAMES, .units = 1};
}
