/* The ops, by family, and the functions that add them to a graph. A batch is always the first dimension. */
#ifndef TPK_OPS_OPS_H
#define TPK_OPS_OPS_H

#include "ir/ir.h"
#include "kernels/kernels.h"

/* elementwise.c. Operands have one shape: nothing is broadcast unasked. */

extern const ir_op_def tpk_op_map[MAP_COUNT];

static inline bool is_elementwise(const ir_op *op) {
    return op->def->element != NULL;
}

static inline map_function function_of(const ir_op *op) {
    return (map_function)(op->def - tpk_op_map);
}

ir_value *tpk_ir_unary(map_function function, ir_value *x);
ir_value *tpk_ir_binary(map_function function, ir_value *a, ir_value *b);
ir_value *tpk_ir_add(ir_value *a, ir_value *b);
ir_value *tpk_ir_subtract(ir_value *a, ir_value *b);
ir_value *tpk_ir_multiply(ir_value *a, ir_value *b);
ir_value *tpk_ir_divide(ir_value *a, ir_value *b);
ir_value *tpk_ir_select(ir_value *condition, ir_value *if_true, ir_value *if_false);

/* Each element with one number. The last gives truth values. */
ir_value *tpk_ir_scale(ir_value *x, double factor);
ir_value *tpk_ir_shift(ir_value *x, double offset);
ir_value *tpk_ir_at_least(ir_value *x, double limit);
ir_value *tpk_ir_at_most(ir_value *x, double limit);
ir_value *tpk_ir_exceeds(ir_value *x, double limit);

/* Of truth values in one shape. NULL stands for true. */
ir_value *tpk_ir_both(ir_value *a, ir_value *b);

typedef ir_value *(*ir_activation)(ir_value *x);

ir_value *tpk_ir_tanh(ir_value *x);
ir_value *tpk_ir_sigmoid(ir_value *x);

/* To IR_F32 from any element, or to IR_I32 from IR_F32. */
ir_value *tpk_ir_convert(ir_value *x, ir_element element);

/* layout.c */

extern const ir_op_def tpk_op_constant, tpk_op_reshape, tpk_op_broadcast, tpk_op_slice, tpk_op_concatenate;

/* Every element is `number`. */
ir_value *tpk_ir_constant(ir_graph *graph, ir_type type, double number);
ir_value *tpk_ir_constant_like(const ir_value *like, double number);

/* A batch stays one, but may change its fold. */
ir_value *tpk_ir_reshape(ir_value *x, ir_type type);

/* Repeats x along new dimensions, inserted at `axis`, to reach the shape of `type`. */
ir_value *tpk_ir_broadcast(ir_value *x, int64_t axis, ir_type type);

/* Broadcasts as NumPy does: x gains leading dimensions, and those of size 1 are repeated. A batch keeps its
 * rank. */
ir_value *tpk_ir_expand(ir_value *x, ir_type type);

/* x, but a constant to differentiation. */
ir_value *tpk_ir_stop_gradient(ir_value *x);

ir_value *tpk_ir_slice(ir_value *x, int64_t axis, int64_t start, int64_t size);
ir_value *tpk_ir_concatenate(ir_value *const *parts, int count, int64_t axis);

/* reorder.c */

extern const ir_op_def tpk_op_transpose, tpk_op_reverse, tpk_op_iota;

/* Axis i of the result is axis order[i] of x. A batch stays first. */
ir_value *tpk_ir_transpose(ir_value *x, const int64_t *order);

ir_value *tpk_ir_reverse(ir_value *x, int64_t axis);

/* Floats in the shape of `type`: each element's index along `axis`, which is not a batch. */
ir_value *tpk_ir_iota(ir_graph *graph, ir_type type, int64_t axis);

/* random.c */

extern const ir_op_def tpk_op_random_uniform;

/* tpk_draw for each element. `key` is RANDOM_KEY_WORDS integers. For a batch, `row_numbers` gives each row's
 * place in the global one; anything else has NULL, and is all row 0. */
ir_value *tpk_ir_random_uniform(ir_value *key, ir_value *row_numbers, int64_t draw, ir_type type);

static inline int64_t draws_per_row(const ir_op *op) {
    const ir_type *type = &op->attributes.type;
    return is_batched(type) ? fold_of(type) * span(type, 1, type->rank) : element_count(type);
}

/* reduce.c */

extern const ir_op_def tpk_op_reduce_sum, tpk_op_reduce_max, tpk_op_all_finite, tpk_op_all_reduce;

