/* Every field of a character's state is listed here, as stored or as not; a test fails if one is missing.
 *
 * To store a new field, give it the table's next tag. Older snapshots load it as zero. A tag is never reused,
 * a stored field's kind never changes, and its range never narrows. */
#include "character/snapshot.h"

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
#define BETWEEN(low, high) FIELD_FLOAT, low, high
#define FRACTION BETWEEN(0, 1)
#define SECONDS BETWEEN(0, 1e9)
#define LENGTH BETWEEN(-1e6, 1e6)
#define POINT FIELD_WORLD_POINT, -2e12, 2e12
#define IN_WORLD(limit) FIELD_WORLD_VECTOR, -(limit), limit
#define IN_MODEL(limit) FIELD_MODEL_VECTOR, -(limit), limit

#define RECORD snapshot_contents
static const snapshot_field contents_fields[] = {
    STORED(1, layer_count, UP_TO(MAX_BASE_LAYERS)),
    STORED(2, montage_count, UP_TO(FLINCH_MAX_INSTANCES)),
    STORED(3, simulating, FLAG),
    STORED(4, asleep, FLAG),
    STORED(5, has_shown, FLAG),
    STORED(6, has_held, FLAG),
};
#undef RECORD

#define RECORD character_state
#define CLOCK_TIME FIELD_MOMENT, 0, 1e9
static const snapshot_field state_fields[] = {
    /* The world's clock and pool, and what each frame works out afresh. */
    UNSTORED(now),
    UNSTORED(clock),
    UNSTORED(lag),
    UNSTORED(step),
    UNSTORED(unposed),
    UNSTORED(earlier_age),
    UNSTORED(slot),
    UNSTORED(pose_due),
    UNSTORED(busy),
    UNSTORED(only_plays),
    UNSTORED(animated),
    UNSTORED(shown_position),
    UNSTORED(root_shift),
    UNSTORED(root_turn),
    /* What the game sets. */
    UNSTORED(pose_rate),
    UNSTORED(scale),
    UNSTORED(importance),
    UNSTORED(wants_dents),
    UNSTORED(wants_bodies),
    UNSTORED(intensity),
    UNSTORED(group),
    UNSTORED(user_data),
    /* Records of their own. */
    UNSTORED(layer_count),
    UNSTORED(layers),

    STORED(1, state, UP_TO(FLINCH_STATE_GETTING_UP)),
    STORED(2, dead, FLAG),
    STORED(3, at_rest, FLAG),
    STORED(4, position, POINT),
    STORED(5, heading, BETWEEN(-FLT_MAX, FLT_MAX)),
    STORED(6, velocity, IN_WORLD(1e5)),
    STORED(7, motion_velocity, IN_WORLD(1e5)),
    STORED(8, hit_stop, SECONDS),
    STORED(9, load, BETWEEN(0, 1e9)),
    STORED(10, load_clock, CLOCK_TIME),
    STORED(11, pulled_body, AS(BODY)),
    STORED(12, pull_target, POINT),
    STORED(13, sets.simulated, AS(BODY_SET)),
    STORED(14, sets.recovering, AS(BODY_SET)),
    STORED(15, sets.kicked, AS(BODY_SET)),
    STORED(16, sets.moving, AS(BODY_SET)),
    STORED(17, fade.bodies, AS(BODY_SET)),
    STORED(18, fade.age, SECONDS),
    STORED(19, fade.duration, SECONDS),
    STORED(20, fade.from_held, FLAG),
    STORED(21, fall.knocked, FLAG),
    STORED(22, fall.frozen, FLAG),
    STORED(23, fall.wants_up, FLAG),
    STORED(24, fall.hurried, FLAG),
    STORED(25, fall.blocked, FLAG),
    STORED(26, fall.lost, FLAG),
    STORED(27, fall.waiting, FLAG),
    STORED(28, fall.facing, UP_TO(FLINCH_FACING_DOWN)),
    STORED(29, fall.age, SECONDS),
    STORED(30, fall.frozen_age, SECONDS),
    STORED(31, fall.unsettled, SECONDS),
    STORED(32, fall.landed, BETWEEN(-1, 1e9)),
    STORED(33, fall.calm, SECONDS),
    STORED(34, fall.wait, SECONDS),
    STORED(35, fall.drive_fade, SECONDS),
    STORED(36, fall.hurry_time, SECONDS),
    STORED(37, fall.support, LENGTH),
    STORED(38, fall.unchecked, SECONDS),
    STORED(39, fall.way, IN_MODEL(2)),
    STORED(40, fall.ground_velocity, IN_WORLD(1e5)),
    STORED(41, rise.instance, AS(INSTANCE)),
    STORED(42, rise.spot, POINT),
    STORED(43, rise.detour, IN_WORLD(1e6)),
    STORED(44, rise.ground_velocity, IN_WORLD(1e5)),
    STORED(45, rise.age, SECONDS),
    STORED(46, rise.detour_time, SECONDS),
    STORED(47, rise.arriving, FLAG),
    STORED(48, footing.instance, AS(INSTANCE)),
    STORED(49, footing.warp, BETWEEN(-7, 7)),
    STORED(50, footing.weight, FRACTION),
    STORED(51, footing.active, FLAG),
    STORED(52, footing.tracking, FLAG),
    STORED_ARRAY(53, footing.feet[0].ends, 2, POINT),
    STORED(55, footing.feet[0].offset, IN_WORLD(1e6)),
    STORED(56, footing.feet[0].step, FRACTION),
    STORED_ARRAY(57, footing.feet[1].ends, 2, POINT),
    STORED(59, footing.feet[1].offset, IN_WORLD(1e6)),
    STORED(60, footing.feet[1].step, FRACTION),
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
    STORED(7, weight.kick, FRACTION),
    STORED(8, weight.kick_peak, FRACTION),
    STORED(9, weight.kick_hold, SECONDS),
    STORED(10, memory.fade_from.rotation, AS(ROTATION)),
    STORED(11, memory.fade_from.position, IN_MODEL(1e6)),
    STORED(12, memory.fade_arc, IN_MODEL(7)),
    STORED(13, memory.ground, LENGTH),
    STORED(14, motion.frame.rotation, AS(ROTATION)),
    STORED(15, motion.frame.position, IN_MODEL(1e9)),
    STORED(16, motion.velocity, IN_WORLD(1e3)),
    STORED(17, motion.spin, IN_WORLD(1e2)),
};
#undef RECORD

#define RECORD montage_record
#define ANY_INTEGER FIELD_INTEGER, INT32_MIN, INT32_MAX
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
};
#undef RECORD

field_table flinch_snapshot_table(table_name name) {
    static const field_table tables[] = {[TABLE_CONTENTS] = {contents_fields, COUNT_OF(contents_fields)},
                                         [TABLE_STATE] = {state_fields, COUNT_OF(state_fields)},
                                         [TABLE_LAYER] = {layer_fields, COUNT_OF(layer_fields)},
                                         [TABLE_BODY] = {body_fields, COUNT_OF(body_fields)},
                                         [TABLE_MONTAGE] = {montage_fields, COUNT_OF(montage_fields)}};
    return tables[name];
}
