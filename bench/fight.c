#include "fight.h"

#include "base/error.h"
#include "base/maths.h"

#define FLINCH_FRAMES 18 /* between hits: just under a dent's life, so that there always is one */
#define STAGGER_FRAMES 60
#define DOWN_FRAMES 120  /* of a fall, and then of a get-up */
#define SAMPLE_FRAMES 12 /* after which as many have been hit, whichever frame comes first */
#define MOST_SETTLING_FRAMES 1200

/* Who plays a part: `each` of every hundred, `stride` apart from the `first`. */
typedef struct part {
    int32_t first, stride, each;
} part;

static const part fallers = {0, 50, 2}, staggerers = {15, 30, 3}, flinchers = {3, 10, 10},
                  sleepers = {7, 10, 10};

static int32_t players_of(const stage *set, part played) {
    return set->count / 100 * played.each;
}

static int32_t player(part played, int32_t index) {
    return index / played.each * 100 + played.first + index % played.each * played.stride;
}

static bool plays(part played, int32_t place) {
    return place % played.stride == played.first;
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
    for (int32_t i = 0; i < players_of(set, sleepers); i++)
        TRY(kill(set, player(sleepers, i)));
    TRY(stage_update(set)); /* they have the first slots */
    for (int32_t slot = 0; slot < players_of(set, sleepers); slot++)
        lay_down(set, slot, lying);
    TRY(stage_update(set));
    for (int32_t slot = 0; slot < players_of(set, sleepers); slot++)
        set->physics.sleep(set->physics.context, slot);
    return FLINCH_OK;
}

/* Those of a part whose turn it was `delay` frames ago, when each has one in `period` frames. */
static flinch_status in_turn(const fight *people, part played, int32_t period, int32_t delay,
                             flinch_status (*act)(const stage *set, int32_t character, int32_t turn)) {
    int64_t players = players_of(&people->set, played), frame = people->frame - delay;
    for (int64_t turn = frame * players / period; frame >= 0 && turn < (frame + 1) * players / period; turn++)
        TRY(act(&people->set, player(played, (int32_t)(turn % players)), (int32_t)turn));
    return FLINCH_OK;
}

static flinch_status get_up(const stage *set, int32_t character, int32_t turn) {
    (void)turn;
    flinch_character_info info;
    TRY(stage_check(set, flinch_character_query(set->world, set->ids[character], &info)));
    return info.state == FLINCH_STATE_RAGDOLL
               ? stage_check(set, flinch_get_up(set->world, set->ids[character]))
               : FLINCH_OK;
}

flinch_status fight_hit(fight *people) {
    TRY(in_turn(people, fallers, 2 * DOWN_FRAMES, 0, stage_knock_down));
    TRY(in_turn(people, fallers, 2 * DOWN_FRAMES, DOWN_FRAMES, get_up));
    TRY(in_turn(people, staggerers, STAGGER_FRAMES, 0, stage_stagger));
    TRY(in_turn(people, flinchers, FLINCH_FRAMES, 0, stage_flinch));
    people->frame++;
    return FLINCH_OK;
}

/* A game leaves alone the roots of those whose movement is off. */
flinch_status fight_set_roots(const fight *people) {
    const stage *set = &people->set;
    for (int32_t i = 0; i < set->count; i++) {
        int32_t place = i % 100;
        if (!plays(fallers, place) && !plays(staggerers, place) && !plays(sleepers, place))
            TRY(stage_check(set, flinch_character_set_root(set->world, set->ids[i], &set->roots[i])));
    }
    return FLINCH_OK;
}

flinch_status fight_draw(const fight *people, int32_t first, int32_t count) {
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
    fight *people = context;
    TRY(fight_hit(people));
    TRY(fight_set_roots(people));
    TRY(stage_update(&people->set));
    return fight_draw(people, 0, people->set.count);
}

/* A figure for a fight that is not what it is said to be would mislead. */
static flinch_status check_parts(void *context) {
    const stage *set = &((fight *)context)->set;
    int32_t asleep = 0, falling = 0, rising = 0, staggering = 0, dented = 0, hundreds = set->count / 100;
    for (int32_t i = 0; i < set->count; i++) {
        flinch_character_info info;
        TRY(stage_check(set, flinch_character_query(set->world, set->ids[i], &info)));
        bool upright = info.state == FLINCH_STATE_ANIMATED;
        asleep += info.asleep && !info.simple_bodies;
        falling += info.has_bodies && !info.asleep && !info.simple_bodies;
        rising += info.state == FLINCH_STATE_GETTING_UP;
        staggering += upright && !info.movement;
        dented += upright && flinch_character_draw_data(set->world, set->ids[i]).dented;
    }
    /* A fall may end early, and so may a get-up or a stagger. */
    if (asleep < 9 * hundreds || 2 * falling < hundreds || 2 * rising < hundreds ||
        staggering < 2 * hundreds || dented < 10 * hundreds)
        return FAIL(set->error, FLINCH_WRONG_STATE,
                    "of %d, %d are asleep, %d fall, %d rise, %d stagger and %d are dented", set->count,
                    asleep, falling, rising, staggering, dented);
    return FLINCH_OK;
}

flinch_status fight_create(const subject *who, int32_t count, fight *made, flinch_error *error) {
    *made = (fight){0};
    TRY(stage_create_on_mesh(who, count, &made->set, error));
    TRY(put_to_sleep(&made->set));
    for (int32_t frame = 0; frame < 2 * DOWN_FRAMES; frame++)
        TRY(run_frame(made));
    return FLINCH_OK;
}

workload fight_workload(fight *people) {
    return (workload){people, check_parts, run_frame, .warm_ups = 1, .runs = SAMPLE_FRAMES, .units = 1};
}
