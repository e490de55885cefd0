/* A character's base clips: their notifies and root motion count for as much as they show. */
#include "character/world.h"
#include "montage/group.h"

typedef struct listener {
    character *self;
    double step;
} listener;

static void tell(void *user, const flinch_montage_event *notify, double left) {
    const listener *heard = user;
    flinch_event event = flinch_event_make(heard->self->world, heard->self, FLINCH_EVENT_CLIP_NOTIFY);
    event.as.montage = *notify;
    event.as.montage.time = event.time -= left * heard->step;
    flinch_event_push_minor(heard->self->world, &event);
}

planar flinch_character_advance_base(character *self, double step) {
    const flinch_montage_set *set = self->rig->montages;
    bool acts = self->state.base.acts;
    base_step passed = flinch_base_advance(set, &self->state.base, step);
    if (!acts || self->state.phase != PHASE_STANDING)
        return (planar){0, 0, 0};
    double shown = 1 - (double)flinch_player_cover(set, self->player);
    if (shown >= 0.5)
        flinch_base_notify(set, &passed, tell, &(listener){self, step});
    return (planar){passed.motion.x * shown, passed.motion.z * shown, passed.motion.yaw * shown};
}
