/* The player's memory, and finding instances in it. */
#include "montage/state.h"

size_t flinch_player_size(const flinch_montage_set *set) {
    return set ? sizeof(flinch_player) + set->instance_size * (size_t)set->def.instance_capacity : 0;
}

flinch_player *flinch_player_init(const flinch_montage_set *set, void *memory) {
    if (!set || !memory)
        return NULL;
    flinch_player *player = memset(memory, 0, flinch_player_size(set));
    player->quiet_until = FLINCH_NEVER;
    return player;
}

bool flinch_player_idle(const flinch_player *player) {
    return !player || !player->seated;
}

double flinch_player_time(const flinch_player *player) {
    return player ? player->now : 0;
}

uint64_t flinch_player_dropped(const flinch_player *player) {
    return player ? player->dropped : 0;
}

int32_t flinch_seats_list(const flinch_montage_set *set, const flinch_player *player, instance **found) {
    int32_t count = 0;
    uint32_t seated = set && player ? player->seated : 0;
    for (int32_t seat = 0; seated; seat++, seated >>= 1) {
        if (!(seated & 1))
            continue;
        instance *one = seat_at(set, player, seat);
        int32_t at = count++;
        for (; at > 0 && found[at - 1]->id > one->id; at--)
            found[at] = found[at - 1];
        found[at] = one;
    }
    return count;
}

instance *flinch_seats_find(const flinch_montage_set *set, const flinch_player *player, flinch_instance id) {
    uint32_t seated = player->seated;
    for (int32_t seat = 0; seated; seat++, seated >>= 1)
        if ((seated & 1) && seat_at(set, player, seat)->id == id)
            return seat_at(set, player, seat);
    return NULL;
}

instance *flinch_seats_take(const flinch_playback *playback, const draft *newcomer) {
    int32_t seat = 0;
    while (playback->player->seated >> seat & 1)
        seat++;
    playback->player->seated |= 1u << seat;
    return memcpy(seat_at(playback->set, playback->player, seat), newcomer, playback->set->instance_size);
}

void flinch_seats_leave(const flinch_playback *playback, instance *one) {
    size_t seat = (size_t)((char *)one - (char *)(playback->player + 1)) / playback->set->instance_size;
    playback->player->seated &= ~(1u << seat);
}

flinch_status flinch_playback_check(const flinch_playback *playback) {
    if (!playback)
        return FLINCH_BAD_ARGUMENT;
    if (!playback->set || !playback->player)
        return FAIL(playback->error, FLINCH_BAD_ARGUMENT, "a playback needs a montage set and a player");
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
    *found = flinch_seats_find(playback->set, playback->player, id);
    if (!*found)
        return FAIL(playback->error, FLINCH_STALE_ID, "montage instance %llu has ended, or never began",
                    (unsigned long long)id);
    return FLINCH_OK;
}
