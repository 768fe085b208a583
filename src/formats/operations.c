/* The bare operations among a functional model's layers. */
#include "formats/operations.h"

#include <stdio.h>

#include "base/sizes.h"

static const char *class_of(const config *entry) {
    return tpk_config_get_string(entry, "class_name");
}

static bool makes_mask(const config *entry) {
    return text_is(class_of(entry), "Masking") ||
           !tpk_config_is_false(tpk_config_get(tpk_config_get(entry, "config"), "mask_zero"));
}

bool tpk_makes_masks(const config *model) {
    bool any = makes_mask(model);
    for (const config *item = model->first; item && !any; item = item->next)
        any = tpk_makes_masks(item);
    return any;
}

/* Every layer has the key "trainable", except that the spatial dropouts have only a rate. */
static bool is_keras3_operation(const config *entry) {
    const config *settings = tpk_config_get(entry, "config");
    const char *module = tpk_config_get_string(entry, "module");
    if (module)
        return strncmp(module, "keras.src.ops.", strlen("keras.src.ops.")) == 0;
    return config_is(settings, CONFIG_OBJECT) && !tpk_config_get(settings, "trainable") &&
           !tpk_config_get(settings, "layers") && !tpk_config_get(settings, "rate") &&
           !text_is(class_of(entry), "InputLayer");
}

