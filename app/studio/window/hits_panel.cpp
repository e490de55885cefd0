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
    {"On its feet", "Flinch weight", "flinch_weight", &flinch_tuning::flinch_weight,
     {0, 1}, "How much physics shows on the struck limb"},
    {nullptr, "Stagger weight", "stagger_weight", &flinch_tuning::stagger_weight,
     {0, 1}, "How much physics shows on the upper body"},
    {"Falling and getting up", "Fall tension", "fall_tension", &flinch_tuning::fall_tension,
     {0, 2}, "How hard it reaches and guards as it falls; 0 is limp"},
    {nullptr, "Settle timeout", "settle_timeout", &flinch_tuning::settle_timeout,
     {0.1f, 15, NAN, "%.1f s"}, "The longest wait for a fallen body to lie still"},
    {nullptr, "Get-up fade", "get_up_fade", &flinch_tuning::get_up_fade,
     {0.05f, 3, NAN, "%.2f s"}, "From the lying pose to the get-up clip"},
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
    if (changed)
        w.edit = [&w, tuning, changed](flinch_error *error) {
            return edit_tuning(w.edited(), &tuning, changed, error);
        };
    double mass = studio_character(w.core, w.core->set.subject).mass;
    ImGui::Dummy({0, em(0.5f)});
    wrapped(format("At %.0f kg, this character staggers from %.0f N·s and is knocked down from %.0f N·s.",
                   mass, mass * tuning.stagger_speed, mass * tuning.knock_down_speed)
                .c_str());
}

} // namespace ui
