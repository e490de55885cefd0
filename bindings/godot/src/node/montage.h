/* FlinchMontage: a resource that says how to play an Animation. */
#ifndef FLINCH_GODOT_MONTAGE_H
#define FLINCH_GODOT_MONTAGE_H

#include "gd/class.h"

extern gd_class montage_class;

typedef struct montage_settings {
    const char *name, *from_bone;
    gd_object animation;
    double blend_in, blend_out;
    bool additive, hold_last_pose, root_motion, root_turns;
} montage_settings;

/* Anything but a FlinchMontage gives no name and no animation. */
montage_settings montage_read(gd_variant montage);

#endif
