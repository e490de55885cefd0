/* Seeded knock-downs among stairs, slopes, walls and other characters, with random frame times and
 * interruptions. Arguments: how many, and a model's path. */
#include "obstacles.h"

#include <stdio.h>

#define CAST 3
#define PROPS 4
#define INTERRUPTIONS_END 7.0 /* seconds into a round */
#define ROUND_LIMIT 30.0

typedef struct tally {
    long knock_downs, get_ups, blocked, interruptions, props;
    long not_finite, through_floor, inside, stuck;
    double longest;
} tally;

typedef struct round {
    uint64_t seed;
    long number;
    stage *on;
    flinch_character_id cast[CAST];
    obstacles around;
    uint32_t props[PROPS];
    int prop_count;
    bool blocked[CAST], rising[CAST], faulty;
    double disturbed; /* the time of the last hit or interruption */
    tally *counts;
} round_state;

static long wanted_knock_downs = 60;

static void hit_anywhere(round_state *r, flinch_character_id id, float speed) {
    vec3 way = random_direction(&r->seed);
    way.y *= 0.4f;
    flinch_hit_def blow = blow_to(r->on, FLINCH_ROLE_CHEST, way, speed);
    blow.joint =
        flinch_rig_body_joint(r->on->rig, random_below(&r->seed, flinch_rig_data(r->on->rig)->body_count));
    blow.hit_stop = random_below(&r->seed, 5) ? 0 : 0.08f;
    check_ok(flinch_hit(r->on->world, id, &blow, NULL));
}

/* Only those that are down or rising: where a standing one goes is up to the game's controller. */
static void interrupt(round_state *r) {
    flinch_character_id id = r->cast[random_below(&r->seed, CAST)];
    flinch_world *world = r->on->world;
    if (info_of(r->on, id).state == FLINCH_STATE_ANIMATED)
        return;
    r->counts->interruptions++;
    r->disturbed = flinch_world_time(world);
    flinch_playback playback;
    check_ok(flinch_character_playback(world, id, &playback));
    flinch_play_def flinch =
        flinch_default_play_def(flinch_rig_find_montage(r->on->rig, "flinch_front_high"));
    int32_t kind = random_below(&r->seed, 6);
    if (kind < 2)
        hit_anywhere(r, id, kind ? 0.3f : 3);
    else if (kind == 2)
        check_ok(flinch_player_stop_all(&playback, 0.1));
    else if (kind == 3)
        check_ok(flinch_ragdoll_recover(world, id, flinch_all_bodies(), 5));
    else if (kind == 4) {
        check_ok(flinch_ragdoll_start(world, id, NULL));
        check_ok(flinch_get_up(world, id));
    } else if (flinch.montage != FLINCH_NONE)
        check_ok(flinch_player_play(&playback, &flinch, NULL));
}

static void fault(round_state *r, long *count, const char *what, int who) {
    if (!r->faulty)
        printf("round %ld, character %d at %.2f s: %s\n", r->number, who, flinch_world_time(r->on->world),
               what);
    *count += !r->faulty;
    r->faulty = true;
}

static void watch_events(round_state *r) {
    for (int32_t i = 0; i < r->on->event_count; i++) {
        const flinch_event *event = &r->on->events[i];
        int who = (int)event->character.index;
        if (event->kind == FLINCH_EVENT_PHYSICS_FAILED)
            fault(r, &r->counts->not_finite, "physics failed", who);
        if (event->kind == FLINCH_EVENT_GET_UP || event->kind == FLINCH_EVENT_GET_UP_BLOCKED)
            r->blocked[who] = event->kind == FLINCH_EVENT_GET_UP_BLOCKED;
        if (event->kind == FLINCH_EVENT_HIT)
            r->disturbed = event->time;
        if (event->kind != FLINCH_EVENT_STATE)
            continue;
        bool has_risen = r->rising[who] && event->as.state.state == FLINCH_STATE_ANIMATED;
        r->rising[who] = event->as.state.state == FLINCH_STATE_GETTING_UP;
        r->counts->get_ups += has_risen;
        /* The others are a stagger's, after a collision. */
        flinch_character_info info = info_of(r->on, event->character);
        if (event->as.state.state == FLINCH_STATE_ANIMATED &&
            capsule_overlap(&r->around, info) > (has_risen ? 0.01f : STAGGER_OVERLAP * info.capsule_radius))
            fault(r, &r->counts->inside, "stands inside an obstacle", who);
    }
    r->on->event_count = 0;
}

/* Returns how many are not yet up. */
static int watch_cast(round_state *r) {
    int down = 0;
    for (int who = 0; who < CAST; who++) {
        flinch_character_info info = info_of(r->on, r->cast[who]);
        figure_points points = points_of(r->on, r->cast[who]);
        if (points.at[flinch_rig_body_joint(r->on->rig, 0)].y < 0 ||
            points.at[joint_of(r->on, FLINCH_ROLE_HEAD)].y < -0.05f)
            fault(r, &r->counts->through_floor, "is through the floor", who);
        down += info.state != FLINCH_STATE_ANIMATED;
    }
    return down;
}

