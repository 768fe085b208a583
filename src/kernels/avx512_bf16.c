/* The kernels for AVX-512 with its bfloat16 instructions. */
#include "kernels/sets.h"

#if defined(__x86_64__)
#include "kernels/simd/avx512_bf16.h"

#include "kernels/table.h"

const kernel_set tpk_avx512_bf16_kernels = {.name = "avx512_bf16", .gemm = gemm, COMMON_KERNELS};
#endif
