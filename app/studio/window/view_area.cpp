/* The pointer in the view, and what is written over the picture. */
#include "studio/window/ui.hpp"

#include <algorithm>

namespace ui {
namespace {

constexpr int32_t ticker_lines = 5;
constexpr double ticker_seconds = 5;

view_point point_at(const Box &box, ImVec2 pixel) {
    float half = (box.high.y - box.low.y) / 2;
    return {(pixel.x - (box.low.x + box.high.x) / 2) / half, (box.low.y + half - pixel.y) / half};
}

bool pixel_of(const Window &w, flinch_dvec3 point, ImVec2 *pixel) {
    const Box &box = w.view_box;
    float x = 0, y = 0, half = (box.high.y - box.low.y) / 2;
    bool seen = camera_project(&w.view.dolly.now, point, &x, &y);
    *pixel = {(box.low.x + box.high.x) / 2 + x * half, box.low.y + half - y * half};
    return seen;
}

/* As in Blender, with Alt and the left button standing for the middle one. */
drag_kind wanted_drag() {
    const ImGuiIO &io = ImGui::GetIO();
    if (io.MouseDown[ImGuiMouseButton_Left] && !io.KeyAlt && !io.KeyShift && !io.KeyCtrl)
        return DRAG_PRESS;
    return io.KeyShift ? DRAG_PAN : io.KeyCtrl ? DRAG_ZOOM : DRAG_ORBIT;
}

void take_pointer(Window &w) {
    ImGui::SetCursorScreenPos(w.view_box.low);
    ImGui::InvisibleButton("pointer", w.view_box.high - w.view_box.low,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    view_point at = point_at(w.view_box, ImGui::GetMousePos());
    if (ImGui::IsItemActivated())
        viewport_press(&w.view, w.core, wanted_drag(), at);
    else if (ImGui::IsItemActive())
        w.later([&w, at] { viewport_move(&w.view, w.core, at); });
    else if (w.view.drag != DRAG_NONE)
        w.later([&w] { viewport_release(&w.view, w.core); });
    if (ImGui::IsItemHovered() && ImGui::GetIO().MouseWheel != 0)
        viewport_zoom(&w.view, ImGui::GetIO().MouseWheel);
}

void paint_label(ImVec2 at, const std::string &words, ImU32 tint, float align = 0) {
    ImVec2 size = ImGui::CalcTextSize(words.c_str()), pad = {em(0.5f), em(0.25f)};
    at.x -= size.x * align;
    ImGui::GetWindowDrawList()->AddRectFilled(at - pad, at + size + pad, faded(color::well, 0.85f), em(0.3f));
    paint_text(at, tint, words);
}

void paint_target(const Window &w, bool hovered) {
    ImVec2 pointer = ImGui::GetMousePos();
    bool holding = w.view.drag == DRAG_PRESS || w.view.drag == DRAG_PULL;
    if (!holding && !(hovered && w.view.drag == DRAG_NONE))
        return;
    touch under = holding ? w.view.held : viewport_touch(&w.view, w.core, point_at(w.view_box, pointer));
    if (under.character == FLINCH_NONE)
        return;
    ImDrawList &paint = *ImGui::GetWindowDrawList();
    flinch_placement joint;
    ImVec2 start;
    if (w.view.drag == DRAG_PULL &&
        flinch_character_joint(runner_world(w.run()), runner_character(w.run(), under.character), under.joint,
                               &joint) == FLINCH_OK &&
        pixel_of(w, joint.position, &start))
        paint.AddLine(start, pointer, color::amber, em(0.1f));
    paint.AddCircle(pointer, em(0.55f), color::amber, 0, em(0.1f));
    const char *name = joint_name(studio_character(w.core, under.character).rig, under.joint);
    paint_label({w.view_box.high.x - em(1.2f), w.view_box.high.y - em(2)}, fitted(name, em(16)), color::text,
                1);
}

void paint_chosen_body(const Window &w) {
    flinch_placement joint;
    ImVec2 at;
    if (w.tab == Tab::ragdoll &&
        flinch_character_joint(runner_world(w.run()), w.subject(),
                               flinch_rig_body_joint(w.rig(), w.ragdoll.body), &joint) == FLINCH_OK &&
        pixel_of(w, joint.position, &at)) {
        ImGui::GetWindowDrawList()->AddCircleFilled(at, em(0.35f), color::well);
        ImGui::GetWindowDrawList()->AddCircleFilled(at, em(0.25f), color::amber);
    }
}

void paint_state(const Window &w) {
    flinch_character_info info = studio_character(w.core, w.core->set.subject);
    ImVec2 at = w.view_box.low + ImVec2(em(), em(0.8f));
    paint_text(at, info.state == FLINCH_STATE_ANIMATED ? color::green : color::amber,
               info.dead ? "Dead" : title_of(flinch_state_name(info.state)));
    std::string size =
        format("%.2f m, %.0f kg", static_cast<double>(info.height), static_cast<double>(info.mass));
    double scale = w.core->set.characters[w.core->set.subject].scale.y;
    paint_text(at + ImVec2(0, em(1.3f)), color::dim,
               scale == 1 ? size : size + format(", at scale %.3g", scale));
    if (!(w.overlays >> OVERLAY_REGIONS & 1))
        return;
    const flinch_profile *profile = flinch_rig_profile(w.rig());
    at.y += em(1.6f);
    for (int32_t i = 0; i < profile->region_count && at.y < w.view_box.high.y - em(10); i++) {
        uint32_t tint = region_color(i);
        at.y += em(1.3f);
        paint_text(at, IM_COL32(tint >> 24, tint >> 16 & 255, tint >> 8 & 255, 255),
                   "• " + fitted(profile->regions[i].name, em(12)));
    }
}

void paint_ticker(const Window &w) {
    const event_log &log = w.core->log;
    ImVec2 at = {w.view_box.low.x + em(), w.view_box.high.y - em(1.8f)};
    float width = (w.view_box.high.x - w.view_box.low.x) * 0.6f;
    const char *below = "";
    for (int32_t line = event_log_count(&log) - 1, painted = 0; line >= 0 && painted < ticker_lines; line--) {
        const log_line *entry = event_log_line(&log, line);
        double left = entry->time + ticker_seconds - log.clock;
        if (left <= 0)
            break;
        if ((entry->kind == LOG_MONTAGE && w.tab != Tab::montages) || strcmp(entry->said.message, below) == 0)
            continue;
        below = entry->said.message;
        std::string words = fitted(entry->said.message, width);
        ImGui::GetWindowDrawList()->AddRectFilled(
            at - ImVec2(em(0.4f), em(0.1f)),
            at + ImGui::CalcTextSize(words.c_str()) + ImVec2(em(0.4f), em(0.1f)),
            faded(color::well, std::min(static_cast<float>(left), 1.0f) * 0.7f), em(0.2f));
        paint_text(at, faded(log_color(entry->kind), static_cast<float>(left)), words);
        at.y -= em(1.35f);
        painted++;
    }
}

void paint_invitation(const Window &w) {
    static const char *const lines[] = {"Click the character to hit it", "Drag a limb to pull it",
                                        "Press B to throw a ball", "Drag beside it to orbit",
                                        "Drop a model here to open it"};
    ImVec2 corner = {w.view_box.high.x - em(0.7f), w.view_box.low.y + em(0.7f)},
           at = corner + ImVec2(-em(14.3f), em(0.6f));
    ImGui::GetWindowDrawList()->AddRectFilled({at.x - em(0.8f), corner.y}, corner + ImVec2(0, em(7.6f)),
                                              faded(color::well, 0.85f), em(0.3f));
    for (const char *line : lines) {
        paint_text(at, line == lines[0] ? color::amber : color::dim, line);
        at.y += em(1.3f);
    }
}

/* Returns whether it was dismissed. */
bool banner(const Window &w, const char *title, const char *message, bool dismissable) {
    float width = std::min(w.view_box.high.x - w.view_box.low.x - em(20), em(44));
    ImGui::SetNextWindowPos({(w.view_box.low.x + w.view_box.high.x) / 2, w.view_box.low.y + em(0.7f)},
                            ImGuiCond_Always, {0.5f, 0});
    ImGui::SetNextWindowSize({width, 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(66, 32, 34, 255));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3f));
    ImGui::Begin("banner", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    text(title, color::red);
    wrapped(message, color::text);
    bool dismissed = dismissable && ImGui::SmallButton("Dismiss");
    ImGui::End();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    return dismissed;
}

} // namespace

void throw_ball(Window &w) {
    viewport_throw(&w.view, w.core, point_at(w.view_box, ImGui::GetMousePos()));
}

void view_area(Window &w) {
    studio *core = w.core;
    ImGui::PushClipRect(w.view_box.low, w.view_box.high, false);
    w.has_hit |= history_last_hit(&core->past) != nullptr;
    take_pointer(w);
    paint_target(w, ImGui::IsItemHovered());
    paint_chosen_body(w);
    paint_state(w);
    paint_ticker(w);
    if (core->problem.status != FLINCH_OK) {
        if (banner(w, "That did not work. Nothing has been lost.", core->problem.message, true))
            core->problem.status = FLINCH_OK;
    } else if (core->invalid.status != FLINCH_OK) {
        banner(w, "This profile makes no rig, so the last good one plays on. Mend it, or undo.",
               core->invalid.message, false);
    } else if (!w.has_hit) {
        paint_invitation(w);
    }
    ImGui::PopClipRect();
}

} // namespace ui
