#include "render/gif.h"

#include "base/error.h"
#include "render/palette.h"
#include "render/whole_file.h"

#include <cgif.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A pixel keeps its last colour while that is this near in every channel, which makes the file smaller. */
#define UNSEEN_CHANGE 3

struct gif {
    palette palette;
    FILE *frames; /* they wait on disk until the palette is known */
    picture frame;
    uint8_t *indices;
    int32_t frame_count, delay;
};

static size_t pixel_count(const gif *self) {
    return (size_t)self->frame.width * (size_t)self->frame.height;
}

flinch_status gif_create(int32_t width, int32_t height, gif **made, flinch_error *error) {
    gif *self = calloc(1, sizeof *self);
    if (self && picture_create(width, height, &self->frame, error) == FLINCH_OK)
        self->indices = calloc(pixel_count(self), 1);
    if (self && self->indices)
        self->frames = tmpfile();
    if (!self || !self->frames) {
        error_write(error, FLINCH_CANNOT_WRITE, "cannot start an animated picture: %s", strerror(errno));
        gif_destroy(self);
        return FLINCH_CANNOT_WRITE;
    }
    *made = self;
    return FLINCH_OK;
}

void gif_destroy(gif *self) {
    if (!self)
        return;
    if (self->frames)
        (void)fclose(self->frames);
    picture_destroy(&self->frame);
    free(self->indices);
    free(self);
}

flinch_status gif_add(gif *self, const picture *frame, flinch_error *error) {
    if (fwrite(frame->pixels, 4, pixel_count(self), self->frames) != pixel_count(self))
        return FAIL(error, FLINCH_CANNOT_WRITE, "cannot keep a frame in a temporary file: %s",
                    strerror(errno));
    palette_count(&self->palette, frame);
    self->frame_count++;
    return FLINCH_OK;
}

static void index_frame(const gif *self, bool first) {
    for (size_t i = 0; i < pixel_count(self); i++) {
        const uint8_t *wanted = self->frame.pixels + i * 4, *shown = self->palette.colors[self->indices[i]];
        if (first || abs(wanted[0] - shown[0]) > UNSEEN_CHANGE || abs(wanted[1] - shown[1]) > UNSEEN_CHANGE ||
            abs(wanted[2] - shown[2]) > UNSEEN_CHANGE)
            self->indices[i] = self->palette.indices[palette_cell(wanted)];
    }
}

static int put_bytes(void *stream, const uint8_t *bytes, const size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? 0 : -1;
}

static bool put_gif(FILE *stream, const void *contents) {
    const gif *self = contents;
    CGIF_Config config = {.pGlobalPalette = (uint8_t *)self->palette.colors,
                          .attrFlags = CGIF_ATTR_IS_ANIMATED,
                          .width = (uint16_t)self->frame.width,
                          .height = (uint16_t)self->frame.height,
                          .numGlobalPaletteEntries = PALETTE_SIZE,
                          .pWriteFn = put_bytes,
                          .pContext = stream};
    CGIF_FrameConfig frame = {.pImageData = self->indices,
                              .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                              .delay = (uint16_t)self->delay};
    CGIF *encoder = cgif_newgif(&config);
    if (!encoder)
        return false;
    bool fine = fseek(self->frames, 0, SEEK_SET) == 0;
    for (int32_t i = 0; fine && i < self->frame_count; i++) {
        fine = fread(self->frame.pixels, 4, pixel_count(self), self->frames) == pixel_count(self);
        index_frame(self, i == 0);
        fine = fine && cgif_addframe(encoder, &frame) == CGIF_OK;
    }
    return cgif_close(encoder) == CGIF_OK && fine;
}

flinch_status gif_write(gif *self, const char *path, int32_t delay, flinch_error *error) {
    if (!self->frame_count)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "%s: there are no frames to write", path);
    if (!palette_choose(&self->palette))
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "%s: no memory to choose its colours", path);
    self->delay = delay;
    return whole_file_write(path, put_gif, self, error);
}
