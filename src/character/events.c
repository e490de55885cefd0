/* The world's event queue, and the way of montage events into it. */
#include "character/world.h"

double flinch_character_now(const character *self) {
    return self->world->advancing == self ? flinch_player_time(self->player) + self->state.lag
                                          : self->state.now;
}

flinch_event flinch_event_make(const flinch_world *world, const character *self, flinch_event_kind kind) {
    flinch_event event;
    memset(&event, 0, sizeof event);
    event.kind = kind;
    event.time = self ? flinch_character_now(self) : world->state.time;
    if (self) {
        event.character = self->id;
        event.user_data = self->state.user_data;
    }
    return event;
}

/* Admits the event if it leaves `spare` places free, beside those promised to closing events. It
 * changes their number by `promises`, which is negative for a closing event. */
static bool admit(flinch_world *world, const flinch_event *event, int32_t promises, int32_t spare) {
    event_queue *queue = &world->state.queue;
    if (promises >= 0 && queue->count + queue->promised + 1 + promises + spare > queue->capacity) {
        queue->dropped += queue->dropped < INT32_MAX;
        return false;
    }
    queue->promised += promises;
    assert(queue->promised >= 0 && queue->count < queue->capacity);
    world->events[queue->count++] = *event;
    return true;
}

void flinch_event_push(flinch_world *world, const flinch_event *event) {
    admit(world, event, 0, 0);
}

void flinch_event_push_minor(flinch_world *world, const flinch_event *event) {
    admit(world, event, 0, world->state.queue.capacity / 4);
}

bool flinch_events_have_room(const flinch_world *world, int32_t count) {
    const event_queue *queue = &world->state.queue;
    return queue->count + queue->promised + count + (count ? queue->capacity / 4 : 1) <= queue->capacity;
}

/* It names something in the rig of a character that is gone. */
static bool is_orphan(const flinch_world *world, const flinch_event *event) {
    return (event->kind == FLINCH_EVENT_MONTAGE || event->kind == FLINCH_EVENT_CLIP_NOTIFY) &&
           event->as.montage.name && !flinch_character_peek(world, event->character);
}

void flinch_events_retire(flinch_world *world) {
    event_queue *queue = &world->state.queue;
    queue->count -= queue->published;
    memmove(world->events, world->events + queue->published, (size_t)queue->count * sizeof *world->events);
    queue->published = 0;
    bool names_kept = false;
    for (int32_t i = 0; i < queue->count && queue->names_used; i++)
        names_kept |= is_orphan(world, &world->events[i]);
    if (!names_kept)
        queue->names_used = 0;
}

/* The queue's own copy of a name; "" if there is no room for one. */
static const char *keep_name(event_queue *queue, const char *name) {
    size_t size = strlen(name) + 1, at = 0;
    while (at < queue->names_used && strcmp(queue->names + at, name) != 0)
        at += strlen(queue->names + at) + 1;
    if (at < queue->names_used)
        return queue->names + at;
    if (size > sizeof queue->names - at)
        return "";
    queue->names_used += size;
    return memcpy(queue->names + at, name, size);
}

void flinch_events_outlive_rigs(flinch_world *world) {
    for (int32_t i = 0; i < world->state.queue.count; i++)
        if (is_orphan(world, &world->events[i]))
            world->events[i].as.montage.name =
                keep_name(&world->state.queue, world->events[i].as.montage.name);
}

/* Shell sort, by time and then by arrival: qsort is not stable, and may allocate. */
static void sort_events(flinch_event *events, int32_t *order, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        order[i] = i;
    int32_t gap = 1;
    while (gap < count / 3)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (int32_t i = gap; i < count; i++)
            for (int32_t at = i; at >= gap; at -= gap) {
                flinch_event *early = &events[at - gap], *late = &events[at];
                if (early->time < late->time || (early->time == late->time && order[at - gap] < order[at]))
                    break;
                flinch_event event = *early;
                *early = *late;
                *late = event;
                int32_t arrival = order[at - gap];
                order[at - gap] = order[at];
                order[at] = arrival;
            }
}

void flinch_events_publish(flinch_world *world) {
    event_queue *queue = &world->state.queue;
    sort_events(world->events, world->event_order, queue->count);
    queue->published = queue->count;
    queue->published_dropped = queue->dropped;
    queue->dropped = 0;
}

flinch_events flinch_world_events(const flinch_world *world) {
    if (!world)
        return (flinch_events){0};
    const event_queue *queue = &world->state.queue;
    return (flinch_events){
        .events = world->events, .count = queue->published, .dropped = queue->published_dropped};
}

static flinch_event from_montage(const character *self, const flinch_montage_event *source) {
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_MONTAGE);
    event.as.montage = *source;
    event.time = event.as.montage.time = source->time + self->state.lag;
    return event;
}

static bool emit(void *user, const flinch_montage_event *source) {
    character *self = user;
    flinch_event event = from_montage(self, source);
    /* A flood of notifies leaves room for plays, and plays leave room for changes of state. */
    int32_t spare = self->world->state.queue.capacity / (source->kind == FLINCH_MONTAGE_STARTED ? 8 : 4);
    flinch_get_up_notice(&self->state.rise, source, event.time);
    return admit(self->world, &event, source->owed, spare);
}

static void branch(void *user, const flinch_playback *playback, const flinch_montage_event *source) {
    (void)playback;
    const character *self = user;
    flinch_world *world = self->world;
    flinch_event event = from_montage(self, source);
    if (world->def.on_branch && !world->advancing_destroyed)
        world->def.on_branch(world->def.user, world, &event);
}

/* An idle character's player is not advanced, and a game may have kept its playback since. */
static void wake(void *user) {
    character *self = user;
    self->state.busy = true;
    (void)flinch_character_player(self);
}

static flinch_status allow(void *user, const flinch_play_def *def, flinch_error *error) {
    return flinch_get_up_allows(user, def, error);
}

flinch_playback flinch_character_player(character *self) {
    flinch_playback playback = {
        .set = self->rig->montages,
        .player = self->player,
        .sink = {.emit = emit, .branch = branch, .user = self, .wake = wake, .allow = allow},
        .error = &self->world->error};
    if (self->world->advancing != self && flinch_player_idle(self->player))
        assert_ok(flinch_player_advance_to(&playback, self->state.clock));
    return playback;
}

#define NAME_AT(names, index) ((uint32_t)(index) < (uint32_t)COUNT_OF(names) ? (names)[index] : NULL)

const char *flinch_state_name(flinch_state state) {
    static const char *const names[] = {"animated", "ragdoll", "getting_up"};
    return NAME_AT(names, state);
}

const char *flinch_tier_name(flinch_tier tier) {
    static const char *const names[] = {"none", "flinch", "stagger", "knock_down"};
    return NAME_AT(names, tier);
}

const char *flinch_event_kind_name(flinch_event_kind kind) {
    static const char *const names[] = {
        "montage",      "state",          "hit",          "get_up",        "get_up_blocked",
        "out_of_world", "physics_failed", "not_restored", "stagger_began", "stagger_ended",
        "clip_notify",  "impact",         "grab_broke"};
    return NAME_AT(names, kind);
}
