/* What the attention layers share. */
#ifndef TPK_LAYERS_ATTENTION_H
#define TPK_LAYERS_ATTENTION_H

#include "layers/layer.h"
#include "ops/attention.h"

/* A call's inputs. */
enum { QUERY, VALUE, KEY };

/* Without a key, the value is also the key. */
static inline int key_input(int input_count) {
    return input_count > KEY ? KEY : VALUE;
}

extern const layer_class tpk_multi_head_attention_class;

int tpk_count_attention_outputs(const graph_call *call);

/* The three inputs must have one rank of 3 or more, and the keys and values the same steps. */
tpk_status tpk_check_attention_inputs(const graph_call *call);

/* For scores whose last two axes are the queries and the keys, truth values (queries, keys): whether
 * the key is at most `ahead` steps after the query and at most `behind` before it. */
ir_value *tpk_trace_near_keys(ir_graph *graph, int64_t queries, int64_t keys, int64_t behind, int64_t ahead);

#endif
