/* The controls that lists of things in a profile are made of. Each returns whether it was changed. */
#ifndef FLINCH_APP_STUDIO_ROWS_HPP
#define FLINCH_APP_STUDIO_ROWS_HPP

#include "studio/window/ui.hpp"

namespace ui {

bool number(const char *id, double *value, double low, double high, const char *pattern, float width,
            const char *help);
/* True once a new name has been typed. It is in `typed` until the next is. */
bool name_field(std::string &typed, const char *name, float width);
/* What is left of a row that ends in a remove button. */
float rest_but_remove();
bool remove_button(bool enabled);
/* A heading with a button to add one more. */
bool list_heading(const char *title, const char *help);
/* Draws each row of the montage's list under an id of its own. A row returns what it changed, or NULL. */
void rows(Window &w, const char *id, const int32_t &count, const char *(*row)(MontageState &, int32_t));

bool pick_word(const char *id, int32_t *index, std::initializer_list<const char *> words, float width);
/* `words` name the enum's values, in order. */
template <typename Enum>
bool pick_value(const char *id, Enum *value, std::initializer_list<const char *> words, float width) {
    auto index = static_cast<int32_t>(*value);
    bool picked = pick_word(id, &index, words, width);
    *value = static_cast<Enum>(index);
    return picked;
}
/* Among the rig's roles and joints. Returns the name that was picked, or NULL. */
const char *pick_joint(const char *id, const flinch_rig *rig, const char *present, float width);
bool root_motion_rows(const flinch_rig *rig, bool *root_motion, bool *turns, const char **joint);

} // namespace ui

#endif
