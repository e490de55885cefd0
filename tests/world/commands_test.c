/* Random commands, at every moment of a frame that allows them, to more characters than the pool can serve.
 */
#include "stage.h"

#define CAST 4
#define POOL 3
#define ROUNDS 12
#define FRAMES 200
#define ATTACK 0
#define TOP_SPEED 60.0f

typedef struct member {
    flinch_character_id id;
    flinch_state told; /* by the events */
    bool held;         /* it has been told that movement is off */
    bool dead;
} member;

typedef struct round_state {
    stage *on;
    int32_t number;
    uint64_t seed;
    member cast[CAST];
    int32_t open_montages;
    bool calm;
} round_state;

#define check_round(r, holds) check(holds, "round %d: %s", (r)->number, #holds)

static float pick(round_state *r, float a, float b, float c) {
    return (float[]){a, b, c}[random_below(&r->seed, 3)];
}

static int32_t any_joint(round_state *r) {
    return flinch_rig_body_joint(r->on->rig, random_below(&r->seed, flinch_rig_data(r->on->rig)->body_count));
}

static flinch_selection any_bodies(round_state *r) {
    int32_t kind = random_below(&r->seed, 4);
    return kind == 0   ? flinch_one_body(any_joint(r))
           : kind == 1 ? flinch_bodies_below(any_joint(r), true)
                       : flinch_all_bodies();
}

static vec3 home_of(int32_t who) {
    return v3(3 * (float)who, 0, 0);
}

static flinch_status hit(round_state *r, flinch_character_id id) {
    flinch_hit_def def = flinch_default_hit_def();
    def.joint = any_joint(r);
    def.direction = random_direction(&r->seed);
    def.impulse = pick(r, 0.2f, 1, 3) * info_of(r->on, id).mass;
    def.hit_stop = pick(r, 0, 0, 0.1f);
    def.montage = random_below(&r->seed, 8) ? FLINCH_NONE : ATTACK;
    return flinch_hit(r->on->world, id, &def, NULL);
}

static flinch_status blend(round_state *r, flinch_character_id id) {
    flinch_world *world = r->on->world;
    flinch_ragdoll_def def = flinch_default_ragdoll_def();
    def.bodies = any_bodies(r);
    def.weight = pick(r, 0, 0.5f, 1);
    def.speed = pick(r, 0, 5, 30);
    def.drive.strength = pick(r, 0, 0, 1);
    switch (random_below(&r->seed, 7)) {
    case 0:
        return flinch_ragdoll_start(world, id, &def);
    case 1:
        return flinch_ragdoll_set_simulate(world, id, def.bodies, def.weight > 0);
    case 2:
        return flinch_ragdoll_set_weight(world, id, def.bodies, def.weight, def.speed);
    case 3:
        return flinch_ragdoll_add_weight(world, id, def.bodies, 2 * def.weight - 1, def.speed);
    case 4:
        return flinch_ragdoll_set_drive(world, id, def.bodies, &def.drive);
    case 5:
        return flinch_ragdoll_recover(world, id, def.bodies, def.speed);
    default:
        return flinch_get_up(world, id);
    }
}

static flinch_status end_life(round_state *r, int32_t who) {
    member *it = &r->cast[who];
    flinch_kill_def death = flinch_default_kill_def();
    death.montage = random_below(&r->seed, 2) ? FLINCH_NONE : ATTACK;
    int32_t how = random_below(&r->seed, 3);
    it->dead = how == 0;
    if (how == 0)
        return flinch_kill(r->on->world, it->id, &death);
    if (how == 1)
        return flinch_character_reset(r->on->world, it->id,
                                      &(flinch_root){.position = to_doubles(home_of(who))});
    check_ok(flinch_character_destroy(r->on->world, it->id));
    *it = (member){.id = stage_add_character(r->on, home_of(who), 0)};
    return FLINCH_OK;
}

static flinch_status meddle(round_state *r, flinch_character_id id) {
    flinch_world *world = r->on->world;
    flinch_play_def attack = flinch_default_play_def(ATTACK);
    flinch_detail detail = {.pose_rate = pick(r, 0, 0, 10),
                            .importance = pick(r, 0, 1, 2),
                            .bodies = random_below(&r->seed, 3) > 0};
    flinch_playback playback;
    switch (random_below(&r->seed, 8)) {
    case 0:
        return flinch_character_set_detail(world, id, &detail);
    case 1:
        return flinch_world_set_time_scale(world, pick(r, 0, 1, 2));
    case 2:
        return flinch_world_set_ragdoll_budget(world, random_below(&r->seed, POOL + 1));
    case 3:
        return flinch_ragdoll_pull(world, id, any_joint(r),
                                   dv3_add(info_of(r->on, id).root.position, v3(0, 1, 1)));
    case 4:
        return flinch_ragdoll_let_go(world, id);
    case 5:
        check_ok(flinch_character_playback(world, id, &playback));
        return flinch_player_stop_all(&playback, (double)pick(r, 0, 0.2f, 1));
    default:
        return flinch_character_play(world, id, &attack, NULL);
    }
}

static void command(round_state *r, int32_t who) {
    int32_t kind = random_below(&r->seed, 12);
    flinch_character_id id = r->cast[who].id;
    flinch_status status = kind < 3    ? hit(r, id)
                           : kind < 7  ? blend(r, id)
                           : kind < 11 ? meddle(r, id)
                                       : end_life(r, who);
    check(status == FLINCH_OK || status == FLINCH_NO_BODIES || status == FLINCH_WRONG_STATE, "round %d: %s",
          r->number, flinch_world_error(r->on->world)->message);
}

static void maybe_command(round_state *r) {
    if (r->calm || random_below(&r->seed, 12))
        return;
    int32_t who = random_below(&r->seed, CAST);
    do
        command(r, who);
    while (random_below(&r->seed, 2));
}

