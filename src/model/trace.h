/* Tracing: a model, its loss and its optimizer as the IR of one step on a global batch. */
#ifndef TPK_MODEL_TRACE_H
#define TPK_MODEL_TRACE_H

#include "model/compile.h"

/* Where each kind of parameter starts. The weights come first, and a kind that the step lacks is empty.
 *
 * A predict step's outputs are the model's. A test step's are the statistics, each summed over the rows.
 * A train step's are those, then whether the loss and the gradients were finite, then the next value of
 * each weight that is trained followed by those of its slots. They are the old values if not. */
typedef struct {
    int slots, inputs, targets;
    int sample_weights; /* (batch), and 0 for padding. */
    int real_rows;      /* (batch): 1 for a real row and 0 for padding. */
    int row_count;      /* The number of real rows in the global batch. */
    int learning_rate;
    int updates; /* The first output that is a next value; the number of outputs if there is none. */
} signature;

const ir_graph *tpk_trace_step(const tpk_model *model, tpk_step kind, int64_t rows, ir_module *module,
                               signature *where);

#endif
