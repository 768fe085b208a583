/* The part of a kernel set that runs recurrences. */
#ifndef TPK_KERNELS_RECURRENT_H
#define TPK_KERNELS_RECURRENT_H

#include <stdbool.h>
#include <stdint.h>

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
} recurrent_kernels;

#endif
