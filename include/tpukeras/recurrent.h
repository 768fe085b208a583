/* Recurrent layers and their wrappers. */
#ifndef TPUKERAS_RECURRENT_H
#define TPUKERAS_RECURRENT_H

#include "tpukeras/graph.h"

typedef struct tpk_lstm_options {
    size_t struct_size;
    const char *name;
    int64_t units;                      /* Required. */
    const char *activation;             /* "tanh" */
    const char *recurrent_activation;   /* "sigmoid". Any but these two defaults runs unfused, and slower. */
    tpk_optional_bool use_bias;         /* true */
    tpk_optional_bool unit_forget_bias; /* true: the forget gate's bias starts at 1. */
    bool return_sequences;
    const char *kernel_initializer;    /* "glorot_uniform" */
    const char *recurrent_initializer; /* "orthogonal" */
    const char *bias_initializer;      /* "zeros" */
} tpk_lstm_options;

/* (batch, steps, features) to (batch, units), or to (batch, steps, units) with return_sequences.
 * Weights: kernel (features, 4 units), recurrent_kernel (units, 4 units), bias (4 units), with the gates in
 * the order input, forget, cell, output. */
TPK_API tpk_node *tpk_lstm(tpk_graph *graph, tpk_node *x, const tpk_lstm_options *options);

#endif
