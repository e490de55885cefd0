#include "fight.h"

#define HASH(hash, value) ((hash) = hash_bytes(hash, &(value), sizeof(value)))

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < 8 ? size - at : 8);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    return hash;
}

static void end_the_loop(void *user, flinch_world *world, const flinch_event *event) {
    (void)user;
    flinch_playback playback;
    if (flinch_character_playback(world, event->character, &playback) == FLINCH_OK)
        (void)flinch_player_set_next(&playback, event->as.montage.instance, "swing", "recover");
}

stage_def fight_stage(void) {
    stage_def def = stage_at(at_home);
    def.world.max_ragdolls = 5;
    def.world.on_branch = end_the_loop;
    def.character.position = dv3(-3, 0, -3);
    return def;
}

static flinch_root root_of_fighter(int32_t i) {
    int32_t row = i / 4;
    return (flinch_root){.position = dv3(1.1 * (i % 4), 0, 1.3 * row), .heading = (float)i};
}

static flinch_status spawn(fight *game, int32_t i) {
    flinch_character_def def = flinch_default_character_def(game->rigs[random_below(&game->seed, 2)]);
    float size = 1 + 0.1f * (float)random_below(&game->seed, 2);
    def.position = root_of_fighter(i).position;
    def.heading = root_of_fighter(i).heading;
    def.scale = v3(i % 5 ? size : -size, size, size);
    def.own_pose = random_below(&game->seed, 4) == 0;
    def.user_data = random_bits(&game->seed);
    return flinch_character_create(game->on->world, &def, &game->fighters[i]);
}

fight fight_begin(const stage_def *def, const flinch_rig *second_rig, uint64_t seed) {
    fight game = {.on = stage_open(def), .seed = seed};
    game.rigs[0] = game.on->rig;
    game.rigs[1] = second_rig ? second_rig : game.on->rig;
    stage_add_box(game.on, v3(1.5f, 0.15f, -1.2f), v3(4, 0.3f, 0.8f));
    for (int32_t i = 0; i < FIGHTERS; i++)
        check_ok(spawn(&game, i));
    return game;
}

static flinch_status hit(fight *game, flinch_character_id id, float speed) {
    flinch_hit_def blow = flinch_default_hit_def();
    blow.joint = joint_of(game->on, (flinch_role)random_below(&game->seed, FLINCH_ROLE_UPPER_LEG_R));
    blow.direction = v3_flatten(random_direction(&game->seed), v3(0, 0.9f, 0));
    blow.impulse = 75 * speed;
    blow.hit_stop = random_below(&game->seed, 3) ? 0 : 0.06f;
    return flinch_hit(game->on->world, id, &blow, NULL);
}

static flinch_status give_command(fight *game, int32_t i) {
    flinch_world *world = game->on->world;
    flinch_character_id id = game->fighters[i];
    flinch_play_def combo = flinch_default_play_def(flinch_rig_find_montage(game->on->rig, "combo"));
    flinch_root root = root_of_fighter(i);
    flinch_ragdoll_def arm = flinch_default_ragdoll_def();
    arm.bodies = flinch_bodies_below(joint_of(game->on, FLINCH_ROLE_UPPER_ARM_L), true);
    switch (random_below(&game->seed, 20)) {
    case 0:
    case 1:
        return hit(game, id, 3);
    case 2:
    case 3:
        return hit(game, id, 1);
    case 4:
    case 5:
        return flinch_character_play(world, id, &combo, NULL);
    case 6:
        return i % 3 ? flinch_ragdoll_start(world, id, &arm) : flinch_kill(world, id, NULL);
    case 7:
        return flinch_get_up(world, id);
    case 8:
        return flinch_character_set_clip(world, id, flinch_rig_find_clip(game->on->rig, "flinch_walk"), 1.2f,
                                         0.3f);
    case 9:
        return flinch_character_set_detail(world, id, &(flinch_detail){20, (float)i, true, true, i % 2});
    case 10:
        return i % 3 ? flinch_hit_stop(world, id, 0.1f) : flinch_character_reset(world, id, &root);
    case 11:
        return game->fixed_cast || i % 2 ? FLINCH_OK : flinch_character_destroy(world, id);
    case 12:
        return i % 2 ? flinch_ragdoll_start(world, id, NULL)
                     : flinch_ragdoll_recover(world, id, flinch_all_bodies(), 5);
    case 13:
        return random_below(&game->seed, 3) ? flinch_ragdoll_let_go(world, id)
                                            : flinch_ragdoll_pull(world, id, arm.bodies.joint, root.position);
    case 14:
        root.velocity = v3(1, 0, 0);
        return flinch_character_set_root(world, id, &root);
    default:
        return hit(game, id, 0.3f);
    }
}

