#include "studio/window/rows.hpp"

#include <imgui_stdlib.h>

namespace ui {

bool number(const char *id, double *value, double low, double high, const char *pattern, float width,
            const char *help) {
    ImGui::SetNextItemWidth(width);
    bool changed = ImGui::DragScalar(id, ImGuiDataType_Double, value, 0.005f, &low, &high, pattern,
                                     ImGuiSliderFlags_AlwaysClamp);
    tip(help);
    return changed;
}

bool name_field(std::string &typed, const char *name, float width) {
    std::string field = name;
    (void)shown(name); /* asks for its characters */
    ImGui::SetNextItemWidth(width);
    if (ImGui::InputText("##name", &field)) {
        typed = field;
        (void)shown(field.c_str());
    }
    return ImGui::IsItemDeactivatedAfterEdit() && !typed.empty();
}

float rest_but_remove() {
    return ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
}

bool remove_button(bool enabled) {
    ImGui::SameLine();
    return button("×", "Remove", ImGui::GetFrameHeight(), enabled);
}

bool list_heading(const char *title, const char *help) {
    ImGui::PushID(title);
    heading(title);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - em(3.4f));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    bool adds = button("Add", help, em(3.4f));
    ImGui::PopStyleVar();
    ImGui::PopID();
    return adds;
}

void rows(Window &w, const char *id, const int32_t &count, const char *(*row)(MontageState &, int32_t)) {
    ImGui::PushID(id);
    for (int32_t i = 0; i < count; i++) {
        ImGui::PushID(i);
        if (const char *changed = row(w.montage, i))
            keep_montage(w, changed);
        ImGui::PopID();
    }
    ImGui::PopID();
}

bool pick_word(const char *id, int32_t *index, std::initializer_list<const char *> words, float width) {
    ImGui::SetNextItemWidth(width);
    int32_t picked = pick(id, words.begin()[*index], static_cast<int32_t>(words.size()),
                          [&words](int32_t i) { return words.begin()[i]; });
    *index = picked >= 0 ? picked : *index;
    return picked >= 0;
}

const char *pick_joint(const char *id, const flinch_rig *rig, const char *present, float width) {
    std::vector<const char *> names;
    for (int role = 0; role < FLINCH_ROLE_COUNT; role++)
        if (flinch_rig_role_joint(rig, static_cast<flinch_role>(role)) != FLINCH_NONE)
            names.push_back(flinch_role_name(static_cast<flinch_role>(role)));
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(flinch_rig_data(rig)->skeleton);
    names.insert(names.end(), skeleton->names, skeleton->names + skeleton->joint_count);
    ImGui::SetNextItemWidth(width);
    int32_t picked = pick(id, present, static_cast<int32_t>(names.size()),
                          [&names](int32_t i) { return names[static_cast<size_t>(i)]; });
    return picked >= 0 ? names[static_cast<size_t>(picked)] : nullptr;
}

bool root_motion_rows(const flinch_rig *rig, bool *root_motion, bool *turns, const char **joint) {
    row_label("Root motion");
    bool changed = ImGui::Checkbox("moves", root_motion);
    tip("Takes the root joint's travel out of the pose, and moves the character by it");
    if (!*root_motion)
        return changed;
    ImGui::SameLine();
    changed |= ImGui::Checkbox("and turns", turns);
    row_label("Root joint");
    const char *picked =
        pick_joint("##root", rig, *joint ? *joint : "the highest that moves", rest_but_remove());
    ImGui::SameLine();
    bool reset = reset_button(*joint, "The highest that moves");
    *joint = reset ? nullptr : picked ? picked : *joint;
    return changed || reset || picked;
}

} // namespace ui
