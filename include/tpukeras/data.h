/* The rows that fit, evaluate and predict run on. */
#ifndef TPUKERAS_DATA_H
#define TPUKERAS_DATA_H

#include "tpukeras/array.h"
#include "tpukeras/dataset.h"

/* Every array has the same number of rows as its first dimension.
 * Shapes, types and ids are all checked before the first step, so such a mistake leaves the weights
 * untouched. */
typedef struct tpk_data {
    size_t struct_size;
    const tpk_array *x; /* An array for each of the model's inputs. */
    size_t x_count;     /* Zero means one. */
    /* An array for each output, in its shape; a last dimension of 1 may be left out. For a sparse loss it has
     * a class's number in place of that dimension. An output with no loss or metric needs only a zeroed
     * tpk_array. predict ignores it. */
    const tpk_array *y;
    size_t y_count; /* Zero means one. */
    /* Optional, of shape (rows), or (rows, steps) for a sequence. The loss is the sum of weight * loss,
     * divided by the number of rows or steps that are not masked. Only weighted metrics follow it. */
    const tpk_array *sample_weight;
    /* Zero or one means an array for all the outputs. Otherwise each has one, or a zeroed tpk_array. */
    size_t sample_weight_count;
    /* Optional, for a model of one output: a factor for each class, or two for one unit. It multiplies the
     * sample weights in training and, as in Keras, has no part in validation or evaluate. */
    tpk_numbers class_weight;
    /* In place of x, y and sample_weight, for fit, evaluate and predict. Each item is a batch: an array for
     * each input, then one for each output, then any sample weights. Each is checked as it comes. */
    const tpk_dataset *dataset;
} tpk_data;

/* TPK_DATA(.x = &reviews, .y = &labels) makes a temporary tpk_data. */
#define TPK_DATA(...) (&(const tpk_data){.struct_size = sizeof(tpk_data), __VA_ARGS__})

#endif
