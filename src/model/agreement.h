/* What the ranks of a pod must agree on before they run a step or a fit. */
#ifndef TPK_MODEL_AGREEMENT_H
#define TPK_MODEL_AGREEMENT_H

#include "model/fit_run.h"

/* The step is bound, and its workspace prepared. */
tpk_status tpk_agree_on_step(const tpk_model *model, const compiled_step *self, const checked_data *data,
                             int64_t rows);

/* For evaluate and predict. */
tpk_status tpk_agree_on_pass(const tpk_model *model, const pass *work);

/* The run is planned. This also makes `has_callbacks` true on all the ranks if it is on one. */
tpk_status tpk_agree_on_fit(fit_run *run);

#endif
