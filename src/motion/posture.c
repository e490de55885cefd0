/* Playing keyframes on a body. The keys say what is wanted; the floor and the limbs' reach have the last
 * word.
 */
#include "motion/posture.h"

#define LEG_REACH 0.997f /* the most of its length that a standing leg gives */
#define ARM_REACH 0.955f
#define MOST_TOES_BEND 1.1f      /* radians */
#define KNEE_GIVE 0.001f         /* metres that a knee may press into the floor */
#define HIGHEST_HEEL 0.4f        /* of the leg's length */
#define WIDEST_LEANING_HIP 0.15f /* metres from the middle, on the reference body */
#define LIFTED_FOOT 0.02f        /* metres, likewise */
#define SETTLING_PASSES 8

typedef struct trunk_pose {
    vec3 hips;
    quat pelvis;
    vec3 chest, head; /* rotation vectors */
} trunk_pose;

static const vec3 up = {0, 1, 0};

static quat trunk_turn(vec3 degrees, float mirror) {
    quat tilt = quat_mul(quat_about(v3(1, 0, 0), radians(degrees.x)),
                         quat_about(v3(0, 0, -mirror), radians(degrees.z)));
    return quat_mul(tilt, quat_about(up, mirror * radians(degrees.y)));
}

static trunk_pose read_trunk(const retarget *fit, float time) {
    const proportions *body = fit->body;
    const trunk_key *keys = fit->keys->trunk;
    span at = flinch_keyframes_span(keys, sizeof *keys, fit->keys->loops, time);
    float mirror = fit->keys->mirrored ? -1.0f : 1.0f, scale = body->leg_scale;
    vec3 hips = flinch_keyframes_curve3(AROUND(at, keys, hips));
    /* Thick soles raise the hips only once they are over the feet. */
    float soles = (body->legs[LEFT].sole + body->legs[RIGHT].sole) / 2 - REFERENCE_SOLE * scale;
    /* Wide hips on short legs lean less, or the upper one would take its foot off the floor. */
    vec3 pelvis = flinch_keyframes_curve3(AROUND(at, keys, pelvis));
    float half_width = fabsf(body->parts[body->legs[LEFT].upper].rest.x);
    pelvis.z *= min_f(WIDEST_LEANING_HIP * scale / max_f(half_width, 1e-9f), 1);
    return (trunk_pose){
        v3(mirror * hips.x * scale, hips.y * scale + soles * ease(hips.y / 0.5f), hips.z * scale),
        trunk_turn(pelvis, mirror),
        quat_log(trunk_turn(flinch_keyframes_curve3(AROUND(at, keys, chest)), mirror)),
        quat_log(trunk_turn(flinch_keyframes_curve3(AROUND(at, keys, head)), mirror))};
}

static void place_trunk(const proportions *body, const trunk_pose *trunk, posture *pose) {
    quat below = trunk->pelvis;
    for (int32_t i = 0; i <= body->head; i++) {
        const body_part *part = &body->parts[i];
        if (i <= body->chest)
            pose->turns[i] = below =
                quat_mul(trunk->pelvis, quat_exp(v3_scale(trunk->chest, part->chest_share)));
        else
            pose->turns[i] = quat_mul(below, quat_exp(v3_scale(trunk->head, part->head_share)));
        pose->at[i] = i ? carried_position(body, pose, i, i - 1)
                        : v3_add(trunk->hips, quat_rotate(pose->turns[0], v3_sub(part->rest, body->hips)));
    }
}

static void tilt_trunk(const proportions *body, trunk_pose *trunk, vec3 turn, posture *pose) {
    trunk->pelvis = quat_mul(quat_exp(turn), trunk->pelvis);
    place_trunk(body, trunk, pose);
}

/* The neck takes some of the head's depth; the whole trunk is then levered out about the hips. */
static bool lift_trunk(const proportions *body, trunk_pose *trunk, posture *pose) {
    bool moved = false;
    for (int32_t i = 0; i <= body->head; i++) {
        float depth = depth_under(body, pose, i, 0);
        if (depth < CLOSE_ENOUGH * body->leg_scale)
            continue;
        vec3 middle = v3_add(pose->at[i], lowest_point(&body->parts[i], pose->turns[i]));
        float from_hips = v3_length(v3_flatten(v3_sub(pose->at[i], trunk->hips), up));
        float levered = i ? ease(from_hips / max_f(body->parts[i].hull_radius, 1e-9f) - 0.8f) : 0;
        if (i == body->head) {
            vec3 nod = lever_turn(pose->at[body->chest + 1], middle, v3(0, 0.3f * depth, 0));
            trunk->head = v3_add(trunk->head, quat_rotate(quat_inverse(pose->turns[body->chest]), nod));
            depth *= 0.8f;
            levered = 1;
        }
        trunk->hips.y += depth * (1 - levered);
        tilt_trunk(body, trunk, lever_turn(trunk->hips, middle, v3(0, depth * levered, 0)), pose);
        moved = true;
    }
    return moved;
}

