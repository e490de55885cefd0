/* An event queue over the caller's array. */
#include "flinch/player.h"

static bool enqueue(void *user, const flinch_montage_event *event) {
    flinch_montage_queue *queue = user;
    /* A closing event has had its room kept, unless its opening one went to another sink. */
    int32_t needed = event->owed < 0 ? 1 : queue->owed + 1 + event->owed;
    if (!queue->events || queue->count < 0 || needed > queue->capacity - queue->count)
        return false;
    queue->events[queue->count++] = *event;
    queue->owed = queue->owed + event->owed > 0 ? queue->owed + event->owed : 0;
    return true;
}

flinch_montage_sink flinch_montage_queue_sink(flinch_montage_queue *queue) {
    return (flinch_montage_sink){.emit = queue ? enqueue : NULL, .user = queue};
}
