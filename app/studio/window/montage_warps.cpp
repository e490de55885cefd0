/* A montage's warp windows, and the target to try them on. */
#include "studio/window/rows.hpp"

namespace ui {
namespace {

const char *warp_row(MontageState &state, int32_t index) {
    flinch_warp_def &warp = state.draft.warps[index];
    bool changed = name_field(state.typed, warp.name, std::round(rest_but_remove() * 0.24f));
    warp.name = changed ? state.typed.c_str() : warp.name;
    double start = warp.start, end = warp.end;
    ImGui::SameLine();
    bool moved =
        number("##start", &start, 0, FLINCH_MAX_SPAN, "from %.2f", em(5), "When root motion starts to bend");
    ImGui::SameLine();
    moved |= number("##end", &end, 0, FLINCH_MAX_SPAN, "to %.2f", em(4), "When the root is at the target");
    if (moved)
        draft_move_warp(&state.draft, index, start, end);
    ImGui::SameLine();
    changed |= pick_value("##reaches", &warp.reaches, {"both", "position", "heading"}, rest_but_remove());
    tip("What of the target it takes");
    if (!remove_button(true))
        return changed || moved ? "a warp window" : nullptr;
    draft_remove_warp(&state.draft, index);
    return "removing a warp window";
}

} // namespace

void warp_rows(Window &w) {
    MontageState &state = w.montage;
    if (list_heading("Warp windows", "Adds one where there is room") && draft_add_warp(&state.draft, 0))
        keep_montage(w, "adding a warp window");
    rows(w, "warps", state.draft.def.warp_count, warp_row);
    if (!state.draft.def.warp_count)
        return;
    row_label("Try a target");
    number("##distance", &state.target_distance, 0, 20,
           state.target_distance > 0 ? "%.2f m off" : "%.0f: none", share(2),
           "Play sets every window's target this far from the character. It is not saved.");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::SliderAngle("##bearing", &state.target_bearing, -180, 180, "%.0f° left");
}

} // namespace ui
