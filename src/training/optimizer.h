/* Optimizers: the update of one weight, as IR. */
#ifndef TPK_TRAINING_OPTIMIZER_H
#define TPK_TRAINING_OPTIMIZER_H

#include "ir/ir.h"
#include "tpukeras/optimizer.h"

enum { MAX_SLOTS = 2 };

/* A tensor that the optimizer keeps for each weight, in the weight's shape. */
typedef struct {
    const char *name;
    float initial_value;
} slot_kind;

typedef struct optimizer optimizer;

struct optimizer {
    /* Returns what is subtracted from the weight, before momentum, and replaces the slots that it uses. */
    ir_value *(*step)(const optimizer *self, ir_value *gradient, ir_value *rate, ir_value **slots);
    double learning_rate, momentum, rho, epsilon;
    bool epsilon_outside_root;
    slot_kind slots[MAX_SLOTS]; /* With momentum, the last is the momentum. */
    int slot_count;
};

tpk_status tpk_read_optimizer(const tpk_optimizer_options *options, optimizer *made);

tpk_status tpk_check_learning_rate(double rate);

/* Returns the weight's next value, and replaces `slots` with theirs. `rate` is a scalar. */
ir_value *tpk_trace_update(const optimizer *self, ir_value *weight, ir_value *gradient, ir_value *rate,
                           ir_value **slots);

#endif
