/* A montage's curves, each a plot whose keys are dragged. */
#include "studio/window/rows.hpp"

#include <algorithm>
#include <utility>

namespace ui {
namespace {

/* More keys than this are drawn, but have no handles. */
constexpr int32_t most_handles = 256;

struct Plot {
    Box box;
    double length;
    ImVec2 range; /* of values */

    ImVec2 place_of(const flinch_curve_key &key) const {
        return {box.low.x + static_cast<float>(std::min(key.time / length, 1.0)) * (box.high.x - box.low.x),
                box.high.y - (key.value - range.x) / (range.y - range.x) * (box.high.y - box.low.y)};
    }
    flinch_curve_key key_at(ImVec2 place) const {
        float value = range.x + (box.high.y - place.y) / (box.high.y - box.low.y) * (range.y - range.x);
        return {std::round((place.x - box.low.x) / (box.high.x - box.low.x) * length * 100) / 100,
                std::round(value * 100) / 100};
    }
};

ImVec2 range_of(const flinch_curve_def &curve) {
    ImVec2 range = {0, 1};
    for (const flinch_curve_key *key = curve.keys; key < curve.keys + curve.key_count; key++)
        range = {std::min(range.x, key->value), std::max(range.y, key->value)};
    return range;
}

void paint_curve(const Plot &plot, const flinch_curve_def &curve) {
    ImDrawList &paint = *ImGui::GetWindowDrawList();
    paint_text(plot.box.low - ImVec2(0, em(0.3f)), color::dim,
               format("%g", static_cast<double>(plot.range.y)));
    paint_text(plot.box.high - ImVec2(0, em(0.7f)), color::dim,
               format("%g", static_cast<double>(plot.range.x)), 1);
    ImVec2 from = plot.place_of({0, curve.keys[0].value});
    for (int32_t i = 0; i < curve.key_count; i += 1 + curve.key_count / 1000)
        paint.AddLine(std::exchange(from, plot.place_of(curve.keys[i])), plot.place_of(curve.keys[i]),
                      color::blue, em(0.1f));
    paint.AddLine(from, plot.place_of({plot.length, curve.keys[curve.key_count - 1].value}), color::blue,
                  em(0.1f));
}

const char *key_handle(MontageState &state, const Plot &plot, int32_t curve, int32_t index) {
    flinch_curve_key key = state.draft.curves[curve].keys[index];
    ImVec2 at = plot.place_of(key);
    ImGui::SetCursorScreenPos(at - ImVec2(em(0.45f), em(0.45f)));
    ImGui::InvisibleButton("key", {em(0.9f), em(0.9f)});
    bool held = ImGui::IsItemActive(), hovered = ImGui::IsItemHovered();
    ImGui::GetWindowDrawList()->AddCircleFilled(at, em(0.25f), held || hovered ? color::text : color::blue);
    if (held || hovered)
        ImGui::SetTooltip("%g at %.2f s", static_cast<double>(key.value), key.time);
    if (ImGui::IsItemActivated()) {
        state.held_curve = curve;
        state.held_range = plot.range;
    }
    if (hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
        draft_remove_key(&state.draft, curve, index);
        return "removing a key";
    }
    ImVec2 moved = ImGui::GetIO().MouseDelta;
    if (!held || ImGui::IsItemActivated() || (moved.x == 0 && moved.y == 0))
        return nullptr;
    key = plot.key_at(ImGui::GetMousePos());
    draft_move_key(&state.draft, curve, index, key.time, key.value);
    return "a curve";
}

const char *curve_plot(MontageState &state, int32_t index) {
    const flinch_curve_def &curve = state.draft.curves[index];
    ImVec2 low = ImGui::GetCursorScreenPos(), size = {ImGui::GetContentRegionAvail().x, em(5)},
           margin = {em(0.6f), em(0.6f)};
    /* Its scale holds still during a drag. */
    Plot plot = {{low + margin, low + size - margin},
                 std::max(draft_length(&state.draft), 0.01),
                 state.held_curve == index ? state.held_range : range_of(curve)};
    ImGui::GetWindowDrawList()->AddRectFilled(low, low + size, color::well, em(0.2f));
    paint_curve(plot, curve);
    const char *changed = nullptr;
    for (int32_t key = 0; key < curve.key_count && curve.key_count <= most_handles; key++) {
        ImGui::PushID(key);
        const char *done = key_handle(state, plot, index, key);
        changed = done ? done : changed;
        ImGui::PopID();
    }
    ImGui::SetCursorScreenPos(low);
    ImGui::InvisibleButton("plot", size);
    tip("Drag a key, right-click it to remove it, or double-click to add one");
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) &&
        draft_add_key(&state.draft, index, plot.key_at(ImGui::GetMousePos()).time))
        return "adding a key";
    return changed;
}

const char *curve_row(MontageState &state, int32_t index) {
    bool renamed = name_field(state.typed, state.draft.curves[index].name, rest_but_remove()) &&
                   draft_rename_curve(&state.draft, index, state.typed.c_str());
    if (remove_button(true)) {
        draft_remove_curve(&state.draft, index);
        return "removing a curve";
    }
    const char *changed = curve_plot(state, index);
    return renamed ? "a curve's name" : changed;
}

} // namespace

void curve_rows(Window &w) {
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left))
        w.montage.held_curve = FLINCH_NONE;
    if (list_heading("Curves", "Adds one that rises from 0 to 1") && draft_add_curve(&w.montage.draft))
        keep_montage(w, "adding a curve");
    rows(w, "curves", w.montage.draft.def.curve_count, curve_row);
}

} // namespace ui
