/* Joining an op that makes tiles to the fused op that alone reads it, which becomes its epilogue. */
#include "cpu/step.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

/* The operand that the fused op can make for itself, or -1. */
static int find_product(const ir_rewriter *rewriter, const ir_op *fused) {
    const ir_value *result = &fused->results[0];
    for (int i = fused->operand_count - 1; i >= 0; i--) {
        const ir_value *product = fused->operands[i];
        if (tpk_makes_tiles(product->op->def) && rewriter->uses[product->id].only_user == fused &&
            product->scope == result->scope && tpk_type_same_shape(&product->type, &result->type))
            return i;
    }
    return -1;
}

static ir_value *pass_in(const ir_rewriter *rewriter, ir_graph *body, const ir_value *value,
                         ir_value **operands) {
    operands[body->parameter_count] = tpk_ir_mapped(rewriter, value);
    return tpk_ir_parameter(body, NULL, value->type, value->scope);
}

static bool fuse_product(ir_rewriter *rewriter, const ir_op *op) {
    const int chosen = op->def == &tpk_op_fused ? find_product(rewriter, op) : -1;
    if (chosen < 0)
        return false;
    ir_module *module = op->graph->module;
    const ir_op *product = op->operands[chosen]->op;
    ir_graph *body = tpk_ir_graph_new(module);
    ir_value **operands = tpk_ir_value_list(module, op->operand_count + product->operand_count);
    ir_value **factors = tpk_ir_value_list(module, product->operand_count);
    ir_value **arguments = tpk_ir_value_list(module, op->operand_count);
    ir_value **results = tpk_ir_value_list(module, op->result_count);
    if (!operands || !factors || !arguments || !results)
        return false;
    for (int i = 0; i < product->operand_count; i++)
        factors[i] = pass_in(rewriter, body, product->operands[i], operands);
    arguments[chosen] = tpk_ir_apply(product->def, &product->attributes, factors, product->operand_count);
    for (int i = 0; i < op->operand_count; i++)
        if (i != chosen)
            arguments[i] = pass_in(rewriter, body, op->operands[i], operands);
    tpk_ir_inline(body, op->attributes.body, arguments, results);
    for (int i = 0; i < op->result_count; i++)
        tpk_ir_output(body, results[i], UPDATES_NOTHING);
    const ir_op *joined = tpk_ir_emit(rewriter->target, &tpk_op_fused_product, &(ir_attributes){.body = body},
                                      operands, body->parameter_count, op->result_count);
    tpk_ir_replace_all(rewriter, op, joined);
    return true;
}

const ir_graph *tpk_fuse_products(const ir_graph *graph) {
    return tpk_ir_rewrite(tpk_ir_rewrite(graph, fuse_product, NULL), NULL, NULL);
}
