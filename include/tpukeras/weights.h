/* A model's weights: reading them, setting them, and exchanging them with Keras. */
#ifndef TPUKERAS_WEIGHTS_H
#define TPUKERAS_WEIGHTS_H

#include "tpukeras/model.h"
#include "tpukeras/text.h"

/* Weights are numbered as in Keras's model.weights: by layer, then in the order that layers.h gives. */
TPK_API size_t tpk_model_weight_count(const tpk_model *model);

/* Such as "LSTM/recurrent_kernel", owned by the model; NULL if out of range. */
TPK_API const char *tpk_model_weight_name(const tpk_model *model, size_t index);

/* Views a weight as float32. The view lasts as long as the model, and shows later changes. */
TPK_API tpk_status tpk_model_get_weight(tpk_model *model, size_t index, tpk_array *view);

/* Copies `values`, which has the weight's shape and any dtype, into a weight. */
TPK_API tpk_status tpk_model_set_weight(tpk_model *model, size_t index, const tpk_array *values);

typedef struct tpk_save_weights_options {
    size_t struct_size;
    /* Stored beside the weights, where Keras ignores it and tpk_vocabulary_load finds it. */
    const tpk_vocabulary *vocabulary;
} tpk_save_weights_options;

/* Writes the weights in Keras 2's HDF5 layout. The file is replaced whole or not at all. */
TPK_API tpk_status tpk_model_save_weights(tpk_model *model, const char *path,
                                          const tpk_save_weights_options *options);

typedef struct tpk_load_weights_options {
    size_t struct_size;
} tpk_load_weights_options;

/* Reads an .h5 file in Keras 2's layout, of weights or of a whole model. As in Keras, layers that have
 * weights are matched by order, not by name. Either every weight is replaced or none is. */
TPK_API tpk_status tpk_model_load_weights(tpk_model *model, const char *path,
                                          const tpk_load_weights_options *options);

/* Reads the vocabulary that tpk_model_save_weights stored. TPK_ERROR_NOT_FOUND if there is none. */
TPK_API tpk_status tpk_vocabulary_load(const char *path, tpk_vocabulary **vocabulary);

#endif
