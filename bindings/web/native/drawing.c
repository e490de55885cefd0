/* What goes into a character's bone texture. */
#include "web.h"

#include "base/wasm.h"

/* Column 3 of the product adds the left's own. */
static inline v128_t combine(const v128_t columns[4], v128_t x, v128_t y, v128_t z) {
    return add(add(mul(columns[0], x), mul(columns[1], y)), mul(columns[2], z));
}

#define LANE(row, lane) wasm_i32x4_shuffle(row, row, lane, lane, lane, lane)
#define COLUMN(lane) combine(world, LANE(x, lane), LANE(y, lane), LANE(z, lane))

void flinch_web_bone_matrices(const web_skin *skin, const mat3x4 *joints, const mat3x4 *to_world,
                              float *out) {
    v128_t world[4] = {wasm_v128_load(to_world->m[0]), wasm_v128_load(to_world->m[1]),
                       wasm_v128_load(to_world->m[2]), wasm_f32x4_const(0, 0, 0, 1)};
    transpose(world);
    for (const flinch_bone *bone = skin->bones, *end = bone + skin->bone_count; bone < end;
         bone++, out += 16) {
        const mat3x4 *joint = &joints[bone->joint], *bind = &bone->inverse_bind;
        v128_t a = wasm_v128_load(bind->m[0]), b = wasm_v128_load(bind->m[1]), c = wasm_v128_load(bind->m[2]);
        v128_t x = row_product(joint->m[0], a, b, c), y = row_product(joint->m[1], a, b, c);
        v128_t z = row_product(joint->m[2], a, b, c);
        wasm_v128_store(out, COLUMN(0));
        wasm_v128_store(out + 4, COLUMN(1));
        wasm_v128_store(out + 8, COLUMN(2));
        wasm_v128_store(out + 12, add(COLUMN(3), world[3]));
    }
}

static uint32_t region_bits(const flinch_dent_block *block, uint32_t bone) {
    uint32_t width = FLINCH_DENT_BLOCK_REGIONS >> block->bone_shift;
    uint32_t word = block->bone_regions[bone >> block->bone_shift];
    return word >> bone * width % FLINCH_DENT_BLOCK_REGIONS & ((1u << width) - 1);
}

int32_t flinch_web_dents(const flinch_world *world, flinch_character_id id, const web_skin *skin, float *bits,
                         float *shapes) {
    _Static_assert(sizeof(flinch_dent_shape) == WEB_SHAPE_FLOATS * sizeof(float), "a shape is four texels");
    const flinch_dents *dents = flinch_character_dents(world, id);
    flinch_dent_block block;
    if (!dents || !flinch_dents_live(dents) || flinch_character_dent_block(world, id, &block) != FLINCH_OK)
        return 0;
    for (int32_t i = 0; i < skin->bone_count; i++)
        bits[i] = skin->mesh_bones[i] < 0 ? 0 : (float)region_bits(&block, (uint32_t)skin->mesh_bones[i]);
    /* A GPU may flush the bits of a small integer, taken as a float, to zero. */
    for (int32_t i = 0; i < block.shape_count; i++, shapes += WEB_SHAPE_FLOATS) {
        memcpy(shapes, &block.shapes[i], sizeof block.shapes[i]);
        shapes[offsetof(flinch_dent_shape, region_bit) / sizeof(float)] = (float)block.shapes[i].region_bit;
        shapes[offsetof(flinch_dent_shape, additive) / sizeof(float)] = (float)block.shapes[i].additive;
    }
    return block.shape_count;
}
