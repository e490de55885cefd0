/* A dent block's table of the regions that each bone is in. It has a fixed size, so more bones get fewer
 * bits. */
#ifndef FLINCH_DENT_BONE_TABLE_H
#define FLINCH_DENT_BONE_TABLE_H

#include "flinch/dent.h"

#define MAX_BONE_SHIFT 4
_Static_assert(FLINCH_DENT_BLOCK_BONES << MAX_BONE_SHIFT >= FLINCH_MAX_BONES, "every bone has a bit");

typedef struct bone_table {
    const uint16_t *words;
    uint32_t shift;
} bone_table;

static inline bone_table block_bones(const flinch_dent_block *block) {
    return (bone_table){block->bone_regions, block->bone_shift};
}

static inline uint32_t bits_for_a_bone(uint32_t shift) {
    return FLINCH_DENT_BLOCK_REGIONS >> shift;
}

/* Where a bone's bits start in its word. */
static inline uint32_t first_bit_of(uint32_t bone, uint32_t shift) {
    return bone * bits_for_a_bone(shift) % FLINCH_DENT_BLOCK_REGIONS;
}

static inline uint32_t regions_of_bone(bone_table table, uint32_t bone) {
    if (bone >> table.shift >= FLINCH_DENT_BLOCK_BONES)
        return 0;
    if (table.shift == 0)
        return table.words[bone];
    return (uint32_t)table.words[bone >> table.shift] >> first_bit_of(bone, table.shift) &
           ((1u << bits_for_a_bone(table.shift)) - 1);
}

#endif
