/* How alive the reactions are, in numbers. It prints each figure; give it a model's path to measure that. */
#include "core/figures.h"
#include "flinch/skin.h"
#include "stage.h"

#include <stdio.h>

#define WAYS 16
#define TOUCHING 0.005f /* skin this near the floor is on it */

static bool on_mannequin;

/* The mannequin is held close to its own figures; another model only to what any human should meet. */
static float bound(float mannequin, float other) {
    return on_mannequin ? mannequin : other;
}

static vec3 way_number(int i) {
    return quat_rotate(quat_about(v3(0, 1, 0), 2 * PI_F * (float)i / WAYS), BACKWARD);
}

static float pace(const stage *on) {
    return sqrtf(info_of(on, on->actor).height / 1.8f);
}

/* `model` may be NULL. */
static stage *open_staying_down(const flinch_model *model, float tension) {
    static flinch_profile profile;
    profile = flinch_default_profile();
    profile.tuning.fall_tension = tension;
    profile.tuning.auto_get_up = false;
    stage_def def = default_stage();
    def.profile = &profile;
    def.model = model;
    return stage_open(&def);
}

static void respawn(stage *on) {
    check_ok(flinch_character_reset(on->world, on->actor, &(flinch_root){0}));
    on->event_count = 0;
    stage_run(on, 0.1);
}

/* The fastest that the head comes down on the floor, in its last 2 cm, at any time in the fall. */
static float head_impact(stage *on, vec3 way, float speed) {
    respawn(on);
    int32_t head = flinch_rig_joint_body(on->rig, joint_of(on, FLINCH_ROLE_HEAD));
    const flinch_physics_body *shape = flinch_rig_body(on->rig, head);
    flinch_body_state bodies[FLINCH_MAX_BODIES];
    float fastest = 0, falling = 0;
    strike(on, FLINCH_ROLE_CHEST, way, speed * pace(on));
    for (int frame = 0; frame < 240; frame++) {
        stage_step(on, FRAME);
        on->physics.read(on->physics.context, 0, bodies);
        float lowest = min_f(quat_rotate(bodies[head].rotation, shape->from).y,
                             quat_rotate(bodies[head].rotation, shape->to).y);
        if ((float)bodies[head].position.y + lowest - shape->radius < 0.02f)
            fastest = max_f(fastest, max_f(falling, -bodies[head].velocity.y));
        falling = -bodies[head].velocity.y;
    }
    return fastest;
}

typedef struct head_impacts {
    float guarded, slack; /* means */
    float worst;          /* ratio */
} head_impacts;

static head_impacts fell_both(stage *living, stage *limp, bool forward) {
    head_impacts found = {0};
    for (int i = 0; i < 9; i++) {
        int aside = i % 3 - 1, force = i / 3;
        vec3 way = way_number(forward * WAYS / 2 + aside);
        float with = head_impact(living, way, 2.5f + (float)force),
              without = head_impact(limp, way, 2.5f + (float)force);
        found.guarded += with / 9;
        found.slack += without / 9;
        found.worst = max_f(found.worst, with / without);
    }
    return found;
}

TEST(a_living_fall_halves_the_heads_impact) {
    stage *living = open_staying_down(NULL, 1), *limp = open_staying_down(NULL, 0);
    for (int forward = 0; forward < 2; forward++) {
        head_impacts head = fell_both(living, limp, forward);
        printf("head impact, %s: %.2f m/s living, %.2f m/s limp; worst ratio %.2f\n",
               forward ? "forward" : "backward", (double)head.guarded, (double)head.slack,
               (double)head.worst);
        check_below(head.guarded, bound(0.3f, pace(living)));
        check_near(head.slack, (forward ? 4.4f : 3.5f) * pace(limp), bound(0.5f, 1.5f * pace(limp)));
        check_below(head.worst, 0.5f);
    }
    stage_close(living);
    stage_close(limp);
}

