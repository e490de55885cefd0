/* Below the view: pausing, stepping, slow motion, scrubbing and repeating. */
#include "studio/window/ui.hpp"

#include <algorithm>

namespace ui {
namespace {

enum class Icon {
    back,
    play,
    pause,
    forward
};

bool icon_button(const char *id, Icon icon, const char *help) {
    ImGui::PushButtonRepeat(icon == Icon::back || icon == Icon::forward);
    bool pressed = button(id, help, em(2));
    ImGui::PopButtonRepeat();
    ImDrawList &paint = *ImGui::GetWindowDrawList();
    ImVec2 sum = ImGui::GetItemRectMin() + ImGui::GetItemRectMax(),
           middle = {std::round(sum.x / 2), std::round(sum.y / 2)};
    float size = em(0.33f), thick = em(0.16f), way = icon == Icon::back ? -1 : 1;
    auto bar = [&](float x, float width) {
        paint.AddRectFilled(middle + ImVec2(x, -size), middle + ImVec2(x + width, size), color::text);
    };
    if (icon == Icon::pause) {
        bar(-size, thick + 1);
        bar(size - thick - 1, thick + 1);
    } else {
        paint.AddTriangleFilled(middle + ImVec2(-size * way, -size * way), middle + ImVec2(size * way, 0),
                                middle + ImVec2(-size * way, size * way), color::text);
    }
    if (icon == Icon::back || icon == Icon::forward)
        bar(way < 0 ? -size - thick : size, thick);
    ImGui::SameLine(0, em(0.15f));
    return pressed;
}

void speed_list(Window &w) {
    static const double speeds[] = {1, 0.5, 0.25, 0.1, 0.05};
    static const char *const names[] = {"1×", "0.5×", "0.25×", "0.1×", "0.05×"};
    ImGui::SetNextItemWidth(em(5));
    int32_t picked = pick("##speed", format("%g×", w.core->speed).c_str(), IM_ARRAYSIZE(names),
                          [](int32_t i) { return names[i]; });
    tip("Slow motion");
    if (picked >= 0)
        w.core->speed = speeds[picked];
}

void paint_hits(const history &past, const std::function<float(int64_t)> &place, float middle) {
    for (int32_t i = 0; i < past.count; i++) {
        int64_t back = history_hit_back(&past, i);
        if (back >= 0)
            ImGui::GetWindowDrawList()->AddCircleFilled({place(back), middle}, em(0.27f), color::amber);
    }
}

void scrubber(Window &w, float width) {
    const history &past = w.core->past;
    ImGui::InvisibleButton("scrub", {width, ImGui::GetFrameHeight()});
    ImVec2 low = ImGui::GetItemRectMin() + ImVec2(em(0.3f), 0),
           high = ImGui::GetItemRectMax() - ImVec2(em(0.3f), 0);
    float frame_width = (high.x - low.x) / static_cast<float>(studio_take(w.core)->capacity - 1),
          middle = std::round((low.y + high.y) / 2);
    if (ImGui::IsItemActive())
        w.later([&w, back = std::lround((high.x - ImGui::GetMousePos().x) / frame_width)] {
            studio_scrub(w.core, back);
        });
    tip("Drag back through the last ten seconds. Dots are hits.");
    std::function<float(int64_t)> place = [&](int64_t back) {
        return std::max(high.x - static_cast<float>(back) * frame_width, low.x);
    };
    ImDrawList &paint = *ImGui::GetWindowDrawList();
    paint.AddRectFilled({low.x, middle - em(0.2f)}, {high.x, middle + em(0.2f)}, color::control, em(0.2f));
    paint.AddRectFilled({place(history_length(&past)), middle - em(0.2f)}, {high.x, middle + em(0.2f)},
                        color::fill, em(0.2f));
    paint_hits(past, place, middle);
    float cursor = place(history_back(&past));
    paint.AddRectFilled({cursor - em(0.15f), low.y + em(0.15f)}, {cursor + em(0.15f), high.y - em(0.15f)},
                        color::text, em(0.15f));
}

} // namespace

void transport(Window &w) {
    studio *core = w.core;
    if (icon_button("##back", Icon::back, "One frame back (Left)"))
        w.later([core] { studio_step(core, -1); });
    if (icon_button("##play", core->paused ? Icon::play : Icon::pause, "Play or pause (Space)"))
        core->paused = !core->paused;
    if (icon_button("##forward", Icon::forward, "One frame on (Right)"))
        w.later([core] { studio_step(core, 1); });
    ImGui::SameLine();
    speed_list(w);
    ImGui::SameLine();
    scrubber(w, ImGui::GetContentRegionAvail().x - em(19.6f));
    ImGui::SameLine();
    float start = ImGui::GetCursorPosX();
    double back = static_cast<double>(history_back(&core->past)) * take_step_seconds(studio_take(core));
    text(back > 0 ? format("−%.2f s", back).c_str() : "now", back > 0 ? color::amber : color::dim);
    ImGui::SameLine(start + em(4.2f));
    ImGui::BeginDisabled(!history_last_hit(&core->past));
    if (toggle("Repeat the last hit", core->repeating, em(10)))
        w.later([core] { studio_repeat(core, !core->repeating); });
    ImGui::EndDisabled();
    tip("Loops it while you tune (R)");
    ImGui::SameLine();
    if (button("Reset", "Everyone back to their places; a scene plays again (Backspace)",
               ImGui::GetContentRegionAvail().x))
        w.later([core] { studio_restart(core); });
}

} // namespace ui
