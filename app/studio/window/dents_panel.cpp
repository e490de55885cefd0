/* The dent's settings, and a plot of its cross-section. */
#include "studio/window/ui.hpp"

#include <algorithm>
#include <array>

namespace ui {
namespace {

constexpr int32_t samples = 96;

struct Section {
    std::array<float, samples> heights = {};
    float radius = 0;
    flinch_status status = FLINCH_OK;
};

Section section_of(const Window &w, const flinch_region_def &region) {
    const flinch_region_info *info =
        flinch_region_set_info(flinch_rig_regions(w.rig()), flinch_rig_find_region(w.rig(), region.name));
    float scale = std::abs(w.core->set.characters[w.core->set.subject].scale.y);
    Section made;
    made.status = flinch_dent_cross_section(&region.dent, nullptr,
                                            std::max(info ? info->radius : 0, region.focal_radius) * scale,
                                            made.heights.data(), samples, &made.radius);
    return made;
}

float extreme(const Section &section, float sign) {
    float most = 0;
    for (float height : section.heights)
        most = std::max(most, height * sign);
    return most;
}

std::vector<ImVec2> outline(const Section &section, const Box &box, ImVec2 origin, float pixels_per_metre,
                            float intensity) {
    std::vector<ImVec2> points = {{box.low.x, origin.y}};
    for (int32_t i = 1 - samples; i < samples; i++)
        points.push_back(
            origin +
            ImVec2(section.radius * static_cast<float>(i) / (samples - 1) * pixels_per_metre,
                   -section.heights[static_cast<size_t>(std::abs(i))] * intensity * pixels_per_metre));
    points.emplace_back(box.high.x, origin.y);
    return points;
}

/* To scale, over the default shape, which also keeps the scale steady for small changes. */
void paint_sections(const Box &box, const Section &now, const Section &usual, float intensity) {
    ImDrawList &paint = *ImGui::GetWindowDrawList();
    ImVec2 size = box.high - box.low,
           origin = {box.low.x + size.x / 2, box.low.y + std::round(size.y * 0.42f)};
    float depth = extreme(now, -1) * intensity, rise = extreme(now, 1) * intensity;
    float scale = std::min({size.x * 0.48f / std::max(now.radius, usual.radius * 1.25f),
                            (box.high.y - origin.y - em(1.5f)) / std::max(depth, 1e-9f),
                            (origin.y - box.low.y - em(0.3f)) / std::max(rise, 1e-9f)});
    std::vector<ImVec2> skin = outline(now, box, origin, scale, intensity),
                        ghost = outline(usual, box, origin, scale, 1);
    ImDrawListFlags flags = paint.Flags;
    paint.Flags &= ~ImDrawListFlags_AntiAliasedFill; /* or the strips would show seams */
    for (size_t i = 0; i + 1 < skin.size(); i++)
        paint.AddQuadFilled(skin[i], skin[i + 1], {skin[i + 1].x, box.high.y}, {skin[i].x, box.high.y},
                            IM_COL32(33, 51, 75, 255));
    paint.Flags = flags;
    if (usual.status == FLINCH_OK)
        paint.AddPolyline(ghost.data(), static_cast<int>(ghost.size()), faded(color::dim, 0.5f), 0, 1);
    paint.AddPolyline(skin.data(), static_cast<int>(skin.size()), color::blue, 0, em(0.14f));
    paint_text({origin.x, box.high.y - em(1.3f)}, color::text,
               format("%.1f cm deep  ·  ring %.1f cm  ·  %.1f cm across", static_cast<double>(depth * 100),
                      static_cast<double>(rise * 100), static_cast<double>(now.radius * 200)),
               0.5f);
}

void plot(const Window &w, const flinch_region_def &region, float height) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, color::well);
    ImGui::BeginChild("plot", {0, height}, false,
                      ImGuiWindowFlags_AlwaysUseWindowPadding | ImGuiWindowFlags_NoScrollbar);
    Box box = {ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()};
    Section now = section_of(w, region);
    if (now.status != FLINCH_OK) {
        text("These settings make no dent.", color::red);
        wrapped(dent_objection(&region.dent, now.status), color::text);
    } else {
        ImGui::PushClipRect(box.low, box.high, false);
        paint_sections(box, now, section_of(w, dent_default(w.core->from->bare, region.name)),
                       w.edited()->profile->tuning.intensity);
        ImGui::PopClipRect();
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

/* With every region chosen, the one that was last hit is shown. */
int32_t shown_region(const Window &w, const region_list &all) {
    if (w.dents.region != EVERY_REGION)
        return w.dents.region;
    const take *hit = history_last_hit(&w.core->past);
    bool tuned = hit && !hit->plan.staged.characters[take_outcome(hit)->hit_character].rig;
    int32_t region =
        tuned ? flinch_region_set_joint_region(flinch_rig_regions(w.rig()), take_outcome(hit)->hit.joint) : 0;
    return region >= 0 && region < all.count ? region : 0;
}

void setting_rows(Window &w, const flinch_region_def &region, int32_t target, bool simple) {
    flinch_dent_settings usual = dent_default(w.core->from->bare, region.name).dent;
    for (int32_t i = 0; const flinch_dent_setting *about = flinch_dent_setting_at(i); i++) {
        float value = flinch_dent_setting_get(&region.dent, i);
        Range range = {about->low, about->high, flinch_dent_setting_get(&usual, i),
                       about->whole ? "%.0f" : "%.2f"};
        Change change = about->simple == simple
                            ? setting(title_of(about->key).c_str(), &value, range, about->help)
                            : Change::none;
        if (change != Change::none)
            w.edit = [&w, target, i, wanted = change == Change::reset ? NAN : value](flinch_error *error) {
                return edit_dent_setting(w.edited(), w.rig(), w.core->from->bare, target, i, wanted, error);
            };
    }
}

void region_rows(Window &w, flinch_region_def region, int32_t index) {
    static const char *const compositions[] = {"Reskinning", "Additive"};
    const char *changed = nullptr;
    Range focal = {0, flinch_rig_data(w.rig())->height,
                   dent_default(w.core->from->bare, region.name).focal_radius, "%.3f m"};
    if (setting("Focal radius", &region.focal_radius, focal,
                "A floor for the region's radius, for small parts") != Change::none)
        changed = "focal_radius";
    auto order = static_cast<float>(region.dent.order);
    if (setting("Order", &order, {-16, 16, 0, "%.0f"}, "Regions apply in ascending order") != Change::none) {
        region.dent.order = static_cast<int32_t>(order);
        changed = "order";
    }
    row_label("Composition", em(6));
    int32_t picked = pick("##composition", compositions[region.dent.composition], 2,
                          [](int32_t i) { return compositions[i]; });
    tip("Reskinning, the default, dents the skin where earlier regions left it; Additive, where skinning "
        "left it");
    if (picked >= 0) {
        region.dent.composition = static_cast<flinch_composition>(picked);
        changed = "composition";
    }
    ImGui::SameLine();
    if (ImGui::Checkbox("Enabled", &region.dent.enabled))
        changed = "enabled";
    tip("Off, the region takes contacts and moves nothing. The default is on.");
    if (changed)
        w.edit = [&w, region, index, changed](flinch_error *error) {
            return edit_region(w.edited(), w.rig(), index, &region, changed, error);
        };
}

void chooser(Window &w, const region_list &all) {
    auto name_of = [&all](int32_t row) { return row == 0 ? "All regions" : all.regions[row - 1].name; };
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - em(11));
    int32_t picked = pick("##region", name_of(w.dents.region + 1), all.count + 1, name_of);
    tip("The part of the skin that these settings change");
    w.dents.region = picked >= 0 ? picked - 1 : w.dents.region;
    ImGui::SameLine();
    float width = std::floor((ImGui::GetContentRegionAvail().x - 1) / 2);
    w.dents.detailed &= !toggle("Simple", !w.dents.detailed, width);
    ImGui::SameLine(0, 1);
    w.dents.detailed |= toggle("Detailed", w.dents.detailed, width);
}

void simple_notes(Window &w, const flinch_region_def &region) {
    flinch_tuning tuning = w.edited()->profile->tuning;
    heading("The whole character");
    if (setting("Intensity", &tuning.intensity, {0, 4, flinch_default_profile().tuning.intensity},
                "Scales every dent, in every region") != Change::none)
        w.edit = [&w, tuning](flinch_error *error) {
            return edit_tuning(w.edited(), &tuning, "intensity", error);
        };
    ImGui::Dummy({0, em(0.5f)});
    wrapped("The dials work on top of the detailed settings, and never rewrite them. The grey line is the "
            "default shape.");
    ImGui::Dummy({0, em(0.2f)});
    wrapped("To tune by eye: hit, press R to repeat the hit and F to move in on it, and slow time down.");
    const flinch_region_info *info =
        flinch_region_set_info(flinch_rig_regions(w.rig()), flinch_rig_find_region(w.rig(), region.name));
    ImGui::Dummy({0, em(0.2f)});
    if (info && info->coarse)
        wrapped("This region has too few vertices to take the shape. The dent shader draws it here; a game "
                "needs its fragment function to match.",
                color::amber);
}

} // namespace

void dents_panel(Window &w) {
    region_list all = edited_regions(w.edited(), w.rig());
    if (!flinch_rig_regions(w.rig()) || all.count == 0)
        return wrapped("This model has no skin to dent.");
    if (w.dents.region >= all.count)
        w.dents.region = EVERY_REGION;
    chooser(w, all);
    int32_t index = shown_region(w, all);
    const flinch_region_def &region = all.regions[index];
    float rows = ImGui::GetFrameHeightWithSpacing() * 17 + em(3.6f);
    plot(w, region,
         std::clamp(w.dents.detailed ? ImGui::GetContentRegionAvail().y - rows : em(12), em(5), em(12)));
    heading(w.dents.region == EVERY_REGION ? format("Dials of all regions, as on %s", region.name).c_str()
                                           : "Dials");
    setting_rows(w, region, w.dents.region, true);
    if (!w.dents.detailed)
        return simple_notes(w, region);
    heading(format("Shape of %s", region.name).c_str());
    setting_rows(w, region, index, false);
    region_rows(w, region, index);
}

} // namespace ui
