/* Masks: truth values in the shape of a value's leading dimensions, false for what is padding. */
#ifndef TPK_LAYERS_MASKS_H
#define TPK_LAYERS_MASKS_H

#include "ops/ops.h"

/* The shape of a whole mask for a value of this type. */
static inline ir_type without_features(ir_type type) {
    return type.rank > 1 ? tpk_type_remove(type, type.rank - 1, 1) : type;
}

/* Truth values: whether each element is other than `number`. */
ir_value *tpk_trace_differs(ir_value *x, double number);

/* Repeats a mask, or any value, along the dimensions that `type` has after its own. */
ir_value *tpk_trace_spread(ir_value *mask, ir_type type);

/* Whether either is true, of two in one shape. */
ir_value *tpk_trace_either(ir_value *a, ir_value *b);

/* x where the mask, which may be NULL, is true, and `filler` elsewhere. */
ir_value *tpk_trace_fill_masked(ir_value *x, ir_value *mask, double filler);

/* Whether both masks are true, in their shapes broadcast as NumPy does. Either may be NULL. */
ir_value *tpk_trace_joint_mask(ir_value *a, ir_value *b);

/* What Keras adds to a score to mask it. */
#define MASKED_SCORE (-1e9)

/* That where a mask is false, and 0 elsewhere. */
ir_value *tpk_trace_mask_bias(ir_value *mask);

#endif
