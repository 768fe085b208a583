/* The contents of a weights file, whatever its format: named tensors grouped by layer. */
#ifndef TPK_FORMATS_WEIGHTS_FILE_H
#define TPK_FORMATS_WEIGHTS_FILE_H

#include "base/arena.h"
#include "tpukeras/array.h"

typedef struct {
    const char *name; /* As the file has it, such as "LSTM/lstm_cell/kernel:0". */
    tpk_shape shape;
    const float *values;
} stored_weight;

typedef struct {
    const char *name;
    stored_weight *weights;
    size_t weight_count; /* Layers without weights are listed too. */
} stored_layer;

typedef struct {
    stored_layer *layers;
    size_t layer_count;
    const char **words; /* The words of a vocabulary, in the order of their ids; NULL if none is stored. */
    size_t word_count;
    arena memory; /* Holds all of the above when a reader filled them in. Free it with tpk_arena_clear. */
} weights_file;

/* Reads a file in Keras 2's HDF5 layout, of weights or of a whole model. On failure `file` holds nothing. */
tpk_status tpk_read_keras_h5(const char *path, weights_file *file);

/* Writes a file of weights in that layout, atomically. */
tpk_status tpk_write_keras_h5(const char *path, const weights_file *file);

#endif
