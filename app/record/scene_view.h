/* What a runner's scene looks like now: the link between the runner and the renderer. */
#ifndef FLINCH_APP_SCENE_VIEW_H
#define FLINCH_APP_SCENE_VIEW_H

#include "render/render.h"
#include "scene/runner.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct scene_view scene_view;

/* Overlays are a set of bits, by these numbers. */
typedef enum overlay {
    OVERLAY_SKELETON,
    OVERLAY_BODIES,
    OVERLAY_LIMITS,
    OVERLAY_REGIONS,
    OVERLAY_CONTACTS,
    OVERLAY_CAPSULE,
    OVERLAY_COUNT
} overlay;

const char *overlay_name(overlay which);
/* The colour of a region's mask, as 0xRRGGBBAA. */
uint32_t region_color(int32_t region);

/* Needs a renderer. It serves any runner with this scene's models, in order, and as many obstacles. */
flinch_status scene_view_create(const scene *shown, scene_view **made, flinch_error *error);
void scene_view_destroy(scene_view *self);

/* The skin of one character, or with FLINCH_NONE of all. Both results are valid until the next call. */
camera_subject scene_view_subject(scene_view *self, const runner *run, int32_t character);
render_scene scene_view_capture(scene_view *self, const runner *run, const camera *from, uint32_t overlays);

/* The camera's yaw that looks a character in the face, where the scene starts it. */
float character_front(const scene_character *character);
float character_height(const scene_character *character);
/* 1, or what brings a rig of an unlikely size to a likely one, since falls take real time. */
flinch_vec3 likely_scale(const flinch_rig *rig);

#ifdef __cplusplus
}
#endif
#endif
