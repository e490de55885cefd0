/* A montage along its own timeline, with handles to drag. */
#include "studio/window/ui.hpp"

#include <algorithm>

namespace ui {
namespace {

enum Lane {
    ruler,
    sections,
    segments,
    notifies,
    warps,
    blends,
    lane_count
};

struct Timeline {
    Window &w;
    montage_draft &draft;
    ImDrawList &paint;
    float left, right, top;

    float x_of(double position) const {
        return std::round(left + static_cast<float>(position) / w.montage.axis_length * (right - left));
    }
    double position_at(float x) const {
        return (x - left) / (right - left) * w.montage.axis_length;
    }
    float top_of(int lane) const {
        return top + (lane == ruler ? 0 : em(1.3f) + em(1.65f) * static_cast<float>(lane - 1));
    }
    Box span(int lane, double from, double to) const {
        return {{x_of(from), top_of(lane)},
                {std::max(x_of(to) - 1, x_of(from) + 1), top_of(lane) + em(1.45f)}};
    }

    void block(const Box &box, ImU32 tint, const std::string &words) const {
        paint.AddRectFilled(box.low, box.high, tint, em(0.2f));
        paint_text(box.low + ImVec2(em(0.45f), em(0.2f)), color::text,
                   fitted(words.c_str(), box.high.x - box.low.x - em(0.7f)));
    }