/* Sums away `count` dimensions, from `axis` on. */
ir_value *tpk_ir_reduce_sum(ir_value *x, int64_t axis, int64_t count);

/* Likewise their mean. None of them may be a batch, whose padding would count. */
ir_value *tpk_ir_reduce_mean(ir_value *x, int64_t axis, int64_t count);

enum { WITHIN_CORE = 1 };

/* Sums away the first `count` dimensions of a batch, but only over the rows of each core. What is made of
 * such sums may meet nothing but constants and its own kind until tpk_ir_broadcast_within_core gives it back
 * to the rows: any other gradient would miss its sum over the cores. */
ir_value *tpk_ir_sum_within_core(ir_value *x, int64_t count);
ir_value *tpk_ir_broadcast_within_core(ir_value *x, ir_type type);

ir_value *tpk_ir_reduce_max(ir_value *x, int64_t axis);

enum { FINITE_SQUARES = 1 };

/* A scalar truth value: whether every element is finite, or with that flag every element's square. */
ir_value *tpk_ir_all_finite(ir_value *x, unsigned flags);

/* The sum of x over all replicas. */
ir_value *tpk_ir_all_reduce(ir_value *x);

/* dot.c */

extern const ir_op_def tpk_op_dot, tpk_op_batched_dot;

enum {
    PRODUCT_BF16 = 1,  /* The MXU's contract. Every op that multiplies matrices has this flag. */
    DOT_OVER_ROWS = 2, /* a (..., k) and b (..., n) give (k, n): the leading dimensions are contracted. */
    DOT_TRANSPOSED = 4 /* b is (n, k). */
};

/* a (..., k) times b (k, n) gives (..., n), unless the flags say otherwise. */
ir_value *tpk_ir_dot(ir_value *a, ir_value *b, unsigned flags);

enum { TRANSPOSE_A = 2, TRANSPOSE_B = DOT_TRANSPOSED };

/* a (..., m, k) times b (..., k, n) gives (..., m, n): one product for each place in the leading dimensions,
 * which a and b share. With those flags, beside PRODUCT_BF16, a is (..., k, m) or b is (..., n, k). */
ir_value *tpk_ir_batched_dot(ir_value *a, ir_value *b, unsigned flags);

/* gather.c. The infeed has checked that ids are in range. */

extern const ir_op_def tpk_op_gather, tpk_op_scatter_add;

/* Rows of `table`, in the shape of `ids` followed by that of a row. */
ir_value *tpk_ir_gather(ir_value *table, ir_value *ids);

/* The reverse: a table of the given type, each row the sum of the updates that have its id. */
ir_value *tpk_ir_scatter_add(ir_value *updates, ir_value *ids, ir_type table);

/* scan.c */

extern const ir_op_def tpk_op_scan;

enum { SCAN_REVERSE = 1 };

/* Runs `body` once for each place along axis 1. The operands, and the body's parameters, are `carries` values
 * that pass from step to step, then `sequences` values (at least one) of which each step sees a slice, then
 * values that every step sees whole. The body gives the next carries, then any other values. The results are
 * the last carries, then those other values stacked along axis 1. A carry without a batch must be a sum over
 * rows that starts at zero, since that is how sharding treats it. */
const ir_op *tpk_ir_scan(const ir_graph *body, ir_value *const *operands, int carries, int sequences,
                         unsigned flags);

/* softmax.c */

extern const ir_op_def tpk_op_softmax, tpk_op_log_softmax;

/* Over the last dimension. */
ir_value *tpk_ir_softmax(ir_value *x);

/* Its logarithm, which stays finite where the softmax would round to zero. */
ir_value *tpk_ir_log_softmax(ir_value *x);

/* layer_norm.c. The gradient takes x, gamma and the result's gradient, and gives those of x, gamma
 * and beta. */

extern const ir_op_def tpk_op_layer_norm, tpk_op_layer_norm_gradient;

/* (x - mean) / sqrt(variance + epsilon) * gamma + beta, over the last dimension. */
ir_value *tpk_ir_layer_norm(ir_value *x, ir_value *gamma, ir_value *beta, double epsilon);

/* cross_entropy.c */

extern const ir_op_def tpk_op_sigmoid_cross_entropy;

/* For each element, the binary cross-entropy of sigmoid(logits); finite for any finite logits. */
ir_value *tpk_ir_sigmoid_cross_entropy(ir_value *logits, ir_value *labels);

#endif
