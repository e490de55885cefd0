/* Choosing a montage, playing it, and its three lengths. */
#include "studio/window/ui.hpp"

#include <imgui_stdlib.h>
#include <set>

namespace ui {
namespace {

/* The profile's, then the ones that the rig derives. */
std::vector<const flinch_montage_def *> all_montages(const Window &w) {
    std::vector<const flinch_montage_def *> all;
    const flinch_profile *authored = w.edited()->profile, *built = flinch_rig_profile(w.rig());
    all.reserve(static_cast<size_t>(authored->montage_count) + static_cast<size_t>(built->montage_count));
    for (int32_t i = 0; i < authored->montage_count; i++)
        all.push_back(&authored->montages[i]);
    for (int32_t i = 0; i < built->montage_count; i++)
        if (!authored_montage(w.edited(), built->montages[i].name))
            all.push_back(&built->montages[i]);
    return all;
}

void create(Window &w, const char *clip) {
    w.montage.name = w.montage.new_name.empty() ? clip : w.montage.new_name;
    while (authored_montage(w.edited(), w.montage.name.c_str()) ||
           flinch_rig_find_montage(w.rig(), w.montage.name.c_str()) != FLINCH_NONE)
        w.montage.name += "_2";
    w.edit = [&w, clip, name = w.montage.name](flinch_error *error) {
        flinch_segment_def segment = flinch_default_segment_def(clip);
        flinch_montage_def def = flinch_default_montage_def(name.c_str());
        def.segments = &segment;
        def.segment_count = 1;
        w.montage.name = name;
        return edit_montage(w.edited(), def.name, &def, "a new montage", error);
    };
    w.montage.new_name.clear();
}

void new_montage(Window &w) {
    const flinch_rig_info *rig = flinch_rig_data(w.rig());
    if (button("New", "Makes a montage from a clip", em(3.2f), rig->clip_count > 0))
        ImGui::OpenPopup("new");
    ImGui::SetNextWindowSize({em(20), 0});
    if (!ImGui::BeginPopup("new"))
        return;
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##name", "Its name, if not the clip's", &w.montage.new_name);
    ImGui::SetNextItemWidth(-FLT_MIN);
    int32_t clip = pick("##clip", "Choose its first clip", rig->clip_count,
                        [rig](int32_t i) { return flinch_clip_name(rig->clips[i]); });
    if (clip >= 0) {
        create(w, flinch_clip_name(rig->clips[clip]));
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

const flinch_montage_def *chooser(Window &w) {
    std::vector<const flinch_montage_def *> all = all_montages(w);
    const flinch_montage_def *chosen = all.empty() ? nullptr : all[0];
    for (const flinch_montage_def *each : all)
        chosen = w.montage.name == each->name ? each : chosen;
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - em(8.6f));
    int32_t picked = pick("##montage", chosen ? chosen->name : "(none)", static_cast<int32_t>(all.size()),
                          [&all](int32_t i) { return all[static_cast<size_t>(i)]->name; });
    chosen = picked >= 0 ? all[static_cast<size_t>(picked)] : chosen;
    w.montage.name = chosen ? chosen->name : "";
    ImGui::SameLine();
    new_montage(w);
    ImGui::SameLine();
    bool derived = chosen && flinch_rig_find_montage(w.core->from->bare, chosen->name) != FLINCH_NONE;
    if (button(derived ? "Revert" : "Delete", "Takes it out of the profile", ImGui::GetContentRegionAvail().x,
               chosen && authored_montage(w.edited(), chosen->name)))
        w.edit = [&w, name = w.montage.name](flinch_error *error) {
            return edit_montage(w.edited(), name.c_str(), nullptr, "removing a montage", error);
        };
    return chosen;
}

const char *start_section(const MontageState &state) {
    for (int32_t i = 0; i < state.draft.def.section_count; i++)
        if (state.section == state.draft.sections[i].name)
            return state.draft.sections[i].name;
    return nullptr;
}

void play(Window &w) {
    const MontageState &state = w.montage;
    const char *section = start_section(state);
    std::set<std::string> targets;
    for (int32_t i = 0; i < state.draft.def.warp_count; i++)
        targets.insert(state.draft.warps[i].name);
    w.later([&w, targets, name = state.name, from = std::string(section ? section : "")] {
        for (const std::string &target : targets)
            studio_aim_warp(w.core, target.c_str(), static_cast<float>(w.montage.target_distance),
                            w.montage.target_bearing);
        studio_play_montage(w.core, name.c_str(), from.empty() ? nullptr : from.c_str(), w.montage.rate,
                            w.montage.mirror);
        w.core->paused = false;
    });
}

void play_row(Window &w) {
    MontageState &state = w.montage;
    const char *section = start_section(state);
    if (toggle("Play", true, em(3.6f)))
        play(w);
    ImGui::SameLine();
    if (button("Stop", "Blends it out", em(3.2f)))
        w.later([&w, name = state.name] { studio_stop_montage(w.core, name.c_str()); });
    ImGui::SameLine();
    state.mirror ^= toggle("Mirror", state.mirror, em(3.8f));
    tip("Plays it left for right");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - em(5.8f));
    auto name_of = [&state](int32_t row) { return row ? state.draft.sections[row - 1].name : "The start"; };
    int32_t picked =
        pick("##section", section ? section : name_of(0), state.draft.def.section_count + 1, name_of);
    tip("The section to play from");
    if (picked >= 0)
        state.section = picked ? name_of(picked) : "";
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::DragFloat("##rate", &state.rate, 0.01f, -100, 100, "Rate %.2f", ImGuiSliderFlags_AlwaysClamp);
    tip("Drag, or double-click to type. Below 0 it plays backwards.");
}

void length_card(const char *title, double seconds, ImU32 tint, float width, const char *help) {
    ImGui::InvisibleButton(title, {width, em(3)});
    tip(help);
    ImVec2 low = ImGui::GetItemRectMin();
    ImGui::GetWindowDrawList()->AddRectFilled(low, ImGui::GetItemRectMax(), color::well, em(0.3f));
    paint_text(low + ImVec2(width / 2, em(0.35f)), color::dim, title, 0.5f);
    paint_text(low + ImVec2(width / 2, em(1.6f)), tint,
               std::isnan(seconds)   ? "−"
               : std::isinf(seconds) ? "never"
                                     : format("%.3f s", seconds),
               0.5f);
}

void lengths(const Window &w) {
    flinch_timing timing;
    if (!planned_timing(w, &timing))
        timing = {draft_length(&w.montage.draft), NAN, NAN, NAN, {}};
    float width = share(3);
    length_card("Length", timing.length, color::text, width, "As authored: the sum of its segments");
    ImGui::SameLine();
    length_card("Duration", timing.duration, color::blue, width, "The length over the rate");
    ImGui::SameLine();
    length_card("Predicted end", timing.ends_in, color::amber, width,
                "When it will end, from this section, along its links, at this rate");
}

void montage_page(Window &w) {
    const flinch_montage_def *chosen = chooser(w);
    if (!chosen)
        return wrapped("There is no montage yet. New makes one from a clip.");
    draft_open(&w.montage.draft, w.rig(), chosen);
    w.montage.open = true;
    play_row(w);
    lengths(w);
    if (ImGui::BeginChild("parts"))
        montage_parts(w);
    ImGui::EndChild();
}

} // namespace

bool planned_timing(const Window &w, flinch_timing *timing) {
    flinch_play_def play = flinch_default_play_def(flinch_rig_find_montage(w.rig(), w.montage.name.c_str()));
    play.rate = w.montage.rate;
    play.section = start_section(w.montage);
    return flinch_montage_timing(flinch_rig_montages(w.rig()), &play, timing, nullptr) == FLINCH_OK;
}

void keep_montage(Window &w, const char *label) {
    w.edit = [&w, label](flinch_error *error) {
        return edit_montage(w.edited(), w.montage.draft.def.name, &w.montage.draft.def, label, error);
    };
}

void montage_panel(Window &w) {
    static const struct {
        const char *name;
        void (*draw)(Window &);
    } pages[] = {{"Montage", montage_page},
                 {"Slots", slots_page},
                 {"Clip", clips_page},
                 {"Reactions", reactions_page}};
    float width = share(IM_ARRAYSIZE(pages));
    for (int i = 0; i < IM_ARRAYSIZE(pages); i++) {
        if (i > 0)
            ImGui::SameLine();
        w.montage.page = toggle(pages[i].name, w.montage.page == i, width) ? i : w.montage.page;
    }
    ImGui::PushID(w.montage.page);
    pages[w.montage.page].draw(w);
    ImGui::PopID();
}

} // namespace ui
