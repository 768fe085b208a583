/* The sets of kernels that tests run on. */
#ifndef TESTS_SUPPORT_KERNEL_SETS_H
#define TESTS_SUPPORT_KERNEL_SETS_H

#include <string.h>

#include "kernels/kernels.h"

/* The AVX-512 source on SIMDe's portable intrinsics, if the build found them. */
extern const kernel_set emulated_avx512_kernels;

/* Those that this CPU runs, and then the emulated one if the CPU can run that but not the real thing; NULL
 * past the last. */
static inline const kernel_set *tested_kernels(int index) {
#if defined(HAVE_SIMDE)
    const char *best = tpk_runnable_kernels(0)->name;
    if (!tpk_runnable_kernels(index) && tpk_runnable_kernels(index - 1) &&
        (strcmp(best, "avx2") == 0 || strcmp(best, "avx512") == 0))
        return &emulated_avx512_kernels;
#endif
    return tpk_runnable_kernels(index);
}

#endif
