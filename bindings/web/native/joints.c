/* The joints of base/joint.h, as angles for Jolt's swing-twist constraint. */
#include "web.h"

flinch_status flinch_web_parts_init(const flinch_physics_body *bodies, int32_t count, web_part *parts) {
    TRY(capsules_check(bodies, count));
    for (int32_t i = 0; i < count; i++) {
        parts[i] = (web_part){.form = capsule_of(&bodies[i]), .state = joint_limp(), .twist_min = NAN};
        if (bodies[i].parent != FLINCH_NONE)
            parts[i].joint = joint_shape_of(&bodies[i], &parts[bodies[i].parent].form, &parts[i].form);
    }
    return FLINCH_OK;
}

void flinch_web_part_control(web_part *part, const flinch_body_control *control) {
    joint_control(&part->joint, &part->state, control);
}

bool flinch_web_part_limit(web_part *part, const quat *turn, bool give_way, float seconds) {
    const joint_shape *shape = &part->joint;
    const float *slack = part->state.slack;
    joint_row rows[JOINT_ROWS];
    int count = joint_rows(shape, *turn, rows);
    if (give_way)
        joint_give_way(&part->state);
    joint_close(shape, &part->state, rows, count, seconds);
    float twist_min = max_f(shape->twist_min - slack[0], -JOINT_HALF_TURN);
    float twist_max = min_f(shape->twist_max + slack[0], JOINT_HALF_TURN);
    float swing_y = min_f(shape->swing_y + slack[1], JOINT_HALF_TURN);
    float swing_z = min_f(shape->swing_z + slack[count - 1], JOINT_HALF_TURN);
    bool changed = twist_min != part->twist_min || twist_max != part->twist_max || swing_y != part->swing_y ||
                   swing_z != part->swing_z;
    part->twist_min = twist_min;
    part->twist_max = twist_max;
    part->swing_y = swing_y;
    part->swing_z = swing_z;
    return changed;
}
