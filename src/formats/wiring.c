/* Reads a functional model's inbound nodes, inputs and outputs, in the forms of Keras 1, 2 and 3. */
#include "formats/wiring.h"

enum { MAX_OUTPUTS = 1024 };

typedef struct {
    config_reader *reader;
    const model_spec *model;
    const layer_spec *caller; /* NULL for the model's inputs or outputs. */
    tensor_ref *items;
    int count;
} tensor_list;

tpk_status tpk_count_part(config_reader *reader) {
    if (++reader->parts > MAX_MODEL_PARTS)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the model has more than %d layers, calls and tensors",
                        MAX_MODEL_PARTS);
    return TPK_OK;
}

int tpk_find_layer_spec(const model_spec *model, const char *name) {
    for (int i = 0; i < model->layer_count; i++)
        if (text_is(name, model->layers[i].name))
            return i;
    return -1;
}

static bool differs_in_training(const layer_spec *layer) {
    static const char *const noise[] = {"dropout", "recurrent_dropout", "rate", "stddev"};
    for (size_t i = 0; i < sizeof noise / sizeof *noise; i++)
        if (!tpk_config_is_false(tpk_config_get(layer->options, noise[i])))
            return true;
    for (int i = 0; layer->nested && i < layer->nested->layer_count; i++)
        if (differs_in_training(&layer->nested->layers[i]))
            return true;
    return layer->trainable && text_is(layer->class_name, "BatchNormalization");
}

static void check_keyword(const tensor_list *list, const config *keyword) {
    /* Keras 3 records training=False for every call and overrides it in fit; Keras 2 obeys it. */
    const bool idle = text_is(keyword->key, "training") && tpk_config_is_false(keyword) &&
                      (list->reader->version >= KERAS_3 || !differs_in_training(list->caller));
    bool absent = keyword->kind == CONFIG_NULL || keyword->kind == CONFIG_LIST;
    for (const config *item = keyword->first; item; item = item->next)
        absent &= item->kind == CONFIG_NULL;
    if (!absent && !idle)
        tpk_note(list->reader->unsupported, "layer \"%s\" is called with the argument %s", list->caller->name,
                 keyword->key);
}

static bool is_index(const config *value, int limit) {
    return config_is(value, CONFIG_INTEGER) && value->integer >= 0 && value->integer < limit;
}

static tpk_status note_constant(const tensor_list *list) {
    if (!list->caller)
        return TPK_FAIL(TPK_ERROR_FORMAT, "an input or output of model \"%s\" is not a tensor",
                        list->model->name);
    tpk_note(list->reader->unsupported, "layer \"%s\" is called with a constant", list->caller->name);
    return TPK_OK;
}

/* [layer, node, tensor], and in Keras 2's nodes the call's keyword arguments after them. */
static tpk_status add_tensor(tensor_list *list, const config *stored) {
    const config *name = config_is(stored, CONFIG_LIST) ? stored->first : NULL;
    if (name && text_is(name->string, "_CONSTANT_VALUE"))
        return note_constant(list);
    const config *node = name ? name->next : NULL, *output = node ? node->next : NULL;
    if (!output || !name->string || !is_index(node, MAX_MODEL_PARTS) || !is_index(output, MAX_OUTPUTS))
        return TPK_FAIL(TPK_ERROR_FORMAT, "model \"%s\" has a tensor that is not [layer, node, output]",
                        list->model->name);
    const int layer = tpk_find_layer_spec(list->model, name->string);
    if (layer < 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "model \"%s\" refers to a layer \"%s\" that it does not have",
                        list->model->name, name->string);
    if (list->caller && config_is(output->next, CONFIG_OBJECT))
        for (const config *keyword = output->next->first; keyword; keyword = keyword->next)
            check_keyword(list, keyword);
    TPK_TRY(tpk_count_part(list->reader));
    list->items =
        tpk_arena_grow(list->reader->builder.memory, list->items, (size_t)list->count, sizeof *list->items);
    if (!list->items)
        return TPK_OUT_OF_MEMORY();
    list->items[list->count++] = (tensor_ref){layer, (int)node->integer, (int)output->integer};
    return TPK_OK;
}