/* From above, at one of the cast. */
static void throw_prop(round_state *r) {
    static const vec3 wedge[] = {{-0.3f, 0, -0.2f}, {0.3f, 0, -0.2f}, {0, 0, 0.3f}, {0, 0.3f, 0}};
    const flinch_shape_def shapes[] = {{FLINCH_SHAPE_BOX, .size = {0.4f, 0.4f, 0.4f}},
                                       {FLINCH_SHAPE_CAPSULE, .radius = 0.15f},
                                       {FLINCH_SHAPE_CONVEX, .points = wedge, .point_count = 4}};
    vec3 aim = points_of(r->on, r->cast[random_below(&r->seed, CAST)]).at[joint_of(r->on, FLINCH_ROLE_CHEST)];
    vec3 from = v3_along(v3(0, 3.6f, 0), random_direction(&r->seed), 0.3f);
    r->props[r->prop_count++] =
        stage_add_prop(r->on, shapes[random_below(&r->seed, 3)], from, v3_scale(v3_sub(aim, from), 2.5f),
                       random_between(&r->seed, 2, 25), 0);
    r->counts->props++;
}

static void check_props(round_state *r) {
    for (int i = 0; i < r->prop_count; i++) {
        flinch_body_state state;
        check_ok(r->on->physics.read_object(r->on->physics.context, r->props[i], &state));
        vec3 at = to_floats(state.position);
        if (!v3_finite(at) || (at.y < -0.05f && max_f(fabsf(at.x), fabsf(at.z)) < 19))
            fault(r, &r->counts->through_floor, "a prop is through the floor", i);
    }
}

static void play_round(long number, int32_t budget, bool level, tally *counts) {
    stage_def def = default_stage();
    def.engine.ground = !level;
    round_state r = {.seed = 0x9e3779b97f4a7c15u * (uint64_t)(number + 1),
                     .number = number,
                     .on = stage_open(&def),
                     .counts = counts};
    check_ok(flinch_world_set_ragdoll_budget(r.on->world, budget));
    r.around = (level ? obstacles_build_mesh : obstacles_build)(r.on, &r.seed);
    r.cast[0] = r.on->actor;
    for (int who = 1; who < CAST; who++)
        r.cast[who] =
            stage_add_character(r.on, v3(who == 1 ? -0.4f : 0.4f, 0, random_between(&r.seed, -0.3f, 0.3f)),
                                random_between(&r.seed, -PI_F, PI_F));
    for (int who = 0; who < CAST; who++)
        hit_anywhere(&r, r.cast[who], random_between(&r.seed, 2.1f, 6) * flinch_rig_data(r.on->rig)->pace);
    counts->knock_downs += CAST;
    float usual = random_between(&r.seed, 0.006f, 0.04f);
    while (watch_cast(&r) && flinch_world_time(r.on->world) < ROUND_LIMIT) {
        double dt = (double)(random_below(&r.seed, 50) ? usual * random_between(&r.seed, 0.5f, 1.5f)
                                                       : random_between(&r.seed, 0, 0.25f));
        if (flinch_world_time(r.on->world) < INTERRUPTIONS_END && (double)random_between(&r.seed, 0, 2) < dt)
            interrupt(&r);
        if (level && r.prop_count < PROPS && flinch_world_time(r.on->world) > 0.5 + 1.5 * r.prop_count)
            throw_prop(&r);
        stage_step(r.on, dt);
        watch_events(&r);
    }
    for (int who = 0; who < CAST; who++) {
        counts->blocked += r.blocked[who];
        if (info_of(r.on, r.cast[who]).state != FLINCH_STATE_ANIMATED)
            fault(&r, &counts->stuck, r.blocked[who] ? "is blocked" : "is stuck", who);
    }
    check_props(&r);
    counts->longest = fmax(counts->longest, flinch_world_time(r.on->world) - r.disturbed);
    stage_close(r.on);
}

static void soak(int32_t budget, bool level) {
    tally counts = {0};
    for (long number = 0; counts.knock_downs < wanted_knock_downs; number++)
        play_round(number, budget, level, &counts);
    printf("%ld knock-downs, %ld interruptions, %ld props, %ld get-ups; all stood within %.1f s of a "
           "disturbance\n"
           "not finite %ld, through the floor %ld, inside an obstacle %ld, stuck %ld (%ld reported as "
           "blocked)\n",
           counts.knock_downs, counts.interruptions, counts.props, counts.get_ups, counts.longest,
           counts.not_finite, counts.through_floor, counts.inside, counts.stuck, counts.blocked);
    assert_int_equal(counts.not_finite + counts.through_floor + counts.inside + counts.stuck, 0);
    assert_int_equal(counts.blocked, 0);
    assert_int_equal(counts.props >= counts.knock_downs / 2, level);
    check_above(2 * counts.interruptions, counts.knock_downs);
    check(counts.get_ups >= counts.knock_downs, "only %ld get-ups", counts.get_ups);
    check_below(counts.longest, 12);
}

TEST(every_knock_down_ends_standing_in_the_clear) {
    soak(CAST, false);
}

TEST(so_does_every_one_on_simple_bodies) {
    soak(0, false);
}

TEST(and_on_a_level_of_triangles_with_props_thrown_in) {
    soak(CAST, true);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_knock_down_ends_standing_in_the_clear),
        cmocka_unit_test(so_does_every_one_on_simple_bodies),
        cmocka_unit_test(and_on_a_level_of_triangles_with_props_thrown_in),
    };
    wanted_knock_downs = count > 1 ? strtol(arguments[1], NULL, 10) : wanted_knock_downs;
    return RUN_ON_EACH_ENGINE(tests, count > 2 ? arguments[2] : NULL);
}
