/* Regions, signals, and the life of contacts. */
#include "support/ball.h"

#include <stdio.h>

static ball *top_ball(void) {
    flinch_region_def region = ball_region("top", "high");
    return ball_create(&region, 1, FLINCH_SIMD_AUTO);
}

static ball *halved_ball(int32_t max_contacts) {
    flinch_region_def regions[] = {ball_region("under", "low"), ball_region("top", "high")};
    regions[0].dent.max_contacts = regions[1].dent.max_contacts = max_contacts;
    return ball_create(regions, 2, FLINCH_SIMD_AUTO);
}

static int32_t contact_count(const ball *subject) {
    return flinch_dents_contacts(subject->dents, subject->joints, NULL, 0);
}

static flinch_dent_contact contact_at(const ball *subject, int32_t index) {
    flinch_dent_contact contacts[8];
    check_above(flinch_dents_contacts(subject->dents, subject->joints, contacts, 8), index);
    return contacts[index];
}

static flinch_status make_regions(const ball *subject, const flinch_region_def *regions, int32_t count,
                                  counting_allocator *counts, flinch_error *error) {
    flinch_region_set_def def = flinch_default_region_set_def(subject->mesh);
    def.regions = regions;
    def.region_count = count;
    def.allocator = counting(counts);
    flinch_region_set *set = NULL;
    flinch_status status = flinch_region_set_create(&def, &set, error);
    flinch_region_set_destroy(set);
    assert_int_equal(counts->live, 0);
    return status;
}

TEST(a_region_is_measured_from_the_skin_that_it_owns) {
    flinch_region_def regions[] = {ball_region("top", "high"), ball_region("fine", "both")};
    regions[0].dent.reach = 0.5f;
    regions[1].focal_radius = 3;
    ball *subject = ball_create(regions, 2, FLINCH_SIMD_AUTO);
    const flinch_region_info *top = flinch_region_set_info(subject->regions, 0);
    check_below(v3_distance(top->center, v3(0, 0.5f, 0)), 1e-6);
    check_near(top->radius, sqrt(1.25), 1e-6);
    check_near(top->edge_length, 0.09, 0.01);
    assert_true(top->coarse);
    assert_false(flinch_region_set_info(subject->regions, 1)->coarse);
    assert_null(flinch_region_set_info(subject->regions, 2));
    assert_int_equal(flinch_region_set_find(subject->regions, "fine"), 1);
    assert_int_equal(flinch_region_set_joint_region(subject->regions, BALL_HIGH), 0);
    assert_int_equal(flinch_region_set_joint_region(subject->regions, BALL_LOW), 1);
    ball_destroy(subject);
}

TEST(a_setting_out_of_range_is_refused_by_name) {
    flinch_dent_settings settings = flinch_default_dent_settings();
    flinch_error error;
    int32_t index = 0;
    for (const flinch_dent_setting *about; (about = flinch_dent_setting_at(index)); index++) {
        const float wrong[] = {about->low - 0.01f, about->high + 0.01f, NAN};
        for (int i = 0; i < 3; i++) {
            check_status(flinch_dent_setting_set(&settings, index, wrong[i], &error), FLINCH_OUT_OF_RANGE);
            check_mentions(error.message, about->key);
        }
        check_near(flinch_dent_setting_get(&settings, index), about->initial, 0);
        check_ok(flinch_dent_setting_set(&settings, index, about->high, NULL));
    }
    assert_int_equal(index, 14);
    assert_int_equal(settings.max_contacts, 4);
    check_near(settings.ring_falloff, 8, 0);
}

TEST(bad_regions_are_refused_and_leak_nothing) {
    ball *subject = top_ball();
    flinch_error error;
    flinch_region_def regions[] = {ball_region("top", "high"), ball_region("under", "low")};
    counting_allocator counts = {0};
    check_ok(make_regions(subject, regions, 2, &counts, NULL));
    for (int64_t i = 1; i <= counts.calls; i++)
        check_status(make_regions(subject, regions, 2, &(counting_allocator){.fail_at = i}, NULL),
                     FLINCH_OUT_OF_MEMORY);
    check_status(make_regions(subject, regions, FLINCH_MAX_REGIONS + 1, &counts, NULL), FLINCH_OVER_LIMIT);
    regions[1].dent.impact = 6;
    check_status(make_regions(subject, regions, 2, &counts, &error), FLINCH_OUT_OF_RANGE);
    assert_string_equal(error.message, "region \"under\": impact is 6, and must be from 0 to 5");
    regions[1].joints = (const char *const[]){"hihg"};
    check_status(make_regions(subject, regions, 2, &counts, &error), FLINCH_UNKNOWN_JOINT);
    check_mentions(error.message, "\"high\"");
    regions[1] = regions[0];
    check_status(make_regions(subject, regions, 2, &counts, NULL), FLINCH_BAD_ARGUMENT);
    ball_destroy(subject);
}

