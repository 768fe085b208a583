/* Lists the optimizer's variables in the order in which Keras writes them to an .h5. */
#include <stdlib.h>
#include <string.h>

#include "formats/saved_model_graph.h"

/* No optimizer of Keras's has more than three. */
enum { MOST_SLOT_NAMES = 16 };

typedef struct {
    size_t major, minor;
    graph_node *variable;
} placed_slot;

static int compare_slots(const void *first, const void *second) {
    const placed_slot *a = first, *b = second;
    if (a->major != b->major)
        return a->major < b->major ? -1 : 1;
    if (a->minor != b->minor)
        return a->minor < b->minor ? -1 : 1;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

/* A legacy optimizer makes one kind of slot for every weight, in the model's order, and then the next kind.
 * The graph has the kinds in that order, but the weights in the order of their nodes. */
static tpk_status place_slots(object_graph *graph, const TpkSaved__Node *optimizer, placed_slot *placed) {
    const char *names[MOST_SLOT_NAMES];
    size_t name_count = 0;
    for (size_t i = 0; i < optimizer->n_slots; i++) {
        const TpkSaved__Slot *slot = optimizer->slots[i];
        size_t kind = 0;
        while (kind < name_count && strcmp(names[kind], slot->name) != 0)
            kind++;
        if (kind == MOST_SLOT_NAMES)
            return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "the optimizer has more than %d kinds of slot",
                            MOST_SLOT_NAMES);
        if (kind == name_count)
            names[name_count++] = slot->name;
        /* The model's own weights, which no layer has, come after those of its layers. */
        const size_t position = graph->nodes[slot->weight_node_id].position;
        placed[i] = (placed_slot){kind, position ? position : SIZE_MAX, &graph->nodes[slot->node_id]};
    }
    /* Ftrl alone makes both slots of one weight before the next weight's. */
    if (name_count == 2 && strcmp(names[1], "linear") == 0)
        for (size_t i = 0; i < optimizer->n_slots; i++)
            placed[i] = (placed_slot){placed[i].minor, placed[i].major, placed[i].variable};
    qsort(placed, optimizer->n_slots, sizeof *placed, compare_slots);
    return TPK_OK;
}

/* Its hyperparameters are variables too, but an .h5 has them only in the training config. */
static tpk_status list_legacy(object_graph *graph, const graph_node *optimizer, node_list *variables) {
    TPK_TRY(tpk_append_node(graph, variables, tpk_graph_child(graph, optimizer, "iter")));
    TPK_TRY(
        tpk_append_node(graph, variables, tpk_graph_child(graph, optimizer, "momentum_cache"))); /* Nadam's */
    placed_slot *placed = tpk_arena_allocate(graph->memory, optimizer->saved->n_slots, sizeof *placed);
    if (!placed)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(place_slots(graph, optimizer->saved, placed));
    for (size_t i = 0; i < optimizer->saved->n_slots; i++)
        TPK_TRY(tpk_append_node(graph, variables, placed[i].variable));
    return TPK_OK;
}

tpk_status tpk_list_saved_optimizer(object_graph *graph, node_list *variables) {
    *variables = (node_list){0};
    const graph_node *optimizer = tpk_graph_child(graph, graph->nodes, "optimizer");
    if (!optimizer)
        return TPK_OK;
    /* Since Keras 2.11 an optimizer keeps the very list that goes into an .h5. */
    const graph_node *list = tpk_graph_child(graph, optimizer, "_variables");
    if (!list)
        return list_legacy(graph, optimizer, variables);
    for (size_t i = 0; i < list->saved->n_children; i++)
        TPK_TRY(tpk_append_node(graph, variables, &graph->nodes[list->saved->children[i]->node_id]));
    return TPK_OK;
}
