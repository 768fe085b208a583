/* Making, interpreting and comparing trials. */
#include "support/trial.h"

#include <math.h>
#include <string.h>

#include "ir/rewrite.h"
#include "ops/interpreter.h"
#include "passes/passes.h"

trial trial_begin(uint64_t seed) {
    trial t = {.random = seed};
    assert_ok(tpk_ir_module_new(&t.module));
    t.graph = tpk_ir_graph_new(t.module);
    return t;
}

void trial_end(trial *t) {
    tpk_ir_module_free(t->module);
}

void *trial_memory(const trial *t, int64_t count, size_t size) {
    void *block = tpk_ir_allocate(t->module, count, size);
    if (!block)
        fail_test("the module has failed: %s", tpk_last_error());
    return block;
}

ir_value *given_input(trial *t, ir_type type, const double *values) {
    if (t->graph->parameter_count == MAX_TRIAL_VALUES)
        fail_test("the trial has too many parameters");
    double *data = trial_memory(t, element_count(&type), sizeof *data);
    if (values)
        memcpy(data, values, (size_t)element_count(&type) * sizeof *data);
    t->data[t->graph->parameter_count] = data;
    return tpk_ir_parameter(t->graph, NULL, type, SCOPE_STATE);
}

double *data_of(const trial *t, const ir_value *parameter) {
    return t->data[parameter->op->attributes.start];
}

ir_value *ranged_input(trial *t, ir_type type, double low, double high) {
    ir_value *input = given_input(t, type, NULL);
    for (int64_t i = 0, count = element_count(&type); i < count; i++)
        data_of(t, input)[i] = (double)(float)(low + (high - low) * ((double)next_float(&t->random) + 1) / 2);
    return input;
}

ir_value *random_input(trial *t, ir_type type) {
    return ranged_input(t, type, -1, 1);
}

ir_value *id_input(trial *t, ir_type type, int64_t vocabulary) {
    ir_value *input = given_input(t, with_element(type, IR_I32), NULL);
    for (int64_t i = 0, count = element_count(&type); i < count; i++)
        data_of(t, input)[i] = (double)next_between(&t->random, 0, vocabulary - 1);
    return input;
}

void give(ir_value *value) {
    tpk_ir_output(graph_of(value), value, UPDATES_NOTHING);
}

ir_value *total(ir_value *x) {
    return tpk_ir_reduce_sum(x, 0, x->type.rank);
}

ir_value *weighted_total(trial *t, ir_value *x) {
    return total(tpk_ir_multiply(x, random_input(t, x->type)));
}

void give_gradients(ir_value *loss, int count) {
    ir_value *floats[MAX_TRIAL_VALUES] = {NULL}, *gradients[MAX_TRIAL_VALUES];
    int found = 0;
    for (int i = 0; i < count; i++)
        if (graph_of(loss)->parameters[i]->type.element == IR_F32)
            floats[found++] = graph_of(loss)->parameters[i];
    tpk_differentiate(loss, floats, found, gradients);
    for (int i = 0; i < found; i++)
        give(gradients[i]);
}

void round_batches(trial *t) {
    ir_graph *rounded = tpk_ir_graph_new(t->module);
    ir_value *arguments[MAX_TRIAL_VALUES], *results[MAX_TRIAL_VALUES];
    for (int i = 0; i < t->graph->parameter_count; i++) {
        const ir_value *old = t->graph->parameters[i];
        arguments[i] = tpk_ir_parameter(rounded, NULL, old->type, old->scope);
        if (old->type.element == IR_F32 && is_batched(&old->type))
            arguments[i] = tpk_ir_unary(MAP_ROUND, arguments[i]);
    }
    tpk_ir_inline(rounded, t->graph, arguments, results);
    for (int i = 0; i < t->graph->output_count; i++)
        give(results[i]);
    t->graph = rounded;
}

int64_t size_on(const ir_value *value, int64_t replicas) {
    return element_count(&value->type) * (value->scope == SCOPE_REPLICA ? replicas : 1);
}

outcome blank_outcome(const trial *t, const ir_graph *graph, int64_t replicas) {
    outcome run = {.count = graph->output_count};
    assert_ok(tpk_ir_verify(graph));
    if (run.count < 1 || run.count > MAX_TRIAL_VALUES)
        fail_test("the trial has %d outputs", run.count);
    for (int i = 0; i < run.count; i++) {
        run.sizes[i] = size_on(graph->outputs[i].value, replicas);
        run.values[i] = trial_memory(t, run.sizes[i], sizeof(double));
    }
    return run;
}

outcome interpret_on(const trial *t, const ir_graph *graph, int64_t replicas, arithmetic kind) {
    const outcome run = blank_outcome(t, graph, replicas);
    assert_ok(
        tpk_ir_interpret(graph, replicas, kind == IN_FLOAT64, (const double *const *)t->data, run.values));
    return run;
}

outcome interpret(const trial *t, arithmetic kind) {
    return interpret_on(t, t->graph, 1, kind);
}

double norm_of(const outcome *run, int output) {
    double sum = 0;
    for (int64_t i = 0; i < run->sizes[output]; i++)
        sum += run->values[output][i] * run->values[output][i];
    return sqrt(sum);
}

double distance(const outcome *a, const outcome *b, int output) {
    double sum = 0;
    assert_int_equal(a->count, b->count);
    assert_int_equal(a->sizes[output], b->sizes[output]);
    for (int64_t i = 0; i < a->sizes[output]; i++) {
        const double difference = a->values[output][i] - b->values[output][i];
        sum += difference * difference;
    }
    return sqrt(sum);
}

void assert_close(const char *label, outcome got, outcome expected, double tolerance) {
    for (int i = 0; i < expected.count; i++) {
        const double error = distance(&got, &expected, i) / norm_of(&expected, i);
        if (!(error <= tolerance))
            fail_test("%s: output %d is off by %g of its norm, not %g", label, i, error, tolerance);
    }
}

void assert_same_bits(const char *label, outcome got, outcome expected) {
    assert_int_equal(got.count, expected.count);
    for (int i = 0; i < expected.count; i++) {
        assert_int_equal(got.sizes[i], expected.sizes[i]);
        for (int64_t j = 0; j < expected.sizes[i]; j++) {
            const double a = got.values[i][j], b = expected.values[i][j];
            if (a != b || !signbit(a) != !signbit(b))
                fail_test("%s: element %lld of output %d is %.9g, not %.9g", label, (long long)j, i, a, b);
        }
    }
}

void assert_output(outcome got, int output, const double *expected, int64_t count, double tolerance) {
    assert_int_equal(got.sizes[output], count);
    for (int64_t i = 0; i < count; i++)
        if (got.values[output][i] != expected[i] && !(fabs(got.values[output][i] - expected[i]) <= tolerance))
            fail_test("element %lld of output %d is %.12g, not %.12g", (long long)i, output,
                      got.values[output][i], expected[i]);
}

int count_ops(const ir_graph *graph, const ir_op_def *def, unsigned flags) {
    int count = 0;
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        count += (!def || op->def == def) && (op->attributes.flags & flags) == flags;
        if (op->attributes.body)
            count += count_ops(op->attributes.body, def, flags);
    }
    return count;
}
