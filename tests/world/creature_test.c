/* Creatures on their feet, with any number of legs. */
#include "core/figures.h"
#include "flinch/snapshot.h"
#include "ragdoll/pose_intent.h"
#include "stage.h"

#include <stdio.h>

#define ASIDE v3(-1, 0, 0)

typedef struct beast {
    figure made;
    stage *on;
    const rig_creature *creature;
} beast;

static void open_beast(beast *it, figure_beast kind, float height) {
    figure_make(&it->made, (figure_def){.beast = kind, .axes_seed = 5});
    stage_def def = default_stage();
    flinch_profile profile = flinch_default_profile();
    profile.tuning.sway = 0; /* which has a test of its own */
    def.profile = &profile;
    def.model = &it->made.model;
    def.character.position.y = (double)height;
    it->on = stage_open(&def);
    it->creature = &it->on->rig->creature;
    stage_step(it->on, FRAME);
}

static void close_beast(beast *it) {
    stage_close(it->on);
    figure_free(&it->made);
}

/* `speed` is as on a person of reference size. */
static flinch_tier hit_trunk(const beast *it, vec3 way, float speed) {
    flinch_hit_def blow = blow_to(it->on, FLINCH_ROLE_CHEST, way, speed * it->on->rig->info.pace);
    blow.joint = flinch_rig_body_joint(it->on->rig, 0);
    flinch_hit_result result;
    check_ok(flinch_hit(it->on->world, it->on->actor, &blow, &result));
    return result.tier;
}

static vec3 root_of(const beast *it) {
    return to_floats(info_of(it->on, it->on->actor).root.position);
}

static vec3 tip_of(const beast *it, int32_t index) {
    const rig_leg *leg = &it->creature->legs[index];
    flinch_draw_data draw = flinch_character_draw_data(it->on->world, it->on->actor);
    vec3 tip = leg->foot >= 0
                   ? body_origin(it->on->rig, draw.joints, leg->foot)
                   : body_place(it->on->rig, draw.joints, leg->bones[leg->bone_count - 1], leg->tip);
    return v3_add(to_floats(draw.position), mat_vector(&draw.to_world, tip));
}

static float flinch_by(figure_beast kind, float speed) {
    beast it;
    open_beast(&it, kind, 0);
    figure_points still = points_of(it.on, it.on->actor), now = still;
    assert_int_equal(hit_trunk(&it, ASIDE, speed), FLINCH_TIER_FLINCH);
    float most = 0;
    for (int frame = 0; frame < 120; frame++) {
        stage_step(it.on, FRAME);
        now = points_of(it.on, it.on->actor);
        most = max_f(most, widest_gap(&still, &now));
        for (int32_t i = 0; i < it.creature->leg_count; i++)
            check_below(v3_distance(tip_of(&it, i), it.creature->legs[i].rest_tip), 0.003f);
    }
    check_below(widest_gap(&still, &now), 1e-4f);
    close_beast(&it);
    return most;
}

TEST(a_flinch_grows_with_the_blow_and_leaves_the_feet_in_place) {
    for (figure_beast kind = BEAST_BIRD; kind < BEAST_COUNT; kind++) {
        float light = flinch_by(kind, 0.15f);
        check_above(light, 0.002f);
        check_above(flinch_by(kind, 0.3f), 1.5f * light);
    }
}

/* Runs until the game has it back. Returns the furthest that a planted foot slid. */
static float follow_steps(const beast *it, float *most_aloft) {
    vec3 tips[MAX_CREATURE_LEGS], slides[MAX_CREATURE_LEGS] = {{0}};
    int32_t count = it->creature->leg_count;
    for (int32_t i = 0; i < count; i++)
        tips[i] = tip_of(it, i);
    float slide = 0;
    for (int frame = 0; frame == 0 || !info_of(it->on, it->on->actor).movement; frame++) {
        check_below(frame, 180);
        stage_step(it->on, FRAME);
        int32_t aloft = 0;
        for (int32_t i = 0; i < count; i++) {
            vec3 tip = tip_of(it, i);
            bool down = max_f(tip.y, tips[i].y) < it->creature->legs[i].rest_tip.y + 0.002f;
            slides[i] = down ? v3_add(slides[i], v3_sub(tip, tips[i])) : v3(0, 0, 0);
            slide = max_f(slide, v3_length(slides[i]));
            aloft += tip.y > it->creature->legs[i].rest_tip.y + 0.25f * 0.14f * it->on->rig->gait.size;
            tips[i] = tip;
        }
        *most_aloft = count ? max_f(*most_aloft, (float)aloft / (float)count) : *most_aloft;
    }
    return slide;
}

