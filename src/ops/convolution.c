/* Convolution. It and its two gradients are one sum of products, x * kernel * y, with each factor left out in
 * turn. */
#include "ops/image.h"
#include "ops/mxu.h"

static const char *infer_kernel(const ir_op *op, ir_type *kernel) {
    const ir_type *x = operand_type(op, 0), *y = operand_type(op, 1);
    const ir_window *window = op->attributes.window;
    const int64_t groups = op->attributes.count;
    ir_type expected;
    const char *complaint = tpk_infer_other_image(op, x, false, &expected);
    if (complaint)
        return complaint;
    expected = with_dim(expected, 3, y->dims[3]);
    if (!is_float(y) || !tpk_type_same_shape(&expected, y) || x->dims[3] % groups != 0 ||
        y->dims[3] % groups != 0)
        return "the second operand does not fit the first";
    *kernel = (ir_type){.rank = 4,
                        .dims = {window[HEIGHT].size, window[WIDTH].size, x->dims[3] / groups, y->dims[3]}};
    return NULL;
}

static const char *infer_convolution(const ir_op *op, ir_type *results) {
    const ir_type *image = operand_type(op, 0), *kernel = operand_type(op, 1);
    const ir_window *window = op->attributes.window;
    const int64_t groups = op->attributes.count;
    const bool transposed = has_flag(op, WINDOW_TRANSPOSED);
    if (groups < 1 || (transposed && has_flag(op, CONVOLUTION_OVER_ROWS)))
        return "it has no groups, or is both transposed and over rows";
    if (has_flag(op, CONVOLUTION_OVER_ROWS))
        return infer_kernel(op, results);
    const char *complaint = tpk_infer_other_image(op, image, transposed, results);
    if (complaint)
        return complaint;
    if (kernel->element != IR_F32 || kernel->rank != 4 || kernel->rows != ROWS_FIXED ||
        kernel->dims[0] != window[HEIGHT].size || kernel->dims[1] != window[WIDTH].size ||
        kernel->dims[2] < 1 || kernel->dims[3] < 1 || kernel->dims[3] % groups != 0)
        return "the kernel does not fit the window and the groups";
    const int64_t channels[] = {kernel->dims[2] * groups, kernel->dims[3]};
    results->dims[3] = channels[!transposed];
    return image->dims[3] == channels[transposed] ? NULL : "the kernel does not fit the image's channels";
}

/* The sizes of a convolution. `from` and `to` are the channels of one group in x and in y. */
typedef struct {
    const ir_window *down, *across;
    int64_t rows, groups, from, to;
} geometry;

static int64_t place_in_x(const geometry *g, int64_t row, int64_t down, int64_t across, int64_t channel) {
    return ((row * g->down->input + down) * g->across->input + across) * g->groups * g->from + channel;
}

static int64_t place_in_y(const geometry *g, int64_t row, int64_t down, int64_t across, int64_t channel) {
    return ((row * g->down->output + down) * g->across->output + across) * g->groups * g->to + channel;
}

static double element_of_y(const ir_evaluation *e, const geometry *g, const int64_t *at) {
    mxu_sum sum = mxu_begin(e);
    for (int64_t tap = 0; tap < g->down->size * g->across->size; tap++) {
        const int64_t down = input_of_tap(g->down, at[1], tap / g->across->size);
        const int64_t across = input_of_tap(g->across, at[2], tap % g->across->size);
        for (int64_t i = 0; i < g->from; i++) {
            const int64_t place = place_in_x(g, at[0], down, across, at[3] / g->to * g->from + i);
            mxu_add(&sum, down < 0 || across < 0 ? 0 : e->operands[0][place],
                    e->operands[1][(tap * g->from + i) * g->groups * g->to + at[3]]);
        }
    }
    return mxu_total(&sum);
}

static double element_of_x(const ir_evaluation *e, const geometry *g, const int64_t *at) {
    mxu_sum sum = mxu_begin(e);
    for (int64_t tap = 0; tap < g->down->size * g->across->size; tap++) {
        const int64_t down = output_of_tap(g->down, at[1], tap / g->across->size);
        const int64_t across = output_of_tap(g->across, at[2], tap % g->across->size);
        for (int64_t i = 0; down >= 0 && across >= 0 && i < g->to; i++) {
            const int64_t channel = at[3] / g->from * g->to + i;
            mxu_add(&sum, e->operands[0][place_in_y(g, at[0], down, across, channel)],
                    e->operands[1][(tap * g->from + at[3] % g->from) * g->groups * g->to + channel]);
        }
    }
    return mxu_total(&sum);
}

