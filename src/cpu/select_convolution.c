/* The choice of a kernel for each convolution. It depends on the shape of one image and never on the batch,
 * so that a row's result does not either. */
#include "cpu/convolution.h"

/* With fewer channels Winograd's transforms cost more than they save. */
enum { MIN_WINOGRAD_CHANNELS = 16 };

static bool is_plain(const ir_window *window, int64_t size) {
    return window->size == size && window->stride == 1 && (window->dilation == 1 || size == 1);
}

static bool is_pointwise(const ir_window *window) {
    return is_plain(window, 1) && window->before == 0 && window->input == window->output;
}

static ir_value *as_product(const host_target *host, const ir_op *op, ir_value *const *operands) {
    const unsigned flags = op->attributes.flags;
    if (flags & CONVOLUTION_OVER_ROWS)
        return tpk_ir_reshape(tpk_ir_dot(operands[0], operands[1], flags), op->results[0].type);
    ir_value *matrix = tpk_ir_reshape(operands[1], tpk_type_remove(operands[1]->type, 0, 2));
    return tpk_ir_packed_dot(operands[0], matrix, flags, host);
}

static ir_value *rounded(ir_value *x) {
    return made_by(x, &tpk_op_map[MAP_ROUND]) ? x : tpk_ir_unary(MAP_ROUND, x);
}

static ir_value *as_depthwise(const ir_op *op, ir_value *const *operands) {
    ir_attributes attributes = op->attributes;
    attributes.flags &= ~(unsigned)PRODUCT_BF16;
    ir_value *factors[2];
    for (int i = 0; i < 2; i++)
        factors[i] = has_flag(op, PRODUCT_BF16) ? rounded(operands[i]) : operands[i];
    return tpk_ir_apply(has_flag(op, CONVOLUTION_OVER_ROWS) ? &tpk_op_depthwise_over_rows : &tpk_op_depthwise,
                        &attributes, factors, 2);
}

/* Winograd's m, or 0. A larger one multiplies less, but makes the kernel larger: four times, for m = 4. An
 * image must have the tiles to repay reading that. */
static int64_t winograd_side(const host_target *host, const ir_op *op, const ir_type *kernel) {
    const ir_window *window = op->attributes.window;
    if (!applies(host, REWRITE_WINOGRAD) || op->attributes.count > 1 || !is_plain(&window[HEIGHT], 3) ||
        !is_plain(&window[WIDTH], 3) || min64(kernel->dims[2], kernel->dims[3]) < MIN_WINOGRAD_CHANNELS)
        return 0;
    const int64_t height = window[HEIGHT].output, width = window[WIDTH].output;
    if (min64(height, width) >= 3 && ceil_div(height, 4) * ceil_div(width, 4) >= 9)
        return 4;
    return min64(height, width) >= 2 && ceil_div(height, 2) * ceil_div(width, 2) >= 4 ? 2 : 0;
}

ir_value *tpk_select_convolution(const host_target *host, const ir_op *op, ir_value *const *operands) {
    const bool over_rows = has_flag(op, CONVOLUTION_OVER_ROWS);
    const ir_type *kernel = over_rows ? &op->results[0].type : operand_type(op, 1);
    ir_attributes attributes = op->attributes;
    if (attributes.count == 1 && is_pointwise(&attributes.window[HEIGHT]) &&
        is_pointwise(&attributes.window[WIDTH]))
        return as_product(host, op, operands);
    if (kernel->dims[2] == 1 && kernel->dims[3] == attributes.count)
        return as_depthwise(op, operands);
    attributes.sequences = winograd_side(host, op, kernel);
    if (over_rows)
        return attributes.sequences ? tpk_ir_apply(&tpk_op_winograd_over_rows, &attributes, operands, 2)
                                    : NULL;
    ir_attributes packing = attributes;
    packing.flags |= packing_flag(host, operands[0]);
    attributes.size = last_dim(&op->results[0].type);
    return tpk_ir_apply(attributes.sequences ? &tpk_op_winograd : &tpk_op_packed_convolution, &attributes,
                        (ir_value *[]){operands[0], tpk_ir_pack_kernel(operands[1], packing, host->kernels)},
                        2);
}
