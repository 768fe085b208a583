/* The state of a model's optimizer: its slots, its learning rate and its count of steps. */
#include <math.h>

#include "base/memory.h"
#include "model/compile.h"

tpk_status tpk_find_slot(const tpk_model *model, int weight_index, int kind, float **values) {
    const compilation *compiled = model->compiled;
    float **slot = &compiled->slots[weight_index][kind];
    if (!*slot) {
        const int64_t count = tpk_shape_elements(&model->weights[weight_index].weight->shape);
        *slot = tpk_allocate_aligned((size_t)count, sizeof(float));
        if (!*slot)
            return TPK_FAIL(TPK_ERROR_MEMORY, "no memory for the optimizer's state of \"%s\"",
                            model->weights[weight_index].name);
        compiled->host.kernels->fill(*slot, compiled->optimizer.slots[kind].initial_value, count);
    }
    device_copy *copy = &compiled->slot_copies[weight_index][kind];
    TPK_TRY(fetch_copy(copy, *slot));
    drop_copy(copy);
    *values = *slot;
    return TPK_OK;
}

tpk_status tpk_model_set_learning_rate(tpk_model *model, double learning_rate) {
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_require_optimizer(model));
    optimizer *updater = &model->compiled->optimizer;
    TPK_TRY(tpk_check_range(learning_rate, RANGE_NOT_NEGATIVE, updater->class->class_name, "learning_rate"));
    if (!tpk_schedule_is_constant(updater->schedule))
        return TPK_FAIL(TPK_ERROR_STATE, "the learning rate follows a schedule, so it cannot be set");
    if (learning_rate != tpk_model_learning_rate(model))
        updater->options.learning_rate.value =
            learning_rate /
            (updater->options.scale_with_replicas ? (double)model->compiled->host.replicas : 1);
    return TPK_OK;
}

double tpk_model_learning_rate(const tpk_model *model) {
    const compilation *compiled = model ? model->compiled : NULL;
    return compiled ? tpk_optimizer_rate(&compiled->optimizer, compiled->iterations, compiled->host.replicas)
                    : (double)NAN;
}

int64_t tpk_model_iterations(const tpk_model *model) {
    const compilation *compiled = model ? model->compiled : NULL;
    return compiled ? compiled->iterations / steps_per_update(&compiled->optimizer) : 0;
}
