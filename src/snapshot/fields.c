/* Every field of a character's state is listed here, as stored or as not; a test fails if one is missing.
 *
 * To store a new field, give it the table's next tag. Older snapshots load it as zero. A tag is never reused,
 * a stored field's kind never changes, and its range never narrows. */
#include "snapshot/snapshot.h"

#include <float.h>

#define MEMBER(field) #field, offsetof(RECORD, field)
#define WHOLE(field) MEMBER(field), sizeof(((RECORD *)NULL)->field), 1
#define STORED(tag, field, how)                                                                              \
    { WHOLE(field), tag, how, 0 }
#define STORED_OR(usual, tag, field, how)                                                                    \
    { WHOLE(field), tag, how, usual }
#define STORED_ARRAY(tag, field, count, how)                                                                 \
    { MEMBER(field), sizeof(((RECORD *)NULL)->field[0]), count, tag, how, 0 }
#define UNSTORED(field)                                                                                      \
    { WHOLE(field), 0, FIELD_UNSTORED, 0, 0, 0 }

#define AS(kind) FIELD_##kind, 0, 0
#define FLAG AS(BOOL)
#define UP_TO(high) FIELD_INTEGER, 0, high
#define NONE_OR_UP_TO(high) FIELD_INTEGER, FLINCH_NONE, high
#define ANY_INTEGER FIELD_INTEGER, INT32_MIN, INT32_MAX
#define BETWEEN(low, high) FIELD_FLOAT, low, high
#define FRACTION BETWEEN(0, 1)
#define SECONDS BETWEEN(0, 1e9)
#define LENGTH BETWEEN(-1e6, 1e6)
#define POINT FIELD_WORLD_POINT, -2e12, 2e12
#define IN_WORLD(limit) FIELD_WORLD_VECTOR, -(limit), limit
#define IN_MODEL(limit) FIELD_MODEL_VECTOR, -(limit), limit

/* Each of these takes a run of tags. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is a member's name */
#define SPRING(tag, field)                                                                                   \
    STORED(tag, field.value, IN_MODEL(1e4)), STORED((tag) + 1, field.rate, IN_MODEL(1e3))
#define FRAME(tag, field)                                                                                    \
    STORED(tag, field.rotation, AS(ROTATION)), STORED((tag) + 1, field.position, IN_MODEL(1e4))
#define WALL(tag, field)                                                                                     \
    STORED(tag, field.normal, IN_MODEL(1)), STORED((tag) + 1, field.offset, LENGTH),                         \
        STORED((tag) + 2, field.tall, FLAG)
#define FOOT(tag, field)                                                                                     \
    FRAME(tag, field.at), FRAME((tag) + 2, field.to), FRAME((tag) + 4, field.stance),                        \
        STORED((tag) + 6, field.held_stance, IN_MODEL(1e4)),                                                 \
        STORED((tag) + 7, field.ground, BETWEEN(-1e4, 1e4)), STORED((tag) + 8, field.normal, IN_MODEL(1)),   \
        STORED((tag) + 9, field.progress, FRACTION), STORED((tag) + 10, field.rate, BETWEEN(0, 100)),        \
        STORED((tag) + 11, field.lift, BETWEEN(0, 10)), STORED((tag) + 12, field.climb, LENGTH),             \
        STORED((tag) + 13, field.stale, FLAG), STORED((tag) + 14, field.placed, FLAG)
/* NOLINTEND(bugprone-macro-parentheses) */

#define RECORD snapshot_contents
static const snapshot_field contents_fields[] = {
    STORED(1, layer_count, UP_TO(MAX_BASE_LAYERS)),
    STORED(2, montage_count, UP_TO(FLINCH_MAX_INSTANCES)),
    STORED(3, simulating, FLAG),
    STORED(4, asleep, FLAG),
    STORED(5, has_shown, FLAG),
    STORED(6, has_held, FLAG),
    STORED(7, seam_count, UP_TO(STORED_SEAMS)),
    STORED(8, warp_count, UP_TO(FLINCH_MAX_WARP_NAMES)),
};
#undef RECORD

