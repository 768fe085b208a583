/* The table of kernels: single-threaded arithmetic on pointers, with one table for each instruction set.
 *
 * Kernels run in the mode of enter_float_mode. They allocate nothing, touch no byte outside the extents
 * given here, and need no alignment except where a comment says so. An element's bits do not depend on its
 * place in an array, nor a row's on the rows beside it (except in the generic set's products, where OpenBLAS
 * decides). NaN in an operand gives NaN, except from a comparison or from the side that a select drops. */
#ifndef TPK_KERNELS_KERNELS_H
#define TPK_KERNELS_KERNELS_H

#include "base/error.h"
#include "base/random.h"
#include "kernels/image.h"
#include "kernels/recurrent.h"

/* Element-wise functions. A truth value is 1.0 or 0.0; an int32 travels in a float's four bytes. */
typedef enum {
    MAP_NEGATE,
    MAP_ABS,
    MAP_EXP,
    MAP_LOG,
    MAP_LOG1P,
    MAP_SQRT,
    MAP_TANH,
    MAP_LOGISTIC,
    MAP_ERF,
    MAP_ROUND,        /* To bfloat16, as round_to_bf16 does. */
    MAP_FLOAT_TO_INT, /* Toward zero. It saturates, and takes NaN to 0. */
    MAP_INT_TO_FLOAT,
    MAP_ADD,
    MAP_SUBTRACT,
    MAP_MULTIPLY,
    MAP_DIVIDE,
    MAP_MAXIMUM,
    MAP_MINIMUM,
    MAP_GREATER,
    MAP_EQUAL,
    MAP_SELECT, /* a != 0 ? b : c */
    MAP_COUNT
} map_function;

/* out[i] = f(a[i], b[i], c[i]). Operands that f lacks are not read. `out` may be any of the operands. */
typedef void (*map_kernel)(float *out, const float *a, const float *b, const float *c, int64_t count);

/* Element (i, j) is data[i * row_stride + j * column_stride]. One of the strides is 1. */
typedef struct {
    const float *data;
    int64_t row_stride, column_stride;
} matrix_view;

/* A matrix that is not stored as floats, such as the patches of an image. `read` writes a block of it, of at
 * most MXU_TILE a side, with its rows `stride` apart. */
typedef struct {
    void (*read)(const void *context, float *block, int64_t stride, int64_t row, int64_t rows, int64_t column,
                 int64_t columns);
    const void *context;
    bool transposed; /* The product takes its transpose. */
} matrix_source;

/* c (rows, columns) = a (rows, depth) times b (depth, columns), with depth at least 1. The terms are summed
 * in order, MXU_TILE at a time from zero, and each tile's sum is then added to those before it. */
typedef struct {
    int64_t rows, columns, depth;
    matrix_view a;

    const float *packed_b; /* From `pack`, with this depth. It may start at any panel. */
    float *c;
    int64_t c_stride;
    bool accumulate;      /* The first tile too is added to c. */
    bool bf16;            /* Rounds the elements of a. */
    float *scratch;       /* GEMM_SCRATCH_FLOATS, aligned. */
    matrix_source source; /* In place of `a`, if it has a `read`. */
} gemm_call;

enum { GEMM_SCRATCH_FLOATS = 32768 };

/* Each row of `out`, which may be x, is the softmax of scale * x + bias. */
typedef struct {
    float *out;
    const float *x;
    int64_t rows, columns;
    float scale;
    const float *bias; /* May be NULL. */
    int64_t bias_stride;
} softmax_rows;

/* The rows of x are normalized, and then multiplied by gamma. */
typedef struct {
    float *out;
    const float *x, *gamma;
    int64_t rows, columns;
    float epsilon;
} layer_norm_rows;

typedef struct {
    const char *name;
    int lanes;

    map_kernel map[MAP_COUNT];
    void (*fill)(float *out, float value, int64_t count);
    float (*sum)(const float *x, int64_t count); /* In an order that the count decides. */
    bool (*all_finite)(const float *x, int64_t count);
    /* Adds `rows` runs of `count`, `stride` apart, to the sums, in order. Each element is first multiplied by
     * its factor, if there are any. */
    void (*add_rows)(float *sums, stored_floats x, stored_floats factors, int64_t stride, int64_t rows,
                     int64_t count);
    void (*copy_rows)(const row_copy *call);
    void (*narrow)(uint16_t *to, const float *from, int64_t count); /* They are rounded already. */

    /* A packed matrix is a run of panels, each of depth * panel_columns floats; the last is padded.
     * `packed` is aligned. A caller's blocks of rows are best a multiple of panel_rows. */
    int panel_rows, panel_columns;
    void (*pack)(float *packed, matrix_view b, int64_t depth, int64_t columns, bool bf16);
    void (*gemm)(const gemm_call *call);

    void (*softmax)(const softmax_rows *call);
    /* Takes d from the gradient of y, which came from `softmax`, to that of x. */
    void (*softmax_gradient)(float *d, const float *y, float scale, int64_t rows, int64_t columns);
    void (*layer_norm)(const layer_norm_rows *call, const float *beta);
    /* From d, the gradient of that result, writes x's to `out` unless it is NULL, and adds to the
     * other two. */
    void (*layer_norm_gradient)(const layer_norm_rows *call, const float *d, float *d_gamma, float *d_beta);

    /* Elements `first` on of a row, as tpk_draw gives them. */
    void (*draw_uniform)(float *out, draw_key key, uint32_t row, int64_t first, int64_t count);

    recurrent_kernels recurrent;
    image_kernels image;
} kernel_set;

/* The sets that this CPU can run, best first; NULL past the last. */
const kernel_set *tpk_runnable_kernels(int index);

/* The set that TPUKERAS_ISA names, or else the best. */
tpk_status tpk_choose_kernels(const kernel_set **kernels);

#endif
