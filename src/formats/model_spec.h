/* A model as a file describes it, in one dialect whichever Keras wrote it or is to read it. */
#ifndef TPK_FORMATS_MODEL_SPEC_H
#define TPK_FORMATS_MODEL_SPEC_H

#include "base/config.h"
#include "base/notes.h"
#include "formats/keras_file.h"
#include "layers/call_arguments.h"
#include "tpukeras/losses.h"
#include "training/optimizer.h"

/* How deep models may nest. */
enum { MAX_MODEL_NESTING = 16 };

typedef struct model_spec model_spec;

typedef struct {
    const char *name; /* Keras 3's, such as "recurrent_kernel". */

    tpk_shape shape;
    bool trainable; /* False if it is a statistic, or its layer or a model around that is frozen. */
    /* For saving, the model's own. After tpk_match_weights, the file's, or NULL for what it leaves out. */
    const float *values;
    const float *slots[SLOT_KINDS]; /* The optimizer's, in Keras's meaning; NULL if it has none. */
    const char *group;  /* Where Keras 3 keeps it within its layer's path; NULL for the usual place. */
    bool is_rearranged; /* tpk_match_weights changed the order of its elements. */
} weight_spec;

/* Output `output` of call `call` of layer `layer`, all within one model. An InputLayer has one call. */
typedef struct {
    int layer, call, output;
} tensor_ref;

typedef struct {
    tensor_ref *inputs;
    int input_count;
    /* These two are set for saving only: the shape, batch first, and the type of each output. */
    const tpk_shape *output_shapes;
    const tpk_dtype *output_dtypes;
    int output_count;
    call_arguments arguments;
} call_spec;

typedef struct {
    const char *name;
    const char *class_name; /* Keras 3's. "Functional" or "Sequential" for a nested model. */
    bool trainable;
    /* The layer's config, with Keras 3's keys and meanings, and without "name" and "trainable".
     *  - "dtype" is the name of a policy, or of an InputLayer's type; only an InputLayer has "batch_shape".
     *  - An activation is a string. "keras2_hard_sigmoid" is the hard_sigmoid of Keras 1 and 2.
     *  - An initializer, regularizer or constraint is null, a string, or {"class_name", "config"}.
     *  - A key that Keras 3 dropped stays only if its value would change a result. */
    const config *options;
    /* NULL unless it is a model or a TimeDistributed. Its weights are then that model's. */
    model_spec *nested;
    call_spec *calls;
    int call_count;
    weight_spec *weights; /* In Keras 3's order. tpk_parse_model leaves these out. */
    int weight_count;
} layer_spec;

struct model_spec {
    const char *name;
    bool sequential;    /* Even so it has an InputLayer, calls, and one input and one output. */
    bool is_bare;       /* It stands for the one layer, after an InputLayer, that a TimeDistributed wraps. */
    layer_spec *layers; /* In Keras's order, in which a layer may come before one that a call of it reads. */
    int layer_count;
    tensor_ref *inputs, *outputs;
    int input_count, output_count;
};

/* What a metric came to: our name for its class, and its name in the logs. */
typedef struct {
    const char *name, *reported_name;
} settled_metric;

/* The compile settings, in the terms of tpk_compile_options. */
typedef struct {
    /* One, or NULL, for each output. Empty if there are none, or they cannot be restored. */
    tpk_measures losses;
    /* In the second case, a clause that says why: "its loss \"hinge\" is not supported". */
    const char *loss_problem;
    tpk_numbers loss_weights;
    tpk_measures metrics;            /* Each names its output. */
    tpk_optimizer_options optimizer; /* Its name is NULL if there is none, or it cannot be restored. */
    const char *optimizer_problem;   /* Likewise. */
    int64_t iterations;              /* The steps taken so far. */
    bool legacy_state; /* The file has the optimizer's state in the order of Keras before 2.11. */
    /* These two are for saving only. */
    const settled_metric *settled; /* For each metric. */
    int64_t replicas;
} training_spec;

/* Everything that the functions below make is in file->memory. */

/* Reads the file's model config. What no spec can express, such as a subclassed model or a call with
 * arguments that matter, is noted in `unsupported`; the caller adds the layers and options that it lacks.
 * A config that is malformed is an error. */
tpk_status tpk_parse_model(keras_file *file, model_spec **model, notes *unsupported);

/* Reads the compile settings; a file without any gives zeros. A metric that is left out is noted. */
tpk_status tpk_parse_training(keras_file *file, const model_spec *model, training_spec *training,
                              notes *left_out);

typedef struct {
    bool by_name;       /* Layers are matched by name, and those without a match are left out. */
    bool skip_mismatch; /* So is a layer whose weights differ in number or shape. */
} match_rules;

/* Finds the values for the weights of `model`, converting those of Keras 1 and of CuDNN layers. Each layer of
 * the model or the file that is left out is noted, and what deserves a warning goes in `warnings`. */
tpk_status tpk_match_weights(keras_file *file, model_spec *model, match_rules rules, notes *left_out,
                             notes *warnings);

/* Finds the state of training->optimizer for the trainable weights, and sets training->iterations. If the
 * file has no state, or state that does not fit (which is noted), they are left NULL and 0. */
tpk_status tpk_match_optimizer(keras_file *file, model_spec *model, training_spec *training, notes *warnings);

typedef struct {
    container_kind container;
    int keras;         /* 2 or 3: the dialect. Only CONTAINER_H5 can be in Keras 2's. */
    bool weights_only; /* Always so for CONTAINER_WEIGHTS_H5. */
} save_target;

/* Fills a zeroed `file` for tpk_write_keras_file; it points at the model's values. `training` may be NULL.
 * Refuses, by name, whatever that Keras would compute differently. */
tpk_status tpk_compose_file(const model_spec *model, const training_spec *training, save_target target,
                            keras_file *file);

#endif
