#include "studio/window/input.hpp"

#include <backends/imgui_impl_sdl.h>

namespace ui {
namespace {

/* ImGui sees one state of the buttons and keys a frame. It reads keys only in dialogs and text fields, and
 * takes letters from a queue. */
bool needs_own_frame(const Window &w, const SDL_Event &event) {
    if (event.type != SDL_KEYDOWN && event.type != SDL_KEYUP)
        return event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
    bool letter = !(event.key.keysym.mod & KMOD_CTRL) && event.key.keysym.sym >= SDLK_SPACE &&
                  event.key.keysym.sym <= SDLK_z;
    return ImGui::GetIO().WantTextInput ? !letter : w.dialog.shown != Dialog::none;
}

} // namespace

void Input::take(Window &w, const SDL_Event &event) {
    ImGui_ImplSDL2_ProcessEvent(&event);
    if (event.type == SDL_MOUSEMOTION)
        pointer = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
    if ((event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) &&
        event.button.button <= SDL_BUTTON_RIGHT) {
        pointer = {static_cast<float>(event.button.x), static_cast<float>(event.button.y)};
        buttons[event.button.button == SDL_BUTTON_LEFT    ? 0
                : event.button.button == SDL_BUTTON_RIGHT ? 1
                                                          : 2] = event.type == SDL_MOUSEBUTTONDOWN;
    }
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE &&
        !ImGui::IsAnyMouseDown())
        pointer = {-FLT_MAX, -FLT_MAX};
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
        modifiers = event.key.keysym.mod;
    if (event.type == SDL_KEYDOWN)
        shortcut(w, event.key.keysym.sym, modifiers & (KMOD_CTRL | KMOD_GUI), modifiers & KMOD_SHIFT);
    if (event.type == SDL_QUIT && !w.dialog.job)
        unless_unsaved(w, [&w] { w.quit = true; });
    if (event.type == SDL_DROPFILE && w.dialog.shown == Dialog::none)
        open_path(w, event.drop.file);
    if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT)
        SDL_free(event.drop.file);
}

bool Input::poll(Window &w) {
    SDL_PumpEvents();
    bool any = false, moved = false;
    SDL_Event event;
    while (SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1) {
        bool ends_frame = needs_own_frame(w, event);
        if (ends_frame && moved)
            break;
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
        take(w, event);
        any = true;
        moved |= event.type == SDL_MOUSEMOTION || event.type == SDL_TEXTINPUT;
        if (ends_frame || w.dialog.wanted != Dialog::none)
            break;
    }
    return any;
}

void Input::apply(float pixels_per_point) const {
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos =
        pointer.x == -FLT_MAX ? pointer : ImVec2(pointer.x * pixels_per_point, pointer.y * pixels_per_point);
    for (int i = 0; i < 3; i++)
        io.MouseDown[i] = buttons[i];
    io.KeyCtrl = modifiers & KMOD_CTRL;
    io.KeyShift = modifiers & KMOD_SHIFT;
    io.KeyAlt = modifiers & KMOD_ALT;
}

} // namespace ui
