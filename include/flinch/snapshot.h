/* Two ways to save, both between frames and into the caller's memory.
 * Each save function sets `size` to what it needs. With a NULL buffer that is all it does; one that is too
 * small is refused with FLINCH_OVER_LIMIT. */
#ifndef FLINCH_SNAPSHOT_H
#define FLINCH_SNAPSHOT_H

#include "flinch/character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Rollback: the whole world, for this world in this run of the program. Never store or send it. */

/** It includes the back end's state, if the back end can save. */
FLINCH_API flinch_status flinch_world_save(flinch_world *world, void *buffer, size_t capacity, size_t *size);
/** The same commands and steps then give the same results, bit for bit. Characters made since are gone, with
 * no events, and their ids may be given out again. Those destroyed since come back under their old ids; if
 * the rig of one has been destroyed too, the restore is refused with FLINCH_STALE_ID. */
FLINCH_API flinch_status flinch_world_restore(flinch_world *world, const void *buffer, size_t size);

/* Snapshots: one character, small, portable and versioned, for late joiners and save games. Every later
 * version of Flinch reads them. A snapshot holds the root, state, base clip, montages, weights and bodies, in
 * metres with Y up. It leaves out dents, and what the game sets: the def, the detail and its own pose. */

FLINCH_API flinch_status flinch_character_save(flinch_world *world, flinch_character_id id, void *buffer,
                                               size_t capacity, size_t *size);
/** Joints, clips and montages are matched by name, and what the rig no longer has is reported by
 * FLINCH_EVENT_NOT_RESTORED. A skeleton that lacks most of the bodies' joints gives FLINCH_WRONG_RIG. The
 * character's own montages and dents end, and the snapshot's montages start. A damaged
 * snapshot gives FLINCH_BAD_SNAPSHOT, and one of a later version FLINCH_UNSUPPORTED. FLINCH_NO_BODIES: it is
 * down, and the rig has none. FLINCH_QUEUE_FULL: the event queue has no room for it now. */
FLINCH_API flinch_status flinch_character_load(flinch_world *world, flinch_character_id id,
                                               const void *buffer, size_t size);

#ifdef __cplusplus
}
#endif
#endif