static void shift_trunk(const proportions *body, trunk_pose *trunk, float rise, posture *pose) {
    trunk->hips.y += rise;
    for (int32_t i = 0; i <= body->head; i++)
        pose->at[i].y += rise;
}

/* Returns whether the trunk had to move. */
static bool ground_trunk(const proportions *body, trunk_pose *trunk, posture *pose) {
    int32_t pass = 0;
    while (pass < SETTLING_PASSES && lift_trunk(body, trunk, pose))
        pass++;
    return pass > 0;
}

/* Which of the keyframes' sides a limb plays, and when. */
static int32_t played_side(const retarget *fit, int32_t side, float *time) {
    *time += fit->keys->strides && side == RIGHT ? fit->duration / 2 : 0;
    return fit->keys->strides ? LEFT : side ^ (int32_t)fit->keys->mirrored;
}

/* From where a foot's ankle is when it is flat to where it is once rolled over its heel or ball. */
static vec3 rolled_ankle(const proportions *body, const body_limb *leg, float pitch, float toes_bend) {
    vec3 pivot = pitch > 0 ? leg->ball : leg->heel;
    pitch += leg->level;
    quat turn = quat_about(v3(1, 0, 0), pitch), flat = quat_about(v3(1, 0, 0), leg->level);
    float height = -lowest_point(&body->parts[leg->end], turn).y;
    if (leg->extra != FLINCH_NONE) {
        vec3 toe = lowest_point(&body->parts[leg->extra], quat_about(v3(1, 0, 0), pitch - toes_bend));
        height = max_f(height, -quat_rotate(turn, leg->ball).y - toe.y);
    }
    return v3(0, height, quat_rotate(flat, pivot).z - quat_rotate(turn, pivot).z);
}

static foot_goal read_foot(const retarget *fit, int32_t side, float time) {
    const proportions *body = fit->body;
    const body_limb *leg = &body->legs[side];
    const foot_key *keys = fit->keys->feet[played_side(fit, side, &time)];
    span at = flinch_keyframes_span(keys, sizeof *keys, fit->keys->loops, time);
    vec3 place = flinch_keyframes_curve3(AROUND(at, keys, place)),
         turn = flinch_keyframes_curve3(AROUND(at, keys, turn));
    float loose = flinch_keyframes_curve(AROUND(at, keys, loose)), pitch = radians(turn.x);
    /* On its toes, a long foot would jack the hips up out of the other leg's reach. */
    float room = HIGHEST_HEEL * limb_length(leg) / max_f(leg->ball.z, 1e-9f);
    pitch *= pitch > 0 && room < 1 ? 1 - acos_f(room) / (PI_F / 2) : 1;
    float toes_bend = (1 - loose) * (1 - ease(place.y / 0.05f)) * clamp_f(pitch, 0, MOST_TOES_BEND);
    quat yaw = quat_about(up, radians(turn.y) * leg->outward);
    vec3 roll = quat_rotate(yaw, rolled_ankle(body, leg, pitch, toes_bend));
    place = v3_mul(place, v3(body->leg_scale, body->lift_scale, body->leg_scale));
    place.x = (place.x + leg->spread) * leg->outward;
    return (foot_goal){v3_along(place, roll, 1 - loose),
                       quat_mul(yaw, quat_about(v3(1, 0, 0), pitch + leg->level)),
                       toes_bend,
                       place.y,
                       radians(turn.z),
                       loose};
}

/* How far the hips can rise with a foot still in reach; negative if they must drop. */
static float headroom(const proportions *body, const body_limb *leg, const foot_goal *foot,
                      const posture *pose) {
    vec3 gap = v3_sub(carried_position(body, pose, leg->upper, 0), foot->ankle);
    float reach = LEG_REACH * limb_length(leg);
    float height = sqrtf(max_f(reach * reach - gap.x * gap.x - gap.z * gap.z, 0.1f * reach * reach));
    return height - gap.y;
}

