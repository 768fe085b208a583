/* The bare operations among a functional model's layers, and the layers that do their arithmetic. */
#include "formats/operations.h"

#include <stdio.h>

#include "base/sizes.h"
#include "base/text.h"

/* Every layer has the key "trainable", except that the spatial dropouts have only a rate. */
bool tpk_is_keras3_operation(const config *entry) {
    const config *settings = tpk_config_get(entry, "config");
    const char *module = tpk_config_get_string(entry, "module");
    if (module)
        return starts_with(module, "keras.src.ops.");
    return config_is(settings, CONFIG_OBJECT) && !tpk_config_get(settings, "trainable") &&
           !tpk_config_get(settings, "layers") && !tpk_config_get(settings, "rate") &&
           !has_class(entry, "InputLayer");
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
    const char *function = string_setting_of(entry, "function");
    const char *operation = function ? function : class_name_of(entry);
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    const char *layer = has_masks ? NULL : as_layer(builder, operation, entry_nodes(entry), settings);
    char name[128];
    snprintf(name, sizeof name, "%s%s",
             layer      ? ""
             : function ? "tf."
                        : "keras.ops.",
             layer ? layer : operation);
    tpk_config_set_string(builder, settings, "name", entry_name(entry));
    tpk_config_set(builder, entry, "config", settings);
    tpk_config_set_string(builder, entry, "class_name", name);
    tpk_config_remove(entry, "module");
    tpk_config_remove(entry, "registered_name");
}

void tpk_fold_operations(config_builder *builder, config *settings, int version, bool has_masks) {
    config *layers = tpk_config_find(settings, "layers");
    if (!config_is(layers, CONFIG_LIST))
        return;
    if (version >= KERAS_3 && has_masks)
        tpk_fold_masks(builder, settings, layers);
    for (config *entry = layers->first; entry; entry = entry->next)
        if (class_name_of(entry) &&
            (version >= KERAS_3 ? tpk_is_keras3_operation(entry) : has_class(entry, "TFOpLambda")))
            rename_operation(builder, entry, has_masks);
}
