/* Replacing composites with primitives, for a back end that has nothing better for them. */
#include "ir/rewrite.h"
#include "passes/passes.h"

typedef struct {
    bool (*keep)(const ir_op *op);
} decomposing;

static bool decompose_op(ir_rewriter *rewriter, const ir_op *op) {
    const decomposing *how = rewriter->context;
    if (op->attributes.body) {
        ir_attributes attributes = op->attributes;
        attributes.body = tpk_decompose(attributes.body, how->keep);
        tpk_ir_copy(rewriter, op, &attributes);
        return true;
    }
    if (!op->def->decompose || (how->keep && how->keep(op)))
        return false;
    ir_value **arguments = tpk_ir_mapped_operands(rewriter, op);
    if (!arguments)
        return false;
    int present = 0;
    for (int i = 0; i < op->operand_count; i++)
        if (arguments[i])
            arguments[present++] = arguments[i];
    const ir_graph *body = tpk_decompose(tpk_ir_decomposition(op), how->keep);
    tpk_ir_inline(rewriter->target, body, arguments, rewriter->map + op->results[0].id);
    return true;
}

const ir_graph *tpk_decompose(const ir_graph *graph, bool (*keep)(const ir_op *op)) {
    return tpk_ir_rewrite(graph, decompose_op, &(decomposing){keep});
}
