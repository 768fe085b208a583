/* The kernels for AVX2 and FMA. */
#include "kernels/sets.h"

#if defined(__x86_64__)
#include "kernels/simd/avx2.h"

#include "kernels/table.h"

const kernel_set tpk_avx2_kernels = {.name = "avx2", .gemm = gemm, COMMON_KERNELS};
#endif
