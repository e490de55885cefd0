#include "studio/window/widgets.hpp"

#include <algorithm>
#include <imgui_internal.h>

namespace ui {
namespace {

constexpr float label_ems = 8.6f;

void paint_all(std::initializer_list<ImGuiCol> parts, ImU32 tint) {
    for (ImGuiCol part : parts)
        ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(tint);
}

float fraction_of(float value, const Range &range) {
    float fraction = range.logarithmic
                         ? std::log(std::max(value, range.low) / range.low) / std::log(range.high / range.low)
                         : (value - range.low) / (range.high - range.low);
    return std::clamp(fraction, 0.0f, 1.0f);
}

void paint_slider(float value, const Range &range) {
    ImDrawList &paint = *ImGui::GetWindowDrawList();
    ImVec2 low = ImGui::GetCursorScreenPos(),
           high = low + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight());
    float rounding = ImGui::GetStyle().FrameRounding, width = high.x - low.x;
    paint.AddRectFilled(low, high, ImGui::GetColorU32(color::control), rounding);
    float zero = fraction_of(0, range), now = fraction_of(value, range);
    if (now != zero)
        paint.AddRectFilled({low.x + width * std::min(zero, now), low.y},
                            {low.x + width * std::max(zero, now), high.y}, ImGui::GetColorU32(color::fill),
                            rounding);
    float mark = std::isnan(range.initial) ? 0 : fraction_of(range.initial, range);
    if (mark > 0 && mark < 1)
        paint.AddRectFilled({std::round(low.x + width * mark) - 1, high.y - em(0.25f)},
                            {std::round(low.x + width * mark) + 1, high.y}, color::dim);
}

} // namespace

void apply_style(float scale) {
    ImGuiStyle &style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 4};
    style.CellPadding = {3, 1};
    style.ScrollbarSize = 10;
    style.GrabMinSize = 2;
    style.IndentSpacing = 10;
    style.FrameRounding = style.PopupRounding = style.ChildRounding = 4;
    style.WindowBorderSize = 0;
    style.DisabledAlpha = 0.4f;
    style.ScaleAllSizes(scale);
    paint_all({ImGuiCol_Text}, color::text);
    paint_all({ImGuiCol_TextDisabled}, color::dim);
    paint_all({ImGuiCol_WindowBg}, color::panel);
    paint_all({ImGuiCol_PopupBg}, IM_COL32(33, 37, 45, 255));
    paint_all({ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive}, color::well);
    paint_all({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab}, color::line);
    paint_all({ImGuiCol_FrameBg, ImGuiCol_Button}, color::control);
    paint_all(
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered},
        color::hover);
    paint_all({ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_PlotHistogram},
              color::fill);
    paint_all({ImGuiCol_CheckMark}, color::blue);
    paint_all({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ScrollbarBg}, 0);
    paint_all({ImGuiCol_ModalWindowDimBg}, IM_COL32(0, 0, 0, 130));
}

ImU32 faded(ImU32 of, float alpha) {
    return (of & ~IM_COL32_A_MASK) | static_cast<ImU32>(std::clamp(alpha, 0.0f, 1.0f) * 255)
                                         << IM_COL32_A_SHIFT;
}

float share(int count) {
    return std::floor(
        (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1)) /
        static_cast<float>(count));
}

void text(const char *words, ImU32 tint) {
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    ImGui::TextUnformatted(shown(words).c_str());
    ImGui::PopStyleColor();
}

void wrapped(const char *words, ImU32 tint) {
    ImGui::PushTextWrapPos(0);
    text(words, tint);
    ImGui::PopTextWrapPos();
}

void paint_text(ImVec2 at, ImU32 tint, const std::string &words, float align) {
    float start = at.x - ImGui::CalcTextSize(words.c_str()).x * align;
    ImGui::GetWindowDrawList()->AddText({std::round(start), std::round(at.y)}, ImGui::GetColorU32(tint),
                                        words.c_str());
}

