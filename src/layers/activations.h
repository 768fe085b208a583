/* Keras's activations. */
#ifndef TPK_LAYERS_ACTIVATIONS_H
#define TPK_LAYERS_ACTIVATIONS_H

#include "ops/ops.h"

tpk_status tpk_check_activation(const char *name);

/* For a name that has passed that check. */
ir_activation tpk_activation_named(const char *name);

ir_value *tpk_trace_leaky_relu(ir_value *x, double slope);
ir_value *tpk_trace_elu(ir_value *x, double alpha);

#endif
