/* Pictures in memory: captions, contact sheets and PNG files. */
#ifndef FLINCH_APP_PICTURE_H
#define FLINCH_APP_PICTURE_H

#include "flinch/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* RGBA bytes, top row first. Colours are given as 0xRRGGBBAA. */
typedef struct picture {
    int32_t width, height;
    uint8_t *pixels;
} picture;

typedef struct font font;

/* Cells in rows, each with its time and a caption. */
typedef struct sheet {
    picture page;
    struct font *font;
    int32_t cell_width, cell_height, columns, capacity, count;
} sheet;

flinch_status picture_create(int32_t width, int32_t height, picture *made, flinch_error *error);
void picture_destroy(picture *self);
/* Blends, and clips to the picture. */
void picture_fill(picture *self, int32_t x, int32_t y, int32_t width, int32_t height, uint32_t color);
/* The file appears whole or not at all. */
flinch_status picture_write_png(const picture *self, const char *path, flinch_error *error);

flinch_status font_create(font **made, flinch_error *error);
void font_destroy(font *self);
/* Writes UTF-8 with its top left at x and y, and stops short of `right`. Gives the x at which it ended. */
int32_t picture_text(picture *self, const font *face, const char *text, int32_t x, int32_t y, int32_t right,
                     float size, uint32_t color);

flinch_status sheet_create(int32_t cell_count, int32_t cell_width, int32_t cell_height, sheet *made,
                           flinch_error *error);
void sheet_destroy(sheet *self);
/* `cell` has the sheet's cell size. Past the sheet's capacity, nothing is added. Write `page` when done. */
void sheet_add(sheet *self, const picture *cell, double time, const char *caption);

#ifdef __cplusplus
}
#endif
#endif
