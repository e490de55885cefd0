#include "contacts.h"

#include "base/error.h"
#include "base/maths.h"

#define PROPS 10
#define FRAMES 20

flinch_status bystanders_create(const subject *who, int32_t count, bool contacts, stage *set,
                                flinch_error *error) {
    TRY(stage_begin(who, count, 1, set, error));
    if (!contacts)
        set->physics.next_mover = NULL;
    TRY(stage_fill(set));
    flinch_shape_def crate = flinch_default_shape_def(FLINCH_SHAPE_BOX);
    crate.size = v3(0.4f, 0.4f, 0.4f);
    flinch_object_def prop = flinch_default_object_def(0);
    TRY(set->physics.add_shape(set->physics.context, &crate, &prop.shape, error));
    prop.mass = 10;
    for (int32_t i = 0; i < PROPS; i++) {
        uint32_t id;
        prop.position = dv3(-20, 1e4, 3.0 * i); /* they fall for longer than any run */
        TRY(set->physics.add_object(set->physics.context, &prop, &id, error));
    }
    return FLINCH_OK;
}

static flinch_status run_frame(void *context) {
    return stage_update(context);
}

workload bystanders_workload(stage *set) {
    return (workload){set, NULL, run_frame, .runs = FRAMES, .units = 1};
}
