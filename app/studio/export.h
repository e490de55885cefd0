/* Writes the last hit to a file, a frame at a time, so that the window goes on meanwhile. */
#ifndef FLINCH_APP_STUDIO_EXPORT_H
#define FLINCH_APP_STUDIO_EXPORT_H

#include "render/render.h"
#include "studio/studio.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum export_kind {
    EXPORT_SCENE,
    EXPORT_GIF,
    EXPORT_CLIP,
    EXPORT_KIND_COUNT
} export_kind;

typedef struct export_def {
    export_kind kind;
    const char *path;
    renderer *painter; /* for a GIF; NULL makes one */
    float yaw, pitch;  /* of a GIF's camera, in the world */
} export_def;

typedef struct hit_export hit_export;

/* It has the profile as it is now. Finish or destroy it before the studio opens anything else. */
flinch_status export_create(studio *from, const export_def *def, hit_export **made, flinch_error *error);
void export_destroy(hit_export *self);
/* The step that brings the progress to 1 writes the file. */
flinch_status export_step(hit_export *self, flinch_error *error);
double export_progress(const hit_export *self);

#ifdef __cplusplus
}
#endif
#endif
