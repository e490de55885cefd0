#include "montage_stage.h"

#include <stdio.h>

flinch_montage_def plain_montage(const char *name) {
    static const flinch_segment_def whole = {.clip = "clip", .end = -1, .rate = 1, .loops = 1};
    flinch_montage_def def = flinch_default_montage_def(name);
    def.segments = &whole;
    def.segment_count = 1;
    return def;
}

flinch_montage_set_def timeline_set(const flinch_montage_def *montages, int32_t count) {
    static const char *const name = "clip";
    static const float duration = 2;
    flinch_montage_set_def def = flinch_default_montage_set_def();
    def.montages = montages;
    def.montage_count = count;
    def.clip_names = &name;
    def.clip_durations = &duration;
    def.clip_count = 1;
    return def;
}

stage *stage_open(flinch_montage_set_def def) {
    stage *on = malloc(sizeof *on);
    check(on, "out of memory");
    check(flinch_montage_set_create(&def, &on->set, &on->error) == FLINCH_OK, "%s", on->error.message);
    on->player = flinch_player_init(on->set, malloc(flinch_player_size(on->set)));
    on->queue = (flinch_montage_queue){.events = on->events, .capacity = STAGE_EVENTS};
    on->playback = (flinch_playback){.set = on->set,
                                     .player = on->player,
                                     .sink = flinch_montage_queue_sink(&on->queue),
                                     .error = &on->error};
    return on;
}

void stage_close(stage *on) {
    free(on->player);
    flinch_montage_set_destroy(on->set);
    free(on);
}

flinch_instance stage_play(stage *on, int32_t montage, double rate) {
    flinch_play_def def = flinch_default_play_def(montage);
    flinch_instance instance = 0;
    def.rate = rate;
    check_ok(flinch_player_play(&on->playback, &def, &instance));
    return instance;
}

void stage_run(stage *on, double until, double step) {
    while (flinch_player_time(on->player) + step < until)
        check_ok(flinch_player_advance(&on->playback, step));
    check_ok(flinch_player_advance_to(&on->playback, fmax(until, flinch_player_time(on->player))));
}

flinch_instance_info stage_query(const stage *on, flinch_instance instance) {
    flinch_instance_info info;
    check_ok(flinch_player_query(on->set, on->player, instance, &info));
    return info;
}

int32_t stage_count(const stage *on, flinch_montage_event_kind kind) {
    int32_t count = 0;
    for (int32_t i = 0; i < on->queue.count; i++)
        count += on->events[i].kind == kind;
    return count;
}

void stage_expect(stage *on, const char *wanted) {
    char got[2048] = "";
    for (int32_t i = 0; i < on->queue.count; i++) {
        const flinch_montage_event *event = &on->events[i];
        size_t used = strlen(got);
        (void)snprintf(got + used, sizeof got - used, "%s%s%s%s@%.6g", i ? " " : "",
                       flinch_montage_event_kind_name(event->kind), event->name ? ":" : "",
                       event->name ? event->name : "", event->time);
    }
    check(strcmp(got, wanted) == 0, "got:    %s\nwanted: %s", got, wanted);
    on->queue.count = 0;
}