TEST(a_stagger_goes_with_the_blow_on_planted_feet_and_ends_in_the_stance) {
    float slide = 0, aloft = 0;
    for (figure_beast kind = BEAST_BIRD; kind < BEAST_COUNT; kind++) {
        beast it;
        open_beast(&it, kind, 0);
        for (int i = 0; i < 8; i++) {
            vec3 way = quat_rotate(quat_about(v3(0, 1, 0), (float)i * PI_F / 4), ASIDE);
            float last = 0.02f * it.on->rig->gait.size;
            for (int force = 0; force < 2; force++) {
                check_ok(flinch_character_reset(it.on->world, it.on->actor, &(flinch_root){0}));
                assert_int_equal(hit_trunk(&it, way, 0.8f + 0.5f * (float)force), FLINCH_TIER_STAGGER);
                slide = max_f(slide, follow_steps(&it, &aloft) / it.on->rig->gait.size);
                check_above(v3_dot(root_of(&it), way), last);
                last = v3_dot(root_of(&it), way);
                stage_run(it.on, 1.5);
                for (int32_t k = 0; k < it.creature->leg_count; k++)
                    check_below(
                        v3_distance(v3_sub(tip_of(&it, k), root_of(&it)), it.creature->legs[k].rest_tip),
                        1e-3f);
                it.on->event_count = 0;
            }
        }
        close_beast(&it);
    }
    printf("creatures' staggers: a planted foot slides %.1f cm; %.0f%% of the feet are in the air at most\n",
           100 * (double)slide, 100 * (double)aloft);
    check_below(slide, 0.02f);
    check_below(aloft, 0.51f);
}

TEST(more_legs_take_more_to_topple) {
    const flinch_tier tiers[] = {FLINCH_TIER_KNOCK_DOWN, FLINCH_TIER_STAGGER};
    for (int pair = 0; pair < 2; pair++)
        for (int more = 0; more < 2; more++) {
            beast it;
            open_beast(&it, (figure_beast)(BEAST_BIRD + pair + more), 0);
            assert_int_equal(hit_trunk(&it, ASIDE, pair ? 2.6f : 2.2f), tiers[more]);
            close_beast(&it);
        }
}

TEST(a_wall_stops_it_and_a_ledge_fells_it) {
    for (figure_beast kind = BEAST_DOG; kind < BEAST_COUNT; kind += 3) {
        beast it;
        open_beast(&it, kind, 0);
        stage_add_box(it.on, v3(0, 1, 1.25f), v3(8, 2, 0.2f));
        hit_trunk(&it, FORWARD, 1.9f);
        stage_run(it.on, 3);
        check_below(root_of(&it).z, kind == BEAST_DOG ? 0.3f : 0.17f);
        check_standing(it.on, it.on->actor);
        close_beast(&it);

        open_beast(&it, kind, 3);
        stage_add_box(it.on, v3(0, 1.5f, 0), v3(0.4f, 3, 8));
        assert_int_equal(hit_trunk(&it, ASIDE, 1.9f), FLINCH_TIER_STAGGER);
        stage_run_until(it.on, FLINCH_STATE_RAGDOLL, 1);
        close_beast(&it);
    }
}

TEST(a_stagger_is_the_same_at_any_frame_rate_and_through_a_snapshot) {
    figure_points ends[3];
    for (int run = 0; run < 3; run++) {
        beast it;
        open_beast(&it, BEAST_SPIDER, 0);
        hit_trunk(&it, ASIDE, 1.8f);
        int rate = run ? 120 : 30;
        for (int frame = 0; frame < rate / 2; frame++) {
            static unsigned char bytes[32768];
            size_t size;
            if (run == 2 && frame == 25) {
                check_ok(flinch_character_save(it.on->world, it.on->actor, bytes, sizeof bytes, &size));
                check_ok(flinch_character_reset(it.on->world, it.on->actor, &(flinch_root){0}));
                check_ok(flinch_character_load(it.on->world, it.on->actor, bytes, size));
            }
            stage_step(it.on, 1.0 / rate);
        }
        ends[run] = points_of(it.on, it.on->actor);
        check_below(widest_gap(&ends[0], &ends[run]), 2e-3f);
        close_beast(&it);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flinch_grows_with_the_blow_and_leaves_the_feet_in_place),
        cmocka_unit_test(a_stagger_goes_with_the_blow_on_planted_feet_and_ends_in_the_stance),
        cmocka_unit_test(more_legs_take_more_to_topple),
        cmocka_unit_test(a_wall_stops_it_and_a_ledge_fells_it),
        cmocka_unit_test(a_stagger_is_the_same_at_any_frame_rate_and_through_a_snapshot),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