#define RECORD state_record
#define CLOCK_TIME FIELD_MOMENT, 0, 1e9
static const snapshot_field state_fields[] = {
    /* The world's clock and pool, and what each frame works out afresh. */
    UNSTORED(state.now),
    UNSTORED(state.clock),
    UNSTORED(state.lag),
    UNSTORED(state.step),
    UNSTORED(state.unposed),
    UNSTORED(state.earlier_age),
    UNSTORED(state.earliest_age),
    UNSTORED(state.slot),
    UNSTORED(state.pose_due),
    UNSTORED(state.busy),
    UNSTORED(state.only_plays),
    UNSTORED(state.animated),
    UNSTORED(state.shown_position),
    UNSTORED(state.root_shift),
    UNSTORED(state.root_turn),
    UNSTORED(state.base.acts),
    UNSTORED(state.airborne),
    UNSTORED(state.ground_velocity),
    /* What the game sets. */
    UNSTORED(state.given),
    UNSTORED(state.pose_rate),
    UNSTORED(state.scale),
    UNSTORED(state.importance),
    UNSTORED(state.wants_dents),
    UNSTORED(state.wants_bodies),
    UNSTORED(state.plants_feet),
    UNSTORED(state.intensity),
    UNSTORED(state.group),
    UNSTORED(state.layers),
    UNSTORED(state.mask),
    UNSTORED(state.hides),
    UNSTORED(state.reach),
    UNSTORED(state.user_data),
    /* Stored as `flags`. */
    UNSTORED(state.phase),
    UNSTORED(state.fall.get_up),
    /* Its montage, which is stored, says the same. */
    UNSTORED(state.rise.done),
    UNSTORED(state.rise.cut_short),
    UNSTORED(state.rise.done_time),
    /* Records of their own, or the bodies'. */
    UNSTORED(state.sets.kick),
    UNSTORED(state.sets.kick_peak),
    UNSTORED(state.sets.kick_hold),
    UNSTORED(state.base.count),
    UNSTORED(state.base.layers),

    STORED(1, flags.state, UP_TO(FLINCH_STATE_GETTING_UP)),
    STORED(2, flags.dead, FLAG),
    STORED(3, state.at_rest, FLAG),
    STORED(4, state.position, POINT),
    STORED(5, state.heading, BETWEEN(-FLT_MAX, FLT_MAX)),
    STORED(6, state.velocity, IN_WORLD(1e5)),
    STORED(7, state.motion_velocity, IN_WORLD(1e5)),
    STORED(8, state.hit_stop, SECONDS),
    STORED(9, state.hit_speed, BETWEEN(0, 1e9)),
    STORED(10, state.hit_clock, CLOCK_TIME),
    STORED(11, state.pulled_body, AS(BODY)),
    STORED(12, state.pull_target, POINT),
    STORED(252, state.grab.strength, BETWEEN(0, 1e12)),
    STORED(253, state.grab.slack, BETWEEN(0, 1e6)),
    STORED(254, state.grab.nearest, BETWEEN(0, 1e6)),
    STORED(255, state.grab.tension, BETWEEN(0, 1e12)),
    STORED(13, state.sets.simulated, AS(BODY_SET)),
    STORED(14, state.sets.recovering, AS(BODY_SET)),
    STORED(15, state.sets.kicked, AS(BODY_SET)),
    STORED(16, state.sets.moving, AS(BODY_SET)),
    STORED(17, state.fade.bodies, AS(BODY_SET)),
    STORED(18, state.fade.age, SECONDS),
    STORED(19, state.fade.duration, SECONDS),
    STORED(20, state.fade.from_held, FLAG),
    STORED(21, flags.fights, FLAG),
    STORED(22, flags.held, FLAG),
    STORED(23, flags.gets_up, FLAG),
    STORED(24, flags.gets_up_at_once, FLAG),
    STORED(25, state.fall.blocked, FLAG),
    STORED(26, flags.lost, FLAG),
    STORED(27, flags.awaits_bodies, FLAG),
    STORED(28, state.fall.facing, UP_TO(FLINCH_FACING_DOWN)),
    STORED(29, state.fall.age, SECONDS),
    STORED(30, state.fall.held_age, SECONDS),
    STORED(31, state.fall.unsettled, SECONDS),
    STORED(32, state.fall.landed, BETWEEN(-1, 1e9)),
    STORED(33, state.fall.calm, SECONDS),
    STORED(34, state.fall.wait, SECONDS),
    STORED(35, state.fall.drive_fade, SECONDS),
    STORED(36, state.fall.hurry_time, SECONDS),
    STORED(37, state.fall.support, LENGTH),
    STORED(38, state.fall.unchecked, SECONDS),
    STORED(39, state.fall.thrown, IN_MODEL(2)),
    STORED(40, state.fall.ground_velocity, IN_WORLD(1e5)),
    STORED(41, state.rise.instance, AS(INSTANCE)),
    STORED(42, state.rise.spot, POINT),
    STORED(43, state.rise.detour, IN_WORLD(1e6)),
    STORED(44, state.rise.ground_velocity, IN_WORLD(1e5)),
    STORED(45, state.rise.age, SECONDS),
    STORED(46, state.rise.detour_time, SECONDS),
    /* 47 is retired. */
    STORED(48, state.footing.instance, AS(INSTANCE)),
    STORED(49, state.footing.warp, BETWEEN(-7, 7)),
    STORED(50, state.footing.weight, FRACTION),
    STORED(51, state.footing.active, FLAG),
    STORED(52, state.footing.tracking, FLAG),
    STORED_ARRAY(53, feet[0].ends, 2, POINT),
    STORED(55, feet[0].offset, IN_WORLD(1e6)),
    STORED(56, feet[0].step, FRACTION),
    STORED_ARRAY(57, feet[1].ends, 2, POINT),
    STORED(59, feet[1].offset, IN_WORLD(1e6)),
    STORED(60, feet[1].step, FRACTION),
    STORED(61, flags.steps, FLAG),
    STORED(62, state.seed, ANY_INTEGER),
    STORED(63, state.recoil.left, BETWEEN(0, 100)),
    SPRING(64, state.recoil.hips),
    STORED(66, state.wound.left, BETWEEN(0, 1e3)),
    STORED(67, state.wound.body, AS(BODY)),
    STORED(68, state.wound.arm, AS(BODY)),
    STORED(69, state.wound.point, IN_MODEL(1e6)),
    STORED(70, state.wound.normal, IN_MODEL(1)),
    STORED(71, state.unshown.velocity, IN_WORLD(200)),
    STORED(72, state.unshown.point, IN_MODEL(1e6)),
    STORED(73, state.unshown.body, AS(BODY)),
    STORED(74, state.stagger.instance, AS(INSTANCE)),
    STORED(75, state.stagger.poise, SECONDS),
    STORED(76, state.stagger.age, SECONDS),
    STORED(78, state.stagger.unsteady, BETWEEN(0, 10)),
    STORED(79, state.stagger.heading, BETWEEN(-FLT_MAX, FLT_MAX)),
    STORED(80, state.stagger.steadfast, FLAG),
    STORED(81, state.stagger.blind, FLAG),
    STORED(82, state.stagger.lost, FLAG),
    STORED(77, state.stagger.ground_velocity, IN_WORLD(1e5)),
    STORED(84, state.balance.mode, UP_TO(BALANCE_RELEASING)),
    STORED(85, state.balance.remainder, BETWEEN(0, (double)BALANCE_TICK)),
    STORED(86, state.balance.age, SECONDS),
    STORED(87, state.balance.wait, SECONDS),
    STORED(88, state.balance.weight, FRACTION),
    STORED(89, state.balance.idle_share, FRACTION),
    STORED(90, state.balance.doom, BETWEEN(0, 10)),
    STORED(91, state.balance.ankle_height, BETWEEN(-10, 10)),
    STORED(92, state.balance.slope, BETWEEN(-1, 1)),
    STORED(93, state.balance.steps, UP_TO(1000000)),
    STORED(94, state.balance.next_foot, NONE_OR_UP_TO(1)),
    STORED(95, state.balance.steadfast, FLAG),
    STORED(96, state.balance.ran, FLAG),
    STORED(97, state.balance.lost, FLAG),
    STORED(98, state.balance.edge_holds, FLAG),
    STORED(99, state.balance.root, IN_MODEL(1e4)),
    STORED(83, state.balance.home, IN_MODEL(1e4)),
    SPRING(101, state.balance.centre),
    SPRING(103, state.balance.lean),
    SPRING(105, state.balance.arms),
    SPRING(107, state.balance.effort),
    FOOT(109, state.balance.feet[0]),
    FOOT(124, state.balance.feet[1]),
    STORED(100, state.balance.feet[0].hurdles, FLAG),
    STORED(148, state.balance.feet[1].hurdles, FLAG),
    WALL(139, state.balance.walls[0]),
    WALL(142, state.balance.walls[1]),
    WALL(145, state.balance.edge),
    STORED(200, state.base.mix_goal, FRACTION),
    STORED(202, state.footing.tilt, IN_MODEL(2)),
    STORED(201, state.base.mix_speed, BETWEEN(0, 1e6)),
    STORED(170, state.rise.lead, SECONDS),
    STORED(171, state.rise.pushes, FLAG),
    STORED(172, lifting.hover, FRACTION),
    STORED(173, state.rise.crawls, FLAG),
    STORED(174, state.fade.roll, FRACTION),
    STORED(175, lifting.active, FLAG),
    STORED(176, lifting.weight, FRACTION),
    STORED(177, lifting.raised, LENGTH),
    STORED(178, lifting.shift, LENGTH),
    STORED(179, lifting.authored, FLAG),
};
#undef RECORD

