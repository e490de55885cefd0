/* A small game with its own window, Jolt world, character controller and pose, and Flinch for the hits.
 *   example_shooter MODEL
 *     WASD and the mouse. Left is a light shot, and right a heavy one that goes through. F punches, up to
 * three times in a row. E throws a crate, and Q hooks a limb. example_shooter MODEL --self-play SHOTS.bmp
 * COMBO.bmp Plays itself, and fails unless every reaction happens. */
#include "melee.hpp"
#include "view.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>
#include <flinch/io.h>
#include <flinch/jolt_attach.hpp>

#include <cstdio>
#include <string>

using namespace JPH;

namespace {

constexpr float tick = 1.0f / 60;

struct Input {
    Vec3 aim = -Vec3::sAxisZ(), walk = Vec3::sZero();
    bool light = false, heavy = false, crate = false, hook = false, punch = false, quit = false;
};

struct Game {
    ~Game();
    bool start(const char *path, flinch_error &error);
    void shoot(const Input &input);
    int kills() const;
    void frame(const Input &input, float seconds);
    void draw(View &view, Vec3 aim) const;
    Vec3 eye() const {
        return player->GetPosition() + Vec3(0, 1.6f, 0);
    }

    Arena arena;
    Ref<CharacterVirtual> player = arena.add_capsule(Vec3(0, 0, 3), 1.8f, 0.3f, 0);
    std::vector<Enemy> enemies = std::vector<Enemy>(14);
    Melee melee;
    flinch_model *model = nullptr;
    flinch_rig *rig = nullptr;
    flinch_physics physics = {};
    flinch_world *world = nullptr;
    int get_ups = 0, crate_hits = 0, body_hits = 0, impacts = 0, hits[FLINCH_TIER_KNOCK_DOWN + 1] = {};
};

bool Game::start(const char *path, flinch_error &error) {
    flinch_load_def file = flinch_default_load_def(path);
    Melee::add_clips(file);
    if (flinch_model_load(&file, &model, &error))
        return false;
    flinch_rig_def rig_def = flinch_default_rig_def(model);
    Melee::add_montage(rig_def);
    flinch_jolt_attach_def attach;
    attach.system = &arena.system;
    attach.layer = RAGDOLLS;
    flinch_world_def world_def = flinch_default_world_def();
    world_def.physics = &physics;
    world_def.floor_limit = -20;
    if (flinch_rig_create(&rig_def, &rig, &error) || flinch_jolt_attach(&attach, &physics, &error) ||
        flinch_world_create(&world_def, &world, &error))
        return false;
    for (uint32_t i = 0; i < enemies.size(); i++) {
        uint32_t column = i % 3, row = i / 3; // three rows of three on the floor, and the rest on the gallery
        Vec3 start(0.9f * float(column) + (row < 3 ? -1.5f : 2.1f), row < 3 ? 0 : 1.7f,
                   -5 - 1.2f * float(row));
        if (enemies[i].spawn(world, arena, rig, i, start)) {
            error = *flinch_world_error(world);
            return false;
        }
    }
    if (melee.spawn(world, rig)) {
        error = *flinch_world_error(world);
        return false;
    }
    error = {FLINCH_NO_MESH, "the model has no mesh to draw"};
    return model->mesh != nullptr;
}

Game::~Game() {
    flinch_world_destroy(world);
    if (physics.destroy)
        physics.destroy(physics.context);
    flinch_rig_destroy(rig);
    flinch_model_destroy(model);
}

/* The game finds the wall, and Flinch the skin in front of it. */
void Game::shoot(const Input &input) {
    Vec3 ray = 40 * input.aim;
    flinch_cast_def cast =
        flinch_default_cast_def(to_point(eye()), to_vector(ray * arena.clear_fraction(eye(), ray)));
    cast.ignore = melee.id;
    flinch_cast_result met[2];
    int32_t count = 0;
    flinch_cast_all(world, &cast, met, input.heavy ? 2 : 1, &count);
    for (const flinch_cast_result *where = met; where < met + count; where++)
        if (input.hook)
            enemies[where->user_data].hook(*where);
        else
            enemies[where->user_data].take_shot(*where, input.aim, input.heavy);
}

int Game::kills() const {
    int count = 0;
    for (const Enemy &enemy : enemies)
        count += enemy.deaths;
    return count;
}

void Game::frame(const Input &input, float seconds) {
    if (input.light || input.heavy || input.hook)
        shoot(input);
    // Nothing more is needed for a crate to hit whoever is in its way.
    if (input.crate)
        arena.add_prop(Mat44::sTranslation(eye() + 0.8f * input.aim - Vec3(0, 0.3f, 0)),
                       Vec3::sReplicate(0.25f), 45, 12 * input.aim + Vec3(0, 2, 0));
    if (input.punch)
        melee.press(input.aim, enemies);
    melee.move(arena, *player, 4 * input.walk, input.aim, seconds);
    for (Enemy &enemy : enemies)
        enemy.walk(player->GetPosition(), seconds);

    flinch_world_before_physics(world, seconds);
    while (flinch_world_tick_due(world)) {
        flinch_world_begin_tick(world, tick);
        arena.step(tick);
        flinch_world_end_tick(world);
    }
    flinch_world_after_physics(world);

    flinch_events events = flinch_world_events(world);
    for (const flinch_event *event = events.events; event < events.events + events.count; event++) {
        if (event->user_data == Melee::user_data) {
            melee.on_event(*event, enemies);
            continue;
        }
        enemies[event->user_data].on_event(*event);
        if (event->kind == FLINCH_EVENT_HIT && event->as.hit.tier <= FLINCH_TIER_KNOCK_DOWN)
            hits[event->as.hit.tier]++;
        if (event->kind == FLINCH_EVENT_HIT && event->as.hit.collision)
            (event->as.hit.by.character.generation ? body_hits : crate_hits)++;
        impacts += event->kind == FLINCH_EVENT_IMPACT;
        get_ups += event->kind == FLINCH_EVENT_GET_UP;
    }
}

void Game::draw(View &view, Vec3 aim) const {
    view.draw(arena, world, enemies, eye() + melee.camera_offset(aim), aim);
    if (melee.in_view())
        view.draw_character(world, melee.id, Vec3(0.3f, 0.45f, 0.8f));
}

bool pressed(const SDL_Event &event, SDL_Scancode key) {
    return event.type == SDL_KEYDOWN && !event.key.repeat && event.key.keysym.scancode == key;
}

Input read_input(float &yaw, float &pitch) {
    Input input;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        input.quit |= event.type == SDL_QUIT || pressed(event, SDL_SCANCODE_ESCAPE);
        input.crate |= pressed(event, SDL_SCANCODE_E);
        input.hook |= pressed(event, SDL_SCANCODE_Q);
        input.punch |= pressed(event, SDL_SCANCODE_F);
        if (event.type == SDL_MOUSEBUTTONDOWN)
            (event.button.button == SDL_BUTTON_LEFT ? input.light : input.heavy) = true;
        if (event.type == SDL_MOUSEMOTION) {
            yaw -= 0.002f * float(event.motion.xrel);
            pitch = Clamp(pitch - 0.002f * float(event.motion.yrel), -1.5f, 1.5f);
        }
    }
    const Uint8 *keys = SDL_GetKeyboardState(nullptr);
    Vec3 walk(float(keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A]), 0,
              float(keys[SDL_SCANCODE_S] - keys[SDL_SCANCODE_W]));
    Quat heading = Quat::sRotation(Vec3::sAxisY(), yaw);
    input.walk = heading * walk.NormalizedOr(walk);
    input.aim = heading * Vec3(0, Sin(pitch), -Cos(pitch));
    return input;
}

