/* Pictures of a runner's scene, gathered into an animated picture, a contact sheet, or both. */
#ifndef FLINCH_APP_FILM_H
#define FLINCH_APP_FILM_H

#include "record/scene_view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct film film;

typedef struct film_def {
    const scene *shown;
    renderer *painter;    /* borrowed; NULL makes one that needs no display */
    const char *gif_path; /* either may be NULL */
    const char *png_path;
    int32_t width, height; /* of a frame or a cell; 0 chooses */
    int32_t cell_count;
    int32_t delay; /* of a frame, in hundredths of a second */
    uint32_t overlays;
} film_def;

typedef struct film_caption {
    const char *title;
    const char *detail; /* may be NULL */
} film_caption;

/* Refuses a path that cannot be written, before any work is done. */
flinch_status film_create(const film_def *def, film **made, flinch_error *error);
void film_destroy(film *self);

scene_view *film_view(const film *self);
/* Width over height, of a frame or of a cell. */
float film_frame_aspect(const film *self);
float film_cell_aspect(const film *self);

/* Each does nothing if its file was not asked for. */
flinch_status film_add_frame(film *self, const runner *run, const camera *from, film_caption caption,
                             flinch_error *error);
void film_add_cell(film *self, const runner *run, const camera *from, const char *caption);
flinch_status film_write(film *self, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
