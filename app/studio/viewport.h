/* The studio's camera, and what the pointer does in its view. Points of the view are as camera_ray has them.
 */
#ifndef FLINCH_APP_STUDIO_VIEWPORT_H
#define FLINCH_APP_STUDIO_VIEWPORT_H

#include "record/scene_view.h"
#include "studio/actions.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum drag_kind {
    DRAG_NONE,
    DRAG_ORBIT,
    DRAG_PAN,
    DRAG_ZOOM,
    DRAG_PRESS, /* on the skin: a hit if it is let go there, a pull if it moves */
    DRAG_PULL
} drag_kind;

typedef struct view_point {
    float x, y;
} view_point;

/* Start it as zeros, and give it a strength. */
typedef struct viewport {
    camera_dolly dolly; /* `now` is what is shown */
    camera goal;
    float aspect;
    bool follows;   /* it keeps the character in view, until the user pans or zooms */
    float strength; /* of a click, as studio_hit has it */
    drag_kind drag;
    view_point pressed, pointer;
    touch held;
    stage_kind stage;
    scene_view *looks;
    uint64_t set_revision;
} viewport;

void viewport_free(viewport *self);
/* Once a frame, after studio_update. It needs a renderer. Returns false if there is nothing to draw with. */
bool viewport_update(viewport *self, studio *shown, float aspect, float seconds);

/* Shows the whole character, and follows it. */
void viewport_frame_all(viewport *self, const studio *shown);
/* A close-up of the last hit, if there is one. */
void viewport_frame_hit(viewport *self, const studio *shown);
/* `yaw` is from the character's front. */
void viewport_look_from(viewport *self, const studio *shown, float yaw, float pitch);
/* Positive steps move in. */
void viewport_zoom(viewport *self, float steps);

touch viewport_touch(const viewport *self, const studio *shown, view_point at);
/* DRAG_PRESS becomes an orbit where it misses the skin. */
void viewport_press(viewport *self, const studio *shown, drag_kind wanted, view_point at);
void viewport_move(viewport *self, studio *shown, view_point to);
/* At the skin under that point, or else at the subject's trunk. */
void viewport_throw(const viewport *self, studio *shown, view_point at);
void viewport_release(viewport *self, studio *shown);

#ifdef __cplusplus
}
#endif
#endif
