/* How the LSTM kernels lay out their weights and gates.
 *
 * Gates are interleaved by vector: LANES units of i, the same units of f, of g and of o, then the next LANES
 * units. Those four vectors are one panel of a product.
 *
 *   packed, first half    U (width, 4 * width), in panels
 *   packed, second half   its transpose (4 * width, width), in panels, of which the last may be narrower
 *   a row of d_gates      4 * width interleaved gates
 *   a row of saved        for each LANES units, the activated gates and then tanh of the new c
 *   the gradient's sum    as the first half of packed */
#ifndef TPK_KERNELS_LSTM_LAYOUT_H
#define TPK_KERNELS_LSTM_LAYOUT_H

#include "kernels/product.h"

enum { INPUT_GATE, FORGET_GATE, CANDIDATE, OUTPUT_GATE, GATES, SQUASHED_CELL = GATES };

_Static_assert((int)GATES == PANEL_VECTORS, "the gates of LANES units must fill a panel");
_Static_assert(SQUASHED_CELL + 1 == LSTM_SAVED_WIDTHS, "a saved row holds the gates and tanh(c)");

enum { LINE_FLOATS = ALIGNMENT / sizeof(float) };

/* `count` is a constant. A prefetch is a hint, which cannot fault if it strays past the end of an array. */
INLINE void prefetch(const float *from, int64_t count) {
    UNROLLED
    for (int64_t at = 0; at < count; at += LINE_FLOATS)
        __builtin_prefetch(from + at);
}

static void lstm_pack(float *packed, const float *recurrent_kernel, int64_t units, bool bf16) {
    const int64_t width = round_up(units, LANES), half = GATES * width * width;
    memset(packed, 0, 2 * (size_t)half * sizeof *packed);
    for (int64_t k = 0; k < units; k++) {
        const int64_t panel_start = k - k % PANEL_COLUMNS;
        const int64_t panel_columns = min64(PANEL_COLUMNS, width - panel_start);
        float *transposed = packed + half + panel_start * GATES * width + k % PANEL_COLUMNS;
        for (int64_t unit = 0; unit < units; unit += LANES)
            for (int64_t gate = 0; gate < GATES; gate++) {
                const vector weights =
                    load_up_to(recurrent_kernel + (k * GATES + gate) * units + unit, units - unit);
                float *to = packed + unit * GATES * width + k * PANEL_COLUMNS + gate * LANES;
                store(to, bf16 ? round_operand(weights) : weights);
                for (int64_t lane = 0; lane < LANES; lane++)
                    transposed[(unit * GATES + gate * LANES + lane) * panel_columns] = to[lane];
            }
    }
}

static void lstm_unpack_gradient(float *gradient, const float *sum, int64_t units) {
    const int64_t width = round_up(units, LANES);
    for (int64_t k = 0; k < units; k++)
        for (int64_t gate = 0; gate < GATES; gate++)
            for (int64_t unit = 0; unit < units; unit += LANES)
                store_up_to(gradient + (k * GATES + gate) * units + unit,
                            load(sum + unit * GATES * width + k * PANEL_COLUMNS + gate * LANES),
                            units - unit);
}

#endif
