/* A world's axes, unit and distance from the origin do not show in how a character moves. */
#include "phases.h"

#define FLINCH_AT 10
#define STAGGER_AT 70
#define BLAST_AT 210
#define AIRBORNE_UNTIL (BLAST_AT + 12)
#define LAST_FRAME 1200
#define STRETCH 6

static void shoot(stage *on, place where, float speed) {
    flinch_cast_def ray =
        flinch_default_cast_def(point_at(where, v3(1, 1.35f, 3)),
                                direction_at(where, v3_scale(v3(-2, 0, -6), where.units_per_meter)));
    flinch_cast_result found;
    check_ok(flinch_cast(on->world, &ray, &found));
    assert_true(found.found);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, ray.motion, speed);
    blow.point = found.point;
    blow.normal = found.normal;
    blow.joint = found.joint;
    check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
}

static void blast(stage *on, place where) {
    flinch_blast_def def = flinch_default_blast_def();
    def.center = point_at(where, v3(0, 0.8f, 1));
    def.radius = 6 * where.units_per_meter;
    def.impulse = 350;
    int32_t count = 0;
    check_ok(flinch_blast(on->world, &def, &count));
    assert_int_equal(count, 1);
}

static void act(stage *on, place where, int32_t frame) {
    if (frame == FLINCH_AT || frame == STAGGER_AT)
        shoot(on, where, frame == FLINCH_AT ? 0.3f : 1.1f);
    if (frame == BLAST_AT)
        blast(on, where);
    stage_step(on, FRAME);
}

static void check_same_dent(const stage *home, const stage *away) {
    flinch_dent_block blocks[2];
    check_ok(flinch_character_dent_block(home->world, home->actor, &blocks[0]));
    check_ok(flinch_character_dent_block(away->world, away->actor, &blocks[1]));
    assert_true(blocks[0].shape_count > 0 && blocks[0].shape_count == blocks[1].shape_count);
    check_below(v3_distance(blocks[0].shapes[0].point, blocks[1].shapes[0].point), 1e-4);
    check_near(blocks[1].shapes[0].depth, blocks[0].shapes[0].depth, 1e-5);
}

/* Both go on from the home character's snapshot. */
static void start_level(stage *home, stage *away) {
    saved snapshot = save_character(home->world, home->actor);
    load_actor(home, snapshot);
    load_actor(away, snapshot);
    free(snapshot.bytes);
}

/* Engines lay friction along their own axes, and a tumble magnifies that into another pose. So with
 * `in_stretches` the two are levelled as it goes. */
static void check_same_motion(place where, bool in_stretches, float most_airborne, float most_tumbling) {
    stage_def defs[] = {stage_at(at_home), stage_at(where)};
    defs[0].character.heading = defs[1].character.heading = 0.2f;
    stage *home = stage_open(&defs[0]), *away = stage_open(&defs[1]);
    float airborne = 0, tumbling = 0, rising = 0, *widest = &airborne;
    for (int32_t frame = 0;
         count_events(home, FLINCH_EVENT_GET_UP) == 0 || !info_of(home, home->actor).movement; frame++) {
        check_below(frame, LAST_FRAME);
        widest = frame == AIRBORNE_UNTIL ? &tumbling : widest;
        if (in_stretches && frame >= AIRBORNE_UNTIL && frame % STRETCH == 0) {
            start_level(home, away);
            widest = info_of(home, home->actor).state == FLINCH_STATE_RAGDOLL ? &tumbling : &rising;
        }
        act(home, at_home, frame);
        act(away, where, frame);
        if (frame == FLINCH_AT + 3)
            check_same_dent(home, away);
        figure_points there = points_at(away, where), here = points_at(home, at_home);
        *widest = max_f(*widest, widest_gap(&here, &there));
    }
    print_message(
        "%.3f mm apart until it lands, %.3f mm from then on, and %.3f mm once levelled in the get-up\n",
        1e3 * airborne, 1e3 * tumbling, 1e3 * rising);
    check_below(airborne, most_airborne);
    check_below(tumbling, most_tumbling);
    check_below(rising, 1e-5);
    stage_close(home);
    stage_close(away);
}

TEST(z_up_centimeters_move_as_y_up_meters_do) {
    check_same_motion(in_z_up_centimeters, true, 1e-4f, 0.015f);
}

TEST(a_fight_100_km_out_moves_as_one_at_the_origin_does) {
    check_same_motion(far_away, false, 1e-6f, 4e-4f);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(z_up_centimeters_move_as_y_up_meters_do),
                                       cmocka_unit_test(a_fight_100_km_out_moves_as_one_at_the_origin_does)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
