/* How alive the reactions are, in numbers. It prints each figure; give it a model's path to measure that. */
#include "flinch/skin.h"
#include "stage.h"

#include <stdio.h>

#define WAYS 16
#define TOUCHING 0.005f /* skin this near the floor is on it */

static vec3 way_number(int i) {
    return quat_rotate(quat_about(v3(0, 1, 0), 2 * PI_F * (float)i / WAYS), BACKWARD);
}

static float pace(const stage *on) {
    return sqrtf(info_of(on, on->actor).height / 1.8f);
}

static stage *open_staying_down(float tension) {
    static flinch_profile profile;
    profile = flinch_default_profile();
    profile.tuning.fall_tension = tension;
    profile.tuning.auto_get_up = false;
    stage_def def = default_stage();
    def.profile = &profile;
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

TEST(a_living_fall_halves_the_heads_impact) {
    stage *living = open_staying_down(1), *limp = open_staying_down(0);
    for (int half = 0; half < 2; half++) {
        float guarded = 0, slack = 0, worst = 0;
        for (int i = 0; i < 9; i++) {
            int aside = i % 3 - 1, force = i / 3;
            vec3 way = way_number(half * WAYS / 2 + aside);
            float with = head_impact(living, way, 2.5f + (float)force),
                  without = head_impact(limp, way, 2.5f + (float)force);
            guarded += with / 9;
            slack += without / 9;
            worst = max_f(worst, with / without);
        }
        printf("head impact, %s: %.2f m/s living, %.2f m/s limp; worst ratio %.2f\n",
               half ? "forward" : "backward", (double)guarded, (double)slack, (double)worst);
        check_above(slack, 1.0f);
        check_below(worst, 0.5f);
    }
    stage_close(living);
    stage_close(limp);
}

static float fastest_joint(const figure_points *before, const figure_points *now) {
    return widest_gap(before, now) / (float)FRAME;
}

TEST(a_settled_body_is_soon_asleep) {
    stage *on = open_staying_down(1);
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
    printf("asleep: at most %.2f s after settling, %.2f s after the hit\n", since_rest, since_hit);
    stage_close(on);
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
        bool lying = place_of(on, FLINCH_ROLE_PELVIS).y < 0.17f * info.height ||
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

static void report(const watch *w, const char *what) {
    float size = info_of(w->on, w->on->actor).height / 1.8f;
    printf("%s: a planted foot slides %.1f cm, skin sinks %.1f cm, a joint's step grows %.1f cm in a frame\n",
           what, 100 * (double)w->slide, 100 * (double)w->sink, 100 * (double)w->pop);
    check_below(w->slide, 0.02f * size);
}

TEST(a_stagger_keeps_its_planted_feet) {
    watch w = watch_open(stage_open(NULL));
    for (int i = 0; i < WAYS; i++) {
        respawn(w.on);
        assert_int_equal(strike(w.on, FLINCH_ROLE_CHEST, way_number(i), 1.3f).tier, FLINCH_TIER_STAGGER);
        watch_frames(&w, 3);
        check_standing(w.on, w.on->actor);
    }
    report(&w, "staggers");
    watch_close(&w);
}

TEST(a_get_up_keeps_its_planted_feet_and_never_pops) {
    watch w = watch_open(open_staying_down(1));
    for (int i = 0; i < WAYS; i++) {
        respawn(w.on);
        strike(w.on, FLINCH_ROLE_CHEST, way_number(i), 3 * pace(w.on));
        stage_run(w.on, 6);
        check_ok(flinch_get_up(w.on->world, w.on->actor));
        watch_frames(&w, 5.5);
        check_standing(w.on, w.on->actor);
    }
    report(&w, "get-ups");
    check_below(w.pop, 0.02f * info_of(w.on, w.on->actor).height);
    watch_close(&w);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_living_fall_halves_the_heads_impact),
        cmocka_unit_test(a_settled_body_is_soon_asleep),
        cmocka_unit_test(a_stagger_keeps_its_planted_feet),
        cmocka_unit_test(a_get_up_keeps_its_planted_feet_and_never_pops),
    };
    return RUN_ON_EACH_ENGINE(tests, count > 1 ? arguments[1] : NULL);
}
