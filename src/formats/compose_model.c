/* Writes a model_spec as the model config of Keras 2 or 3. */
#include "formats/compose.h"

static config *compose_graph(composer *self, const model_spec *model, const char *name, bool trainable);

config *tpk_compose_object(composer *self, const char *module, const char *class_name, config *settings) {
    config_builder *builder = &self->builder;
    config *object = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set_string(builder, object, "class_name", class_name);
    tpk_config_set(builder, object, "config", settings);
    if (module &&
        (self->target.container == CONTAINER_KERAS || (self->wrappers > 0 && self->target.keras == 3))) {
        tpk_config_set_string(builder, object, "module", module);
        tpk_config_set(builder, object, "registered_name", tpk_config_new(builder, CONFIG_NULL));
    }
    return object;
}

/* A nested Sequential may take its shape from the call, and is then saved without an InputLayer. */
static bool is_shapeless_input(const layer_spec *layer) {
    return is_input_layer(layer) && !tpk_config_get(layer->options, "batch_shape");
}

/* Whether Keras numbers the calls of a layer from 1, because node 0 is its own graph. */
static bool counts_from_one(const composer *self, const layer_spec *layer, bool as_output) {
    if (!is_model_layer(layer))
        return false;
    const bool stack = tpk_is_stack(layer->nested);
    if (self->target.keras == 3)
        return as_output && !stack;
    return !stack || !is_shapeless_input(&layer->nested->layers[0]);
}

static config *compose_reference(composer *self, const model_spec *model, tensor_ref tensor, bool as_output) {
    config_builder *builder = &self->builder;
    const layer_spec *layer = &model->layers[tensor.layer];
    config *list = tpk_config_new(builder, CONFIG_LIST);
    tpk_config_append(list, tpk_config_string(builder, layer->name));
    tpk_config_append(list,
                      tpk_config_integer(builder, tensor.call + counts_from_one(self, layer, as_output)));
    tpk_config_append(list, tpk_config_integer(builder, tensor.output));
    return list;
}

static config *compose_shape(config_builder *builder, const tpk_shape *shape) {
    config *list = tpk_config_new(builder, CONFIG_LIST);
    for (int i = 0; i < shape->rank; i++)
        tpk_config_append(list, shape->dims[i] == TPK_ANY ? tpk_config_new(builder, CONFIG_NULL)
                                                          : tpk_config_integer(builder, shape->dims[i]));
    return list;
}

static config *compose_tensor(composer *self, const model_spec *model, tensor_ref tensor) {
    config_builder *builder = &self->builder;
    config *reference = compose_reference(self, model, tensor, false);
    if (self->target.keras == 2)
        return reference;
    /* Keras 3 needs a shape and a type to read the tensor, though it then works out its own. */
    const call_spec *call = &model->layers[tensor.layer].calls[tensor.call];
    const bool known = tensor.output < call->output_count;
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set(builder, settings, "shape",
                   compose_shape(builder, known ? &call->output_shapes[tensor.output] : &TPK_SHAPE(TPK_ANY)));
    tpk_config_set_string(builder, settings, "dtype",
                          tpk_dtype_name(known ? call->output_dtypes[tensor.output] : TPK_FLOAT32));
    tpk_config_set(builder, settings, "keras_history", reference);
    return tpk_compose_object(self, NULL, "__keras_tensor__", settings);
}

static config *compose_tensors(composer *self, const model_spec *model, const tensor_ref *tensors,
                               int count) {
    config *list = tpk_config_new(&self->builder, CONFIG_LIST);
    for (int i = 0; i < count; i++)
        tpk_config_append(list, compose_tensor(self, model, tensors[i]));
    return list;
}

