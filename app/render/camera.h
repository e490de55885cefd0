/* A camera that orbits a point, and the way that it follows a subject. */
#ifndef FLINCH_APP_CAMERA_H
#define FLINCH_APP_CAMERA_H

#include "flinch/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The tangent of half the vertical field of view. */
#define CAMERA_SLOPE 0.27f

typedef struct camera {
    flinch_dvec3 target;
    float yaw;    /* 0 looks from +Z, a quarter turn from +X */
    float pitch;  /* positive looks down */
    float radius; /* half the height of the view, at the target */
} camera;

typedef struct camera_axes {
    flinch_vec3 right, up, back;
} camera_axes;

/* Points to keep in view. */
typedef struct camera_subject {
    const flinch_dvec3 *points;
    int32_t point_count;
    float margin;       /* around each point */
    float least_radius; /* of the view */
} camera_subject;

/* Eases a camera toward a goal. Start it as `{.now = ...}`. */
typedef struct camera_dolly {
    camera now;
    float velocity[6];
} camera_dolly;

camera_axes camera_axes_of(const camera *self);
flinch_dvec3 camera_eye(const camera *self);
/* The unit direction from the eye through a point of the view. Y runs from -1 at the bottom to 1 at the top,
 * and X has the same unit. */
flinch_vec3 camera_ray(const camera *self, float x, float y);
/* The reverse. False behind the eye. */
bool camera_project(const camera *self, flinch_dvec3 point, float *x, float *y);

/* The camera with these angles that just shows the subject. `aspect` is width over height. */
camera camera_framing(const camera_subject *subject, float yaw, float pitch, float aspect);
/* The camera moved as little as shows the subject, so that it is mostly still. */
camera camera_keeping(const camera *self, const camera_subject *subject, float aspect);
/* Moves as a critically damped spring that lags by about `lag` seconds, and comes to a true stop. */
void camera_dolly_move(camera_dolly *self, const camera *goal, float lag, float seconds);

#ifdef __cplusplus
}
#endif
#endif