#define ANY_DOUBLE FIELD_DOUBLE, -1e18, 1e18

#define RECORD base_layer
static const snapshot_field layer_fields[] = {
    STORED(1, clip, AS(CLIP)),
    STORED(2, time, ANY_DOUBLE),
    STORED_OR(1, 3, rate, BETWEEN(-FLINCH_MAX_RATE, FLINCH_MAX_RATE)),
    STORED_OR(1, 4, fade, FRACTION),
    STORED(5, fade_rate, BETWEEN(0, 1e6)),
    STORED(6, second, AS(CLIP)),
    STORED(7, mix, FRACTION),
    STORED(8, lead, BETWEEN(-1e18, 1e18)),
    STORED(9, mirrored, FLAG),
    STORED(10, inertial, FLAG),
};
#undef RECORD

#define RECORD body_record
static const snapshot_field body_fields[] = {
    STORED(1, weight.weight, FRACTION),
    STORED(2, weight.target, FRACTION),
    STORED(3, weight.speed, BETWEEN(-1e9, 1e9)),
    STORED(4, weight.strength, BETWEEN(0, 10)),
    STORED_OR(1, 5, weight.damping_ratio, BETWEEN(0, 100)),
    STORED_OR(INFINITY, 6, weight.max_torque, BETWEEN(0, HUGE_VAL)),
    STORED(7, kick, FRACTION),
    STORED(8, kick_peak, FRACTION),
    STORED(9, kick_hold, SECONDS),
    STORED(10, fade.from.rotation, AS(ROTATION)),
    STORED(11, fade.from.position, IN_MODEL(1e6)),
    STORED(12, fade.arc, IN_MODEL(7)),
    STORED(13, ground, LENGTH),
    STORED(14, motion.frame.rotation, AS(ROTATION)),
    STORED(15, motion.frame.position, IN_MODEL(1e9)),
    STORED(16, motion.velocity, IN_WORLD(1e3)),
    STORED(17, motion.spin, IN_WORLD(1e2)),
    SPRING(18, recoil),
    FOOT(20, paw),
    STORED(35, paw.hurdles, FLAG),
    STORED(36, lift.turn, IN_MODEL(3)),
    STORED(37, lift.bend, IN_MODEL(4)),
    STORED(38, lift.grip.offset, IN_MODEL(1e6)),
    STORED(39, lift.grip.lift, FRACTION),
    STORED(40, lift.grip.steps, FLAG),
    UNSTORED(lift.grip.mark), /* found in the next pose */
    UNSTORED(lift.grip.last),
    UNSTORED(lift.grip.gap),
    UNSTORED(lift.grip.tracks),
    UNSTORED(lift.ground), /* felt for again */
    UNSTORED(lift.step),
};
#undef RECORD

