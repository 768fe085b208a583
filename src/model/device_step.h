/* A step on a PJRT plugin's devices, in place of the host's threads. */
#ifndef TPK_MODEL_DEVICE_STEP_H
#define TPK_MODEL_DEVICE_STEP_H

#include "model/step.h"

/* Finds the copy that the devices keep of a parameter; NULL if they keep none. Unless that copy has an array,
 * it also binds the host's values. */
tpk_status tpk_bind_for_devices(const parameter_source *source, const binding *at, device_copy **copy,
                                const void **address);

/* Runs a step that is so bound, compiling it the first time. An update of a parameter with a copy stays on
 * the devices, and every other result comes back. */
tpk_status tpk_run_on_devices(const tpk_model *model, compiled_step *self);

/* Brings the host's weights up to date. */
tpk_status tpk_fetch_weights(const tpk_model *model);

/* Fetches the weights and the optimizer's state, and drops the copies, so that they no longer hold the
 * devices. */
tpk_status tpk_leave_devices(const tpk_model *model);

#endif
