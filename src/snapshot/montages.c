/* A snapshot's montages. They outlive changes to the rig: one whose timeline has changed carries on from the
 * same share of its length, and one that is gone is left out. */
#include "snapshot/snapshot.h"

#include "montage/state.h"

/* Room for a player of any set. */
typedef struct trial_player {
    flinch_player head;
    draft seats[FLINCH_MAX_INSTANCES];
    planar targets[FLINCH_MAX_WARP_NAMES];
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

static void gather_seams(snapshot *shot) {
    const flinch_player *player = shot->context.self->player;
    for (const seam *shown = player->seams; shown < player->seams + player->seam_count; shown++) {
        flinch_instance owner = instance_at(shot->context.self->rig->montages, player, shown->owner)->id;
        float age = (float)(player->now - shown->since);
        for (int32_t i = 0; i < shot->contents.montage_count && age < shown->blend; i++)
            if (shot->context.instances[i] == owner)
                shot->seams[shot->contents.seam_count++] = (seam_record){i,
                                                                         shown->from_segment,
                                                                         shown->to_segment,
                                                                         age,
                                                                         shown->blend,
                                                                         shown->from_time,
                                                                         shown->from_speed,
                                                                         shown->to_time,
                                                                         shown->to_speed};
    }
}

void flinch_snapshot_gather_montages(snapshot *shot) {
    const character *self = shot->context.self;
    const flinch_montage_set *set = self->rig->montages;
    flinch_saved_instance saved[FLINCH_MAX_INSTANCES];
    flinch_player_instances(set, self->player, shot->context.instances, FLINCH_MAX_INSTANCES);
    shot->contents.montage_count = flinch_player_save(set, self->player, saved, FLINCH_MAX_INSTANCES);
    for (int32_t i = 0; i < shot->contents.montage_count; i++) {
        flinch_instance_info info = {0};
        assert_ok(flinch_player_query(set, self->player, shot->context.instances[i], &info));
        const instance *one = flinch_instances_find(set, self->player, shot->context.instances[i]);
        bool own_slot = one->slot == montage_of(set, one)->slot;
        shot->montages[i] =
            (montage_record){.name = flinch_hash_name(flinch_montage_data(set, info.montage)->name),
                             .layout = layout_of(set, info.montage),
                             .progress = info.position / flinch_montage_length(set, info.montage),
                             .rate = info.rate,
                             .paused = info.paused,
                             .fading = info.phase != FLINCH_INSTANCE_ACTIVE,
                             .clip = one->plain ? one->source : FLINCH_NONE,
                             .slot = own_slot ? 0 : flinch_hash_name(set->slots[one->slot].name),
                             .saved = saved[i]};
    }
    gather_seams(shot);
}

static int32_t find_hashed(name_list list, uint64_t name) {
    for (int32_t i = 0; i < list.count; i++)
        if (flinch_hash_name(flinch_names_at(list, i)) == name)
            return i;
    return FLINCH_NONE;
}

static int32_t find_montage(const flinch_montage_set *set, const montage_record *record) {
    if (record->clip != FLINCH_NONE)
        return flinch_default_clip_play_def(record->clip).montage;
    return find_hashed(NAMES_OF(set->def.montages, set->def.montage_count), record->name);
}

static flinch_playback trial_playback(const character *self, trial_player *memory) {
    const flinch_montage_set *set = self->rig->montages;
    flinch_playback playback = {.set = set, .player = flinch_player_init(set, memory)};
    assert_ok(flinch_player_advance_to(&playback, self->state.clock));
    return playback;
}

/* False if there is nothing of it to carry on. */
static bool fit(const character *self, const montage_record *record, flinch_saved_instance *saved,
                bool *unchanged) {
    const flinch_montage_set *set = self->rig->montages;
    *saved = record->saved;
    saved->montage = find_montage(set, record);
    int32_t into =
        record->slot ? find_hashed(NAMES_OF(set->slots, set->slot_count), record->slot) : FLINCH_NONE;
    if (saved->montage == FLINCH_NONE || (record->slot && into == FLINCH_NONE))
        return false;
    flinch_saved_set_slot(saved, into);
    trial_player memory;
    flinch_playback trial = trial_playback(self, &memory);
    *unchanged =
        record->layout == layout_of(set, saved->montage) && flinch_player_load(&trial, saved, 1) == FLINCH_OK;
    if (*unchanged)
        return true;
    flinch_play_def def = flinch_saved_play_def(saved);
    def.slot = record->slot ? set->slots[into].name : NULL;
    def.position = record->progress * flinch_montage_length(set, saved->montage);
    def.rate = record->rate;
    def.blend_in = 0;
    flinch_instance resumed = 0;
    if (record->fading || flinch_player_play(&trial, &def, &resumed) != FLINCH_OK)
        return false;
    if (record->paused)
        assert_ok(flinch_player_pause(&trial, resumed));
    return flinch_player_save(set, trial.player, saved, 1) == 1;
}

/* Sums the room in the queue that the events take, with what they promise. */
static bool count_room(void *user, const flinch_montage_event *event) {
    *(int32_t *)user += event->owed < 0 ? 0 : 1 + event->owed;
    return true;
}

flinch_status flinch_snapshot_prepare_montages(snapshot *shot, montage_load *load) {
    const character *self = shot->context.self;
    flinch_world *world = self->world;
    load->count = 0;
    for (int32_t i = 0; i < shot->contents.montage_count; i++)
        if (fit(self, &shot->montages[i], &load->saved[load->count], &load->unchanged[load->count]))
            load->records[load->count++] = i;
        else
            note_loss(shot, FLINCH_LOST_MONTAGE, 1, shot->montage_names[i]);

    int32_t room = shot->loss_count;
    trial_player memory;
    flinch_playback trial = trial_playback(self, &memory);
    trial.sink = (flinch_montage_sink){.emit = count_room, .user = &room};
    trial.error = &world->error;
    TRY(flinch_player_load(&trial, load->saved, load->count));
    if (!flinch_events_have_room(world, room))
        return FAIL(&world->error, FLINCH_QUEUE_FULL,
                    "the event queue has no room for the snapshot's events; load it after the next frame");
    return FLINCH_OK;
}

/* `first` is the handle of the first montage that was started. */
static void restore_seams(character *self, const montage_load *load, const snapshot *shot,
                          flinch_instance first) {
    const flinch_montage_set *set = self->rig->montages;
    for (const seam_record *stored = shot->seams; stored < shot->seams + shot->contents.seam_count; stored++)
        for (int32_t i = 0; i < load->count; i++) {
            const instance *owner = flinch_instances_find(set, self->player, first + (uint32_t)i);
            if (owner && load->records[i] == stored->montage && load->unchanged[i])
                flinch_seam_restore(set, self->player, owner,
                                    (seam){self->player->now - (double)stored->age, stored->blend,
                                           stored->from_time, stored->from_speed, stored->to_time,
                                           stored->to_speed, (uint8_t)stored->from_segment,
                                           (uint8_t)stored->to_segment, 0});
        }
}

void flinch_snapshot_start_montages(character *self, const montage_load *load, snapshot *shot) {
    flinch_playback playback = flinch_character_player(self);
    flinch_instance first = self->player->newest + 1;
    assert_ok(flinch_player_load(&playback, load->saved, load->count));
    for (int32_t i = 0; i < load->count; i++) {
        flinch_instance_info info;
        flinch_instance handle = first + (uint32_t)i;
        bool alive = flinch_player_query(playback.set, self->player, handle, &info) == FLINCH_OK &&
                     info.phase != FLINCH_INSTANCE_INTERRUPTED;
        shot->context.instances[load->records[i]] = alive ? handle : 0;
    }
    restore_seams(self, load, shot, first);
}
