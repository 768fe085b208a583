/* Convolution, pooling and resampling in StableHLO. */
#include "ops/image.h"

#include <math.h>

#include "stablehlo/translations.h"

/* A window as StableHLO has them: the input is spread out and padded, and then the taps slide over it. */
typedef struct {
    int64_t spread, before, after, size, stride, dilation;
} sliding;

typedef struct {
    sliding down, across;
} image_window;

/* Against the window, the taps come in the reverse order. */
static sliding along_axis(const ir_window *window, bool transposed) {
    const int64_t reach = (window->size - 1) * window->dilation;
    if (transposed)
        return (sliding){
            window->stride,  reach - window->before, reach - padding_after(window), window->size, 1,
            window->dilation};
    return (sliding){
        1, window->before, padding_after(window), window->size, window->stride, window->dilation};
}

static image_window window_of(const ir_op *op) {
    const bool transposed = has_flag(op, WINDOW_TRANSPOSED);
    return (image_window){along_axis(&op->attributes.window[HEIGHT], transposed),
                          along_axis(&op->attributes.window[WIDTH], transposed)};
}

static hlo_text pair(int64_t down, int64_t across) {
    return tpk_hlo_array(NUMBERS(down, across));
}

/* A number for each axis of an image, with `others` for its rows and its channels. */
static hlo_text by_axis(int64_t others, int64_t down, int64_t across) {
    return tpk_hlo_array(NUMBERS(others, down, across, others));
}

typedef struct {
    const char *axes; /* Of the two operands and the result. */
    int64_t feature_groups, batch_groups;
} convolution_form;

static hlo_value convolve(hlo_writer *out, const ir_op *op, hlo_value *operands, image_window window,
                          convolution_form form) {
    const sliding down = window.down, across = window.across;
    const char *precision = tpk_hlo_factors(out, op, operands);
    return tpk_hlo_op(out, "convolution", result_type(op), (hlo_values){operands, 2},
                      "dimension_numbers = #stablehlo.conv<%s>, window_strides = %s, "
                      "padding = dense<[%s, %s]> : tensor<2x2xi64>, lhs_dilation = %s, rhs_dilation = %s, "
                      "feature_group_count = %lld : i64, batch_group_count = %lld : i64, %s",
                      form.axes, pair(down.stride, across.stride).text,
                      tpk_hlo_list(NUMBERS(down.before, down.after)).text,
                      tpk_hlo_list(NUMBERS(across.before, across.after)).text,
                      pair(down.spread, across.spread).text, pair(down.dilation, across.dilation).text,
                      (long long)form.feature_groups, (long long)form.batch_groups, precision);
}

/* From (size, size, c, groups * n) to (size, size, n, groups * c), with the taps reversed. */
static hlo_value turn_kernel(hlo_writer *out, hlo_value kernel, int64_t groups) {
    const hlo_numbers shape = kernel.type.shape;
    const int64_t height = shape.items[0], width = shape.items[1], c = shape.items[2],
                  n = shape.items[3] / groups;
    kernel = tpk_hlo_reshape(out, tpk_hlo_reverse(out, kernel, NUMBERS(0, 1)),
                             NUMBERS(height, width, c, groups, n));
    return tpk_hlo_reshape(out, tpk_hlo_transpose(out, kernel, NUMBERS(0, 1, 4, 3, 2)),
                           NUMBERS(height, width, n, groups * c));
}

/* For the kernel's gradient it is the outputs that slide over the input, a step for each tap. */
static sliding over_taps(sliding axis) {
    return (sliding){1, axis.before, axis.after, .stride = axis.dilation, .dilation = axis.stride};
}

