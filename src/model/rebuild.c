/* Making a model from a file's spec. */
#include <string.h>

#include "base/random.h"
#include "model/spec.h"
#include "tpukeras/structure.h"

/* Room for any class's options. */
typedef union {
    struct {
        size_t struct_size;
        const char *name;
    } common;
    tpk_input_options input;
    char bytes[512];
} any_options;

static bool lacks_shape(const layer_class *class, const any_options *options) {
    return class == &tpk_input_class &&
           (options->input.shape.rank == 0 || tpk_shape_elements(&options->input.shape) < 0);
}

static void check_layers(const model_spec *spec, bool nested, notes *unsupported) {
    for (int i = 0; i < spec->layer_count; i++) {
        const layer_spec *layer = &spec->layers[i];
        const layer_class *class = tpk_find_layer_class(layer->class_name);
        any_options options = {.bytes = {0}};
        char label[2 * MAX_NAME_BYTES];
        snprintf(label, sizeof label, "layer \"%s\" (%s)", layer->name, layer->class_name);
        if (layer->nested)
            check_layers(layer->nested, true, unsupported);
        else if (class)
            tpk_config_to_options(class, layer->options, &options, &(lacking_options){.loss = {0}}, label,
                                  unsupported);
        else
            tpk_note(unsupported, "the layer class %s", layer->class_name);
        if (!nested && lacks_shape(class, &options))
            tpk_note(unsupported,
                     "%s: rows of shape %s; only the batch can vary, so give the input a fixed shape in "
                     "Keras, or in the JSON architecture",
                     label, tpk_shape_text(&options.input.shape).text);
    }
}

void tpk_check_spec(const model_spec *spec, notes *unsupported) {
    check_layers(spec, false, unsupported);
}

typedef struct {
    paired_spec *paired;
    model_spec *spec;
    tpk_graph *graph;
    tpk_nodes outer_inputs; /* For a nested model: the nodes on which it is first called. */
    tpk_node ***calls;      /* For each layer and call, the first output; NULL until it is made. */
} builder;

static tpk_status rebuild(paired_spec *paired, model_spec *spec, uint64_t seed, tpk_nodes outer_inputs,
                          tpk_model **model);

/* Leaves `nodes` empty if one of them is yet to be made. */
static tpk_status resolve(const builder *self, const tensor_ref *references, int count, tpk_nodes *nodes) {
    *nodes = (tpk_nodes){NULL, 0};
    for (int i = 0; i < count; i++)
        if (!self->calls[references[i].layer][references[i].call])
            return TPK_OK;
    tpk_node **items = tpk_arena_allocate(self->paired->memory, (size_t)count, sizeof(tpk_node *));
    if (!items)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < count; i++) {
        const tensor_ref *at = &references[i];
        items[i] = tpk_node_output(self->calls[at->layer][at->call], (size_t)at->output);
        if (!items[i])
            return TPK_FAIL(TPK_ERROR_FORMAT, "layer \"%s\" has no output %d",
                            self->spec->layers[at->layer].name, at->output);
    }
    *nodes = (tpk_nodes){items, (size_t)count};
    return TPK_OK;
}

/* A nested model's input without a fixed shape of its own takes that of its first call. */
static void inherit_shape(const builder *self, int layer, tpk_input_options *input) {
    for (int i = 0; i < self->spec->input_count && (size_t)i < self->outer_inputs.count; i++)
        if (self->spec->inputs[i].layer == layer) {
            const tpk_node *given = self->outer_inputs.items[i];
            input->dtype = given->dtype;
            input->shape.rank = given->shape.rank - 1;
            memcpy(input->shape.dims, given->shape.dims + 1, (size_t)input->shape.rank * sizeof(int64_t));
        }
}

/* Keeps the file's config, so that what we lack goes back to Keras as it came. */
static tpk_status keep_options(tpk_layer *layer, const layer_spec *spec, const lacking_options *lacking,
                               bool is_open) {
    config_builder copier = {&layer->graph->memory, false};
    const config *training = *lacking->training ? tpk_config_string(&copier, lacking->training) : NULL;
    const config *loss = *lacking->loss ? tpk_config_string(&copier, lacking->loss) : NULL;
    layer->untrainable_option = training ? training->string : NULL;
    layer->unmeasurable_option = loss ? loss->string : NULL;
    if (layer->input_count > 0)
        layer->options = tpk_config_copy(&copier, spec->options);
    else if (is_open && tpk_config_get(spec->options, "batch_shape"))
        layer->open_options = tpk_config_copy(&copier, spec->options);
    for (int i = 0; *lacking->initializer && i < layer->weight_count; i++) {
        layer->weights[i].no_initializer =
            tpk_arena_format(copier.memory, "layer \"%s\" has no weights loaded, and its %s is not supported",
                             layer->name, lacking->initializer);
        copier.failed |= !layer->weights[i].no_initializer;
    }
    return copier.failed ? TPK_OUT_OF_MEMORY() : TPK_OK;
}

/* Keras 2 allowed a '/' in a name, which Keras 3 and we do not. */
typedef struct {
    char text[MAX_NAME_BYTES + 2];
} layer_name;

static layer_name usable_name(const char *given) {
    layer_name name;
    snprintf(name.text, sizeof name.text, "%s", given);
    for (char *slash = strchr(name.text, '/'); slash; slash = strchr(slash, '/'))
        *slash = '_';
    return name;
}

