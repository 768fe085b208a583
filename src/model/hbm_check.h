/* Refusing a step that would not fit in the memory of a strategy's cores, as XLA does. */
#ifndef TPK_MODEL_HBM_CHECK_H
#define TPK_MODEL_HBM_CHECK_H

#include "model/compile.h"

/* Both give TPK_ERROR_MEMORY, unless there is no strategy or the check is off. */

tpk_status tpk_check_hbm(const tpk_model *model, tpk_step kind, const model_shapes *shapes,
                         int64_t rows_per_core);

/* What can be known before any data: the step at the smallest batch that the inputs allow, if they leave no
 * other size open. `compiled` is about to become the model's. */
tpk_status tpk_check_least_hbm(tpk_model *model, compilation *compiled);

#endif
