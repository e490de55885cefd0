/* Chooses the few colours that best stand for many. */
#ifndef FLINCH_APP_PALETTE_H
#define FLINCH_APP_PALETTE_H

#include "render/picture.h"

/* One short of GIF's limit, which leaves an index for "unchanged". */
#define PALETTE_SIZE 255

/* Colours are counted in cells of 7 bits a channel: any coarser, and smooth shading shows bands. */
#define PALETTE_CELLS (1 << 21)

/* Start it as zeros. */
typedef struct palette {
    uint32_t counts[PALETTE_CELLS];
    uint8_t indices[PALETTE_CELLS];
    uint8_t colors[PALETTE_SIZE][3];
    int32_t color_count;
} palette;

static inline uint32_t palette_cell(const uint8_t *color) {
    return (uint32_t)(color[0] >> 1 << 14 | color[1] >> 1 << 7 | color[2] >> 1);
}

void palette_count(palette *self, const picture *frame);
/* Fills in `colors`, and `indices` for each cell that was counted. False if memory ran out. */
bool palette_choose(palette *self);

#endif
