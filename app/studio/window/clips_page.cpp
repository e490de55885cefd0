/* What the base clip does: its notifies, its root motion and its strides. */
#include "studio/window/rows.hpp"

namespace ui {
namespace {

using Notifies = std::vector<flinch_notify_def>;

bool notify_rows(Window &w, Notifies &all, double length) {
    bool changed = list_heading("Notifies", "Adds one half-way") && all.size() < FLINCH_MAX_NOTIFIES;
    if (changed)
        all.push_back({"step", std::round(length * 50) / 100, 0, false, {}});
    for (size_t i = 0; i < all.size(); i++) {
        ImGui::PushID(static_cast<int>(i));
        if (name_field(w.montage.typed, all[i].name, std::round(rest_but_remove() * 0.55f))) {
            all[i].name = w.montage.typed.c_str();
            changed = true;
        }
        ImGui::SameLine();
        changed |= number("##time", &all[i].time, 0, length, "at %.2f", rest_but_remove(), "When it fires");
        if (remove_button(true)) {
            all.erase(all.begin() + static_cast<ptrdiff_t>(i));
            changed = true;
        }
        ImGui::PopID();
    }
    return changed;
}

bool gait_rows(flinch_clip_settings &def, double length) {
    row_label("Gait");
    bool changed = ImGui::Checkbox("keeps in step with others", &def.gait);
    if (!def.gait)
        return changed;
    row_label("Strides");
    ImGui::SetNextItemWidth(-FLT_MIN);
    changed |= ImGui::DragInt("##strides", &def.strides, 0.05f, 0, 1000,
                              def.strides ? "%d" : "%d: read from the feet", ImGuiSliderFlags_AlwaysClamp);
    row_label("Stride starts");
    bool given = def.stride_start >= 0;
    if (ImGui::Checkbox(given ? "##given" : "not where the feet say##given", &given)) {
        def.stride_start = given ? 0 : -1;
        return true;
    }
    if (!given)
        return changed;
    ImGui::SameLine();
    return number("##start", &def.stride_start, 0, length, "at %.2f", -FLT_MIN,
                  "When the left foot is farthest ahead") ||
           changed;
}

} // namespace

void clips_page(Window &w) {
    flinch_character_info subject = studio_character(w.core, w.core->set.subject);
    if (subject.clip == FLINCH_NONE)
        return wrapped(
            "This page edits the clip that loops under the reactions. Choose one in Clip, above the view.");
    const flinch_clip *clip = flinch_rig_data(subject.rig)->clips[subject.clip];
    const char *name = flinch_clip_name(clip);
    auto length = static_cast<double>(flinch_clip_duration(clip));
    const flinch_clip_settings *authored = authored_clip(w.edited(), name);
    flinch_clip_settings def = authored ? *authored : flinch_default_clip_settings(name);
    heading(name);
    wrapped(format("At %.2f s of %.2f. Clip, above the view, chooses another.",
                   static_cast<double>(subject.clip_time), length)
                .c_str());
    bool changed = root_motion_rows(w.rig(), &def.root_motion, &def.root_turns, &def.root_joint);
    changed |= gait_rows(def, length);
    Notifies notifies(def.notifies, def.notifies + def.notify_count);
    if (notify_rows(w, notifies, length) || changed)
        w.edit = [&w, def, notifies](flinch_error *error) mutable {
            def.notifies = notifies.data();
            def.notify_count = static_cast<int32_t>(notifies.size());
            bool plain = notifies.empty() && !def.root_motion && !def.gait;
            return edit_clip(w.edited(), def.clip, plain ? nullptr : &def, "a clip", error);
        };
}

} // namespace ui
