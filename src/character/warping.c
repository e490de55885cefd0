/* A character's warp targets. They are kept in the world, since the game may move its root under them. */
#include "character/world.h"
#include "montage/state.h"

warp_target *flinch_warp_targets(const character *self) {
    return (warp_target *)(void *)((char *)self->player + flinch_player_size(self->rig->montages));
}

size_t flinch_warp_targets_size(const flinch_rig *rig) {
    return (size_t)rig->montages->warp_name_count * sizeof(warp_target);
}

void flinch_warp_targets_hand_over(character *self) {
    const flinch_montage_set *set = self->rig->montages;
    for (int32_t i = 0; i < set->warp_name_count; i++) {
        const warp_target *target = &flinch_warp_targets(self)[i];
        if (!target->set) {
            if (self->player->aimed >> i & 1)
                flinch_warp_aim(set, self->player, i, NULL);
            continue;
        }
        root_frame root = root_of(self);
        vec3 place = point_to_model(&root, target->position);
        double turn = ((double)target->heading - (double)self->state.heading) *
                      (double)scale_handedness(self->state.scale);
        flinch_warp_aim(set, self->player, i, &(planar){(double)place.x, (double)place.z, turn});
    }
}

void flinch_warp_targets_shift(character *self, dvec3 shift) {
    for (int32_t i = 0; i < self->rig->montages->warp_name_count; i++) {
        dvec3 *place = &flinch_warp_targets(self)[i].position;
        *place = dv3(place->x + shift.x, place->y + shift.y, place->z + shift.z);
    }
}
