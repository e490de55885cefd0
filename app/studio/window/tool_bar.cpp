/* Above the view: how hard a click hits, the stage, the base clip and the overlays. */
#include "studio/window/ui.hpp"

#include <algorithm>

namespace ui {
namespace {

/* Each tier has a third of the control, however its speeds are tuned. */
float speed_at(float place, const flinch_tuning &tuning) {
    const float stops[] = {tuning.stagger_speed * 0.05f, tuning.stagger_speed, tuning.knock_down_speed,
                           tuning.knock_down_speed * 3};
    int tier = std::min(static_cast<int>(place), 2);
    return stops[tier] + (stops[tier + 1] - stops[tier]) * (place - static_cast<float>(tier));
}

void strength_control(Window &w, float width) {
    static const char *const tiers[] = {"Flinch", "Stagger", "Knock-down"};
    static const ImU32 tints[] = {color::green, color::amber, color::red};
    static const ImDrawFlags corners[] = {ImDrawFlags_RoundCornersLeft, ImDrawFlags_RoundCornersNone,
                                          ImDrawFlags_RoundCornersRight};
    ImGui::InvisibleButton("strength", {width, ImGui::GetFrameHeight()});
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    if (ImGui::IsItemActive())
        w.strength = std::clamp((ImGui::GetMousePos().x - low.x) / width * 3, 0.0f, 2.999f);
    tip("How hard a click hits. Keys 1, 2 and 3 choose a tier; the Hits tab moves the borders between them.");
    ImDrawList &paint = *ImGui::GetWindowDrawList();
    for (int tier = 0; tier < 3; tier++) {
        float from = std::round(low.x + width * static_cast<float>(tier) / 3),
              to = std::round(low.x + width * static_cast<float>(tier + 1) / 3);
        bool chosen = static_cast<int>(w.strength) == tier;
        paint.AddRectFilled({from, low.y}, {to - 1, high.y}, faded(tints[tier], chosen ? 0.36f : 0.13f),
                            ImGui::GetStyle().FrameRounding, corners[tier]);
        paint_text({(from + to) / 2, low.y + ImGui::GetStyle().FramePadding.y},
                   chosen ? color::text : faded(tints[tier], 0.85f), tiers[tier], 0.5f);
    }
    float x = low.x + width * w.strength / 3, size = em(0.3f);
    paint.AddTriangleFilled({x - size, low.y - size}, {x + size, low.y - size}, {x, low.y + size * 0.7f},
                            color::text);
    paint.AddTriangleFilled({x + size, high.y + size}, {x - size, high.y + size}, {x, high.y - size * 0.7f},
                            color::text);
}

void label(const char *words, float gap) {
    ImGui::SameLine(0, gap);
    text(words, color::dim);
    ImGui::SameLine();
}

void stage_list(Window &w) {
    ImGui::SetNextItemWidth(em(7.6f));
    int32_t picked =
        pick("##stage", stage_name(w.core->set.kind), w.core->from->loaded ? STAGE_COUNT : STAGE_SCENE,
             [](int32_t i) { return stage_name(static_cast<stage_kind>(i)); });
    if (picked >= 0)
        w.later([&w, picked] { studio_set_stage(w.core, static_cast<stage_kind>(picked)); });
}

void clip_list(Window &w, float width) {
    const flinch_rig_info *rig = flinch_rig_data(w.rig());
    auto name_of = [rig](int32_t row) {
        return row == 0 ? "Rest pose" : flinch_clip_name(rig->clips[row - 1]);
    };
    int32_t clip = runner_scene(w.run())->characters[w.core->set.subject].clip;
    ImGui::SetNextItemWidth(width);
    int32_t picked = pick("##clip", name_of((clip == SCENE_IDLE ? rig->idle_clip : clip) + 1),
                          rig->clip_count + 1, name_of);
    tip("The clip that loops under every reaction");
    if (picked >= 0)
        w.later([&w, picked] { studio_set_clip(w.core, picked - 1); });
}

void overlay_list(Window &w) {
    static const char *const labels[OVERLAY_COUNT] = {"Skeleton",      "Bodies, blue to red by blend weight",
                                                      "Joint limits",  "Region masks",
                                                      "Contact rings", "Get-up capsule"};
    if (toggle("Overlays", w.overlays != 0, ImGui::GetContentRegionAvail().x))
        ImGui::OpenPopup("overlays");
    ImGui::SetNextWindowPos(ImGui::GetItemRectMax() + ImVec2(0, em(0.3f)), ImGuiCond_Always, {1, 0});
    if (!ImGui::BeginPopup("overlays"))
        return;
    for (int i = 0; i < OVERLAY_COUNT; i++)
        ImGui::CheckboxFlags(labels[i], &w.overlays, 1U << i);
    ImGui::EndPopup();
}

} // namespace

void tool_bar(Window &w) {
    float spare = std::max(ImGui::GetContentRegionAvail().x - em(55), 0.0f);
    ImGui::AlignTextToFramePadding();
    text("Hit", color::dim);
    ImGui::SameLine();
    strength_control(w, em(19) + std::min(std::round(spare * 0.4f), em(8)));
    w.view.strength = speed_at(w.strength, flinch_rig_profile(w.rig())->tuning);
    ImGui::SameLine();
    float start = ImGui::GetCursorPosX();
    text(format("%.0f N·s",
                static_cast<double>(w.view.strength * studio_character(w.core, w.core->set.subject).mass))
             .c_str());
    float clip_width = em(7.5f) + std::min(std::round(spare * 0.6f), em(8));
    ImGui::SameLine(std::max(start + em(4.4f), ImGui::GetWindowContentRegionMax().x - clip_width - em(21)));
    text("Stage", color::dim);
    ImGui::SameLine();
    stage_list(w);
    label("Clip", em(0.8f));
    clip_list(w, clip_width);
    ImGui::SameLine(0, em(0.8f));
    overlay_list(w);
}

} // namespace ui
