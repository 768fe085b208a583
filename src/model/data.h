/* Checking a call's data against the model, before anything runs. */
#ifndef TPK_MODEL_DATA_H
#define TPK_MODEL_DATA_H

#include "model/model.h"
#include "tpukeras/training.h"

typedef struct {
    const tpk_array *x, *y,
        *sample_weight; /* The last two are NULL for predict, and the last may be anyway. */
    int64_t rows;
    const model_shapes *shapes;
} checked_data;

/* Also requires the model to be compiled for this kind of step. Only predict may have no rows. */
tpk_status tpk_check_data(tpk_model *model, tpk_step kind, const tpk_data *data, bool verbose,
                          checked_data *checked);

tpk_status tpk_check_outputs(const tpk_model *model, const checked_data *data, const tpk_buffer *outputs,
                             size_t count);

/* Warns if the rows from `split` on have very different targets from those before, as sorted data has. */
void tpk_warn_of_uneven_split(const tpk_model *model, const checked_data *data, int64_t split, bool verbose);

#endif
