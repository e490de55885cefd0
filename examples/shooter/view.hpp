/* The game's own window and renderer: fixed-function OpenGL, over vertices that Flinch skins and dents. */
#ifndef SHOOTER_VIEW_HPP
#define SHOOTER_VIEW_HPP

#include "enemy.hpp"

#include <SDL.h>

class View {
public:
    View();
    View(const View &) = delete;
    View &operator=(const View &) = delete;
    ~View();

    void draw(const Arena &arena, flinch_world *world, const std::vector<Enemy> &enemies, JPH::Vec3 eye,
              JPH::Vec3 aim);
    /* After `draw`. */
    void draw_character(flinch_world *world, flinch_character_id id, JPH::Vec3 color);
    /* What was last drawn, before it is shown. */
    bool save_bmp(const char *path) const;

    SDL_Window *window = nullptr;
    SDL_GLContext context = nullptr; // null if there is no display: see SDL_GetError

private:
    void draw_enemy(flinch_world *world, const Enemy &enemy);

    int width = 1100, height = 620;
    std::vector<float> positions, normals;
};

#endif
