/* Seeded knock-downs among stairs, slopes, walls and other characters, with random frame times and
 * interruptions. Arguments: how many, and a model's path. */
#include "stage.h"

#include <stdio.h>

#define CAST 3
#define MAX_BOXES 16
#define INTERRUPTIONS_END 7.0 /* seconds into a round */
#define ROUND_LIMIT 30.0

typedef struct tally {
    long knock_downs, get_ups, blocked, interruptions;
    long not_finite, through_floor, inside, stuck;
    double longest;
} tally;

typedef struct round {
    uint64_t seed;
    long number;
    stage *on;
    flinch_character_id cast[CAST];
    flinch_box boxes[MAX_BOXES];
    int32_t box_count;
    bool blocked[CAST], faulty;
    tally *counts;
} round_state;

static long wanted_knock_downs = 60;

static void add_box(round_state *r, quat turn, vec3 center, vec3 size, float tilt) {
    flinch_box *box = &r->boxes[r->box_count++];
    *box = (flinch_box){.center = to_doubles(quat_rotate(turn, center)),
                        .rotation = quat_mul(turn, quat_about(v3(1, 0, 0), tilt)),
                        .size = size};
    uint32_t id;
    check_ok(r->on->physics.add_box(r->on->physics.context, box, &id));
}

/* One of a staircase, a ramp, a wall or a table on each of three sides, near enough to fall on. */
static void build_scenery(round_state *r) {
    float yaw = random_between(&r->seed, 0, 2 * PI_F);
    for (int side = 0; side < 3; side++) {
        quat turn = quat_about(v3(0, 1, 0), yaw + (float)side * 2 * PI_F / 3);
        float near = random_between(&r->seed, 0.9f, 1.6f), slope = random_between(&r->seed, 0.15f, 0.55f);
        int32_t kind = random_below(&r->seed, 4);
        for (int step = 0; step < 5 && kind == 0; step++)
            add_box(r, turn, v3(0, 0.085f + 0.17f * (float)step, near + 1.5f + 0.14f * (float)step),
                    v3(3, 0.17f, 3 - 0.28f * (float)step), 0);
        if (kind == 1)
            add_box(r, turn, v3(0, 2 * sinf(slope) - cosf(slope), near + 2 * cosf(slope) + sinf(slope)),
                    v3(3, 2, 4), -slope);
        else if (kind == 2)
            add_box(r, turn, v3(0, 1.5f, near + 0.1f), v3(5, 3, 0.2f), 0);
        else if (kind == 3)
            add_box(r, turn, v3(0, 0.75f, near + 0.5f), v3(1.6f, 0.1f, 1), 0);
    }
}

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

/* By the boxes' own geometry, not by the engine's queries, which the get-up itself relies on. */
static float distance_to_box(const flinch_box *box, dvec3 point) {
    vec3 local = quat_rotate(quat_inverse(box->rotation), dv3_sub(point, box->center)),
         half = v3_scale(box->size, 0.5f);
    return v3_distance(local, v3_min(v3_max(local, v3_scale(half, -1)), half));
}

static bool stands_in_an_obstacle(const round_state *r, flinch_character_id id) {
    flinch_character_info info = info_of(r->on, id);
    float low = info.capsule_radius + 0.12f * info.height, high = info.height - info.capsule_radius;
    for (int32_t b = 0; b < r->box_count; b++) {
        if (distance_to_box(&r->boxes[b], dv3_add(info.root.position, v3(0, 0.05f, 0))) == 0)
            return true;
        for (int i = 0; i <= 16; i++)
            if (distance_to_box(&r->boxes[b],
                                dv3_add(info.root.position, v3(0, lerp_f(low, high, (float)i / 16), 0))) <
                info.capsule_radius - 0.01f)
                return true;
    }
    return false;
}

static void watch_events(round_state *r) {
    for (int32_t i = 0; i < r->on->event_count; i++) {
        const flinch_event *event = &r->on->events[i];
        int who = (int)event->character.index;
        if (event->kind == FLINCH_EVENT_PHYSICS_FAILED)
            fault(r, &r->counts->not_finite, "physics failed", who);
        if (event->kind == FLINCH_EVENT_GET_UP || event->kind == FLINCH_EVENT_GET_UP_BLOCKED)
            r->blocked[who] = event->kind == FLINCH_EVENT_GET_UP_BLOCKED;
        if (event->kind != FLINCH_EVENT_STATE || event->as.state.state != FLINCH_STATE_ANIMATED)
            continue;
        r->counts->get_ups++;
        if (stands_in_an_obstacle(r, event->character))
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

static void play_round(long number, tally *counts) {
    round_state r = {.seed = 0x9e3779b97f4a7c15u * (uint64_t)(number + 1),
                     .number = number,
                     .on = stage_open(NULL),
                     .counts = counts};
    build_scenery(&r);
    r.cast[0] = r.on->actor;
    for (int who = 1; who < CAST; who++)
        r.cast[who] =
            stage_add_character(r.on, v3(who == 1 ? -0.4f : 0.4f, 0, random_between(&r.seed, -0.3f, 0.3f)),
                                random_between(&r.seed, -PI_F, PI_F));
    for (int who = 0; who < CAST; who++)
        hit_anywhere(&r, r.cast[who], random_between(&r.seed, 2.1f, 6));
    counts->knock_downs += CAST;
    float usual = random_between(&r.seed, 0.006f, 0.04f);
    while (watch_cast(&r) && flinch_world_time(r.on->world) < ROUND_LIMIT) {
        double dt = (double)(random_below(&r.seed, 50) ? usual * random_between(&r.seed, 0.5f, 1.5f)
                                                       : random_between(&r.seed, 0, 0.25f));
        if (flinch_world_time(r.on->world) < INTERRUPTIONS_END && (double)random_between(&r.seed, 0, 2) < dt)
            interrupt(&r);
        stage_step(r.on, dt);
        watch_events(&r);
    }
    for (int who = 0; who < CAST; who++) {
        counts->blocked += r.blocked[who];
        if (info_of(r.on, r.cast[who]).state != FLINCH_STATE_ANIMATED)
            fault(&r, &counts->stuck, r.blocked[who] ? "is blocked" : "is stuck", who);
    }
    counts->longest = fmax(counts->longest, flinch_world_time(r.on->world));
    stage_close(r.on);
}

TEST(every_knock_down_ends_standing_in_the_clear) {
    tally counts = {0};
    for (long number = 0; counts.knock_downs < wanted_knock_downs; number++)
        play_round(number, &counts);
    printf("%ld knock-downs, %ld interruptions, %ld get-ups; the longest round took %.1f s\n"
           "not finite %ld, through the floor %ld, inside an obstacle %ld, stuck %ld (%ld reported as "
           "blocked)\n",
           counts.knock_downs, counts.interruptions, counts.get_ups, counts.longest, counts.not_finite,
           counts.through_floor, counts.inside, counts.stuck, counts.blocked);
    assert_int_equal(counts.not_finite + counts.through_floor + counts.inside + counts.stuck, 0);
    check_above(counts.interruptions, 0);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_knock_down_ends_standing_in_the_clear),
    };
    wanted_knock_downs = count > 1 ? strtol(arguments[1], NULL, 10) : wanted_knock_downs;
    return RUN_ON_EACH_ENGINE(tests, count > 2 ? arguments[2] : NULL);
}
