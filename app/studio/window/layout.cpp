/* Where each part of the window goes. */
#include "studio/window/ui.hpp"

#include <algorithm>
#include <utility>

namespace ui {
namespace {

/* The window is cleared to the panels' colour, which spares a software renderer from blending it. */
void region(const char *name, Box box, const std::function<void()> &contents) {
    ImGui::SetNextWindowPos(box.low);
    ImGui::SetNextWindowSize(box.high - box.low);
    if (ImGui::Begin(name, nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                         ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus))
        contents();
    ImGui::End();
}

void rule(ImVec2 from, ImVec2 to) {
    ImGui::GetBackgroundDrawList()->AddLine(from, to, color::line);
}

void tab_row(Window &w) {
    static const char *const names[] = {"Dents", "Ragdoll", "Hits", "Roles", "Montages", "Log"};
    constexpr int count = static_cast<int>(Tab::count);
    float letters = 0, left = ImGui::GetCursorScreenPos().x, width = ImGui::GetContentRegionAvail().x;
    for (const char *name : names)
        letters += ImGui::CalcTextSize(name).x;
    for (int i = 0; i < count; i++) {
        if (ImGui::InvisibleButton(names[i],
                                   {ImGui::CalcTextSize(names[i]).x + (width - letters) / count, em(2)}))
            w.tab = static_cast<Tab>(i);
        ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
        bool chosen = w.tab == static_cast<Tab>(i);
        paint_text({(low.x + high.x) / 2, low.y + em(0.35f)},
                   chosen || ImGui::IsItemHovered() ? color::text : color::dim, names[i], 0.5f);
        if (chosen)
            ImGui::GetWindowDrawList()->AddRectFilled({low.x, high.y - em(0.15f)}, high, color::amber);
        if (i + 1 < count)
            ImGui::SameLine(0, 0);
    }
    rule({left, ImGui::GetItemRectMax().y}, {left + width, ImGui::GetItemRectMax().y});
    ImGui::Dummy({0, em(0.15f)});
}

void inspector(Window &w) {
    static void (*const panels[])(Window &) = {dents_panel, ragdoll_panel, hits_panel,
                                               roles_panel, montage_panel, log_panel};
    tab_row(w);
    ImGui::PushID(static_cast<int>(w.tab));
    if (ImGui::BeginChild("panel"))
        panels[static_cast<int>(w.tab)](w);
    ImGui::EndChild();
    ImGui::PopID();
}

void carry_out(Window &w) {
    flinch_error error;
    if (w.edit)
        studio_check(w.core, w.edit(&error), &error);
    w.edit = nullptr;
    if (!ImGui::IsAnyItemActive())
        studio_end_gesture(w.core);
    for (const auto &deed : std::exchange(w.deeds, {}))
        deed();
}

} // namespace

void lay_out(Window &w) {
    menu_bar(w);
    ImVec2 size = ImGui::GetIO().DisplaySize;
    float top = ImGui::GetFrameHeight(),
          bar = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    float split = size.x - std::round(std::clamp(size.x * 0.24f, em(26), em(32)));
    float bottom = size.y - bar;
    w.montage.open = false;
    region("inspector", {{split, top}, size}, [&w] { inspector(w); });
    w.view_box = {{0, top + bar}, {split, w.montage.open ? bottom - em(14.7f) : bottom}};
    region("tools", {{0, top}, {split, top + bar}}, [&w] { tool_bar(w); });
    region("view", w.view_box, [&w] { view_area(w); });
    if (w.montage.open)
        region("timeline", {{0, w.view_box.high.y}, {split, bottom}}, [&w] { montage_timeline(w); });
    region("transport", {{0, bottom}, {split, size.y}}, [&w] { transport(w); });
    rule({split, top}, {split, size.y});
    rule({0, bottom}, {split, bottom});
    dialogs(w);
    carry_out(w);
}

} // namespace ui
