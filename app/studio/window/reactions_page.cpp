/* Which montage answers which case. */
#include "studio/window/rows.hpp"

namespace ui {
namespace {

using Reactions = std::vector<flinch_reaction_def>;

bool case_row(flinch_reaction_def &reaction) {
    float width = share(3);
    bool changed = pick_value("##kind", &reaction.kind, {"Flinch", "Stagger", "Get-up"}, width);
    ImGui::SameLine();
    if (reaction.kind == FLINCH_REACTION_GET_UP)
        return pick_value("##facing", &reaction.facing, {"as its first frame lies", "face up", "face down"},
                          -FLT_MIN) ||
               changed;
    changed |= pick_value("##side", &reaction.side, {"any side", "front", "back", "left", "right"}, width);
    tip("Where the blow comes from");
    ImGui::SameLine();
    changed |= pick_value("##height", &reaction.height, {"any height", "high", "middle", "low"}, -FLT_MIN);
    tip("Where it lands");
    return changed;
}

const char *reaction_rows(const flinch_profile *built, Reactions &all, size_t index) {
    flinch_reaction_def &reaction = all[index];
    const char *changed = case_row(reaction) ? "a reaction" : nullptr;
    ImGui::SetNextItemWidth(rest_but_remove() - em(2.8f) - ImGui::GetStyle().ItemSpacing.x);
    int32_t picked = pick("##montage", reaction.montage, built->montage_count,
                          [built](int32_t i) { return built->montages[i].name; });
    if (picked >= 0) {
        reaction.montage = built->montages[picked].name;
        changed = "a reaction's montage";
    }
    ImGui::SameLine();
    if (button("Up", "The first that matches plays", em(2.8f), index > 0)) {
        std::swap(all[index], all[index - 1]);
        changed = "the reactions' order";
    }
    if (remove_button(true)) {
        all.erase(all.begin() + static_cast<ptrdiff_t>(index));
        changed = "removing a reaction";
    }
    ImGui::Dummy({0, em(0.2f)});
    return changed;
}

void list_in_effect(const flinch_profile *built) {
    static const char *const kinds[] = {"Flinch", "Stagger", "Get-up"};
    heading("In effect, with those that are derived");
    for (const flinch_reaction_def *each = built->reactions; each < built->reactions + built->reaction_count;
         each++) {
        row_label(kinds[each->kind]);
        text(fitted(each->montage, ImGui::GetContentRegionAvail().x).c_str(), color::dim);
    }
    wrapped("A flinch or a stagger that none of these matches is computed.");
}

} // namespace

void reactions_page(Window &w) {
    const flinch_profile *profile = w.edited()->profile, *built = flinch_rig_profile(w.rig());
    Reactions all(profile->reactions, profile->reactions + profile->reaction_count);
    const char *changed = nullptr;
    if (list_heading("The profile's", "Adds a flinch that plays the montage last chosen") &&
        built->montage_count > 0) {
        int32_t chosen = flinch_rig_find_montage(w.rig(), w.montage.name.c_str());
        all.emplace_back().montage = built->montages[chosen == FLINCH_NONE ? 0 : chosen].name;
        changed = "adding a reaction";
    }
    for (size_t i = 0; i < all.size(); i++) {
        ImGui::PushID(static_cast<int>(i));
        const char *done = reaction_rows(built, all, i);
        changed = done ? done : changed;
        ImGui::PopID();
    }
    if (changed)
        w.edit = [&w, all, changed](flinch_error *error) {
            return edit_reactions(w.edited(), all.data(), static_cast<int32_t>(all.size()), changed, error);
        };
    list_in_effect(built);
}

} // namespace ui
