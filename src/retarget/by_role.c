/* Between any two humanoids, one frame at a time and in body space: the joints turn as the source's do, the
 * hips travel in proportion to the legs, and the limbs are then bent to meet the floor as the source's meet
 * it.
 */
#include "retarget/retargeter.h"

/* In leg lengths: the lift at which a foot is wholly in the air, how far it may be held from under its leg,
 * and how far the hips may sink for it. */
#define LIFTED 0.06f
#define LEASH 0.25f
#define MOST_SINK 0.12f
/* In leg lengths: a clip that starts this far from its origin was captured elsewhere in the room. */
#define FAR_START 1.5f
/* In leg lengths: how far under its floor a source's joint may be by mistake. */
#define CAPTURE_SLACK 0.08f
/* The time constant with which a foot in the air comes back under its leg. */
#define FOOT_RETURN 0.06f

/* How the source's joint is turned from the reference. */
static quat motion_of(const flinch_retargeter *self, int32_t source) {
    return quat_mul(self->given.turns[source], quat_inverse(self->from.to_reference[source]));
}

static vec3 hips_of(const humanoid *body, const world_pose *pose) {
    return v3_lerp(pose->at[body->sides[0].leg.upper], pose->at[body->sides[1].leg.upper], 0.5f);
}

/* A point of the source, in the target's proportions. A standing ankle goes to a standing ankle. */
static vec3 scaled(const flinch_retargeter *self, const stride *walk, vec3 point) {
    vec3 from = v3_along(v3_add(self->from.origin, walk->start), UP, self->from.ankle_level);
    return v3_along(v3_along(self->to.origin, UP, self->to.ankle_level), v3_sub(point, from),
                    self->info.scale);
}

/* Of a point of the source, in leg lengths. */
static float above_floor(const flinch_retargeter *self, vec3 point) {
    return (point.y - self->from.floor) / self->from.leg_length;
}

static void copy_turns(flinch_retargeter *self) {
    const world_pose *made = &self->made;
    const humanoid *to = &self->to;
    for (int32_t i = 0; i < self->target.joint_count; i++) {
        int32_t j = self->order[i], carrier = self->carriers[j], source = self->sources[j];
        made->turns[j] = carrier == FLINCH_NONE ? to->to_body : made->turns[carrier];
        made->at[j] = carrier == FLINCH_NONE ? quat_rotate(to->to_body, joint_at(&self->target, j))
                                             : carried_to(&self->target, made, j, carrier);
        if (source == FLINCH_NONE)
            continue;
        made->turns[j] = quat_mul(motion_of(self, source), to->to_reference[j]);
        if (j == self->root) {
            vec3 rest = quat_rotate(self->from.to_body, joint_at(&self->source, source));
            made->at[j] = v3_along(made->at[j], v3_sub(self->given.at[source], rest), self->info.scale);
        }
    }
}

/* Joints between the source's, and a foot that hangs elsewhere, point a bone other than its turn says. */
static void aim_bone(flinch_retargeter *self, int32_t joint, int32_t next, int32_t source,
                     int32_t source_next) {
    if (next == FLINCH_NONE || source_next == FLINCH_NONE || self->sources[joint] != source)
        return;
    const world_pose *made = &self->made;
    vec3 bone = v3_unit_or(v3_sub(made->at[next], made->at[joint]), UP);
    quat turn =
        quat_between(bone, v3_unit_or(v3_sub(self->given.at[source_next], self->given.at[source]), bone));
    flinch_made_turn(self, joint, turn);
    if (self->sources[next] != FLINCH_NONE)
        flinch_made_turn(self, next, quat_inverse(turn));
}

static void aim_limb(flinch_retargeter *self, const humanoid_limb *to, const humanoid_limb *from) {
    aim_bone(self, to->upper, to->lower, from->upper, from->lower);
    aim_bone(self, to->lower, to->end, from->lower, from->end);
}

static void shift_body(flinch_retargeter *self, vec3 shift) {
    for (int32_t j = 0; j < self->target.joint_count; j++)
        if (rides_on(self, j, self->to.roles[FLINCH_ROLE_PELVIS]))
            self->made.at[j] = v3_add(self->made.at[j], shift);
}

