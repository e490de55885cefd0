#include "studio/window/density.hpp"

#include <SDL.h>
#include <X11/Xlib.h>
#include <algorithm>
#include <cmath>

namespace ui {

/* Wayland scales a window itself. X11 does not: a desktop's setting is in Xft.dpi, which SDL passes over for
 * the screen's physical density. */
float density_scale() {
    Display *display = SDL_strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0 ? XOpenDisplay(nullptr) : nullptr;
    if (!display)
        return 1;
    float dots_per_inch = 96;
    if (const char *setting = XGetDefault(display, "Xft", "dpi"))
        dots_per_inch = static_cast<float>(SDL_atoi(setting));
    else
        SDL_GetDisplayDPI(0, nullptr, &dots_per_inch, nullptr);
    XCloseDisplay(display);
    return std::clamp(std::floor(dots_per_inch / 96 * 4 + 0.25f) / 4, 1.0f, 4.0f);
}

} // namespace ui
