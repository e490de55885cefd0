#include "cook/clip_check.h"

#include <math.h>

/* Products of packed components are summed in 16 bits, where a unit rotation's square is this. */
#define PACKED_SQUARE 16384
#define PACKED_SLACK 16

static float square_of(const pose_row *block, int i) {
    return block[0].lane[i] * block[0].lane[i] + block[1].lane[i] * block[1].lane[i] +
           block[2].lane[i] * block[2].lane[i] + block[3].lane[i] * block[3].lane[i];
}

static bool is_unit(float square) {
    return fabsf(square - 1) < 1e-4f;
}

bool flinch_blocks_are_unit(const pose_row *rotations, int32_t block_count) {
    uint32_t all = 1;
    for (int32_t block = 0; block < block_count; block++)
        for (int i = 0; i < POSE_LANES; i++)
            all &= is_unit(square_of(&rotations[4 * block], i));
    return all;
}

/* Over a block's frames. */
typedef struct extremes {
    int16_t least_square[POSE_LANES], most_square[POSE_LANES], least_dot[POSE_LANES], bits[POSE_LANES];
} extremes;

static inline int16_t high_product(int16_t a, int16_t b) {
    return (int16_t)(a * b >> 16);
}

static inline int16_t packed_dot(const packed_block *a, const packed_block *b, int i) {
    return (int16_t)(high_product(a->component[0][i], b->component[0][i]) +
                     high_product(a->component[1][i], b->component[1][i]) +
                     high_product(a->component[2][i], b->component[2][i]) +
                     high_product(a->component[3][i], b->component[3][i]));
}

/* Most of a load is spent here. The inner loop is shaped to become one pass of 16-bit vectors. */
static extremes find_extremes(const packed_block *blocks, size_t count, size_t stride) {
    extremes found = {0};
    for (int i = 0; i < POSE_LANES; i++)
        found.least_square[i] = PACKED_SQUARE;
    const packed_block *before = blocks;
    for (size_t frame = 0; frame < count; frame++) {
        const packed_block *now = &blocks[frame * stride];
        for (int i = 0; i < POSE_LANES; i++) {
            int16_t square = packed_dot(now, now, i), dot = packed_dot(now, before, i);
            found.least_square[i] = square < found.least_square[i] ? square : found.least_square[i];
            found.most_square[i] = square > found.most_square[i] ? square : found.most_square[i];
            found.least_dot[i] = dot < found.least_dot[i] ? dot : found.least_dot[i];
            found.bits[i] = (int16_t)(found.bits[i] | now->component[0][i] | now->component[1][i] |
                                      now->component[2][i] | now->component[3][i]);
        }
        before = now;
    }
    return found;
}

bool flinch_frames_turn_soundly(const clip_frames *frames) {
    uint32_t all = 1;
    for (int32_t place = 0; place < frames->block_count; place++) {
        extremes found =
            find_extremes(&frames->packed[place], (size_t)frames->count, (size_t)frames->block_count);
        for (int i = 0; i < POSE_LANES; i++) {
            float still = square_of(&frames->still[4 * place], i);
            bool turns = (still == 0) & (found.least_square[i] >= PACKED_SQUARE - PACKED_SLACK) &
                         (found.most_square[i] <= PACKED_SQUARE + PACKED_SLACK) &
                         (found.least_dot[i] >= -PACKED_SLACK);
            all &= turns | (is_unit(still) & !found.bits[i]);
        }
    }
    return all;
}
