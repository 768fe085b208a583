/* A model's weights: reading them, setting them, and exchanging them with Keras. */
#ifndef TPUKERAS_WEIGHTS_H
#define TPUKERAS_WEIGHTS_H

#include "tpukeras/model.h"
#include "tpukeras/vocabulary.h"

/* Weights are numbered as in Keras's model.weights: by layer, then in the order that layers.h gives. */
TPK_API size_t tpk_model_weight_count(const tpk_model *model);

/* Such as "LSTM/recurrent_kernel", owned by the model; NULL if out of range. */
TPK_API const char *tpk_model_weight_name(const tpk_model *model, size_t index);

/* False while any weight has been neither loaded nor used, as after loading a JSON architecture. Such a
 * weight takes its initial values when it is first needed. */
TPK_API bool tpk_model_has_weights(const tpk_model *model);

/* Views a weight as float32. The view lasts as long as the model, and shows later changes. Those
 * that a PJRT plugin makes reach it when fit returns, or when this is called again. */
TPK_API tpk_status tpk_model_get_weight(tpk_model *model, size_t index, tpk_array *view);

/* Copies `values`, which has the weight's shape and any dtype, into a weight. */
TPK_API tpk_status tpk_model_set_weight(tpk_model *model, size_t index, const tpk_array *values);

typedef struct tpk_save_weights_options {
    size_t struct_size;
    /* Stored beside the weights, where Keras ignores it and tpk_vocabulary_load finds it. */
    const tpk_vocabulary *vocabulary;
} tpk_save_weights_options;

/* Writes the weights alone: in Keras 3's layout if the path ends with ".weights.h5", and otherwise in
 * Keras 2's. The file is replaced whole or not at all. */
TPK_API tpk_status tpk_model_save_weights(tpk_model *model, const char *path,
                                          const tpk_save_weights_options *options);

/* libhdf5 can crash on a damaged file. An isolated load parses the file in a child process (with fork), under
 * limits on its memory and time, and gives an error if the child dies. */
typedef struct tpk_isolation_options {
    size_t struct_size;
    int64_t max_bytes;      /* Of memory. The default grows with the file: see docs/files.md. */
    double timeout_seconds; /* Likewise. */
} tpk_isolation_options;

/* Isolation with the default limits, as in `.isolation = TPK_ISOLATED`. */
#define TPK_ISOLATED TPK_OPTS(isolation, .timeout_seconds = 0)

typedef struct tpk_load_weights_options {
    size_t struct_size;
    /* Match layers by name, and leave out those that have no match. Otherwise they are matched as in Keras:
     * by order, or in Keras 3's files by class and order. */
    bool by_name;
    bool skip_mismatch; /* Leave out a layer whose weights differ in number or shape. */
    /* true: take the optimizer's state too, if a .weights.h5 has any that fits. */
    tpk_optional_bool include_optimizer;
    const tpk_isolation_options *isolation; /* Without these the file is parsed in this process. */
    /* Called for each layer, of the model or of the file, that is left out, with a sentence that names it and
     * says why. Without it those sentences are a warning. */
    void (*left_out)(const char *sentence, void *user_data);
    void *user_data;
    /* Receives the file's vocabulary, for tpk_vocabulary_free, or NULL if it has none. This spares the second
     * reading of tpk_vocabulary_load, by which time the file may be another. */
    tpk_vocabulary **vocabulary;
} tpk_load_weights_options;

/* Reads the weights from any file that tpk_model_load takes, or from a file of weights alone. It is an error
 * if every layer is left out. A call that fails changes nothing. */
TPK_API tpk_status tpk_model_load_weights(tpk_model *model, const char *path,
                                          const tpk_load_weights_options *options);

/* The same for the bytes of a file, which are borrowed for the call. */
TPK_API tpk_status tpk_model_load_weights_from_memory(tpk_model *model, const void *bytes, size_t size,
                                                      const tpk_load_weights_options *options);

/* Reads the vocabulary that tpk_model_save_weights stored. TPK_ERROR_NOT_FOUND if there is none. */
TPK_API tpk_status tpk_vocabulary_load(const char *path, const tpk_isolation_options *isolation,
                                       tpk_vocabulary **vocabulary);

#endif
