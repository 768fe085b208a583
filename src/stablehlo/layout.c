/* The ops that make or move elements, in StableHLO. */
#include <inttypes.h>
#include <string.h>

#include "stablehlo/translations.h"

hlo_value tpk_hlo_scalar(hlo_writer *out, hlo_element element, double number) {
    const hlo_type type = {element, SCALAR_SHAPE};
    if (element == HLO_BOOL)
        return tpk_hlo_op(out, "constant", type, NO_VALUES, "value = dense<%s> : tensor<i1>",
                          number != 0 ? "true" : "false");
    if (element != HLO_F32)
        return tpk_hlo_op(out, "constant", type, NO_VALUES, "value = dense<%" PRId64 "> : tensor<%s>",
                          (int64_t)number, element == HLO_U32 ? "ui32" : "i32");
    const float rounded = (float)number;
    uint32_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    return tpk_hlo_op(out, "constant", type, NO_VALUES, "value = dense<0x%08" PRIX32 "> : tensor<f32>", bits);
}

hlo_value tpk_hlo_filled(hlo_writer *out, hlo_type type, double number) {
    return tpk_hlo_broadcast(out, tpk_hlo_scalar(out, type.element, number), SCALAR_SHAPE, type.shape);
}

hlo_value tpk_hlo_iota(hlo_writer *out, hlo_type type, int axis) {
    return tpk_hlo_op(out, "iota", type, NO_VALUES, "iota_dimension = %d : i64", axis);
}

hlo_value tpk_hlo_reshape(hlo_writer *out, hlo_value x, hlo_numbers shape) {
    return tpk_hlo_op(out, "reshape", (hlo_type){x.type.element, shape}, VALUES(x), NULL);
}

hlo_value tpk_hlo_broadcast(hlo_writer *out, hlo_value x, hlo_numbers axes, hlo_numbers shape) {
    return shape.count == 0 ? x
                            : tpk_hlo_op(out, "broadcast_in_dim", (hlo_type){x.type.element, shape},
                                         VALUES(x), "broadcast_dimensions = %s", tpk_hlo_array(axes).text);
}

hlo_value tpk_hlo_slice(hlo_writer *out, hlo_value x, int64_t axis, int64_t start, int64_t size) {
    hlo_type type = x.type;
    hlo_numbers starts = tpk_hlo_repeated(type.shape.count, 0), limits = type.shape;
    type.shape.items[axis] = size;
    starts.items[axis] = start;
    limits.items[axis] = start + size;
    return tpk_hlo_op(out, "slice", type, VALUES(x), "start_indices = %s, limit_indices = %s, strides = %s",
                      tpk_hlo_array(starts).text, tpk_hlo_array(limits).text,
                      tpk_hlo_array(tpk_hlo_repeated(type.shape.count, 1)).text);
}

hlo_value tpk_hlo_transpose(hlo_writer *out, hlo_value x, hlo_numbers order) {
    hlo_type type = x.type;
    for (int i = 0; i < order.count; i++)
        type.shape.items[i] = x.type.shape.items[order.items[i]];
    return tpk_hlo_op(out, "transpose", type, VALUES(x), "permutation = %s", tpk_hlo_array(order).text);
}

hlo_value tpk_hlo_reverse(hlo_writer *out, hlo_value x, hlo_numbers axes) {
    return tpk_hlo_op(out, "reverse", x.type, VALUES(x), "dimensions = %s", tpk_hlo_array(axes).text);
}

hlo_value tpk_hlo_gather(hlo_writer *out, hlo_value x, int64_t axis, hlo_value ids) {
    const int id_axes = ids.type.shape.count;
    hlo_numbers sizes = x.type.shape, shape = {.count = sizes.count - 1 + id_axes};
    for (int i = 0; i < shape.count; i++)
        shape.items[i] = i < axis             ? sizes.items[i]
                         : i < axis + id_axes ? ids.type.shape.items[i - axis]
                                              : sizes.items[i + 1 - id_axes];
    sizes.items[axis] = 1;
    return tpk_hlo_op(out, "gather", (hlo_type){x.type.element, shape}, VALUES(x, ids),
                      "dimension_numbers = #stablehlo.gather<offset_dims = %s, collapsed_slice_dims = [%d], "
                      "start_index_map = [%d], index_vector_dim = %d>, slice_sizes = %s",
                      tpk_hlo_list(tpk_hlo_other_axes(shape.count, axis, id_axes)).text, (int)axis, (int)axis,
                      id_axes, tpk_hlo_array(sizes).text);
}

static hlo_value constant(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    (void)operands;
    return tpk_hlo_filled(out, result_type(op), op->attributes.number);
}

static hlo_value iota(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    (void)operands;
    return tpk_hlo_iota(out, result_type(op), 0);
}

static hlo_value reshape(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return tpk_hlo_reshape(out, operands[0], result_type(op).shape);
}

static hlo_value broadcast(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    const hlo_numbers shape = result_type(op).shape;
    return tpk_hlo_broadcast(
        out, operands[0], tpk_hlo_other_axes(shape.count, op->attributes.axis, op->attributes.count), shape);
}

static hlo_value slice(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return tpk_hlo_slice(out, operands[0], op->attributes.axis, op->attributes.start, op->attributes.size);
}

static hlo_value concatenate(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return tpk_hlo_op(out, "concatenate", result_type(op), (hlo_values){operands, op->operand_count},
                      "dimension = %d : i64", (int)op->attributes.axis);
}

static hlo_value transpose(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return tpk_hlo_transpose(out, operands[0], tpk_hlo_type(&op->attributes.type).shape);
}

static hlo_value reverse(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return tpk_hlo_reverse(out, operands[0], NUMBERS(op->attributes.axis));
}

static hlo_value gather(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    (void)op;
    return tpk_hlo_gather(out, operands[0], 0, operands[1]);
}

const hlo_translation tpk_hlo_layout_ops[] = {
    {&tpk_op_constant, constant},   {&tpk_op_iota, iota},
    {&tpk_op_reshape, reshape},     {&tpk_op_broadcast, broadcast},
    {&tpk_op_slice, slice},         {&tpk_op_concatenate, concatenate},
    {&tpk_op_transpose, transpose}, {&tpk_op_reverse, reverse},
    {&tpk_op_gather, gather},       {NULL, NULL},
};
