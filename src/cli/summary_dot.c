/* A model's structure as a Graphviz graph: a box for each layer, and a cluster for each nested model.
 * Boxes go by number, since a name is unique only within its own model. */
#include "quoting.h"
#include "summary.h"

static size_t layer_index(const tpk_model *model, const tpk_node *node) {
    size_t index = 0;
    while (index < tpk_model_layer_count(model) && tpk_model_layer(model, index) != tpk_node_layer(node))
        index++;
    return index;
}

static void print_box(const tpk_model *model, const tpk_layer *layer, size_t number) {
    printf("  layer_%zu [label=\"", number);
    print_dot_text(tpk_layer_name(layer));
    printf("\\n");
    print_dot_text(tpk_layer_class_name(layer));
    const tpk_nodes nodes = tpk_model_nodes(model);
    for (size_t i = 0; i < nodes.count; i++)
        if (tpk_node_layer(nodes.items[i]) == layer) {
            printf("\\n(");
            print_dimensions(nodes.items[i], "None");
            putchar(')');
        }
    puts("\"];");
}

static void print_edges(const tpk_model *model, size_t first) {
    const tpk_nodes nodes = tpk_model_nodes(model);
    for (size_t i = 0; i < nodes.count; i++) {
        const tpk_nodes sources = tpk_node_inputs(nodes.items[i]);
        for (size_t source = 0; source < sources.count; source++)
            printf("  layer_%zu -> layer_%zu;\n", first + layer_index(model, sources.items[source]),
                   first + layer_index(model, nodes.items[i]));
    }
}

/* Numbers the boxes from `first`, and returns the next number that is free. */
static size_t print_model(const tpk_model *model, size_t first) {
    const size_t count = tpk_model_layer_count(model);
    for (size_t i = 0; i < count; i++)
        print_box(model, tpk_model_layer(model, i), first + i);
    print_edges(model, first);
    size_t next = first + count;
    for (size_t i = 0; i < count; i++) {
        const tpk_layer *layer = tpk_model_layer(model, i);
        if (!tpk_layer_model(layer))
            continue;
        const size_t inside = next;
        printf("  subgraph cluster_%zu {\n  label=\"", first + i);
        print_dot_text(tpk_layer_name(layer));
        puts("\";");
        next = print_model(tpk_layer_model(layer), inside);
        printf("  }\n  layer_%zu -> layer_%zu [lhead=cluster_%zu, style=dashed, arrowhead=none];\n",
               first + i, inside, first + i);
    }
    return next;
}

void print_model_dot(const tpk_model *model) {
    /* A strict graph merges the edges that a call with several outputs repeats. */
    puts("strict digraph model {\n  compound=true;\n  node [shape=box];");
    print_model(model, 0);
    puts("}");
}
