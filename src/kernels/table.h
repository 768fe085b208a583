/* Every kernel, gathered for the file that makes a set of them from one header of simd/. */
#ifndef TPK_KERNELS_TABLE_H
#define TPK_KERNELS_TABLE_H

#include "kernels/cell_backward.h"
#include "kernels/cell_forward.h"
#include "kernels/gemm.h"
#include "kernels/map.h"
#include "kernels/random.h"
#include "kernels/rows.h"
#include "kernels/window.h"
#include "kernels/winograd.h"

/* The fields of a kernel_set, all but `name` and `gemm`. */
// clang-format off
#define COMMON_KERNELS \
    .lanes = LANES, \
    .map = { \
        [MAP_NEGATE] = map_negate, \
        [MAP_ABS] = map_abs, \
        [MAP_EXP] = map_exp, \
        [MAP_LOG] = map_log, \
        [MAP_LOG1P] = map_log1p, \
        [MAP_SQRT] = map_sqrt, \
        [MAP_TANH] = map_tanh, \
        [MAP_LOGISTIC] = map_logistic, \
        [MAP_ERF] = map_erf, \
        [MAP_ROUND] = map_round, \
        [MAP_FLOAT_TO_INT] = map_float_to_int, \
        [MAP_INT_TO_FLOAT] = map_int_to_float, \
        [MAP_ADD] = map_add, \
        [MAP_SUBTRACT] = map_subtract, \
        [MAP_MULTIPLY] = map_multiply, \
        [MAP_DIVIDE] = map_divide, \
        [MAP_MAXIMUM] = map_maximum, \
        [MAP_MINIMUM] = map_minimum, \
        [MAP_GREATER] = map_greater, \
        [MAP_EQUAL] = map_equal, \
        [MAP_SELECT] = map_select, \
    }, \
    .fill = fill, \
    .sum = sum_floats, \
    .all_finite = all_finite, \
    .add_rows = add_rows, \
    .copy_rows = copy_rows, \
    .narrow = narrow_floats, \
    .panel_rows = PANEL_ROWS, \
    .panel_columns = PANEL_COLUMNS, \
    .pack = pack, \
    .softmax = softmax, \
    .softmax_gradient = softmax_gradient, \
    .layer_norm = layer_norm, \
    .layer_norm_gradient = layer_norm_gradient, \
    .draw_uniform = draw_uniform, \
    .recurrent = { \
        .pack = cell_pack, \
        .forward = cell_forward, \
        .backward = cell_backward, \
        .sum_gradient = cell_sum_gradient, \
        .unpack_gradient = cell_unpack_gradient, \
    }, \
    .image = { \
        .window = { \
            [WINDOW_SUM] = window_sum, \
            [WINDOW_MAXIMUM] = window_maximum, \
            [WINDOW_BY_CHANNEL] = window_by_channel, \
            [WINDOW_BY_TAP] = window_by_tap, \
        }, \
        .weight_gradient = weight_gradient, \
        .maximum_gradient = maximum_gradient, \
        .winograd = { \
            [WINOGRAD_INPUT] = winograd_input, \
            [WINOGRAD_KERNEL] = winograd_kernel, \
            [WINOGRAD_OUTPUT] = winograd_output, \
            [WINOGRAD_OUTPUT_GRADIENT] = winograd_output_gradient, \
            [WINOGRAD_KERNEL_GRADIENT] = winograd_kernel_gradient, \
        }, \
        .multiply_points = multiply_points, \
    }
// clang-format on

#endif
