/* All that a fit settles before its first step. */
#ifndef TPK_FIT_FIT_PLAN_H
#define TPK_FIT_FIT_PLAN_H

#include "fit/fit_run.h"

/* Reads the options, checks the data, and fills in a run that has only its model. In a pod the ranks must
 * agree on the result. The caller frees what the run holds, whatever the outcome. */
tpk_status tpk_plan_fit(fit_run *run, const tpk_data *data, const tpk_fit_options *options);

#endif
