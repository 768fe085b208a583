/* --plot and --tensorboard. */
#ifndef TPK_CLI_CURVES_H
#define TPK_CLI_CURVES_H

#include "session.h"

#define CURVE_FLAGS (BIT(FLAG_PLOT) | BIT(FLAG_TENSORBOARD))

/* Fits the session's model, with the callbacks that those flags ask for after the options' own. */
tpk_status fit_with_curves(const session *self, const tpk_data *data, const tpk_fit_options *options);

#endif
