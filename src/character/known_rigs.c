/* The rigs that a world's characters have had. Saved states name them by serial, since a rig may be destroyed
 * after a save, and another made at its address. */
#include "character/world.h"

static uint64_t serial_of(const flinch_world *world, const flinch_rig *rig) {
    for (known_rig *known = world->known_rigs; known; known = known->next)
        if (known->watch.rig == rig && flinch_rig_watched(&known->watch))
            return known->serial;
    return 0;
}

const flinch_rig *flinch_known_rig(const flinch_world *world, uint64_t serial) {
    for (known_rig *known = world->known_rigs; known; known = known->next)
        if (known->serial == serial)
            return flinch_rig_watched(&known->watch);
    return NULL;
}

uint64_t flinch_known_rigs_add(flinch_world *world, const flinch_rig *rig) {
    uint64_t serial = serial_of(world, rig);
    if (serial)
        return serial;
    known_rig *known = world->known_rigs;
    while (known && flinch_rig_watched(&known->watch))
        known = known->next;
    if (!known) {
        known = memory_new(&world->def.allocator, 1, sizeof *known);
        if (!known)
            return 0;
        known->next = world->known_rigs;
        world->known_rigs = known;
    }
    flinch_rig_watch_begin(&known->watch, rig);
    return known->serial = ++world->last_rig_serial;
}

void flinch_known_rigs_free(flinch_world *world) {
    while (world->known_rigs) {
        known_rig *known = world->known_rigs;
        world->known_rigs = known->next;
        flinch_rig_watch_end(&known->watch);
        memory_free(&world->def.allocator, known);
    }
}
