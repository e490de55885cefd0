#ifndef FLINCH_APP_STUDIO_DENSITY_HPP
#define FLINCH_APP_STUDIO_DENSITY_HPP

namespace ui {

/* How much larger than usual a program should draw itself, in quarters. Call it after SDL_Init. */
float density_scale();

} // namespace ui

#endif
