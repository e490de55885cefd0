/* The event log. */
#include "studio/window/ui.hpp"

namespace ui {

ImU32 log_color(log_kind kind) {
    static const ImU32 tints[] = {color::text, color::green, color::amber, color::blue, color::red};
    return tints[kind];
}

void log_panel(Window &w) {
    const event_log &log = w.core->log;
    std::string all;
    bool copies = button("Copy", "Puts the log on the clipboard");
    ImGui::SameLine();
    if (button("Clear", nullptr))
        w.core->log.total = 0;
    ImGui::BeginChild("lines");
    bool at_end = ImGui::GetScrollY() >= ImGui::GetScrollMaxY();
    for (int32_t i = 0; i < event_log_count(&log); i++) {
        const log_line *line = event_log_line(&log, i);
        if (copies)
            all += format("%.3f\t%s\n", line->time, line->said.message);
        if (ImGui::IsRectVisible({1, em()}))
            paint_text(ImGui::GetCursorScreenPos() + ImVec2(em(4), 0), color::dim, format("%.3f", line->time),
                       1);
        ImGui::SetCursorPosX(em(4.7f));
        wrapped(line->said.message, log_color(line->kind));
    }
    if (at_end)
        ImGui::SetScrollHereY(1);
    ImGui::EndChild();
    if (copies)
        ImGui::SetClipboardText(all.c_str());
}

} // namespace ui
