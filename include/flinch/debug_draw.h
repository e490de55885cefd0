/* Lines that show what Flinch is doing, for the game to draw. */
#ifndef FLINCH_DEBUG_DRAW_H
#define FLINCH_DEBUG_DRAW_H

#include "flinch/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct flinch_debug_draw_def {
    /** The ends are in world space, and the colour is 0xRRGGBB. */
    void (*line)(void *user, flinch_dvec3 from, flinch_dvec3 to, uint32_t color);
    void *user;
    flinch_character_id only; /**< if not zero, no other character is drawn */
    bool skeleton;
    bool bodies; /**< from blue at weight 0 to red at 1 */
    bool limits;
    bool contacts; /**< each dent's normal and ring */
    bool capsule;  /**< the standing capsule: where it is, where a get-up will end, or in red where it did not
                      fit */
    bool steps;    /**< where each foot of a stagger will land, and its way there */
    uint64_t reserved[4];
} flinch_debug_draw_def;

/** Everything but `steps` is on. */
FLINCH_API flinch_debug_draw_def flinch_default_debug_draw_def(void);
FLINCH_API flinch_status flinch_debug_draw(flinch_world *world, const flinch_debug_draw_def *def);

#ifdef __cplusplus
}
#endif
#endif