TEST(a_head_three_times_as_wide_is_guarded_too) {
    figure made;
    figure_make(&made, (figure_def){.big_head = true, .loose_feet = true, .axes_seed = 2});
    stage *living = open_staying_down(&made.model, 1), *limp = open_staying_down(&made.model, 0);
    for (int forward = 0; forward < 2; forward++) {
        head_impacts head = fell_both(living, limp, forward);
        printf("big head, %s: %.2f m/s living, %.2f m/s limp; worst ratio %.2f\n",
               forward ? "forward" : "backward", (double)head.guarded, (double)head.slack,
               (double)head.worst);
        check_below(head.guarded, 1.0f);
        check_near(head.slack, forward ? 5.3f : 2.6f, 0.5f);
        check_below(head.worst, 0.5f);
    }
    stage_close(living);
    stage_close(limp);
    figure_free(&made);
}

static float fastest_joint(const figure_points *before, const figure_points *now) {
    return widest_gap(before, now) / (float)FRAME;
}

static void fall_asleep_every_way(const flinch_model *model, const char *who) {
    stage *on = open_staying_down(model, 1);
    double since_rest = 0, since_hit = 0;
    for (int i = 0; i < 2 * WAYS; i++) {
        respawn(on);
        strike(on, FLINCH_ROLE_CHEST, way_number(i), 3 * pace(on));
        if (i >= WAYS)
            check_ok(flinch_kill(on->world, on->actor, NULL));
        double hit = flinch_world_time(on->world), moved = hit;
        figure_points before = points_of(on, on->actor);
        while (!info_of(on, on->actor).asleep) {
            stage_step(on, FRAME);
            figure_points now = points_of(on, on->actor);
            moved = fastest_joint(&before, &now) > 0.5f ? flinch_world_time(on->world) : moved;
            before = now;
            check_below(flinch_world_time(on->world) - moved, 3.0);
            check_below(flinch_world_time(on->world) - hit, 8.0);
        }
        since_rest = fmax(since_rest, flinch_world_time(on->world) - moved);
        since_hit = fmax(since_hit, flinch_world_time(on->world) - hit);
    }
    printf("%s: at most %.2f s after settling, %.2f s after the hit\n", who, since_rest, since_hit);
    check_below(since_rest, 2 * pace(on));
    check_below(since_hit, 4 * pace(on));
    stage_close(on);
}

TEST(a_settled_body_is_soon_asleep) {
    fall_asleep_every_way(NULL, "asleep");
    figure made;
    figure_make(&made, (figure_def){.big_head = true, .squat = true});
    fall_asleep_every_way(&made.model, "asleep with a big head");
    figure_free(&made);
}

/* Watches the skin for feet that slide, parts that sink and joints that jump. */
typedef struct watch {
    stage *on;
    const flinch_mesh *mesh;
    int32_t count;
    vec3 *skin, *earlier;
    int8_t *foot; /* 0 or 1 for a vertex of the left or right foot, else -1 */
    vec3 drift[2];
    figure_points joints;
    float last_move;
    float slide, sink, pop; /* the worst so far */
} watch;

static void skin_in_world(watch *w) {
    flinch_draw_data draw = flinch_character_draw_data(w->on->world, w->on->actor);
    flinch_skin_def def = flinch_default_skin_def(w->mesh);
    memcpy(w->earlier, w->skin, (size_t)w->count * sizeof *w->skin);
    def.skinning = draw.skinning;
    def.positions = &w->skin->x;
    check_ok(flinch_skin(&def));
    for (int32_t v = 0; v < w->count; v++)
        w->skin[v] = v3_add(to_floats(draw.position), mat_vector(&draw.to_world, w->skin[v]));
}

static watch watch_open(stage *on) {
    watch w = {.on = on, .mesh = flinch_rig_data(on->rig)->mesh};
    const flinch_mesh_def *mesh = flinch_mesh_data(w.mesh);
    w.count = mesh->vertex_count;
    w.skin = calloc((size_t)w.count, sizeof *w.skin);
    w.earlier = calloc((size_t)w.count, sizeof *w.earlier);
    w.foot = malloc((size_t)w.count);
    check(w.skin && w.earlier && w.foot, "no memory");
    for (int32_t v = 0; v < w.count; v++) {
        int32_t body = flinch_rig_joint_body(
            on->rig, mesh->bones[mesh->bone_indices[(ptrdiff_t)v * mesh->influences]].joint);
        bool left = body == flinch_rig_joint_body(on->rig, joint_of(on, FLINCH_ROLE_FOOT_L));
        bool right = body == flinch_rig_joint_body(on->rig, joint_of(on, FLINCH_ROLE_FOOT_R));
        w.foot[v] = (int8_t)(left ? 0 : right ? 1 : -1);
    }
    return w;
}

