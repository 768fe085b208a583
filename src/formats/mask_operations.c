/* The operations with which Keras 3 works out masks, among a functional model's layers. */
#include "base/sizes.h"
#include "formats/operations.h"

static bool makes_mask(const config *entry) {
    return has_class(entry, "Masking") || !tpk_config_is_false(setting_of(entry, "mask_zero"));
}

bool tpk_makes_masks(const config *model) {
    bool any = makes_mask(model);
    for (const config *item = model->first; item && !any; item = item->next)
        any = tpk_makes_masks(item);
    return any;
}

/* [layer, node, output] if the value is one of Keras 3's tensors. */
static const config *history_of(const config *value) {
    const config *history = has_class(value, "__keras_tensor__") ? setting_of(value, "keras_history") : NULL;
    return history && history->kind == CONFIG_LIST && config_is(history->first, CONFIG_STRING) ? history
                                                                                               : NULL;
}

static const config *first_tensor(const config *value) {
    const config *found = history_of(value);
    for (const config *item = value ? value->first : NULL; item && !found; item = item->next)
        found = first_tensor(item);
    return found;
}

static bool mentions(const config *value, const char *name) {
    bool found = value && value->kind == CONFIG_LIST && value->first && text_is(value->first->string, name);
    for (const config *item = value ? value->first : NULL; item && !found; item = item->next)
        found = mentions(item, name);
    return found;
}

/* An operation that works out a mask is marked with this key. */
static const char FOLDED[] = "folded";

static bool is_folded(const config *layers, const config *history) {
    for (const config *entry = layers->first; entry; entry = entry->next)
        if (text_is(entry_name(entry), history->first->string))
            return tpk_config_get(entry, FOLDED) != NULL;
    return false;
}

static bool reads_only_folded(const config *layers, const config *value) {
    if (history_of(value))
        return is_folded(layers, history_of(value));
    bool all = true;
    for (const config *item = value->first; item && all; item = item->next)
        all = reads_only_folded(layers, item);
    return all;
}

/* A mask starts as a comparison of what an Embedding or a Masking reads, or as a tensor's shape. */
static bool works_out_mask(const config *layers, const config *operation) {
    const config *source = first_tensor(entry_nodes(operation));
    if (!source)
        return false;
    if (has_class(operation, "ZerosLike") || has_class(operation, "OnesLike"))
        return text_is(string_setting_of(operation, "dtype"), "bool");
    if (has_class(operation, "NotEqual")) {
        for (const config *entry = layers->first; entry; entry = entry->next)
            if (mentions(entry_nodes(entry), source->first->string) && tpk_makes_masks(entry))
                return true;
        return false;
    }
    static const char *const classes[] = {
        "Any",     "All",         "LogicalOr",   "LogicalAnd",      "ExpandDims",
        "Squeeze", "Concatenate", "BroadcastTo", "ConvertToTensor", "Cast"};
    for (size_t i = 0; i < TPK_COUNT(classes); i++)
        if (has_class(operation, classes[i]))
            return reads_only_folded(layers, entry_nodes(operation));
    return false;
}

static void replace_with_true(const config *layers, config *value) {
    if (history_of(value) && is_folded(layers, history_of(value)))
        *value =
            (config){.kind = CONFIG_BOOL, .integer = 1, .real = 1, .key = value->key, .next = value->next};
    for (config *item = value->kind == CONFIG_LIST ? value->first : NULL; item; item = item->next)
        replace_with_true(layers, item);
}

static void replace_mask_arguments(const config *layers, const config *entry) {
    for (const config *node = entry_nodes(entry) ? entry_nodes(entry)->first : NULL; node;
         node = node->next) {
        const config *keywords = tpk_config_get(node, "kwargs");
        for (config *keyword = config_is(keywords, CONFIG_OBJECT) ? keywords->first : NULL; keyword;
             keyword = keyword->next)
            if (strstr(keyword->key, "mask") && !text_is(keyword->key, "attention_mask"))
                replace_with_true(layers, keyword);
    }
}

/* Whether anything but the folded operations still reads one of them. */
static bool is_any_wanted(const config *settings, const config *layers) {
    for (const config *operation = layers->first; operation; operation = operation->next) {
        if (!tpk_config_get(operation, FOLDED))
            continue;
        if (mentions(tpk_config_get(settings, "output_layers"), entry_name(operation)))
            return true;
        for (const config *entry = layers->first; entry; entry = entry->next)
            if (!tpk_config_get(entry, FOLDED) && mentions(entry_nodes(entry), entry_name(operation)))
                return true;
    }
    return false;
}

/* Keras lists an operation after those that it reads. */
void tpk_fold_masks(config_builder *builder, const config *settings, config *layers) {
    for (config *entry = layers->first; entry; entry = entry->next)
        if (tpk_is_keras3_operation(entry) && works_out_mask(layers, entry))
            tpk_config_set_bool(builder, entry, FOLDED, true);
    for (const config *entry = layers->first; entry; entry = entry->next)
        replace_mask_arguments(layers, entry);
    if (is_any_wanted(settings, layers))
        return;
    config *entry = layers->first;
    layers->first = layers->last = NULL;
    for (config *next = NULL; entry; entry = next) {
        next = entry->next;
        entry->next = NULL;
        if (!tpk_config_get(entry, FOLDED))
            tpk_config_append(layers, entry);
    }
}
