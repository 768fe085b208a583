/* The order in which Keras 3 has a model's layers. */
#include "formats/keras3_order.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "formats/layer_traits.h"

enum { UNREAD = -1 };

typedef struct call_state call_state;

struct call_state {
    const call_spec *spec; /* NULL until the walk meets it. */
    int layer, inputs_walked;
    int64_t depth;
    bool has_mask;       /* Of its first output, as the graph is built: a nested model passes on none then. */
    int64_t mask_depth;  /* Of the deepest reader of that mask. */
    call_state *reader;  /* Where the walk came from. */
    call_state *earlier; /* The call that it finished before this one. */
};

typedef struct {
    int64_t depth;
    int index, met;
} layer_rank;

typedef struct {
    const model_spec *model;
    call_state **calls; /* By layer and call. */
    layer_rank *ranks;
    call_state *last;
    int layers_met;
} walk;

static call_state *source(const walk *self, const call_state *call, int input) {
    const tensor_ref tensor = call->spec->inputs[input];
    return &self->calls[tensor.layer][tensor.call];
}

static bool is_masked(const walk *self, const call_state *call, int input) {
    return call->spec->inputs[input].output == 0 && source(self, call, input)->has_mask;
}

static bool gives_mask(const walk *self, const call_state *call) {
    const layer_spec *layer = &self->model->layers[call->layer];
    if (tpk_starts_mask(layer))
        return true;
    if (call->spec->input_count == 0 || tpk_ends_mask(layer) || is_model_layer(layer))
        return false;
    int masked = 0;
    for (int i = 0; i < call->spec->input_count; i++)
        masked += is_masked(self, call, i);
    return text_is(layer->class_name, "Concatenate")          ? masked > 0
           : tpk_is_among(MERGING_CLASSES, layer->class_name) ? masked == call->spec->input_count
                                                              : is_masked(self, call, 0);
}

/* NULL if the walk has been there. */
static call_state *meet(walk *self, tensor_ref tensor, call_state *reader) {
    call_state *call = &self->calls[tensor.layer][tensor.call];
    if (call->spec)
        return NULL;
    *call = (call_state){&self->model->layers[tensor.layer].calls[tensor.call], tensor.layer,
                         .mask_depth = UNREAD, .reader = reader};
    if (self->ranks[tensor.layer].met == 0)
        self->ranks[tensor.layer].met = ++self->layers_met;
    return call;
}

/* Depth first, without recursion, as model/order.c walks. */
static void walk_from(walk *self, tensor_ref end) {
    for (call_state *call = meet(self, end, NULL); call;) {
        if (call->inputs_walked < call->spec->input_count) {
            call_state *next = meet(self, call->spec->inputs[call->inputs_walked++], call);
            call = next ? next : call;
            continue;
        }
        call->has_mask = gives_mask(self, call);
        call->earlier = self->last;
        self->last = call;
        call = call->reader;
    }
}

/* How many operations in a row make a call's mask, from one input's mask and from that input itself. */
typedef struct {
    int from_mask, from_input;
} mask_chain;

static mask_chain chain_of(const char *class_name, int input, int inputs, bool masked) {
    if (text_is(class_name, "Masking")) /* not_equal, any */
        return (mask_chain){UNREAD, 2};
    /* expand_dims and zeros_like, logical_or; or ones_like. Then concatenate, any. */
    if (text_is(class_name, "Concatenate"))
        return masked ? (mask_chain){4, 4} : (mask_chain){UNREAD, 3};
    if (tpk_is_among(MERGING_CLASSES, class_name)) /* A logical_or for each input after the first. */
        return (mask_chain){inputs - (int)max64(input, 1), UNREAD};
    const bool converts = tpk_is_among(" Attention AdditiveAttention ", class_name);
    return (mask_chain){input == 0 ? converts : UNREAD, UNREAD};
}

static bool reads_mask(const layer_spec *layer, const call_spec *call, int input) {
    if (tpk_is_among(" Attention AdditiveAttention MultiHeadAttention ", layer->class_name))
        return input < call->input_count - keyword_input_count(&call->arguments);
    const char *const readers =
        " LSTM GRU SimpleRNN Bidirectional GlobalAveragePooling1D BatchNormalization Softmax ";
    return layer->nested || (input == 0 && !call->arguments.ignores_mask && !call->arguments.has_mask &&
                             tpk_is_among(readers, layer->class_name));
}

