/* Reads one call of a layer, in the forms of Keras 1, 2 and 3. */
#include "formats/inbound_node.h"

#include "base/sizes.h"

typedef struct {
    config_reader *reader;
    const model_spec *model;
    const layer_spec *caller; /* NULL for the model's inputs or outputs. */
    tensor_ref *items;
    int count;
    const config *keywords;
} tensor_list;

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
    const int layer = find_layer(list->reader, name->string);
    if (layer < 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "model \"%s\" refers to a layer \"%s\" that it does not have",
                        list->model->name, name->string);
    if (!list->keywords && config_is(output->next, CONFIG_OBJECT))
        list->keywords = output->next;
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
    if (has_class(stored, "__keras_tensor__"))
        return add_tensor(list, setting_of(stored, "keras_history"));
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

/* Whether the value is null, or a list of nothing but nulls and the `true` of tpk_fold_operations. */
static bool has_no_tensor(const config *value) {
    bool none = value->kind == CONFIG_NULL || value->kind == CONFIG_LIST ||
                (value->kind == CONFIG_BOOL && value->integer);
    for (const config *item = value->first; item; item = item->next)
        none &= item->kind == CONFIG_NULL || item->kind == CONFIG_BOOL;
    return none;
}

/* The keywords that take tensors, in the order of a call's inputs. */
static const char *const tensor_keys[] = {"inputs", "sequences",     "query", "value",
                                          "key",    "initial_state", "mask",  "attention_mask"};

static unsigned masked_inputs(const config *keyword) {
    unsigned bits = keyword->kind == CONFIG_BOOL, bit = 1;
    for (const config *item = keyword->first; item; item = item->next, bit <<= 1U)
        bits |= item->kind == CONFIG_BOOL ? bit : 0;
    return text_is(keyword->key, "value_mask") ? bits << 1U
           : text_is(keyword->key, "key_mask") ? bits << 2U
                                               : bits;
}

/* Returns false for one that we cannot obey. */
static bool read_keyword(const tensor_list *list, const config *keyword, call_arguments *arguments) {
    const int version = list->reader->version;
    const bool on = !tpk_config_is_false(keyword);
    if (text_is(keyword->key, "training")) {
        /* Until 3.16, Keras 3 records it for every call, and overrides it in fit and predict. */
        if (keyword->kind != CONFIG_NULL && (version < KERAS_3 || version >= KERAS_3_16))
            arguments->training = (tpk_optional_bool){on, true};
        return keyword->kind != CONFIG_LIST && keyword->kind != CONFIG_OBJECT;
    }
    if (text_is(keyword->key, "use_causal_mask") || text_is(keyword->key, "return_attention_scores")) {
        *(keyword->key[0] == 'u' ? &arguments->use_causal_mask : &arguments->return_attention_scores) = on;
        return true;
    }
    if (has_no_tensor(keyword) && strstr(keyword->key, "mask")) {
        arguments->masked_inputs |= masked_inputs(keyword);
        return true;
    }
    for (size_t i = 0; i < TPK_COUNT(tensor_keys); i++)
        if (text_is(keyword->key, tensor_keys[i]))
            return true;
    return keyword->kind != CONFIG_BOOL && has_no_tensor(keyword);
}

static tpk_status read_keywords(tensor_list *list, call_arguments *arguments) {
    for (const config *keyword = list->keywords ? list->keywords->first : NULL; keyword;
         keyword = keyword->next)
        if (!read_keyword(list, keyword, arguments))
            tpk_note(list->reader->unsupported, "layer \"%s\" is called with the argument %s",
                     list->caller->name, keyword->key);
    for (size_t i = 0; i < TPK_COUNT(tensor_keys); i++) {
        const config *given = tpk_config_get(list->keywords, tensor_keys[i]);
        const int before = list->count;
        if (!given || has_no_tensor(given))
            continue;
        TPK_TRY(add_tensors(list, given));
        if (!strstr(given->key, "mask"))
            continue;
        *(text_is(given->key, "mask") ? &arguments->has_mask : &arguments->has_attention_mask) =
            list->count > before;
        if (list->count > before + 1)
            tpk_note(list->reader->unsupported, "layer \"%s\" is called with a list of masks",
                     list->caller->name);
    }
    return TPK_OK;
}

tpk_status tpk_read_node(config_reader *reader, const model_spec *model, const layer_spec *layer,
                         const config *node, call_spec *call) {
    const config *positional = layer ? tpk_config_get(node, "args") : NULL;
    const config *keywords = tpk_config_get(node, "kwargs");
    tensor_list list = {reader, model, layer,
                        .keywords = config_is(keywords, CONFIG_OBJECT) ? keywords : NULL};
    *call = (call_spec){.inputs = NULL};
    TPK_TRY(add_tensors(&list, positional ? positional : node));
    if (layer)
        TPK_TRY(read_keywords(&list, &call->arguments));
    if (layer && list.count == 0)
        tpk_note(reader->unsupported, "layer \"%s\" is called without a tensor", layer->name);
    call->arguments.ignores_mask = layer && tpk_is_recurrent(layer) && reader->version >= KERAS_3 &&
                                   list.count > 1 && !call->arguments.has_mask &&
                                   !call->arguments.masked_inputs;
    call->inputs = list.items;
    call->input_count = list.count;
    return TPK_OK;
}
