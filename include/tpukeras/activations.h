/* Activations, by name and as layers. layers.h says what all layers have in common.
 *
 * An `activation` option takes these names, with Keras 3's meanings and default arguments:
 *
 *   linear, exponential, softmax, log_softmax (both over the last dimension),
 *   relu, relu6, leaky_relu (a slope of 0.2), elu, celu, selu, gelu (the exact form), silu or swish,
 *   hard_silu or hard_swish, mish, softplus, squareplus, sparse_plus,
 *   sigmoid, log_sigmoid, hard_sigmoid, sparse_sigmoid, tanh, hard_tanh, softsign,
 *   tanh_shrink, hard_shrink, soft_shrink,
 *   keras2_hard_sigmoid (a slope of 0.2, where hard_sigmoid has 1/6).
 *
 * Each layer here keeps its input's shape and mask. */
#ifndef TPUKERAS_ACTIVATIONS_H
#define TPUKERAS_ACTIVATIONS_H

#include "tpukeras/graph.h"

typedef struct tpk_activation_options {
    size_t struct_size;
    const char *name;
    const char *activation; /* "linear" */
} tpk_activation_options;

TPK_API tpk_node *tpk_activation(tpk_graph *graph, tpk_node *x, const tpk_activation_options *options);

/* None of the numbers may be negative. */
typedef struct tpk_relu_options {
    size_t struct_size;
    const char *name;
    tpk_optional_double max_value; /* No limit. */
    double negative_slope, threshold;
} tpk_relu_options;

/* min(x, max_value) above the threshold, and negative_slope * (x - threshold) elsewhere. */
TPK_API tpk_node *tpk_relu(tpk_graph *graph, tpk_node *x, const tpk_relu_options *options);

typedef struct tpk_leaky_relu_options {
    size_t struct_size;
    const char *name;
    tpk_optional_double negative_slope; /* 0.3 */
} tpk_leaky_relu_options;

TPK_API tpk_node *tpk_leaky_relu(tpk_graph *graph, tpk_node *x, const tpk_leaky_relu_options *options);

typedef struct tpk_prelu_options {
    size_t struct_size;
    const char *name;
    const char *alpha_initializer; /* "zeros" */
    const char *alpha_regularizer, *alpha_constraint;
    tpk_shape shared_axes; /* Along which there is one slope, counting the batch as axis 0. */
} tpk_prelu_options;

/* A leaky ReLU that learns its slopes. Weight: alpha, in the shape of a row, with 1 for each shared axis. */
TPK_API tpk_node *tpk_prelu(tpk_graph *graph, tpk_node *x, const tpk_prelu_options *options);

typedef struct tpk_elu_options {
    size_t struct_size;
    const char *name;
    tpk_optional_double alpha; /* 1 */
} tpk_elu_options;

/* x above 0, and alpha * (exp(x) - 1) elsewhere. */
TPK_API tpk_node *tpk_elu(tpk_graph *graph, tpk_node *x, const tpk_elu_options *options);

typedef struct tpk_softmax_options {
    size_t struct_size;
    const char *name;
    tpk_shape axis; /* One axis or several, not the batch; negative ones count from the end. The last. */
} tpk_softmax_options;

/* A mask (see tpk_call_options) must have the shape of x. What it masks becomes 0. */
TPK_API tpk_node *tpk_softmax(tpk_graph *graph, tpk_node *x, const tpk_softmax_options *options);

#endif
