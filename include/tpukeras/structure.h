/* Looking at how a model is put together, and making other models of its parts. What these calls return
 * lasts as long as the model; for NULL or an index out of range they return NULL, zero or an empty list. */
#ifndef TPUKERAS_STRUCTURE_H
#define TPUKERAS_STRUCTURE_H

#include "tpukeras/model.h"

TPK_API const char *tpk_model_name(const tpk_model *model);

/* The graph that holds the model's layers. Add to it to give a model, cut at any node, a new head. */
TPK_API tpk_graph *tpk_model_graph(const tpk_model *model);

TPK_API tpk_nodes tpk_model_inputs(const tpk_model *model);
TPK_API tpk_nodes tpk_model_outputs(const tpk_model *model);

/* Every node of the model, each after those that it is made from. */
TPK_API tpk_nodes tpk_model_nodes(const tpk_model *model);

/* Layers are numbered as in Keras's model.layers, but the input of a Sequential model is counted. */
TPK_API size_t tpk_model_layer_count(const tpk_model *model);
TPK_API tpk_layer *tpk_model_layer(const tpk_model *model, size_t index);

/* Finds a layer by name; "base/dense" is the layer "dense" of the nested model "base". If there is none,
 * tpk_last_error() lists the names. */
TPK_API tpk_layer *tpk_model_find_layer(const tpk_model *model, const char *name);

/* Keras's, such as "Dense". A nested model is "Functional" or "Sequential". */
TPK_API const char *tpk_layer_class_name(const tpk_layer *layer);

/* The first output of the layer's first call: the place to cut a model. */
TPK_API tpk_node *tpk_layer_output(const tpk_layer *layer);

/* The model that a layer stands for; NULL for any other layer. */
TPK_API tpk_model *tpk_layer_model(const tpk_layer *layer);

TPK_API int64_t tpk_layer_count_params(const tpk_layer *layer);

/* A frozen layer's weights are not trained, and their gradients are not computed. Freezing a nested model
 * freezes all its layers. The change counts from the next step on, with no need to compile again. But
 * the optimizer counts steps for all weights, so Adam's first steps for a layer that is thawed late lack
 * their bias correction and are several times too large: compile with a new optimizer then, as in Keras. */
TPK_API bool tpk_layer_trainable(const tpk_layer *layer);
TPK_API tpk_status tpk_layer_set_trainable(tpk_layer *layer, bool trainable);

/* The number of values in the weights that are not frozen. */
TPK_API int64_t tpk_model_count_trainable_params(const tpk_model *model);

TPK_API tpk_dtype tpk_node_dtype(const tpk_node *node);

/* The nodes on which the node's layer was called; none for an input. */
TPK_API tpk_nodes tpk_node_inputs(const tpk_node *node);

/* Calls a model as a layer, and returns its first output. The layer has the model's name if that is free. The
 * layer keeps the model alive and shares its weights. The model must have been made in another graph. */
TPK_API tpk_node *tpk_call_model(tpk_graph *graph, tpk_model *model, tpk_nodes inputs,
                                 const tpk_call_options *options);

#endif
