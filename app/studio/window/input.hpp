/* SDL's events, passed to ImGui so that none is lost or misplaced however slow the frames are. */
#ifndef FLINCH_APP_STUDIO_INPUT_HPP
#define FLINCH_APP_STUDIO_INPUT_HPP

#include "studio/window/ui.hpp"

#include <SDL.h>

namespace ui {

class Input {
public:
    /* Takes events up to the first that ImGui needs a frame to see, and says whether there were any. */
    bool poll(Window &w);
    /* After the back end's NewFrame, which reads the mouse as it is now instead of as it was. */
    void apply(float pixels_per_point) const;

private:
    void take(Window &w, const SDL_Event &event);

    ImVec2 pointer = {-FLT_MAX, -FLT_MAX};
    bool buttons[3] = {};
    Uint16 modifiers = 0;
};

} // namespace ui

#endif
