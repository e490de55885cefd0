/* A small game with its own window, Jolt world, character controller and pose, and Flinch for the hits.
 *   example_shooter MODEL                      WASD and the mouse; left is a light shot, right a heavy one
 *   example_shooter MODEL --self-play OUT.bmp  plays itself, and fails unless every reaction happens */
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
    bool light = false, heavy = false, quit = false;
};

struct Game {
    ~Game();
    bool start(const char *path, flinch_error &error);
    void shoot(Vec3 aim, bool heavy);
    void frame(const Input &input, float seconds);
    Vec3 eye() const {
        return player->GetPosition() + Vec3(0, 1.6f, 0);
    }

    Arena arena;
    Ref<CharacterVirtual> player = arena.add_capsule(Vec3(0, 0, 3), 1.8f, 0.3f, 0);
    std::vector<Enemy> enemies = std::vector<Enemy>(5);
    flinch_model *model = nullptr;
    flinch_rig *rig = nullptr;
    flinch_physics physics = {};
    flinch_world *world = nullptr;
    int kills = 0, get_ups = 0, hits[FLINCH_TIER_KNOCK_DOWN + 1] = {};
};

bool Game::start(const char *path, flinch_error &error) {
    flinch_load_def file = flinch_default_load_def(path);
    if (flinch_model_load(&file, &model, &error))
        return false;
    flinch_rig_def rig_def = flinch_default_rig_def(model);
    flinch_jolt_attach_def attach;
    attach.system = &arena.system;
    attach.layer = RAGDOLLS;
    flinch_world_def world_def = flinch_default_world_def();
    world_def.physics = &physics;
    world_def.floor_limit = -20;
    if (flinch_rig_create(&rig_def, &rig, &error) || flinch_jolt_attach(&attach, &physics, &error) ||
        flinch_world_create(&world_def, &world, &error))
        return false;
    for (uint32_t i = 0; i < enemies.size(); i++)
        if (enemies[i].spawn(world, arena, rig, i, Vec3(1.5f * float(i) - 3, 0, -4 - 3 * float(i % 3)))) {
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
void Game::shoot(Vec3 aim, bool heavy) {
    Vec3 ray = 40 * aim;
    flinch_cast_def cast =
        flinch_default_cast_def(to_point(eye()), to_vector(ray * arena.clear_fraction(eye(), ray)));
    flinch_cast_result where;
    if (flinch_cast(world, &cast, &where) == FLINCH_OK && where.found)
        kills += enemies[where.user_data].take_shot(where, aim, heavy);
}

void Game::frame(const Input &input, float seconds) {
    if (input.light || input.heavy)
        shoot(input.aim, input.heavy);
    arena.move(*player, 4 * input.walk, seconds);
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
        enemies[event->user_data].on_event(*event);
        if (event->kind == FLINCH_EVENT_HIT && event->as.hit.tier <= FLINCH_TIER_KNOCK_DOWN)
            hits[event->as.hit.tier]++;
        get_ups += event->kind == FLINCH_EVENT_GET_UP;
    }
}

Input read_input(float &yaw, float &pitch) {
    Input input;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        input.quit |=
            event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE);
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
        view.draw(game.arena, game.world, game.enemies, game.eye(), input.aim);
        SDL_GL_SwapWindow(view.window);
        std::string title = "Shooter: " + std::to_string(game.kills) + " down. WASD, mouse buttons, Esc";
        SDL_SetWindowTitle(view.window, title.c_str());
    }
}

/* Aims at the chest of the nearest enemy that stands, and fires in bursts: three light, and then a heavy. */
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
        input.heavy = frame % 120 == 80;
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
        view.draw(game.arena, game.world, game.enemies, game.eye(), Vec3(0, -0.2f, -1));
        saved = saved || (game.hits[FLINCH_TIER_KNOCK_DOWN] >= 3 && view.save_bmp(picture));
        SDL_GL_SwapWindow(view.window);
    }
    const int *hits = game.hits;
    printf("%d flinches, %d staggers, %d knock-downs, %d get-ups, %d kills\n", hits[FLINCH_TIER_FLINCH],
           hits[FLINCH_TIER_STAGGER], hits[FLINCH_TIER_KNOCK_DOWN], game.get_ups, game.kills);
    return saved && hits[FLINCH_TIER_FLINCH] && hits[FLINCH_TIER_STAGGER] && game.get_ups && game.kills;
}

int fail(const char *why) {
    (void)fprintf(stderr, "%s\n", why);
    return 1;
}

} // namespace

int main(int argc, char **argv) {
    bool plays_itself = argc == 4 && std::string(argv[2]) == "--self-play";
    if (argc != 2 && !plays_itself)
        return fail("usage: example_shooter MODEL [--self-play OUT.bmp]");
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
        return self_play(game, view, argv[3])
                   ? 0
                   : fail("a reaction did not happen, or the picture was not saved");
    play(game, view);
    return 0;
}
