/* Tracing: a model, its loss and its optimizer as the IR of one step on a global batch. */
#ifndef TPK_MODEL_TRACE_H
#define TPK_MODEL_TRACE_H

#include "model/compile.h"
#include "model/tracer.h"

/* A custom loop runs a train step in two parts. */
typedef enum { WHOLE_STEP, GRADIENT_PART, UPDATE_PART, EXPORTED_STEP } step_part;

/* A predict step's outputs are the model's. A test step's elements are what it adds to the totals, in their
 * order. A train step has those, then the loss's sums added up, then whether that and the gradients were
 * finite. The updates follow.
 *
 * The gradient part asks only that the loss be finite, and gives each trained weight's gradient before the
 * updates, which are the layers' own. The update part has no batch, adds to no totals, and has a loss of 0.
 * An exported step is a whole one that also gives the batch's mean loss, just after the totals. */
typedef struct {
    tracer tracer;
    int tally_count; /* How many outputs add to the totals. */
} traced_step;

enum { OUTPUT_LOSS, OUTPUT_IS_FINITE, OUTPUT_GRADIENTS }; /* Counted from the last of those. */

traced_step tpk_trace_step(const tpk_model *model, tpk_step kind, step_part part, const model_shapes *shapes,
                           int64_t rows, ir_module *module);

typedef struct {
    ir_value *mean;  /* The batch's loss, to differentiate. */
    ir_value **sums; /* The sums over rows that it is made of. */
    int sum_count;
} traced_loss;

/* The origin of the losses' and metrics' ops. */
extern const char tpk_goals_origin[];

/* Outputs what the batch adds to the totals. */
traced_loss tpk_trace_goals(tracer *self);

#endif