void play(Game &game, View &view) {
    SDL_SetRelativeMouseMode(SDL_TRUE);
    float yaw = 0, pitch = -0.05f;
    Uint64 last = SDL_GetPerformanceCounter();
    for (Input input; !input.quit; input = read_input(yaw, pitch)) {
        Uint64 now = SDL_GetPerformanceCounter();
        game.frame(input, Clamp(float(now - last) / float(SDL_GetPerformanceFrequency()), 1e-4f, 0.1f));
        last = now;
        game.draw(view, input.aim);
        SDL_GL_SwapWindow(view.window);
        std::string title =
            "Shooter: " + std::to_string(game.kills()) + " down. WASD, mouse buttons, F, E, Q, Esc";
        SDL_SetWindowTitle(view.window, title.c_str());
    }
}

/* Aims at the chest of the nearest enemy that stands, and fires in bursts: three light, and then a heavy or a
 * crate. */
Input bot_input(const Game &game, int frame) {
    Input input;
    float nearest = 5;
    for (const Enemy &enemy : game.enemies) {
        flinch_placement chest;
        if (!enemy.info().movement ||
            flinch_character_joint(game.world, enemy.id, flinch_rig_find_joint(game.rig, "chest"), &chest))
            continue;
        Vec3 to_chest = to_game(chest.position) - game.eye();
        if (to_chest.Length() > nearest)
            continue;
        nearest = to_chest.Length();
        input.aim = to_chest.Normalized();
        input.light = frame % 120 == 0 || frame % 120 == 12 || frame % 120 == 24;
        input.heavy = frame % 240 == 80;
        input.crate = frame % 240 == 200;
        input.hook = frame == 1250;
    }
    return input;
}