#define RECORD montage_record
#define PROGRESS FIELD_DOUBLE, 0, 1
static const snapshot_field montage_fields[] = {
    UNSTORED(saved.montage), /* found by its name */
    STORED(1, name, AS(HASH)),
    STORED(2, layout, AS(HASH)),
    STORED(3, progress, PROGRESS),
    STORED(4, rate, ANY_DOUBLE),
    STORED(5, paused, FLAG),
    STORED(6, fading, FLAG),
    STORED(7, saved.links, AS(BYTES)),
    STORED_ARRAY(8, saved.integers, 15, ANY_INTEGER),
    STORED_ARRAY(23, saved.reals, 16, ANY_DOUBLE),
    STORED(39, clip, AS(CLIP)),
    STORED(40, slot, AS(HASH)),
};
#undef RECORD

#define RECORD seam_record
#define CLIP_SPEED BETWEEN(-1e13, 1e13)
static const snapshot_field seam_fields[] = {
    STORED(1, montage, UP_TO(FLINCH_MAX_INSTANCES - 1)),
    STORED(2, from_segment, UP_TO(FLINCH_MAX_SEGMENTS - 1)),
    STORED(3, to_segment, UP_TO(FLINCH_MAX_SEGMENTS - 1)),
    STORED(4, age, SECONDS),
    STORED(5, blend, SECONDS),
    STORED(6, from_time, SECONDS),
    STORED(7, from_speed, CLIP_SPEED),
    STORED(8, to_time, SECONDS),
    STORED(9, to_speed, CLIP_SPEED),
};
#undef RECORD

#define RECORD warp_record
static const snapshot_field warp_fields[] = {
    STORED(1, name, AS(HASH)),
    STORED(2, position, POINT),
    STORED(3, heading, BETWEEN(-FLT_MAX, FLT_MAX)),
};
#undef RECORD

field_table flinch_snapshot_table(table_name name) {
    static const field_table tables[] = {[TABLE_CONTENTS] = {contents_fields, COUNT_OF(contents_fields)},
                                         [TABLE_STATE] = {state_fields, COUNT_OF(state_fields)},
                                         [TABLE_LAYER] = {layer_fields, COUNT_OF(layer_fields)},
                                         [TABLE_BODY] = {body_fields, COUNT_OF(body_fields)},
                                         [TABLE_MONTAGE] = {montage_fields, COUNT_OF(montage_fields)},
                                         [TABLE_SEAM] = {seam_fields, COUNT_OF(seam_fields)},
                                         [TABLE_WARP] = {warp_fields, COUNT_OF(warp_fields)}};
    return tables[name];
}