static float overreach(const proportions *body, const body_limb *leg, const foot_goal *foot,
                       const posture *pose) {
    return (1 - foot->loose) * max_f(-headroom(body, leg, foot, pose), 0);
}

/* Poses a leg, and returns how far the hips must rise for it. Where that would take the other foot off the
 * floor, a foot that is in the air goes round by the outside instead. */
static float fit_leg(const proportions *body, int32_t side, foot_goal *feet, posture *pose) {
    const foot_goal *other = &feet[1 - side];
    float rise = flinch_posture_reach_leg(body, &body->legs[side], &feet[side], pose);
    float lifted = ease(feet[side].gap / (LIFTED_FOOT * body->lift_scale)) * (1 - other->loose);
    float excess = lifted * max_f(rise - max_f(headroom(body, &body->legs[1 - side], other, pose), 0), 0);
    feet[side].ankle.x += body->legs[side].outward * excess;
    return rise - excess + min_f(excess, KNEE_GIVE * body->leg_scale);
}

static quat flat_hand(const body_limb *arm, float yaw_degrees) {
    float yaw = radians(yaw_degrees) * arm->outward;
    return quat_mul(bone_frame(v3(sin_f(yaw), 0, cos_f(yaw)), v3(0, arm->outward, 0)),
                    quat_inverse(arm->lower_frame));
}

static vec3 arm_offset(const body_limb *arm, vec3 place) {
    return v3_scale(v3(place.x * arm->outward, place.y, place.z), limb_length(arm) / REFERENCE_ARM);
}

static vec3 wrist_at_key(const retarget *fit, int32_t side, const hand_key *keys, int32_t key,
                         const posture *pose) {
    const proportions *body = fit->body;
    const body_limb *arm = &body->arms[side], *leg = &body->legs[side];
    vec3 offset = arm_offset(arm, keys[key].place);
    if (keys[key].hold == HAND_FREE) {
        offset = quat_rotate(arm->clearing, offset);
        return v3_add(carried_position(body, pose, arm->upper, body->chest),
                      quat_rotate(pose->turns[body->chest], offset));
    }
    if (keys[key].hold != HAND_KNEE)
        return fit->hand_spots[side][key];
    float knee = hull_extent(&body->parts[leg->lower], v3(0, 0, 1));
    return v3_along(v3_add(pose->at[leg->lower], offset), up, knee + 0.035f * limb_length(arm));
}

static hand_goal read_hand(const retarget *fit, int32_t side, float time, const posture *pose) {
    const hand_key *keys = fit->keys->hands[played_side(fit, side, &time)];
    span at = flinch_keyframes_span(keys, sizeof *keys, fit->keys->loops, time);
    const body_limb *arm = &fit->body->arms[side];
    vec3 wrists[4];
    float flat[4], grip[4];
    for (int32_t i = 0; i < 4; i++) {
        hand_hold hold = keys[at.keys[i]].hold;
        wrists[i] = wrist_at_key(fit, side, keys, at.keys[i], pose);
        bool low = hold != HAND_FREE && hold != HAND_KNEE;
        grip[i] = low && (hold == HAND_FLOOR || keys[at.keys[i]].place.y == 0) ? 1.0f : 0.0f;
        flat[i] = hold == HAND_KNEE ? 0.75f : low ? 1.0f : 0.0f;
    }
    return (hand_goal){.wrist = flinch_keyframes_curve3(&at, wrists[0], wrists[1], wrists[2], wrists[3]),
                       .turn = fit->uses_floor ? flat_hand(arm, flinch_keyframes_curve(AROUND(at, keys, yaw)))
                                               : quat_identity(),
                       .splay = radians(flinch_keyframes_curve(AROUND(at, keys, splay))),
                       .grip = lerp_f(grip[1], grip[2], ease(at.fraction)),
                       .flat = lerp_f(flat[1], flat[2], ease(at.fraction))};
}

