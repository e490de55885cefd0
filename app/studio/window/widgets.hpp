/* The studio's look, and its controls. Sizes are in `em`s, so that everything scales with the text. */
#ifndef FLINCH_APP_STUDIO_WIDGETS_HPP
#define FLINCH_APP_STUDIO_WIDGETS_HPP

#include "studio/window/text.hpp"

#include <cmath>
#include <cstdint>
#include <functional>
#include <imgui.h>

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
    return {a.x + b.x, a.y + b.y};
}
inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
    return {a.x - b.x, a.y - b.y};
}

namespace ui {

namespace color {
constexpr ImU32 panel = IM_COL32(27, 30, 36, 255), well = IM_COL32(19, 21, 26, 255),
                line = IM_COL32(52, 57, 68, 255), control = IM_COL32(44, 49, 59, 255),
                hover = IM_COL32(58, 65, 78, 255), fill = IM_COL32(52, 96, 150, 255),
                text = IM_COL32(224, 228, 235, 255), dim = IM_COL32(143, 152, 168, 255),
                blue = IM_COL32(104, 168, 240, 255), amber = IM_COL32(255, 180, 84, 255),
                red = IM_COL32(240, 112, 102, 255), green = IM_COL32(116, 199, 140, 255);
}

void apply_style(float scale);
ImU32 faded(ImU32 of, float alpha);
inline float em(float count = 1) {
    return std::round(ImGui::GetFontSize() * count);
}
/* The width of each of `count` controls that share what is left of a row. */
float share(int count);

/* All of these take users' text as it is. */
void text(const char *words, ImU32 tint = color::text);
void wrapped(const char *words, ImU32 tint = color::dim);
/* On the window's draw list; `align` is 0 to start at `at`, 0.5 to be centred on it, and 1 to end there. */
void paint_text(ImVec2 at, ImU32 tint, const std::string &words, float align = 0);
/* For the last control. */
void tip(const std::string &words);
void heading(const char *words);
/* Starts a row: a label, with the next control filling the rest but for `spare`. */
void row_label(const char *label, float spare = 0);
bool choice(const char *words, bool chosen);
/* A drop-down list of `count` names. Returns the one that was picked, or -1. */
int32_t pick(const char *id, const char *present, int32_t count,
             const std::function<const char *(int32_t)> &name_of);

/* Labels here are the studio's own. */
bool button(const char *label, const char *help, float width = 0, bool enabled = true);
bool toggle(const char *label, bool on, float width = 0);
bool reset_button(bool enabled, const std::string &help);

struct Range {
    float low, high, initial = NAN;
    const char *pattern = "%.2f";
    bool logarithmic = false;
};

enum class Change {
    none,
    value,
    reset
};

/* A slider that fills from 0, with a mark at its default. */
bool slider(const char *id, float *value, const Range &range);
/* A row with a label, a slider, a reset button and a tooltip. A reset writes the default. */
Change setting(const char *label, float *value, const Range &range, const char *help);

} // namespace ui

#endif
