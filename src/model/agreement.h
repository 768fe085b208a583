/* What the ranks of a pod must agree on before they run a step or a pass. */
#ifndef TPK_MODEL_AGREEMENT_H
#define TPK_MODEL_AGREEMENT_H

#include "model/pass.h"

/* The step is bound, and its workspace prepared. */
tpk_status tpk_agree_on_step(const tpk_model *model, const compiled_step *self, const checked_data *data,
                             int64_t rows);

/* For evaluate and predict. */
tpk_status tpk_agree_on_pass(const tpk_model *model, const pass *work);

/* The fingerprint of the pass's dataset; 0 if it has none. */
pod_fact tpk_dataset_fact(const char *name, const pass *work);

#endif
