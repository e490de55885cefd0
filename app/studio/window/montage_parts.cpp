/* A montage's segments, sections, notifies and blends, as numbers and names. */
#include "studio/window/rows.hpp"

namespace ui {
namespace {

const char *segment_row(MontageState &state, int32_t index) {
    montage_draft &draft = state.draft;
    flinch_segment_def &segment = draft.segments[index];
    const flinch_rig_info *rig = flinch_rig_data(draft.rig);
    ImGui::SetNextItemWidth(rest_but_remove() - em(3.8f));
    int32_t clip = pick("##clip", segment.clip, rig->clip_count,
                        [rig](int32_t i) { return flinch_clip_name(rig->clips[i]); });
    if (clip >= 0)
        segment = flinch_default_segment_def(flinch_clip_name(rig->clips[clip]));
    ImGui::SameLine();
    bool changed = ImGui::Checkbox("Cut", &segment.cut);
    tip("It starts with a cut: the seam into it is not smoothed");
    bool removed = remove_button(draft.def.segment_count > 1);
    float width = share(4);
    double start = segment.start, end = draft_segment_end(&draft, index), loops = segment.loops;
    bool trimmed =
        number("##start", &start, 0, FLINCH_MAX_SPAN, "from %.2f", width, "Where it starts in the clip");
    ImGui::SameLine();
    trimmed |= number("##end", &end, 0, FLINCH_MAX_SPAN, "to %.2f", width, "Where it ends in the clip");
    if (trimmed)
        draft_trim_segment(&draft, index, start, end);
    ImGui::SameLine();
    changed |= number("##rate", &segment.rate, 0.01, 100, "rate %.2f", width, "How fast the clip plays here");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    changed |= ImGui::DragInt("##loops", &segment.loops, 0.05f, 1, 1000, loops == 1 ? "%d loop" : "%d loops",
                              ImGuiSliderFlags_AlwaysClamp);
    if (removed)
        draft_remove_segment(&draft, index);
    return removed ? "removing a segment" : clip >= 0 || trimmed || changed ? "a segment" : nullptr;
}

bool link_list(montage_draft &draft, flinch_section_def &section) {
    auto name_of = [&draft](int32_t row) {
        return row == 0 ? "then the next" : row == 1 ? "then the end" : draft.sections[row - 2].name;
    };
    bool last = &section == &draft.sections[draft.def.section_count - 1];
    ImGui::SetNextItemWidth(rest_but_remove());
    int32_t picked = pick("##next", section.next ? section.next : name_of(section.ends || last),
                          draft.def.section_count + 2, name_of);
    tip("What plays after it. Its own name makes a loop.");
    if (picked >= 0) {
        section.ends = picked == 1;
        section.next = picked > 1 ? name_of(picked) : nullptr;
    }
    return picked >= 0;
}

const char *section_row(MontageState &state, int32_t index) {
    montage_draft &draft = state.draft;
    const char *changed = nullptr;
    if (name_field(state.typed, draft.sections[index].name, std::round(rest_but_remove() * 0.36f)) &&
        draft_rename_section(&draft, index, state.typed.c_str()))
        changed = "a section's name";
    ImGui::SameLine();
    double start = draft.sections[index].start;
    ImGui::BeginDisabled(index == 0);
    if (number("##start", &start, 0, FLINCH_MAX_SPAN, "at %.2f", em(4.4f), "Where it starts")) {
        draft_move_section(&draft, index, start);
        changed = "a section's start";
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (link_list(draft, draft.sections[index]))
        changed = "a link";
    if (!remove_button(draft.def.section_count > 1))
        return changed;
    draft_remove_section(&draft, index);
    return "removing a section";
}

const char *notify_row(MontageState &state, int32_t index) {
    flinch_notify_def &notify = state.draft.notifies[index];
    bool changed = name_field(state.typed, notify.name, std::round(rest_but_remove() * 0.36f));
    notify.name = changed ? state.typed.c_str() : notify.name;
    double time = notify.time, duration = notify.duration;
    ImGui::SameLine();
    bool moved = number("##time", &time, 0, FLINCH_MAX_SPAN, "at %.2f", em(4.4f), "When it fires");
    ImGui::SameLine();
    moved |= number("##duration", &duration, 0, FLINCH_MAX_SPAN, "for %.2f",
                    rest_but_remove() - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x,
                    "Above 0 it is a state, with a begin and an end");
    if (moved)
        draft_move_notify(&state.draft, index, time, duration);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("##branching", &notify.branching);
    tip("A branching point: the game is called back at its exact time");
    if (!remove_button(true))
        return changed || moved ? "a notify" : nullptr;
    draft_remove_notify(&state.draft, index);
    return "removing a notify";
}

bool blend_row(const char *label, double *seconds, flinch_blend_curve *curve) {
    ImGui::PushID(label);
    row_label(label);
    bool changed =
        number("##seconds", seconds, 0, 60, "%.2f s", share(2), "In real seconds, whatever the rate");
    ImGui::SameLine();
    int32_t count = 0;
    while (flinch_blend_curve_name(static_cast<flinch_blend_curve>(count)))
        count++;
    ImGui::SetNextItemWidth(-FLT_MIN);
    int32_t picked = pick("##curve", flinch_blend_curve_name(*curve), count, [](int32_t i) {
        return flinch_blend_curve_name(static_cast<flinch_blend_curve>(i));
    });
    *curve = picked >= 0 ? static_cast<flinch_blend_curve>(picked) : *curve;
    ImGui::PopID();
    return changed || picked >= 0;
}

bool trigger_row(flinch_montage_def &def) {
    bool early = def.blend_out_trigger >= 0;
    row_label("Blends out");
    static const char *const ways[] = {"by its end", "from a time", "when told"};
    ImGui::SetNextItemWidth(share(2));
    int32_t picked =
        pick("##way", ways[!def.auto_blend_out ? 2 : early], 3, [](int32_t i) { return ways[i]; });
    tip("It can be gone as the playhead runs out, start to go some time before that, or hold its last pose "
        "until it is stopped");
    if (picked >= 0) {
        def.auto_blend_out = picked != 2;
        def.blend_out_trigger = picked == 1 ? def.blend_out : -1;
    }
    if (!early || !def.auto_blend_out || picked >= 0)
        return picked >= 0;
    ImGui::SameLine();
    return number("##trigger", &def.blend_out_trigger, 0, 60, "%.2f s early", -FLT_MIN,
                  "Real seconds before the playhead runs out");
}

bool option_rows(const Window &w, flinch_montage_def &def) {
    const flinch_profile *profile = flinch_rig_profile(w.rig());
    auto slot_of = [profile](int32_t row) { return row ? profile->slots[row - 1].name : "default"; };
    row_label("Slot");
    int32_t picked = pick("##slot", def.slot ? def.slot : "default", profile->slot_count + 1, slot_of);
    def.slot = picked >= 0 ? slot_of(picked) : def.slot;
    row_label("Rate scale");
    bool changed = number("##scale", &def.rate_scale, -100, 100, "%.2f", -FLT_MIN,
                          "Multiplies the rate that it is played at");
    changed |= root_motion_rows(w.rig(), &def.root_motion, &def.root_turns, &def.root_joint);
    return changed || picked >= 0;
}

/* In the middle of the longest section. */
double room_for_section(const montage_draft &draft) {
    double best = 0, middle = 0;
    for (int32_t i = 0; i < draft.def.section_count; i++) {
        double span = draft_section_end(&draft, i) - draft.sections[i].start;
        middle = span > best ? draft.sections[i].start + span / 2 : middle;
        best = std::fmax(best, span);
    }
    return std::round(middle * 100) / 100;
}

} // namespace

void montage_parts(Window &w) {
    montage_draft &draft = w.montage.draft;
    flinch_montage_def &def = draft.def;
    if (list_heading("Segments", "Adds a clip at the end") &&
        draft_add_segment(&draft, draft.segments[def.segment_count - 1].clip))
        keep_montage(w, "adding a segment");
    rows(w, "segments", def.segment_count, segment_row);
    if (list_heading("Sections and links", "Splits the longest section") &&
        draft_add_section(&draft, room_for_section(draft)))
        keep_montage(w, "adding a section");
    rows(w, "sections", def.section_count, section_row);
    if (list_heading("Notifies", "Adds one half-way") &&
        draft_add_notify(&draft, std::round(draft_length(&draft) * 50) / 100))
        keep_montage(w, "adding a notify");
    rows(w, "notifies", def.notify_count, notify_row);
    warp_rows(w);
    curve_rows(w);
    heading("Blends");
    bool blended = blend_row("Blend in", &def.blend_in, &def.blend_in_curve);
    blended |= blend_row("Blend out", &def.blend_out, &def.blend_out_curve);
    blended |= trigger_row(def);
    row_label("Seams");
    blended |= number("##seams", &def.seam_blend, 0, 60, def.seam_blend > 0 ? "%.2f s" : "%.0f: cuts",
                      -FLT_MIN, "How long the pose is smoothed between segments, at links and at jumps");
    if (blended)
        keep_montage(w, "a blend");
    if (option_rows(w, def))
        keep_montage(w, "a montage's options");
}

} // namespace ui
