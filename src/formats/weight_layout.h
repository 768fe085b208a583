/* Where Keras's files keep a model's weights: their order in an .h5, and their paths in Keras 3's layout. */
#ifndef TPK_FORMATS_WEIGHT_LAYOUT_H
#define TPK_FORMATS_WEIGHT_LAYOUT_H

#include "formats/layer_traits.h"

typedef struct {
    const layer_spec *layer;
    weight_spec *weight;
} placed_weight;

typedef struct {
    placed_weight *items;
    size_t count;
} weight_list;

/* A Normalization's count is a float here, and an integer in Keras. */
static inline bool is_count(placed_weight place) {
    return text_is(place.layer->class_name, "Normalization") && text_is(place.weight->name, "count");
}

const char *tpk_keras2_weight_name(placed_weight place);

/* Appends the trainable weights of these layers, or the others, going into nested models. The trainable
 * weights of a model's layers are in the order of its optimizer's variables. */
tpk_status tpk_list_weights(arena *memory, const layer_spec *layers, int count, bool trainable,
                            weight_list *list);

/* The weights in a layer's group of an .h5: the trainable ones, then the others. */
tpk_status tpk_list_group(arena *memory, const layer_spec *layer, weight_list *list);

typedef struct {
    const char *path;
    const layer_spec *layer; /* Whose own weights the group holds; NULL if it only holds other groups. */
    int first, count;        /* Which of them. */
} vars_group;

typedef struct {
    vars_group *items;
    size_t count;
} vars_list;

/* The layer with only the weights of that group. */
static inline layer_spec group_part(const vars_group *group) {
    layer_spec part = *group->layer;
    part.weights += group->first;
    part.weight_count = group->count;
    return part;
}

/* Every "vars" group that Keras 3 writes for the model, the root's first. */
tpk_status tpk_list_vars(arena *memory, const model_spec *model, vars_list *list);

/* The part of a layer that owns its weights, as Keras 2 and 3 name it, such as "lstm_cell"; NULL if none. */
const char *tpk_cell_name(const layer_spec *layer);

/* Whether it is saved as a Sequential, which has no way to call a layer twice. */
bool tpk_is_stack(const model_spec *model);

/* If that weight of the layer is a recurrent cell's kernel, how many gates the cell has; otherwise 0. */
int64_t tpk_cell_gates(const layer_spec *layer, const weight_spec *weight);

/* A cell's kernel, recurrent kernel and bias. */
enum { CELL_WEIGHTS = 3 };

/* If `stored` starts with the weights of the cell that begins at `first`, as Keras 1 or cuDNN lays them out,
 * sets their values and says how many tensors they were: CELL_WEIGHTS for cuDNN. Otherwise `used` is 0. */
tpk_status tpk_convert_cell(arena *memory, placed_weight first, const stored_weight *stored, size_t count,
                            size_t *used);

#endif
