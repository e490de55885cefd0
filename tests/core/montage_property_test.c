/* Random montages under random commands: every guarantee and every prediction holds, at any step size. */
#include "montage_stage.h"

#define MONTAGES 3
#define SECTIONS 4
#define NOTIFIES 5
#define COMMANDS 24
#define TOLERANCE 1e-6

static const char *const names[] = {"a", "b", "c", "d", "e"};

#define PICK(seed, ...)                                                                                      \
    ((const double[]){__VA_ARGS__})[random_below(seed, COUNT_OF(((const double[]){__VA_ARGS__})))]

/* Most times lie on a grid, so that boundaries, notifies, fades and commands often coincide. */
static double random_time(uint64_t *seed, int32_t tenths) {
    return random_below(seed, 4) ? random_below(seed, tenths + 1) / 10.0
                                 : random_between(seed, 0, (float)tenths / 10);
}

static double random_rate(uint64_t *seed) {
    return PICK(seed, 1, 1, 0.5, 1.7, 4, -1, -2.3);
}

static void check_branch(void *user, const flinch_playback *playback, const flinch_montage_event *event) {
    (void)user;
    assert_true(flinch_montage_data(playback->set, event->montage)->notifies[event->index].branching);
    assert_true(flinch_player_time(playback->player) == event->time);
}

static stage *random_stage(uint64_t seed) {
    flinch_montage_def defs[MONTAGES];
    flinch_section_def sections[MONTAGES][SECTIONS];
    flinch_notify_def notifies[MONTAGES][NOTIFIES];
    for (int m = 0; m < MONTAGES; m++) {
        flinch_montage_def *def = &defs[m];
        *def = plain_montage(names[m]);
        for (int i = 0; i < SECTIONS; i++) {
            int32_t link = random_below(&seed, 3 * SECTIONS);
            sections[m][i] = (flinch_section_def){names[i], i ? i * 0.5 + random_time(&seed, 3) : 0,
                                                  link < SECTIONS ? names[link] : NULL, link == SECTIONS};
        }
        for (int i = 0; i < NOTIFIES; i++) {
            double time = random_time(&seed, i % 2 ? 19 : 20), length = 0.1 + random_time(&seed, 12);
            notifies[m][i] = (flinch_notify_def){names[i], time, i % 2 ? fmin(length, 2 - time) : 0,
                                                 random_below(&seed, 3) == 0};
        }
        def->sections = sections[m];
        def->section_count = SECTIONS;
        def->notifies = notifies[m];
        def->notify_count = NOTIFIES;
        def->slot = m ? NULL : "apart";
        def->rate_scale = random_rate(&seed);
        def->blend_in = random_time(&seed, 5);
        def->blend_out = random_time(&seed, 5);
        def->blend_in_curve = (flinch_blend_curve)random_below(&seed, 5);
        def->blend_out_curve = (flinch_blend_curve)random_below(&seed, 5);
        def->blend_out_trigger = PICK(&seed, -1, -1, 0, 0.2, 0.7);
        def->auto_blend_out = random_below(&seed, 5) > 0;
    }
    flinch_montage_set_def def = timeline_set(defs, MONTAGES);
    def.slots = &(flinch_slot_def){"apart", "apart"};
    def.slot_count = 1;
    def.instance_capacity = 4;
    stage *on = stage_open(def);
    on->playback.sink.branch = check_branch;
    return on;
}

/* Refusals are part of the game, so no status is checked. */
static void random_command(stage *on, uint64_t *seed) {
    const flinch_playback *playback = &on->playback;
    flinch_play_def play = flinch_default_play_def(random_below(seed, MONTAGES));
    flinch_instance id = flinch_player_find(on->set, on->player, play.montage) - (random_below(seed, 6) == 0);
    const char *section = names[random_below(seed, SECTIONS)], *next = names[random_below(seed, SECTIONS)];
    double time = random_time(seed, 20);
    int32_t command = random_below(seed, 13);
    play.rate = random_rate(seed);
    play.section = command == 0 ? section : NULL;
    play.position = command == 1 ? time : -1;
    play.stop_group = command != 2;
    if (command < 4)
        flinch_player_play(playback, &play, NULL);
    else if (command == 4)
        flinch_player_stop(playback, id, time / 4 - 0.1);
    else if (command < 7)
        (command == 5 ? flinch_player_pause : flinch_player_resume)(playback, id);
    else if (command == 7)
        flinch_player_set_rate(playback, id, play.rate);
    else if (command < 10)
        flinch_player_set_position(playback, id, time, (flinch_seek)(command - 8), FLINCH_DEFAULT_BLEND);
    else if (command == 10)
        flinch_player_jump(playback, id, section, FLINCH_DEFAULT_BLEND);
    else
        flinch_player_set_next(playback, id, section, command == 11 ? next : NULL);
}

