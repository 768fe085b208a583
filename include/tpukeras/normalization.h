/* Layers that shift and scale their input. They pass on its mask. layers.h has the conventions. */
#ifndef TPUKERAS_NORMALIZATION_H
#define TPUKERAS_NORMALIZATION_H

#include "tpukeras/graph.h"

typedef struct tpk_batch_normalization_options {
    size_t struct_size;
    const char *name;
    int64_t axis;                    /* -1: the features. */
    tpk_optional_double momentum;    /* 0.99 */
    tpk_optional_double epsilon;     /* 1e-3 */
    tpk_optional_bool center, scale; /* true: whether it has beta, and gamma. */
    bool synchronized;            /* The statistics are those of the global batch, not of each core's rows. */
    const char *beta_initializer; /* "zeros" */
    const char *gamma_initializer;           /* "ones" */
    const char *moving_mean_initializer;     /* "zeros" */
    const char *moving_variance_initializer; /* "ones" */
    const char *beta_regularizer, *gamma_regularizer, *beta_constraint, *gamma_constraint;
} tpk_batch_normalization_options;

/* In training it normalizes each feature by its mean and variance over the batch, without masked steps. The
 * moving statistics follow those, averaged over the cores that have rows. Otherwise, and when it is frozen,
 * it uses the moving ones. Weights, each (features): gamma, beta, moving_mean, moving_variance. */
TPK_API tpk_node *tpk_batch_normalization(tpk_graph *graph, tpk_node *x,
                                          const tpk_batch_normalization_options *options);

typedef struct tpk_layer_normalization_options {
    size_t struct_size;
    const char *name;
    tpk_shape axis;                  /* TPK_SHAPE(-1); it may list several. */
    tpk_optional_double epsilon;     /* 1e-3 */
    tpk_optional_bool center, scale; /* true: whether it has beta, and gamma. */
    bool rms_scaling; /* Divides by the standard deviation without centering: it has gamma and no beta. */
    const char *beta_initializer;  /* "zeros" */
    const char *gamma_initializer; /* "ones" */
    const char *beta_regularizer, *gamma_regularizer, *beta_constraint, *gamma_constraint;
} tpk_layer_normalization_options;

/* Normalizes by the mean and variance over those axes. Weights, in their sizes: gamma, beta. */
TPK_API tpk_node *tpk_layer_normalization(tpk_graph *graph, tpk_node *x,
                                          const tpk_layer_normalization_options *options);

typedef struct tpk_rescaling_options {
    size_t struct_size;
    const char *name;
    tpk_numbers scale;  /* Required: such as TPK_NUMBERS(1.0 / 255). */
    tpk_numbers offset; /* 0 */
} tpk_rescaling_options;

/* x * scale + offset. Each has one number, or one for each place along the last axis. */
TPK_API tpk_node *tpk_rescaling(tpk_graph *graph, tpk_node *x, const tpk_rescaling_options *options);

typedef struct tpk_normalization_options {
    size_t struct_size;
    const char *name;
    tpk_shape axis; /* TPK_SHAPE(-1). Each place along these axes has its own mean and variance. */
    /* Both or neither: one number, or one for each place along the last of those axes. With them it has no
     * weights. */
    tpk_numbers mean, variance;
    bool scalar; /* Keras's axis=None: there is one mean and one variance. */
    bool invert; /* It undoes the normalization instead. */
    uint8_t reserved[6];
} tpk_normalization_options;

/* (x - mean) / max(sqrt(variance), 1e-7). Weights, which training leaves alone: mean and variance, in the
 * sizes of those axes, and count (). They start as 0, 1 and 0. */
TPK_API tpk_node *tpk_normalization(tpk_graph *graph, tpk_node *x, const tpk_normalization_options *options);

typedef struct tpk_adapt_options {
    size_t struct_size;
    /* The data adds to what `count` says that the layer has seen, so it can come in parts. */
    bool accumulate;
    uint8_t reserved[7];
} tpk_adapt_options;

/* Sets a Normalization's weights to the statistics of `data`, which is rows of that layer's input. A call
 * that fails changes nothing. */
TPK_API tpk_status tpk_normalization_adapt(tpk_layer *layer, const tpk_array *data,
                                           const tpk_adapt_options *options);

#endif