void tip(const std::string &words) {
    if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
        ImGui::IsAnyItemActive() ||
        GImGui->HoveredIdNotActiveTimer < 0.5f * static_cast<float>(GImGui->HoveredId != 0))
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(22));
    text(words.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void heading(const char *words) {
    ImGui::Dummy({0, em(0.1f)});
    text(fitted(words, ImGui::GetContentRegionAvail().x - em()).c_str(), color::blue);
    float middle = std::round(ImGui::GetItemRectMin().y + em(0.55f)),
          end = ImGui::GetItemRectMin().x + ImGui::GetContentRegionAvail().x;
    ImGui::GetWindowDrawList()->AddLine({ImGui::GetItemRectMax().x + em(0.5f), middle}, {end, middle},
                                        color::line);
}

void row_label(const char *label, float spare) {
    float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label);
    ImGui::SameLine(start + em(label_ems));
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - spare);
}

bool choice(const char *words, bool chosen) {
    ImVec2 at = ImGui::GetCursorScreenPos();
    float width = ImGui::GetContentRegionAvail().x;
    bool picked = ImGui::Selectable("##choice", chosen, ImGuiSelectableFlags_AllowDoubleClick);
    if (ImGui::IsItemVisible())
        paint_text(at, color::text, fitted(words, width));
    if (ImGui::IsItemHovered() && fitted(words, width) != shown(words))
        tip(words);
    return picked;
}

int32_t pick(const char *id, const char *present, int32_t count,
             const std::function<const char *(int32_t)> &name_of) {
    ImVec2 at = ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding;
    float width = ImGui::CalcItemWidth();
    int32_t picked = -1;
    ImGui::SetNextWindowSizeConstraints({std::max(width, em(count > 8 ? 16 : 6)), 0}, {em(40), em(26)});
    if (ImGui::BeginCombo(id, "")) {
        for (int32_t i = 0; i < count; i++) {
            bool chosen = strcmp(name_of(i), present) == 0;
            ImGui::PushID(i);
            picked = choice(name_of(i), chosen) ? i : picked;
            if (chosen)
                ImGui::SetItemDefaultFocus();
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    paint_text(at, color::text, fitted(present, width - ImGui::GetFrameHeight() - em(0.5f)));
    return picked;
}

bool button(const char *label, const char *help, float width, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    bool pressed = ImGui::Button(label, {width, 0});
    ImGui::EndDisabled();
    tip(help ? help : "");
    return pressed;
}

bool toggle(const char *label, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? color::fill : color::control);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? color::fill : color::hover);
    bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

bool reset_button(bool enabled, const std::string &help) {
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, enabled ? color::amber : color::dim);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    bool pressed = button("↺", help.c_str(), ImGui::GetFrameHeight(), enabled);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    return pressed;
}

bool slider(const char *id, float *value, const Range &range) {
    if (!ImGui::TempInputIsActive(ImGui::GetID(id)))
        paint_slider(*value, range);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, ImGui::TempInputIsActive(ImGui::GetID(id)) ? color::well : 0U);
    ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, IM_COL32(255, 255, 255, 14));
    ImGui::PushStyleColor(ImGuiCol_FrameBgActive, IM_COL32(255, 255, 255, 22));
    bool changed = ImGui::SliderFloat(id, value, range.low, range.high, range.pattern,
                                      ImGuiSliderFlags_AlwaysClamp |
                                          (range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    ImGui::PopStyleColor(3);
    return changed;
}

Change setting(const char *label, float *value, const Range &range, const char *help) {
    ImGui::PushID(label);
    row_label(label, ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x / 2);
    Change change = slider("##value", value, range) ? Change::value : Change::none;
    if (ImGui::IsItemHovered())
        tip(format("%s. From %.3g to %.3g; the default is %.3g. Ctrl+click to type.", help,
                   static_cast<double>(range.low), static_cast<double>(range.high),
                   static_cast<double>(range.initial)));
    ImGui::SameLine(0, ImGui::GetStyle().ItemSpacing.x / 2);
    if (reset_button(*value != range.initial, format("Reset to %.3g", static_cast<double>(range.initial)))) {
        *value = range.initial;
        change = Change::reset;
    }
    ImGui::PopID();
    return change;
}

} // namespace ui
