/* Which kernels this processor can run. The build defines FLINCH_HAS_AVX2, FLINCH_HAS_NEON or
 * FLINCH_HAS_WASM, and compiles the files that end in _avx2.c, _neon.c or _wasm.c, only where they can exist.
 */
#ifndef FLINCH_BASE_CPU_H
#define FLINCH_BASE_CPU_H

#include "flinch/base.h"

#if !defined(__GNUC__) && defined(_M_X64)
#include <xmmintrin.h>
#endif

typedef enum cpu_kernels {
    CPU_SCALAR,
    CPU_AVX2, /* with FMA and BMI1 */
    CPU_NEON,
    CPU_WASM
} cpu_kernels;

/* Slow: ask when an asset is made, and keep the answer in it. */
cpu_kernels flinch_cpu_kernels(flinch_simd wanted);

/* Starts to bring memory into the cache, where the compiler has a way to say so. A crowd's characters are too
 * far apart for the processor to foresee. GCC drops a call to a function that only prefetches. */
static inline void prefetch(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) {
#if defined(__GNUC__)
        __builtin_prefetch((const char *)memory + at);
#elif defined(_M_X64)
        _mm_prefetch((const char *)memory + at, _MM_HINT_T0);
#else
        (void)memory;
#endif
    }
}

#endif
