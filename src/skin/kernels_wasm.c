/* A browser skins on the GPU, so only the matrices have a SIMD kernel: wide skinning would add to the
 * download and never run. */
#include "skin/kernels.h"

#include "base/wasm.h"

static void multiply_matrices(const flinch_bone *bones, int32_t count, const mat3x4 *joints,
                              mat3x4 *skinning) {
    for (int32_t i = 0; i < count; i++)
        store_product(&skinning[i], &joints[bones[i].joint], (const float *)&bones[i].inverse_bind, 4);
}

skin_kernels flinch_skin_kernels_wasm(void) {
    skin_kernels kernels = flinch_skin_kernels_scalar();
    kernels.matrices = multiply_matrices;
    return kernels;
}
