/* Tracing a model's layers, with the masks that pass between them. */
#include "model/compile.h"
#include "model/tracer.h"
#include "passes/passes.h"

static ir_element element_of(const tpk_node *node) {
    return tpk_dtype_is_integer(node->dtype) ? IR_I32 : IR_F32;
}

/* By node id. */
typedef struct {
    ir_value **values, **masks;
} traced_nodes;

/* Keras 3 saves the masks that it passes as ops of the graph. We leave those out and pass our own. */
static void check_masks(const layer_call *traced, ir_module *module) {
    for (int i = 0; i < traced->input_count && i < 32; i++)
        if ((traced->arguments->masked_inputs >> (unsigned)i & 1U) && !traced->masks[i])
            tpk_ir_fail(module, TPK_ERROR_UNSUPPORTED,
                        "the file gives it a mask that does not come with its input");
}

/* What no weight has touched is still the caller's data, which is not stored again. */
static void round_outputs(const layer_call *traced, int count) {
    bool are_activations = traced->layer->weight_count > 0;
    for (int i = 0; i < traced->input_count; i++)
        are_activations |= tpk_is_activation(traced->inputs[i]);
    for (int i = 0; are_activations && i < count; i++)
        traced->outputs[i] = tpk_round_activation(traced->outputs[i]);
}

static bool trace_call(tracer *self, const graph_call *call, bool training, traced_nodes nodes) {
    const tpk_layer *layer = call->layer;
    ir_module *module = self->graph->module;
    ir_value **inputs = tpk_ir_value_list(module, call->own_inputs),
             **masks = tpk_ir_value_list(module, call->own_inputs);
    ir_value **weights = tpk_ir_value_list(module, layer->weight_count);
    if (!inputs || !masks || !weights)
        return false;
    const bool takes_ids = layer->nested || layer->class == &tpk_embedding_class;
    for (int i = 0; i < call->own_inputs; i++) {
        inputs[i] = nodes.values[call->inputs[i]->id];
        inputs[i] = takes_ids ? inputs[i] : tpk_ir_convert(inputs[i], IR_F32);
        masks[i] = nodes.masks[call->inputs[i]->id];
    }
    for (int i = 0; i < layer->weight_count; i++)
        weights[i] = weight_value(self, tpk_weight_index(self->model, &layer->weights[i]));
    const call_arguments *arguments = &call->arguments;
    layer_call traced = {.layer = layer,
                         .arguments = arguments,
                         .inputs = inputs,
                         .masks = masks,
                         .input_count = call->own_inputs,
                         .weights = weights,
                         .precision = self->model->compiled ? self->model->compiled->precision : 0,
                         .training = bool_or(arguments->training, training),
                         .outputs = nodes.values + call->outputs->id,
                         .output_masks = nodes.masks + call->outputs->id,
                         .step = &tpk_step_services,
                         .tracer = self};
    if (arguments->has_mask)
        masks[0] = tpk_trace_differs(nodes.values[call->inputs[call->own_inputs]->id], 0);
    if (arguments->has_attention_mask)
        traced.attention_mask = tpk_trace_differs(nodes.values[call->inputs[call->input_count - 1]->id], 0);
    if (layer->class->keeps_mask)
        traced.output_masks[0] = masks[0];
    check_masks(&traced, module);
    const char *outer = swap_origin(module, layer->name);
    layer->class->trace(&traced);
    for (int i = 0; arguments->drops_mask && i < call->output_count; i++)
        traced.output_masks[i] = NULL;
    for (int i = 0;
         regularizes(layer->activity_regularizer) && module->status == TPK_OK && i < call->output_count; i++)
        traced.step->penalize(&traced, layer->activity_regularizer, traced.outputs[i]);
    if (is_mixed(self->model) && module->status == TPK_OK && !layer->nested)
        round_outputs(&traced, call->output_count);
    swap_origin(module, outer);
    if (module->status != TPK_OK)
        tpk_set_error("layer \"%s\" (%s): %s", layer->name, layer->class->class_name, tpk_last_error());
    return module->status == TPK_OK;
}

void tpk_trace_model(const tpk_model *model, const layer_call *call) {
    tracer *self = call->tracer;
    ir_module *module = self->graph->module;
    const traced_nodes nodes = {tpk_ir_value_list(module, model->graph->node_count),
                                tpk_ir_value_list(module, model->graph->node_count)};
    if (!nodes.values || !nodes.masks)
        return;
    for (int i = 0; i < model->input_count; i++) {
        nodes.values[model->inputs[i]->id] = tpk_ir_convert(call->inputs[i], element_of(model->inputs[i]));
        nodes.masks[model->inputs[i]->id] = call->masks[i];
    }
    for (int i = 0; i < model->call_count; i++)
        if (!is_input(model->calls[i]->outputs) && !trace_call(self, model->calls[i], call->training, nodes))
            return;
    for (int i = 0; i < model->output_count; i++) {
        call->outputs[i] = tpk_ir_convert(nodes.values[model->outputs[i]->id], IR_F32);
        call->output_masks[i] = nodes.masks[model->outputs[i]->id];
    }
}

static tpk_status bind_input(const binding *at, const void **address) {
    return tpk_bind_rows(at, &at->data->x[at->index], address);
}

/* A model's outputs stay float32, so that a loss still finds the logits behind them. */
static ir_value *unrounded(ir_value *output) {
    if (made_by(output, &tpk_op_reshape))
        return tpk_ir_reshape(unrounded(output->op->operands[0]), output->type);
    return made_by(output, &tpk_op_map[MAP_ROUND]) ? output->op->operands[0] : output;
}

void tpk_trace_layers(tracer *self, const tpk_shape *input_shapes) {
    const tpk_model *model = self->model;
    ir_module *module = self->graph->module;
    ir_value **inputs = tpk_ir_value_list(module, model->input_count);
    const layer_call call = {.inputs = inputs,
                             .masks = tpk_ir_value_list(module, model->input_count),
                             .training = self->kind == TPK_STEP_TRAIN,
                             .outputs = tpk_ir_value_list(module, model->output_count),
                             .output_masks = tpk_ir_value_list(module, model->output_count),
                             .tracer = self};
    if (!inputs || !call.masks || !call.outputs || !call.output_masks)
        return;
    for (int i = 0; i < model->input_count; i++)
        inputs[i] = tpk_trace_parameter(
            self, model->inputs[i]->layer->name, NULL,
            with_element(tpk_batch_type(self, &input_shapes[i]), element_of(model->inputs[i])), SCOPE_REPLICA,
            (parameter_source){bind_input, .staged = true, .index = i, .role = ROLE_INPUT});
    tpk_trace_model(model, &call);
    for (int i = 0; module->status == TPK_OK && i < model->output_count; i++)
        call.outputs[i] = unrounded(call.outputs[i]);
    if (module->status == TPK_OK) {
        self->outputs = call.outputs;
        self->output_masks = call.output_masks;
    }
}
