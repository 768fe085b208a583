/* What the layers that run a whole model have in common. */
#ifndef TPK_MODEL_NESTED_H
#define TPK_MODEL_NESTED_H

#include "model/model.h"

/* The model itself, as a layer. */
extern const layer_class tpk_nested_class;

/* Makes that layer. NULL if the graph has an error, or now does. */
tpk_layer *tpk_nest_model(tpk_graph *graph, tpk_model *model, const char *name);

/* Likewise a TimeDistributed. */
tpk_layer *tpk_distribute_model(tpk_graph *graph, tpk_model *model, const char *name);

/* For a class's `configure` and `release`. */
tpk_status tpk_hold_model(tpk_layer *layer, tpk_model *model);
void tpk_release_model(tpk_layer *layer);

/* Refuses a node, which the model sees with this shape, as its input `index`. */
tpk_status tpk_check_nested_input(const tpk_model *model, int index, const tpk_node *given,
                                  const tpk_shape *shape);

/* The outputs' shapes for inputs that have passed that check. Those may fix the model's open sizes. */
tpk_status tpk_nested_shapes(const tpk_model *model, const tpk_shape *inputs, tpk_shape *outputs);

#endif