double fight_command(fight *game) {
    int32_t i = game->chosen = random_below(&game->seed, FIGHTERS);
    bool gone = !flinch_character_draw_data(game->on->world, game->fighters[i]).joints;
    if (gone || random_below(&game->seed, 4) == 0) {
        flinch_status status = gone ? spawn(game, i) : give_command(game, i);
        HASH(game->answers, status);
    }
    return random_between(&game->seed, 0.008f, 0.04f);
}

static uint64_t hash_event(uint64_t hash, const flinch_event *event) {
    HASH(hash, event->kind);
    HASH(hash, event->character);
    HASH(hash, event->time);
    HASH(hash, event->user_data);
    if (event->kind == FLINCH_EVENT_MONTAGE) {
        HASH(hash, event->as.montage.kind);
        HASH(hash, event->as.montage.montage);
        HASH(hash, event->as.montage.instance);
        HASH(hash, event->as.montage.index);
    } else
        HASH(hash, event->as);
    return hash;
}

static uint64_t hash_fighter(uint64_t hash, flinch_world *world, flinch_character_id id) {
    flinch_draw_data draw = flinch_character_draw_data(world, id);
    flinch_character_info info;
    flinch_dent_block dents;
    if (!draw.joints || flinch_character_query(world, id, &info) ||
        flinch_character_dent_block(world, id, &dents))
        return hash + 1;
    hash = hash_bytes(hash, draw.joints, (size_t)draw.joint_count * sizeof *draw.joints);
    hash = hash_bytes(hash, draw.skinning, (size_t)draw.bone_count * sizeof *draw.skinning);
    hash = hash_bytes(hash, dents.shapes, (size_t)dents.shape_count * sizeof *dents.shapes);
    const int32_t flags[] = {info.state, info.dead, info.has_bodies, info.asleep};
    HASH(hash, id);
    HASH(hash, flags);
    HASH(hash, draw.position);
    HASH(hash, draw.to_world);
    HASH(hash, info.root_shift);
    return hash;
}

uint64_t fight_hash(fight *game) {
    flinch_world *world = game->on->world;
    uint64_t hash = game->answers;
    double time = flinch_world_time(world);
    HASH(hash, time);
    flinch_events events = flinch_world_events(world);
    for (int32_t i = 0; i < events.count; i++) {
        hash = hash_event(hash, &events.events[i]);
        game->kinds_seen |= 1u << events.events[i].kind;
    }
    for (int32_t i = 0; i < FIGHTERS; i++)
        hash = hash_fighter(hash, world, game->fighters[i]);
    return hash;
}

uint64_t fight_frame(fight *game) {
    check_ok(flinch_world_update(game->on->world, fight_command(game)));
    return fight_hash(game);
}

void check_eventful(const fight *game) {
    for (int32_t kind = FLINCH_EVENT_MONTAGE; kind <= FLINCH_EVENT_GET_UP; kind++)
        check(game->kinds_seen >> kind & 1, "the fight had no %s event", flinch_event_kind_name(kind));
}

flinch_model model_like(const flinch_rig *rig, flinch_simd simd) {
    flinch_skeleton_def skeleton_def = *flinch_skeleton_data(flinch_rig_data(rig)->skeleton);
    flinch_mesh_def mesh_def = *flinch_mesh_data(flinch_rig_data(rig)->mesh);
    flinch_skeleton *skeleton = NULL;
    flinch_mesh *mesh = NULL;
    skeleton_def.simd = mesh_def.simd = simd;
    check_ok(flinch_skeleton_create(&skeleton_def, &skeleton, NULL));
    mesh_def.skeleton = skeleton;
    check_ok(flinch_mesh_create(&mesh_def, &mesh, NULL));
    return (flinch_model){.skeleton = skeleton, .mesh = mesh};
}

void model_like_destroy(const flinch_model *model) {
    flinch_mesh_destroy((flinch_mesh *)model->mesh);
    flinch_skeleton_destroy((flinch_skeleton *)model->skeleton);
}

flinch_rig *rig_without_hands(const flinch_rig *rig) {
    flinch_body_def hands[] = {flinch_default_body_def("hand_l"), flinch_default_body_def("hand_r")};
    hands[0].removed = hands[1].removed = true;
    flinch_profile profile = *stage_at(at_home).profile;
    profile.bodies = hands;
    profile.body_count = 2;
    flinch_model model = {.skeleton = flinch_rig_data(rig)->skeleton, .mesh = flinch_rig_data(rig)->mesh};
    flinch_rig_def def = flinch_default_rig_def(&model);
    def.profile = &profile;
    flinch_rig *made = NULL;
    check_ok(flinch_rig_create(&def, &made, NULL));
    return made;
}
