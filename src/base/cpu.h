/* Which kernels this processor can run. The build defines FLINCH_HAS_AVX2 or FLINCH_HAS_NEON, and compiles
 * the files that end in _avx2.c or _neon.c, only where they can exist. */
#ifndef FLINCH_BASE_CPU_H
#define FLINCH_BASE_CPU_H

#include "flinch/base.h"

typedef enum cpu_kernels {
    CPU_SCALAR,
    CPU_AVX2, /* with FMA */
    CPU_NEON
} cpu_kernels;

/* Slow: ask when an asset is made, and keep the answer in it. */
cpu_kernels flinch_cpu_kernels(flinch_simd wanted);

#endif
