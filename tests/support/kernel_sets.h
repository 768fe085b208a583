/* The sets of kernels that tests run on. */
#ifndef TESTS_SUPPORT_KERNEL_SETS_H
#define TESTS_SUPPORT_KERNEL_SETS_H

#include "kernels/kernels.h"

/* The AVX-512 source on SIMDe's portable intrinsics, if the build found them. */
extern const kernel_set emulated_avx512_kernels;

/* Those that this CPU runs, and then the emulated one; NULL past the last. */
static inline const kernel_set *tested_kernels(int index) {
#if defined(HAVE_SIMDE)
    if (!tpk_runnable_kernels(index) && tpk_runnable_kernels(index - 1))
        return &emulated_avx512_kernels;
#endif
    return tpk_runnable_kernels(index);
}

#endif