/* Each signal has every fault of the later ones too, which shows the order of the reasons. */
TEST(each_refusal_has_its_reason_and_changes_nothing) {
    ball *subject = top_ball();
    flinch_dent_signal signal = ball_signal(v3(0, 1, 0));
    check_ok(ball_press(subject, 0, signal));
    char before[512];
    memcpy(before, subject->dents, flinch_dents_size(subject->regions));
    check_status(ball_press(subject, 1, signal), FLINCH_UNKNOWN_REGION);
    signal.point.y = 2.3f;
    check_status(ball_press(subject, 0, signal), FLINCH_OUT_OF_REACH);
    signal.joint = BALL_JOINTS;
    check_status(ball_press(subject, 0, signal), FLINCH_UNKNOWN_JOINT);
    signal.normal = v3(0, 0, 0);
    check_status(ball_press(subject, 0, signal), FLINCH_BAD_NORMAL);
    signal.point = flinch_default_dent_signal().point;
    check_status(ball_press(subject, 0, signal), FLINCH_BAD_POINT);
    signal.response.release = -1;
    check_status(ball_press(subject, 0, signal), FLINCH_BAD_RESPONSE);
    signal.blend_weight = INFINITY;
    check_status(ball_press(subject, 0, signal), FLINCH_BAD_MAGNITUDE);
    check_status(flinch_dents_signal(NULL, NULL, NULL, 0, &signal, NULL), FLINCH_NO_MESH);
    signal.response.mode = FLINCH_DENT_SIX_STAGE;
    flinch_error error;
    check_status(flinch_dents_signal(subject->dents, subject->regions, subject->joints, 0, &signal, &error),
                 FLINCH_NOT_PULSE);
    check_mentions(error.message, "six_stage");
    assert_memory_equal(before, subject->dents, flinch_dents_size(subject->regions));
    ball_destroy(subject);
}

TEST(a_module_with_no_shape_refuses_signals) {
    flinch_region_def regions[] = {ball_region("a", "both"), ball_region("b", "both"),
                                   ball_region("c", "both")};
    regions[0].dent.reach = 0;
    regions[1].dent.focus = 0.1f;
    regions[2].dent.ring_start = 1;
    ball *subject = ball_create(regions, 3, FLINCH_SIMD_AUTO);
    check_status(ball_press(subject, 0, ball_signal(v3(0, 1, 0))), FLINCH_ZERO_RADIUS);
    check_status(ball_press(subject, 1, ball_signal(v3(0, 1, 0))), FLINCH_INVALID_SHAPE);
    check_status(ball_press(subject, 2, ball_signal(v3(0, 1, 0))), FLINCH_INVALID_SHAPE);
    assert_false(flinch_dents_live(subject->dents));
    ball_destroy(subject);
}

static flinch_status press_ranked(ball *subject, int32_t region, const char *slot, int32_t priority,
                                  float magnitude) {
    flinch_dent_signal signal = ball_signal(v3(1, 0, 0));
    signal.slot = slot;
    signal.priority = priority;
    signal.magnitude = magnitude;
    if (region == FLINCH_NONE)
        return flinch_dents_hit(subject->dents, subject->regions, subject->joints, region, &signal, NULL);
    return ball_press(subject, region, signal);
}

TEST(a_full_region_keeps_the_highest_ranks) {
    ball *subject = halved_ball(2);
    check_ok(press_ranked(subject, 0, "a", 1, 0.9f));
    check_ok(press_ranked(subject, 0, "b", 1, 0.5f));
    check_ok(press_ranked(subject, 0, "b", 1, 0.5f));
    check_status(press_ranked(subject, 0, "low", 0, 1), FLINCH_SLOTS_FULL);
    check_status(press_ranked(subject, 0, "weak", 1, 0.4f), FLINCH_SLOTS_FULL);
    check_ok(press_ranked(subject, 0, "newer", 1, 0.5f));
    check_ok(press_ranked(subject, 1, "a", 0, 0.1f));
    assert_int_equal(contact_count(subject), 3);
    assert_int_equal(contact_at(subject, 0).slot, flinch_dent_slot_id("a"));
    assert_int_equal(contact_at(subject, 1).slot, flinch_dent_slot_id("newer"));
    ball_destroy(subject);
}