/* Keras flattens a dict in the order of its keys. */
static const config *next_by_key(const config *object, const config *previous) {
    const config *next = NULL;
    for (const config *item = object->first; item; item = item->next)
        if ((!previous || strcmp(item->key, previous->key) > 0) &&
            (!next || strcmp(item->key, next->key) < 0))
            next = item;
    return next;
}

static tpk_status add_tensors(tensor_list *list, const config *stored) {
    if (text_is(tpk_config_get_string(stored, "class_name"), "__keras_tensor__"))
        return add_tensor(list, tpk_config_get(tpk_config_get(stored, "config"), "keras_history"));
    if (config_is(stored, CONFIG_LIST) && config_is(stored->first, CONFIG_STRING))
        return add_tensor(list, stored);
    if (config_is(stored, CONFIG_LIST)) {
        for (const config *item = stored->first; item; item = item->next)
            TPK_TRY(add_tensors(list, item));
    } else if (config_is(stored, CONFIG_OBJECT) && !tpk_config_get(stored, "class_name") &&
               config_count(stored) <= MAX_OUTPUTS) {
        for (const config *item = next_by_key(stored, NULL); item; item = next_by_key(stored, item))
            TPK_TRY(add_tensors(list, item));
    } else {
        return note_constant(list);
    }
    return TPK_OK;
}

static tpk_status read_node(tensor_list *list, const config *node) {
    const config *arguments = tpk_config_get(node, "args"), *keywords = tpk_config_get(node, "kwargs");
    if (!arguments)
        return add_tensors(list, node);
    TPK_TRY(add_tensors(list, arguments));
    for (const config *item = config_is(keywords, CONFIG_OBJECT) ? keywords->first : NULL; item;
         item = item->next)
        if (list->count == 0 && (text_is(item->key, "inputs") || text_is(item->key, "sequences")))
            TPK_TRY(add_tensors(list, item));
        else
            check_keyword(list, item);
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
        tensor_list list = {.reader = reader, .model = model, .caller = layer};
        TPK_TRY(tpk_count_part(reader));
        TPK_TRY(read_node(&list, node));
        if (list.count == 0)
            tpk_note(reader->unsupported, "layer \"%s\" is called without a tensor", layer->name);
        /* Keras 2 lists a recurrent layer's initial state among its inputs. */
        if (list.count > 1 && tpk_config_get(layer->options, "return_sequences"))
            tpk_note(reader->unsupported, "layer \"%s\" is called with the argument initial_state",
                     layer->name);
        layer->calls[layer->call_count++] = (call_spec){.inputs = list.items, .input_count = list.count};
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
    tensor_list inputs = {.reader = reader, .model = model}, outputs = inputs;
    TPK_TRY(add_tensors(&inputs, tpk_config_get(stored, "input_layers")));
    TPK_TRY(add_tensors(&outputs, tpk_config_get(stored, "output_layers")));
    if (inputs.count == 0 || outputs.count == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "model \"%s\" has no inputs or no outputs", model->name);
    for (int i = 0; i < inputs.count; i++) {
        const layer_spec *layer = &model->layers[inputs.items[i].layer];
        TPK_TRY(check_reference(model, inputs.items[i]));
        if (!is_input_layer(layer))
            return TPK_FAIL(TPK_ERROR_FORMAT, "the input \"%s\" is not an InputLayer", layer->name);
    }
    model->inputs = inputs.items;
    model->input_count = inputs.count;
    model->outputs = outputs.items;
    model->output_count = outputs.count;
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
        if (model->layers[i].nested)
            renumber_calls(model, i, all, count, reader->version);
    for (int i = 0; i < count; i++)
        TPK_TRY(check_reference(model, *all[i]));
    return check_for_cycles(reader, model);
}
