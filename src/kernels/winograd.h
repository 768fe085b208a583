/* Winograd's transforms (Lavin and Gray, 2016), and the products between them.
 *
 * For m = 2 the points are 0, 1, -1 and infinity. For m = 4 they are 0, a, -a, b, -b and infinity, with
 * a = sqrt(1/2) and b = sqrt(2), which lose fewer bits than the usual 1 and 2. */
#ifndef TPK_KERNELS_WINOGRAD_H
#define TPK_KERNELS_WINOGRAD_H

#include "kernels/gemm.h"

enum { MAX_POINTS = 6 };

static const float POINT_A = 0.70710678118654752F, POINT_B = 1.41421356237309505F;

/* The kernel's transform divides by each point's distances from the others. */
static const float SCALE_A = -2.0F / 3, SCALE_B = 1.0F / 6;

INLINE vector plus_times(vector x, float factor, vector y) {
    return multiply_add(splat(factor), y, x);
}

/* A polynomial at a point and at its negative, from its even and odd parts. */
INLINE void at_both_signs(vector *out, vector even, float point, vector odd) {
    out[0] = plus_times(even, point, odd);
    out[1] = plus_times(even, -point, odd);
}

INLINE void transform_for_two(winograd_transform kind, const vector *x, vector *y) {
    if (kind == WINOGRAD_INPUT) {
        y[0] = x[0] - x[2];
        y[1] = x[2] + x[1];
        y[2] = x[2] - x[1];
        y[3] = x[3] - x[1];
    } else if (kind == WINOGRAD_KERNEL) {
        y[0] = x[0];
        at_both_signs(y + 1, (x[0] + x[2]) * splat(0.5F), 0.5F, x[1]);
        y[3] = x[2];
    } else if (kind == WINOGRAD_OUTPUT) {
        y[0] = x[0] + (x[1] + x[2]);
        y[1] = x[3] + (x[1] - x[2]);
    } else if (kind == WINOGRAD_OUTPUT_GRADIENT) {
        y[0] = x[0];
        y[1] = x[0] + x[1];
        y[2] = x[0] - x[1];
        y[3] = x[1];
    } else {
        y[0] = plus_times(x[0], 0.5F, x[1] + x[2]);
        y[1] = (x[1] - x[2]) * splat(0.5F);
        y[2] = plus_times(x[3], 0.5F, x[1] + x[2]);
    }
}

INLINE void transform_for_four(winograd_transform kind, const vector *x, vector *y) {
    if (kind == WINOGRAD_INPUT) {
        y[0] = plus_times(x[0] + x[4], -2.5F, x[2]);
        at_both_signs(y + 1, plus_times(x[4], -2, x[2]), POINT_A, plus_times(x[3], -2, x[1]));
        at_both_signs(y + 3, plus_times(x[4], -0.5F, x[2]), POINT_B, plus_times(x[3], -0.5F, x[1]));
        y[5] = plus_times(x[1] + x[5], -2.5F, x[3]);
    } else if (kind == WINOGRAD_KERNEL) {
        y[0] = x[0];
        at_both_signs(y + 1, plus_times(x[0], 0.5F, x[2]) * splat(SCALE_A), POINT_A * SCALE_A, x[1]);
        at_both_signs(y + 3, plus_times(x[0], 2, x[2]) * splat(SCALE_B), POINT_B * SCALE_B, x[1]);
        y[5] = x[2];
    } else if (kind == WINOGRAD_OUTPUT_GRADIENT) {
        y[0] = x[0];
        at_both_signs(y + 1, plus_times(x[0], 0.5F, x[2]), POINT_A, plus_times(x[1], 0.5F, x[3]));
        at_both_signs(y + 3, plus_times(x[0], 2, x[2]), POINT_B, plus_times(x[1], 2, x[3]));
        y[5] = x[3];
    } else if (kind == WINOGRAD_OUTPUT) {
        const vector even_a = x[1] + x[2], odd_a = (x[1] - x[2]) * splat(POINT_A);
        const vector even_b = x[3] + x[4], odd_b = x[3] - x[4];
        y[0] = x[0] + (even_a + even_b);
        y[1] = plus_times(odd_a, POINT_B, odd_b);
        y[2] = plus_times(even_b + even_b, 0.5F, even_a);
        y[3] = plus_times(plus_times(x[5], 0.5F, odd_a), 2 * POINT_B, odd_b);
    } else {
        const vector even_a = (x[1] + x[2]) * splat(SCALE_A), even_b = (x[3] + x[4]) * splat(SCALE_B);
        y[0] = x[0] + (even_a + even_b);
        y[1] = plus_times((x[1] - x[2]) * splat(POINT_A * SCALE_A), POINT_B * SCALE_B, x[3] - x[4]);
        y[2] = plus_times(plus_times(x[5], 0.5F, even_a), 2, even_b);
    }
}

