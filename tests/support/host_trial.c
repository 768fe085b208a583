/* Running trials on the host. */
#include "support/host_trial.h"

#include <string.h>

#include "base/memory.h"

enum { GUARD_FLOATS = 32, GUARD_BYTE = 0xff }; /* Such a float is NaN. */

static int64_t global_rows(const ir_graph *graph) {
    for (int i = 0; i < graph->parameter_count; i++)
        if (is_batched(&graph->parameters[i]->type))
            return graph->parameters[i]->type.dims[0];
    return 0;
}

static const schedule *made_costly(const trial *t, const schedule *plan) {
    schedule *copy = trial_memory(t, 1, sizeof *copy);
    *copy = *plan;
    copy->steps = trial_memory(t, plan->step_count, sizeof(step));
    for (int i = 0; i < plan->step_count; i++) {
        copy->steps[i] = plan->steps[i];
        copy->steps[i].cost = 1e9;
    }
    return copy;
}

host_trial compile_trial(const trial *t, host_target host) {
    host_trial compiled = {.trial = t};
    assert_int_equal(global_rows(t->graph) % host.replicas, 0);
    assert_ok(tpk_compile_program(t->graph, global_rows(t->graph) / host.replicas, &host, &compiled.program));
    compiled.program.schedule = made_costly(t, compiled.program.schedule);
    const ir_graph *graph = compiled.program.per_core;
    for (int i = 0; i < graph->parameter_count; i++)
        compiled.arguments[i] =
            trial_memory(t, size_on(graph->parameters[i], host.replicas) + GUARD_FLOATS, sizeof(float));
    for (int i = 0; i < graph->output_count; i++) {
        const ir_output *output = &graph->outputs[i];
        const int64_t size = size_on(output->value, host.replicas);
        if (size_on(compiled.program.schedule->graph->outputs[i].value, host.replicas) != size)
            fail_test("the host's passes changed the scope of output %d", i);
        compiled.results[i] = output->updates == UPDATES_NOTHING
                                  ? trial_memory(t, size + GUARD_FLOATS, sizeof(float))
                                  : compiled.arguments[output->updates];
    }
    return compiled;
}

static void store(float *to, const double *from, const ir_value *value, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        if (value->type.element == IR_I32)
            memcpy(&to[i], &(int32_t){(int32_t)from[i]}, sizeof *to);
        else
            to[i] = (float)from[i];
    memset(to + count, GUARD_BYTE, GUARD_FLOATS * sizeof *to);
}

static void load(double *to, const float *from, const ir_value *value, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        int32_t integer = 0;
        memcpy(&integer, &from[i], sizeof integer);
        to[i] = value->type.element == IR_I32 ? (double)integer : (double)from[i];
    }
}

static void check_guard(const float *end) {
    for (size_t i = 0; i < GUARD_FLOATS * sizeof *end; i++)
        if (((const unsigned char *)end)[i] != GUARD_BYTE)
            fail_test("the run wrote past an argument or a result");
}

outcome run_in(workspace *space, host_trial *compiled, uint64_t weights_version) {
    const ir_graph *graph = compiled->program.per_core;
    const int64_t replicas = compiled->program.schedule->host.replicas;
    const outcome run = blank_outcome(compiled->trial, graph, replicas);
    const void *arguments[MAX_TRIAL_VALUES];
    void *results[MAX_TRIAL_VALUES];
    for (int i = 0; i < run.count; i++)
        results[i] =
            memset(compiled->results[i], GUARD_BYTE, (size_t)(run.sizes[i] + GUARD_FLOATS) * sizeof(float));
    for (int i = 0; i < graph->parameter_count; i++) {
        store(compiled->arguments[i], compiled->trial->data[i], graph->parameters[i],
              size_on(graph->parameters[i], replicas));
        arguments[i] = compiled->arguments[i];
    }
    const uint64_t before = tpk_allocation_count();
    assert_ok(tpk_workspace_prepare(space, compiled->program.schedule));
    assert_ok(tpk_workspace_run(space, arguments, results, weights_version));
    compiled->allocations = tpk_allocation_count() - before;
    for (int i = 0; i < graph->parameter_count; i++)
        check_guard(compiled->arguments[i] + size_on(graph->parameters[i], replicas));
    for (int i = 0; i < run.count; i++) {
        check_guard(compiled->results[i] + run.sizes[i]);
        load(run.values[i], compiled->results[i], graph->outputs[i].value, run.sizes[i]);
    }
    return run;
}

outcome run_on_threads(host_trial *compiled, int threads) {
    workspace *space = NULL;
    assert_ok(tpk_workspace_new(threads, &space));
    const outcome run = run_in(space, compiled, 1);
    tpk_workspace_free(space);
    return run;
}

outcome run_on_host(const trial *t, host_target host) {
    host_trial compiled = compile_trial(t, host);
    return run_on_threads(&compiled, 1);
}
