/* Precisions and steps, as the flags and the reports name them. */
#ifndef TPK_CLI_NAMES_H
#define TPK_CLI_NAMES_H

#include "tpukeras/tpukeras.h"

const char *precision_name(tpk_precision precision);
const char *step_name(tpk_step step);

/* For values that --precision and --step have accepted. */
tpk_precision precision_named(const char *name);
tpk_step step_named(const char *name);

#endif
