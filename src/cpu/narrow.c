/* Storing in two bytes each batch whose elements are known to be rounded to bfloat16. It changes no value. */
#include "base/floats.h"
#include "cpu/buffer_plan.h"
#include "cpu/epilogue.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

/* By value id, for values that own memory. */
typedef struct {
    int readers;
    bool has_narrow_reader, is_output;
} readership;

static bool is_fused(const ir_op *op) {
    return op->def == &tpk_op_fused || op->def == &tpk_op_fused_product;
}

static bool can_read_narrow(const ir_op *op, int operand) {
    const ir_graph *body = op->attributes.body;
    for (int i = 0; is_fused(op) && i < body->op_count; i++)
        if (body->ops[i]->def == &tpk_op_broadcast && body->ops[i]->operands[0] == body->parameters[operand])
            return false;
    return op->def == &tpk_op_reshape || tpk_reads_narrow(tpk_producer_in(op)->def);
}

static void count_readers(const ir_graph *graph, readership *of) {
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        for (int j = 0; op->def != &tpk_op_reshape && j < op->operand_count; j++)
            if (op->operands[j]) {
                of[owner_of(op->operands[j])->id].readers++;
                of[owner_of(op->operands[j])->id].has_narrow_reader |= can_read_narrow(op, j);
            }
    }
    for (int i = 0; i < graph->output_count; i++)
        of[owner_of(graph->outputs[i].value)->id].is_output = true;
}

/* For an op of a fused body, given the same of those before it. */
static bool gives_rounded(const ir_op *op, ir_value *const *arguments, const bool *rounded) {
    if (op->def == &tpk_op_parameter)
        return arguments[op->attributes.start]->type.element == IR_BF16;
    if (op->def == &tpk_op_constant)
        return (double)round_to_bf16((float)op->attributes.number) == op->attributes.number;
    const bool selects = op->def == &tpk_op_map[MAP_SELECT];
    if (!selects && op->def != &tpk_op_map[MAP_MAXIMUM] && op->def != &tpk_op_map[MAP_MINIMUM])
        return op->def == &tpk_op_map[MAP_ROUND];
    return rounded[op->operands[selects]->op->id] && rounded[op->operands[selects + 1]->op->id];
}

/* A result with a single reader that would have to widen it is better left as it is. */
static int64_t narrow_results(const ir_op *op, ir_value *const *arguments, const readership *of) {
    const ir_graph *body = op->attributes.body;
    bool *rounded = tpk_ir_allocate(body->module, body->op_count, sizeof *rounded);
    for (int i = 0; rounded && i < body->op_count; i++)
        rounded[i] = gives_rounded(body->ops[i], arguments, rounded);
    int64_t bits = 0;
    for (int i = 0; rounded && i < min64(op->result_count, MAX_NARROW_RESULTS); i++) {
        const ir_value *result = &op->results[i];
        const readership *use = &of[result->id];
        if (rounded[body->outputs[i].value->op->id] && result->type.element == IR_F32 &&
            is_batched(&result->type) && !use->is_output && (use->has_narrow_reader || use->readers > 1))
            bits |= INT64_C(1) << i;
    }
    return bits;
}

/* A copy for one reader, which lives no longer than that does. */
static ir_value *widened(ir_value *x) {
    ir_graph *body = tpk_ir_graph_new(graph_of(x)->module);
    ir_value *floats = tpk_ir_parameter(body, NULL, with_element(x->type, IR_F32), x->scope);
    tpk_ir_output(body, tpk_ir_unary(MAP_ROUND, floats), UPDATES_NOTHING);
    return tpk_ir_apply(&tpk_op_fused, &(ir_attributes){.body = body}, &x, 1);
}

static bool narrow_op(ir_rewriter *rewriter, const ir_op *op) {
    ir_value **operands = tpk_ir_mapped_operands(rewriter, op);
    if (!operands)
        return false;
    for (int i = 0; i < op->operand_count; i++)
        if (operands[i] && operands[i]->type.element == IR_BF16 && !can_read_narrow(op, i))
            operands[i] = widened(operands[i]);
    ir_attributes attributes = op->attributes;
    if (is_fused(op))
        attributes.size = narrow_results(op, operands, rewriter->context);
    tpk_ir_remake(rewriter, op, &attributes, operands);
    return true;
}

const ir_graph *tpk_narrow_storage(const ir_graph *graph) {
    readership *of = tpk_ir_allocate(graph->module, graph->value_count, sizeof *of);
    if (!of)
        return &graph->module->empty_graph;
    count_readers(graph, of);
    return tpk_ir_rewrite(graph, narrow_op, of);
}
