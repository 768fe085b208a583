/* The kernels for NEON. */
#include "kernels/sets.h"

#if defined(__aarch64__)
#include "kernels/simd/neon.h"

#include "kernels/table.h"

const kernel_set tpk_neon_kernels = {.name = "neon", .gemm = gemm, COMMON_KERNELS};
#endif