INLINE void transform_line(winograd_transform kind, int m, const vector *x, vector *y) {
    if (m == 2)
        transform_for_two(kind, x, y);
    else
        transform_for_four(kind, x, y);
}

/* One vector of one tile: along each line, and then down each column. The loops stay rolled, so that the
 * addresses of a whole tile do not compete for registers. */
INLINE void transform_tile(winograd_transform kind, int m, const float *from, float *to,
                           const winograd_call *call) {
    const int ins = kind == WINOGRAD_KERNEL ? 3 : kind == WINOGRAD_OUTPUT_GRADIENT ? m : m + 2;
    const int outs = kind == WINOGRAD_KERNEL_GRADIENT ? 3 : kind == WINOGRAD_OUTPUT ? m : m + 2;
    vector halfway[MAX_POINTS][MAX_POINTS], x[MAX_POINTS], y[MAX_POINTS];
    ROLLED
    for (int i = 0; i < ins; i++, from += call->from_strides.line) {
        UNROLLED
        for (int j = 0; j < ins; j++)
            x[j] = pinned(load(from + j * call->from_strides.pixel));
        transform_line(kind, m, x, halfway[i]);
    }
    ROLLED
    for (int j = 0; j < outs; j++, to += call->to_strides.pixel) {
        UNROLLED
        for (int i = 0; i < ins; i++)
            x[i] = pinned(halfway[i][j]);
        transform_line(kind, m, x, y);
        UNROLLED
        for (int i = 0; i < outs; i++)
            store(to + i * call->to_strides.line, y[i]);
    }
}

INLINE void transform_tiles(winograd_transform kind, winograd_call call) {
    for (int64_t tile = 0; tile < call.tiles; tile++) {
        const float *from = call.from + tile * call.from_strides.tile;
        float *to = call.to + tile * call.to_strides.tile;
        for (int64_t at = 0; call.m == 2 && at < call.channels; at += LANES)
            transform_tile(kind, 2, from + at, to + at, &call);
        for (int64_t at = 0; call.m == 4 && at < call.channels; at += LANES)
            transform_tile(kind, 4, from + at, to + at, &call);
    }
}

static void winograd_input(const winograd_call *call) {
    transform_tiles(WINOGRAD_INPUT, *call);
}

static void winograd_kernel(const winograd_call *call) {
    transform_tiles(WINOGRAD_KERNEL, *call);
}

static void winograd_output(const winograd_call *call) {
    transform_tiles(WINOGRAD_OUTPUT, *call);
}

static void winograd_output_gradient(const winograd_call *call) {
    transform_tiles(WINOGRAD_OUTPUT_GRADIENT, *call);
}

static void winograd_kernel_gradient(const winograd_call *call) {
    transform_tiles(WINOGRAD_KERNEL_GRADIENT, *call);
}

static void multiply_points(const point_products *call) {
    for (int64_t point = 0; point < call->points; point++)
        for (int64_t k = 0; k < call->depth; k += MXU_TILE) {
            const product block = {
                .rows = call->rows,
                .columns = call->columns,
                .depth = min64(MXU_TILE, call->depth - k),
                .a = {call->a + point * call->a_point + k * call->a_column, call->a_row, call->a_column},
                .b = call->b + point * call->b_point + k * call->b_row,
                .b_stride = call->b_row,
                .panel_stride = call->b_panel,
                .c = call->c + point * call->c_point,
                .c_stride = call->c_row,
                .accumulate = call->accumulate || k > 0,
                .following = call->b + (k + MXU_TILE < call->depth
                                            ? point * call->b_point + (k + MXU_TILE) * call->b_row
                                            : (point + 1) % call->points * call->b_point)};
            if (call->b_row == PANEL_COLUMNS)
                multiply_block(&block);
            else
                multiply(&block);
        }
}

#endif