    /* True while it is dragged, with the new position, in hundredths of a second. */
    bool handle(const char *id, int32_t index, int lane, double *position) const {
        ImGui::PushID(index);
        ImGui::SetCursorScreenPos({x_of(*position) - em(0.35f), top_of(lane)});
        ImGui::InvisibleButton(id, {em(0.7f), em(1.45f)});
        ImGui::PopID();
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
            paint.AddRectFilled({x_of(*position) - 1, top_of(lane)},
                                {x_of(*position) + 1, top_of(lane) + em(1.45f)}, color::text);
        }
        if (ImGui::IsItemActivated())
            w.montage.grabbed = *position - position_at(ImGui::GetMousePos().x);
        if (!ImGui::IsItemActive() || ImGui::GetIO().MouseDelta.x == 0 || ImGui::IsItemActivated())
            return false;
        *position = std::round((position_at(ImGui::GetMousePos().x) + w.montage.grabbed) * 100) / 100;
        return true;
    }
};

void paint_lanes(const Timeline &t, float label_x) {
    static const char *const names[] = {"Position", "Sections", "Segments", "Notifies", "Warps", "Blends"};
    for (int lane = ruler; lane < lane_count; lane++) {
        paint_text({label_x, t.top_of(lane) + (lane == ruler ? 0 : em(0.2f))}, color::dim, names[lane]);
        if (lane != ruler)
            t.paint.AddRectFilled({t.left, t.top_of(lane)}, {t.right, t.top_of(lane) + em(1.45f)},
                                  color::well, em(0.2f));
    }
    double least = t.position_at(t.left + em(5)), decade = std::pow(10, std::floor(std::log10(least)));
    double tick = decade * (decade * 2 >= least ? 2 : decade * 5 >= least ? 5 : 10);
    for (int i = 0; t.x_of(tick * i) < t.right - em(2.5f); i++) {
        float x = t.x_of(tick * i);
        t.paint.AddLine({x, t.top}, {x, t.top + em(1.2f)}, color::line);
        paint_text({x + em(0.3f), t.top}, color::dim, format("%g", tick * i));
    }
}

void section_lane(const Timeline &t) {
    for (int32_t i = 0; i < t.draft.def.section_count; i++) {
        const flinch_section_def &section = t.draft.sections[i];
        int32_t next = draft_next_section(&t.draft, i);
        std::string link = next == i             ? "  ↻"
                           : next == FLINCH_NONE ? "  → end"
                           : next == i + 1       ? "  →"
                                                 : std::string("  → ") + t.draft.sections[next].name;
        t.block(t.span(sections, section.start, draft_section_end(&t.draft, i)),
                i % 2 ? IM_COL32(92, 72, 138, 255) : IM_COL32(76, 62, 118, 255), section.name + link);
    }
    for (int32_t i = 1; i < t.draft.def.section_count; i++) {
        double start = t.draft.sections[i].start;
        if (t.handle("section", i, sections, &start)) {
            draft_move_section(&t.draft, i, start);
            keep_montage(t.w, "a section's start");
        }
    }
}

void segment_lane(const Timeline &t) {
    for (int32_t i = 0; i < t.draft.def.segment_count; i++) {
        const flinch_segment_def &segment = t.draft.segments[i];
        double from = draft_segment_position(&t.draft, i), to = draft_segment_position(&t.draft, i + 1);
        t.block(t.span(segments, from, to), i % 2 ? IM_COL32(44, 82, 128, 255) : color::fill,
                segment.clip + (segment.loops > 1 ? format("  ×%d", segment.loops) : ""));
        if (t.handle("segment", i, segments, &to)) {
            draft_trim_segment(&t.draft, i, segment.start,
                               segment.start + (to - from) * segment.rate / segment.loops);
            keep_montage(t.w, "a segment");
        }
    }
}

/* Its name goes to its right, as far as the next notify, or near the end to its left. */
void paint_notify(const Timeline &t, const flinch_notify_def &notify) {
    float x = t.x_of(notify.time), y = t.top_of(notifies) + em(0.72f), size = em(0.35f), before = t.left,
          after = t.right;
    for (const flinch_notify_def *other = t.draft.notifies;
         other < t.draft.notifies + t.draft.def.notify_count; other++)
        if (other->time > notify.time || (other->time == notify.time && other > &notify))
            after = std::min(after, t.x_of(other->time));
        else if (other != &notify)
            before = std::max(before, t.x_of(other->time) + ImGui::CalcTextSize(other->name).x + size * 2);
    if (notify.duration > 0)
        t.block(t.span(notifies, notify.time, notify.time + notify.duration), faded(color::green, 0.3f), "");
    t.paint.AddQuadFilled({x, y - size}, {x + size, y}, {x, y + size}, {x - size, y},
                          notify.branching ? color::red : color::green);
    bool leftward = after - x < ImGui::CalcTextSize(notify.name).x + size * 3 && x - before > after - x;
    paint_text({x + size * (leftward ? -1.7f : 1.7f), t.top_of(notifies) + em(0.2f)}, color::text,
               fitted(notify.name, (leftward ? x - before : after - x) - size * 3), leftward ? 1 : 0);
}

void notify_lane(const Timeline &t) {
    for (int32_t i = 0; i < t.draft.def.notify_count; i++) {
        const flinch_notify_def &notify = t.draft.notifies[i];
        paint_notify(t, notify);
        double time = notify.time, end = notify.time + notify.duration;
        bool moved = t.handle("notify", i, notifies, &time);
        bool stretched = notify.duration > 0 && t.handle("notify's end", i, notifies, &end);
        if (moved || stretched) {
            draft_move_notify(&t.draft, i, time, stretched ? std::max(end - time, 0.01) : notify.duration);
            keep_montage(t.w, "a notify");
        }
    }
}

void warp_lane(const Timeline &t) {
    for (int32_t i = 0; i < t.draft.def.warp_count; i++) {
        double start = t.draft.warps[i].start, end = t.draft.warps[i].end;
        t.block(t.span(warps, start, end), faded(color::red, 0.35f), t.draft.warps[i].name);
        bool moved = t.handle("warp", i, warps, &start);
        if (t.handle("warp's end", i, warps, &end) || moved) {
            draft_move_warp(&t.draft, i, start, end);
            keep_montage(t.w, "a warp window");
        }
    }
}

/* Blends are in real seconds, so they are drawn as they fall when it is played straight through at the chosen
 * rate. */
void blend_lane(const Timeline &t) {
    flinch_montage_def &def = t.draft.def;
    double length = draft_length(&t.draft),
           rate = std::max(std::abs(t.w.montage.rate * def.rate_scale), 1e-3);
    double &lead = def.blend_out_trigger >= 0 ? def.blend_out_trigger : def.blend_out;
    double full = std::min(def.blend_in * rate, length),
           fading = def.auto_blend_out ? std::max(length - lead * rate, 0.0) : length;
    Box box = t.span(blends, 0, def.auto_blend_out ? fading + def.blend_out * rate : length);
    const ImVec2 corners[] = {{box.low.x, box.high.y},
                              {t.x_of(std::min(full, fading)), box.low.y + 2},
                              {t.x_of(fading), box.low.y + 2},
                              {std::min(box.high.x, t.right), box.high.y}};
    t.paint.AddConvexPolyFilled(corners, 4, faded(color::amber, 0.18f));
    t.paint.AddPolyline(corners, 4, color::amber, 0, em(0.09f));
    for (int corner = 1; corner < (def.auto_blend_out ? 3 : 2); corner++)
        t.paint.AddCircleFilled(corners[corner], em(0.2f), color::amber);
    if (t.handle("in", 0, blends, &full)) {
        def.blend_in = std::clamp(full, 0.0, length) / rate;
        keep_montage(t.w, "a blend");
    }
    if (def.auto_blend_out && t.handle("out", 0, blends, &fading)) {
        lead = std::round((length - std::clamp(fading, 0.0, length)) / rate * 1000) / 1000;
        keep_montage(t.w, "a blend");
    }
}

void paint_playhead(const Timeline &t) {
    const take_play &play = studio_take(t.w.core)->notes.play;
    flinch_playback playback;
    flinch_instance_info info;
    if (play.montage != flinch_rig_find_montage(t.w.rig(), t.draft.def.name) ||
        flinch_character_playback(runner_world(t.w.run()), runner_character(t.w.run(), play.character),
                                  &playback) != FLINCH_OK ||
        flinch_player_query(playback.set, playback.player, play.instance, &info) != FLINCH_OK)
        return;
    float x = t.x_of(info.position);
    t.paint.AddRectFilled({x - 1, t.top}, {x + 1, t.top_of(lane_count)}, color::text);
}

void context_menu(const Timeline &t) {
    MontageState &state = t.w.montage;
    if (ImGui::IsWindowHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
        state.menu_position = std::round(t.position_at(ImGui::GetMousePos().x) * 100) / 100;
        ImGui::OpenPopup("add");
    }
    if (!ImGui::BeginPopup("add"))
        return;
    if (ImGui::MenuItem("Start a section here") && draft_add_section(&t.draft, state.menu_position))
        keep_montage(t.w, "adding a section");
    if (ImGui::MenuItem("Add a notify here") && draft_add_notify(&t.draft, state.menu_position))
        keep_montage(t.w, "adding a notify");
    if (ImGui::MenuItem("Start a warp window here") && draft_add_warp(&t.draft, state.menu_position))
        keep_montage(t.w, "adding a warp window");
    ImGui::EndPopup();
}

} // namespace

void montage_timeline(Window &w) {
    ImVec2 low = ImGui::GetCursorScreenPos(), high = low + ImGui::GetContentRegionAvail();
    if (!ImGui::IsAnyItemActive())
        w.montage.axis_length = static_cast<float>(std::max(draft_length(&w.montage.draft), 0.01) * 1.06);
    Timeline t = {w, w.montage.draft, *ImGui::GetWindowDrawList(), low.x + em(5.4f), high.x, low.y};
    paint_lanes(t, low.x);
    section_lane(t);
    segment_lane(t);
    notify_lane(t);
    warp_lane(t);
    blend_lane(t);
    paint_playhead(t);
    context_menu(t);
    float top = t.top_of(lane_count) + em(0.45f);
    paint_text({low.x, top}, color::dim, "Real time");
    montage_forecast(w, {{t.left, top}, high});
}

} // namespace ui
