/* The kernels for any CPU, with the gemm on OpenBLAS. */
#include <cblas.h>
#include <limits.h>

#include "base/shared_library.h"
#include "kernels/sets.h"
#include "kernels/simd/generic.h"

#include "kernels/table.h"

/* OpenBLAS keeps a product on the calling thread if it has no more multiply-adds than this:
 * SMP_THRESHOLD_MIN in its interface/gemm.c, times GEMM_MULTITHREAD_THRESHOLD, which is 4 unless its
 * builder chose otherwise. */
enum { SINGLE_THREAD_TERMS = 65536 * 4 };

_Static_assert(SINGLE_THREAD_TERMS >= BLOCK_FLOATS * PANEL_COLUMNS, "OpenBLAS would use its threads");

static __typeof__(cblas_sgemm) *sgemm;

tpk_status tpk_prepare_generic_kernels(void) {
    static const library_function function = {"cblas_sgemm", 0};
    static shared_library openblas = {
        .files = {"libopenblas.so.0"},
        .need = "the generic kernels need OpenBLAS (Debian's libopenblas0)",
        .functions = &function,
        .function_count = 1,
        .table = (void *)&sgemm,
    };
    return tpk_open_shared_library(&openblas);
}

static void multiply_with_blas(const product *p) {
    const bool transposed = p->a.column_stride != 1;
    const int a_stride = (int)(transposed ? p->a.column_stride : p->a.row_stride);
    /* A stride that BLAS cannot take is not needed for a single row. */
    const bool together = p->c_stride >= p->columns && p->c_stride <= INT_MAX;
    const int rows = together ? (int)p->rows : 1, c_stride = together ? (int)p->c_stride : PANEL_COLUMNS;
    for (int64_t column = 0; column < p->columns; column += PANEL_COLUMNS)
        for (int64_t row = 0; row < p->rows; row += rows)
            sgemm(CblasRowMajor, transposed ? CblasTrans : CblasNoTrans, CblasNoTrans, rows,
                  (int)min64(PANEL_COLUMNS, p->columns - column), (int)p->depth, 1,
                  p->a.data + row * p->a.row_stride, a_stride,
                  p->b + column / PANEL_COLUMNS * p->panel_stride, (int)p->b_stride, p->accumulate ? 1 : 0,
                  p->c + row * p->c_stride + column, c_stride);
}

static void gemm_with_blas(const gemm_call *call) {
    gemm_in_blocks(call, multiply_with_blas);
}

const kernel_set tpk_generic_kernels = {.name = "generic", .gemm = gemm_with_blas, COMMON_KERNELS};