static hlo_value convolution(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    const int64_t groups = op->attributes.count;
    const image_window window = window_of(op);
    if (has_flag(op, CONVOLUTION_OVER_ROWS))
        return convolve(out, op, operands, (image_window){over_taps(window.down), over_taps(window.across)},
                        (convolution_form){"[f, 0, 1, b]x[i, 0, 1, o]->[0, 1, b, f]", 1, groups});
    if (has_flag(op, WINDOW_TRANSPOSED))
        operands[1] = turn_kernel(out, operands[1], groups);
    return convolve(out, op, operands, window,
                    (convolution_form){"[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]", groups, 1});
}

static hlo_value pad(hlo_writer *out, hlo_value x, image_window window, hlo_value filling) {
    const sliding axes[IMAGE_AXES] = {window.down, window.across};
    hlo_type type = x.type;
    for (int i = 0; i < IMAGE_AXES; i++)
        type.shape.items[1 + i] =
            axes[i].before + (type.shape.items[1 + i] - 1) * axes[i].spread + 1 + axes[i].after;
    return tpk_hlo_op(out, "pad", type, VALUES(x, filling),
                      "edge_padding_low = %s, edge_padding_high = %s, interior_padding = %s",
                      by_axis(0, axes[HEIGHT].before, axes[WIDTH].before).text,
                      by_axis(0, axes[HEIGHT].after, axes[WIDTH].after).text,
                      by_axis(0, axes[HEIGHT].spread - 1, axes[WIDTH].spread - 1).text);
}

/* Combines each window of a padded image by the named op. */
static hlo_value slide(hlo_writer *out, image_window window, hlo_value padded, const char *name,
                       hlo_value identity, hlo_type result) {
    const sliding down = window.down, across = window.across;
    if (down.size == 1 && across.size == 1 && down.stride == 1 && across.stride == 1)
        return padded;
    hlo_op reduce = {"reduce_window", VALUES(padded, identity), VALUES({.type = result}), 0};
    tpk_hlo_begin(out, &reduce);
    tpk_hlo_combining_region(out, &reduce, name);
    tpk_hlo_end(out, &reduce, "window_dimensions = %s, window_strides = %s, window_dilations = %s",
                by_axis(1, down.size, across.size).text, by_axis(1, down.stride, across.stride).text,
                by_axis(1, down.dilation, across.dilation).text);
    return reduce.results.items[0];
}

static hlo_value pool(hlo_writer *out, const ir_op *op, hlo_value x, const char *name, double identity) {
    const hlo_value filling = tpk_hlo_scalar(out, HLO_F32, identity);
    return slide(out, window_of(op), pad(out, x, window_of(op), filling), name, filling, result_type(op));
}

static hlo_value window_sum(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return pool(out, op, operands[0], "add", 0);
}

static hlo_value max_pool(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return pool(out, op, operands[0], "maximum", -(double)INFINITY);
}

static sliding undo_padding(sliding axis) {
    return (sliding){.spread = 1, .before = -axis.before, .after = -axis.after};
}

/* These two give each window's gradient to its first largest element in the padded image. */
static hlo_value scatter_to_largest(hlo_writer *out, image_window window, hlo_value padded,
                                    hlo_value gradient) {
    const hlo_value zero = tpk_hlo_scalar(out, HLO_F32, 0);
    const hlo_values rivals = VALUES({.type = zero.type}, {.type = zero.type});
    hlo_op scatter = {"select_and_scatter", VALUES(padded, gradient, zero), VALUES({.type = padded.type}), 0};
    tpk_hlo_begin(out, &scatter);
    tpk_hlo_open_region(out, &scatter, rivals);
    const hlo_value keeps_first = tpk_hlo_compare(out, "GE", rivals.items[0], rivals.items[1]);
    tpk_hlo_close_region(out, VALUES(keeps_first));
    tpk_hlo_combining_region(out, &scatter, "add");
    tpk_hlo_end(out, &scatter, "window_dimensions = %s, window_strides = %s",
                by_axis(1, window.down.size, window.across.size).text,
                by_axis(1, window.down.stride, window.across.stride).text);
    return scatter.results.items[0];
}