static void watch_close(watch *w) {
    free(w->skin);
    free(w->earlier);
    free(w->foot);
    stage_close(w->on);
}

/* A foot is planted while some of its skin stays on the floor. It slides by what the stillest of that skin
 * moves, summed until it lifts. */
static void watch_foot(watch *w, int side, bool bears_weight) {
    vec3 least = v3(INFINITY, 0, 0);
    for (int32_t v = 0; v < w->count && bears_weight; v++)
        if (w->foot[v] == side && w->skin[v].y < TOUCHING && w->earlier[v].y < TOUCHING) {
            vec3 moved = v3_flatten(v3_sub(w->skin[v], w->earlier[v]), v3(0, 1, 0));
            least = v3_length(moved) < v3_length(least) ? moved : least;
        }
    w->drift[side] = v3_finite(least) ? v3_add(w->drift[side], least) : v3(0, 0, 0);
    w->slide = max_f(w->slide, v3_length(w->drift[side]));
}

static void watch_frames(watch *w, double seconds) {
    stage *on = w->on;
    skin_in_world(w);
    w->joints = points_of(on, on->actor);
    w->drift[0] = w->drift[1] = v3(0, 0, 0);
    for (int frame = 0; frame < lround(seconds / FRAME); frame++) {
        stage_step(on, FRAME);
        skin_in_world(w);
        /* Feet drag while the lying pose fades, and until the hips leave the floor. */
        flinch_character_info info = info_of(on, on->actor);
        bool lying = place_of(on, FLINCH_ROLE_PELVIS).y < 0.32f * on->rig->bodies[0].origin.y ||
                     (info.state == FLINCH_STATE_GETTING_UP && body_at(on, FLINCH_ROLE_PELVIS).weight > 0);
        for (int side = 0; side < 2; side++)
            watch_foot(w, side, !lying);
        for (int32_t v = 0; v < w->count; v++)
            w->sink = max_f(w->sink, -w->skin[v].y);
        figure_points now = points_of(on, on->actor);
        float move = widest_gap(&w->joints, &now);
        w->pop = max_f(w->pop, frame ? move - w->last_move : 0);
        w->last_move = move;
        w->joints = now;
    }
}

/* The bounds are in metres on a character 1.8 m tall. */
static void check_watched(const watch *w, const char *what, float most_slide, float most_sink,
                          float most_pop) {
    float size = info_of(w->on, w->on->actor).height / 1.8f;
    printf("%s: a planted foot slides %.1f cm, skin sinks %.1f cm, a joint's step grows %.1f cm in a frame\n",
           what, 100 * (double)w->slide, 100 * (double)w->sink, 100 * (double)w->pop);
    check_below(w->slide, most_slide * size);
    check_below(w->sink, most_sink * size);
    check_below(w->pop, most_pop * size);
}

/* A cartoon: squat, with a big head, loose feet, and no bodies for its hands. */
static stage *open_cartoon(figure *made) {
    figure_make(made, (figure_def){.big_head = true, .squat = true, .loose_feet = true});
    flinch_body_def hands[] = {flinch_default_body_def("hand_l"), flinch_default_body_def("hand_r")};
    hands[0].removed = hands[1].removed = true;
    flinch_profile profile = flinch_default_profile();
    profile.tuning.auto_get_up = false;
    profile.bodies = hands;
    profile.body_count = COUNT_OF(hands);
    stage_def def = default_stage();
    def.profile = &profile;
    def.model = &made->model;
    return stage_open(&def);
}

static void stagger_every_way(stage *on, const char *what) {
    watch w = watch_open(on);
    bool plain = on->rig->info.mesh == plain_rig()->info.mesh;
    for (int i = 0; i < WAYS; i++) {
        respawn(w.on);
        assert_int_equal(strike(w.on, FLINCH_ROLE_CHEST, way_number(i), 1.3f).tier, FLINCH_TIER_STAGGER);
        watch_frames(&w, 3);
        check_standing(w.on, w.on->actor);
    }
    check_watched(&w, what, plain ? bound(0.005f, 0.02f) : 0.02f, plain ? bound(0.003f, 0.015f) : 0.015f,
                  bound(0.025f, 0.07f));
    watch_close(&w);
}

