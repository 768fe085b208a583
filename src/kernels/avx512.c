/* The kernels for AVX-512F. */
#include "kernels/sets.h"

#if defined(__x86_64__)
#include "kernels/simd/avx512.h"

#include "kernels/table.h"

const kernel_set tpk_avx512_kernels = {.name = "avx512", .gemm = gemm, COMMON_KERNELS};
#endif
