/* Shifting the world's origin under everyone. */
#include "character/world.h"

static dvec3 shifted(dvec3 point, dvec3 by) {
    return dv3(point.x + by.x, point.y + by.y, point.z + by.z);
}

static flinch_status check_shift(flinch_world *world, dvec3 shift) {
    if (!dv3_finite(shift))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "the origin's shift is not finite");
    TRY(flinch_root_check(world, &(flinch_root){.position = shift}));
    for (int32_t i = 0; i < world->state.range_size; i++)
        if (world->characters[i]) {
            dvec3 root = point_out(world, world->characters[i]->state.position);
            TRY(flinch_root_check(world, &(flinch_root){.position = shifted(root, shift)}));
        }
    return FLINCH_OK;
}

static void shift_events(flinch_world *world, dvec3 shift) {
    for (flinch_event *event = world->events; event < world->events + world->state.queue.count; event++)
        if (event->kind == FLINCH_EVENT_HIT)
            event->as.hit.point = shifted(event->as.hit.point, shift);
        else if (event->kind == FLINCH_EVENT_GET_UP)
            event->as.get_up.position = shifted(event->as.get_up.position, shift);
        else if (event->kind == FLINCH_EVENT_IMPACT)
            event->as.impact.point = shifted(event->as.impact.point, shift);
        else if (event->kind == FLINCH_EVENT_GRAB_BROKE)
            event->as.grab_broke.point = shifted(event->as.grab_broke.point, shift);
}

flinch_status flinch_world_shift_origin(flinch_world *world, flinch_dvec3 shift) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_FRAMES, "shifting the origin"));
    TRY(check_shift(world, shift));
    dvec3 metres = point_in(world, shift);
    if (world->physics.shift)
        world->physics.shift(world->physics.context, metres);
    for (int32_t i = 0; i < world->state.range_size; i++)
        if (world->characters[i])
            flinch_character_shift(world->characters[i], metres);
    /* Last, since moving a ragdoll wakes its neighbours too. */
    for (int32_t i = 0; i < world->state.range_size; i++) {
        character *self = world->characters[i];
        if (self && simulating_slot(self) && !slot_of(self)->doll.awake)
            flinch_bodies_sleep(self);
    }
    world->state.floor_limit += world->def.up == FLINCH_UP_Z ? metres.z : metres.y;
    shift_events(world, shift);
    return FLINCH_OK;
}
