/* Describing a model as a spec. */
#include "model/spec.h"
#include "tpukeras/structure.h"

tpk_status tpk_pair_weights(paired_spec *paired, tpk_layer *layer, layer_spec *spec) {
    spec->weight_count = layer->weight_count;
    spec->weights = tpk_arena_allocate(paired->memory, (size_t)layer->weight_count, sizeof(weight_spec));
    if (!spec->weights)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < layer->weight_count; i++) {
        weight *own = &layer->weights[i];
        spec->weights[i] = (weight_spec){.name = own->name,
                                         .shape = own->shape,
                                         .group = own->group,
                                         .trainable = !layer->frozen && !own->fixed};
        paired->pairs =
            tpk_arena_grow(paired->memory, paired->pairs, (size_t)paired->pair_count, sizeof(weight_pair));
        if (!paired->pairs)
            return TPK_OUT_OF_MEMORY();
        paired->pairs[paired->pair_count++] = (weight_pair){&spec->weights[i], own};
    }
    return TPK_OK;
}

/* `places` has the layer and call of each call of the model, by its id. */
static tensor_ref *refer_to(arena *memory, const tensor_ref *places, tpk_node *const *nodes, int count) {
    tensor_ref *references = tpk_arena_allocate(memory, (size_t)count, sizeof *references);
    for (int i = 0; references && i < count; i++) {
        references[i] = places[nodes[i]->call->id];
        references[i].output = (int)(nodes[i] - nodes[i]->call->outputs);
    }
    return references;
}

static tpk_status add_call(arena *memory, const graph_call *call, const tensor_ref *places,
                           layer_spec *spec) {
    tensor_ref *inputs = refer_to(memory, places, call->inputs, call->input_count);
    tpk_shape *shapes = tpk_arena_allocate(memory, (size_t)call->output_count, sizeof *shapes);
    tpk_dtype *dtypes = tpk_arena_allocate(memory, (size_t)call->output_count, sizeof *dtypes);
    spec->calls = tpk_arena_grow(memory, spec->calls, (size_t)spec->call_count, sizeof(call_spec));
    if (!inputs || !shapes || !dtypes || !spec->calls)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < call->output_count; i++) {
        shapes[i] = call->outputs[i].shape;
        dtypes[i] = call->outputs[i].dtype;
    }
    spec->calls[spec->call_count++] =
        (call_spec){inputs, call->input_count, shapes, dtypes, call->output_count, call->arguments};
    return TPK_OK;
}

static tpk_status describe(const tpk_model *model, paired_spec *paired, model_spec **made) {
    arena *memory = paired->memory;
    model_spec *spec = tpk_arena_allocate(memory, 1, sizeof *spec);
    layer_spec *layers = tpk_arena_allocate(memory, (size_t)model->layer_count, sizeof *layers);
    int *layer_places = tpk_arena_allocate(memory, (size_t)model->graph->layer_count, sizeof *layer_places);
    tensor_ref *places = tpk_arena_allocate(memory, (size_t)model->graph->call_count, sizeof *places);
    if (!spec || !layers || !layer_places || !places)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->layer_count; i++) {
        tpk_layer *layer = model->layers[i];
        layer_places[layer->id] = i;
        layers[i] = (layer_spec){.name = layer->name,
                                 .class_name = tpk_layer_class_name(layer),
                                 .trainable = tpk_layer_trainable(layer),
                                 .options = layer->options};
        TPK_TRY(layer->nested ? describe(layer->nested, paired, &layers[i].nested)
                              : tpk_pair_weights(paired, layer, &layers[i]));
    }
    for (int i = 0; i < model->call_count; i++) {
        const graph_call *call = model->calls[i];
        const int place = layer_places[call->layer->id];
        places[call->id] = (tensor_ref){place, layers[place].call_count, 0};
        TPK_TRY(add_call(memory, call, places, &layers[place]));
    }
    *spec = (model_spec){.name = model->name,
                         .sequential = model->sequential,
                         .is_bare = model->is_bare,
                         .layers = layers,
                         .layer_count = model->layer_count,
                         .inputs = refer_to(memory, places, model->inputs, model->input_count),
                         .outputs = refer_to(memory, places, model->outputs, model->output_count),
                         .input_count = model->input_count,
                         .output_count = model->output_count};
    *made = spec;
    return spec->inputs && spec->outputs ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_describe_model(const tpk_model *model, paired_spec *paired) {
    return describe(model, paired, &paired->spec);
}
