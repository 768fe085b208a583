/* Batch sizes: which are allowed, and the padded size at which a batch runs. */
#ifndef TPK_MODEL_BATCHING_H
#define TPK_MODEL_BATCHING_H

#include "model/model.h"

/* Checks a global batch size, or gives the default for 0. The model is compiled. */
tpk_status tpk_resolve_batch_size(const tpk_model *model, int64_t given, bool verbose, int64_t *batch_size);

/* The batch size for a call that runs all its `rows` as one batch. */
tpk_status tpk_single_batch_size(const tpk_model *model, tpk_step kind, int64_t rows, int64_t *batch_size);

/* The rows that each core runs for a batch of `rows` real ones, which is at most `batch_size`. */
int64_t tpk_rows_per_core(const tpk_model *model, int64_t rows, int64_t batch_size);

#endif
