/* The menu bar, and the keys that do the same. */
#include "studio/window/ui.hpp"

#include "base/maths.h"

#include <SDL_keycode.h>

namespace ui {
namespace {

struct Command {
    const char *menu; /* NULL: it has a control elsewhere */
    const char *label, *keys;
    int32_t key;
    bool control, shift;
    void (*run)(Window &w);
};

void look(Window &w, float yaw, float pitch) {
    viewport_look_from(&w.view, w.core, radians(yaw), radians(pitch));
}

// clang-format off
const Command commands[] = {
    {"File", "Open…", "Ctrl+O", SDLK_o, true, false, [](Window &w) { browse(w, Dialog::open); }},
    {"File", "Save profile", "Ctrl+S", SDLK_s, true, false, save},
    {"File", "Save profile as…", "Ctrl+Shift+S", SDLK_s, true, true, [](Window &w) { browse(w, Dialog::save_as); }},
    {"File", "Export the last hit…", "Ctrl+E", SDLK_e, true, false, [](Window &w) { browse(w, Dialog::export_hit); }},
    {"File", "Quit", "Ctrl+Q", SDLK_q, true, false, [](Window &w) { unless_unsaved(w, [&w] { w.quit = true; }); }},
    {"View", "Frame the character", "Home", SDLK_HOME, false, false, [](Window &w) { viewport_frame_all(&w.view, w.core); }},
    {"View", "Frame the last hit", "F", SDLK_f, false, false, [](Window &w) { viewport_frame_hit(&w.view, w.core); }},
    {"View", "Front", "Numpad 1", SDLK_KP_1, false, false, [](Window &w) { look(w, 0, 0); }},
    {"View", "Back", "Ctrl+Numpad 1", SDLK_KP_1, true, false, [](Window &w) { look(w, 180, 0); }},
    {"View", "Left side", "Numpad 3", SDLK_KP_3, false, false, [](Window &w) { look(w, 90, 0); }},
    {"View", "Right side", "Ctrl+Numpad 3", SDLK_KP_3, true, false, [](Window &w) { look(w, -90, 0); }},
    {"View", "Top", "Numpad 7", SDLK_KP_7, false, false, [](Window &w) { look(w, 0, 90); }},
    {"Help", "Mouse and keys", "F1", SDLK_F1, false, false, [](Window &w) { w.dialog.wanted = Dialog::help; }},
    {nullptr, "", "", SDLK_KP_PERIOD, false, false, [](Window &w) { viewport_frame_hit(&w.view, w.core); }},
    {nullptr, "", "", SDLK_z, true, false, [](Window &w) { studio_undo(w.core, -1); }},
    {nullptr, "", "", SDLK_z, true, true, [](Window &w) { studio_undo(w.core, 1); }},
    {nullptr, "", "", SDLK_y, true, false, [](Window &w) { studio_undo(w.core, 1); }},
    {nullptr, "", "", SDLK_SPACE, false, false, [](Window &w) { w.core->paused = !w.core->paused; }},
    {nullptr, "", "", SDLK_LEFT, false, false, [](Window &w) { studio_step(w.core, -1); }},
    {nullptr, "", "", SDLK_RIGHT, false, false, [](Window &w) { studio_step(w.core, 1); }},
    {nullptr, "", "", SDLK_b, false, false, throw_ball},
    {nullptr, "", "", SDLK_r, false, false, [](Window &w) { studio_repeat(w.core, !w.core->repeating); }},
    {nullptr, "", "", SDLK_BACKSPACE, false, false, [](Window &w) { studio_restart(w.core); }},
    {nullptr, "", "", SDLK_1, false, false, [](Window &w) { w.strength = 0.6f; }},
    {nullptr, "", "", SDLK_2, false, false, [](Window &w) { w.strength = 1.5f; }},
    {nullptr, "", "", SDLK_3, false, false, [](Window &w) { w.strength = 2.25f; }}};
// clang-format on

void command_items(Window &w, const char *menu) {
    for (const Command &command : commands)
        if (command.menu && strcmp(command.menu, menu) == 0 && ImGui::MenuItem(command.label, command.keys))
            w.later([&w, &command] { command.run(w); });
}

void character_items(Window &w) {
    const source *from = w.core->from;
    if (from->shown.character_count < 2)
        return;
    ImGui::Separator();
    ImGui::SetNextWindowSizeConstraints({em(14), 0}, {em(14), em(26)});
    if (!ImGui::BeginMenu("Tune another character"))
        return;
    for (int32_t i = 0; i < from->shown.character_count; i++) {
        ImGui::PushID(i);
        std::string path = from->def.path, name = from->shown.characters[i].name;
        if (choice(name.c_str(), i == from->subject))
            w.later([&w, path, name] {
                unless_unsaved(w, [&w, path, name] {
                    flinch_error error;
                    source_def def = {path.c_str(), name.c_str(), nullptr, 0};
                    studio_check(w.core, studio_open(w.core, &def, nullptr, &error), &error);
                });
            });
        ImGui::PopID();
    }
    ImGui::EndMenu();
}

void undo_item(Window &w, const char *verb, const char *keys, int32_t direction) {
    const char *step = document_step_label(w.edited(), direction);
    if (ImGui::MenuItem(format("%s %s###%s", verb, step ? step : "", verb).c_str(), keys, false, step))
        w.later([&w, direction] { studio_undo(w.core, direction); });
}

void scale_items(Window &w) {
    ImGui::Separator();
    if (!ImGui::BeginMenu("Size of text"))
        return;
    for (float scale : {0.0f, 1.0f, 1.25f, 1.5f, 2.0f, 3.0f})
        if (ImGui::MenuItem(scale == 0 ? "As the display"
                                       : format("%.0f%%", static_cast<double>(scale) * 100).c_str(),
                            nullptr, w.scale == scale))
            w.scale = scale;
    ImGui::EndMenu();
}

void file_state(const Window &w) {
    const char *slash = strrchr(w.core->profile_path, '/');
    bool unsaved = document_unsaved(w.edited());
    const char *state = unsaved ? "•  unsaved changes" : w.core->files.known.inode ? "saved" : "no changes";
    ImVec2 end = {ImGui::GetWindowWidth() - em(0.7f), ImGui::GetStyle().FramePadding.y};
    paint_text(end, unsaved ? color::amber : color::dim, state, 1);
    end.x -= ImGui::CalcTextSize(state).x + em(0.8f);
    paint_text(end, color::text,
               fitted(slash ? slash + 1 : w.core->profile_path, end.x - ImGui::GetCursorPosX() - em()), 1);
}

} // namespace

void menu_bar(Window &w) {
    if (!ImGui::BeginMainMenuBar())
        return;
    if (ImGui::BeginMenu("File")) {
        command_items(w, "File");
        character_items(w);
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Edit")) {
        undo_item(w, "Undo", "Ctrl+Z", -1);
        undo_item(w, "Redo", "Ctrl+Shift+Z", 1);
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("View")) {
        command_items(w, "View");
        scale_items(w);
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Help")) {
        command_items(w, "Help");
        ImGui::EndMenu();
    }
    file_state(w);
    ImGui::EndMainMenuBar();
}

void shortcut(Window &w, int32_t key, bool control, bool shift) {
    if (ImGui::IsAnyItemActive() || w.dialog.shown != Dialog::none)
        return;
    for (const Command &command : commands)
        if (command.key == key && command.control == control && command.shift == shift)
            command.run(w);
}

} // namespace ui
