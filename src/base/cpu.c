#include "base/cpu.h"

#if defined(FLINCH_HAS_AVX2) && defined(_MSC_VER)
#include <intrin.h>

static cpu_kernels best_kernels(void) {
    enum {
        FMA = 1 << 12,
        OS_SAVES_STATE = 1 << 27,
        YMM_STATE = 6,
        BMI = 1 << 3,
        AVX2 = 1 << 5
    };
    int basic[4];
    int extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    bool usable = (basic[2] & OS_SAVES_STATE) && (_xgetbv(0) & YMM_STATE) == YMM_STATE;
    return usable && (basic[2] & FMA) && (extended[1] & BMI) && (extended[1] & AVX2) ? CPU_AVX2 : CPU_SCALAR;
}
#else
static cpu_kernels best_kernels(void) {
#if defined(FLINCH_HAS_AVX2)
    bool usable =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi");
    return usable ? CPU_AVX2 : CPU_SCALAR;
#elif defined(FLINCH_HAS_NEON)
    return CPU_NEON;
#elif defined(FLINCH_HAS_WASM)
    return CPU_WASM;
#else
    return CPU_SCALAR;
#endif
}
#endif

cpu_kernels flinch_cpu_kernels(flinch_simd wanted) {
    return wanted == FLINCH_SIMD_SCALAR ? CPU_SCALAR : best_kernels();
}

const char *flinch_simd_name(void) {
    static const char *const names[] = {
        [CPU_SCALAR] = "scalar", [CPU_AVX2] = "avx2", [CPU_NEON] = "neon", [CPU_WASM] = "wasm"};
    return names[best_kernels()];
}