/* How nearly the source's knees, trunk or head are on the floor, from 0 to 1. */
static float lying_weight(const flinch_retargeter *self) {
    static const flinch_role resting[] = {
        FLINCH_ROLE_UPPER_LEG_L, FLINCH_ROLE_UPPER_LEG_R, FLINCH_ROLE_LOWER_LEG_L, FLINCH_ROLE_LOWER_LEG_R,
        FLINCH_ROLE_UPPER_ARM_L, FLINCH_ROLE_UPPER_ARM_R, FLINCH_ROLE_HEAD};
    float lowest = INFINITY;
    for (int32_t i = 0; i < COUNT_OF(resting); i++)
        lowest = min_f(lowest, above_floor(self, self->given.at[self->from.roles[resting[i]]]));
    return (1 - ease((lowest - 0.12f) / 0.15f)) * ease(1 + lowest / CAPTURE_SLACK);
}

/* A source that swims or hangs from a ledge is below its floor, which then gives way by twice as much. */
static float floor_in_frame(const flinch_retargeter *self) {
    float lowest = 0;
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        if (self->from.roles[role] != FLINCH_NONE)
            lowest = min_f(lowest, above_floor(self, self->given.at[self->from.roles[role]]) + CAPTURE_SLACK);
    return self->to.floor + 2 * lowest * self->to.leg_length;
}

static void rest_on_floor(flinch_retargeter *self, float crouched) {
    float clearance = flinch_floor_clearance(self, SKIN_TRUNK);
    if (isfinite(clearance) && (clearance < 0 || self->target.sample_count))
        shift_body(self,
                   v3(0, -clearance * (clearance < 0 ? crouched : min_f(crouched, lying_weight(self))), 0));
    flinch_floor_raise_head(self);
    shift_body(self, v3(0, max_f(0, -flinch_floor_clearance(self, SKIN_HEAD)), 0));
}

static vec3 ankle_to_toe(const humanoid *body, const humanoid_side *side) {
    return quat_rotate(body->to_reference[side->leg.end], bone_at_rest(body->body, side->leg.end, side->toe));
}

/* A raised heel turns about the ball of the foot, so a foot of another size lifts its ankle by another
 * amount. `lift` becomes that of the foot's lowest part. */
static vec3 roll_on_ball(const flinch_retargeter *self, int32_t s, float *lift) {
    const humanoid_side *from = &self->from.sides[s], *to = &self->to.sides[s];
    if (from->toe == FLINCH_NONE)
        return v3(0, 0, 0);
    quat motion = motion_of(self, from->leg.end);
    vec3 left = quat_rotate(motion, v3(1, 0, 0)), own = ankle_to_toe(&self->from, from);
    if (quat_rotate(motion, v3(0, 0, 1)).y >= 0)
        return v3(0, 0, 0);
    *lift += min_f(0, quat_rotate(motion, own).y - own.y) / self->from.leg_length;
    if (to->toe == FLINCH_NONE)
        return v3(0, 0, 0);
    /* The foot with its pitch taken out. */
    vec3 level = v3_unit_or(v3_cross(left, UP), v3(0, 0, 1));
    quat flat = quat_from_axes(left, v3_cross(level, left), level);
    vec3 excess = v3_sub(v3_scale(own, self->info.scale), ankle_to_toe(&self->to, to));
    return v3_scale(v3_sub(quat_rotate(motion, excess), quat_rotate(flat, excess)), 1 - ease(fabsf(left.y)));
}

typedef struct foot_goal {
    vec3 ankle;
    float planted; /* 0 to 1 */
} foot_goal;

/* Wider hips or a longer shin put the ankle off where the source's scales to. That offset is held while the
 * foot is planted, and catches up in the air. */
static foot_goal choose_foot_goal(flinch_retargeter *self, int32_t s, stride *walk, float step,
                                  float crouched) {
    vec3 ankle = self->given.at[self->from.sides[s].leg.end], free = self->made.at[self->to.sides[s].leg.end];
    float lift = (ankle.y - self->from.ankle_level) / self->from.leg_length;
    vec3 goal = v3_add(scaled(self, walk, ankle), roll_on_ball(self, s, &lift));
    /* A foot bears no weight if the hips are on the floor, or no higher than it is. */
    float hips = above_floor(self, hips_of(&self->from, &self->given));
    float standing = ease((hips - 0.2f) / 0.25f) * ease((hips - above_floor(self, ankle)) / 0.15f);
    float planted = standing * (1 - ease(lift / LIFTED - 0.25f));

    vec3 wanted = v3_flatten(v3_sub(free, goal), UP), *offset = &walk->foot_offsets[s];
    *offset = walk->begun ? v3_lerp(*offset, wanted, min_f(1, (1 - planted) * step / FOOT_RETURN)) : wanted;
    *offset = v3_add(wanted, v3_limit(v3_sub(*offset, wanted), LEASH * self->to.leg_length));
    goal = v3_lerp(free, v3_add(goal, *offset), standing * (1 - ease((lift - 0.15f) / 0.4f)));
    goal.y += crouched * max_f(0, free.y - goal.y - flinch_floor_clearance(self, SKIN_FEET + s));
    return (foot_goal){goal, planted};
}

