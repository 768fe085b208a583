/* Sharding. Every op keeps the rows of a batch apart or sums over them, so a core can run the same ops on
 * its own rows, as long as each such sum is then added up over the cores. */
#include "ir/rewrite.h"
#include "ops/ops.h"
#include "passes/passes.h"

static void reduce_partial_sums(ir_rewriter *rewriter, const ir_op *op) {
    if (!reads_batch(op) || (op->def == &tpk_op_reduce_sum && has_flag(op, WITHIN_CORE)))
        return;
    for (int i = 0; i < op->result_count; i++) {
        const ir_value *result = &op->results[i];
        if (is_batched(&result->type) || rewriter->uses[result->id].count == 0)
            continue;
        if (!op->def->sums_rows)
            tpk_ir_fail(op->graph->module, TPK_ERROR_UNSUPPORTED, "%s cannot be split over cores",
                        op->def->name);
        rewriter->map[result->id] = tpk_ir_all_reduce(tpk_ir_mapped(rewriter, result));
    }
}

const ir_graph *tpk_shard(const ir_graph *graph, int64_t rows) {
    return tpk_ir_resize(graph, rows, reduce_partial_sums);
}
