/* The part of a kernel set that runs recurrences. Its kernels take one time step for a few rows; the caller
 * walks through time.
 *
 * Each row has a record for the step: parts of `width` floats, which is the units rounded up to a multiple of
 * the lanes. The first parts are the state before the step, h and for an LSTM c. The others are what the step
 * leaves for its gradient. Records are aligned. A state's floats past the units start as zero, and stay zero
 * in a row that is finite. The gates' absolute error is under 3e-7. */
#ifndef TPK_KERNELS_RECURRENT_H
#define TPK_KERNELS_RECURRENT_H

#include "base/sizes.h"

/* With Keras's order of gates, and tanh and sigmoid. The GRU resets after its product. */
typedef enum { CELL_LSTM, CELL_GRU, CELL_SIMPLE } cell_kind;

enum { MAX_GATES = 4, MAX_STATES = 2 };

static inline int64_t gate_count(cell_kind cell) {
    return cell == CELL_LSTM ? 4 : cell == CELL_GRU ? 3 : 1;
}

static inline int64_t state_count(cell_kind cell) {
    return cell == CELL_LSTM ? 2 : 1;
}

static inline int64_t record_parts(cell_kind cell) {
    return cell == CELL_LSTM ? 7 : cell == CELL_GRU ? 5 : 2;
}

typedef struct {
    cell_kind cell;
    int64_t units, width;
    bool bf16;
    bool dropout; /* Each gate sees h times factors of its own. */
} cell_shape;

/* No set has wider panels. */
enum { WIDEST_PANEL = 64 };

/* Up to this width the weights stay in the nearest caches, and the wait is for the records and the rows of
 * d_inputs. Beyond it the wait is for the weights and their gradient, so each pass over those should serve
 * many rows. */
enum { NARROW_WIDTH = 64, NARROW_TERM_ROWS = 64, WIDE_TERM_ROWS = 128 };

/* How many rows of terms are multiplied at a time. */
static inline int64_t cell_term_rows(int64_t width) {
    return width > NARROW_WIDTH ? WIDE_TERM_ROWS : NARROW_TERM_ROWS;
}

/* Of a recurrent kernel in one direction, or of its gradient, in the kernels' own order. */
static inline int64_t cell_matrix_floats(const cell_shape *shape) {
    return gate_count(shape->cell) * round_up(shape->width, WIDEST_PANEL) * shape->width;
}

/* Both directions, then a GRU's bias. */
static inline int64_t cell_packed_floats(const cell_shape *shape) {
    return 2 * cell_matrix_floats(shape) + shape->width;
}

/* What a step backward leaves of each row for the kernel's gradient: those of the gates, then what they saw
 * of h. */
static inline int64_t cell_term_floats(const cell_shape *shape) {
    return (gate_count(shape->cell) + (shape->dropout ? gate_count(shape->cell) : 1)) * shape->width;
}

static inline int64_t cell_scratch_floats(const cell_shape *shape, int64_t rows) {
    const int64_t terms = cell_term_rows(shape->width);
    return max64(rows, terms) * (MAX_GATES + 1) * shape->width + terms * WIDEST_PANEL;
}

typedef struct {
    cell_shape shape;
    int64_t rows;
    const float *packed;
    const float *const *inputs; /* For each row, x W + b: gates * units floats. */
    const float *factors;       /* With dropout: (rows, gates, width). */
    float *records;             /* This step's. Their states are read and the rest is written. */
    float *next_records;        /* Their states are written. */
    float *scratch;             /* cell_scratch_floats, aligned. */
} cell_forward_call;

typedef struct {
    cell_shape shape;
    int64_t rows;
    const float *packed, *factors, *records;
    /* (rows, states, width): gradients of the state after, replaced by those of the state before. */
    float *d_states;
    /* For each row, gates * units floats to which the gradient of its input is added, unrounded. Rows add in
     * order, and several may name the same floats. NULL if not wanted. */
    float *const *d_inputs;
    const bool *fresh; /* For each row, whether those floats are to be taken for zeros. NULL if none is. */
    float *d_bias;     /* A GRU adds to these `width` floats. */
    float *terms;      /* (rows, cell_term_floats) */
    float *scratch;
} cell_backward_call;

typedef struct {
    /* The kernel is (units, gates * units). `bias`, of a GRU's candidate and inside its reset, may
     * be NULL. */
    void (*pack)(const cell_shape *shape, float *packed, const float *kernel, const float *bias);
    void (*forward)(const cell_forward_call *call);
    void (*backward)(const cell_backward_call *call);
    /* Adds the products of `count` rows of terms to `sum`: cell_matrix_floats, aligned, which start
     * as zero. */
    void (*sum_gradient)(const cell_shape *shape, float *sum, const float *terms, int64_t count,
                         float *scratch);
    /* Writes that sum in the shape of the kernel. */
    void (*unpack_gradient)(const cell_shape *shape, float *gradient, const float *sum);
} recurrent_kernels;

#endif
