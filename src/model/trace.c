/* Tracing a step. */
#include "model/trace.h"

#include "model/shapes.h"
#include "passes/passes.h"

static tpk_status bind_target(const binding *at, const void **address) {
    return tpk_bind_rows(at, &at->data->y[at->index], address);
}

static tpk_status bind_sample_weights(const binding *at, const void **address) {
    if (at->data->sample_weight)
        return tpk_bind_rows(at, at->data->sample_weight, address);
    at->model->compiled->host.kernels->fill(at->staging, 1, at->padded_rows);
    *address = at->staging;
    return TPK_OK;
}

static ir_value *measure_rows(tracer *self, const measure *kind, int output) {
    ir_value *predicted = self->outputs[output];
    ir_value *target =
        tpk_trace_parameter(self, self->model->outputs[output]->layer->name, "target", predicted->type,
                            SCOPE_REPLICA, (parameter_source){bind_target, .staged = true, .index = output});
    return tpk_measure_rows(kind, predicted, target);
}

/* A weight of 0 would not do for padding, whose measure may be infinite. */
static ir_value *sum_real_rows(tracer *self, ir_value *rows) {
    ir_value *zero = tpk_ir_constant_like(rows, 0);
    ir_value *is_real = tpk_ir_binary(MAP_GREATER, tpk_trace_real_rows(self), zero);
    return tpk_ir_reduce_sum(tpk_ir_select(is_real, rows, zero), 0, 1);
}

/* What the regularizers add to the loss's sum over the rows. */
static ir_value *add_penalties(tracer *self, ir_value *sum) {
    if (self->row_penalty)
        sum = tpk_ir_add(sum, sum_real_rows(self, self->row_penalty));
    for (int i = 0; i < self->model->weight_count; i++) {
        const model_weight *own = &self->model->weights[i];
        if (regularizes(own->weight->regularizer) && is_trained(own))
            sum = tpk_ir_add(
                sum, tpk_ir_multiply(tpk_trace_penalty(own->weight->regularizer, weight_value(self, i), 0),
                                     tpk_trace_row_count(self)));
    }
    return sum;
}

static ir_value *trace_statistic(tracer *self, const statistic *wanted) {
    const bool all = wanted->output == ALL_OUTPUTS;
    ir_value *rows = measure_rows(self, wanted->measure, all ? 0 : wanted->output);
    for (int i = 1; all && i < self->model->output_count; i++)
        rows = tpk_ir_add(rows, measure_rows(self, wanted->measure, i));
    if (wanted->is_loss)
        rows = tpk_ir_multiply(rows,
                               tpk_trace_parameter(self, "sample_weight", NULL, rows->type, SCOPE_REPLICA,
                                                   (parameter_source){bind_sample_weights, .staged = true}));
    return all ? add_penalties(self, sum_real_rows(self, rows)) : sum_real_rows(self, rows);
}

static tpk_status bind_slot(const binding *at, const void **address) {
    float *slot = NULL;
    TPK_TRY(tpk_find_slot(at->model, at->index / SLOT_KINDS, at->index % SLOT_KINDS, &slot));
    *address = slot;
    return TPK_OK;
}

static tpk_status bind_rate(const binding *at, const void **address) {
    return tpk_bind_scalar(at, (float)at->model->compiled->optimizer.options.learning_rate.value, address);
}

static void trace_update(tracer *self, int index, ir_value *gradient) {
    const optimizer *updater = &self->model->compiled->optimizer;
    const model_weight *own = &self->model->weights[index];
    ir_value *value = weight_value(self, index), *old[SLOT_KINDS] = {NULL}, *slots[SLOT_KINDS] = {NULL};
    for (int i = 0; i < SLOT_KINDS; i++)
        if (updater->slots[i].name)
            old[i] = slots[i] =
                tpk_trace_parameter(self, own->name, updater->slots[i].name, value->type, SCOPE_STATE,
                                    (parameter_source){bind_slot, .index = index * SLOT_KINDS + i});
    ir_value *rate = tpk_trace_parameter(self, "learning_rate", NULL, (ir_type){.rank = 0}, SCOPE_STEP,
                                         (parameter_source){bind_rate, .staged = true});
    ir_value *next = updater->update(updater, value, gradient, tpk_ir_broadcast(rate, 0, value->type), slots);
    const constraint *bound = &own->weight->constraint;
    tpk_trace_update(self, value, bound->apply ? bound->apply(bound, next) : next);
    for (int i = 0; i < SLOT_KINDS; i++)
        if (old[i])
            tpk_trace_update(self, old[i], slots[i]);
}

/* Returns whether the loss and the gradients are finite. */
static ir_value *trace_training(tracer *self, ir_value *loss_sum) {
    const tpk_model *model = self->model;
    ir_value **trained = tpk_ir_value_list(self->graph->module, model->weight_count);
    ir_value **gradients = tpk_ir_value_list(self->graph->module, model->weight_count);
    if (!trained || !gradients)
        return NULL;
    int count = 0;
    for (int i = 0; i < model->weight_count; i++)
        if (is_trained(&model->weights[i]))
            trained[count++] = weight_value(self, i);
    tpk_differentiate(tpk_ir_divide(loss_sum, tpk_trace_row_count(self)), trained, count, gradients);
    /* An infinite mean square would stop its weight for good, without a sign. */
    const unsigned squared = model->compiled->optimizer.slots[SLOT_VELOCITY].name ? FINITE_SQUARES : 0;
    ir_value *finite = tpk_ir_all_finite(loss_sum, 0);
    for (int i = 0; i < count; i++)
        finite = tpk_ir_select(finite, tpk_ir_all_finite(gradients[i], squared), finite);
    tpk_ir_output(self->graph, finite, UPDATES_NOTHING);
    for (int i = 0; i < count; i++)
        trace_update(self, (int)trained[i]->op->attributes.start, gradients[i]);
    return finite;
}

tracer tpk_trace_step(const tpk_model *model, tpk_step kind, const model_shapes *shapes, int64_t rows,
                      ir_module *module) {
    const compilation *compiled = model->compiled;
    tracer self = tpk_tracer_begin(model, kind, rows, module);
    tpk_trace_layers(&self, shapes->inputs);
    if (!self.outputs)
        return self;
    for (int i = 0; kind == TPK_STEP_PREDICT && i < model->output_count; i++)
        tpk_ir_output(self.graph, self.outputs[i], UPDATES_NOTHING);
    for (int i = 0; kind != TPK_STEP_PREDICT && i < compiled->statistic_count; i++)
        tpk_ir_output(self.graph, trace_statistic(&self, &compiled->statistics[i]), UPDATES_NOTHING);
    const bool trains = kind == TPK_STEP_TRAIN && module->status == TPK_OK;
    tpk_tracer_finish(&self, trains ? trace_training(&self, self.graph->outputs[0].value) : NULL);
    return self;
}
