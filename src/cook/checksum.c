/* Fletcher's two sums, over each of four columns of 64-bit words. A word's high half is folded into its low
 * one first, so that no bit is only ever carried out of the top. It runs at the speed of memory, which a CRC
 * in plain C does not. */
#include "cook/file.h"

#define COLUMNS (COOKED_UNIT / sizeof(uint64_t))

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

uint64_t flinch_cooked_checksum(const void *file, size_t size) {
    assert(size % COOKED_UNIT == 0);
    const uint64_t *words = file;
    uint64_t sums[COLUMNS] = {0}, sums_of_sums[COLUMNS] = {0};
    for (size_t row = 1; row < size / COOKED_UNIT; row++)
        for (size_t i = 0; i < COLUMNS; i++) {
            uint64_t word = words[row * COLUMNS + i];
            sums[i] += word ^ word >> 32;
            sums_of_sums[i] += sums[i];
        }
    uint64_t hash = size;
    for (size_t i = 0; i < COLUMNS; i++)
        hash = mix(mix(hash, sums[i]), sums_of_sums[i]);
    return hash;
}
