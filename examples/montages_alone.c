/* A three-hit combo with input windows, for a game that samples its own clips: no skeleton, mesh or physics.
 */
#include <flinch/player.h>

#include <stdio.h>
#include <stdlib.h>

#define FRAME (1.0 / 60)

typedef struct fighter {
    flinch_playback playback;
    flinch_instance combo;
    const char *open_window; /* the hit that a press would lead to now, or NULL */
    double promised_end;
    int strikes;
} fighter;

static flinch_error error;

static void require(flinch_status status) {
    if (status == FLINCH_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", flinch_status_name(status), error.message);
    exit(EXIT_FAILURE);
}

/* Each hit ends the montage, unless a press links it on. A window has the name of the hit that it leads to.
 */
static flinch_montage_set *make_combo(void) {
    const char *const clips[] = {"jab", "cross", "hook"};
    const float durations[] = {0.6f, 0.6f, 0.9f};
    const flinch_segment_def segments[] = {flinch_default_segment_def("jab"),
                                           flinch_default_segment_def("cross"),
                                           flinch_default_segment_def("hook")};
    const flinch_section_def sections[] = {{.name = "one", .start = 0, .ends = true},
                                           {.name = "two", .start = 0.6, .ends = true},
                                           {.name = "three", .start = 1.2, .ends = true}};
    const flinch_notify_def notifies[] = {{.name = "strike", .time = 0.2},
                                          {.name = "two", .time = 0.15, .duration = 0.25},
                                          {.name = "strike", .time = 0.8},
                                          {.name = "three", .time = 0.75, .duration = 0.25},
                                          {.name = "strike", .time = 1.5}};
    flinch_montage_def combo = flinch_default_montage_def("combo");
    combo.segments = segments;
    combo.segment_count = 3;
    combo.sections = sections;
    combo.section_count = 3;
    combo.notifies = notifies;
    combo.notify_count = 5;
    combo.blend_in = combo.blend_out = 0.1;

    flinch_montage_set_def def = flinch_default_montage_set_def();
    def.montages = &combo;
    def.montage_count = 1;
    def.clip_names = clips;
    def.clip_durations = durations;
    def.clip_count = 3;
    flinch_montage_set *set = NULL;
    require(flinch_montage_set_create(&def, &set, &error));
    return set;
}

static void press_attack(fighter *self) {
    const flinch_playback *playback = &self->playback;
    flinch_instance_info info;
    if (flinch_player_query(playback->set, playback->player, self->combo, &info) != FLINCH_OK ||
        !info.playing) {
        flinch_play_def play = flinch_default_play_def(flinch_montage_find(playback->set, "combo"));
        play.rate = 1.25;
        require(flinch_player_play(playback, &play, &self->combo));
    } else if (self->open_window) {
        require(flinch_player_set_next(playback, self->combo, info.section_name, self->open_window));
    }
    double now = flinch_player_time(playback->player), ends_in = 0;
    require(flinch_player_predict(playback, self->combo, FLINCH_MONTAGE_ENDED, NULL, &ends_in));
    self->promised_end = now + ends_in;
    printf("%.3f s  pressed: it will end at %.3f s\n", now, self->promised_end);
}

static void react(fighter *self, const flinch_montage_event *event) {
    printf("%.3f s  %s %s\n", event->time, flinch_montage_event_kind_name(event->kind),
           event->name ? event->name : "");
    if (event->kind == FLINCH_MONTAGE_NOTIFY_BEGIN)
        self->open_window = event->name;
    else if (event->kind == FLINCH_MONTAGE_NOTIFY_END)
        self->open_window = NULL;
    else if (event->kind == FLINCH_MONTAGE_NOTIFY) /* the only plain one is "strike" */
        self->strikes++;
}

/* A game would sample each layer's clip, and blend it over its pose by the weight. */
static void pose(const flinch_playback *playback) {
    flinch_layer layers[FLINCH_MAX_LAYERS];
    int32_t count = flinch_player_layers(playback->set, playback->player, layers, FLINCH_MAX_LAYERS);
    for (int32_t i = 0; i < count; i++)
        printf("%.3f s  shows %s at %.3f s, with weight %.2f\n", flinch_player_time(playback->player),
               flinch_montage_set_data(playback->set)->clip_names[layers[i].clip], (double)layers[i].time,
               (double)layers[i].weight);
}

int main(void) {
    flinch_montage_set *set = make_combo();
    flinch_montage_event events[64];
    flinch_montage_queue queue = {.events = events, .capacity = 64};
    fighter hero = {.playback = {.set = set,
                                 .player = flinch_player_init(set, malloc(flinch_player_size(set))),
                                 .sink = flinch_montage_queue_sink(&queue),
                                 .error = &error}};
    double ended_at = FLINCH_NEVER;
    for (int frame = 0; frame < 120; frame++) {
        if (frame == 0 || frame == 14 || frame == 30 || frame == 44) /* the third press misses its window */
            press_attack(&hero);
        require(flinch_player_advance(&hero.playback, FRAME));
        for (int32_t i = 0; i < queue.count; i++) {
            react(&hero, &events[i]);
            if (events[i].kind == FLINCH_MONTAGE_ENDED)
                ended_at = events[i].time;
        }
        queue.count = 0;
        if (frame % 32 == 2)
            pose(&hero.playback);
    }
    free(hero.playback.player);
    flinch_montage_set_destroy(set);
    return hero.strikes == 3 && fabs(ended_at - hero.promised_end) < 1e-4 ? EXIT_SUCCESS : EXIT_FAILURE;
}
