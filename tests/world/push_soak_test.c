/* Seeded pushes among stairs, ramps, walls and tables, with random frame times. Each starts where the last
 * has left the character. Arguments: how many, and a model's path. */
#include "obstacles.h"

#include <stdio.h>

#define PUSHES_IN_A_ROUND 8
#define LONGEST_STAGGER 5.0 /* s, after its last push */
#define LONGEST_FALL 20.0
#define DEEPEST_FOOT 0.04f /* m, of an ankle or a toe joint */
#define FOOT_REACH 0.14f   /* m, from the scenery to a joint of a foot that stands on it */

typedef struct tally {
    long pushes, falls, inside, on_air, stuck;
    float deepest;
    double longest;
} tally;

static long wanted_pushes = 600;

/* The least clearance of the foot's joints. */
static float foot_clearance(const stage *on, const obstacles *around, flinch_role role) {
    figure_points points = points_of(on, on->actor);
    int32_t body = flinch_rig_joint_body(on->rig, joint_of(on, role));
    float least = INFINITY;
    for (int32_t j = 0; j < points.count; j++)
        if (flinch_rig_joint_body(on->rig, j) == body)
            least = min_f(least, clearance_of(around, points.at[j]));
    return least;
}

static void push_somewhere(stage *on, const obstacles *around, uint64_t *seed, tally *counts) {
    vec3 way = v3_unit_or(v3_flatten(random_direction(seed), v3(0, 1, 0)), FORWARD);
    vec3 at = to_floats(info_of(on, on->actor).root.position);
    /* Half of them go toward something, and none leads far from it all. */
    if (random_below(seed, 2) || v3_length(at) > 3) {
        vec3 target = to_floats(around->boxes[random_below(seed, around->count)].center);
        way = v3_unit_or(v3_flatten(v3_along(v3_sub(target, at), way, 0.5f), v3(0, 1, 0)), way);
    }
    shove(on, v3_scale(way, random_between(seed, 0.6f, 1.95f) * flinch_rig_data(on->rig)->pace));
    counts->pushes++;
}

static void play_push(stage *on, const obstacles *around, uint64_t *seed, long round, tally *counts) {
    float usual = random_between(seed, 0.006f, 0.04f), deepest = 0;
    double pushed = flinch_world_time(on->world),
           again = random_below(seed, 5) ? -1 : (double)random_between(seed, 0, 1.2f);
    bool fell = false;
    push_somewhere(on, around, seed, counts);
    for (flinch_character_info info = info_of(on, on->actor); !info.movement; info = info_of(on, on->actor)) {
        double since = flinch_world_time(on->world) - pushed;
        fell |= info.state != FLINCH_STATE_ANIMATED;
        if (since > (fell ? LONGEST_FALL : LONGEST_STAGGER)) {
            printf("round %ld: stuck as %s\n", round, flinch_state_name(info.state));
            counts->stuck++;
            return;
        }
        if (!fell && again >= 0 && since > again) {
            push_somewhere(on, around, seed, counts);
            pushed += since;
            again = -1;
        }
        counts->longest = fell ? counts->longest : fmax(counts->longest, since);
        stage_step(on, (double)(random_below(seed, 50) ? usual * random_between(seed, 0.5f, 1.5f)
                                                       : random_between(seed, 0, 0.25f)));
        on->event_count = 0;
        if (!fell && info_of(on, on->actor).state == FLINCH_STATE_ANIMATED)
            deepest = max_f(deepest, -min_f(foot_clearance(on, around, FLINCH_ROLE_FOOT_L),
                                            foot_clearance(on, around, FLINCH_ROLE_FOOT_R)));
    }
    flinch_character_info ended = info_of(on, on->actor);
    float overlap = fell ? 0 : capsule_overlap(around, ended);
    bool is_inside = overlap > STAGGER_OVERLAP * ended.capsule_radius;
    stage_run(on, fell ? 1.5 : (double)random_between(seed, 0, 1));
    counts->falls += fell;
    counts->deepest = max_f(counts->deepest, deepest);
    float highest =
        max_f(foot_clearance(on, around, FLINCH_ROLE_FOOT_L), foot_clearance(on, around, FLINCH_ROLE_FOOT_R));
    bool on_air = !fell && highest > FOOT_REACH;
    is_inside |= deepest > DEEPEST_FOOT;
    if (is_inside || on_air)
        printf("round %ld at %.2f s: a foot was %.3f m deep, one ends %.3f m up, and the capsule %.3f m in\n",
               round, pushed, (double)deepest, (double)highest, (double)overlap);
    counts->inside += is_inside;
    counts->on_air += on_air;
    /* After a get-up the feet are the game's to fit, and this game does not. */
    if (fell)
        check_ok(flinch_character_reset(on->world, on->actor,
                                        &(flinch_root){.heading = random_between(seed, -PI_F, PI_F)}));
}

TEST(every_push_ends_standing_on_something) {
    tally counts = {0};
    for (long round = 0; counts.pushes < wanted_pushes; round++) {
        uint64_t seed = 0x9e3779b97f4a7c15u * (uint64_t)(round + 1);
        stage_def def = default_stage();
        def.character.heading = random_between(&seed, -PI_F, PI_F);
        stage *on = stage_open(&def);
        obstacles around = obstacles_build(on, &seed);
        for (int i = 0; i < PUSHES_IN_A_ROUND; i++)
            play_push(on, &around, &seed, round, &counts);
        stage_close(on);
    }
    printf("%ld pushes, %ld falls; the longest stagger took %.1f s, and the deepest foot was %.1f cm in\n"
           "in the scenery %ld, standing on air %ld, stuck %ld\n",
           counts.pushes, counts.falls, counts.longest, 100 * (double)counts.deepest, counts.inside,
           counts.on_air, counts.stuck);
    assert_int_equal(counts.inside + counts.on_air + counts.stuck, 0);
    check_below(counts.falls, 0.2 * counts.pushes);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_push_ends_standing_on_something)};
    wanted_pushes = count > 1 ? strtol(arguments[1], NULL, 10) : wanted_pushes;
    return RUN_ON_EACH_ENGINE(tests, count > 2 ? arguments[2] : NULL);
}
