/* Reductions, matrix products and scatters in StableHLO. */
#include <math.h>

#include "stablehlo/translations.h"

hlo_value tpk_hlo_reduce(hlo_writer *out, const char *name, double identity, hlo_value x, int64_t axis,
                         int64_t count) {
    hlo_type type = {HLO_F32, tpk_hlo_other_axes(x.type.shape.count, axis, count)};
    for (int i = 0; i < type.shape.count; i++)
        type.shape.items[i] = x.type.shape.items[type.shape.items[i]];
    const hlo_value start = tpk_hlo_scalar(out, HLO_F32, identity);
    hlo_op reduce = {"reduce", VALUES(x, start), VALUES({.type = type}), 0};
    tpk_hlo_begin(out, &reduce);
    tpk_hlo_combining_region(out, &reduce, name);
    tpk_hlo_end(out, &reduce, "dimensions = %s", tpk_hlo_array(axes_between(axis, axis + count)).text);
    return reduce.results.items[0];
}

static hlo_value reduce_sum(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return tpk_hlo_reduce(out, "add", 0, operands[0], op->attributes.axis, op->attributes.count);
}

static hlo_value reduce_max(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    return tpk_hlo_reduce(out, "maximum", -(double)INFINITY, operands[0], op->attributes.axis, 1);
}

static hlo_value all_finite(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    hlo_value x = operands[0];
    if (has_flag(op, FINITE_SQUARES))
        x = tpk_hlo_binary(out, "multiply", x, x);
    x = tpk_hlo_convert(
        out, tpk_hlo_op(out, "is_finite", (hlo_type){HLO_BOOL, x.type.shape}, VALUES(x), NULL), HLO_F32);
    return tpk_hlo_convert(out, tpk_hlo_reduce(out, "minimum", 1, x, 0, x.type.shape.count), HLO_BOOL);
}

static hlo_value all_reduce(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    if (out->replicas == 1)
        return operands[0];
    hlo_op sum = {"all_reduce", {operands, 1}, VALUES({.type = result_type(op)}), 0};
    tpk_hlo_begin(out, &sum);
    tpk_hlo_combining_region(out, &sum, "add");
    tpk_hlo_end(out, &sum, "replica_groups = " ALL_REPLICAS);
    return sum.results.items[0];
}

/* What XLA makes of float32 operands at its default precision depends on the device, so neither is
 * left to it. */
const char *tpk_hlo_factors(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    if (!has_flag(op, PRODUCT_BF16))
        return "precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision HIGHEST>]";
    for (int i = 0; i < 2; i++)
        operands[i] = tpk_hlo_convert(out, operands[i], HLO_BF16);
    return "precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]";
}

/* The operands share their first `shared` axes, and the given ones are contracted. */
static hlo_value product(hlo_writer *out, const ir_op *op, hlo_value *operands, int shared, hlo_numbers left,
                         hlo_numbers right) {
    const char *precision = tpk_hlo_factors(out, op, operands);
    const hlo_text leading = tpk_hlo_list(axes_between(0, shared));
    return tpk_hlo_op(out, "dot_general", result_type(op), (hlo_values){operands, 2},
                      "dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = %s, "
                      "rhs_batching_dimensions = %s, lhs_contracting_dimensions = %s, "
                      "rhs_contracting_dimensions = %s>, %s",
                      leading.text, leading.text, tpk_hlo_list(left).text, tpk_hlo_list(right).text,
                      precision);
}

static hlo_value dot(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    const int last = operand_type(op, 0)->rank - 1;
    return has_flag(op, DOT_OVER_ROWS)
               ? product(out, op, operands, 0, axes_between(0, last), axes_between(0, last))
               : product(out, op, operands, 0, NUMBERS(last), NUMBERS(has_flag(op, DOT_TRANSPOSED)));
}

static hlo_value batched_dot(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    const int first = operand_type(op, 0)->rank - 2;
    return product(out, op, operands, first, NUMBERS(first + !has_flag(op, TRANSPOSE_A)),
                   NUMBERS(first + has_flag(op, TRANSPOSE_B)));
}

static hlo_value scatter_add(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    const hlo_value updates = operands[0], ids = operands[1], zeros = tpk_hlo_filled(out, result_type(op), 0);
    hlo_op scatter = {"scatter", VALUES(zeros, ids, updates), VALUES({.type = zeros.type}), 0};
    tpk_hlo_begin(out, &scatter);
    tpk_hlo_combining_region(out, &scatter, "add");
    tpk_hlo_end(out, &scatter,
                "scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = %s, "
                "inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = %d>",
                tpk_hlo_list(axes_between(ids.type.shape.count, updates.type.shape.count)).text,
                ids.type.shape.count);
    return scatter.results.items[0];
}

const hlo_translation tpk_hlo_sum_ops[] = {
    {&tpk_op_reduce_sum, reduce_sum},
    {&tpk_op_reduce_max, reduce_max},
    {&tpk_op_all_finite, all_finite},
    {&tpk_op_all_reduce, all_reduce},
    {&tpk_op_dot, dot},
    {&tpk_op_batched_dot, batched_dot},
    {&tpk_op_scatter_add, scatter_add},
    {NULL, NULL},
};
