/* The player's memory, and finding instances in it. */
#include "montage/state.h"

size_t flinch_player_size(const flinch_montage_set *set) {
    if (!set)
        return 0;
    return sizeof(flinch_player) + set->instance_size * (size_t)set->def.instance_capacity +
           sizeof(planar) * (size_t)set->warp_name_count;
}

flinch_player *flinch_player_init(const flinch_montage_set *set, void *memory) {
    if (!set || !memory)
        return NULL;
    flinch_player *player = memset(memory, 0, flinch_player_size(set));
    player->quiet_until = FLINCH_NEVER;
    return player;
}

bool flinch_player_idle(const flinch_player *player) {
    return !player || !player->occupied;
}

double flinch_player_time(const flinch_player *player) {
    return player ? player->now : 0;
}

uint64_t flinch_player_dropped(const flinch_player *player) {
    return player ? player->dropped : 0;
}

int32_t flinch_instances_list(const flinch_montage_set *set, const flinch_player *player, instance **found) {
    int32_t count = 0;
    uint32_t occupied = set && player ? player->occupied : 0;
    for (int32_t index = 0; occupied; index++, occupied >>= 1) {
        if (!(occupied & 1))
            continue;
        instance *one = instance_at(set, player, index);
        int32_t at = count++;
        for (; at > 0 && found[at - 1]->id > one->id; at--)
            found[at] = found[at - 1];
        found[at] = one;
    }
    return count;
}

instance *flinch_instances_find(const flinch_montage_set *set, const flinch_player *player,
                                flinch_instance id) {
    uint32_t occupied = player->occupied;
    for (int32_t index = 0; occupied; index++, occupied >>= 1)
        if ((occupied & 1) && instance_at(set, player, index)->id == id)
            return instance_at(set, player, index);
    return NULL;
}

instance *flinch_instances_add(const flinch_playback *playback, const draft *newcomer) {
    int32_t index = 0;
    while (playback->player->occupied >> index & 1)
        index++;
    assert(index < playback->set->def.instance_capacity);
    playback->player->occupied |= 1u << index;
    return memcpy(instance_at(playback->set, playback->player, index), newcomer,
                  playback->set->instance_size);
}

void flinch_instances_remove(const flinch_playback *playback, instance *one) {
    uint8_t index = index_of(playback->set, playback->player, one);
    assert(playback->player->occupied >> index & 1);
    flinch_seams_drop(playback->player, index);
    playback->player->occupied &= ~(1u << index);
}

flinch_status flinch_playback_check(const flinch_playback *playback) {
    if (!playback)
        return FLINCH_BAD_ARGUMENT;
    if (!playback->set || !playback->player)
        return FAIL(playback->error, FLINCH_BAD_ARGUMENT, "a playback needs a montage set and a player");
    if (playback->lease && *playback->lease != playback->lease_number)
        return FAIL(playback->error, FLINCH_STALE_ID,
                    "the playback's character has been destroyed, or replaced by a rollback");
    return FLINCH_OK;
}

flinch_status flinch_playback_wake(const flinch_playback *playback) {
    TRY(flinch_playback_check(playback));
    if (playback->sink.wake && flinch_player_idle(playback->player))
        playback->sink.wake(playback->sink.user);
    return FLINCH_OK;
}

flinch_status flinch_playback_find(const flinch_playback *playback, flinch_instance id, instance **found) {
    TRY(flinch_playback_check(playback));
    *found = flinch_instances_find(playback->set, playback->player, id);
    if (!*found)
        return FAIL(playback->error, FLINCH_STALE_ID, "montage instance %llu has ended, or never began",
                    (unsigned long long)id);
    return FLINCH_OK;
}
