/* A model's structure as JSON, with a line for each input, output and layer. */
#include <inttypes.h>

#include "quoting.h"
#include "summary.h"

static void print_model(const tpk_model *model, int depth);

enum { FORMAT_VERSION = 1 };

static void start_line(bool after_comma, int depth) {
    printf("%s\n%*s", after_comma ? "," : "", 2 * depth, "");
}

static void print_tensors(const char *key, tpk_nodes nodes, int depth) {
    start_line(true, depth);
    printf("\"%s\": [", key);
    for (size_t i = 0; i < nodes.count; i++) {
        start_line(i > 0, depth + 1);
        printf("{\"name\": ");
        print_json_string(tpk_layer_name(tpk_node_layer(nodes.items[i])));
        printf(", \"dtype\": \"%s\", \"shape\": [", tpk_dtype_name(tpk_node_dtype(nodes.items[i])));
        print_dimensions(nodes.items[i], "null");
        printf("]}");
    }
    start_line(false, depth);
    putchar(']');
}

/* A layer that is shared, or has several outputs, gives the model several nodes. */
static void print_layer_outputs(const tpk_model *model, const tpk_layer *layer) {
    const tpk_nodes nodes = tpk_model_nodes(model);
    size_t printed = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        if (tpk_node_layer(nodes.items[i]) != layer)
            continue;
        printf("%s{\"shape\": [", printed++ ? ", " : "");
        print_dimensions(nodes.items[i], "null");
        printf("], \"connected_to\": [");
        const tpk_nodes sources = tpk_node_inputs(nodes.items[i]);
        for (size_t source = 0; source < sources.count; source++) {
            fputs(source ? ", " : "", stdout);
            print_json_string(tpk_layer_name(tpk_node_layer(sources.items[source])));
        }
        printf("]}");
    }
}

static void print_layer(const tpk_model *model, const tpk_layer *layer, int depth) {
    printf("{\"name\": ");
    print_json_string(tpk_layer_name(layer));
    printf(", \"class_name\": ");
    print_json_string(tpk_layer_class_name(layer));
    printf(", \"trainable\": %s, \"params\": %" PRId64 ", \"outputs\": [",
           tpk_layer_trainable(layer) ? "true" : "false", tpk_layer_count_params(layer));
    print_layer_outputs(model, layer);
    putchar(']');
    if (tpk_layer_model(layer)) {
        printf(", \"model\": ");
        print_model(tpk_layer_model(layer), depth);
    }
    putchar('}');
}

static void print_model(const tpk_model *model, int depth) {
    const int64_t total = tpk_model_count_params(model), trainable = tpk_model_count_trainable_params(model);
    putchar('{');
    start_line(false, depth + 1);
    if (depth == 0)
        printf("\"version\": %d, ", FORMAT_VERSION);
    printf("\"name\": ");
    print_json_string(tpk_model_name(model));
    start_line(true, depth + 1);
    printf("\"params\": %" PRId64 ", \"trainable_params\": %" PRId64 ", \"non_trainable_params\": %" PRId64,
           total, trainable, total - trainable);
    print_tensors("inputs", tpk_model_inputs(model), depth + 1);
    print_tensors("outputs", tpk_model_outputs(model), depth + 1);
    start_line(true, depth + 1);
    printf("\"layers\": [");
    for (size_t i = 0; i < tpk_model_layer_count(model); i++) {
        start_line(i > 0, depth + 2);
        print_layer(model, tpk_model_layer(model, i), depth + 2);
    }
    start_line(false, depth + 1);
    putchar(']');
    start_line(false, depth);
    putchar('}');
}

void print_model_json(const tpk_model *model) {
    print_model(model, 0);
    putchar('\n');
}