static void on_branch(void *user, flinch_world *world, const flinch_event *event) {
    (void)world;
    round_state *r = user;
    for (int32_t who = 0; who < CAST && !r->calm; who++)
        if (r->cast[who].id.index == event->character.index || !random_below(&r->seed, CAST))
            command(r, who);
}

static void read_events(round_state *r) {
    flinch_events events = flinch_world_events(r->on->world);
    check_round(r, events.dropped == 0);
    for (int32_t i = 0; i < events.count; i++) {
        const flinch_event *event = &events.events[i];
        check_round(r,
                    event->kind != FLINCH_EVENT_PHYSICS_FAILED && event->kind != FLINCH_EVENT_OUT_OF_WORLD);
        check_round(r, event->time <= flinch_world_time(r->on->world) + 1e-6);
        if (event->kind == FLINCH_EVENT_MONTAGE)
            r->open_montages += (event->as.montage.kind == FLINCH_MONTAGE_STARTED) -
                                (event->as.montage.kind == FLINCH_MONTAGE_ENDED);
        for (member *it = r->cast; it < r->cast + CAST && event->kind == FLINCH_EVENT_STATE; it++)
            if (!memcmp(&it->id, &event->character, sizeof it->id)) {
                check_round(r, it->told != event->as.state.state || it->held == event->as.state.movement);
                it->held = !event->as.state.movement;
                it->told = event->as.state.state;
            }
    }
}

static void check_member(const round_state *r, const member *it) {
    flinch_character_info info = info_of(r->on, it->id);
    check_round(r, info.state == it->told && info.movement != it->held);
    check_round(r, info.dead == it->dead && (!info.dead || info.state == FLINCH_STATE_RAGDOLL));
    /* Without bodies, it is still fighting the fall, on its feet. */
    figure_points points = points_of(r->on, it->id); /* fails on a joint that is not finite */
    float hips = points.at[flinch_rig_body_joint(info.rig, 0)].y - (float)info.root.position.y;
    check_round(r, info.dead || info.state != FLINCH_STATE_RAGDOLL || info.has_bodies ||
                       hips > 0.1f * info.height);
    for (int32_t b = 0; b < flinch_rig_data(info.rig)->body_count; b++) {
        flinch_body_info body;
        check_ok(flinch_ragdoll_query_body(r->on->world, it->id, b, &body));
        check_round(r, body.weight >= 0 && body.weight <= 1);
        check_round(r, !body.simulated || v3_length(body.velocity) < TOP_SPEED);
    }
}

static void play_frame(round_state *r, double dt) {
    flinch_world *world = r->on->world;
    maybe_command(r);
    check_ok(flinch_world_before_physics(world, dt));
    maybe_command(r);
    while (flinch_world_tick_due(world)) {
        check_ok(flinch_world_begin_tick(world, FRAME));
        check_ok(r->on->physics.step(r->on->physics.context, (float)FRAME));
        maybe_command(r);
        check_ok(flinch_world_end_tick(world));
    }
    maybe_command(r);
    check_ok(flinch_world_after_physics(world));
    read_events(r);
    for (int32_t who = 0; who < CAST; who++)
        check_member(r, &r->cast[who]);
}

/* Left alone and told to, the living all come back to ordinary play, and every montage ends. */
static void calm_down(round_state *r) {
    flinch_world *world = r->on->world;
    r->calm = true;
    check_ok(flinch_world_set_time_scale(world, 1));
    for (int32_t half = 0; half < 2; half++) { /* what was set during a get-up needs the second call */
        for (member *it = r->cast; it < r->cast + CAST; it++) {
            check_ok(flinch_ragdoll_let_go(world, it->id));
            check_status(flinch_get_up(world, it->id), it->dead ? FLINCH_WRONG_STATE : FLINCH_OK);
        }
        for (int32_t frame = 0; frame < 60; frame++)
            play_frame(r, 0.1);
    }
    for (member *it = r->cast; it < r->cast + CAST; it++)
        if (!it->dead) {
            check_round(r, it->told == FLINCH_STATE_ANIMATED);
            check_standing(r->on, it->id);
        }
    check_round(r, r->open_montages == 0);
}

static void play_round(int32_t number, const flinch_profile *profile) {
    round_state r = {.number = number, .seed = (uint64_t)number + 1};
    stage_def def = default_stage();
    def.profile = profile;
    def.world.max_ragdolls = POOL;
    def.world.on_branch = on_branch;
    def.world.user = &r;
    r.on = stage_open(&def);
    for (int32_t who = 0; who < CAST; who++)
        r.cast[who].id = who ? stage_add_character(r.on, home_of(who), 0) : r.on->actor;
    for (int32_t frame = 0; frame < FRAMES; frame++)
        play_frame(&r, random_below(&r.seed, 20) ? (double)pick(&r, 0.004f, 0.0167f, 0.08f) : 0);
    calm_down(&r);
    stage_close(r.on);
}

TEST(no_order_of_commands_breaks_a_character) {
    flinch_segment_def segment = flinch_default_segment_def("flinch_walk");
    flinch_notify_def notifies[] = {{.name = "early", .time = 0.1, .branching = true},
                                    {.name = "late", .time = 0.4, .branching = true}};
    flinch_montage_def attack = flinch_default_montage_def("attack");
    attack.segments = &segment;
    attack.segment_count = 1;
    attack.notifies = notifies;
    attack.notify_count = 2;
    flinch_profile profile = flinch_default_profile();
    profile.montages = &attack;
    profile.montage_count = 1;
    for (int32_t number = 0; number < ROUNDS; number++)
        play_round(number, &profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_order_of_commands_breaks_a_character)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
