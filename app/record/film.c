#include "record/film.h"

#include "base/error.h"
#include "base/maths.h"
#include "render/gif.h"
#include "render/whole_file.h"

#include <stdlib.h>

#define MAX_SHEET_PIXELS 64000000

struct film {
    film_def def;
    renderer *own_painter;
    scene_view *view;
    font *face;
    gif *animation;
    sheet contacts;
    picture frame, cell;
};

static flinch_status start_animation(film *self, flinch_error *error) {
    const film_def *def = &self->def;
    TRY(picture_create(def->width ? def->width : 640, def->height ? def->height : 400, &self->frame, error));
    if (!def->gif_path)
        return FLINCH_OK;
    TRY(whole_file_check(def->gif_path, error));
    TRY(font_create(&self->face, error));
    return gif_create(self->frame.width, self->frame.height, &self->animation, error);
}

static flinch_status start_sheet(film *self, flinch_error *error) {
    const film_def *def = &self->def;
    int32_t side = def->cell_count <= 2 ? 720 : def->cell_count <= 12 ? 400 : 300; /* a sheet fits a screen */
    TRY(picture_create(def->width ? def->width : side, def->height ? def->height : side * 9 / 10, &self->cell,
                       error));
    if (!def->png_path)
        return FLINCH_OK;
    TRY(whole_file_check(def->png_path, error));
    if ((int64_t)def->cell_count * self->cell.width * self->cell.height > MAX_SHEET_PIXELS)
        return FAIL(error, FLINCH_OVER_LIMIT,
                    "%s: %d cells of %d by %d are over the limit of %d million pixels", def->png_path,
                    def->cell_count, self->cell.width, self->cell.height, MAX_SHEET_PIXELS / 1000000);
    return sheet_create(def->cell_count, self->cell.width, self->cell.height, &self->contacts, error);
}

static flinch_status start(film *self, flinch_error *error) {
    TRY(start_animation(self, error));
    TRY(start_sheet(self, error));
    if (!self->def.painter) {
        TRY(renderer_create_headless(&self->own_painter, error));
        self->def.painter = self->own_painter;
    }
    return scene_view_create(self->def.shown, &self->view, error);
}

flinch_status film_create(const film_def *def, film **made, flinch_error *error) {
    film *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for pictures");
    self->def = *def;
    flinch_status status = start(self, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        film_destroy(self);
    return status;
}

void film_destroy(film *self) {
    if (!self)
        return;
    scene_view_destroy(self->view);
    renderer_destroy(self->own_painter);
    font_destroy(self->face);
    gif_destroy(self->animation);
    sheet_destroy(&self->contacts);
    picture_destroy(&self->frame);
    picture_destroy(&self->cell);
    free(self);
}

scene_view *film_view(const film *self) {
    return self->view;
}

/* The part of a frame above its caption. */
static picture view_of(const film *self) {
    const picture *frame = &self->frame;
    return (picture){frame->width, frame->height - max_i(frame->height / 13, 20), frame->pixels};
}

float film_frame_aspect(const film *self) {
    return (float)self->frame.width / (float)view_of(self).height;
}

float film_cell_aspect(const film *self) {
    return (float)self->cell.width / (float)self->cell.height;
}

static void shoot(film *self, const runner *run, const camera *from, picture *into) {
    render_scene seen = scene_view_capture(self->view, run, from, self->def.overlays);
    renderer_draw_picture(self->def.painter, &seen, into);
}

flinch_status film_add_frame(film *self, const runner *run, const camera *from, film_caption caption,
                             flinch_error *error) {
    if (!self->animation)
        return FLINCH_OK;
    picture *frame = &self->frame, view = view_of(self);
    shoot(self, run, from, &view);
    int32_t top = view.height, bar = frame->height - top;
    float size = (float)bar * 0.58f;
    picture_fill(frame, 0, top, frame->width, bar, 0x14171cff);
    int32_t end = picture_text(frame, self->face, caption.title, bar / 2, top + bar / 5, frame->width, size,
                               0xffb454ff);
    if (caption.detail)
        picture_text(frame, self->face, caption.detail, end + bar / 2, top + bar / 5, frame->width, size,
                     0xdde2eaff);
    return gif_add(self->animation, frame, error);
}

void film_add_cell(film *self, const runner *run, const camera *from, const char *caption) {
    if (!self->def.png_path)
        return;
    shoot(self, run, from, &self->cell);
    sheet_add(&self->contacts, &self->cell, runner_time(run), caption);
}

flinch_status film_write(film *self, flinch_error *error) {
    if (self->def.png_path)
        TRY(picture_write_png(&self->contacts.page, self->def.png_path, error));
    return self->animation ? gif_write(self->animation, self->def.gif_path, self->def.delay, error)
                           : FLINCH_OK;
}