static void check_guarantees(const stage *on) {
    struct life {
        bool started, blended_out, completed, interrupted, ended;
        uint32_t open;
    } lives[COMMANDS + 1] = {0};
    for (int32_t i = 0; i < on->queue.count; i++) {
        const flinch_montage_event *event = &on->events[i];
        flinch_montage_event_kind kind = event->kind;
        struct life *life = &lives[event->instance];
        assert_true(i == 0 || event->time >= event[-1].time);
        assert_true(life->started != (kind == FLINCH_MONTAGE_STARTED) && !life->ended);
        assert_true((life->completed || life->interrupted) == (kind == FLINCH_MONTAGE_ENDED));
        if (kind == FLINCH_MONTAGE_NOTIFY_BEGIN || kind == FLINCH_MONTAGE_NOTIFY_END) {
            life->open ^= 1u << event->index;
            assert_int_equal(life->open >> event->index & 1, kind == FLINCH_MONTAGE_NOTIFY_BEGIN);
        }
        assert_false(kind == (life->blended_out ? FLINCH_MONTAGE_BLEND_OUT : FLINCH_MONTAGE_COMPLETED));
        life->started = true;
        life->blended_out |= kind == FLINCH_MONTAGE_BLEND_OUT;
        life->completed |= kind == FLINCH_MONTAGE_COMPLETED;
        life->interrupted |= kind == FLINCH_MONTAGE_INTERRUPTED;
        life->ended |= kind == FLINCH_MONTAGE_ENDED;
    }
    for (int i = 0; i <= COMMANDS; i++)
        assert_true(lives[i].started == lives[i].ended && !lives[i].open);
    assert_int_equal(on->queue.owed, 0);
}

static double seen_after(const stage *future, double now, flinch_instance id, flinch_montage_event_kind kind,
                         const char *name) {
    for (const flinch_montage_event *event = future->events; event < future->events + future->queue.count;
         event++)
        if (event->instance == id && event->kind == kind && (!name || strcmp(name, event->name) == 0))
            return event->time - now;
    return FLINCH_NEVER;
}

static void check_prediction(const stage *on, const stage *future, flinch_instance id,
                             flinch_montage_event_kind kind, const char *name) {
    double seconds;
    check_ok(flinch_player_predict(&on->playback, id, kind, name, &seconds));
    check_near(seconds, seen_after(future, flinch_player_time(on->player), id, kind, name), TOLERANCE);
}

/* Lets a copy of the player run on untouched, for longer than any way through a montage. */
static void check_predictions(const stage *on, stage *future) {
    double now = flinch_player_time(on->player);
    memcpy(future->player, on->player, flinch_player_size(on->set));
    future->queue.count = 0;
    stage_run(future, now + 20, 0.7);
    assert_true(future->queue.count < STAGE_EVENTS / 2);
    flinch_instance ids[FLINCH_MAX_INSTANCES];
    for (int32_t n = flinch_player_instances(on->set, on->player, ids, FLINCH_MAX_INSTANCES); n--;) {
        flinch_instance_info info = stage_query(on, ids[n]);
        assert_true(info.weight >= 0 && info.weight <= 1);
        check_near(info.timing.ends_in, seen_after(future, now, ids[n], FLINCH_MONTAGE_ENDED, NULL),
                   TOLERANCE);
        if (info.phase == FLINCH_INSTANCE_ACTIVE)
            check_near(info.timing.blend_out_in,
                       seen_after(future, now, ids[n], FLINCH_MONTAGE_BLEND_OUT, NULL), TOLERANCE);
        for (flinch_montage_event_kind kind = 0; flinch_montage_event_kind_name(kind); kind++)
            check_prediction(on, future, ids[n], kind, NULL);
        for (int i = 0; i < SECTIONS; i++) {
            check_prediction(on, future, ids[n], FLINCH_MONTAGE_SECTION, names[i]);
            check_prediction(on, future, ids[n], i % 2 ? FLINCH_MONTAGE_NOTIFY_END : FLINCH_MONTAGE_NOTIFY,
                             names[i]);
        }
    }
}

