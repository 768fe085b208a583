/* Scaled dot-product attention, and its two halves for those that need the weights between them. */
#ifndef TPK_OPS_ATTENTION_H
#define TPK_OPS_ATTENTION_H

#include "ops/ops.h"

/* The last two are constants to differentiation, and may be absent. */
enum {
    ATTENTION_QUERY,   /* (batch, queries, heads, key size) */
    ATTENTION_KEY,     /* (batch, keys, heads, key size) */
    ATTENTION_VALUE,   /* (batch, keys, heads, value size) */
    ATTENTION_BIAS,    /* (batch, heads or 1, queries or 1, keys), added to the scaled scores. */
    ATTENTION_FACTORS, /* (batch, heads, queries, keys), which multiply the weights, as dropout does. */
    ATTENTION_OPERANDS,
    /* The gradient has one more operand, and a result for each of the first three. */
    ATTENTION_D_OUTPUT = ATTENTION_OPERANDS,
    ATTENTION_GRADIENT_OPERANDS,
    ATTENTION_GRADIENTS = ATTENTION_BIAS
};

/* The scale is their `number`, and their only flag PRODUCT_BF16. */
extern const ir_op_def tpk_op_attention, tpk_op_attention_gradient;

/* (softmax(scale query key' + bias) factors) value for each head: (batch, queries, heads, value size). */
ir_value *tpk_ir_attention(ir_value *const operands[ATTENTION_OPERANDS], double scale, unsigned precision);

/* That softmax: (batch, heads, queries, keys). */
ir_value *tpk_ir_attention_weights(ir_value *const operands[ATTENTION_OPERANDS], double scale,
                                   unsigned precision);

/* The rest. */
ir_value *tpk_ir_attend(ir_value *weights, ir_value *const operands[ATTENTION_OPERANDS], unsigned precision);

#endif