/* Takes from the end of a call's `*count` inputs those that Keras wants by keyword. */
static config *compose_keywords(composer *self, const model_spec *model, const layer_spec *layer,
                                const call_spec *call, int *count) {
    config_builder *builder = &self->builder;
    const call_arguments *given = &call->arguments;
    config *keywords = tpk_config_new(builder, CONFIG_OBJECT);
    if (given->has_attention_mask)
        tpk_config_set(builder, keywords, "attention_mask",
                       compose_tensor(self, model, call->inputs[--*count]));
    if (given->has_mask)
        tpk_config_set(builder, keywords, "mask", compose_tensor(self, model, call->inputs[--*count]));
    for (; text_is(layer->class_name, "MultiHeadAttention") && *count > 1; --*count)
        tpk_config_set(builder, keywords, *count == 2 ? "value" : "key",
                       compose_tensor(self, model, call->inputs[*count - 1]));
    if (self->target.keras == 3 && tpk_is_recurrent(layer) && *count > 1) {
        tpk_config_set(builder, keywords, "initial_state",
                       compose_tensors(self, model, call->inputs + 1, *count - 1));
        *count = 1;
    }
    if (given->use_causal_mask)
        tpk_config_set_bool(builder, keywords, "use_causal_mask", true);
    if (given->return_attention_scores)
        tpk_config_set_bool(builder, keywords, "return_attention_scores", true);
    if (given->training.is_set && (layer->nested || tpk_differs_in_training(layer)))
        tpk_config_set_bool(builder, keywords, "training", given->training.value);
    return keywords;
}

/* Keras 2 takes a mask only as truth values, for which we have no type of array. An input of bytes stands for
 * them, unless it also holds ids. */
static bool is_boolean_input(const model_spec *model, const layer_spec *input) {
    if (!is_input_layer(input) || !text_is(tpk_config_get_string(input->options, "dtype"), "uint8"))
        return false;
    bool is_mask = false, is_ids = false;
    for (const layer_spec *layer = model->layers; layer < model->layers + model->layer_count; layer++)
        for (const call_spec *call = layer->calls; call < layer->calls + layer->call_count; call++) {
            is_mask |= call->arguments.has_mask &&
                       &model->layers[call->inputs[call->input_count - 1].layer] == input;
            is_ids |=
                text_is(layer->class_name, "Embedding") && &model->layers[call->inputs[0].layer] == input;
        }
    return is_mask && !is_ids;
}

static config *compose_node(composer *self, const model_spec *model, const layer_spec *layer,
                            const call_spec *call) {
    config_builder *builder = &self->builder;
    int count = call->input_count;
    if (self->target.keras == 2 && call->arguments.has_mask && tpk_is_recurrent(layer) &&
        !is_boolean_input(model, &model->layers[call->inputs[count - 1].layer]))
        tpk_note(&self->refused,
                 "layer \"%s\" is called with a mask of numbers, but Keras 2 needs truth values: a uint8 "
                 "input of its own",
                 layer->name);
    config *keywords = compose_keywords(self, model, layer, call, &count);
    config *tensors = compose_tensors(self, model, call->inputs, count);
    for (config *tensor = tensors && self->target.keras == 2 ? tensors->first : NULL; tensor;
         tensor = tensor->next)
        tpk_config_append(tensor, tpk_config_copy(builder, keywords));
    if (self->target.keras == 2)
        return tensors;
    /* Several tensors are one argument, a list. */
    config *arguments = tensors, *node = tpk_config_new(builder, CONFIG_OBJECT);
    if (count > 1 || tpk_is_among(MERGING_CLASSES, layer->class_name)) {
        arguments = tpk_config_new(builder, CONFIG_LIST);
        tpk_config_append(arguments, tensors);
    }
    tpk_config_set(builder, node, "args", arguments);
    tpk_config_set(builder, node, "kwargs", keywords);
    return node;
}

static void check_calls(composer *self, const layer_spec *layer) {
    for (const call_spec *call = layer->calls; call < layer->calls + layer->call_count; call++) {
        self->drops_masks |= call->arguments.drops_mask;
        if (self->target.keras == 2 && call->arguments.drops_mask)
            tpk_note(&self->refused, "layer \"%s\" is from Keras 3.16.0, where it passes on no mask",
                     layer->name);
        if (self->target.keras == 3 && call->arguments.training.is_set && tpk_differs_in_training(layer))
            tpk_note(&self->refused,
                     "layer \"%s\" is called with the argument training, which Keras 3.0 to 3.15 override",
                     layer->name);
    }
}

static config *compose_ends(composer *self, const model_spec *model, const tensor_ref *tensors, int count) {
    /* Given a list of one, Keras 3 would expect the user's data in a list too. */
    if (count == 1 && self->target.keras == 3)
        return compose_reference(self, model, tensors[0], true);
    config *list = tpk_config_new(&self->builder, CONFIG_LIST);
    for (int i = 0; i < count; i++)
        tpk_config_append(list, compose_reference(self, model, tensors[i], true));
    return list;
}

