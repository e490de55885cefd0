/* A snapshot's warp targets, by name. */
#include "snapshot/snapshot.h"

#include "montage/set.h"

void flinch_snapshot_gather_warps(snapshot *shot) {
    const character *self = shot->context.self;
    const flinch_montage_set *set = self->rig->montages;
    for (int32_t i = 0; i < set->warp_name_count; i++) {
        const warp_target *target = &flinch_warp_targets(self)[i];
        if (target->set)
            shot->warps[shot->contents.warp_count++] =
                (warp_record){flinch_hash_name(set->warp_names[i]), target->position, target->heading};
    }
}

void flinch_snapshot_apply_warps(character *self, const snapshot *shot) {
    const flinch_montage_set *set = self->rig->montages;
    for (const warp_record *stored = shot->warps; stored < shot->warps + shot->contents.warp_count; stored++)
        for (int32_t i = 0; i < set->warp_name_count; i++)
            if (flinch_hash_name(set->warp_names[i]) == stored->name) {
                warp_target *target = &flinch_warp_targets(self)[i];
                target->position = stored->position;
                target->heading = stored->heading;
                target->set = true;
            }
}
