/* Checks of options that several calls have. Each refusal names the option. */
#ifndef TPK_MODEL_OPTION_CHECKS_H
#define TPK_MODEL_OPTION_CHECKS_H

#include "tpukeras/model.h"

/* From 0 to INT32_MAX. */
tpk_status tpk_check_count(int64_t count, const char *option);

/* Refuses a list that has a count but no items, or more than `most`. */
tpk_status tpk_check_list(const void *items, size_t count, size_t most, const char *option);

tpk_status tpk_check_precision(tpk_precision precision);
tpk_status tpk_check_threads(int32_t threads);
tpk_status tpk_check_step(tpk_step kind);
tpk_status tpk_check_verbose(int32_t verbose);

#endif