TEST(a_hit_enters_and_leaves_its_regions_together) {
    ball *subject = halved_ball(1);
    check_ok(press_ranked(subject, FLINCH_NONE, NULL, 0, 1));
    assert_int_equal(contact_count(subject), 2);
    check_ok(press_ranked(subject, 1, NULL, 1, 1));
    assert_int_equal(contact_count(subject), 1);
    check_status(press_ranked(subject, FLINCH_NONE, NULL, 0, 1), FLINCH_SLOTS_FULL);
    assert_int_equal(contact_count(subject), 1);
    ball_destroy(subject);
}

TEST(a_hit_stays_out_of_far_and_overlapping_regions) {
    flinch_region_def regions[] = {ball_region("under", "low"), ball_region("top", "high"),
                                   ball_region("all", "both")};
    ball *subject = ball_create(regions, 3, FLINCH_SIMD_AUTO);
    check_ok(press_ranked(subject, FLINCH_NONE, NULL, 0, 1));
    flinch_dent_signal signal = ball_signal(v3(1, 0, 0));
    int32_t before = contact_count(subject);
    check_ok(flinch_dents_hit(subject->dents, subject->regions, subject->joints, 2, &signal, NULL));
    assert_int_equal(contact_count(subject), before + 1);
    signal = ball_signal(v3(0, 1, 0));
    signal.point.y = 1.55f;
    signal.response.radius_scale = 0.25f;
    check_ok(flinch_dents_hit(subject->dents, subject->regions, subject->joints, 1, &signal, NULL));
    assert_int_equal(contact_count(subject), before + 2);
    ball_destroy(subject);
}

TEST(the_envelope_is_the_same_at_any_frame_rate) {
    for (int rate = 10; rate <= 1000; rate *= 10) {
        ball *subject = top_ball();
        flinch_dent_signal signal = ball_signal(v3(0, 1, 0));
        signal.magnitude = 0.5f;
        signal.response.attack = signal.response.hold = signal.response.release = 0.4f;
        check_ok(ball_press(subject, 0, signal));
        for (int frame = 0; frame < rate * 12 / 10; frame++) {
            float time = (float)frame / (float)rate;
            check_near(contact_at(subject, 0).weight, 0.5f * ease(time / 0.4f) * ease((1.2f - time) / 0.4f),
                       1e-3);
            check_ok(flinch_dents_advance(subject->dents, 1 / (float)rate, 0));
        }
        check_ok(flinch_dents_advance(subject->dents, 1e-3f, 0));
        assert_false(flinch_dents_live(subject->dents));
        ball_destroy(subject);
    }
}

TEST(a_slot_rises_again_from_where_it_is) {
    ball *subject = top_ball();
    flinch_dent_signal signal = ball_signal(v3(0, 1, 0));
    signal.slot = "fist";
    signal.response.attack = signal.response.release = 1;
    check_ok(ball_press(subject, 0, signal));
    check_ok(flinch_dents_advance(subject->dents, 2.5f, 0));
    signal.point.x = 0.25f;
    check_ok(ball_press(subject, 0, signal));
    assert_int_equal(contact_count(subject), 1);
    check_near(contact_at(subject, 0).point.x, 0.25, 0);
    check_near(contact_at(subject, 0).weight, 0.5, 1e-4);
    check_ok(flinch_dents_advance(subject->dents, 0.5f, 0));
    check_near(contact_at(subject, 0).weight, 0.75, 1e-4);
    ball_destroy(subject);
}

TEST(in_hit_stop_only_the_attack_runs) {
    ball *subject = top_ball();
    flinch_dent_signal signal = ball_signal(v3(0, 1, 0));
    signal.response = flinch_default_dent_response();
    check_ok(ball_press(subject, 0, signal));
    check_ok(flinch_dents_advance(subject->dents, 0, 0));
    check_status(flinch_dents_advance(subject->dents, -1, 0), FLINCH_OUT_OF_RANGE);
    check_status(flinch_dents_advance(subject->dents, 1, NAN), FLINCH_NOT_FINITE);
    check_near(contact_at(subject, 0).weight, 0, 0);
    for (int frame = 0; frame < 100; frame++)
        check_ok(flinch_dents_advance(subject->dents, 0, 0.016f));
    check_above(contact_at(subject, 0).weight, 0.98);
    check_ok(flinch_dents_advance(subject->dents, 0.02f, 0.02f));
    check_near(contact_at(subject, 0).weight, 1, 0);
    ball_destroy(subject);
}