/* Poses trunk and legs: the hips drop until the feet are in reach, and rise until the knees are clear. */
static void pose_on_feet(const retarget *fit, float time, trunk_pose *trunk, posture *pose) {
    const proportions *body = fit->body;
    const body_limb *legs = body->legs;
    foot_goal feet[2] = {read_foot(fit, LEFT, time), read_foot(fit, RIGHT, time)};
    const trunk_pose wanted = *trunk;
    place_trunk(body, trunk, pose);
    float rise = -max_f(overreach(body, &legs[LEFT], &feet[LEFT], pose),
                        overreach(body, &legs[RIGHT], &feet[RIGHT], pose));
    for (int32_t pass = 1;; pass++) {
        shift_trunk(body, trunk, rise, pose);
        bool grounded = ground_trunk(body, trunk, pose);
        rise = fit_leg(body, LEFT, feet, pose);
        rise = max_f(rise, fit_leg(body, RIGHT, feet, pose));
        if (rise < KNEE_GIVE * body->leg_scale || pass == SETTLING_PASSES)
            return;
        if (grounded) { /* higher hips may need less of the floor's tilt */
            *trunk = (trunk_pose){trunk->hips, wanted.pelvis, wanted.chest, wanted.head};
            place_trunk(body, trunk, pose);
        }
    }
}

/* Leans the trunk toward hands that are on the floor and out of reach. Returns whether it did. */
static bool lean_to_hands(const retarget *fit, float time, trunk_pose *trunk, posture *pose) {
    const proportions *body = fit->body;
    if (!fit->uses_floor)
        return false;
    const hand_goal hands[2] = {read_hand(fit, LEFT, time, pose), read_hand(fit, RIGHT, time, pose)};
    bool leant = false;
    for (int32_t i = 0; i < SETTLING_PASSES; i++) {
        const body_limb *arm = &body->arms[i % 2];
        vec3 shoulder = carried_position(body, pose, arm->upper, body->chest);
        vec3 gap = v3_sub(hands[i % 2].wrist, shoulder);
        float grip = hands[i % 2].grip,
              lack = 1 - ARM_REACH * limb_length(arm) / max_f(v3_length(gap), 1e-9f);
        if (grip * lack > CLOSE_ENOUGH) {
            vec3 shift = v3_scale(gap, lack * grip * grip * grip);
            trunk->hips = v3_along(trunk->hips, shift, 0.3f);
            tilt_trunk(body, trunk, lever_turn(trunk->hips, shoulder, v3_scale(shift, 0.7f)), pose);
            leant = true;
        }
    }
    return leant;
}

void flinch_retarget_pose(const retarget *fit, float time, posture *pose) {
    const proportions *body = fit->body;
    trunk_pose trunk = read_trunk(fit, time);
    pose_on_feet(fit, time, &trunk, pose);
    for (int32_t pass = 0; pass < 3 && lean_to_hands(fit, time, &trunk, pose); pass++)
        pose_on_feet(fit, time, &trunk, pose);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        hand_goal hand = read_hand(fit, side, time, pose);
        flinch_posture_reach_arm(body, side, &hand, pose);
        /* Fingers open as they come near the floor, so that they never curl into it. */
        float near = 0.2f * limb_length(&body->arms[side]);
        pose->flat[side] = max_f(hand.flat, ease(depth_under(body, pose, body->arms[side].end, near) / near));
    }
}

/* A hand goes down beside wherever this body's shoulder is at that moment. */
static vec3 floor_spot(const retarget *fit, const body_limb *arm, const hand_key *key) {
    const proportions *body = fit->body;
    posture pose;
    trunk_pose trunk = read_trunk(fit, key->time);
    pose_on_feet(fit, key->time, &trunk, &pose);
    vec3 offset = arm_offset(arm, key->place);
    vec3 spot = v3_add(carried_position(body, &pose, arm->upper, body->chest), offset);
    return v3(spot.x, offset.y - lowest_point(&body->parts[arm->end], flat_hand(arm, key->yaw)).y, spot.z);
}

void flinch_retarget_prepare(retarget *fit, const proportions *body, const keyframes *keys, float duration) {
    *fit = (retarget){.body = body, .keys = keys, .duration = duration};
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        float time = 0;
        const hand_key *hand = keys->hands[played_side(fit, side, &time)];
        for (int32_t i = 0; i < MAX_KEYS; i++) {
            fit->uses_floor |= hand[i].hold == HAND_FLOOR;
            if (hand[i].hold == HAND_FLOOR)
                fit->hand_spots[side][i] = floor_spot(fit, &body->arms[side], &hand[i]);
            else if (hand[i].hold == HAND_STAYS && i > 0)
                fit->hand_spots[side][i] =
                    v3_add(fit->hand_spots[side][i - 1], arm_offset(&body->arms[side], hand[i].place));
            if (i > 0 && hand[i - 1].hold == HAND_ABOVE)
                fit->hand_spots[side][i - 1] =
                    v3_add(fit->hand_spots[side][i], arm_offset(&body->arms[side], hand[i - 1].place));
        }
    }
}
