/* Losses and metrics with options, as given to tpk_model_compile. */
#ifndef TPUKERAS_LOSSES_H
#define TPUKERAS_LOSSES_H

#include "tpukeras/tensor.h"

/* A loss or metric of your own, from the ops of tensor.h. It is called when a program is built. Its result is
 * a batch, usually in the output's shape with or without the last dimension, over which the mean is taken. */
typedef tpk_tensor *(*tpk_measure_function)(const tpk_tensor *y_true, const tpk_tensor *y_pred,
                                            void *user_data);

/* A loss or a metric; every loss is a metric too. An option that the named one does not have is refused.
 *
 * Losses: "binary_crossentropy", "categorical_crossentropy", "sparse_categorical_crossentropy",
 * "mean_squared_error" ("mse"), "mean_absolute_error" ("mae") and "huber".
 *
 * Metrics: "binary_accuracy", "categorical_accuracy", "sparse_categorical_accuracy",
 * "top_k_categorical_accuracy", "sparse_top_k_categorical_accuracy", "root_mean_squared_error", "precision",
 * "recall" and "auc". "accuracy" ("acc") is binary for an output of one unit, sparse with the sparse loss,
 * and otherwise categorical. */
typedef struct tpk_measure_options {
    size_t struct_size;
    const char *name;
    const char *label;               /* A metric's name in the logs, if not `name`. */
    tpk_optional_int64 output;       /* The one output that a metric is taken for, in place of each. */
    double label_smoothing;          /* Binary and categorical cross-entropy: 0. */
    tpk_optional_int64 ignore_class; /* Sparse cross-entropy: a label that counts as masked. */
    double delta;                    /* Huber: 1. */
    int64_t k;                       /* Top-k accuracy: 5. */
    tpk_optional_double threshold;   /* Binary accuracy: 0.5. A prediction above it is positive. */
    /* Precision and recall: one, 0.5. AUC: any number, in place of the evenly spaced ones. */
    tpk_numbers thresholds;
    int64_t num_thresholds; /* AUC: 200. */
    const char *curve;      /* AUC: "ROC" (the default) or "PR". */
    /* In place of one of Keras's. `name` is then any, and "function" by default. */
    tpk_measure_function function;
    void *user_data;     /* Must last as long as the model is compiled with the function. */
    bool sparse_targets; /* The function's y_true is class numbers, without the output's last dimension. */
    bool from_logits;    /* The cross-entropies and AUC: the output has had no sigmoid or softmax. */
    bool weighted;       /* A metric that follows the sample and class weights, as a loss does. */
    uint8_t reserved[5];
} tpk_measure_options;

typedef tpk_measure_options tpk_loss_options;
typedef tpk_measure_options tpk_metric_options;

typedef struct tpk_measures {
    const tpk_measure_options *const *items;
    size_t count;
} tpk_measures;

/* TPK_MEASURES(TPK_OPTS(loss, .name = "huber"), NULL) is a list of two. */
#define TPK_MEASURES(...)                                              \
    ((tpk_measures){(const tpk_measure_options *const[]){__VA_ARGS__}, \
                    sizeof((const tpk_measure_options *[]){__VA_ARGS__}) / sizeof(void *)})

#endif
