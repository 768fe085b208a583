/* Making a model from a file's spec. */
#include <string.h>

#include "base/random.h"
#include "model/nested.h"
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
    return class == &tpk_input_class && options->input.shape.rank == 0;
}

static tpk_status check_layers(arena *memory, const model_spec *spec, bool nested, notes *unsupported) {
    for (int i = 0; i < spec->layer_count; i++) {
        const layer_spec *layer = &spec->layers[i];
        const layer_class *class = tpk_find_layer_class(layer->class_name);
        any_options options = {.bytes = {0}};
        char label[2 * MAX_NAME_BYTES];
        snprintf(label, sizeof label, "layer \"%s\" (%s)", layer->name, layer->class_name);
        options_reader reader = {{memory, false}, label, unsupported, ""};
        if (layer->nested)
            TPK_TRY(check_layers(memory, layer->nested, true, unsupported));
        else if (class)
            tpk_config_to_options(&reader, class->fields, layer->options, &options);
        else
            tpk_note(unsupported, "the layer class %s", layer->class_name);
        if (reader.builder.failed)
            return TPK_OUT_OF_MEMORY();
        if (!nested && lacks_shape(class, &options))
            tpk_note(unsupported,
                     "%s: it has no shape; give the model an Input in Keras, or build it before saving",
                     label);
    }
    return TPK_OK;
}

tpk_status tpk_check_spec(const paired_spec *paired, notes *unsupported) {
    return check_layers(paired->memory, paired->spec, false, unsupported);
}

/* How a nested model is first called. */
typedef struct {
    tpk_nodes inputs;
    int leading_axes; /* Of those, that are not part of one of its rows. */
    bool is_repeated;
} outer_call;

typedef struct {
    paired_spec *paired;
    model_spec *spec;
    tpk_graph *graph;
    outer_call outer;
    tpk_node ***calls; /* For each layer and call, the first output; NULL until it is made. */
} builder;

static tpk_status rebuild(paired_spec *paired, model_spec *spec, uint64_t seed, outer_call outer,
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

/* A nested model's input without a shape of its own takes that of its first call. The middle sizes are left
 * open if the model is called again, since they may then differ. */
static void inherit_shape(const builder *self, int layer, tpk_input_options *input) {
    for (int i = 0; i < self->spec->input_count && (size_t)i < self->outer.inputs.count; i++)
        if (self->spec->inputs[i].layer == layer) {
            const tpk_node *given = self->outer.inputs.items[i];
            const int leading = self->outer.leading_axes;
            input->dtype = given->dtype;
            input->shape.rank = (int32_t)max64(given->shape.rank - leading, 0);
            for (int axis = 0; axis < input->shape.rank; axis++)
                input->shape.dims[axis] = self->outer.is_repeated && axis + 1 < input->shape.rank
                                              ? TPK_ANY
                                              : given->shape.dims[leading + axis];
        }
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

static tpk_status make_plain_layer(const builder *self, int index, tpk_layer **made) {
    const layer_spec *spec = &self->spec->layers[index];
    const layer_class *class = tpk_find_layer_class(spec->class_name);
    const layer_name name = usable_name(spec->name);
    any_options options = {.bytes = {0}};
    options_reader reader = {{self->paired->memory, false}, "", &(notes){0}, ""};
    options.common.struct_size = class->options_size;
    options.common.name = name.text;
    tpk_config_to_options(&reader, class->fields, spec->options, &options);
    if (reader.builder.failed)
        return TPK_OUT_OF_MEMORY();
    if (lacks_shape(class, &options))
        inherit_shape(self, index, &options.input);
    *made = tpk_make_layer(self->graph, class, &options, class == &tpk_input_class ? NULL : spec->options);
    if (!*made)
        return tpk_graph_status(self->graph);
    (*made)->frozen = !spec->trainable;
    if (!*reader.training)
        return TPK_OK;
    (*made)->untrainable_option = tpk_arena_format(&self->graph->memory, "%s", reader.training);
    return (*made)->untrainable_option ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status make_nested_layer(const builder *self, int index, tpk_nodes inputs, tpk_layer **made) {
    const layer_spec *spec = &self->spec->layers[index];
    const uint64_t seed =
        tpk_random_bits((random_key){self->graph->seed, RANDOM_WEIGHTS, UINT32_MAX}, (uint64_t)index);
    const int first_pair = self->paired->pair_count;
    tpk_model *nested = NULL;
    const bool distributed = strcmp(spec->class_name, "TimeDistributed") == 0;
    TPK_TRY(rebuild(self->paired, spec->nested, seed,
                    (outer_call){inputs, 1 + distributed, spec->call_count > 1}, &nested));
    nested->is_bare = spec->nested->is_bare;
    *made = (distributed ? tpk_distribute_model : tpk_nest_model)(self->graph, nested,
                                                                  usable_name(spec->name).text);
    tpk_model_free(nested);
    if (!*made || spec->trainable)
        return tpk_graph_status(self->graph);
    for (int i = first_pair; i < self->paired->pair_count; i++)
        self->paired->pairs[i].spec->trainable = false;
    return tpk_layer_set_trainable(*made, false);
}

/* Makes those of a layer's calls, in order, whose inputs exist, and counts them. */
static tpk_status make_calls(const builder *self, int index, int *made) {
    layer_spec *spec = &self->spec->layers[index];
    tpk_node **calls = self->calls[index];
    for (int i = 0; i < spec->call_count; i++) {
        tpk_nodes inputs;
        if (calls[i])
            continue;
        TPK_TRY(resolve(self, spec->calls[i].inputs, spec->calls[i].input_count, &inputs));
        if (!inputs.items)
            break;
        tpk_layer *layer = tpk_node_layer(calls[0]);
        if (i == 0)
            TPK_TRY(spec->nested ? make_nested_layer(self, index, inputs, &layer)
                                 : make_plain_layer(self, index, &layer));
        calls[i] = tpk_call_layer(layer, inputs, spec->calls[i].arguments);
        TPK_TRY(tpk_graph_status(self->graph));
        if (i == 0 && !spec->nested)
            TPK_TRY(tpk_pair_weights(self->paired, layer, spec));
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

static tpk_status rebuild(paired_spec *paired, model_spec *spec, uint64_t seed, outer_call outer,
                          tpk_model **model) {
    builder self = {paired, spec, tpk_graph_new(TPK_OPTS(graph, .seed = seed)), outer, NULL};
    const tpk_status status = build_in_graph(&self, model);
    tpk_graph_free(self.graph);
    return status;
}

tpk_status tpk_rebuild_model(paired_spec *paired, uint64_t seed, tpk_model **model) {
    return rebuild(paired, paired->spec, seed, (outer_call){.is_repeated = false}, model);
}
