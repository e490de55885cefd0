/* Predictions, made by playing a copy of the instance and watching for the event. */
#include "montage/state.h"

/* A player with room for one instance. */
typedef struct dry_run {
    flinch_player player;
    draft only;
    flinch_montage_event_kind kind;
    const char *name;
    double seen_at;
    flinch_timing timing;
} dry_run;

static bool watch(void *user, const flinch_montage_event *event) {
    dry_run *trial = user;
    if (event->kind == FLINCH_MONTAGE_STARTED)
        trial->timing = event->timing;
    if (event->kind == trial->kind &&
        (!trial->name || (event->name && strcmp(event->name, trial->name) == 0)))
        trial->seen_at = fmin(trial->seen_at, event->time);
    return true;
}

static flinch_playback start_dry_run(const flinch_montage_set *set, dry_run *trial,
                                     flinch_montage_event_kind kind, const char *name, flinch_error *error) {
    *trial = (dry_run){.kind = kind, .name = name, .seen_at = FLINCH_NEVER};
    return (flinch_playback){
        .set = set, .player = &trial->player, .sink = {.emit = watch, .user = trial}, .error = error};
}

/* Twice through every section, a loop has shown all that it ever will. */
static double play_until_seen(const flinch_playback *playback, dry_run *trial) {
    instance *one = &trial->only.head;
    const montage *played = montage_of(playback->set, one);
    int32_t most_exits = 2 * played->def.section_count + one->loops_left;
    for (int32_t exits = 0;
         trial->seen_at == FLINCH_NEVER && trial->player.occupied && exits <= most_exits;) {
        due next = flinch_plan_next(played, one);
        if (next.time == FLINCH_NEVER)
            break;
        flinch_montage_event event;
        trial->player.now = fmax(trial->player.now, next.time);
        flinch_instance_fire(playback, one, next, &event);
        exits += next.kind == DUE_EXIT;
    }
    return trial->seen_at;
}

static flinch_status check_question(const montage *played, flinch_montage_event_kind kind, const char *name,
                                    const double *seconds, flinch_error *error) {
    bool of_notify = kind == FLINCH_MONTAGE_NOTIFY || kind == FLINCH_MONTAGE_NOTIFY_BEGIN ||
                     kind == FLINCH_MONTAGE_NOTIFY_END;
    name_list notifies = NAMES_OF(played->def.notifies, played->def.notify_count);
    int32_t section;
    if (!seconds || !flinch_montage_event_kind_name(kind))
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "a prediction needs a kind of event and a place for the result");
    if (!name)
        return FLINCH_OK;
    if (kind == FLINCH_MONTAGE_SECTION)
        return flinch_section_find(played, name, &section, error);
    if (!of_notify)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "only sections and notifies have names");
    for (int32_t i = 0; i < notifies.count; i++) {
        const flinch_notify_def *notify = &played->def.notifies[i];
        if (strcmp(notify->name, name) == 0 && (notify->duration > 0) == (kind != FLINCH_MONTAGE_NOTIFY))
            return FLINCH_OK;
    }
    if (flinch_names_find(notifies, name) != FLINCH_NONE)
        return FAIL(error, FLINCH_UNKNOWN_NOTIFY,
                    "montage \"%.100s\": notify \"%.100s\" %s a state, so has no %s", played->def.name, name,
                    kind == FLINCH_MONTAGE_NOTIFY ? "is" : "is not", flinch_montage_event_kind_name(kind));
    flinch_names_explain(notifies, "notify", name, "montage", played->def.name, FLINCH_UNKNOWN_NOTIFY, error);
    return FLINCH_UNKNOWN_NOTIFY;
}

flinch_status flinch_player_predict(const flinch_playback *playback, flinch_instance id,
                                    flinch_montage_event_kind kind, const char *name, double *seconds) {
    instance *one;
    TRY(flinch_playback_find(playback, id, &one));
    const montage *played = montage_of(playback->set, one);
    TRY(check_question(played, kind, name, seconds, playback->error));
    double now = playback->player->now;
    if (one->interrupted) { /* only its end is left, however many laps away */
        *seconds = kind == FLINCH_MONTAGE_ENDED ? flinch_plan_timing(played, one, now).ends_in : FLINCH_NEVER;
        return FLINCH_OK;
    }
    dry_run trial;
    flinch_playback copy = start_dry_run(playback->set, &trial, kind, name, NULL);
    trial.player.now = now;
    trial.player.occupied = 1;
    memcpy(&trial.only, one, playback->set->instance_size);
    *seconds = play_until_seen(&copy, &trial) - now;
    return FLINCH_OK;
}

flinch_status flinch_montage_predict(const flinch_montage_set *set, const flinch_play_def *def,
                                     flinch_montage_event_kind kind, const char *name, double *seconds,
                                     flinch_error *error) {
    const flinch_play_def defaults = flinch_default_play_def(FLINCH_NONE);
    def = def ? def : &defaults;
    dry_run trial;
    flinch_playback playback = start_dry_run(set, &trial, kind, name, error);
    TRY(flinch_player_play(&playback, def, NULL));
    TRY(check_question(montage_at(set, def->montage), kind, name, seconds, error));
    *seconds = play_until_seen(&playback, &trial);
    return FLINCH_OK;
}

flinch_status flinch_montage_timing(const flinch_montage_set *set, const flinch_play_def *def,
                                    flinch_timing *timing, flinch_error *error) {
    if (!timing)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a timing needs a place for the result");
    dry_run trial;
    flinch_playback playback = start_dry_run(set, &trial, FLINCH_MONTAGE_STARTED, NULL, error);
    TRY(flinch_player_play(&playback, def, NULL));
    *timing = trial.timing;
    return FLINCH_OK;
}
