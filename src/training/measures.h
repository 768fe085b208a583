/* Losses and metrics. Each measures how far a prediction is from its target. */
#ifndef TPK_TRAINING_MEASURES_H
#define TPK_TRAINING_MEASURES_H

#include "ir/ir.h"

typedef struct {
    const char *name;
    ir_value *(*per_element)(ir_value *predicted, ir_value *target);
    bool takes_probabilities; /* Its targets should lie from 0 to 1. */
} measure;

tpk_status tpk_find_loss(const char *name, const measure **found);

/* `units` is the last dimension of the output, which decides what "accuracy" means. */
tpk_status tpk_find_metric(const char *name, int64_t units, const measure **found);

/* The mean over each row's elements: of shape (batch). */
ir_value *tpk_measure_rows(const measure *kind, ir_value *predicted, ir_value *target);

#endif
