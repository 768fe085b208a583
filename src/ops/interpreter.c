/* The reference interpreter. */
#include "ops/interpreter.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "ir/rewrite.h"
#include "ops/ops.h"

typedef struct {
    int64_t replicas;
    bool float64;
    const double **values; /* By id. */
    arena memory;
} interpreter;

static int64_t copies_of(const interpreter *run, const ir_value *value) {
    return value->scope == SCOPE_REPLICA ? run->replicas : 1;
}

static int64_t offset_of(const ir_value *value, int64_t replica) {
    return value->scope == SCOPE_REPLICA ? replica * element_count(&value->type) : 0;
}

static void evaluate_elements(const ir_evaluation *e) {
    const int64_t count = element_count(&e->op->results[0].type);
    const int arity = e->op->operand_count;
    for (int64_t i = 0; i < count; i++)
        e->results[0][i] = e->op->def->element(e->operands[0][i], arity > 1 ? e->operands[1][i] : 0,
                                               arity > 2 ? e->operands[2][i] : 0);
}

static tpk_status evaluate(const ir_evaluation *e, const ir_graph *decomposition) {
    if (decomposition)
        return tpk_ir_interpret(decomposition, 1, e->float64, e->operands, e->results);
    if (e->op->def->evaluate)
        return e->op->def->evaluate(e);
    if (!is_elementwise(e->op))
        return TPK_FAIL(TPK_ERROR_INTERNAL, "%s has no reference evaluation", e->op->def->name);
    evaluate_elements(e);
    return TPK_OK;
}

static void round_to_float32(double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        values[i] = fabs(values[i]) < (double)FLT_MIN ? copysign(0, values[i]) : (double)(float)values[i];
}

/* Evaluates the op for one replica. Absent operands are skipped, as in a decomposition's parameters. */
static tpk_status run_replica(interpreter *run, const ir_op *op, const ir_graph *decomposition,
                              double **whole, int64_t replica) {
    const double **operands = tpk_arena_allocate(&run->memory, (size_t)op->operand_count, sizeof *operands);
    double **results = tpk_arena_allocate(&run->memory, (size_t)op->result_count, sizeof *results);
    if (!operands || !results)
        return TPK_OUT_OF_MEMORY();
    int present = 0;
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i])
            operands[present++] = run->values[op->operands[i]->id] + offset_of(op->operands[i], replica);
    for (int i = 0; i < op->result_count; i++)
        results[i] = whole[i] + offset_of(&op->results[i], replica);
    return evaluate(&(ir_evaluation){op, operands, results, run->float64}, decomposition);
}

static tpk_status run_op(interpreter *run, const ir_op *op) {
    const ir_graph *decomposition = op->def->decompose ? tpk_ir_decomposition(op) : NULL;
    TPK_TRY(op->graph->module->status);
    double **results = tpk_arena_allocate(&run->memory, (size_t)op->result_count, sizeof *results);
    if (!results)
        return TPK_OUT_OF_MEMORY();
    int64_t passes = op->def == &tpk_op_all_reduce ? run->replicas : 1;
    for (int i = 0; i < op->result_count; i++) {
        const ir_value *result = &op->results[i];
        passes = max64(passes, copies_of(run, result));
        results[i] = tpk_arena_allocate(
            &run->memory, (size_t)(copies_of(run, result) * element_count(&result->type)), sizeof(double));
        if (!results[i])
            return TPK_OUT_OF_MEMORY();
        run->values[result->id] = results[i];
    }
    for (int64_t replica = 0; replica < passes; replica++)
        TPK_TRY(run_replica(run, op, decomposition, results, replica));
    for (int i = 0; i < op->result_count; i++)
        if (!run->float64 && op->results[i].type.element == IR_F32)
            round_to_float32(results[i],
                             copies_of(run, &op->results[i]) * element_count(&op->results[i].type));
    return TPK_OK;
}

static tpk_status bind_argument(interpreter *run, const ir_value *parameter, const double *argument) {
    run->values[parameter->id] = argument;
    if (run->float64 || parameter->type.element != IR_F32)
        return TPK_OK;
    const int64_t count = copies_of(run, parameter) * element_count(&parameter->type);
    double *rounded = tpk_arena_allocate(&run->memory, (size_t)count, sizeof *rounded);
    if (!rounded)
        return TPK_OUT_OF_MEMORY();
    round_to_float32(memcpy(rounded, argument, (size_t)count * sizeof *rounded), count);
    run->values[parameter->id] = rounded;
    return TPK_OK;
}

static tpk_status run_graph(interpreter *run, const ir_graph *graph, const double *const *arguments,
                            double *const *results) {
    run->values = tpk_arena_allocate(&run->memory, (size_t)graph->value_count, sizeof *run->values);
    if (!run->values)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < graph->parameter_count; i++)
        TPK_TRY(bind_argument(run, graph->parameters[i], arguments[i]));
    for (int i = 0; i < graph->op_count; i++)
        if (graph->ops[i]->def != &tpk_op_parameter)
            TPK_TRY(run_op(run, graph->ops[i]));
    for (int i = 0; i < graph->output_count; i++) {
        const ir_value *value = graph->outputs[i].value;
        memcpy(results[i], run->values[value->id],
               (size_t)(copies_of(run, value) * element_count(&value->type)) * sizeof(double));
    }
    return TPK_OK;
}

tpk_status tpk_ir_interpret(const ir_graph *graph, int64_t replicas, bool float64,
                            const double *const *arguments, double *const *results) {
    interpreter run = {.replicas = replicas, .float64 = float64};
    const tpk_status status = run_graph(&run, graph, arguments, results);
    tpk_arena_clear(&run.memory);
    return status;
}
