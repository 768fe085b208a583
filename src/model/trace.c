/* Tracing a step. */
#include "model/trace.h"

#include "layers/axes.h"
#include "model/shapes.h"
#include "passes/passes.h"
#include "training/update.h"

const char tpk_goals_origin[] = "(loss and metrics)";

/* The weights that are trained, with their gradients. */
typedef struct {
    ir_value **values, **gradients;
    int count;
} trained_weights;

static int index_of(const ir_value *value) {
    return (int)value->op->attributes.start;
}

static trained_weights list_trained(tracer *self) {
    const tpk_model *model = self->model;
    trained_weights list = {tpk_ir_value_list(self->graph->module, model->weight_count),
                            tpk_ir_value_list(self->graph->module, model->weight_count), 0};
    for (int i = 0; list.values && list.gradients && i < model->weight_count; i++)
        if (is_trained(&model->weights[i]))
            list.values[list.count++] = weight_value(self, i);
    return list;
}

static tpk_status bind_slot(const binding *at, const void **address) {
    float *slot = NULL;
    TPK_TRY(tpk_find_slot(at->model, at->index / SLOT_KINDS, at->index % SLOT_KINDS, &slot));
    *address = slot;
    return TPK_OK;
}

static tpk_status find_slot_copy(const binding *at, device_copy **copy) {
    *copy = &at->model->compiled->slot_copies[at->index / SLOT_KINDS][at->index % SLOT_KINDS];
    return TPK_OK;
}

static ir_value *slot_value(tracer *self, const ir_value *value, int kind) {
    const char *name = self->model->compiled->optimizer.slots[kind].name;
    const int index = index_of(value);
    return name ? tpk_trace_parameter(self, self->model->weights[index].name, name, value->type, SCOPE_STATE,
                                      (parameter_source){bind_slot, .index = index * SLOT_KINDS + kind,
                                                         .find_copy = find_slot_copy})
                : NULL;
}

static tpk_status bind_update_scalar(const binding *at, const void **address) {
    *address = &at->model->compiled->update_scalars[at->index];
    return TPK_OK;
}

static void trace_scalars(tracer *self, ir_value **scalars) {
    static const char *const names[UPDATE_SCALARS] = {[SCALAR_STEP_SIZE] = "learning_rate",
                                                      [SCALAR_SHRINKAGE] = "shrinkage",
                                                      [SCALAR_IS_DUE] = "update_is_due"};
    for (int i = 0; i < UPDATE_SCALARS; i++)
        scalars[i] = tpk_trace_parameter(self, names[i], NULL, (ir_type){.rank = 0}, SCOPE_STEP,
                                         (parameter_source){bind_update_scalar, .index = i});
}

/* Returns whether the gradients are finite. */
static ir_value *trace_updates(tracer *self, trained_weights trained) {
    ir_module *module = self->graph->module;
    updated_weight *next = tpk_ir_allocate(module, trained.count, sizeof *next);
    if (!next)
        return &module->no_value;
    for (int i = 0; i < trained.count; i++) {
        next[i] = (updated_weight){trained.values[i], trained.gradients[i], {NULL}};
        swap_origin(module, trained.values[i]->op->origin);
        for (int kind = 0; kind < SLOT_KINDS; kind++)
            next[i].slots[kind] = slot_value(self, trained.values[i], kind);
        swap_origin(module, NULL);
    }
    ir_value *scalars[UPDATE_SCALARS];
    trace_scalars(self, scalars);
    ir_value *finite = tpk_trace_optimizer(&self->model->compiled->optimizer, scalars, next, trained.count);
    for (int i = 0; i < trained.count; i++) {
        const constraint *bound = &self->model->weights[index_of(trained.values[i])].weight->constraint;
        tpk_trace_update(self, trained.values[i],
                         bound->apply ? bound->apply(bound, next[i].weight) : next[i].weight);
        for (int kind = 0; kind < SLOT_KINDS; kind++)
            if (next[i].slots[kind])
                tpk_trace_update(self, slot_value(self, trained.values[i], kind), next[i].slots[kind]);
    }
    return finite;
}