TEST(a_contact_follows_its_joint_and_no_other) {
    ball *subject = top_ball();
    flinch_dent_signal signal = ball_signal(v3(0, 1e-30f, 0));
    signal.point = v3(0, 1, 0);
    check_ok(ball_press(subject, 0, signal));
    signal.joint = BALL_HIGH;
    check_ok(ball_press(subject, 0, signal));
    subject->joints[BALL_HIGH] = mat_rigid(quat_about(v3(0, 0, 1), PI_F / 2), v3(-5, 0, 0));
    check_near(v3_distance(contact_at(subject, 0).point, v3(0, 1, 0)), 0, 0);
    check_below(v3_distance(contact_at(subject, 1).point, v3(-5.5f, 0, 0)), 1e-6);
    check_below(v3_distance(contact_at(subject, 1).normal, v3(-1, 0, 0)), 1e-6);
    check_status(ball_press(subject, 0, signal), FLINCH_OUT_OF_REACH);
    subject->joints[BALL_HIGH] = (mat3x4){{{0}}};
    ball_update(subject);
    assert_int_equal(subject->block.shape_count, 1);
    ball_destroy(subject);
}

/* Region i gets `each` contacts of priority i, marked by their z. */
static void check_weakest_left_out(int32_t each, int32_t regions_shown) {
    char names[FLINCH_MAX_REGIONS][4];
    flinch_region_def regions[FLINCH_MAX_REGIONS];
    for (int i = 0; i < FLINCH_MAX_REGIONS; i++) {
        (void)snprintf(names[i], sizeof names[i], "%d", i);
        regions[i] = ball_region(names[i], "both");
    }
    ball *subject = ball_create(regions, FLINCH_MAX_REGIONS, FLINCH_SIMD_AUTO);
    for (int32_t i = 0; i < FLINCH_MAX_REGIONS * each; i++) {
        flinch_dent_signal signal = ball_signal(v3(1, 0, 0));
        signal.priority = i % FLINCH_MAX_REGIONS;
        signal.point.z = (float)signal.priority / 64;
        check_ok(ball_press(subject, signal.priority, signal));
    }
    ball_update(subject);
    assert_int_equal(subject->block.shape_count, regions_shown * each);
    for (int32_t i = 0; i < subject->block.shape_count; i++)
        assert_int_equal(subject->block.shapes[i].point.z * 64,
                         FLINCH_MAX_REGIONS - regions_shown + i / each);
    ball_destroy(subject);
}

TEST(past_the_block_s_caps_the_weakest_are_left_out) {
    check_weakest_left_out(4, FLINCH_DENT_BLOCK_CONTACTS / 4);
    check_weakest_left_out(1, FLINCH_DENT_BLOCK_REGIONS);
}

TEST(intensity_scales_depth_and_height) {
    ball *subject = top_ball();
    check_ok(ball_press(subject, 0, ball_signal(v3(0, 1, 0))));
    ball_update(subject);
    flinch_dent_block doubled;
    check_ok(flinch_dents_block(subject->dents, subject->regions, subject->joints, 2, &doubled));
    check_near(doubled.shapes[0].depth, 2 * subject->block.shapes[0].depth, 0);
    check_near(doubled.shapes[0].height, 2 * subject->block.shapes[0].height, 0);
    check_status(flinch_dents_block(subject->dents, subject->regions, subject->joints, -1, &doubled),
                 FLINCH_OUT_OF_RANGE);
    ball_destroy(subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_region_is_measured_from_the_skin_that_it_owns),
        cmocka_unit_test(a_setting_out_of_range_is_refused_by_name),
        cmocka_unit_test(bad_regions_are_refused_and_leak_nothing),
        cmocka_unit_test(each_refusal_has_its_reason_and_changes_nothing),
        cmocka_unit_test(a_module_with_no_shape_refuses_signals),
        cmocka_unit_test(a_full_region_keeps_the_highest_ranks),
        cmocka_unit_test(a_hit_enters_and_leaves_its_regions_together),
        cmocka_unit_test(a_hit_stays_out_of_far_and_overlapping_regions),
        cmocka_unit_test(the_envelope_is_the_same_at_any_frame_rate),
        cmocka_unit_test(a_slot_rises_again_from_where_it_is),
        cmocka_unit_test(in_hit_stop_only_the_attack_runs),
        cmocka_unit_test(a_contact_follows_its_joint_and_no_other),
        cmocka_unit_test(past_the_block_s_caps_the_weakest_are_left_out),
        cmocka_unit_test(intensity_scales_depth_and_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
