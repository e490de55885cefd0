/* What a blow does short of moving the feet: the recoil, the hand that goes to the wound, and the dent. */
#include "stage.h"

typedef struct swing {
    float most, least; /* along a direction */
    float left;        /* at the end */
} swing;

/* How a blow moves `watched` from where it would have been. */
static swing swing_of(const stage_def *def, flinch_role struck, vec3 way, float speed, flinch_role watched,
                      vec3 along) {
    stage *plain = stage_open(def), *on = stage_open(def);
    strike(on, struck, way, speed);
    swing found = {0};
    for (int frame = 0; frame < 100; frame++) {
        stage_step(plain, FRAME);
        stage_step(on, FRAME);
        vec3 offset = v3_sub(place_of(on, watched), place_of(plain, watched));
        found = (swing){max_f(found.most, v3_dot(offset, along)), min_f(found.least, v3_dot(offset, along)),
                        v3_length(offset)};
        assert_true(info_of(on, on->actor).movement && !info_of(on, on->actor).has_bodies);
    }
    stage_close(plain);
    stage_close(on);
    return found;
}

TEST(the_struck_part_goes_with_the_blow_and_comes_back) {
    static const flinch_role parts[] = {FLINCH_ROLE_HEAD, FLINCH_ROLE_CHEST, FLINCH_ROLE_UPPER_ARM_L,
                                        FLINCH_ROLE_HAND_R};
    for (int i = 0; i < 12; i++) {
        stage_def def = default_stage();
        def.character.heading = (float)i;
        def.character.scale.x = i % 3 ? 1 : -1;
        vec3 way = quat_rotate(quat_about(v3(0, 1, 0), (float)i + (i < 4   ? 0
                                                                   : i < 8 ? PI_F
                                                                           : 0.6f)),
                               BACKWARD);
        swing moved = swing_of(&def, parts[i % 4], way, 0.4f, parts[i % 4], way);
        check_above(moved.most, 0.02f);
        check_above(moved.least, -0.25f * moved.most);
        check_below(moved.left, 1e-5f);
    }
}

TEST(twice_the_blow_is_about_twice_the_movement_and_the_lightest_shows) {
    float light = swing_of(NULL, FLINCH_ROLE_HEAD, BACKWARD, 0.1f, FLINCH_ROLE_HEAD, BACKWARD).most;
    check_near(swing_of(NULL, FLINCH_ROLE_HEAD, BACKWARD, 0.2f, FLINCH_ROLE_HEAD, BACKWARD).most / light, 1.9,
               0.2);
    check_above(swing_of(NULL, FLINCH_ROLE_HEAD, BACKWARD, 1e-4f, FLINCH_ROLE_HEAD, BACKWARD).most, 0.005f);
    flinch_profile profile = flinch_default_profile();
    profile.tuning.flinch_strength = 0.5f;
    stage_def def = default_stage();
    def.profile = &profile;
    check_near(swing_of(&def, FLINCH_ROLE_HEAD, BACKWARD, 0.1f, FLINCH_ROLE_HEAD, BACKWARD).most / light, 0.5,
               0.03);
}

TEST(the_feet_stay_and_a_struck_leg_drops_the_hips) {
    swing foot = swing_of(NULL, FLINCH_ROLE_CHEST, BACKWARD, 0.55f, FLINCH_ROLE_FOOT_L, BACKWARD);
    check_below(foot.most - foot.least, 1e-3f);
    vec3 down = v3(0, -1, 0);
    float by_the_chest = swing_of(NULL, FLINCH_ROLE_CHEST, FORWARD, 0.5f, FLINCH_ROLE_PELVIS, down).most;
    check_above(swing_of(NULL, FLINCH_ROLE_LOWER_LEG_L, FORWARD, 0.5f, FLINCH_ROLE_PELVIS, down).most,
                by_the_chest + 0.03f);
}

TEST(a_flinch_is_the_same_at_any_frame_rate) {
    stage *slow = stage_open(NULL), *fast = stage_open(NULL);
    strike(slow, FLINCH_ROLE_UPPER_ARM_L, BACKWARD, 0.5f);
    strike(fast, FLINCH_ROLE_UPPER_ARM_L, BACKWARD, 0.5f);
    stage_step(slow, 0.2);
    for (int frame = 0; frame < 48; frame++)
        stage_step(fast, 1.0 / 240);
    figure_points a = points_of(slow, slow->actor), b = points_of(fast, fast->actor);
    check_below(widest_gap(&a, &b), 1e-4f);
    stage_close(slow);
    stage_close(fast);
}

/* How near the hand comes to a wound on the left of the belly. */
static float nearest_hand(const flinch_profile *profile, flinch_role hand, float speed) {
    stage_def def = default_stage();
    def.profile = profile;
    stage *on = stage_open(&def);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_SPINE, BACKWARD, speed);
    blow.point = to_doubles(v3_add(place_of(on, FLINCH_ROLE_SPINE), v3(0.03f, 0.05f, 0.1f)));
    check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
    stage_run(on, 0.7);
    float gap =
        v3_distance(place_of(on, hand), v3_add(place_of(on, FLINCH_ROLE_SPINE), v3(0.03f, 0.05f, 0.1f)));
    stage_close(on);
    return gap;
}

TEST(a_free_hand_goes_to_a_wound_that_staggers) {
    flinch_profile profile = flinch_default_profile();
    check_below(nearest_hand(&profile, FLINCH_ROLE_HAND_L, 0.9f), 0.14f);
    check_above(nearest_hand(&profile, FLINCH_ROLE_HAND_L, 0.4f), 0.2f);
    profile.tuning.busy_hand_l = true;
    check_above(nearest_hand(&profile, FLINCH_ROLE_HAND_L, 0.9f), 0.2f);
    check_below(nearest_hand(&profile, FLINCH_ROLE_HAND_R, 0.9f), 0.14f);
    profile.tuning.wound_hold = 0;
    check_above(nearest_hand(&profile, FLINCH_ROLE_HAND_R, 0.9f), 0.2f);
}

static flinch_dent_shape dent_of(float speed, float radius) {
    stage *on = stage_open(NULL);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, speed);
    blow.animation = blow.physics = false;
    blow.radius = radius;
    check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
    stage_step(on, 0.05);
    flinch_dent_block block;
    check_ok(flinch_character_dent_block(on->world, on->actor, &block));
    assert_true(block.shape_count > 0);
    stage_close(on);
    return block.shapes[0];
}

TEST(a_dent_grows_with_the_blow_and_takes_the_size_of_what_struck) {
    flinch_dent_shape light = dent_of(0.3f, 0), middle = dent_of(1, 0), hard = dent_of(3, 0);
    check_above(middle.depth, 1.4f * light.depth);
    check_above(hard.depth, 1.4f * middle.depth);
    check_above(light.inverse_dent_radius, 1.2f * hard.inverse_dent_radius);
    check_above(dent_of(1, 0.01f).inverse_dent_radius, 2 * dent_of(1, 0.12f).inverse_dent_radius);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_struck_part_goes_with_the_blow_and_comes_back),
        cmocka_unit_test(twice_the_blow_is_about_twice_the_movement_and_the_lightest_shows),
        cmocka_unit_test(the_feet_stay_and_a_struck_leg_drops_the_hips),
        cmocka_unit_test(a_flinch_is_the_same_at_any_frame_rate),
        cmocka_unit_test(a_free_hand_goes_to_a_wound_that_staggers),
        cmocka_unit_test(a_dent_grows_with_the_blow_and_takes_the_size_of_what_struck),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
