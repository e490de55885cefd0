/* The live ragdoll: presets, and the tree of bodies. */
#include "base/error.h"
#include "studio/window/ui.hpp"

#include <algorithm>

namespace ui {
namespace {

void presets(Window &w) {
    studio *core = w.core;
    bool dead = studio_character(core, core->set.subject).dead;
    float spare = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * (PRESET_COUNT - 1));
    for (int i = 0; i < PRESET_COUNT; i++)
        spare -= ImGui::CalcTextSize(preset_name(static_cast<ragdoll_preset>(i))).x;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int i = 0; i < PRESET_COUNT; i++) {
        auto preset = static_cast<ragdoll_preset>(i);
        if (i > 0)
            ImGui::SameLine();
        float width =
            ImGui::CalcTextSize(preset_name(preset)).x + std::floor(spare / static_cast<float>(PRESET_COUNT));
        if (button(preset_name(preset), preset_help(preset), width, !dead && preset_fits(w.rig(), preset)))
            w.later([core, preset] { studio_apply_preset(core, preset); });
    }
    ImGui::PopStyleVar();
    float half = share(2);
    if (button("Get up", "Stands a ragdoll up, or ends a partial one", half, !dead))
        w.later([core] { studio_order(core, SCENE_GET_UP, core->set.subject); });
    ImGui::SameLine();
    if (!dead && button("Kill", "Goes slack and stays down", half))
        w.later([core] { studio_order(core, SCENE_KILL, core->set.subject); });
    if (dead && button("Revive", "Back to its place, alive", half))
        w.later([core] { studio_restart(core); });
}

void body_name(Window &w, int32_t body, int depth) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(0.55f) * static_cast<float>(std::min(depth, 8)));
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + ImGui::GetStyle().FramePadding.y);
    const char *name = joint_name(w.rig(), flinch_rig_body_joint(w.rig(), body));
    if (choice(name, body == w.ragdoll.body))
        w.ragdoll.body = body;
}

/* The slider is the weight that is asked for; the line under it, the weight that shows, hits included. */
void paint_shown_weight(float weight) {
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    if (weight > 0)
        ImGui::GetWindowDrawList()->AddRectFilled({low.x, high.y - em(0.15f)},
                                                  {low.x + (high.x - low.x) * weight, high.y}, color::amber);
}

void body_controls(Window &w, int32_t body) {
    flinch_body_info info = {};
    assert_ok(flinch_ragdoll_query_body(runner_world(w.run()), w.subject(), body, &info));
    body_setting wanted = {info.simulated && info.target_weight > 0, info.target_weight, info.drive.strength};
    ImGui::TableNextColumn();
    bool changed = ImGui::Checkbox("##simulate", &wanted.simulated);
    if (changed && wanted.simulated && wanted.weight == 0)
        wanted.weight = 1;
    ImGui::TableNextColumn();
    ImGui::SetNextItemWidth(-FLT_MIN);
    bool slid = slider("##weight", &wanted.weight, {0, 1});
    tip("0 shows the animation, and 1 physics. The amber line is what shows now.");
    paint_shown_weight(info.weight);
    ImGui::TableNextColumn();
    ImGui::SetNextItemWidth(-FLT_MIN);
    slid |= slider("##drive", &wanted.drive, {0, 2});
    tip("How hard the joint pulls toward the animation: 0 is limp, and 1 is firm");
    wanted.simulated |= slid;
    if (!changed && !slid)
        return;
    w.ragdoll.body = body;
    w.later([&w, body, wanted] { studio_set_body(w.core, body, w.ragdoll.all_below, wanted); });
}

void body_rows(Window &w, int32_t body, int depth) {
    ImGui::PushID(body);
    ImGui::TableNextColumn();
    body_name(w, body, depth);
    ImGui::BeginDisabled(studio_character(w.core, w.core->set.subject).dead);
    body_controls(w, body);
    ImGui::EndDisabled();
    ImGui::PopID();
    for (int32_t child = body + 1; child < flinch_rig_data(w.rig())->body_count; child++)
        if (flinch_rig_body_parent(w.rig(), child) == body)
            body_rows(w, child, depth + 1);
}

void body_tree(Window &w, float most_height) {
    float rows = static_cast<float>(flinch_rig_data(w.rig())->body_count + 1);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ImGui::GetStyle().FramePadding.x, em(0.1f)});
    float row = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().CellPadding.y;
    float height = std::min(std::floor(most_height / row), rows) * row + 1;
    if (ImGui::BeginTable("bodies", 4, ImGuiTableFlags_ScrollY, {0, height})) {
        ImGui::TableSetupScrollFreeze(0, 1);
        ImGui::TableSetupColumn("Body", ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableSetupColumn("Sim", ImGuiTableColumnFlags_WidthFixed, em(1.8f));
        ImGui::TableSetupColumn("Weight", ImGuiTableColumnFlags_WidthFixed, em(4.8f));
        ImGui::TableSetupColumn("Drive", ImGuiTableColumnFlags_WidthFixed, em(4));
        for (int column = 0; column < 4; column++) {
            ImGui::TableNextColumn();
            ImGui::AlignTextToFramePadding();
            text(ImGui::TableGetColumnName(column), color::dim);
        }
        body_rows(w, 0, 0);
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
}

} // namespace

void ragdoll_panel(Window &w) {
    int32_t count = flinch_rig_data(w.rig())->body_count;
    if (count == 0)
        return wrapped("This rig has no bodies.");
    w.ragdoll.body = std::min(w.ragdoll.body, count - 1);
    presets(w);
    ImGui::AlignTextToFramePadding();
    text("Change", color::dim);
    ImGui::SameLine();
    float half = std::floor((ImGui::GetContentRegionAvail().x - 1) / 2);
    w.ragdoll.all_below &= !toggle("One body", !w.ragdoll.all_below, half);
    ImGui::SameLine(0, 1);
    w.ragdoll.all_below |= toggle("It and all below", w.ragdoll.all_below, half);
    tip("The tree tries out what a game sets while it runs. The values under it are saved in the profile.");
    float editor = ImGui::GetFrameHeightWithSpacing() * 10 + em(1.6f);
    body_tree(w, std::max(ImGui::GetContentRegionAvail().y - editor, em(8)));
    body_editor(w, w.ragdoll.body);
}

} // namespace ui
