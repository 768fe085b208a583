/* What a call of a layer is given beside its tensors. */
#ifndef TPK_LAYERS_CALL_ARGUMENTS_H
#define TPK_LAYERS_CALL_ARGUMENTS_H

#include "tpukeras/common.h"

typedef struct {
    tpk_optional_bool training; /* Set if the call behaves one way in every kind of step. */
    bool use_causal_mask, return_attention_scores;
    /* Each of these that is true stands for one more input, after the layer's own and in this order. */
    bool has_mask, has_attention_mask;
    bool drops_mask; /* Its outputs have none, whatever the layer would give. */
    /* It computes as if its input had no mask, though it passes that on. Keras 3 does so with a recurrent
     * layer that is given initial states. */
    bool ignores_mask;
    /* Bit i is set if a Keras 3 file says that input i comes with a mask. */
    unsigned masked_inputs;
} call_arguments;

static inline int keyword_input_count(const call_arguments *arguments) {
    return arguments->has_mask + arguments->has_attention_mask;
}

#endif
