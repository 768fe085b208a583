/* Batch sizes: which are allowed, the padded size at which a batch runs, and a rank's share of it. */
#ifndef TPK_MODEL_BATCHING_H
#define TPK_MODEL_BATCHING_H

#include "model/model.h"
#include "runtime/infeed.h"
#include "tpukeras/strategy.h"

enum { KERAS_BATCH_SIZE = 32 };

/* Checks a global batch size, or gives the default for 0. The model is compiled. */
tpk_status tpk_resolve_batch_size(const tpk_model *model, int64_t given, bool verbose, int64_t *batch_size);

/* The batch size for a call that runs all its `rows` as one batch. */
tpk_status tpk_single_batch_size(const tpk_model *model, tpk_step kind, int64_t rows, int64_t *batch_size);

/* The rows that each core runs for a batch of `rows` real ones, which is at most `batch_size`. */
int64_t tpk_rows_per_core(const tpk_model *model, int64_t rows, int64_t batch_size);

/* The rows of a padded global batch that one process runs. */
typedef struct {
    int64_t first, padded, real;
    /* Its real rows. If it has none, the batch's last, of which all the padding is a copy. */
    row_selection fed;
    int64_t global_padded, global_real;
} row_share;

row_share tpk_share_rows(tpk_ranks ranks, row_selection rows, int64_t padded_rows);

#endif
