/* One body's mass, capsule and limit, as the profile has them. */
#include "studio/window/ui.hpp"

#include "base/maths.h"

namespace ui {
namespace {

float reset_room() {
    return ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x / 2;
}

/* Ends a row. The reset takes the value out of the profile, so that it is derived again. */
bool settle(bool changed, bool *given, const char *what) {
    ImGui::SameLine(0, ImGui::GetStyle().ItemSpacing.x / 2);
    ImGui::PushID(what);
    bool reset = reset_button(*given, format("Derive the %s from the mesh again", what));
    ImGui::PopID();
    *given = (*given || changed) && !reset;
    return changed || reset;
}

bool drag_row(const char *label, float *values, int count, float step, Range range, const char *help) {
    row_label(label, reset_room());
    ImGui::PushID(label);
    bool changed = ImGui::DragScalarN("##values", ImGuiDataType_Float, values, count, step, &range.low,
                                      &range.high, range.pattern, ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopID();
    tip(format("%s. Drag, or double-click to type.", help));
    return changed;
}

bool vector_row(const char *label, vec3 *value, float step, Range range, const char *help) {
    float parts[] = {value->x, value->y, value->z};
    bool changed = drag_row(label, parts, 3, step, range, help);
    *value = v3(parts[0], parts[1], parts[2]);
    return changed;
}

bool capsule_rows(flinch_body_def &body, float height) {
    Range reach = {-height * 2, height * 2, NAN, "%.3f"};
    float step = height * 0.0005f;
    bool changed = settle(drag_row("Radius", &body.radius, 1, step, {height * 0.001f, height, NAN, "%.3f m"},
                                   "The capsule's radius"),
                          &body.has_capsule, "capsule");
    bool moved = vector_row("Capsule from", &body.from, step, reach,
                            "The centre of one end, from the joint, in the model's axes");
    moved |= vector_row("Capsule to", &body.to, step, reach, "The centre of the other end");
    body.has_capsule |= moved;
    return changed || moved;
}

bool angle_slider(const char *id, float *angle, float low, float high, float width) {
    float degrees = *angle / radians(1);
    ImGui::SetNextItemWidth(width);
    bool changed = slider(id, &degrees, {low, high, NAN, id + 2});
    if (changed)
        *angle = clamp_f(radians(degrees), -PI_F, PI_F);
    return changed;
}

/* Each id is also its slider's format. */
bool angle_pair(const char *label, const char *first_id, float *first, const char *second_id, float *second,
                bool signed_first) {
    row_label(label, reset_room());
    float width = std::floor((ImGui::CalcItemWidth() - ImGui::GetStyle().ItemInnerSpacing.x) / 2);
    bool changed = angle_slider(first_id, first, signed_first ? -180 : 0, signed_first ? 0 : 180, width);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    return angle_slider(second_id, second, 0, 180, width) || changed;
}

bool frame_row(const char *label, quat *frame, const char *help) {
    vec3 turn = v3_scale(quat_log(*frame), 1 / radians(1));
    bool changed = vector_row(label, &turn, 0.5f, {-180, 180, NAN, "%.0f°"}, help);
    if (changed)
        *frame = quat_exp(v3_scale(turn, radians(1)));
    return changed;
}

bool limit_rows(flinch_body_def &body) {
    static const char *const kinds[] = {"Cone", "Hinge"};
    flinch_limit &limit = body.limit;
    row_label("Limit", reset_room());
    int32_t picked = pick("##limit", kinds[limit.kind], 2, [](int32_t i) { return kinds[i]; });
    limit.kind = picked >= 0 ? static_cast<flinch_limit_kind>(picked) : limit.kind;
    bool changed = settle(picked >= 0, &body.has_limit, "limit"), cone = limit.kind == FLINCH_LIMIT_CONE;
    bool moved =
        angle_pair(cone ? "Twist" : "Bend", "##from %.0f°", &limit.min, "##to %.0f°", &limit.max, true);
    ImGui::BeginDisabled(!cone);
    moved |= angle_pair("Swing", "##Y %.0f°", &limit.swing_y, "##Z %.0f°", &limit.swing_z, false);
    ImGui::EndDisabled();
    moved |= frame_row("Parent's frame", &limit.parent_frame,
                       "The middle of the limit, on the parent, as a rotation vector");
    moved |= frame_row("Body's frame", &limit.child_frame,
                       "The limit's axes on this body, as a rotation vector; X runs along the bone");
    body.has_limit |= moved;
    return changed || moved;
}

bool pin_row(flinch_body_def &body) {
    static const char *const pins[] = {"Not pinned", "Always animated", "Always simulated"};
    row_label("Pin", reset_room());
    int32_t picked = pick("##pin", pins[body.pin], 3, [](int32_t i) { return pins[i]; });
    tip("A pinned body, such as a tail, keeps its own way whatever the rest does");
    body.pin = picked >= 0 ? static_cast<flinch_pin>(picked) : body.pin;
    return picked >= 0;
}

} // namespace

void body_editor(Window &w, int32_t index) {
    flinch_body_def body = edited_body(w.edited(), w.rig(), index);
    const char *changed = nullptr;
    heading(joint_name(w.rig(), flinch_rig_body_joint(w.rig(), index)));
    if (settle(drag_row("Mass", &body.mass, 1, body.mass * 0.005f, {1e-3f, 1e12f, NAN, "%.3f kg"},
                        "At the model's own scale"),
               &body.has_mass, "mass"))
        changed = "a body's mass";
    if (capsule_rows(body, flinch_rig_data(w.rig())->height))
        changed = "a body's capsule";
    if (pin_row(body))
        changed = "a body's pin";
    if (index == 0)
        wrapped("The first body has no parent, and so no limit.");
    else if (limit_rows(body))
        changed = "a body's limit";
    if (changed)
        w.edit = [&w, body, changed](flinch_error *error) {
            return edit_body(w.edited(), w.rig(), &body, changed, error);
        };
}

} // namespace ui
