/* Four floats at once, in WebAssembly's SIMD. */
#ifndef FLINCH_BASE_WASM_H
#define FLINCH_BASE_WASM_H

#include "base/maths.h"

#include <wasm_simd128.h>

#define WASM_LANES 4

static inline v128_t add(v128_t a, v128_t b) {
    return wasm_f32x4_add(a, b);
}
static inline v128_t sub(v128_t a, v128_t b) {
    return wasm_f32x4_sub(a, b);
}
static inline v128_t mul(v128_t a, v128_t b) {
    return wasm_f32x4_mul(a, b);
}

static inline void transpose(v128_t rows[4]) {
    v128_t low01 = wasm_i32x4_shuffle(rows[0], rows[1], 0, 4, 1, 5);
    v128_t low23 = wasm_i32x4_shuffle(rows[2], rows[3], 0, 4, 1, 5);
    v128_t high01 = wasm_i32x4_shuffle(rows[0], rows[1], 2, 6, 3, 7);
    v128_t high23 = wasm_i32x4_shuffle(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = wasm_i64x2_shuffle(low01, low23, 0, 2);
    rows[1] = wasm_i64x2_shuffle(low01, low23, 1, 3);
    rows[2] = wasm_i64x2_shuffle(high01, high23, 0, 2);
    rows[3] = wasm_i64x2_shuffle(high01, high23, 1, 3);
}

/* One row of an affine product, by the steps of mat_mul in its order, so that the bits are the same. */
static inline v128_t row_product(const float left[4], v128_t x, v128_t y, v128_t z) {
    v128_t sum = add(mul(x, wasm_v128_load32_splat(left)), mul(y, wasm_v128_load32_splat(left + 1)));
    sum = add(sum, mul(z, wasm_v128_load32_splat(left + 2)));
    return add(sum, wasm_v128_and(wasm_v128_load(left), wasm_i32x4_const(0, 0, 0, -1)));
}

/* The rows of `right` are `stride` floats apart. */
static inline void store_product(mat3x4 *out, const mat3x4 *left, const float *right, int stride) {
    v128_t x = wasm_v128_load(right), y = wasm_v128_load(right + stride);
    v128_t z = wasm_v128_load(right + 2 * stride);
    for (int row = 0; row < 3; row++)
        wasm_v128_store(out->m[row], row_product(left->m[row], x, y, z));
}

#endif
