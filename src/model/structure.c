/* Looking at a model's parts, and freezing them. */
#include "tpukeras/structure.h"

#include <string.h>

#include "model/nested.h"
#include "tpukeras/recurrent.h"

const char *tpk_model_name(const tpk_model *model) {
    return model ? model->name : NULL;
}

tpk_graph *tpk_model_graph(const tpk_model *model) {
    return model ? model->graph : NULL;
}

tpk_nodes tpk_model_inputs(const tpk_model *model) {
    return model ? (tpk_nodes){model->inputs, (size_t)model->input_count} : (tpk_nodes){NULL, 0};
}

tpk_nodes tpk_model_outputs(const tpk_model *model) {
    return model ? (tpk_nodes){model->outputs, (size_t)model->output_count} : (tpk_nodes){NULL, 0};
}

tpk_nodes tpk_model_nodes(const tpk_model *model) {
    return model ? (tpk_nodes){model->nodes, (size_t)model->node_count} : (tpk_nodes){NULL, 0};
}

size_t tpk_model_layer_count(const tpk_model *model) {
    return model ? (size_t)model->layer_count : 0;
}

tpk_layer *tpk_model_layer(const tpk_model *model, size_t index) {
    return model && index < (size_t)model->layer_count ? model->layers[index] : NULL;
}

tpk_layer *tpk_model_find_layer(const tpk_model *model, const char *name) {
    char names[MESSAGE_BYTES / 2] = "";
    if (check_model(model, __func__) != TPK_OK)
        return NULL;
    for (int i = 0; name && i < model->layer_count; i++) {
        tpk_layer *layer = model->layers[i];
        const size_t length = strlen(layer->name), used = strlen(names);
        if (strcmp(name, layer->name) == 0)
            return layer;
        if (layer->nested && strncmp(name, layer->name, length) == 0 && name[length] == '/')
            return tpk_model_find_layer(layer->nested, name + length + 1);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", layer->name);
    }
    tpk_set_error("the model \"%s\" has no layer \"%s\"; it has %s", model->name, name ? name : "(null)",
                  names);
    return NULL;
}

const char *tpk_layer_class_name(const tpk_layer *layer) {
    if (layer && layer->class == &tpk_nested_class)
        return layer->nested->sequential ? "Sequential" : "Functional";
    return layer ? layer->class->class_name : NULL;
}

tpk_node *tpk_layer_output(const tpk_layer *layer) {
    return layer ? layer->first_output : NULL;
}

tpk_model *tpk_layer_model(const tpk_layer *layer) {
    return layer ? layer->nested : NULL;
}

static int64_t count_params(const tpk_model *model, bool frozen_too) {
    int64_t count = 0;
    for (int i = 0; model && i < model->weight_count; i++)
        if (frozen_too || is_trained(&model->weights[i]))
            count += tpk_shape_elements(&model->weights[i].weight->shape);
    return count;
}

int64_t tpk_model_count_params(const tpk_model *model) {
    return count_params(model, true);
}

int64_t tpk_model_count_trainable_params(const tpk_model *model) {
    return count_params(model, false);
}

int64_t tpk_layer_count_params(const tpk_layer *layer) {
    int64_t count = layer ? count_params(layer->nested, true) : 0;
    for (int i = 0; layer && i < layer->weight_count; i++)
        count += tpk_shape_elements(&layer->weights[i].shape);
    return count;
}

/* A nested model with weights is trainable while any of its layers is, however they came to be so. */
bool tpk_layer_trainable(const tpk_layer *layer) {
    if (layer && layer->nested && layer->nested->weight_count > 0)
        return count_params(layer->nested, false) > 0;
    return layer && !layer->frozen;
}

tpk_status tpk_layer_set_trainable(tpk_layer *layer, bool trainable) {
    if (!layer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_layer_set_trainable was given a NULL layer");
    layer->frozen = !trainable;
    for (int i = 0; layer->nested && i < layer->nested->layer_count; i++)
        tpk_layer_set_trainable(layer->nested->layers[i], trainable);
    return TPK_OK;
}

tpk_status tpk_model_reset_states(tpk_model *model) {
    TPK_TRY(check_model(model, __func__));
    for (int i = 0; i < model->layer_count; i++) {
        const tpk_layer *layer = model->layers[i];
        if (layer->nested)
            tpk_model_reset_states(layer->nested);
        for (int j = 0; j < layer->state_count; j++)
            if (layer->states[j].values)
                memset(layer->states[j].values, 0, (size_t)layer->states[j].count * sizeof(float));
    }
    return TPK_OK;
}

tpk_dtype tpk_node_dtype(const tpk_node *node) {
    return node ? node->dtype : TPK_FLOAT32;
}

tpk_nodes tpk_node_inputs(const tpk_node *node) {
    return node ? (tpk_nodes){node->call->inputs, (size_t)node->call->input_count} : (tpk_nodes){NULL, 0};
}

tpk_node *tpk_node_output(const tpk_node *node, size_t index) {
    return node && index < (size_t)node->call->output_count ? &node->call->outputs[index] : NULL;
}