static tpk_status bind_gradient(const binding *at, const void **address) {
    *address = at->model->compiled->gradients[at->index];
    return TPK_OK;
}

/* Returns whether the step is to be accepted. */
static ir_value *trace_training(tracer *self, step_part part, traced_loss loss) {
    const trained_weights trained = list_trained(self);
    if (self->graph->module->status != TPK_OK)
        return NULL;
    if (part != UPDATE_PART)
        tpk_differentiate(loss.mean, trained.values, trained.count, trained.gradients);
    for (int i = 0; part == UPDATE_PART && i < trained.count; i++) {
        const int index = index_of(trained.values[i]);
        trained.gradients[i] =
            tpk_trace_parameter(self, self->model->weights[index].name, "gradient", trained.values[i]->type,
                                SCOPE_STEP, (parameter_source){bind_gradient, .index = index});
    }
    ir_value *total =
        loss.sum_count > 0 ? loss.sums[0] : tpk_ir_constant(self->graph, (ir_type){.rank = 0}, 0);
    for (int i = 1; i < loss.sum_count; i++)
        total = tpk_ir_add(total, loss.sums[i]);
    ir_value *finite = tpk_ir_all_finite(total, 0);
    for (int i = 0; i < self->update_count; i++) /* So far the layers' own, such as moving statistics. */
        if (!is_batched(&self->updates[i].next->type))
            finite = tpk_ir_both(finite, tpk_ir_all_finite(self->updates[i].next, 0));
    if (part != GRADIENT_PART)
        finite = tpk_ir_both(finite, trace_updates(self, trained));
    tpk_ir_output(self->graph, total, UPDATES_NOTHING);
    tpk_ir_output(self->graph, finite, UPDATES_NOTHING);
    for (int i = 0; part == GRADIENT_PART && i < trained.count; i++)
        tpk_ir_output(self->graph, trained.gradients[i], UPDATES_NOTHING);
    return finite;
}

/* The caller's buffers and targets were checked against these shapes, which are those of a prediction. */
static void check_outputs(const tracer *self, const model_shapes *shapes) {
    ir_module *module = self->graph->module;
    for (int i = 0; module->status == TPK_OK && i < self->model->output_count; i++) {
        const tpk_shape shape = tpk_shape_of_type(&self->outputs[i]->type);
        if (!tpk_shape_fits(&shape, &shapes->outputs[i]))
            tpk_ir_fail(module, TPK_ERROR_SHAPE,
                        "the output \"%s\" has the shape %s in this step, but %s otherwise",
                        self->model->outputs[i]->layer->name, tpk_shape_text(&shape).text,
                        tpk_shape_text(&shapes->outputs[i]).text);
    }
}

traced_step tpk_trace_step(const tpk_model *model, tpk_step kind, step_part part, const model_shapes *shapes,
                           int64_t rows, ir_module *module) {
    traced_step made = {tpk_tracer_begin(model, kind, rows, module), 0};
    tracer *self = &made.tracer;
    if (part != UPDATE_PART) {
        tpk_trace_layers(self, shapes->inputs);
        check_outputs(self, shapes);
    }
    if (module->status != TPK_OK)
        return made;
    const int layer_ops = self->graph->op_count;
    traced_loss loss = {.sum_count = 0};
    for (int i = 0; kind == TPK_STEP_PREDICT && i < model->output_count; i++)
        tpk_ir_output(self->graph, self->outputs[i], UPDATES_NOTHING);
    if (kind != TPK_STEP_PREDICT && part != UPDATE_PART) {
        swap_origin(module, tpk_goals_origin);
        loss = tpk_trace_goals(self);
        swap_origin(module, NULL);
        made.tally_count = self->graph->output_count;
        if (part == EXPORTED_STEP && loss.mean)
            tpk_ir_output(self->graph, loss.mean, UPDATES_NOTHING);
    }
    const int forward_ops = self->graph->op_count;
    tpk_tracer_finish(self, kind == TPK_STEP_TRAIN ? trace_training(self, part, loss) : NULL);
    if (kind == TPK_STEP_TRAIN && is_mixed(model))
        self->graph = tpk_round_saved_values(self->graph, layer_ops, forward_ops);
    return made;
}
