/* Recurrent layers and their wrappers. The conventions are those of layers.h. */
#ifndef TPUKERAS_RECURRENT_H
#define TPUKERAS_RECURRENT_H

#include "tpukeras/model.h"

/* For all three layers. An option that a layer does not have is refused. */
typedef struct tpk_recurrent_options {
    size_t struct_size;
    const char *name;
    int64_t units;          /* Required. */
    const char *activation; /* "tanh" */
    /* "sigmoid"; not in a SimpleRNN. Any but these two defaults runs slower. */
    const char *recurrent_activation;
    tpk_optional_bool use_bias;         /* true */
    tpk_optional_bool unit_forget_bias; /* LSTM only; true: the forget gate's bias starts at 1. */
    tpk_optional_bool reset_after; /* GRU only; true: the reset gate scales h U, not h. False runs slower. */
    bool return_sequences;
    bool return_state; /* As further outputs, for tpk_node_output: h, then an LSTM's c. */
    bool go_backwards; /* The sequence that it returns is then reversed too. */
    /* Each row starts where that row of the last batch ended. The input needs a batch_size, which must be the
     * global one. */
    bool stateful;
    bool zero_output_for_mask;         /* A masked step gives zeros, not the output before it. */
    double dropout, recurrent_dropout; /* Of the inputs, and of h. A row's mask is the same at every step. */
    const char *kernel_initializer;    /* "glorot_uniform" */
    const char *recurrent_initializer; /* "orthogonal" */
    const char *bias_initializer;      /* "zeros" */
    const char *kernel_regularizer, *recurrent_regularizer, *bias_regularizer, *activity_regularizer;
    const char *kernel_constraint, *recurrent_constraint, *bias_constraint;
    tpk_nodes initial_state; /* For this call, in place of zeros: h, then an LSTM's c, each (batch, units). */
} tpk_recurrent_options;

typedef tpk_recurrent_options tpk_lstm_options, tpk_gru_options, tpk_simple_rnn_options;

/* Each takes (batch, steps, features) to (batch, units), or to (batch, steps, units) with return_sequences,
 * and skips the steps that its input's mask excludes. Weights: kernel (features, gates * units),
 * recurrent_kernel (units, gates * units), bias (gates * units). */

/* Its gates are input, forget, cell, output. */
TPK_API tpk_node *tpk_lstm(tpk_graph *graph, tpk_node *x, const tpk_lstm_options *options);

/* Its gates are update, reset, candidate. With reset_after the bias is (2, 3 * units). */
TPK_API tpk_node *tpk_gru(tpk_graph *graph, tpk_node *x, const tpk_gru_options *options);

TPK_API tpk_node *tpk_simple_rnn(tpk_graph *graph, tpk_node *x, const tpk_simple_rnn_options *options);

typedef struct tpk_bidirectional_options {
    size_t struct_size;
    const char *name;
    const char *cell;                   /* Required: "LSTM", "GRU" or "SimpleRNN". */
    const tpk_recurrent_options *layer; /* Required. */
    const char *merge_mode;             /* "concat", "sum", "mul", "ave", or "none" for two outputs. */
    /* By default the same again, in the other direction. One of your own must set go_backwards to the
     * opposite. */
    const char *backward_cell;
    const tpk_recurrent_options *backward_layer;
    /* The forward layer's, then the backward one's; returned states come likewise. */
    tpk_nodes initial_state;
} tpk_bidirectional_options;

/* Weights: the forward layer's, then the backward one's. */
TPK_API tpk_node *tpk_bidirectional(tpk_graph *graph, tpk_node *x, const tpk_bidirectional_options *options);

typedef struct tpk_time_distributed_options {
    size_t struct_size;
    const char *name;
    tpk_model *model; /* Required: of one input and one output, and held as tpk_call_model holds it. */
} tpk_time_distributed_options;

/* Runs the model on each step of (batch, steps, ...). Dense does so by itself, on an input of any rank. */
TPK_API tpk_node *tpk_time_distributed(tpk_graph *graph, tpk_node *x,
                                       const tpk_time_distributed_options *options);

/* Sets the states of the stateful layers to zeros, in nested models too. */
TPK_API tpk_status tpk_model_reset_states(tpk_model *model);

#endif
