/* The target's skin against the floor: a body of another build lies and kneels at another height. */
#include "retarget/retargeter.h"

/* Every fourth sample finds the lowest point well enough. */
#define SAMPLE_STRIDE 4
#define MOST_NOD radians(60)
#define NOD_STEPS 4

static int32_t group_of(const flinch_retargeter *self, int32_t joint) {
    const humanoid *to = &self->to;
    if (self->target.joints[joint].accessory || !rides_on(self, joint, to->roles[FLINCH_ROLE_PELVIS]))
        return FLINCH_NONE;
    for (int32_t s = 0; s < 2; s++) {
        const humanoid_side *side = &to->sides[s];
        if (rides_on(self, joint, side->arm.upper))
            return rides_on(self, joint, side->arm.end) ? SKIN_HANDS + s : FLINCH_NONE;
        if (rides_on(self, joint, side->leg.end))
            return SKIN_FEET + s;
    }
    return rides_on(self, joint, to->roles[FLINCH_ROLE_HEAD]) ? SKIN_HEAD : SKIN_TRUNK;
}

void flinch_floor_gather_skin(flinch_retargeter *self) {
    const survey *body = &self->target;
    int32_t count = body->sample_count ? body->sample_count / SAMPLE_STRIDE : body->joint_count;
    for (int32_t group = 0; group < SKIN_GROUP_COUNT; group++)
        self->skin[group].points = ARENA_NEW(&self->memory, skin_sample, count);
    for (int32_t i = 0; i < count && !self->memory.failed; i++) {
        skin_sample point =
            body->sample_count ? body->samples[i * SAMPLE_STRIDE] : (skin_sample){joint_at(body, i), i};
        int32_t group = group_of(self, point.joint);
        point.at = v3_sub(point.at, joint_at(body, point.joint));
        if (group != FLINCH_NONE)
            self->skin[group].points[self->skin[group].count++] = point;
    }
}

static vec3 posed_point(const flinch_retargeter *self, const skin_sample *point) {
    return v3_add(self->made.at[point->joint], quat_rotate(self->made.turns[point->joint], point->at));
}

float flinch_floor_clearance(const flinch_retargeter *self, int32_t group) {
    float lowest = INFINITY;
    for (int32_t i = 0; i < self->skin[group].count; i++)
        lowest = min_f(lowest, posed_point(self, &self->skin[group].points[i]).y);
    return lowest - self->floor;
}

static void raise_head_about(flinch_retargeter *self, int32_t joint) {
    const skin_points *skin = &self->skin[SKIN_HEAD];
    for (int32_t step = 0; step < NOD_STEPS; step++) {
        float depth = -flinch_floor_clearance(self, SKIN_HEAD);
        if (depth <= 0)
            return;
        vec3 lever = v3(0, 0, 0);
        for (int32_t i = 0; i < skin->count; i++)
            lever = v3_along(lever, v3_sub(posed_point(self, &skin->points[i]), self->made.at[joint]),
                             1 / (float)skin->count);
        /* The axis fades as the head comes under its joint, where no turn helps. */
        vec3 axis = v3_cross(v3_unit_or(lever, UP), UP);
        float angle = min_f(depth / max_f(v3_length(lever), 1e-9f), MOST_NOD / NOD_STEPS);
        flinch_made_turn(self, joint, quat_exp(v3_scale(axis, angle)));
    }
}

/* A big head tips up off the floor, and then the back does, rather than hold the whole body above it. */
void flinch_floor_raise_head(flinch_retargeter *self) {
    raise_head_about(self, self->to.roles[FLINCH_ROLE_HEAD]);
    if (self->to.back.count)
        raise_head_about(self, self->to.back.joints[0]);
}