static tpk_status make_plain_layer(const builder *self, int index, tpk_nodes inputs) {
    layer_spec *spec = &self->spec->layers[index];
    const layer_class *class = tpk_find_layer_class(spec->class_name);
    const layer_name name = usable_name(spec->name);
    any_options options = {.bytes = {0}};
    lacking_options lacking = {.loss = {0}};
    options.common.struct_size = class->options_size;
    options.common.name = name.text;
    tpk_config_to_options(class, spec->options, &options, &lacking, "", &(notes){0});
    const bool is_open = lacks_shape(class, &options);
    if (is_open)
        inherit_shape(self, index, &options.input);
    tpk_node *output = self->calls[index][0] = tpk_add_layer(self->graph, class, &options, inputs);
    if (!output)
        return tpk_graph_status(self->graph);
    output->layer->frozen = !spec->trainable;
    TPK_TRY(keep_options(output->layer, spec, &lacking, is_open));
    return tpk_pair_weights(self->paired, output->layer, spec);
}

static tpk_status make_nested_layer(const builder *self, int index, tpk_nodes inputs) {
    const layer_spec *spec = &self->spec->layers[index];
    const uint64_t seed =
        tpk_random_bits((random_key){self->graph->seed, RANDOM_WEIGHTS, UINT32_MAX}, (uint64_t)index);
    const int first_pair = self->paired->pair_count;
    tpk_model *nested = NULL;
    TPK_TRY(rebuild(self->paired, spec->nested, seed, inputs, &nested));
    tpk_node *output = self->calls[index][0] =
        tpk_nest_model(self->graph, nested, usable_name(spec->name).text, inputs);
    tpk_model_free(nested);
    if (!output || spec->trainable)
        return tpk_graph_status(self->graph);
    for (int i = first_pair; i < self->paired->pair_count; i++)
        self->paired->pairs[i].spec->trainable = false;
    return tpk_layer_set_trainable(output->layer, false);
}

/* An input that the file leaves open has the shape of its first call, and so can take no other. */
static tpk_status check_later_call(const tpk_layer *layer, tpk_nodes inputs) {
    const tpk_nodes own = tpk_model_inputs(layer->nested);
    for (size_t i = 0; i < own.count && i < inputs.count; i++) {
        tpk_shape first = own.items[i]->shape;
        first.dims[0] = inputs.items[i]->shape.dims[0];
        if (own.items[i]->layer->open_options && !tpk_shape_equal(&first, &inputs.items[i]->shape))
            return TPK_FAIL(
                TPK_ERROR_UNSUPPORTED,
                "the nested model \"%s\" is called on the shapes %s and %s; only one shape is supported",
                layer->name, tpk_shape_text(&first).text, tpk_shape_text(&inputs.items[i]->shape).text);
    }
    return TPK_OK;
}

/* Makes those of a layer's calls, in order, whose inputs exist, and counts them. */
static tpk_status make_calls(const builder *self, int index, int *made) {
    const layer_spec *spec = &self->spec->layers[index];
    tpk_node **calls = self->calls[index];
    for (int i = 0; i < spec->call_count; i++) {
        tpk_nodes inputs;
        if (calls[i])
            continue;
        TPK_TRY(resolve(self, spec->calls[i].inputs, spec->calls[i].input_count, &inputs));
        if (!inputs.items)
            break;
        if (i > 0)
            TPK_TRY(check_later_call(tpk_node_layer(calls[0]), inputs));
        if (i == 0)
            TPK_TRY(spec->nested ? make_nested_layer(self, index, inputs)
                                 : make_plain_layer(self, index, inputs));
        else
            calls[i] = tpk_call(self->graph, tpk_node_layer(calls[0]), inputs);
        TPK_TRY(tpk_graph_status(self->graph));
        ++*made;
    }
    return TPK_OK;
}

static tpk_status build_in_graph(builder *self, tpk_model **model) {
    const model_spec *spec = self->spec;
    arena *memory = self->paired->memory;
    self->calls = tpk_arena_allocate(memory, (size_t)spec->layer_count, sizeof *self->calls);
    if (!self->graph || !self->calls)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < spec->layer_count; i++) {
        self->calls[i] = tpk_arena_allocate(memory, (size_t)spec->layers[i].call_count, sizeof(tpk_node *));
        if (!self->calls[i])
            return TPK_OUT_OF_MEMORY();
    }
    for (int made = 1; made > 0;) {
        made = 0;
        for (int i = 0; i < spec->layer_count; i++)
            TPK_TRY(make_calls(self, i, &made));
    }
    tpk_model_options options = {sizeof options, .name = spec->name, .sequential = spec->sequential};
    TPK_TRY(resolve(self, spec->inputs, spec->input_count, &options.inputs));
    TPK_TRY(resolve(self, spec->outputs, spec->output_count, &options.outputs));
    if (!options.inputs.items || !options.outputs.items)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the layers of \"%s\" form a cycle",
                        spec->name ? spec->name : "the model");
    return tpk_model_new(self->graph, &options, model);
}

static tpk_status rebuild(paired_spec *paired, model_spec *spec, uint64_t seed, tpk_nodes outer_inputs,
                          tpk_model **model) {
    builder self = {paired, spec, tpk_graph_new(TPK_OPTS(graph, .seed = seed)), outer_inputs, NULL};
    const tpk_status status = build_in_graph(&self, model);
    tpk_graph_free(self.graph);
    return status;
}

tpk_status tpk_rebuild_model(paired_spec *paired, uint64_t seed, tpk_model **model) {
    return rebuild(paired, paired->spec, seed, (tpk_nodes){NULL, 0}, model);
}
