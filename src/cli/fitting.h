/* What both forms of fit share: the flags for curves and checkpoints. */
#ifndef TPK_CLI_FITTING_H
#define TPK_CLI_FITTING_H

#include "session.h"

#define FITTING_FLAGS \
    (BIT(FLAG_PLOT) | BIT(FLAG_TENSORBOARD) | BIT(FLAG_CHECKPOINT_DIR) | BIT(FLAG_CHECKPOINT_STEPS))

/* Refuses wrong usage of those flags. */
outcome check_fitting_flags(const session *self);

/* Fits the session's model, with the callbacks that those flags ask for after the options' own. */
outcome fit_with_flags(const session *self, const tpk_data *data, const tpk_fit_options *options);

#endif
