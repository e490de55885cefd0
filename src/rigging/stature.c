/* How tall a body is without what it carries, and what unit that suggests. */
#include "rigging/roles.h"

/* A person's head joint is at about this share of their height. */
#define HEAD_JOINT_RISE 0.88f
/* What reaches past the body by less than this share of it, such as a collar or a hem, is part of it. */
#define NOTICED_PROP 0.05f

/* A humanoid runs from the skin of its legs to that of its head. Anything else goes by its joints' names. */
static bool counts_toward(const survey *body, const role_map *roles, int32_t joint, bool top) {
    if (!roles->humanoid)
        return !body->joints[joint].accessory;
    if (top)
        return hangs_from(body, joint, roles->joints[FLINCH_ROLE_HEAD]);
    for (int32_t role = FLINCH_ROLE_UPPER_LEG_L; role < FLINCH_ROLE_COUNT; role++)
        if (hangs_from(body, joint, roles->joints[role]))
            return true;
    return false;
}

void flinch_measure_stature(survey *body, const role_map *roles) {
    if (!body->model->mesh) {
        if (roles->humanoid)
            body->height =
                max_f(body->height,
                      (joint_at(body, roles->joints[FLINCH_ROLE_HEAD]).y - body->floor) / HEAD_JOINT_RISE);
        return;
    }
    float low = INFINITY, high = -INFINITY;
    for (int32_t j = 0; j < body->joint_count; j++) {
        low = counts_toward(body, roles, j, false) ? min_f(low, body->joints[j].skin_low) : low;
        high = counts_toward(body, roles, j, true) ? max_f(high, body->joints[j].skin_high) : high;
    }
    if (high > low && body->height > (1 + NOTICED_PROP) * (high - low)) {
        body->floor = low;
        body->height = high - low;
    }
}

float flinch_likely_scale(float height) {
    if (!(height > 20 || (height > 0 && height < 0.05f)))
        return 1;
    static const float units[] = {0.01f, 0.001f, 100, 0.0254f};
    for (int32_t i = 0; i < COUNT_OF(units); i++)
        if (height * units[i] >= 0.9f && height * units[i] <= 4)
            return units[i];
    return 1.8f / height;
}
