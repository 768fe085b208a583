/* The calls of a custom loop. */
#include "tpukeras/gradients.h"

#include "base/floats.h"
#include "base/memory.h"
#include "model/batching.h"
#include "model/logs.h"
#include "model/shapes.h"
#include "model/step.h"
#include "ops/ops.h"

/* The caller's mode would otherwise round a program's constants and the learning rate. */
static tpk_status run_part(tpk_model *model, step_part part, const checked_data *data, int64_t rows_per_core,
                           compiled_step **ready) {
    const uint64_t mode = enter_float_mode();
    tpk_status status = tpk_find_part(model, TPK_STEP_TRAIN, part, data->shapes, rows_per_core, ready);
    if (status == TPK_OK)
        status = tpk_run_measuring_step(model, *ready, data, (row_selection){.count = data->rows});
    restore_float_mode(mode);
    return status;
}

static tpk_status check_call(const tpk_model *model, const char *caller) {
    TPK_TRY(check_model(model, caller));
    return model->fitting ? TPK_FAIL(TPK_ERROR_STATE,
                                     "a callback cannot call %s on the model that is being fitted", caller)
                          : TPK_OK;
}

static tpk_status compute(tpk_model *model, const tpk_data *data, tpk_logs **logs) {
    checked_data checked;
    int64_t batch_size = 0;
    compiled_step *ready = NULL;
    TPK_TRY(tpk_check_data(model, TPK_STEP_TRAIN, data, false, &checked));
    TPK_TRY(tpk_single_batch_size(model, TPK_STEP_TRAIN, checked.rows, &batch_size));
    compilation *compiled = model->compiled;
    if (logs)
        TPK_TRY(tpk_logs_new(compiled, false, logs));
    compiled->gradient_step = NULL;
    compiled->gradients_are_reduced = false;
    tpk_reset_totals(compiled);
    TPK_TRY(
        run_part(model, GRADIENT_PART, &checked, tpk_rows_per_core(model, checked.rows, batch_size), &ready));
    compiled->gradient_step = ready;
    tpk_logs_update(logs ? *logs : NULL, model, LOG_TRAINING);
    return TPK_OK;
}

tpk_status tpk_model_compute_gradients(tpk_model *model, const tpk_data *data, tpk_logs **logs) {
    tpk_logs *made = NULL;
    TPK_TRY(check_call(model, __func__));
    tpk_pod_begin_call(pod_of(model));
    const tpk_status status =
        tpk_pod_end_call(pod_of(model), __func__, compute(model, data, logs ? &made : NULL));
    tpk_forget_shapes(model);
    if (status == TPK_OK && logs)
        *logs = made;
    else
        tpk_logs_free(made);
    return status;
}

static tpk_status require_gradients(tpk_model *model, bool reduced, const char *caller) {
    TPK_TRY(tpk_require_compiled(model, TPK_STEP_TRAIN));
    if (!model->compiled->gradient_step)
        return TPK_FAIL(TPK_ERROR_STATE, "%s needs gradients: call tpk_model_compute_gradients first",
                        caller);
    if (reduced && !model->compiled->gradients_are_reduced)
        return TPK_FAIL(TPK_ERROR_STATE, "%s needs the replicas' sum: call tpk_model_reduce_gradients first",
                        caller);
    return TPK_OK;
}

static tpk_status check_weight(const tpk_model *model, size_t index, const void *result) {
    if (!result)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the place for the gradient is NULL");
    if (index >= (size_t)model->weight_count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "there is no weight %zu; the model has %d", index,
                        model->weight_count);
    if (!is_trained(&model->weights[index]))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the weight \"%s\" is not trained, so it has no gradient",
                        model->weights[index].name);
    return TPK_OK;
}

/* One weight's gradients, on this process's replicas. */
typedef struct {
    const float *first;
    int64_t count, stride; /* The stride is 0 if all have the same. */
} replica_gradients;

static replica_gradients gradients_of(const tpk_model *model, size_t index) {
    const compiled_step *ready = model->compiled->gradient_step;
    int output = ready->tally_count + OUTPUT_GRADIENTS;
    for (size_t i = 0; i < index; i++)
        output += is_trained(&model->weights[i]);
    const ir_value *value = ready->program.per_core->outputs[output].value;
    const int64_t count = element_count(&value->type);
    return (replica_gradients){ready->results[output], count, value->scope == SCOPE_REPLICA ? count : 0};
}