static double element_of_kernel(const ir_evaluation *e, const geometry *g, const int64_t *at) {
    const int64_t width = g->across->output, height = g->down->output;
    mxu_sum sum = mxu_begin(e);
    for (int64_t pixel = 0; pixel < g->rows * height * width; pixel++) {
        const int64_t down = input_of_tap(g->down, pixel / width % height, at[0]);
        const int64_t across = input_of_tap(g->across, pixel % width, at[1]);
        const int64_t place =
            place_in_x(g, pixel / width / height, down, across, at[3] / g->to * g->from + at[2]);
        mxu_add(&sum, down < 0 || across < 0 ? 0 : e->operands[0][place],
                e->operands[1][pixel * g->groups * g->to + at[3]]);
    }
    return mxu_total(&sum);
}

static tpk_status evaluate_convolution(const ir_evaluation *e) {
    const ir_op *op = e->op;
    const bool over_rows = has_flag(op, CONVOLUTION_OVER_ROWS);
    const ir_type *result = &op->results[0].type, *kernel = over_rows ? result : operand_type(op, 1);
    const geometry g = {&op->attributes.window[HEIGHT],
                        &op->attributes.window[WIDTH],
                        operand_type(op, 0)->dims[0],
                        op->attributes.count,
                        kernel->dims[2],
                        kernel->dims[3] / op->attributes.count};
    const int64_t count = element_count(result), *dims = result->dims;
    for (int64_t i = 0; i < count; i++) {
        const int64_t pixel = i / dims[3];
        const int64_t at[] = {pixel / dims[2] / dims[1], pixel / dims[2] % dims[1], pixel % dims[2],
                              i % dims[3]};
        e->results[0][i] = over_rows                         ? element_of_kernel(e, &g, at)
                           : has_flag(op, WINDOW_TRANSPOSED) ? element_of_x(e, &g, at)
                                                             : element_of_y(e, &g, at);
    }
    return TPK_OK;
}

static ir_value *convolve_like(const ir_op *op, ir_value *a, ir_value *b, unsigned kind) {
    ir_attributes attributes = op->attributes;
    attributes.flags = (attributes.flags & PRODUCT_BF16) | kind;
    return tpk_ir_apply(&tpk_op_convolution, &attributes, (ir_value *[]){a, b}, 2);
}

static void differentiate_convolution(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *a = op->operands[0], *b = op->operands[1], *d = d_results[0];
    if (has_flag(op, CONVOLUTION_OVER_ROWS)) {
        d_operands[0] = convolve_like(op, b, d, WINDOW_TRANSPOSED);
        d_operands[1] = convolve_like(op, a, d, 0);
    } else if (has_flag(op, WINDOW_TRANSPOSED)) {
        d_operands[1] = convolve_like(op, d, a, CONVOLUTION_OVER_ROWS);
        d_operands[0] = convolve_like(op, d, b, 0);
    } else {
        /* The kernel's comes first: it may be the last to need x, whose gradient can then have its memory. */
        d_operands[1] = convolve_like(op, a, d, CONVOLUTION_OVER_ROWS);
        d_operands[0] = convolve_like(op, d, b, WINDOW_TRANSPOSED);
    }
}

const ir_op_def tpk_op_convolution = {.name = "convolution",
                                      .flag_names = {"bf16", "over_rows", "transposed"},
                                      .infer = infer_convolution,
                                      .evaluate = evaluate_convolution,
                                      .gradient = differentiate_convolution,
                                      .sums_rows = true};

/* A padding in front becomes part of the window. */
ir_value *tpk_ir_convolve(ir_value *a, ir_value *b, const ir_window *window, int64_t groups, unsigned flags) {
    ir_attributes attributes = window_attributes(window, flags);
    attributes.count = groups;
    const ir_op *padding = flags & WINDOW_TRANSPOSED ? NULL : tpk_padding_of(a);
    for (int axis = 0; padding && axis < IMAGE_AXES; axis++) {
        attributes.window[axis].input = padding->attributes.window[axis].input;
        attributes.window[axis].before += padding->attributes.window[axis].before;
    }
    return tpk_ir_apply(&tpk_op_convolution, &attributes,
                        (ir_value *[]){padding ? padding->operands[0] : a, b}, 2);
}
