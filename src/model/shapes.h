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

/* Frees all but the newest shapes and those that a step has. For the end of a public call, which holds none
 * by then; within a fit it does nothing. */
void tpk_forget_shapes(tpk_model *model);

void tpk_free_shapes(model_shapes *first);

/* As tpk_find_shapes, without data: each size that an input leaves open, other than the batch, is
 * `open_size`. */
tpk_status tpk_find_open_shapes(tpk_model *model, int64_t open_size, const model_shapes **shapes);

#endif