/* Keras does not always restore a model's own flag, so the layers of a frozen one are each saved as
 * frozen. */
static config *compose_layer(composer *self, const layer_spec *layer, bool trainable) {
    config_builder *builder = &self->builder;
    check_calls(self, layer);
    const config *axis = tpk_config_get(layer->options, "axis");
    if (self->target.keras == 3 && self->target.container == CONTAINER_H5 && axis &&
        axis->kind != CONFIG_INTEGER && config_count(axis) != 1)
        tpk_note(&self->refused,
                 "layer \"%s\" has several axes or none, which Keras 3 drops from an .h5; save a .keras",
                 layer->name);
    if (is_model_layer(layer))
        return compose_graph(self, layer->nested, layer->name, trainable);
    config *settings = tpk_write_layer_options(builder, layer, self->target.keras, &self->refused);
    const model_spec *wrapped = layer->nested;
    self->wrappers++;
    if (wrapped)
        tpk_config_set(builder, settings, "layer",
                       wrapped->is_bare ? compose_layer(self, &wrapped->layers[1], trainable)
                                        : compose_graph(self, wrapped, wrapped->name, trainable));
    self->wrappers--;
    for (int side = 0; !wrapped && side < 2; side++) {
        config *inner =
            tpk_config_find(tpk_config_find(settings, side ? "backward_layer" : "layer"), "config");
        if (inner)
            tpk_config_set_bool(builder, inner, "trainable", trainable);
    }
    tpk_config_set_string(builder, settings, "name", layer->name);
    /* Keras 3's spatial dropouts take no such argument. */
    if (!is_input_layer(layer) &&
        !(self->target.keras == 3 && tpk_is_among(" SpatialDropout1D SpatialDropout2D ", layer->class_name)))
        tpk_config_set_bool(builder, settings, "trainable", trainable);
    return tpk_compose_object(self, "keras.layers", layer->class_name, settings);
}

/* Keras 3 builds a .keras's Sequential only from its build_config, and cannot load weights before that. */
static config *compose_stack(composer *self, const model_spec *model, config *settings) {
    config_builder *builder = &self->builder;
    config *object = tpk_compose_object(self, "keras", "Sequential", settings);
    const config *shape = tpk_config_get(model->layers[0].options, "batch_shape");
    if (shape && self->target.container == CONTAINER_KERAS) {
        config *build =
            tpk_config_set(builder, object, "build_config", tpk_config_new(builder, CONFIG_OBJECT));
        tpk_config_set(builder, build, "input_shape", tpk_config_copy(builder, shape));
    }
    return object;
}

static config *compose_graph(composer *self, const model_spec *model, const char *name, bool trainable) {
    config_builder *builder = &self->builder;
    const bool stack = tpk_is_stack(model);
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set_string(builder, settings, "name", name);
    if (!trainable)
        tpk_config_set_bool(builder, settings, "trainable", false);
    config *layers = tpk_config_set(builder, settings, "layers", tpk_config_new(builder, CONFIG_LIST));
    for (const layer_spec *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
        if (stack && is_shapeless_input(layer))
            continue;
        config *entry = tpk_config_append(layers, compose_layer(self, layer, trainable && layer->trainable));
        if (stack)
            continue;
        if (is_boolean_input(model, layer))
            tpk_config_set_string(builder, tpk_config_find(entry, "config"), "dtype", "bool");
        tpk_config_set_string(builder, entry, "name", layer->name);
        config *nodes = tpk_config_set(builder, entry, "inbound_nodes", tpk_config_new(builder, CONFIG_LIST));
        for (int call = 0; !is_input_layer(layer) && call < layer->call_count; call++)
            tpk_config_append(nodes, compose_node(self, model, layer, &layer->calls[call]));
    }
    if (stack)
        return compose_stack(self, model, settings);
    tpk_config_set(builder, settings, "input_layers",
                   compose_ends(self, model, model->inputs, model->input_count));
    tpk_config_set(builder, settings, "output_layers",
                   compose_ends(self, model, model->outputs, model->output_count));
    return tpk_compose_object(self, "keras.src.models.functional", "Functional", settings);
}

config *tpk_compose_model(composer *self, const model_spec *model) {
    return compose_graph(self, model, model->name, true);
}