tpk_status tpk_model_replica_gradient(tpk_model *model, size_t index, int64_t replica, tpk_array *gradient) {
    TPK_TRY(check_call(model, __func__));
    TPK_TRY(require_gradients(model, false, __func__));
    TPK_TRY(check_weight(model, index, gradient));
    if (replica < 0 || replica >= model->compiled->host.replicas)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "there is no replica %lld; the model has %lld",
                        (long long)replica, (long long)model->compiled->host.replicas);
    const replica_range own = own_replicas(&model->compiled->host);
    if (replica < own.first || replica >= own.first + own.count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "replica %lld is on another rank; this one has those from %lld to %lld",
                        (long long)replica, (long long)own.first, (long long)(own.first + own.count - 1));
    const replica_gradients all = gradients_of(model, index);
    *gradient = (tpk_array){all.first + (replica - own.first) * all.stride, TPK_FLOAT32,
                            model->weights[index].weight->shape};
    return TPK_OK;
}

/* A program of nothing but an all_reduce for each trained weight. */
struct gradient_sum {
    const schedule *schedule;
    const void **arguments;
    void **results;
};

static tpk_status compile_sum(const tpk_model *model, compiled_step *source) {
    ir_module *module = source->module;
    ir_graph *graph = tpk_ir_graph_new(module);
    struct gradient_sum *sum = tpk_ir_allocate(module, 1, sizeof *sum);
    const void **arguments = tpk_ir_allocate(module, model->weight_count, sizeof(void *));
    void **results = tpk_ir_allocate(module, model->weight_count, sizeof(void *));
    for (int i = 0; i < model->weight_count && module->status == TPK_OK; i++) {
        if (!is_trained(&model->weights[i]))
            continue;
        const replica_gradients parts = gradients_of(model, (size_t)i);
        float **total = &model->compiled->gradients[i];
        *total = *total ? *total : tpk_allocate_aligned((size_t)parts.count, sizeof(float));
        if (!*total)
            return TPK_FAIL(TPK_ERROR_MEMORY, "no memory for the gradient of \"%s\"", model->weights[i].name);
        arguments[graph->output_count] = parts.first;
        results[graph->output_count] = *total;
        ir_value *part = tpk_ir_parameter(graph, model->weights[i].name, matrix_type(1, parts.count),
                                          parts.stride ? SCOPE_REPLICA : SCOPE_STEP);
        tpk_ir_output(graph, tpk_ir_all_reduce(part), UPDATES_NOTHING);
    }
    const schedule *plan = tpk_schedule(graph, &model->compiled->host);
    if (plan) {
        *sum = (struct gradient_sum){plan, arguments, results};
        source->sum = sum;
    }
    return module->status;
}

static tpk_status reduce(tpk_model *model, const char *caller) {
    TPK_TRY(require_gradients(model, false, caller));
    compilation *compiled = model->compiled;
    TPK_TRY(compiled->gradient_step->sum ? TPK_OK : compile_sum(model, compiled->gradient_step));
    const struct gradient_sum *sum = compiled->gradient_step->sum;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): tpk_schedule gives NULL only with an error.
    TPK_TRY(tpk_workspace_prepare(compiled->workspace, sum->schedule));
    const pod_fact size = {"the size of the gradients", sum->schedule->exchange.plane_floats, true};
    TPK_TRY(tpk_pod_meet(pod_of(model), "a sum of gradients", &size, 1, NULL));
    const tpk_status status =
        tpk_workspace_run(compiled->workspace, sum->arguments, sum->results, tpk_weights_version(model));
    compiled->gradients_are_reduced = status == TPK_OK;
    return status;
}

tpk_status tpk_model_reduce_gradients(tpk_model *model) {
    TPK_TRY(check_call(model, __func__));
    tpk_pod_begin_call(pod_of(model));
    return tpk_pod_end_call(pod_of(model), __func__, reduce(model, __func__));
}

tpk_status tpk_model_gradient(tpk_model *model, size_t index, tpk_buffer *gradient) {
    TPK_TRY(check_call(model, __func__));
    TPK_TRY(require_gradients(model, true, __func__));
    TPK_TRY(check_weight(model, index, gradient));
    *gradient = (tpk_buffer){model->compiled->gradients[index], (size_t)gradients_of(model, index).count};
    return TPK_OK;
}

static tpk_status apply(tpk_model *model, const char *caller) {
    compiled_step *ready = NULL;
    TPK_TRY(require_gradients(model, true, caller));
    TPK_TRY(run_part(model, UPDATE_PART, &(checked_data){.rows = 0}, 1, &ready));
    model->compiled->gradient_step = NULL;
    return TPK_OK;
}

tpk_status tpk_model_apply_gradients(tpk_model *model) {
    TPK_TRY(check_call(model, __func__));
    tpk_pod_begin_call(pod_of(model));
    return tpk_pod_end_call(pod_of(model), __func__, apply(model, __func__));
}
