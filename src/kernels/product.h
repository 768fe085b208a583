/* The one microkernel: a product whose sums stay in registers. The gemm and the recurrences are loops around
 * it.
 *
 * Each element is summed from zero in the order of the depth, whatever the shape of the tile that it falls
 * in. That is why a row's bits do not depend on the rows beside it. */
#ifndef TPK_KERNELS_PRODUCT_H
#define TPK_KERNELS_PRODUCT_H

#include "kernels/pairs.h"

enum {
    PANEL_VECTORS = 4,
    PANEL_COLUMNS = PANEL_VECTORS * LANES,
    PANEL_ROWS = ACCUMULATORS / PANEL_VECTORS,
    /* Each row of a tile takes an address register, and 8 sums already hide the latency of a multiply-add. */
    MAX_TILE_ROWS = 8,
    MAX_TILE_VECTORS = 2 * PANEL_VECTORS
};

/* Memory that the caller will soon want. A product prefetches it a step for each term of each tile: a burst
 * of prefetches would stall, but these hide behind the arithmetic. */
typedef struct {
    const float *next;
    int64_t step;
} lookahead;

/* c (rows, columns) = a (rows, depth) times b (depth, columns), or that added to c. The depth is at least
 * 1. */
typedef struct {
    int64_t rows, columns, depth;
    matrix_view a;
    /* Element (k, j) is b[j / PANEL_COLUMNS * panel_stride + k * b_stride + j % PANEL_COLUMNS]. It is read in
     * whole vectors. */
    const float *b;
    int64_t b_stride, panel_stride;
    float *c;
    int64_t c_stride;
    bool accumulate;
    lookahead *ahead;       /* Optional. */
    const float *following; /* For multiply_by_panels: the b of the next product. */
} product;

INLINE vector add_term(vector a, vector b, vector sum, bool paired) {
    return paired ? multiply_add_pairs(a, b, sum) : multiply_add(a, b, sum);
}

/* Adds one term to each sum of a tile. The shorter side is held in registers while the longer streams
 * past. */
INLINE void add_terms(vector sums[][MAX_TILE_VECTORS], int rows, int vectors, const float *a,
                      int64_t row_stride, const float *b, int64_t panel_stride, bool paired) {
    vector held[MAX_TILE_VECTORS];
    if (rows < vectors) {
        UNROLLED
        for (int64_t r = 0; r < rows; r++)
            held[r] = pinned(splat(a[r * row_stride]));
        UNROLLED
        for (int64_t v = 0; v < vectors; v++) {
            const vector loaded = load(b + v / PANEL_VECTORS * panel_stride + v % PANEL_VECTORS * LANES);
            const vector right = rows > 1 ? pinned(loaded) : loaded;
            UNROLLED
            for (int64_t r = 0; r < rows; r++)
                sums[r][v] = add_term(held[r], right, sums[r][v], paired);
        }
    } else {
        UNROLLED
        for (int64_t v = 0; v < vectors; v++)
            held[v] = pinned(load(b + v * LANES));
        UNROLLED
        for (int64_t r = 0; r < rows; r++) {
            const vector left = pinned(splat(a[r * row_stride]));
            UNROLLED
            for (int64_t v = 0; v < vectors; v++)
                sums[r][v] = add_term(left, held[v], sums[r][v], paired);
        }
    }
}

/* Only the last vector of a row may be short. */
INLINE void store_tile(vector sums[][MAX_TILE_VECTORS], int rows, int vectors, float *c, int64_t c_stride,
                       int64_t last_lanes, bool accumulate) {
    UNROLLED
    for (int64_t r = 0; r < rows; r++, c += c_stride) {
        UNROLLED
        for (int64_t v = 0; v < vectors; v++) {
            const int64_t lanes = v == vectors - 1 ? last_lanes : LANES;
            float *to = c + v * LANES;
            store_up_to(to, accumulate ? load_up_to(to, lanes) + sums[r][v] : sums[r][v], lanes);
        }
    }
}

