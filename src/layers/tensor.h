/* The public tensors, as values of the IR. */
#ifndef TPK_LAYERS_TENSOR_H
#define TPK_LAYERS_TENSOR_H

#include "ops/ops.h"
#include "tpukeras/tensor.h"

struct tpk_tensor {
    ir_value *value;    /* Floats. */
    unsigned precision; /* Of the products that are made from it: PRODUCT_BF16 or 0. */
};

/* For a user's function. The value is converted to floats. NULL if it is NULL or its module has failed. */
tpk_tensor *tpk_tensor_of(ir_value *value, unsigned precision);

/* The value of what a user's function gave. For NULL, or a tensor of another graph, it fails the module if
 * nothing has yet, with a message about `what`, such as "its output", and gives the placeholder. */
ir_value *tpk_tensor_value(ir_graph *graph, const tpk_tensor *tensor, const char *what);

/* For the ops: a tensor in the trace of `like`, and an error there that names the op. The second
 * gives NULL. */
static inline tpk_tensor *tensor_like(const tpk_tensor *like, ir_value *value) {
    return tpk_tensor_of(value, like->precision);
}

tpk_tensor *tpk_tensor_refuse(const tpk_tensor *like, tpk_status status, const char *op);

/* Whether both can be used: neither is NULL, and they are of one trace, which has not failed. */
bool tpk_tensors_are_usable(const tpk_tensor *a, const tpk_tensor *b);

/* Widens `type` so that `other` broadcasts to it too. False if there is no such type. */
bool tpk_widen_type(ir_type *type, const ir_type *other);

#endif
