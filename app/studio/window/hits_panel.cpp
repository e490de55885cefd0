/* The profile's tuning: when a hit moves the character, and how. */
#include "studio/window/ui.hpp"

#include <algorithm>

namespace ui {
namespace {

struct Row {
    const char *heading, *label, *key;
    float flinch_tuning::*field;
    Range range;
    const char *help;
};

// clang-format off
const Row rows[] = {
    {"Tiers, by impulse per kilogram", "Stagger at", "stagger_speed", &flinch_tuning::stagger_speed,
     {0.05f, 20, NAN, "%.2f m/s", true}, "A weaker hit only makes it flinch"},
    {nullptr, "Knock-down at", "knock_down_speed", &flinch_tuning::knock_down_speed,
     {0.05f, 20, NAN, "%.2f m/s", true}, "A hit this strong puts it on the ground"},
    {nullptr, "Wear off", "wear_off", &flinch_tuning::wear_off,
     {0, 5, NAN, "%.2f s"}, "Hits add up, and wear off over about this long"},
    {nullptr, "Mass", "mass", &flinch_tuning::mass,
     {0, 500, NAN, "%.0f kg"}, "The bodies are scaled to it; 0 takes their sum"},
    {"On its feet", "Flinch strength", "flinch_strength", &flinch_tuning::flinch_strength,
     {0, 3}, "How far a blow throws what it strikes"},
    {nullptr, "Stagger travel", "stagger_travel", &flinch_tuning::stagger_travel,
     {0.25f, 2}, "More is slower to catch itself"},
    {nullptr, "Step time", "step_time", &flinch_tuning::step_time,
     {0.7f, 1.5f}, "More is longer, slower steps"},
    {nullptr, "Arm swing", "arm_swing", &flinch_tuning::arm_swing,
     {0, 2}, "How far the arms swing in a stagger"},
    {nullptr, "Sway", "sway", &flinch_tuning::sway,
     {0, 1}, "How far tails, ears, cloth and hair swing"},
    {nullptr, "Poise", "poise", &flinch_tuning::poise,
     {0, 5}, "After a stagger, light hits add up to no other for this many times its length"},
    {nullptr, "Wound hold", "wound_hold", &flinch_tuning::wound_hold,
     {0, 5, NAN, "%.2f s"}, "How long a hand stays on a wound; 0 switches that off"},
    {nullptr, "Fight range", "fight_range", &flinch_tuning::fight_range,
     {0, 1}, "A knock-down is fought with steps up to this share over its speed"},
    {"Over your own montages", "Flinch weight", "flinch_weight", &flinch_tuning::flinch_weight,
     {0, 1}, "How much of the computed flinch shows over a flinch montage"},
    {nullptr, "Stagger weight", "stagger_weight", &flinch_tuning::stagger_weight,
     {0, 1}, "How much of it shows over a stagger montage"},
    {"Falling and getting up", "Fall tension", "fall_tension", &flinch_tuning::fall_tension,
     {0, 2}, "How hard it reaches and guards as it falls; 0 is limp"},
    {nullptr, "Settle timeout", "settle_timeout", &flinch_tuning::settle_timeout,
     {0.1f, 15, NAN, "%.1f s"}, "The longest wait for a fallen body to lie still"},
    {nullptr, "Get-up fade", "get_up_fade", &flinch_tuning::get_up_fade,
     {0.05f, 3, NAN, "%.2f s"}, "From the lying pose to the get-up clip"},
    {nullptr, "Lying time", "lying_time", &flinch_tuning::lying_time,
     {0, 10, NAN, "%.2f s"}, "How long it lies still before it rises"},
    {nullptr, "Get-up rate", "get_up_rate", &flinch_tuning::get_up_rate,
     {0.25f, 4}, "How fast it gets up"},
    {nullptr, "Capsule radius", "capsule_radius", &flinch_tuning::capsule_radius,
     {0.02f, 1}, "The room that it needs to stand, as a fraction of its height"}};
// clang-format on

/* The border that is moved pushes the other along. */
void keep_tiers_in_order(flinch_tuning &tuning, const Row &moved) {
    if (moved.field == &flinch_tuning::stagger_speed)
        tuning.knock_down_speed = std::max(tuning.knock_down_speed, tuning.stagger_speed);
    tuning.stagger_speed = std::min(tuning.stagger_speed, tuning.knock_down_speed);
}

} // namespace

void hits_panel(Window &w) {
    flinch_tuning tuning = w.edited()->profile->tuning, usual = flinch_default_profile().tuning;
    const char *changed = nullptr;
    for (const Row &row : rows) {
        if (row.heading)
            heading(row.heading);
        Range range = row.range;
        range.initial = usual.*row.field;
        if (row.field == &flinch_tuning::mass && tuning.mass == 0)
            range.pattern = "%.0f: the bodies' sum";
        if (setting(row.label, &(tuning.*row.field), range, row.help) != Change::none) {
            keep_tiers_in_order(tuning, row);
            changed = row.key;
        }
    }
    row_label("Gets up");
    if (ImGui::Checkbox("without being told", &tuning.auto_get_up))
        changed = "auto_get_up";
    row_label("Get-up");
    if (ImGui::Checkbox("quick", &tuning.quick_get_up))
        changed = "quick_get_up";
    row_label("Busy hands");
    if (ImGui::Checkbox("left", &tuning.busy_hand_l))
        changed = "busy_hand_l";
    ImGui::SameLine();
    if (ImGui::Checkbox("right", &tuning.busy_hand_r))
        changed = "busy_hand_r";
    if (changed)
        w.edit = [&w, tuning, changed](flinch_error *error) {
            return edit_tuning(w.edited(), &tuning, changed, error);
        };
    flinch_character_info subject = studio_character(w.core, w.core->set.subject);
    double mass = subject.mass, pace = subject.pace;
    ImGui::Dummy({0, em(0.5f)});
    wrapped(format("At %.0f kg, this character staggers from %.0f N·s and is knocked down from %.0f N·s.",
                   mass, mass * pace * tuning.stagger_speed, mass * pace * tuning.knock_down_speed)
                .c_str());
}

} // namespace ui
