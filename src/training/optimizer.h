/* Optimizers. One row for each gives its options, its state and its update, as IR. */
#ifndef TPK_TRAINING_OPTIMIZER_H
#define TPK_TRAINING_OPTIMIZER_H

#include "ir/ir.h"
#include "training/rate_schedule.h"

/* The tensors that an optimizer may keep for each weight, in the weight's shape and with Keras's meaning. */
enum {
    SLOT_VELOCITY, /* A mean or sum of squared gradients. */
    SLOT_MOMENTUM,
    SLOT_AVERAGE, /* The mean gradient, for centering. */
    SLOT_PEAK,    /* The largest velocity so far. */
    SLOT_PENDING, /* The sum of the gradients that await an update. */
    SLOT_KINDS
};

typedef struct {
    int kind;
    const char *name; /* Keras 3's. */
    /* The key of the option without which it is not kept; NULL if it always is. */
    const char *only_with;
    /* Before Keras 3, some versions store it even without that option. */
    bool stored_unused;
    /* Since Keras 2.11, files have it after the slot before it, weight by weight. */
    bool interleaved;
} slot_class;

enum { OPTIMIZER_SETTINGS = 16, MAX_OWN_SLOTS = 3 };

typedef struct {
    const char *name, *class_name;
    /* Returns the weight's next value, and replaces the slots with theirs. `rate` has the weight's shape. */
    ir_value *(*update)(const tpk_optimizer_options *options, ir_value *weight, ir_value *gradient,
                        ir_value *rate, ir_value **slots);
    /* Optional: a factor on the rate that `update` gets for its nth update, from 1. */
    double (*correction)(const tpk_optimizer_options *options, int64_t update);
    setting_use uses[OPTIMIZER_SETTINGS];
    slot_class slots[MAX_OWN_SLOTS];      /* In the order of Keras's files. */
    tpk_optimizer_variant legacy_variant; /* What the class means before Keras 2.11. */
} optimizer_class;

typedef struct {
    const char *name; /* NULL if the optimizer does not keep it. */
    float initial_value;
} slot_kind;

typedef struct {
    const optimizer_class *class;
    tpk_optimizer_options options; /* With the defaults filled in. Its schedule points at the one below. */
    const rate_schedule *schedule;
    slot_kind slots[SLOT_KINDS];
} optimizer;

/* NULL, with a message, if there is none. Keras's class names are ours in another case. */
const optimizer_class *tpk_find_optimizer(const char *name);

setting_table tpk_optimizer_settings(const optimizer_class *class);

/* What the optimizer points at is in `memory`. */
tpk_status tpk_read_optimizer(const tpk_optimizer_options *options, arena *memory, optimizer *made);

/* Replaces `changes` by the optimizer's own options, with those that it gave in their place. */
tpk_status tpk_amend_optimizer(const optimizer *self, tpk_optimizer_options *changes);

/* Whether it adds epsilon after taking the root, which Keras no longer does in RMSprop and Adagrad. */
bool tpk_has_legacy_epsilon(const tpk_optimizer_options *options);

static inline int64_t steps_per_update(const optimizer *self) {
    return max64(self->options.gradient_accumulation_steps, 1);
}

/* The rate at a step, before the legacy `decay`. */
double tpk_optimizer_rate(const optimizer *self, int64_t step, int64_t replicas);

#endif
