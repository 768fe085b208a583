/* Reverse-mode differentiation: the walk that applies each op's rule. */
#include "ops/gradient.h"

#include "ops/ops.h"

static bool reads_active(const ir_op *op, const bool *active) {
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i] && active[op->operands[i]->id])
            return true;
    return false;
}

/* A value is active if it is a float that depends on an input. Only those get gradients. */
static void find_active(const ir_graph *graph, gradient_list inputs, bool *active) {
    for (int i = 0; i < inputs.count; i++)
        active[inputs.values[i]->id] = inputs.values[i]->type.element == IR_F32;
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        if (reads_active(op, active))
            for (int j = 0; j < op->result_count; j++)
                active[op->results[j].id] = op->results[j].type.element == IR_F32;
    }
}

static void accumulate(ir_value **gradients, const bool *active, const ir_value *value, ir_value *gradient) {
    if (value && gradient && active[value->id])
        gradients[value->id] = gradients[value->id] ? tpk_ir_add(gradients[value->id], gradient) : gradient;
}

static void pull_through(const ir_op *op, ir_value **gradients, const bool *active) {
    ir_module *module = op->graph->module;
    ir_value **d_results = gradients + op->results[0].id; /* An op's results have consecutive ids. */
    bool any = false;
    for (int i = 0; i < op->result_count; i++)
        any |= d_results[i] != NULL;
    if (!any || !reads_active(op, active))
        return;
    if (!op->def->gradient) {
        tpk_ir_fail(module, TPK_ERROR_UNSUPPORTED, "%s has no gradient", op->def->name);
        return;
    }
    ir_value **d_operands = tpk_ir_value_list(module, op->operand_count);
    if (!d_operands)
        return;
    const char *outer = swap_origin(module, op->origin);
    op->def->gradient(op, d_results, d_operands);
    for (int i = 0; i < op->operand_count; i++)
        accumulate(gradients, active, op->operands[i], d_operands[i]);
    swap_origin(module, outer);
}

void tpk_ir_pull_back(ir_graph *graph, gradient_list outputs, gradient_list inputs) {
    ir_module *module = graph->module;
    bool *active = tpk_ir_allocate(module, graph->value_count, sizeof *active);
    ir_value **gradients = tpk_ir_value_list(module, graph->value_count);
    const bool ready = active && gradients;
    if (ready) {
        const int forward_ops = graph->op_count;
        find_active(graph, inputs, active);
        for (int i = 0; i < outputs.count; i++)
            accumulate(gradients, active, outputs.values[i], outputs.gradients[i]);
        for (int i = forward_ops - 1; i >= 0; i--)
            pull_through(graph->ops[i], gradients, active);
    }
    for (int i = 0; i < inputs.count; i++) {
        const ir_value *input = inputs.values[i];
        inputs.gradients[i] = ready ? gradients[input->id] : &module->no_value;
        if (!inputs.gradients[i])
            inputs.gradients[i] = tpk_ir_constant(graph, with_element(input->type, IR_F32), 0);
    }
}
