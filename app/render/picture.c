#include "render/picture.h"

#include "base/error.h"
#include "base/maths.h"
#include "render/embedded.h"
#include "render/whole_file.h"

#include <stb_image_write.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

#define GUTTER 2
#define CAPTION_HEIGHT 22

struct font {
    stbtt_fontinfo info;
};

flinch_status picture_create(int32_t width, int32_t height, picture *made, flinch_error *error) {
    *made = (picture){width, height, calloc((size_t)width * (size_t)height, 4)};
    if (!made->pixels)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for a picture of %d by %d", width, height);
    return FLINCH_OK;
}

void picture_destroy(picture *self) {
    free(self->pixels);
    *self = (picture){0};
}

static uint8_t *pixel_at(const picture *self, int32_t x, int32_t y) {
    return self->pixels + ((size_t)y * (size_t)self->width + (size_t)x) * 4;
}

static void blend(picture *self, int32_t x, int32_t y, uint32_t color, uint32_t coverage) {
    if (x < 0 || y < 0 || x >= self->width || y >= self->height)
        return;
    uint8_t *pixel = pixel_at(self, x, y);
    uint32_t alpha = (color & 255) * coverage / 255;
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)((pixel[i] * (255 - alpha) + (color >> (24 - 8 * i) & 255) * alpha + 127) / 255);
    pixel[3] = 255;
}

void picture_fill(picture *self, int32_t x, int32_t y, int32_t width, int32_t height, uint32_t color) {
    for (int32_t row = y; row < y + height; row++)
        for (int32_t column = x; column < x + width; column++)
            blend(self, column, row, color, 255);
}

static void put_bytes(void *stream, void *bytes, int size) {
    (void)fwrite(bytes, 1, (size_t)size, stream);
}

static bool put_png(FILE *stream, const void *contents) {
    const picture *self = contents;
    return stbi_write_png_to_func(put_bytes, stream, self->width, self->height, 4, self->pixels, 0);
}

flinch_status picture_write_png(const picture *self, const char *path, flinch_error *error) {
    return whole_file_write(path, put_png, self, error);
}

flinch_status font_create(font **made, flinch_error *error) {
    *made = malloc(sizeof **made);
    if (!*made)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for a font");
    stbtt_InitFont(&(*made)->info, embedded_font, 0);
    return FLINCH_OK;
}

void font_destroy(font *self) {
    free(self);
}

/* The next character of UTF-8. A broken one reads as the replacement character. */
static int next_character(const char **text) {
    int first = (unsigned char)*(*text)++;
    if (first < 0xc0)
        return first < 0x80 ? first : 0xfffd;
    int following = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    int code = first & (0x3f >> following);
    for (; following && (**text & 0xc0) == 0x80; following--)
        code = code << 6 | (*(*text)++ & 0x3f);
    return following ? 0xfffd : code;
}

static void draw_glyph(picture *self, const font *face, int code, float x, int32_t baseline, float scale,
                       uint32_t color) {
    int width = 0, height = 0, left = 0, top = 0;
    uint8_t *coverage = stbtt_GetCodepointBitmapSubpixel(&face->info, scale, scale, x - floorf(x), 0, code,
                                                         &width, &height, &left, &top);
    for (int i = 0; coverage && i < width * height; i++)
        blend(self, (int32_t)floorf(x) + left + i % width, baseline + top + i / width, color, coverage[i]);
    stbtt_FreeBitmap(coverage, NULL);
}

int32_t picture_text(picture *self, const font *face, const char *text, int32_t x, int32_t y, int32_t right,
                     float size, uint32_t color) {
    float scale = stbtt_ScaleForPixelHeight(&face->info, size), pen = (float)x;
    int ascent = 0;
    stbtt_GetFontVMetrics(&face->info, &ascent, NULL, NULL);
    while (*text) {
        int code = max_i(next_character(&text), ' '), advance = 0;
        stbtt_GetCodepointHMetrics(&face->info, code, &advance, NULL);
        if (pen + (float)advance * scale > (float)right)
            break;
        draw_glyph(self, face, code, pen, y + (int32_t)lroundf((float)ascent * scale), scale, color);
        pen += (float)advance * scale;
    }
    return (int32_t)ceilf(pen);
}

flinch_status sheet_create(int32_t cell_count, int32_t cell_width, int32_t cell_height, sheet *made,
                           flinch_error *error) {
    int32_t across = cell_width + GUTTER, down = cell_height + CAPTION_HEIGHT + GUTTER;
    int32_t rows = max_i((int32_t)lroundf(sqrtf((float)(cell_count * across) / ((float)down * 1.5f))), 1);
    if (rows > 2 && cell_count % rows != 0 && cell_count % (rows - 1) == 0) /* it leaves no gap */
        rows--;
    int32_t columns = max_i((cell_count + rows - 1) / rows, 1);
    *made = (sheet){
        .cell_width = cell_width, .cell_height = cell_height, .columns = columns, .capacity = cell_count};
    flinch_status status = font_create(&made->font, error);
    if (status == FLINCH_OK)
        status = picture_create(columns * across + GUTTER, rows * down + GUTTER, &made->page, error);
    if (status == FLINCH_OK)
        picture_fill(&made->page, 0, 0, made->page.width, made->page.height, 0x14171cff);
    else
        sheet_destroy(made);
    return status;
}

void sheet_destroy(sheet *self) {
    picture_destroy(&self->page);
    font_destroy(self->font);
    *self = (sheet){0};
}

void sheet_add(sheet *self, const picture *cell, double time, const char *caption) {
    if (self->count >= self->capacity)
        return;
    int32_t x = GUTTER + self->count % self->columns * (self->cell_width + GUTTER);
    int32_t y = GUTTER + self->count / self->columns * (self->cell_height + CAPTION_HEIGHT + GUTTER);
    for (int32_t row = 0; row < self->cell_height; row++)
        memcpy(pixel_at(&self->page, x, y + row), pixel_at(cell, 0, row), (size_t)self->cell_width * 4);
    char stamp[32];
    (void)snprintf(stamp, sizeof stamp, "%.2f s", time);
    int32_t top = y + self->cell_height + 3, right = x + self->cell_width - 2;
    x = picture_text(&self->page, self->font, stamp, x + 5, top, right, 15, 0xffb454ff);
    picture_text(&self->page, self->font, caption ? caption : "", x + 8, top, right, 15, 0xdde2eaff);
    self->count++;
}
