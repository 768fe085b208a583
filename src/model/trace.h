/* Tracing: a model, its loss and its optimizer as the IR of one step on a global batch. */
#ifndef TPK_MODEL_TRACE_H
#define TPK_MODEL_TRACE_H

#include "model/compile.h"
#include "model/tracer.h"

/* A predict step's outputs are the model's. A test step's are the statistics, each summed over the rows.
 * A train step's are those, then whether the loss and the gradients were finite. The updates follow. */
tracer tpk_trace_step(const tpk_model *model, tpk_step kind, const model_shapes *shapes, int64_t rows,
                      ir_module *module);

#endif
