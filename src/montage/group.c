#include "montage/group.h"

#include "montage/state.h"

static int32_t list_active(const flinch_montage_set *set, const flinch_player *player, instance **found) {
    int32_t count = flinch_player_idle(player) ? 0 : flinch_instances_list(set, player, found), kept = 0;
    for (int32_t i = 0; i < count; i++)
        if (is_active(found[i]) && set->slots[found[i]->slot].group == set->slots[0].group)
            found[kept++] = found[i];
    return kept;
}

bool flinch_default_group_plays(const flinch_montage_set *set, const flinch_player *player) {
    instance *found[FLINCH_MAX_INSTANCES];
    return list_active(set, player, found) > 0;
}

void flinch_default_group_stop(const flinch_playback *playback, double blend) {
    instance *found[FLINCH_MAX_INSTANCES];
    int32_t count = list_active(playback->set, playback->player, found);
    for (int32_t i = 0; i < count; i++)
        flinch_instance_interrupt(playback, found[i], blend,
                                  montage_of(playback->set, found[i])->def.blend_out_curve);
    if (count)
        flinch_playback_settle(playback);
}

float flinch_player_cover(const flinch_montage_set *set, const flinch_player *player) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_instances_list(set, player, all);
    float cover = 0;
    for (int32_t i = 0; i < count; i++)
        if (!set->slots[all[i]->slot].additive && !set->slots[all[i]->slot].mask)
            cover += flinch_weight_of(montage_of(set, all[i]), all[i], player->now);
    return fminf(cover, 1);
}
