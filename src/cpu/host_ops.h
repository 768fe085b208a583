/* The ops that exist only in a host program. Each is defined in the file that runs it. */
#ifndef TPK_CPU_HOST_OPS_H
#define TPK_CPU_HOST_OPS_H

#include "cpu/host.h"
#include "ops/ops.h"

/* distinct.c */

extern const ir_op_def tpk_op_distinct;

enum { DISTINCT_LIST, DISTINCT_PLACES, DISTINCT_RESULTS };

/* The ids that occur on any replica of any rank, in rising order and counted by `counter`; and for each of
 * the `vocabulary` ids its place in that list, or -1. */
const ir_op *tpk_ir_distinct(ir_value *ids, int64_t vocabulary, int64_t capacity, int counter);

/* movement.c */

extern const ir_op_def tpk_op_gather_or_zero;

/* What a row of a sum over replicas holds if no replica has a term for it. Unlike +0, it leaves any number
 * that it is added to with its bits, so it does not matter where waves and ranks divide the replicas. */
static const float NOTHING_ADDED = -0.0F;

/* A gather in which a negative id gives a row of NOTHING_ADDED. */
ir_value *tpk_ir_gather_or_zero(ir_value *table, ir_value *ids);

/* epilogue.c */

/* A fused op whose body starts with an op that makes tiles, on the first of the operands. */
extern const ir_op_def tpk_op_fused_product;

/* product.c */

extern const ir_op_def tpk_op_pack, tpk_op_packed_dot;

/* With this flag, beside those of a dot, each replica packs a copy of its own. */
enum { PACK_PER_REPLICA = 8 };

/* That flag or 0, for a matrix that meets `rows`. What the replicas share is computed once, so it must not
 * come to depend on a replica's copy. */
static inline unsigned packing_flag(const host_target *host, const ir_value *rows) {
    return rows->scope == SCOPE_REPLICA && !applies(host, REWRITE_SHARED_PACKING) ? PACK_PER_REPLICA : 0;
}

/* The scope of an op that takes that flag. */
ir_scope tpk_packing_scope(const ir_op *op);

/* A dot that is not over rows, with b packed by an op of its own. */
ir_value *tpk_ir_packed_dot(ir_value *a, ir_value *b, unsigned flags, const host_target *host);

/* reduction.c */

/* A reduce_sum of the product of its two operands, which is never stored. */
extern const ir_op_def tpk_op_sum_of_products;

/* sparse.c. A sparse sum (see sparse.h) has the element IR_I32, which keeps row loops from adding such sums
 * up as they do floats: they stack them, for the merge. */

extern const ir_op_def tpk_op_sparse_sum, tpk_op_merge;

enum { MERGE_REPLICAS = 1 };

/* The type of a sparse sum of one row of `table` for each element of `ids`. */
ir_type tpk_sparse_type(const ir_type *table, const ir_type *ids);

/* A scatter_add in two parts. With MERGE_REPLICAS the second is the all_reduce too. */
ir_value *tpk_ir_sparse_sum(ir_value *updates, ir_value *ids, ir_type table);
ir_value *tpk_ir_merge(ir_value *sums, ir_type table, unsigned flags);

/* loops.c */

/* Runs its body on each group of `size` rows of the batch. An operand or result with a batch is cut into the
 * groups, any other operand is passed whole, and any other result is stacked, a group to a row. */
extern const ir_op_def tpk_op_row_loop;

#endif
