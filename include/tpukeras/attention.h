/* Attention layers. layers.h says what all layers have in common, and docs/attention.md how these mask.
 *
 * The inputs are the query, the value and optionally the key, which is otherwise the value. `call`, which may
 * be NULL, has use_causal_mask and return_attention_scores, and for multi-head attention attention_mask. The
 * output has the query's mask. */
#ifndef TPUKERAS_ATTENTION_H
#define TPUKERAS_ATTENTION_H

#include "tpukeras/graph.h"

typedef struct tpk_attention_options {
    size_t struct_size;
    const char *name;
    const char *score_mode; /* "dot" for query . key, or "concat" for the sum of tanh(query + key). */
    double dropout;         /* The share of the attention weights that training drops. */
    bool use_scale;         /* Learns a factor for the product, or for the argument of tanh. */
    uint8_t reserved[7];
} tpk_attention_options;

/* Luong's attention. Query (batch, queries, size), value (batch, keys, value size) and key (batch, keys,
 * size) give (batch, queries, value size), and the scores (batch, queries, keys). All may have further axes
 * after the batch. Weights, both scalars: scale if it is used, concat_score_weight for "concat". */
TPK_API tpk_node *tpk_attention(tpk_graph *graph, tpk_nodes inputs, const tpk_attention_options *options,
                                const tpk_call_options *call);

typedef struct tpk_additive_attention_options {
    size_t struct_size;
    const char *name;
    tpk_optional_bool use_scale; /* true */
    double dropout;
} tpk_additive_attention_options;

/* Bahdanau's attention, whose scores are the sum of scale * tanh(query + key). Shapes are as above. Weight:
 * scale (size). */
TPK_API tpk_node *tpk_additive_attention(tpk_graph *graph, tpk_nodes inputs,
                                         const tpk_additive_attention_options *options,
                                         const tpk_call_options *call);

typedef struct tpk_multi_head_attention_options {
    size_t struct_size;
    const char *name;
    int64_t num_heads, key_dim; /* Both required. */
    int64_t value_dim;          /* key_dim */
    double dropout;
    tpk_optional_bool use_bias; /* true */
    bool use_gate;              /* Multiplies the heads' outputs by a sigmoid of a projection of the query. */
    tpk_shape output_shape;     /* What takes the place of the query's last dimension; by default itself. */
    tpk_shape attention_axes;   /* All between the batch and the last. */
    int64_t sliding_window; /* If not 0, a query sees only the keys that are fewer steps away than this. */
    const char *kernel_initializer; /* "glorot_uniform" */
    const char *bias_initializer;   /* "zeros" */
    const char *kernel_regularizer, *bias_regularizer, *activity_regularizer;
    const char *kernel_constraint, *bias_constraint;
} tpk_multi_head_attention_options;

/* Query (batch, queries, features), value (batch, keys, any) and key (batch, keys, any) give (batch, queries,
 * features), and the scores (batch, heads, queries, keys). An attention_mask is (batch, queries, keys) or
 * (batch, heads, queries, keys), where any size may be 1, and is zero for what may not be seen.
 *
 * Weights: a kernel (its input's features, heads, key_dim or value_dim) and a bias (heads, key_dim or
 * value_dim) for the query, the key, any gate and the value; then a kernel (heads, value_dim, output_shape)
 * and a bias (output_shape) for the output. */
TPK_API tpk_node *tpk_multi_head_attention(tpk_graph *graph, tpk_nodes inputs,
                                           const tpk_multi_head_attention_options *options,
                                           const tpk_call_options *call);

#endif