/* [layer, node, output] if the value is one of Keras 3's tensors. */
static const config *history_of(const config *value) {
    const config *history = text_is(class_of(value), "__keras_tensor__")
                                ? tpk_config_get(tpk_config_get(value, "config"), "keras_history")
                                : NULL;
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

static const char *name_of(const config *entry) {
    const char *name = tpk_config_get_string(entry, "name");
    return name ? name : "";
}

static const config *nodes_of(const config *entry) {
    return tpk_config_get(entry, "inbound_nodes");
}

/* An operation that works out a mask is marked with this key. */
static const char FOLDED[] = "folded";

static bool is_folded(const config *layers, const config *history) {
    for (const config *entry = layers->first; entry; entry = entry->next)
        if (text_is(name_of(entry), history->first->string))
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
    const config *source = first_tensor(nodes_of(operation));
    if (!source)
        return false;
    if (text_is(class_of(operation), "ZerosLike") || text_is(class_of(operation), "OnesLike"))
        return text_is(tpk_config_get_string(tpk_config_get(operation, "config"), "dtype"), "bool");
    if (text_is(class_of(operation), "NotEqual")) {
        for (const config *entry = layers->first; entry; entry = entry->next)
            if (mentions(nodes_of(entry), source->first->string) && tpk_makes_masks(entry))
                return true;
        return false;
    }
    static const char *const classes[] = {
        "Any",     "All",         "LogicalOr",   "LogicalAnd",      "ExpandDims",
        "Squeeze", "Concatenate", "BroadcastTo", "ConvertToTensor", "Cast"};
    for (size_t i = 0; i < TPK_COUNT(classes); i++)
        if (text_is(class_of(operation), classes[i]))
            return reads_only_folded(layers, nodes_of(operation));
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
    for (const config *node = nodes_of(entry) ? nodes_of(entry)->first : NULL; node; node = node->next) {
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
        if (mentions(tpk_config_get(settings, "output_layers"), name_of(operation)))
            return true;
        for (const config *entry = layers->first; entry; entry = entry->next)
            if (!tpk_config_get(entry, FOLDED) && mentions(nodes_of(entry), name_of(operation)))
                return true;
    }
    return false;
}

/* Keras lists an operation after those that it reads. */
static void fold_masks(config_builder *builder, const config *settings, config *layers) {
    for (config *entry = layers->first; entry; entry = entry->next)
        if (is_keras3_operation(entry) && works_out_mask(layers, entry))
            tpk_config_set(builder, entry, FOLDED, tpk_config_bool(builder, true));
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

typedef enum { SUM, DIFFERENCE, PRODUCT, QUOTIENT } arithmetic;

typedef struct {
    const char *operations; /* Each between spaces. */
    arithmetic kind;
    const char *merge; /* The layer that does it to two tensors, if there is one. */
} binary_operation;

static const binary_operation *find_binary(const char *operation) {
    static const binary_operation known[] = {
        {" Add __operators__.add math.add ", SUM, "Add"},
        {" Subtract math.subtract ", DIFFERENCE, "Subtract"},
        {" Multiply math.multiply ", PRODUCT, "Multiply"},
        {" TrueDivide Divide math.truediv math.divide ", QUOTIENT, NULL}};
    for (size_t i = 0; i < TPK_COUNT(known); i++)
        if (tpk_is_among(known[i].operations, operation))
            return &known[i];
    return NULL;
}

/* Keras 2's node is the first operand, with the second among its keyword arguments. */
static void list_operands(config_builder *builder, config *node) {
    config *keywords = node->kind == CONFIG_LIST && config_count(node) == 4 ? node->last : NULL;
    config *second = config_is(keywords, CONFIG_OBJECT) ? tpk_config_remove(keywords, "y") : NULL;
    config *first = second ? tpk_config_copy(builder, node) : NULL;
    if (!first)
        return;
    node->first = node->last = NULL;
    tpk_config_append(node, first);
    tpk_config_append(node, tpk_config_copy(builder, second));
}

/* The number or lists of numbers that an operand is; NULL if it is a tensor. */
static const config *constant_of(const config *operand) {
    if (operand->kind == CONFIG_LIST && config_count(operand) > 2 &&
        text_is(operand->first->string, "_CONSTANT_VALUE"))
        operand = operand->first->next->next;
    const config *numbers = tpk_plain_numbers(operand), *first = numbers;
    while (config_is(first, CONFIG_LIST))
        first = first->first;
    return config_is_number(first) ? numbers : NULL;
}

/* Negates each number for a DIFFERENCE, and inverts it for a QUOTIENT. */
static void invert(config *numbers, arithmetic kind) {
    if (config_is_number(numbers)) {
        numbers->kind = CONFIG_REAL;
        numbers->real = kind == DIFFERENCE ? -numbers->real
                        : kind == QUOTIENT ? 1 / numbers->real
                                           : numbers->real;
    }
    for (config *item = numbers ? numbers->first : NULL; item; item = item->next)
        invert(item, kind);
}

/* If one of a node's two operands is a constant, moves it to `settings` as a Rescaling's. */
static bool take_constant(config_builder *builder, arithmetic kind, config *node, config *settings) {
    config *operands = node->kind == CONFIG_LIST ? node : tpk_config_find(node, "args");
    if (!config_is(operands, CONFIG_LIST) || config_count(operands) != 2)
        return false;
    const config *left = constant_of(operands->first), *right = constant_of(operands->last);
    if (!left == !right || (left && kind == QUOTIENT))
        return false;
    config *numbers = tpk_config_copy(builder, left ? left : right);
    if (right)
        invert(numbers, kind);
    tpk_config_set(builder, settings, "scale", tpk_config_real(builder, kind == DIFFERENCE && left ? -1 : 1));
    tpk_config_set(builder, settings, kind == SUM || kind == DIFFERENCE ? "offset" : "scale", numbers);
    operands->first = operands->last = left ? operands->last : operands->first;
    operands->last->next = NULL;
    return true;
}

/* The class of layer that does the same, with its options in `settings`; NULL if there is none. */
static const char *as_layer(config_builder *builder, const char *operation, const config *nodes,
                            config *settings) {
    const binary_operation *binary = find_binary(operation);
    if (!binary || !config_is(nodes, CONFIG_LIST) || !nodes->first)
        return NULL;
    for (config *node = nodes->first; node; node = node->next)
        list_operands(builder, node);
    return config_count(nodes) == 1 && take_constant(builder, binary->kind, nodes->first, settings)
               ? "Rescaling"
               : binary->merge;
}

static void rename_operation(config_builder *builder, config *entry, bool has_masks) {
    const char *function = tpk_config_get_string(tpk_config_get(entry, "config"), "function");
    const char *operation = function ? function : class_of(entry);
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    const char *layer = has_masks ? NULL : as_layer(builder, operation, nodes_of(entry), settings);
    char name[128];
    snprintf(name, sizeof name, "%s%s",
             layer      ? ""
             : function ? "tf."
                        : "keras.ops.",
             layer ? layer : operation);
    tpk_config_set(builder, settings, "name", tpk_config_string(builder, name_of(entry)));
    tpk_config_set(builder, entry, "config", settings);
    tpk_config_set(builder, entry, "class_name", tpk_config_string(builder, name));
    tpk_config_remove(entry, "module");
    tpk_config_remove(entry, "registered_name");
}

void tpk_fold_operations(config_builder *builder, config *settings, int version, bool has_masks) {
    config *layers = tpk_config_find(settings, "layers");
    if (!config_is(layers, CONFIG_LIST))
        return;
    if (version >= KERAS_3 && has_masks)
        fold_masks(builder, settings, layers);
    for (config *entry = layers->first; entry; entry = entry->next)
        if (class_of(entry) &&
            (version >= KERAS_3 ? is_keras3_operation(entry) : text_is(class_of(entry), "TFOpLambda")))
            rename_operation(builder, entry, has_masks);
}
