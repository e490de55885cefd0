/* Fonts, and users' text made safe to show. */
#ifndef FLINCH_APP_STUDIO_TEXT_HPP
#define FLINCH_APP_STUDIO_TEXT_HPP

#include <string>

namespace ui {

/* Before each frame. The font is drawn at its true size in pixels, and gains the characters that `shown` has
 * met. Returns whether the atlas was made anew. */
bool update_fonts(float pixels);

/* Text to be drawn as it is: never as a label or a format. What no font here can draw becomes an escape. */
std::string shown(const char *text);
/* The same, ending in an ellipsis where it would be wider than `width`. */
std::string fitted(const char *text, float width);
/* "dent_radius" gives "Dent radius". */
std::string title_of(const char *key);
__attribute__((format(printf, 1, 2))) std::string format(const char *pattern, ...);

} // namespace ui

#endif