static float sink_to_reach(const flinch_retargeter *self, const humanoid_limb *leg, vec3 goal) {
    const vec3 *at = self->made.at;
    float reach = v3_distance(at[leg->upper], at[leg->lower]) + v3_distance(at[leg->lower], at[leg->end]);
    vec3 down = v3_sub(at[leg->upper], goal);
    return down.y - sqrtf(max_f(0, reach * reach - down.x * down.x - down.z * down.z));
}

static void place_feet(flinch_retargeter *self, stride *walk, float step, float crouched) {
    foot_goal goals[2];
    bool placed[2];
    float sink = 0;
    for (int32_t s = 0; s < 2; s++) {
        const humanoid_limb *leg = &self->to.sides[s].leg;
        placed[s] = leg->end != FLINCH_NONE && self->from.sides[s].leg.end != FLINCH_NONE &&
                    self->sources[leg->upper] != FLINCH_NONE && self->sources[leg->lower] != FLINCH_NONE;
        if (!placed[s])
            continue;
        goals[s] = choose_foot_goal(self, s, walk, step, crouched);
        sink = max_f(sink, goals[s].planted * sink_to_reach(self, leg, goals[s].ankle));
    }
    shift_body(self, v3(0, -min_f(sink, MOST_SINK * self->to.leg_length) * (1 - crouched), 0));
    for (int32_t s = 0; s < 2; s++)
        if (placed[s])
            flinch_made_reach(self, &self->to.sides[s].leg, goals[s].ankle, v3(0, 0, -1));
}

/* A hand stays out of the floor, and comes down to it when the source's does. */
static void place_hand(flinch_retargeter *self, int32_t s) {
    const humanoid_limb *arm = &self->to.sides[s].arm;
    float clearance = flinch_floor_clearance(self, SKIN_HANDS + s);
    if (!isfinite(clearance) || self->sources[arm->end] == FLINCH_NONE)
        return;
    float down = 1 - ease((above_floor(self, self->given.at[self->sources[arm->end]]) - 0.08f) / 0.2f);
    down *= 1 - ease((self->to.floor - self->floor) / (CAPTURE_SLACK * self->to.leg_length));
    float drop = clearance < 0 ? clearance : self->target.sample_count ? down * clearance : 0;
    if (drop != 0)
        flinch_made_reach(self, arm, v3_along(self->made.at[arm->end], UP, -drop), v3(0, 0, 1));
}

static void turn_pose(const world_pose *pose, int32_t joint_count, quat turn) {
    for (int32_t j = 0; j < joint_count; j++) {
        pose->turns[j] = quat_mul(turn, pose->turns[j]);
        pose->at[j] = quat_rotate(turn, pose->at[j]);
    }
}

void flinch_solve_by_role(flinch_retargeter *self, stride *walk, float step) {
    turn_pose(&self->given, self->source.joint_count, self->from.to_body);
    vec3 hips = hips_of(&self->from, &self->given), away = v3_flatten(v3_sub(hips, self->from.origin), UP);
    if (!walk->begun && v3_length(away) > FAR_START * self->from.leg_length)
        walk->start = away;

    copy_turns(self);
    for (int32_t s = 0; s < 2; s++) {
        aim_limb(self, &self->to.sides[s].arm, &self->from.sides[s].arm);
        aim_limb(self, &self->to.sides[s].leg, &self->from.sides[s].leg);
    }
    shift_body(self, v3_sub(scaled(self, walk, hips), hips_of(&self->to, &self->made)));
    float crouched = 1 - ease((above_floor(self, hips) - 0.6f) / 0.25f);
    self->floor = floor_in_frame(self);
    rest_on_floor(self, crouched);
    place_feet(self, walk, step, crouched);
    place_hand(self, 0);
    place_hand(self, 1);
    walk->begun = true;
    turn_pose(&self->made, self->target.joint_count, quat_inverse(self->to.to_body));
}