TEST(a_stagger_keeps_its_planted_feet) {
    stagger_every_way(open_staying_down(NULL, 1), "staggers");
    figure made;
    figure_make(&made, (figure_def){.big_head = true, .loose_feet = true, .axes_seed = 2});
    stagger_every_way(open_staying_down(&made.model, 1), "staggers with a big head and loose feet");
    figure_free(&made);
    stagger_every_way(open_cartoon(&made), "a cartoon's staggers");
    figure_free(&made);
}

TEST(a_stagger_keeps_a_long_sword_and_cape_out_of_the_floor) {
    figure made;
    figure_make(&made, (figure_def){.trailing = true, .loose_feet = true});
    watch w = watch_open(open_staying_down(&made.model, 1));
    for (int i = 0; i < WAYS; i++) {
        respawn(w.on);
        shove(w.on, v3_scale(way_number(i), 1.3f));
        watch_frames(&w, 3);
    }
    check_watched(&w, "staggers with a long sword and cape", 0.02f, 0.015f, 0.036f);
    watch_close(&w);
    figure_free(&made);
}

static void get_up_every_way(stage *on, const char *what, float most_slide) {
    watch w = watch_open(on);
    for (int i = 0; i < WAYS; i++) {
        respawn(w.on);
        strike(w.on, FLINCH_ROLE_CHEST, way_number(i), 3 * pace(w.on));
        stage_run(w.on, 6);
        check_ok(flinch_get_up(w.on->world, w.on->actor));
        watch_frames(&w, 5.5);
        check_standing(w.on, w.on->actor);
    }
    check_watched(&w, what, most_slide, 0.015f, 0.036f);
    watch_close(&w);
}

TEST(a_get_up_keeps_its_planted_feet_and_never_pops) {
    get_up_every_way(open_staying_down(NULL, 1), "get-ups", bound(0.005f, 0.02f));
    figure made;
    get_up_every_way(open_cartoon(&made), "a cartoon's get-ups", 0.02f);
    figure_free(&made);
}

static float shin_length(const stage *on) {
    return v3_distance(place_of(on, FLINCH_ROLE_LOWER_LEG_L), place_of(on, FLINCH_ROLE_FOOT_L));
}

TEST(a_foot_that_a_clip_leaves_behind_goes_back_on_its_shin_to_step_and_to_fall) {
    figure made;
    figure_make(&made, (figure_def){.loose_feet = true});
    figure_key ahead = {made.roles[FLINCH_ROLE_FOOT_L], 0, quat_identity(), v3(0, 0, 0.4f)};
    figure_add_clip(&made, "Wave", &ahead, 1);
    stage *on = open_staying_down(&made.model, 1);
    respawn(on);
    float length = shin_length(on);
    check_ok(flinch_character_set_clip(on->world, on->actor, 0, 1, 0));
    stage_run(on, 0.1);
    check_above(shin_length(on), length + 0.15f);
    shove(on, v3_scale(BACKWARD, 1.3f));
    stage_run(on, 0.4);
    check_near(shin_length(on), length, 0.02f);
    stage_run(on, 3);
    check_above(shin_length(on), length + 0.15f);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 2);
    check_near(shin_length(on), length, 0.002f);
    stage_close(on);
    figure_free(&made);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_living_fall_halves_the_heads_impact),
        cmocka_unit_test(a_head_three_times_as_wide_is_guarded_too),
        cmocka_unit_test(a_settled_body_is_soon_asleep),
        cmocka_unit_test(a_stagger_keeps_its_planted_feet),
        cmocka_unit_test(a_stagger_keeps_a_long_sword_and_cape_out_of_the_floor),
        cmocka_unit_test(a_get_up_keeps_its_planted_feet_and_never_pops),
        cmocka_unit_test(a_foot_that_a_clip_leaves_behind_goes_back_on_its_shin_to_step_and_to_fall),
    };
    on_mannequin = count == 1;
    return RUN_ON_EACH_ENGINE(tests, count > 1 ? arguments[1] : NULL);
}
