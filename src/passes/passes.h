/* The passes that turn the graph of a global batch into the program of one core. */
#ifndef TPK_PASSES_PASSES_H
#define TPK_PASSES_PASSES_H

#include "ir/ir.h"

/* Adds the gradients of a scalar `loss` with respect to `count` values to its graph. */
void tpk_differentiate(ir_value *loss, ir_value *const *values, int count, ir_value **gradients);

/* What a layer's output becomes in mixed precision: rounded, and its gradient too, unless it needs no
 * storing. A result of MAP_ROUND is still a float, but a back end stores it in two bytes. */
ir_value *tpk_round_activation(ir_value *x);

/* Whether x is what that gives. */
bool tpk_is_activation(const ir_value *x);

/* Rounds what the gradient reads of the layers' values. The graph's ops up to `layer_ops` are the layers',
 * and those from `forward_ops` on are the gradient's. */
ir_graph *tpk_round_saved_values(const ir_graph *graph, int layer_ops, int forward_ops);

/* Drops dead ops and exact identities, and folds layout ops into constants. */
const ir_graph *tpk_simplify(const ir_graph *graph);

/* Gives each core `rows` rows of the batch, and puts an all_reduce after each sum over rows. */
const ir_graph *tpk_shard(const ir_graph *graph, int64_t rows);

/* Makes `count` outputs, from `first` on, each replica's own share of what they were: the shares add up to
 * it. A part that comes from no sum over rows, such as a regularizer's gradient, is shared equally. */
const ir_graph *tpk_give_own_shares(const ir_graph *per_core, int first, int count, int64_t replicas);

/* Puts their decompositions in place of the composites, but for those that `keep`, unless NULL, accepts. */
const ir_graph *tpk_decompose(const ir_graph *graph, bool (*keep)(const ir_op *op));

/* A chain of element-wise ops on one shape. The body may also hold constants, and broadcasts of its
 * parameters. On the host, bit i of `size` stores result i as IR_BF16, and an operand may be so too. */
extern const ir_op_def tpk_op_fused;

enum { MAX_FUSED_OPS = 64, MAX_NARROW_RESULTS = 63 };

/* Moves every element-wise op into a fused op, of at most `max_ops` of them (1 to MAX_FUSED_OPS). */
const ir_graph *tpk_fuse(const ir_graph *graph, int max_ops);

#endif
