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
        for (int j = 0; j < updater->slot_count; j++)
            add_parameter(graph, model->weights[i].name, updater->slots[j].name,
                          type_of(&model->weights[i].weight->shape), SCOPE_STATE);
    where.inputs = graph->parameter_count;
    for (int i = 0; i < model->input_count; i++) {
        const tpk_node *input = model->inputs[i];
        const ir_element element = tpk_dtype_is_integer(input->dtype) ? IR_I32 : IR_F32;
        add_parameter(graph, input->layer->name, NULL, with_element(batch_type(&input->shape, rows), element),
                      SCOPE_REPLICA);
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

/* Returns the model's outputs; NULL if the module fails. */
static ir_value **trace_layers(const tpk_model *model, ir_graph *graph, const signature *where) {
    ir_value **values = tpk_ir_value_list(graph->module, model->graph->node_count);
    ir_value **outputs = tpk_ir_value_list(graph->module, model->output_count);
    int *first_weight = tpk_ir_allocate(graph->module, model->graph->layer_count, sizeof *first_weight);
    if (!values || !outputs || !first_weight)
        return NULL;
    for (int i = 0, first = 0; i < model->layer_count; first += model->layers[i++]->weight_count)
        first_weight[model->layers[i]->id] = first;
    for (int i = 0; i < model->input_count; i++)
        values[model->inputs[i]->id] = graph->parameters[where->inputs + i];
    for (int i = 0; i < model->node_count; i++) {
        const tpk_node *node = model->nodes[i];
        if (!node->input)
            continue;
        const layer_call call = {values[node->input->id], graph->parameters + first_weight[node->layer->id],
                                 model->compiled->precision};
        values[node->id] = node->layer->class->trace(node->layer, &call);
    }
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

static void trace_updates(const tpk_model *model, ir_value *loss_sum, const signature *where) {
    const optimizer *updater = &model->compiled->optimizer;
    ir_graph *graph = graph_of(loss_sum);
    ir_value *const *parameters = graph->parameters;
    ir_value **gradients = tpk_ir_value_list(graph->module, model->weight_count);
    ir_value **next = tpk_ir_value_list(graph->module, where->inputs);
    if (!gradients || !next)
        return;
    tpk_differentiate(tpk_ir_divide(loss_sum, parameters[where->row_count]), parameters, model->weight_count,
                      gradients);
    ir_value *finite = tpk_ir_all_finite(loss_sum);
    for (int i = 0; i < model->weight_count; i++)
        finite = tpk_ir_select(finite, tpk_ir_all_finite(gradients[i]), finite);
    tpk_ir_output(graph, finite, UPDATES_NOTHING);

    for (int i = 0; i < model->weight_count; i++) {
        const int first_slot = where->slots + i * updater->slot_count, end = first_slot + updater->slot_count;
        ir_value *accepted = tpk_ir_broadcast(finite, 0, parameters[i]->type);
        for (int j = first_slot; j < end; j++)
            next[j] = parameters[j];
        next[i] = tpk_trace_update(updater, parameters[i], gradients[i], parameters[where->learning_rate],
                                   next + first_slot);
        next[i] = tpk_ir_select(accepted, next[i], parameters[i]);
        for (int j = first_slot; j < end; j++)
            next[j] = tpk_ir_select(accepted, next[j], parameters[j]);
    }
    for (int i = 0; i < where->inputs; i++)
        tpk_ir_output(graph, next[i], i);
}

const ir_graph *tpk_trace_step(const tpk_model *model, tpk_step kind, int64_t rows, ir_module *module,
                               signature *where) {
    const compilation *compiled = model->compiled;
    ir_graph *graph = tpk_ir_graph_new(module);
    *where = declare_parameters(model, kind, rows, graph);
    ir_value **predicted = trace_layers(model, graph, where);
    if (!predicted || module->status != TPK_OK)
        return graph;
    for (int i = 0; kind == TPK_STEP_PREDICT && i < model->output_count; i++)
        tpk_ir_output(graph, predicted[i], UPDATES_NOTHING);
    for (int i = 0; kind != TPK_STEP_PREDICT && i < compiled->statistic_count; i++)
        tpk_ir_output(graph, trace_statistic(model, &compiled->statistics[i], predicted, where),
                      UPDATES_NOTHING);
    if (kind == TPK_STEP_TRAIN && module->status == TPK_OK)
        trace_updates(model, graph->outputs[0].value, where);
    return graph;
}