bool self_play(Game &game, View &view, const char *picture) {
    bool saved = false;
    for (int frame = 0; frame < 30 * 60; frame++) {
        Input input = bot_input(game, frame);
        game.frame(input, tick);
        if (frame % 120 != 100)
            continue;
        game.draw(view, Vec3(0, -0.2f, -1));
        saved = saved || (game.hits[FLINCH_TIER_KNOCK_DOWN] >= 3 && view.save_bmp(picture));
        SDL_GL_SwapWindow(view.window);
    }
    const int *hits = game.hits;
    printf("%d flinches, %d staggers, %d knock-downs, %d get-ups, %d kills; %d hits by crates, %d by bodies, "
           "%d impacts\n",
           hits[FLINCH_TIER_FLINCH], hits[FLINCH_TIER_STAGGER], hits[FLINCH_TIER_KNOCK_DOWN], game.get_ups,
           game.kills(), game.crate_hits, game.body_hits, game.impacts);
    return saved && hits[FLINCH_TIER_FLINCH] && hits[FLINCH_TIER_STAGGER] && game.get_ups && game.kills() &&
           game.crate_hits && game.body_hits && game.impacts;
}

/* Punches as soon as an enemy is within a lunge. */
bool self_punch(Game &game, View &view, const char *picture) {
    bool saved = false;
    for (int frame = 0; frame < 20 * 60 && game.melee.full_combos == 0; frame++) {
        Input input;
        for (const Enemy &enemy : game.enemies)
            input.punch |= (to_game(enemy.info().root.position) - game.player->GetPosition()).Length() < 2.2f;
        game.frame(input, tick);
        if (game.melee.full_combos == 0)
            continue;
        game.draw(view, Vec3(0, -0.2f, -1));
        saved = view.save_bmp(picture);
    }
    printf("%d combos landed all three blows, over %.2f m\n", game.melee.full_combos, game.melee.most_ground);
    return saved && game.melee.most_ground > 1;
}

int fail(const char *why) {
    (void)fprintf(stderr, "%s\n", why);
    return 1;
}

} // namespace

int main(int argc, char **argv) {
    bool plays_itself = argc == 5 && std::string(argv[2]) == "--self-play";
    if (argc != 2 && !plays_itself)
        return fail("usage: example_shooter MODEL [--self-play SHOTS.bmp COMBO.bmp]");
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();

    Game game;
    flinch_error error;
    if (!game.start(argv[1], error))
        return fail(error.message);
    View view;
    if (!view.context)
        return fail(SDL_GetError());
    if (plays_itself)
        return self_punch(game, view, argv[4]) && self_play(game, view, argv[3])
                   ? 0
                   : fail("a reaction did not happen, or the picture was not saved");
    play(game, view);
    return 0;
}
