/* The shapes on which a model runs, where its inputs leave sizes open for the data to decide. */
#ifndef TPK_MODEL_SHAPES_H
#define TPK_MODEL_SHAPES_H

#include "model/model.h"

/* Each shape starts with TPK_ANY for the batch, and has no other. */
struct model_shapes {
    tpk_shape *inputs, *outputs;
    model_shapes *next;
};

/* Whether an array of the first shape can stand for a node of the second, whatever its number of rows. */
bool tpk_shape_fits(const tpk_shape *array, const tpk_shape *node);

/* For arrays that fit the inputs. The model keeps the result, and gives the same one for the same shapes. */
tpk_status tpk_find_shapes(tpk_model *model, const tpk_array *x, const model_shapes **found);

#endif
