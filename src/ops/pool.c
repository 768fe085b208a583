/* Sums and maxima over the windows of an image. Padding, cropping and repeating are such sums. */
#include <math.h>

#include "ops/image.h"

/* Products of two such numbers cannot overflow. */
static bool is_modest(int64_t number, int64_t least) {
    return number >= least && number <= INT32_MAX;
}

const char *tpk_infer_other_image(const ir_op *op, const ir_type *x, bool of_outputs, ir_type *other) {
    if (!is_float(x) || x->rank != 4 || x->dims[3] < 1)
        return "it takes floats of rank 4";
    *other = with_element(*x, IR_F32);
    for (int axis = 0; axis < IMAGE_AXES; axis++) {
        const ir_window *window = &op->attributes.window[axis];
        if (!is_modest(window->input, 1) || !is_modest(window->output, 1) || !is_modest(window->size, 1) ||
            !is_modest(window->stride, 1) || !is_modest(window->dilation, 1) ||
            !is_modest(window->before, -INT32_MAX))
            return "the window is empty, or has a size past 2^31 - 1";
        if (x->dims[1 + axis] != (of_outputs ? window->output : window->input))
            return "the image does not fit the window";
        other->dims[1 + axis] = of_outputs ? window->input : window->output;
    }
    return NULL;
}

static int64_t taps_of(const ir_op *op) {
    return op->attributes.window[HEIGHT].size * op->attributes.window[WIDTH].size;
}

static int64_t channels_of(const ir_op *op) {
    return operand_type(op, 0)->dims[3];
}

static int64_t output_count(const ir_op *op) {
    const ir_window *window = op->attributes.window;
    return operand_type(op, 0)->dims[0] * window[HEIGHT].output * window[WIDTH].output * channels_of(op);
}

/* The element among the inputs that a tap of an element among the outputs reads, or -1. */
static int64_t tapped(const ir_op *op, int64_t output, int64_t tap) {
    const ir_window *down = &op->attributes.window[HEIGHT], *across = &op->attributes.window[WIDTH];
    const int64_t pixel = output / channels_of(op), line = pixel / across->output;
    const int64_t i = input_of_tap(down, line % down->output, tap / across->size);
    const int64_t j = input_of_tap(across, pixel % across->output, tap % across->size);
    return i < 0 || j < 0 ? -1
                          : ((line / down->output * down->input + i) * across->input + j) * channels_of(op) +
                                output % channels_of(op);
}

static const char *infer_pool(const ir_op *op, ir_type *results) {
    return tpk_infer_other_image(op, operand_type(op, 0), has_flag(op, WINDOW_TRANSPOSED), results);
}

static tpk_status evaluate_window_sum(const ir_evaluation *e) {
    const bool transposed = has_flag(e->op, WINDOW_TRANSPOSED);
    for (int64_t output = 0; output < output_count(e->op); output++)
        for (int64_t tap = 0; tap < taps_of(e->op); tap++) {
            const int64_t input = tapped(e->op, output, tap);
            if (input >= 0)
                e->results[0][transposed ? input : output] += e->operands[0][transposed ? output : input];
        }
    return TPK_OK;
}

static void differentiate_window_sum(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] =
        tpk_ir_window_sum(d_results[0], op->attributes.window, op->attributes.flags ^ WINDOW_TRANSPOSED);
}

const ir_op_def tpk_op_window_sum = {.name = "window_sum",
                                     .flag_names = {"", "", "transposed"},
                                     .infer = infer_pool,
                                     .evaluate = evaluate_window_sum,
                                     .gradient = differentiate_window_sum};

ir_value *tpk_ir_window_sum(ir_value *x, const ir_window *window, unsigned flags) {
    const ir_attributes attributes = window_attributes(window, flags);
    return tpk_ir_apply(&tpk_op_window_sum, &attributes, &x, 1);
}

ir_value *tpk_ir_pad(ir_value *x, const int64_t *before, const int64_t *after) {
    if (!before[HEIGHT] && !before[WIDTH] && !after[HEIGHT] && !after[WIDTH])
        return x;
    ir_window window[IMAGE_AXES];
    for (int axis = 0; axis < IMAGE_AXES; axis++) {
        const int64_t length = x->type.dims[1 + axis];
        window[axis] = (ir_window){length, before[axis] + length + after[axis], 1, 1, 1, before[axis]};
    }
    return tpk_ir_window_sum(x, window, 0);
}

const ir_op *tpk_padding_of(const ir_value *x) {
    const ir_op *op = made_by(x, &tpk_op_window_sum);
    for (int axis = 0; op && axis < IMAGE_AXES; axis++) {
        const ir_window *window = &op->attributes.window[axis];
        if (op->attributes.flags || window->size != 1 || window->stride != 1 || window->before < 0 ||
            padding_after(window) < 0)
            return NULL;
    }
    return op;
}

/* The place of the first largest in an output's window, or of a NaN; -1 if it is all padding. */
static int64_t largest_of(const ir_evaluation *e, int64_t output) {
    const double *x = e->operands[0];
    int64_t largest = -1;
    for (int64_t tap = 0; tap < taps_of(e->op); tap++) {
        const int64_t input = tapped(e->op, output, tap);
        if (input >= 0 && (largest < 0 || x[input] > x[largest] || isnan(x[input])))
            largest = input;
    }
    return largest;
}

static tpk_status evaluate_max_pool(const ir_evaluation *e) {
    for (int64_t output = 0; output < output_count(e->op); output++) {
        const int64_t input = largest_of(e, output);
        e->results[0][output] = input < 0 ? -(double)INFINITY : e->operands[0][input];
    }
    return TPK_OK;
}

static void differentiate_max_pool(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = tpk_ir_apply(&tpk_op_max_pool_gradient, &op->attributes,
                                 (ir_value *[]){op->operands[0], d_results[0]}, 2);
}

const ir_op_def tpk_op_max_pool = {.name = "max_pool",
                                   .infer = infer_pool,
                                   .evaluate = evaluate_max_pool,
                                   .gradient = differentiate_max_pool};

ir_value *tpk_ir_max_pool(ir_value *x, const ir_window *window) {
    const ir_attributes attributes = window_attributes(window, 0);
    return tpk_ir_apply(&tpk_op_max_pool, &attributes, &x, 1);
}

static const char *infer_max_pool_gradient(const ir_op *op, ir_type *results) {
    const char *complaint = tpk_infer_other_image(op, operand_type(op, 1), true, results);
    return complaint || tpk_type_same_shape(results, operand_type(op, 0))
               ? complaint
               : "the gradient does not fit the image";
}

static tpk_status evaluate_max_pool_gradient(const ir_evaluation *e) {
    for (int64_t output = 0; output < output_count(e->op); output++) {
        const int64_t input = largest_of(e, output);
        if (input >= 0)
            e->results[0][input] += e->operands[1][output];
    }
    return TPK_OK;
}

const ir_op_def tpk_op_max_pool_gradient = {
    .name = "max_pool_gradient", .infer = infer_max_pool_gradient, .evaluate = evaluate_max_pool_gradient};
