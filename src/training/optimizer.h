/* Optimizers: the update of one weight, as IR. */
#ifndef TPK_TRAINING_OPTIMIZER_H
#define TPK_TRAINING_OPTIMIZER_H

#include "ir/ir.h"
#include "tpukeras/optimizer.h"

/* The tensors that an optimizer may keep for each weight, in the weight's shape and with Keras's meaning. */
enum { SLOT_VELOCITY, SLOT_MOMENTUM, SLOT_KINDS };

typedef struct {
    const char *name; /* NULL if the optimizer does not keep it. */
    float initial_value;
} slot_kind;

typedef struct optimizer optimizer;

struct optimizer {
    /* Returns the weight's next value, and replaces the slots with theirs. `rate` has the weight's shape. */
    ir_value *(*update)(const optimizer *self, ir_value *weight, ir_value *gradient, ir_value *rate,
                        ir_value **slots);
    tpk_optimizer_options options; /* With the defaults filled in. */
    slot_kind slots[SLOT_KINDS];
};

tpk_status tpk_read_optimizer(const tpk_optimizer_options *options, optimizer *made);

tpk_status tpk_check_learning_rate(double rate);

/* The optimizer's own options, with those that `changes` gives in their place. */
tpk_optimizer_options tpk_amend_optimizer(const optimizer *self, const tpk_optimizer_options *changes);

#endif
