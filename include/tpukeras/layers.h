/* Layers. Each function makes a layer, calls it on `x` and returns the result, or NULL if the graph has
 * an error. Shapes in the comments have the batch first.
 *
 * name:         unique in a model, without '/'. The default is Keras's: "dense", "dense_1" and so on.
 * activations:  listed in activations.h.
 *
 * Initializers, regularizers and constraints have Keras's names, and may have its arguments, by position or
 * by name: "he_normal", "random_normal(stddev=0.1)", "l2(1e-4)", "max_norm(3, axis=[0, 1])".
 *
 * initializers: zeros, ones, constant(value), random_uniform(minval, maxval), random_normal(mean, stddev),
 *               truncated_normal(mean, stddev), orthogonal(gain), identity(gain), glorot_uniform,
 *               glorot_normal, he_uniform, he_normal, lecun_uniform, lecun_normal,
 *               variance_scaling(scale, mode, distribution).
 * regularizers: l1(l1), l2(l2), l1_l2(l1, l2).
 * constraints:  non_neg, max_norm(max_value, axis), unit_norm(axis),
 *               min_max_norm(min_value, max_value, rate, axis). */
#ifndef TPUKERAS_LAYERS_H
#define TPUKERAS_LAYERS_H

#include "tpukeras/graph.h"

typedef struct tpk_input_options {
    size_t struct_size;
    const char *name;
    tpk_shape shape; /* Of one row, without the batch. A size of TPK_ANY is that of each call's array. */
    tpk_dtype dtype; /* Arrays of any type are converted to it; an integer type takes whole numbers only. */
    int64_t batch_size; /* Zero or TPK_ANY for a variable batch. See tpk_fit_options for a static one. */
} tpk_input_options;

TPK_API tpk_node *tpk_input(tpk_graph *graph, const tpk_input_options *options);

typedef struct tpk_embedding_options {
    size_t struct_size;
    const char *name;
    int64_t input_dim;                  /* Ids run from 0 to input_dim - 1. Any other is refused. */
    int64_t output_dim;                 /* Required, as input_dim is. */
    const char *embeddings_initializer; /* "uniform" */
    const char *embeddings_regularizer, *embeddings_constraint;
    bool mask_zero; /* Id 0 is padding: the output carries a mask, which later layers obey. */
    uint8_t reserved[7];
} tpk_embedding_options;

/* (batch, ...) to (batch, ..., output_dim), where x is an input. Weight: embeddings (input_dim,
 * output_dim). */
TPK_API tpk_node *tpk_embedding(tpk_graph *graph, tpk_node *x, const tpk_embedding_options *options);

typedef struct tpk_dense_options {
    size_t struct_size;
    const char *name;
    int64_t units;                  /* Required. */
    const char *activation;         /* "linear" */
    tpk_optional_bool use_bias;     /* true */
    const char *kernel_initializer; /* "glorot_uniform" */
    const char *bias_initializer;   /* "zeros" */
    const char *kernel_regularizer, *bias_regularizer, *activity_regularizer;
    const char *kernel_constraint, *bias_constraint;
} tpk_dense_options;

/* (batch, ..., features) to (batch, ..., units). Weights: kernel (features, units), bias (units). */
TPK_API tpk_node *tpk_dense(tpk_graph *graph, tpk_node *x, const tpk_dense_options *options);

#endif