/* The tile that starts at (row, column). `rows` and `vectors` are constants. */
INLINE void multiply_tile(const product *p, int64_t row, int64_t column, int rows, int vectors, bool paired) {
    vector sums[MAX_TILE_ROWS][MAX_TILE_VECTORS];
    UNROLLED
    for (int r = 0; r < rows; r++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[r][v] = splat(0);
    }
    const float *a = p->a.data + row * p->a.row_stride;
    const float *b = p->b + column / PANEL_COLUMNS * p->panel_stride;
    const int64_t a_stride = p->a.column_stride, b_stride = p->b_stride;
    const int64_t row_stride = p->a.row_stride, panel_stride = p->panel_stride;
    int64_t remaining = p->depth, a_at = 0, b_at = 0;
    lookahead ahead = p->ahead ? *p->ahead : (lookahead){b, 0};
    do {
        __builtin_prefetch(ahead.next, 0, 2);
        ahead.next += ahead.step;
        add_terms(sums, rows, vectors, a + a_at, row_stride, b + b_at, panel_stride, paired);
        a_at += a_stride;
        b_at += b_stride;
    } while (--remaining > 0);
    if (p->ahead)
        p->ahead->next = ahead.next;

    float *c = p->c + row * p->c_stride + column;
    const int64_t last_lanes = p->columns - column - (int64_t)(vectors - 1) * LANES;
    if (last_lanes < LANES)
        store_tile(sums, rows, vectors, c, p->c_stride, last_lanes, p->accumulate);
    else if (p->accumulate)
        store_tile(sums, rows, vectors, c, p->c_stride, LANES, true);
    else
        store_tile(sums, rows, vectors, c, p->c_stride, LANES, false);
}

/* How many of the `remaining` rows to take next. The last two helpings are evened out, so that neither is
 * left with too few independent sums. */
INLINE int64_t next_rows(int64_t remaining, int64_t most) {
    return remaining <= most ? remaining : min64(most, (remaining + 1) / 2);
}

/* All the rows of one panel, which stays in the first-level cache. `vectors` is a constant. */
INLINE void multiply_panel(const product *p, int64_t column, int vectors, bool paired) {
    for (int64_t row = 0, rows = 0; row < p->rows; row += rows) {
        rows = next_rows(p->rows - row, min64(ACCUMULATORS / vectors, MAX_TILE_ROWS));
        UNROLLED
        for (int constant = 1; constant <= MAX_TILE_ROWS; constant++)
            if (constant * vectors <= ACCUMULATORS && rows == constant)
                multiply_tile(p, row, column, constant, vectors, paired);
    }
}

INLINE void multiply_all(const product *p, bool paired) {
    int64_t column = 0;
    /* A lone row finds its independent sums in two panels at once. */
    if (p->rows == 1)
        for (; column + 2 * PANEL_COLUMNS <= p->columns; column += 2 * PANEL_COLUMNS)
            multiply_tile(p, 0, column, 1, MAX_TILE_VECTORS, paired);
    for (; column < p->columns; column += PANEL_COLUMNS) {
        const int64_t columns = p->columns - column;
        if (columns > 3 * LANES)
            multiply_panel(p, column, 4, paired);
        else if (columns > 2 * LANES)
            multiply_panel(p, column, 3, paired);
        else if (columns > LANES)
            multiply_panel(p, column, 2, paired);
        else
            multiply_panel(p, column, 1, paired);
    }
}

static void multiply(const product *p) {
    multiply_all(p, false);
}

static inline void multiply_pairs(const product *p) {
    multiply_all(p, true);
}

/* For operands that are in pairs wherever is_paired says so. */
INLINE void multiply_operands(const product *p, bool bf16) {
    if (is_paired(bf16))
        multiply_pairs(p);
    else
        multiply(p);
}

#endif
