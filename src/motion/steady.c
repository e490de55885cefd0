/* Where a body cannot do what the keys ask, such as an arm too long to fold under it, the solved postures can
 * jerk. This spreads each jerk over the frames around it, and leaves all other frames as they are. */
#include "motion/posture.h"

#define MOST_JERK 0.011f /* of the height: how far a point may be from half way between its neighbours */
#define MOST_PASSES 64

/* The share of the way to its neighbours' middle that a frame must go. */
static float excess(float stray, float most) {
    return stray > 1.02f * most ? 1 - most / stray : 0;
}

static bool steady_turn(posture *frame, int32_t part, float most_angle) {
    quat *turn = &frame->turns[part], middle = quat_nlerp(frame[-1].turns[part], frame[1].turns[part], 0.5f);
    quat off = quat_mul(middle, quat_inverse(*turn));
    float share = excess(2 * v3_length(v3(off.x, off.y, off.z)), most_angle);
    if (share > 0)
        *turn = quat_nlerp(*turn, middle, share);
    return share > 0;
}

static bool steady_pelvis(posture *frame, float most) {
    vec3 middle = v3_lerp(frame[-1].at[0], frame[1].at[0], 0.5f);
    float share = excess(v3_distance(frame->at[0], middle), most);
    frame->at[0] = v3_lerp(frame->at[0], middle, share);
    return share > 0;
}

/* How far a part's turning is felt: to its furthest child, and for the spine, to the top of the head. */
static float lever_of(const proportions *body, int32_t part) {
    const body_part *head = &body->parts[body->head];
    float lever = part <= body->head ? hull_extent(head, v3(0, 1, 0)) : 0;
    lever += part < body->head ? v3_distance(head->rest, body->parts[0].rest) : 1e-9f;
    for (int32_t child = part + 1; child < body->part_count; child++)
        if (body->parts[child].parent == part)
            lever = max_f(lever, v3_distance(body->parts[child].rest, body->parts[part].rest));
    return lever;
}

void flinch_posture_steady(const proportions *body, posture *frames, int32_t count) {
    const body_part *head = &body->parts[body->head];
    float trunk = v3_distance(head->rest, body->hips) + hull_extent(head, v3(0, 1, 0));
    float most = MOST_JERK * (trunk + (REFERENCE_LEG + REFERENCE_SOLE) * body->leg_scale);
    for (int32_t part = 0; part < body->part_count; part++) {
        float most_angle = most / lever_of(body, part);
        bool moved = true;
        for (int32_t pass = 0; pass < MOST_PASSES && moved; pass++) {
            moved = false;
            for (posture *frame = frames + 1; frame < frames + count - 1; frame++) {
                moved |= steady_turn(frame, part, most_angle);
                moved |= part == 0 && steady_pelvis(frame, most);
            }
        }
        for (int32_t i = 0; part > 0 && i < count; i++)
            frames[i].at[part] = carried_position(body, &frames[i], part, body->parts[part].parent);
    }
}
