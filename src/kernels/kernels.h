/* The table of kernels: single-threaded arithmetic on pointers, with one table for each instruction set.
 *
 * Kernels run in the mode of enter_float_mode. They allocate nothing, touch no byte outside the extents
 * given here, and need no alignment except where a comment says so. An element's bits do not depend on its
 * place in an array, nor a row's on the rows beside it (except in the generic set's products, where OpenBLAS
 * decides). NaN in an operand gives NaN, except from a comparison or from the side that a select drops. */
#ifndef TPK_KERNELS_KERNELS_H
#define TPK_KERNELS_KERNELS_H

#include "base/error.h"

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

/* c (rows, columns) = a (rows, depth) times b (depth, columns), with depth at least 1. The terms are summed
 * in order, MXU_TILE at a time from zero, and each tile's sum is then added to those before it. */
typedef struct {
    int64_t rows, columns, depth;
    matrix_view a;
    const float *packed_b; /* From `pack`, with this depth. It may start at any panel. */
    float *c;
    int64_t c_stride;
    bool accumulate; /* The first tile too is added to c. */
    bool bf16;       /* Rounds the elements of a. */
    float *scratch;  /* GEMM_SCRATCH_FLOATS, aligned. */
} gemm_call;

enum { GEMM_SCRATCH_FLOATS = 16384 };

/* The LSTM kernels take one time step for a few rows; the caller walks through time. Their state arrays are
 * aligned, and a row of one has `width` floats: the units rounded up to a multiple of the lanes. The floats
 * past the units start as zero, and stay zero in a row that is finite. The gates' absolute error is under
 * 3e-7. */
enum { LSTM_SAVED_WIDTHS = 5 };

typedef struct {
    int64_t rows, units;
    bool bf16;
    const float *packed;        /* From `lstm_pack`. */
    const float *const *inputs; /* For each row, x W + b: 4 * units floats, gates in the order i, f, c, o. */
    const float *h, *c;         /* (rows, width): the state before, h already rounded if bf16. */
    float *next_h, *next_c;     /* (rows, width): the state after, likewise. They do not overlap h and c. */
    float *output;              /* (rows, width): next_h before rounding. NULL if not wanted. */
    float *saved; /* (rows, LSTM_SAVED_WIDTHS * width), for lstm_backward. NULL if not wanted. */
} lstm_forward_call;

typedef struct {
    int64_t rows, units;
    bool bf16;
    const float *packed;
    const float *saved, *c; /* As lstm_forward had them for this step. */
    float *dh, *dc; /* (rows, width): gradients of the state after, replaced by those of the state before. */
    /* For each row, 4 * units floats to which the gradient of its input is added, unrounded. Rows add in
     * order, and several may name the same floats. NULL if not wanted. */
    float *const *d_inputs;
    const bool *fresh; /* For each row, whether those floats are to be taken for zeros. NULL if none is. */
    float *d_gates;    /* (rows, 4 * width): the same gradient, rounded if bf16, in the kernels' own order. */
} lstm_backward_call;

typedef struct {
    const char *name;
    int lanes;

    map_kernel map[MAP_COUNT];
    void (*fill)(float *out, float value, int64_t count);
    float (*sum)(const float *x, int64_t count); /* In an order that the count decides. */
    bool (*all_finite)(const float *x, int64_t count);

    /* A packed matrix is a run of panels, each of depth * panel_columns floats; the last is padded.
     * `packed` is aligned. A caller's blocks of rows are best a multiple of panel_rows. */
    int panel_rows, panel_columns;
    void (*pack)(float *packed, matrix_view b, int64_t depth, int64_t columns, bool bf16);
    void (*gemm)(const gemm_call *call);

    /* Packs a recurrent kernel (units, 4 * units) for both directions, into 8 * width * width aligned
     * floats. */
    void (*lstm_pack)(float *packed, const float *recurrent_kernel, int64_t units, bool bf16);
    void (*lstm_forward)(const lstm_forward_call *call);
    void (*lstm_backward)(const lstm_backward_call *call);
    /* Adds the product of h (count, width), transposed, and d_gates (count, 4 * width) to `sum`:
     * 4 * width * width aligned floats in the kernels' own order, which start as zero. */
    void (*lstm_sum_gradient)(float *sum, const float *h, const float *d_gates, int64_t count, int64_t units);
    /* Writes that sum as the gradient of the recurrent kernel, (units, 4 * units). */
    void (*lstm_unpack_gradient)(float *gradient, const float *sum, int64_t units);
} kernel_set;

/* The sets that this CPU can run, best first; NULL past the last. */
const kernel_set *tpk_runnable_kernels(int index);

/* The set that TPUKERAS_ISA names, or else the best. */
tpk_status tpk_choose_kernels(const kernel_set **kernels);

#endif
