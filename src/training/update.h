/* What every optimizer does around its own rule: accumulation, clipping and weight decay. */
#ifndef TPK_TRAINING_UPDATE_H
#define TPK_TRAINING_UPDATE_H

#include "training/optimizer.h"

/* The scalars that the host gives an update, so that one program serves every step. */
typedef enum {
    SCALAR_STEP_SIZE, /* The rate, with the optimizer's correction. */
    SCALAR_SHRINKAGE, /* The share of each weight that weight decay takes. */
    SCALAR_IS_DUE,    /* 0 in a step that only accumulates. */
    UPDATE_SCALARS
} update_scalar;

/* Their values at a step. A user's schedule may give a rate that is refused. */
tpk_status tpk_update_scalars(const optimizer *self, int64_t step, int64_t replicas, float *scalars);

typedef struct {
    ir_value *weight, *gradient;
    ir_value *slots[SLOT_KINDS]; /* NULL for those that the optimizer does not keep. */
} updated_weight;

/* Replaces each weight and its slots with their next values. The gradients are the global batch's. Returns a
 * scalar truth value: whether they were finite, and small enough for the squares that are taken. */
ir_value *tpk_trace_optimizer(const optimizer *self, ir_value *const *scalars, updated_weight *weights,
                              int count);

#endif
