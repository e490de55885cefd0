/* Which joint is which part of a humanoid. */
#include "studio/window/ui.hpp"

namespace ui {
namespace {

std::string role_title(flinch_role role) {
    std::string title = title_of(flinch_role_name(role));
    if (title[title.size() - 2] == ' ')
        title.back() = static_cast<char>(toupper(title.back()));
    return title;
}

void paint_source(const flinch_role_info &info, bool given) {
    bool doubtful = !given && info.confidence < 0.9f;
    static const char *const sources[] = {"missing", "set", "in file", "by name", "by shape"};
    text(given                                 ? "set"
         : info.source < IM_ARRAYSIZE(sources) ? sources[info.source]
                                               : "guessed",
         given      ? color::blue
         : doubtful ? color::amber
                    : color::dim);
}

void role_row(Window &w, flinch_role role) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(flinch_rig_data(w.rig())->skeleton);
    const flinch_role_info &info = *flinch_rig_role(w.rig(), role);
    const flinch_role_def *given = authored_role(w.edited(), role);
    const char *joint = given ? given->joint : joint_name(w.rig(), info.joint);
    ImGui::PushID(role);
    row_label(role_title(role).c_str(), em(6.6f));
    int32_t picked = pick("##joint", joint ? joint : "(none)", skeleton->joint_count + 1,
                          [skeleton](int32_t row) { return row ? skeleton->names[row - 1] : "(none)"; });
    tip(joint ? joint : "");
    if (picked >= 0)
        w.edit = [&w, role, name = joint_name(w.rig(), picked - 1)](flinch_error *error) {
            flinch_role_def def = {role, name, {0}};
            return edit_role(w.edited(), role, &def, error);
        };
    ImGui::SameLine(0, ImGui::GetStyle().ItemSpacing.x / 2);
    if (reset_button(given, "Guess it again"))
        w.edit = [&w, role](flinch_error *error) { return edit_role(w.edited(), role, nullptr, error); };
    ImGui::SameLine();
    paint_source(info, given);
    ImGui::PopID();
}

} // namespace

void roles_panel(Window &w) {
    if (flinch_rig_data(w.rig())->humanoid)
        wrapped("Bodies, limits and Flinch's own clips follow from these. Choose another joint where a guess "
                "is wrong.");
    else
        wrapped("This is not taken for a humanoid, so its bodies follow its shape. If it is one, give it a "
                "pelvis, a head and four limbs.",
                color::amber);
    ImGui::Dummy({0, em(0.2f)});
    for (int role = 0; role < FLINCH_ROLE_COUNT; role++)
        role_row(w, static_cast<flinch_role>(role));
}

} // namespace ui
