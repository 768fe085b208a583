/* What each of the IR's primitives is in StableHLO, by family, and the ops that several families write. */
#ifndef TPK_STABLEHLO_TRANSLATIONS_H
#define TPK_STABLEHLO_TRANSLATIONS_H

#include "ops/ops.h"
#include "stablehlo/writer.h"

/* The module's name for the group of all its replicas. */
#define ALL_REPLICAS "#all_replicas"

/* Writes an op that has one result. An absent operand's value is zeroed. */
typedef hlo_value (*hlo_translator)(hlo_writer *out, const ir_op *op, hlo_value *operands);

typedef struct {
    const ir_op_def *def;
    hlo_translator translate;
} hlo_translation;

/* Each ends with a row of NULLs. */
extern const hlo_translation tpk_hlo_layout_ops[], tpk_hlo_sum_ops[], tpk_hlo_image_ops[],
    tpk_hlo_random_ops[];

static inline hlo_type result_type(const ir_op *op) {
    return tpk_hlo_type(&op->results[0].type);
}

/* elementwise.c */

hlo_value tpk_hlo_elementwise(hlo_writer *out, const ir_op *op, hlo_value *operands);
hlo_value tpk_hlo_binary(hlo_writer *out, const char *name, hlo_value a, hlo_value b);

/* The same, with every element of the second operand `number`. */
hlo_value tpk_hlo_with_number(hlo_writer *out, const char *name, hlo_value a, double number);

/* `direction` is one of EQ, NE, GE, GT, LE and LT. */
hlo_value tpk_hlo_compare(hlo_writer *out, const char *direction, hlo_value a, hlo_value b);
hlo_value tpk_hlo_select(hlo_writer *out, hlo_value condition, hlo_value if_true, hlo_value if_false);
hlo_value tpk_hlo_convert(hlo_writer *out, hlo_value x, hlo_element element);

/* layout.c */

hlo_value tpk_hlo_scalar(hlo_writer *out, hlo_element element, double number);
hlo_value tpk_hlo_filled(hlo_writer *out, hlo_type type, double number);
hlo_value tpk_hlo_iota(hlo_writer *out, hlo_type type, int axis);
hlo_value tpk_hlo_reshape(hlo_writer *out, hlo_value x, hlo_numbers shape);

/* Axis i of x becomes axis axes[i] of the result. */
hlo_value tpk_hlo_broadcast(hlo_writer *out, hlo_value x, hlo_numbers axes, hlo_numbers shape);
hlo_value tpk_hlo_slice(hlo_writer *out, hlo_value x, int64_t axis, int64_t start, int64_t size);
hlo_value tpk_hlo_transpose(hlo_writer *out, hlo_value x, hlo_numbers order);
hlo_value tpk_hlo_reverse(hlo_writer *out, hlo_value x, hlo_numbers axes);

/* The slices of x at `ids` along `axis`, in whose place the result has the ids' axes. */
hlo_value tpk_hlo_gather(hlo_writer *out, hlo_value x, int64_t axis, hlo_value ids);

/* sums.c */

/* Takes away `count` axes, from `axis` on, by the named op on floats. */
hlo_value tpk_hlo_reduce(hlo_writer *out, const char *name, double identity, hlo_value x, int64_t axis,
                         int64_t count);

/* Gives the two operands of a product as it multiplies them, and returns its attribute for precision. */
const char *tpk_hlo_factors(hlo_writer *out, const ir_op *op, hlo_value *operands);

#endif
