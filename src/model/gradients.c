/* The calls of a custom loop. */
#include "tpukeras/gradients.h"

#include <string.h>

#include "base/floats.h"
#include "base/memory.h"
#include "cpu/sum_tree.h"
#include "model/batching.h"
#include "model/logs.h"
#include "model/step.h"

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

tpk_status tpk_model_compute_gradients(tpk_model *model, const tpk_data *data, tpk_logs **logs) {
    checked_data checked;
    int64_t batch_size = 0;
    tpk_logs *made = NULL;
    compiled_step *ready = NULL;
    TPK_TRY(check_call(model, __func__));
    TPK_TRY(tpk_check_data(model, TPK_STEP_TRAIN, data, false, &checked));
    TPK_TRY(tpk_single_batch_size(model, TPK_STEP_TRAIN, checked.rows, &batch_size));
    compilation *compiled = model->compiled;
    if (logs)
        TPK_TRY(tpk_logs_new(compiled, false, &made));
    compiled->gradient_step = NULL;
    compiled->gradients_are_reduced = false;
    tpk_reset_totals(compiled);
    const tpk_status status =
        run_part(model, GRADIENT_PART, &checked, tpk_rows_per_core(model, checked.rows, batch_size), &ready);
    if (status != TPK_OK) {
        tpk_logs_free(made);
        return status;
    }
    compiled->gradient_step = ready;
    tpk_logs_update(made, model, LOG_TRAINING);
    if (logs)
        *logs = made;
    return TPK_OK;
}

static tpk_status require_gradients(tpk_model *model, bool reduced, const char *caller) {
    TPK_TRY(check_call(model, caller));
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

/* One weight's gradients, on all the replicas. */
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
    TPK_TRY(require_gradients(model, false, __func__));
    TPK_TRY(check_weight(model, index, gradient));
    if (replica < 0 || replica >= model->compiled->host.replicas)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "there is no replica %lld; the model has %lld",
                        (long long)replica, (long long)model->compiled->host.replicas);
    const replica_gradients all = gradients_of(model, index);
    *gradient =
        (tpk_array){all.first + replica * all.stride, TPK_FLOAT32, model->weights[index].weight->shape};
    return TPK_OK;
}

enum { BLOCK_FLOATS = 256, BLOCKS_IN_TASK = 16, TREE_SLOTS = 17 };

typedef struct {
    const host_target *host;
    replica_gradients parts;
    float *sum;
} reduction;

typedef struct {
    map_kernel add;
    int64_t count;
    float slots[TREE_SLOTS][BLOCK_FLOATS];
} block_sums;

static void combine(void *context, int slot) {
    block_sums *self = context;
    self->add(self->slots[slot], self->slots[slot], self->slots[slot + 1], NULL, self->count);
}

static void reduce_blocks(void *context, int64_t piece, int thread) {
    (void)thread;
    const reduction *self = context;
    const int64_t end = min64((piece + 1) * BLOCKS_IN_TASK * BLOCK_FLOATS, self->parts.count);
    block_sums block;
    block.add = self->host->kernels->map[MAP_ADD];
    for (int64_t first = piece * BLOCKS_IN_TASK * BLOCK_FLOATS; first < end; first += BLOCK_FLOATS) {
        block.count = min64(BLOCK_FLOATS, end - first);
        const size_t bytes = (size_t)block.count * sizeof(float);
        sum_tree tree = {.combine = combine, .context = &block};
        for (int64_t replica = 0; replica < self->host->replicas; replica++) {
            memcpy(block.slots[tree.depth], self->parts.first + replica * self->parts.stride + first, bytes);
            tpk_tree_push(&tree, (subtree){replica, 1});
        }
        tpk_tree_finish(&tree);
        memcpy(self->sum + first, block.slots[0], bytes);
    }
}

tpk_status tpk_model_reduce_gradients(tpk_model *model) {
    TPK_TRY(require_gradients(model, false, __func__));
    compilation *compiled = model->compiled;
    for (int i = 0; i < model->weight_count; i++) {
        if (!is_trained(&model->weights[i]))
            continue;
        const replica_gradients parts = gradients_of(model, (size_t)i);
        if (!compiled->gradients[i])
            compiled->gradients[i] = tpk_allocate_aligned((size_t)parts.count, sizeof(float));
        if (!compiled->gradients[i])
            return TPK_FAIL(TPK_ERROR_MEMORY, "no memory for the gradient of \"%s\"", model->weights[i].name);
        reduction work = {&compiled->host, parts, compiled->gradients[i]};
        tpk_pool_run(tpk_workspace_pool(compiled->workspace), reduce_blocks, &work,
                     ceil_div(parts.count, (int64_t)BLOCKS_IN_TASK * BLOCK_FLOATS),
                     (double)parts.count * (double)compiled->host.replicas);
    }
    compiled->gradients_are_reduced = true;
    return TPK_OK;
}

tpk_status tpk_model_gradient(tpk_model *model, size_t index, tpk_buffer *gradient) {
    TPK_TRY(require_gradients(model, true, __func__));
    TPK_TRY(check_weight(model, index, gradient));
    *gradient = (tpk_buffer){model->compiled->gradients[index], (size_t)gradients_of(model, index).count};
    return TPK_OK;
}

tpk_status tpk_model_apply_gradients(tpk_model *model) {
    compiled_step *ready = NULL;
    TPK_TRY(require_gradients(model, true, __func__));
    TPK_TRY(run_part(model, UPDATE_PART, &(checked_data){.rows = 0}, 1, &ready));
    model->compiled->gradient_step = NULL;
    return TPK_OK;
}
