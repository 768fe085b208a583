/* Reads a functional model's inbound nodes, inputs and outputs, in the forms of Keras 1, 2 and 3. */
#include "formats/wiring.h"

#include "formats/inbound_node.h"

tpk_status tpk_count_part(config_reader *reader) {
    if (++reader->parts > MAX_MODEL_PARTS)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the model has more than %d layers, calls and tensors",
                        MAX_MODEL_PARTS);
    return TPK_OK;
}

static tpk_status read_calls(config_reader *reader, const model_spec *model, layer_spec *layer,
                             const config *nodes) {
    if (is_input_layer(layer))
        return TPK_OK;
    if (!config_is(nodes, CONFIG_LIST))
        return TPK_FAIL(TPK_ERROR_FORMAT, "layer \"%s\" has no list of inbound_nodes", layer->name);
    layer->calls =
        tpk_arena_allocate(reader->builder.memory, (size_t)config_count(nodes) + 1, sizeof *layer->calls);
    if (!layer->calls)
        return TPK_OUT_OF_MEMORY();
    for (const config *node = nodes->first; node; node = node->next) {
        TPK_TRY(tpk_count_part(reader));
        TPK_TRY(tpk_read_node(reader, model, layer, node, &layer->calls[layer->call_count++]));
    }
    return TPK_OK;
}

/* Gives pointers to all of a model's references but its inputs: the calls' first, and then the outputs. */
static tensor_ref **list_references(config_reader *reader, const model_spec *model, int *count) {
    size_t total = (size_t)model->output_count;
    for (int i = 0; i < model->layer_count; i++)
        for (int call = 0; call < model->layers[i].call_count; call++)
            total += (size_t)model->layers[i].calls[call].input_count;
    tensor_ref **all = (tensor_ref **)tpk_arena_allocate(reader->builder.memory, total, sizeof(tensor_ref *));
    for (int i = 0; all && i < model->layer_count; i++)
        for (int call = 0; call < model->layers[i].call_count; call++)
            for (int input = 0; input < model->layers[i].calls[call].input_count; input++)
                all[(*count)++] = &model->layers[i].calls[call].inputs[input];
    for (int i = 0; all && i < model->output_count; i++)
        all[(*count)++] = &model->outputs[i];
    return all;
}

/* Before Keras 3, node 0 of a nested model may be its own graph, by rules that changed between versions. But
 * every call in a config is used, so that is the case exactly if nothing refers to node 0. Keras 3 counts
 * from 1 only for a Functional, and only among the model's outputs. */
static void renumber_calls(const model_spec *model, int layer, tensor_ref **all, int count, int version) {
    const int first = version >= KERAS_3 ? count - model->output_count : 0;
    if (version >= KERAS_3 && model->layers[layer].nested->sequential)
        return;
    for (int i = first; i < count; i++)
        if (all[i]->layer == layer && all[i]->call == 0)
            return;
    for (int i = first; i < count; i++)
        all[i]->call -= all[i]->layer == layer;
}

static tpk_status check_reference(const model_spec *model, tensor_ref tensor) {
    const layer_spec *layer = &model->layers[tensor.layer];
    const int outputs = layer->nested ? layer->nested->output_count : is_input_layer(layer) ? 1 : MAX_OUTPUTS;
    if (tensor.call < layer->call_count && tensor.output < outputs)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_FORMAT,
                    "model \"%s\" uses output %d of call %d of layer \"%s\", which does not exist",
                    model->name, tensor.output, tensor.call, layer->name);
}

/* Makes the calls as Keras does: each layer's in order, as soon as their inputs exist. */
static tpk_status check_for_cycles(config_reader *reader, const model_spec *model) {
    int *made = tpk_arena_allocate(reader->builder.memory, (size_t)model->layer_count, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const layer_spec *waiting = NULL;
    for (bool progress = true; progress;) {
        progress = false;
        waiting = NULL;
        for (int i = 0; i < model->layer_count; i++) {
            if (made[i] == model->layers[i].call_count)
                continue;
            waiting = &model->layers[i];
            const call_spec *call = &waiting->calls[made[i]];
            bool ready = true;
            for (int input = 0; input < call->input_count; input++)
                ready &= call->inputs[input].call < made[call->inputs[input].layer];
            made[i] += ready;
            progress |= ready;
        }
    }
    return waiting ? TPK_FAIL(TPK_ERROR_FORMAT, "layer \"%s\" is in or after a cycle", waiting->name)
                   : TPK_OK;
}

static tpk_status read_ends(config_reader *reader, const config *stored, model_spec *model) {
    call_spec inputs, outputs;
    TPK_TRY(tpk_read_node(reader, model, NULL, tpk_config_get(stored, "input_layers"), &inputs));
    TPK_TRY(tpk_read_node(reader, model, NULL, tpk_config_get(stored, "output_layers"), &outputs));
    if (inputs.input_count == 0 || outputs.input_count == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "model \"%s\" has no inputs or no outputs", model->name);
    for (int i = 0; i < inputs.input_count; i++) {
        const layer_spec *layer = &model->layers[inputs.inputs[i].layer];
        TPK_TRY(check_reference(model, inputs.inputs[i]));
        if (!is_input_layer(layer))
            return TPK_FAIL(TPK_ERROR_FORMAT, "the input \"%s\" is not an InputLayer", layer->name);
    }
    model->inputs = inputs.inputs;
    model->input_count = inputs.input_count;
    model->outputs = outputs.inputs;
    model->output_count = outputs.input_count;
    return TPK_OK;
}

tpk_status tpk_read_wiring(config_reader *reader, const config *stored, model_spec *model) {
    const config *entry = tpk_config_get(stored, "layers")->first;
    for (int i = 0; entry; i++, entry = entry->next)
        TPK_TRY(read_calls(reader, model, &model->layers[i], tpk_config_get(entry, "inbound_nodes")));
    TPK_TRY(read_ends(reader, stored, model));
    int count = 0;
    tensor_ref **all = list_references(reader, model, &count);
    if (!all)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->layer_count; i++)
        if (is_model_layer(&model->layers[i]))
            renumber_calls(model, i, all, count, reader->version);
    for (int i = 0; i < count; i++)
        TPK_TRY(check_reference(model, *all[i]));
    return check_for_cycles(reader, model);
}