static void deepen_sources(const walk *self, const call_state *call, int64_t depth) {
    const layer_spec *layer = &self->model->layers[call->layer];
    const bool is_read = call->has_mask && call->mask_depth != UNREAD;
    for (int i = 0; i < call->spec->input_count; i++) {
        call_state *before = source(self, call, i);
        const bool masked = is_masked(self, call, i);
        const mask_chain chain = chain_of(layer->class_name, i, call->spec->input_count, masked);
        before->depth = max64(before->depth, depth + 1);
        if (is_read && chain.from_input != UNREAD)
            before->depth = max64(before->depth, call->mask_depth + chain.from_input + 1);
        if (masked && is_read && chain.from_mask != UNREAD)
            before->mask_depth = max64(before->mask_depth, call->mask_depth + chain.from_mask);
        if (masked && reads_mask(layer, call->spec, i))
            before->mask_depth = max64(before->mask_depth, depth);
    }
}

static int compare_ranks(const void *left, const void *right) {
    const layer_rank *a = left, *b = right;
    return a->depth != b->depth ? (a->depth < b->depth) - (a->depth > b->depth) : a->met - b->met;
}

static void renumber(tensor_ref *tensors, int count, const int *places) {
    for (int i = 0; i < count; i++)
        tensors[i].layer = places[tensors[i].layer];
}

static tpk_status rearrange(arena *memory, model_spec *model, const layer_rank *ranks) {
    layer_spec *layers = tpk_arena_allocate(memory, (size_t)model->layer_count, sizeof *layers);
    int *places = tpk_arena_allocate(memory, (size_t)model->layer_count, sizeof *places);
    if (!layers || !places)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->layer_count; i++) {
        layers[i] = model->layers[ranks[i].index];
        places[ranks[i].index] = i;
    }
    for (int i = 0; i < model->layer_count; i++)
        for (int j = 0; j < layers[i].call_count; j++)
            renumber(layers[i].calls[j].inputs, layers[i].calls[j].input_count, places);
    renumber(model->inputs, model->input_count, places);
    renumber(model->outputs, model->output_count, places);
    model->layers = layers;
    return TPK_OK;
}

static bool is_one_of_several_outputs(const model_spec *model, int layer) {
    for (int i = 0; model->output_count > 1 && i < model->output_count; i++)
        if (model->outputs[i].layer == layer)
            return true;
    return false;
}

static bool has_layer(const model_spec *model, const char *name) {
    for (int i = 0; i < model->layer_count; i++)
        if (text_is(name, model->layers[i].name))
            return true;
    return false;
}

/* The operation that joins masks takes a name from the sequence "concatenate", "concatenate_1" and so on, and
 * Keras refuses the model if a layer has it too. The compile settings know an output by its name, which
 * therefore stays. */
static tpk_status free_concatenate_names(arena *memory, model_spec *model) {
    for (int i = 0; i < model->layer_count; i++) {
        const char *name = model->layers[i].name;
        const size_t stem = strlen("concatenate");
        if (strncmp(name, "concatenate", stem) != 0 ||
            name[stem + strspn(name + stem, "_0123456789")] != '\0' ||
            !text_is(model->layers[i].class_name, "Concatenate") || is_one_of_several_outputs(model, i))
            continue;
        while (name && has_layer(model, name))
            name = tpk_arena_format(memory, "%s_layer", name);
        if (!name)
            return TPK_OUT_OF_MEMORY();
        model->layers[i].name = name;
    }
    return TPK_OK;
}

tpk_status tpk_order_for_keras3(arena *memory, model_spec *model) {
    const size_t count = (size_t)model->layer_count;
    walk self = {model, tpk_arena_allocate(memory, count, sizeof(call_state *)),
                 .ranks = tpk_arena_allocate(memory, count, sizeof(layer_rank))};
    if (!self.calls || !self.ranks)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->layer_count; i++) {
        if (model->layers[i].nested)
            TPK_TRY(tpk_order_for_keras3(memory, model->layers[i].nested));
        self.ranks[i].index = i;
        self.calls[i] = tpk_arena_allocate(memory, (size_t)model->layers[i].call_count, sizeof(call_state));
        if (!self.calls[i])
            return TPK_OUT_OF_MEMORY();
    }
    for (int i = 0; i < model->output_count; i++)
        walk_from(&self, model->outputs[i]);
    for (int i = 0; i < model->input_count; i++)
        walk_from(&self, model->inputs[i]);
    bool joins_masks = false;
    for (const call_state *call = self.last; call; call = call->earlier) {
        joins_masks |= call->has_mask && call->mask_depth != UNREAD &&
                       text_is(model->layers[call->layer].class_name, "Concatenate");
        layer_rank *rank = &self.ranks[call->layer];
        rank->depth = max64(rank->depth, call->depth);
        deepen_sources(&self, call, rank->depth);
    }
    if (joins_masks)
        TPK_TRY(free_concatenate_names(memory, model));
    qsort(self.ranks, count, sizeof *self.ranks, compare_ranks);
    return rearrange(memory, model, self.ranks);
}
