/* Other montages during a get-up. They are made for a standing body, and would yank a lying one upright. */
#include "character/world.h"
#include "montage/state.h"

#define LONGEST_FADE_UP 1.0f /* seconds, from lying flat */

static const slot *slot_of_instance(const character *self, flinch_instance id) {
    const flinch_montage_set *set = self->rig->montages;
    return &set->slots[flinch_instances_find(set, self->player, id)->slot];
}

static bool overrides_pelvis(const character *self, const slot *into) {
    return !into->additive && (!into->mask || into->mask[self->rig->bodies[0].joint] > 0);
}

/* Fills `found`, of FLINCH_MAX_INSTANCES. */
static int32_t list_overriding(const character *self, bool fading_too, flinch_instance *found) {
    const flinch_montage_set *set = self->rig->montages;
    int32_t all = flinch_player_instances(set, self->player, found, FLINCH_MAX_INSTANCES), count = 0;
    for (int32_t i = 0; i < all; i++) {
        flinch_instance_info info = {0};
        assert_ok(flinch_player_query(set, self->player, found[i], &info));
        if (overrides_pelvis(self, slot_of_instance(self, found[i])) &&
            (fading_too || info.phase == FLINCH_INSTANCE_ACTIVE))
            found[count++] = found[i];
    }
    return count;
}

flinch_status flinch_get_up_allows(const character *self, const flinch_play_def *def, flinch_error *error) {
    const flinch_montage_set *set = self->rig->montages;
    const rise_state *rise = &self->state.rise;
    flinch_instance_info get_up;
    if (self->state.phase != PHASE_RISING || rise->done ||
        flinch_player_query(set, self->player, rise->instance, &get_up) != FLINCH_OK)
        return FLINCH_OK;
    int32_t into;
    TRY(flinch_play_slot(set, def, &into, error));
    bool interrupts =
        def->stop_group && set->slots[into].group == slot_of_instance(self, rise->instance)->group;
    if (!interrupts && !overrides_pelvis(self, &set->slots[into]))
        return FLINCH_OK;
    return FAIL(error, FLINCH_WRONG_STATE,
                "montage \"%.100s\": the character is getting up; wait for its movement, or stop the get-up",
                montage_at(set, def->montage)->def.name);
}

void flinch_get_up_make_way(character *self) {
    flinch_instance overriding[FLINCH_MAX_INSTANCES];
    flinch_playback playback = flinch_character_player(self);
    int32_t count = list_overriding(self, true, overriding);
    for (int32_t i = 0; i < count; i++)
        assert_ok(flinch_player_stop(&playback, overriding[i], 0));
}

float flinch_get_up_time_left(const character *self) {
    flinch_instance overriding[FLINCH_MAX_INSTANCES];
    if (list_overriding(self, false, overriding) > 0)
        return 0;
    const rig_body *torso = &self->rig->bodies[self->rig->torso_body];
    float low = (torso->origin.y - mat_origin(&self->joints[torso->joint]).y) /
                max_f(torso->origin.y, 0.1f * self->rig->info.height);
    return LONGEST_FADE_UP * pace_of(self) * sqrtf(clamp_f(low, 0, 1));
}
