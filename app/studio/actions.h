/* What the user can do to a character, as a scene's actions. But for hits and pulls, they go to the subject.
 */
#ifndef FLINCH_APP_STUDIO_ACTIONS_H
#define FLINCH_APP_STUDIO_ACTIONS_H

#include "studio/studio.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ragdoll_preset {
    PRESET_SECONDARY_MOTION,
    PRESET_UPPER_BODY,
    PRESET_LIMP_ARM,
    PRESET_DEATH,
    PRESET_COUNT
} ragdoll_preset;

/* Where a ray meets the skin. */
typedef struct touch {
    int32_t character; /* FLINCH_NONE if it meets none */
    int32_t joint, region;
    flinch_dvec3 point;
    flinch_vec3 normal, direction;
} touch;

/* How one body, or it and all below it, should behave. */
typedef struct body_setting {
    bool simulated;
    float weight, drive;
} body_setting;

/* The ray is as long as `motion`. */
touch studio_touch(const studio *self, flinch_dvec3 origin, flinch_vec3 motion);
flinch_character_info studio_character(const studio *self, int32_t character);
const char *joint_name(const flinch_rig *rig, int32_t joint);

/* `speed` is impulse per kilogram of the character, in m/s. */
void studio_hit(studio *self, const touch *where, float speed);
/* Throws a ball at the touched point, whose blow has about that speed. */
void studio_throw(studio *self, const touch *where, float speed);
/* Drags the touched body toward `target`. */
void studio_pull(studio *self, const touch *held, flinch_dvec3 target);
/* For let_go, get_up and kill. */
void studio_order(studio *self, scene_verb verb, int32_t character);
void studio_set_body(studio *self, int32_t body, bool all_below, body_setting setting);
/* `section` may be NULL. */
void studio_play_montage(studio *self, const char *montage, const char *section, double rate, bool mirror);
/* Sets a warp target `distance` away, at `bearing` radians to the left of the way that the subject faces, and
 * facing on that way. A distance of 0 clears it. */
void studio_aim_warp(studio *self, const char *name, float distance, float bearing);
void studio_stop_montage(studio *self, const char *montage);

const char *preset_name(ragdoll_preset preset);
const char *preset_help(ragdoll_preset preset);
/* False if the rig lacks the joint that it needs. */
bool preset_fits(const flinch_rig *rig, ragdoll_preset preset);
void studio_apply_preset(studio *self, ragdoll_preset preset);

#ifdef __cplusplus
}
#endif
#endif
