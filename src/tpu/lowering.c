/* The program that the model of a TPU costs. */
#include "tpu/lowering.h"

#include "ir/rewrite.h"
#include "ops/ops.h"
#include "passes/passes.h"

static bool assume_finite(ir_rewriter *rewriter, const ir_op *op) {
    if (op->def == &tpk_op_all_finite)
        return tpk_ir_replace(rewriter, op, tpk_ir_constant(rewriter->target, op->results[0].type, 1));
    if (op->def != &tpk_op_map[MAP_SELECT])
        return false;
    const ir_value *condition = tpk_ir_mapped(rewriter, op->operands[0]);
    if (made_by(condition, &tpk_op_broadcast))
        condition = condition->op->operands[0];
    return made_by(condition, &tpk_op_constant) &&
           tpk_ir_replace(
               rewriter, op,
               tpk_ir_mapped(rewriter, op->operands[condition->op->attributes.number != 0 ? 1 : 2]));
}

/* What tpk_simplify would remove costs next to nothing in a plan, so it is spared. */
const ir_graph *tpk_lower_for_tpu(const ir_graph *global, int64_t rows_per_core) {
    const ir_graph *unguarded = tpk_ir_rewrite(global, assume_finite, NULL);
    return tpk_decompose(tpk_shard(unguarded, rows_per_core), NULL);
}
