/* Tracing a step. */
#include "model/trace.h"

#include "passes/passes.h"

static ir_type type_of(const tpk_shape *shape) {
    ir_type type = {.rank = shape->rank};
    for (int i = 0; i < shape->rank; i++)
        type.dims[i] = shape->dims[i];
    return type;
}

static ir_type batch_type(const tpk_shape *shape, int64_t rows) {
    ir_type type = with_dim(type_of(shape), 0, rows);
    type.rows = ROWS_BATCH;
    return type;
}

static ir_element element_of(const tpk_node *node) {
    return tpk_dtype_is_integer(node->dtype) ? IR_I32 : IR_F32;
}

static void add_parameter(ir_graph *graph, const char *name, const char *role, ir_type type, ir_scope scope) {
    char full[2 * MAX_NAME_BYTES];
    snprintf(full, sizeof full, "%s%s%s", name, role ? "/" : "", role ? role : "");
    tpk_ir_parameter(graph, full, type, scope);
}

static signature declare_parameters(const tpk_model *model, tpk_step kind, int64_t rows, ir_graph *graph) {
    const optimizer *updater = &model->compiled->optimizer;
    signature where = {.slots = model->weight_count};
    for (int i = 0; i < model->weight_count; i++)
        add_parameter(graph, model->weights[i].name, NULL, type_of(&model->weights[i].weight->shape),
                      SCOPE_STATE);
    for (int i = 0; kind == TPK_STEP_TRAIN && i < model->weight_count; i++)
        for (int j = 0; model->compiled->trained[i] && j < SLOT_KINDS; j++)
            if (updater->slots[j].name)
                add_parameter(graph, model->weights[i].name, updater->slots[j].name,
                              type_of(&model->weights[i].weight->shape), SCOPE_STATE);
    where.inputs = graph->parameter_count;
    for (int i = 0; i < model->input_count; i++) {
        const tpk_node *input = model->inputs[i];

        add_parameter(graph, input->layer->name, NULL,
                      with_element(batch_type(&input->shape, rows), element_of(input)), SCOPE_REPLICA);
    }
    where.targets = graph->parameter_count;
    if (kind == TPK_STEP_PREDICT)
        return where;
    for (int i = 0; i < model->output_count; i++)
        add_parameter(graph, model->outputs[i]->layer->name, "target",
                      batch_type(&model->outputs[i]->shape, rows), SCOPE_REPLICA);
    where.sample_weights = graph->parameter_count;
    add_parameter(graph, "sample_weight", NULL, batch_type(&TPK_SHAPE(rows), rows), SCOPE_REPLICA);
    where.real_rows = graph->parameter_count;
    add_parameter(graph, "is_real_row", NULL, batch_type(&TPK_SHAPE(rows), rows), SCOPE_REPLICA);
    where.row_count = graph->parameter_count;
    add_parameter(graph, "real_rows", NULL, (ir_type){.rank = 0}, SCOPE_STEP);
    where.learning_rate = graph->parameter_count;
    if (kind == TPK_STEP_TRAIN)
        add_parameter(graph, "learning_rate", NULL, (ir_type){.rank = 0}, SCOPE_STEP);
    return where;
}

static ir_value **trace_layers(const tpk_model *top, const tpk_model *model, ir_value *const *inputs);

/* Traces a call of `top` or of a model nested in it. `values` is by node id. */
static bool trace_call(const tpk_model *top, const graph_call *call, ir_graph *graph, ir_value **values) {
    tpk_layer *layer = call->layer;
    ir_value **inputs = tpk_ir_value_list(graph->module, layer->input_count);
    if (!inputs)
        return false;
    for (int i = 0; i < layer->input_count; i++)
        inputs[i] = values[call->inputs[i]->id];
    if (layer->nested) {
        ir_value **outputs = trace_layers(top, layer->nested, inputs);
        for (int i = 0; outputs && i < layer->output_count; i++)
            values[call->outputs[i].id] = outputs[i];
        return outputs != NULL;
    }
    ir_value *weights[MAX_LAYER_WEIGHTS];
    for (int i = 0; i < layer->weight_count; i++)
        weights[i] = graph->parameters[tpk_weight_index(top, &layer->weights[i])];
    values[call->outputs->id] =
        layer->class->trace(layer, &(layer_call){inputs, weights, top->compiled->precision});
    return true;
}

/* Returns the model's outputs; NULL if the module fails. */
static ir_value **trace_layers(const tpk_model *top, const tpk_model *model, ir_value *const *inputs) {
    ir_graph *graph = graph_of(inputs[0]);
    ir_value **values = tpk_ir_value_list(graph->module, model->graph->node_count);
    ir_value **outputs = tpk_ir_value_list(graph->module, model->output_count);
    if (!values || !outputs)
        return NULL;
    for (int i = 0; i < model->input_count; i++)
        values[model->inputs[i]->id] = tpk_ir_convert(inputs[i], element_of(model->inputs[i]));
    for (int i = 0; i < model->call_count; i++)
        if (!is_input(model->calls[i]->outputs) && !trace_call(top, model->calls[i], graph, values))
            return NULL;
    for (int i = 0; i < model->output_count; i++)
        outputs[i] = tpk_ir_convert(values[model->outputs[i]->id], IR_F32);
    return outputs;
}

