/* The profile's slots, and their masks. */
#include "studio/window/rows.hpp"

#include <algorithm>

namespace ui {
namespace {

using Mask = std::vector<flinch_mask_def>;

/* The first joint that the mask does not name yet; the spine if it can be. */
const char *unmasked_joint(const flinch_rig *rig, const Mask &mask) {
    auto is_free = [&](const char *name) {
        int32_t joint = flinch_rig_find_joint(rig, name);
        return joint != FLINCH_NONE &&
               std::none_of(mask.begin(), mask.end(), [&](const flinch_mask_def &entry) {
                   return flinch_rig_find_joint(rig, entry.joint) == joint;
               });
    };
    const char *name = "spine";
    int32_t count = flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->joint_count;
    for (int32_t joint = 0; !is_free(name) && joint < count; joint++)
        name = joint_name(rig, joint);
    return is_free(name) ? name : nullptr;
}

bool mask_rows(const flinch_rig *rig, Mask &mask) {
    bool changed = false;
    for (size_t i = 0; i < mask.size(); i++) {
        ImGui::PushID(static_cast<int>(i));
        const char *joint = pick_joint("##joint", rig, mask[i].joint, std::round(rest_but_remove() * 0.55f));
        if (joint && std::none_of(mask.begin(), mask.end(), [joint](const flinch_mask_def &entry) {
                return strcmp(entry.joint, joint) == 0;
            })) {
            mask[i].joint = joint;
            changed = true;
        }
        ImGui::SameLine();
        ImGui::SetNextItemWidth(rest_but_remove());
        changed |= slider("##weight", &mask[i].weight, {0, 1});
        tip("Of this joint and all below it, down to the next that is listed");
        if (remove_button(true)) {
            mask.erase(mask.begin() + static_cast<ptrdiff_t>(i));
            changed = true;
        }
        ImGui::PopID();
    }
    const char *free = unmasked_joint(rig, mask);
    if (button(mask.empty() ? "Mask it: it has the whole body" : "Add a joint",
               "Joints that the mask does not reach have no weight", -FLT_MIN, free)) {
        mask.push_back({free, 1, {}});
        changed = true;
    }
    return changed;
}

void slot_rows(Window &w, flinch_slot_def slot) {
    const char *name = slot.name, *changed = nullptr;
    heading(name);
    row_label("Name");
    if (name_field(w.montage.typed, name, rest_but_remove())) {
        slot.name = w.montage.typed.c_str();
        changed = "a slot's name";
    }
    if (remove_button(true))
        w.edit = [&w, name](flinch_error *error) {
            return edit_slot(w.edited(), name, nullptr, "removing a slot", error);
        };
    row_label("Group");
    ImGui::PushID("group");
    if (name_field(w.montage.typed, slot.group ? slot.group : "default", share(2))) {
        slot.group = w.montage.typed.c_str();
        changed = "a slot's group";
    }
    tip("Montages of one group interrupt each other");
    ImGui::PopID();
    ImGui::SameLine();
    changed = ImGui::Checkbox("Additive", &slot.additive) ? "a slot" : changed;
    tip("Adds how each clip differs from its first frame");
    Mask mask(slot.mask, slot.mask + slot.mask_count);
    changed = mask_rows(w.rig(), mask) ? "a mask" : changed;
    if (changed)
        w.edit = [&w, name, slot, mask, changed](flinch_error *error) mutable {
            slot.mask = mask.data();
            slot.mask_count = static_cast<int32_t>(mask.size());
            return edit_slot(w.edited(), name, &slot, changed, error);
        };
}

} // namespace

void slots_page(Window &w) {
    const flinch_profile *profile = w.edited()->profile;
    wrapped("A slot is a layer of the pose. They apply in this order, after \"default\".");
    for (int32_t i = 0; i < profile->slot_count; i++) {
        ImGui::PushID(i);
        slot_rows(w, profile->slots[i]);
        ImGui::PopID();
    }
    ImGui::Dummy({0, em(0.3f)});
    if (button("New slot", "Choose it in a montage's Slot", -FLT_MIN,
               profile->slot_count < FLINCH_MAX_SLOTS - 1))
        w.edit = [&w](flinch_error *error) {
            std::string name = "slot_1";
            for (int number = 2; authored_slot(w.edited(), name.c_str()); number++)
                name = format("slot_%d", number);
            flinch_slot_def def = flinch_default_slot_def(name.c_str());
            return edit_slot(w.edited(), def.name, &def, "a new slot", error);
        };
}

} // namespace ui
