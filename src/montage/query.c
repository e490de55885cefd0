/* Asking a player how things stand. */
#include "montage/state.h"

flinch_instance flinch_player_find(const flinch_montage_set *set, const flinch_player *player,
                                   int32_t index) {
    instance *all[FLINCH_MAX_INSTANCES];
    for (int32_t i = flinch_instances_list(set, player, all) - 1; i >= 0; i--)
        if (!all[i]->interrupted && (index == FLINCH_NONE || index == montage_index(all[i])))
            return all[i]->id;
    return 0;
}

int32_t flinch_player_instances(const flinch_montage_set *set, const flinch_player *player,
                                flinch_instance *instances, int32_t capacity) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_instances_list(set, player, all);
    for (int32_t i = 0; instances && i < count && i < capacity; i++)
        instances[i] = all[i]->id;
    return count;
}

flinch_status flinch_player_query(const flinch_montage_set *set, const flinch_player *player,
                                  flinch_instance id, flinch_instance_info *info) {
    if (!set || !player || !info)
        return FLINCH_BAD_ARGUMENT;
    const instance *one = flinch_instances_find(set, player, id);
    if (!one)
        return FLINCH_STALE_ID;
    const montage *played = montage_of(set, one);
    *info = (flinch_instance_info){.montage = montage_index(one),
                                   .phase = one->interrupted   ? FLINCH_INSTANCE_INTERRUPTED
                                            : one->blended_out ? FLINCH_INSTANCE_BLENDING_OUT
                                                               : FLINCH_INSTANCE_ACTIVE,
                                   .playing = is_active(one) && !one->paused && !one->holding,
                                   .paused = one->paused,
                                   .holding = one->holding,
                                   .section = one->section,
                                   .section_name = played->def.sections[one->section].name,
                                   .position = flinch_plan_position(played, one, player->now),
                                   .rate = one->rate,
                                   .weight = flinch_weight_of(played, one, player->now),
                                   .timing = flinch_plan_timing(played, one, player->now),
                                   .mirrored = one->mirrored};
    return FLINCH_OK;
}

static float curve_value(const flinch_curve_def *curve, double position) {
    int32_t low = 0, high = curve->key_count - 1;
    if (position < curve->keys[low].time || position >= curve->keys[high].time)
        return curve->keys[position < curve->keys[low].time ? low : high].value;
    while (high - low > 1) {
        int32_t middle = (low + high) / 2;
        *(position < curve->keys[middle].time ? &high : &low) = middle;
    }
    flinch_curve_key a = curve->keys[low], b = curve->keys[high];
    return a.value + (b.value - a.value) * (float)((position - a.time) / (b.time - a.time));
}

float flinch_player_curve(const flinch_montage_set *set, const flinch_player *player, const char *name) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_instances_list(set, player, all);
    float sum = 0;
    for (int32_t i = 0; i < count; i++) {
        const montage *played = montage_of(set, all[i]);
        int32_t curve = flinch_names_find(NAMES_OF(played->def.curves, played->def.curve_count), name);
        if (curve != FLINCH_NONE)
            sum +=
                curve_value(&played->def.curves[curve], flinch_plan_position(played, all[i], player->now)) *
                flinch_weight_of(played, all[i], player->now);
    }
    return sum;
}

flinch_root_motion flinch_player_take_root_motion(const flinch_montage_set *set, flinch_player *player) {
    if (!set || !player)
        return (flinch_root_motion){.yaw = 0};
    flinch_root_catch_up(set, player);
    planar sum = player->root_motion;
    player->root_motion = (planar){0, 0, 0};
    for (int32_t i = 0; player->aimed >> i; i++)
        targets_of(set, player)[i] = planar_between(sum, targets_of(set, player)[i]);
    return (flinch_root_motion){.translation = {(float)sum.x, 0, (float)sum.z}, .yaw = (float)sum.yaw};
}