static ir_value *trace_statistic(const tpk_model *model, const statistic *wanted, ir_value *const *predicted,
                                 const signature *where) {
    ir_value *const *parameters = graph_of(predicted[0])->parameters;
    const bool all = wanted->output == ALL_OUTPUTS;
    const int first = all ? 0 : wanted->output;
    ir_value *rows = tpk_measure_rows(wanted->measure, predicted[first], parameters[where->targets + first]);
    for (int i = 1; all && i < model->output_count; i++)
        rows =
            tpk_ir_add(rows, tpk_measure_rows(wanted->measure, predicted[i], parameters[where->targets + i]));
    if (wanted->is_loss)
        rows = tpk_ir_multiply(rows, parameters[where->sample_weights]);
    /* A weight of 0 would not do for padding, whose measure may be infinite. */
    ir_value *zero = tpk_ir_constant_like(rows, 0);
    ir_value *is_real = tpk_ir_binary(MAP_GREATER, parameters[where->real_rows], zero);
    return tpk_ir_reduce_sum(tpk_ir_select(is_real, rows, zero), 0, 1);
}

/* Updates a weight, whose slots start at parameter *next_slot, unless `finite` is false. */
static void trace_update(const optimizer *updater, ir_value *weight_value, ir_value *gradient,
                         ir_value *finite, ir_value *rate, int *next_slot) {
    ir_graph *graph = graph_of(weight_value);
    ir_value *old[SLOT_KINDS], *slots[SLOT_KINDS];
    for (int i = 0; i < SLOT_KINDS; i++)
        old[i] = slots[i] = updater->slots[i].name ? graph->parameters[(*next_slot)++] : NULL;
    ir_value *accepted = tpk_ir_broadcast(finite, 0, weight_value->type);
    ir_value *next = updater->update(updater, weight_value, gradient,
                                     tpk_ir_broadcast(rate, 0, weight_value->type), slots);
    tpk_ir_output(graph, tpk_ir_select(accepted, next, weight_value),
                  (int)weight_value->op->attributes.start);
    for (int i = 0; i < SLOT_KINDS; i++)
        if (old[i])
            tpk_ir_output(graph, tpk_ir_select(accepted, slots[i], old[i]),
                          (int)old[i]->op->attributes.start);
}

static void trace_training(const tpk_model *model, ir_value *loss_sum, signature *where) {
    ir_graph *graph = graph_of(loss_sum);
    ir_value *const *parameters = graph->parameters;
    ir_value **trained = tpk_ir_value_list(graph->module, model->weight_count);
    ir_value **gradients = tpk_ir_value_list(graph->module, model->weight_count);
    if (!trained || !gradients)
        return;
    int count = 0;
    for (int i = 0; i < model->weight_count; i++)
        if (model->compiled->trained[i])
            trained[count++] = parameters[i];
    tpk_differentiate(tpk_ir_divide(loss_sum, parameters[where->row_count]), trained, count, gradients);
    /* An infinite mean square would stop its weight for good, without a sign. */
    const unsigned squared = model->compiled->optimizer.slots[SLOT_VELOCITY].name ? FINITE_SQUARES : 0;
    ir_value *finite = tpk_ir_all_finite(loss_sum, 0);
    for (int i = 0; i < count; i++)
        finite = tpk_ir_select(finite, tpk_ir_all_finite(gradients[i], squared), finite);
    tpk_ir_output(graph, finite, UPDATES_NOTHING);
    where->updates = graph->output_count;
    for (int i = 0, next_slot = where->slots; i < count; i++)
        trace_update(&model->compiled->optimizer, trained[i], gradients[i], finite,
                     parameters[where->learning_rate], &next_slot);
}

const ir_graph *tpk_trace_step(const tpk_model *model, tpk_step kind, int64_t rows, ir_module *module,
                               signature *where) {
    const compilation *compiled = model->compiled;
    ir_graph *graph = tpk_ir_graph_new(module);
    *where = declare_parameters(model, kind, rows, graph);
    ir_value **predicted =
        module->status == TPK_OK ? trace_layers(model, model, graph->parameters + where->inputs) : NULL;
    if (!predicted || module->status != TPK_OK)
        return graph;
    for (int i = 0; kind == TPK_STEP_PREDICT && i < model->output_count; i++)
        tpk_ir_output(graph, predicted[i], UPDATES_NOTHING);
    for (int i = 0; kind != TPK_STEP_PREDICT && i < compiled->statistic_count; i++)
        tpk_ir_output(graph, trace_statistic(model, &compiled->statistics[i], predicted, where),
                      UPDATES_NOTHING);
    where->updates = graph->output_count;
    if (kind == TPK_STEP_TRAIN && module->status == TPK_OK)
        trace_training(model, graph->outputs[0].value, where);
    return graph;
}