/* The padding that puts each output in the place of one of its taps. */
static sliding to_tap(sliding axis, int64_t tap) {
    return (sliding){axis.stride, tap * axis.dilation, .after = (axis.size - 1 - tap) * axis.dilation};
}

/* select_and_scatter takes no dilation. */
static hlo_value scatter_by_tap(hlo_writer *out, image_window window, hlo_value padded, hlo_value largest,
                                hlo_value gradient) {
    const hlo_value zero = tpk_hlo_scalar(out, HLO_F32, 0), zeros = tpk_hlo_filled(out, gradient.type, 0);
    const int64_t *size = padded.type.shape.items;
    hlo_value sum = tpk_hlo_filled(out, padded.type, 0);
    for (int64_t tap = 0; tap < window.down.size * window.across.size; tap++) {
        const sliding down = to_tap(window.down, tap / window.across.size);
        const sliding across = to_tap(window.across, tap % window.across.size);
        const hlo_value read = tpk_hlo_op(
            out, "slice", gradient.type, VALUES(padded),
            "start_indices = %s, limit_indices = %s, strides = %s",
            by_axis(0, down.before, across.before).text,
            tpk_hlo_array(NUMBERS(size[0], size[1] - down.after, size[2] - across.after, size[3])).text,
            by_axis(1, down.spread, across.spread).text);
        const hlo_value wins = tpk_hlo_compare(out, "EQ", read, largest);
        const hlo_value share = tpk_hlo_select(out, wins, gradient, zeros);
        sum = tpk_hlo_binary(out, "add", sum, pad(out, share, (image_window){down, across}, zero));
        gradient = tpk_hlo_select(out, wins, zeros, gradient);
    }
    return sum;
}

static hlo_value max_pool_gradient(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    const image_window window = window_of(op);
    const hlo_value lowest = tpk_hlo_scalar(out, HLO_F32, -(double)INFINITY), gradient = operands[1];
    const hlo_value padded = pad(out, operands[0], window, lowest);
    const hlo_value scattered =
        window.down.dilation == 1 && window.across.dilation == 1
            ? scatter_to_largest(out, window, padded, gradient)
            : scatter_by_tap(out, window, padded,
                             slide(out, window, padded, "maximum", lowest, gradient.type), gradient);
    return pad(out, scattered, (image_window){undo_padding(window.down), undo_padding(window.across)},
               tpk_hlo_scalar(out, HLO_F32, 0));
}

/* Gathers each output's taps along a new axis, and sums that away. A tap without weight may read anything. */
static hlo_value resample(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    const band *map = op->attributes.weights;
    const int64_t axis = op->attributes.axis;
    const hlo_type table = {HLO_I32, NUMBERS(map->outputs, map->taps)};
    const hlo_value first = tpk_hlo_broadcast(out, tpk_hlo_vector(out, HLO_I32, map->first, map->outputs),
                                              NUMBERS(0), table.shape);
    const hlo_value taps = tpk_hlo_gather(out, operands[0], axis,
                                          tpk_hlo_binary(out, "add", first, tpk_hlo_iota(out, table, 1)));
    hlo_value weights = tpk_hlo_vector(out, HLO_F32, map->weights, map->outputs * map->taps);
    weights = tpk_hlo_broadcast(out, tpk_hlo_reshape(out, weights, table.shape), NUMBERS(axis, axis + 1),
                                taps.type.shape);
    const hlo_value counts = tpk_hlo_convert(out, weights, HLO_BOOL);
    const hlo_value products = tpk_hlo_binary(out, "multiply", taps, weights);
    return tpk_hlo_reduce(out, "add", 0, tpk_hlo_select(out, counts, products, weights), axis + 1, 1);
}

const hlo_translation tpk_hlo_image_ops[] = {
    {&tpk_op_convolution, convolution}, {&tpk_op_window_sum, window_sum},
    {&tpk_op_max_pool, max_pool},       {&tpk_op_max_pool_gradient, max_pool_gradient},
    {&tpk_op_resample, resample},       {NULL, NULL},
};