/* A player loaded from saved instances, on another clock, stands where the first does. */
static void check_reload(const stage *on, stage *other) {
    flinch_saved_instance saved[FLINCH_MAX_INSTANCES];
    flinch_instance ids[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_player_save(on->set, on->player, saved, FLINCH_MAX_INSTANCES);
    flinch_player_instances(on->set, on->player, ids, count);
    flinch_player_init(other->set, other->player);
    other->queue.count = other->queue.owed = 0;
    stage_run(other, 1000, 1000);
    check_ok(flinch_player_load(&other->playback, saved, count));
    for (int32_t i = 0; i < count; i++) {
        flinch_instance_info first = stage_query(on, ids[i]),
                             second = stage_query(other, (flinch_instance)i + 1);
        check_near(second.position, first.position, TOLERANCE);
        check_near(second.weight, first.weight, TOLERANCE);
        check_near(second.timing.ends_in, first.timing.ends_in, TOLERANCE);
    }
    stage_run(other, 1001, 1);
    check_ok(flinch_player_stop_all(&other->playback, 0));
    check_guarantees(other);
}

/* `future`, if given, is used to check on the way. */
static void perform(stage *on, uint64_t seed, double step, stage *future) {
    double at = 0;
    for (int i = 0; i < COMMANDS; i++) {
        at += random_time(&seed, 6);
        stage_run(on, at, step);
        random_command(on, &seed);
        if (future) {
            check_predictions(on, future);
            check_reload(on, future);
        }
    }
    check_ok(flinch_player_stop_all(&on->playback, 0));
    check_guarantees(on);
}

TEST(guarantees_and_predictions_hold_at_any_step) {
    for (uint64_t seed = 1; seed <= 300; seed++) {
        stage *coarse = random_stage(seed), *fine = random_stage(seed), *future = random_stage(seed);
        uint64_t draw = seed;
        perform(coarse, seed * 977, 1, future);
        perform(fine, seed * 977, random_below(&draw, 2) ? random_between(&draw, 0.001f, 0.1f) : 0.01, NULL);
        assert_int_equal(coarse->queue.count, fine->queue.count);
        for (int32_t i = 0; i < fine->queue.count; i++) {
            const flinch_montage_event *a = &coarse->events[i], *b = &fine->events[i];
            assert_true(a->kind == b->kind && a->instance == b->instance && a->index == b->index);
            check_near(a->time, b->time, TOLERANCE);
        }
        stage_close(coarse);
        stage_close(fine);
        stage_close(future);
    }
}

static void check_forecast(const stage *on, const flinch_play_def *play, flinch_montage_event_kind kind,
                           const char *name) {
    double seconds;
    check_ok(flinch_montage_predict(on->set, play, kind, name, &seconds, NULL));
    check_near(seconds, seen_after(on, on->events[0].time, 1, kind, name), TOLERANCE);
}

TEST(predictions_made_before_playing_hold) {
    for (uint64_t seed = 1; seed <= 500; seed++) {
        stage *on = random_stage(seed);
        uint64_t draw = seed * 977;
        flinch_play_def play = flinch_default_play_def(random_below(&draw, MONTAGES));
        play.rate = random_rate(&draw);
        play.section = seed % 3 == 0 ? names[random_below(&draw, SECTIONS)] : NULL;
        play.position = seed % 3 == 1 ? random_time(&draw, 20) : -1;
        stage_run(on, random_between(&draw, 0, 86400), 86400);
        check_ok(flinch_player_play(&on->playback, &play, NULL));
        stage_run(on, on->events[0].time + 20, random_between(&draw, 0.01f, 1));
        for (flinch_montage_event_kind kind = 0; flinch_montage_event_kind_name(kind); kind++)
            check_forecast(on, &play, kind, NULL);
        for (int i = 0; i < SECTIONS; i++) {
            check_forecast(on, &play, FLINCH_MONTAGE_SECTION, names[i]);
            check_forecast(on, &play, i % 2 ? FLINCH_MONTAGE_NOTIFY_BEGIN : FLINCH_MONTAGE_NOTIFY, names[i]);
        }
        stage_close(on);
    }
}

TEST(guarantees_hold_in_a_queue_that_fills) {
    for (uint64_t seed = 1; seed <= 300; seed++) {
        stage *on = random_stage(seed);
        on->queue.capacity = (int32_t)(seed % 40);
        perform(on, seed * 977, 0.1, NULL);
        stage_close(on);
    }
}

TEST(damaged_saved_instances_are_refused_or_play_out) {
    int32_t refusals = 0;
    for (uint64_t seed = 1; seed <= 2000; seed++) {
        stage *on = random_stage(seed % 50);
        uint64_t draw = seed;
        flinch_saved_instance saved;
        stage_play(on, 1, 1);
        assert_true(flinch_player_save(on->set, on->player, &saved, 1) == 1);
        flinch_player_init(on->set, on->player);
        on->queue.count = on->queue.owed = 0;
        for (int i = 0; i < 3; i++)
            ((uint8_t *)&saved)[random_below(&draw, sizeof saved)] ^= (uint8_t)(1 << random_below(&draw, 8));
        flinch_status status = flinch_player_load(&on->playback, &saved, 1);
        assert_true(status == FLINCH_OK || (status == FLINCH_BAD_SNAPSHOT && !on->queue.count));
        refusals += status != FLINCH_OK;
        stage_run(on, 3, 1);
        check_ok(flinch_player_stop_all(&on->playback, 0));
        check_guarantees(on);
        stage_close(on);
    }
    check_above(refusals, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(guarantees_and_predictions_hold_at_any_step),
                                       cmocka_unit_test(predictions_made_before_playing_hold),
                                       cmocka_unit_test(guarantees_hold_in_a_queue_that_fills),
                                       cmocka_unit_test(damaged_saved_instances_are_refused_or_play_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
