/* The sets of kernels. Only those of the target's architecture are defined, and only dispatch.c knows which
 * of them this CPU can run. */
#ifndef TPK_KERNELS_SETS_H
#define TPK_KERNELS_SETS_H

#include "kernels/kernels.h"

extern const kernel_set tpk_avx512_bf16_kernels;
extern const kernel_set tpk_avx512_kernels;
extern const kernel_set tpk_avx2_kernels;
extern const kernel_set tpk_neon_kernels;
extern const kernel_set tpk_generic_kernels;

/* Opens OpenBLAS, which only the generic set needs, and which starts threads as it is loaded. */
tpk_status tpk_prepare_generic_kernels(void);

#endif
