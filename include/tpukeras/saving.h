/* Whole models in Keras's files: architecture, weights, compile settings and optimizer state. */
#ifndef TPUKERAS_SAVING_H
#define TPUKERAS_SAVING_H

#include "tpukeras/weights.h"

typedef struct tpk_load_options {
    size_t struct_size;
    tpk_optional_bool compile; /* true: restore the compile settings and the optimizer's state. */
    uint64_t seed;             /* The graph's: for shuffling, and for the weights if the file has none. */
    const tpk_isolation_options *isolation; /* Without these the file is parsed in this process. */
} tpk_load_options;

/* Loads a model that Keras 1, 2 or 3 saved: an .h5, a .keras, a SavedModel directory or a JSON architecture,
 * told apart by content. A model with parts that this library lacks gets one TPK_ERROR_UNSUPPORTED that lists
 * them all. What only training needs (a RandomFlip, say, or another optimizer) does not stop the load: the
 * calls that would need it refuse instead. The model runs as one replica in float32 until it is compiled
 * otherwise; see `amend` in tpk_compile_options. */
TPK_API tpk_status tpk_model_load(const char *path, const tpk_load_options *options, tpk_model **model);

/* The same for the bytes of a file, which are borrowed for the call. */
TPK_API tpk_status tpk_model_load_from_memory(const void *bytes, size_t size, const tpk_load_options *options,
                                              tpk_model **model);

typedef struct tpk_save_options {
    size_t struct_size;
    /* 2 or 3: whose dialect an .h5 is in. The default is 2; other files are always Keras 3's. */
    int32_t keras;
    tpk_optional_bool include_optimizer; /* true: save the compile settings and the optimizer's state. */
    const tpk_vocabulary *vocabulary; /* As in tpk_save_weights_options. A loaded model keeps its file's. */
} tpk_save_options;

/* Saves in the format that the path ends with: ".keras", ".h5" (or ".hdf5"), or for the weights and the
 * optimizer's state alone ".weights.h5". What that Keras would compute differently is refused. The file is
 * replaced whole or not at all. */
TPK_API tpk_status tpk_model_save(tpk_model *model, const char *path, const tpk_save_options *options);

#endif
