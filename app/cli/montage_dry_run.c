/* Plays a montage on a player of its own, so that what the command shows is what a game would get. */
#include "base/maths.h"
#include "cli/montage.h"

#include <stdlib.h>

/* Each notify may begin and end, and so may every state at each section. */
#define MOST_EVENTS (2 * FLINCH_MAX_NOTIFIES + (2 * FLINCH_MAX_NOTIFY_STATES + 2) * (FLINCH_MAX_SECTIONS + 1))
#define PEAK_SAMPLES 1001
#define PAST_ROUNDING (1 + 1e-12)

double dry_run_section_end(const dry_run *played, int32_t section) {
    return section + 1 < played->montage->section_count ? played->montage->sections[section + 1].start
                                                        : played->timing.length;
}

bool dry_run_is_faint(const dry_run *played) {
    return played->timing.blend_out_in < played->montage->blend_in && played->peak_weight < 0.9995f;
}

static void enter_section(dry_run *made, const flinch_montage_event *event) {
    for (int32_t i = 0; made->entered[event->index] && i < made->event_count; i++)
        if (made->events[i].kind == FLINCH_MONTAGE_SECTION && made->events[i].index == event->index)
            made->lap = event->time - made->events[i].time;
    double length = dry_run_section_end(made, event->index) - made->montage->sections[event->index].start;
    made->span = event->time + (made->lap > 0 ? 0 : length / fabs(made->rate));
    made->entered[event->index] = true;
    made->last_section = event->index;
    if (made->first_section == FLINCH_NONE)
        made->first_section = event->index;
}

static bool record(void *user, const flinch_montage_event *event) {
    dry_run *made = user;
    if (made->lap > 0 || made->event_count == MOST_EVENTS)
        return true;
    if (event->kind == FLINCH_MONTAGE_SECTION)
        enter_section(made, event);
    if (event->kind == FLINCH_MONTAGE_ENDED)
        made->span = event->time;
    made->events[made->event_count++] = *event;
    return true;
}

/* The span grows with each section that is entered. */
static flinch_status play_through(dry_run *made, flinch_playback playback) {
    playback.sink = (flinch_montage_sink){.emit = record, .user = made};
    TRY(flinch_player_play(&playback, &made->play, NULL));
    while (flinch_player_time(playback.player) < made->span)
        TRY(flinch_player_advance_to(&playback, made->span * PAST_ROUNDING));
    if (!flinch_player_idle(playback.player) && made->timing.ends_in != FLINCH_NEVER)
        TRY(flinch_player_advance(&playback, made->timing.ends_in));
    return FLINCH_OK;
}

/* Plays again, and writes the weight at `count` even steps from the start to `until`. */
static flinch_status weigh(const dry_run *made, const flinch_playback *playback, double until, float *weights,
                           int32_t count) {
    flinch_instance id;
    flinch_player_init(made->set, playback->player);
    TRY(flinch_player_play(playback, &made->play, &id));
    for (int32_t i = 0; i < count; i++) {
        flinch_instance_info info;
        TRY(flinch_player_advance_to(playback, until * i / (count - 1)));
        weights[i] =
            flinch_player_query(made->set, playback->player, id, &info) == FLINCH_OK ? info.weight : 0;
    }
    return FLINCH_OK;
}

static flinch_status perform(dry_run *made, const flinch_playback *playback) {
    TRY(play_through(made, *playback));
    TRY(weigh(made, playback, made->span, made->weights, DRY_RUN_WEIGHTS));
    made->peak_weight = 1;
    if (made->timing.blend_out_in >= made->montage->blend_in)
        return FLINCH_OK;
    float weights[PEAK_SAMPLES];
    TRY(weigh(made, playback, fmin(made->span, made->montage->blend_in), weights, PEAK_SAMPLES));
    made->peak_weight = 0;
    for (int32_t i = 0; i < PEAK_SAMPLES; i++)
        made->peak_weight = max_f(made->peak_weight, weights[i]);
    return FLINCH_OK;
}

flinch_status dry_run_make(const flinch_montage_set *set, const flinch_play_def *play, dry_run *made,
                           flinch_error *error) {
    *made = (dry_run){.set = set,
                      .montage = flinch_montage_data(set, play->montage),
                      .play = *play,
                      .first_section = FLINCH_NONE};
    TRY(flinch_montage_timing(set, play, &made->timing, error));
    made->rate = play->rate * made->montage->rate_scale;
    made->events = malloc(MOST_EVENTS * sizeof *made->events);
    flinch_playback playback = {
        .set = set, .player = flinch_player_init(set, malloc(flinch_player_size(set))), .error = error};
    flinch_status status = made->events && playback.player
                               ? perform(made, &playback)
                               : FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    free(playback.player);
    return status;
}

void dry_run_free(dry_run *made) {
    free(made->events);
}
