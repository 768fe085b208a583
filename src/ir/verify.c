/* The verifier, which runs after each pass. */
#include "ir/ir.h"

static bool is_defined_before(const ir_value *value, const ir_graph *graph, int place) {
    return graph_of(value) == graph && value->op->id < place && graph->ops[value->op->id] == value->op;
}

static const char *fault_in_op(const ir_op *op, const ir_graph *graph, int place) {
    if (op->graph != graph || op->id != place)
        return "it is out of place";
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i] && !is_defined_before(op->operands[i], graph, place))
            return "an operand is not defined before it";
    ir_type *types = tpk_ir_allocate(graph->module, op->result_count, sizeof *types);
    if (!types)
        return NULL;
    const char *complaint = op->def->infer(op, types);
    for (int i = 0; i < op->result_count && !complaint; i++)
        if (!tpk_type_equal(&types[i], &op->results[i].type))
            complaint = "a result's type is not the one that its operands imply";
    return complaint;
}

static const char *fault_in_output(const ir_output *output, const ir_graph *graph) {
    if (!output->value || !is_defined_before(output->value, graph, graph->op_count))
        return "it is not defined";
    if (output->updates == UPDATES_NOTHING)
        return NULL;
    if (output->updates < 0 || output->updates >= graph->parameter_count ||
        !tpk_type_equal(&graph->parameters[output->updates]->type, &output->value->type))
        return "it updates no parameter of its type";
    return NULL;
}

tpk_status tpk_ir_verify(const ir_graph *graph) {
    ir_module *module = graph->module;
    for (int i = 0; i < graph->op_count && module->status == TPK_OK; i++) {
        const ir_op *op = graph->ops[i];
        const char *fault = fault_in_op(op, graph, i);
        if (fault)
            tpk_ir_fail(module, TPK_ERROR_INTERNAL, "op %d (%s) is invalid: %s", i, op->def->name, fault);
        else if (op->attributes.body)
            tpk_ir_verify(op->attributes.body);
    }
    for (int i = 0; i < graph->output_count && module->status == TPK_OK; i++) {
        const char *fault = fault_in_output(&graph->outputs[i], graph);
        if (fault)
            tpk_ir_fail(module, TPK_ERROR_INTERNAL, "output %d is invalid: %s", i, fault);
    }
    return module->status;
}
