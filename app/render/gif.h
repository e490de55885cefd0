/* Animated pictures, in one palette that is chosen from all of their frames. */
#ifndef FLINCH_APP_GIF_H
#define FLINCH_APP_GIF_H

#include "render/picture.h"

typedef struct gif gif;

flinch_status gif_create(int32_t width, int32_t height, gif **made, flinch_error *error);
void gif_destroy(gif *self);
flinch_status gif_add(gif *self, const picture *frame, flinch_error *error);
/* Each frame shows for `delay` hundredths of a second. The file appears whole or not at all. */
flinch_status gif_write(gif *self, const char *path, int32_t delay, flinch_error *error);

#endif
