/* A snapshot's montages. They outlive changes to the rig: one whose timeline has changed carries on from the
 * same share of its length, and one that is gone is left out. */
#include "character/snapshot.h"
#include "montage/state.h"

/* Room for a player of any set. */
typedef struct trial_player {
    flinch_player head;
    draft seats[FLINCH_MAX_INSTANCES];
} trial_player;

static uint64_t hash_time(uint64_t hash, double seconds) {
    return flinch_hash_more(hash, (uint64_t)llround(seconds * 1e4));
}

/* Of all that a saved instance refers to by number or by position. */
static uint64_t layout_of(const flinch_montage_set *set, int32_t index) {
    const flinch_montage_def *def = flinch_montage_data(set, index);
    uint64_t hash = hash_time((uint64_t)def->segment_count, flinch_montage_length(set, index));
    for (int32_t i = 0; i < def->section_count; i++)
        hash = hash_time(hash ^ flinch_hash_name(def->sections[i].name), def->sections[i].start);
    for (int32_t i = 0; i < def->notify_count; i++)
        hash = hash_time(hash_time(hash ^ flinch_hash_name(def->notifies[i].name), def->notifies[i].time),
                         def->notifies[i].duration);
    return hash;
}

void flinch_snapshot_gather_montages(snapshot *shot) {
    const character *self = shot->context.self;
    const flinch_montage_set *set = self->rig->montages;
    flinch_saved_instance saved[FLINCH_MAX_INSTANCES];
    (void)flinch_player_instances(set, self->player, shot->context.instances, FLINCH_MAX_INSTANCES);
    shot->contents.montage_count = flinch_player_save(set, self->player, saved, FLINCH_MAX_INSTANCES);
    for (int32_t i = 0; i < shot->contents.montage_count; i++) {
        flinch_instance_info info = {0};
        (void)flinch_player_query(set, self->player, shot->context.instances[i], &info);
        shot->montages[i] =
            (montage_record){.name = flinch_hash_name(flinch_montage_data(set, info.montage)->name),
                             .layout = layout_of(set, info.montage),
                             .progress = info.position / info.timing.length,
                             .rate = info.rate,
                             .paused = info.paused,
                             .fading = info.phase != FLINCH_INSTANCE_ACTIVE,
                             .saved = saved[i]};
    }
}

static int32_t find_montage(const flinch_montage_set *set, uint64_t name) {
    for (int32_t i = 0; i < set->def.montage_count; i++)
        if (flinch_hash_name(flinch_montage_data(set, i)->name) == name)
            return i;
    return FLINCH_NONE;
}

static flinch_playback trial_playback(const character *self, trial_player *memory) {
    const flinch_montage_set *set = self->rig->montages;
    flinch_playback playback = {.set = set, .player = flinch_player_init(set, memory)};
    (void)flinch_player_advance_to(&playback, self->state.clock);
    return playback;
}

/* False if there is nothing of it to carry on. */
static bool fit(const character *self, const montage_record *record, flinch_saved_instance *saved) {
    const flinch_montage_set *set = self->rig->montages;
    *saved = record->saved;
    saved->montage = find_montage(set, record->name);
    if (saved->montage == FLINCH_NONE)
        return false;
    trial_player memory;
    flinch_playback trial = trial_playback(self, &memory);
    if (record->layout == layout_of(set, saved->montage) && flinch_player_load(&trial, saved, 1) == FLINCH_OK)
        return true;
    flinch_play_def def = flinch_default_play_def(saved->montage);
    def.position = record->progress * flinch_montage_length(set, saved->montage);
    def.rate = record->rate;
    def.blend_in = 0;
    flinch_instance resumed = 0;
    if (record->fading || flinch_player_play(&trial, &def, &resumed) != FLINCH_OK)
        return false;
    if (record->paused)
        (void)flinch_player_pause(&trial, resumed);
    return flinch_player_save(set, trial.player, saved, 1) == 1;
}

/* Sums the room in the queue that the events take, with what they promise. */
static bool count_room(void *user, const flinch_montage_event *event) {
    *(int32_t *)user += event->owed < 0 ? 0 : 1 + event->owed;
    return true;
}

flinch_status flinch_snapshot_prepare_montages(const snapshot *shot, montage_load *load) {
    const character *self = shot->context.self;
    flinch_world *world = self->world;
    load->count = 0;
    for (int32_t i = 0; i < shot->contents.montage_count; i++)
        if (fit(self, &shot->montages[i], &load->saved[load->count]))
            load->records[load->count++] = i;

    int32_t room = 0;
    trial_player memory;
    flinch_playback trial = trial_playback(self, &memory);
    trial.sink = (flinch_montage_sink){.emit = count_room, .user = &room};
    trial.error = &world->error;
    TRY(flinch_player_load(&trial, load->saved, load->count));
    if (!flinch_events_have_room(world, room))
        return FAIL(&world->error, FLINCH_QUEUE_FULL,
                    "the event queue has no room for the snapshot's montages; load it after the next frame");
    return FLINCH_OK;
}

void flinch_snapshot_start_montages(character *self, const montage_load *load, snapshot_context *context) {
    flinch_playback playback = flinch_character_player(self);
    flinch_instance first = self->player->newest + 1;
    (void)flinch_player_load(&playback, load->saved, load->count);
    for (int32_t i = 0; i < load->count; i++) {
        flinch_instance_info info;
        flinch_instance handle = first + (uint32_t)i;
        bool alive = flinch_player_query(playback.set, self->player, handle, &info) == FLINCH_OK &&
                     info.phase != FLINCH_INSTANCE_INTERRUPTED;
        context->instances[load->records[i]] = alive ? handle : 0;
    }
}
